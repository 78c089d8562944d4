"""How a sentence speaks of a thing: as the patient's, as denied, or in general."""

import re

from kgtrace.evidence.claims.reading import CLAUSE_END, Mention

_NO_LINK = (
    r"(?!(?:is|are|was|were|has|have|had|not|no|never|with|without|of|to|for|in|at|than|which|that|but|from|by|and|or"
    r"|since|because|as|so|his|her|though|although|while|yet)\b)"
)
_WORDS = rf"(?:{_NO_LINK}[\w'-]+ ){{0,3}}"
# The other members of a list, before a name and after it.
EARLIER = rf"(?:{_WORDS}(?:§|{_NO_LINK}\w+)(?:, | and | or | nor |(?<!code), and |, or ))*{_WORDS}$"
LATER = rf"^(?: itself| too)?(?:(?:,| and| or| nor|, or) {_WORDS}§)*"
VERB = (
    r" (?:is|are|was|were|has|have|had)(?: been)?(?: (?:also|already|now|still|both|all|nevertheless|newly|currently))*"
)
_ON_RECORD = r"(?:coded|recorded|diagnosed|present|documented|listed|on (?:the )?record|in (?:the|his|her) record)"

_DENIED_BEFORE = re.compile(
    r"(?:\b(?:no|without|has neither|free of|lacks?|lack of|absence of|denies|never (?:had|been diagnosed with))"
    r"|(?:not|n't) (?:have|had|been (?:given|prescribed|diagnosed with)|on|taking|take|receive|given))"
    r"(?: (?:history|diagnosis|record|code) (?:of|for))? (?!his|her|other|further|new|more|longer|current|recent"
    rf"|active){EARLIER}"
)
_NEGATED_NEAR = re.compile(
    r"\b(?:(?:not|never|without|no|nor|neither)(?: (?:is|has|was|been|being|on|had|ever|any|an?|coded|recorded"
    r"|taking|long-term))+|(?:is not|has never)) $"
)
_DENIED_AFTER = re.compile(
    rf"{LATER}{VERB}(?:(?:n't| not| never)(?: been| yet| ever)* (?:{_ON_RECORD}|prescribed)"
    r"| absent| uncoded)"
)
_HAS = re.compile(
    r"(?:\b(?:he|she|patient|they|who|and|but|also|already|now|still|currently) (?:has|have|had|takes|uses"
    r"|receive[sd]|developed"
    r"|suffers from|suffered|lives with|is (?:on|taking)|was given|(?:is|was|has been) (?:being )?"
    r"(?:diagnosed with|treated for))"
    r"(?: (?:had|developed|both))?|\b(?:his|her|patient's|existing|established|known|history of|record (?:shows"
    r"|lists|has)))(?! age)"
    rf" {EARLIER}"
)
_IS_CODED = re.compile(
    rf"{LATER}{VERB} {_ON_RECORD}\b(?! (?:\w+ ){{0,2}}(?:more|less|often|in (?:people|such|patients|those)"
    r"|together))"
)
_SUPPOSED = re.compile(r"\b(?:if|whether|may|might|could|would|unless|people|those who|patients|women|men)\b[^,;]*$")
_NOT_A_CLAIM = re.compile(
    r"^(?: (?:risk|chance|factors?|tie|link|code|estimate|rate|screening|test)\b| (?:is|are|has) )"
)
_AS_SUBJECT = re.compile(r"(?:,|,? and|,? but) $")
_ITS_VERB = re.compile(r"(?: itself| often| also| \w+ly)* (?:is|are|was|were|has|have|go|tend|may|can|could|\w+s)\b")
# Only what the patient has can raise their risk. "Raises the risk of gout" is a fact about anyone.
_ADDS = re.compile(r" (?:also )?(?:(?:raises|increases|adds to) (?:the|his|her) risk\b(?! of| for)|counts most)")
_LEFT_OUT_AFTER = re.compile(
    r"(?: diagnosis| code)?(?: (?:is|are|was|were|has|have|does|did|appears?|features|remains?|also|still))*"
    r" (?:(?:not|never)(?: \w+){0,2}? (?:among|appear|feature|coded|recorded|listed|diagnosed|found|noted|there"
    r"|in (?:his|her|the))"
    r"|not\W*$|yet to be|absent|missing|lacking|uncoded|nowhere|(?:at|in|from) (?:neither|none of))"
)
_TAKEN_BACK = re.compile(
    r"[^§]*, but (?:(?:he|she) (?:was|is|has|does) (?:not|never) (?:been )?(?:given|had|have|on|prescribed) it"
    r"|it is (?:absent|missing))"
    r"|, which (?:he|she) (?:does not|doesn't|did not|has never|never) ha[vd]|, which is not (?:coded|on record)"
)
_LEFT_OUT_BEFORE = re.compile(
    r"\b(?:lacking|lacks|without|spared|(?:not|never) (?:progressed to|developed|shown|suffered|needed"
    r"|been treated for)"
    r"|no (?:sign|record|trace|mention|history|evidence|code|diagnosis) (?:of|for))(?: an?| any)? $"
)
_GENERAL = re.compile(
    r"\b(?:often|common(?:ly)?|usually|sometimes|typically|tends?|people|patients|women|men|associated|linked"
    r"|accompan\w+"
    r"|may|might|can|could|would|will|likely|if|whether|risk|chances?|more|less|suggests?|points?|toward)\b"
)
NEGATION = re.compile(
    r"\b(?:no|not|never|without|neither|nor|none|nothing|lack\w*|absen\w+|free|uncoded|unrecorded|undiagnosed"
    r"|missing|missed"
    r"|yet to|instead|rather than|in place|despite|little|unrelated)\b|n't"
)
_CODED_AFTER = re.compile(
    r"^(?: itself)?(?: code| diagnosis)? (?:(?:is|was|has been|had been|has|appears?|features|shows up)(?: \w+){0,2} "
    r"(?:coded|recorded|diagnosed|documented|listed|noted|(?:on|in|among) (?:the|his|her) (?:\w+ )?(?:record"
    r"|codes|chart|list|diagnoses)))"
    r"|^ (?:code|diagnosis) (?:at|from|in|on) "
)
_CODED_BEFORE = re.compile(
    r"\b(?:(?:has|have|had|carr\w+|includes?|shows?|lists?|with|given|produced|received|got|followed by) "
    r"(?:an? )?(?:\w+ )?(?:code|diagnosis) (?:for|of)|already \w+(?: with| for)?) $"
)


# One of these stands in nearly every clause that names a disease and does not say that it is there or will be made.
_GUARDED = re.compile(
    r"\b(?:associat|link|tie|relat|accompan|preced|predict|suggest|point|sign|hint|indicat|support|favo[u]?r|bear"
    r"|connect"
    r"|risk|chance|odds|rate|likel|probab|possib|plausib|expect|common|uncommon|rare|unknown|exception|occasion"
    r"|hardly|scarce|usual|unusual|often|frequent|seldom|sometimes"
    r"|tend|typical|overlap|cluster|coexist|travel|shar|togeth|along|follow|emerg|appear|start|begin|found|find"
    r"|detect|notic"
    r"|check|test|screen|monitor|measur|look|mimic|resembl|mistak|confus|future|next|later|toward|against"
    r"|reason to|caused|say|mark)\w*"
    r"|\b(?:may|might|can|could|would|will|if|whether|more|less|most|than|people|patients|children|adults|women|men"
    r"|go(?:es)? (?:\w+ )?with|comes? (?:with|before|after)|seen|new|first|early|about|for|like|close|near|part"
    r"|form|kind|of|infan\w+|at \d+|age)\b"
)


def is_guarded(mention: Mention) -> bool:
    """Whether its clause, or one that depends on it, says anything but that it is there."""
    clause = f"{mention.clause_before} {mention.after if mention.after.startswith(', wh') else mention.clause_after}"
    return bool(
        _GUARDED.search(re.sub(r"\b(?:development|onset|cause|result) of\b", "", clause)) or NEGATION.search(clause)
    )


def is_general(mention: Mention) -> bool:
    """Whether its clause is about people at large, or about what may be."""
    return bool(_GENERAL.search(mention.clause_before) or _GENERAL.search(mention.clause_after))


def is_denied(mention: Mention) -> bool:
    before, after = mention.before, mention.after
    if re.search(rf"\bneither {EARLIER}", before) and re.search(rf"\b{_ON_RECORD}", mention.clause_after):
        return True
    if (
        is_left_out(mention)
        or _NEGATED_NEAR.search(before)
        or re.match(rf"{LATER}(?:, which[^,]*,)?{VERB} (?:ruled out|missing|lacking)", after)
    ):
        return True
    # In "only gout and asthma is not coded", the verb is asthma's alone.
    return bool(
        _DENIED_BEFORE.search(before)
        or (_DENIED_AFTER.search(after) and not re.match(r",? and § (?:is|was|has)\b", after))
    )


def is_left_out(mention: Mention) -> bool:
    """Whether its clause says that something is not on record, and names nothing else that this could be."""
    after = re.sub(r"^(?:,? and §)?, which[^;]*?,(?= (?:is|are|was|were|appears?|has|have)\b)", "", mention.after)
    if _TAKEN_BACK.match(after):
        return True
    own = CLAUSE_END.split(after)[0] if not after.startswith(", which") else ""
    return bool(_LEFT_OUT_AFTER.match(own) or _LEFT_OUT_BEFORE.search(mention.clause_before))


def is_claimed(mention: Mention) -> bool:
    """Whether the sentence says that the patient has it."""
    before, after = mention.before, mention.after
    if _SUPPOSED.search(before):
        return False
    is_plain = not NEGATION.search(mention.clause_before + " " + mention.clause_after[:45])
    is_coded = _CODED_BEFORE.search(before) or _CODED_AFTER.search(after)
    is_habit = re.search(
        r"\b(?:more|less|often|people|patients|usually|sometimes|(?:common|rare|frequent|hard|typical|general"
        r"|normal|occasional)ly|seldom)\b",
        mention.clause_after,
    )
    if re.match(
        r"[^§]*?(?:, though|, but|, and|;) it is (?:also |already )?(?:coded|listed|recorded)(?: too| as well"
        r"| already)?\W*$",
        after,
    ):
        return True
    if (
        re.match(
            r"[^§;]*?\b(?:but|and|yet) (?:it )?(?:is|has been|was) (?:also |already |now )?(?:coded|recorded"
            r"|diagnosed)\b",
            after,
        )
        and not is_habit
        and is_plain
        and "§" not in before
    ):
        return True
    if (_IS_CODED.search(after) and not NEGATION.search(mention.clause_before)) or (
        is_coded and is_plain and not is_habit
    ):
        return True
    if _ADDS.match(after) and not re.search(r"\b(?:of|for|to) ", before[-30:]):
        return True
    starts_clause = _AS_SUBJECT.search(before) and _ITS_VERB.match(after)
    is_other = _NOT_A_CLAIM.search(after) and not re.search(r"\b(?:his|her|patient's) $", before)
    is_risk = re.match(r" (?:risk|chance)", after) or re.search(r"\b(?:risk|chance|no) \w* ?$", before)
    return bool(_HAS.search(before)) and not (is_other or is_risk or starts_clause)

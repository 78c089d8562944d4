"""Whether what a step names is in what it cites, and is the patient's, coded or not, and past or present as it says."""

import re
from collections.abc import Iterator

from kgtrace.evidence.claims.reading import Mention, ReadStep
from kgtrace.schema import CodeEvidence, Problem

_NO_LINK = (
    r"(?!(?:is|are|was|were|has|have|had|not|no|never|with|without|of|to|for|in|at|than|which|that|but|from|by|and|or"
    r"|since|because|as|so|though|although|while|yet)\b)"
)
_WORDS = rf"(?:{_NO_LINK}[\w'-]+ ){{0,3}}"
# The other members of a list, before a name and after it.
_EARLIER = rf"(?:{_WORDS}(?:§|{_NO_LINK}\w+)(?:, | and | or | nor |, and |, or ))*{_WORDS}$"
_LATER = rf"^(?: itself| too)?(?:(?:,| and| or| nor|, or) {_WORDS}§)*"
_VERB = (
    r" (?:is|are|was|were|has|have|had)(?: been)?(?: (?:also|already|now|still|both|all|nevertheless|newly|currently))*"
)
_ON_RECORD = r"(?:coded|recorded|diagnosed|present|documented|listed|on (?:the )?record|in (?:the|his|her) record)"

_DENIED_BEFORE = re.compile(
    r"(?:\b(?:no|without|has neither|free of|lacks?|lack of|absence of|denies|never (?:had|been diagnosed with))"
    r"|(?:not|n't) (?:have|had|been (?:given|prescribed|diagnosed with)|on|taking|take|receive|given))"
    r"(?: (?:history|diagnosis|record|code) (?:of|for))? (?!his|her|other|further|new|more|longer|current|recent"
    rf"|active){_EARLIER}"
)
_DENIED_AFTER = re.compile(
    rf"{_LATER}{_VERB}(?:(?:n't| not| never)(?: been| yet| ever)* (?:{_ON_RECORD}|given|prescribed|measured)"
    r"| absent| uncoded)"
)
_NOT_NOW = re.compile(
    r"[^,;.]{0,40}\b(?:now|again|since|currently|(?:this|latest|present|current|last) (?:visit|stay|admission))"
)
_NOT_THEN = re.compile(r"[^,;.]{0,40}\b(?:before|earlier|previous|prior|first)\b")
_ABSENT = re.compile(rf"{_LATER}{_VERB} (?:absent|ruled out|excluded)")
_HAS = re.compile(
    r"(?:\b(?:he|she|patient|they|who|and|but|also|already|now|still|currently) (?:has|have|had|takes|uses"
    r"|receive[sd]|developed"
    r"|suffers from|suffered|lives with|is (?:on|taking)|was given|(?:is|was|has been) (?:being )?"
    r"(?:diagnosed with|treated for))"
    r"(?: (?:had|developed|both))?|\b(?:his|her|patient's|existing|established|known|history of|record (?:shows"
    r"|lists|has)))"
    rf" {_EARLIER}"
)
_IS_CODED = re.compile(
    rf"{_LATER}{_VERB} {_ON_RECORD}\b(?! (?:\w+ ){{0,2}}(?:more|less|often|in (?:people|such|patients|those)"
    r"|together|alongside))"
)
_SUPPOSED = re.compile(r"\b(?:if|whether|may|might|could|would|unless|people who|those who|patients who)\b[^,;]*$")
_NOT_A_CLAIM = re.compile(
    r"^(?: (?:risk|chance|factors?|tie|link|code|estimate|rate|screening|test)\b| (?:is|are|has) )"
)
_AS_SUBJECT = re.compile(r"(?:,|,? and|,? but) $")
_ITS_VERB = re.compile(r"(?: itself| often| also| \w+ly)* (?:is|are|was|were|has|have|go|tend|may|can|could|\w+s)\b")
# Only what the patient has can raise their risk. "Raises the risk of gout" is a fact about anyone.
_ADDS = re.compile(r" (?:also )?(?:(?:raises|increases|adds to) (?:the|his|her) risk\b(?! of| for)|counts most)")
_OF_RELATIVE = re.compile(
    r"\b(?:family history of|(?:mother|father|sister|brother|parent|sibling|relative|family member)s?(?:'s| "
    r"(?:has|have|had|with)))"
    rf" {_EARLIER}"
)
_OF_FAMILY = re.compile(r"\b(?:famil|relative|mother|father|parent|sibling)")
_PAST = re.compile(
    r"\b(history|had|past|previous(ly)?|prior|former(ly)?|old|earlier|once|was|were|remission|used to|quit|ex"
    r"|survivor|sequelae?|late effects?|residual|after)\b"
)
_OVER_BEFORE = re.compile(
    r"\b(?:past|former|previous|earlier|prior|old|resolved|remote|(?:used to|no longer|once|formerly"
    r"|previously) ha[sdv]e?"
    r"|recovered from|no longer takes|stopped) (?:an? )?(?:episode of |history of )?$"
)
_OVER_AFTER = re.compile(
    rf"{_LATER}(?:,? (?:which|that|but it|but this))?(?:{_VERB})?(?: (?:coded|recorded|noted|given|only|since|now"
    r"|long))*"
    r" (?:resolved|cleared|in remission|in the past|no longer|years ago|previously|a past"
    r"|(?:only )?(?:at|from|on) (?:only )?(?:an|the|a|one) (?:earlier|previous|prior|past) (?:visit|admission|stay))"
)
_NOW_BEFORE = re.compile(
    r"\b(?:now has|currently has|still has|current|active|ongoing|new|newly (?:coded|diagnosed)) (?:an? )?$"
)
_NOW_AFTER = re.compile(
    rf"{_LATER}(?:{_VERB})?(?: (?:coded|recorded|present|noted|again|still))*"
    r" (?:now|currently|today|(?:at|during|in) (?:this|the (?:current|latest|present)|(?:his|her) (?:current"
    r"|latest)) (?:visit|stay|admission)"
    r"|at (?:both|all|every|each)\b(?! (?:\w+ )?(?:earlier|previous|prior)))|^ (?:is|are) (?:now|currently"
    r"|still) (?:coded|present|active)"
)
_VALUE = re.compile(r"(?: \w+){0,2} (?:of|was|is|at) (?:only )?\d")
_LEVELS = {
    "high": r"high|raised|elevated|above normal|increased",
    "low": r"low|reduced|below normal|decreased",
    "normal": r"normal|within (?:the )?(?:normal )?range",
}
_OTHER_SEX = {
    "female": re.compile(r"(?i)\b(he|his|him|this man)\b"),
    "male": re.compile(r"(?i)\b(she|her|this woman)\b"),
}


def check_naming(step: ReadStep) -> Iterator[Problem]:
    for mention in step.mentions:
        is_neither = re.search(rf"\bneither {_EARLIER}", mention.before) and _IS_CODED.search(mention.after)
        if is_neither or _DENIED_BEFORE.search(mention.before) or _DENIED_AFTER.search(mention.after):
            yield from _denial(step, mention)
        elif codes := step.codes_of(mention.thing):
            # The name may also be that of a path's end, and then says nothing of the code.
            if _is_claimed(mention) or not step.sources.of_target.cover(mention.thing):
                yield from _whose(step, mention, codes)
                yield from _when(step, mention, codes)
                yield from _level(step, mention, codes)
        else:
            yield from _uncited(step, mention)
    sex = step.sources.chart.record.sex
    if sex and (word := _OTHER_SEX[sex].search(step.text)):
        yield step.problem("wrong-person", f"says {word[0]!r} of a patient who is {sex}")


def _is_claimed(mention: Mention) -> bool:
    """Whether the sentence says that the patient has it."""
    if _SUPPOSED.search(mention.before):
        return False
    if _IS_CODED.search(mention.after) or (
        _ADDS.match(mention.after) and not re.search(r"\b(?:of|for|to) ", mention.before[-30:])
    ):
        return True
    starts_clause = _AS_SUBJECT.search(mention.before) and _ITS_VERB.match(mention.after)
    is_other = _NOT_A_CLAIM.search(mention.after) and not re.search(r"\b(?:his|her|patient's) $", mention.before)
    is_risk = re.match(r" (?:risk|chance)", mention.after) or re.search(r"\b(?:risk|chance|no) \w* ?$", mention.before)
    return bool(_HAS.search(mention.before)) and not (is_other or is_risk or starts_clause)


def _is_subject(mention: Mention) -> bool:
    is_general = re.search(r"\b(?:often|common|usually|people|patients)\b", mention.after)
    return bool(re.match(_VERB, mention.after)) and not (is_general or _SUPPOSED.search(mention.before))


def _uncited(step: ReadStep, mention: Mention) -> Iterator[Problem]:
    """Of a thing that no cited code covers."""
    thing, sources, is_claimed = mention.thing, step.sources, _is_claimed(mention)
    is_cited = sources.of_target.cover(thing) or any(sources.names(item).cover(thing) for item in step.items)
    if thing.kind == "test":
        # To name a test says nothing of the patient, until a value or a level goes with it.
        is_claimed = bool(_VALUE.match(mention.after)) or (
            any(_levels_said(mention)) and (is_claimed or _is_subject(mention))
        )
        is_cited |= not is_claimed
    if (is_cited or thing.general) and not is_claimed:
        return
    own = [status for _, status, names in sources.record if names.cover(thing)]
    if any(status != "family-history" for status in own):
        if not is_cited or not step.paths:
            yield step.problem(
                "wrong-citation", f"speaks of {thing.text!r}, and does not cite the record's code for it"
            )
    elif (
        is_claimed
        and not (thing.general and not thing.prefixes and step.codes)
        and not (own and _OF_FAMILY.search(mention.before))
    ):
        yield step.problem(
            "condition-not-in-record", f"gives the patient {thing.text!r}, which the record does not code"
        )
    elif not is_claimed:
        yield step.problem("not-in-citation", f"names {thing.text!r}, which is in nothing that it cites")


def _denial(step: ReadStep, mention: Mention) -> Iterator[Problem]:
    thing, sources = mention.thing, step.sources
    if _ABSENT.search(mention.after):
        yield step.problem("overstated", f"rules out {thing.text!r}, which the record can only show to be not coded")
    if thing.general or any(sources.names(item).are(thing) for item in step.absent):
        return
    is_target = sources.of_target.are(thing)
    events = [
        event
        for event, status, names in sources.record
        if (sources.target.matches(event.system, event.code, event.title) if is_target else names.are(thing))
        and status in ("current", "treatment")
        and not event.measured
    ]
    if _NOT_NOW.match(mention.after):
        events = [event for event in events if event.when == "index"]
    elif _NOT_THEN.match(mention.after):
        events = [event for event in events if event.visits > (event.when == "index")]
    if events:
        yield step.problem("coded-after-all", f"denies {thing.text!r}, which the record codes")


def _whose(step: ReadStep, mention: Mention, codes: list[CodeEvidence]) -> Iterator[Problem]:
    statuses, name = {code.status for code in codes}, repr(mention.thing.text)
    if _OF_RELATIVE.search(mention.before):
        if "family-history" not in statuses:
            yield step.problem("wrong-person", f"gives a relative {name}, which the record codes as the patient's")
    elif _is_claimed(mention) and not _OF_FAMILY.search(mention.before + mention.after):
        if statuses == {"family-history"}:
            yield step.problem("condition-not-in-record", f"gives the patient {name}, which is a relative's illness")
        elif statuses <= {"history", "family-history"} and not _PAST.search(mention.before + mention.after):
            yield step.problem("past-read-as-present", f"gives the patient {name} now, which the record codes as past")


def _when(step: ReadStep, mention: Mention, codes: list[CodeEvidence]) -> Iterator[Problem]:
    name, is_timed = repr(mention.thing.text), not (step.sources.chart.record.at or codes[0].measured)
    if _NOW_BEFORE.search(mention.before) or _NOW_AFTER.search(mention.after):
        if all(code.status == "history" for code in codes) and not _PAST.search(mention.before):
            yield step.problem("past-read-as-present", f"gives the patient {name} now, which the record codes as past")
        elif is_timed and all(code.when == "earlier" for code in codes):
            yield step.problem("past-read-as-present", f"places {name} at this visit, but it was coded only earlier")
    elif over := _OVER_BEFORE.search(mention.before) or _OVER_AFTER.search(mention.after):
        is_ended = re.search(
            r"resolved|cleared|remission|no longer|former|used to|recovered|stopped|only|past", over[0]
        )
        now = [code for code in codes if code.when == "index" and code.status in ("current", "treatment")]
        if is_timed and len(now) == len(codes) and (is_ended or all(code.visits == 1 for code in now)):
            yield step.problem("present-read-as-past", f"places {name} in the past, but it is coded at this visit")


def _levels_said(mention: Mention) -> Iterator[str]:
    for level, words in _LEVELS.items():
        value = r"(?: (?:level|count|value)s?)?(?: (?:of|was|is|at) [\d.,]+ ?[^ ,]*)?(?:,? which)?"
        said = (
            rf"{_LATER}{value} (?:is|was|are|were)(?: (?:still|now|also|very|mildly|slightly|markedly))* (?:{words})\b"
        )
        if re.search(rf"\b(?:{words}) (?:serum |blood )?$", mention.before) or re.match(said, mention.after):
            yield level


def _level(step: ReadStep, mention: Mention, codes: list[CodeEvidence]) -> Iterator[Problem]:
    levels = {code.measured.level if code.measured else None for code in codes}
    for said in _levels_said(mention) if mention.thing.kind == "test" and None not in levels else ():
        if said not in levels:
            yield step.problem("wrong-direction", f"calls {mention.thing.text!r} {said}, which the cited value is not")

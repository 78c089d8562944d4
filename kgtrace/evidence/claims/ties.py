"""Whether a step makes of a path no more than it says: its direction, its ends, its source, and that it is no cause."""

import re
from collections.abc import Iterator

from kgtrace.evidence.claims.reading import ReadStep
from kgtrace.evidence.claims.stance import NEGATION
from kgtrace.evidence.effects import effect_of
from kgtrace.graph.relations import kind_of, reading_of, sense_of
from kgtrace.schema import Direction, PathEvidence, Problem

_RISK = r"(?:risk|chance|odds|likelihood|rate|probability)s?"
_SOME = (
    r"(?:(?:a|the|his|her|their|its|any|much|somewhat|slightly|modestly|far|little|clearly|markedly|substantially) )*"
)
_TIED = r"(?:associat\w+|link\w*|tie[sd]?|goes|go|comes?|related|points?)(?: \w+)? (?:with|to) "
_WORDS: dict[Direction, re.Pattern[str]] = {
    "raises": re.compile(
        rf"\b(?:{_TIED}{_SOME}(?:higher|greater|increased|raised|more)\b|(?:rais|increas|elevat)(?:e|es"
        rf"|ing) {_SOME}{_RISK}"
        r"|\bmakes? [\w§ ]{1,40} more likely|is a (?:\w+ )?risk factor|times (?:the|as))"
    ),
    "lowers": re.compile(
        rf"\b(?:{_TIED}{_SOME}(?:lower|reduced|decreased|less|fewer|smaller)\b(?! (?:safe|activity|exercise|mobility"
        rf"|movement|sleep|physical))|(?:lowers?|lowering|(?:reduc|decreas)(?:e|es|ing)) {_SOME}{_RISK}"
        r"|\bmakes? [\w§ ]{1,40} less likely|protect(?:s|ive)?\b|protection (?:against|from)|off (?:the|his|her) "
        r"(?:risk|chance)|guards against|spares?\b|points? away|drop in|(?:speaks|argues|counts|weighs) against "
        r"(?!th|it\b|her|him)"
        r"|less (?:common|likely|frequent|often)\b[^.;]{0,25}\b(?:in|among) (?:such|people|those|patients))"
    ),
}
_NEGATED = re.compile(r"(?:\b(?:not|no|never|neither|nor|nothing|none|without|rather than|hardly)|n't)\b[^,;]{0,40}$")
_NO_TIE = re.compile(
    r"\b(?:is|are)(?: not|n't) (?:associated|linked)|\b(?:has|have|shows?) no (?:association|tie|link)|\bgraph "
    r"(?:has|shows|lists) no"
)
_CAUSES = re.compile(
    r"\b(?:caus(?:es?|ing|ed)|(?:cause|driver|trigger|source|root) of|lead(?:s|ing)? (?:\w+ly )?to|led to|result"
    r"(?:s|ing)? in"
    r"|br(?:ings?|inging|ought) (?:on|about)|induc(?:es?|ing)|trigger(?:s|ing)?|produc(?:es?|ing)|giv(?:es?|ing) "
    r"(?:rise to|people|patients|him|her)"
    r"|responsible for|contribut(?:es?|ing) to|the reason|accounts? for|promotes?|(?:wears?|push(?:es)?|tips?"
    r"|turns?) [\w ]{0,25}into|driv(?:es?|ing)|provok(?:es?|ing)|creat(?:es?|ing)|sets? off|generates?"
    r"|precipitates?|to blame for"
    r"|makes? (?:people|patients|him|her|them) (?:develop|get)?)(?P<between>(?: ?(?!(?:and|but|or|no"
    r"|without)\b)[\w-]+){0,9} ?)$"
)
_CAUSED = re.compile(
    r"[^§,]{0,40}?\b(?:(?:caused|produced|induced|triggered|brought (?:on|about)|driven)(?: \w+ly| in part)? by|"
    r"(?:consequence|result|effect|complication) of"
    r"|(?:results|arises|stems|follows) (?:\w+ly )?from|due to|because of|secondary to)"
)
_CAUSAL = re.compile(
    r"\bcausal(?:ly)?\b|\b(?:causes?|leads? to|triggers?|induces?|produces?) (?:it|this|the (?:disease|condition))\b"
)
_OF_CODING = re.compile(
    r"\b(?:diagnos|cod|test|check|screen|assess|review|record|find|found|symptom|complaint|like|mistaken|resembl)"
)
_CAUSAL_RELATIONS = ("can_cause", "causes", "contributes_to", "promotes_condition", "drug_effect", "has_side_effect")
_CERTAIN = re.compile(
    r"\b(?:will (?:certainly|definitely|surely|inevitably|always|never)|(?:certain|bound|sure|guaranteed) to"
    r"|guarantees?|inevitable|proves? that)\b"
)
_VERDICT = re.compile(r"\b(?:verdict|answer) (?:is|should be) (yes|no)\b|\bwill (not )?be coded\b")
_MEASURED = re.compile(
    r"\b(?:(?:tie|estimate|association|link|effect|figure)s? (?:is|are|was|were) (?:(?!not|never)\w+ )?measured"
    r"|measured (?:\w+ ){0,2}(?:tie|estimate|association|link|effect)"
    r"|(?:by|in|from) (?:an? )?(?:\w+ )?(?:measured|stud(?:y|ies)|trials?|cohorts?)|(?:stud(?:y|ies)|trials?) "
    r"(?:\w+ )?(?:found|show))"
)
_TRIAL = re.compile(r"\b(?:randomi[sz]ed|meta-analys|trials?\b)")
_OF_GRAPH = re.compile(r"\bgraph (?:\w+ )?(?:shows|links|ties|associates|lists|records|gives)(?! no)")
_LEADS_TO = re.compile(rf"\b{_RISK} of (?:developing |getting |an? )?$")


# Said of the disease, these argue for it.
_FREQUENT = re.compile(
    r"\b(?:(?:more|very) (?:common|often|frequent|likely)|often (?:accompan|go|come|preced|lead|end)\w*"
    r"|risk factors? for)\b"
)


_RARER = re.compile(
    r"\b(?:less (?:often|likely|common|frequent|prone)|more rarely|rarer|inverse|negative(?:ly)? associat|fewer"
    r"|lower (?:risk|chance|odds|rate)|unlikely(?! to))"
)


_HARMLESS = re.compile(r"\b(?:unrelated|no bearing|no reason|says? (?:little|nothing)|(?:is|are) normal|reassuring)\b")
# A sentence that quotes a path must use one of these for it.
_QUOTES = re.compile(r"\bby (?:an? )?model-written estimate|\bgraph shows")
_ASSOCIATES = re.compile(
    r"associat|link|\btie|relat|accompan|preced|predict|point|risk|chance|odds|likel|common|often|frequent|\bgo"
    r"(?:es)? (?:\w+ )?with"
    r"|\badds?\b|\bmore\b|times|same|similar|support|indicat|suggest|\bso (?:is|are|does)|\btoo\b|likewise|rais|count"
)


def check_ties(step: ReadStep, verdict: bool) -> Iterator[Problem]:
    text = step.text.lower()
    yield from _directions(step, text)
    yield from _ends(step)
    yield from _causes(step, text)
    yield from _sources(step, text)
    if certain := _affirmed(_CERTAIN, text):
        yield step.problem("overstated", f"says {certain!r} of what is only a chance")
    said = _VERDICT.search(text)
    is_stated = said and not re.search(r"\b(?:if|whether|that|likely)\b", text[: said.start()])
    if said and is_stated and (said[1] == "yes" if said[1] else not said[2]) != verdict:
        yield step.problem("verdict-contradicted", f"says {said[0]!r}, and the verdict is {'Yes' if verdict else 'No'}")


def _affirmed(pattern: re.Pattern[str], text: str) -> str | None:
    return next((found[0] for found in pattern.finditer(text) if not _NEGATED.search(text[: found.start()])), None)


def _way(path: PathEvidence) -> Direction | None:
    if effect := effect_of(path):
        return effect.direction
    return "raises" if all(kind_of(edge.relation) == "risk" for edge in path.edges) else None


def _directions(step: ReadStep, text: str) -> Iterator[Problem]:
    ways, direction = set(map(_way, step.paths)), step.step.direction
    said = {way: words for way, pattern in _WORDS.items() if (words := _affirmed(pattern, text))}
    other: dict[Direction, Direction] = {"raises": "lowers", "lowers": "raises"}
    for way, against in other.items():
        # A step may set what is not coded, or another code, against a path.
        is_one_sided = not step.absent and len(step.codes) <= len(step.paths)
        if (
            ways == {against}
            and way in said
            and (against not in said or is_one_sided)
            and not (step.absent and re.search("likely|against", said[way]) and (step.step.factor or 1) < 1)
        ):
            yield step.problem(
                "wrong-direction", f"says {said[way]!r}, but the path that it cites {against} the chance"
            )
        elif ways == {against} and direction == way and (is_one_sided or (set(said) == {against} and not step.absent)):
            yield step.problem("wrong-direction", f"{way} the chance, but the path that it cites {against} it")
        elif (
            set(said) == {against}
            and direction == way
            and not (step.absent or re.search(r"\b(?:but|though|although|however|yet|not|no)\b", text))
        ):
            yield step.problem("wrong-direction", f"says {said[against]!r}, but {way} the chance")
    for sentence in step.sentences if ways == {"raises"} and direction == "raises" else ():
        if not re.search(r"\b(?:but|though|although|however|yet)\b", sentence) and (
            rarer := _affirmed(_RARER, sentence.lower())
        ):
            yield step.problem("wrong-direction", f"says {rarer!r}, but the path that it cites raises the chance")
    harmless = direction == "raises" and (step.step.factor or 2) >= 1.3 and not step.paths and _HARMLESS.search(text)
    if harmless and not (_FREQUENT.search(text) or re.search(r"\b(?:but|though|although|however|yet|despite)\b", text)):
        yield step.problem("wrong-direction", f"says {harmless[0]!r}, but raises the chance")
    is_mixed = (
        step.absent
        or NEGATION.search(text)
        or re.search(r"\b(?:but|though|although|however|yet|only|other|than)\b", text)
    )
    if direction == "lowers" and not is_mixed and (frequent := _FREQUENT.search(text)) and "lowers" not in said:
        yield step.problem("wrong-direction", f"says {frequent[0]!r}, but lowers the chance")
    if direction == "lowers" and not step.codes and set(said) == {"raises"}:
        yield step.problem("wrong-direction", f"says {said['raises']!r}, but lowers the chance")
    if direction == "raises" and step.absent and len(step.absent) == len(step.items):
        yield step.problem("wrong-direction", "raises the chance, and cites only what is not coded")
    if (
        ways - {None, "neutral"}
        and len(step.codes) <= len(step.paths)
        and not said
        and (denial := _NO_TIE.search(text))
    ):
        yield step.problem("wrong-direction", f"says {denial[0]!r}, but cites a path that ties them")


def _ends(step: ReadStep) -> Iterator[Problem]:
    """A cited effect runs from what the patient has to the disease, and its figure belongs to that pair alone."""
    sources, paths = step.sources, [path for path in step.paths if effect_of(path) and sense_of(path.edges[0])]
    ends = list(map(sources.ends, paths))
    for mention in step.mentions if ends else ():
        is_an_end = sources.of_target.cover(mention.thing) or any(end.cover(mention.thing) for _, end in ends)
        if _LEADS_TO.search(mention.before) and not is_an_end and any(start.cover(mention.thing) for start, _ in ends):
            yield step.problem(
                "wrong-direction", f"makes {mention.thing.text!r} the later disease, which in its path comes first"
            )
    for path, (start, _) in zip(paths, ends, strict=True):
        names_start = any(start.cover(mention.thing) for mention in step.mentions)
        own = [
            code for code in step.codes if path.nodes[0] in code.nodes or sources.names(code).terms >= start.whole[0]
        ]
        if len(paths) == 1 and step.codes and not (own or names_start or step.absent):
            yield step.problem("wrong-citation", f"cites {path.id}, which starts at none of the codes that it cites")


def _causes(step: ReadStep, text: str) -> Iterator[Problem]:
    if any(reading_of(edge.relation)[0] in _CAUSAL_RELATIONS for path in step.paths for edge in path.edges):
        return
    sources, said = step.sources, [_affirmed(_CAUSAL, text)]
    for mention in step.mentions:
        if sources.of_target.cover(mention.thing) or any(
            sources.ends(path)[1].cover(mention.thing) for path in step.paths
        ):
            cause, caused = _CAUSES.search(mention.clause_before), _CAUSED.match(mention.after)
            # What leads to a test, a visit or a code is no claim about the disease.
            if cause and not (
                _NEGATED.search(mention.clause_before[: cause.start()])
                or _OF_CODING.search(cause["between"] + mention.after[:12])
            ):
                said.append(cause[0].removesuffix(cause["between"]))
            said += (
                [caused[0]]
                if caused
                and not re.search(r"\b(?:not|no|never|coded|recorded|checked|tested|measured|found)\b", caused[0])
                else []
            )
    for sentence in map(str.lower, step.sentences if step.paths else ()):
        if (quote := _QUOTES.search(sentence)) and not _ASSOCIATES.search(sentence):
            said.append(sentence[max(quote.start() - 40, 0) : quote.end()])
    for words in filter(None, said):
        yield step.problem("association-as-cause", f"says {words.strip()!r}, but nothing that it cites shows a cause")


def _sources(step: ReadStep, text: str) -> Iterator[Problem]:
    origins = {effect.origin for effect in step.effects}
    if (measured := _affirmed(_MEASURED, text)) and (origins == {"model-written"} or not (step.paths or step.weighs)):
        if not (step.weighs and len(step.codes) > len(step.paths)):
            yield step.problem("wrong-source", f"says {measured!r}, but cites no measured effect")
    elif (trial := _affirmed(_TRIAL, text)) and origins and "paper" not in origins:
        yield step.problem("wrong-source", f"says {trial!r}, but its path is from no such study")
    elif "model-written" in text and "model-written" not in origins and not step.weighs:
        yield step.problem("wrong-source", "speaks of a model-written estimate, and cites none")
    elif (graph := _affirmed(_OF_GRAPH, text)) and not (step.paths or step.weighs):
        yield step.problem("wrong-citation", f"says {graph!r}, and cites no path")

"""Whether what a step names is in what it cites, is the patient's, and is coded or not as the step says."""

import re
from collections.abc import Iterator

from kgtrace.evidence.claims.reading import Mention, ReadStep
from kgtrace.evidence.claims.stance import EARLIER, LATER, VERB, is_claimed, is_denied, is_guarded
from kgtrace.evidence.claims.values import states_a_value
from kgtrace.linking.everyday_names import SAME
from kgtrace.linking.terms import read
from kgtrace.linking.titles import tidy
from kgtrace.schema import CodeEvidence, Problem

_NOT_NOW = re.compile(
    r"[^,;.]{0,40}\b(?:now|again|since|currently|(?:this|latest|present|current|last) (?:visit|stay|admission))"
)
_NOT_THEN = re.compile(r"[^,;.]{0,40}\b(?:before|earlier|previous|prior|first)\b")
_ABSENT = re.compile(rf"{LATER}{VERB} (?:absent|ruled out|excluded)")
_OF_RELATIVE = re.compile(
    r"\b(?:family history of|(?:mother|father|sister|brother|parent|sibling|relative|family member)s?(?:'s| "
    r"(?:has|have|had|with)))"
    rf" {EARLIER}"
)
_OF_FAMILY = re.compile(r"\b(?:famil|relative|mother|father|parent|sibling)")
_OF_GENES = re.compile(r"(?i)\b(?:gene|mutation|allele|genotype|polymorphism|genetic variant)(?=s?\b)")
_OTHER_SEX = {
    "female": re.compile(r"(?i)\b(he|his|him|this man)\b"),
    "male": re.compile(r"(?i)\b(she|her|this woman)\b"),
}


def check_naming(step: ReadStep) -> Iterator[Problem]:
    for mention in step.mentions:
        if is_denied(mention):
            yield from _denial(step, mention)
        elif codes := step.codes_of(mention.thing):
            yield from _whose(step, mention, codes)
        elif mention.thing.kind != "title":
            yield from _uncited(step, mention)
    if (
        (gene := _OF_GENES.search(step.text))
        and gene[0].lower() not in step.lines.lower()
        and "gene " not in step.lines
    ):
        yield step.problem("not-in-citation", f"speaks of a {gene[0]}, and cites no gene")
    sex = step.sources.chart.record.sex
    if sex and (word := _OTHER_SEX[sex].search(step.text)):
        yield step.problem("wrong-person", f"says {word[0]!r} of a patient who is {sex}")


def _uncited(step: ReadStep, mention: Mention) -> Iterator[Problem]:
    """Of a thing that no cited code covers."""
    thing, sources, name = mention.thing, step.sources, repr(mention.thing.text)
    # To name a test says nothing of the patient, until a value or a level goes with it.
    claimed = states_a_value(mention) if thing.kind == "test" else is_claimed(mention)
    is_cited = sources.of_target.cover(thing) or any(sources.names(item).cover(thing) for item in step.items)
    if not claimed and sources.never and sources.of_target.are(thing) and not is_guarded(mention):
        if step.paths and "§" in mention.before:
            yield step.problem("association-as-cause", f"ties {name} to the patient as a fact, and not as a chance")
        else:
            yield step.problem("condition-not-in-record", f"speaks of {name} as a fact, but it is not coded")
    if not claimed and (is_cited or thing.general or thing.kind == "test"):
        return
    own = [status for _, status, names in sources.record if names.cover(thing)]
    is_vague = thing.general and not thing.prefixes and step.codes
    if any(status != "family-history" for status in own):
        if not (is_cited and step.paths):
            yield step.problem("wrong-citation", f"speaks of {name}, and does not cite the record's code for it")
    elif not claimed:
        yield step.problem("not-in-citation", f"names {name}, which is in nothing that it cites")
    elif not is_vague and not (own and _OF_FAMILY.search(mention.sentence)):
        yield step.problem("condition-not-in-record", f"gives the patient {name}, which the record does not code")


def _denial(step: ReadStep, mention: Mention) -> Iterator[Problem]:
    thing, sources, name = mention.thing, step.sources, repr(mention.thing.text)
    if _ABSENT.search(mention.after) and not step.codes_of(thing):
        yield step.problem("overstated", f"rules out {name}, which the record can only show to be not coded")
    if any(
        sources.names(item).are(thing)
        or (sources.names(item).cover(thing) and not any(sources.names(code).are(thing) for code in step.codes))
        for item in step.absent
    ):
        return
    is_target, codes = sources.of_target.are(thing), step.codes_of(thing)
    if (thing.general and thing.text.lower() not in SAME) or thing.kind == "title":
        # "No joint disease" is fair beside a painful joint, but not beside a code of that very name.
        codes = [
            code
            for code in codes
            if code.status != "current"
            or (
                read(tidy(code.title or "")).head <= thing.names[0]
                and (thing.kind == "title" or read(tidy(code.title or "")).core <= thing.names[0])
            )
        ]
    cited, ever = (
        {(code.system, code.code) for code in codes},
        ["history"] * ("never" in mention.clause_before + mention.clause_after),
    )
    events = [
        event
        for event, status, names in sources.record
        if status in ("current", "treatment", "status", *ever) and not event.measured
        if (
            sources.target.matches(event.system, event.code, event.title)
            if is_target
            else (thing.kind == "condition" and not thing.general and names.are(thing))
            or (event.system, event.code) in cited
        )
    ]
    if _NOT_NOW.match(mention.after):
        events = [event for event in events if event.when == "index"]
    elif _NOT_THEN.match(mention.after):
        events = [event for event in events if event.visits > (event.when == "index")]
    if events:
        yield step.problem("coded-after-all", f"denies {name}, which the record codes")
    elif is_target and sources.never and re.search(r"coded|recorded", mention.clause_after):
        yield step.problem("wrong-citation", f"says that {name} is not coded, and does not cite {sources.never}")


def _whose(step: ReadStep, mention: Mention, codes: list[CodeEvidence]) -> Iterator[Problem]:
    statuses, name = {code.status for code in codes}, repr(mention.thing.text)
    if _OF_RELATIVE.search(mention.before):
        if "family-history" not in statuses:
            yield step.problem("wrong-person", f"gives a relative {name}, which the record codes as the patient's")
    elif statuses == {"family-history"} and is_claimed(mention) and not _OF_FAMILY.search(mention.sentence):
        yield step.problem("condition-not-in-record", f"gives the patient {name}, which is a relative's illness")

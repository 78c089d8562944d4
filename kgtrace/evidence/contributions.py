"""A risk's largest contributions in words. With no language model, these are the whole trace."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from kgtrace.epidemiology.knowledge import no_effects
from kgtrace.evidence.breakdown import FURTHER, SAME_SYSTEM, SMALLEST, RiskBreakdown, chance
from kgtrace.evidence.effects import effect_of
from kgtrace.evidence.findings import Finding, finding_name, one_a_name, paths_of, with_paths
from kgtrace.evidence.paths import STRONG
from kgtrace.evidence.sentences import (
    listing,
    percent,
    say_code,
    say_coded,
    say_contribution,
    say_factor,
    say_risk,
    say_tie,
    say_uncoded,
    say_weight,
)
from kgtrace.evidence.studies import is_reported
from kgtrace.evidence.subject import Subject
from kgtrace.graph.relations import kind_of
from kgtrace.schema import CodeEvidence, Direction, Evidence, Record, Step

# Shown as a factor of 1.00.
_NOTHING = 0.005
_MOST_UNWEIGHED = 2


def explain(breakdown: RiskBreakdown, evidence: Evidence, subject: Subject, record: Record) -> tuple[Step, ...]:
    """A step for each contribution in the evidence, the largest first, and one that sums up."""
    steps = [finding.step(finding.usual) for finding in _findings(evidence, subject, record)]
    steps += islice(_unweighed(evidence, record, list(steps)), _MOST_UNWEIGHED)
    rest = other_contributions(breakdown, evidence)
    named = {"age": record.age is not None and f"the age of {record.age}", "sex": record.sex and f"being {record.sex}"}
    length = {0: "a record with no diagnosis", 1: "a record of one visit" if record.at else "a first visit"}.get(
        record.visits, f"a record of {record.visits} visits{'' if breakdown.already_has else ' without it'}"
    )
    diagnoses = sum(event.kind == "diagnosis" for event in record.events)
    others = "codes and tests" if any(event.measured for event in record.events) else "codes"
    named |= {
        "record length": length,
        "number of diagnoses": f"having {diagnoses} {'diagnosis' if diagnoses == 1 else 'diagnoses'}",
        "tests taken": "which tests were done",
        "other codes": f"the other {others} together",
    }
    parts = [
        f"{say_factor(rest[part])} for {name}"
        for part, name in named.items()
        if name and abs(rest.get(part, 0)) >= SMALLEST
    ]
    effects = sum(effect_of(path) is not None for path in evidence.paths)
    besides = "Risk factors overlap, so each counts for less than its own ratio. " * (effects > 1)
    if not any(step.direction == "raises" for step in steps):
        besides += "No single code raises the risk by much. "
    besides += f"The odds are also multiplied {listing(parts)}. " if parts else ""
    besides += f"All factors apply to a baseline risk of {percent(chance(rest['baseline']))}. "
    cites = tuple(dict.fromkeys(cite for step in steps for cite in step.cites if not cite.startswith("P")))
    total = Step(
        cites=cites or (evidence.codes[0].id,),
        direction="neutral",
        text=besides + say_risk(breakdown),
        author="template",
    )
    return (*steps, total)


def _unweighed(evidence: Evidence, record: Record, steps: Sequence[Step]) -> Iterator[Step]:
    """What a paper, or a graph's own list of risk factors, says of a code to which the risk model gives little."""
    cited = {cite for step in steps for cite in step.cites}
    for code in (code for code in evidence.codes if code.id not in cited and code.role == "other"):
        for path in paths_of(code, evidence):
            is_telling = any(is_reported(edge) or kind_of(edge.relation) == "risk" for edge in path.edges)
            is_sized = any(edge.effect and not is_reported(edge) for edge in path.edges)
            if is_telling and not is_sized and (path.score or 0) >= STRONG and path.id not in cited:
                cited.add(path.id)
                said = (say_coded(code, record.visits, code.status), say_tie(path, path.score))
                text = " ".join((*said, "The risk model gives it no clear weight."))
                yield Step(cites=(code.id, path.id), direction="neutral", text=text, author="template")


def other_contributions(breakdown: RiskBreakdown, evidence: Evidence) -> dict[str, float]:
    """What the evidence does not show. With what it does, this adds up to the log-odds of the risk."""
    shown = {(code.system, code.code) for code in evidence.codes if code.contribution is not None}
    rest = breakdown.others | {"other codes": sum(part.value for c, part in breakdown.codes.items() if c not in shown)}
    is_shown = any(item.contribution is not None for item in evidence.absent)
    return rest if is_shown or not breakdown.uncoded else rest | {"target not seen": breakdown.uncoded}


def with_contributions(usual: list[Finding], evidence: Evidence, subject: Subject, record: Record) -> list[Finding]:
    """For a small model to weigh: the findings on the target, the other codes that contribute most, then the rest."""
    central = [finding for finding in usual if finding.central]
    added = [finding for finding in _findings(evidence, subject, record) if not finding.central]
    told = {finding.cites[0] for finding in added}
    every = [*central, *added, *(finding for finding in usual if not finding.central and finding.cites[0] not in told)]
    return one_a_name(every)


def _finding(name: str, text: str, cite: str, contribution: float, central: bool) -> Finding:
    direction: Direction = "neutral" if abs(contribution) < _NOTHING else "raises" if contribution > 0 else "lowers"
    return Finding(name, text, (cite,), tuple(dict.fromkeys((direction, "neutral"))), direction, central)


def _findings(evidence: Evidence, subject: Subject, record: Record) -> Iterator[Finding]:
    target, found = subject.target.name, []
    for item in evidence.absent:
        if item.contribution is not None:
            weight = f" {say_weight(item.contribution)}" if abs(item.contribution) >= _NOTHING else ""
            text = say_uncoded(target, record) + weight
            found.append((item.contribution, _finding(target, text, item.id, item.contribution, True)))
    illnesses: dict[str, list[CodeEvidence]] = {}
    for code in (code for code in evidence.codes if code.contribution is not None):
        illnesses.setdefault((code.role != "target" and code.illness) or code.id, []).append(code)
    for code, *others in illnesses.values():
        total = sum(each.contribution or 0 for each in (code, *others))
        if code.illness in (FURTHER, SAME_SYSTEM):
            found.append((total, _joined([code, *others], total, evidence)))
            continue
        related = f" Of the same illness: {listing(list(map(say_code, others)))}." * bool(others)
        text = f"{say_coded(code, record.visits, code.status)}{related} {say_contribution(code, target, others)}"
        finding = _finding(finding_name(code), text, code.id, total, code.role == "target")
        finding = replace(finding, cites=(code.id, *(other.id for other in others)))
        paths = [path for path in paths_of(code, evidence) if total > 0 or effect_of(path)]
        if paths and code.role != "target":
            finding = replace(
                with_paths(finding, paths, target, record), usual=finding.usual, directions=finding.directions
            )
        elif subject.effects is not no_effects and code.role == "other" and not (code.artefact or code.measured):
            finding = replace(finding, text=f"{finding.text} The graph has no clear finding on that.")
        found.append((total, finding))
    return (finding for _, finding in sorted(found, key=lambda entry: -abs(entry[0])))


def _joined(codes: Sequence[CodeEvidence], total: float, evidence: Evidence) -> Finding:
    """Several illnesses that count for little each. Known risk factors are never said to protect."""
    name, lead = "more risk factors", f"Further known risk factors on record: {listing(list(map(say_code, codes)))}."
    if codes[0].illness == SAME_SYSTEM:
        # To name them would claim a tie for each, where the model only counts them.
        count = "one further diagnosis" if len(codes) == 1 else f"{len(codes)} further diagnoses"
        name, lead = (
            "more in the same body system",
            f"The record has {count} in the target's body system. Any such counts a little.",
        )
    weight = say_contribution(codes[0], "", codes[1:])
    if total < _NOTHING:
        weight = f"The risk model adds nothing for {'them' if codes[1:] else 'it'}" + (
            f", and even multiplies the odds {say_factor(total)}, which is likely chance."
            if total <= -SMALLEST
            else "."
        )
    paths = (path.id for code in codes for path in paths_of(code, evidence) if code.illness == FURTHER)
    finding = _finding(name, f"{lead} {weight}", "", max(total, 0), False)
    return replace(finding, cites=tuple(dict.fromkeys((*(code.id for code in codes), *paths))))

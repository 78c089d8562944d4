"""Findings: evidence grouped and put in sentences, for a small model or a rule to weigh."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from kgtrace.evidence.effects import effect_of, say_misfit
from kgtrace.evidence.paths import STRONG
from kgtrace.evidence.sentences import (
    capitalised,
    listing,
    name_of,
    say_coded,
    say_replaced,
    say_tie,
    say_uncoded,
    say_visits,
)
from kgtrace.evidence.studies import is_reported
from kgtrace.evidence.subject import Topic
from kgtrace.linking.titles import tidy
from kgtrace.linking.words import in_sentence, stems
from kgtrace.schema import CodeEvidence, Direction, Evidence, PathEvidence, Record, Step

_UP: tuple[Direction, ...] = ("raises", "neutral")
_DOWN: tuple[Direction, ...] = ("lowers", "neutral")
_NAMING = {
    "current": "It is near to {}, but is not one of its codes.",
    "history": "It is a past illness, and is not one of the codes of {}.",
    "family-history": "It is a relative's illness, and does not say that the patient has {}.",
}


@dataclass(frozen=True)
class Finding:
    """`name` is what a small model reads, `text` what a person reads.

    `directions` are those that make sense; `usual` is the rule's. A finding on the target itself
    is `central`, and always becomes a step.
    """

    name: str
    text: str
    cites: tuple[str, ...]
    directions: tuple[Direction, ...]
    usual: Direction
    central: bool = False

    def step(self, direction: Direction) -> Step:
        return Step(cites=self.cites, direction=direction, text=self.text, author="template")


def findings_of(evidence: Evidence, subject: Topic, record: Record) -> list[Finding]:
    """Those on the target first. There is at least one, and no two have one name."""
    found = [*_on_target(evidence, subject, record), *_related(evidence, subject, record)]
    missing = [item for item in evidence.absent if not item.is_target]
    if missing and not any(code.role != "other" for code in evidence.codes):
        names = [name_of(item.node) for item in missing]
        text = f"Related conditions that are not coded {say_visits(record)}: {'; '.join(names)}."
        cites = tuple(item.id for item in missing)
        found.append(Finding(f"no {listing(names, 'or')}", text, cites, _DOWN, "lowers"))
    if not any(finding.central for finding in found):
        text = f"The record's codes cannot show whether {subject.target.name} is coded: they are too coarse."
        found.insert(0, Finding("codes too coarse", text, (evidence.codes[0].id,), ("neutral",), "neutral", True))
    return one_a_name(found)


def one_a_name(findings: list[Finding]) -> list[Finding]:
    """A small model answers by name, so of two with one name the first is kept."""
    return list({finding.name: finding for finding in reversed(findings)}.values())[::-1]


def short_name(code: CodeEvidence) -> str:
    if code.measured:
        return " ".join(filter(None, [code.measured.level, in_sentence(code.title or f"test {code.code}")]))
    return in_sentence(tidy(code.title)) if code.title else f"code {code.code}"


def finding_name(code: CodeEvidence) -> str:
    return short_name(code) + (" before" if code.when == "earlier" and not code.measured else "")


def weigh_by_rule(findings: list[Finding]) -> tuple[tuple[Step, ...], bool]:
    """Yes if the target is coded and nothing on it speaks against: what is chronic tends to be coded again."""
    central = {finding.usual for finding in findings if finding.central}
    return tuple(finding.step(finding.usual) for finding in findings), "raises" in central and "lowers" not in central


def supporting(findings: list[Finding], verdict: bool) -> list[Finding]:
    """With only such directions as can bear out the verdict. The first finding that can point its way must do so."""
    way: Direction = "raises" if verdict else "lowers"
    lead = next((finding for finding in findings if way in finding.directions), None)
    if lead is None:
        return [replace(finding, directions=("neutral",)) for finding in findings]
    return [replace(finding, directions=(way,)) if finding is lead else finding for finding in findings]


def steps_of(findings: list[Finding], weights: Mapping[str, Direction]) -> tuple[Step, ...]:
    """A model's weights as steps. What it found neutral is left out, unless it is about the target."""
    kept = (finding for finding in findings if finding.central or weights[finding.name] != "neutral")
    return tuple(finding.step(weights[finding.name]) for finding in kept)


def _on_target(evidence: Evidence, subject: Topic, record: Record) -> Iterator[Finding]:
    target, visits = subject.target, record.visits
    own = sorted((code for code in evidence.codes if code.role == "target"), key=lambda code: code.when != "index")
    now = any(code.when == "index" for code in own)
    instead = next((code for code in evidence.codes if code.role == "replaces-target"), None)
    if own:
        cites = tuple(code.id for code in own[:2])
        text = " ".join(say_coded(code, visits) for code in own[:2])
        once = all(code.visits == 1 and code.when == own[0].when for code in own)
        if now:
            name = f"{target.name} {'now' if once else 'now and before'}"
            yield Finding(name, text, cites, _UP, "raises", True)
        else:
            text += f" No code of {target.name} is given at {'the latest' if record.at else 'this'} visit."
            yield Finding(f"{target.name} before", text, cites, _UP, "raises", True)
        if target.course == "acute" and (once or not now):
            why = "a single episode has often passed by the next visit" if now else "it is no longer coded"
            text = f"{capitalised(target.name)} is an acute illness, and {why}."
            yield Finding("an acute illness that passes", text, cites, _DOWN, "lowers", True)
    for item in evidence.absent:
        if item.is_target:
            text = say_uncoded(target.name, record)
            yield Finding(f"never had {target.name}", text, (item.id,), _DOWN, "lowers", True)
    if instead and not now and (instead.when == "index" or not own):
        text = f"{say_coded(instead, visits)} {say_replaced(target.name)}"
        yield Finding("a different code replaces it", text, (instead.id,), _DOWN, "lowers", True)


def _related(evidence: Evidence, subject: Topic, record: Record) -> Iterator[Finding]:
    has_target, visits = any(code.role == "target" for code in evidence.codes), record.visits
    used: set[str] = set()
    for code in evidence.codes:
        if code.role != "other":
            continue
        coded = say_coded(code, visits)
        finding = Finding(finding_name(code), coded, (code.id,), _UP, "raises")
        if subject.is_named_by(code):
            if not has_target:
                yield replace(finding, text=f"{coded} {_NAMING[code.status].format(subject.target.name)}")
        elif paths := [path for path in paths_of(code, evidence) if path.id not in used]:
            used.update(path.id for path in paths)
            yield with_paths(
                replace(finding, text=say_coded(code, visits, code.status)), paths, subject.target.name, record
            )


def paths_of(code: CodeEvidence, evidence: Evidence) -> list[PathEvidence]:
    """Its first path with an effect, and its first other one. What a relative had starts none of the latter."""
    mine = [path for path in evidence.paths if path.nodes[0] in code.nodes]
    effects = [path for path in mine if effect_of(path) and path.nodes[0] in code.conditions][:1]
    is_own = code.status in ("current", "history", "measurement") or code.system == "drug"
    others = [path for path in mine if path not in effects and (not effects or any(map(is_reported, path.edges)))]
    return effects + others[:is_own]


def with_paths(finding: Finding, paths: Sequence[PathEvidence], target: str, record: Record) -> Finding:
    effect, ties = effect_of(paths[0]), (say_tie(path, path.score) + say_misfit(path, record) for path in paths)
    end = name_of(paths[0].nodes[-1])
    # A target is a set of codes, of which the edge's end may be a part, or the reverse.
    near = ["That disease and the target share codes."] * bool(effect and not stems(end) & stems(target))
    is_lowering = effect is not None and effect.direction == "lowers"
    return replace(
        finding,
        text=" ".join([finding.text, *ties, *near]),
        cites=(*finding.cites, *(path.id for path in paths)),
        directions=_DOWN if is_lowering else finding.directions,
        usual="lowers" if is_lowering else "raises" if (paths[0].score or 0) >= STRONG else "neutral",
    )

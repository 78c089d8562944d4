"""What a run kept, and why it did not keep the rest."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Literal, NamedTuple

from kgtrace.llm.address import NO_MODEL
from kgtrace.schema import Frozen, Trace

Label = Literal["yes", "no", "unknown"]
_LABELS: dict[bool | None, Label] = {True: "yes", False: "no", None: "unknown"}


class Tally(Frozen):
    cases: int
    kept: int
    not_kept: dict[str, int]


class RunSummary(Tally):
    """`targets` has a tally for each target and label. `verified` counts traces with no problem.

    In batch mode, `waiting` cases have no trace yet, and `requests` are the files to send next.
    """

    verified: int
    failed: int
    undecided: int
    seen_by_student: int
    no_risk: int
    no_probability: int
    stated_probability: int
    hinted: int
    repaired: int
    tool_calls: int
    targets: dict[str, dict[Label, Tally]]
    tokens: dict[str, int]
    waiting: int = 0
    requests: list[Path] = []


def why_not_kept(trace: Trace) -> str | None:
    """One reason a case, the first that applies."""
    if trace.kept:
        return None
    if trace.undecided:
        return "undecided"
    if trace.problems and (trace.verdict is None or trace.protocol != "paper"):
        return trace.problems[0].kind
    if trace.score_only:
        return "score-only"
    return "no-label" if trace.label is None else "wrong-verdict"


class Mark(NamedTuple):
    """All that a summary needs of a trace."""

    target: str
    label: Label
    not_kept: str | None
    verified: bool
    failed: bool
    undecided: bool
    seen_by_student: bool
    no_risk: bool
    no_probability: bool
    stated_probability: bool
    hinted: bool
    repaired: bool
    tool_calls: int


def mark_of(trace: Trace) -> Mark:
    return Mark(
        trace.target,
        _LABELS[trace.label],
        why_not_kept(trace),
        verified=not (trace.problems or trace.score_only or trace.undecided),
        failed=trace.failed,
        undecided=bool(trace.undecided),
        seen_by_student=bool(trace.seen_by_student),
        no_risk=trace.risk is None,
        no_probability=trace.model != NO_MODEL and trace.probability is None,
        stated_probability=trace.probability_source == "stated",
        hinted=trace.hinted,
        repaired=trace.repaired,
        tool_calls=len(trace.tool_calls),
    )


def _tally(reasons: Counter[str | None]) -> Tally:
    not_kept = sorted((-count, reason) for reason, count in reasons.items() if reason)
    return Tally(cases=reasons.total(), kept=reasons[None], not_kept={reason: -count for count, reason in not_kept})


def summarise(marks: Counter[Mark], tokens: dict[str, int]) -> RunSummary:
    groups: dict[str, dict[Label, Counter[str | None]]] = defaultdict(lambda: defaultdict(Counter))
    overall: Counter[str | None] = Counter()
    for mark, count in marks.items():
        groups[mark.target][mark.label][mark.not_kept] += count
        overall[mark.not_kept] += count
    counted = Mark._fields[Mark._fields.index("verified") :]
    counts = {name: sum(getattr(mark, name) * count for mark, count in marks.items()) for name in counted}
    targets = {
        target: {label: _tally(labels[label]) for label in _LABELS.values() if label in labels}
        for target, labels in groups.items()
    }
    return RunSummary(**_tally(overall).model_dump(), **counts, targets=targets, tokens=tokens)

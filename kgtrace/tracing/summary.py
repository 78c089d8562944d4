"""What a run kept, and why it did not keep the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal

from kgtrace.schema import Frozen, Trace

Label = Literal["yes", "no", "unknown"]
_LABELS: dict[bool | None, Label] = {True: "yes", False: "no", None: "unknown"}


class Tally(Frozen):
    cases: int
    kept: int
    not_kept: dict[str, int]


class RunSummary(Tally):
    """`targets` has a tally for each target and label. `verified` counts traces with no problem."""

    verified: int
    failed: int
    no_risk: int
    hinted: int
    repaired: int
    tool_calls: int
    targets: dict[str, dict[Label, Tally]]
    tokens: dict[str, int]


def why_not_kept(trace: Trace) -> str | None:
    """One reason a case, the first that applies."""
    if trace.kept:
        return None
    if trace.problems and (trace.verdict is None or trace.protocol != "paper"):
        return trace.problems[0].kind
    if trace.score_only:
        return "score-only"
    return "no-label" if trace.label is None else "wrong-verdict"


def _tally(reasons: Counter[str | None]) -> Tally:
    not_kept = {reason: count for reason, count in reasons.most_common() if reason}
    return Tally(cases=reasons.total(), kept=reasons[None], not_kept=not_kept)


def summarise(traces: Iterable[Trace], tokens: dict[str, int]) -> RunSummary:
    groups: dict[str, dict[Label, Counter[str | None]]] = defaultdict(lambda: defaultdict(Counter))
    overall: Counter[str | None] = Counter()
    counts: Counter[str] = Counter(verified=0, failed=0, no_risk=0, hinted=0, repaired=0, tool_calls=0)
    for trace in traces:
        groups[trace.target][_LABELS[trace.label]][why_not_kept(trace)] += 1
        overall[why_not_kept(trace)] += 1
        counts["verified"] += not (trace.problems or trace.score_only)
        counts["failed"] += trace.verdict is None
        counts["no_risk"] += trace.risk is None
        counts["hinted"] += trace.hinted
        counts["repaired"] += trace.repaired
        counts["tool_calls"] += len(trace.tool_calls)
    targets = {
        target: {label: _tally(labels[label]) for label in _LABELS.values() if label in labels}
        for target, labels in groups.items()
    }
    return RunSummary(**_tally(overall).model_dump(), **counts, targets=targets, tokens=tokens)

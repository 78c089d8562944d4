"""The quality of explanations, as far as code can tell it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from kgtrace.evidence.breakdown import SMALLEST
from kgtrace.evidence.paths import STRONG
from kgtrace.metrics.report import Figure, mean_figure
from kgtrace.schema import Trace

_BAD_CITATION = {"no-citation", "unknown-citation", "wrong-citation", "path-not-in-graph", "code-not-in-record"}
_UNSUPPORTED = {"condition-not-in-record", "past-read-as-present", "coded-after-all"}


def quality_of(trace: Trace) -> dict[str, float]:
    """Each from 0 to 1. A case that failed has none, nor has one that was only scored."""
    if trace.verdict is None or trace.score_only:
        return {}
    kinds, cited = {problem.kind for problem in trace.problems}, {cite for step in trace.steps for cite in step.cites}
    found = {
        "valid_citations": float(kinds.isdisjoint(_BAD_CITATION)),
        "unsupported_claims": float(not kinds.isdisjoint(_UNSUPPORTED)),
        "steps_agree": float("verdict-contradicted" not in kinds),
    }
    if weights := what_matters(trace):
        found["coverage"] = sum(weight for item, weight in weights.items() if item in cited) / sum(weights.values())
    return found


def what_matters(trace: Trace) -> dict[str, float]:
    """By id. With a risk model, all that the record's codes add; else its word on the target, and the strong paths.

    The codes that no step can cite count together, from 5% of the odds.
    That the target is not coded is the same for every new onset.
    """
    if trace.other_contributions is not None:
        parts = {code.id: code.contribution for code in trace.codes}
        rest = trace.other_contributions.get("other codes", 0)
        parts["other codes"] = rest * (abs(rest) >= SMALLEST)
        return {item: abs(contribution) for item, contribution in parts.items() if contribution}
    own = trace.evidence.on_target()
    strong = [path.id for path in trace.paths if (path.score or 0) >= STRONG]
    return dict.fromkeys(own, 1 / max(len(own), 1)) | dict.fromkeys(strong, 1 / max(len(strong), 1))


def means(values: Iterable[tuple[str, Mapping[str, float]]]) -> dict[str, Figure]:
    """From each case's patient and its values: each value's mean over the cases that have it."""
    columns: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for patient, named in values:
        for name, value in named.items():
            columns[name].append((value, patient))
    return {name: mean_figure([v for v, _ in cells], [p for _, p in cells]) for name, cells in columns.items()}

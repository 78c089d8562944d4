"""The rows of the table, and the predictions of those that need no language model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from kgtrace.cohort.cases import IndexVisit
from kgtrace.cohort.cohort import Code, Cohort
from kgtrace.cohort.targets import Target
from kgtrace.epidemiology.known import Known
from kgtrace.metrics.scores import Floats
from kgtrace.risk.baselines import PUBLISHED, TUNED, Data, run_baseline
from kgtrace.risk.descriptions import Descriptions
from kgtrace.risk.fitting import Provenance, fit_model
from kgtrace.risk.histories import Histories
from kgtrace.risk.predictor import Predictor
from kgtrace.risk.store import save_model
from kgtrace.schema import Frozen

Kind = Literal["rule", "baseline", "risk", "model", "student"]
Size = int | Literal["all"]

OURS, NO_GRAPH = "Risk model", "Risk model, no graph"
NO_TITLES, NEITHER = "Risk model, no titles", "Risk model, no graph or titles"
WITH_HISTORY = ", with history"
ALWAYS_NO, HAS_IT_NOW, EVER_HAD_IT = "Always No", "Has it now", "Ever had it"
VARIANTS: dict[str, Callable[[Descriptions], Descriptions]] = {
    OURS: lambda described: described,
    NO_GRAPH: Descriptions.without_graph,
    NO_TITLES: Descriptions.without_titles,
    NEITHER: lambda described: described.without_graph().without_titles(),
}


class Arm(Frozen):
    """`size` counts the pairs whose later visit it has seen in any way. It is None where nothing is fitted."""

    name: str
    kind: Kind
    size: Size | None = None


@dataclass(frozen=True)
class Predicted:
    """Test visits by targets. NaN is a missing probability, or a case that failed."""

    probabilities: Floats
    decisions: Floats

    @classmethod
    def at(cls, probabilities: Floats, thresholds: Floats) -> "Predicted":
        return cls(probabilities, np.where(np.isnan(probabilities), np.nan, probabilities >= thresholds))


def fitted_arms(sizes: Sequence[Size], history: bool) -> list[Arm]:
    """Titles say much of what a graph does, so the smallest sizes are also fitted without them."""
    suffixes = ("", WITH_HISTORY) if history else ("",)
    arms = [Arm(name=name, kind="risk", size=0) for name in VARIANTS]
    for size in sizes:
        names = [*(name + suffix for name in PUBLISHED for suffix in suffixes), TUNED + suffixes[-1]]
        arms += [Arm(name=name, kind="baseline", size=size) for name in names]
        arms += [
            Arm(name=name, kind="risk", size=size) for name in (VARIANTS if size == sizes[0] else (OURS, NO_GRAPH))
        ]
    return arms


def rules(records: Histories, targets: Sequence[Target], history: bool) -> dict[Arm, Predicted]:
    own = records.matches(targets) == 1
    now = records.weighed(lambda ago: ago == 0) @ (records.coded @ own.astype(float)) > 0
    answers = {ALWAYS_NO: now * 0.0, HAS_IT_NOW: now * 1.0} | (
        {EVER_HAD_IT: records.ever(own) * 1.0} if history else {}
    )
    return {Arm(name=name, kind="rule"): Predicted(answer, answer) for name, answer in answers.items()}


def baseline_arm(name: str, data: Data, seed: int) -> Predicted:
    return Predicted.at(*run_baseline(name.removesuffix(WITH_HISTORY), data, seed))


def risk_arm(
    cohort: Cohort,
    targets: Sequence[Target],
    training: Sequence[IndexVisit],
    described: Descriptions,
    known: Known,
    provenance: Provenance,
    test: tuple[Histories, list[str]],
    keep_in: Path | None,
) -> Predicted:
    """It sees no validation pair: calibration and thresholds come from folds of `training`."""

    def describe(titled: Mapping[Code, str | None]) -> Descriptions:
        return described.take(list(titled))

    model = fit_model(cohort, targets, training, [], describe, known, provenance)
    if keep_in and not keep_in.exists():
        save_model(model, keep_in)
    predictor, (records, patient_ids) = Predictor(model, describe=describe), test
    predictor.precompute({code: cohort.title(*code) for code in records.codes})
    found = predictor.estimates(records, patient_ids)
    return Predicted.at(found.risks, found.thresholds)


def size_name(size: Size | None) -> str:
    return "" if size is None else "all" if size == "all" else f"{size:,}"

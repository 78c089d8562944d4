"""What a risk model says of itself, in `model.json`."""

from typing import Literal

from pydantic import JsonValue

from kgtrace.cohort.targets import Target
from kgtrace.cohort.visits import VisitDefinition
from kgtrace.schema import Frozen, Protocol

RISK_FORMAT = 1
ThresholdSource = Literal["validation", "cross-validation"]


class TargetCard(Frozen):
    """Counts are of labelled training pairs. `auroc` is on held-out folds and validation cases together."""

    pairs: int
    positives: int
    base_rate: float | None
    threshold: float | None
    threshold_from: ThresholdSource | None
    auroc: float | None
    comorbidity_edges: int

    @property
    def caveat(self) -> str | None:
        if not self.pairs:
            return "has no labelled pair: its risk rests on the priors and the other targets, and is not calibrated"
        if self.threshold is None:
            return "has no positive pair: its risk rests on the priors and the other targets, and never gives a Yes"
        return None if self.positives else "has no positive training pair: its risk rests on the other targets"


class Card(Frozen):
    format: int = RISK_FORMAT
    protocol: Protocol
    graph: str
    embedder: str
    settings: dict[str, JsonValue] = {}
    training_pairs: int
    training_patients: int
    validation_pairs: int
    codes: int
    targets: dict[str, TargetCard]
    definitions: tuple[Target, ...]
    visits: VisitDefinition = VisitDefinition()

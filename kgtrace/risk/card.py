"""What a risk model says of itself, in `model.json`."""

from typing import Literal

from pydantic import Field, JsonValue

from kgtrace.cohort.design import Design
from kgtrace.cohort.targets import Target
from kgtrace.schema import Coding, Frozen, Protocol

RISK_FORMAT = 4
# With fewer events, neither a risk nor its AUROC is known well (Collins, Ogundimu and Altman, 2016).
ENOUGH_EVENTS = 100
ThresholdSource = Literal["validation", "cross-validation"]
TOO_COARSE = "too many training outcomes had a code that is too coarse to show whether it was coded"
HAD_IT = "the patient has had the disease, and the model was fitted for new onset alone"
_CURE = "Export full codes, as text, or give --targets a YAML file with prefixes that fit these codes"


class CaseCard(Frozen):
    """Of one kind of case. Counts are of training cases, and None where they would give away a count under 11.

    With a horizon, `pairs` includes those who were lost, and `base_rate` is the cumulative incidence.
    `auroc` is on held-out folds and validation cases together.
    """

    pairs: int | None
    positives: int | None
    base_rate: float | None
    threshold: float | None
    threshold_from: ThresholdSource | None
    auroc: float | None


class TargetCard(CaseCard):
    """Of all cases, but with the threshold of new onset. A model of version 1 or 2 does not tell the kinds apart.

    A target that is `too_coarse` gets no risk. One with `few_events` has under 100 new onsets to learn from.
    """

    new_onset: CaseCard | None = None
    recurrence: CaseCard | None = None
    few_events: bool = False
    comorbidity_edges: int
    too_coarse: bool = False

    def of_kind(self, had: bool) -> CaseCard:
        return (self.recurrence if had else self.new_onset) or self

    @property
    def caveat(self) -> str | None:
        if self.too_coarse:
            return f"gets no risk: {TOO_COARSE}. {_CURE}"
        if self.pairs == 0:
            return "has no labelled pair: its risk rests on the priors and the other targets, and is not calibrated"
        if self.threshold is None:
            return "has no positive pair: its risk rests on the priors and the other targets, and never gives a Yes"
        return "has no positive training pair: its risk rests on the other targets" if self.positives == 0 else None


class Card(Frozen):
    """Codes of another system are weighed as their equivalents in `system`. A count under 11 is None.

    A model `is_bounded` if a record's length alone cannot drive its risk to an extreme, as it can before version 3.
    `sources` are those of the effects and incidence in its prior. One that `is_prior` is that alone, and is not stored.
    """

    format: int = RISK_FORMAT
    protocol: Protocol
    graph: str
    embedder: str
    settings: dict[str, JsonValue] = {}
    system: Coding | None = None
    training_pairs: int | None
    training_patients: int | None
    validation_pairs: int | None
    codes: int
    tests: int = 0
    is_bounded: bool = False
    sources: tuple[str, ...] = ()
    is_prior: bool = Field(False, exclude=True)
    targets: dict[str, TargetCard]
    definitions: tuple[Target, ...]
    visits: Design = Design()

"""What a student says of itself, in `student.json`."""

import math

import numpy as np
from pydantic import JsonValue

from kgtrace.cohort.design import Design
from kgtrace.cohort.targets import Target
from kgtrace.evidence.breakdown import chance
from kgtrace.metrics.report import Figure
from kgtrace.risk.reference import likeness
from kgtrace.schema import Frozen, Method, Protocol, Record, Style

STUDENT_FORMAT = 3
_SUREST = 1e-9


def log_odds(probability: float) -> float:
    return math.log(max(probability, _SUREST) / max(1 - probability, _SUREST))


class Line(Frozen):
    """One target's calibration, on the log-odds. `threshold` is on the calibrated probability; None never says Yes.

    `likeness` has the weights of age and sex in the reference of the line's own kind, new onset or recurrence.
    """

    slope: float
    shift: float
    threshold: float | None
    base_rate: float | None
    likeness: tuple[float, ...] = ()

    def apply(self, probability: float) -> float:
        return chance(self.slope * log_odds(probability) + self.shift)

    def reference(self, record: Record) -> float | None:
        terms = likeness(np.array([record.age], float), [record.sex])[0]
        return chance(float(terms @ self.likeness)) if self.likeness else None


class Checkpoint(Frozen):
    """Weights as they scored on the validation cases. `loss` is the log loss after calibration.

    `probe` is their answer to a fixed question, by which a server can be seen to run them.
    """

    step: int
    loss: float
    new_onset: dict[str, Figure] = {}
    scores: dict[str, Figure]
    calibration: dict[str, Line]
    recurrence: dict[str, Line] = {}
    probe: float

    def line(self, target: str, had: bool) -> Line | None:
        """`calibration` is that of new onset. It serves both kinds in a student that has no other."""
        return (self.recurrence.get(target) if had else None) or self.calibration.get(target)


class StudentCard(Frozen):
    """`pairs_seen` counts every pair whose later visit had a say: in training, in validation or through the teacher.

    `cohort` is a hash of all the records of its teacher's run. `private` names its private part.
    """

    format: int = STUDENT_FORMAT
    prompt_version: int
    style: Style
    base: str
    method: Method
    merged: bool = False
    parameters: int
    max_length: int
    explains: bool
    protocol: Protocol
    without_graph: bool
    reads_effects: bool = False
    teacher: str
    sources: dict[str, str]
    split_seed: int
    cohort: str | None = None
    private: str | None = None
    pairs_seen: int
    counts: dict[str, int]
    settings: dict[str, JsonValue]
    chosen: Checkpoint
    losses: dict[int, float]
    training_seconds: float
    versions: dict[str, str]
    definitions: tuple[Target, ...]
    visits: Design = Design()

    @property
    def has_adapter(self) -> bool:
        return self.method != "full" and not self.merged

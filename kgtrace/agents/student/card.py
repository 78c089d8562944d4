"""What a student says of itself, in `student.json`."""

from pydantic import JsonValue

from kgtrace.agents.calibration import Calibration
from kgtrace.cohort.design import Design
from kgtrace.cohort.targets import Target
from kgtrace.metrics.report import Figure
from kgtrace.schema import Frozen, Method, Protocol, Style

STUDENT_FORMAT = 3


class Checkpoint(Calibration):
    """Weights as they scored on the validation cases. `loss` is the log loss after calibration.

    `probe` is their answer to a fixed question, by which a server can be seen to run them.
    """

    step: int
    loss: float
    new_onset: dict[str, Figure] = {}
    scores: dict[str, Figure]
    probe: float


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

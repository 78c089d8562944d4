"""What a student says of itself, in `student.json`."""

from pydantic import JsonValue

from kgtrace.agents.calibration import Calibration
from kgtrace.cohort.design import Design
from kgtrace.cohort.targets import Target
from kgtrace.metrics.report import Figure
from kgtrace.schema import Frozen, Method, Protocol, Style

STUDENT_FORMAT = 3


class Scored(Frozen):
    """On the validation cases. `loss` is the log loss after calibration."""

    loss: float
    new_onset: dict[str, Figure] = {}
    scores: dict[str, Figure]

    @property
    def auroc(self) -> Figure | None:
        """Of new onset, or else of all cases."""
        return self.new_onset.get("auroc") or self.scores.get("auroc")

    @property
    def merit(self) -> float:
        """Without an AUROC, the less loss the better."""
        return self.auroc.value if self.auroc else -self.loss


class Checkpoint(Scored, Calibration):
    """`probe` is the weights' answer to a fixed question, by which a server can be seen to run them."""

    step: int
    probe: float


class StudentCard(Frozen):
    """`pairs_seen` counts every pair whose later visit had a say: in training, in validation or through the teacher.

    `cohort` is a hash of all the records of its teacher's run. `private` names its private part.
    `untuned` is the base on the same cases, under the student's prompt or the usual one, whichever serves it better.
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
    untuned: Scored | None = None
    losses: dict[int, float]
    training_seconds: float
    versions: dict[str, str]
    definitions: tuple[Target, ...]
    visits: Design = Design()

    @property
    def has_adapter(self) -> bool:
        return self.method != "full" and not self.merged

    @property
    def against_base(self) -> str:
        """In words. A student from before bases were scored has none."""
        if (base := self.untuned) is None:
            return ""
        kind = "new onset" if "auroc" in base.new_onset else "all cases"
        ours, theirs = self.chosen.auroc, base.auroc
        figures = (
            f"the AUROC of {kind} is {ours}, and its base's is {theirs}"
            if ours and theirs
            else f"the log loss is {self.chosen.loss:.4f}, and its base's is {base.loss:.4f}"
        )
        if self.chosen.merit > base.merit:
            return f"After tuning, {figures}."
        return f"Tuning did not help: {figures}. Train on more cases or for longer, or use the base."

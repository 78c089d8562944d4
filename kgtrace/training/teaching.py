"""The traces of a run that a student may learn from, and those that it is checked on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kgtrace.cohort.cases import draw_order
from kgtrace.cohort.targets import Target
from kgtrace.errors import InputError
from kgtrace.evidence.sentences import listing
from kgtrace.files.progress import warn
from kgtrace.files.run_folder import RUN_FILE, RunInfo, iter_traces, read_info
from kgtrace.metrics.disclosure import FEWEST_PATIENTS
from kgtrace.runs.calibrating import usable, worth_of
from kgtrace.runs.shared import read_choices
from kgtrace.schema import Split, Style, Trace

_SHARED_SETTINGS = ("protocol", "split_seed", "without_graph", "horizon", "min_gap", "at")
_TRACE_AGAIN = "Trace again with --split all, and --validation-size N to keep it small."


@dataclass(frozen=True)
class Teaching:
    """Labelled traces, a visit's together. Those of test patients are never among them.

    A case that was lost has no label to learn. Those that were followed stand for it, each by its `worth`.
    Rationales come from `explained`. These are the `training` traces, unless another run gives the answers.
    """

    run: Path
    info: RunInfo
    targets: dict[str, Target]
    training: list[Trace]
    validation: list[Trace]
    seed: int
    worth: dict[tuple[str, str, str], float]
    explained: list[Trace]
    teacher: str

    @property
    def seen(self) -> list[Trace]:
        return list({id(trace): trace for trace in (*self.training, *self.validation, *self.explained)}.values())

    @property
    def usual_style(self) -> Style:
        return "prose" if any(step.author == "model" for trace in self.explained for step in trace.steps) else "choices"

    def pairs(self, split: Split) -> int:
        return len({trace.key[:2] for trace in self.seen if trace.split == split})

    @property
    def pairs_seen(self) -> int:
        """Samples drawn with the same seed are nested. Other samples are counted as disjoint."""
        risk, settings = self.info.risk_model, self.info.settings
        fitted = risk.get("settings")
        # A count that the risk model withholds is taken at its most.
        counts = (risk.get(f"{name}_pairs", 0) for name in ("training", "validation"))
        theirs = [count if isinstance(count, int) else FEWEST_PATIENTS - 1 for count in counts]
        ours = [self.pairs("train"), self.pairs("validation")]
        nested = (
            isinstance(fitted, dict)
            and fitted.get("patients") == self.info.inputs["patients"]
            and fitted.get("seed") == settings["seed"] == self.seed
        )
        return sum(map(max, ours, theirs)) if nested else sum(ours + theirs)

    def check_can_teach(self, *, needs_kept: bool, only_kept: bool) -> None:
        kept = [trace for trace in self.explained if can_teach(trace, only_kept)]
        if needs_kept and not kept:
            raise InputError(
                f"{self.run} has no kept trace among its {len(self.explained):,} training cases. "
                f"`kgtrace show {self.run}` says why. Try a better teacher, or --hints."
            )
        _need_both("training cases", self.training, "Trace more visits, or commoner targets.")
        if needs_kept:
            _need_both("kept traces", kept, "Trace more visits, or use a better teacher or --hints.")
        if not self.validation:
            raise InputError(
                f"{self.run} has no labelled validation case, which a student is chosen and calibrated on. "
                f"{_TRACE_AGAIN}"
            )
        _need_both("validation cases", self.validation, "Raise --validation-size, in the run too.")


def can_teach(trace: Trace, only_kept: bool) -> bool:
    """Whether a new disease comes is much chance, so a model's verified prose can teach though its verdict missed."""
    return trace.kept or (not only_kept and trace.start is not None and not trace.problems)


def read_teaching(run: Path, train_size: int | None, validation_size: int | None, seed: int) -> Teaching:
    traces, info = iter_traces(run), read_info(run)
    if info is None:
        raise InputError(f"{run} has no {RUN_FILE}. Give the folder that `kgtrace trace --out` wrote.")
    known = usable(trace for trace in traces if trace.split != "test")
    labelled = [trace for trace in known if trace.label is not None]
    if not any(trace.split == "train" for trace in labelled):
        raise InputError(f"{run} has no labelled case of a training patient. {_TRACE_AGAIN}")
    if not info.definitions or not all(trace.given for trace in labelled):
        cause = "A student wrote" if info.inputs.get("student") else "An earlier kgtrace wrote"
        raise InputError(
            f"{cause} {run}, so it does not hold a student's prompts. Trace into a new folder with a teacher."
        )
    _refuse_teacher_that_saw_tests(info)
    targets = {target.key: target for target in map(Target.model_validate, info.definitions)}
    training, validation = (
        _drawn(known, "train", train_size, seed),
        _drawn(known, "validation", validation_size, seed),
    )
    worth = worth_of([*training, *validation])
    training, validation = ([trace for trace in some if trace.label is not None] for some in (training, validation))
    teacher = f"{info.settings['model']}{', with a risk model' if info.risk_model else ''}"
    teaching = Teaching(run, info, targets, training, validation, seed, worth, training, teacher)
    if train_size and teaching.pairs("train") < train_size:
        warn(f"--train-size is {train_size:,}, but {run} has only {teaching.pairs('train'):,} training pairs.")
    return teaching


def with_answers(teaching: Teaching, answers: Teaching) -> Teaching:
    """The first's rationales, and the second's answers and validation cases."""
    ours, theirs = teaching.info, answers.info
    settings = [name for name in _SHARED_SETTINGS if (ours.settings.get(name) or 0) != (theirs.settings.get(name) or 0)]
    inputs = [
        name for name in ("patients", "graph", "atlas", "targets") if ours.inputs.get(name) != theirs.inputs.get(name)
    ]
    if other := [*(f"--{name.replace('_', '-')}" for name in settings), *inputs]:
        raise InputError(f"{answers.run} and {teaching.run} differ in their {listing(other)}. Trace both alike.")
    chosen = [choices.targets if (choices := read_choices(each.run)) else None for each in (teaching, answers)]
    if chosen[0] != chosen[1]:
        raise InputError(
            f"{answers.run} has other evidence than {teaching.run}. Trace it with --evidence {teaching.run}."
        )
    return replace(
        answers, explained=teaching.explained, teacher=f"{teaching.teacher}, and for answers {answers.teacher}"
    )


def _drawn(traces: Sequence[Trace], split: Split, size: int | None, seed: int) -> list[Trace]:
    visits = {trace.key[:2] for trace in traces if trace.split == split}
    chosen = set(sorted(visits, key=lambda visit: draw_order(seed, *visit))[:size])
    return sorted((trace for trace in traces if trace.key[:2] in chosen), key=lambda trace: trace.key)


def _need_both(what: str, traces: Sequence[Trace], cure: str) -> None:
    if len(labels := {trace.label for trace in traces}) < 2:
        raise InputError(
            f"All {len(traces):,} {what} are of one class, {'Yes' if True in labels else 'No'}. "
            f"A student needs both. {cure}"
        )


def _refuse_teacher_that_saw_tests(info: RunInfo) -> None:
    fitted = info.risk_model.get("settings")
    if not isinstance(fitted, dict) or fitted.get("patients", info.inputs["patients"]) != info.inputs["patients"]:
        return
    if fitted.get("split") in ("all", "test") or fitted.get("split_seed") != info.settings["split_seed"]:
        raise InputError(
            "The teacher's risk model was fitted on this run's test patients, and would pass on what it learnt of "
            "them. Fit it without --split and with the run's --split-seed, and trace again."
        )

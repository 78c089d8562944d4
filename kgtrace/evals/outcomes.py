"""Traces from a run or an Inspect log, and what they predicted."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from kgtrace.agents.student.folder import CARD_FILE, load_student
from kgtrace.errors import InputError
from kgtrace.evals.quality import means, quality_of
from kgtrace.files.run_folder import iter_traces
from kgtrace.llm.address import NO_MODEL
from kgtrace.metrics.report import OF_TRACES, Evaluation, Figure, evaluate
from kgtrace.schema import Frozen, Trace

TRACE_KEY = "trace"


class RunScores(Frozen):
    """`risk_model` is there where a language model's traces also carry a risk."""

    model: str
    hinted_left_out: int
    seen_left_out: int
    predictions: Evaluation
    risk_model: Evaluation | None
    explanations: dict[str, Figure]


def traces_in(place: Path) -> list[Trace]:
    if place.suffix not in (".eval", ".json"):
        return list(iter_traces(place))
    from inspect_ai.log import read_eval_log_samples

    try:
        samples = read_eval_log_samples(place, all_samples_required=False, resolve_attachments=True)
        traces = [Trace.model_validate(sample.store[TRACE_KEY]) for sample in samples if TRACE_KEY in sample.store]
    except (ValueError, KeyError, EOFError) as error:
        raise InputError(f"{place} is no Inspect log, or is damaged. Give a run's folder or a .eval file.") from error
    if not traces:
        raise InputError(f"{place} holds no traces. Give the log of next_visit or cardiovascular_onset.")
    return traces


def prediction_of(trace: Trace, *, of_risk_model: bool = False) -> dict[str, object]:
    """With no language model, the risk is the trace's probability."""
    return {
        "patient_id": trace.patient_id,
        "target": trace.target,
        "label": None if trace.label_doubt else trace.label,
        "probability": trace.risk if of_risk_model or trace.model == NO_MODEL else trace.best_probability,
        "decision": trace.risk_verdict if of_risk_model else trace.verdict,
        "already_has": trace.already_has,
        "hides": trace.label_doubt == "coarse",
        "undecided": bool(trace.undecided),
        "days": trace.follow_up and trace.follow_up.days,
        "ending": trace.follow_up and trace.follow_up.ending,
        "weight": trace.weight,
    }


def predictions_of(traces: Iterable[Trace], *, of_risk_model: bool = False) -> pl.DataFrame:
    return pl.DataFrame([prediction_of(trace, of_risk_model=of_risk_model) for trace in traces], OF_TRACES)


def _seen_by_student(traces: list[Trace]) -> set[str]:
    marked = {trace.patient_id for trace in traces if trace.seen_by_student}
    # An earlier kgtrace left no mark, but a student that ran in process is named by its folder.
    folder = Path(traces[0].model.removeprefix("hf/")).expanduser() if traces else None
    if not marked and folder and (folder / CARD_FILE).is_file() and (student := load_student(folder)).card.format == 1:
        return set(filter(student.has_seen, {trace.patient_id for trace in traces}))
    return marked


def score_traces(every: list[Trace], min_positives: int = 1, other_people: bool = False) -> RunScores:
    seen = set() if other_people else _seen_by_student(every)
    # Under the paper's split by visit, they cannot be avoided.
    traces = [t for t in every if t.patient_id not in seen or (t.protocol, t.split) == ("paper", "test")]
    if every and not traces:
        raise InputError(
            "The student was trained on all of these patients, so their scores would prove nothing. Trace with "
            "--split test. If they are other people with the same ids, pass --other-people."
        )
    fair = [trace for trace in traces if not trace.hinted]
    if not fair:
        raise InputError("There is nothing to score: no trace was written without a hint.")
    has_both = fair[0].model != NO_MODEL and any(trace.risk is not None for trace in fair)
    # A hinted retry replaces only a wrong verdict, so the verdicts that are left would flatter the model.
    first_tries = [
        t.model_copy(update={"verdict": t.unhinted_verdict}) for t in traces if t.unhinted_verdict is not None
    ]
    return RunScores(
        model=fair[0].model,
        hinted_left_out=len(traces) - len(fair),
        seen_left_out=len(every) - len(traces),
        predictions=evaluate(predictions_of([*fair, *first_tries]), min_positives),
        risk_model=evaluate(predictions_of([*fair, *first_tries], of_risk_model=True), min_positives)
        if has_both
        else None,
        explanations=means((trace.patient_id, quality_of(trace)) for trace in fair),
    )

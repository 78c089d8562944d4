"""The tasks that trace patients: `next_visit` and `cardiovascular_onset`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample

from kgtrace.agents import PROMPT_VERSION
from kgtrace.api.runs import job_inputs
from kgtrace.cohort.cases import PAPER_SPLIT_WARNING, make_cases
from kgtrace.cohort.design import design_of
from kgtrace.cohort.layouts import read_cohort
from kgtrace.cohort.onset import CARDIOVASCULAR, read_onset
from kgtrace.cohort.targets import looked_for
from kgtrace.errors import InputError
from kgtrace.evals.leakage import refuse_seen
from kgtrace.evals.tasks import scorers
from kgtrace.evals.tasks.agent import Plan, agent_for
from kgtrace.evals.tasks.models import name_of, student_of
from kgtrace.evals.tasks.options import chosen_model, inputs_or_demo, plain_errors
from kgtrace.files.progress import note, warn
from kgtrace.llm.address import NO_MODEL
from kgtrace.risk.store import load_model, model_digest, read_card
from kgtrace.runs.ablations import ablate, ablation_named
from kgtrace.runs.job import Job, make_job
from kgtrace.runs.risks import EventRisks, count_trained_on, predictor_for
from kgtrace.settings import LabelSettings, RemoteSettings, Settings, TraceSettings, takes

# A task never hints, and Inspect itself chooses the model and how many cases run at once.
_NOT_OF_TASKS = ("model", "base_url", "scheduler", "concurrency", "hints", "without_graph", "visits", "seed", "batch")
_SIZES = ("train_size", "validation_size", "test_size")
_DEMO_CASES = 200


class TaskSettings(Settings):
    """docs/evaluating.md describes them."""

    ablation: str | None = None
    faithfulness: bool = True
    judge: str | None = None
    judge_base_url: str | None = None
    min_positives: int = 1
    per_target: bool = False
    other_people: bool = False
    # The task's own model is not known when its job is made.
    student: str | None = None
    calibration: str | None = None
    score_only: bool = False


@task
@takes(TraceSettings, TaskSettings, without=(*_NOT_OF_TASKS, *_SIZES))
def next_visit(patients: str | None = None, graph: str | None = None, *, split: str = "test", **options: Any) -> Task:
    """Whether each target is coded at a patient's next visit, or with `horizon` within that many days."""
    with plain_errors():
        asked, settings = _parted(options | {"split": split})
        settings["limit"] = settings.get("limit", None if patients else _DEMO_CASES)
        student = student_of(chosen_model(), asked.student, RemoteSettings.within(options).allow_remote)
        inputs = job_inputs(*inputs_or_demo(patients, graph), NO_MODEL, settings, student)
        return _task(make_job(*inputs), asked, {}, asked.model_dump(include={"min_positives", "per_target"}))


@task
@takes(
    TraceSettings,
    TaskSettings,
    without=(*_NOT_OF_TASKS, *_SIZES, "targets", "evidence", "min_positives", "per_target"),
)
def cardiovascular_onset(
    patients: str | None = None, graph: str | None = None, definition: str | None = None, **options: Any
) -> Task:
    """Whether a cardiovascular event follows within a year of a first type 2 diabetes diagnosis.

    `definition` is a YAML file with other windows and code sets.
    """
    with plain_errors():
        design, event = read_onset(Path(definition) if definition else CARDIOVASCULAR)
        asked, options = _parted(options)
        risk, (patients_at, graph_at) = options.pop("risk", None), inputs_or_demo(patients, graph)
        card, records = read_card(Path(risk)) if risk else None, LabelSettings.within(options)
        read_as = {"visit_type": card.visits.visit_type, "with_": card.visits.with_} if card else {}
        cohort = read_cohort(patients_at, records, design_of(records, design.model_copy(update=read_as)))
        options = {name: value for name, value in options.items() if name not in LabelSettings.model_fields}
        _, loaded, _, settings, sources = job_inputs(cohort, graph_at, NO_MODEL, options)
        [event], sources["patients"] = looked_for([event], cohort.definition.when, True), Path(patients_at).name
        cases = make_cases(cohort, [event], settings)
        left_out = {step.reason: step.people for step in cohort.flow[1:] if step.people}
        left_out |= {"a prior event": had} if (had := len(cases.visits) - len(cases)) else {}
        counts = "; ".join(f"{count:,}, {reason}" for reason, count in left_out.items()) or "none"
        if not len(cases):
            raise InputError(f"No patient is left for this task. Left out: {counts}.")
        note(f"{len(cases):,} patients are followed. Left out: {counts}.")
        is_its_own = card is not None and event.key in card.targets and card.visits.when == cohort.definition.when
        job = make_job(
            cohort, loaded, [event], settings.model_copy(update={"risk": Path(risk)} if is_its_own else {}), sources
        )
        if risk and not is_its_own:
            risks = EventRisks(predictor_for(load_model(Path(risk)), job.context), event, settings.protocol)
            inputs = job.info.inputs | {"risk model": model_digest(Path(risk))}
            job = replace(job, risks=risks, info=job.info.model_copy(update={"inputs": inputs}))
        return _task(job, asked, {"patients_left_out": left_out, "days": cohort.definition.horizon}, {})


def _parted(options: dict[str, Any]) -> tuple[TaskSettings, dict[str, Any]]:
    """The task's own settings, and those of its job."""
    asked = TaskSettings.within(options)
    ablation_named(asked.ablation)
    return asked, {name: v for name, v in options.items() if v is not None and name not in TaskSettings.model_fields}


def _task(job: Job, asked: TaskSettings, metadata: dict[str, Any], scoring: dict[str, Any]) -> Task:
    ablation = ablation_named(asked.ablation)
    job = replace(
        job, ablation=ablation, cases=replace(job.cases, history=job.cases.history and ablation != "no-history")
    )
    job = replace(job, settings=job.settings.model_copy(update={"score_only": asked.score_only}))
    if job.settings.protocol == "paper":
        warn(PAPER_SPLIT_WARNING)
    if job.risks:
        ablate(job.risks.predictor, ablation)
    fitted = job.risks.predictor.model if job.risks and not job.risks.predictor.model.card.is_prior else None
    if fitted:
        patients = (visit.patient_id for visit in job.cases.visits_used)
        seen = count_trained_on(fitted, job.cases.cohort, patients)
        refuse_seen("risk model", seen, job.settings, asked.other_people)
    plan = Plan(
        job, asked.faithfulness, asked.judge, asked.judge_base_url, asked.student, asked.other_people, asked.calibration
    )
    model = chosen_model()
    inputs = plan.job_for(model).info.inputs
    # Refused here, a remote host gets one plain message. The solver checks again.
    plan.adapt(model or NO_MODEL)
    plan.adapt(plan.judge or NO_MODEL, plan.judge_base_url)
    by_rule = model is not None and name_of(model) == NO_MODEL
    names = {target.key: (target.name, target.horizon or "at the next visit") for target in job.cases.targets}
    samples = [
        Sample(
            id=" / ".join(case.key),
            input="Will {} be coded {}?".format(*names[case.target]),
            target={True: "Yes", False: "No", None: "Not known"}[case.label],
            metadata={"patient_id": case.patient_id, "visit_id": case.visit_id, "target": case.target, **scoring},
        )
        for case in job.cases
    ]
    return Task(
        dataset=MemoryDataset(samples, name=job.info.sources["patients"]),
        solver=agent_for(plan),
        scorer=[
            scorers.prediction(),
            *([scorers.risk_model()] if fitted and not by_rule else []),
            *([] if asked.score_only else [scorers.explanation()]),
            *(
                [scorers.faithfulness()]
                if plan.faithfulness and not asked.score_only and (job.risks or not by_rule)
                else []
            ),
            *([scorers.judge()] if plan.judge else []),
        ],
        version=PROMPT_VERSION,
        metadata=metadata
        | {
            "inputs": inputs,
            "skipped": job.cases.cohort.skipped,
            "flow": [dict(step) for step in job.cases.cohort.flow],
        },
    )

"""The tasks that trace patients: `next_visit` and `cardiovascular_onset`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample

from kgtrace.agents import PROMPT_VERSION
from kgtrace.api.runs import job_inputs
from kgtrace.cohort.cases import PAPER_SPLIT_WARNING
from kgtrace.cohort.onset import CARDIOVASCULAR, onset_cases, read_onset
from kgtrace.errors import InputError
from kgtrace.evals.ablations import ablation_named, for_risk_model
from kgtrace.evals.tasks import scorers
from kgtrace.evals.tasks.agent import Plan, agent_for
from kgtrace.evals.tasks.models import name_of
from kgtrace.evals.tasks.options import chosen_model, inputs_or_demo, listed, plain_errors
from kgtrace.files.progress import note, warn
from kgtrace.llm.address import NO_MODEL
from kgtrace.risk.store import load_model, model_digest
from kgtrace.tracing.job import Job, make_job
from kgtrace.tracing.risks import EventRisks, predictor_for

Words = str | list[str] | None
_OF_SCORING = ("ablation", "faithfulness", "judge", "judge_base_url", "min_positives", "per_target", "other_people")
_OF_INPUTS = ("patients", "graph", "definition")
_DEMO_CASES = 200


@task
def next_visit(
    patients: str | None = None,
    graph: str | None = None,
    targets: Words = None,
    protocol: str = "patient",
    split: str = "test",
    risk: str | None = None,
    ablation: str | None = None,
    limit: int | None = None,
    faithfulness: bool = True,
    judge: str | None = None,
    judge_base_url: str | None = None,
    min_positives: int = 1,
    per_target: bool = False,
    other_people: bool = False,
    allow_remote: Words = None,
    evidence: str | None = None,
    split_seed: int = 0,
    system: str | None = None,
    date_order: str | None = None,
    xrefs: Words = None,
    synonyms: Words = None,
    links: str | None = None,
    embedder: str | None = None,
    style: str = "auto",
    tool_calls: int | None = None,
    precision: str = "auto",
) -> Task:
    """Whether each target is coded at a patient's next visit."""
    asked = dict(locals())
    with plain_errors():
        ablation_named(ablation)
        asked["limit"] = _DEMO_CASES if limit is None and not patients else limit
        return _task(make_job(*job_inputs(*inputs_or_demo(patients, graph), NO_MODEL, _settings(asked))), asked, {})


@task
def cardiovascular_onset(
    patients: str | None = None,
    graph: str | None = None,
    definition: str | None = None,
    protocol: str = "patient",
    split: str = "all",
    risk: str | None = None,
    ablation: str | None = None,
    limit: int | None = None,
    faithfulness: bool = True,
    judge: str | None = None,
    judge_base_url: str | None = None,
    other_people: bool = False,
    allow_remote: Words = None,
    split_seed: int = 0,
    system: str | None = None,
    date_order: str | None = None,
    xrefs: Words = None,
    synonyms: Words = None,
    links: str | None = None,
    embedder: str | None = None,
    style: str = "auto",
    tool_calls: int | None = None,
    precision: str = "auto",
) -> Task:
    """Whether a cardiovascular event follows within a year of a first type 2 diabetes diagnosis.

    `definition` is a YAML file with other windows and code sets.
    """
    asked = dict(locals())
    with plain_errors():
        onset = read_onset(Path(definition) if definition else CARDIOVASCULAR)
        options = _settings(asked | {"risk": None})
        cohort, loaded, _, settings, sources = job_inputs(*inputs_or_demo(patients, graph), NO_MODEL, options)
        cases, left_out = onset_cases(cohort, onset, settings, limit)
        counts = "; ".join(f"{count:,}, {reason}" for reason, count in left_out.items()) or "none"
        if not len(cases):
            raise InputError(f"No patient is left for this task. Left out: {counts}.")
        note(f"{len(cases.visits):,} patients can be labelled. Left out: {counts}.")
        job = make_job(cohort, loaded, [onset.event], settings, sources, cases)
        if risk:
            risks = EventRisks(predictor_for(load_model(Path(risk)), job.context), onset.event, settings.protocol)
            inputs = job.info.inputs | {"risk model": model_digest(Path(risk))}
            job = replace(job, risks=risks, info=job.info.model_copy(update={"inputs": inputs}))
        return _task(job, asked, {"patients_left_out": left_out, "days": onset.days})


def _settings(asked: dict[str, Any]) -> dict[str, Any]:
    given = {
        name: value for name, value in asked.items() if value is not None and name not in (*_OF_SCORING, *_OF_INPUTS)
    }
    return given | {name: listed(asked[name]) for name in ("allow_remote", "xrefs", "synonyms")}


def _task(job: Job, asked: dict[str, Any], metadata: dict[str, Any]) -> Task:
    ablation = ablation_named(asked["ablation"])
    job = replace(job, cases=replace(job.cases, history=job.cases.history and ablation != "no-history"))
    if job.settings.protocol == "paper":
        warn(PAPER_SPLIT_WARNING)
    if job.risks:
        job.risks.predictor.alter = for_risk_model(ablation)
        _refuse_training_patients(job, asked["other_people"])
    plan, model = Plan(job, ablation, asked["faithfulness"], asked["judge"], asked["judge_base_url"]), chosen_model()
    # Refused here, a remote host gets one plain message. The solver checks again.
    plan.adapt(model or NO_MODEL)
    plan.adapt(plan.judge or NO_MODEL, plan.judge_base_url)
    by_rule = model is not None and name_of(model) == NO_MODEL
    scoring: dict[str, Any] = {name: asked[name] for name in ("min_positives", "per_target") if name in asked}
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
            *([scorers.risk_model()] if job.risks and not by_rule else []),
            scorers.explanation(),
            *([scorers.faithfulness()] if plan.faithfulness and (job.risks or not by_rule) else []),
            *([scorers.judge()] if plan.judge else []),
        ],
        version=PROMPT_VERSION,
        metadata=metadata | {"inputs": job.info.inputs, "skipped": job.cases.cohort.skipped},
    )


def _refuse_training_patients(job: Job, other_people: bool) -> None:
    """Under the paper's split by visit they cannot be avoided, and each gets a fit that left them out."""
    assert job.risks
    seen = job.risks.predictor.model.count_trained_on(visit.patient_id for visit in job.cases.visits_used)
    if seen and not other_people and (job.settings.protocol, job.settings.split) != ("paper", "test"):
        raise InputError(
            f"The risk model was trained on {seen:,} of these patients, so their scores would prove nothing. Pass "
            "-T split=test, with the split_seed of its fit. If they are other people with the same ids, pass "
            "-T other_people=true."
        )

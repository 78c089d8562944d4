"""The solver: the agent of `kgtrace trace`, with its model and tool calls in Inspect's log."""

import asyncio
from dataclasses import dataclass, replace
from pathlib import Path

from inspect_ai.model import Model as InspectModel
from inspect_ai.model import ModelOutput, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver

from kgtrace.agents.student.folder import Student
from kgtrace.agents.writer import TraceTask, Writer
from kgtrace.evals.comparisons import explanation_text
from kgtrace.evals.faithfulness import shifts
from kgtrace.evals.judge import judge_case
from kgtrace.evals.leakage import refuse_seen
from kgtrace.evals.outcomes import TRACE_KEY
from kgtrace.evals.tasks.logging import logging_to, run_logged
from kgtrace.evals.tasks.models import adapt, name_of, student_of
from kgtrace.evals.tasks.scorers import JUDGED_KEY, SHIFTS_KEY
from kgtrace.evidence.sentences import say_risk
from kgtrace.llm.address import NO_MODEL
from kgtrace.llm.interface import Call, Model
from kgtrace.runs.job import Job, model_inputs, with_calibration, with_student
from kgtrace.runs.tracer import Tracer


@dataclass(frozen=True)
class Plan:
    job: Job
    faithfulness: bool
    judge: str | None
    judge_base_url: str | None
    student: str | None = None
    other_people: bool = False
    calibration: str | None = None

    def job_for(self, model: InspectModel | None) -> Job:
        """A task may be made before its model is known, and may be run with several."""
        job, student = self.job, student_of(model, self.student, self.job.settings.allow_remote)
        if job.risks and job.risks.predictor.model.card.is_prior and model and name_of(model) != NO_MODEL:
            # As in `kgtrace trace`, the prior decides only where there is no language model.
            job = replace(job, risks=None)
        job = self._with_student(job, student) if student else job
        if not (self.calibration and model):
            return job
        # The job was made with no model, so it is told here which one is asked, and how.
        settings = job.info.settings | {"model": name_of(model), "score_only": job.settings.score_only}
        inputs = job.info.inputs | model_inputs(name_of(model), job.student)
        asked = job.info.model_copy(update={"settings": settings, "inputs": inputs})
        return with_calibration(replace(job, info=asked), Path(self.calibration).expanduser())

    def _with_student(self, job: Job, student: Student) -> Job:
        student = student.among(self.job.cases.cohort)
        seen = student.count_trained_on(visit.patient_id for visit in self.job.cases.visits_used)
        refuse_seen("student", seen, self.job.settings, self.other_people)
        job = with_student(job, student)
        # Whoever is still recognised here has been vouched for, and is not to be marked.
        return replace(job, student=replace(student, members=None))

    def adapt(self, model: InspectModel | str, base_url: str | None = None) -> Model | None:
        return adapt(model, self.job.settings.allow_remote, self.job.settings.precision, base_url)


class _Sitting:
    """What the samples of one model share. A model's connections belong to one event loop."""

    def __init__(self, plan: Plan, model: InspectModel) -> None:
        self.model, self.loop, adapted = model, asyncio.get_running_loop(), plan.adapt(model)
        job = plan.job_for(model)
        self._job = replace(job, context=job.context.with_model(adapted))
        self._tracer: Tracer | None = None
        self._started = plan.judge == name_of(model) and not plan.judge_base_url
        self._judge = adapted if self._started else plan.adapt(plan.judge or NO_MODEL, plan.judge_base_url)
        self._lock = asyncio.Lock()

    async def tracer(self) -> Tracer:
        """It never hints. With a model it links and chooses as cases need it, so that a few cases cost little."""
        async with self._lock:
            if self._tracer is None:
                job, model = self._job, self._job.context.model
                abilities = await model.start() if model else None
                tracer = job.tracer(job.style(abilities.parameters) if abilities else "choices")
                if model and abilities and job.student:
                    await job.student.check_in_effect(model, abilities)
                tracer.writer = replace(
                    tracer.writer,
                    hints=False,
                    run_tool=run_logged,
                    model_name=name_of(self.model),
                    score_only=bool(model and job.settings.score_only),
                )
                job.precompute_code_weights()
                if model is None:
                    await tracer.prepare(job.cases.targets_used, job.cases.titles())
                self._tracer = tracer
        return self._tracer

    async def judge(self) -> Model | None:
        async with self._lock:
            if self._judge and not self._started:
                await self._judge.start()
                self._started = True
        return self._judge


def agent_for(plan: Plan) -> Solver:
    visits = {(visit.patient_id, visit.visit_id): visit for visit in plan.job.cases.visits_used}
    targets = {target.key: target for target in plan.job.cases.targets}
    sittings: dict[str, _Sitting] = {}

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        model, about = get_model(), state.metadata
        sitting = sittings.get(str(model))
        if not sitting or sitting.model.api is not model.api or sitting.loop is not asyncio.get_running_loop():
            sitting = sittings[str(model)] = _Sitting(plan, model)
        tracer, starts = await sitting.tracer(), list[TraceTask]()
        visit, target = visits[about["patient_id"], about["visit_id"]], targets[about["target"]]
        [case] = cases = replace(plan.job.cases, visits=[visit], targets=[target], limit=None)
        await tracer.prepare([target], cases.titles())

        async def gather() -> str:
            starts.append(tracer.begin(case))
            prompt = starts[0].prompt
            return "\n".join(
                [
                    *map(prompt.line, prompt.evidence.by_id()),
                    *([say_risk(prompt.breakdown)] if prompt.breakdown else []),
                ]
            )

        logging_to(state.messages)
        await run_logged(Call(tool="gather_evidence", arguments={"target": case.target}), gather)
        trace = await tracer.writer.trace(case, starts[0])
        state.store.set(TRACE_KEY, trace.model_dump(mode="json"))
        state.output = ModelOutput.from_content(str(model), explanation_text(trace))
        state.messages.append(state.output.message)
        if plan.faithfulness and (moved := await shifts(tracer, case, trace)):
            state.store.set(SHIFTS_KEY, moved.model_dump())
        if trace.verdict is not None and (judge := await sitting.judge()):
            by_rule, prompt = Writer(plan.job.context, NO_MODEL, tracer.writer.style), starts[0].prompt
            start = by_rule.begin(starts[0].chart, prompt.subject, prompt.breakdown)
            rival = None if trace.model == NO_MODEL else await by_rule.trace(case, start)
            state.store.set(JUDGED_KEY, await judge_case(judge, trace, rival))
        return state

    @solver
    def trace_agent() -> Solver:
        return solve

    return trace_agent()

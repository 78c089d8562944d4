"""The solver: the agent of `kgtrace trace`, with its model and tool calls in Inspect's log."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from inspect_ai.model import ChatMessage, ModelOutput, execute_tools, get_model
from inspect_ai.model import Model as InspectModel
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolDef, ToolParams

from kgtrace.agents.writer import State
from kgtrace.evals.ablations import Ablation
from kgtrace.evals.comparisons import explanation_text
from kgtrace.evals.examination import Examination
from kgtrace.evals.judge import judge_case
from kgtrace.evals.outcomes import TRACE_KEY
from kgtrace.evals.tasks.models import adapt, name_of
from kgtrace.evals.tasks.provider import calling
from kgtrace.evals.tasks.scorers import JUDGED_KEY, SHIFTS_KEY
from kgtrace.evidence.contributions import say_risk
from kgtrace.llm.address import NO_MODEL
from kgtrace.llm.interface import Call, Model
from kgtrace.tracing.job import Job

_messages: ContextVar[list[ChatMessage]] = ContextVar("messages")


@dataclass(frozen=True)
class Plan:
    job: Job
    ablation: Ablation | None
    faithfulness: bool
    judge: str | None
    judge_base_url: str | None

    def adapt(self, model: InspectModel | str, base_url: str | None = None) -> Model | None:
        return adapt(model, self.job.settings.allow_remote, self.job.settings.precision, base_url)


async def run_logged(call: Call, work: Callable[[], Awaitable[str]]) -> None:
    async def execute(**kwargs: Any) -> str:
        return await work()

    # The agent checks the arguments itself, and tells the model of a mistake.
    tool = ToolDef(execute, call.tool, "A tool of kgtrace.", ToolParams(additionalProperties=True))
    asked = calling(call)
    results, _ = await execute_tools([asked], [tool])
    _messages.get().extend([asked, *results])


class _Sitting:
    """What the samples of one model share. A model's connections belong to one event loop."""

    def __init__(self, plan: Plan, model: InspectModel) -> None:
        self.model, self.loop, adapted = model, asyncio.get_running_loop(), plan.adapt(model)
        self.examination = Examination(plan.job, adapted, name_of(model), plan.ablation, run_logged)
        self._started = plan.judge == name_of(model) and not plan.judge_base_url
        self._judge = adapted if self._started else plan.adapt(plan.judge or NO_MODEL, plan.judge_base_url)
        self._lock = asyncio.Lock()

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
        examination, starts = sitting.examination, list[State]()
        case = await examination.case(visits[about["patient_id"], about["visit_id"]], targets[about["target"]])

        async def gather() -> str:
            starts.append(examination.begin(case))
            sheet = starts[0].sheet
            return "\n".join(
                [*map(sheet.line, sheet.evidence.by_id()), *([say_risk(sheet.account)] if sheet.account else [])]
            )

        _messages.set(state.messages)
        await run_logged(Call(tool="gather_evidence", arguments={"target": case.target}), gather)
        trace = await examination.trace(case, starts[0])
        state.store.set(TRACE_KEY, trace.model_dump(mode="json"))
        state.output = ModelOutput.from_content(str(model), explanation_text(trace))
        state.messages.append(state.output.message)
        if plan.faithfulness and (shifts := await examination.shifts(case, trace)):
            state.store.set(SHIFTS_KEY, shifts.model_dump())
        if trace.verdict is not None and (judge := await sitting.judge()):
            rival = None if trace.model == NO_MODEL else await examination.trace_without_model(case, starts[0])
            state.store.set(JUDGED_KEY, await judge_case(judge, trace, rival))
        return state

    @solver
    def trace_agent() -> Solver:
        return solve

    return trace_agent()

"""The agent's task of writing one case's trace, and who may answer it: a model, a student or a rule."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from kgtrace.agents import PROMPT_VERSION, PROMPTS, UNPROMPTED
from kgtrace.agents.case_prompt import CasePrompt
from kgtrace.agents.loop import ByModel, Move, Request, Responder, RunTool, Turn, run_agent
from kgtrace.agents.student.card import Line
from kgtrace.agents.student.case_prompt import StudentPrompt
from kgtrace.agents.student.folder import Student
from kgtrace.errors import CallError, InputError
from kgtrace.evidence.breakdown import RiskBreakdown
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.contributions import explain, other_contributions
from kgtrace.evidence.findings import weigh_by_rule
from kgtrace.evidence.gather import Ledger, Subject, gather
from kgtrace.evidence.sentences import say_coded
from kgtrace.llm.interface import Call, Message, Model, Probability
from kgtrace.llm.prompts import render
from kgtrace.schema import Case, Event, Given, Problem, Step, Style, ToolCall, Trace
from kgtrace.tools.context import Context

MODEL_ERROR = "model-error"
TOOL_BUDGETS: dict[Style, int] = {"choices": 2, "prose": 4}
MAX_TOKENS: dict[Style, int] = {"choices": 400, "prose": 900}
# Steps, and a verdict.
Draft = tuple[tuple[Step, ...], bool]


@dataclass
class TraceTask:
    """One attempt. It holds no label: the next visit can reach it only as a `hint`."""

    context: Context
    prompt: CasePrompt
    chart: Chart
    given: Given | None = None
    hint: bool | None = None
    calls: tuple[ToolCall, ...] = ()

    def request(self, calls_left: int) -> Request:
        prompt = self.prompt
        return Request(prompt.request(self.hint, calls_left), prompt.schema, prompt.tools, MAX_TOKENS[prompt.style])

    def read(self, reply: dict[str, Any]) -> Draft:
        return self.prompt.read(reply)

    async def use(self, call: Call) -> tuple[str, bool]:
        """What a tool finds joins the evidence, and so can be cited."""
        from kgtrace.tools.registry import call_tool
        from kgtrace.tools.state import Patient, ToolState

        before = self.prompt
        ledger = Ledger(before.subject.target, before.evidence)
        state = ToolState(self.context, Patient("", self.chart), before.subject, ledger)
        try:
            result = await call_tool(state, call.tool, before.arguments(call), [tool.name for tool in before.tools])
        except (InputError, CallError) as error:
            self.calls += (ToolCall(tool=call.tool, arguments=call.arguments, error=str(error)),)
            return f"Error: {error}", False
        found = tuple(dict.fromkeys(ledger.asked))
        self.prompt = replace(before, evidence=ledger.evidence())
        self.calls += (ToolCall(tool=call.tool, arguments=call.arguments, found=found),)
        return self.prompt.told(before, result.lines), True

    def verify(self, answer: Draft) -> tuple[Problem, ...]:
        prompt = self.prompt
        checked = (self.chart, prompt.subject.target, prompt.evidence, *answer)
        found = self.context.verifier.check(*checked, hinted=self.hint is not None, by_risk=prompt.risk_verdict)
        return (*found, *prompt.misreadings(answer[0]))

    def ask_again(self, problems: Sequence[Problem]) -> Sequence[Message]:
        return render(PROMPTS / "repair.jinja", problems=problems)


async def by_rule(turn: Turn[Draft]) -> Move:
    """With no language model: the risk model's largest contributions, or else a rule of thumb."""
    assert isinstance(turn.task, TraceTask)
    prompt = turn.task.prompt
    if breakdown := prompt.breakdown:
        return Move(answer=(explain(breakdown, prompt.evidence, prompt.subject, prompt.record), breakdown.verdict))
    return Move(answer=weigh_by_rule(prompt.findings))


@dataclass(frozen=True)
class Writer:
    context: Context
    model_name: str
    style: Style
    hints: bool = False
    tool_calls: int | None = None
    run_tool: RunTool | None = None
    student: Student | None = None
    score_only: bool = False

    @property
    def budget(self) -> tuple[int, int]:
        """Tool calls and repairs. A rule, a student and the published recipe answer once."""
        if self.student or self.context.protocol == "paper":
            return 0, 0
        return TOOL_BUDGETS[self.style] if self.tool_calls is None else self.tool_calls, 1

    def begin(self, chart: Chart, subject: Subject, breakdown: RiskBreakdown | None = None) -> TraceTask:
        if self.student:
            return TraceTask(self.context, StudentPrompt.of(self.student, chart, subject, breakdown), chart)
        evidence, given = gather(chart, subject, self.context.protocol, breakdown)
        return TraceTask(self.context, CasePrompt(self.style, subject, chart.record, evidence, breakdown), chart, given)

    async def trace(self, case: Case, task: TraceTask) -> Trace:
        model = self.context.model
        if unclear := task.prompt.subject.target.unclear_in(case.record):
            return self._undecided(case, task, unclear)
        if model is None:
            return self._finish(case, task, await run_agent(Turn(task, by_rule)))
        try:
            # Before the rationale and without a hint: after either, the probability is near 0 or 1.
            probability = await model.probability(task.prompt.question())
            if self.score_only:
                scored: Turn[Draft] = Turn(task, by_rule, answer=((), self._reaches_threshold(task, probability)))
                return self._finish(case, task, scored, probability)
        except CallError as error:
            return self._finish(case, task, Turn(task, by_rule, error=str(error)))
        hint = case.label if self.hints and case.split == "train" and not self.student else None
        task.hint = hint if self.context.protocol == "paper" else None
        respond = self._responder(task, model)
        first = await run_agent(Turn(task, respond, self.run_tool, *self.budget))
        if hint is not None and task.hint is None and first.answer and first.answer[1] != hint:
            retry = replace(task, hint=hint)
            again = await run_agent(Turn(retry, respond))
            if again.answer and again.answer[1] == hint:
                return self._finish(case, retry, again, probability, first.answer[1])
        return self._finish(case, task, first, probability)

    def _responder(self, task: TraceTask, model: Model) -> Responder:
        if not isinstance(prompt := task.prompt, StudentPrompt):
            return ByModel(model)

        async def by_student(_: Turn[Draft]) -> Move:
            return Move(answer=await prompt.explain(model))

        return by_student

    def _reaches_threshold(self, task: TraceTask, probability: Probability) -> bool:
        raw, line = probability.value, self.calibration(task, probability)
        if raw is None:
            raise CallError("the model put neither Yes nor No among its likely tokens")
        return line.threshold is not None and line.apply(raw) >= line.threshold if line else raw >= 0.5

    def calibration(self, task: TraceTask, probability: Probability | None) -> Line | None:
        """A student's. It was fitted to logprobs, and does not hold for a probability that was stated."""
        is_stated = probability is not None and probability.source == "stated"
        had, key = any(code.role == "target" for code in task.prompt.evidence.codes), task.prompt.subject.target.key
        return self.student.card.chosen.line(key, had) if self.student and not is_stated else None

    def _undecided(self, case: Case, task: TraceTask, unclear: Event) -> Trace:
        """No model is asked: whatever it said of a record that may or may not hold the target would be a guess."""
        target, entry = task.prompt.subject.target, task.chart.find(unclear.system, unclear.code)
        assert entry
        ledger, why = (
            Ledger(target, task.prompt.evidence),
            target.why_unknown(unclear.system, unclear.code, unclear.title),
        )
        text = f"{say_coded(unclear, case.record.visits)} There is no verdict, because {why}."
        step = Step(cites=(ledger.code(*entry),), direction="neutral", text=text, author="template")
        task.prompt = replace(task.prompt, evidence=ledger.evidence())
        return self._finish(case, task, Turn(task, by_rule)).model_copy(update={"undecided": why, "steps": (step,)})

    def _finish(
        self,
        case: Case,
        task: TraceTask,
        turn: Turn[Draft],
        probability: Probability | None = None,
        unhinted_verdict: bool | None = None,
    ) -> Trace:
        record, target, evidence = case.record, task.prompt.subject.target, task.prompt.evidence
        breakdown, line = task.prompt.breakdown, self.calibration(task, probability)
        (steps, verdict), raw = turn.answer or ((), None), probability.value if probability else None
        problems = (*turn.problems, *([Problem(kind=MODEL_ERROR, detail=turn.error)] if turn.error else []))
        version = PROMPT_VERSION if self.context.model else UNPROMPTED
        is_right = verdict is not None and verdict == case.label
        return Trace(
            patient_id=case.patient_id,
            visit_id=case.visit_id,
            target=case.target,
            target_name=target.name,
            horizon=target.horizon,
            split=case.split,
            model=self.model_name,
            protocol=self.context.protocol,
            prompt_version=self.student.card.prompt_version if self.student else version,
            age=record.age,
            sex=record.sex,
            visits=record.visits,
            at=record.at,
            already_has=any(code.role == "target" for code in evidence.codes),
            codes=evidence.codes,
            absent=evidence.absent,
            paths=evidence.paths,
            given=task.given,
            tool_calls=task.calls,
            steps=steps,
            verdict=verdict,
            probability=raw,
            calibrated_probability=line.apply(raw) if line and raw is not None else None,
            probability_source=probability.source if probability else None,
            risk=breakdown.risk if breakdown else None,
            base_rate=breakdown.base_rate if breakdown else line.base_rate if line else None,
            reference=breakdown.reference if breakdown else line.reference(record) if line else None,
            threshold=breakdown.threshold if breakdown else None,
            from_prior=(breakdown and breakdown.from_prior) or None,
            other_contributions=other_contributions(breakdown, evidence) if breakdown else None,
            label=case.label,
            label_doubt=case.label_doubt,
            follow_up=case.follow_up,
            seen_by_student=(self.student and self.student.has_seen(case.patient_id)) or None,
            score_only=self.score_only,
            hinted=task.hint is not None,
            unhinted_verdict=unhinted_verdict,
            repaired=turn.repaired,
            problems=problems,
            kept=is_right and not self.score_only and (self.context.protocol == "paper" or not problems),
        )

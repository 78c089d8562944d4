"""The agent's task of writing one case's trace, and who may answer it: a model, a student or a rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kgtrace.agents import PROMPT_VERSION, PROMPTS, UNPROMPTED
from kgtrace.agents.calibration import Calibration, Decision
from kgtrace.agents.case_prompt import CasePrompt, Draft
from kgtrace.agents.loop import ByModel, Move, Request, Responder, RunTool, Turn, run_agent
from kgtrace.agents.prose import ProsePrompt, Usual
from kgtrace.agents.student.case_prompt import StudentPrompt
from kgtrace.agents.student.folder import Student
from kgtrace.errors import CallError, InputError
from kgtrace.evidence.breakdown import RiskBreakdown
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.contributions import explain, other_contributions
from kgtrace.evidence.findings import weigh_by_rule
from kgtrace.evidence.gather import gather
from kgtrace.evidence.ledger import Ledger
from kgtrace.evidence.sentences import say_coded
from kgtrace.evidence.subject import Subject
from kgtrace.evidence.whole_record import with_whole_record
from kgtrace.llm.address import NO_MODEL
from kgtrace.llm.interface import Call, Message, Model, Probability
from kgtrace.llm.prompts import render
from kgtrace.schema import TRACE_FORMAT, Case, Event, Given, Problem, Record, Step, Style, ToolCall, Trace
from kgtrace.tools.context import Context

MODEL_ERROR = "model-error"
TOOL_BUDGETS: dict[Style, int] = {"choices": 2, "prose": 4}
_REDRAFTS = 3
MAX_TOKENS: dict[Style, int] = {"choices": 400, "prose": 1200}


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
        checked = (self.chart, prompt.subject.target, prompt.evidence, answer.steps, answer.verdict)
        found = self.context.verifier.check(*checked, hinted=self.hint is not None, by_risk=prompt.risk_verdict)
        return (*found, *prompt.misreadings(answer.steps))

    def ask_again(self, problems: Sequence[Problem]) -> Sequence[Message]:
        return render(PROMPTS / "repair.jinja", problems=problems)


async def by_rule(turn: Turn[Draft]) -> Move:
    """With no language model: the risk model's largest contributions, or else a rule of thumb."""
    assert isinstance(turn.task, TraceTask)
    prompt = turn.task.prompt
    if breakdown := prompt.breakdown:
        return Move(answer=Draft(explain(breakdown, prompt.evidence, prompt.subject, prompt.record), breakdown.verdict))
    return Move(answer=Draft(*weigh_by_rule(prompt.findings)))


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
    calibration: Calibration | None = None
    usual: Callable[[Record, str, bool], Usual] | None = None

    @property
    def budget(self) -> tuple[int, int]:
        """Tool calls and repairs. A rule, a student of choices and the published recipe answer once."""
        if self.student and self.student.card.style == "prose":
            return 0, _REDRAFTS
        if self.student or self.context.protocol == "paper":
            return 0, 0
        return TOOL_BUDGETS[self.style] if self.tool_calls is None else self.tool_calls, 1

    def begin(self, chart: Chart, subject: Subject, breakdown: RiskBreakdown | None = None) -> TraceTask:
        if self.student:
            return TraceTask(self.context, StudentPrompt.of(self.student, chart, subject, breakdown), chart)
        evidence, given = gather(chart, subject, self.context.protocol, breakdown)
        prompt = CasePrompt(self.style, subject, chart.record, evidence, breakdown)
        if self.style == "prose" and self.context.protocol == "patient" and self.model_name != NO_MODEL:
            usual = self.usual(chart.record, subject.target.key, prompt.had) if self.usual else Usual()
            decision = self._calibrated(Decision(breakdown.threshold if breakdown else usual.yes_from), prompt)
            shown = (subject, chart.record, with_whole_record(evidence, chart, subject), breakdown)
            prompt = ProsePrompt(self.style, *shown, rate=usual.rate, decision=decision)
        return TraceTask(self.context, prompt, chart, given)

    async def trace(self, case: Case, task: TraceTask) -> Trace:
        model, is_published = self.context.model, self.context.protocol == "paper" and not self.student
        if unclear := task.prompt.subject.target.unclear_in(case.record):
            return self._undecided(case, task, unclear)
        if model is None:
            return self._finish(case, task, await run_agent(Turn(task, by_rule)))
        probability = None
        try:
            if not self._adds_up(task):
                # Before the rationale and without a hint: after either, the probability is near 0 or 1.
                probability = await model.probability(task.prompt.question())
                if (raw := probability.value) is not None and (self.score_only or not is_published):
                    task.prompt = replace(task.prompt, decided=self.decision(task, probability).is_yes(raw))
                elif self.score_only or self.student:
                    raise CallError("the model put neither Yes nor No among its likely tokens")
        except CallError as error:
            return self._finish(case, task, Turn(task, by_rule, error=str(error)))
        if self.score_only:
            return self._finish(
                case, task, Turn(task, by_rule, answer=Draft((), bool(task.prompt.decided))), probability
            )
        hint = case.label if self.hints and case.split == "train" and not self.student else None
        task.hint = hint if is_published else None
        respond = self._responder(task, model, probability)
        first = await run_agent(Turn(task, respond, self.run_tool, *self.budget))
        probability = probability or _probability_of(first)
        if hint is not None and task.hint is None and first.answer and first.answer.verdict != hint:
            retry = replace(task, hint=hint, prompt=replace(task.prompt, decided=None))
            again = await run_agent(Turn(retry, respond))
            if again.answer and again.answer.verdict == hint:
                return self._finish(case, retry, again, probability, first.answer.verdict)
        return self._finish(case, task, first, probability)

    async def chance(self, task: TraceTask, model: Model) -> float | None:
        """A trace's `best_probability`, with no more work than that takes."""
        if self._adds_up(task):
            probability = _probability_of(await run_agent(Turn(task, ByModel(model), None, *self.budget)))
        else:
            probability = await model.probability(task.prompt.question())
        raw = probability.value if probability else None
        return None if raw is None else self.decision(task, probability).chance(raw)

    def _adds_up(self, task: TraceTask) -> bool:
        """Whether the steps give the probability."""
        return isinstance(task.prompt, ProsePrompt) and not self.score_only

    def _responder(self, task: TraceTask, model: Model, probability: Probability | None) -> Responder:
        if not isinstance(prompt := task.prompt, StudentPrompt):
            return ByModel(model)

        async def by_student(turn: Turn[Draft]) -> Move:
            assert probability
            assert probability.value is not None
            decision, attempt = self.decision(task, probability), self.budget[1] - turn.repairs_left
            return Move(answer=await prompt.explain(model, decision, probability.value, attempt))

        return by_student

    def decision(self, task: TraceTask, probability: Probability | None) -> Decision:
        if isinstance(task.prompt, ProsePrompt) and not self.score_only:
            return task.prompt.decision
        # A student's calibration was fitted to logprobs, and does not hold for a probability that was stated.
        is_stated = self.student and probability and probability.source == "stated"
        return Decision() if is_stated else self._calibrated(Decision(), task.prompt)

    def _calibrated(self, decision: Decision, prompt: CasePrompt) -> Decision:
        line = self.calibration.line(prompt.subject.target.key, prompt.had) if self.calibration else None
        return decision.calibrated_by(line)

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
        breakdown, decision = task.prompt.breakdown, self.decision(task, probability)
        steps, verdict, _, start = turn.answer or ((), None, None, None)
        line, raw = decision.line, probability.value if probability else None
        is_decided = task.hint is None and (start is not None or task.prompt.decided is not None)
        problems = (*turn.problems, *([Problem(kind=MODEL_ERROR, detail=turn.error)] if turn.error else []))
        version = PROMPT_VERSION if self.context.model else UNPROMPTED
        is_right = verdict is not None and verdict == case.label
        return Trace(
            format=1 if start is None else TRACE_FORMAT,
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
            dates=record.dates if isinstance(task.prompt, ProsePrompt) else (),
            already_has=task.prompt.had,
            codes=evidence.codes,
            absent=evidence.absent,
            paths=evidence.paths,
            given=task.given,
            tool_calls=task.calls,
            steps=steps,
            verdict=verdict,
            probability=raw,
            calibrated_probability=line.apply(raw) if line and raw is not None else None,
            start=start,
            yes_from=decision.yes_from if is_decided else None,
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
            weight=case.weight,
            seen_by_student=(self.student and self.student.has_seen(case.patient_id)) or None,
            score_only=self.score_only,
            hinted=task.hint is not None,
            unhinted_verdict=unhinted_verdict,
            repaired=turn.repaired,
            problems=problems,
            kept=is_right and not self.score_only and (self.context.protocol == "paper" or not problems),
        )


def _probability_of(turn: Turn[Draft]) -> Probability | None:
    return Probability(value=turn.answer.probability, source="steps") if turn.answer else None

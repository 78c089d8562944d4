"""The agent's task of answering one question in the chat, and who may answer it: a model, or the router."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from kgtrace.agents import PROMPTS
from kgtrace.agents.loop import ByModel, Move, Request, RunTool, Turn, run_agent
from kgtrace.agents.routing.router import NO_ADVICE, Plan, Router, asking
from kgtrace.errors import InputError, ModelError
from kgtrace.evidence.answers import Answer, Line, Made, Outcome, UnclearError, read_lines
from kgtrace.llm.interface import Call, Message, Model, ToolSpec, compact, object_schema, one_of
from kgtrace.llm.prompts import render
from kgtrace.schema import Problem
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.readings import reading_of
from kgtrace.tools.record import about
from kgtrace.tools.registry import OF_CHAT, TOOLS, call_tool

MOST_CALLS = 6
_SCHEMA = object_schema(outcome=one_of(["answered", "asked", "declined"]), answer={"type": "string"})
_ASIDES = ("source", "define")
_REFUSED = "The model's wording did not pass the check against the tools, so this is the tools' own."


@dataclass(frozen=True)
class Memory:
    """What a question leaves for the next, besides the state. `given` are the tools' lines on the present patient."""

    turns: tuple[Message, ...] = ()
    given: tuple[Line, ...] = ()
    last: tuple[Call, ...] = ()
    pending: Plan | None = None


class Draft(NamedTuple):
    outcome: Outcome
    lines: tuple[Line, ...]
    by_model: bool = False


def request_for(question: str, turns: Sequence[Message], **known: object) -> Request:
    tools = [
        ToolSpec(name=tool.name, description=tool.description, parameters=tool.parameters)
        for tool in map(TOOLS.__getitem__, OF_CHAT)
    ]
    system = render(PROMPTS / "chat.jinja", tools=tools, **known)
    return Request((*system, *turns, Message(role="user", content=question)), _SCHEMA, tools, 900)


@dataclass
class ChatTask:
    """`planned` are the router's calls. `pending` holds the choices of a question back.

    `readings` say in words what was asked for, and `notices` what else the user should know.
    `unanswered` stands for the last calls, if the question gets no answer.
    """

    question: str
    state: ChatState
    memory: Memory
    made: tuple[Made, ...] = ()
    planned: tuple[Call, ...] = ()
    pending: Plan | None = None
    readings: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    unanswered: tuple[Call, ...] | None = None

    @property
    def given(self) -> tuple[Line, ...]:
        return tuple(line for made in self.made for line in made.lines)

    @property
    def changed_patient(self) -> bool:
        return any(made.tool.endswith("_patient") and not made.error for made in self.made)

    def request(self, calls_left: int) -> Request:
        resources = self.state.resources
        targets = [target.name for target in resources.targets] if resources.predictor else []
        span = next((target.horizon for target in resources.targets), None)
        patient = about(self.state.current) if self.state.current else None
        return request_for(
            self.question, self.memory.turns, span=span, targets=targets, patient=patient, disease=self.state.disease
        )

    def read(self, reply: dict[str, Any]) -> Draft:
        return Draft(reply["outcome"], read_lines(reply["answer"], self.state.citations), by_model=True)

    async def use(self, call: Call) -> tuple[str, bool]:
        self.readings += (reading_of(call, self.state),)
        try:
            self._refuse_unasked_patient(call)
            lines, error = (await call_tool(self.state, call.tool, call.arguments, OF_CHAT)).lines, None
        except (UnclearError, InputError, ModelError) as fault:
            lines, error = (Line(text=str(fault)),), str(fault)
            # A model tries again, and its mistake is no reading of the question.
            self.readings = self.readings[: None if self.planned else -1]
            if isinstance(fault, UnclearError):
                self.pending = asking(fault, list(self.planned[len(self.made) :]) or [call])
        self.state.paths = tuple(cite for line in lines for cite in line.cites if cite[0] == "P") or self.state.paths
        self.made += (Made(tool=call.tool, arguments=call.arguments, lines=lines, error=error),)
        return compact({"error" if error else "lines": list(map(str, lines))}), not error

    def _refuse_unasked_patient(self, call: Call) -> None:
        """Else a title in a record could talk a model into opening someone else's."""
        wanted = str(call.arguments.get("patient", "")).lower()
        is_named = wanted in self.question.lower() or wanted in map(str.lower, self.state.listed)
        if call.tool == "select_patient" and not (is_named or self.planned):
            raise InputError("The user has not named that patient.")

    def verify(self, answer: Draft) -> tuple[Problem, ...]:
        """The tools' own lines are the evidence, and need no check."""
        if not answer.by_model:
            return ()
        given = (*self.given, *(() if self.changed_patient else self.memory.given))
        problems = self.state.context.verifier.check_answer(answer.lines, given, self.question)
        is_bare = answer.outcome == "answered" and not self.made and not any(line.cites for line in answer.lines)
        return (*problems, *[Problem(kind="no-citation", detail="it rests on no tool")] * is_bare)

    def ask_again(self, problems: Sequence[Problem]) -> Sequence[Message]:
        faults = "; ".join(problem.detail for problem in problems)
        return [Message(role="user", content=f"The check refused that answer: {faults}. Answer again.")] * bool(
            self.made
        )

    def remembered(self, answer: Answer, kept_turns: int) -> Memory:
        memory = replace(self.memory, turns=(), given=()) if self.changed_patient else self.memory
        asked = [m for m in self.made if not m.error and m.tool not in ("select_patient", "enter_patient", *_ASIDES)]
        said = Message(role="assistant", content=compact({"outcome": answer.outcome, "answer": answer.text}))
        return Memory(
            turns=(*memory.turns, Message(role="user", content=self.question), said)[-2 * kept_turns :],
            given=(*memory.given, *self.given)[-20 * kept_turns :],
            last=self._last(answer, asked),
            pending=self.pending if answer.outcome == "asked" else None,
        )

    def _last(self, answer: Answer, asked: Sequence[Made]) -> tuple[Call, ...]:
        """After a question that was not answered, "that" may mean something in it, and not something older."""
        if asked:
            return tuple(Call(tool=made.tool, arguments=made.arguments) for made in asked)
        if self.unanswered is None or answer.outcome not in ("asked", "declined") or self.made:
            return self.memory.last
        search = next((str(call.arguments.get("search") or "") for call in self.unanswered), "")
        self.state.disease, self.state.visits, self.state.day = search or None, (), None
        return self.unanswered


@dataclass(frozen=True)
class ChatAgent:
    """The model calls the tools. The router does where there is none, or where it fails."""

    router: Router
    model: Model | None

    async def answer(self, task: ChatTask, run_tool: RunTool | None) -> Answer:
        draft, notices = None, []
        if self.model and self.router.asks_for_treatment(task.question):
            draft, task.readings = Draft("declined", (Line(text=NO_ADVICE),)), ("a request for advice",)
        elif self.model:
            try:
                turn = await run_agent(Turn(task, ByModel(self.model), run_tool, MOST_CALLS, repairs_left=1))
                notices = [_without_model(turn.error)] if turn.error else [_REFUSED] * bool(turn.problems)
                draft = None if notices else turn.answer
            except ModelError as error:
                notices = [_without_model(str(error))]
        draft = draft or (await run_agent(Turn(task, self._by_router, run_tool))).answer
        assert draft
        lines, state = (*draft.lines, *_caveats_left_out(draft.lines, task.given) * draft.by_model), task.state
        lines = (*_opening(task), *lines)
        return Answer(
            question=task.question,
            outcome=draft.outcome,
            author="model" if draft.by_model else "template",
            tools_by="model" if draft.by_model or (task.made and not task.planned) else "router",
            patient=state.current.id if state.current else None,
            disease=state.disease,
            lines=lines,
            options=tuple(task.pending.choices) if task.pending and draft.outcome == "asked" else (),
            notices=(*notices, *task.notices),
            tool_calls=task.made,
            citations=state.cited_in(lines),
        )

    async def _by_router(self, turn: Turn[Draft]) -> Move:
        """It plans the calls, and then answers with their lines."""
        task = turn.task
        assert isinstance(task, ChatTask)
        if task.made:
            outcome: Outcome = "answered" if not task.made[-1].error else "asked" if task.pending else "failed"
            return Move(answer=Draft(outcome, tuple(dict.fromkeys(task.given[::-1]))[::-1]))
        plan = self.router.plan(task.question, task.state, task.memory.last, task.memory.pending)
        task.planned, task.pending = plan.calls, plan if plan.choices else None
        task.unanswered = None if plan.calls else self.router.context_after(task.question)
        task.readings, task.notices = (plan.reading,) * bool(plan.reading), plan.notices
        return Move(plan.calls, Draft(plan.outcome, (Line(text=plan.reply),)))


def _opening(task: ChatTask) -> list[Line]:
    patient = task.state.current
    who = (
        ""
        if patient is None
        else "The patient as typed in. "
        if patient.position is None
        else f"Patient {patient.id}. "
    )
    reading = f"I read this as: {'; '.join(dict.fromkeys(task.readings))}." if task.readings else ""
    return [Line(text=text)] if (text := (who + reading).strip()) else []


def _without_model(error: str) -> str:
    cause = error.partition(". The same command")[0].rstrip(".")
    return f"The model did not answer, so this comes from the tools alone ({cause})."


def _caveats_left_out(lines: Sequence[Line], given: tuple[Line, ...]) -> list[Line]:
    """A model may shorten what the tools gave, but not by these."""
    said = " ".join(line.text for line in lines).lower()
    words = ("causal", "is thin", "new onset", "give no number", "as history", "cannot tell")
    return list(
        dict.fromkeys(
            line
            for word in words
            if word not in said
            for line in given
            if word in line.text and not line.text.endswith(":")
        )
    )

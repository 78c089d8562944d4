"""A case's prompt for a student, which reads its own prompt, and has no tool or hint."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from kgtrace.agents.calibration import Decision
from kgtrace.agents.case_prompt import CasePrompt, Draft
from kgtrace.agents.prose import closing_step
from kgtrace.agents.student.folder import Student
from kgtrace.agents.student.reader import REPLY_TOKENS
from kgtrace.agents.student.reply import misreadings, read_reply
from kgtrace.agents.student.view import View
from kgtrace.errors import CallError
from kgtrace.evidence.breakdown import RiskBreakdown
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.gather import OPENING_CODES, gather
from kgtrace.evidence.ledger import Ledger, identity
from kgtrace.evidence.sentences import percent
from kgtrace.evidence.subject import Subject
from kgtrace.llm.interface import Message, Model
from kgtrace.schema import Problem, Step


@dataclass(frozen=True)
class StudentPrompt(CasePrompt):
    """`breakdown` is reported beside the student's answer, and reaches neither its prompt nor its evidence."""

    student: Student = field(kw_only=True)
    view: View = field(kw_only=True)
    fits: bool = field(kw_only=True)

    @classmethod
    def of(cls, student: Student, chart: Chart, subject: Subject, breakdown: RiskBreakdown | None) -> "StudentPrompt":
        record, style, opening = chart.record, student.card.style, Ledger(subject.target)
        for entry in chart.entries[:OPENING_CODES]:
            opening.code(*entry)
        evidence, given = gather(chart, subject, student.card.protocol)
        focus = tuple(map(evidence.by_id().__getitem__, given.ids))
        about = (record.age, record.sex, record.visits, len(record.events))
        whole = View(
            style, subject.target, *about, opening.evidence().codes, focus, record.at, student.card.prompt_version
        )
        fitted = student.reader.fitted(whole)
        view = fitted or replace(whole, opening=())
        return cls(style, subject, record, view.evidence, breakdown, student=student, view=view, fits=bool(fitted))

    @property
    def risk_verdict(self) -> None:
        return None

    def misreadings(self, steps: Sequence[Step]) -> Iterable[Problem]:
        return misreadings(self.view, steps)

    def question(self) -> list[Message]:
        return self.student.reader.prompt(self.view)

    def request(self, hint: bool | None = None, calls: int = 0) -> list[Message]:
        return self.student.reader.prompt(self.view, bool(self.decided))

    async def explain(self, model: Model, decision: Decision, raw: float, attempt: int = 0) -> Draft:
        """The steps for the verdict that its probability has decided."""
        if not self.fits:
            raise CallError(f"the least evidence does not fit the student's {self.student.card.max_length} tokens")
        verdict, like = decision.is_yes(raw), decision.line.reference(self.record) if decision.line else None
        is_high = decision.chance(raw) > like if self.style == "prose" and like is not None else verdict
        view = reordered(self.view, attempt) if attempt else self.view
        said = await model.say(self.student.reader.prompt(view, is_high), max_tokens=REPLY_TOKENS[self.style])
        steps = renumbered(read_reply(view, said.text), view, self.view)
        text = (
            f"The student's {'calibrated risk' if decision.line else 'probability'} is {percent(decision.chance(raw))}."
        )
        usually = None if like is None else decision.yes_from is not None and like >= decision.yes_from
        text += f" {decision.say_side(raw)}" + ("" if like is None else f" For like people it is {percent(like)}.")
        return Draft((*steps, closing_step(text, self.evidence, steps, verdict, usually)), verdict)


def reordered(view: View, seed: int) -> View:
    """A student has not learnt to read a correction. It writes another draft if its evidence comes in another order."""
    draw = random.Random(seed).sample
    return replace(
        view, opening=tuple(draw(view.opening, len(view.opening))), focus=tuple(draw(view.focus, len(view.focus)))
    )


def renumbered(steps: Sequence[Step], read: View, shown: View) -> tuple[Step, ...]:
    own = {identity(item): cite for cite, item in shown.evidence.by_id().items()}
    ids = {cite: own[identity(item)] for cite, item in read.evidence.by_id().items()}
    return tuple(step.model_copy(update={"cites": tuple(ids.get(c, c) for c in step.cites)}) for step in steps)

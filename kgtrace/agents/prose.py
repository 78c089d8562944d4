"""A case for a model that reasons in its own words. Its steps are its probability, and so its verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kgtrace.agents.calibration import Decision, log_odds
from kgtrace.agents.case_prompt import CasePrompt, Draft
from kgtrace.evidence.breakdown import chance
from kgtrace.evidence.findings import paths_of
from kgtrace.evidence.sentences import covered_by, evidence_line, percent, say_risk
from kgtrace.evidence.verifier import contradictions
from kgtrace.llm.interface import JsonSchema, Message, object_schema, one_of
from kgtrace.schema import Direction, Evidence, Step

MOST_STEPS = 5
_START: JsonSchema = {"type": "number", "minimum": 0.01, "maximum": 99}
_FACTOR: JsonSchema = {"type": "number", "minimum": 0.05, "maximum": 20}


class Usual(NamedTuple):
    """The chance for people of like age and sex, where it is known, and the chance at which Yes begins."""

    rate: float | None = None
    yes_from: float | None = 0.5


@dataclass(frozen=True)
class ProsePrompt(CasePrompt):
    rate: float | None = field(kw_only=True)
    decision: Decision = field(kw_only=True)

    def request(self, hint: bool | None, calls: int) -> list[Message]:
        risk, usual = self.breakdown and say_risk(self.breakdown), self.rate and percent(self.rate)
        known = {
            "risk": risk,
            "usual": usual,
            "graph": self.subject.has_graph,
            "covers": covered_by(self.subject.target),
        }
        return self._render("reason", hint=hint, calls=calls, most=MOST_STEPS, **known)

    def lines(self) -> list[str]:
        """Each code is followed by its paths."""
        evidence, ids = self.evidence, [item.id for item in self.evidence.absent]
        for code in evidence.codes:
            ids += [code.id, *(path.id for path in paths_of(code, evidence))]
        return list(map(self.line, dict.fromkeys([*ids, *evidence.by_id()])))

    def line(self, item_id: str) -> str:
        return evidence_line(self.evidence.by_id()[item_id], self.record, self.subject.target.name, self.record.dates)

    @property
    def risk_verdict(self) -> None:
        return None

    @property
    def schema(self) -> JsonSchema:
        def cited(most: int, **more: JsonSchema) -> JsonSchema:
            cites = {"type": "array", "items": one_of(self.evidence.by_id()), "minItems": 1, "maxItems": most}
            return object_schema(cites=cites, text={"type": "string", "maxLength": 500}, **more)

        steps = {"type": "array", "items": cited(8, factor=_FACTOR), "minItems": 1, "maxItems": MOST_STEPS}
        return object_schema(start=_START, steps=steps, weighing=cited(12))

    def read(self, answer: dict[str, Any]) -> Draft:
        steps = [step_of(**step) for step in (*answer["steps"], answer["weighing"])]
        start, decision = answer["start"] / 100, self.decision
        raw = chance(log_odds(start) + sum(math.log(step.factor or 1) for step in steps))
        text = (
            f"The model starts from {percent(start)}, for people of like age and sex who have "
            f"{'had it too' if self.had else 'not had it'}. Its factors bring that to {percent(raw)}"
            f"{f', or {percent(decision.chance(raw))} once calibrated' if decision.line else ''}."
        )
        verdict = decision.is_yes(raw)
        last = closing_step(f"{text} {decision.say_side(raw)}", self.evidence, steps, verdict, decision.is_yes(start))
        return Draft((*steps, last), verdict, raw, start)


def step_of(cites: Sequence[str], text: str, factor: float | None = None) -> Step:
    direction: Direction = "neutral" if factor is None or factor == 1 else "raises" if factor > 1 else "lowers"
    return Step(cites=tuple(dict.fromkeys(cites)), direction=direction, text=text, author="model", factor=factor)


def closing_step(text: str, evidence: Evidence, steps: Sequence[Step], verdict: bool, usually: bool | None) -> Step:
    """From the steps to the verdict. It has a direction where what `usually` happens to like people decides."""
    decides = usually == verdict and any(contradictions(steps, verdict))
    direction: Direction = "neutral" if not decides else "raises" if verdict else "lowers"
    usual = "Against the steps stands that such people seldom get it. " if not verdict else "Such people often get it. "
    text = usual * decides + text
    return Step(
        cites=(evidence.on_target() or list(evidence.by_id()))[:1], direction=direction, text=text, author="template"
    )

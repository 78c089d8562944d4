"""A case as a model is shown it, in one of two styles: as findings to weigh, or as evidence to write about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, get_args

from kgtrace.agents import PROMPTS
from kgtrace.errors import InputError
from kgtrace.evidence.answers import Line
from kgtrace.evidence.breakdown import RiskBreakdown
from kgtrace.evidence.contributions import with_contributions
from kgtrace.evidence.findings import Finding, findings_of, short_name, steps_of, supporting
from kgtrace.evidence.sentences import evidence_line, say_risk
from kgtrace.evidence.subject import Subject, Topic
from kgtrace.llm.interface import Call, JsonSchema, Message, ToolSpec, object_schema, one_of
from kgtrace.llm.prompts import render
from kgtrace.schema import (
    CodeEvidence,
    Direction,
    Evidence,
    Problem,
    Record,
    Step,
    Style,
)

SMALLEST_FOR_PROSE = 6e9
MOST_STEPS = 6
_CONTEXT_FOR_SMALL = 8
_PATHS_KEPT = 2
_BOUNDS: dict[Style, dict[str, dict[str, object]]] = {
    "choices": {"record": {"limit": 3}, "paths": {"limit": 1}},
    "prose": {
        "record": {"limit": 12},
        "paths": {"limit": 2},
        "neighbors": {"limit": 8},
        "prune": {"keep": _PATHS_KEPT},
    },
}
_WORDS: JsonSchema = {"type": "string", "minLength": 1, "maxLength": 60}
_VERDICT = one_of(["Yes", "No"])


def style_for(parameters: int | None) -> Style:
    """A model that does not tell its size is taken to be a large hosted one."""
    return "choices" if parameters and parameters < SMALLEST_FOR_PROSE else "prose"


def _about(topic: Topic, record: Record) -> dict[str, object]:
    span = topic.target.horizon
    patient = {"age": record.age, "sex": record.sex, "visits": record.visits}
    return {"target": topic.target.name, "horizon": span or "at the next visit", "span": span, **patient}


def untuned_question(topic: Topic, record: Record, evidence: Evidence) -> list[Message]:
    """How a small model that is no student is asked for its probability."""
    findings = findings_of(evidence, topic, record)
    return render(PROMPTS / "estimate_choices.jinja", findings=findings, **_about(topic, record))


class Draft(NamedTuple):
    """`probability` is set where it comes from a `start` and the steps."""

    steps: tuple[Step, ...]
    verdict: bool
    probability: float | None = None
    start: float | None = None


@dataclass(frozen=True)
class CasePrompt:
    """One case's evidence, as a model of one style reads it and answers on it.

    Where its probability has `decided` the verdict, the model can give no other.
    """

    style: Style
    subject: Subject
    record: Record
    evidence: Evidence
    breakdown: RiskBreakdown | None = None
    decided: bool | None = None

    @property
    def findings(self) -> list[Finding]:
        found = findings_of(self.evidence, self.subject, self.record)
        found = with_contributions(found, self.evidence, self.subject, self.record) if self.breakdown else found
        return found if self.decided is None else supporting(found, self.decided)

    @property
    def had(self) -> bool:
        return any(code.role == "target" for code in self.evidence.codes)

    @property
    def context(self) -> dict[str, CodeEvidence]:
        """The codes that are in no finding, by the name that a small model knows them by."""
        cited = {cite for finding in self.findings for cite in finding.cites}
        rest = [code for code in self.evidence.codes if code.id not in cited and code.role == "other"]
        return {short_name(code): code for code in rest[:_CONTEXT_FOR_SMALL]}

    def question(self) -> list[Message]:
        """Asks for Yes or No alone, and takes no hint."""
        return replace(self, decided=None)._render(f"estimate_{self.style}")

    def request(self, hint: bool | None, calls: int) -> list[Message]:
        risk = self.breakdown and say_risk(self.breakdown)
        return self._render(f"write_{self.style}", hint=hint, calls=calls, risk=risk, decided=self.decided)

    def _render(self, template: str, **values: object) -> list[Message]:
        record, values = self.record, values | _about(self.subject, self.record)
        if self.style == "choices":
            values |= {"findings": self.findings, "context": list(self.context)}
        else:
            unseen = len(record.events) - len(self.evidence.codes)
            values = {"lines": self.lines(), "unseen": unseen, "most": MOST_STEPS} | values
        return render(PROMPTS / f"{template}.jinja", **values)

    def lines(self) -> list[str]:
        return list(map(self.line, self.evidence.by_id()))

    def line(self, item_id: str) -> str:
        return evidence_line(self.evidence.by_id()[item_id], self.record, self.subject.target.name)

    @property
    def risk_verdict(self) -> bool | None:
        """Of the risk model that this prompt shows."""
        return self.breakdown.verdict if self.breakdown else None

    def misreadings(self, steps: Sequence[Step]) -> Iterable[Problem]:
        """What only this kind of prompt lets go wrong."""
        return ()

    @property
    def _sources(self) -> dict[str, CodeEvidence]:
        """The codes that a path may start from, as the model knows them."""
        if self.style == "choices":
            return self.context
        return {code.id: code for code in self.evidence.codes if code.role == "other"}

    @property
    def tools(self) -> list[ToolSpec]:
        """Those of the registry that help with this case, each with the arguments that the model must choose."""
        from kgtrace.tools.registry import TOOLS

        offered = {"record": {"search": _WORDS}}
        if sources := [name for name, code in self._sources.items() if code.node]:
            offered["paths"] = {"source": one_of(sources)}
        if self.style == "prose" and self.subject.has_graph:
            around = {"node": _WORDS, "kind": one_of(["causes", "effects", "features", "drugs", "genes", "any"])}
            offered |= {"neighbors": around, "link": {"text": _WORDS}}
            if len(self.evidence.paths) > _PATHS_KEPT:
                ids = one_of(path.id for path in self.evidence.paths)
                offered["prune"] = {"paths": {"type": "array", "items": ids, "minItems": 2}}
        return [
            ToolSpec(name=name, description=TOOLS[name].description, parameters=object_schema(**arguments))
            for name, arguments in offered.items()
        ]

    def arguments(self, call: Call) -> dict[str, object]:
        """With the bounds that keep a result short enough for this style."""
        if call.tool == "paths":
            if (code := self._sources.get(str(call.arguments.get("source")))) is None:
                raise InputError(f"`source` must be one of: {', '.join(self._sources)}.")
            return {"source": code.id} | _BOUNDS[self.style]["paths"]
        return call.arguments | _BOUNDS[self.style].get(call.tool, {})

    def told(self, before: "CasePrompt", lines: Sequence[Line]) -> str:
        """A tool's result, in the words of this prompt's own evidence."""
        cited = list(dict.fromkeys(cite for line in lines for cite in line.cites))
        if self.style == "prose":
            return "\n".join([*(line.text for line in lines if not line.cites), *map(self.line, cited)])
        known = {finding.name for finding in before.findings}
        told = [f"New finding: {finding.name}" for finding in self.findings if finding.name not in known]
        told += [f"Coded: {name}" for name, code in self.context.items() if code.id in cited]
        return "\n".join(told) or "Nothing new."

    @property
    def schema(self) -> JsonSchema:
        if self.style == "choices":
            weights = {finding.name: one_of(finding.directions) for finding in self.findings}
            verdict = _VERDICT if self.decided is None else one_of(["Yes" if self.decided else "No"])
            return object_schema(findings=object_schema(**weights), verdict=verdict)
        cites = {"type": "array", "items": one_of(self.evidence.by_id()), "minItems": 1, "maxItems": 4}
        step = object_schema(
            cites=cites, text={"type": "string", "maxLength": 400}, direction=one_of(get_args(Direction))
        )
        steps = {"type": "array", "items": step, "minItems": 1, "maxItems": MOST_STEPS}
        return object_schema(steps=steps, verdict=_VERDICT)

    def read(self, answer: dict[str, Any]) -> Draft:
        verdict = answer["verdict"] == "Yes"
        if self.style == "choices":
            return Draft(steps_of(self.findings, answer["findings"]), verdict)
        steps = (
            Step(**step | {"cites": dict.fromkeys(step["cites"]).keys()}, author="model") for step in answer["steps"]
        )
        return Draft(tuple(steps), verdict)

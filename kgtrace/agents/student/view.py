"""A case as a student sees it. The same code makes it for training, from a trace, and for serving, from a chart."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from kgtrace.agents.student import STUDENT_PROMPT_VERSION
from kgtrace.cohort.targets import Target
from kgtrace.evidence.effects import effect_of, say_size
from kgtrace.evidence.findings import short_name
from kgtrace.evidence.ledger import identity
from kgtrace.evidence.paths import STRONG
from kgtrace.evidence.sentences import evidence_line, name_of, say_coded, say_path, say_value
from kgtrace.graph.relations import sense_of
from kgtrace.linking.words import in_sentence
from kgtrace.llm.interface import Message
from kgtrace.llm.prompts import render
from kgtrace.schema import AbsentEvidence, CodeEvidence, Evidence, Item, PathEvidence, Style, Trace

_PROMPT = Path(__file__).with_name("prompt.jinja")
_OF_RISK = {"contribution": None, "artefact": None, "comorbidity": None, "illness": None}
T = TypeVar("T", CodeEvidence, AbsentEvidence, PathEvidence)


@dataclass(frozen=True)
class View:
    """`opening` is the start of the record, the same for every target. `focus` is what bears on this target."""

    style: Style
    target: Target
    age: int | None
    sex: str | None
    visits: int
    record_size: int
    opening: tuple[CodeEvidence, ...]
    focus: tuple[Item, ...]
    at: str | None = None
    version: int = STUDENT_PROMPT_VERSION

    @classmethod
    def of_trace(cls, trace: Trace, target: Target, style: Style) -> "View":
        given, known = trace.given, trace.evidence.by_id()
        assert given
        assert trace.visits is not None
        opening = tuple(CodeEvidence(**diagnosis.__dict__, id="") for diagnosis in given.opening)
        focus = tuple(known[item] for item in given.ids)
        return cls(style, target, trace.age, trace.sex, trace.visits, given.record_size, opening, focus, trace.at)

    @cached_property
    def evidence(self) -> Evidence:
        """Numbered afresh and without contributions, or the order would tell what a risk model found."""
        items = {identity(item): item for item in (*self.opening, *self.focus)}.values()
        return Evidence(
            codes=_numbered("C", [item for item in items if isinstance(item, CodeEvidence)]),
            absent=_numbered("A", [item for item in items if isinstance(item, AbsentEvidence)]),
            paths=_numbered("P", [item for item in items if isinstance(item, PathEvidence)]),
        )

    def prompt(self, is_high: bool | None = None) -> list[Message]:
        """Asks for Yes or No alone, or for the steps that explain a verdict.

        Prose explains why the risk is higher or lower than that of like people, since a new onset is seldom Yes.
        """
        prose, codes = self.style == "prose", self.evidence.codes
        return render(
            _PROMPT,
            prose=prose,
            explain=is_high is not None,
            is_high=is_high,
            version=self.version,
            age=self.age,
            sex=self.sex,
            visits=self.visits,
            codes=self.record_size,
            record=[self._coded(code) for code in codes[: len(self.opening)]],
            target=self.target.name,
            horizon=self.target.horizon,
            focus=list(self._in_full() if self._has_sentences else self._in_brief()),
        )

    def within(self, fits: Callable[["View"], bool]) -> "View | None":
        """Without as much of the weakest evidence as `fits` demands. None if the target's own is already too much."""
        view: View | None = self
        while view and not fits(view):
            view = view._without_weakest()
        return view

    @property
    def _has_sentences(self) -> bool:
        return self.style == "prose" and self.version == 1

    def _coded(self, code: CodeEvidence) -> str:
        if self._has_sentences:
            return f"{code.id}: {say_coded(code, self.visits)}"
        name = (
            in_sentence(code.title) if self.style == "prose" and code.title and not code.measured else short_name(code)
        )
        return f"{code.id} {name} {_when(code)}"

    def _focused(self) -> Iterator[tuple[Item, bool]]:
        """Each item in focus under its new id, and whether the opening has it."""
        focus, opening = set(map(identity, self.focus)), set(map(identity, self.opening))
        for item in self.evidence.by_id().values():
            if identity(item) in focus:
                yield item, identity(item) in opening

    def _in_full(self) -> Iterator[str]:
        for item, opened in self._focused():
            if not (opened and isinstance(item, CodeEvidence) and (item.role, item.status) == ("other", "current")):
                yield evidence_line(item, self, self.target.name)

    def _in_brief(self) -> Iterator[str]:
        focused = list(self._focused())
        codes = [item for item, _ in focused if isinstance(item, CodeEvidence)]
        for item, opened in focused:
            if isinstance(item, PathEvidence):
                start = next((code.id for code in codes if item.nodes[0] in code.nodes), name_of(item.nodes[0]))
                yield f"{start} {item.id} {self._tie(item)}"
            elif isinstance(item, AbsentEvidence):
                yield f"{item.id} {'never coded' if item.is_target else f'no {name_of(item.node)}'}"
            elif item.role != "other":
                yield f"{item.id} {'is it' if item.role == 'target' else 'replaces it'} {_when(item)}"
            elif not opened:
                yield self._coded(item)

    def _tie(self, path: PathEvidence) -> str:
        """A student that writes sentences is told what they may quote."""
        if self.style == "choices":
            return "tie" if path.score is None or path.score >= STRONG else "weak tie"
        if (effect := effect_of(path)) is None or not sense_of(path.edges[0]):
            return say_path(path)
        source = "model-written" if effect.origin == "model-written" else "measured"
        return f"{name_of(path.nodes[0])}: {', '.join(filter(None, (say_size(effect), effect.window, source)))}"

    def _without_weakest(self) -> "View | None":
        starts = {item.nodes[0] for item in self.focus if isinstance(item, PathEvidence)}
        codes = {identity(item): item for item in (*self.opening, *self.focus) if isinstance(item, CodeEvidence)}
        focus = set(map(identity, self.focus))
        weakest_last: list[Item] = [
            *sorted((item for item in self.focus if isinstance(item, PathEvidence)), key=lambda p: -(p.score or 0)),
            *(item for item in self.focus if isinstance(item, AbsentEvidence) and not item.is_target),
            *(c for key, c in codes.items() if key not in focus or (c.role == "other" and starts.isdisjoint(c.nodes))),
        ]
        if not weakest_last or len(self.evidence.by_id()) == 1:
            return None
        gone = identity(weakest_last[-1])
        return replace(
            self,
            opening=tuple(code for code in self.opening if identity(code) != gone),
            focus=tuple(item for item in self.focus if identity(item) != gone),
        )


def _numbered(letter: str, items: Sequence[T]) -> tuple[T, ...]:
    return tuple(
        item.model_copy(update={"id": f"{letter}{number}"} | {key: None for key in _OF_RISK if key in item.__dict__})
        for number, item in enumerate(items, 1)
    )


def _when(code: CodeEvidence) -> str:
    if code.measured:
        return say_value(code.measured.value, code.measured.unit)
    return ("now" if code.when == "index" else "before") + (f" x{code.visits}" if code.visits > 1 else "")

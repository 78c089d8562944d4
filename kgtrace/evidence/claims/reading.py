"""A step as sentences, in which each thing that is named stands as a mark, so that patterns can see past names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from kgtrace.evidence.claims.sources import Sources
from kgtrace.evidence.claims.things import Thing
from kgtrace.schema import AbsentEvidence, CodeEvidence, Effect, Item, PathEvidence, Problem, Step

MARK = "§"
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)%A-Z][.!?])\s+(?=[A-Z\"])(?<!E\. )")
_IDS = re.compile(r"\s*[(\[](?:[CAP]\d+[, ]*(?:and )?)+[)\]]")


@dataclass(frozen=True)
class Mention:
    """`before` and `after` are the rest of its sentence, in lower case, with marks for the other things."""

    thing: Thing
    before: str
    after: str


@dataclass(frozen=True)
class ReadStep:
    number: int
    step: Step
    sources: Sources

    @cached_property
    def text(self) -> str:
        return _IDS.sub("", self.step.text.replace("\u2019", "'").replace(MARK, " "))

    @cached_property
    def sentences(self) -> list[str]:
        return _SENTENCE_END.split(self.text)

    @cached_property
    def mentions(self) -> list[Mention]:
        return [mention for sentence in self.sentences for mention in self.mentions_in(sentence)]

    def mentions_in(self, sentence: str) -> Iterator[Mention]:
        things = self.sources.things.in_sentence(sentence)
        edges = [0, *(edge for thing in things for edge in (thing.start, thing.end)), len(sentence)]
        between = [sentence[start:end].lower() for start, end in zip(edges[::2], edges[1::2], strict=True)]
        for place, thing in enumerate(things, 1):
            yield Mention(thing, MARK.join(between[:place]), MARK.join(between[place:]))

    @cached_property
    def items(self) -> list[Item]:
        return [self.sources.items[cite] for cite in self.step.cites if cite in self.sources.items]

    @cached_property
    def codes(self) -> list[CodeEvidence]:
        return [item for item in self.items if isinstance(item, CodeEvidence)]

    @cached_property
    def absent(self) -> list[AbsentEvidence]:
        return [item for item in self.items if isinstance(item, AbsentEvidence)]

    @cached_property
    def paths(self) -> list[PathEvidence]:
        return [item for item in self.items if isinstance(item, PathEvidence)]

    @cached_property
    def effects(self) -> list[Effect]:
        return [edge.effect for path in self.paths for edge in path.edges if edge.effect]

    def codes_of(self, thing: Thing) -> list[CodeEvidence]:
        return [code for code in self.codes if self.sources.names(code).cover(thing)]

    def problem(self, kind: str, detail: str) -> Problem:
        return Problem(kind=kind, detail=f"step {self.number}{' (the weighing)' * self.weighs} {detail}")

    @property
    def weighs(self) -> bool:
        """Whether it weighs the other steps, and so may speak of their paths."""
        return self.step.factor is None and self.step.direction == "neutral"

"""A step as sentences, in which each thing that is named stands as a mark, so that patterns can see past names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from kgtrace.evidence.claims.sources import Sources
from kgtrace.evidence.claims.things import Thing, terms_of
from kgtrace.evidence.effects import say_details
from kgtrace.evidence.mentions import WORD, is_generic
from kgtrace.evidence.sentences import evidence_line
from kgtrace.linking.terms import MODIFIERS, Terms
from kgtrace.linking.titles import illness
from kgtrace.schema import AbsentEvidence, CodeEvidence, Effect, Item, PathEvidence, Problem, Step

MARK = "§"
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)%A-Z][.!?])\s+(?=[A-Z\"])(?<!E\. )")
CLAUSE_END = re.compile(
    r"[;:(]|, (?:and|so|yet|which|as|with)\b|\b(?:but|though|although|while|whereas|because|since)\b"
    r"| and (?=(?:has|had|is|was|he|she|it|his|her|the|this|there)\b)"
)
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
COUNT = rf"(?:\d+|{'|'.join(_COUNTS)})"
# Words of titles that are too common in a sentence to point at a code.
_USUAL = terms_of(
    "other encounter history personal long term current use care visit blood level count finding general examination"
    " mention without not elsewhere classified problem test total mean high low"
)
_IDS = re.compile(r"\s*[(\[](?:[CAP]\d+[, ]*(?:and )?)+[)\]]")


def count_of(word: str) -> float:
    return _COUNTS.index(word.lower()) + 1 if word.lower() in _COUNTS else float(word)


def is_among(said: str, values: Iterable[float], slack: float = 0, share: float = 0) -> bool:
    """As it is, or rounded to the digits that were written."""
    half = 0.5 * 10 ** -len(said.partition(".")[2]) + 1e-9
    return any(abs(float(said.replace(",", "")) - value) <= max(half, slack, share * value) for value in values)


@dataclass(frozen=True)
class Mention:
    """`before` and `after` are the rest of its sentence, in lower case, with marks for the other things."""

    thing: Thing
    before: str
    after: str
    sentence: str

    @cached_property
    def clause_before(self) -> str:
        return CLAUSE_END.split(self.before)[-1]

    @cached_property
    def clause_after(self) -> str:
        return CLAUSE_END.split(self.after)[0]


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
        things = self._things_in(sentence)
        edges = [0, *(edge for thing in things for edge in (thing.start, thing.end)), len(sentence)]
        between = [sentence[start:end].lower() for start, end in zip(edges[::2], edges[1::2], strict=True)]
        for place, thing in enumerate(things, 1):
            yield Mention(thing, MARK.join(between[:place]), MARK.join(between[place:]), sentence.lower())

    def _things_in(self, sentence: str) -> list[Thing]:
        """Besides the known names, any words from the title of a cited code point at that code."""
        known = self.sources.things.in_sentence(sentence)
        titles: list[Thing] = []
        for word in WORD.finditer(sentence):
            terms = terms_of(word[0]) - _USUAL - MODIFIERS
            is_free = not any(thing.start <= word.start() < thing.end for thing in known)
            if (
                terms
                and is_free
                and not is_generic(word[0])
                and not word[0][0].isdigit()
                and any(terms <= title for title in self._titles)
            ):
                start = word.start()
                if (
                    titles
                    and titles[-1].end + 1 == start
                    and any(terms | titles[-1].names[0] <= title for title in self._titles)
                ):
                    terms, start = terms | titles[-1].names[0], titles.pop().start
                titles.append(Thing(sentence[start : word.end()], "title", start, word.end(), (terms,)))
        return sorted([*known, *titles], key=lambda thing: thing.start)

    @cached_property
    def _titles(self) -> list[Terms]:
        return [terms_of(illness(code.title)) - self.sources.of_target.terms for code in self.codes if code.title]

    def codes_near(self, sentence: str, place: int) -> list[CodeEvidence]:
        """The cited codes of the last thing that is named before this place, or else of the first after it."""
        named = [(thing.start, codes) for thing in self._things_in(sentence) if (codes := self.codes_of(thing))]
        return next((codes for start, codes in reversed(named) if start < place), named[0][1] if named else [])

    @cached_property
    def lines(self) -> str:
        """All that the model was told of what the step cites."""
        record, target = self.sources.chart.record, self.sources.target
        lines = (evidence_line(item, record, target.name, record.dates).partition(": ")[2] for item in self.items)
        return " ".join([*lines, target.name, target.horizon or "", *map(say_details, self.effects)])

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

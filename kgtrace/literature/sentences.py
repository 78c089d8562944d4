"""A sentence with its entities and relations, which is what every extractor takes and gives."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Protocol

from kgtrace.files.cache import text_digest

ENTITY_TYPES = ("disease", "symptom", "signs", "drug", "method", "gene", "physiology", "region", "Health_factors")
RELATION_TYPES = (
    "risk_factor_of",
    "treatment_for",
    "associated_with",
    "characteristic_of",
    "help_diagnose",
    "hyponym_of",
    "located_in",
    "occurs_in",
    "abbreviation_for",
)
# As BERT parts words, so that a corpus of its tokens and a paper's own text look alike to a model.
_WORD = re.compile(r"[^\W_]+|\S")


@dataclass(frozen=True, order=True)
class Entity:
    """`start` and `end` count characters of the sentence."""

    start: int
    end: int
    type: str
    score: float = 1.0


@dataclass(frozen=True, order=True)
class Relation:
    """`head` and `tail` are places among the sentence's entities."""

    head: int
    tail: int
    type: str
    score: float = 1.0


@dataclass(frozen=True)
class Sentence:
    """`start` is its place in its document's text. `tokens` are those of a SpERT file, each with its characters."""

    text: str
    id: str = ""
    document: str = ""
    start: int = 0
    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()
    tokens: tuple[tuple[str, int, int], ...] | None = None

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        return [word.span() for word in _WORD.finditer(self.text)]

    @cached_property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.places]

    def name(self, entity: Entity) -> str:
        return self.text[entity.start : entity.end]

    def words_of(self, entity: Entity) -> range:
        touched = [n for n, (start, end) in enumerate(self.places) if start < entity.end and entity.start < end]
        return range(touched[0], touched[-1] + 1)

    def entity_at(self, words: range, kind: str, score: float = 1.0) -> Entity:
        return Entity(self.places[words[0]][0], self.places[words[-1]][1], kind, score)

    def labelled(self, entities: Sequence[Entity] = (), relations: Sequence[Relation] = ()) -> "Sentence":
        return replace(self, entities=tuple(entities), relations=tuple(relations))


class Extractor(Protocol):
    async def extract(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The same sentences, in order, with its own labels in place of theirs."""


def key_of(name: str) -> str:
    """The same for a name however it is spaced or capitalised."""
    return " ".join(_WORD.findall(name.lower()))


def fingerprint(sentence: Sentence) -> str:
    return text_digest(key_of(sentence.text))[:12]


def by_document(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    return (list(group) for _, group in groupby(sentences, lambda sentence: sentence.document))

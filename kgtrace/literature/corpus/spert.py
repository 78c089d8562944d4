"""SpERT JSON: a list of sentences, each with `tokens`, `entities` over them, and `relations` between those."""

import gzip
import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import NonNegativeInt, TypeAdapter, ValidationError

from kgtrace.errors import InputError, first_fault
from kgtrace.literature.sentences import Entity, Relation, Sentence
from kgtrace.schema import Frozen

_MARKS = ("[CLS]", "[SEP]")


class _Entity(Frozen):
    type: str
    start: NonNegativeInt
    end: NonNegativeInt


class _Relation(Frozen):
    type: str
    head: NonNegativeInt
    tail: NonNegativeInt


class _Row(Frozen):
    tokens: list[str]
    entities: list[_Entity] = []
    relations: list[_Relation] = []
    orig_id: str | int | None = None


def read_spert(path: Path) -> list[Sentence]:
    """An id such as `123_s4` says that the sentence is of the document `123`."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            rows = TypeAdapter(list[_Row]).validate_python(json.load(file))
    except (ValueError, EOFError, RecursionError, zlib.error, gzip.BadGzipFile) as error:
        fault = first_fault(error) if isinstance(error, ValidationError) else str(error)
        raise InputError(
            f"{path} is not SpERT JSON ({fault}). It must be a list of sentences with tokens, entities and relations."
        ) from error
    return [_sentence(row, path, number) for number, row in enumerate(rows, 1)]


def _sentence(row: _Row, path: Path, number: int) -> Sentence:
    text, tokens = "", []
    for token in row.tokens:
        piece = "" if token in _MARKS else token.removeprefix("##") or token
        text += " " * bool(text and piece == token)
        tokens.append((token, len(text), len(text) + len(piece)))
        text += piece
    place = f"{path}, sentence {number}"
    if any(not e.start < e.end <= len(tokens) for e in row.entities):
        raise InputError(f"{place}: an entity lies outside the tokens. `end` is the token after its last.")
    if any(max(r.head, r.tail) >= len(row.entities) for r in row.relations):
        raise InputError(f"{place}: a relation names an entity that is not there. Entities count from 0.")
    entities = tuple(Entity(tokens[e.start][1], tokens[e.end - 1][2], e.type) for e in row.entities)
    if not all(text[e.start : e.end].strip() for e in entities):
        raise InputError(f"{place}: an entity holds no word. Check its start and end.")
    name = f"{path.name}:{number}" if row.orig_id is None else str(row.orig_id)
    document, _, order = name.rpartition("_s")
    relations = tuple(dict.fromkeys(Relation(r.head, r.tail, r.type) for r in row.relations))
    return Sentence(text, name, document if order.isdigit() else name, 0, entities, relations, tuple(tokens))


def spert_text(sentences: Iterable[Sentence]) -> str:
    return "[\n" + ",\n".join(json.dumps(_row(sentence), ensure_ascii=False) for sentence in sentences) + "\n]\n"


def _row(sentence: Sentence) -> dict[str, Any]:
    tokens = sentence.tokens or [(word, *place) for word, place in zip(sentence.words, sentence.places, strict=True)]
    entities = []
    for entity in sentence.entities:
        own = [n for n, (_, start, end) in enumerate(tokens) if max(start, entity.start) < min(end, entity.end)]
        entities.append({"type": entity.type, "start": own[0], "end": own[-1] + 1})
    return {
        "tokens": [token for token, _, _ in tokens],
        "entities": entities,
        "relations": [{"type": r.type, "head": r.head, "tail": r.tail} for r in sentence.relations],
        "orig_id": sentence.id,
    }

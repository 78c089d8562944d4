"""Strict micro scores of extracted entities and relations against gold ones."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from kgtrace.literature.sentences import Sentence
from kgtrace.metrics.report import Figure, Resamples, figure
from kgtrace.schema import Frozen

# A relation is strict with both spans and both of their types. The loose kind leaves those two types out.
KINDS = ("entities", "relations", "relations_untyped")


class Matched(Frozen):
    precision: float | None
    recall: float | None
    f1: Figure | None
    gold: int


def counts_of(gold: Sentence, found: Sentence) -> dict[str, tuple[int, int, int]]:
    """For each kind: how many are right, found, and gold."""
    theirs, ours = _items(gold), _items(found)
    return {kind: (len(theirs[kind] & ours[kind]), len(ours[kind]), len(theirs[kind])) for kind in KINDS}


def _items(sentence: Sentence) -> dict[str, set[object]]:
    typed = [(entity.start, entity.end, entity.type) for entity in sentence.entities]
    return {
        "entities": set(typed),
        "relations": {(typed[r.head], typed[r.tail], r.type) for r in sentence.relations},
        "relations_untyped": {(typed[r.head][:2], typed[r.tail][:2], r.type) for r in sentence.relations},
    }


def matched(documents: Sequence[str], counts: Sequence[Sequence[int]]) -> Matched:
    """From each sentence's counts. The interval comes from resampling documents."""
    resamples, table = Resamples(documents), np.array(counts, float)
    right, found, gold = table.T @ resamples.weights[np.searchsorted(resamples.ids.to_numpy(), documents)]
    with np.errstate(invalid="ignore"):
        f1 = 2 * right / (found + gold)
    return Matched(
        precision=right[0] / found[0] if found[0] else None,
        recall=right[0] / gold[0] if gold[0] else None,
        f1=figure(f1) if found[0] + gold[0] else None,
        gold=int(gold[0]),
    )


def score_sentences(gold: Sequence[Sentence], found: Sequence[Sentence]) -> dict[str, Matched]:
    each = [counts_of(theirs, ours) for theirs, ours in zip(gold, found, strict=True)]
    return {kind: matched([s.document for s in gold], [counts[kind] for counts in each]) for kind in KINDS}


def type_counts(sentences: Sequence[Sentence]) -> tuple[Counter[str], Counter[str]]:
    """Of entities, and of relations."""
    return (
        Counter(entity.type for sentence in sentences for entity in sentence.entities),
        Counter(relation.type for sentence in sentences for relation in sentence.relations),
    )

"""Finds the names that labelled sentences have confirmed, or that a vocabulary lists."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from kgtrace.literature.sentences import Entity, Relation, Sentence, key_of

_MOST_WORDS = 8


class Dictionary:
    """`types` and `relations` are by the keys of names."""

    def __init__(self, types: dict[str, str], relations: dict[tuple[str, str], str] | None = None) -> None:
        self.types, self._relations = types, relations or {}

    @classmethod
    def of_gold(cls, gold: Sequence[Sentence]) -> "Dictionary":
        """A name counts if it was labelled in a third or more of the places where it stands."""
        types: dict[str, Counter[str]] = defaultdict(Counter)
        relations: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for sentence in gold:
            keys = [key_of(sentence.name(entity)) for entity in sentence.entities]
            for key, entity in zip(keys, sentence.entities, strict=True):
                types[key][entity.type] += 1
            for relation in sentence.relations:
                relations[keys[relation.head], keys[relation.tail]][relation.type] += 1
        every = cls({key: counts.most_common(1)[0][0] for key, counts in types.items()})
        met = Counter(key_of(sentence.name(entity)) for sentence in gold for entity in every.entities_in(sentence))
        return cls(
            {key: kind for key, kind in every.types.items() if 3 * types[key].total() >= met[key]},
            {pair: counts.most_common(1)[0][0] for pair, counts in relations.items()},
        )

    def entities_in(self, sentence: Sentence) -> Iterator[Entity]:
        """From the left, the longest name at each place."""
        words, start = [word.lower() for word in sentence.words], 0
        while start < len(words):
            ends = range(min(start + _MOST_WORDS, len(words)), start, -1)
            end = next((end for end in ends if " ".join(words[start:end]) in self.types), None)
            if end:
                yield sentence.entity_at(range(start, end), self.types[" ".join(words[start:end])])
            start = end or start + 1

    def relations_in(self, sentence: Sentence) -> list[Relation]:
        keys = [key_of(sentence.name(entity)) for entity in sentence.entities]
        pairs = ((pair, (keys[pair[0]], keys[pair[1]])) for pair in permutations(range(len(keys)), 2))
        return [Relation(*pair, self._relations[names]) for pair, names in pairs if names in self._relations]

    async def extract(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        named = (sentence.labelled(list(self.entities_in(sentence))) for sentence in sentences)
        return [sentence.labelled(sentence.entities, self.relations_in(sentence)) for sentence in named]


def with_entities(sentence: Sentence, more: Iterable[Entity]) -> Sentence:
    """With those of `more` that overlap none that it has."""
    entities = list(sentence.entities)
    for entity in more:
        if all(entity.start >= other.end or entity.end <= other.start for other in entities):
            entities.append(entity)
    return sentence.labelled(entities, sentence.relations)

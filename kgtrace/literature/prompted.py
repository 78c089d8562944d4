"""Extraction by a language model, for users with no labels. What it writes counts only if the sentence has it."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz import fuzz

from kgtrace.literature.dictionary import with_entities
from kgtrace.literature.sentences import Entity, Relation, Sentence, key_of
from kgtrace.llm.interface import JsonSchema, Model, object_schema, one_of
from kgtrace.llm.prompts import render

PROMPTS = Path(__file__).with_name("prompts")
PROMPT_VERSION = 1
MEANINGS = {
    "disease": "an illness or a disorder",
    "symptom": "what a patient feels or does",
    "signs": "a measured finding or a marker",
    "drug": "a medicine or a chemical",
    "method": "a therapy, a test, a scale or a research method",
    "gene": "a gene, a variant or a protein",
    "physiology": "a process of the body",
    "region": "a part of the body, or a cell",
    "Health_factors": "a habit, a circumstance or a group of people",
}
WORDINGS = {
    "risk_factor_of": "is a risk factor for",
    "treatment_for": "is a treatment for",
    "associated_with": "is associated with",
    "characteristic_of": "is a feature of",
    "help_diagnose": "helps to diagnose or measure",
    "hyponym_of": "is a kind of",
    "located_in": "is located in",
    "occurs_in": "occurs in",
    "abbreviation_for": "is short for",
}
NAME: JsonSchema = {"type": "string", "maxLength": 80}
# A model gives no probability for what it writes. Refinement replaces this with a score.
UNSCORED = 0.5
_NEAR = 88


def _some(item: JsonSchema, most: int) -> JsonSchema:
    return {"type": "array", "items": item, "maxItems": most}


def located(sentence: Sentence, phrase: str, kind: str) -> list[Entity]:
    """Each place where the sentence has the phrase; failing that, the nearest wording by edit distance."""
    key, words = key_of(phrase), [word.lower() for word in sentence.words]
    size = len(key.split())
    spans = [
        range(n, n + more) for more in (size, size - 1, size + 1) if more > 0 for n in range(len(words) - more + 1)
    ]
    scores = [fuzz.ratio(key, " ".join(words[span.start : span.stop])) for span in spans]
    best = max([_NEAR, *scores])
    return [
        sentence.entity_at(span, kind, UNSCORED) for span, score in zip(spans, scores, strict=True) if score == best
    ]


class Prompted:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def extract(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        async def one(sentence: Sentence) -> Sentence:
            return await self.related(with_entities(sentence.labelled(), await self.phrases(sentence)))

        return list(await asyncio.gather(*map(one, sentences)))

    async def phrases(self, sentence: Sentence) -> list[Entity]:
        """The longest first."""
        messages = render(PROMPTS / "entities.jinja", types=MEANINGS, sentence=sentence.text)
        schema = object_schema(entities=_some(object_schema(name=NAME, type=one_of(MEANINGS)), 12))
        named = (await self._model.write(messages, schema, max_tokens=700)).answer["entities"]
        found = (entity for item in named for entity in located(sentence, item["name"], item["type"]))
        return sorted(found, key=lambda entity: entity.start - entity.end)

    async def related(self, sentence: Sentence) -> Sentence:
        """In two questions: which kinds of relation the sentence holds, and then for each, between which names."""
        names = [sentence.name(entity) for entity in sentence.entities]
        if len(set(names)) < 2:
            return sentence

        async def ask(kind: str | None, schema: JsonSchema) -> list[object]:
            asked = {"sentence": sentence.text, "names": dict.fromkeys(names), "kind": kind}
            messages = render(PROMPTS / "relations.jinja", relations=WORDINGS, **asked)
            reply = await self._model.write(messages, schema, max_tokens=500)
            return list(reply.answer["pairs" if kind else "kinds"])

        relations = {frozenset((r.head, r.tail)): r for r in sentence.relations}
        kinds = await ask(None, object_schema(kinds=_some(one_of(WORDINGS), 3)))
        for kind in (kind for kind in WORDINGS if kind in kinds):
            pairs = await ask(kind, object_schema(pairs=_some(object_schema(A=one_of(names), B=one_of(names)), 6)))
            for pair in (pair for pair in pairs if isinstance(pair, dict) and pair["A"] != pair["B"]):
                heads, tails = ([n for n, name in enumerate(names) if name == pair[end]] for end in "AB")
                starts = [entity.start for entity in sentence.entities]
                _, head, tail = min((abs(starts[h] - starts[t]), h, t) for h in heads for t in tails)
                relations.setdefault(frozenset((head, tail)), Relation(head, tail, kind, UNSCORED))
        return sentence.labelled(sentence.entities, list(relations.values()))

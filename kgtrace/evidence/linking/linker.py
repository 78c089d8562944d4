"""Links a code or a phrase to a graph's nodes: by name, then by embedding, then by asking a model.

A broader true node is better than a narrower false one, and no link is better than a wrong one.
"""

import asyncio
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz import fuzz

from kgtrace.cohort.codes import ancestors, title_of
from kgtrace.errors import CallError
from kgtrace.evidence.lexicon import Lexicon
from kgtrace.evidence.linking.vectors import NameVectors
from kgtrace.evidence.titles import clauses, illness, status_of
from kgtrace.evidence.words import Stems, in_sentence, plain_name, stems
from kgtrace.llm.interface import JsonSchema, Message, Model, compact, object_schema, one_of
from kgtrace.llm.prompts import render
from kgtrace.schema import Link, Node, Protocol, System

# Cosines belong to the default embedder. The first is the published threshold.
SAME_MEANING = 0.85
WORTH_ASKING = 0.75
CONTAINED_NAME = 0.6
_NEIGHBOURS = 12
_SHORTLIST = 4
_NONE = "none"
_PROMPT = Path(__file__).with_name("link.jinja")
_LINKED_STATUSES = ("current", "history", "family-history")
# A word that, added to a title, makes it a rarer or another illness.
_NARROWING = stems(
    "susceptibility familial hereditary congenital autosomal genetic juvenile infantile childhood neonatal "
    "fetal maternal gestational pregnancy adult type stage acute chronic primary secondary malignant benign "
    "recurrent severe idiopathic progressive isolated transient episodic animal"
)
_OPPOSITES = re.compile(r"^(hyper|hypo|non|brady|tachy|micro|macro|pre|post|intra|extra|pseudo)")

Hits = list[tuple[Node, float]]


@dataclass(frozen=True)
class Query:
    """A code with its title, or a phrase as a title alone."""

    title: str | None
    system: System | None = None
    code: str | None = None


@dataclass(frozen=True)
class Proposal:
    """A link made without a model. It is doubtful if there is a shortlist for a model to choose from."""

    link: Link
    shortlist: tuple[tuple[Node, float], ...] = ()


class Linker:
    def __init__(self, lexicon: Lexicon, vectors: NameVectors, protocol: Protocol = "patient") -> None:
        self._lexicon, self._vectors, self._protocol = lexicon, vectors, protocol

    async def link(self, queries: Sequence[Query], model: Model | None = None) -> list[Link]:
        """A link for each query, in order. A query's link does not depend on the others."""
        return await self.settle(self.propose(queries), model, lambda: None)

    async def settle(self, proposals: Sequence[Proposal], model: Model | None, done: Callable[[], None]) -> list[Link]:
        """Put the doubtful proposals to the model."""

        async def settle(proposal: Proposal) -> Link:
            link = await self._ask(proposal, model) if model and proposal.shortlist else proposal.link
            done()
            return link

        return await asyncio.gather(*map(settle, proposals))

    def propose(self, queries: Sequence[Query]) -> list[Proposal]:
        blanks = [_blank(query) for query in queries]
        if self._protocol == "paper":
            hits = self._nearest(blank.title for blank in blanks if blank.title)
            return [self._as_published(b, hits[b.title]) if b.title else Proposal(b) for b in blanks]
        settled = [self._by_name(blank) for blank in blanks]
        hits = self._nearest(_text(blank) for blank, link in zip(blanks, settled, strict=True) if not link)
        return [
            Proposal(link) if link else self._by_meaning(blank, hits[_text(blank)])
            for blank, link in zip(blanks, settled, strict=True)
        ]

    def _nearest(self, texts: Iterable[str]) -> dict[str, Hits]:
        distinct = sorted(set(texts))
        return dict(zip(distinct, self._vectors.nearest(distinct, _NEIGHBOURS), strict=True))

    def _as_published(self, blank: Link, hits: Hits) -> Proposal:
        title = blank.title or ""
        same = [node for node in self._lexicon.named(stems(title)) if plain_name(node.name).lower() == title.lower()]
        if same:
            link = blank.model_copy(update={"node": same[0], "method": "exact", "score": 1.0})
            return Proposal(link, ((same[0], 1.0), *hits[: _SHORTLIST - 1]))
        if hits and hits[0][1] > SAME_MEANING:
            link = blank.model_copy(update={"node": hits[0][0], "method": "embedding", "score": hits[0][1]})
            return Proposal(link, tuple(hits[:_SHORTLIST]))
        return Proposal(blank)

    def _by_name(self, blank: Link) -> Link | None:
        """The link where words alone settle it, which includes codes that name no illness."""
        if blank.status not in _LINKED_STATUSES or not _text(blank):
            return blank
        for method, text in (("exact", blank.title or ""), ("name", _text(blank))):
            if nodes := self._lexicon.named(stems(text)):
                return self._linked(blank, nodes[0], method if blank.title else "icd-parent", 1.0)
        return None

    def _by_meaning(self, blank: Link, hits: Hits) -> Proposal:
        text = _text(blank)
        words, main = stems(text), stems(clauses(text)[0]) if clauses(text) else stems(text)
        fitting = [(node, cosine) for node, cosine in hits if not _narrower(stems(node.name), words)]
        shortlist = tuple(hit for hit in fitting if hit[1] >= WORTH_ASKING)[:_SHORTLIST]
        contained = [hit for hit in fitting if hit[1] >= CONTAINED_NAME and stems(hit[0].name) <= words]
        if fitting and fitting[0][1] >= SAME_MEANING:
            node, cosine = fitting[0]
            if _reworded(stems(node.name), words):
                return Proposal(self._linked(blank, node, "embedding", cosine))
        if nodes := self._lexicon.named(main):
            return Proposal(self._linked(blank, nodes[0], "main-clause", self._share(main, words)))
        if contained:
            node, cosine = max(contained, key=lambda hit: self._lexicon.weight(stems(hit[0].name)) * hit[1])
            if _has_head(stems(node.name), text):
                return Proposal(self._linked(blank, node, "contained-name", cosine))
        for parent in ancestors(blank.system, blank.code) if blank.system and blank.code else ():
            key = stems(illness(title_of(blank.system or "icd10", parent) or ""))
            if nodes := self._lexicon.named(key):
                return Proposal(self._linked(blank, nodes[0], "icd-parent", self._share(key & words, words)))
        if fitting and fitting[0][1] >= SAME_MEANING and len(stems(fitting[0][0].name)) <= len(words):
            return Proposal(self._linked(blank, fitting[0][0], "embedding", fitting[0][1]), shortlist)
        return Proposal(blank, shortlist)

    def _share(self, part: Stems, whole: Stems) -> float:
        return round(self._lexicon.weight(part) / (self._lexicon.weight(whole) or 1), 3)

    def _linked(self, blank: Link, node: Node, method: str, score: float) -> Link:
        """Adds the node's twins, and what the title's other clauses name: a cause or a complication."""
        main, *others = sorted(self._lexicon.twins(node), key=lambda twin: twin.type != "disease")
        for clause in clauses(_text(blank)):
            # One bare word after a comma is a detail ("chronic", "severe"), not a second illness.
            if len(stems(clause)) > 1 or f", {clause}" not in _text(blank):
                others += self._lexicon.named(stems(clause))
        others = [other for other in dict.fromkeys(others) if other != main]
        return blank.model_copy(update={"node": main, "other_nodes": tuple(others), "method": method, "score": score})

    async def _ask(self, proposal: Proposal, model: Model) -> Link:
        link = proposal.link
        choices = {in_sentence(node.name): (node, cosine) for node, cosine in reversed(proposal.shortlist)}
        try:
            reply = await model.write(*link_question(proposal, self._protocol), max_tokens=200)
        except CallError:
            return link.model_copy(update={"method": f"{link.method}+model-failed"})
        blank = _blank(Query(link.title, link.system, link.code))
        if reply.answer["term"] not in choices:
            return blank.model_copy(update={"method": "model-rejected"})
        node, cosine = choices[reply.answer["term"]]
        if node in link.nodes:
            return link.model_copy(update={"method": "model-confirmed"})
        if self._protocol == "paper":
            return blank.model_copy(update={"node": node, "method": "model-corrected", "score": cosine})
        return self._linked(blank, node, "model-corrected" if link.node else "model-chosen", cosine)


def link_question(proposal: Proposal, protocol: Protocol) -> tuple[list[Message], JsonSchema]:
    terms = list(dict.fromkeys([*(in_sentence(node.name) for node, _ in proposal.shortlist), _NONE]))
    title = proposal.link.title if protocol == "paper" else _text(proposal.link)
    return render(_PROMPT, title=title, terms=compact(terms)[1:-1]), object_schema(term=one_of(terms))


def _blank(query: Query) -> Link:
    status = status_of(query.system, query.code, query.title)
    return Link(code=query.code, system=query.system, title=query.title, method="none", status=status)


def _text(link: Link) -> str:
    """What to look for. A code without a title is known by its category's."""
    if link.title or not (link.system and link.code):
        return illness(link.title or "")
    return next((illness(title_of(link.system, code) or "") for code in ancestors(link.system, link.code)), "")


def _narrower(name: Stems, title: Stems) -> bool:
    """Whether a name says something that the title does not, or the opposite of what it says."""
    added = name - title
    if added & _NARROWING or any(word.isdigit() or len(word) == 1 for word in added) or (added and title < name):
        return True
    bare = {_OPPOSITES.sub("", word) for word in title - name}
    return any(_OPPOSITES.sub("", word) in bare for word in added) or any(f"non{word}" in title for word in name)


def _reworded(name: Stems, title: Stems) -> bool:
    """Whether each word of a name is in the title, give or take its ending."""
    return all(any(word[:5] == other[:5] and fuzz.ratio(word, other) >= 75 for other in title) for word in name)


def _has_head(name: Stems, text: str) -> bool:
    """Whether a name holds the noun of the main clause: "viral pneumonia" is a pneumonia, and no virus."""
    phrase = re.split(r"(?i)\sof\s", clauses(text)[0])[0]
    heads = [key for word in phrase.split() if (key := stems(word))]
    return bool(heads and heads[-1] & name)

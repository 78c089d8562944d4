"""Links a code or a phrase to a graph's nodes, then lets a model review what is doubtful.

A broader true node is better than a narrower false one, and no link is better than a wrong one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kgtrace.cohort.code_notes import block_title
from kgtrace.cohort.codes import ancestors, parse_code, title_of
from kgtrace.linking.candidates import SAME_MEANING, WORTH_ASKING, Candidate, Candidates
from kgtrace.linking.drugs import Drugs
from kgtrace.linking.fits import broader_names, only_adds, same_names, says_more
from kgtrace.linking.grammar import clauses, further_wordings
from kgtrace.linking.knowledge import Knowledge
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.names import Hits, Names
from kgtrace.linking.review import Proposal, review_all
from kgtrace.linking.terms import read
from kgtrace.linking.titles import ILLNESS_STATUSES, illness, status_of
from kgtrace.linking.vectors import Embedder
from kgtrace.linking.wordings import spelled_out
from kgtrace.linking.xrefs import CrossReferences
from kgtrace.llm.interface import Model
from kgtrace.schema import Coding, Link, Node, Protocol

_SHORTLIST = 4


@dataclass(frozen=True)
class Query:
    """A code with its title, or a phrase as a title alone. `context` is text that may define its abbreviations."""

    title: str | None
    system: Coding | None = None
    code: str | None = None
    context: str = ""


def typed(text: str, system: Coding | None, context: str = "") -> Query:
    """What a user or a model typed: a code of this system, or else a phrase."""
    if system is None:
        return Query(text.strip(), context=context)
    code = parse_code(system, text)
    return Query(title_of(system, code) or block_title(system, code), system, code)


class Linker:
    """In a graph whose nodes are sets of codes, `by_code` gives those of a code, and no embedder is needed for it."""

    def __init__(
        self,
        lexicon: Lexicon,
        embedder: Embedder,
        protocol: Protocol,
        knowledge: Knowledge,
        by_code: Callable[[tuple[Coding, str]], Sequence[Node]] | None = None,
    ) -> None:
        self._by_code = by_code
        self._lexicon, self._embedder, self._protocol, self._knowledge = lexicon, embedder, protocol, knowledge
        self._names = Names(lexicon, embedder, knowledge.ontologies, with_synonyms=protocol == "patient")
        self._drugs = Drugs(lexicon.graph)
        terms = [term for ontology in knowledge.ontologies for term in ontology]
        self._candidates = Candidates(self._names, CrossReferences(lexicon, knowledge.mappings, terms))

    async def link(self, queries: Sequence[Query], model: Model | None = None) -> list[Link]:
        """A link for each query, in order. A query's link does not depend on the others."""
        proposals = self.propose(queries)
        return await review_all(proposals, model) if model else [proposal.link for proposal in proposals]

    def propose(self, queries: Sequence[Query]) -> list[Proposal]:
        """Links made without a language model. The embedder is loaded only if words and tables leave one open."""
        distinct = list(dict.fromkeys(queries))
        found = {query: Proposal(link) for query in distinct if (link := self._without_embedding(query))}
        left = [query for query in distinct if query not in found]
        if left:
            decide = self._as_published if self._protocol == "paper" else self._by_meaning
            found.update(zip(left, decide(left), strict=True))
        return [found[query] for query in queries]

    def _without_embedding(self, query: Query) -> Link | None:
        blank = _blank(query)
        if corrected := self._knowledge.corrected(blank):
            return corrected
        if query.system == "drug" and (drugs := self._drugs.named_in(query.title or "")):
            return blank.model_copy(
                update={"node": drugs[0], "other_nodes": tuple(drugs[1:]), "method": "exact", "score": 1.0}
            )
        if self._protocol == "paper":
            return None if query.title else blank
        if blank.status not in ILLNESS_STATUSES:
            return blank
        if self._by_code and query.system and query.code and (nodes := self._by_code((query.system, query.code))):
            return blank.model_copy(
                update={"node": nodes[0], "other_nodes": tuple(nodes[1:]), "method": "xref", "score": 1.0}
            )
        title = query.title and spelled_out(query.title, query.context)
        # A long form that was cut short names nothing, where its abbreviation may be a known synonym.
        for wording in dict.fromkeys([title, query.title]):
            if settled := self._candidates.settled(query.system, query.code, wording, query.context):
                return self._linked(query, settled.node, settled.method, 1.0)
            if wording and any(broader_names(self._names, wording)):
                break
        return None if _text(query) and not (self._by_code and query.code) else blank

    def _as_published(self, queries: list[Query]) -> list[Proposal]:
        texts = [query.title or "" for query in queries]
        hits = self._names.nearest_of_all(self._embedder.embed(texts))
        proposals = []
        for query, text, near in zip(queries, texts, hits, strict=True):
            scored = [(name, 1.0, "exact") for name in self._names.spelled(text)[:1]]
            scored += [(name, cosine, "embedding") for name, cosine in near]
            options = tuple(
                _blank(query).model_copy(update={"node": self._names.node(name), "method": method, "score": score})
                for name, score, method in scored[:_SHORTLIST]
            )
            linked = bool(scored) and scored[0][1] > SAME_MEANING
            proposals.append(Proposal(options[0], options, text) if linked else Proposal(_blank(query)))
        return proposals

    def _by_meaning(self, queries: list[Query]) -> list[Proposal]:
        texts = [_text(query) for query in queries]
        vectors = self._embedder.embed(texts)
        hits = self._names.nearest(texts, vectors)
        each = []
        for query, text, near in zip(queries, texts, hits, strict=True):
            found = list(self._candidates.of_words(text, near)) if query.title else []
            if query.system and query.code:
                found += self._candidates.of_code(query.system, query.code, query.title)
            else:
                found += self._candidates.of_phrase(text, near)
            # A range of categories must not link to just one of its parts.
            each.append([c for c in found if c.sure or "-" not in (query.code or "")])
        names = sorted({candidate.name for found in each for candidate in found})
        embedded = dict(zip(names, self._embedder.embed_public(names), strict=True))
        return [
            self._best(query, text, [(c, self._embedder.closeness(vector @ embedded[c.name])) for c in found], near)
            for query, text, vector, found, near in zip(queries, texts, vectors, each, hits, strict=True)
        ]

    def _best(self, query: Query, text: str, scored: list[tuple[Candidate, float]], hits: Hits) -> Proposal:
        ranked = sorted((e for e in scored if e[1] >= e[0].floor), key=lambda entry: -entry[0].merit(entry[1]))
        options = [self._linked(query, c.node, c.method, score) for c, score in ranked[:_SHORTLIST]]
        if ranked and ranked[0][0].method == "part":
            parts = [c.node for c, _ in ranked if c.method == "part"]
            options[0] = self._linked(query, parts[0], "part", ranked[0][1], parts[1:])
        if ranked and any(c.sure and c.node == ranked[0][0].node for c, _ in ranked):
            return Proposal(options[0])
        said = read(text).terms
        for name, cosine in hits:
            terms, score = read(name.text).terms, self._embedder.closeness(cosine)
            if score >= WORTH_ASKING and not (says_more(terms, said) or only_adds(terms, said) or terms <= said):
                options.append(self._linked(query, self._names.node(name), "embedding", score))
        shortlist = tuple(options[:_SHORTLIST])
        return Proposal(options[0] if ranked else _blank(query), shortlist, text)

    def _linked(self, query: Query, node: Node, method: str, score: float, parts: Sequence[Node] = ()) -> Link:
        """Adds the node's twins, and what else a compound title names: a cause or a complication."""
        others, covered = self._twins(node), set(read(node.name).terms)
        node = node if method == "xref" else min(others, key=lambda twin: twin.type != "disease")
        text = _text(query) if query.title else ""
        further = (self._node_of(wording, clauses(text)[0]) for wording in further_wordings(text))
        for other in (*parts, *filter(None, further)):
            if other not in parts or not read(other.name).terms <= covered:
                others += self._twins(other)
                covered |= read(other.name).terms
        rest = tuple(other for other in dict.fromkeys(others) if other != node)
        return _blank(query).model_copy(update={"node": node, "other_nodes": rest, "method": method, "score": score})

    def _twins(self, node: Node) -> list[Node]:
        return [twin for twin in self._lexicon.twins(node) if read(twin.name).terms == read(node.name).terms]

    def _node_of(self, wording: str, main: str) -> Node | None:
        """After "Diabetes with", "renal manifestations" are diabetic ones."""
        caused = same_names(self._names, f"{main} {wording}") if read(wording).general and read(wording).core else []
        parts = sorted(broader_names(self._names, wording), key=lambda part: -len(part.terms))
        # A name as broad as "liver disease" is not worth adding.
        broader = (part.name for part in parts if not part.partial and len(part.terms) > read(part.name.text).general)
        names = [*caused, *same_names(self._names, wording), *broader]
        return self._names.node(names[0]) if names else None


def _blank(query: Query) -> Link:
    status = status_of(query.system, query.code, query.title)
    return Link(code=query.code, system=query.system, title=query.title, method="none", status=status)


def _text(query: Query) -> str:
    """The text to search for. A code without a title uses the title of its category."""
    if query.title or not (query.system and query.code):
        return illness(spelled_out(query.title or "", query.context))
    above = ancestors(query.system, query.code)
    return next((illness(title_of(query.system, code) or "") for code in above), "")

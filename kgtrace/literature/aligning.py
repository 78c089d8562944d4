"""Gives each name in the papers its node: one of a vocabulary, or else that of its cluster."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from kgtrace.cohort.targets import load_targets
from kgtrace.graph.relations import CONDITION_TYPES
from kgtrace.linking.vector_index import NameVectors
from kgtrace.linking.vectors import Embedder
from kgtrace.linking.words import in_sentence, stems
from kgtrace.literature.vocabularies import LINKABLE, Name, loose_key, names_in, own_id, umls_concepts
from kgtrace.schema import Node

# A name as a paper has it, and its type of node.
Mention = tuple[str, str]
LINK_AT = 0.9
_DISORDERS = ("depression", "anxiety", "bipolar-disorder", "schizophrenia")
# Two genes or drugs that are spelled nearly alike are two things.
_BY_NAME_ALONE = ("gene/protein", "drug")
_OPPOSED = stems("i ii iii no non low lower high higher increased decreased reduced early late left right male female")
_RARE = 200
_BY_MEANING = (CONDITION_TYPES, ("anatomy",), ("biological_process",))


def align(
    counts: Mapping[Mention, int], tables: Sequence[pl.DataFrame], umls: Path | None, embedder: Embedder
) -> dict[Mention, tuple[Node, str]]:
    """Each mention's node, and how it was found. `tables` are the vocabularies' nodes, the preferred first."""
    names = [name for table in tables for name in names_in(table)]
    usual, spellings = _usual_forms(counts), dict[Mention, list[Mention]]()
    for mention in sorted(counts, key=lambda mention: (-counts[mention], mention)):
        spellings.setdefault(usual[mention], []).append(mention)
    found = _exact(spellings, names)
    found |= _near([form for form in spellings if form not in found], names, embedder)
    if umls:
        concepts = umls_concepts(
            umls, {text.lower() for form in spellings if form not in found for text, _ in spellings[form]}
        )
        nodes: dict[str, Node] = {}
        for form in (form for form in spellings if form not in found):
            if known := next(filter(None, (concepts.get(text.lower()) for text, _ in spellings[form])), None):
                found[form] = nodes.setdefault(known[0], Node(id=known[0], name=known[1], type=form[1])), "umls"
    found |= _clustered([form for form in spellings if form not in found], embedder)
    return {mention: found[usual[mention]] for mention in counts}


def disorder_xrefs() -> dict[str, list[str]]:
    """For a built-in disorder's own node, the node that its target has in PrimeKG, whose name may be another."""
    return {own_id("disease", target.name): list(target.nodes[:1]) for target in load_targets(_DISORDERS)}


def _usual_forms(counts: Mapping[Mention, int]) -> dict[Mention, Mention]:
    """A name's commonest spelling, with its commonest type. A built-in disorder's names are one."""
    disorders = {loose_key(name): t.name for t in load_targets(_DISORDERS) for name in (t.name, *t.synonyms)}
    keys = {text: loose_key(disorders.get(loose_key(text), text)) for text, _ in counts}
    texts: dict[str, Counter[str]] = defaultdict(Counter)
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for (text, kind), count in sorted(counts.items()):
        texts[keys[text]][text if kind == "gene/protein" else in_sentence(text)] += count
        kinds[keys[text]][kind] += count
    forms = {key: (texts[key].most_common(1)[0][0], kinds[key].most_common(1)[0][0]) for key in texts}
    forms |= {key: (name, "disease") for key, name in disorders.items()}
    return {mention: forms[keys[mention[0]]] for mention in counts}


def _exact(forms: Iterable[Mention], names: Sequence[Name]) -> dict[Mention, tuple[Node, str]]:
    by_key, by_id = defaultdict(list), {name.node.id: name.node for name in names}
    for name in names:
        by_key[loose_key(name.text)].append(name)
    placed = {t.name: [by_id[key] for key in t.nodes if key in by_id] for t in load_targets(_DISORDERS)}
    found = {}
    for text, kind in forms:
        allowed = LINKABLE.get(kind, (kind,))
        fitting = [name for name in by_key.get(loose_key(text), ()) if name.node.type in allowed]
        fitting.sort(key=lambda name: (name.is_synonym, allowed.index(name.node.type)))
        is_clear = fitting and (not fitting[0].is_synonym or len({name.node.name.lower() for name in fitting}) == 1)
        if nodes := placed.get(text) or ([fitting[0].node] if is_clear else []):
            found[text, kind] = nodes[0], "name"
    return found


def _may_be_one(text: str, other: str) -> bool:
    """Embeddings put opposites, types and numbers close together."""
    own, theirs = stems(text), stems(other)
    differing = own ^ theirs
    prefixed = {word[:4] for word in differing} >= {"hype", "hypo"} or any(
        w.startswith(("non", "un")) for w in differing
    )
    return not (prefixed or differing & _OPPOSED or any(len(word) == 1 or not word.isalpha() for word in differing))


def _near(forms: Sequence[Mention], names: Sequence[Name], embedder: Embedder) -> dict[Mention, tuple[Node, str]]:
    """A broader node may stand for a name. A narrower one may not."""
    found = {}
    for kinds in _BY_MEANING:
        own = [form for form in forms if form[1] in kinds]
        fitting = (name for name in reversed(names) if name.node.type in LINKABLE[kinds[0]])
        words = {word for text, _ in own for word in stems(text)}
        # Only a name whose every word some paper uses could be taken, so no other is embedded.
        nodes = {name.text.lower(): name.node for name in fitting if stems(name.text) <= words}
        if not (own and nodes):
            continue
        index = NameVectors(nodes, embedder, "names of the vocabularies")
        for form, hits in zip(own, index.nearest(embedder.embed([text for text, _ in own]), 3), strict=True):
            close = (name for name, cosine in hits if embedder.closeness(cosine) >= LINK_AT)
            if name := next((n for n in close if stems(n) <= stems(form[0]) and _may_be_one(form[0], n)), None):
                found[form] = nodes[name], "embedding"
    return found


def _clustered(forms: Sequence[Mention], embedder: Embedder) -> dict[Mention, tuple[Node, str]]:
    """Leader clustering, commonest first: a form joins the nearest leader that shares a rare word, or is one."""
    vectors = embedder.embed([text for text, _ in forms]) if forms else np.zeros((0, 0))
    leaders: dict[tuple[str, str], list[int]] = defaultdict(list)
    found: dict[Mention, tuple[Node, str]] = {}
    for number, (text, kind) in enumerate(forms):
        keys = [] if kind in _BY_NAME_ALONE else [(word, kind) for word in stems(text)]
        near = sorted({other for key in keys if len(leaders[key]) <= _RARE for other in leaders[key]})
        ranked = sorted(zip(embedder.rescaled(vectors[near] @ vectors[number]), near, strict=True), reverse=True)
        leader = next((forms[n] for cosine, n in ranked if cosine >= LINK_AT and _may_be_one(text, forms[n][0])), None)
        found[text, kind] = (
            (found[leader][0], "cluster") if leader else (Node(id=own_id(kind, text), name=text, type=kind), "own")
        )
        for key in () if leader else keys:
            leaders[key].append(number)
    return found

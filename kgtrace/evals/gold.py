"""Gold mappings from codes and phrases to nodes, and how a link compares with one."""

from collections import defaultdict
from pathlib import Path
from typing import Literal, NamedTuple

from kgtrace.api.demo.inputs import read_facts
from kgtrace.cohort.codes import clean_code
from kgtrace.errors import InputError
from kgtrace.files.tables import layout_of
from kgtrace.graph.curies import members
from kgtrace.graph.sssom import read_sssom
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.linker import Query, typed
from kgtrace.linking.sheet import read_links
from kgtrace.linking.words import stems
from kgtrace.linking.xrefs import SYSTEMS
from kgtrace.schema import Link, Node

# `related` is a parent or a child: PrimeKG does not say which.
Outcome = Literal["exact", "related", "wrong", "unlinked"]


class Gold(NamedTuple):
    """Any of `nodes` is right."""

    query: Query
    nodes: list[Node]


def read_gold(path: Path, lexicon: Lexicon) -> tuple[list[Gold], int]:
    """From SSSOM or a table of links. Also gives how many mappings have no node in the graph."""
    if layout_of(path, [("subject_id", "predicate_id", "object_id"), ("code", "node")], comment="#") == 0:
        rows = _from_sssom(path, lexicon)
    else:
        rows = [Gold(_query(link), list(link.nodes)) for link in read_links(path, lexicon.graph).values()]
    placed = [row for row in rows if row.nodes]
    if not placed:
        raise InputError(f"{path} maps no ICD or SNOMED code, and no phrase, exactly to a node of this graph.")
    return placed, len(rows) - len(placed)


def demo_gold(lexicon: Lexicon) -> tuple[list[Gold], int]:
    """The demo's model-written codes, with their official titles."""
    coded = ((name, fact.code) for name, fact in read_facts().items() if fact.code)
    rows = [Gold(typed(code, "icd10"), lexicon.named(stems(name))) for name, code in coded]
    return [row for row in rows if row.nodes], sum(not row.nodes for row in rows)


def outcome_of(link: Link, gold: Gold, lexicon: Lexicon) -> Outcome:
    if link.node is None:
        return "unlinked"
    if any(link.node in lexicon.twins(node) for node in gold.nodes):
        return "exact"
    return "related" if any(link.node.id in lexicon.relatives(node) for node in gold.nodes) else "wrong"


def _query(link: Link) -> Query:
    official = typed(link.code, link.system).title if link.code else None
    return Query(link.title or official, link.system, link.code)


def _from_sssom(path: Path, lexicon: Lexicon) -> list[Gold]:
    """A term that PrimeKG has merged into a group counts as that group."""
    graph, rows = lexicon.graph, defaultdict[Query, list[Node]](list)
    groups = {member: node_id for node_id in graph.table["id"] for member in members(node_id)}
    for mapping in (one for given in read_sssom(path) if given.match == "exact" for one in (given, given.reversed())):
        prefix, _, code = mapping.subject.partition(":")
        if system := SYSTEMS.get(prefix):
            query = Query(typed(code, system).title or mapping.subject_label, system, clean_code(code))
            node_id = mapping.object if mapping.object in graph else groups.get(mapping.object)
            rows[query] += [graph.node(node_id)] if node_id else []
    return [Gold(query, nodes) for query, nodes in rows.items()]

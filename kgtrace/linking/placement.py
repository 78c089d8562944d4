"""Finds the nodes that stand for a target in a graph."""

from collections.abc import Sequence

from kgtrace.cohort.codes import dotted, title_of
from kgtrace.cohort.targets import Target
from kgtrace.errors import InputError
from kgtrace.graph.effects import category_id
from kgtrace.graph.store import Graph
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.titles import tidy
from kgtrace.linking.words import plain_name, stems
from kgtrace.schema import Node

# Among more, a code's title is too small a part of the target to stand for it.
_FEW_CODES = 8


def place(target: Target, lexicon: Lexicon) -> tuple[Node, ...]:
    """The main node first. A target that the graph does not have gets a node of its own, which no path reaches."""
    graph = lexicon.graph
    if target.nodes_from_user:
        try:
            return tuple(dict.fromkeys(map(graph.node, target.nodes)))
        except InputError as error:
            raise InputError(f"In the nodes of the target {target.key!r}: {error}") from error
    nodes = [graph.node(node_id) for node_id in target.nodes if node_id in graph]
    if not nodes:
        names = (target.name, tidy(target.name), *target.synonyms)
        nodes = [node for name in names for node in lexicon.named(stems(name))]
    nodes = nodes or _by_codes(target, lexicon)
    if not nodes:
        return (Node(id=f"TARGET:{target.key}", name=target.name, type="disease"),)
    names_used = {plain_name(node.name).lower() for node in nodes}
    twins = (twin for node in nodes for twin in lexicon.twins(node))
    return tuple(dict.fromkeys(twin for twin in twins if plain_name(twin.name).lower() in names_used))


def with_categories(nodes: Sequence[Node], graph: Graph) -> list[Node]:
    """These nodes, then the ICD categories that they list whole. Measured effects are on those."""
    xrefs = (xref.partition(":") for node in nodes for xref in graph.table["xrefs"][graph.number(node)])
    ids = (category_id(code) for vocabulary, _, code in xrefs if vocabulary == "ICD10CM")
    return list(dict.fromkeys([*nodes, *(graph.node(node_id) for node_id in ids if node_id in graph)]))


def _by_codes(target: Target, lexicon: Lexicon) -> list[Node]:
    """The nodes that have the title or the id of one of its prefixes, or of that prefix's unspecified form."""
    graph, codes = lexicon.graph, [(system, code) for system, some in target.codes.items() for code in some]
    if len(codes) > _FEW_CODES:
        return []
    titles = (title for system, code in codes for each in (code, f"{code}9") if (title := title_of(system, each)))
    named = [node for title in titles for node in lexicon.named(stems(tidy(title)))]
    ids = (category_id(dotted(system, code)) for system, code in codes if system.startswith("icd10"))
    return named or [graph.node(node_id) for node_id in ids if node_id in graph]

"""What a graph holds, in numbers."""

from collections import Counter

import numpy as np

from kgtrace.graph.contents import INCIDENCE
from kgtrace.graph.relations import Kind, kind_of
from kgtrace.graph.store import Graph
from kgtrace.schema import Frozen, Node

_HUBS = 5


class Hub(Node):
    edges: int


class GraphStats(Frozen):
    """An edge counts once, though PrimeKG's file lists it both ways. `kinds` says how each relation is read.

    `effects` counts the edges that have one, by source.
    """

    nodes: int
    edges: int
    types: dict[str, int]
    relations: dict[str, int]
    kinds: dict[str, Kind]
    sources: dict[str, int]
    effects: dict[str, int]
    nodes_with_incidence: int
    hubs: tuple[Hub, ...]


def graph_stats(graph: Graph) -> GraphStats:
    relations, sources, effects = Counter[str](), Counter[str](), Counter[str]()
    for counted in graph.store.description.relations:
        relations[counted.relation] += counted.edges
        sources[counted.source] += counted.edges
        if counted.origin:
            effects[counted.source] += counted.edges
    hubs = np.argsort(-graph.degrees, kind="stable")[:_HUBS]
    return GraphStats(
        nodes=len(graph),
        edges=relations.total(),
        types=dict(Counter(graph.table["type"]).most_common()),
        relations=dict(relations.most_common()),
        kinds={relation: kind_of(relation) for relation, _ in relations.most_common()},
        sources=dict(sources.most_common()),
        effects=dict(effects.most_common()),
        nodes_with_incidence=graph.table[INCIDENCE].count(),
        hubs=[Hub(**graph.at(number).model_dump(), edges=graph.degrees[number]) for number in hubs],
    )

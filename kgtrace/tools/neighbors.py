"""The tool that lists what a node is joined to."""

from itertools import chain, islice, repeat, zip_longest

import numpy as np
from pydantic import Field

from kgtrace.errors import InputError
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.sentences import say_path
from kgtrace.evidence.studies import best_first, is_reported
from kgtrace.graph.store import Graph
from kgtrace.schema import Edge, Frozen, GraphPath, Node
from kgtrace.tools.context import Arguments, Context, Limit, Tool, Words


class NeighborsArguments(Arguments):
    node: Words = Field(description="A node's name or id.")
    relation: Words | None = Field(None, description="Keep only edges of this relation.")
    limit: Limit = 12


class Neighbor(Frozen):
    node: Node
    edge: Edge
    sentence: str


class Neighborhood(Frozen):
    """`counts` has every relation of the node, including those that `neighbors` had no room for."""

    node: Node
    namesakes: tuple[Node, ...] = ()
    counts: dict[str, int]
    neighbors: tuple[Neighbor, ...]


def neighborhood(graph: Graph, node: Node, relation: str | None, limit: int) -> Neighborhood:
    """The best-known neighbours first. The relations take turns, so that hundreds of genes cannot hide a parent."""
    relations = np.array([edge.relation for edge in graph.edge_kinds])
    known: list[str] = np.unique(relations).tolist()
    if relation not in (None, *known):
        raise InputError(f"The graph has no relation {relation!r}. It has: {', '.join(known)}.")
    groups = {}
    for name in known:
        if len(ends := graph.around(np.array([graph.number(node)]), relations == name)[1]):
            groups[name] = ends[np.argsort(-graph.degrees[ends], kind="stable")]
    queues = (zip(repeat(name), ends[:limit].tolist()) for name, ends in groups.items() if relation in (None, name))
    found = (
        Neighbor(node=other, edge=edge, sentence=say_path(GraphPath(nodes=(node, other), edges=(edge,))))
        for name, number in filter(None, chain.from_iterable(zip_longest(*queues)))
        for other in [graph.at(number)]
        for edge in _one_a_source([edge for edge in graph.edges_between(node, other) if edge.relation == name])
    )
    return Neighborhood(
        node=node,
        namesakes=[other for other in graph.namesakes(node.name) if other != node],
        counts={name: len(ends) for name, ends in groups.items()},
        neighbors=list(islice(found, limit)),
    )


def _one_a_source(edges: list[Edge]) -> list[Edge]:
    """Many papers may report one tie. The best of them in each direction stands for the rest."""
    reported = {edge.forward: edge for edge in reversed(best_first(filter(is_reported, edges)))}
    return [*(edge for edge in edges if not is_reported(edge)), *reported.values()]


async def neighbors(context: Context, chart: Chart | None, asked: NeighborsArguments) -> Neighborhood:
    return neighborhood(context.graph, context.nodes(asked.node)[0], asked.relation, asked.limit)


NEIGHBORS = Tool("neighbors", "List what the graph joins a node to.", NeighborsArguments, neighbors)

"""The tool that lists what a node is joined to."""

from itertools import chain, islice, zip_longest

import numpy as np
from pydantic import Field

from kgtrace.errors import InputError
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.sentences import say_path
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
    counts: dict[str, int]
    neighbors: tuple[Neighbor, ...]


async def neighbors(context: Context, chart: Chart | None, asked: NeighborsArguments) -> Neighborhood:
    graph, node = context.graph, context.nodes(asked.node)[0]
    known = sorted({edge.relation for edge in graph.edge_kinds})
    if asked.relation not in (None, *known):
        raise InputError(f"The graph has no relation {asked.relation!r}. It has: {', '.join(known)}.")
    _, places = graph.edges_from(np.array([graph.number(node)]))
    places = places[np.argsort(-graph.degrees[graph.ends[places]], kind="stable")]
    relations = np.array([edge.relation for edge in graph.edge_kinds])[graph.labels[places]]
    groups = {relation: places[relations == relation] for relation in known if relation in relations}
    # The relations take turns, so that hundreds of genes cannot crowd out one parent.
    turns = zip_longest(*(group[: asked.limit] for name, group in groups.items() if asked.relation in (None, name)))
    found = []
    for place in islice((place for place in chain.from_iterable(turns) if place is not None), asked.limit):
        other, edge = graph.at(graph.ends[place]), graph.edge_kinds[graph.labels[place]]
        found.append(Neighbor(node=other, edge=edge, sentence=say_path(GraphPath(nodes=(node, other), edges=(edge,)))))
    return Neighborhood(node=node, counts={name: len(group) for name, group in groups.items()}, neighbors=found)


NEIGHBORS = Tool("neighbors", "List what the graph joins a node to.", NeighborsArguments, neighbors)

"""The tool that lists what a node is joined to."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import Literal

import numpy as np
from pydantic import Field

from kgtrace.errors import InputError
from kgtrace.evidence.answers import Line
from kgtrace.evidence.effects import best_effect
from kgtrace.evidence.paths import strength
from kgtrace.evidence.sentences import capitalised, name_of, say_code, say_path
from kgtrace.evidence.studies import best_first, is_reported
from kgtrace.graph.relations import is_tabulated, kind_of, sense_of
from kgtrace.graph.store import Graph, Numbers
from kgtrace.linking.placement import with_categories
from kgtrace.linking.titles import affirmed
from kgtrace.linking.words import stems
from kgtrace.schema import Edge, Frozen, GraphPath, Node, Route
from kgtrace.tools.paths import placed
from kgtrace.tools.state import ToolState
from kgtrace.tools.tool import Arguments, Limit, Result, Words, tool

Around = Literal["any", "causes", "effects", "features", "drugs", "genes"]
_KINDS = {"causes": "risk", "effects": "risk", "features": "feature", "drugs": "treatment", "genes": "gene"}


class NeighborsArguments(Arguments):
    node: Words = Field(description="The name or id of a disease, a drug or another node.")
    kind: Around = Field("any", description="Its risk factors, what it leads to, its signs, drugs or genes.")
    relation: Words | None = Field(None, description="Keep only edges of this relation.")
    in_record: bool = Field(False, description="Also say which of them the patient's record has.")
    limit: Limit = 12


class Neighbor(Frozen):
    """`edge` leads to `node` from `start`: the node in question, or an ICD category that is part of it."""

    start: Node
    node: Node
    edge: Edge
    sentence: str


class Neighborhood(Result):
    """`counts` has every relation of the kind asked for, including those that `neighbors` had no room for."""

    node: Node
    namesakes: tuple[Node, ...] = ()
    counts: dict[str, int]
    neighbors: tuple[Neighbor, ...]


def _is_of_kind(edge: Edge, kind: Around) -> bool:
    if kind == "any":
        return True
    return kind_of(edge.relation) == _KINDS[kind] and (_KINDS[kind] != "risk" or sense_of(edge) == (kind == "effects"))


def neighborhood(graph: Graph, node: Node, relation: str | None, limit: int, kind: Around = "any") -> Neighborhood:
    """The strongest effects first, and else the best-known neighbours.

    The relations take turns, so that hundreds of genes cannot hide a parent. Effects that may be chance come last.
    """
    relations = np.array([edge.relation for edge in graph.edge_kinds])
    known: list[str] = np.unique(relations).tolist()
    if relation not in (None, *known):
        raise InputError(f"The graph has no relation {relation!r}. It has: {', '.join(known)}.")

    def joined(name: str, ends: Numbers) -> Iterator[tuple[Node, Edge]]:
        for other in map(graph.at, ends.tolist()):
            edges = [edge for edge in graph.edges_between(node, other) if edge.relation == name]
            yield from ((other, edge) for edge in _one_a_source(edges) if _is_of_kind(edge, kind))

    counts, queues, unclear = {}, [], []
    wanted = np.array([_is_of_kind(edge, kind) for edge in graph.edge_kinds])
    for name in known:
        chosen = wanted & (relations == name)
        if len(ends := graph.around(np.array([graph.number(node)]), chosen)[1]):
            counts[name] = len(ends)
        if relation not in (None, name):
            continue
        ties = joined(name, ends[np.argsort(-graph.degrees[ends], kind="stable")])
        if graph.tabulated[chosen].any():
            ranked = sorted(((_weight(node, *tie), tie) for tie in ties), key=lambda found: -found[0])
            ties = (tie for weight, tie in ranked if weight >= 0)
            unclear += [tie for weight, tie in ranked if weight < 0]
        queues.append(ties)
    in_turn = filter(None, chain.from_iterable(zip_longest(*queues)))
    return Neighborhood(
        node=node,
        namesakes=[other for other in graph.namesakes(node.name) if other != node],
        counts=counts,
        neighbors=[
            Neighbor(start=node, node=other, edge=edge, sentence=say_path(_path(node, other, edge)))
            for other, edge in islice(chain(in_turn, unclear), limit)
        ],
    )


def _path(start: Node, end: Node, edge: Edge) -> GraphPath:
    return GraphPath(nodes=(start, end), edges=(edge,))


def _weight(start: Node, end: Node, edge: Edge) -> float:
    """A tabulated effect's score as evidence, or -1 if it is not clear. Any other edge has 0."""
    if not (edge.effect and is_tabulated(edge.effect.origin)):
        return 0
    route = best_effect([_path(start, end, edge)], None)
    return strength(route) if route else -1


def _one_a_source(edges: list[Edge]) -> list[Edge]:
    """Many papers may report one tie. The best of them in each direction stands for the rest."""
    reported = {edge.forward: edge for edge in reversed(best_first(filter(is_reported, edges)))}
    return [*(edge for edge in edges if not is_reported(edge)), *reported.values()]


def _with_measured(graph: Graph, node: Node, asked: NeighborsArguments) -> Neighborhood:
    """What comes before or after an illness was measured for its ICD categories, so those are ranked with it."""
    nodes = with_categories([node], graph) if _KINDS.get(asked.kind) == "risk" else [node]
    if len(nodes) == 1:
        return neighborhood(graph, node, asked.relation, asked.limit, asked.kind)
    own, *more = (neighborhood(graph, each, asked.relation, len(graph), asked.kind) for each in nodes)
    ties = [tie for found in (own, *more) for tie in found.neighbors if tie.node not in nodes]
    ties.sort(key=lambda tie: -_weight(tie.start, tie.node, tie.edge))
    # An illness and its category are one neighbour.
    distinct, told = [], set[Node]()
    for tie in ties:
        if told.isdisjoint(same := with_categories([tie.node], graph)):
            distinct.append(tie)
            told.update(same)
    counts = sum((Counter(found.counts) for found in more), Counter(own.counts))
    return own.model_copy(update={"counts": dict(counts), "neighbors": tuple(distinct[: asked.limit])})


def _in_record(state: ToolState, nodes: list[Node]) -> list[Line]:
    entries = [
        *state.patient.chart.entries,
        *(state.entries("drug") or () if any(n.type == "drug" for n in nodes) else ()),
    ]
    lines = []
    for node in nodes:
        for event, link in (entry for entry in entries if entry[1].status != "family-history"):
            conditions = state.context.epidemiology.nodes_of((event.system, event.code))
            if node in (*link.nodes, *conditions) or stems(node.name) <= stems(affirmed(event.title or "")):
                text = f"{capitalised(name_of(node))}: {say_code(event)}"
                lines.append(Line(text=text, cites=[state.code(event, link)], bullet=True))
                break
    return [
        Line(
            text=f"Of the {len(nodes)} below, {len(lines)} are linked to an entry of the record{':' if lines else '.'}"
        ),
        *lines,
    ]


@tool("Reading the graph")
async def neighbors(state: ToolState, asked: NeighborsArguments) -> Neighborhood:
    """List what the graph alone joins a disease, a drug or another node to."""
    disease, graph = placed(state.discuss(asked.node)), state.context.graph
    # A disease may have several nodes, of which one has the genes and another the signs.
    places = [(graph, node) for node in disease.nodes if node.id in graph]
    has_graph = state.subject is None or state.subject.has_graph
    known = state.context.epidemiology.condition_of(disease.definition or disease.name) if has_graph else None
    # The atlas knows what comes before and after a disease, where the graph itself does not.
    places += [(known.graph, known.node)] if known and not asked.relation else []
    if not places:
        raise InputError(f"The graph has no node for {disease.name}.")
    each = (_with_measured(*place, asked) for place in places)
    first = next(each)
    around = first if first.neighbors else next((found for found in each if found.neighbors), first)
    if not around.neighbors:
        has_causes = any(kind_of(edge.relation) == "risk" for edge in graph.edge_kinds)
        why = "" if has_causes or _KINDS.get(asked.kind) != "risk" else " It has no relation that states a cause."
        what = "neighbours" if asked.kind == "any" else asked.kind
        return around.model_copy(update={"lines": (Line(text=f"The graph lists no {what} for {disease.name}.{why}"),)})
    shown, total = len(around.neighbors), sum(around.counts.values())
    best = "strongest" if all(found.edge.effect for found in around.neighbors) else "best known"
    some = f" (the {best} {shown} of {total:,})" * (total > shown and not asked.relation)
    lines = [Line(text=f"In the graph, around {name_of(around.node)}{some}:")]
    for found in around.neighbors:
        route = Route(path=_path(found.start, found.node, found.edge))
        lines.append(Line(text=f"{capitalised(found.sentence)}.", cites=[state.path(route)], bullet=True))
    if asked.in_record:
        lines = _in_record(state, [found.node for found in around.neighbors]) + lines
    if any(node.type == "drug" for node in (around.node, *(found.node for found in around.neighbors))):
        lines.append(Line(text="That is what the graph lists, and no advice for any patient."))
    return around.model_copy(update={"lines": tuple(lines)})

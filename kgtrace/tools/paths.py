"""The tools that find paths from a condition to a target, and keep the few that matter most."""

from collections.abc import Sequence
from functools import cache
from itertools import chain, islice, product
from pathlib import Path
from typing import Annotated

from pydantic import Field

from kgtrace.cohort.source import Code
from kgtrace.cohort.targets import find_built_in
from kgtrace.errors import InputError
from kgtrace.evidence.answers import Line
from kgtrace.evidence.choices import MAX_HOPS, PATH_SHORTLIST, PATHS_A_TARGET
from kgtrace.evidence.effects import best_effect
from kgtrace.evidence.paths import STRONG, Reach, strength
from kgtrace.evidence.sentences import capitalised, name_of, say_path, say_tie
from kgtrace.graph.relations import CONDITION_TYPES, sense_of
from kgtrace.graph.store import Graph
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.placement import place, with_categories
from kgtrace.llm.interface import Model, object_schema, one_of
from kgtrace.llm.prompts import render
from kgtrace.schema import GraphPath, Node, PathEvidence, Protocol, Route
from kgtrace.tools.grounds import having, routes_of
from kgtrace.tools.state import Disease, ToolState
from kgtrace.tools.tool import Arguments, Limit, Result, Words, tool

_PROMPT = Path(__file__).with_name("prune.jinja")
_SHORTEST_SHOWN = 100


class PathsArguments(Arguments):
    source: Words = Field(description="The condition or drug to start from.")
    target: Words | None = Field(None, description="The disease to reach. By default, the one in question.")
    either_way: bool = Field(False, description="Also look for a path from the target to the source.")
    limit: Limit = 3


class PruneArguments(Arguments):
    paths: Annotated[
        tuple[Route | Words, ...], Field(max_length=1000, description="Paths that a tool gave, or their ids.")
    ]
    target: Words | None = Field(None, description="The disease that the paths lead to.")
    keep: Limit = PATHS_A_TARGET


class FoundPath(Route):
    sentence: str


class Paths(Result):
    """`note` says why there are no paths, or that there are more. `total` counts those that are not shown too."""

    paths: tuple[FoundPath, ...]
    total: int | None = None
    note: str | None = None


class PathsBetween(Paths):
    """`namesakes` have a name that was asked for, and were not searched."""

    sources: tuple[Node, ...]
    targets: tuple[Node, ...]
    namesakes: tuple[Node, ...]


def with_sentences(routes: list[Route]) -> tuple[FoundPath, ...]:
    return tuple(FoundPath(path=route.path, score=route.score, sentence=say_path(route.path)) for route in routes)


def paths_between(
    graph: Graph, source: str, target: str, protocol: Protocol, limit: int | None = None, max_hops: int = MAX_HOPS
) -> PathsBetween:
    """An id means one node. Under `patient`, a name means the disease and the phenotype of that name alike."""
    lexicon = cache(lambda: Lexicon(graph))
    namesakes: list[Node] = []

    def meant(text: str) -> list[Node]:
        named = [] if text in graph else graph.namesakes(text)
        if protocol == "patient" and named and all(node.type in CONDITION_TYPES for node in named):
            # In the atlas, a category's title may be a synonym of the illness.
            illness = [graph.node(text)] if graph.is_atlas and len(named) == 1 else []
            return sorted(dict.fromkeys([*illness, *named]), key=lambda node: node.type)
        namesakes.extend(other for other in named if other != graph.node(text))
        return [graph.node(text)]

    built_in = None if target in graph or graph.namesakes(target) else find_built_in(target)
    sources, targets = meant(source), place(built_in, lexicon()) if built_in else meant(target)
    if targets[0].id not in graph:
        raise InputError(f"The graph has no node for {targets[0].name}. Give a node's id or its name.")
    if protocol == "paper":
        found = _shortest(graph, sources[0], targets, limit or _SHORTEST_SHOWN, max_hops)
    else:
        routes = [route for route in Reach(lexicon(), targets).best_of(sources) if len(route.path.edges) <= max_hops]
        direct = (
            GraphPath(nodes=pair, edges=(edge,))
            for pair in product(with_categories(sources, graph), with_categories(targets, graph))
            for edge in graph.edges_between(*pair)
        )
        routes += filter(None, [best_effect([path for path in direct if sense_of(path.edges[0])], None)])
        found = _ranked(routes, sources, targets, limit or PATHS_A_TARGET)
    return PathsBetween(**dict(found), sources=sources, targets=targets, namesakes=namesakes)


@tool("Searching the graph")
async def paths(state: ToolState, asked: PathsArguments) -> Paths:
    """Find the graph's best paths from a condition or a drug to a disease."""
    source, target = placed(state.resolve(asked.source)), placed(state.discuss(asked.target))
    own = state.codes_of(source) if state.current else []
    if state.context.protocol == "paper" and not asked.either_way:
        for disease in (source, target):
            if not _in_graph(disease, state.context.graph):
                raise InputError(f"The graph has no node for {disease.name}.")
        found = _shortest(state.context.graph, source.nodes[0], target.nodes, asked.limit, MAX_HOPS)
    else:
        routes = [route for _, link in own for route in routes_of(state, link, target)]
        # A cited code leads only where it would in the evidence: a relative's illness leads nowhere.
        routes += [] if own and source.code else _routes_between(state, source, target, asked.either_way)
        found = _ranked(routes, source.nodes, target.nodes, asked.limit)
    if not found.paths:
        caveat = " That does not rule a link out." * set(source.nodes).isdisjoint(target.nodes)
        return found.model_copy(update={"lines": (Line(text=f"{found.note}{caveat}"),)})
    lines = [Line(text=f"Between {source.name} and {target.name}:"), *_cited(state, found.paths)]
    lines += [having(state, source)] if own else []
    return found.model_copy(update={"lines": (*lines, Line(text="A path is an association, and need be no cause."))})


def placed(disease: Disease) -> Disease:
    if not disease.nodes:
        raise InputError(f"The graph has no node for {disease.name}.")
    return disease


def _routes_between(state: ToolState, source: Disease, target: Disease, either_way: bool) -> list[Route]:
    reach, graph = state.reach(target), state.context.graph
    sources = _in_graph(source, graph)
    routes = [*_effect(state, source, target), *reach.best_of(sources)]
    routes += reach.of_drugs([node for node in sources if node.type == "drug"])
    if not either_way:
        return routes
    # A cause runs one way, and a question need not name it first. An edge that is no evidence still answers it.
    pairs = ((start, end) for start in source.nodes for end in target.nodes)
    direct = (Route(path=GraphPath(nodes=pair, edges=(edge,))) for pair in pairs for edge in graph.edges_between(*pair))
    back = [*_effect(state, target, source), *state.reach(source).best_of(_in_graph(target, graph))]
    return [*routes, *back[:1]] or list(direct)


def _in_graph(disease: Disease, graph: Graph) -> list[Node]:
    return [node for node in disease.nodes if node.id in graph]


def _effect(state: ToolState, earlier: Disease, later: Disease) -> list[Route]:
    prefixes = [] if earlier.code else state.context.epidemiology.prefixes_of(earlier.definition or earlier.name)
    codes: list[Code] = [earlier.code] if earlier.code else [("icd10", prefix) for prefix in prefixes[:1]]
    record = state.current.record if state.current else None
    return [route for code in codes if (route := best_effect(state.effects(later)(code), record))]


def _cited(state: ToolState, routes: Sequence[Route]) -> list[Line]:
    return [Line(text=say_tie(route.path, route.score), cites=[state.path(route)], bullet=True) for route in routes]


@tool("Weighing the paths")
async def prune(state: ToolState, asked: PruneArguments) -> Paths:
    """Keep the few paths that best explain a target disease."""
    routes = [route if isinstance(route, Route) else _with_id(state, route) for route in asked.paths]
    kept = await best_routes(routes, asked.target or state.discuss(None).name, asked.keep, state.context.model)
    return Paths(paths=with_sentences(kept), lines=[Line(text="These paths matter most:"), *_cited(state, kept)])


def _with_id(state: ToolState, item_id: str) -> Route:
    if not isinstance(item := state.ledger.items.get(item_id), PathEvidence):
        raise InputError(f"There is no path {item_id[:20]!r}.")
    return Route(path=GraphPath(nodes=item.nodes, edges=item.edges), score=item.score)


async def best_routes(routes: Sequence[Route], target: str, keep: int, model: Model | None) -> list[Route]:
    """The model picks from the best-ranked few. Rank fills the places that it leaves."""
    by_name: dict[str, Route] = {}
    for route in sorted(routes, key=strength, reverse=True)[: max(PATH_SHORTLIST, keep)]:
        by_name.setdefault(" > ".join(map(name_of, route.path.nodes[:-1])), route)
    picked = []
    if model and len(by_name) > keep:
        messages = render(_PROMPT, target=target, names=list(by_name), keep=keep)
        schema = object_schema(paths={"type": "array", "items": one_of(by_name), "maxItems": keep})
        picked = (await model.write(messages, schema, max_tokens=100 + 80 * keep)).answer["paths"]
    return [by_name[name] for name in dict.fromkeys([*picked, *by_name]) if name in by_name][:keep]


def _itself(node: Node) -> Paths:
    return Paths(paths=(), total=0, note=f"{capitalised(name_of(node))} is the target itself.")


def _ranked(found: Sequence[Route], sources: Sequence[Node], targets: Sequence[Node], limit: int) -> Paths:
    if any(source in targets for source in sources):
        return _itself(sources[0])
    distinct: dict[frozenset[Node], Route] = {}
    for route in sorted(found, key=strength, reverse=True):
        distinct.setdefault(frozenset(route.path.nodes), route)
    routes = list(distinct.values())
    note = f"These are the best {limit} of {len(routes)}." if len(routes) > limit else None
    if not routes:
        note = f"The graph has no good path from {name_of(sources[0])} to {name_of(targets[0])}."
    elif strength(routes[0]) < STRONG:
        note = "The tie is weak: the graph has no strong path."
    return Paths(paths=with_sentences(routes[:limit]), total=len(routes), note=note)


def _shortest(graph: Graph, source: Node, targets: Sequence[Node], limit: int, max_hops: int) -> Paths:
    if source in targets:
        return _itself(source)
    search, start = graph.search([source], targets, max_hops), graph.number(source)
    routes = [Route(path=graph.path(row)) for row in islice(chain.from_iterable(search.blocks(start)), limit)]
    total, note = search.count(start), None
    if total > limit:
        note = f"There are {total:,} shortest paths, of {search.hops(start)} hops. These are the first {limit:,}."
    elif not total:
        note = f"The graph has no path from {name_of(source)} to {name_of(targets[0])} within {max_hops} hops."
    return Paths(paths=with_sentences(routes), total=total, note=note)

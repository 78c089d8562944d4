"""The tool that finds paths from a condition to a target."""

from itertools import islice

from pydantic import Field

from kgtrace.cohort.targets import find_built_in
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.choices import MAX_HOPS
from kgtrace.evidence.placement import place
from kgtrace.evidence.sentences import name_of, say_path
from kgtrace.schema import Frozen, Route
from kgtrace.tools.context import Arguments, Context, Limit, Tool, Words


class PathsArguments(Arguments):
    source: Words = Field(description="The name or id of the node to start from.")
    target: Words = Field(description="A built-in target, or the name or id of a node.")
    limit: Limit = 3


class FoundPath(Route):
    sentence: str


class Paths(Frozen):
    """`note` says why there are no paths, or that there are more."""

    paths: tuple[FoundPath, ...]
    note: str | None = None


def with_sentences(routes: list[Route]) -> tuple[FoundPath, ...]:
    return tuple(FoundPath(path=route.path, score=route.score, sentence=say_path(route.path)) for route in routes)


async def paths(context: Context, chart: Chart | None, asked: PathsArguments) -> Paths:
    built_in = find_built_in(asked.target)
    sources = context.nodes(asked.source)
    targets = place(built_in, context.lexicon) if built_in else context.nodes(asked.target)
    if any(source in targets for source in sources):
        return Paths(paths=(), note=f"{name_of(sources[0])} is the target itself.")
    if context.protocol == "paper":
        hops = context.graph.distances(targets, MAX_HOPS)
        routes = [Route(path=path) for path in islice(context.graph.descend(sources[0], hops), asked.limit + 1)]
    else:
        routes = context.reach(targets).best_of(sources)
    note = "There are more." if len(routes) > asked.limit else None
    if not routes:
        note = f"The graph has no good path from {name_of(sources[0])} to {name_of(targets[0])}."
    return Paths(paths=with_sentences(routes[: asked.limit]), note=note)


PATHS = Tool("paths", "Find the best graph paths from a condition to a target disease.", PathsArguments, paths)

"""The results of the graph commands, for a terminal."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import RenderableType

from kgtrace.apps.cli.tables import table
from kgtrace.evidence.sentences import capitalised
from kgtrace.evidence.studies import is_reported, say_source
from kgtrace.files.progress import printable
from kgtrace.schema import Node

if TYPE_CHECKING:
    from kgtrace.graph.merge import MergeSummary
    from kgtrace.graph.stats import GraphStats
    from kgtrace.tools.neighbors import Neighborhood
    from kgtrace.tools.paths import PathsBetween

Parts = Iterator[RenderableType]


def render_stats(stats: "GraphStats") -> Parts:
    yield f"{stats.nodes:,} nodes and {stats.edges:,} edges.\n"
    yield table(("Type", "Nodes"), ((name, f"{count:,}") for name, count in stats.types.items()))
    yield ""
    rows = ((name, f"{count:,}", stats.kinds[name]) for name, count in stats.relations.items())
    yield table(("Relation", "Edges", "Read as"), rows)
    yield ""
    if stats.effects:
        sources = ((name, f"{count:,}", f"{stats.effects.get(name, 0):,}") for name, count in stats.sources.items())
        yield table(("Source", "Edges", "With an effect"), sources)
    else:
        yield table(("Source", "Edges"), ((name, f"{count:,}") for name, count in stats.sources.items()))
    if stats.nodes_with_incidence:
        yield f"\nNodes with incidence by age and sex: {stats.nodes_with_incidence:,}."
    yield ""
    yield table(("Hub", "Id", "Edges"), ((hub.name, hub.id, f"{hub.edges:,}") for hub in stats.hubs))


def render_neighbors(found: "Neighborhood", relation: str | None, asked: str) -> Parts:
    counts = ", ".join(f"{count:,} by {name}" for name, count in found.counts.items())
    yield printable(f"{_named([found.node])} has {f'neighbours: {counts}' if counts else 'no neighbours'}.")
    if found.namesakes and asked != found.node.id:
        yield _offer(found.namesakes)
    if found.neighbors:
        rows = ((n.edge.relation, n.node.id, n.sentence, n.edge.source) for n in found.neighbors)
        yield from ("", table(("Relation", "Id", "In words", "Source"), rows))
    total = sum(count for name, count in found.counts.items() if relation in (None, name))
    if total > len(found.neighbors):
        yield f"\nThese are {len(found.neighbors):,} of {total:,}. Choose with --relation, or raise --limit."


def render_paths(found: "PathsBetween") -> Parts:
    yield printable(f"From {_named(found.sources)}")
    yield printable(f"To {_named(found.targets)}")
    if found.namesakes:
        yield _offer(found.namesakes)
    for number, route in enumerate(found.paths, 1):
        score = "" if route.score is None else f"score {route.score:.2f}; "
        sources = ", ".join(dict.fromkeys(edge.source for edge in route.path.edges))
        sentence = route.sentence if route.sentence[1:2].isupper() else capitalised(route.sentence)
        yield "\n" + printable(f"{number}. {sentence}.")
        yield printable(f"   {' - '.join(node.name for node in route.path.nodes)} ({score}{sources})")
        yield from (printable(f"   {say_source(edge)}") for edge in route.path.edges if is_reported(edge))
    if found.note:
        yield "\n" + printable(found.note)


def render_merge(merged: "MergeSummary", out: Path) -> Parts:
    rows = ((i.name, i.kind, f"{i.nodes:,}", f"{i.shared_nodes:,}", f"{i.edges:,}") for i in merged.inputs)
    yield table(("Input", "Read as", "Nodes", "In an earlier input", "Edges"), rows)
    yield "\n" + printable(f"{out} holds {merged.nodes:,} nodes and {merged.edges:,} edges.")
    yield f"Ids fused by cross reference, or by a name in a paper: {merged.fused:,}."
    if merged.kept_apart:
        example = printable(" and ".join(merged.kept_apart[0]))
        yield (
            f"Pairs kept apart, as their cross reference is ambiguous or joins two types: {len(merged.kept_apart):,}, "
            f"such as {example}. --json lists them."
        )
    if merged.repeats_and_loops:
        yield f"Edges left out, as they repeat another or join a node to itself: {merged.repeats_and_loops:,}."


def _named(nodes: Sequence[Node]) -> str:
    return " or ".join(f"{node.name} ({node.id}, {node.type})" for node in nodes)


def _offer(namesakes: Sequence[Node]) -> str:
    return printable(f"Of the same name: {_named(namesakes)}. Give an id to choose.")

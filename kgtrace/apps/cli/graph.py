"""The commands that look into a graph, build one, and write one out."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option, Typer

from kgtrace.apps.cli.options import GraphOption, Json, Patients, flags_of, given, print_json, print_result
from kgtrace.settings import MineSettings

app = Typer(no_args_is_help=True, rich_markup_mode=None, help="Look into a graph, mine or merge one, or export one.")
_NODE = "A node's name or id."
_MOST = 100_000
_ATLAS = "atlas"


@app.command()
def stats(graph: GraphOption = _ATLAS, json: Json = False) -> None:
    """Count the nodes by type, and the edges by relation and source."""
    from kgtrace.apps.cli.graph_tables import render_stats
    from kgtrace.graph.stats import graph_stats
    from kgtrace.graph.store import load_graph

    with load_graph(graph) as opened:
        found = graph_stats(opened)
    print_json(found.model_dump()) if json else print_result(*render_stats(found))


@app.command()
def neighbors(
    node: Annotated[str, Argument(metavar="NODE", help=_NODE)],
    graph: GraphOption = _ATLAS,
    relation: Annotated[str | None, Option(help="Only edges of this relation.")] = None,
    limit: Annotated[int, Option(min=1, max=_MOST, help="Show at most this many.")] = 25,
    json: Json = False,
) -> None:
    """List what a node is joined to."""
    from kgtrace.apps.cli.graph_tables import render_neighbors
    from kgtrace.graph.store import load_graph
    from kgtrace.tools.neighbors import neighborhood

    with load_graph(graph) as opened:
        found = neighborhood(opened, opened.node(node), relation, limit)
    print_json(found.model_dump()) if json else print_result(*render_neighbors(found, relation, node))


@app.command()
def paths(
    source: Annotated[str, Argument(metavar="SOURCE", help=_NODE)],
    target: Annotated[str, Argument(metavar="TARGET", help="A node's name or id, or a built-in target.")],
    graph: GraphOption = _ATLAS,
    protocol: Annotated[
        Literal["patient", "paper"],
        Option(case_sensitive=False, help="patient: a few good paths, ranked. paper: all shortest paths."),
    ] = "patient",
    limit: Annotated[
        int | None, Option(min=1, max=_MOST, help="Show at most this many. [default: 5; 100 with paper]")
    ] = None,
    max_hops: Annotated[int | None, Option(min=1, max=100, help="The longest path. [default: 5]")] = None,
    json: Json = False,
) -> None:
    """Find paths between two nodes, and say each in plain words."""
    from kgtrace.apps.cli.graph_tables import render_paths
    from kgtrace.graph.store import load_graph
    from kgtrace.tools.paths import paths_between

    with load_graph(graph) as opened:
        found = paths_between(opened, source, target, protocol, **given(limit=limit, max_hops=max_hops))
    print_json(found.model_dump()) if json else print_result(*render_paths(found))


@app.command()
def merge(
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT...", help="kg.csv files, built graphs, OBO files, KGX tables, published epidemiology."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the built graph.")],
    graph: Annotated[str | None, Option(metavar="G", help="A graph to add them to: the first input.")] = None,
    xrefs: Annotated[list[Path] | None, Option(metavar="FILE", help="More cross references, in SSSOM.")] = None,
    json: Json = False,
) -> None:
    """Fuse graphs, ontologies and your own edges.

    Nodes are matched by id and cross reference.
    """
    from kgtrace.apps.cli.graph_tables import render_merge
    from kgtrace.cohort.codes import category_title
    from kgtrace.graph.merge import merge_graphs

    places = list(dict.fromkeys([graph, *inputs] if graph else inputs))
    merged = merge_graphs(places, out.expanduser(), xrefs or (), category_title)
    print_json(merged.model_dump()) if json else print_result(*render_merge(merged, out))


@app.command()
@flags_of(MineSettings)
def mine(
    patients: Patients,
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the graph.")],
    json: Json = False,
    **settings: Any,
) -> None:
    """Estimate from a cohort who gets which disease.

    The graph holds nothing of a patient, and may be shared.
    """
    from kgtrace.api.mining import mine_graph
    from kgtrace.apps.cli.graph_tables import render_stats
    from kgtrace.files.progress import note
    from kgtrace.graph.stats import graph_stats

    with mine_graph(patients, out, **given(settings)) as mined:
        found = graph_stats(mined)
    print_json(found.model_dump()) if json else print_result(*render_stats(found))
    note(f"Use it with --graph {out}, or add it to another with kgtrace graph merge.")


@app.command()
def export(
    graph: GraphOption,
    out: Annotated[str, Option(metavar="TO", help="A new folder for KGX, a new .graphml file, or bolt://HOST:PORT.")],
    format: Annotated[
        Literal["kgx", "graphml", "neo4j"] | None, Option(case_sensitive=False, help="[default: as --out tells]")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Delete the graph that kgtrace loaded into Neo4j.")] = False,
    json: Json = False,
) -> None:
    """Write a graph as KGX or GraphML, or load it into Neo4j."""
    from kgtrace.files.progress import printable
    from kgtrace.graph.export import export_graph

    done = export_graph(graph, out, format, replace=replace)
    said = f"{done.out} holds {done.nodes:,} nodes and {done.edges:,} edges."
    print_json(done.model_dump()) if json else print_result(printable(said))

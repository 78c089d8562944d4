"""Recognises each input of a merge, and reads it into one shape."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from kgtrace.errors import InputError
from kgtrace.files.tables import ROW, layout_of
from kgtrace.graph import kgx, primekg
from kgtrace.graph.arrays import DESCRIPTION
from kgtrace.graph.biolink import PREFIX_TYPES, UNTYPED
from kgtrace.graph.bolt import is_address
from kgtrace.graph.contents import CLAIMS, EDGES, NO_ATTRIBUTES, NODES, Contents
from kgtrace.graph.obo import is_obo, read_obo
from kgtrace.graph.published import Titles, published_graphs
from kgtrace.graph.published_files import HEADERS, published_files
from kgtrace.graph.store import ATLAS, load_graph

_NAMESPACE_TYPES = ("biological_process", "molecular_function", "cellular_component")
_CURE = (
    "An input is a kg.csv, a built graph folder, an .obo file, KGX tables of nodes and edges, "
    "or what `kgtrace fetch epidemiology` downloads."
)


@dataclass(frozen=True)
class Source:
    """A node with a null name is only mentioned; for a table, `rows` gives the row of each node."""

    name: str
    kind: str
    contents: Contents
    rows: list[int] = field(default_factory=list)


def read_sources(places: Sequence[str], titles: Titles = lambda _: None) -> Iterator[Source]:
    """`titles` names an ICD-10 category. Published tables come last, since several files may make one graph."""
    published: list[Path] = []
    for place in places:
        path = Path(place).expanduser()
        is_built = (path / DESCRIPTION).exists() or (path / "offsets.npy").exists()
        if is_built or is_address(place) or (place == ATLAS and not path.exists()):
            yield _graph(place)
        elif path.is_dir():
            files = [file for part in ("nodes", "edges") for file in sorted(path.glob(f"*{part}.*sv*"))]
            tables = [] if files else published_files(path)
            if not (files or tables):
                raise InputError(f"{path} holds no built graph, and no nodes.tsv or edges.tsv. {_CURE}")
            published += tables
            yield from read_sources(list(map(str, files)), titles)
        elif is_obo(path):
            yield Source(place, "OBO", _ontology(path))
        else:
            try:
                layout = layout_of(path, [kgx.EDGE_COLUMNS, primekg.COLUMNS, kgx.NODE_COLUMNS, *HEADERS], comment="#")
            except InputError as error:
                raise InputError(f"{error} {_CURE}") from error
            if layout < len(readers := (_kgx_edges, _graph, _kgx_nodes)):
                yield readers[layout](place)
            else:
                published.append(path)
    yield from (Source(*graph) for graph in published_graphs(published, titles))


def _graph(place: str) -> Source:
    with load_graph(place) as graph:
        return Source(place, "graph", graph.store.contents())


def _ontology(path: Path) -> Contents:
    terms = read_obo(path)
    own = [term.id for term in terms]
    # A parent that the file does not define may be a node of another input.
    elsewhere = sorted({parent for term in terms for parent in term.parents} - set(own))
    numbers = {key: number for number, key in enumerate([*own, *elsewhere])}
    nodes = [
        (
            term.id,
            term.name,
            term.namespace
            if term.namespace in _NAMESPACE_TYPES
            else PREFIX_TYPES.get(term.id.partition(":")[0], UNTYPED),
            list(term.synonyms),
            [*term.alt_ids, *term.xrefs],
        )
        for term in terms
    ]
    edges = [(numbers[term.id], numbers[parent], 0) for term in terms for parent in term.parents]
    return Contents(
        pl.DataFrame([*nodes, *((key, None, UNTYPED, [], []) for key in elsewhere)], NODES, orient="row"),
        pl.DataFrame(edges, EDGES, orient="row"),
        pl.DataFrame([("is_a", path.name.removesuffix(".gz"), True, NO_ATTRIBUTES)], CLAIMS, orient="row"),
    )


def _kgx_nodes(place: str) -> Source:
    nodes = kgx.read_nodes(Path(place).expanduser())
    contents = Contents(nodes.drop(ROW), EDGES.to_frame(), CLAIMS.to_frame())
    return Source(place, "KGX nodes", contents, nodes[ROW].to_list())


def _kgx_edges(place: str) -> Source:
    edges = kgx.read_edges(Path(place).expanduser())
    ends = pl.concat(edges.select(ROW, id=end) for end in ("subject", "object"))
    ends = ends.sort(ROW, maintain_order=True).unique("id", keep="first", maintain_order=True)
    nodes = ends.select("id", name=None, type=pl.lit(UNTYPED), synonyms=[], xrefs=[]).cast(NODES)
    numbers = pl.int_range(len(ends), dtype=pl.Int32, eager=True)
    x, y = (edges[end].replace_strict(ends["id"], numbers, return_dtype=pl.Int32) for end in ("subject", "object"))
    rows = edges.with_columns(x=x, y=y)
    return Source(place, "KGX edges", Contents.from_rows(nodes, rows), ends[ROW].to_list())

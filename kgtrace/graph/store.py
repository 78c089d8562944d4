"""A knowledge graph, the same whichever store holds its edges, and how one is opened."""

import json
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kgtrace.errors import InputError
from kgtrace.files.cache import cache_folder, cached, quick_digest, remembered_digest
from kgtrace.files.hosts import require_allowed
from kgtrace.graph.arrays import DAMAGE, ArrayStore, open_built, write_built
from kgtrace.graph.bolt import host_of, is_address
from kgtrace.graph.contents import INCIDENCE, NO_ATTRIBUTES, PLAIN_FORMAT, Numbers, Store
from kgtrace.graph.curies import CATEGORY, GROUP, cross_reference, curie
from kgtrace.graph.effect_columns import split_attributes
from kgtrace.graph.incidence import read_incidence
from kgtrace.graph.neo4j_store import Neo4jStore
from kgtrace.graph.obo import is_obo
from kgtrace.graph.primekg import read_primekg
from kgtrace.graph.relations import Kind, is_tabulated, kind_of
from kgtrace.graph.search import Neighbourhood, ShortestPaths
from kgtrace.schema import Edge, GraphPath, Incidence, Node

__all__ = ["ATLAS", "Graph", "Numbers", "atlas", "graph_for_patients", "load_graph"]

# The name of the graph that ships with kgtrace. `scripts/atlas` builds it.
ATLAS = "atlas"
_TARGETS_KEPT = 16


class Graph:
    """A knowledge graph. Make one with `kgtrace.load_graph`.

    Inside the package a node is also known by its number, its row in `table`. `edge_kinds` lists
    each relation with its source and direction, and without attributes. `origins` says for each of these where
    its edges' effects come from, and is None for edges that have no effect. `tabulated` marks
    those that are mined, published or model-written.
    """

    def __init__(self, store: Store, place: str = "") -> None:
        self.place = place
        self.store, self.table, self.degrees = store, store.table, store.degrees
        self.digest = store.description.digest
        self.edge_kinds = store.description.edge_kinds()
        self.origins = store.description.origins()
        self.tabulated = np.array([is_tabulated(origin) for origin in self.origins], bool)
        self._kinds = [kind_of(edge.relation) for edge in self.edge_kinds]
        self.at: Callable[[int], Node] = cache(partial(_node_at, self.table))
        self._shown_edges: dict[tuple[int, int], Edge] = {}
        self._neighbourhoods: dict[tuple[int, ...], Neighbourhood] = {}

    @property
    def is_atlas(self) -> bool:
        return self.place == ATLAS

    def close(self) -> None:
        """Let go of the server, if the graph is on one."""
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self.table)

    def __contains__(self, node_id: str) -> bool:
        return node_id in self._numbers

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {node_id: number for number, node_id in enumerate(self.table["id"].to_list())}

    @cached_property
    def _names(self) -> pl.Series:
        return _name_keys(self.table["name"])

    def number(self, node: Node) -> int:
        return self._numbers[node.id]

    def incidence(self, node: Node) -> tuple[Incidence, ...]:
        """How often the condition is new, by age and sex, as each source has it."""
        return read_incidence(self.table[INCIDENCE][self.number(node)]) if node.id in self else ()

    def namesakes(self, name: str) -> list[Node]:
        """The nodes of this name, whatever its letter case: PrimeKG has many conditions as disease and phenotype."""
        return [self.at(number) for number in (self._names == _name_keys(pl.Series([name]))[0]).arg_true()]

    def node(self, id_or_name: str) -> Node:
        """A node by its id or its unique name; failing those, by a synonym or cross reference that it alone has.

        Letter case counts only where it tells two names apart. An ICD category yields to an illness of its name.
        """
        wanted = id_or_name.strip()
        for node_id in (wanted, curie(wanted), cross_reference(wanted)):
            # The ids are sorted. One look-up is not worth an index of them all.
            number = bisect_left(ids := self.table["id"], node_id)
            if number < len(self) and ids[number] == node_id:
                return self.at(number)
        named = self.namesakes(wanted)
        if named != (illnesses := _without_categories(named)):
            named = illnesses or _without_categories(self._also_known_as(wanted)) or named
        named = [node for node in named if node.name == wanted] or named or self._also_known_as(wanted)
        if len(named) == 1:
            return named[0]
        if named:
            choices = " or ".join(f"{node.id} ({node.name}, {node.type})" for node in named[:10])
            raise InputError(f"Several nodes are named {wanted!r}. Give an id: {choices}.")
        raise InputError(f"The graph has no node {wanted!r}. {self._offer(wanted)}")

    def _also_known_as(self, wanted: str) -> list[Node]:
        is_synonym = pl.col("synonyms").list.eval(pl.element().str.to_lowercase()).list.contains(wanted.lower())
        rows = self.table.with_row_index().filter(is_synonym | pl.col("xrefs").list.contains(cross_reference(wanted)))
        nodes = [self.at(number) for number in rows["index"]]
        if len(nodes) == 1 and nodes[0].id.startswith(GROUP) and cross_reference(wanted) in rows["xrefs"][0]:
            raise InputError(
                f"{wanted} is no node, but is in PrimeKG's group {nodes[0].name!r}, and some groups join "
                f"unrelated diseases. If that is what you mean, give its name or {nodes[0].id}."
            )
        return nodes

    def _offer(self, wanted: str) -> str:
        """Names spelled nearly so; then names that hold these words or nearly these, the best known first."""
        from rapidfuzz import fuzz, process

        key, keys = _name_keys(pl.Series([wanted]))[0], self._names.to_list()
        near = process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=65)
        known = sorted({word for name in keys for word in name.split()})
        words = [(process.extractOne(w, known, scorer=fuzz.ratio, score_cutoff=80) or [w])[0] for w in key.split()]
        holding = [n for n, name in enumerate(keys) if all(word in name for word in words)] if key else []
        holding.sort(key=lambda number: -self.degrees[number])
        numbers = [*(n for _, score, n in near if score >= 85), *holding[:10], *(n for _, _, n in near)]
        names = list(dict.fromkeys(self.at(number).name for number in numbers))[:3]
        return f"Did you mean {' or '.join(map(repr, names))}?" if names else "Give a node's id or its name."

    def around(self, numbers: Numbers, labels: NDArray[np.bool_]) -> tuple[Numbers, Numbers]:
        """These nodes' neighbours by the `edge_kinds` that `labels` marks: whose (an index), and who. Each once."""
        which, ends, kinds = self.store.edges_from(np.asarray(numbers, np.int64))
        keep = np.asarray(labels, bool)[kinds]
        which, ends = which[keep], ends[keep]
        first = np.ones(len(ends), bool)
        first[1:] = (ends[1:] != ends[:-1]) | (which[1:] != which[:-1])
        return which[first], ends[first]

    def degrees_in(self, numbers: Numbers, kinds: Collection[Kind]) -> Numbers:
        """How many neighbours each node has by relations of these kinds."""
        counted = np.array([kind in kinds for kind in self._kinds])
        return np.bincount(self.around(numbers, counted)[0], minlength=len(numbers))

    def edges_between(self, start: Node, end: Node) -> list[Edge]:
        """The edges that join two nodes, as seen from `start`."""
        return self._edges(self.number(start), self.number(end)) if start.id in self and end.id in self else []

    def _edges(self, start: int, end: int) -> list[Edge]:
        return [self._edge(kind, attributes) for kind, attributes in sorted(self.store.between(start, end))]

    def _edge(self, kind: int, text: str) -> Edge:
        if text == NO_ATTRIBUTES:
            return self.edge_kinds[kind]
        effect, attributes = split_attributes(json.loads(text)) if self.origins[kind] else (None, json.loads(text))
        return self.edge_kinds[kind].model_copy(update={"attributes": attributes, "effect": effect})

    def shortest_paths(self, source: str, target: str, max_hops: int = 5) -> Iterator["ShortestPath"]:
        """Each shortest sequence of nodes between two ids or unique names, once, walking edges both ways.

        Paths are listed as they are asked for, since there can be millions, and a path looks up its `nodes` and
        `edges` when they are read. The search around a target is reused by later calls for the same target.
        """
        start, end = (self.at(self._numbers[n]) if n in self else self.node(n) for n in (source, target))
        blocks = self.search([start], [end], max_hops).blocks(self.number(start))
        return (ShortestPath(self, tuple(row)) for block in blocks for row in block.tolist())

    def search(self, sources: Sequence[Node], targets: Sequence[Node], max_hops: int) -> ShortestPaths:
        """One search serves all the sources."""
        starts, ends = np.array([*map(self.number, sources)], np.int64), tuple(map(self.number, targets))
        # It is taken out while it grows, so that no other thread sees it half grown.
        near = self._neighbourhoods.pop(ends, None) or Neighbourhood(self.store, np.array(ends, np.int64))
        found = ShortestPaths(self.store, starts, near, max_hops)
        self._neighbourhoods[ends] = near
        for oldest in list(self._neighbourhoods)[:-_TARGETS_KEPT]:
            self._neighbourhoods.pop(oldest, None)
        return found

    def path(self, numbers: Numbers) -> GraphPath:
        found = ShortestPath(self, tuple(numbers.tolist()))
        return GraphPath(nodes=found.nodes, edges=found.edges)

    def edge_to_show(self, start: int, end: int) -> Edge:
        if (edge := self._shown_edges.get((start, end))) is None:
            edge = min(self._edges(start, end), key=lambda edge: kind_of(edge.relation) == "negative")
            self._shown_edges[start, end] = edge
        return edge


# Not frozen, which would double the cost of making one.
@dataclass(slots=True, unsafe_hash=True)
class ShortestPath:
    """`edges[i]` joins `nodes[i]` to `nodes[i + 1]`.

    Where two nodes have several edges it shows one, and a contraindication or absence only if there is no other.
    """

    graph: Graph
    numbers: tuple[int, ...]

    @property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(map(self.graph.at, self.numbers))

    @property
    def edges(self) -> tuple[Edge, ...]:
        return tuple(map(self.graph.edge_to_show, self.numbers, self.numbers[1:]))

    def __repr__(self) -> str:
        return f"ShortestPath({' - '.join(node.name for node in self.nodes)})"


def _node_at(table: pl.DataFrame, number: int) -> Node:
    return Node(**table.row(int(number), named=True))


def _without_categories(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if not node.id.startswith(f"{CATEGORY}:")]


def _name_keys(names: pl.Series) -> pl.Series:
    return (
        names.str.to_lowercase()
        .str.replace_all("\xa0", " ", literal=True)
        .str.strip_chars()
        .str.strip_suffix(" (disease)")
    )


@cache
def atlas() -> Graph:
    return Graph(open_built(Path(__file__).with_name(ATLAS)), ATLAS)


def load_graph(path: str | Path = ATLAS) -> Graph:
    """Open a knowledge graph. A kg.csv is converted to arrays in the cache folder the first time.

    Args:
        path: A kg.csv or kg.csv.gz, a built graph folder, a bolt:// address, or "atlas", which ships with kgtrace.

    Returns:
        A graph, which every function takes in place of a path.

    Example:
        >>> graph = kgtrace.load_graph("atlas")
        >>> next(iter(graph.shortest_paths("gout", "heart failure"))).nodes
    """
    store: Store
    if str(path).lower() == ATLAS and not Path(path).exists():
        return atlas()
    if is_address(path):
        store = Neo4jStore(str(path))
    elif (place := Path(path).expanduser()).is_dir():
        store = open_built(place)
    elif is_obo(place):
        raise InputError(f"{path} is an ontology. Make a graph of it with: kgtrace graph merge {path} --out DIR")
    elif place.is_file():
        store = _cached_store(place)
    else:
        raise InputError(f"{path}: no such graph file. Give PrimeKG's kg.csv; `kgtrace fetch primekg` downloads it.")
    if store.description.warning:
        from kgtrace.files.progress import warn

        warn(store.description.warning)
    return Graph(store, str(path) if is_address(path) else str(Path(path).expanduser().absolute()))


def graph_for_patients(graph: Graph | str | Path | None, allow_remote: Collection[str]) -> Graph:
    """None is the atlas. The nodes that kgtrace asks a server about tell of a patient's diseases."""
    if graph is None:
        return atlas()
    host = graph.store.host if isinstance(graph, Graph) else host_of(str(graph)) if is_address(graph) else None
    if host:
        require_allowed("Queries to the graph", host, allow_remote)
    return graph if isinstance(graph, Graph) else load_graph(graph)


def _cached_store(file: Path) -> ArrayStore:
    digest = remembered_digest(file, quick_digest)
    return cached(
        cache_folder("graphs") / f"{PLAIN_FORMAT}-{digest}",
        lambda folder: write_built(read_primekg(file), folder, digest),
        ArrayStore,
        *DAMAGE,
        notice=f"Reading {file.name} into the cache (once)." if file.stat().st_size > 5_000_000 else None,
    )

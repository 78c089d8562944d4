"""A graph as compressed sparse rows, memory-mapped from a folder."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from kgtrace.errors import InputError
from kgtrace.files.cache import cache_folder, cached, remembered_digest
from kgtrace.graph.primekg import GRAPH_FORMAT, build_arrays
from kgtrace.graph.relations import Kind, kind_of
from kgtrace.schema import Edge, GraphPath, Node

Numbers = NDArray[np.int64]


class Graph:
    """A knowledge graph. Make one with `kgtrace.load_graph`.

    Inside the package a node is also known by its number, its row in `table`, and an edge by its
    place in `ends` and `labels`. Every edge is stored from both of its ends.
    """

    def __init__(self, folder: Path, digest: str) -> None:
        self.digest = digest
        self.table = pl.read_parquet(folder / "nodes.parquet")
        self.edge_kinds = [Edge(**label) for label in json.loads((folder / "graph.json").read_bytes())["labels"]]
        self.offsets, self.ends, self.labels = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in ("offsets", "ends", "labels")
        )
        if not (len(self.offsets) - 1 == len(self.table) and self.offsets[-1] == len(self.ends) == len(self.labels)):
            raise ValueError("the arrays differ in length")
        self._nodes: dict[int, Node] = {}

    def __len__(self) -> int:
        return len(self.table)

    def __contains__(self, node_id: str) -> bool:
        return node_id in self._numbers

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {node_id: number for number, node_id in enumerate(self.table["id"])}

    @cached_property
    def _names(self) -> dict[str, list[int]]:
        names = defaultdict(list)
        for number, name in enumerate(self.table["name"]):
            names[name.lower()].append(number)
        return dict(names)

    @cached_property
    def degrees(self) -> Numbers:
        return np.diff(self.offsets)

    def number(self, node: Node) -> int:
        return self._numbers[node.id]

    def at(self, number: int) -> Node:
        if number not in self._nodes:
            self._nodes[number] = Node(**self.table.row(int(number), named=True))
        return self._nodes[number]

    def node(self, id_or_name: str) -> Node:
        """A node by its id or its unique name. Letter case counts only where it tells two names apart."""
        if id_or_name in self:
            return self.at(self._numbers[id_or_name])
        wanted = id_or_name.strip()
        named = [self.at(number) for number in self._names.get(wanted.lower(), ())]
        named = [node for node in named if node.name == wanted] or named
        if len(named) == 1:
            return named[0]
        if named:
            choices = " or ".join(f"{node.id} ({node.type})" for node in named)
            raise InputError(f"Several nodes are named {wanted!r}. Give an id: {choices}.")
        near = process.extract(wanted.lower(), list(self._names), scorer=fuzz.ratio, limit=3, score_cutoff=65)
        offer = " or ".join(repr(self.at(self._names[name][0]).name) for name, _, _ in near)
        cure = f"Did you mean {offer}?" if near else "Give a node's id or its name."
        raise InputError(f"The graph has no node {wanted!r}. {cure}")

    def edges_from(self, numbers: Numbers) -> tuple[Numbers, Numbers]:
        """Every edge that leaves these nodes: which of them it leaves (an index), and its place."""
        counts = self.degrees[numbers]
        which = np.repeat(np.arange(len(numbers)), counts)
        starts = self.offsets[numbers] - (np.cumsum(counts) - counts)
        return which, starts[which] + np.arange(len(which))

    def around(self, numbers: Numbers, labels: NDArray[np.bool_]) -> tuple[Numbers, Numbers]:
        """The edges that leave these nodes, of the `edge_kinds` that `labels` marks: from which (an index), to whom."""
        which, places = self.edges_from(numbers)
        keep = labels[self.labels[places]]
        return which[keep], self.ends[places[keep]].astype(np.int64)

    def degrees_in(self, numbers: Numbers, kinds: Collection[Kind]) -> Numbers:
        """How many edges of these kinds each node has."""
        counted = np.array([kind_of(edge.relation) in kinds for edge in self.edge_kinds])
        return np.bincount(self.around(numbers, counted)[0], minlength=len(numbers))

    def edges_between(self, start: Node, end: Node) -> list[Edge]:
        """The edges that join two nodes, as seen from `start`."""
        if start.id not in self or end.id not in self:
            return []
        first, last = self.offsets[self.number(start) : self.number(start) + 2]
        low, high = first + np.searchsorted(self.ends[first:last], [self.number(end), self.number(end) + 1])
        return [self.edge_kinds[label] for label in self.labels[low:high]]

    def shortest_paths(self, source: str, target: str, max_hops: int = 5) -> Iterator[GraphPath]:
        """Each shortest sequence of nodes between two ids or unique names, once, walking edges both ways.

        Paths are made as they are asked for, since there can be millions. Where two nodes have
        several edges, the path shows one, and a contraindication or absence only if there is no other.
        """
        start, end = self.node(source), self.node(target)
        return self.descend(start, self.distances([end], max_hops))

    def distances(self, targets: Sequence[Node], max_hops: int) -> NDArray[np.int32]:
        """Hops from every node to the nearest target, or -1. One search serves all sources."""
        hops = np.full(len(self), -1, np.int32)
        frontier = np.array([self.number(node) for node in targets], np.int64)
        hops[frontier] = 0
        for hop in range(1, max_hops + 1):
            reached = np.zeros(len(self), bool)
            reached[self.ends[self.edges_from(frontier)[1]]] = True
            frontier = np.flatnonzero(reached & (hops < 0))
            if not len(frontier):
                break
            hops[frontier] = hop
        return hops

    def descend(self, start: Node, hops: NDArray[np.int32]) -> Iterator[GraphPath]:
        """The shortest paths from `start` down a result of `distances`."""
        waiting: list[tuple[int, ...]] = [(self.number(start),)] if hops[self.number(start)] >= 0 else []
        while waiting:
            walked = waiting.pop()
            here = walked[-1]
            if hops[here] == 0:
                yield self._path([self.at(number) for number in walked])
                continue
            around = self.ends[self.offsets[here] : self.offsets[here + 1]]
            nearer = np.unique(around[hops[around] == hops[here] - 1])
            waiting.extend((*walked, number) for number in nearer[::-1].tolist())

    def _path(self, nodes: Sequence[Node]) -> GraphPath:
        edges = (
            min(self.edges_between(start, end), key=lambda edge: kind_of(edge.relation) == "negative")
            for start, end in pairwise(nodes)
        )
        return GraphPath(nodes=tuple(nodes), edges=tuple(edges))


def load_graph(path: str | Path) -> Graph:
    """Open a kg.csv or kg.csv.gz. The first time, it is read into arrays in the cache folder."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise InputError(f"{path}: no such graph file. Give PrimeKG's kg.csv; `kgtrace fetch primekg` downloads it.")
    digest = remembered_digest(file)
    return cached(
        cache_folder("graphs") / f"{GRAPH_FORMAT}-{digest[:24]}",
        lambda folder: build_arrays(file, folder),
        lambda folder: Graph(folder, digest),
        pl.exceptions.PolarsError,
        notice=f"Reading {file.name} into the cache (once)." if file.stat().st_size > 5_000_000 else None,
    )

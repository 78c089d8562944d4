"""How near a code's nodes lie to each target in the graph, and which part of its hierarchy they are in."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from kgtrace.evidence.paths import HUB_EXPONENT, Reach, strength
from kgtrace.graph.relations import Kind, kind_of
from kgtrace.graph.store import Graph
from kgtrace.metrics.scores import Floats
from kgtrace.risk.histories import Sparse
from kgtrace.schema import Node

GRAPH_TIES = ("best path", "hierarchy walk", "shared genes", "shared features")
_FAMILY: set[Kind] = {"hierarchy", "subtype"}
_WALK_STEPS, _WALK_ON = 6, 0.8
# A node that the walk reaches with a chance of 1 in this many is taken to be near.
_NEAR = 3000
_FAINT = 0.05
Nodes = Sequence[Sequence[Node]]


class GraphTies:
    """No measure here crosses a contraindication or an absent phenotype."""

    def __init__(self, graph: Graph, placed: Nodes, reach: Callable[[Sequence[Node]], Reach]) -> None:
        self._graph, self._reaches = graph, list(map(reach, placed))
        targets = self._rows(placed)
        self._profiles = self._profiles_of(targets)
        at, self._walked = _shares(targets), targets * 0
        for _ in range(_WALK_STEPS):
            at = _WALK_ON * self._step(at, _FAMILY, leaving=1)
            self._walked = self._walked + at

    def ties(self, nodes: Nodes) -> Floats:
        """Codes by targets by `GRAPH_TIES`, each from 0 to about 1."""
        rows = self._rows(nodes)
        best = [[max(map(strength, reach.best_of(some)), default=0) for reach in self._reaches] for some in nodes]
        walk = np.log1p(_NEAR * (_shares(rows) @ self._walked.T).toarray()) / 4
        pairs = zip(self._profiles_of(rows), self._profiles, strict=True)
        shared = (np.sqrt((ours @ theirs.T).toarray()) for ours, theirs in pairs)
        return np.stack([np.reshape(best, walk.shape), walk, *shared], axis=-1)

    def families(self, nodes: Nodes) -> list[dict[str, float]]:
        """Each code's nodes and their near relatives, by id. Related codes share them, and so share weights."""
        rows = self._rows(nodes)
        near = self._spread(rows)
        family, ids = _unit(rows + near + self._spread(near)), self._graph.table["id"]
        family = csr_array(family * (family > _FAINT))
        family.eliminate_zeros()
        spans = (slice(*family.indptr[row : row + 2]) for row in range(len(nodes)))
        return [dict(zip(ids.gather(family.indices[span]), family.data[span], strict=True)) for span in spans]

    def _profiles_of(self, rows: Sparse) -> list[Sparse]:
        """The genes and the features of these nodes and their relatives, with less weight on the common ones."""
        family = rows + self._spread(rows)
        genes = self._step(family, {"gene"}, arriving=HUB_EXPONENT)
        return [_unit(genes), _unit(rows + self._step(family, {"feature"}, arriving=HUB_EXPONENT))]

    def _spread(self, rows: Sparse) -> Sparse:
        return self._step(rows, _FAMILY, leaving=0.5, arriving=0.5)

    def _step(self, rows: Sparse, kinds: Collection[Kind], leaving: float = 0, arriving: float = 0) -> Sparse:
        """One hop. An edge is weighed down by these powers of the degrees of its two ends."""
        graph, starts = self._graph, np.unique(rows.indices).astype(np.int64)
        which, ends = graph.around(starts, np.array([kind_of(edge.relation) in kinds for edge in graph.edge_kinds]))
        weights = np.bincount(which)[which] ** -float(leaving)
        if arriving:
            reached, back = np.unique(ends, return_inverse=True)
            weights *= graph.degrees_in(reached, kinds)[back] ** -arriving
        return csr_array(rows @ csr_array((weights, (starts[which], ends)), shape=(len(graph), len(graph))))

    def _rows(self, nodes: Nodes) -> Sparse:
        cells = [
            (row, self._graph.number(node)) for row, some in enumerate(nodes) for node in some if node.id in self._graph
        ]
        rows, columns = np.array(cells, int).reshape(-1, 2).T
        return csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(nodes), len(self._graph)))


def _shares(rows: Sparse) -> Sparse:
    return csr_array(diags_array(1 / np.maximum(rows.sum(axis=1), 1)) @ rows)


def _unit(rows: Sparse) -> Sparse:
    return csr_array(diags_array(((rows * rows).sum(axis=1) + 1e-9) ** -0.5) @ rows)

"""All shortest paths from many sources to one target, by a search that grows from both sides.

The side with fewer edges to read grows next, so a hub's neighbourhood is seldom read whole.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from kgtrace.graph.contents import Numbers, Store, distinct, spans

_BLOCK = 1 << 16
Steps = tuple[Numbers, Numbers]


class ShortestPaths:
    """The steps that lie on a shortest path from any of `sources` to the nearest of `targets`."""

    def __init__(self, store: Store, sources: Numbers, targets: Numbers, max_hops: int) -> None:
        self._store, self._size = store, len(store.degrees)
        self._hops: dict[int, int] = {}
        keys = [starts * self._size + ends for starts, ends in self._search(np.unique(sources), targets, max_hops)]
        self._starts, self._ends = np.divmod(distinct(np.concatenate([sources[:0], *keys])), self._size)

    def hops(self, source: int) -> int | None:
        """None where there is no path within `max_hops`."""
        return self._hops.get(source)

    def count(self, source: int) -> int:
        """Exact however large, and without making the paths."""
        if source not in self._hops:
            return 0
        nodes, counts = np.array([source]), np.array([1], object)
        for _ in range(self._hops[source]):
            which, ends = self._next(nodes)
            order = np.argsort(ends, kind="stable")
            nodes, first = np.unique(ends[order], return_index=True)
            counts = np.add.reduceat(counts[which[order]], first)
        return int(counts.sum())

    def blocks(self, source: int) -> Iterator[Numbers]:
        """The paths as rows of node numbers, in order. They come a block at a time, as there can be billions."""
        waiting = [np.array([[source]], np.int64)] if source in self._hops else []
        while waiting:
            walked = waiting.pop()
            if walked.shape[1] > self._hops[source]:
                yield walked
                continue
            first, counts = self._runs(walked[:, -1])
            if len(walked) > 1 and counts.sum() > _BLOCK:
                waiting += [walked[len(walked) // 2 :], walked[: len(walked) // 2]]
                continue
            which, places = spans(first, counts)
            waiting.append(np.column_stack([walked[which], self._ends[places]]))

    def _runs(self, nodes: Numbers) -> Steps:
        first = np.searchsorted(self._starts, nodes)
        return first, np.searchsorted(self._starts, nodes, "right") - first

    def _next(self, nodes: Numbers) -> Steps:
        which, places = spans(*self._runs(nodes))
        return which, self._ends[places]

    def _search(self, waiting: Numbers, targets: Numbers, max_hops: int) -> list[Steps]:
        """Each round adds a hop to one side, and so settles the sources that are just that far away."""
        degrees, rim = self._store.degrees, np.unique(targets)
        inside = self._marked(rim)
        self._hops.update(dict.fromkeys(waiting[inside[waiting]].tolist(), 0))
        waiting = waiting[~inside[waiting]]
        rings: list[Steps] = []
        found: list[Steps] = []
        needed, depth = self._marked(rim[:0]), 0
        layers: list[Steps] = []
        front, seen = waiting, self._marked(waiting)
        for hops in range(1, max_hops + 1):
            while len(layers) < depth:
                front = self._grow(front, seen, layers)
            if not (len(front) and len(rim)):
                break
            if degrees[rim].sum() <= degrees[front].sum():
                rim = self._grow(rim, inside, rings)
            else:
                front, depth = self._grow(front, seen, layers), depth + 1
            arrives = self._marked(front[inside[front]])
            needed |= arrives
            for starts, ends in reversed(layers):
                keep = arrives[ends]
                found.append((starts[keep], ends[keep]))
                arrives = self._marked(starts[keep])
            if arrives[waiting].any():
                self._hops.update(dict.fromkeys(waiting[arrives[waiting]].tolist(), hops))
                # The settled sources may have hidden nodes from the others, so those set out afresh.
                front = waiting = waiting[~arrives[waiting]]
                layers, seen = [], self._marked(waiting)
        for nearer, further in reversed(rings):
            keep = needed[further]
            found.append((further[keep], nearer[keep]))
            needed[nearer[keep]] = True
        return found

    def _grow(self, front: Numbers, seen: NDArray[np.bool_], layers: list[Steps]) -> Numbers:
        """Add the steps from `front` to unseen nodes to `layers`, and give those nodes."""
        which, ends, _ = self._store.edges_from(front)
        fresh = ~seen[ends]
        layers.append((front[which[fresh]], ends[fresh]))
        reached = np.flatnonzero(self._marked(layers[-1][1]))
        seen[reached] = True
        return reached

    def _marked(self, numbers: Numbers) -> NDArray[np.bool_]:
        marks = np.zeros(self._size, bool)
        marks[numbers] = True
        return marks

"""Good paths from any condition to one target, ranked by what their relations mean and by their hubs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from kgtrace.evidence.lexicon import Lexicon
from kgtrace.evidence.words import QUALIFIERS, stems
from kgtrace.graph.relations import CONDITION_TYPES, Kind, kind_of
from kgtrace.graph.store import Numbers
from kgtrace.schema import Edge, GraphPath, Node, Route

# A strong path is offered unasked. A weak one is given only to a model that asks about its start.
STRONG = 0.3
WEAK = 0.08
HUB_EXPONENT = 0.4
LARGEST_FAMILY = 40
_KEPT_A_SOURCE = 8
_GENERALISING = 0.9

# A move is an edge walked towards the target: its kind, and whether it is walked forwards.
# For a feature, forwards is from the disease to the phenotype.
Move = tuple[Kind, bool | None]
_KIN: Move = ("hierarchy", None)
_UP: Move = ("subtype", True)
_DOWN: Move = ("subtype", False)
_HAS: Move = ("feature", True)
_IN: Move = ("feature", False)
_LEADS: Move = ("risk", True)

# The only walks that count. None crosses a contraindication or an absent phenotype, or runs against a cause.
_WALKS: dict[tuple[Move, ...], float] = {
    (_LEADS,): 1.0,
    (_KIN,): 0.9,
    (_UP,): 0.9,
    (_DOWN,): 0.8,
    (_HAS,): 0.7,
    (_IN,): 0.6,
    (("other", None),): 0.3,
    (_LEADS, _UP): 0.9,
    (_LEADS, _DOWN): 0.7,
    (_LEADS, _LEADS): 0.6,
    (_KIN, _KIN): 0.5,
    (_KIN, _HAS): 0.4,
    (_HAS, _KIN): 0.4,
    (_KIN, _IN): 0.4,
    (_IN, _KIN): 0.4,
    (_HAS, _IN): 0.35,
}
# One shared gene or drug says little, so these weigh by how much of both sets is shared, shrunk for
# small sets. Such a path is never strong.
_SHARED: dict[Kind, float] = {"treatment": 0.5, "gene": 0.5}
_SMALL_SET = 30
_CATCH_ALL = re.compile(
    r"(?i)abnormal|^(obsolete|increased|decreased)|inheritance$|\bonset$|susceptibility|^(disease|disorder)\b"
    r"|\b(mendelian|syndromic|genetic|rare|inherited|hereditary|heritable|familial|autosomal|system|tissue)\b"
    r"|^(sporadic|variable expressivity|incomplete penetrance)$"
)
_ORGAN = re.compile(r"\w+( system| tract)? (disease|disorder)")


def strength(route: Route) -> float:
    return route.score or 0.0


@dataclass(frozen=True)
class _Walks:
    """Walks of one shape. Row `i` of `nodes` is a walk from its source to the target."""

    moves: tuple[Move, ...]
    nodes: Numbers
    scores: NDArray[np.float64]


class Reach:
    """Every good way into one target, found once by walking out from it."""

    def __init__(self, lexicon: Lexicon, targets: Sequence[Node]) -> None:
        graph = lexicon.graph
        self._lexicon, self._graph, self.targets = lexicon, graph, tuple(targets)
        self._bridges: dict[str, bool] = {}
        self._ends = np.array([graph.number(node) for node in targets], np.int64)
        self._kinds = np.array([kind_of(edge.relation) for edge in graph.edge_kinds])
        self._routes: dict[str, list[Route]] = {}

    def routes(self, source: Node) -> list[Route]:
        """Good paths from a node to the target, the best first. Often there is none."""
        if source.id not in self._routes:
            starts = source not in self.targets and not self._is_whole_organ(source)
            found = [*self._direct(source), *self._by_broader(source)] if starts else []
            distinct = {route.path.nodes: route for route in sorted(found, key=strength)}
            self._routes[source.id] = sorted(distinct.values(), key=strength, reverse=True)
        return self._routes[source.id]

    def best_of(self, sources: Sequence[Node]) -> list[Route]:
        return sorted((route for node in sources for route in self.routes(node)), key=strength, reverse=True)

    def sources(self) -> list[Node]:
        """The conditions that have a good path of their own, the best first."""
        best = sorted(self._by_source, key=lambda number: (-self._by_source[number][0][0], number))
        return [node for node in map(self._graph.at, best) if node.type in CONDITION_TYPES and self.routes(node)]

    def _direct(self, source: Node) -> list[Route]:
        routes = []
        for score, moves, numbers in self._by_source.get(self._graph.number(source), ()):
            nodes = tuple(map(self._graph.at, numbers))
            edges = [self._edge(*pair, move) for pair, move in zip(pairwise(nodes), moves, strict=True)]
            if all(edges):
                routes.append(Route(path=GraphPath(nodes=nodes, edges=edges), score=round(score, 3)))
        return routes

    def _by_broader(self, source: Node) -> list[Route]:
        """What holds for diabetes holds for type 2 diabetes, so that step up costs no hub penalty."""
        start, words = np.array([self._graph.number(source)]), stems(source.name)
        routes = []
        for move in (_UP, _KIN):
            back = (move[0], None if move[1] is None else not move[1])
            for broader in map(self._graph.at, self._step(start, back)[1].tolist()):
                named = stems(broader.name) < words and words - stems(broader.name) <= QUALIFIERS
                if (move == _UP or named) and self._may_bridge(broader) and (edge := self._edge(source, broader, move)):
                    routes += [
                        Route(
                            path=GraphPath(nodes=(source, *onward.path.nodes), edges=(edge, *onward.path.edges)),
                            score=round(strength(onward) * _GENERALISING, 3),
                        )
                        for onward in self._direct(broader)
                        if source not in onward.path.nodes
                    ]
        return [route for route in routes if strength(route) >= WEAK]

    def _edge(self, start: Node, end: Node, move: Move) -> Edge | None:
        """None where the graph also denies the tie, as when a drug is both indicated and contraindicated."""
        edges = self._graph.edges_between(start, end)
        if any(kind_of(edge.relation) == "negative" for edge in edges):
            return None
        return next(e for e in edges if kind_of(e.relation) == move[0] and e.forward in (None, move[1]))

    @cached_property
    def _by_source(self) -> dict[int, list[tuple[float, tuple[Move, ...], list[int]]]]:
        found: dict[int, list[tuple[float, tuple[Move, ...], list[int]]]] = {}
        shapes = [self._walk(moves, weight) for moves, weight in _WALKS.items()]
        for walks in (*shapes, *(self._shared(kind, weight) for kind, weight in _SHARED.items())):
            good = walks.scores >= WEAK
            for score, numbers in zip(walks.scores[good].tolist(), walks.nodes[good].tolist(), strict=True):
                found.setdefault(numbers[0], []).append((score, walks.moves, numbers))
        for kept in found.values():
            kept.sort(key=lambda entry: -entry[0])
            del kept[_KEPT_A_SOURCE:]
        return found

    def _walk(self, moves: tuple[Move, ...], weight: float) -> _Walks:
        nodes, scores = self._ends[:, None], np.full(len(self._ends), weight)
        for number, move in enumerate(reversed(moves)):
            if number:
                middles = nodes[:, 0]
                allowed = np.array([self._may_bridge(self._graph.at(m)) for m in middles.tolist()], bool)
                degrees = self._graph.degrees_in(middles, {kind for kind, _ in moves})
                nodes, scores = nodes[allowed], (scores * degrees**-HUB_EXPONENT)[allowed]
            which, starts = self._step(nodes[:, 0], move)
            fresh = ~np.isin(starts, self._ends)
            nodes, scores = np.column_stack([starts, nodes[which]])[fresh], scores[which][fresh]
        return _Walks(moves, nodes, scores)

    def _shared(self, kind: Kind, weight: float) -> _Walks:
        move: Move = (kind, None)
        targets, middles = self._step(self._ends, move)
        middles, first = np.unique(middles, return_index=True)
        # The most particular gene or drug comes first, and so is the one that is shown.
        order = np.argsort(self._graph.degrees_in(middles, {kind}), kind="stable")
        middles, targets = middles[order], targets[first][order]
        which, starts = self._step(middles, move)
        sources, back, shared = np.unique(starts, return_inverse=True, return_counts=True)
        own = self._graph.degrees_in(sources, {kind})
        strengths = np.sqrt((shared - 1) / (np.sqrt(own * len(middles)) + _SMALL_SET))
        nodes = np.column_stack([starts, middles[which], self._ends[targets[which]]])
        fresh = ~np.isin(starts, self._ends)
        return _Walks((move, move), nodes[fresh], np.minimum(weight * strengths[back], STRONG - 0.01)[fresh])

    def _step(self, ends: Numbers, move: Move) -> tuple[Numbers, Numbers]:
        """The nodes from which this move leads to one of `ends`: which end (an index), and the node."""
        graph, (kind, forward) = self._graph, move
        fits = (self._kinds == kind) & np.array([e.forward is None or e.forward != forward for e in graph.edge_kinds])
        which, starts = graph.around(ends, fits)
        if kind == "feature":
            keep = (graph.table["type"].gather(starts) == "disease").to_numpy() == forward
            which, starts = which[keep], starts[keep]
        return which, starts

    def _may_bridge(self, node: Node) -> bool:
        """A condition that clinicians know: no catch-all, and no rare syndrome with its many features."""
        if node.id in self._bridges:
            return self._bridges[node.id]
        number = np.array([self._graph.number(node)])
        family = self._graph.degrees_in(number, {"hierarchy", "subtype"})[0]
        features = self._graph.degrees_in(number, {"feature"})[0] if node.type == "disease" else 0
        ties = family + self._graph.degrees_in(number, {"risk"})[0]
        plain = family <= LARGEST_FAMILY and features <= ties and not _CATCH_ALL.search(node.name)
        known = not self._is_whole_organ(node) and self._lexicon.is_everyday(node)
        return self._bridges.setdefault(node.id, bool(plain and known))

    def _is_whole_organ(self, node: Node) -> bool:
        """Such as "lung disease": true of a patient, and too broad to reason from."""
        number = np.array([self._graph.number(node)])
        return bool(_ORGAN.fullmatch(node.name) and self._graph.degrees_in(number, {"hierarchy"})[0] > 5)

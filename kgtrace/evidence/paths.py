"""Good paths from any condition to one target, ranked by what their relations mean and by their hubs."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from kgtrace.evidence.studies import best_first, fits, is_denied, is_reported, trust, walkable
from kgtrace.graph.curies import GROUP, OWN_PREFIX
from kgtrace.graph.relations import CONDITION_TYPES, Kind, kind_of, sense_of
from kgtrace.graph.store import Numbers
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.words import QUALIFIERS, stems
from kgtrace.schema import Edge, GraphPath, Node, Route

# A strong path is offered unasked. A weak one is given only to a model that asks about its start.
STRONG = 0.3
WEAK = 0.08
HUB_EXPONENT = 0.4
LARGEST_FAMILY = 40
_GENERALISING = 0.9
_PRESCRIBED, _FEW_USES = 0.7, 5

# PrimeKG made its groups from like names, and some wrongly: "hemoglobinopathy" holds acute myocardial infarction.
# So a group's parent or child counts in full only if their names have a word in common.
_UNLIKE_ITS_GROUP = 0.2

# A move is an edge walked towards the target: its kind, and whether it is walked as that kind runs (None: any way).
Move = tuple[Kind, bool | None]
_KIN: Move = ("hierarchy", None)
_UP: Move = ("subtype", True)
_DOWN: Move = ("subtype", False)
_HAS: Move = ("feature", True)
_IN: Move = ("feature", False)
_LEADS: Move = ("risk", True)
_TREATS: Move = ("treatment", None)
_GOES_WITH: Move = ("association", None)
_FAMILY = (_KIN, _UP, _DOWN)

# The only walks that count. None crosses a denial or a mode of inheritance, or runs against a cause.
# A relation whose meaning kgtrace does not know is never strong, and never part of a longer path.
_WALKS: dict[tuple[Move, ...], float] = {
    (_LEADS,): 1.0,
    (_KIN,): 0.9,
    (_UP,): 0.9,
    (_DOWN,): 0.8,
    (_HAS,): 0.7,
    (_IN,): 0.6,
    (_GOES_WITH,): 0.6,
    (("other", None),): 0.25,
    (_LEADS, _UP): 0.9,
    (_LEADS, _DOWN): 0.7,
    (_LEADS, _KIN): 0.7,
    (_LEADS, _LEADS): 0.6,
    (_LEADS, _HAS): 0.5,
    (_KIN, _LEADS): 0.4,
    **dict.fromkeys(product(_FAMILY, _FAMILY), 0.5),
    **dict.fromkeys(product(_FAMILY, (_HAS, _IN)), 0.4),
    **dict.fromkeys(product((_HAS, _IN), _FAMILY), 0.4),
    (_HAS, _IN): 0.35,
}
# One shared gene or drug says little, so these weigh by how much of both sets is shared, shrunk for
# small sets. Such a path is never strong.
_SHARED: dict[Kind, float] = {"treatment": 0.5, "gene": 0.5}
_SMALL_SET = 30
_INHERITANCE = re.compile(
    r"(?i)inheritance\b|\bpenetrance$|^(sporadic|variable expressivity|somatic (mutation|mosaicism))$"
    r"|^(autosomal|[xy].linked)( dominant| recessive)?$"
)
_CATCH_ALL = re.compile(
    r"(?i)abnormal|^(obsolete|increased|decreased)|\bonset$|susceptibility|^(disease|disorder)s?\b"
    r"|\b(mendelian|syndromic|genetic|rare|inherited|hereditary|heritable|familial|autosomal|system|tissue)\b"
    r"|^(all|(human|acute|chronic) disease|syndrome|symptom|phenotype|clinical (course|modifier|finding))$"
)
_ORGAN = re.compile(r"\w+( system| tract)? (disease|disorder)")
_OVER_SYSTEMS = "disease by anatomical system"


def strength(route: Route) -> float:
    return route.score or 0.0


def diverse(routes: Iterable[Route]) -> list[Route]:
    """Drops each route that repeats the bridge, or the kind of tie, of an earlier one."""
    kept, told = [], set[object]()
    for route in routes:
        if told.isdisjoint(story := _story(route.path.nodes, [kind_of(e.relation) for e in route.path.edges])):
            kept.append(route)
            told |= story
    return kept


def _story(nodes: Sequence[Node], kinds: Sequence[Kind]) -> set[object]:
    """What a path adds: its bridges; or that the tie is direct; and that some gene, or some drug, is shared.

    Nodes are known by their words, so that a disease and the phenotype of its name are one.
    """
    source, *middles, target = (stems(node.name) or node.id for node in nodes)
    bridges = set(middles) - {source, target}
    return {*(bridges or [(source, "direct")]), *((source, kind) for kind in kinds if kind in _SHARED)}


@dataclass(frozen=True)
class _Walks:
    """Walks of one shape. Row `i` of `nodes` is a walk from its source to the target."""

    moves: tuple[Move, ...]
    nodes: Numbers
    scores: NDArray[np.float64]


class Reach:
    """All good paths to one target, found once by searching outwards from it."""

    def __init__(self, lexicon: Lexicon, targets: Sequence[Node]) -> None:
        graph = lexicon.graph
        self._lexicon, self._graph, self.targets = lexicon, graph, tuple(targets)
        self._bridges: dict[str, bool] = {}
        self._ends = np.array([graph.number(node) for node in targets], np.int64)
        self._kinds = np.where(graph.tabulated, "", [kind_of(edge.relation) for edge in graph.edge_kinds])
        self._routes: dict[str, list[Route]] = {}
        self._directs: dict[str, list[Route]] = {}
        self._denied = set(graph.around(self._ends, self._kinds == "negative")[1].tolist())

    def routes(self, source: Node) -> list[Route]:
        """A few good paths from a node to the target, the best first and no two alike. Often there is none."""
        if source.id not in self._routes:
            found = [*self._direct(source), *self._by_broader(source)] if self._may_start(source) else []
            found += self._by_organ.get(source, ())
            self._routes[source.id] = diverse(sorted(found, key=strength, reverse=True))
        return self._routes[source.id]

    def best_of(self, sources: Sequence[Node]) -> list[Route]:
        return diverse(sorted((route for node in sources for route in self.routes(node)), key=strength, reverse=True))

    def of_drugs(self, drugs: Sequence[Node]) -> list[Route]:
        """A drug hints at what it treats: the target, or a condition next to it. The more uses it has, the less."""
        routes = []
        for drug in drugs:
            uses = self._step(np.array([self._graph.number(drug)]), _TREATS)[1]
            weight = _PRESCRIBED * max(len(set(uses.tolist())) / _FEW_USES, 1) ** -HUB_EXPONENT
            for use in map(self._graph.at, sorted(set(uses.tolist()))):
                if not (edge := self._edge(drug, use, _TREATS)):
                    continue
                if use in self.targets:
                    routes.append(Route(path=GraphPath(nodes=(drug, use), edges=(edge,)), score=round(weight, 3)))
                elif self._may_start(use) and self._may_bridge(use):
                    routes += [
                        Route(
                            path=GraphPath(nodes=(drug, *onward.path.nodes), edges=(edge, *onward.path.edges)),
                            score=round(weight * strength(onward), 3),
                        )
                        for onward in self._direct(use)
                        if len(onward.path.edges) == 1
                    ]
        return sorted((route for route in routes if strength(route) >= WEAK), key=strength, reverse=True)

    def sources(self) -> list[Node]:
        """The conditions that have a good path of their own, the best first."""
        best = sorted(self._by_source, key=lambda number: (-self._by_source[number][0][0], number))
        return [node for node in map(self._graph.at, best) if node.type in CONDITION_TYPES and self.routes(node)]

    def _may_start(self, source: Node) -> bool:
        """If the graph denies the direct tie, no indirect path is offered either."""
        barred = source in self.targets or self._is_whole_organ(source) or _is_inheritance(source)
        return not (barred or self._is_bare_word(source) or self._is_denied(source))

    def _is_bare_word(self, node: Node) -> bool:
        """A paper's word that no vocabulary has for a condition, such as "loss", which "blood loss" would link to."""
        is_word = node.id.startswith(OWN_PREFIX) and len(stems(node.name)) == 1
        return is_word and not self._lexicon.codes_for(node) and len(self._lexicon.twins(node)) == 1

    def _is_denied(self, source: Node) -> bool:
        return self._graph.number(source) in self._denied and is_denied(
            [edge for target in self.targets for edge in self._graph.edges_between(source, target)]
        )

    def _direct(self, source: Node) -> list[Route]:
        if source.id in self._directs:
            return self._directs[source.id]
        routes, told = [], set[object]()
        for score, moves, numbers in self._by_source.get(self._graph.number(source), ()):
            nodes = tuple(map(self._graph.at, numbers))
            if not told.isdisjoint(story := _story(nodes, [kind for kind, _ in moves])):
                continue
            edges = [self._edge(*pair, move) for pair, move in zip(pairwise(nodes), moves, strict=True)]
            if all(edges) and (trusted := score * math.prod(map(trust, filter(None, edges)))) >= WEAK:
                routes.append(Route(path=GraphPath(nodes=nodes, edges=edges), score=round(trusted, 3)))
                told |= story
        return self._directs.setdefault(source.id, routes)

    def _by_broader(self, source: Node) -> list[Route]:
        """What holds for diabetes holds for type 2 diabetes, so that step up costs no hub penalty."""
        start, words = np.array([self._graph.number(source)]), stems(source.name)
        routes = []
        for move, back in ((_UP, _DOWN), (_KIN, _KIN)):
            for broader in map(self._graph.at, self._step(start, back)[1].tolist()):
                named = stems(broader.name) < words and words - stems(broader.name) <= QUALIFIERS
                fit = (move == _UP or named) and self._may_bridge(broader) and self._may_start(broader)
                if fit and (edge := self._edge(source, broader, move)):
                    routes += [
                        Route(
                            path=GraphPath(nodes=(source, *onward.path.nodes), edges=(edge, *onward.path.edges)),
                            score=round(strength(onward) * _GENERALISING * trust(edge), 3),
                        )
                        for onward in self._direct(broader)
                        if source not in onward.path.nodes and (named or _passes_down(onward.path.edges[0]))
                    ]
        return [route for route in routes if strength(route) >= WEAK]

    @cached_property
    def _by_organ(self) -> dict[Node, list[Route]]:
        """A whole organ is too broad to reason from, unless a study of people with such diseases found the tie.

        That finding holds for the conditions under it: cardiovascular disease, so heart disease, so heart failure.
        """
        found: dict[Node, list[Route]] = {}
        tied = np.concatenate([self._step(self._ends, move)[1] for move in (_LEADS, _GOES_WITH)])
        for organ in filter(self._is_whole_organ, map(self._graph.at, np.unique(tied).tolist())):
            for route in self._direct(organ):
                if len(route.path.edges) > 1 or not is_reported(route.path.edges[0]) or self._is_denied(organ):
                    continue
                for path in self._under(route.path):
                    score = strength(route) * _GENERALISING * math.prod(map(trust, path.edges[:-1]))
                    found.setdefault(path.nodes[0], []).append(Route(path=path, score=round(score, 3)))
        return found

    def _under(self, path: GraphPath) -> Iterator[GraphPath]:
        """The path, led into from each condition under its first node, which is an organ or a system of organs."""
        organ = path.nodes[0]
        number = np.array([self._graph.number(organ)])
        family = [(self._graph.at(n), move) for move in (_UP, _KIN) for n in self._step(number, move)[1].tolist()]
        # PrimeKG does not say which of two organs holds the other, except that nothing but the root is over a system.
        is_system = any(node.name == _OVER_SYSTEMS for node, _ in family)
        for node, move in family:
            edge = self._edge(node, organ, move)
            if not edge or node in path.nodes or _CATCH_ALL.search(node.name):
                continue
            longer = GraphPath(nodes=(node, *path.nodes), edges=(edge, *path.edges))
            if self._may_start(node):
                yield longer
            elif len(path.edges) == 1 and (is_system or move == _UP) and self._is_whole_organ(node):
                yield from self._under(longer)

    def _edge(self, start: Node, end: Node, move: Move) -> Edge | None:
        """None where the graph also denies the tie, as when a drug is both indicated and contraindicated.

        An ontology that says which is the parent takes the place of PrimeKG's edge, which does not.
        """
        edges = walkable(self._graph.edges_between(start, end))
        kinds = {kind_of(edge.relation) for edge in edges if not is_reported(edge)}
        if is_denied(edges) or "inheritance" in kinds or (move == _KIN and "subtype" in kinds):
            return None
        kind, sense = move
        alike = (e for e in edges if kind_of(e.relation) == kind and (sense is None or sense_of(e) != (not sense)))
        return next(filter(fits, best_first(alike)), None)

    @cached_property
    def _by_source(self) -> dict[int, list[tuple[float, tuple[Move, ...], list[int]]]]:
        found: dict[int, list[tuple[float, tuple[Move, ...], list[int]]]] = {}
        if any(map(_is_inheritance, self.targets)):
            return found
        present = set(self._kinds)
        shapes = [self._walk(moves, weight) for moves, weight in _WALKS.items() if {k for k, _ in moves} <= present]
        for walks in (*shapes, *(self._shared(kind, weight) for kind, weight in _SHARED.items())):
            good = walks.scores >= WEAK
            for score, numbers in zip(walks.scores[good].tolist(), walks.nodes[good].tolist(), strict=True):
                trusted = score * self._trust(numbers, walks.moves)
                if trusted >= WEAK and len(set(numbers)) == len(numbers):
                    found.setdefault(numbers[0], []).append((trusted, walks.moves, numbers))
        for kept in found.values():
            kept.sort(key=lambda entry: -entry[0])
        return found

    def _trust(self, numbers: Sequence[int], moves: Sequence[Move]) -> float:
        kin = (map(self._graph.at, pair) for pair, move in zip(pairwise(numbers), moves, strict=True) if move == _KIN)
        doubts = sum(GROUP in a.id + b.id and (stems(a.name) - QUALIFIERS).isdisjoint(stems(b.name)) for a, b in kin)
        return _UNLIKE_ITS_GROUP**doubts

    def _walk(self, moves: tuple[Move, ...], weight: float) -> _Walks:
        nodes, scores = self._ends[:, None], np.full(len(self._ends), weight)
        for number, move in enumerate(reversed(moves)):
            if number:
                middles = nodes[:, 0]
                allowed = np.array([self._may_bridge(self._graph.at(m)) for m in middles.tolist()], bool)
                degrees = self._degrees_in(middles, {kind for kind, _ in moves})
                nodes, scores = nodes[allowed], (scores * degrees**-HUB_EXPONENT)[allowed]
            which, starts = self._step(nodes[:, 0], move)
            fresh = ~np.isin(starts, self._ends)
            nodes, scores = np.column_stack([starts, nodes[which]])[fresh], scores[which][fresh]
        return _Walks(moves, nodes, scores)

    def _shared(self, kind: Kind, weight: float) -> _Walks:
        move: Move = (kind, None)
        targets, middles = self._step(self._ends, move)
        things = ~self._graph.table["type"].gather(middles).is_in(CONDITION_TYPES).to_numpy()
        targets, (middles, first) = targets[things], np.unique(middles[things], return_index=True)
        # The most particular gene or drug comes first, and so is the one that is shown.
        order = np.argsort(self._degrees_in(middles, {kind}), kind="stable")
        middles, targets = middles[order], targets[first][order]
        which, starts = self._step(middles, move)
        sources, back, shared = np.unique(starts, return_inverse=True, return_counts=True)
        own = self._degrees_in(sources, {kind})
        strengths = np.sqrt((shared - 1) / (np.sqrt(own * len(middles)) + _SMALL_SET))
        nodes = np.column_stack([starts, middles[which], self._ends[targets[which]]])
        fresh = ~np.isin(starts, self._ends)
        return _Walks((move, move), nodes[fresh], np.minimum(weight * strengths[back], STRONG - 0.01)[fresh])

    def _step(self, ends: Numbers, move: Move) -> tuple[Numbers, Numbers]:
        """The nodes from which this move leads to one of `ends`: which end (an index), and the node."""
        graph, (kind, sense) = self._graph, move
        senses, of_kind = np.array([sense_of(edge) for edge in graph.edge_kinds]), self._kinds == kind
        if sense is None:
            return graph.around(ends, of_kind)
        # These edges are seen from the end, and so the other way round.
        which, starts = graph.around(ends, of_kind & (senses == (not sense)))
        if kind != "feature":
            return which, starts
        # PrimeKG's edges have no direction, so the types tell the disease from its feature.
        other, plain = graph.around(ends, of_kind & np.array([edge.forward is None for edge in graph.edge_kinds]))
        keep = (graph.table["type"].gather(plain) == "disease").to_numpy() == sense
        return np.concatenate([which, other[keep]]), np.concatenate([starts, plain[keep]])

    def _degrees_in(self, numbers: Numbers, kinds: Collection[Kind]) -> Numbers:
        """How many neighbours each node has by the edges of these kinds that may be walked."""
        return np.bincount(self._graph.around(numbers, np.isin(self._kinds, list(kinds)))[0], minlength=len(numbers))

    def _may_bridge(self, node: Node) -> bool:
        """A condition that clinicians know: no catch-all, and no rare syndrome with its many features."""
        if node.id in self._bridges:
            return self._bridges[node.id]
        number = np.array([self._graph.number(node)])
        family = self._degrees_in(number, {"hierarchy", "subtype"})[0]
        features = self._degrees_in(number, {"feature"})[0] if node.type == "disease" else 0
        ties = family + self._degrees_in(number, {"risk"})[0]
        empty = _CATCH_ALL.search(node.name) or _is_inheritance(node)
        plain = family <= LARGEST_FAMILY and features <= ties and not empty
        known = not self._is_whole_organ(node) and self._lexicon.is_everyday(node)
        return self._bridges.setdefault(node.id, bool(plain and known))

    def _is_whole_organ(self, node: Node) -> bool:
        """Such as "lung disease": true of a patient, and too broad to reason from."""
        number = np.array([self._graph.number(node)])
        return bool(_ORGAN.fullmatch(node.name) and self._degrees_in(number, {"hierarchy", "subtype"})[0] > 5)


def _is_inheritance(node: Node) -> bool:
    return bool(_INHERITANCE.search(node.name))


def _passes_down(edge: Edge) -> bool:
    """A parent's causes, features and parents are its child's too. Its other children are not."""
    kind = kind_of(edge.relation)
    return kind != "hierarchy" and (kind, sense_of(edge)) != _DOWN

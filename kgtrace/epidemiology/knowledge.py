"""All that some graphs say of who gets which disease: as a prior for the risk model, and as edges to cite."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
import polars as pl

from kgtrace.cohort.equivalents import images_of
from kgtrace.cohort.source import Code
from kgtrace.cohort.targets import Target
from kgtrace.epidemiology.code_sets import prefixes_of, size_of
from kgtrace.epidemiology.conditions import Condition, read_conditions
from kgtrace.epidemiology.known import Known
from kgtrace.epidemiology.pooling import Pool
from kgtrace.graph.contents import INCIDENCE
from kgtrace.graph.relations import sense_of
from kgtrace.graph.store import Graph, atlas
from kgtrace.linking.words import stems
from kgtrace.metrics.scores import Flags, Floats
from kgtrace.schema import GraphPath, Node

# A node stands for a code, or for a target, if it has this share of its cases; or some, and the target's name.
_MOSTLY, _MUCH, _SOME = 0.6, 0.3, 0.03
EffectsAfter = Callable[[Code], list[GraphPath]]


def no_effects(code: Code) -> list[GraphPath]:
    return []


def epidemiology_of(graph: Graph) -> "Epidemiology":
    """A graph's own effects and incidence, together with the atlas's."""
    has_own = any(graph.origins) or graph.table[INCIDENCE].is_not_null().any()
    return Epidemiology([graph, atlas()]) if has_own and not graph.is_atlas else _of_the_atlas()


@cache
def _of_the_atlas() -> "Epidemiology":
    return Epidemiology([atlas()])


class Epidemiology:
    """Nothing is read from the graphs until it is asked for. The sources that are `left_out` are never read."""

    def __init__(self, graphs: Sequence[Graph], left_out: Iterable[str] = ()) -> None:
        self.graphs, self.left_out = list({graph.digest: graph for graph in graphs}.values()), frozenset(left_out)
        self._holders: dict[Code, list[int]] = {}

    def without(self, sources: Iterable[str]) -> "Epidemiology":
        left_out = self.left_out.union(sources)
        return self if left_out == self.left_out else Epidemiology(self.graphs, left_out)

    @cached_property
    def read(self) -> tuple[list[Condition], pl.DataFrame]:
        """The conditions, and the effects among them."""
        return read_conditions(self.graphs, self.left_out)

    @cached_property
    def _pool(self) -> Pool:
        return Pool(*self.read)

    @cached_property
    def is_empty(self) -> bool:
        return not (self.graphs and any(condition.prefixes for condition in self.read[0]))

    def known(self, targets: Sequence[Target]) -> Known:
        if self.is_empty:
            return Known.nothing(len(targets))
        conditions, effects = self.read
        sources = {*effects["source"].unique(), *(each.source for c in conditions for each in c.incidence)}
        return replace(self._pool.known(list(map(prefixes_of, targets))), sources=tuple(sorted(sources)))

    def nodes_of(self, code: Code) -> list[Node]:
        """The conditions that a code is: named illnesses before categories, and the narrowest first."""
        found = [self.read[0][row] for row in self._conditions_of(code)]
        found.sort(key=lambda condition: (condition.is_category, sum(map(size_of, condition.prefixes))))
        return list(dict.fromkeys(condition.node for condition in found))

    def condition_of(self, disease: Target | str) -> Condition | None:
        """The one that best stands for a target, or that has a name. A named illness comes before a category."""
        if self.is_empty:
            return None
        conditions = self.read[0]
        if isinstance(disease, str):
            shares = np.array([stems(c.node.name) == stems(disease) and bool(c.prefixes) for c in conditions], float)
        else:
            shares = self._shares(prefixes_of(disease))
        rows = np.flatnonzero(shares > _MOSTLY).tolist()
        return conditions[min(rows, key=lambda row: (conditions[row].is_category, -shares[row]))] if rows else None

    def prefixes_of(self, disease: Target | str) -> list[str]:
        if isinstance(disease, Target):
            return prefixes_of(disease)
        return condition.prefixes if (condition := self.condition_of(disease)) else []

    def effects_on(self, disease: Target | str) -> EffectsAfter:
        """From a code to the edges that say how much likelier a target, or the condition of a name, then is."""
        if self.is_empty:
            return no_effects
        (conditions, effects), shares = self.read, self._shares(self.prefixes_of(disease))
        meant = _is_meant(conditions, shares, disease)
        is_end, rate_of = meant | (shares >= _MUCH), self._pool.parts.rate_of
        # A target of many illnesses has none with much of its cases. Those that lie within it then serve.
        for row in () if is_end.any() else np.flatnonzero(shares >= _SOME):
            is_end[row] = shares[row] * rate_of(self.prefixes_of(disease)) > _MOSTLY * rate_of(conditions[row].prefixes)
        pairs = effects.select("subject", "object").unique(maintain_order=True)
        ends = dict(pairs.filter(is_end[pairs["object"]]).group_by("subject").agg("object").rows())

        @cache
        def after(code: Code) -> list[GraphPath]:
            ties = [(a, b) for a in self._conditions_of(code) for b in ends.get(a, ())]
            ties = [(a, b) for a, b in ties if meant[b]] or ties
            return [
                GraphPath(nodes=(conditions[a].node, conditions[b].node), edges=(edge,))
                for a, b in sorted(ties, key=lambda tie: -shares[tie[1]])
                for edge in conditions[a].graph.edges_between(conditions[a].node, conditions[b].node)
                if edge.effect and sense_of(edge) and edge.source not in self.left_out
            ]

        return after

    def _conditions_of(self, code: Code) -> list[int]:
        if code not in self._holders:
            prefixes = [] if self.is_empty else images_of(code)
            self._holders[code] = np.flatnonzero(self._shares(prefixes) > _MOSTLY).tolist() if prefixes else []
        return self._holders[code]

    def _shares(self, prefixes: Sequence[str]) -> Floats:
        """For each condition, how much of these codes' cases it has."""
        shares: Floats = self._pool.members @ self._pool.parts.shares([prefixes]).toarray()[0]
        return shares


def _is_meant(conditions: Sequence[Condition], shares: Floats, disease: Target | str) -> Flags:
    """A code group may hold a second illness, as that of diabetes holds prediabetes. Its name tells which is meant."""
    names = list(map(stems, [disease] if isinstance(disease, str) else (disease.name, *disease.synonyms)))
    meant, named = np.zeros(len(conditions), bool), tuple[str, ...]()
    for row in np.flatnonzero(shares >= _SOME).tolist():
        own = stems(conditions[row].node.name)
        if any(name <= own for name in names if name):
            meant[row], named = True, (*named, *conditions[row].prefixes)
    for row in np.flatnonzero(shares >= _MUCH).tolist():
        meant[row] |= any(p.startswith(named) or any(n.startswith(p) for n in named) for p in conditions[row].prefixes)
    return meant

"""What is known of a target before any patient is seen, and how a code bears on it."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from kgtrace.cohort.targets import Target
from kgtrace.epidemiology.knowledge import EffectsAfter, no_effects
from kgtrace.evidence.breakdown import Code
from kgtrace.evidence.choices import Choice
from kgtrace.evidence.effects import best_effect, effect_of, holds_for
from kgtrace.evidence.ledger import identity
from kgtrace.evidence.paths import STRONG, Reach, strength
from kgtrace.evidence.studies import fitted, is_reported
from kgtrace.graph.relations import kind_of
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.titled_codes import in_icd
from kgtrace.linking.titles import ILLNESS_STATUSES
from kgtrace.linking.words import QUALIFIERS, Stems, stems
from kgtrace.schema import (
    CodeEvidence,
    Coding,
    Event,
    Level,
    Link,
    Node,
    Record,
    Role,
    Route,
)

_FAMILIAR = math.log1p(20)


def illness_of(node: Node) -> Stems:
    """The same for diabetes and type 2 diabetes, which a trace should not count twice."""
    return stems(node.name) - QUALIFIERS


def _is_shared(route: Route) -> bool:
    """Whether a path is only a gene or a drug that two diseases share, which says next to nothing of a risk."""
    return any(kind_of(edge.relation) in ("gene", "treatment") for edge in route.path.edges)


def is_from_a_paper(route: Route) -> bool:
    return strength(route) >= STRONG and any(map(is_reported, route.path.edges))


class Bearing(NamedTuple):
    """How a code bears on a target."""

    role: Role
    names_target: bool
    route: Route | None


@dataclass
class Topic:
    """A target, and what was chosen for it in the graph."""

    target: Target
    choice: Choice

    def is_named_by(self, code: Link | CodeEvidence) -> bool:
        return code.status in ILLNESS_STATUSES and any(node.id in self._placed for node in code.nodes)

    @cached_property
    def _placed(self) -> set[str]:
        return {node.id for node in self.choice.placed}


@dataclass
class Subject(Topic):
    """A target with all that is known of it before any patient is seen."""

    reach: Reach
    lexicon: Lexicon
    has_graph: bool = True
    effects: EffectsAfter = no_effects
    _bearings: dict[tuple[Coding, str, Level | None], Bearing] = field(default_factory=dict)
    _best_effects: dict[Hashable, Route | None] = field(default_factory=dict)

    def bearing(self, diagnosis: Event, link: Link) -> Bearing:
        """Worked out once a code, since a run has one link for each; and for a test, once a level."""
        key = (diagnosis.system, diagnosis.code, diagnosis.measured.level if diagnosis.measured else None)
        if key not in self._bearings:
            role = self.target.role_of(diagnosis.system, diagnosis.code, diagnosis.title)
            self._bearings[key] = Bearing(role, self.is_named_by(link), self._best_route(link))
        return self._bearings[key]

    def routes(self, diagnosis: Event, link: Link, record: Record) -> list[Route]:
        """What to cite for a code: its effect on the target, and a paper's finding or else the graph's best path."""
        role, names_target, route = self.bearing(diagnosis, link)
        if role == "target":
            return []
        code = in_icd((diagnosis.system, diagnosis.code), diagnosis.title)
        # Effects go by the code, so they give way where a user has said that it means something else.
        effect = None if link.method == "user" else self._effect(code, record)
        if effect and self.target.is_displaced_by(*code, diagnosis.title):
            return []
        route = None if names_target else fitted(route, record, self.lexicon.graph)
        if effect and route and (identity(route.path) == identity(effect.path) or not is_from_a_paper(route)):
            route = None
        return [found for found in (effect, route) if found]

    def _effect(self, code: Code, record: Record) -> Route | None:
        if not (paths := self.effects(code)):
            return None
        key = (code, *(holds_for(effect, record) for effect in map(effect_of, paths) if effect))
        if key not in self._best_effects:
            self._best_effects[key] = best_effect(paths, record)
        return self._best_effects[key]

    def _best_route(self, link: Link) -> Route | None:
        """From any of a code's nodes. A path chosen for the target beats the rest. A weak one needs a chosen node."""
        routes = routes_from(link, self.reach)
        if link.system == "drug":
            return next(iter(routes), None)
        routes = [route for route in routes if not _is_shared(route)]
        strong = max(map(strength, routes), default=0) >= STRONG
        preferred = [route for route in routes if route in self.choice.routes and (strength(route) >= STRONG) == strong]
        best = max(preferred or routes, key=strength, default=None)
        return best if best and (strong or self._is_chosen(best)) else None

    def _is_chosen(self, route: Route) -> bool:
        return any(illness_of(node) in self._chosen for node in route.path.nodes[:-1])

    @cached_property
    def worth_missing(self) -> list[Node]:
        """The chosen conditions whose absence says something: that a rare one is not coded says nothing."""
        worth: list[Node] = []
        for node in self.choice.nodes:
            best = self.reach.routes(node)[0]
            kinds = {kind_of(edge.relation) for edge in best.path.edges}
            # With no model to vouch for it, a tie must be strong, and not from one of PrimeKG's groups: some are wrong.
            vouched = self.choice.by_model or (strength(best) >= STRONG and not node.id.startswith("MONDO_grouped"))
            vouched &= not _is_shared(best)
            familiar = self.lexicon.familiarity(node) >= _FAMILIAR and "feature" not in kinds
            if vouched and (familiar or "risk" in kinds) and illness_of(node) not in map(illness_of, worth):
                worth.append(node)
        return worth

    @cached_property
    def _chosen(self) -> set[Stems]:
        return set(map(illness_of, self.choice.nodes))


def routes_from(link: Link, reach: Reach) -> list[Route]:
    """A code's paths to a target, the best first. What a relative had is no start: it is not the patient's own."""
    if link.system == "drug":
        return [route for route in reach.of_drugs(link.nodes) if strength(route) >= STRONG]
    return reach.best_of(link.nodes) if link.status in ("current", "history", "measurement") else []

"""The evidence that a case starts from, and its numbering as tools add to it."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from kgtrace.cohort.targets import Target
from kgtrace.epidemiology.knowledge import EffectsAfter, no_effects
from kgtrace.evidence.breakdown import FURTHER, SAME_SYSTEM, Code, Contribution, RiskBreakdown
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.choices import Choice
from kgtrace.evidence.effects import best_effect, effect_of, holds_for
from kgtrace.evidence.paths import STRONG, Reach, strength
from kgtrace.evidence.studies import fitted, is_reported
from kgtrace.graph.relations import kind_of
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.titled_codes import in_icd
from kgtrace.linking.titles import ILLNESS_STATUSES
from kgtrace.linking.words import QUALIFIERS, Stems, stems
from kgtrace.schema import (
    AbsentEvidence,
    CodeEvidence,
    Coding,
    Event,
    Evidence,
    Given,
    GraphPath,
    Item,
    Level,
    Link,
    Node,
    PathEvidence,
    Protocol,
    Record,
    Role,
    Route,
)

TARGET_CODES = 2
RELATED_CODES = 4
RISK_FACTORS = 5
FURTHER_FACTORS = 8
ROOM_FOR_WEAK = 2
CONTEXT_CODES = 4
ABSENT_NODES = 3
ABNORMAL_VALUES = 3
OPENING_CODES = 12
_NOT_NOW = 0.6
_FAMILIAR = math.log1p(20)
Routed = tuple[Event, Link, list[Route]]


def _illness(node: Node) -> Stems:
    """The same for diabetes and type 2 diabetes, which a trace should not count twice."""
    return stems(node.name) - QUALIFIERS


def _is_shared(route: Route) -> bool:
    """Whether a path is only a gene or a drug that two diseases share, which says next to nothing of a risk."""
    return any(kind_of(edge.relation) in ("gene", "treatment") for edge in route.path.edges)


def _is_from_a_paper(route: Route) -> bool:
    return strength(route) >= STRONG and any(map(is_reported, route.path.edges))


class Bearing(NamedTuple):
    """How a code bears on a target."""

    role: Role
    names_target: bool
    route: Route | None


@dataclass
class Subject:
    """A target with all that is known of it before any patient is seen."""

    target: Target
    reach: Reach
    choice: Choice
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
        if effect and route and (identity(route.path) == identity(effect.path) or not _is_from_a_paper(route)):
            route = None
        return [found for found in (effect, route) if found]

    def _effect(self, code: Code, record: Record) -> Route | None:
        if not (paths := self.effects(code)):
            return None
        key = (code, *(holds_for(effect, record) for effect in map(effect_of, paths) if effect))
        if key not in self._best_effects:
            self._best_effects[key] = best_effect(paths, record)
        return self._best_effects[key]

    def is_named_by(self, code: Link | CodeEvidence) -> bool:
        return code.status in ILLNESS_STATUSES and any(node.id in self._placed for node in code.nodes)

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
        return any(_illness(node) in self._chosen for node in route.path.nodes[:-1])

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
            if vouched and (familiar or "risk" in kinds) and _illness(node) not in map(_illness, worth):
                worth.append(node)
        return worth

    @cached_property
    def _placed(self) -> set[str]:
        return {node.id for node in self.choice.placed}

    @cached_property
    def _chosen(self) -> set[Stems]:
        return set(map(_illness, self.choice.nodes))


class Ledger:
    """Numbers evidence: C for a code, A for what is not coded, P for a path and R for a risk. An id keeps its meaning.

    `asked` lists every id that was asked for, again or anew. An `owner` keeps two patients' items apart.
    """

    def __init__(self, target: Target | None = None, evidence: Evidence | None = None) -> None:
        self._target = target
        self.items: dict[str, Item] = evidence.by_id() if evidence else {}
        self.asked: list[str] = []
        self._ids: dict[tuple[Hashable, Hashable], str] = {(None, identity(i)): i.id for i in self.items.values()}
        self._counts = Counter(item_id[0] for item_id in self.items)

    def number(self, letter: str, key: Hashable, owner: Hashable = None) -> str:
        if (owner, key) not in self._ids:
            self._counts[letter] += 1
            self._ids[owner, key] = f"{letter}{self._counts[letter]}"
        self.asked.append(self._ids[owner, key])
        return self.asked[-1]

    def code(self, diagnosis: Event, link: Link, part: Contribution | None = None, owner: Hashable = None) -> str:
        key = (diagnosis.system, diagnosis.code)
        if (item_id := self.number("C", key, owner)) not in self.items:
            self.items[item_id] = CodeEvidence(
                **diagnosis.__dict__,
                id=item_id,
                status=link.status,
                role=self._target.role_of(*key, diagnosis.title) if self._target else "other",
                node=link.node,
                other_nodes=link.other_nodes,
                contribution=part.value if part else None,
                artefact=part.artefact if part else None,
                comorbidity=part.comorbidity if part else None,
                illness=part.illness if part else None,
            )
        return item_id

    def absent(
        self, node: Node, *, is_target: bool = False, contribution: float | None = None, owner: Hashable = None
    ) -> str:
        if (item_id := self.number("A", node, owner)) not in self.items:
            self.items[item_id] = AbsentEvidence(id=item_id, node=node, is_target=is_target, contribution=contribution)
        return item_id

    def path(self, route: Route) -> str:
        nodes, edges = route.path.nodes, route.path.edges
        if (item_id := self.number("P", identity(route.path))) not in self.items:
            self.items[item_id] = PathEvidence(id=item_id, nodes=nodes, edges=edges, score=route.score)
        return item_id

    def path_from(self, code_id: str, route: Route) -> str:
        """An effect may start at a node of the atlas, to which the code has no link. The code is then given it."""
        code, start = self.items[code_id], route.path.nodes[0]
        assert isinstance(code, CodeEvidence)
        if effect_of(route.path) and start not in code.conditions:
            self.items[code_id] = code.model_copy(update={"conditions": (*code.conditions, start)})
        return self.path(route)

    def evidence(self) -> Evidence:
        items = self.items.values()
        return Evidence(
            codes=tuple(item for item in items if isinstance(item, CodeEvidence)),
            absent=tuple(item for item in items if isinstance(item, AbsentEvidence)),
            paths=tuple(item for item in items if isinstance(item, PathEvidence)),
        )


def identity(item: Item | GraphPath) -> Hashable:
    """The same for one item in two numberings. Two nodes may be joined by several relations."""
    if isinstance(item, GraphPath):
        return item.nodes, *((edge.relation, edge.forward, edge.source) for edge in item.edges)
    return (item.system, item.code) if isinstance(item, CodeEvidence) else item.node


def routes_from(link: Link, reach: Reach) -> list[Route]:
    """A code's paths to a target, the best first. What a relative had is no start: it is not the patient's own."""
    if link.system == "drug":
        return [route for route in reach.of_drugs(link.nodes) if strength(route) >= STRONG]
    return reach.best_of(link.nodes) if link.status in ("current", "history", "measurement") else []


def gather(
    chart: Chart, subject: Subject, protocol: Protocol, breakdown: RiskBreakdown | None = None
) -> tuple[Evidence, Given]:
    """The same for every model, so that two models can be compared on it."""
    ledger = Ledger(subject.target)
    if breakdown:
        _contributing(chart, subject, ledger, breakdown, with_paths=protocol == "patient")
        ledger.asked.clear()
    if protocol == "paper":
        _as_published(chart, subject, ledger)
    else:
        _for_patient(chart, subject, ledger)
    every, ids = chart.record.events, tuple(dict.fromkeys(ledger.asked))
    return ledger.evidence(), Given(opening=every[:OPENING_CODES], record_size=len(every), ids=ids)


def target_is_uncoded(chart: Chart, target: Target) -> bool:
    """False also where a code is too coarse to tell, or of a system that the target does not cover."""
    return target.label(chart.codes, chart.titles) is False


def _contributing(chart: Chart, subject: Subject, ledger: Ledger, breakdown: RiskBreakdown, with_paths: bool) -> None:
    """A path with no effect is a reason for a higher risk, so a code that lowers the risk is given none."""
    entries = {code: entry for code in breakdown.codes if (entry := chart.find(*code))}

    @cache
    def routes(code: Code) -> list[Route]:
        found = subject.routes(*entries[code], chart.record) if with_paths else []
        is_raising = breakdown.codes[code].value > 0
        return [route for route in found if effect_of(route.path) or (is_raising and strength(route) >= STRONG)]

    def is_supported(code: Code) -> bool:
        part = breakdown.codes[code]
        return part.artefact in ("replaces-target", "recodes-target") or any(
            not _goes_against(route, part.value) for route in routes(code)
        )

    largest = breakdown.largest(is_supported)
    for codes in largest:
        total = sum(breakdown.codes[code].value for code in codes)
        lead = max(codes, key=lambda code: max(map(strength, routes(code)), default=0))
        part = breakdown.codes[lead]
        if part.artefact in (None, "crowding") and any(_goes_against(route, total) for route in routes(lead)):
            part = part._replace(artefact="contradicted")
        code_id = ledger.code(*entries[lead], part)
        for route in routes(lead):
            ledger.path_from(code_id, route)
        for code in codes:
            ledger.code(*entries[code], breakdown.codes[code])
    named = {code for codes in largest for code in codes}
    told = {breakdown.codes[code].illness for code in named} - {None}
    factors = {code: found[0] for code in entries if (found := routes(code)) and _goes_against(found[0], -1)}
    further: dict[object, Code] = {}
    for code in sorted(factors.keys() - named, key=lambda code: (-strength(factors[code]), code)):
        if (illness := breakdown.codes[code].illness) not in told and len(further) < FURTHER_FACTORS:
            further.setdefault(illness or code, code)
    for code in further.values():
        code_id = ledger.code(*entries[code], Contribution(breakdown.codes[code].value, illness=FURTHER))
        ledger.path_from(code_id, factors[code])
    for code in breakdown.near({*named, *further.values()}):
        ledger.code(*entries[code], Contribution(breakdown.codes[code].value, illness=SAME_SYSTEM))
    if target_is_uncoded(chart, subject.target):
        ledger.absent(subject.choice.placed[0], is_target=True, contribution=breakdown.uncoded)


def _goes_against(route: Route, contribution: float) -> bool:
    effect = effect_of(route.path)
    return effect is not None and effect.direction == ("lowers" if contribution > 0 else "raises")


def _as_published(chart: Chart, subject: Subject, ledger: Ledger) -> None:
    for entry in chart.entries:
        ledger.code(*entry)
    if target_is_uncoded(chart, subject.target):
        ledger.absent(subject.choice.placed[0], is_target=True)
    for node in subject.choice.nodes:
        if chart.surely_lacks(node):
            ledger.absent(node)
    for route in subject.choice.routes:
        ledger.path(route)


def _for_patient(chart: Chart, subject: Subject, ledger: Ledger) -> None:
    by_role: dict[str, list[tuple[Event, Link]]] = defaultdict(list)
    routed = []
    for entry in chart.entries:
        role, names_target, _ = subject.bearing(*entry)
        by_role["naming" if role == "other" and names_target else role].append(entry)
        if role == "other" and not names_target and (routes := subject.routes(*entry, chart.record)):
            routed.append((*entry, routes))
    own = sorted(by_role["target"], key=lambda entry: (entry[0].when != "index", -entry[0].visits))
    for entry in (*own[:TARGET_CODES], *by_role["replaces-target"][:1]):
        ledger.code(*entry)
    if not own and target_is_uncoded(chart, subject.target):
        ledger.absent(subject.choice.placed[0], is_target=True)
    for entry in sorted(by_role["naming"], key=lambda entry: ILLNESS_STATUSES.index(entry[1].status))[:1]:
        ledger.code(*entry)
    related = _related(routed)
    for diagnosis, link, routes in related:
        code_id = ledger.code(diagnosis, link)
        for route in routes:
            ledger.path_from(code_id, route)
    for node in islice(filter(chart.surely_lacks, subject.worth_missing), ABSENT_NODES):
        ledger.absent(node)
    shown = {(diagnosis.system, diagnosis.code) for diagnosis, _, _ in related}
    # The first codes of a visit are the reasons for it.
    now = (entry for entry in by_role["other"] if _is_present(*entry) and (entry[0].system, entry[0].code) not in shown)
    for entry in list(islice(now, CONTEXT_CODES)) or ([] if own or related else chart.entries[:CONTEXT_CODES]):
        ledger.code(*entry)
    abnormal = (entry for entry in chart.entries if entry[0].measured and entry[0].measured.level in ("high", "low"))
    for entry in islice(abnormal, ABNORMAL_VALUES):
        ledger.code(*entry)


def _is_present(diagnosis: Event, link: Link) -> bool:
    return diagnosis.when == "index" and link.status == "current"


def _related(routed: list[Routed]) -> list[Routed]:
    """The codes with the best paths, no two of them through one node. Those with a known effect come first."""

    def rank(entry: Routed) -> tuple[bool, float]:
        diagnosis, link, (route, *_) = entry
        return not effect_of(route.path), -strength(route) * (1 if _is_present(diagnosis, link) else _NOT_NOW)

    related: list[Routed] = []
    used: set[Stems] = set()
    for entry in sorted(routed, key=rank):
        route, through = entry[2][0], {_illness(node) for route in entry[2] for node in route.path.nodes[:-1]}
        room = RISK_FACTORS if effect_of(route.path) else RELATED_CODES if strength(route) >= STRONG else ROOM_FOR_WEAK
        # Papers are few and were asked for, so the atlas does not crowd them out.
        papers = sum(any(map(_is_from_a_paper, routes)) for _, _, routes in related)
        has_room = len(related) < room or (papers < ROOM_FOR_WEAK and any(map(_is_from_a_paper, entry[2])))
        if used.isdisjoint(through) and has_room:
            related.append(entry)
            used |= through
    return related

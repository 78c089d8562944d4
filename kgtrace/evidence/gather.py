"""The evidence that a case starts from."""

from collections import defaultdict
from functools import cache
from itertools import islice

from kgtrace.cohort.targets import Target
from kgtrace.evidence.breakdown import FURTHER, SAME_SYSTEM, Code, Contribution, RiskBreakdown
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.effects import effect_of
from kgtrace.evidence.ledger import Ledger
from kgtrace.evidence.paths import STRONG, strength
from kgtrace.evidence.subject import Subject, illness_of, is_from_a_paper
from kgtrace.linking.titles import ILLNESS_STATUSES
from kgtrace.linking.words import Stems
from kgtrace.schema import (
    Event,
    Evidence,
    Given,
    Link,
    Protocol,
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
Routed = tuple[Event, Link, list[Route]]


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
        route, through = entry[2][0], {illness_of(node) for route in entry[2] for node in route.path.nodes[:-1]}
        room = RISK_FACTORS if effect_of(route.path) else RELATED_CODES if strength(route) >= STRONG else ROOM_FOR_WEAK
        # Papers are few and were asked for, so the atlas does not crowd them out.
        papers = sum(any(map(is_from_a_paper, routes)) for _, _, routes in related)
        has_room = len(related) < room or (papers < ROOM_FOR_WEAK and any(map(is_from_a_paper, entry[2])))
        if used.isdisjoint(through) and has_room:
            related.append(entry)
            used |= through
    return related

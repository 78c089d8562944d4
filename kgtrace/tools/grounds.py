"""What the record and the graph say of a disease, with no number. It is all there is where no model is fitted."""

from kgtrace.evidence.answers import Line
from kgtrace.evidence.effects import best_effect
from kgtrace.evidence.paths import STRONG, strength
from kgtrace.evidence.sentences import capitalised, say_coded, say_tie, say_uncoded
from kgtrace.evidence.studies import fitted
from kgtrace.evidence.subject import routes_from
from kgtrace.linking.titled_codes import in_icd
from kgtrace.schema import Link, Route
from kgtrace.tools.searching import entries_of
from kgtrace.tools.state import Disease, ToolState

_TIES, _WEAK_TIES = 4, 2


def having(state: ToolState, disease: Disease, *, of_risk: bool = False, most: int = 3) -> Line:
    """Whether it is there already, or would be new."""
    name, chart, definition = disease.name, state.patient.chart, disease.definition
    visits = chart.record.visits
    if own := state.codes_of(disease)[:most]:
        again = " So this is the chance that it is coded again, and not of a new onset." * of_risk
        text = f"{capitalised(name)} is already in the record: {' '.join(say_coded(d, visits) for d, _ in own)}{again}"
        return Line(text=text, cites=[state.code(*entry) for entry in own])
    if past := entries_of(state, disease, "past")[:most]:
        again = " The risk model counts a new code for it as a new onset all the same." * of_risk
        text = (
            f"{capitalised(name)} is in the record as a past illness: {' '.join(say_coded(d, visits) for d, _ in past)}"
        )
        return Line(text=text + again, cites=[state.code(*entry) for entry in past])
    unclear = definition.unclear_in(chart.record) if definition else None
    for found, link in chart.entries:
        if definition and definition.role_of(found.system, found.code, found.title) == "replaces-target":
            text = f"{say_coded(found, visits)} Coders use it in place of {name}, whose own code is not given."
            return Line(text=text, cites=[state.code(found, link)])
        if definition and found == unclear:
            why = definition.why_unknown(found.system, found.code, found.title)
            return Line(text=f"The record cannot show whether {name} is there: {why}.", cites=[state.code(found, link)])
    # A definition's codes settle it. A node alone does so only where no other code could stand for it.
    if not (definition or disease.code) and not all(map(chart.surely_lacks, disease.nodes[:1])):
        return Line(text=f"No code of the record is {name} itself, though a related or unlinked one might cover it.")
    text = say_uncoded(name, chart.record)
    return Line(text=f"{text[:-1]}, so it would be a new onset." if of_risk else text, cites=[state.absent(disease)])


def routes_of(state: ToolState, link: Link, disease: Disease) -> list[Route]:
    """As in a trace: drugs lead through what they treat, and a paper's finding must fit the patient."""
    routes = routes_from(link, state.reach(disease)) if disease.nodes else []
    record = state.current.record if state.current else None
    effect = (
        link.system
        and link.code
        and best_effect(state.effects(disease)(in_icd((link.system, link.code), link.title)), record)
    )
    if record:
        routes = [found for route in routes if (found := fitted(route, record, state.context.graph))]
    return [effect, *routes] if effect else routes


def best_route(state: ToolState, link: Link, disease: Disease) -> Route | None:
    return next(iter(routes_of(state, link, disease)), None)


def ties(state: ToolState, disease: Disease) -> list[Line]:
    if not disease.nodes:
        return [Line(text=f"The graph has no node for {disease.name}, and so no evidence on it.")]
    others = (entry for entry in state.patient.chart.entries if not disease.is_coded_by(*entry))
    routed = [(entry, route) for entry in others if (route := best_route(state, entry[1], disease))]
    routed.sort(key=lambda found: -strength(found[1]))
    shown = [found for found in routed if strength(found[1]) >= STRONG][:_TIES] or routed[:_WEAK_TIES]
    if not shown:
        return [Line(text=f"The graph has no good path from any of this patient's codes to {disease.name}.")]
    return [
        Line(text=f"The graph ties these codes to {disease.name}. A path is an association, and need be no cause:")
    ] + [
        Line(
            text=f"{say_coded(entry[0], state.patient.record.visits)} {say_tie(route.path, route.score)}",
            cites=[state.code(*entry), state.path(route)],
            bullet=True,
        )
        for entry, route in shown
    ]

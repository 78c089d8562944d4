"""The tool that says why a risk is as it is, and what speaks against it."""

from collections import defaultdict
from functools import cache
from itertools import islice
from typing import Literal

from pydantic import Field

from kgtrace.evidence.answers import Line
from kgtrace.evidence.breakdown import MOST_CODES, SMALLEST, Code, RiskBreakdown
from kgtrace.evidence.effects import best_effect, effect_of
from kgtrace.evidence.paths import STRONG, strength
from kgtrace.evidence.sentences import (
    beside_reference,
    capitalised,
    counted,
    listing,
    name_of,
    say_code,
    say_coded,
    say_contribution,
    say_factor,
    say_tie,
    say_visits,
    say_weight,
)
from kgtrace.schema import AbsentEvidence, CodeEvidence, GraphPath, Route, Trace
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.concepts import tests_named
from kgtrace.tools.grounds import best_route, having, ties
from kgtrace.tools.neighbors import neighborhood
from kgtrace.tools.risks import cite_risk, student_risk, thinness, why_no_number
from kgtrace.tools.searching import entries_of
from kgtrace.tools.state import Disease
from kgtrace.tools.tool import OfDisease, Result, Words, tool

_UNCODED_CAUSES = 3


class ExplainArguments(OfDisease):
    side: Literal["for", "against"] = Field("for", description="What raises the risk, or what lowers it.")
    factor: Words | None = Field(None, description="A condition, a test or `age`, whose part in the risk is asked for.")


@tool("Weighing the evidence")
async def explain(state: ChatState, asked: ExplainArguments) -> Result:
    """Why the patient's risk of a disease is as it is: the codes and graph paths for it, or against it."""
    disease, patient, sign = state.discuss(asked.disease), state.patient, 1 if asked.side == "for" else -1
    target = disease.target
    breakdown = state.resources.breakdowns(patient).get(target.key) if target else None
    trace = await state.student(patient, target, True) if state.student and target and not patient.died else None
    of_student = _student_steps(state, disease, trace, sign) if trace else []
    if not (target and breakdown):
        from_graph = ties(state, disease) if sign > 0 else _uncoded_causes(state, disease)
        return Result(
            lines=[
                *(of_student or [why_no_number(state, disease)]),
                having(state, disease),
                *from_graph,
                *thinness(state),
            ]
        )
    cite = cite_risk(state, target, breakdown)
    share = [_share(state, asked.factor, breakdown, cite)] if asked.factor else []
    reasons, does = _reasons(state, disease, breakdown, cite, sign), "raises" if sign > 0 else "lowers"
    chance = beside_reference(breakdown.risk, breakdown)
    lead = f"What {does} it most:" if reasons else f"Nothing in the record {does} it by much."
    lines = [*share, Line(text=f"The risk of {disease.name} is {chance}. {lead}", cites=[cite]), *reasons]
    if sign > 0 and not state.codes_of(disease):
        lines.append(having(state, disease, of_risk=True))
    if reasons:
        lines.append(Line(text="These are the model's weights, learnt from coding. They are no causes."))
    return Result(lines=[*lines, *of_student, *thinness(state)])


def _share(state: ChatState, factor: str, breakdown: RiskBreakdown, cite: str) -> Line:
    """It is ranked among the other illnesses, and the age."""
    chart, parts = state.patient.chart, breakdown.codes
    name, own = "the age", []
    if factor.lower() != "age":
        if tests := {test.code for test in tests_named(factor)}:
            name, own = factor, [entry for entry in chart.entries if entry[0].code in tests]
        else:
            disease = state.resources.diseases.in_records(factor)
            name, own = disease.name, entries_of(state, disease, "own", "past")
        if not own:
            return Line(text=f"{capitalised(name)} is not in what the model reads here, so it has no part in the risk.")
    codes = {(event.system, event.code) for event, _ in own} & parts.keys()
    value = sum(parts[code].value for code in codes) if own else breakdown.others["age"]
    rivals = defaultdict[object, float](float, {"age": breakdown.others["age"]} if own else {})
    for code in parts.keys() - codes:
        rivals[parts[code].illness or code] += parts[code].value
    larger = sum(other > value for other in rivals.values())
    place = (
        f"{counted(larger, 'other factor')} raise{'s' * (larger == 1)} it more."
        if larger
        else "No other factor raises it more."
    )
    place = place if value >= SMALLEST else "So it lowers the risk." if value <= -SMALLEST else "So it hardly counts."
    return Line(
        text=f"{capitalised(name)} multiplies the odds {say_factor(value)}. {place}",
        cites=[*(state.code(*e) for e in own), cite],
    )


def _reasons(state: ChatState, disease: Disease, breakdown: RiskBreakdown, cite: str, sign: int) -> list[Line]:
    found: list[tuple[float, Line]] = []
    record = state.patient.record
    entries = {code: entry for code in breakdown.codes if (entry := state.patient.chart.find(*code))}

    @cache
    def route_of(code: Code) -> Route | None:
        part = breakdown.codes[code]
        route = None if part.is_own or part.artefact else best_route(state, entries[code][1], disease)
        return route if route and strength(route) >= STRONG else None

    def weighed(code: Code) -> CodeEvidence:
        part = breakdown.codes[code]
        shown = {"contribution": part.value, "artefact": part.artefact, "comorbidity": part.comorbidity}
        return CodeEvidence(**entries[code][0].__dict__ | shown, id="")

    groups = breakdown.largest(lambda code: route_of(code) is not None)
    totals = [(sum(breakdown.codes[code].value for code in codes), codes) for codes in groups]
    for total, codes in sorted(totals, key=lambda group: -sign * group[0])[:MOST_CODES]:
        if sign * total < SMALLEST:
            break
        lead, *others = sorted(codes, key=lambda code: route_of(code) is None)
        (event, link), related = entries[lead], list(map(weighed, others))
        same = f" Of the same illness: {listing(list(map(say_code, related)))}." * bool(related)
        weight = say_contribution(weighed(lead), disease.name, related)
        text = f"{say_coded(event, record.visits, link.status)}{same} {weight}"
        cites = [*(state.code(*entries[code]) for code in (lead, *others)), cite]
        if route := route_of(lead):
            doubt = " Take that weight with care, since the graph ties the two together." * (sign < 0)
            if effect := effect_of(route.path):
                is_against = (effect.direction == "raises") != (sign > 0)
                doubt = " Take that weight with care, since it is against what is known." * is_against
            text, cites = f"{text}{doubt} {say_tie(route.path, route.score)}", [*cites, state.path(route)]
        found.append((total, Line(text=text, cites=cites, bullet=True)))
    if sign * breakdown.uncoded >= SMALLEST:
        absence = having(state, disease)
        text = f"{absence.text} {say_weight(breakdown.uncoded)}"
        found.append((breakdown.uncoded, Line(text=text, cites=[*absence.cites, cite], bullet=True)))
    length = "A first visit" if record.visits == 1 else f"A record of {record.visits} visits"
    about = {"age": record.age is not None and f"The age, {record.age},", "sex": record.sex and f"Being {record.sex}"}
    for name, words in (about | {"record length": length}).items():
        if words and sign * breakdown.others[name] >= SMALLEST:
            text = f"{words} multiplies the odds {say_factor(breakdown.others[name])}."
            found.append((breakdown.others[name], Line(text=text, cites=[cite], bullet=True)))
    return [line for _, line in sorted(found, key=lambda reason: -abs(reason[0]))]


def _uncoded_causes(state: ChatState, disease: Disease) -> list[Line]:
    if not disease.nodes:
        return []
    reach, lexicon = state.resources.context.reach(disease.nodes), state.resources.context.lexicon
    near = [node for node in reach.sources()[:40] if lexicon.is_everyday(node)]
    walks = [route for node in near if strength(route := reach.routes(node)[0]) >= STRONG]
    chart = state.patient.chart
    unmet = (route for route in _risk_factors(state, disease) or walks if chart.surely_lacks(route.path.nodes[0]))
    lacking = list(islice(unmet, _UNCODED_CAUSES))
    if not lacking:
        return [Line(text="The graph offers nothing else against it.")]
    nodes = [route.path.nodes[0] for route in lacking]
    names = list(map(name_of, nodes))
    cites = [state.absent(Disease(name, name, (node,))) for name, node in zip(names, nodes, strict=True)]
    cites += map(state.path, lacking)
    when = say_visits(state.patient.record)
    text = f"Tied to it in the graph, and not coded {when}: {listing(names)}."
    return [Line(text=text, cites=cites)]


def _risk_factors(state: ChatState, disease: Disease) -> list[Route]:
    """Those with an effect in the graph, the strongest first."""
    graph, end = state.context.graph, disease.nodes[0]
    if end.id not in graph or not graph.tabulated.any():
        return []
    before = neighborhood(graph, end, None, len(graph), "causes").neighbors
    turned = ((tie.node, tie.edge.model_copy(update={"forward": not tie.edge.forward})) for tie in before)
    paths = (GraphPath(nodes=(node, end), edges=(edge,)) for node, edge in turned)
    return [route for path in paths if (route := best_effect([path], state.patient.record))]


def _student_steps(state: ChatState, disease: Disease, trace: Trace, sign: int) -> list[Line]:
    lines, known = [student_risk(state, disease, trace)], trace.evidence.by_id()
    if trace.problems:
        return [*lines, Line(text="Its reasoning did not pass the verifier, and is not shown.")]
    for step in trace.steps:
        if step.direction == ("raises" if sign > 0 else "lowers"):
            cites = []
            for item in map(known.__getitem__, step.cites):
                if isinstance(item, CodeEvidence):
                    cites += [
                        state.code(*entry) for entry in [state.patient.chart.find(item.system, item.code)] if entry
                    ]
                elif isinstance(item, AbsentEvidence):
                    name = name_of(item.node)
                    cites.append(state.absent(disease if item.is_target else Disease(name, name, (item.node,))))
                else:
                    cites.append(state.path(Route(path=item, score=item.score)))
            lines.append(
                Line(text=f"{capitalised(step.direction)} it, says the student: {step.text}", cites=cites, bullet=True)
            )
    return lines

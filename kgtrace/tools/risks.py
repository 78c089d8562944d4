"""The tools that give risks: a patient's highest or lowest, and one disease's."""

from typing import Literal

import numpy as np
from pydantic import Field

from kgtrace.cohort.design import say_days
from kgtrace.cohort.targets import Target
from kgtrace.evidence.answers import Citation, Line
from kgtrace.evidence.breakdown import RiskBreakdown
from kgtrace.evidence.paths import STRONG, strength
from kgtrace.evidence.sentences import beside_reference, capitalised, counted, listing, percent, say_tie
from kgtrace.schema import Trace
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.grounds import best_route, having, ties
from kgtrace.tools.searching import entries_of
from kgtrace.tools.state import Disease
from kgtrace.tools.tool import Arguments, Limit, OfDisease, Result, tool

_SHOWN = 3
# Among fewer, a rank would say more about the sample than about the patient.
_FEWEST_PEERS = 10
_THIN_CODES, _THIN_FIRST_VISIT = 2, 4


class InTime(Arguments):
    days: int | None = Field(None, ge=0, description="The time that the user asked about, if any. 0 is the next visit.")


class Ranking(InTime):
    order: Literal["highest", "lowest"] = "highest"
    kind: Literal["new onset", "again"] | None = Field(None, description="Leave it out for both.")
    limit: Limit = _SHOWN


class RiskArguments(OfDisease, InTime):
    pass


def other_time(state: ChatState, asked: InTime) -> list[Line]:
    """A risk for one time says nothing of another, so none is given in its place."""
    if asked.days is None or state.resources.has_horizon(asked.days):
        return []
    wanted = f"within {say_days(asked.days)}" if asked.days else "at the next visit"
    return [Line(text=f"The model has no risk {wanted}, so I give no number. {meaning(state)}")]


def meaning(state: ChatState) -> str:
    return f"A risk is the chance that the disease is coded {state.resources.targets[0].condition}."


def why_no_number(state: ChatState, disease: Disease | None = None) -> Line:
    if state.current and state.current.died:
        return Line(text="This patient has died, and so gets no risk.")
    if state.resources.predictor is None:
        return Line(text="No risk model is loaded, so I give no number. Fit one with `kgtrace fit`, and pass --risk.")
    if disease and not disease.target:
        return Line(text=f"No model is fitted for {disease.name}, so I give no number.")
    reasons = state.resources.why_no_risk(state.patient, [disease.target] if disease and disease.target else None)
    return Line(text=f"I give no number, because {next(iter(reasons.values()), 'the changed record cannot tell')}.")


def unranked(state: ChatState) -> list[Line]:
    """A list of risks names the targets that it lacks, or they would pass for unlikely ones."""
    lacking: dict[str, list[str]] = {}
    for name, why in state.resources.why_no_risk(state.patient).items():
        lacking.setdefault(why, []).append(name)
    return [
        Line(text=f"There is no number for {listing(names, 'or')}, because {why}.") for why, names in lacking.items()
    ]


def thinness(state: ChatState) -> list[Line]:
    record = state.patient.record
    codes = len(record.events)
    if codes > (_THIN_FIRST_VISIT if record.visits == 1 else _THIN_CODES):
        return []
    size = f"{counted(codes, 'code')} in {counted(record.visits, 'visit')}"
    return [Line(text=f"The record is thin, with {size}. That is too little to say much about this patient.")]


def cite_risk(state: ChatState, target: Target, breakdown: RiskBreakdown) -> str:
    return state.risk(target, breakdown, state.patient.record, state.patient.id)


@tool("Ranking the risks")
async def top_risks(state: ChatState, asked: Ranking) -> Result:
    """What the patient is most, or least, at risk of."""
    if lines := other_time(state, asked):
        return Result(lines=lines)
    breakdowns = state.resources.breakdowns(state.patient)
    diseases = [state.resources.diseases.of_target(target.key) for target in state.resources.targets]
    if not breakdowns:
        return Result(
            lines=[why_no_number(state), *([] if state.patient.died else _most_tied(state, diseases)), *thinness(state)]
        )
    sign, most = (-1, "Most") if asked.order == "highest" else (1, "Least")
    ranked = sorted(
        ((d, d.target) for d in diseases if d.target and d.target.key in breakdowns),
        key=lambda e: sign * breakdowns[e[1].key].risk,
    )
    listed: list[str] = []
    for kind, heading in (
        ("new onset", f"{most} likely as a new onset:"),
        ("again", f"Already in the record, and {most.lower()} likely to be coded again:"),
    ):
        some = [(d, target) for d, target in ranked if bool(state.codes_of(d)) == (kind == "again")]
        some = some[: asked.limit] if asked.kind in (None, kind) else []
        lines += [Line(text=heading)] * bool(some)
        for disease, target in some:
            listed.append(disease.name)
            breakdown = breakdowns[target.key]
            text = f"{len(listed)}. {capitalised(disease.name)}: {beside_reference(breakdown.risk, breakdown)}."
            past = " It is in the record as history." * (kind != "again" and bool(entries_of(state, disease, "past")))
            lines.append(Line(text=text + past, cites=[cite_risk(state, target, breakdown)], bullet=True))
    state.listed, state.disease = tuple(listed), listed[0] if listed else state.disease
    closing = Line(text=f"{meaning(state)} Only the {len(diseases)} diseases with a fitted model are ranked.")
    lines = lines or [Line(text="No disease with a fitted model is of that kind for this patient.")]
    return Result(lines=[*lines, *unranked(state), closing, *thinness(state)])


def _most_tied(state: ChatState, diseases: list[Disease]) -> list[Line]:
    tied = []
    for disease in diseases:
        routes = [(entry, best_route(state, entry[1], disease)) for entry in state.patient.chart.entries]
        strong = [(entry, route) for entry, route in routes if route and strength(route) >= STRONG]
        if strong and not state.codes_of(disease):
            tied.append(
                (sum(strength(route) for _, route in strong), disease, max(strong, key=lambda e: strength(e[1])))
            )
    if not tied:
        return [Line(text="The graph has no strong path from this patient's codes to a target that is not yet coded.")]
    tied.sort(key=lambda found: -found[0])
    state.listed, state.disease = tuple(disease.name for _, disease, _ in tied[:_SHOWN]), tied[0][1].name
    return [
        Line(text="Of the targets that are not coded, the graph ties these most to the record. That ranks no risk:")
    ] + [
        Line(
            text=f"{capitalised(disease.name)}. {say_tie(route.path, route.score)}",
            cites=[state.code(*entry), state.path(route)],
            bullet=True,
        )
        for _, disease, (entry, route) in tied[:_SHOWN]
    ]


@tool("Working out the risk")
async def risk(state: ChatState, asked: RiskArguments) -> Result:
    """The patient's risk of one disease, beside that of like people and others in the cohort."""
    disease, patient = state.discuss(asked.disease), state.patient
    if (target := disease.target) and (lines := other_time(state, asked)):
        return Result(lines=lines)
    breakdown = state.resources.breakdowns(patient).get(target.key) if target else None
    trace = await state.student(patient, target, False) if state.student and target and not patient.died else None
    of_student = [student_risk(state, disease, trace)] if trace else []
    if not (target and breakdown):
        lead = of_student or [why_no_number(state, disease)]
        return Result(
            lines=[*lead, having(state, disease, of_risk=bool(trace)), *ties(state, disease), *thinness(state)]
        )
    assert state.resources.predictor
    cite, caveat = cite_risk(state, target, breakdown), state.resources.predictor.model.card.targets[target.key].caveat
    chance = beside_reference(breakdown.risk, breakdown)
    text = f"The risk that {disease.name} is coded, {target.condition}, is {chance}."
    return Result(
        lines=[
            Line(text=text, cites=[cite]),
            having(state, disease, of_risk=True),
            *_among_peers(state, disease, target, breakdown, cite),
            *of_student,
            *([Line(text=f"In the risk model, this disease {caveat}.")] if caveat else []),
            *thinness(state),
        ]
    )


def student_risk(state: ChatState, disease: Disease, trace: Trace) -> Line:
    assert trace.calibrated_probability is not None
    risk = beside_reference(trace.calibrated_probability, trace)
    text = f"The student puts the risk of {disease.name} at {risk}."
    source = f"{trace.model} gave Yes a probability of {trace.probability:.3f}, which its calibration turns into this."
    about = {"patient": state.patient.id, "nodes": disease.nodes, "risk": trace.calibrated_probability}
    citation = Citation.model_validate({"kind": "risk", "label": disease.name, "text": text, "source": source} | about)
    return Line(text=text, cites=[state.cite_risk(citation)])


def _among_peers(state: ChatState, disease: Disease, target: Target, breakdown: RiskBreakdown, cite: str) -> list[Line]:
    """Beside all patients, anyone who has the disease would rank high, which tells nothing."""
    if state.resources.cohort is None:
        return []
    standing, column, had = state.resources.standing, state.resources.column(target), bool(state.codes_of(disease))
    peers = (standing.had[:, column] == had) & ~np.isnan(standing.risks[:, column])
    if state.patient.position is not None:
        peers[standing.ids.index(state.patient.id)] = False
    risks = standing.risks[peers, column]
    if len(risks) < _FEWEST_PEERS:
        return [Line(text="The cohort has too few like patients to compare with.")]
    group = f"{len(risks):,} other living patients {'who have it coded' if had else 'in whom it is not coded'}"
    lower = int((risks < breakdown.risk - 1e-9).mean() * 100)
    text = (
        f"That is higher than for {lower}% of the cohort's {group}. Their median is {percent(float(np.median(risks)))}."
    )
    return [Line(text=text, cites=[cite])]

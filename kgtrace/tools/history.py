"""The tools that follow a patient from visit to visit: what has changed, and how a risk has moved."""

from pydantic import Field

from kgtrace.evidence.answers import Line
from kgtrace.evidence.sentences import capitalised, percent, say_code
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.risks import cite_risk, meaning, why_no_number
from kgtrace.tools.tool import Arguments, DiseaseName, OfDisease, Result, tool
from kgtrace.tools.what_if import MOVES, most_moved, say_move

_CODES_SHOWN, _VISITS_SHOWN = 12, 30


class ChangesArguments(Arguments):
    disease: DiseaseName | None = Field(None, description="Whose risk to show. Leave it out for those that moved most.")


@tool("Following the risk")
async def risk_over_time(state: ChatState, asked: OfDisease) -> Result:
    """The patient's risk of one disease as it stood at the end of each visit."""
    disease, patient, resources = state.discuss(asked.disease), state.patient, state.resources
    if not (disease.target and resources.predictor) or patient.died:
        return Result(lines=[why_no_number(state, disease)])
    known = resources.cohort.known_at(patient.position) if resources.cohort and patient.position is not None else []
    if len(known) < 2:
        return Result(lines=[Line(text="The record has a single visit, so there is nothing to compare it with.")])
    risks, lines, calendar = {}, [], state.calendar
    for visit, position in list(zip(calendar, known[::-1], strict=False))[-_VISITS_SHOWN:]:
        then = resources.at(patient.id, position)
        if (breakdown := resources.breakdowns(then).get(disease.target.key)) is None:
            why = resources.why_no_risk(then, [disease.target])[disease.name]
            lines.append(Line(text=f"{capitalised(str(visit))}: no number, because {why}.", bullet=True))
            continue
        risks[visit] = breakdown.risk, state.risk(disease.target, breakdown, then.record, patient.id, f", at {visit}")
        kind = "of being coded again" if breakdown.already_has else "as a new onset"
        text = f"{capitalised(str(visit))}: {percent(breakdown.risk)}, {kind}."
        lines.append(Line(text=text, cites=[risks[visit][1]], bullet=True))
    lead = []
    if all(visit in risks for visit in calendar[-2:]):
        (was, old), (now, new) = risks[calendar[-2]], risks[calendar[-1]]
        how = (
            "stayed at" if percent(was) == percent(now) else f"{'rose' if now > was else 'fell'} from {percent(was)} to"
        )
        top = max(risks, key=lambda visit: risks[visit][0])
        text = f"At the latest visit the risk of {disease.name} {how} {percent(now)}."
        text += f" Of these visits it is highest at {top}."
        lead, state.visits = [Line(text=text, cites=[old, new])], (top.number,)
    return Result(lines=[*lead, *lines, Line(text=f"{meaning(state)} Each is from the record as it stood then.")])


@tool("Comparing the visits")
async def changes(state: ChatState, asked: ChangesArguments) -> Result:
    """What has changed since the patient's last visit."""
    patient, resources = state.patient, state.resources
    known = resources.cohort.known_at(patient.position) if resources.cohort and patient.position is not None else []
    if len(known) < 2:
        return Result(lines=[Line(text="The record has a single visit, so there is nothing to compare it with.")])
    earlier = resources.at(patient.id, known[1])
    state.visits = (len(known),)
    then = {(found.system, found.code): found.when for found in earlier.record.events}
    now = [entry for entry in patient.chart.entries if 0 in entry[0].visits_ago]
    codes = {(found.system, found.code) for found, _ in now}
    dropped = [e for e in earlier.chart.entries if 0 in e[0].visits_ago and (e[0].system, e[0].code) not in codes]
    groups = {
        "New at this visit": [(e, patient) for e in now if (e[0].system, e[0].code) not in then],
        "Coded again, after a gap": [(e, patient) for e in now if then.get((e[0].system, e[0].code)) == "earlier"],
        "Coded at the last visit and not at this one, which need not mean that it has passed": [
            (kept, patient) if (kept := patient.chart.find(e[0].system, e[0].code)) else (e, earlier) for e in dropped
        ],
    }
    lines = []
    for heading, entries in groups.items():
        lines += [Line(text=f"{heading}:")] * bool(entries)
        lines += [
            Line(text=say_code(e[0]), cites=[state.code(*e, whose)], bullet=True) for e, whose in entries[:_CODES_SHOWN]
        ]
        lines += [Line(text=f"and {len(entries) - _CODES_SHOWN} more", bullet=True)] * (len(entries) > _CODES_SHOWN)
    lines = lines or [Line(text="This visit has the same codes as the last.")]
    before, after = resources.breakdowns(earlier), resources.breakdowns(patient)
    if not after:
        return Result(lines=[*lines, why_no_number(state)])
    if asked.disease:
        disease = state.discuss(asked.disease)
        moved = [target for target in [disease.target] if target and target.key in before.keys() & after.keys()]
        lines += [] if moved else [why_no_number(state, disease)]
    else:
        moved = most_moved(state, before, after)[:MOVES]
        lines.append(Line(text="The risks that moved most:" if moved else "No risk has moved by much."))
    for target in moved:
        old, new = before[target.key], after[target.key]
        both = [
            state.risk(target, old, earlier.record, patient.id, ", at the last visit"),
            cite_risk(state, target, new),
        ]
        lines.append(Line(text=say_move(target, old, new), cites=both, bullet=True))
    return Result(lines=lines)

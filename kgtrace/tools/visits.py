"""The tools that say who a patient is: their age, sex and visits, and a short summary."""

from collections.abc import Sequence
from itertools import pairwise

from pydantic import Field

from kgtrace.cohort.targets import built_in_targets, usual_diseases
from kgtrace.evidence.answers import Line
from kgtrace.evidence.sentences import capitalised, counted, listing, say_code
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.concepts import concepts, inexact_codes
from kgtrace.tools.periods import During, Visit
from kgtrace.tools.risks import top_risks
from kgtrace.tools.searching import entries_of
from kgtrace.tools.state import Disease
from kgtrace.tools.tool import Arguments, Result, tool

_VISITS_SHOWN, _CODES_SHOWN = 25, 4
# Their built-in targets are the only ones for these chronic illnesses.
_ALSO_CHRONIC = ("chronic-kidney-disease", "copd", "depression", "anxiety", "bipolar-disorder", "schizophrenia")
# These would name one code twice.
_COMPOSITE = ("cardiovascular-event", "venous-thromboembolism", "ischemic-stroke", "hemorrhagic-stroke", "angina")
_NARROWER = {
    "diabetes": ("type-1-diabetes", "type-2-diabetes"),
    "inflammatory-bowel-disease": ("crohns-disease", "ulcerative-colitis"),
    "dementia": ("alzheimers-disease",),
}


class VisitsArguments(During):
    longest: bool = Field(False, description="Only the longest of them.")


def who(state: ChatState) -> Line:
    patient, calendar = state.patient, state.calendar
    record = patient.record
    age = "The age is not recorded" if record.age is None else f"Age {record.age} at the end of the record"
    span = f", from {calendar[0].start} to {calendar[-1].end}" if calendar and calendar[0].start else ""
    death = "A death is recorded." if patient.died else "No death is recorded."
    return Line(
        text=f"{age}; {record.sex or 'the sex is not recorded'}. {counted(len(calendar), 'visit')}{span}. {death}"
    )


def _line(state: ChatState, visit: Visit, calendar: Sequence[Visit], is_alone: bool) -> Line:
    before = calendar[visit.number - 2].end if visit.number > 1 else None
    facts = [f"age {visit.age}"] * (visit.age is not None) + [f"it lasted {counted(visit.days, 'day')}"] * bool(
        visit.days
    )
    if before and visit.start and visit.start >= before:
        facts.append(f"it began {counted((visit.start - before).days, 'day')} after the one before")
    if is_alone and visit.end and (later := calendar[visit.number :]) and later[0].start:
        facts.append(f"the next began {counted((later[0].start - visit.end).days, 'day')} after it")
    entry = state.patient.chart.find(*visit.first_code) if visit.first_code else None
    facts += [f"the diagnosis listed first is {say_code(entry[0])}"] if entry else []
    text = f"{capitalised(str(visit))}{': ' * bool(facts)}{'; '.join(facts)}."
    return Line(text=text, cites=[state.code(*entry)] if entry else [], bullet=True)


@tool("Reading the record")
async def person(state: ChatState, asked: Arguments) -> Result:
    """The patient's age and sex, how many visits there are, and whether a death is recorded."""
    return Result(lines=[who(state)])


@tool("Counting the visits")
async def visits(state: ChatState, asked: VisitsArguments) -> Result:
    """Count and list the patient's visits or admissions, with their dates, lengths and first-listed diagnoses."""
    calendar = state.calendar
    chosen, period = asked.among(calendar), asked.in_words(calendar)
    chosen = [max(chosen, key=lambda visit: visit.days)] if asked.longest and chosen else chosen
    state.visits = tuple(visit.number for visit in chosen)
    state.day = chosen[0].end if len(chosen) == 1 else None
    lines = (
        [] if asked.visits or asked.longest else [Line(text=f"The record has {counted(len(chosen), 'visit')}{period}.")]
    )
    if len(chosen) > 1 and (longest := max(chosen, key=lambda visit: visit.days)).days:
        total = counted(sum(visit.days for visit in chosen), "day")
        lines.append(
            Line(text=f"The longest is {longest}, with {counted(longest.days, 'day')}. In all they last {total}.")
        )
    gaps = [(b.start - a.end).days for a, b in pairwise(calendar) if b in chosen and a.end and b.start]
    if len(chosen) > 1 and gaps:
        lines.append(Line(text=f"Of them, {sum(gap <= 30 for gap in gaps)} began within 30 days of the visit before."))
    lines += [Line(text=f"The latest {_VISITS_SHOWN}:")] * (len(chosen) > _VISITS_SHOWN)
    return Result(
        lines=[*lines, *(_line(state, visit, calendar, len(chosen) == 1) for visit in chosen[-_VISITS_SHOWN:])]
    )


def _illnesses(state: ChatState) -> dict[str, dict[str, str]]:
    """Under each heading, the citation of each illness by its name."""
    usual = [*usual_diseases(), *(target for target in built_in_targets() if target.key in _ALSO_CHRONIC)]
    found = {}
    for target in (target for target in usual if target.key not in _COMPOSITE):
        disease = Disease(target.name, target.name, (), definition=target)
        own = [e for e in entries_of(state, disease, "own") if not e[0].code.startswith(inexact_codes(disease))]
        if some := own or entries_of(state, disease, "past"):
            found[target.key] = target, some, own and target.course != "acute"
    headed: dict[str, dict[str, str]] = {"Lasting illnesses": {}, "Acute or past": {}}
    for key, (target, own, is_lasting) in found.items():
        if not any(narrower in found for narrower in _NARROWER.get(key, ())):
            headed["Lasting illnesses" if is_lasting else "Acute or past"][target.name] = state.code(*own[0])
    named = {event for _, own, _ in found.values() for event, _ in own}
    cancers = [entry for entry in entries_of(state, concepts()["cancer"], "own") if entry[0] not in named]
    return headed | {"Other cancers": {say_code(entry[0]): state.code(*entry) for entry in cancers[:_CODES_SHOWN]}}


@tool("Summing up")
async def summary(state: ChatState, asked: Arguments) -> Result:
    """A short summary of the patient: who they are, their main illnesses, the latest visit and the highest risks."""
    entries, calendar = state.patient.chart.entries, state.calendar
    lines = [who(state)]
    for heading, some in _illnesses(state).items():
        if some:
            lines.append(Line(text=f"{heading}: {listing(sorted(some))}.", cites=[some[name] for name in sorted(some)]))
    diagnoses = [entry for entry in entries if entry[0].kind == "diagnosis"]
    lines.append(
        Line(
            text=f"These are usual diseases and cancers alone. The record has {len(diagnoses)} diagnosis codes in all."
        )
    )
    if latest := [entry for entry in diagnoses if 0 in entry[0].visits_ago][:_CODES_SHOWN]:
        text = f"The latest is {calendar[-1]}, which lists first {listing([say_code(event) for event, _ in latest])}."
        lines.append(Line(text=text, cites=[state.code(*entry) for entry in latest]))
        state.visits = (calendar[-1].number,)
    has_risks = state.resources.breakdowns(state.patient)
    return Result(lines=[*lines, *((await top_risks(state, {"kind": "new onset"})).lines if has_risks else ())])

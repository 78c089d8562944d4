"""The tools that read a patient's record, and place a phrase in it and in the graph.

A chart ends at the index visit, so nothing later can be read.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import Field

from kgtrace.cohort.codes import SHORTEST_CODE, clean_code
from kgtrace.cohort.equivalents import images_of
from kgtrace.evidence.answers import Line
from kgtrace.evidence.sentences import capitalised, counted, listing, name_of, say_code, say_coded, say_tie
from kgtrace.linking.linker import typed
from kgtrace.linking.titles import affirmed
from kgtrace.linking.words import stems
from kgtrace.schema import Event, Frozen, Kind, Link, System
from kgtrace.tools.concepts import inexact_codes
from kgtrace.tools.grounds import best_route, having
from kgtrace.tools.periods import During, Visit, say_visits
from kgtrace.tools.searching import Match, matcher
from kgtrace.tools.state import Disease, Patient, ToolState
from kgtrace.tools.tool import Arguments, Limit, Result, Words, tool

Listed = Literal["diagnoses", "drugs", "procedures", "family history"]
_KINDS: dict[Listed, Kind] = {"drugs": "drug", "procedures": "procedure"}
_OF_DRUGS = "A drug is recorded for a visit. That does not show its dose, its reason, or whether it is still taken."
_BESIDE_SHOWN = 6
_BESIDE: dict[Match, str] = {
    "family": "These codes are of a relative, and not of the patient:",
    "related": "These entries are related by their words or the graph, and are not its own codes:",
}


class RecordArguments(During):
    search: Words | None = Field(
        None, description="A condition, drug, class of drugs or procedure; words of a title; or the start of a code."
    )
    kind: Listed | None = Field(None, description="What to list, where there is no search.")
    only_new: bool = Field(False, description="Only what is first recorded in the period.")
    limit: Limit = 30


class LinkArguments(Arguments):
    text: Words = Field(description="A clinical phrase, or a code if `system` is given.")
    system: System | None = Field(None, description="The code's system. Leave it out for a phrase.")


class Entry(Frozen):
    diagnosis: Event
    link: Link


class RecordPage(Result):
    """`matches` counts the codes that fit the search, including those that `entries` had no room for."""

    age: int | None
    sex: str | None
    visits: int
    matches: int
    entries: tuple[Entry, ...]


class Linked(Link, Result):
    pass


def about(patient: Patient) -> str:
    record = patient.record
    facts = [record.age is not None and f"age {record.age}", record.sex, patient.died and "died"]
    facts += [counted(record.visits, "visit"), counted(len(record.events), "code")]
    who = "The patient as typed in" if patient.position is None else f"Patient {patient.id}"
    return f"{who}: {', '.join(fact for fact in facts if fact)}."


class _Found(NamedTuple):
    """`visits` are those of the period in question that have the entry."""

    event: Event
    link: Link
    visits: list[Visit]


@tool("Reading the record")
async def record(state: ToolState, asked: RecordArguments) -> RecordPage:
    """Whether and when a condition, drug or procedure is in the patient's record. Or list those of one kind."""
    patient, search = state.patient, asked.search
    disease = state.look_for(search) if search else None
    if disease:
        lines, found = _of_concept(state, disease, asked)
    else:
        lines, found = _of_words(state, search, asked) if search else _of_kind(state, asked)
    more = [Line(text=f"There are {len(found) - asked.limit} more. Ask for one by name, or for one visit.")]
    return RecordPage(
        lines=lines + more * (len(found) > asked.limit),
        **patient.record.model_dump(include={"age", "sex", "visits"}),
        matches=len(found),
        entries=[Entry(diagnosis=event, link=link) for event, link, _ in found[: asked.limit]],
    )


def _within(state: ToolState, entries: Sequence[tuple[Event, Link]], asked: RecordArguments) -> list[_Found]:
    calendar, found = state.calendar, []
    period = asked.among(calendar)
    # An illness is not new because the hospital has moved to another version of ICD.
    before = [
        e
        for e, _ in entries
        if asked.only_new and any(calendar[-1 - ago] not in period for ago in sorted(e.visits_ago)[-1:])
    ]
    had = {image for e in before if e.system == "icd9" for image in images_of((e.system, e.code))}
    for event, link in entries:
        every = [calendar[-1 - ago] for ago in sorted(event.visits_ago, reverse=True)]
        visits = [visit for visit in every if visit in period]
        if (visits or not asked.is_limited) and not (
            asked.only_new and (visits[:1] != every[:1] or (event.system == "icd10" and event.code in had))
        ):
            found.append(_Found(event, link, visits))
    return found


def _bullets(state: ToolState, found: Sequence[_Found]) -> list[Line]:
    lines = []
    for event, link, visits in found:
        first = [visit for visit in visits if visit.first_code == (event.system, event.code)]
        lead = f" It is listed first at {'that visit' if len(visits) == 1 else _numbers(first)}." if first else ""
        said = f"{say_code(event)}, at {say_visits(visits)}.{lead}" if visits else say_coded(event, len(state.calendar))
        lines.append(Line(text=said, cites=[state.code(event, link)], bullet=True))
    return lines


def _numbers(visits: Sequence[Visit]) -> str:
    return f"visit{'s' * (len(visits) > 1)} {listing([str(visit.number) for visit in visits])}"


def _span(state: ToolState, found: Sequence[_Found], asked: RecordArguments) -> str:
    visits = sorted({visit for each in found for visit in each.visits}, key=lambda visit: visit.number)
    state.visits, calendar = tuple(visit.number for visit in visits), state.calendar
    if not visits:
        return ""
    latest = "" if asked.is_limited or calendar[-1] in visits else f" It is not recorded at the latest, {calendar[-1]}."
    count = f"{len(visits)} of {len(asked.among(calendar))} visits"
    if len(visits) > 1:
        return f" at {count}: first at {visits[0]}, and last at {visits[-1]}.{latest}"
    return f" at {'' if asked.is_limited or len(calendar) == 1 else f'{count}: '}{visits[0]}.{latest}"


def _of_concept(state: ToolState, disease: Disease, asked: RecordArguments) -> tuple[list[Line], list[_Found]]:
    match, kinds = matcher(disease, state.context.lexicon), dict(disease.titles)
    read = {kind: state.entries(kind) for kind in ("diagnosis", "drug", "procedure") if kind in ("diagnosis", *kinds)}
    entries = list(dict.fromkeys([*(e for some in read.values() for e in some or ()), *state.patient.chart.entries]))
    hows = [match(event.system, event.code, event.title, link) for event, link in entries]
    hows = [how or (None if kinds else _by_words(e, disease.said)) for how, e in zip(hows, entries, strict=True)]
    ever = {how: [e for e, its in zip(entries, hows, strict=True) if its == how] for how in ("own", "past", *_BESIDE)}
    found = {how: _within(state, some, asked) for how, some in ever.items()}
    name, period = capitalised(disease.name), asked.in_words(state.calendar)
    unread = [f"{kind}s" for kind, some in read.items() if some is None]
    if found["own"]:
        lines = [Line(text=f"{name}: in the record{_span(state, found['own'], asked) or '.'}")]
        if all(each.event.code.startswith(inexact_codes(disease)) for each in found["own"]):
            lines.append(Line(text="That is by its code group alone. No code names it, so read the titles:"))
        lines += _bullets(state, found["own"][: asked.limit])
        lines += [Line(text="It is also coded as history:"), *_bullets(state, found["past"])] * bool(found["past"])
    elif found["past"]:
        text = f"{name}: in the record as history, which does not say when it happened. That is coded"
        lines = [Line(text=text + _span(state, found["past"], asked)), *_bullets(state, found["past"])]
    elif elsewhere := _within(state, [*ever["own"], *ever["past"]], RecordArguments()):
        lines = [Line(text=f"{name}: not {'first ' * asked.only_new}recorded{period}. At other visits there is:")]
        lines += _bullets(state, elsewhere[: asked.limit])
    elif kinds:
        where = [{"diagnosis": "diagnoses"}.get(kind, f"{kind}s") for kind in read if f"{kind}s" not in unread]
        where = where[not disease.definition :]
        lacks = f"{name}: not among the record's {listing(where, 'or')}."
        lines = [Line(text=lacks, cites=[state.absent(disease)]) if where else Line(text=f"{name}: I cannot tell.")]
    else:
        lines = [having(state, disease)]
    if unread:
        lines.append(Line(text=f"The source has no {listing(unread, 'or')} that I can read."))
    if any(each.event.kind == "drug" for each in found["own"]):
        lines.append(Line(text=_OF_DRUGS))
    for how, heading in _BESIDE.items():
        lines += [Line(text=heading), *_bullets(state, found[how][:_BESIDE_SHOWN])] if found[how] else []
    return lines, [each for some in found.values() for each in some]


def _by_words(entry: tuple[Event, Link], words: str) -> Match | None:
    return None if not _fits(entry, words) else "family" if entry[1].status == "family-history" else "related"


def _of_words(state: ToolState, search: str, asked: RecordArguments) -> tuple[list[Line], list[_Found]]:
    others = [*(state.entries("drug") or ()), *(state.entries("procedure") or ())]
    entries = [entry for entry in dict.fromkeys([*state.patient.chart.entries, *others]) if _fits(entry, search)]
    if not (found := _within(state, entries, asked)):
        period = asked.in_words(state.calendar)
        return [Line(text=f"No entry{period} has those words. It may be recorded under another name.")], []
    heading = Line(text=f"Entries with those words are in the record{_span(state, found, asked) or '.'}")
    return [heading, *_bullets(state, found[: asked.limit])], found


def _of_kind(state: ToolState, asked: RecordArguments) -> tuple[list[Line], list[_Found]]:
    if asked.kind is None:
        entries: list[tuple[Event, Link]] | None = state.patient.chart.entries
    elif (entries := state.entries(_KINDS.get(asked.kind, "diagnosis"))) is None:
        return [Line(text=f"The source has no {asked.kind} that I can read.")], []
    is_family = asked.kind == "family history"
    found = _within(state, [e for e in entries or () if not is_family or e[1].status == "family-history"], asked)
    what, period = f"{'new ' * asked.only_new}{asked.kind or 'entries'}", asked.in_words(state.calendar)
    if asked.is_limited:
        state.visits = tuple(visit.number for visit in asked.among(state.calendar))
    if not found:
        return [Line(text=f"The record has no {what}{period}.")], []
    order = ", the latest first" * (len(asked.among(state.calendar)) > 1)
    heading = f"{capitalised(what)}{period}, {len(found)} in all{order}:" if asked.kind else about(state.patient)
    lines = [Line(text=heading), *_bullets(state, found[: asked.limit])]
    return lines + [Line(text=_OF_DRUGS)] * (asked.kind == "drugs"), found


def _fits(entry: tuple[Event, Link], search: str) -> bool:
    (diagnosis, link), code, wanted = entry, clean_code(search), stems(search)
    wording = stems(affirmed(diagnosis.title or "")).union(*(stems(node.name) for node in link.nodes))
    return (len(code) >= SHORTEST_CODE and diagnosis.code.startswith(code)) or bool(wanted and wanted <= wording)


@tool("Searching the graph")
async def link(state: ToolState, asked: LinkArguments) -> Linked:
    """Find the graph node for a diagnosis code or a clinical phrase."""
    context = state.context
    [found] = await context.linker.link([typed(asked.text, asked.system)], context.model)
    if not found.node:
        return Linked(**dict(found), lines=[Line(text="No node fits.")])
    lines = [Line(text=f"Its node is {name_of(found.node)} ({found.node.id}).")]
    if state.current:
        lines.append(having(state, state.resolve(found.node.id)))
    if state.subject and (route := best_route(state, found, state.discuss(None))):
        lines.append(Line(text=say_tie(route.path, route.score), cites=[state.path(route)]))
    return Linked(**dict(found), lines=lines)

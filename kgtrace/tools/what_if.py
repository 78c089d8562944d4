"""The tool that sets a record beside a changed one: with other conditions, another age or other values."""

from collections.abc import Collection, Sequence
from typing import Annotated

from pydantic import Field

from kgtrace.cohort.cohort import Code
from kgtrace.cohort.targets import Target
from kgtrace.errors import InputError
from kgtrace.evidence.answers import Line
from kgtrace.evidence.breakdown import SMALLEST, RiskBreakdown
from kgtrace.evidence.paths import STRONG, strength
from kgtrace.evidence.sentences import capitalised, listing, percent, say_code, say_reference, say_tie, say_value
from kgtrace.linking.words import in_sentence
from kgtrace.schema import Coding, Event, Measured, Record, Sex
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.concepts import tests_named
from kgtrace.tools.grounds import best_route
from kgtrace.tools.risks import InTime, cite_risk, other_time, thinness, why_no_number
from kgtrace.tools.searching import entries_of
from kgtrace.tools.state import Disease
from kgtrace.tools.tool import Age, Arguments, DiseaseName, Result, Words, tool

MOVES = 3
NO_CAUSAL_CLAIM = (
    "This is the model's sensitivity to its inputs. It is no causal claim, and not the effect of a treatment."
)
Conditions = Annotated[tuple[Words, ...], Field(max_length=10)]


class Value(Arguments):
    test: Words
    value: float = Field(allow_inf_nan=False, description="In the unit that `measurements` shows.")


class WhatIfArguments(InTime):
    """Every change at once: none is kept from an earlier call."""

    remove: Conditions = Field((), description="Conditions or codes to take out of the record.")
    add: Conditions = Field((), description="Conditions or codes to add to this visit.")
    age: Age | None = None
    sex: Sex | None = None
    values: Annotated[tuple[Value, ...], Field(max_length=10)] = Field((), description="New latest values of tests.")
    disease: DiseaseName | None = Field(None, description="Whose risk to show. Leave it out for those that move most.")


def changed(record: Record, without: Collection[Code], added: Sequence[Event] = ()) -> Record:
    """Codes leave every visit, and join the index visit."""
    left = {(d.system, d.code): d for d in record.events if (d.system, d.code) not in without}
    for new in added:
        before = left.pop((new.system, new.code), None)
        ago = tuple(sorted({0, *(before.visits_ago if before else ())}))
        left = {(new.system, new.code): new.model_copy(update={"visits": len(ago), "visits_ago": ago})} | left
    return record.model_copy(update={"events": tuple(left.values()), "visits": max(record.visits, int(bool(added)))})


def diagnosis_for(state: ChatState, disease: Disease, record: Record | None) -> Event:
    diseases = state.resources.diseases
    usual: list[Coding] = diseases.systems[:1] if diseases.systems and "icd10" not in diseases.systems else ["icd10"]
    systems = [record.coded[0].system] if record and record.coded else usual
    if (code := diseases.code_for(disease, systems)) is None:
        raise InputError(f"I find no code for {disease.name} in this code system. Give its code instead.")
    return Event(system=code[0], code=code[1], title=diseases.title(code), when="index", visits_ago=(0,))


@tool("Trying the changed record")
async def what_if(state: ChatState, asked: WhatIfArguments) -> Result:
    """How the patient's risks move with other conditions, another age or other test values. It is no causal claim."""
    patient, resolve = state.patient, state.resources.diseases.in_records
    if not (asked.remove or asked.add or asked.values or asked.sex or asked.age is not None):
        raise InputError("Name a condition to take away or to add, an age, or a test's value.")
    if lines := other_time(state, asked):
        return Result(lines=lines)
    removing, adding = list(map(resolve, asked.remove)), list(map(resolve, asked.add))
    disease = state.discuss(asked.disease) if asked.disease else None
    lines = [
        Line(text=f"{capitalised(d.name)} is not coded, so there is nothing to take away.", cites=[state.absent(d)])
        for d in removing
        if not entries_of(state, d, "own", "past")
    ]
    gone, added = (
        list(dict.fromkeys(entry for condition in removing for entry in entries_of(state, condition, "own", "past"))),
        [],
    )
    for condition in adding:
        if now := [entry for entry in state.codes_of(condition) if entry[0].when == "index"]:
            lines.append(
                Line(text=f"{capitalised(condition.name)} is already coded at this visit.", cites=[state.code(*now[0])])
            )
        else:
            added.append(diagnosis_for(state, condition, patient.record))
    measured = [event for value in asked.values if (event := _measured(state, value, lines))]
    person = asked.model_dump(include={"age", "sex"}, exclude_none=True)
    if not (gone or added or measured or person):
        return Result(lines=lines)
    ways = [f"without {listing([say_code(found) for found, _ in gone])} at any visit"] * bool(gone)
    ways += [f"with {listing(list(map(say_code, added)))} added to this visit"] * bool(added)
    ways += [f"at age {asked.age}"] * ("age" in person) + [f"as {asked.sex}"] * ("sex" in person)
    ways += [
        f"with {in_sentence(e.title or e.code)} at {say_value(e.measured.value, e.measured.unit)}"
        for e in measured
        if e.measured
    ]
    record = changed(
        patient.record, {(found.system, found.code) for found in (*(e for e, _ in gone), *measured)}, added
    )
    record = record.model_copy(update={"events": (*record.events, *measured), **person})
    way, cites = ", and ".join(ways), [state.code(*entry) for entry in gone]
    before, after = state.resources.breakdowns(patient), state.resources.breakdowns(patient, record)
    if not (before and after) or (
        disease and not (disease.target and disease.target.key in after.keys() & before.keys())
    ):
        moved = [*(found for found, _ in gone), *added]
        return Result(
            lines=[
                *lines,
                why_no_number(state, disease),
                *(_ties_of(state, moved, disease) if moved and not patient.died else ()),
            ]
        )
    # That taking a disease out of the record lowers its own risk would crowd out what was asked.
    own = {
        t.key
        for t in state.resources.targets
        for e in (*(e for e, _ in gone), *added)
        if t.matches(e.system, e.code, e.title)
    }
    others = [target for target in most_moved(state, before, after) if target.key not in own]
    shown = [disease.target] if disease and disease.target else others[:MOVES]
    lines += [Line(text="These are the risks that move most.")] * bool(shown and not disease)
    lines.append(Line(text=f"{capitalised(way)}{':' if shown else ', no other risk moves by much.'}", cites=cites))
    for target in shown:
        old, new = before[target.key], after[target.key]
        both = [cite_risk(state, target, old), state.risk(target, new, record, patient.id, f", {way}")]
        lines.append(Line(text=say_move(target, old, new), cites=both, bullet=True))
    return Result(lines=[*lines, Line(text=NO_CAUSAL_CLAIM), *thinness(state)])


def _measured(state: ChatState, asked: Value, lines: list[Line]) -> Event | None:
    """None, with a line that says why, where the value could not change a risk."""
    if len(tests := tests_named(asked.test)) != 1:
        raise InputError(f"Name one test{''.join(f', such as {in_sentence(test.name)}' for test in tests[:1])}.")
    [test], predictor = tests, state.resources.predictor
    if not test.possible[0] <= asked.value <= test.possible[1]:
        raise InputError(f"{test.name} cannot be {say_value(asked.value, test.unit)}. Give it in that unit.")
    if not (predictor and ("loinc", test.code) in predictor.model.scales.tests):
        lines.append(
            Line(text=f"The risk model does not read {in_sentence(test.name)}, so that value changes no risk.")
        )
        return None
    was = next((event.measured for event in state.patient.record.events if event.code == test.code), None)
    value = Measured(
        value=asked.value, unit=test.unit, time=state.patient.record.at or str(state.calendar[-1].end or 1)
    )
    earlier = was.model_dump(include={"earlier", "earlier_mean"}) if was else {}
    return Event(
        system="loinc",
        code=test.code,
        title=test.name,
        when="index",
        visits=0,
        measured=value.model_copy(update=earlier),
    )


def _ties_of(state: ChatState, moved: Sequence[Event], disease: Disease | None) -> list[Line]:
    links = state.resources.links([(found.system, found.code) for found in moved])
    diseases = [disease] if disease else [state.resources.diseases.of_target(t.key) for t in state.resources.targets]
    routes = [
        route for found in moved for d in diseases if (route := best_route(state, links[found.system, found.code], d))
    ]
    shown = sorted((route for route in routes if disease or strength(route) >= STRONG), key=strength, reverse=True)
    lines = [Line(text=say_tie(r.path, r.score), cites=[state.path(r)], bullet=True) for r in shown[:MOVES]]
    return lines or [Line(text=f"The graph has no good path from that to {disease.name if disease else 'a target'}.")]


def most_moved(state: ChatState, before: dict[str, RiskBreakdown], after: dict[str, RiskBreakdown]) -> list[Target]:
    both = [target for target in state.resources.targets if target.key in before.keys() & after.keys()]
    moved = [t for t in both if abs(after[t.key].log_odds - before[t.key].log_odds) >= SMALLEST]
    return sorted(moved, key=lambda target: -abs(after[target.key].risk - before[target.key].risk))


def say_move(target: Target, old: RiskBreakdown, new: RiskBreakdown) -> str:
    was, now = percent(old.risk), percent(new.risk)
    how = f"stays at {now}" if was == now else f"{'rises' if new.risk > old.risk else 'falls'} from {was} to {now}"
    return f"The risk of {target.name} {how}{f', against {reference}' if (reference := say_reference(new)) else ''}."

"""The tools that choose a patient, take one as typed in, and say where a citation comes from."""

from pydantic import Field

from kgtrace.cohort.cohort import Code
from kgtrace.cohort.equivalents import images_of
from kgtrace.errors import InputError
from kgtrace.evidence.answers import Line
from kgtrace.evidence.sentences import listing, say_code
from kgtrace.schema import Event, Record, Sex
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.record import about
from kgtrace.tools.resources import TYPED
from kgtrace.tools.state import Patient
from kgtrace.tools.tool import Age, Arguments, Result, Words, tool
from kgtrace.tools.what_if import diagnosis_for

_PATHS_SHOWN = 3
# By the start of the illness's ICD-10 code: its code of family history in ICD-10 and in ICD-9.
_FAMILY_HISTORY = {
    "C50": ("Z803", "V163"),
    "C": ("Z809", "V169"),
    "E1": ("Z833", "V180"),
    "F": ("Z818", "V170"),
    "I2": ("Z8249", "V173"),
    "I6": ("Z823", "V171"),
    "I": ("Z8249", "V1749"),
    "J4": ("Z825", "V175"),
    "N1": ("Z841", "V1869"),
    "": ("Z8489", "V198"),
}


class SelectArguments(Arguments):
    patient: Words = Field(description="The patient's id.")


class EnterArguments(Arguments):
    conditions: tuple[Words, ...] = Field((), max_length=60, description="Diagnoses, as codes or phrases.")
    denied: tuple[Words, ...] = Field((), max_length=60, description="What the patient is said not to have.")
    family: tuple[Words, ...] = Field((), max_length=20, description="Illnesses of relatives.")
    age: Age | None = None
    sex: Sex | None = None


class SourceArguments(Arguments):
    citation: str | None = Field(None, max_length=12, description="Such as P1. By default, the last paths.")


@tool("Opening the record")
async def select_patient(state: ChatState, asked: SelectArguments) -> Result:
    """Turn to another patient of the cohort."""
    state.turn_to(state.resources.patient(asked.patient))
    return Result(lines=[Line(text=about(state.patient))])


@tool("Reading the diagnoses")
async def enter_patient(state: ChatState, asked: EnterArguments) -> Result:
    """Turn to a patient whom the user describes by diagnoses, as one visit."""
    named = state.resources.diseases.in_records
    diagnoses = [diagnosis_for(state, named(phrase), None) for phrase in asked.conditions]
    diagnoses += [_of_relative(state, diagnosis_for(state, named(phrase), None)) for phrase in asked.family]
    record = Record(events=tuple(dict.fromkeys(diagnoses)), visits=1, age=asked.age, sex=asked.sex)
    state.turn_to(Patient(TYPED, state.resources.chart(record)))
    codes = [Line(text=say_code(e[0]), cites=[state.code(*e)], bullet=True) for e in state.patient.chart.entries]
    denied = [Line(text=f"Left out, as denied: {listing([named(name).name for name in asked.denied])}.")]
    return Result(
        lines=[Line(text=f"{about(state.patient)} I read the diagnoses as:"), *codes, *denied * bool(asked.denied)]
    )


def _of_relative(state: ChatState, illness: Event) -> Event:
    image = next(iter(images_of((illness.system, illness.code))), "")
    icd10, icd9 = next(codes for start, codes in _FAMILY_HISTORY.items() if image.startswith(start))
    code: Code = ("icd9", icd9) if illness.system == "icd9" else ("icd10", icd10)
    return illness.model_copy(
        update={"system": code[0], "code": code[1], "title": state.resources.diseases.title(code)}
    )


@tool("Finding the source")
async def source(state: ChatState, asked: SourceArguments) -> Result:
    """Where a link or another citation comes from."""
    cites = [asked.citation.upper()] if asked.citation else state.paths[:_PATHS_SHOWN]
    if not cites:
        raise InputError("I have shown no graph link yet. Ask how two conditions are connected.")
    if cites[0] not in state.citations:
        raise InputError("I have given no such citation in this conversation.")
    return Result(
        lines=[Line(text=f"{c.text} {c.source}", cites=[c.id]) for c in map(state.citations.__getitem__, cites)]
    )

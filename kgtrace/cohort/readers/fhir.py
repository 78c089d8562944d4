"""Reads FHIR R4: patients, encounters and conditions, and on request medications and procedures."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from kgtrace.cohort.readers.coding import as_drugs, as_procedures, clean_codes
from kgtrace.cohort.readers.events import TIME, gathered, placed, sex_of, with_people
from kgtrace.cohort.readers.fhir_files import Coding, Reference, Resource, fhir_files, read_resources
from kgtrace.cohort.source import Reading, Source
from kgtrace.errors import InputError

_MIMIC = "mimic.mit.edu/fhir/"
_TYPES = {
    **dict.fromkeys(("IMP", "ACUTE", "NONAC", "OBSENC", "SS"), "inpatient"),
    **dict.fromkeys(("AMB", "HH", "VR"), "outpatient"),
    "EMER": "emergency",
}
# The first that fits a coding's system counts, and the first system of a condition's codings.
_SYSTEMS = {
    "icd10": r"icd-?10-?cm|mimic-diagnosis-icd10|2\.16\.840\.1\.113883\.6\.90$",
    "icd9": r"icd-?9(-?cm)?(/diagnosis)?$|2\.16\.840\.1\.113883\.6\.103$",
    "icd10who": r"icd-?10$|2\.16\.840\.1\.113883\.6\.3$",
    "snomed": r"snomed|2\.16\.840\.1\.113883\.6\.96$",
}
_NEVER_WAS = {"entered-in-error", "cancelled", "planned", "draft", "not-done", "preparation", "refuted", "differential"}
_EXTRAS = {"drugs": {"MedicationRequest", "Medication"}, "procedures": {"Procedure"}}
_COLUMNS = {
    "Patient": ["key", "sex", "born", "death"],
    "Encounter": ["key", "subject", "parent", "start", "end", "type", "disposition"],
    "Medication": ["key", "name"],
    "diagnosis": ["key", "encounter", "rank"],
    **{
        kind: ["key", "subject", "encounter", "time", "system", "code", "title", "medication"]
        for kind in ("Condition", "Procedure", "MedicationRequest")
    },
}


class _Collected:
    """Rows of text by type. A resource's `key` is `Type/id`, and `keys` has each way to refer to it."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self.is_mimic = reading, False
        self._rows: dict[str, list[tuple[str | None, ...]]] = defaultdict(list)
        self._keys: dict[str, str] = {}
        self.ids: dict[str, str] = {}

    def add(self, resource: Resource, address: str | None) -> None:
        kind, own = resource.resource_type, resource.id or (address or "").rpartition(":")[2]
        key = f"{kind}/{own}"
        if {resource.status, *resource.verification_status.codes} & _NEVER_WAS:
            self._reading.skipped[f"{kind} that is refuted, cancelled, planned or entered in error"] += 1
            return
        names = [address, *(f"{kind}?identifier={i.system}|{i.value}" for i in resource.identifier)]
        self._keys |= {name: key for name in names if name}
        # MIMIC's own numbers put a patient in the same split as its tables do.
        mimic = next((i for i in resource.identifier if _MIMIC in i.system), None)
        if mimic and kind in ("Patient", "Encounter"):
            self.ids[key], self.is_mimic = mimic.value, True
        self._rows[kind].append((key, *_fields(resource, mimic.system if mimic else "")))
        self._rows["diagnosis"] += [(d.condition.reference, key, str(d.rank or "")) for d in resource.diagnosis]

    def table(self, kind: str) -> pl.DataFrame:
        rows = pl.DataFrame(self._rows[kind], dict.fromkeys(_COLUMNS[kind], pl.String), orient="row").unique()
        references = (name for name in ("key", "subject", "encounter", "parent", "medication") if name in rows)
        times = (name for name in ("start", "end", "time") if name in rows)
        return rows.with_columns(*map(self._resolved, references), *map(_time, times))

    def _resolved(self, column: str) -> pl.Expr:
        known = pl.col(column).replace(self._keys).str.replace(r"/_history/[^/]*$", "")
        return known.str.replace(r"^.*/([A-Z]\w+/[^/]+)$", "$1")

    def id_of(self, column: str) -> pl.Expr:
        return pl.col(column).replace(self.ids).str.replace(r"^(\w+/|urn:uuid:)", "")


def _fields(found: Resource, mimic_system: str) -> tuple[str | None, ...]:
    if found.resource_type == "Patient":
        return found.gender, found.birth_date, found.deceased_date_time or ("9999" if found.deceased_boolean else None)
    if found.resource_type == "Medication":
        return (next((i.value for i in found.identifier if i.system.endswith("medication-name")), found.code.name),)
    if found.resource_type == "Encounter":
        # MIMIC gives its admissions the class of their route into hospital.
        kind = "inpatient" if mimic_system.endswith("hosp") else _TYPES.get((found.setting.code or "").upper(), "other")
        parent = found.part_of.reference if isinstance(found.part_of, Reference) else None
        left = min(found.hospitalization.discharge_disposition.codes & {"died", "exp", "expired"}, default=None)
        return found.subject.reference, parent, found.period.start, found.period.end, kind, left
    times = (found.recorded_date, found.onset_date_time, found.onset_period.start, found.authored_on)
    time = next(filter(None, (*times, found.performed_date_time, found.performed_period.start)), None)
    system, coding = _best_coding(found.code.coding)
    if found.resource_type == "Condition":
        title = coding.display or found.code.text
    else:
        system = re.sub(r"^.*[/:]|mimic-procedure-|\W", "", coding.system)
        title = found.code.name or found.medication_codeable_concept.name or found.medication_reference.display
    references = (found.subject.reference, found.encounter.reference)
    return *references, time, system, coding.code, title, found.medication_reference.reference


def _best_coding(codings: list[Coding]) -> tuple[str | None, Coding]:
    coded = [coding for coding in codings if coding.code] or [Coding()]
    known = ((name, c) for name, pattern in _SYSTEMS.items() for c in coded if re.search(pattern, c.system.lower()))
    return next(known, (coded[0].system or None, coded[0]))


def _time(column: str) -> pl.Expr:
    """The time on the clock where it was written. A year or a month alone cannot order visits, and is null."""
    day, clock = pl.col(column).str.head(10), pl.col(column).str.extract(r"T(\d\d:\d\d:\d\d)").fill_null("00:00:00")
    return pl.format("{} {}", day, clock).str.to_datetime("%F %T", time_unit="us", strict=False).alias(column)


def read_fhir(path: Path, reading: Reading) -> Source:
    collected = _Collected(reading)
    types = {"Patient", "Encounter", "Condition"}.union(*(_EXTRAS[name] for name in reading.extras))
    for file in fhir_files(path):
        for resource, address in read_resources(file, types):
            if resource:
                collected.add(resource, address)
            else:
                reading.skipped["resource of another type"] += 1
    if collected.table("Condition").is_empty():
        raise InputError(f"{path} has no FHIR Condition. Give the folder that holds Patient, Encounter and Condition.")
    visits, entries = placed(_visits(collected, reading), gathered(_entries(path, collected, reading)), reading)
    # MIMIC's stays say who died in them, and its tables are read without later deaths too.
    people = _people(collected).drop(["death"] if collected.is_mimic else [])
    return Source("FHIR R4", with_people(visits, people), entries, ("inpatient",) if collected.is_mimic else ())


def _visits(collected: _Collected, reading: Reading) -> pl.DataFrame:
    rows = collected.table("Encounter").with_columns(start=pl.coalesce("start", "end"))
    rows = reading.keep(
        rows, pl.col("start").is_not_null() & pl.col("subject").is_not_null(), "encounter without a day or a patient"
    )
    parents = dict(rows.drop_nulls("parent").select("key", "parent").rows())
    for _ in range(3):  # A bed, in a ward, in a hospital, in a stay.
        parents = {key: parents.get(parent, parent) for key, parent in parents.items()}
    rows = rows.with_columns(parent=pl.col("key").replace_strict(parents, default=None, return_dtype=pl.String))
    return rows.group_by(patient_id=collected.id_of("subject"), visit_id=collected.id_of("key")).agg(
        pl.col("start", "type").min(),
        pl.col("end").max(),
        part_of=collected.id_of("parent").min(),
        died=pl.col("disposition").is_not_null().any(),
    )


def _entries(path: Path, collected: _Collected, reading: Reading) -> Iterator[pl.DataFrame]:
    def with_ids(rows: pl.DataFrame) -> pl.DataFrame:
        rows = reading.keep(rows, pl.col("subject").is_not_null(), "code without a patient")
        return rows.with_columns(patient_id=collected.id_of("subject"), visit_id=collected.id_of("encounter"))

    conditions, listed = collected.table("Condition"), collected.table("diagnosis")
    # One condition may be listed by each encounter that dealt with it.
    again = conditions.drop("encounter").join(listed, on="key")
    own = conditions.filter(pl.col("encounter").is_not_null() | ~pl.col("key").is_in(listed["key"].implode()))
    rows = pl.concat([again, own], how="diagonal").with_columns(
        # A condition is often written up after its encounter, and belongs to it all the same.
        time=pl.when(~pl.col("encounter").is_in(collected.table("Encounter")["key"].implode()).fill_null(False)).then(
            "time"
        ),
        priority=pl.col("rank").cast(pl.Float64, strict=False).fill_null(float("inf")),
    )
    reading.note_titles(coded := clean_codes(path, with_ids(rows).sort("key", "encounter"), reading))
    yield coded
    drugs = collected.table("MedicationRequest").join(
        collected.table("Medication"), left_on="medication", right_on="key", how="left"
    )
    yield as_drugs(with_ids(drugs).with_columns(title=pl.coalesce("title", "name")), reading)
    yield as_procedures(with_ids(collected.table("Procedure")), reading, pl.col("system"))


def _people(collected: _Collected) -> pl.DataFrame:
    def day(column: str) -> pl.Expr:
        """Where only the year is known, the middle of it errs least."""
        padded = pl.col(column).str.replace(r"^(\d{4})$", "$1-07").str.replace(r"^(\d{4}-\d\d)$", "$1-01")
        return padded.str.head(10).str.to_date("%F", strict=False).cast(TIME)

    people = collected.table("Patient").select(
        sex_of("sex"), day("born"), day("death"), patient_id=collected.id_of("key")
    )
    return people.group_by("patient_id").min()

"""Reads the Medical Event Data Standard: Parquet files of a row an event, under `data`."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

import polars as pl

from kgtrace.cohort.readers.coding import VOCABULARIES, as_drugs, as_procedures, clean_codes
from kgtrace.cohort.readers.events import TIME, gathered, placed, sex_of, with_people
from kgtrace.cohort.readers.folders import find_table
from kgtrace.cohort.source import Reading, Source
from kgtrace.errors import InputError
from kgtrace.files.tables import layout_of, read_table, refuse_rows
from kgtrace.files.tables import reading as reading_file
from kgtrace.schema import Split

_SUBJECTS = ("subject_id", "patient_id")
_SPLITS: dict[str, Split] = {"train": "train", "tuning": "validation", "held_out": "test"}
# MEDS fixes no spelling of codes. These are those of its own converters, from MIMIC and from OMOP.
_DIAGNOSIS = r"^(?:DIAGNOSIS//ICD//(?<version>9|10)//|(?<vocabulary>ICD9CM|ICD10CM|ICD10|SNOMED)//?)(?<code>.+)$"
_PROCEDURE = r"^(?:PROCEDURE//ICD//(?<version>9|10)//|(?<vocabulary>ICD9Proc|ICD10PCS|CPT4|HCPCS)//?)(?<code>.+)$"
_DRUG = r"^(?:MEDICATION//(?:START//)?(?<name>.+?)(?://.*)?|RxNorm(?: Extension)?//?.+)$"
_OF_PEOPLE = r"(?i)^(MEDS_BIRTH|MEDS_DEATH|GENDER/|HOSPITAL_ADMISSION|HOSPITAL_DISCHARGE|Visit/)"
_TYPES = {"IP": "inpatient", "ERIP": "inpatient", "ER": "emergency", "OP": "outpatient"}


def is_meds(folder: Path) -> bool:
    return any((folder / "data").rglob("*.parquet"))


def read_meds(folder: Path, reading: Reading) -> Source:
    extras = {"drugs": _DRUG, "procedures": _PROCEDURE}
    wanted = pl.col("event").str.contains(_OF_PEOPLE)
    for pattern in (_DIAGNOSIS, *(extras[name] for name in reading.extras)):
        wanted |= pl.col("event").str.contains(pattern)
    files = sorted(
        file
        for file in (folder / "data").rglob("*.parquet")
        if not any(p.startswith(".") for p in file.relative_to(folder).parts)
    )
    events = pl.concat(_events(file, wanted, reading) for file in files)
    if not events["event"].str.contains(_DIAGNOSIS).any():
        raise InputError(f"{folder} has no code like DIAGNOSIS//ICD//10//I10, ICD10CM/I10 or SNOMED/38341003.")
    stays = _admissions(events)
    known = pl.concat([stays, _visits(events)], how="diagonal")
    visits, entries = placed(known, gathered(_entries(folder, events, reading)), reading)
    # MIMIC's stays say who died in them, and its tables are read without later deaths too.
    people = _people(events).drop(["death"] if stays["died"].any() else [])
    return Source("MEDS", with_people(visits, people), entries, splits=_splits(folder, files))


def _events(file: Path, wanted: pl.Expr, reading: Reading) -> pl.DataFrame:
    subject = _SUBJECTS[layout_of(file, [(name, "time", "code") for name in _SUBJECTS])]
    with reading_file(file):
        rows = pl.scan_parquet(file, glob=False, hive_partitioning=False)
        schema = rows.collect_schema()
        if not schema["time"].is_temporal():
            raise InputError(f"{file}: time must be a timestamp, as MEDS has it, and not {schema['time']}.")
        stay = next((pl.col(name) for name in ("hadm_id", "visit_id") if name in schema), pl.lit(None))
        events = (
            rows.select(
                patient_id=pl.col(subject).cast(pl.String),
                visit_id=stay.cast(pl.String).str.strip_suffix(".0").replace("NaN", None),
                time=pl.col("time").cast(TIME),
                end=pl.col("end").cast(TIME) if "end" in schema and schema["end"].is_temporal() else pl.lit(None, TIME),
                event=pl.col("code").cast(pl.String),
            )
            .filter(wanted, pl.col("patient_id").is_not_null())
            .collect()
        )
        reading.skipped["event of another kind"] += rows.select(pl.len()).collect().item() - len(events)
    return events


def _admissions(events: pl.DataFrame) -> pl.DataFrame:
    """Without ids, an admission ends at the next discharge."""
    opened, closed = (
        events.filter(pl.col("event").str.starts_with(f"HOSPITAL_{name}")).drop_nulls("time").sort("time", "event")
        for name in ("ADMISSION", "DISCHARGE")
    )
    opened = opened.select("patient_id", "visit_id", start="time").unique(maintain_order=True)
    closed = closed.select("patient_id", "visit_id", end="time", died=pl.col("event").str.ends_with("//DIED"))
    named = opened.drop_nulls("visit_id").join(closed, on=["patient_id", "visit_id"], how="left")
    unnamed = opened.filter(pl.col("visit_id").is_null()).with_columns(visit_id=pl.col("start").dt.strftime("%F %T"))
    unnamed = unnamed.with_columns(after=pl.col("start") + pl.duration(microseconds=1)).join_asof(
        closed.drop("visit_id"),
        left_on="after",
        right_on="end",
        by="patient_id",
        strategy="forward",
        check_sortedness=False,
    )
    stays = pl.concat([named, unnamed.drop("after")]).group_by("patient_id", "visit_id")
    return stays.agg(pl.col("start").min(), pl.col("end").max(), pl.col("died").any(), type=pl.lit("inpatient"))


def _visits(events: pl.DataFrame) -> pl.DataFrame:
    rows = events.filter(pl.col("event").str.starts_with("Visit/")).drop_nulls("time")
    kind = pl.col("event").str.extract(r"(\w+)$").replace_strict(_TYPES, default="other", return_dtype=pl.String)
    rows = rows.with_columns(pl.col("visit_id").fill_null(pl.col("time").dt.strftime("%F %T")), type=kind)
    return rows.group_by("patient_id", "visit_id").agg(
        pl.col("end").max(), pl.col("type").min(), start=pl.col("time").min()
    )


def _entries(folder: Path, events: pl.DataFrame, reading: Reading) -> Iterator[pl.DataFrame]:
    titles = pl.DataFrame(schema={"event": pl.String, "title": pl.String})
    if path := find_table(folder / "metadata", "codes"):
        table = read_table(path, ["code"], ["description"], fill=True)
        titles = table.group_by(event="code").agg(title=pl.col("description").str.extract(r"^(.*)").min())

    def matching(pattern: str) -> pl.DataFrame:
        rows = events.filter(pl.col("event").str.contains(pattern)).join(titles, on="event", how="left")
        return rows.with_columns(parts=pl.col("event").str.extract_groups(pattern), priority=0).unnest("parts")

    by_version = pl.format("icd{}", "version")
    system = pl.coalesce(by_version, pl.col("vocabulary").replace(VOCABULARIES))
    reading.note_titles(coded := clean_codes(folder, matching(_DIAGNOSIS).with_columns(system=system), reading))
    yield coded
    if "drugs" in reading.extras:
        drugs = matching(_DRUG).filter(pl.col("name").ne_missing("STOP"))
        yield as_drugs(drugs.with_columns(title=pl.coalesce("name", "title")), reading)
    if "procedures" in reading.extras:
        yield as_procedures(matching(_PROCEDURE), reading, pl.coalesce(by_version, "vocabulary"))


def _people(events: pl.DataFrame) -> pl.DataFrame:
    event = pl.col("event")
    facts = events.with_columns(sex=event.str.extract(r"(?i)^GENDER/+(\w+)")).select(
        "patient_id",
        sex_of("sex"),
        born=pl.when(event == "MEDS_BIRTH").then("time"),
        death=pl.when(event == "MEDS_DEATH").then("time"),
    )
    return facts.group_by("patient_id").min()


def _splits(folder: Path, files: list[Path]) -> dict[str, Split]:
    """From the table of splits, or else from the folders that the files are in."""
    if path := find_table(folder / "metadata", "subject_splits") or find_table(folder / "metadata", "patient_splits"):
        subject = _SUBJECTS[layout_of(path, [(name, "split") for name in _SUBJECTS])]
        table = read_table(path, [subject, "split"])
        odd = table.filter(~pl.col("split").is_in(list(_SPLITS)).fill_null(False))
        refuse_rows(path, odd, "split", "kgtrace knows train, tuning and held_out.")
        twice = table.filter(pl.col("split").n_unique().over(subject) > 1)
        refuse_rows(path, twice, subject, "That subject is in two splits. Keep one.")
        return {patient: _SPLITS[split] for patient, split in table[subject, "split"].iter_rows()}
    splits: dict[str, Split] = {}
    for file in (file for file in files if file.parent.name in _SPLITS):
        subject = _SUBJECTS[layout_of(file, [(name,) for name in _SUBJECTS])]
        splits |= dict.fromkeys(
            cast(list[str], read_table(file, [subject])[subject].unique().to_list()), _SPLITS[file.parent.name]
        )
    return splits

"""Reads the hospital tables of MIMIC-III and MIMIC-IV, in the demo's or the full release's spelling."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from kgtrace.cohort.readers.coding import as_drugs, as_procedures, clean_codes, named_systems
from kgtrace.cohort.readers.events import ENTRY, gathered, once_each, sex_of, with_ids
from kgtrace.cohort.readers.folders import find_table, require_table
from kgtrace.cohort.source import Reading, Source
from kgtrace.errors import InputError
from kgtrace.files.tables import read_table, refuse_rows
from kgtrace.files.times import read_times

_IDS = {"subject_id": "patient_id", "hadm_id": "visit_id"}
_CODES = ["icd9_code", "icd_code", "icd_version"]
_OLDEST = 90  # MIMIC-III moves the birth of anyone over 89 back by about 300 years.


def is_mimic(folder: Path) -> bool:
    return any(find_table(at, name) for at in (folder / "hosp", folder) for name in ("diagnoses_icd", "admissions"))


def read_mimic(folder: Path, reading: Reading) -> Source:
    folder = folder / "hosp" if is_mimic(folder / "hosp") else folder
    path = require_table(folder, "diagnoses_icd", "MIMIC")
    rows = _of_stays(path, optional=["seq_num", *_CODES])
    layout = "MIMIC-III" if "icd9_code" in rows else "MIMIC-IV"
    priority = pl.col("seq_num").cast(pl.Float64, strict=False) if "seq_num" in rows else pl.lit(None)
    coded = clean_codes(path, _with_codes(path, rows), reading).with_columns(priority=priority.fill_null(float("inf")))
    if titles := find_table(folder, "d_icd_diagnoses"):
        titled = _with_codes(titles, read_table(titles, ["long_title"], _CODES).rename({"long_title": "title"}))
        reading.note_titles(clean_codes(titles, titled, Reading(restore_zeros=reading.restore_zeros)))
    return Source(layout, _visits(folder, reading), gathered([coded, *_extras(folder, reading)]).select(ENTRY))


def _of_stays(path: Path, *required: str, optional: list[str]) -> pl.DataFrame:
    return with_ids(path, read_table(path, [*_IDS, *required], optional), *_IDS, may_be_empty=_IDS).rename(_IDS)


def _with_codes(path: Path, rows: pl.DataFrame) -> pl.DataFrame:
    if "icd9_code" in rows:
        rows = rows.with_columns(icd_code="icd9_code", icd_version=pl.lit("9"))
    for column in ("icd_code", "icd_version"):
        if column not in rows:
            raise InputError(
                f"{path} has no column {column!r}. MIMIC-IV has icd_code and icd_version, and MIMIC-III "
                "has icd9_code. Export the table with them."
            )
    unnamed = rows.filter(pl.col("icd_code").is_not_null(), pl.col("icd_version").is_null())
    refuse_rows(path, unnamed, "icd_version", "It must be 9 or 10.")
    return named_systems(path, rows, "icd_version").with_columns(code="icd_code")


def _extras(folder: Path, reading: Reading) -> Iterator[pl.DataFrame]:
    if "drugs" in reading.extras and (path := find_table(folder, "prescriptions")):
        rows = _of_stays(path, "drug", optional=["drug_type"])
        if "drug_type" in rows:
            rows = reading.keep(
                rows, pl.col("drug_type").str.to_uppercase().ne_missing("BASE"), "fluid that carries a drug"
            )
        yield as_drugs(rows.rename({"drug": "title"}), reading)
    if "procedures" in reading.extras and (path := find_table(folder, "procedures_icd")):
        yield as_procedures(_with_codes(path, _of_stays(path, optional=_CODES)), reading, pl.col("system"))
        if path := find_table(folder, "d_icd_procedures"):
            titled = _with_codes(path, read_table(path, ["long_title"], _CODES).rename({"long_title": "title"}))
            as_procedures(titled, reading, pl.col("system"))


def _visits(folder: Path, reading: Reading) -> pl.DataFrame:
    path, optional = require_table(folder, "admissions", "MIMIC"), ["dischtime", "deathtime", "hospital_expire_flag"]
    table = with_ids(path, read_table(path, [*_IDS, "admittime"], optional, fill=True), *_IDS)
    start = read_times(path, table, "admittime", reading.date_order)
    refuse_rows(path, table.filter(start.is_null()), "admittime", "Fill it in, or remove the row.")
    end, death = (read_times(path, table, name, reading.date_order) for name in ("dischtime", "deathtime"))
    flag = pl.col("hospital_expire_flag").str.to_lowercase().is_in(["1", "1.0", "true"]).fill_null(False)
    table = table.with_columns(start=start, end=end, died=death.is_not_null() | flag).drop("admittime", *optional)
    visits = once_each(path, table, "hadm_id").rename(_IDS).with_columns(type=pl.lit("inpatient"))
    return _with_people(folder, visits, reading)


def _with_people(folder: Path, visits: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """Adds age and sex. A date of death is not read: it lies in the future of every visit."""
    age: pl.Expr = pl.lit(None)
    path = find_table(folder, "patients")
    if path is None:
        return visits
    people = with_ids(
        path, read_table(path, ["subject_id", "gender"], ["dob", "anchor_age", "anchor_year"]), "subject_id"
    )
    if "dob" in people:
        people = people.with_columns(dob=read_times(path, people, "dob", reading.date_order))
        years = (pl.col("start") - pl.col("dob")).dt.total_days() / 365.25
        age = years.floor().clip(upper_bound=_OLDEST)
    elif {"anchor_age", "anchor_year"} <= set(people.columns):
        anchor_age, anchor_year = (pl.col(c).cast(pl.Float64, strict=False) for c in ("anchor_age", "anchor_year"))
        age = anchor_age + pl.col("start").dt.year() - anchor_year
    people = once_each(path, people.with_columns(gender=sex_of("gender")), "subject_id")
    joined = visits.join(people.rename({"subject_id": "patient_id"}), on="patient_id", how="left")
    return joined.select(*visits.columns, age=age, sex="gender")

"""Reads the hospital tables of MIMIC-III and MIMIC-IV, in the demo's or the full release's spelling."""

from pathlib import Path

import polars as pl

from kgtrace.cohort.cohort import Code, Source
from kgtrace.errors import InputError
from kgtrace.files.tables import ROW, read_table, refuse_rows
from kgtrace.files.times import DateOrder, read_times

_ENDINGS = (".csv", ".csv.gz", ".tsv", ".tsv.gz", ".parquet")
_SYSTEMS = {"9": "icd9", "10": "icd10"}
_IDS = {"subject_id": "patient_id", "hadm_id": "visit_id"}
_OLDEST = 90  # MIMIC-III moves the birth of anyone over 89 back by about 300 years.


def find_mimic(folder: Path) -> Path | None:
    """The folder that holds the tables: the one given, or MIMIC-IV's `hosp` inside it."""
    for place in (folder / "hosp", folder):
        if _find(place, "diagnoses_icd") or _find(place, "admissions"):
            return place
    return None


def read_mimic(folder: Path, date_order: DateOrder | None = None) -> Source:
    path = _require(folder, "diagnoses_icd")
    rows = read_table(path, list(_IDS), ["seq_num", "icd9_code", "icd_code", "icd_version"])
    layout = "MIMIC-III" if "icd9_code" in rows.columns else "MIMIC-IV"
    rows = _with_codes(path, rows)
    priority = pl.col("seq_num").cast(pl.Float64, strict=False) if "seq_num" in rows else pl.lit(None)
    coded = rows.drop_nulls("code").with_columns(priority=priority.fill_null(float("inf")))
    diagnoses = coded.rename(_IDS).select(*_IDS.values(), "system", "code", "priority")
    return Source(
        layout=layout,
        visits=_visits(folder, date_order),
        diagnoses=diagnoses,
        titles=_titles(folder, diagnoses),
        skipped={"row without a code": rows.height - coded.height},
    )


def _find(folder: Path, table: str) -> Path | None:
    files = {file.name.lower(): file for file in folder.iterdir()} if folder.is_dir() else {}
    return next((files[table + ending] for ending in _ENDINGS if table + ending in files), None)


def _require(folder: Path, table: str) -> Path:
    if path := _find(folder, table):
        return path
    raise InputError(f"{folder} looks like MIMIC but has no {table}.csv[.gz]. Put that table beside the rest.")


def _with_codes(path: Path, rows: pl.DataFrame) -> pl.DataFrame:
    if "icd9_code" in rows:
        rows = rows.with_columns(icd_code="icd9_code", icd_version=pl.lit("9"))
    for column in ("icd_code", "icd_version"):
        if column not in rows:
            raise InputError(
                f"{path} has no column {column!r}. MIMIC-IV has icd_code and icd_version, and MIMIC-III "
                "has icd9_code. Export the table with them."
            )
    rows = rows.with_columns(
        system=pl.col("icd_version").replace_strict(_SYSTEMS, default=None),
        code=pl.col("icd_code").str.replace_all(r"[.\s]", "").str.to_uppercase(),
    )
    coded = rows.drop_nulls("code")
    refuse_rows(path, coded.filter(pl.col("system").is_null()), "icd_version", "It must be 9 or 10.")
    refuse_rows(
        path,
        coded.filter(pl.col("code").str.contains(r"^\d{1,2}$")),
        "icd_code",
        "A spreadsheet has dropped leading zeros. Use the table as PhysioNet gives it.",
    )
    return rows


def _visits(folder: Path, date_order: DateOrder | None) -> pl.DataFrame:
    path = _require(folder, "admissions")
    table = read_table(path, [*_IDS, "admittime"], ["dischtime", "deathtime", "hospital_expire_flag"])
    for column in (*_IDS, "admittime"):
        refuse_rows(path, table.filter(pl.col(column).is_null()), column, "Fill it in, or remove the row.")
    table = table.unique([name for name in table.columns if name != ROW], maintain_order=True)
    repeated = table.filter(~pl.col("hadm_id").is_first_distinct())
    refuse_rows(path, repeated, "hadm_id", "Another row has that id, with other values. Keep one.")
    table = table.with_columns(
        pl.lit(None, pl.String).alias(name)
        for name in ("dischtime", "deathtime", "hospital_expire_flag")
        if name not in table
    )
    visits = table.rename(_IDS).select(
        *_IDS.values(),
        start=read_times(path, table, "admittime", date_order),
        end=read_times(path, table, "dischtime", date_order),
        died=pl.col("deathtime").is_not_null() | pl.col("hospital_expire_flag").eq_missing("1"),
    )
    return _with_people(folder, visits.with_columns(end=pl.max_horizontal("start", "end")), date_order)


def _with_people(folder: Path, visits: pl.DataFrame, date_order: DateOrder | None) -> pl.DataFrame:
    """Adds age and sex. A date of death is not read: it lies in the future of every visit."""
    age: pl.Expr = pl.lit(None)
    path = _find(folder, "patients")
    if path is None:
        return visits.with_columns(age=age.cast(pl.Int32), sex=pl.lit(None, pl.String))
    people = read_table(path, ["subject_id", "gender"], ["dob", "anchor_age", "anchor_year"])
    if "dob" in people:
        people = people.with_columns(dob=read_times(path, people, "dob", date_order))
        years = (pl.col("start") - pl.col("dob")).dt.total_days() / 365.25
        age = years.floor().clip(upper_bound=_OLDEST)
    elif {"anchor_age", "anchor_year"} <= set(people.columns):
        anchor_age, anchor_year = (pl.col(c).cast(pl.Int32, strict=False) for c in ("anchor_age", "anchor_year"))
        age = anchor_age + pl.col("start").dt.year() - anchor_year
    sex = pl.col("gender").str.to_uppercase().replace_strict({"F": "female", "M": "male"}, default=None)
    people = people.unique("subject_id").rename({"subject_id": "patient_id"})
    return visits.join(people, on="patient_id", how="left").select(*visits.columns, age=age.cast(pl.Int32), sex=sex)


def _titles(folder: Path, diagnoses: pl.DataFrame) -> dict[Code, str]:
    path = _find(folder, "d_icd_diagnoses")
    if path is None:
        return {}
    table = _with_codes(path, read_table(path, ["long_title"], ["icd9_code", "icd_code", "icd_version"]))
    used = table.drop_nulls("long_title").join(diagnoses, on=["system", "code"], how="semi")
    return {(system, code): title for system, code, title in used["system", "code", "long_title"].iter_rows()}

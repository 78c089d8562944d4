"""Reads the OMOP Common Data Model, versions 5.2 to 5.4, from a folder with a file a table."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from kgtrace.cohort.readers.coding import VOCABULARIES, as_drugs, as_procedures, clean_codes
from kgtrace.cohort.readers.events import TIME, birth_years, gathered, once_each, placed, sex_of, with_ids, with_people
from kgtrace.cohort.readers.folders import find_table, require_table
from kgtrace.cohort.source import Reading, Source
from kgtrace.files.tables import ROW, read_batches, read_table
from kgtrace.files.times import read_times

_IDS = {"person_id": "patient_id", "visit_occurrence_id": "visit_id"}
_TYPES = {
    **dict.fromkeys(("9201", "262", "8717", "32037"), "inpatient"),
    **dict.fromkeys(("9203", "8870"), "emergency"),
    **dict.fromkeys(("9202", "581477", "8756", "5083"), "outpatient"),
}
_CONCEPT = ["concept_id", "concept_name", "vocabulary_id", "concept_code"]


def is_omop(folder: Path) -> bool:
    return any(find_table(folder, name) for name in ("condition_occurrence", "visit_occurrence"))


def read_omop(folder: Path, reading: Reading) -> Source:
    entries = gathered([_conditions(folder, reading), *_extras(folder, reading)])
    visits, entries = placed(_visits(folder, reading), entries, reading)
    people = _people(folder, reading)
    return Source("OMOP CDM", visits if people is None else with_people(visits, people), entries)


def _visits(folder: Path, reading: Reading) -> pl.DataFrame:
    path = find_table(folder, "visit_occurrence")
    if path is None:
        reading.notes.append("There is no visit_occurrence table, so each day with a condition is a visit.")
        return pl.DataFrame(schema={**dict.fromkeys((*_IDS.values(), "type"), pl.String), "start": TIME, "end": TIME})
    table = read_table(path, [*_IDS, "visit_start_date"], ["visit_end_date", "visit_concept_id"], fill=True)
    visits = with_ids(path, table, *_IDS, "visit_concept_id", may_be_empty=["visit_concept_id"]).select(
        ROW,
        *_IDS,
        start=read_times(path, table, "visit_start_date", reading.date_order),
        end=read_times(path, table, "visit_end_date", reading.date_order),
        type=pl.col("visit_concept_id").replace_strict(_TYPES, default="other"),
    )
    dated = reading.keep(visits, pl.col("start").is_not_null(), "visit without a date")
    return once_each(path, dated, *_IDS).rename(_IDS).drop(ROW)


def _events(path: Path, domain: str, date: str, reading: Reading) -> pl.DataFrame:
    """With the source's `value`, and what the concept table says of its `source_` and its `standard_` concept."""
    concepts = {"source": f"{domain}_source_concept_id", "standard": f"{domain}_concept_id"}
    ids = [*_IDS, *concepts.values()]
    table = read_table(path, ["person_id", date], [*ids[1:], f"{domain}_source_value"], fill=True)
    table = with_ids(path, table, *ids, may_be_empty=ids[1:]).rename(_IDS | {f"{domain}_source_value": "value"})
    table = table.with_columns(time=read_times(path, table, date, reading.date_order), priority=0)
    known = _concepts(path.parent, pl.concat(table[column] for column in concepts.values()).unique())
    for role, column in concepts.items():
        named = known.rename(
            dict(zip(_CONCEPT, (column, f"{role}_name", f"{role}_system", f"{role}_code"), strict=True))
        )
        table = table.join(named, on=column, how="left")
    return table


def _concepts(folder: Path, ids: pl.Series) -> pl.DataFrame:
    """The full table has millions of rows, and Athena writes it with tabs and no quoting."""
    path, parts = find_table(folder, "concept"), [pl.DataFrame(schema=dict.fromkeys(_CONCEPT, pl.String))]
    for table in read_batches(path, _CONCEPT, plain_tabs=True, size=500_000) if path else ():
        table = table.select(_CONCEPT).with_columns(pl.col("concept_id").str.strip_suffix(".0"))
        parts.append(table.filter(pl.col("concept_id").is_in(ids.implode()), pl.col("concept_id") != "0"))
    return pl.concat(parts).sort(_CONCEPT).unique("concept_id", keep="first")


def _conditions(folder: Path, reading: Reading) -> pl.DataFrame:
    """The code is the source's own ICD code if the concept table has it, else the SNOMED one, else the source value."""
    path = require_table(folder, "condition_occurrence", "OMOP")
    table = _events(path, "condition", "condition_start_date", reading)
    source, standard = (
        pl.col(f"{role}_system").replace_strict(VOCABULARIES, default=None) for role in ("source", "standard")
    )
    # A source value that is ICD can be labelled, which its SNOMED concept cannot.
    is_icd = pl.col("source_system").is_null() & pl.col("value").str.contains(
        r"(?i)^([A-Z]\d[\dA-Z]|\d{3})\.?[\dA-Z]{0,4}$"
    )
    is_icd &= ~pl.col("value").str.contains(r"^\d{6}")

    def choose(of_source: pl.Expr, of_standard: pl.Expr, otherwise: pl.Expr) -> pl.Expr:
        chosen = pl.when(source.is_not_null()).then(of_source)
        return chosen.when(standard.is_not_null() & ~is_icd.fill_null(False)).then(of_standard).otherwise(otherwise)

    rows = table.with_columns(
        system=choose(source, standard, pl.col("source_system")),
        code=choose(pl.col("source_code"), pl.col("standard_code"), pl.col("value")),
        title=choose(pl.col("source_name"), pl.col("standard_name"), pl.lit(None)),
    )
    coded = clean_codes(path, _with_known_systems(rows, reading), reading)
    reading.note_titles(coded.filter(system="snomed"))
    return coded


def _with_known_systems(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """A source value names no system. Its form tells, but for E and V codes, which the American change-over dates."""
    if reading.system:
        return rows
    code = pl.col("code").str.to_uppercase()
    is_icd10 = code.str.contains(r"^[A-DF-UW-Z]\d") | (
        code.str.contains(r"^[EV]\d") & (pl.col("time") >= pl.datetime(2015, 10, 1))
    )
    is_icd9 = code.str.contains(r"^\d{1,5}(\.\d*)?$") | (code.str.contains(r"^[EV]\d") & ~is_icd10)
    unnamed = rows.filter(pl.col("system").is_null())
    if not all(len(unnamed.filter(code.str.contains(form))) for form in (r"^\d{3,5}(\.\d*)?$", r"^[A-DF-UW-Z]\d")):
        return rows
    reading.notes.append("Source values mix ICD-9 and ICD-10. E and V codes count as ICD-10 from 1 October 2015.")
    guessed = pl.when(is_icd10).then(pl.lit("icd10")).when(is_icd9).then(pl.lit("icd9"))
    return rows.with_columns(pl.col("system").fill_null(guessed))


def _extras(folder: Path, reading: Reading) -> Iterator[pl.DataFrame]:
    if "drugs" in reading.extras and (path := find_table(folder, "drug_exposure")):
        table = _events(path, "drug", "drug_exposure_start_date", reading)
        yield as_drugs(table.with_columns(title=pl.coalesce("standard_name", "source_name", "value")), reading)
    if "procedures" in reading.extras and (path := find_table(folder, "procedure_occurrence")):
        table = _events(path, "procedure", "procedure_date", reading).with_columns(
            code=pl.coalesce("source_code", "standard_code", "value"), title=pl.coalesce("source_name", "standard_name")
        )
        yield as_procedures(table, reading, pl.coalesce("source_system", "standard_system"))


def _people(folder: Path, reading: Reading) -> pl.DataFrame | None:
    path, parts = find_table(folder, "person"), ["year_of_birth", "month_of_birth", "day_of_birth"]
    if path is None:
        return None
    table = read_table(path, ["person_id"], ["gender_concept_id", *parts], fill=True)
    table = with_ids(path, table, "person_id", "gender_concept_id", may_be_empty=["gender_concept_id"])
    table = birth_years(path, table, parts[0])
    year, month, day = (pl.col(name).cast(pl.Float64, strict=False).cast(pl.Int32, strict=False) for name in parts)
    # Where only the year is known, the middle of it errs least.
    born = pl.format("{}-{}-{}", year, month.fill_null(7), day.fill_null(1)).str.to_date("%Y-%m-%d", strict=False)
    people = table.select(ROW, "person_id", born=born, sex=sex_of("gender_concept_id", male="8507", female="8532"))
    people = once_each(path, people, "person_id").drop(ROW)
    if path := find_table(folder, "death"):
        table = with_ids(path, read_table(path, ["person_id", "death_date"]), "person_id")
        deaths = table.select("person_id", death=read_times(path, table, "death_date", reading.date_order))
        people = people.join(deaths.group_by("person_id").max(), on="person_id", how="left")
    return people.rename({"person_id": "patient_id"})

"""Reads the plain patient table: a row a diagnosis, with patient_id, visit and code."""

from pathlib import Path

import polars as pl

from kgtrace.cohort.codes import SHAPES, titles
from kgtrace.cohort.cohort import Source
from kgtrace.errors import InputError
from kgtrace.files.tables import ROW, read_table, refuse_rows
from kgtrace.files.times import DateOrder, read_times
from kgtrace.schema import System

_OPTIONAL = ("system", "visit_id", "age", "sex", "title")
_SYSTEMS = {
    **dict.fromkeys(("9", "icd9", "icd9cm"), "icd9"),
    **dict.fromkeys(("10", "icd10", "icd10cm"), "icd10"),
    **dict.fromkeys(("icd10who", "whoicd10"), "icd10who"),
    **dict.fromkeys(("snomed", "snomedct"), "snomed"),
}
_SEXES = {"f": "female", "female": "female", "woman": "female", "m": "male", "male": "male", "man": "male"}
# What exports write for "no value": ?, NA, and the negative numbers of survey files.
_MISSING = r"(?i)^(\?|-+|\.|n/?a|#n/a|nan|null|none|unknown|-\d+)$"
_VISIT = ["patient_id", "visit_id"]


def read_plain(path: Path, system: System | None = None, date_order: DateOrder | None = None) -> Source:
    table = read_table(path, ["patient_id", "visit", "code"], _OPTIONAL)
    table = table.with_columns(pl.lit(None, pl.String).alias(name) for name in _OPTIONAL if name not in table)
    for column in ("patient_id", "visit"):
        refuse_rows(path, table.filter(pl.col(column).is_null()), column, "Fill it in, or remove the row.")
    table = table.with_columns(
        *(pl.when(~pl.col(c).str.contains(_MISSING)).then(c).alias(c) for c in ("code", "age", "sex")),
        start=_order(path, table, date_order),
    )
    # One visit may be spelled in two ways, such as 2 and 2.0. It gets one id.
    table = table.with_columns(pl.coalesce("visit_id", pl.col("visit").min().over("patient_id", "start")))
    coded = _with_systems(path, table.drop_nulls("code"), system)
    titled = coded.drop_nulls("title").group_by("system", "code").agg(pl.col("title").min())
    return Source(
        layout="plain table",
        visits=_visits(path, table),
        # The table has no column for priority, and its row order must not change a result.
        diagnoses=coded.select(*_VISIT, "system", "code", priority=0),
        titles={(of, code): title for of, code, title in titled.iter_rows()},
        skipped={"row without a code": table.height - coded.height},
    )


def _order(path: Path, table: pl.DataFrame, date_order: DateOrder | None) -> pl.Series:
    whole = table["visit"].cast(pl.Int64, strict=False)
    if not whole.null_count():
        return whole
    numbers = table["visit"].cast(pl.Float64, strict=False).fill_nan(None)
    if numbers.null_count() * 2 > len(numbers):
        return read_times(path, table, "visit", date_order)
    refuse_rows(path, table.filter(numbers.is_null()), "visit", "Give all visits a number, or all a date.")
    return numbers


def _visits(path: Path, table: pl.DataFrame) -> pl.DataFrame:
    age = pl.col("age").str.replace(",", ".").cast(pl.Float64, strict=False)
    refuse_rows(
        path,
        table.filter(pl.col("age").is_not_null() & ~age.is_between(0, 130).fill_null(False)),
        "age",
        "Give an age in years, or leave it empty.",
    )
    refuse_rows(
        path,
        table.filter(pl.col("sex").str.contains(r"^\d+$")),
        "sex",
        "Sources number the sexes differently. Write F or M, or leave it empty.",
    )
    sex = pl.col("sex").str.to_lowercase().replace_strict(_SEXES, default=None)
    return table.group_by(_VISIT).agg(
        pl.col("start").min(),
        end=pl.col("start").max(),
        age=age.min().floor().cast(pl.Int32),
        sex=pl.when(sex.drop_nulls().n_unique() == 1).then(sex.min()),
        died=pl.lit(False),
    )


def _with_systems(path: Path, table: pl.DataFrame, given: System | None) -> pl.DataFrame:
    spelled = pl.col("system").str.to_lowercase().str.replace_all(r"\.0$|[\W_]", "")
    table = table.with_columns(
        pl.col("code").str.replace_all(r"\s", "").str.replace(r",(\d\d?)$", ".$1").str.to_uppercase(),
        named=spelled.replace_strict(_SYSTEMS, default=None),
    )
    unknown = table.filter(pl.col("system").is_not_null() & pl.col("named").is_null())
    refuse_rows(path, unknown, "system", "Write icd9, icd10, icd10who or snomed.")
    refuse_rows(
        path,
        table.filter(pl.col("code").str.contains(r"^\d{1,2}(\.\d*)?$")),
        "code",
        "It seems to have lost its leading zeros (038.9 becomes 38.9). Export the column as text.",
    )
    unnamed = table.filter(pl.col("named").is_null())
    rest = given or (_infer_system(path, unnamed) if unnamed.height else None)
    table = table.with_columns(system=pl.col("named").fill_null(pl.lit(rest, pl.String)))
    for system, shape in SHAPES.items():
        misfits = table.filter(pl.col("system") == system, ~pl.col("code").str.contains(shape))
        refuse_rows(path, misfits, "code", f"That is no {system} code. Correct it, or its system.")
    return table.with_columns(pl.col("code").str.replace(".", "", literal=True))


def _infer_system(path: Path, table: pl.DataFrame) -> System:
    systems: tuple[System, ...] = ("icd9", "icd10", "snomed")
    fits = {system: table["code"].str.contains(SHAPES[system]) for system in systems}
    fitting = [system for system in systems if fits[system].all()]
    if len(fitting) > 1:
        codes = set(table["code"].str.replace(".", "", literal=True))
        fitting = [system for system in fitting if codes <= titles(system).keys()]
        if len(fitting) != 1:
            raise InputError(
                f"{path}: every code, such as {table['code'][0]}, could be ICD-9 or ICD-10. "
                "Pass --system icd9 or --system icd10."
            )
    if fitting:
        return fitting[0]
    codeless = table.filter(~(fits["icd9"] | fits["icd10"] | fits["snomed"]))
    refuse_rows(path, codeless, "code", "That is no ICD or SNOMED code. Put one code in each row.")
    usual = max(systems, key=lambda system: fits[system].sum())
    odd = table.filter(~fits[usual]).row(0, named=True)
    raise InputError(
        f"{path} mixes code systems: most are {usual}, but row {odd[ROW]} has {odd['code']}. "
        "Add a system column that says icd9 or icd10 in each row."
    )

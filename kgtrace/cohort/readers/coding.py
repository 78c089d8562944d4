"""Codes as files spell them, turned into a system and a clean code."""

from pathlib import Path

import polars as pl

from kgtrace.cohort.codes import SHAPES, titles
from kgtrace.cohort.readers.zeros import with_zeros
from kgtrace.cohort.source import Reading
from kgtrace.errors import InputError
from kgtrace.files.tables import ROW, layout_of, read_table, refuse_rows
from kgtrace.schema import System

# What exports write for "no value": ?, NA, and the negative numbers of survey files.
MISSING = r"(?i)^(\?|-+|\.|n/?a|#n/a|nan|null|none|unknown|-\d+(\.0)?)$"
_SYSTEMS = {
    **dict.fromkeys(("9", "09", "icd9", "icd9cm"), "icd9"),
    **dict.fromkeys(("10", "icd10", "icd10cm"), "icd10"),
    **dict.fromkeys(("icd10who", "whoicd10"), "icd10who"),
    **dict.fromkeys(("snomed", "snomedct"), "snomed"),
    **{name: name for name in ("drug", "procedure")},
}
# OMOP's vocabularies, which MEDS uses too. There, plain ICD10 is WHO's.
VOCABULARIES = {"ICD9CM": "icd9", "ICD10CM": "icd10", "ICD10": "icd10who", "SNOMED": "snomed"}
_MAP_COLUMNS = (("source_code", "code"), ("read_code", "icd10_code"))
_WRITTEN = ["named", "written"]


def present(column: str) -> pl.Expr:
    return pl.when(~pl.col(column).str.contains(MISSING)).then(column).alias(column)


def named_systems(path: Path, rows: pl.DataFrame, column: str = "system") -> pl.DataFrame:
    """With `system` spelled our way. It stays null where the row names none."""
    spellings = rows[column].drop_nulls().unique()
    systems = spellings.str.to_lowercase().str.replace_all(r"\.0$|[\W_]", "").replace_strict(_SYSTEMS, default=None)
    unknown = pl.col(column).is_in(spellings.filter(systems.is_null()).implode())
    refuse_rows(path, rows.filter(unknown), column, "Write icd9, icd10, icd10who or snomed.")
    return rows.with_columns(system=pl.col(column).replace(spellings, systems.cast(pl.String)))


def read_code_map(path: Path) -> pl.DataFrame:
    """From codes that kgtrace does not know, such as Read codes, to those that it does. One may lead to several."""
    source, code = _MAP_COLUMNS[number := layout_of(path, _MAP_COLUMNS)]
    table = read_table(path, [source, code], ["system"]).rename({source: "source", code: "code"})
    table = table if "system" in table else table.with_columns(system=pl.lit("icd10who" if number else None, pl.String))
    table = named_systems(path, table.drop_nulls(["source", "code"]))
    # UK Biobank's maps also give ranges and pairs, and mark dagger and asterisk codes.
    table = table.with_columns(pl.col("code").str.replace(r"(\d)X?[DA]$", "$1")) if number else table
    table = clean_codes(path, table, Reading(), strict=not number)
    return table.select(written=pl.col("source").str.strip_chars_end("."), system="system", code="code").unique()


def clean_codes(path: Path, rows: pl.DataFrame, reading: Reading, *, strict: bool = False) -> pl.DataFrame:
    """Rows with `system` and `code` put right. A row whose code is none is counted out, or if `strict` refused.

    A null `system` is the one that the user gave, or else is inferred. Any but ours needs the code map.
    """
    rows = rows.rename({"system": "named", "code": "written"}).with_columns(pl.col("named").fill_null(""))
    rows = rows if ROW in rows else rows.with_row_index(ROW, 1)
    distinct = (
        rows.lazy().group_by(_WRITTEN).agg(pl.col(ROW).min(), rows=pl.len()).sort(ROW).collect(engine="streaming")
    )

    def count_out(codes: pl.DataFrame, condition: pl.Expr, reason: str) -> pl.DataFrame:
        reading.skipped[reason] += int(codes.filter(condition)["rows"].sum())
        return codes.filter(~condition)

    def refuse(faulty: pl.DataFrame, fault: str) -> None:
        if len(faulty):
            found = rows.join(faulty, on=_WRITTEN, how="semi").sort(ROW)
            refuse_rows(path, found.rename({"written": "code"}), "code", fault)

    codes = count_out(distinct, present("written").is_null(), "row without a code")
    mapped, codes = _mapped(codes, reading.code_map)
    codes = count_out(codes, ~pl.col("named").is_in(["", *SHAPES]), "code of another system, which --code-map can add")
    code = pl.col("written").str.replace_all(r"\s|^'|^=\"|\"$|[†*]$", "").str.replace(r",(\d\d?)$", ".$1")
    codes = codes.with_columns(
        code=code.str.to_uppercase().str.replace(r"^(\d{4,})\.0$", "$1"),
        system=pl.col("named").replace("", reading.system),
    )
    refuse(
        codes.filter(pl.col("code").str.contains(r"^\d(\.\d+)?E\+\d+$")),
        "A spreadsheet has rounded it. Export the column again, as text.",
    )
    codes = with_zeros(codes, reading, refuse)
    codes = count_out(codes, pl.col("code").is_null(), "code whose lost zeros could be restored in two ways")
    if len(unnamed := codes.filter(pl.col("system").is_null())):
        shaped = pl.any_horizontal(pl.col("code").str.contains(shape) for shape in SHAPES.values())
        if strict or not len(unnamed.filter(shaped)):
            refuse(unnamed.filter(~shaped), "That is no ICD or SNOMED code. Put one in each cell, or give --code-map.")
        codes = codes.with_columns(pl.col("system").fill_null(_infer_system(path, unnamed.filter(shaped))))
    fits = pl.any_horizontal((pl.col("system") == name) & pl.col("code").str.contains(s) for name, s in SHAPES.items())
    misfits = codes.filter(~fits)
    if len(misfits) and (strict or 2 * misfits["rows"].sum() > distinct["rows"].sum()):
        refuse(misfits, f"That is no {misfits['system'][0]} code. Correct it, or its system.")
    codes = count_out(codes, ~fits, "code that is not of its system's form")
    # WHO's three-character codes are padded with an X in British records.
    code = pl.col("code").str.replace(".", "", literal=True)
    code = pl.when(system="icd10who").then(code.str.replace(r"^(...)X$", "$1")).otherwise(code)
    known = pl.concat([codes.select(*_WRITTEN, "system", code=code), mapped])
    return rows.lazy().join(known.lazy(), on=_WRITTEN).drop(_WRITTEN).collect(engine="streaming")


def _mapped(codes: pl.DataFrame, code_map: pl.DataFrame | None) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Those that the map has, translated; and the rest. Read codes are padded with dots, and their case counts."""
    table = (
        pl.DataFrame(schema=dict.fromkeys(("written", "system", "code"), pl.String)) if code_map is None else code_map
    )
    foreign = codes.filter(~pl.col("named").str.starts_with("icd")).select(
        *_WRITTEN, key=pl.col("written").str.strip_chars_end(".")
    )
    mapped = foreign.join(table.rename({"written": "key"}), on="key").drop("key")
    return mapped, codes.join(mapped, on=_WRITTEN, how="anti")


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
    usual = max(systems, key=lambda system: table["rows"].filter(fits[system]).sum())
    odd = table.filter(~fits[usual]).row(0, named=True)
    raise InputError(
        f"{path} mixes code systems: most are {usual}, but row {odd[ROW]} has {odd['code']}. "
        "Add a system column that says icd9 or icd10 in each row."
    )


def as_drugs(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """A drug is known by its name, which is given in `title`."""
    name = pl.col("title").str.replace_all(r"\s+", " ").str.strip_chars().str.head(200)
    named = reading.keep(rows, name.str.contains(r"\p{L}{2}").fill_null(False), "drug without a name")
    drugs = named.with_columns(system=pl.lit("drug"), code=name.str.to_uppercase(), title=name, priority=0)
    reading.note_titles(drugs)
    return drugs


def as_procedures(rows: pl.DataFrame, reading: Reading, scheme: pl.Expr) -> pl.DataFrame:
    """A procedure's code starts with its scheme, as in ICD9:3961, since schemes reuse each other's numbers."""
    coded = reading.keep(rows, present("code").is_not_null(), "procedure without a code")
    code = pl.concat_str(scheme, pl.col("code"), separator=":", ignore_nulls=True).str.replace_all(r"[.\s]", "")
    procedures = coded.with_columns(code=code.str.to_uppercase().str.head(200), system=pl.lit("procedure"), priority=1)
    if "title" in procedures:
        reading.note_titles(procedures)
    return procedures

"""Reads one table: long, with a row a diagnosis, or wide, with a column a diagnosis."""

from pathlib import Path

import polars as pl

from kgtrace.cohort.readers.coding import as_drugs, as_procedures, clean_codes, named_systems, present
from kgtrace.cohort.readers.columns import Roles
from kgtrace.cohort.readers.events import ENTRY, OLDEST, sex_of, with_ids
from kgtrace.cohort.source import Reading, Source
from kgtrace.cohort.visits import KEYS, VISIT_TYPES
from kgtrace.files.tables import ROW, column_key, read_table, refuse_rows
from kgtrace.files.times import read_order
from kgtrace.schema import EXTRA_CODINGS

_TYPES = {
    **{column_key(name): name for name in VISIT_TYPES},
    **dict.fromkeys(("ip", "imp", "admission", "hospital"), "inpatient"),
    **dict.fromkeys(("er", "ed", "emer"), "emergency"),
    **dict.fromkeys(("op", "amb", "ambulatory", "office", "gp", "primarycare"), "outpatient"),
}


def read_plain(path: Path, roles: Roles, reading: Reading) -> Source:
    codes, single = roles["code"], {role: cells[0] for role, cells in roles.items() if role != "code"}
    needed = [single["patient_id"], single["visit"], *codes]
    table = read_table(path, list(dict.fromkeys(needed)), [cell for cell in single.values() if cell not in needed])
    named = single | {f"code {place}": cell for place, cell in enumerate(codes)}
    table = table.select(ROW, **{role: table[cell] for role, cell in named.items()})
    if guessed := [
        f"{role}={'+'.join(cells)}" for role, cells in roles.items() if column_key(cells[0]) != column_key(role)
    ]:
        reading.notes.append(f"It was read as --columns {','.join(guessed)}.")
    return source_of(path, table, "wide table" if codes[1:] else "plain table", reading)


def source_of(path: Path, table: pl.DataFrame, layout: str, reading: Reading) -> Source:
    """From text columns that are named by their roles, and `code 0`, `code 1`..."""
    table = with_ids(path, table, *(name for name in KEYS if name in table), may_be_empty=["visit_id"])
    refuse_rows(path, table.filter(pl.col("visit").is_null()), "visit", "Fill it in, or remove the row.")
    table = table.with_columns(start=read_order(path, table, "visit", reading.date_order))
    table = _with_visit_ids(table)
    return Source(layout, _visits(path, table, reading), _entries(path, table, reading))


def _with_visit_ids(table: pl.DataFrame) -> pl.DataFrame:
    """One visit may be spelled in two ways, such as 2 and 2.0. It gets one id."""
    spellings = table.lazy().select("visit", "start").unique().collect(engine="streaming")
    is_plain = spellings["start"].is_unique().all()
    written = pl.col("visit") if is_plain else pl.col("visit").min().over("patient_id", "start")
    return table.with_columns(visit_id=pl.coalesce("visit_id", written) if "visit_id" in table else written)


def _entries(path: Path, table: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    table = named_systems(path, table) if "system" in table else table.with_columns(system=pl.lit(None, pl.String))
    columns, shared = [name for name in table.columns if name.startswith("code ")], [ROW, *KEYS, "system"]
    shared += ["title"] if "title" in table and not columns[1:] else []
    # A long table has no column for priority, and its row order must not change a result.
    parts = [table.select(*shared, code=name, priority=pl.lit(place, pl.Int16)) for place, name in enumerate(columns)]
    rows = pl.concat([parts[0], *(part.filter(present("code").is_not_null()) for part in parts[1:])])
    is_extra = pl.col("system").is_in(EXTRA_CODINGS).fill_null(False)
    extras = rows.filter(is_extra)
    found = [clean_codes(path, rows.filter(~is_extra) if len(extras) else rows, reading, strict=True)]
    if "title" in rows:
        reading.note_titles(found[0])
    wanted = pl.format("{}s", "system").is_in(reading.extras)
    extras = reading.keep(extras, wanted, "drug or procedure, which --with can add")
    name = pl.coalesce("title", "code") if "title" in rows else pl.col("code")
    found.append(as_drugs(extras.filter(system="drug").with_columns(title=name), reading))
    found.append(as_procedures(extras.filter(system="procedure"), reading, pl.lit(None, pl.String)))
    return pl.concat([part.select(ENTRY).cast({"priority": pl.Int16}) for part in found])


def _visits(path: Path, table: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    table = table.with_columns(present(name) for name in ("visit_end", "visit_type", "age", "sex") if name in table)
    facts = {"start": pl.col("start").min(), "end": pl.col("start").max()}
    if "visit_end" in table:
        ends = read_order(path, table, "visit_end", reading.date_order)
        if ends.dtype.is_temporal() != table["start"].dtype.is_temporal() and ends.count():
            refuse_rows(
                path, table.drop_nulls("visit_end"), "visit_end", "Give it and visit both as dates, or leave it out."
            )
        table = table.with_columns(ends=ends.cast(table["start"].dtype))
        facts["end"] = pl.max_horizontal("start", "ends").max()
    if "age" in table:
        age = pl.col("age").str.replace(",", ".").cast(pl.Float64, strict=False)
        odd = table.filter(pl.col("age").is_not_null() & ~age.is_between(0, OLDEST).fill_null(False))
        refuse_rows(path, odd, "age", "Give an age in years, or leave it empty.")
        table, facts["age"] = table.with_columns(age.floor()), pl.col("age").min()
    if "sex" in table:
        numbered = table.filter(pl.col("sex").str.contains(r"^\d+(\.0)?$"))
        refuse_rows(path, numbered, "sex", "Sources number the sexes differently. Write F or M, or leave it empty.")
        reading.skipped["sex that is neither F nor M"] += len(
            table.filter(pl.col("sex").is_not_null(), sex_of("sex").is_null())
        )
        table, facts["sex"] = (
            table.with_columns(sex_of("sex")),
            pl.when(pl.col("sex").min() == pl.col("sex").max()).then(pl.col("sex").min()),
        )
    if "visit_type" in table:
        kind = pl.col("visit_type").str.to_lowercase().str.replace_all(r"[\W_]|visit$", "")
        kind = kind.replace_strict(_TYPES, default=None, return_dtype=pl.Enum(VISIT_TYPES))
        unknown = table.filter(pl.col("visit_type").is_not_null(), kind.is_null())["visit_type"].unique().sort()
        if len(unknown):
            reading.notes.append(f"These types of visit count as other: {', '.join(unknown.head(10))}.")
        table, facts["type"] = table.with_columns(kind.fill_null("other")), pl.col("visit_type").min()
    if "died" in table:
        facts["died"] = pl.col("died").any()
    return table.lazy().group_by(KEYS).agg(**facts).collect(engine="streaming")

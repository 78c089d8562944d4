"""Recognises and reads the published tables of who gets which disease, under their own column names or plain ones."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import polars as pl

from kgtrace.errors import InputError
from kgtrace.files.progress import warn
from kgtrace.files.tables import ROW, column_key, find_header, layout_of, read_table, reading, refuse_rows

Kind = Literal["Catalonia's ages", "Catalonia's pairs", "Denmark's pairs", "claimed causes"]
_CODES = ("code", "earlier", "later", "cause", "outcome")
_TEXTS = ("window", "cause_name", "outcome_name")
_COUNTS = ("women", "men", "nwomen", "nmen", "n_exposed", "n_events", "mentions")
_TABLE_NAME = re.compile(r"(?i)[^.~].*\.(csv|tsv|txt|parquet|xlsx)(\.gz)?")


@dataclass(frozen=True)
class Layout:
    """`columns` gives the file's name for each plain one."""

    kind: Kind
    columns: Mapping[str, str]


def _layouts(kind: Kind, **published: str) -> tuple[Layout, Layout]:
    return Layout(kind, published), Layout(kind, {name: name for name in published})


# Plain columns of Denmark's are among Catalonia's, so Catalonia's come first.
LAYOUTS = (
    *_layouts(
        "Catalonia's ages",
        code="Code",
        women="women",
        men="men",
        nwomen="nwomen",
        nmen="nmen",
        age_women="WomenMean",
        age_men="MenMean",
        age_sd_women="WomenSD",
        age_sd_men="MenSD",
    ),
    *_layouts(
        "Catalonia's pairs",
        earlier="disease_a",
        later="disease_b",
        window="window",
        n_exposed="n_cases",
        n_events="cases_event",
        rr="RR_shrunk",
        rr_low="CI_low_RR_shrunk",
        rr_high="CI_high_RR_shrunk",
    ),
    *_layouts("Denmark's pairs", earlier="E1_CONCEPT_ID", later="E2_CONCEPT_ID", rr="RR_IN_PREVIOUS_STUDY"),
    *_layouts(
        "claimed causes",
        cause="Cause",
        outcome="Outcome",
        cause_name="Cause name",
        outcome_name="Outcome name",
        mentions="Number of mentions",
    ),
)
HEADERS = [list(layout.columns.values()) for layout in LAYOUTS]


def published_files(folder: Path) -> list[Path]:
    """The folder's published tables. A table that is none of them is passed over, with a warning."""
    found, faults = [], []
    for file in sorted(file for file in folder.iterdir() if _TABLE_NAME.fullmatch(file.name)):
        try:
            layout_of(file, HEADERS)
            found.append(file)
        except InputError as error:
            faults.append(f"{file.name} is left out. {error}")
    for fault in faults if found else ():
        warn(fault)
    return found


def read_published(path: Path) -> tuple[Kind, pl.DataFrame]:
    """Under the plain column names, with codes cut to their category and numbers typed. Only an age may be missing."""
    layout = LAYOUTS[layout_of(path, HEADERS)]
    table = _cells(path, list(layout.columns.values()))
    if table.is_empty():
        raise InputError(f"{path} has a header and no rows. `kgtrace fetch epidemiology` downloads it whole.")
    # With no interval, a table of Catalonia's would pass for Denmark's.
    if layout.kind == "Denmark's pairs" and "window" in table.columns:
        layout_of(path, [HEADERS[3]])
    typed = {name: _checked(path, table, name, column) for name, column in layout.columns.items()}
    found = table.select(ROW, **typed)
    if layout.kind == "Catalonia's pairs":
        rr, low, high = pl.col("rr"), pl.col("rr_low"), pl.col("rr_high")
        outside = found.select(~rr.is_between(low, high) | (low == high)).to_series()
        refuse_rows(path, table.filter(outside), layout.columns["rr"], "It must lie inside its interval.")
    return layout.kind, found


def _cells(path: Path, columns: list[str]) -> pl.DataFrame:
    if "E1_CONCEPT_ID" in columns and path.name.lower().removesuffix(".gz").endswith(".tsv"):
        # R wrote this file with each row's number in a first column that the header lacks.
        with reading(path):
            header = find_header(path, [columns])
            rows = pl.read_csv(
                path.read_bytes(),
                separator="\t",
                has_header=False,
                skip_lines=header.line + 1,
                infer_schema=False,
                raise_if_empty=False,
            )
        if rows.width == len(header.cells) + 1:
            keys = [column_key(cell) for cell in header.cells]
            named = rows.select(pl.nth(keys.index(column_key(name)) + 1).alias(name) for name in columns)
            return named.filter(pl.any_horizontal(pl.all().is_not_null())).with_row_index(ROW, header.line + 2)
    return read_table(path, columns, ["window"] * ("window" not in columns), plain_tabs=True)


def _checked(path: Path, table: pl.DataFrame, name: str, column: str) -> pl.Expr:
    cell = pl.col(column)
    number = cell.str.replace(r"^(\d+),(\d+)$", "$1.$2").cast(pl.Float64, strict=False)
    if name in _CODES:
        value = cell.str.to_uppercase().str.extract(r"^([A-Z]\d[0-9A-Z])\.?[0-9A-Z]{0,4}$")
        sound, cure = value.is_not_null(), "Write an ICD-10 code, such as I50."
    elif name == "window":
        value = cell.str.extract(r"^\d[_-](\d)$").cast(pl.Int64)
        sound, cure = value - cell.str.head(1).cast(pl.Int64, strict=False) == 1, "Give one year, from 0_1 to 4_5."
    elif name in _TEXTS:
        return cell
    elif name in _COUNTS:
        value = cell.cast(pl.Float64, strict=False)
        sound = (value % 1 == 0) & value.is_between(int(name in ("nwomen", "nmen")), 1e12)
        value, cure = value.cast(pl.Int64), "Write a count, in digits alone."
    elif name.startswith("age"):
        value = number
        sound, cure = cell.is_null() | (cell == "NA") | number.is_between(0, 120), "Write a number of years, or NA."
    else:
        value, sound, cure = number, number.is_finite() & (number > 0), "Write a relative risk above 0."
    refuse_rows(path, table.filter(~sound.fill_null(False)), column, cure)
    return value

"""Tables as people save them, read as text: CSV with any usual separator, Parquet and Excel."""

import csv
import gzip
import re
import zlib
from collections.abc import Collection, Iterable, Sequence
from itertools import dropwhile, islice
from pathlib import Path

import polars as pl

from kgtrace.errors import InputError

ROW = "row_in_file"
HEADER_SEARCH_ROWS = 30
_SEPARATORS = ",;\t|"
_LONGEST_HEADER = 1 << 20
_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


def column_key(name: str) -> str:
    """`Patient ID`, `patient-id` and `PatientID` all name the column `patient_id`."""
    return re.sub(r"[\W_]+", "", name).lower()


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = (), comment: str = "") -> pl.DataFrame:
    """The named columns as stripped text, empty cells null, with `ROW` giving each row's number.

    Rows above the header, empty rows and repeats of the header are passed over. A text file may
    open with any number of lines that start with `comment`.
    """
    if not path.is_file():
        raise InputError(f"{path}: no such file. Check the path.")
    try:
        if path.suffix.lower() == ".parquet":
            table = pl.read_parquet(path, glob=False)
            header, first_row = table.columns, 1
            _best_header(path, [header], required)
        elif path.suffix.lower() in _WORKBOOKS:
            header, first_row, table = _read_workbook(path, required)
        else:
            header, first_row, table = _read_text(path, required, optional, comment)
        cells = {
            name: _as_text(table.to_series(position))
            for name, position in _positions(path, header, [*required, *optional]).items()
        }
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it again as CSV UTF-8.") from error
    except (pl.exceptions.PolarsError, csv.Error, EOFError, OSError, zlib.error) as error:
        raise InputError(
            f"{path} cannot be read as a table ({str(error).splitlines()[0]}). "
            "Check that it is whole, and saved as CSV UTF-8, Parquet or Excel."
        ) from error
    is_header = pl.all_horizontal(
        pl.col(name).eq_missing(header[position].strip())
        for name, position in _positions(path, header, required).items()
    )
    is_empty = pl.all_horizontal(pl.col(list(cells)).is_null())
    return pl.DataFrame(cells).with_row_index(ROW, offset=first_row).filter(~is_empty & ~is_header)


def refuse_rows(path: Path, faulty: pl.DataFrame, column: str, fault: str) -> None:
    """Raise if there is any faulty row, naming the first and its value in `column`."""
    if faulty.height:
        value = faulty[column][0]
        shown = "is empty" if value is None else f"is {value[:60]!r}"
        others = f" (and {faulty.height - 1:,} more rows)" if faulty.height > 1 else ""
        raise InputError(f"{path}, row {faulty[ROW][0]}{others}: {column} {shown}. {fault}")


def _read_text(
    path: Path, required: Sequence[str], optional: Sequence[str], comment: str
) -> tuple[list[str], int, pl.DataFrame]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig") as file:
        numbered = enumerate(iter(lambda: file.readline(_LONGEST_HEADER), ""))
        lines = dict(islice(dropwhile(lambda e: comment and e[1].startswith(comment), numbered), HEADER_SEARCH_ROWS))
        end = "\r" if file.newlines == "\r" else "\n"
    readings = [(number, separator) for number in lines for separator in _SEPARATORS]
    headers = [next(csv.reader([lines[n]], delimiter=s, skipinitialspace=True), []) for n, s in readings]
    best = _best_header(path, headers, required)
    number, separator = readings[best]
    wanted = sorted(_positions(path, headers[best], [*required, *optional]).values())
    table = pl.read_csv(path, separator=separator, eol_char=end, skip_lines=number, infer_schema=False, glob=False)
    return [headers[best][i] for i in wanted], number + 2, table[:, wanted]


def _read_workbook(path: Path, required: Sequence[str]) -> tuple[list[str], int, pl.DataFrame]:
    import fastexcel

    try:
        book = fastexcel.read_excel(path)
        sheets = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in book.sheet_names
        }
    except fastexcel.FastExcelError as error:
        raise InputError(f"{path} cannot be read as a workbook. Save it again, or as CSV UTF-8.") from error
    places = [(name, n) for name, sheet in sheets.items() for n in range(min(len(sheet), HEADER_SEARCH_ROWS))]
    headers = [[cell or "" for cell in sheets[name].row(n)] for name, n in places]
    best = _best_header(path, headers, required)
    fitting = {name for (name, _), h in zip(places, headers, strict=True) if not _missing(h, required)}
    if len(fitting) > 1:
        raise InputError(f"{path} has the table on several sheets ({', '.join(sorted(fitting))}). Keep one.")
    name, number = places[best]
    return headers[best], number + 2, sheets[name].slice(number + 1)


def _missing(header: Iterable[str], required: Sequence[str]) -> list[str]:
    keys = set(map(column_key, header))
    return [name for name in required if column_key(name) not in keys]


def _best_header(path: Path, headers: Sequence[list[str]], required: Sequence[str]) -> int:
    if not any(any(header) for header in headers):
        raise InputError(f"{path} is empty. It needs a header with {', '.join(required)}, then rows.")
    best = min(range(len(headers)), key=lambda i: (len(_missing(headers[i], required)), -len(headers[i])))
    if missing := _missing(headers[best], required):
        found = ", ".join(repr(name[:30]) for name in headers[best][:20])
        raise InputError(
            f"{path} has no column {' or '.join(map(repr, missing))}. It has {found}. "
            f"Name the columns {', '.join(required)} in a header within the first {HEADER_SEARCH_ROWS} rows."
        )
    return best


def _positions(path: Path, header: Sequence[str], names: Collection[str]) -> dict[str, int]:
    keys = [column_key(cell) for cell in header]
    for name in names:
        if keys.count(column_key(name)) > 1:
            raise InputError(f"{path} has two columns named {name!r}. Remove or rename one.")
    return {name: keys.index(column_key(name)) for name in names if column_key(name) in keys}


def _as_text(column: pl.Series) -> pl.Series:
    text = column.cast(pl.String)
    if column.dtype.is_float():
        text = text.str.strip_suffix(".0").replace("NaN", None)
    return text.str.strip_chars().replace("", None)

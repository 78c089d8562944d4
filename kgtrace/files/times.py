"""A column of dates in any one spelling. Where day and month could be swapped, the user says which."""

from pathlib import Path
from typing import Literal

import polars as pl

from kgtrace.errors import InputError
from kgtrace.files.tables import refuse_rows, whole_numbers

DateOrder = Literal["dmy", "mdy"]

_COMPACT = r"^((?:18|19|2\d)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$"
_CLOCKS = ("", " %H:%M:%S%.f", " %H:%M", " %I:%M:%S %p", " %I:%M %p", " %H:%M:%S%.f%#z")
_PLAIN = ("%Y-%m-%d", "%d-%B-%Y", "%B-%d-%Y", "%d%B%Y")
_BY_ORDER: dict[DateOrder, str] = {"dmy": "%d-%m-%Y", "mdy": "%m-%d-%Y"}


def read_times(path: Path, table: pl.DataFrame, column: str, order: DateOrder | None = None) -> pl.Series:
    """The column as times. Empty cells stay null; anything else that is no date is an error."""
    values = table[column].drop_nulls().unique()
    if values.is_empty():
        return table[column].cast(pl.Int64).cast(pl.Datetime("us"))
    text = (
        whole_numbers(values)
        .str.replace(r"(\d)T(\d)", "$1 $2")
        .str.replace(_COMPACT, "$1-$2-$3")
        .str.replace(r"^(\w+)[-/., ]+(\w+)[-/., ]+(\d+),?", "$1-$2-$3")
        .str.replace(r"^(\d{4})-(\d\d)$", "$1-$2-01")
    )
    # Two-digit years are left unread: their century, and often the order of the parts, is a guess.
    text = pl.select(pl.when(text.str.contains(r"^\S*\d{4}")).then(text)).to_series()
    readings = {o: _parse(text, (*_PLAIN, _BY_ORDER[o])) for o in ([order] if order else _BY_ORDER)}
    best = min(readings.values(), key=lambda times: times.null_count())
    cause = "That is no date, or not spelled like the others. Write dates as 2024-03-31."
    if values.str.contains(r"^\d{5}([.,]\d+)?$").all():
        cause = "That is a spreadsheet's count of days. Format the column as dates, like 2024-03-31, and save it again."
    refuse_rows(path, table.filter(pl.col(column).is_in(values.filter(best.is_null()).implode())), column, cause)
    rivals = [times for times in readings.values() if not times.null_count() and (times != best).any()]
    if rivals:
        example = values.filter(rivals[0] != best).min()
        raise InputError(
            f"{path}: in {column}, {example!r} could have the day first or the month first. "
            "Pass --date-order dmy or --date-order mdy."
        )
    return table[column].replace_strict(values, best, default=None, return_dtype=best.dtype)


def read_order(path: Path, table: pl.DataFrame, column: str, order: DateOrder | None = None) -> pl.Series:
    """A column that puts rows in order: of numbers, or of dates."""
    values = table[column].drop_nulls().unique()
    if not (plain := whole_numbers(values)).equals(values):
        table, values = table.with_columns(pl.col(column).replace(values, plain)), plain
    numbers = values.cast(pl.Float64, strict=False).fill_nan(None)
    if numbers.null_count() * 2 > len(numbers) or values.str.contains(_COMPACT).all():
        return read_times(path, table, column, order)
    faulty = table.filter(pl.col(column).is_in(values.filter(numbers.is_null()).implode()))
    refuse_rows(path, faulty, column, "Give all visits a number, or all a date.")
    return table[column].cast(pl.Float64 if values.cast(pl.Int64, strict=False).null_count() else pl.Int64)


def _parse(text: pl.Series, days: tuple[str, ...]) -> pl.Series:
    times = pl.Series([None] * len(text), dtype=pl.Datetime("us"))
    for day in days:
        fits = text.str.contains(r"^\d{4}-") == day.startswith("%Y")
        for clock in _CLOCKS:
            if times.null_count():
                read = text.str.to_datetime(day + clock, time_unit="us", strict=False)
                times = pl.select(pl.coalesce(times, pl.when(fits).then(read.dt.replace_time_zone(None)))).to_series()
    return times

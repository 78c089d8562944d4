"""A cohort's measurements, as they stood at any index."""

from datetime import timedelta

import polars as pl

from kgtrace.cohort.source import Code
from kgtrace.schema import Event, Measured

_SERIES = ("patient_id", "system", "code")


class Measurements:
    def __init__(self, rows: pl.DataFrame) -> None:
        """`rows` are as in `Source.measurements`."""
        self._given = rows.columns
        earlier, is_first = pl.int_range(pl.len()).over("series"), pl.col("series").is_first_distinct()
        rows = rows.with_columns(series=pl.struct(_SERIES).rle_id())
        before = pl.when(~is_first).then(pl.col("value").cum_sum().over("series").shift())
        self._rows = rows.with_columns(earlier=earlier, earlier_mean=before / earlier)

    @property
    def rows(self) -> pl.DataFrame:
        return self._rows.select(self._given)

    @property
    def tests(self) -> list[Code]:
        return self._rows.filter(earlier=0).select("system", "code").unique().sort("system", "code").rows()

    def of_patients(self, ids: pl.Series) -> "Measurements":
        return Measurements(self.rows.filter(pl.col("patient_id").is_in(ids.implode())))

    def series(self, patient_id: str, latest: pl.DataFrame) -> pl.DataFrame:
        """One patient's values in time order, up to each test's `latest`."""
        ends = latest.select("system", "code", until="time")
        rows = self.rows.filter(patient_id=patient_id).join(ends, on=["system", "code"], maintain_order="left")
        return rows.filter(pl.col("time") <= pl.col("until")).drop("until")

    def latest(self, indexes: pl.DataFrame) -> pl.DataFrame:
        """For each `row` of patient_id, start and end: each test's last value by that end, and if it `is_now`."""
        ids, start, end = self._rows["patient_id"], pl.col("start"), pl.col("end")
        if indexes["end"].dtype.is_temporal():
            # A visit that has a date and no time lasts that whole day.
            is_dated = (start == start.dt.truncate("1d")) & (end == end.dt.truncate("1d"))
            start, end = start.dt.truncate("1d"), pl.when(is_dated).then(end + timedelta(1, 0, -1)).otherwise(end)
        asked = indexes.select("patient_id", start=start, end=end.cast(self._rows["time"].dtype)).with_row_index("row")
        ends = asked["patient_id"].sort()
        rows = (
            self._rows[ids.search_sorted(ends[0]) : ids.search_sorted(ends[-1], "right")] if len(ends) else self._rows
        )
        wanted = asked.join(rows.filter(earlier=0).select("patient_id", "series"), on="patient_id").sort("end")
        found = wanted.drop("patient_id").join_asof(
            rows, left_on="end", right_on="time", by="series", check_sortedness=False
        )
        value = pl.col("value")
        level = (
            pl.when(value < pl.col("low"))
            .then(pl.lit("low"))
            .when(value > pl.col("high"))
            .then(pl.lit("high"))
            .when(pl.coalesce("low", "high").is_not_null())
            .then(pl.lit("normal"))
        )
        shown = ("row", "system", "code", "value", "unit", "time", "earlier", "earlier_mean")
        found = found.drop_nulls("value").sort("row", "series")
        return found.select(*shown, level=level, is_now=pl.col("time") >= pl.col("start"))


def events_of(latest: pl.DataFrame, titles: dict[Code, str | None]) -> list[Event]:
    """The abnormal ones first."""
    time = pl.col("time").dt.to_string("%Y-%m-%d") if latest["time"].dtype.is_temporal() else pl.col("time")
    is_usual = pl.col("level").is_in(["high", "low"]).not_().fill_null(True)
    rows = latest.with_columns(time.cast(pl.String)).sort(is_usual, maintain_order=True)
    return [
        Event(
            system=row["system"],
            code=row["code"],
            title=titles[row["system"], row["code"]],
            when="index" if row["is_now"] else "earlier",
            visits=0,
            measured=Measured(**row),
        )
        for row in rows.iter_rows(named=True)
    ]

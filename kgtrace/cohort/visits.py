"""What counts as a visit, and which later visits give its label."""

from collections import Counter
from typing import Annotated, Literal, get_args

import numpy as np
import polars as pl
from pydantic import BeforeValidator, Field

from kgtrace.errors import InputError
from kgtrace.schema import Frozen

VisitType = Literal["inpatient", "emergency", "outpatient", "self-report", "death", "other"]
VISIT_TYPES: tuple[VisitType, ...] = get_args(VisitType)
Extra = Literal["drugs", "procedures"]
KEYS = ["patient_id", "visit_id"]
_LONGEST = 50_000
_Days = Annotated[int, Field(ge=0, le=_LONGEST)]


def _words(given: object) -> object:
    entries = given if isinstance(given, list | tuple) else [given]
    return sorted({word.strip().lower() for entry in entries for word in str(entry).split(",")} - {""})


class VisitDefinition(Frozen):
    """No `visit_type` means the source's usual ones. Days count from the end of the index visit."""

    visit_type: Annotated[tuple[Literal[VisitType, "all"], ...], BeforeValidator(_words)] = ()
    min_gap: _Days = 0
    horizon: Annotated[_Days, Field(ge=1)] | None = None
    with_: Annotated[tuple[Extra, ...], BeforeValidator(_words)] = ()

    @property
    def when(self) -> str | None:
        """When a disease is looked for, where that is not simply the next visit."""
        if self.horizon:
            span = f"{self.min_gap} to {self.horizon} days later" if self.min_gap else f"within {self.horizon} days"
            return f"at a visit {span}"
        return f"at the first visit {self.min_gap} or more days later" if self.min_gap else None

    @property
    def flags(self) -> str:
        given = self.model_dump(exclude_defaults=True).items()
        return " ".join(
            f"--{name.strip('_').replace('_', '-')} {','.join(value) if isinstance(value, tuple) else value}"
            for name, value in given
        )


def of_types(visits: pl.DataFrame, wanted: tuple[str, ...], skipped: Counter[str]) -> pl.DataFrame:
    if not wanted or "all" in wanted:
        return visits
    if visits["type"].null_count() == len(visits):
        raise InputError("These records do not say what type a visit is. Add a visit_type, or pass --visit-type all.")
    is_wanted = pl.col("type").fill_null("other").is_in(wanted)
    for kind, count in visits.filter(~is_wanted)["type"].fill_null("other").value_counts().sort("type").iter_rows():
        skipped[f"{kind} visit, which --visit-type can add"] += count
    return visits.filter(is_wanted)


def merges(visits: pl.DataFrame) -> pl.DataFrame:
    """`patient_id`, `visit_id` and the visit that it goes `into`, for each contact that is no visit of its own.

    A contact joins the visit that it is part of, else an admission that covers its day, else that day's first contact.
    Admissions stay apart, as do visits of no type, which the user has defined.
    """
    parts = visits.join(visits.select("patient_id", part_of="visit_id"), on=["patient_id", "part_of"])
    moves = [parts.select(*KEYS, into="part_of")]
    if visits["start"].dtype.is_temporal():
        whole = visits.join(parts, on=KEYS, how="anti").drop_nulls("type").sort("start", "end", "visit_id")
        whole = whole.with_columns(day=pl.col("start").dt.date())
        stays = (
            whole.filter(type="inpatient")
            .with_columns(until=pl.col("end").dt.date())
            .filter(pl.col("until") == pl.col("until").cum_max().over("patient_id"))
            .select("patient_id", "day", "until", stay="visit_id")
        )
        contacts = whole.filter(pl.col("type") != "inpatient")
        contacts = contacts.join_asof(stays, on="day", by="patient_id", check_sortedness=False)
        first = pl.col("visit_id").first().over("patient_id", "day")
        joined = contacts.select(*KEYS, into=pl.when(pl.col("day") <= pl.col("until")).then("stay").otherwise(first))
        moves = [moved(moves[0], joined, "into"), joined]
    return pl.concat(moves).filter(pl.col("visit_id") != pl.col("into"))


def moved(rows: pl.DataFrame, moves: pl.DataFrame, column: str = "visit_id") -> pl.DataFrame:
    if moves.is_empty():
        return rows
    known = moves.select("patient_id", pl.col("visit_id").alias(column), new="into")
    return rows.join(known, on=["patient_id", column], how="left").with_columns(
        pl.coalesce("new", column).alias(column)
    )[rows.columns]


def merged(visits: pl.DataFrame, moves: pl.DataFrame) -> pl.DataFrame:
    """A visit keeps its start, and lasts until its last contact has ended."""
    if moves.is_empty():
        return visits
    whole = moved(visits, moves).group_by(KEYS).agg(pl.col("end").max(), pl.col("died").any())
    return visits.drop("end", "died").join(whole, on=KEYS)


def paired(visits: pl.DataFrame, definition: VisitDefinition) -> pl.DataFrame:
    """For visits in order, with `coded`: why each is `unpaired`, or else which coded visits give its label.

    Those are `span` visits, the first of them `step` places on among the coded ones.
    """
    rows, patients = np.arange(len(visits)), visits["patient_id"].rle_id().to_numpy().astype(np.int64)
    beyond, first = np.searchsorted(patients, patients, "right"), rows + 1
    after = first + 1
    if definition.when:
        if not visits["start"].dtype.is_temporal():
            raise InputError("--min-gap and --horizon count days, and these visits are numbered. Give them dates.")
        # Days are spaced by patient, so that one search serves them all.
        starts, ends = (visits[column].dt.epoch("d").to_numpy() + patients * (1 << 24) for column in ("start", "end"))
        if definition.min_gap:
            first = np.searchsorted(starts, ends + definition.min_gap)
        after = np.searchsorted(starts, ends + definition.horizon, "right") if definition.horizon else first + 1
    before = np.concatenate([[0], visits["coded"].to_numpy().cumsum(), [0]])
    is_far = pl.Series(np.minimum(after, beyond) <= first)
    step, span = before[first] - before[rows], before[np.minimum(after, beyond)] - before[first]
    # An empty next visit is unknown, not negative; and codes exist only from their stay's end.
    unpaired = (
        pl.when(pl.Series(rows + 1 == beyond))
        .then(pl.lit("last"))
        .when("died")
        .then(pl.lit("pair after a death"))
        .when(is_far)
        .then(pl.lit("pair with no later visit that fits --min-gap and --horizon"))
        .when(pl.Series(span == 0))
        .then(pl.lit("pair whose next visit has no diagnoses"))
        .when(visits["start"].gather(np.minimum(first, len(visits) - 1)) < visits["end"])
        .then(pl.lit("pair of overlapping visits"))
    )
    return visits.with_columns(
        unpaired=unpaired, step=pl.Series(step, dtype=pl.Int32), span=pl.Series(span, dtype=pl.Int32)
    )

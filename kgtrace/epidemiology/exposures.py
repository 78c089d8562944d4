"""A cohort as mining reads it: which ICD categories each case had at its index, and which came after."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from scipy.sparse import csc_array, csr_array

from kgtrace.cohort.cases import IndexVisit
from kgtrace.cohort.codes import SHORTEST_CODE, codes_from, title_of
from kgtrace.cohort.cohort import Code, Cohort
from kgtrace.cohort.equivalents import images_of, in_icd10
from kgtrace.metrics.scores import Floats, Integers

YEAR = 365.25
_UNSPECIFIED = re.compile(r"(?i)unspecified|without")


def category_of(code: Code) -> Code | None:
    """In ICD-10. An ICD-9 category that spans several of those stays as it is."""
    system, text = code
    if system == "icd9" and len(codes_from(*code)) > 1 and len({i[:SHORTEST_CODE] for i in images_of(code)}) > 1:
        return system, text[: SHORTEST_CODE + text.startswith("E")]
    meant = [text] if system.startswith("icd10") else in_icd10(code)
    return ("icd10", meant[0][:SHORTEST_CODE]) if meant and title_of("icd10who", meant[0][:SHORTEST_CODE]) else None


def categories_of(codes: Sequence[Code]) -> dict[Code, Code]:
    """Where a cohort has one specific code of a category and no other, it says nothing of the rest: that code stays."""
    named = {code: found for code in codes if (found := category_of(code))}
    members = Counter(named.values())
    alone = (code for code, found in named.items() if members[found] == 1 and code[0] == "icd10")
    specific = [code for code in alone if (title := title_of(*code)) and not _UNSPECIFIED.search(title)]
    return named | {code: code for code in specific}


@dataclass(frozen=True)
class Exposures:
    """A row a case, and a column a category. `onsets` holds the time to each new one, and `followed` that to the end.

    With a horizon times are in years. Without one, each is 1: the next visit.
    """

    categories: list[Code]
    had: Any
    onsets: Any
    followed: Floats
    patients: Integers
    ages: Floats
    sexes: list[str | None]
    visits: Floats
    measurements: Floats

    @classmethod
    def of(cls, cohort: Cohort, visits: Sequence[IndexVisit]) -> Self:
        positions = _apart(cohort, sorted(visit.position for visit in visits))
        named = categories_of(cohort.vocabulary)
        categories = sorted(set(named.values()))
        columns = {category: column for column, category in enumerate(categories)}
        schema = {"system": pl.String, "code": pl.String, "column": pl.Int64}
        codes = pl.DataFrame([(*code, columns[found]) for code, found in named.items()], schema, orient="row")
        every = cohort.index.select(
            "is_day", position=pl.col("position").cast(pl.Int64), patient=pl.col("patient_id").rle_id()
        ).hstack(cohort.details(range(len(cohort))).select("end", "age", "sex"))
        every = every.with_columns(visits=(~pl.col("is_day")).cum_sum().over("patient"))
        coded = cohort.entries().cast({"system": pl.String}).join(codes, on=["system", "code"])
        coded = coded.select("column", position=pl.col("visit").cast(pl.Int64)).unique()
        index, shape = every[positions].with_row_index("row"), (len(positions), len(categories))
        had = _had(index, coded.join(every, on="position"))
        later = cohort.later_visits(positions).join(coded, on="position").join(had, on=["row", "column"], how="anti")
        rows, places, firsts = later.group_by("row", "column").agg(pl.min("position")).to_numpy().T
        followed, times = np.ones(len(positions)), np.ones(len(rows))
        if (design := cohort.definition).followed and design.horizon:
            windows = cohort.windows(positions)
            followed = (windows["until"].to_numpy().clip(None, design.horizon) - design.min_gap).clip(1) / YEAR
            times = (cohort.start_days[firsts] - windows["day"].to_numpy()[rows] - design.min_gap).clip(1) / YEAR
        taken, measurements = cohort.measured(positions), np.zeros(len(positions))
        if taken is not None:
            np.add.at(measurements, taken["row"].to_numpy(), 1 + taken["earlier"].to_numpy())
        return cls(
            categories,
            csr_array((np.ones(len(had)), (had["row"], had["column"])), shape=shape),
            csc_array((times, (rows, places)), shape=shape),
            followed,
            index["patient"].to_numpy(),
            index["age"].cast(pl.Float64).to_numpy(),
            index["sex"].to_list(),
            index["visits"].cast(pl.Float64).to_numpy(),
            measurements,
        )


def _apart(cohort: Cohort, positions: list[int]) -> list[int]:
    """Cases whose horizons do not overlap, so that no onset and no day counts twice."""
    if not (cohort.definition.followed and cohort.definition.horizon):
        return positions
    kept, free_from = [], dict[str, int]()
    patients = cohort.index["patient_id"].gather(positions)
    for position, patient, day in zip(positions, patients, cohort.windows(positions)["day"], strict=True):
        if day >= free_from.get(patient, day):
            kept.append(position)
            free_from[patient] = day + cohort.definition.horizon
    return kept


def _had(index: pl.DataFrame, coded: pl.DataFrame) -> pl.DataFrame:
    """As `Cohort.known_at`: a visit counts if it is not later than the index, and had ended by its end."""
    soonest = pl.col("end").cum_min().shift().over("patient", "column")
    firsts = coded.sort("position").filter((pl.col("end") < soonest).fill_null(True))
    both = index.select("row", "patient", at="position", until="end").join(firsts, on="patient")
    known = both.filter(pl.col("position") <= pl.col("at"), pl.col("end") <= pl.col("until"))
    return known.select("row", "column").unique()

"""A cohort: visits in time order, their diagnoses, and the record up to any one of them."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import cast

import polars as pl

from kgtrace.cohort.codes import title_of
from kgtrace.cohort.targets import Target, load_targets
from kgtrace.errors import InputError
from kgtrace.files.cache import text_digest
from kgtrace.schema import Diagnosis, Frozen, Record, System

Code = tuple[System, str]


@dataclass(frozen=True)
class Source:
    """What a reader hands over.

    `visits`: patient_id, visit_id, start, end (the same type as start), age, sex, died.
    `diagnoses`: patient_id, visit_id, system, code, priority (lower comes first).
    """

    layout: str
    visits: pl.DataFrame
    diagnoses: pl.DataFrame
    titles: Mapping[Code, str] = field(default_factory=dict)
    skipped: Mapping[str, int] = field(default_factory=dict)


class CohortSummary(Frozen):
    layout: str
    patients: int
    visits: int
    pairs: int
    positives: dict[str, int]
    unlabelled: dict[str, int]
    skipped: dict[str, int]
    untitled_codes: int


class Cohort:
    """Patients and their visits. Make one with `kgtrace.load_cohort`."""

    def __init__(self, source: Source) -> None:
        keys = ["patient_id", "visit_id"]
        known = source.diagnoses.join(source.visits, on=keys, how="semi")
        coded = (
            known.sort("priority", "code")
            .unique([*keys, "system", "code"], maintain_order=True)
            .group_by(keys)
            .agg(codes=pl.struct("system", "code"))
        )
        visits = source.visits.join(coded, on=keys, how="left").sort("patient_id", "start", "end", "visit_id")

        def following(column: str) -> pl.Expr:
            return pl.col(column).list.len().shift(-1) if column == "codes" else pl.col(column).shift(-1)

        has_next = following("patient_id").eq_missing(pl.col("patient_id"))
        # An empty next visit is unknown, not negative; and codes exist only from their stay's end.
        unpaired = (
            pl.when(~has_next)
            .then(pl.lit("last"))
            .when("died")
            .then(pl.lit("pair after a death"))
            .when(following("codes").is_null())
            .then(pl.lit("pair whose next visit has no diagnoses"))
            .when(following("start") < pl.col("end"))
            .then(pl.lit("pair of overlapping visits"))
        )
        self._visits = visits.with_columns(unpaired=unpaired).drop_nulls("codes").with_row_index("position")
        self._titles = source.titles
        self.layout = source.layout
        skipped = Counter(source.skipped)
        skipped["diagnosis of an unknown visit"] += source.diagnoses.height - known.height
        skipped["visit without diagnoses"] += visits.height - self._visits.height
        skipped.update(reason for reason in self._visits["unpaired"].drop_nulls() if reason != "last")
        self.skipped = dict(+skipped)

    def __len__(self) -> int:
        """The number of visits with diagnoses."""
        return self._visits.height

    @property
    def index(self) -> pl.DataFrame:
        """A row a visit: position, patient_id, visit_id, died, paired and last."""
        return self._visits.select(
            "position",
            "patient_id",
            "visit_id",
            "died",
            paired=pl.col("unpaired").is_null(),
            last=pl.col("patient_id").is_last_distinct(),
            patient_died=pl.col("died").any().over("patient_id"),
        )

    @cached_property
    def digest(self) -> str:
        """A hash of the content, which the file's name, format and row order do not change."""
        titles = sorted(self._titles.items())
        return text_digest(self._visits.drop("start", "end").write_ndjson(), repr(titles))

    def title(self, system: System, code: str) -> str | None:
        return self._titles.get((system, code)) or title_of(system, code)

    def codes(self, position: int) -> list[Code]:
        systems, codes, starts = self._flat_codes
        span = slice(starts[position], starts[position + 1])
        return list(zip(systems[span], codes[span], strict=True))

    @cached_property
    def _flat_codes(self) -> tuple[list[System], list[str], list[int]]:
        """As plain lists, since a run asks for each visit's codes many times and polars is slow a row at a time."""
        rows = self._visits["codes"].explode().struct.unnest()
        systems, codes = ([sys.intern(text) for text in rows[column]] for column in ("system", "code"))
        return cast(list[System], systems), codes, [0, *self._visits["codes"].list.len().cum_sum()]

    def position(self, patient_id: str, visit_id: str | None = None) -> int:
        """The place of a patient's visit, by default their last."""
        visits = self._visits.filter(patient_id=str(patient_id))
        if not visits.height:
            raise InputError(
                f"The cohort has no patient {patient_id!r}. Its ids look like {self._visits['patient_id'][0]!r}."
            )
        found = visits if visit_id is None else visits.filter(visit_id=str(visit_id))
        if not found.height:
            raise InputError(
                f"Patient {patient_id} has no visit {visit_id!r}. They have: {', '.join(visits['visit_id'][:20])}."
            )
        return int(found["position"][-1])

    def known_at(self, position: int, history: bool = True) -> list[int]:
        """A visit, then those that had ended by its end, the latest first."""
        return [position, *self._earlier(position)] if history else [position]

    def timelines(self, positions: Sequence[int], history: bool = True) -> pl.DataFrame:
        """`known_at` for many visits at once: `row` (a place in `positions`), `position`, and visits `ago`."""
        first = pl.col("position").min().over("patient_id") if history else pl.col("position")
        asked = self._visits.select("position", "end", first=first)[list(positions)].with_row_index("row")
        rows = asked.select("row", "end", position=pl.int_ranges("position", pl.col("first").cast(pl.Int64) - 1, -1))
        rows = rows.explode("position")
        rows = rows.filter(self._visits["end"].gather(rows["position"]) <= rows["end"])
        return rows.select("row", "position", ago=pl.int_range(pl.len()).over("row"))

    def details(self, positions: Sequence[int]) -> pl.DataFrame:
        """A row for each of these visits: visit_id, start, end, age, sex, and codes."""
        return self._visits.select("visit_id", "start", "end", "age", "sex", "codes")[list(positions)]

    def record(self, position: int, *, history: bool = True) -> Record:
        """What was known at the end of a visit."""
        visit = self._visits.row(position, named=True)
        seen = self.known_at(position, history)
        coded_at: dict[Code, list[int]] = {}
        for ago, earlier in enumerate(seen):
            for code in self.codes(earlier):
                coded_at.setdefault(code, []).append(ago)
        diagnoses = tuple(
            Diagnosis(
                system=system,
                code=code,
                title=self.title(system, code),
                when="earlier" if visits_ago[0] else "index",
                visits=len(visits_ago),
                visits_ago=visits_ago,
            )
            for (system, code), visits_ago in coded_at.items()
        )
        return Record(diagnoses=diagnoses, visits=len(seen), age=visit["age"], sex=visit["sex"])

    def _earlier(self, position: int) -> Iterator[int]:
        patients, ends = self._visits["patient_id"], self._visits["end"]
        for earlier in range(position - 1, -1, -1):
            if patients[earlier] != patients[position]:
                return
            if ends[earlier] <= ends[position]:
                yield earlier

    def summary(self, targets: str | Path | Sequence[str] | None = None) -> CohortSummary:
        """Counts of patients, visits and pairs, of next visits with each target, and of what was skipped."""
        rows = self._visits.select("position", "codes").explode("codes").unnest("codes")
        codes = rows.select("system", "code").unique()
        next_visits = rows.join(self.index.filter("paired").select(pl.col("position") + 1), on="position")
        labels = {target.key: _labels(target, codes, next_visits) for target in load_targets(targets)}
        return CohortSummary(
            layout=self.layout,
            patients=self._visits["patient_id"].n_unique(),
            visits=len(self),
            pairs=self._visits["unpaired"].null_count(),
            positives={key: int(label.sum()) for key, label in labels.items()},
            unlabelled={key: label.null_count() for key, label in labels.items() if label.null_count()},
            skipped=self.skipped,
            untitled_codes=sum(self.title(*code) is None for code in codes.iter_rows()),
        )


def _labels(target: Target, codes: pl.DataFrame, rows: pl.DataFrame) -> pl.Series:
    matches = pl.Series([target.matches(*code) for code in codes.iter_rows()], dtype=pl.Boolean)
    matched = rows.join(codes.with_columns(match=matches), on=["system", "code"])
    return matched.group_by("position").agg(pl.col("match").any(ignore_nulls=False))["match"]

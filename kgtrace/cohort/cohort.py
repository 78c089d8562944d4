"""A cohort: visits in time order, their diagnoses, and the record up to any one of them."""

import hashlib
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from kgtrace.cohort.assembling import OF_DESIGN, assemble
from kgtrace.cohort.codes import title_of
from kgtrace.cohort.design import Design
from kgtrace.cohort.lab_tests import name_of_test
from kgtrace.cohort.measured import Measurements, events_of
from kgtrace.cohort.source import Code as Code
from kgtrace.cohort.source import ReadContext, Source
from kgtrace.cohort.summary import CohortSummary, summary_of
from kgtrace.cohort.targets import Target, Titles, load_targets
from kgtrace.errors import InputError
from kgtrace.schema import TEST_CODINGS, Coding, Event, Record

# Whether a code, with its title, is of some kind for a target.
CodeTest = Callable[[Target, Coding, str, str | None], bool]


class Cohort:
    """Patients and their visits. Make one with `kgtrace.load_cohort`.

    A position is a visit with diagnoses, or the day that is a person's index.
    """

    def __init__(self, source: Source, reading: ReadContext, definition: Design) -> None:
        made = assemble(source, reading, definition)
        self._vocabulary, self._visits, self._dead = made.vocabulary, made.visits, source.dead()
        measured = source.measurements if "measurements" in definition.with_ else None
        self._measurements = None if measured is None or measured.is_empty() else Measurements(measured)
        self._titles = {
            code: reading.titles[code] for code in (*self.vocabulary, *self.tests) if code in reading.titles
        }
        people = pl.DataFrame(schema={"patient_id": pl.String}) if source.people is None else source.people
        self.groups = people.select("patient_id", "^group:.*$").unique("patient_id", keep="first", maintain_order=True)
        self.layout, self.splits, self.lists_once = source.layout, source.splits, source.lists_once
        self.definition, self.skipped, self.notes = definition, made.skipped, tuple(dict.fromkeys(reading.notes))
        self.flow, self.follow_up = made.flow, made.follow_up

    def __len__(self) -> int:
        """The number of positions."""
        return self._visits.height

    @property
    def index(self) -> pl.DataFrame:
        """A row a position: patient_id, visit_id, died (in it), is_day, last, and patient_died (at any time).

        It `is_case` where the design makes it an index, and is `paired` if it then has an outcome.
        """
        return self._visits.select(
            *("position", "patient_id", "visit_id", "died", "is_day"),
            is_case=self._is_case,
            paired=self._is_case & pl.col("unpaired").is_null(),
            last=pl.col("patient_id").is_last_distinct(),
            patient_died=pl.col("patient_id").is_in(self._dead.implode()),
        )

    @property
    def _is_case(self) -> pl.Expr:
        return pl.col("excluded").is_null() & (pl.col("is_day") == self.definition.on_a_day)

    @cached_property
    def digest(self) -> str:
        """A hash of the content, which the file's name, format and row order do not change."""
        described = (self.vocabulary, sorted(self._titles.items()), sorted(self.splits.items()))
        digest, design = hashlib.sha256(repr(described).encode()), self.definition
        counts_days = design.at or design.washout or design.followed or self._measurements
        tables = [self._visits if counts_days else self._visits.drop("start", "end", *OF_DESIGN)]
        for table in (*tables, *([self._measurements.rows] if self._measurements else ())):
            for some in table.iter_slices(100_000):
                digest.update(some.write_ndjson().encode())
        return digest.hexdigest()

    def title(self, system: Coding, code: str) -> str | None:
        if system in TEST_CODINGS:
            return name_of_test(system, code) or self._titles.get((system, code))
        return self._titles.get((system, code)) or title_of(system, code)

    @property
    def titles(self) -> Titles:
        """Those that the source itself gives."""
        return self._titles

    def codes(self, position: int) -> list[Code]:
        numbers, starts = self._flat
        return [self.vocabulary[number] for number in numbers[starts[position] : starts[position + 1]].tolist()]

    @cached_property
    def vocabulary(self) -> list[Code]:
        """Every code of a visit."""
        return self._vocabulary.rows()

    @cached_property
    def tests(self) -> list[Code]:
        return self._measurements.tests if self._measurements else []

    @cached_property
    def _flat(self) -> tuple[np.ndarray, np.ndarray]:
        """As arrays, since a run asks for each visit's codes many times and polars is slow a row at a time."""
        numbers = self._visits["numbers"]
        return numbers.explode().drop_nulls().to_numpy(), np.concatenate([[0], numbers.list.len().cum_sum()])

    @cached_property
    def _coded(self) -> csr_array:
        numbers, starts = self._flat
        return csr_array((np.ones(len(numbers), bool), numbers, starts), shape=(len(self), len(self.vocabulary)))

    def visits_with(self, positions: Sequence[int], targets: Sequence[Target], *tests: CodeTest) -> list[np.ndarray]:
        """For each test, these visits by targets: whether one of the visit's codes passes it."""
        coded = self._coded[np.asarray(positions, int)]
        used, columns = np.unique(coded.indices, return_inverse=True)
        coded = csr_array((coded.data, columns, coded.indptr), shape=(len(positions), len(used)))
        titled = [(*code, self._titles.get(code)) for code in map(self.vocabulary.__getitem__, used.tolist())]
        passing = ([[test(target, *code) for target in targets] for code in titled] for test in tests)
        return [coded @ np.array(marks, bool).reshape(-1, len(targets)) for marks in passing]

    def records_with(self, positions: Sequence[int], targets: Sequence[Target], *tests: CodeTest) -> list[np.ndarray]:
        """As `visits_with`, of all that is known at each of these positions."""
        kept = self._of_patients(positions)
        rows, places = self._visits.select("end", first=self._firsts)[kept], np.searchsorted(kept, positions)
        names, found = [str(column) for column in range(len(targets))], []
        known_from = [pl.when(name).then("end").cum_min().forward_fill().over("first").alias(name) for name in names]
        for marks in self.visits_with(kept.tolist(), targets, *tests):
            earliest = rows.hstack(pl.DataFrame(marks, names, orient="row")).with_columns(known_from)[places]
            found.append(earliest.select((pl.col(names) <= pl.col("end")).fill_null(False)).to_numpy())
        return found

    def position(self, patient_id: str, visit_id: str | None = None) -> int:
        """The place of a patient's visit. By default it is their last, or their index where that is a day."""
        visits = self._visits.filter(patient_id=str(patient_id))
        if not visits.height:
            raise InputError(
                f"The cohort has no patient {patient_id!r}. Its ids look like {self._visits['patient_id'][0]!r}."
            )
        visits = visits.filter(pl.col("is_day").cum_sum(reverse=True) >= self.definition.on_a_day)
        found = visits if visit_id is None else visits.filter(visit_id=str(visit_id))
        if not found.height:
            raise InputError(
                f"Patient {patient_id} has no visit {visit_id!r}. They have: {', '.join(visits['visit_id'][:20])}."
            )
        return int(found["position"][-1])

    def known_at(self, position: int, history: bool = True) -> list[int]:
        """A visit, then those that had ended by its end, the latest first. A day is no visit."""
        first, skipped = self._firsts[position], self._visits["is_day"][position]
        ends = self._visits["end"][first : position + 1].to_physical().to_list()
        known = [first + place for place in reversed(range(len(ends) - skipped)) if ends[place] <= ends[-1]]
        return known if history else known[:1]

    def timelines(self, positions: Sequence[int], most: int) -> pl.DataFrame:
        """`known_at` among the `most` latest visits: `row` (a place in `positions`), `position`, and visits `ago`."""
        here = pl.col("position").cast(pl.Int64) - pl.col("is_day")
        asked = self._visits.select("position", "is_day", "end", first=self._firsts)[list(positions)]
        rows = asked.with_row_index("row").select(
            "row", "end", position=pl.int_ranges(here, pl.max_horizontal("first", here - most + 1) - 1, -1)
        )
        rows = rows.explode("position").drop_nulls("position")
        rows = rows.filter(self._visits["end"].gather(rows["position"]) <= rows["end"])
        return rows.select("row", "position", ago=pl.int_range(pl.len()).over("row"))

    def older(self, positions: Sequence[int], most: int) -> tuple[np.ndarray, np.ndarray, pl.DataFrame]:
        """The visits before those, as spans: each one's first, and the one after its last.

        The table has the `row` and `position` of any in a span that had not yet ended.
        """
        here = np.asarray(positions, np.int64)
        firsts = self._firsts.to_numpy().astype(np.int64)[here]
        afters = np.maximum(here - self._visits["is_day"].to_numpy()[here] - most + 1, firsts)
        visits = self._visits.select("position", "start", "end", first=self._firsts)
        asked = visits[list(positions)].select("first", until="end", after=pl.Series(afters)).with_row_index("row")
        lasting = visits.filter(pl.col("end") > pl.col("start").shift(-most).over("first"))
        running = asked.join(lasting, on="first").filter(
            pl.col("position") < pl.col("after"), pl.col("end") > pl.col("until")
        )
        return firsts, afters, running.select("row", "position")

    def windows(self, positions: Sequence[int]) -> pl.DataFrame:
        """The later visits that give each its label, if it is `paired`: from `first` to before `after`.

        Where everyone is followed, it also has the index's `day`, and the days `until` they leave or one `dies`.
        """
        first = (pl.col("position").cast(pl.Int64) + pl.col("step")).clip(0, len(self))
        day = pl.col("end").dt.epoch("d") if self.definition.followed else pl.lit(None)
        return self._visits[list(positions)].select(
            "until",
            "dies",
            day=day,
            first=first,
            after=first + pl.col("span").clip(0),
            paired=self._is_case & pl.col("unpaired").is_null(),
        )

    @cached_property
    def start_days(self) -> np.ndarray:
        return self._visits["start"].dt.epoch("d").to_numpy()

    def later_visits(self, positions: Sequence[int]) -> pl.DataFrame:
        """The `row` and `position` of each visit in these paired visits' windows."""
        windows = self.windows(positions).with_row_index("row")
        return windows.select("row", position=pl.int_ranges("first", "after")).explode("position").drop_nulls()

    def details(self, positions: Sequence[int]) -> pl.DataFrame:
        """A row for each of these visits: visit_id, start, end, age and sex."""
        return self._visits.select("visit_id", "start", "end", "age", "sex")[list(positions)]

    def entries(self, positions: Sequence[int] | None = None) -> pl.DataFrame:
        """A row for each code of these visits, or of all: `visit` (a place in `positions`), system and code."""
        visits = self._visits.select("numbers")
        rows = (visits if positions is None else visits[list(positions)]).with_row_index("visit").explode("numbers")
        rows = rows.drop_nulls()
        return self._vocabulary[rows["numbers"]].with_columns(rows["visit"])

    def entry_counts(self) -> dict[str, int]:
        counted = self._vocabulary.with_columns(len=np.bincount(self._flat[0], minlength=len(self.vocabulary)))
        counts = dict(counted.group_by("system").agg(pl.col("len").sum()).sort("system").rows())
        return counts | ({"measurement": len(self._measurements.rows)} if self._measurements else {})

    def measured(self, positions: Sequence[int]) -> pl.DataFrame | None:
        """Each test's latest value at each of these positions, whose place is its `row`."""
        if self._measurements is None:
            return None
        return self._measurements.latest(self._visits.select("patient_id", "start", "end")[list(positions)])

    def series(self, position: int) -> pl.DataFrame | None:
        """Every measurement that is known at this position: system, code, time, value, unit, low and high."""
        if self._measurements is None or (latest := self.measured([position])) is None:
            return None
        return self._measurements.series(self._visits["patient_id"][position], latest)

    def record(self, position: int, *, history: bool = True) -> Record:
        """What was known at the end of a visit, or of a day."""
        seen, is_day = self.known_at(position, history), self._visits["is_day"][position]
        coded_at: dict[Code, list[int]] = {}
        for ago, earlier in enumerate(seen):
            for code in self.codes(earlier):
                coded_at.setdefault(code, []).append(ago)
        events = [
            Event(
                system=system,
                code=code,
                title=self.title(system, code),
                when="earlier" if visits_ago[0] else "index",
                visits=len(visits_ago),
                visits_ago=visits_ago,
                last_on=f"{self._visits['end'][seen[visits_ago[0]]]:%Y-%m-%d}" if is_day else None,
            )
            for (system, code), visits_ago in coded_at.items()
        ]
        if (latest := self.measured([position])) is not None:
            events += events_of(latest, {test: self.title(*test) for test in latest["system", "code"].rows()})
        age, sex, visit_id = (self._visits[column][position] for column in ("age", "sex", "visit_id"))
        dates = () if self._days is None else self._days[seen].astype(str).tolist()
        return Record(events=events, visits=len(seen), age=age, sex=sex, at=visit_id if is_day else None, dates=dates)

    @cached_property
    def _days(self) -> np.ndarray | None:
        """None where visits are only numbered."""
        ends = self._visits["end"]
        return ends.cast(pl.Date).to_numpy() if ends.dtype.is_temporal() else None

    @cached_property
    def _firsts(self) -> pl.Series:
        """For each position, its patient's first."""
        return self._visits.select(pl.col("position").min().over("patient_id")).to_series()

    def _of_patients(self, positions: Sequence[int]) -> np.ndarray:
        """All positions of the patients who have these."""
        firsts = self._firsts.to_numpy()
        starts = np.unique(firsts[list(positions)])
        return np.concatenate([np.zeros(0, int), *map(np.arange, starts, np.searchsorted(firsts, starts, "right"))])

    def part(self, positions: Sequence[int]) -> tuple[Self, list[int]]:
        """The patients of these visits alone, and the visits' places there."""
        kept, part = self._of_patients(positions), copy(self)
        for name, member in vars(Cohort).items():
            if isinstance(member, cached_property):
                vars(part).pop(name, None)
        visits = self._visits[kept].drop("position").with_row_index("position")
        used, ids = visits["numbers"].explode().drop_nulls().unique().sort(), visits["patient_id"].unique()
        renumbered = pl.element().replace_strict(used, pl.int_range(len(used), eager=True), return_dtype=used.dtype)
        part._visits = visits.with_columns(pl.col("numbers").list.eval(renumbered)) if len(used) else visits
        part._dead, part.groups = self._dead.filter(self._dead.is_in(ids.implode())), self.groups.clear()
        part._vocabulary, part.splits = self._vocabulary[used], {}
        part._measurements = self._measurements and self._measurements.of_patients(ids)
        part._titles = {code: self._titles[code] for code in (*part.vocabulary, *part.tests) if code in self._titles}
        return part, np.searchsorted(kept, positions).tolist()

    def summary(self, targets: str | Path | Sequence[str] | None = None) -> CohortSummary:
        """The flow of patients and visits, each target's cases and events, and what was skipped."""
        return summary_of(self, load_targets(targets))

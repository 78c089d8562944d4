"""Many records as sparse matrices, and the terms that a model reads from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array

from kgtrace.cohort.cohort import Code, Cohort
from kgtrace.cohort.targets import Target, Titles
from kgtrace.metrics.scores import Flags, Floats, Integers
from kgtrace.risk.known_terms import KNOWN_TERMS, Factors
from kgtrace.risk.priors import CARRIED_OVER
from kgtrace.risk.readings import Readings
from kgtrace.schema import EXTRA_CODINGS, Record

Sparse = Any
# A visit counts for this much of the one after it.
FADING = 0.7
# Visits further back have faded to under 1e-15. They are only counted, which keeps a long record quick.
RECENT = 100
_USUAL_AGE, _AGE_UNIT = 60, 20
_USUAL_CHRONIC = 0.7
PERSONAL_TERMS = ("age", "age unknown", "male", "sex unknown")
HISTORY_TERMS = (
    "ever",
    "now",
    "before",
    "at the last visit",
    "now and before",
    "earlier visits with it",
    "visits without it",
    "recent share",
    "visits and never",
    "first visit",
    "first visit and now",
    "ever, if chronic",
    "recent share, if chronic",
)
BENDS = ("years under 40", "years over 70")
# New terms go last: a model of an earlier version has no weight for them.
TERMS: tuple[str, ...] = ("intercept", *PERSONAL_TERMS, *HISTORY_TERMS, *BENDS, "age, once coded", "male, once coded")
TERMS += ("number of diagnoses", *KNOWN_TERMS)
# In a bounded model, counts of visits stop here.
_MOST_VISITS = 30
_USUAL_DIAGNOSES, _MOST_DIAGNOSES = 3, 60


@dataclass(frozen=True)
class Older:
    """Each record's visits before its recent ones: a span of columns, less those that were still `running`."""

    firsts: Integers
    afters: Integers
    running: Sparse

    def total(self, values: Floats) -> Floats:
        sums = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
        total: Floats = sums[self.afters] - sums[self.firsts] - self.running @ values
        return total


@dataclass(frozen=True)
class Histories:
    """`coded` is visits by `codes`. `timeline` is records by visits, and holds 1 for an index visit, 2 before it...

    Codes that have one number in `twins` are spellings of one illness.
    Over a stated time codes are `lasting`: an old one counts in full, since many records list an illness only once.
    """

    codes: list[Code]
    coded: Sparse
    timeline: Sparse
    ages: Floats
    sexes: Sequence[str | None]
    titles: Titles = field(default_factory=dict)
    older: Older | None = None
    twins: Integers | None = None
    readings: Readings | None = None
    lasting: bool = False

    @classmethod
    def of_visits(cls, cohort: Cohort, positions: Sequence[int], history: bool) -> Self:
        """It weighs no code and no visit but those of these records."""
        seen = cohort.timelines(positions, RECENT if history else 1)
        firsts, afters, running = cohort.older(positions, RECENT)
        if not (history and (afters > firsts).any()):
            return cls._of(cohort, positions, seen, np.unique(seen["position"].to_numpy()))
        spans = np.bincount(firsts, minlength=len(cohort)) - np.bincount(afters, minlength=len(cohort))
        used = np.union1d(np.flatnonzero(spans.cumsum()), seen["position"].to_numpy())
        left_out = _matrix(1, running["row"], np.searchsorted(used, running["position"]), (len(positions), len(used)))
        older = Older(np.searchsorted(used, firsts), np.searchsorted(used, afters), left_out)
        return replace(cls._of(cohort, positions, seen, used), older=older)

    @classmethod
    def _of(cls, cohort: Cohort, positions: Sequence[int], seen: pl.DataFrame, used: Integers) -> Self:
        rows, columns = cohort.entries(used.tolist()), np.searchsorted(used, seen["position"].to_numpy())
        codes = rows.select("system", "code").unique().sort("system", "code").with_row_index("column")
        rows, index = rows.join(codes, on=["system", "code"]), cohort.details(positions)
        latest = cohort.measured(positions)
        return cls(
            codes["system", "code"].rows(),
            _matrix(1, rows["visit"], rows["column"], (len(used), codes.height)),
            _matrix(seen["ago"] + 1, seen["row"], columns, (len(positions), len(used))),
            index["age"].cast(pl.Float64).to_numpy(),
            index["sex"].to_list(),
            cohort.titles,
            readings=None if latest is None else Readings.of_table(latest, len(positions)),
        )

    @classmethod
    def of_record(cls, record: Record) -> Self:
        events = record.coded
        cells = [(ago, column) for column, found in enumerate(events) for ago in found.visits_ago]
        visits, columns = np.array(cells, int).reshape(-1, 2).T
        return cls(
            [(found.system, found.code) for found in events],
            _matrix(1, visits, columns, (record.visits, len(events))),
            csr_array(np.arange(1.0, record.visits + 1)[None]),
            np.array([record.age], float),
            [record.sex],
            {(found.system, found.code): found.title for found in events},
            readings=Readings.of_record(record),
        )

    def __len__(self) -> int:
        return len(self.ages)

    def take(self, rows: Integers) -> Self:
        sexes, older = [self.sexes[row] for row in rows], self.older
        older = older and Older(older.firsts[rows], older.afters[rows], older.running[rows])
        timeline, readings = self.timeline[rows], self.readings and self.readings.take(rows)
        return replace(self, timeline=timeline, ages=self.ages[rows], sexes=sexes, older=older, readings=readings)

    def spelled(self, spellings: Mapping[Code, Code]) -> Self:
        numbers: dict[Code, int] = {}
        twins = np.array([numbers.setdefault(spellings[code], len(numbers)) for code in self.codes], int)
        return replace(self, twins=twins) if len(numbers) < len(twins) else self

    def among(self, codes: list[Code]) -> Self:
        """With these columns. A code that they lack is dropped."""
        columns = {code: column for column, code in enumerate(codes)}
        moves = [(old, columns[code]) for old, code in enumerate(self.codes) if code in columns]
        old, new = np.array(moves, int).reshape(-1, 2).T
        move = _matrix(1, old, new, (len(self.codes), len(codes)))
        return replace(self, codes=codes, coded=self.coded @ move, twins=None)

    def weighed(self, weight: Callable[[Floats], Any]) -> Sparse:
        """Records by visits, with each visit weighed by how many visits ago it was."""
        timeline = self.timeline.copy()
        timeline.data = np.asarray(weight(timeline.data - 1), float)
        return timeline

    def total(self, values: Floats) -> Floats:
        """For each record, the sum of these rows over its visits."""
        total: Floats = self.weighed(np.ones_like) @ values + (self.older.total(values) if self.older else 0)
        return total

    @cached_property
    def visits(self) -> Integers:
        return self.total(np.ones((self.coded.shape[0], 1)))[:, 0].round().astype(int)

    @cached_property
    def _fading(self) -> Sparse:
        return self.weighed(lambda ago: FADING**ago)

    @cached_property
    def exposure(self) -> Sparse:
        """Records by codes: 1 for a code of a first visit, more for one that recurs, and less for an old one."""
        sums = csr_array(self._weights @ self.coded)
        if self.twins is None:
            return self._kept(sums.sqrt())
        # Spellings of one illness share what one code would have had.
        shares = csr_array(self._together.multiply(csr_array(sums @ self._joins).power(-1)))
        return csr_array(sums.multiply(shares @ self._joins.T))

    @cached_property
    def undivided(self) -> Sparse:
        """As `exposure`, but each spelling has what they have together."""
        if self.twins is None:
            return self.exposure
        return csr_array(self.exposure.sign().multiply(self._together @ self._joins.T))

    @cached_property
    def _weights(self) -> Sparse:
        return diags_array(self._fading.sum(axis=1).clip(1) ** -0.5) @ self._fading

    @cached_property
    def _joins(self) -> Sparse:
        assert self.twins is not None
        return _matrix(1, np.arange(len(self.twins)), self.twins, (len(self.twins), self.twins.max() + 1))

    @cached_property
    def _together(self) -> Sparse:
        return self._kept(csr_array(self._weights @ (self.coded @ self._joins).sign()).sqrt())

    def _kept(self, exposure: Sparse) -> Sparse:
        exposure.data = exposure.data.clip(float(self.lasting))
        return exposure

    @property
    def treatments(self) -> Flags:
        """Which codes are drugs or procedures."""
        return np.array([system in EXTRA_CODINGS for system, _ in self.codes], bool)

    @property
    def diagnoses(self) -> Floats:
        """How many each record has, an old one counting for less. It is a measure of illness, and of care."""
        counts: Floats = self.exposure.multiply(self._undivided_over_one().power(-1)) @ ~self.treatments
        return counts

    def _undivided_over_one(self) -> Sparse:
        raised = self.undivided.copy()
        raised.data = raised.data.clip(1)
        return raised

    def _in_visits(self, marked: Flags) -> Floats:
        found: Floats = (self.coded @ marked.astype(float) > 0).astype(float)
        return found

    def ever(self, marked: Flags) -> Flags:
        """Whether each record has one of the codes that a column marks."""
        return self.total(self._in_visits(marked)) > 0

    def matches(self, targets: Sequence[Target]) -> Floats:
        return matches_of(self.codes, targets, self.titles)

    def labels(self, targets: Sequence[Target]) -> Floats:
        """1 or 0 for whether each record has each target, and NaN where one of its codes might hide it."""
        matches = self.matches(targets)
        return np.where(self.ever(matches == 1), 1.0, np.where(self.ever(np.isnan(matches)), np.nan, 0.0))

    def unreadable(self, targets: Sequence[Target]) -> Flags:
        """Whether a record has an entry that might be any disease."""
        odd = [[not target.can_read(*code, self.titles.get(code)) for target in targets] for code in self.codes]
        return self.ever(np.array(odd, bool).reshape(-1, len(targets)))

    def unclear(self, targets: Sequence[Target]) -> Flags:
        """As `Target.unclear_in`: whether a code that might be the target is later than every code that surely is."""
        matches = self.matches(targets)
        sure, maybe = self._in_visits(matches == 1), self._in_visits(np.isnan(matches))
        # Each visit outweighs all before it together.
        is_later = self.weighed(lambda ago: 3.0**-ago) @ (maybe * (1 - sure) - sure) > 0
        found: Flags = is_later | ((self.total(maybe) > 0) & (self.total(sure) == 0))
        return found

    def terms(self, own: Flags, chronic: Floats, is_bounded: bool = True, factors: Factors | None = None) -> Floats:
        """Targets by records by `TERMS`. `own` marks each target's codes, and `chronic` is its share of such."""
        has = self._in_visits(own)
        now, last = (self.weighed(lambda ago, at=at: ago == at) @ has for at in (0, 1))  # type: ignore[misc]
        earlier = self.total(has) - now
        ever, before, visits = now + earlier > 0, earlier > 0, self.visits[:, None].clip(1)
        share = self._fading @ has / self._fading.sum(axis=1)[:, None].clip(1)
        most, personal = _MOST_VISITS if is_bounded else np.inf, personal_terms(self.ages, self.sexes).T[..., None]
        columns: list[Any] = [
            1,
            *personal[: len(PERSONAL_TERMS)],
            ever,
            now,
            before,
            last,
            now * before,
            np.log1p(np.minimum(earlier, most)),
            ever * np.log1p(np.minimum(visits - earlier - now, most)),
            share,
            ~ever * np.log(np.minimum(visits, most)),
            visits == 1,
            (visits == 1) * now,
            ever * (chronic - _USUAL_CHRONIC),
            share * (chronic - _USUAL_CHRONIC),
            *personal[len(PERSONAL_TERMS) :],
            ever * personal[PERSONAL_TERMS.index("age")],
            ever * personal[PERSONAL_TERMS.index("male")],
            np.log(self.diagnoses.clip(1, _MOST_DIAGNOSES) / _USUAL_DIAGNOSES)[:, None]
            * np.where(ever, CARRIED_OVER, 1),
        ]
        terms = np.zeros((own.shape[1], len(self), len(TERMS)))
        if factors:
            terms[..., len(columns) :] = factors.terms(self.undivided, self.ages, self.sexes, ever)
        for place, column in enumerate(columns):
            terms[..., place] = np.transpose(column)
        return terms


def personal_terms(ages: Floats, sexes: Sequence[str | None]) -> Floats:
    """People by `PERSONAL_TERMS` and then `BENDS`."""
    male = np.array([{"male": 0.5, "female": -0.5}.get(sex or "", np.nan) for sex in sexes])
    age, bends = (ages - _USUAL_AGE) / _AGE_UNIT, ((years / _AGE_UNIT).clip(0) for years in (40 - ages, ages - 70))
    terms: Floats = np.nan_to_num(np.column_stack([age, np.isnan(age), male, np.isnan(male), *bends]))
    return terms


def matches_of(codes: Sequence[Code], targets: Sequence[Target], titles: Titles) -> Floats:
    """Codes by targets: 1, 0, or NaN where the code cannot tell."""
    rows = [[target.matches(*code, titles.get(code)) for target in targets] for code in codes]
    return np.array(rows, float).reshape(-1, len(targets))


def _matrix(values: Any, rows: Any, columns: Any, shape: tuple[int, int]) -> Sparse:
    entries = np.broadcast_to(np.asarray(values, float), len(rows))
    return csr_array((entries, (np.asarray(rows), np.asarray(columns))), shape=shape)

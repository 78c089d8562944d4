"""Many records as sparse matrices, and the terms that a model reads from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array

from kgtrace.cohort.cohort import Code, Cohort
from kgtrace.cohort.targets import Target
from kgtrace.metrics.scores import Flags, Floats, Integers
from kgtrace.schema import Record

Sparse = Any
# A visit counts for this much of the one after it.
FADING = 0.7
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
TERMS = ("intercept", *PERSONAL_TERMS, *HISTORY_TERMS)


@dataclass(frozen=True)
class Histories:
    """`coded` is visits by `codes`. `timeline` is records by visits, and holds 1 for an index visit, 2 before it..."""

    codes: list[Code]
    coded: Sparse
    timeline: Sparse
    ages: Floats
    sexes: Sequence[str | None]

    @classmethod
    def of_visits(cls, cohort: Cohort, positions: Sequence[int], history: bool) -> Self:
        """It holds no code and no visit but those of these records."""
        return cls._of(cohort, positions, cohort.timelines(positions, history))

    @classmethod
    def of_outcomes(cls, cohort: Cohort, positions: Sequence[int]) -> Self:
        """The later visits that give these their labels."""
        return cls._of(cohort, positions, cohort.outcomes(positions))

    @classmethod
    def _of(cls, cohort: Cohort, positions: Sequence[int], seen: pl.DataFrame) -> Self:
        used, columns = np.unique(seen["position"].to_numpy(), return_inverse=True)
        rows = cohort.entries(used.tolist())
        codes = rows.select("system", "code").unique().sort("system", "code").with_row_index("column")
        rows, index = rows.join(codes, on=["system", "code"]), cohort.details(positions)
        return cls(
            codes["system", "code"].rows(),
            _matrix(1, rows["visit"], rows["column"], (len(used), codes.height)),
            _matrix(seen["ago"] + 1, seen["row"], columns, (len(positions), len(used))),
            index["age"].cast(pl.Float64).to_numpy(),
            index["sex"].to_list(),
        )

    @classmethod
    def of_record(cls, record: Record) -> Self:
        cells = [(ago, column) for column, found in enumerate(record.diagnoses) for ago in found.visits_ago]
        visits, columns = np.array(cells, int).reshape(-1, 2).T
        return cls(
            [(found.system, found.code) for found in record.diagnoses],
            _matrix(1, visits, columns, (record.visits, len(record.diagnoses))),
            csr_array(np.arange(1.0, record.visits + 1)[None]),
            np.array([record.age], float),
            [record.sex],
        )

    def __len__(self) -> int:
        return len(self.ages)

    def take(self, rows: Integers) -> Self:
        sexes = [self.sexes[row] for row in rows]
        return replace(self, timeline=self.timeline[rows], ages=self.ages[rows], sexes=sexes)

    def among(self, codes: list[Code]) -> Self:
        """With these columns. A code that they lack is dropped."""
        columns = {code: column for column, code in enumerate(codes)}
        moves = [(old, columns[code]) for old, code in enumerate(self.codes) if code in columns]
        old, new = np.array(moves, int).reshape(-1, 2).T
        move = _matrix(1, old, new, (len(self.codes), len(codes)))
        return replace(self, codes=codes, coded=self.coded @ move)

    def weighed(self, weight: Callable[[Floats], Any]) -> Sparse:
        """Records by visits, with each visit weighed by how many visits ago it was."""
        timeline = self.timeline.copy()
        timeline.data = np.asarray(weight(timeline.data - 1), float)
        return timeline

    @cached_property
    def visits(self) -> Integers:
        return np.diff(np.asarray(self.timeline.indptr))

    @cached_property
    def _fading(self) -> Sparse:
        return self.weighed(lambda ago: FADING**ago)

    @cached_property
    def exposure(self) -> Sparse:
        """Records by codes: 1 for a code of a first visit, more for one that recurs, and less for an old one."""
        return csr_array(diags_array(self._fading.sum(axis=1) ** -0.5) @ self._fading @ self.coded).sqrt()

    def ever(self, marked: Flags) -> Flags:
        """Whether each record has one of the codes that a column marks."""
        found: Flags = self.timeline @ (self.coded @ marked.astype(float)) > 0
        return found

    def labels(self, targets: Sequence[Target]) -> Floats:
        """1 or 0 for whether each record has each target, and NaN where one of its codes might hide it."""
        matches = matches_of(self.codes, targets)
        return np.where(self.ever(matches == 1), 1.0, np.where(self.ever(np.isnan(matches)), np.nan, 0.0))

    def unreadable(self, targets: Sequence[Target]) -> Flags:
        """Whether a record might hold the target in a code system for which that has no codes."""
        foreign = np.array([[not t.covers(system) for t in targets] for system, _ in self.codes], bool)
        return self.ever(foreign.reshape(-1, len(targets))) & ~self.ever(matches_of(self.codes, targets) == 1)

    def personal_terms(self) -> list[Floats]:
        male = np.array([{"male": 0.5, "female": -0.5}.get(sex or "", np.nan) for sex in self.sexes])
        age = (self.ages - _USUAL_AGE) / _AGE_UNIT
        return [np.nan_to_num(age), np.isnan(age) * 1.0, np.nan_to_num(male), np.isnan(male) * 1.0]

    def terms(self, own: Flags, chronic: Floats) -> Floats:
        """Targets by records by `TERMS`. `own` marks each target's codes, and `chronic` is its share of such."""
        has = (self.coded @ own.astype(float) > 0).astype(float)
        now, last = (self.weighed(lambda ago, at=at: ago == at) @ has for at in (0, 1))  # type: ignore[misc]
        earlier = self.weighed(lambda ago: ago > 0) @ has
        ever, before, visits = now + earlier > 0, earlier > 0, self.visits[:, None]
        share = self._fading @ has / self._fading.sum(axis=1)[:, None]
        columns: list[Any] = [
            1,
            *(term[:, None] for term in self.personal_terms()),
            ever,
            now,
            before,
            last,
            now * before,
            np.log1p(earlier),
            ever * np.log1p(visits - earlier - now),
            share,
            ~ever * np.log(visits),
            visits == 1,
            (visits == 1) * now,
            ever * (chronic - _USUAL_CHRONIC),
            share * (chronic - _USUAL_CHRONIC),
        ]
        terms = np.empty((own.shape[1], len(self), len(TERMS)))
        for place, column in enumerate(columns):
            terms[..., place] = np.transpose(column)
        return terms


def matches_of(codes: Sequence[Code], targets: Sequence[Target]) -> Floats:
    """Codes by targets: 1, 0, or NaN where the code cannot tell."""
    return np.array([[target.matches(*code) for target in targets] for code in codes], float).reshape(-1, len(targets))


def _matrix(values: Any, rows: Any, columns: Any, shape: tuple[int, int]) -> Sparse:
    entries = np.broadcast_to(np.asarray(values, float), len(rows))
    return csr_array((entries, (np.asarray(rows), np.asarray(columns))), shape=shape)

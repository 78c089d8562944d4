"""Estimates from a cohort how often each disease begins, and how much likelier it is after each earlier one.

Each disease has a Poisson regression among the cases that have not had it. What comes out describes groups of 11 or
more people, and its counts are rounded to tens.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import block_diag, cho_factor, cho_solve
from scipy.sparse import csr_array, diags_array, hstack
from threadpoolctl import threadpool_limits

from kgtrace.cohort.source import Code
from kgtrace.epidemiology.exposures import Exposures
from kgtrace.epidemiology.known import AGES
from kgtrace.metrics.disclosure import FEWEST_PATIENTS
from kgtrace.metrics.scores import Floats, Integers
from kgtrace.schema import Effect, Incidence

# The prior of a log ratio is Student's t. It draws noise close to 0, and leaves a strong effect nearly as it is.
_SCALE, _DEGREES = 0.15, 3
# Prior SDs of a log rate over the decades: its level, its steps and their changes. Then the same of men against women.
_CURVE, _SEX_CURVE = (5, 1, 0.3), (2, 0.25, 0.15)
# With fewer categories the data is a registry, in which the number of diagnoses or visits is illness, and not care.
_REGISTRY = 30
# Beyond this, the cases with no onset are sampled and weighed up. It widens an interval by little.
_MOST_CONTROLS = 50_000
_ROUNDS, _SETTLED, _FAR, _LONGEST_STEP = 25, 0.01, 0.4, 2
_Z, _ADULT = 1.96, 18


@dataclass(frozen=True)
class Study:
    """What an estimate says of where it is from. Without a horizon, `is_yearly` vouches that visits are years."""

    source: str
    population: str
    window: str
    has_horizon: bool
    is_yearly: bool = False


@dataclass(frozen=True)
class Mined:
    category: Code
    incidence: Incidence | None
    after: dict[Code, Effect]


def mine(cases: Exposures, study: Study, on_category: Callable[[], None] = lambda: None) -> list[Mined]:
    """For each category that enough people got."""
    miner, found = _Miner(cases, study), []
    with threadpool_limits(1):
        for column in range(len(cases.categories)):
            found.append(miner.mine(column))
            on_category()
    return [mined for mined in found if mined]


class _Miner:
    def __init__(self, cases: Exposures, study: Study) -> None:
        self._cases, self._study, self._had = cases, study, cases.had.tocsc()
        male = np.array([{"male": 0.5, "female": -0.5}.get(sex or "", 0) for sex in cases.sexes])
        self._personal = _personal(cases.ages, male)
        is_registry = len(cases.categories) < _REGISTRY
        amounts = [cases.measurements] + ([] if is_registry else [cases.visits, cases.had.sum(axis=1)])
        care = [logged - logged.mean() for amount in amounts if (logged := np.log1p(amount)).std() > 1e-9]
        self._care = csr_array(np.reshape(care, (len(care), len(male))).T)
        self._design = csr_array(hstack([self._personal, self._care, cases.had]))
        known = {"age": not np.isnan(cases.ages).all(), "sex": male.any(), "amount of care": care}
        self._adjusted = (*(name for name, is_known in known.items() if is_known), "other diagnoses")
        nearest = np.abs(cases.ages[:, None] - AGES) <= 5
        self._ages = AGES[_people(csr_array(nearest), cases.patients) >= FEWEST_PATIENTS]
        self._only_adults = len(self._ages) and not (cases.ages < _ADULT).any()
        self._only_sex = cases.sexes[0] if len(set(cases.sexes)) == 1 else None
        self._penalty = block_diag(_curve(*_CURVE), _curve(*_SEX_CURVE), np.eye(1))

    def mine(self, column: int) -> Mined | None:
        cases, onsets = self._cases, self._cases.onsets[:, [column]]
        got, times = onsets.indices, onsets.data
        at_risk = np.ones(len(cases.followed), bool)
        at_risk[self._had[:, [column]].indices] = at_risk[got] = False
        spared = np.flatnonzero(at_risk)
        if min(len(np.unique(cases.patients[rows])) for rows in (got, spared)) < FEWEST_PATIENTS:
            return None
        drawn = np.random.default_rng(0).permutation(spared)[:_MOST_CONTROLS]
        rows, events = np.concatenate([got, drawn]), np.arange(len(got) + len(drawn)) < len(got)
        time = np.concatenate([times, cases.followed[drawn] * len(spared) / len(drawn)])
        time *= (rate := len(got) / time.sum())
        curves = _poisson(self._personal[rows], events * 1.0, time, self._penalty)[0]
        incidence = self._incidence(curves, rate, len(got))
        return Mined(cases.categories[column], incidence, dict(self._effects(got, spared, rows, time, curves)))

    def _incidence(self, curves: Floats, rate: float, events: int) -> Incidence | None:
        if not len(self._ages):
            return None
        study, sexes = self._study, (np.full(len(self._ages), half) for half in (-0.5, 0.5))
        rates = (rate * np.exp(_personal(self._ages * 1.0, male) @ curves) for male in sexes)
        female, male = ([float(f"{min(each, 1):.2g}") for each in some] for some in rates)
        return Incidence(
            source=study.source,
            origin="mined",
            population=study.population,
            window=None if study.has_horizon or study.is_yearly else study.window,
            events=_rounded(events),
            ages=self._ages.tolist(),
            female=female,
            male=male,
        )

    def _effects(
        self, got: Integers, spared: Integers, rows: Integers, time: Floats, curves: Floats
    ) -> Iterator[tuple[Code, Effect]]:
        cases, first = self._cases, self._design.shape[1] - len(self._cases.categories)
        with_onset, without, exposed = (
            _people(cases.had[some], cases.patients[some]) for some in (got, spared, np.concatenate([got, spared]))
        )
        told = (with_onset >= FEWEST_PATIENTS) & (exposed - with_onset >= FEWEST_PATIENTS)
        if not told.any():
            return
        # A category that hardly met the disease would get no weight, and only slow the fit.
        columns = np.flatnonzero((with_onset > 1) | (without * len(got) > len(spared)))
        design = self._design[rows][:, np.concatenate([np.arange(first), first + columns])]
        penalty = block_diag(self._penalty, np.eye(self._care.shape[1]))
        logs, errors = _poisson(design, (np.arange(len(rows)) < len(got)) * 1.0, time, penalty, curves)
        for column, log, error in zip(columns, logs[first:], errors[first:], strict=True):
            if told[column]:
                low, value, high = (float(f"{np.exp(log + z * error):.3g}") for z in (-_Z, 0, _Z))
                yield (
                    cases.categories[column],
                    Effect(
                        measure="hazard ratio" if self._study.has_horizon else "relative risk",
                        value=value,
                        low=low,
                        high=high,
                        exposed=_rounded(exposed[column]),
                        events=_rounded(with_onset[column]),
                        population=self._study.population,
                        min_age=_ADULT if self._only_adults else None,
                        sex=self._only_sex,
                        window=self._study.window,
                        adjusted_for=self._adjusted,
                        origin="mined",
                    ),
                )


def _rounded(count: int) -> int:
    """To a ten. From 11 to 14 it goes up, so that no count reads as under 11."""
    return max(round(int(count), -1), 20)


def _people(marked: Any, patients: Integers) -> Integers:
    """For each column, how many patients have a row that it marks."""
    owners = csr_array((np.ones(len(patients)), (patients, np.arange(len(patients)))))
    counts: Integers = (owners @ marked > 0).sum(axis=0)
    return counts


def _personal(ages: Floats, male: Floats) -> Any:
    """A line between each two of `AGES`, the same for men against women, and whether the age is unknown."""
    known = np.nan_to_num(ages, nan=50).clip(AGES[0], AGES[-1])
    near = (1 - np.abs(known[:, None] - AGES) / (AGES[1] - AGES[0])).clip(0)
    return csr_array(np.column_stack([near, near * male[:, None], np.isnan(ages)]))


def _curve(level: float, step: float, change: float) -> Floats:
    """The precision of a smooth curve over `AGES`."""
    parts = (np.diff(np.eye(len(AGES)), order, axis=0) / sd for order, sd in ((1, step), (2, change)))
    precision: Floats = sum(part.T @ part for part in parts) + (len(AGES) * level) ** -2.0
    return precision


def _poisson(design: Any, events: Floats, time: Floats, penalty: Floats, start: Any = ()) -> tuple[Floats, Floats]:
    """The weights and their posterior SDs, by Newton's method. The columns past `penalty` have the t prior, by EM."""
    size, fixed = design.shape[1], len(penalty)
    weights, turned = np.pad(np.asarray(start, float), (0, size - len(start))), csr_array(design.T)
    # It starts wide: from a narrow prior, a strong effect of a rare disease would never get away.
    variances = np.ones(size - fixed)
    moved = np.inf
    for _ in range(_ROUNDS):
        expected, precision = time * np.exp(design @ weights), block_diag(penalty, np.diag(1 / variances))
        # This product is nearly all the work, and it changes little once the steps are short.
        if moved > _FAR:
            curvature, moved = (turned @ diags_array(expected) @ design).toarray(), 0
        inverse = cho_solve(cho_factor(curvature + precision), np.eye(size))
        step = inverse @ (turned @ (events - expected) - precision @ weights)
        weights += step * min(1, _LONGEST_STEP / max(np.abs(step).max(), 1e-12))
        variances = (_DEGREES * _SCALE**2 + (weights**2 + np.diag(inverse))[fixed:]) / (_DEGREES + 1)
        moved += np.abs(step).max()
        if np.abs(step).max() < _SETTLED:
            break
    return weights, np.sqrt(np.diag(inverse))

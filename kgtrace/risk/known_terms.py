"""What was known beforehand, as terms of the model: the rate at a person's age and sex, and their risk factors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from kgtrace.cohort.source import Code
from kgtrace.cohort.targets import Target, Titles
from kgtrace.epidemiology.known import Known
from kgtrace.metrics.scores import Flags, Floats, Integers
from kgtrace.risk import priors

KNOWN_TERMS = ("known rate", "known age", "known sex", "known factors")
_CELLS_AT_ONCE = 4_000_000


def displacing(codes: Sequence[Code], targets: Sequence[Target], titles: Titles) -> Flags:
    """Codes by targets. What is known of the illnesses does not hold for these, since the coding changes."""
    found = np.zeros((len(codes), len(targets)), bool)
    for column, target in enumerate(targets):
        if target.replaced_by or target.recoded_with:
            found[:, column] = [target.is_displaced_by(*code, titles.get(code)) for code in codes]
    return found


@dataclass(frozen=True)
class Factors:
    """Some codes' known log ratios, by targets. Codes of one illness have one number in `illnesses`."""

    known: Known
    effects: Floats
    illnesses: Integers

    @classmethod
    def of(cls, known: Known, codes: Sequence[Code], effects: Floats, names: Sequence[str | None]) -> Self:
        numbers: dict[object, int] = {}
        illnesses = [numbers.setdefault(name or code, len(numbers)) for code, name in zip(codes, names, strict=True)]
        return cls(known, effects, np.array(illnesses, int))

    def terms(self, exposure: Any, ages: Floats, sexes: Sequence[str | None], had: Flags) -> Floats:
        """Targets by records by `KNOWN_TERMS`."""
        age, sex = self.known.by_age_and_sex(ages, sexes)
        level = np.broadcast_to(np.nan_to_num(self.known.levels - priors.USUAL_LEVEL), had.shape)
        factors = np.zeros(had.shape)
        step = max(_CELLS_AT_ONCE * len(had) // max(exposure.nnz * had.shape[1], 1), 1)
        for first in range(0, len(had) if self.known else 0, step):
            factors[first : first + step] = self._sums(exposure[first : first + step])
        columns = (level, age * ~had, sex * ~had, factors * np.where(had, priors.CARRIED_OVER, 1))
        return np.stack(columns, axis=-1).transpose(1, 0, 2)

    def _sums(self, exposure: Any) -> Floats:
        """An illness counts once, by its strongest code. Those that raise a risk overlap, as do those that lower it."""
        cells, sums = exposure.tocoo(), np.zeros((exposure.shape[0], self.effects.shape[1]))
        keys = cells.row.astype(np.int64) * len(self.illnesses) + self.illnesses[cells.col]
        order = np.argsort(keys, kind="stable")
        parts = _strength(cells.data[order])[:, None] * self.effects[cells.col[order]]
        starts = np.unique(keys[order], return_index=True)[1]
        rows, firsts = np.unique(cells.row[order][starts], return_index=True)
        for sign in (1, -1) if len(rows) else ():
            largest = np.maximum.reduceat((sign * parts).clip(0), starts)
            total, squares = np.add.reduceat(largest, firsts), np.add.reduceat(largest**2, firsts)
            sums[rows] += sign * total * _discount(total, squares)
        return sums

    def parts(self, exposure: Floats, column: int, had: bool) -> Floats:
        """Of one record and target: each code's part of the last term. Codes of one illness share its part."""
        every, found = _strength(exposure) * self.effects[:, column], np.zeros(len(exposure))
        for sign in set(np.sign(every).tolist()) - {0}:
            parts, largest = (sign * every).clip(0), np.zeros(self.illnesses.max() + 1)
            np.maximum.at(largest, self.illnesses, parts)
            shares = parts / np.bincount(self.illnesses, parts).clip(1e-300)[self.illnesses]
            found += sign * shares * largest[self.illnesses] * _discount(largest.sum(), largest @ largest)
        return found * (priors.CARRIED_OVER if had else 1)


def _strength(exposure: Floats) -> Floats:
    """A known ratio is that of having had the illness, however often it was coded. An old code counts for less."""
    strength: Floats = np.sqrt(exposure.clip(None, 1))
    return strength


def _discount(total: Any, squares: Any) -> Any:
    """The effective number of factors, to the power of minus `OVERLAP`."""
    return (squares / np.maximum(total, 1e-100) ** 2) ** priors.OVERLAP

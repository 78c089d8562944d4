"""Pools what several sources say into one prior. Each counts by its precision, and by how well its kind carries over.

The constants were set on households of the Medical Expenditure Panel Survey that the atlas had not seen, and on the
training patients of the UCI diabetes cohort.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from kgtrace.epidemiology.code_sets import UNKNOWN_RATE, Partition, size_of
from kgtrace.epidemiology.conditions import Condition
from kgtrace.epidemiology.known import AGES, Known
from kgtrace.metrics.scores import Floats
from kgtrace.schema import Incidence, Origin


class Trust(NamedTuple):
    """`share` of a log ratio is taken to remain beside a record's other codes and its amount of care.

    `effect_sd` and `curve_sd` are how far the truth elsewhere may lie from an exact estimate of this kind.
    """

    share: float
    effect_sd: float
    curve_sd: float


TRUST: dict[Origin, Trust] = {
    "mined": Trust(1, 0.25, 0.25),
    "published": Trust(0.4, 0.6, 0.3),
    "paper": Trust(0.5, 0.7, 0.5),
    "model-written": Trust(0.7, 0.45, 0.5),
}
_PRIOR_SD = 1.0
# Two codes of one illness, such as an old infarction and a new one.
_SAME_ILLNESS = np.log(4)
_MIDDLE = (AGES >= 40) & (AGES <= 70)
_FURTHEST = 6


class Pool:
    def __init__(self, conditions: Sequence[Condition], effects: pl.DataFrame) -> None:
        self._conditions = conditions
        prefixes = sorted({prefix for condition in conditions for prefix in condition.prefixes})
        bare = Partition(prefixes, np.zeros(0))
        cells = [(row, part) for row, c in enumerate(conditions) for p in c.prefixes for part in bare.within(p)]
        rows, parts = np.array(cells, int).reshape(-1, 2).T
        self.members: Any = csr_array((np.ones(len(rows)), (rows, parts)), shape=(len(conditions), len(prefixes)))
        self._curves, rates, self._has_rate = self._by_age_and_sex()
        self.parts = Partition(prefixes, rates)
        self._sums, self._precisions = self._effects(effects)

    def known(self, targets: Sequence[Sequence[str]]) -> Known:
        """Of targets, each given as its prefixes."""
        shares = self.parts.shares(targets)
        used = np.unique(shares.indices)
        sums, precisions = (
            (self.members.T @ (each @ self.members[:, used])).toarray() for each in (self._sums, self._precisions)
        )
        effects = sums / (precisions + _PRIOR_SD**-2) @ shares[:, used].T
        rest = 1 - shares.sum(axis=1)[:, None]
        curves = np.log(shares @ np.exp(self._curves) + rest.clip(0)).reshape(-1, 2, len(AGES))
        levels = np.log([self.parts.rate_of(prefixes) or np.nan for prefixes in targets])
        levels[shares @ self._has_rate < 0.5] = np.nan
        return Known(self.parts, self._illnesses, effects.round(3), levels.round(3), curves.round(3))

    @cached_property
    def _illnesses(self) -> list[str]:
        """For each part, the widest condition that has it. A category serves only where there is no other."""
        sizes = [(not c.is_category, sum(map(size_of, c.prefixes))) for c in self._conditions]
        holders = self.members.tocsc()
        widest = (max(holders.indices[a:b], key=sizes.__getitem__) for a, b in pairwise(holders.indptr))
        return [self._conditions[row].node.name for row in widest]

    def _effects(self, effects: pl.DataFrame) -> tuple[Any, Any]:
        """Conditions by conditions: the sums of the log ratios times their precisions, and of those."""
        written = TRUST["model-written"]
        illnesses = [row for row, c in enumerate(self._conditions) if not c.is_category and c.incidence]
        share, spread = (
            pl.col("origin").replace_strict({name: float(trust[field]) for name, trust in TRUST.items()}, default=0.0)
            for field in (0, 1)
        )
        error = (share * (pl.col("high") / pl.col("low")).log() / (2 * 1.96)).fill_null(0).fill_nan(np.inf)
        table = effects.select(log=share * pl.col("value").log(), precision=1 / (spread**2 + error**2))
        logs = np.append(table["log"], [written.share * _SAME_ILLNESS] * len(illnesses))
        precisions = np.append(table["precision"], [written.effect_sd**-2] * len(illnesses))
        ends = tuple(np.append(effects[end], illnesses).astype(int) for end in ("subject", "object"))
        shape = (len(self._conditions),) * 2
        return csr_array((logs * precisions, ends), shape=shape), csr_array((precisions, ends), shape=shape)

    def _by_age_and_sex(self) -> tuple[Floats, Floats, Floats]:
        """For each part: its curves, end to end; its rate for each usual code; and whether a source gave that."""
        count, points = len(self._conditions), 2 * len(AGES)
        sums, precisions = np.zeros((count, points + 1)), np.zeros((count, points + 1))
        for row, condition in enumerate(self._conditions):
            for incidence in condition.incidence if condition.prefixes else ():
                logs, precision = _curve(incidence)
                logs[-1] -= np.log(sum(map(size_of, condition.prefixes)))
                sums[row] += logs * precision
                precisions[row] += precision
        sums, precisions = self.members.T @ sums, self.members.T @ precisions
        pooled, has_rate = sums / precisions.clip(1e-12), precisions[:, -1] > 0
        return pooled[:, :-1], np.where(has_rate, np.exp(pooled[:, -1]), UNKNOWN_RATE), has_rate * 1.0


def _curve(incidence: Incidence) -> tuple[Floats, Floats]:
    """The log rates of women and of men against their level, and then that level; and the precision of each."""
    rates = np.array([incidence.female, incidence.male])
    floor = max(rates.max() * np.exp(-2 * _FURTHEST), 1e-12)
    logs = np.array([np.interp(AGES, incidence.ages, np.log(some.clip(floor))) for some in rates])
    level = np.log(np.exp(logs[:, _MIDDLE]).mean())
    precision = 1 / (TRUST[incidence.origin].curve_sd ** 2 + (8 / incidence.events if incidence.events else 0))
    # Beyond its own ages a source says next to nothing, and one that is not by the year gives no level.
    is_seen = (incidence.ages[0] - 5 <= AGES) & (incidence.ages[-1] + 10 >= AGES)
    weights = np.append(np.tile(np.where(is_seen, 1, 0.01), 2), incidence.window is None)
    return np.append((logs - level).clip(-_FURTHEST, _FURTHEST), level), precision * weights

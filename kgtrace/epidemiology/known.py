"""What was known of some targets before a cohort's labels: the prior that a risk model keeps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from kgtrace.cohort.equivalents import images_of
from kgtrace.cohort.source import Code
from kgtrace.epidemiology.code_sets import Partition
from kgtrace.metrics.scores import Floats

AGES = np.arange(0, 91, 10)


@dataclass(frozen=True)
class Known:
    """All is in logs. `effects` is parts by targets, and `conditions` names the illness that each part is a form of.

    `levels` has each target's yearly rate at the ages of 40 to 70, or NaN where no source gives one.
    `curves` is targets by sex (female, male) by `AGES`: the rate there against that level.
    """

    parts: Partition
    conditions: list[str]
    effects: Floats
    levels: Floats
    curves: Floats
    sources: tuple[str, ...] = ()

    @classmethod
    def nothing(cls, targets: int) -> Self:
        curves = np.zeros((targets, 2, len(AGES)))
        return cls(Partition([], np.zeros(0)), [], np.zeros((0, targets)), np.full(targets, np.nan), curves)

    def __bool__(self) -> bool:
        return bool(self.conditions)

    def of_codes(self, codes: Sequence[Code]) -> tuple[Floats, list[str | None]]:
        """Codes by targets, and the illness that each code mostly is, if any."""
        if not self:
            return np.zeros((len(codes), len(self.levels))), [None] * len(codes)
        shares = self.parts.shares([images_of(code) for code in codes])
        conditions: list[str | None] = []
        for first, after in pairwise(shares.indptr):
            found: dict[str, float] = {}
            for part, share in zip(shares.indices[first:after], shares.data[first:after], strict=True):
                found[self.conditions[part]] = found.get(self.conditions[part], 0) + share
            conditions.append(next((name for name, share in found.items() if share > 0.5), None))
        return shares @ self.effects, conditions

    def by_age_and_sex(self, ages: Floats, sexes: Sequence[str | None]) -> tuple[Floats, Floats]:
        """People by targets: what age adds to the level, and what sex adds to that. An unknown one adds nothing."""
        places = np.nan_to_num(ages, nan=55).clip(AGES[0], AGES[-1])[:, None]
        near = (1 - np.abs(places - AGES) / (AGES[1] - AGES[0])).clip(0)
        female, male = (near @ self.curves[:, sex].T for sex in (0, 1))
        both = np.logaddexp(female, male) - np.log(2)
        is_female, is_male = (np.array([sex == name for sex in sexes], bool)[:, None] for name in ("female", "male"))
        return both * ~np.isnan(ages)[:, None], is_female * (female - both) + is_male * (male - both)

    def of_other_targets(self, order: Sequence[int]) -> Self:
        """Each target with what is known of another: a control, under which any gain should go."""
        moved = list(order)
        return replace(self, effects=self.effects[:, moved], levels=self.levels[moved], curves=self.curves[moved])

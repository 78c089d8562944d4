"""How far a code, a target and a node are the same illness, whatever their code systems.

Each is a set of ICD-10-CM codes. A set that spans several illnesses is mostly the commonest of them.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from kgtrace.cohort.codes import SHORTEST_CODE, codes_from
from kgtrace.cohort.equivalents import images_of, usual_codes
from kgtrace.cohort.targets import Target
from kgtrace.metrics.scores import Floats

# How often one of ICD-10-CM's finer codes is used, against a usual one.
_RARELY = 0.1
# New cases a person and year, of a usual code of which nothing is known.
UNKNOWN_RATE = 2e-5


def prefixes_of(target: Target) -> list[str]:
    """Its own ICD-10 codes, or else what its other codes map to."""
    listed = [(system, code) for system, codes in target.codes.items() for code in codes]
    own = [code for system, code in listed if system.startswith("icd10")]
    return outermost(own or (image for code in listed for image in images_of(code)))


def outermost(prefixes: Iterable[str]) -> list[str]:
    """Without those that another of them covers."""
    kept: list[str] = []
    for prefix in sorted(set(prefixes)):
        if not (kept and prefix.startswith(kept[-1])):
            kept.append(prefix)
    return kept


def size_of(prefix: str) -> float:
    """How many usual codes a prefix stands for."""
    codes, sums = _full_codes()
    return max(sums[bisect_left(codes, f"{prefix}~")] - sums[bisect_left(codes, prefix)], _RARELY)


@cache
def _full_codes() -> tuple[list[str], list[float]]:
    usual = usual_codes()
    codes = [code for code, after in pairwise([*codes_from("icd10", ""), ""]) if not after.startswith(code)]
    return codes, [0, *accumulate(1 if code in usual else _RARELY for code in codes)]


@dataclass(frozen=True)
class Partition:
    """ICD-10-CM cut into parts. A code belongs to the longest of the sorted `prefixes` that it starts with.

    `rates` gives each part's new cases a person and year, for each usual code in it.
    """

    prefixes: list[str]
    rates: Floats

    def shares(self, sets: Sequence[Sequence[str]]) -> Any:
        """Sets of prefixes by parts. What a row lacks of 1 lies in no part."""
        cells = []
        for row, prefixes in enumerate(sets):
            cases = self._cases(prefixes)
            total = sum(cases.values())
            cells += [(row, part, some / total) for part, some in cases.items() if part is not None]
        rows, parts, shares = np.array(cells).reshape(-1, 3).T
        return csr_array((shares, (rows.astype(int), parts.astype(int))), shape=(len(sets), len(self.prefixes)))

    def rate_of(self, prefixes: Sequence[str]) -> float:
        return sum(self._cases(prefixes).values())

    def within(self, prefix: str) -> range:
        return range(bisect_left(self.prefixes, prefix), bisect_left(self.prefixes, f"{prefix}~"))

    def part_of(self, code: str) -> int | None:
        starts = (code[:length] for length in range(len(code), SHORTEST_CODE - 1, -1))
        return next((self._parts[start] for start in starts if start in self._parts), None)

    def _cases(self, prefixes: Sequence[str]) -> dict[int | None, float]:
        cases: dict[int | None, float] = defaultdict(float)
        for prefix in prefixes:
            inside = [part for part in self.within(prefix) if self.prefixes[part] != prefix]
            for part in inside:
                cases[part] += self._own_size(self.prefixes[part]) * self.rates[part]
            around = self.part_of(prefix)
            cases[around] += self._own_size(prefix) * (UNKNOWN_RATE if around is None else self.rates[around])
        return cases

    def _own_size(self, prefix: str) -> float:
        inside = outermost(self.prefixes[part] for part in self.within(prefix) if self.prefixes[part] != prefix)
        return max(size_of(prefix) - sum(map(size_of, inside)), 1e-6)

    @cached_property
    def _parts(self) -> dict[str, int]:
        return {prefix: part for part, prefix in enumerate(self.prefixes)}

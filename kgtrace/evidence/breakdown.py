"""A case's risk, and the parts that add up to it."""

import math
from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import NamedTuple

from kgtrace.schema import TEST_CODINGS, Artefact, Coding, Comorbidity

MOST_CODES = 5
_MOST_ILLNESSES, _CODES_AN_ILLNESS, _CODES_NEAR = 8, 5, 8
# These stand in an illness's place, for the two steps that join several illnesses.
FURTHER, SAME_SYSTEM = "further risk factors", "the target's body system"
# Less than this changes the odds by under 5%.
SMALLEST = 0.05
Code = tuple[Coding, str]


def chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


class Contribution(NamedTuple):
    """`known` is the part of `value` that comes from the graph's effects.

    A code `is_near` in the target's body system.
    """

    value: float
    is_own: bool = False
    artefact: Artefact | None = None
    comorbidity: Comorbidity | None = None
    known: float = 0.0
    illness: str | None = None
    is_near: bool = False


@dataclass(frozen=True)
class RiskBreakdown:
    """In log-odds. `uncoded` is the part of never having had the target coded; its own codes share that of having it.

    `others` holds the baseline, age, sex, the length of the record, and which tests were taken.
    `reference` is the risk among people of like `age` and `sex` who also lack, or also have, the target.
    `when` is the risk's time, where that is not the next visit. A risk `from_prior` owes nothing to labels.
    A diagnosis's weight under `noise` may well be chance, and is not named unless the graph supports it.
    """

    codes: dict[Code, Contribution]
    uncoded: float
    others: dict[str, float]
    base_rate: float | None
    threshold: float | None
    reference: float | None = None
    already_has: bool = False
    age: int | None = None
    sex: str | None = None
    when: str | None = None
    from_prior: bool = False
    noise: float = 0

    @property
    def log_odds(self) -> float:
        return sum(part.value for part in self.codes.values()) + self.uncoded + sum(self.others.values())

    @property
    def risk(self) -> float:
        return chance(self.log_odds)

    @property
    def verdict(self) -> bool:
        return self.threshold is not None and self.risk >= self.threshold

    def largest(self, is_supported: Callable[[Code], bool] = lambda code: False) -> list[list[Code]]:
        """The target's own codes, each alone. Then the illnesses that count most, each with its codes."""
        ranked = sorted(self.codes, key=lambda code: (-abs(self.codes[code].value), code))
        illnesses: dict[object, list[Code]] = {}
        for code in (code for code in ranked if not self.codes[code].is_own):
            illnesses.setdefault(self.codes[code].illness or code, []).append(code)
        groups = (codes[:_CODES_AN_ILLNESS] for codes in illnesses.values())
        sized = sorted(((sum(self.codes[c].value for c in codes), codes) for codes in groups), key=lambda e: -abs(e[0]))

        def is_clear(total: float, codes: list[Code]) -> bool:
            agreeing = (code for code in codes if self.codes[code].value * total > 0)
            return abs(total) >= self.noise or codes[0][0] in TEST_CODINGS or any(map(is_supported, agreeing))

        others = [codes for total, codes in sized if abs(total) >= SMALLEST and is_clear(total, codes)]
        return [[code] for code in ranked if self.codes[code].is_own] + others[:_MOST_ILLNESSES]

    def near(self, named: Container[Code]) -> list[Code]:
        """Further codes of the target's body system, which raise the risk a little each and clearly together."""
        parts = {code: part.value for code, part in self.codes.items() if part.is_near and code not in named}
        raising = sorted((code for code in parts if parts[code] > 0), key=lambda code: (-parts[code], code))[
            :_CODES_NEAR
        ]
        return raising if sum(parts.values()) >= 2 * SMALLEST else []

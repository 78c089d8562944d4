"""From a language model's probability to its verdict, through a calibration where there is one."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from kgtrace.evidence.breakdown import chance
from kgtrace.evidence.sentences import say_side
from kgtrace.risk.reference import likeness
from kgtrace.schema import Frozen, Record

_SUREST = 1e-9


def log_odds(probability: float) -> float:
    return math.log(max(probability, _SUREST) / max(1 - probability, _SUREST))


class Line(Frozen):
    """One target's calibration, on the log-odds. `threshold` is on the calibrated probability; None never says Yes.

    `likeness` has the weights of age and sex in the reference of the line's own kind, new onset or recurrence.
    """

    slope: float
    shift: float
    threshold: float | None
    base_rate: float | None
    likeness: tuple[float, ...] = ()

    def apply(self, probability: float) -> float:
        return chance(self.slope * log_odds(probability) + self.shift)

    def reference(self, record: Record) -> float | None:
        terms = likeness(np.array([record.age], float), [record.sex])[0]
        return chance(float(terms @ self.likeness)) if self.likeness else None


class Calibration(Frozen):
    """By target. `calibration` is that of new onset. It serves both kinds in a student that has no other.

    `kinds` says for which values of "already has it" the lines hold.
    """

    calibration: dict[str, Line]
    recurrence: dict[str, Line] = {}
    kinds: tuple[bool, ...] = (False, True)

    def line(self, target: str, had: bool) -> Line | None:
        if had not in self.kinds:
            return None
        return (self.recurrence.get(target) if had else None) or self.calibration.get(target)


@dataclass(frozen=True)
class Decision:
    """The verdict is Yes if a probability, calibrated by `line`, reaches `yes_from`. None never says Yes."""

    yes_from: float | None = 0.5
    line: Line | None = None

    def calibrated_by(self, line: Line | None) -> Self:
        return type(self)(line.threshold, line) if line else self

    def is_yes(self, raw: float) -> bool:
        return self.yes_from is not None and self.chance(raw) >= self.yes_from

    def chance(self, raw: float) -> float:
        return self.line.apply(raw) if self.line else raw

    def say_side(self, raw: float) -> str:
        if self.yes_from is None:
            return "Its calibration saw no positive case, and so never says Yes."
        return f"That {say_side(self.chance(raw), self.yes_from)}"

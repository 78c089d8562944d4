"""Comorbidity edges: how often training patients have both a code and a target."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kgtrace.metrics.scores import Floats, Integers
from kgtrace.risk.histories import Sparse
from kgtrace.schema import Comorbidity

FEWEST_PATIENTS = 11
_SHRINKAGE = 5


@dataclass(frozen=True)
class Comorbidities:
    """Each array is codes by targets, or targets alone. An edge that is withheld has counts of 0."""

    patients: Integers
    with_target: Integers
    with_code: Integers
    with_both: Integers

    @classmethod
    def mine(cls, codes: Sparse, labels: Floats) -> Self:
        """From a row a patient: 1 for each code, and 1, 0 or NaN for each target."""
        known, has = ~np.isnan(labels), labels == 1
        with_code, with_both = ((codes.T @ marks.astype(float)).astype(np.int32) for marks in (known, has))
        shown = with_both >= FEWEST_PATIENTS
        return cls(known.sum(axis=0), has.sum(axis=0), with_code * shown, with_both * shown)

    def lifts(self) -> Floats:
        """The log of observed over expected, shrunk towards 0."""
        expected = self.with_code * self.with_target / np.maximum(self.patients, 1)
        lifts: Floats = np.log((self.with_both + _SHRINKAGE) / (expected + _SHRINKAGE))
        return lifts

    def edge(self, code: int, target: int) -> Comorbidity | None:
        if not self.with_both[code, target]:
            return None
        return Comorbidity(
            patients=self.patients[target],
            with_target=self.with_target[target],
            with_code=self.with_code[code, target],
            with_both=self.with_both[code, target],
        )

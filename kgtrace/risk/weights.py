"""One fit's weights, and the weight that they give each code."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import diags_array

from kgtrace.metrics.scores import Flags, Floats
from kgtrace.risk.histories import Sparse
from kgtrace.risk.priors import CARRIED_OVER, TESTS_CARRIED_OVER
from kgtrace.risk.sums import Sums

NEW, CODED, OWN = range(3)


@dataclass(frozen=True)
class Weights:
    """`terms`, `ties` and `comorbidity` have a row a target. `groups` and `meanings` are 3 by rows by targets.

    The three are: for a new onset; the addition once the target has been coded; and for its own codes.
    `tests` is the measurements' terms by targets.
    """

    terms: Floats
    ties: Floats
    comorbidity: Floats
    groups: Floats
    meanings: Floats
    tests: Floats

    def of_codes(
        self, memberships: Sparse, meanings: Floats, ties: Floats, own: Flags, lifts: Floats | float
    ) -> Floats:
        """2 by codes by targets: for a patient who never had the target coded, and for one who has."""
        learned = [memberships @ self.groups[part] + meanings @ self.meanings[part] for part in (NEW, CODED, OWN)]
        new = learned[NEW] + np.einsum("ctk,tk->ct", ties, self.ties) + lifts * self.comorbidity
        return np.stack([new * ~own, np.where(own, learned[OWN], CARRIED_OVER * new + learned[CODED])])

    @property
    def of_tests(self) -> Floats:
        """As `of_codes`, of the measurements' terms."""
        return np.stack([self.tests, TESTS_CARRIED_OVER * self.tests])


class Inputs:
    """What a model reads of some records: `terms` by target, the other codes, and the measurements."""

    def __init__(
        self,
        terms: Floats,
        exposure: Sparse,
        treatments: Flags,
        measured: Sparse,
        had: Flags,
        is_bounded: bool = True,
        undivided: Sparse = None,
    ) -> None:
        self.terms, self.exposure, self.measured, self.had = terms, exposure, measured, had
        kinds = (~treatments, treatments) if treatments.any() else (~treatments,)
        self._codes = (
            [Sums(exposure @ diags_array(kind * 1.0), is_bounded, undivided) for kind in kinds]
            if len(treatments)
            else []
        )
        self._tests = Sums(measured)

    def log_odds(self, weights: Weights, table: Floats) -> Floats:
        """Before calibration. `table` is from `Weights.of_codes`."""
        return self.with_gradient(weights, table)[0]

    def with_gradient(self, weights: Weights, table: Floats) -> tuple[Floats, Callable[[Floats], list[Floats]]]:
        """Also the function from a gradient by the log-odds to those by `table` and by `Weights.of_tests`."""
        of_codes = [sums.with_gradient(np.hstack(tuple(table))) for sums in self._codes]
        of_tests, by_tests = self._tests.with_gradient(np.hstack(tuple(weights.of_tests)))
        new, coded = np.hsplit(sum((total for total, _ in of_codes), of_tests), 2)

        def gradient(errors: Floats) -> list[Floats]:
            apart = np.hstack([errors * ~self.had, errors * self.had])
            by_codes = sum((pull(apart) for _, pull in of_codes), np.zeros((table.shape[1], apart.shape[1])))
            return [np.stack(np.hsplit(pull, 2)) for pull in (by_codes, by_tests(apart))]

        return weighed_sum(self.terms, weights.terms) + np.where(self.had, coded, new), gradient


def weighed_sum(terms: Floats, weights: Floats) -> Floats:
    """Records by targets, from targets by records by terms."""
    total: Floats = (terms @ weights[..., None])[..., 0].T
    return total

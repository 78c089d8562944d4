"""One fit's weights, and the weight that they give each code."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kgtrace.metrics.scores import Flags, Floats
from kgtrace.risk.histories import Sparse
from kgtrace.risk.priors import CARRIED_OVER

NEW, CODED, OWN = range(3)


@dataclass(frozen=True)
class Weights:
    """`terms`, `ties` and `comorbidity` have a row a target. `groups` and `meanings` are 3 by rows by targets.

    The three are: for a new onset; the addition once the target has been coded; and for its own codes.
    """

    terms: Floats
    ties: Floats
    comorbidity: Floats
    groups: Floats
    meanings: Floats

    def of_codes(
        self, memberships: Sparse, meanings: Floats, ties: Floats, own: Flags, lifts: Floats | float
    ) -> Floats:
        """2 by codes by targets: for a patient who never had the target coded, and for one who has."""
        learned = [memberships @ self.groups[part] + meanings @ self.meanings[part] for part in (NEW, CODED, OWN)]
        new = learned[NEW] + np.einsum("ctk,tk->ct", ties, self.ties) + lifts * self.comorbidity
        return np.stack([new * ~own, np.where(own, learned[OWN], CARRIED_OVER * new + learned[CODED])])

    def calibrated(self, slopes: Floats, shifts: Floats) -> Self:
        """Calibration is linear in the log-odds, so it goes into the weights and the sum stays exact."""
        terms = self.terms * slopes[:, None]
        terms[:, 0] += shifts
        return replace(
            self,
            terms=terms,
            ties=self.ties * slopes[:, None],
            comorbidity=self.comorbidity * slopes,
            groups=self.groups * slopes,
            meanings=self.meanings * slopes,
        )


def log_odds(terms: Floats, term_weights: Floats, exposure: Sparse, code_weights: Floats, had: Flags) -> Floats:
    of_codes = np.where(had, exposure @ code_weights[CODED], exposure @ code_weights[NEW])
    total: Floats = weighed_sum(terms, term_weights) + of_codes
    return total


def weighed_sum(terms: Floats, weights: Floats) -> Floats:
    """Records by targets, from targets by records by terms."""
    total: Floats = (terms @ weights[..., None])[..., 0].T
    return total

"""A fitted risk model: a fit on all its patients, which may be shared, and a private one without each fold of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kgtrace.epidemiology.known import Known
from kgtrace.files.private import Members, patient_hashes
from kgtrace.metrics.scores import Floats, Integers
from kgtrace.risk.card import Card
from kgtrace.risk.comorbidity import Comorbidities
from kgtrace.risk.descriptions import Descriptions
from kgtrace.risk.readings import Scales
from kgtrace.risk.weights import Weights

FOLDS = 5


@dataclass(frozen=True)
class Fit:
    """`lines` calibrate the weights' log-odds.

    Of its training cases, `usual_terms` are the terms' means, `usual_weights` those of the other codes' weights,
    and `usual_taken` those of what it adds that tests were taken at all.
    """

    weights: Weights
    comorbidities: Comorbidities
    usual_terms: Floats
    usual_weights: Floats
    usual_taken: Floats
    lines: Floats


@dataclass(frozen=True)
class Private:
    """Who the model has seen, the fit that left out each fold of them, and the codes that few of them have.

    Once stored, its members are hashed under the key `key_name`, which a model made from this one keeps.
    """

    fits: list[Fit]
    trained_on: Members
    validated_on: Members
    rare: Descriptions
    key_name: str | None = None


@dataclass(frozen=True)
class RiskModel:
    """`descriptions` lists the codes that 11 or more training patients have.

    `unlisted_ties` is targets by ties: the mean of the other codes, which serves them where no graph is given.
    It is None in a model of version 1, which weighs such codes by the code tables alone.
    `thresholds` and `references` have a row for new onset and one for recurrence, and serve every fit. NaN is none.
    `known` is its prior, which it keeps so that a later graph or atlas changes none of its risks.
    """

    card: Card
    descriptions: Descriptions
    group_names: list[str]
    chronic: Floats
    unlisted_ties: Floats | None
    whole: Fit
    private: Private | None
    scales: Scales
    thresholds: Floats
    references: Floats
    known: Known

    @cached_property
    def fits(self) -> list[Fit]:
        """The whole comes last."""
        return [*(self.private.fits if self.private else ()), self.whole]

    def fit_numbers(self, patient_ids: Sequence[str]) -> Integers:
        """A patient whom it has seen gets the fit that has not seen their fold, and any other the last."""
        if self.private is None:
            return np.zeros(len(patient_ids), int)
        is_seen = self.private.trained_on.has(patient_ids) | self.private.validated_on.has(patient_ids)
        return np.where(is_seen, (patient_hashes(patient_ids) % FOLDS).astype(int), FOLDS)

    def count_trained_on(self, patient_ids: Iterable[str]) -> int | None:
        """None where its private part is not at hand."""
        return int(self.private.trained_on.has(list(set(patient_ids))).sum()) if self.private else None

"""A fitted risk model: a fit on all its patients, and one without each fold of them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kgtrace.metrics.scores import Floats, Integers
from kgtrace.risk.card import Card
from kgtrace.risk.comorbidity import Comorbidities
from kgtrace.risk.descriptions import Descriptions
from kgtrace.risk.weights import Weights

FOLDS = 5
Hashes = NDArray[np.uint64]


@dataclass(frozen=True)
class Fit:
    """`usual_terms` are the terms' means, and `usual_weights` those of the other codes' weights. NaN is none."""

    weights: Weights
    comorbidities: Comorbidities
    usual_terms: Floats
    usual_weights: Floats
    base_rates: Floats
    thresholds: Floats


@dataclass(frozen=True)
class RiskModel:
    """`fits[FOLDS]` is the whole. A patient whom it has seen gets the fit that has not seen their fold."""

    card: Card
    descriptions: Descriptions
    group_names: list[str]
    chronic: Floats
    fits: list[Fit]
    trained_on: Hashes
    validated_on: Hashes

    @cached_property
    def _seen(self) -> frozenset[int]:
        return frozenset([*self.trained_on.tolist(), *self.validated_on.tolist()])

    def fit_numbers(self, patient_ids: Iterable[str]) -> Integers:
        hashes = patient_hashes(patient_ids).tolist()
        return np.array([value % FOLDS if value in self._seen else FOLDS for value in hashes], int)

    def count_trained_on(self, patient_ids: Iterable[str]) -> int:
        return int(np.isin(patient_hashes(set(patient_ids)), self.trained_on).sum())


def patient_hashes(patient_ids: Iterable[str]) -> Hashes:
    digests = b"".join(hashlib.sha256(f"risk:{patient}".encode()).digest()[:8] for patient in patient_ids)
    return np.frombuffer(digests, "<u8")

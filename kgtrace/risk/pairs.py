"""Pairs of visits as a model learns from them: each record, and the labels of its next visit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kgtrace.cohort.cases import IndexVisit
from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.targets import Target
from kgtrace.metrics.scores import Floats, Integers
from kgtrace.risk.histories import Histories
from kgtrace.risk.model import FOLDS, Hashes, patient_hashes


@dataclass(frozen=True)
class Pairs:
    """`labels` is NaN where the next visit cannot be labelled, or the record cannot be read for a target."""

    visits: Sequence[IndexVisit]
    records: Histories
    labels: Floats
    patients: Hashes

    @classmethod
    def of(cls, cohort: Cohort, visits: Sequence[IndexVisit], targets: Sequence[Target], history: bool) -> Self:
        records = Histories.of_visits(cohort, [visit.position for visit in visits], history)
        labels = Histories.of_outcomes(cohort, [visit.position for visit in visits]).labels(targets)
        labels[records.unreadable(targets)] = np.nan
        return cls(visits, records, labels, patient_hashes(visit.patient_id for visit in visits))

    @property
    def folds(self) -> Integers:
        return (self.patients % FOLDS).astype(int)

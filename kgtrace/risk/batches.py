"""A risk model applied to a cohort, a batch of visits at a time, here or on a worker."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np

from kgtrace.cohort.cases import IndexVisit
from kgtrace.cohort.cohort import Code, Cohort
from kgtrace.metrics.scores import Floats
from kgtrace.risk.histories import Histories
from kgtrace.risk.predictor import Predictor

_VISITS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Batch:
    cohort: Cohort
    positions: list[int]
    patient_ids: list[str]


@dataclass(frozen=True)
class Scored:
    """`unclear` counts the cases with a code too coarse to show whether the target is coded."""

    risks: Floats
    unclear: int
    new_codes: set[Code]


def batches_of(cohort: Cohort, visits: Sequence[IndexVisit]) -> Iterator[Batch]:
    for start in range(0, len(visits), _VISITS_AT_ONCE):
        some = visits[start : start + _VISITS_AT_ONCE]
        yield Batch(*cohort.part([visit.position for visit in some]), [visit.patient_id for visit in some])


async def score(predictor: Predictor, batch: Batch) -> Scored:
    records = Histories.of_visits(batch.cohort, batch.positions, predictor.model.card.protocol == "patient")
    risks = predictor.risks(records, batch.patient_ids)
    unclear = int((np.isnan(records.labels(predictor.targets)) & ~np.isnan(risks)).sum())
    return Scored(risks, unclear, set(filter(predictor.is_new, records.codes)))


@asynccontextmanager
async def scoring(predictor: Predictor) -> AsyncIterator[Callable[[Batch], Awaitable[Scored]]]:
    yield partial(score, predictor)

"""Splits, and the one sampler that turns a cohort into cases."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from kgtrace.cohort.cohort import Code, Cohort
from kgtrace.cohort.outcomes import Outcomes, had_before
from kgtrace.cohort.targets import Target
from kgtrace.schema import Case, Split
from kgtrace.settings import Sampling

PAPER_SPLIT_WARNING = "The paper protocol splits by visit, as published: a patient can be in both training and test."


@dataclass(frozen=True)
class IndexVisit:
    position: int
    patient_id: str
    visit_id: str
    split: Split
    paired: bool


def _hash(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(":".join(map(str, parts)).encode()).digest())


def split_of(split_seed: int, *unit: str) -> Split:
    """80/10/10 by the hash of a patient's id, or under `paper` of the patient's and the visit's."""
    bucket = _hash(split_seed, *unit) % 100
    return "train" if bucket < 80 else "validation" if bucket < 90 else "test"


def split_in(cohort: Cohort, split_seed: int, patient_id: str, visit_id: str | None = None) -> Split:
    """A source's own splits come first."""
    return cohort.splits.get(patient_id) or split_of(split_seed, patient_id, *([visit_id] if visit_id else []))


def draw_order(seed: int, patient_id: str, visit_id: str) -> int:
    """A sample of any size is the visits for which this is least."""
    return _hash("draw", seed, patient_id, visit_id)


def sample_visits(cohort: Cohort, sampling: Sampling) -> list[IndexVisit]:
    """The index visits, by their patient's hash and then in time. A smaller size draws a subset."""
    index = cohort.index.filter("is_case", died=False)
    if sampling.visits == "pairs":
        index = index.filter("paired")
    elif sampling.visits == "last" and not cohort.definition.at:
        index = index.filter("last", patient_died=False)
    visits = []
    for position, patient, visit, paired in index["position", "patient_id", "visit_id", "paired"].iter_rows():
        split = split_in(cohort, sampling.split_seed, patient, visit if sampling.protocol == "paper" else None)
        if sampling.split in ("all", split):
            visits.append(IndexVisit(position, patient, visit, split, paired))
    sizes = {"train": sampling.train_size, "validation": sampling.validation_size, "test": sampling.test_size}
    for sized, size in sizes.items():
        if size is not None:
            pool = [visit for visit in visits if visit.split == sized and visit.paired]
            pool.sort(key=lambda visit: draw_order(sampling.seed, visit.patient_id, visit.visit_id))
            visits = [visit for visit in visits if visit.split != sized] + pool[:size]
    return sorted(visits, key=lambda visit: (_hash(sampling.split_seed, visit.patient_id), visit.position))


@dataclass(frozen=True)
class Cases:
    """The cases of a run, made one at a time so that a large cohort's are never all in memory.

    `weights` are by split and target: of that many cases without the outcome, one is kept.
    """

    cohort: Cohort
    visits: Sequence[IndexVisit]
    targets: Sequence[Target]
    history: bool
    limit: int | None = None
    weights: Mapping[tuple[Split, str], float] = field(default_factory=dict)

    @cached_property
    def wanted(self) -> np.ndarray:
        """For each target of each visit in turn, up to the last that is a case: whether it is one."""
        every = np.ones(len(self.visits) * len(self.targets), bool)
        if self.cohort.definition.new_onset:
            every = ~had_before(self.cohort, [visit.position for visit in self.visits], self.targets)[1].ravel()
        if self.weights:
            for place in np.flatnonzero(every & (self._outcomes().labels.ravel() != 1)).tolist():
                visit, target = self.visits[place // len(self.targets)], self.targets[place % len(self.targets)]
                chance = _hash("keep", visit.patient_id, visit.visit_id, target.key) / 2**256
                every[place] = chance * self.weights.get((visit.split, target.key), 1) < 1
        places = np.flatnonzero(every)[: self.limit]
        return every[: places[-1] + 1 if len(places) else 0]

    def _outcomes(self) -> Outcomes:
        return Outcomes.of(self.cohort, [visit.position for visit in self.visits], self.targets)

    def oversampled(self, share: float) -> "Cases":
        """About this share of each target's cases in each split has the outcome, or more if it did before."""
        wanted, splits = np.zeros(len(self.visits) * len(self.targets), bool), [visit.split for visit in self.visits]
        wanted[: len(self.wanted)] = self.wanted
        is_case, has_it = wanted.reshape(-1, len(self.targets)), self._outcomes().labels == 1
        weights: dict[tuple[Split, str], float] = {}
        for split in dict.fromkeys(splits):
            own = is_case & (np.array(splits) == split)[:, None]
            for target, yes, others in zip(self.targets, (own & has_it).sum(0), (own & ~has_it).sum(0), strict=True):
                weights[split, target.key] = max(round(float(others * share / (max(yes, 1) * (1 - share))), 2), 1)
        return replace(self, weights=weights)

    def __len__(self) -> int:
        return int(self.wanted.sum())

    def __iter__(self) -> Iterator[Case]:
        return self.among(self.wanted)

    @property
    def visits_used(self) -> Sequence[IndexVisit]:
        return self.visits[: math.ceil(len(self.wanted) / len(self.targets))]

    @property
    def targets_used(self) -> Sequence[Target]:
        return self.targets[: len(self.wanted)]

    def among(self, wanted: np.ndarray) -> Iterator[Case]:
        """`wanted` is as `self.wanted`, or a part of it. No record is made for a visit that has no case."""
        size = len(self.targets)
        visits = self.visits[: math.ceil(len(wanted) / size)]
        outcomes = Outcomes.of(self.cohort, [visit.position for visit in visits], self.targets)
        for row, visit in enumerate(visits):
            columns = np.flatnonzero(wanted[row * size : (row + 1) * size]).tolist()
            record = self.cohort.record(visit.position, history=self.history) if columns else None
            for column in columns:
                label, doubt, follow_up = outcomes.of_case(row, column)
                yield Case(
                    patient_id=visit.patient_id,
                    visit_id=visit.visit_id,
                    target=self.targets[column].key,
                    split=visit.split,
                    record=record,
                    label=label,
                    label_doubt=doubt,
                    follow_up=follow_up,
                    weight=None if label else self.weights.get((visit.split, self.targets[column].key)),
                )

    def part(self, first: int, after: int) -> "Cases":
        """Of some of the visits, with a cohort of their patients alone."""
        some = self.visits[first:after]
        cohort, positions = self.cohort.part([visit.position for visit in some])
        visits = [replace(visit, position=position) for visit, position in zip(some, positions, strict=True)]
        return Cases(cohort, visits, self.targets, self.history, weights=self.weights)

    def titles(self) -> dict[Code, str | None]:
        """Of every code in these cases' records, in order. One that is first seen at a next visit is not among them."""
        seen = {p for visit in self.visits_used for p in self.cohort.known_at(visit.position, self.history)}
        codes = sorted({code for position in seen for code in self.cohort.codes(position)})
        return {code: self.cohort.title(*code) for code in codes}


def make_cases(cohort: Cohort, targets: Sequence[Target], sampling: Sampling, limit: int | None = None) -> Cases:
    cases = Cases(cohort, sample_visits(cohort, sampling), targets, sampling.protocol == "patient")
    return replace(cases.oversampled(sampling.oversample) if sampling.oversample else cases, limit=limit)

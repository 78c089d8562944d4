"""Fits a risk model: the whole, and one without each fold. Then it calibrates them and chooses thresholds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from pydantic import JsonValue
from scipy.sparse import csr_array
from scipy.special import expit

from kgtrace.cohort.cases import IndexVisit
from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.targets import Target
from kgtrace.metrics.scores import Floats, Integers, score_probabilities
from kgtrace.risk.calibration import calibration_line, choose_threshold
from kgtrace.risk.card import Card, TargetCard
from kgtrace.risk.comorbidity import Comorbidities
from kgtrace.risk.descriptions import Describe, chronic_shares
from kgtrace.risk.histories import Histories, matches_of
from kgtrace.risk.model import FOLDS, Fit, RiskModel
from kgtrace.risk.pairs import Pairs
from kgtrace.risk.solver import Examples, Patients, Vocabulary, solve
from kgtrace.risk.weights import log_odds
from kgtrace.schema import Protocol

# With fewer positives among the validation cases, held-out training cases help to choose a threshold.
ENOUGH_POSITIVES = 20
_CALIBRATION_SPREAD = 0.15


@dataclass(frozen=True)
class Provenance:
    protocol: Protocol
    graph: str
    embedder: str
    settings: dict[str, JsonValue]


@dataclass(frozen=True)
class _Scored:
    odds: Floats
    labels: Floats

    def __add__(self, other: "_Scored") -> "_Scored":
        return _Scored(np.vstack([self.odds, other.odds]), np.vstack([self.labels, other.labels]))


def fit_model(
    cohort: Cohort,
    targets: Sequence[Target],
    training: Sequence[IndexVisit],
    validation: Sequence[IndexVisit],
    describe: Describe,
    provenance: Provenance,
    on_fit: Callable[[], None] = lambda: None,
) -> RiskModel:
    """It reads the records of these visits and their next visits, and nothing else of the cohort."""
    fitter = _Fitter(cohort, targets, training, validation, describe, provenance.protocol == "patient")
    train, checks = fitter.train, fitter.checks
    fits, held_out = [], np.zeros(train.labels.shape)
    for fold in range(FOLDS + 1):
        fit = fitter.fit(fold)
        own, odds, others = train.folds == fold, fitter.odds(fit, train), checks.folds != fold
        held_out[own] = odds[own]
        checked = _Scored(fitter.odds(fit, checks)[others], checks.labels[others])
        if fold < FOLDS:
            # Nothing that has seen the fold may reach this fit, so its fallback is the cases that it was trained on.
            fits.append(_finished(fit, checked, checked, checked + _Scored(odds[~own], train.labels[~own])))
        else:
            pooled = checked + _Scored(held_out, train.labels)
            fits.append(_finished(fit, pooled, checked, pooled))
        on_fit()
    card = Card(
        **provenance.__dict__,
        training_pairs=len(training),
        training_patients=len(np.unique(train.patients)),
        validation_pairs=len(validation),
        codes=len(fitter.descriptions.codes),
        targets={target.key: fitter.card(fits[FOLDS], column, pooled) for column, target in enumerate(targets)},
        definitions=targets,
        visits=cohort.definition,
    )
    hashes = np.unique(train.patients), np.unique(checks.patients)
    return RiskModel(card, fitter.descriptions, fitter.vocabulary.group_names, fitter.chronic, fits, *hashes)


def _finished(fit: Fit, for_line: _Scored, validation: _Scored, fallback: _Scored) -> Fit:
    lines, thresholds = [], []
    for column in range(len(fit.base_rates)):
        slope, shift = calibration_line(for_line.odds[:, column], for_line.labels[:, column], _CALIBRATION_SPREAD)
        cases = validation if np.nansum(validation.labels[:, column]) >= ENOUGH_POSITIVES else fallback
        thresholds.append(choose_threshold(expit(slope * cases.odds[:, column] + shift), cases.labels[:, column]))
        lines.append((slope, shift))
    slopes, shifts = np.array(lines).T
    weights, usual = fit.weights.calibrated(slopes, shifts), fit.usual_weights * slopes
    return replace(fit, weights=weights, usual_weights=usual, thresholds=np.array(thresholds, float))


class _Fitter:
    def __init__(
        self,
        cohort: Cohort,
        targets: Sequence[Target],
        training: Sequence[IndexVisit],
        validation: Sequence[IndexVisit],
        describe: Describe,
        history: bool,
    ) -> None:
        train, checks = (Pairs.of(cohort, visits, targets, history) for visits in (training, validation))
        seen, self._patient_folds = _whole_patients(cohort, train, history)
        codes = sorted({*seen.codes, *checks.records.codes})
        self.descriptions = described = describe({code: cohort.title(*code) for code in codes})
        names = sorted({name for groups in described.take(seen.codes).groups for name in groups})
        own, self.chronic = matches_of(codes, targets) == 1, chronic_shares(targets)
        meanings, ties = described.meanings.astype(float), described.ties.astype(float)
        self.vocabulary = Vocabulary(names, described.memberships(names), meanings, ties, own)
        self.train, self.checks = (replace(pairs, records=pairs.records.among(codes)) for pairs in (train, checks))
        seen = seen.among(codes)
        self._patients = Patients((seen.timeline @ seen.coded).sign(), seen.visits * 1.0, seen.labels(targets))

    def _mine(self, *without: int) -> Comorbidities:
        rows = np.flatnonzero(~np.isin(self._patient_folds, without))
        mined = Comorbidities.mine(self._patients.codes[rows], self._patients.labels[rows])
        others = ~self.vocabulary.own
        return replace(mined, with_code=mined.with_code * others, with_both=mined.with_both * others)

    def fit(self, without: int) -> Fit:
        train, codes, everyone = self.train, self.vocabulary, self._patients
        rows, people = np.flatnonzero(train.folds != without), np.flatnonzero(self._patient_folds != without)
        records, labels, folds = train.records.take(rows), train.labels[rows], train.folds[rows]
        # A pair's own patient is in no count that it learns from, or the counts would look better than they are.
        mined = np.zeros(labels.shape)
        for fold in np.unique(folds):
            mined[folds == fold] = records.exposure[folds == fold] @ self._mine(without, fold).lifts()
        examples = Examples(
            records.terms(codes.own, self.chronic), records.exposure, records.ever(codes.own), mined, labels
        )
        weights = solve(
            codes, examples, Patients(everyone.codes[people], everyone.visits[people], everyone.labels[people])
        )
        comorbidities = self._mine(without)
        table = weights.of_codes(codes.memberships, codes.meanings, codes.ties, codes.own, comorbidities.lifts())
        shares = records.exposure.sum(axis=0)[:, None] * ~codes.own
        known = (~np.isnan(labels)).sum(axis=0)
        return Fit(
            weights,
            comorbidities,
            usual_terms=examples.terms.sum(axis=1) / max(len(rows), 1),
            usual_weights=(table * shares).sum(axis=1) / np.maximum(shares.sum(axis=0), 1),
            base_rates=np.nansum(labels, axis=0) / np.where(known, known, np.nan),
            thresholds=np.full(len(known), np.nan),
        )

    def odds(self, fit: Fit, pairs: Pairs) -> Floats:
        codes, records = self.vocabulary, pairs.records
        table = fit.weights.of_codes(
            codes.memberships, codes.meanings, codes.ties, codes.own, fit.comorbidities.lifts()
        )
        terms = records.terms(codes.own, self.chronic)
        return log_odds(terms, fit.weights.terms, records.exposure, table, records.ever(codes.own))

    def card(self, fit: Fit, column: int, held_out: _Scored) -> TargetCard:
        labels, parts = (
            self.train.labels[:, column],
            np.append(np.full(len(self.checks.folds), FOLDS), self.train.folds),
        )
        auroc = _auroc_within(held_out.odds[:, column], held_out.labels[:, column], parts)
        source = "validation" if np.nansum(self.checks.labels[:, column]) >= ENOUGH_POSITIVES else "cross-validation"
        figures = {"base_rate": fit.base_rates[column], "threshold": fit.thresholds[column], "auroc": auroc}
        return TargetCard(
            pairs=(~np.isnan(labels)).sum(),
            positives=np.nansum(labels),
            **{name: None if np.isnan(value) else value for name, value in figures.items()},
            threshold_from=None if np.isnan(fit.thresholds[column]) else source,
            comorbidity_edges=np.count_nonzero(fit.comorbidities.with_both[:, column]),
        )


def _auroc_within(odds: Floats, labels: Floats, parts: Integers) -> float:
    """Among cases that one fit scored. Across fits it reads low: a fold rich in positives leaves few to the rest."""
    known, members = ~np.isnan(labels), np.eye(FOLDS + 1)
    aurocs = score_probabilities(labels[known] == 1, expit(odds[known]), parts[known], members)["auroc"]
    positives, negatives = (np.bincount(parts[labels == label], minlength=FOLDS + 1) for label in (1, 0))
    pairs = positives * negatives
    return float(np.nansum(aurocs * pairs) / pairs.sum()) if pairs.any() else np.nan


def _whole_patients(cohort: Cohort, train: Pairs, history: bool) -> tuple[Histories, Integers]:
    """A record a training patient, of every visit that their pairs show; and each one's fold."""
    positions = [visit.position for visit in train.visits]
    patients, owners = np.unique(train.patients, return_inverse=True)
    known = pl.concat([cohort.timelines(positions, history), cohort.outcomes(positions)], how="vertical_relaxed")
    shown, first = np.unique(known["position"].to_numpy(), return_index=True)
    whose = owners[known["row"].to_numpy()][first]
    visits = Histories.of_visits(cohort, shown.tolist(), False)
    timeline = csr_array((np.ones(len(shown)), (whose, np.arange(len(shown)))), shape=(len(patients), len(shown)))
    unknown = np.full(len(patients), np.nan)
    return Histories(visits.codes, visits.coded, timeline, unknown, [None] * len(patients)), (patients % FOLDS).astype(
        int
    )

"""Fits a risk model: the whole, and one without each fold. Then it calibrates them and chooses thresholds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from pydantic import JsonValue
from scipy.linalg import orth
from scipy.sparse import csr_array, diags_array

from kgtrace.cohort.cases import IndexVisit
from kgtrace.cohort.cohort import Code, Cohort
from kgtrace.cohort.outcomes import HORIZON
from kgtrace.cohort.targets import Target
from kgtrace.epidemiology.known import Known
from kgtrace.errors import InputError
from kgtrace.files.private import Members
from kgtrace.metrics.disclosure import FEWEST_PATIENTS, blurred, told
from kgtrace.metrics.scores import Flags, Floats, Integers
from kgtrace.risk.calibration import HeldOut, calibrated, lines_for, thresholds_for
from kgtrace.risk.card import Card
from kgtrace.risk.card_counts import target_cards
from kgtrace.risk.comorbidity import Comorbidities
from kgtrace.risk.descriptions import TIES, Describe, chronic_shares
from kgtrace.risk.graph_ties import GRAPH_TIES
from kgtrace.risk.histories import PERSONAL_TERMS, Histories, Sparse, matches_of, personal_terms
from kgtrace.risk.known_terms import Factors, displacing
from kgtrace.risk.leaving import Leaving
from kgtrace.risk.model import FOLDS, Fit, Private, RiskModel
from kgtrace.risk.pairs import Pairs, too_coarse
from kgtrace.risk.priors import COMPANION, LEFT_TO_LEARN, SHORT_RECORD
from kgtrace.risk.readings import FEATURES, Scales
from kgtrace.risk.reference import fit_references, likeness
from kgtrace.risk.solver import Examples, Patients, Vocabulary, solve
from kgtrace.risk.spelling import Speller, for_the_prior, main_system, title_for
from kgtrace.risk.sums import Sums
from kgtrace.risk.weights import Inputs
from kgtrace.schema import Protocol

# The few outcomes that a coarse code hides stay in, as half a positive.
_HIDDEN_LABEL = 0.5


@dataclass(frozen=True)
class Provenance:
    protocol: Protocol
    graph: str
    embedder: str
    settings: dict[str, JsonValue]


def fit_model(
    cohort: Cohort,
    targets: Sequence[Target],
    training: Sequence[IndexVisit],
    validation: Sequence[IndexVisit],
    describe: Describe,
    known: Known,
    provenance: Provenance,
    on_fit: Callable[[], None] = lambda: None,
) -> RiskModel:
    """It reads the records of these visits and what gives them their labels, and nothing else of the cohort."""
    fitter = _Fitter(cohort, targets, training, validation, describe, known, provenance.protocol == "patient")
    pairs, is_training = fitter.pairs, fitter.is_training
    fits, held_out, scored_by = [], np.zeros(pairs.labels.shape), np.where(is_training, pairs.folds, FOLDS)
    for fold in range(FOLDS + 1):
        # Nothing that has seen a fold may reach the fit without it.
        allowed = pairs.folds != fold
        worth = fitter.leaving.worth(allowed)
        fit = fitter.fit(fold, worth)
        held_out[scored_by == fold] = (odds := fitter.odds(fit))[scored_by == fold]
        cases = HeldOut(odds if fold < FOLDS else held_out, pairs.labels, worth, pairs.had, scored_by)
        fits.append(replace(fit, lines=lines_for(cases.take(allowed & ~is_training) if fold < FOLDS else cases)))
        on_fit()
    cases = replace(cases, odds=calibrated(cases.odds, cases.had, fits[FOLDS].lines))
    thresholds, by_validation = thresholds_for(cases.take(~is_training), cases)
    edges = [len({fitter.spellings[row] for row in both.nonzero()[0]}) for both in fit.comorbidities.with_both.T]
    cards = target_cards(cases, pairs.counted, is_training, thresholds, by_validation, edges, fitter.too_coarse)
    listed = fitter.listed()
    card = Card(
        **provenance.__dict__,
        system=fitter.system,
        training_pairs=told(len(training)),
        training_patients=told(len(np.unique(pairs.patients[is_training]))),
        validation_pairs=told(len(validation)),
        codes=len(listed),
        tests=len(fitter.scales.tests),
        is_bounded=True,
        sources=known.sources,
        targets=dict(zip((target.key for target in targets), cards, strict=True)),
        definitions=targets,
        visits=cohort.definition,
    )
    rows = [fitter.spellings.index(code) for code in listed]
    *folds, whole = (replace(fit, comorbidities=fit.comorbidities.take(rows)) for fit in fits)
    rare = fitter.descriptions.take(sorted(set(fitter.spellings) - set(listed)))
    trained_on, validated_on = (Members(np.unique(pairs.patients[some])) for some in (is_training, ~is_training))
    return RiskModel(
        card,
        fitter.descriptions.take(listed),
        fitter.vocabulary.group_names,
        fitter.chronic,
        fitter.unlisted_ties(),
        whole,
        Private(folds, trained_on, validated_on, rare),
        fitter.scales,
        thresholds,
        fit_references(likeness(pairs.records.ages, pairs.records.sexes), cases),
        known,
    )


class _Fitter:
    def __init__(
        self,
        cohort: Cohort,
        targets: Sequence[Target],
        training: Sequence[IndexVisit],
        validation: Sequence[IndexVisit],
        describe: Describe,
        known: Known,
        history: bool,
    ) -> None:
        pairs = Pairs.of(cohort, [*training, *validation], targets, history)
        self.is_training, self.too_coarse = np.arange(len(pairs.visits)) < len(training), too_coarse(pairs)
        _check_followed(cohort, pairs, self.is_training)
        seen, self._patient_folds = _whole_patients(cohort, training, pairs.patients[: len(training)], history)
        codes = sorted({*seen.codes, *pairs.records.codes})
        seen = seen.among(codes)
        had = (seen.timeline @ seen.coded).sign()
        counts = list(zip(codes, had.sum(axis=0), strict=True))
        self.system = main_system(counts)
        speller = Speller(self.system, {c for c, count in counts if c[0] == self.system and count >= FEWEST_PATIENTS})
        spelled = {code: speller.spell(code, cohort.title(*code)) for code in codes}
        self.spellings = list(spelled.values())
        titled = {s: cohort.title(*s) or title_for(s, c, cohort.title(*c)) for c, s in spelled.items()}
        self.descriptions = describe(dict(sorted(titled.items())))
        described = self.descriptions.take(self.spellings)
        # A patient who has one spelling of an illness has them all.
        places = [self.descriptions.rows[spelling] for spelling in self.spellings]
        joins = csr_array((np.ones(len(codes)), (np.arange(len(codes)), places)), shape=(len(codes), len(titled)))
        self._had = (had @ joins @ joins.T).sign()
        names = sorted({name for groups in described.groups for name in groups})
        names = [n for n, ok in zip(names, _common(had @ described.memberships(names)), strict=True) if ok]
        own, self.chronic = matches_of(codes, targets, cohort.titles) == 1, chronic_shares(targets)
        meanings, ties = described.meanings.astype(float), described.ties.astype(float)
        narrowing = LEFT_TO_LEARN if known and not np.isnan(seen.ages).all() else 1
        diagnoses = pairs.records.diagnoses[: len(training)].sum() / max(len(training), 1)
        narrowing *= (SHORT_RECORD / max(diagnoses, SHORT_RECORD)) ** 0.5
        self.vocabulary = Vocabulary(names, described.memberships(names), meanings, ties, own, narrowing)
        records = pairs.records.among(codes).spelled(spelled)
        effects, illnesses = known.of_codes(meant := [for_the_prior(spelled[c], c, cohort.title(*c)) for c in codes])
        self._factors = Factors.of(
            known, self.spellings, effects * ~(own | displacing(meant, targets, cohort.titles)), illnesses
        )
        usable = np.where(self.too_coarse, np.nan, np.where(pairs.hidden, _HIDDEN_LABEL, pairs.labels))
        self.pairs = replace(pairs, records=records, labels=usable)
        self.scales = Scales.of(records.take(np.arange(len(training))).readings, pairs.patients)
        self.leaving, self._every = Leaving(cohort, self.pairs, self.scales), self._inputs(records)
        self._over_time = cohort.definition.followed
        labels = np.where(seen.unreadable(targets) | self.too_coarse, np.nan, seen.labels(targets))
        self._has_target = (seen.labels(targets) == 1) & ~self.too_coarse
        once_each = csr_array(had.multiply(csr_array(had @ joins).power(-1) @ joins.T))
        self._patients = Patients(once_each, self._companion_terms(seen, once_each, csr_array(had)), labels)

    def _companion_terms(self, seen: Histories, codes: Sparse, spellings: Sparse) -> Floats:
        own = self.vocabulary.own
        _, age, sex, factors = self._factors.terms(
            spellings, seen.ages, seen.sexes, np.zeros((len(seen), own.shape[1]), bool)
        ).T
        personal = personal_terms(seen.ages, seen.sexes)
        by_name = {
            "intercept": 1,
            "visits": np.log(seen.visits.clip(1))[:, None],
            "codes": codes @ (~own).astype(float),
            **{name: personal[:, [PERSONAL_TERMS.index(name)]] for name in ("age", "male")},
            "known age and sex": age + sex,
            "known factors": factors,
        }
        return np.stack(np.broadcast_arrays(*(by_name[name] for name in COMPANION)), axis=-1).transpose(1, 0, 2)

    def _inputs(self, records: Histories) -> Inputs:
        own, measured = self.vocabulary.own, self.scales.terms(records.readings, len(records))
        terms = records.terms(own, self.chronic, factors=self._factors)
        return Inputs(terms, records.exposure, records.treatments, measured, records.ever(own), True, records.undivided)

    def listed(self) -> list[Code]:
        return sorted({code for code, is_common in zip(self.spellings, _common(self._had), strict=True) if is_common})

    def unlisted_ties(self) -> Floats:
        """The mean of few codes would tell which they are."""
        counts = self._had.sum(axis=0) * ~_common(self._had)
        if np.count_nonzero(counts) < FEWEST_PATIENTS:
            return np.zeros(self.vocabulary.ties.shape[1:])
        weights = counts[:, None] * ~self.vocabulary.own
        means = np.einsum("ct,ctk->tk", weights, self.vocabulary.ties) / np.maximum(weights.sum(axis=0), 1)[:, None]
        ties: Floats = means.round(3) * [name in GRAPH_TIES for name in TIES]
        return ties

    def _mine(self, *without: int) -> Comorbidities:
        rows = np.flatnonzero(~np.isin(self._patient_folds, without))
        return Comorbidities.mine(self._had[rows], self._has_target[rows], ~self.vocabulary.own)

    def _learnable(self, people: Integers) -> Vocabulary:
        """What few patients have gets no weight of its own: neither a group, nor a direction among the meanings."""
        codes, had = self.vocabulary, self._had[people]
        memberships = csr_array(codes.memberships @ diags_array(_common(had @ codes.memberships) * 1.0))
        common = codes.meanings[_common(had)]
        basis = orth(common.T) if common.size else common.T[:, :0]
        return replace(codes, memberships=memberships, meanings=codes.meanings @ basis @ basis.T)

    def fit(self, without: int, worth: Floats) -> Fit:
        pairs, everyone = self.pairs, self._patients
        rows = np.flatnonzero(self.is_training & (pairs.folds != without))
        people = np.flatnonzero(self._patient_folds != without)
        codes = self._learnable(people)
        inputs, labels, folds = self._inputs(pairs.records.take(rows)), pairs.labels[rows], pairs.folds[rows]
        # A pair's own patient is in no count that it learns from, or the counts would look better than they are.
        mined = np.zeros(labels.shape)
        for fold in np.unique(folds):
            mined[folds == fold] = Sums(inputs.exposure[folds == fold])(self._mine(without, fold).lifts())
        examples = Examples(inputs, mined, labels, worth[rows])
        patients = Patients(everyone.codes[people], everyone.terms[:, people], everyone.labels[people])
        weights, comorbidities = solve(codes, examples, patients, self._over_time), self._mine(without)
        table = weights.of_codes(codes.memberships, codes.meanings, codes.ties, codes.own, comorbidities.lifts())
        shares = inputs.exposure.sum(axis=0)[:, None] * ~codes.own
        # The usual case is one that the design has.
        counted = pairs.counted[rows] | ~pairs.counted[rows].any(axis=0)
        cases, taken = counted.sum(axis=0), slice(None, None, len(FEATURES))
        usual_terms = np.einsum("trk,rt->tk", inputs.terms, counted) / cases.clip(1)[:, None]
        usual_taken = (Sums(inputs.measured[:, taken])(weights.tests[taken]) * counted).sum(axis=0) / cases.clip(1)
        return Fit(
            weights,
            comorbidities,
            usual_terms=np.array([blurred(*each) for each in zip(usual_terms, cases, strict=True)]),
            usual_weights=(table * shares).sum(axis=1) / np.maximum(shares.sum(axis=0), 1),
            usual_taken=usual_taken.round(2),
            lines=np.tile([1.0, 0], (2, len(cases), 1)),
        )

    def odds(self, fit: Fit) -> Floats:
        codes, lifts = self.vocabulary, fit.comorbidities.lifts()
        table = fit.weights.of_codes(codes.memberships, codes.meanings, codes.ties, codes.own, lifts)
        return self._every.log_odds(fit.weights, table)


def _check_followed(cohort: Cohort, pairs: Pairs, is_training: Flags) -> None:
    outcomes = pairs.outcomes
    if outcomes.lost[is_training].any() and not (outcomes.endings[is_training] == HORIZON).any():
        raise InputError(
            f"No training patient is followed for all {cohort.definition.horizon:,} days of --horizon, so no risk over "
            f"that time can be learnt. The longest follow-up is {outcomes.days[is_training].max():,} days. "
            f"{cohort.follow_up}"
        )


def _common(had: Sparse) -> Flags:
    """Of each column, whether enough patients have it for that to be told."""
    common: Flags = (had > 0).sum(axis=0) >= FEWEST_PATIENTS
    return common


def _whole_patients(
    cohort: Cohort, training: Sequence[IndexVisit], hashes: Integers, history: bool
) -> tuple[Histories, Integers]:
    """A record a training patient, of every visit that their pairs show; and each one's fold."""
    positions = [visit.position for visit in training]
    patients, owners = np.unique(hashes, return_inverse=True)
    # A record that a later one of its patient contains adds nothing.
    asked = cohort.details(positions).select(
        "end", "age", "sex", position=pl.Series(positions, dtype=pl.Int64), owner=pl.Series(owners)
    )
    later = pl.col("end").cum_max(reverse=True).shift(-1).over("owner")
    widest = asked.sort("position").filter((pl.col("end") > later).fill_null(True) | (not history))
    known = cohort.timelines(widest["position"].to_list(), len(cohort) if history else 1)
    outcomes = cohort.later_visits(positions)
    shown, first = np.unique(np.concatenate([known["position"], outcomes["position"]]), return_index=True)
    whose = np.concatenate([widest["owner"].gather(known["row"]), owners[outcomes["row"].to_numpy()]])[first]
    visits = Histories.of_visits(cohort, shown.tolist(), False)
    timeline = csr_array((np.ones(len(shown)), (whose, np.arange(len(shown)))), shape=(len(patients), len(shown)))
    latest = asked.sort("owner", "position").unique("owner", keep="last", maintain_order=True)
    ages, sexes = latest["age"].cast(pl.Float64).to_numpy(), latest["sex"].to_list()
    whole = replace(visits, timeline=timeline, ages=ages, sexes=sexes, readings=None)
    return whole, (patients % FOLDS).astype(int)

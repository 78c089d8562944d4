"""Applies a risk model: to many records at once, or to one with an account of its risk."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from kgtrace.cohort.cohort import Code
from kgtrace.cohort.targets import Target, Titles
from kgtrace.evidence.breakdown import Contribution, RiskBreakdown
from kgtrace.linking.vectors import Embedder
from kgtrace.metrics.scores import Flags, Floats, Integers
from kgtrace.risk.calibration import by_kind, calibrated
from kgtrace.risk.card import HAD_IT, TOO_COARSE
from kgtrace.risk.descriptions import TIES, Describe, Describer, Descriptions, Sources
from kgtrace.risk.histories import BENDS, HISTORY_TERMS, TERMS, Histories, matches_of
from kgtrace.risk.known_terms import Factors, displacing
from kgtrace.risk.model import RiskModel
from kgtrace.risk.prior_model import known_references
from kgtrace.risk.priors import DISPLACED
from kgtrace.risk.readings import FEATURES
from kgtrace.risk.reference import likeness, references_of
from kgtrace.risk.spelling import Speller, for_the_prior, title_for
from kgtrace.risk.sums import bounded
from kgtrace.risk.weights import Inputs
from kgtrace.schema import TEST_CODINGS, Artefact, Record

_LENGTH = ("visits and never", "first visit")
_PARTS = {
    "age": ("age", "age unknown", *BENDS, "age, once coded", "known age"),
    "sex": ("male", "sex unknown", "male, once coded", "known sex"),
    "record length": _LENGTH,
    "number of diagnoses": ("number of diagnoses",),
    "history": [name for name in HISTORY_TERMS if name not in _LENGTH],
}
_RATE, _FACTORS = map(TERMS.index, ("known rate", "known factors"))
_SYSTEM = TIES.index("same body system")
# AHRQ files symptoms, and statuses such as "do not resuscitate", as if each were a body system.
_NO_SYSTEMS = {"body system:16", "body system:18"}
_COLUMNS = {part: [TERMS.index(name) for name in names] for part, names in _PARTS.items()}
# Where the usual code lowers a risk by this much, one that lowers it less than twice as much only does as all do.
_CROWDED = -0.03
# Learnt weights of this size come about by chance, with enough events and with few.
_NOISE = (0.1, 0.7)


@dataclass(frozen=True)
class Estimates:
    """Records by targets. A risk is NaN where `why_no_risk` gives a reason, and so is its reference."""

    risks: Floats
    references: Floats
    thresholds: Floats
    had: Flags
    unclear: Flags


class Predictor:
    """A code that the model does not list is described from `sources`; without them, from its title and the tables.

    An ablation sets `alter`, which changes every description, before any code is met.
    """

    def __init__(
        self,
        model: RiskModel,
        sources: Sources | None = None,
        *,
        describe: Describe | None = None,
    ) -> None:
        self.model, self.targets = model, model.card.definitions
        self.has_graph, self._when = sources is not None, model.card.visits.when
        self.alter: Callable[[Descriptions], Descriptions] = lambda descriptions: descriptions
        self._describe = describe or (Describer(self.targets, sources).describe if sources else _without_graph(model))
        self._speller = Speller(model.card.system, model.descriptions.rows)
        self._known = [model.descriptions, *([model.private.rare] if model.private else [])]
        self._spellings: dict[Code, Code] = {}
        self._rows: dict[Code, int] = {}
        self._own = self._near = np.zeros((0, len(self.targets)), bool)
        self._effects, self._illnesses = np.zeros((0, len(self.targets))), list[str | None]()
        self._tables = np.zeros((len(model.fits), 2, 0, len(self.targets)))
        self._withheld = np.array([model.card.targets[target.key].too_coarse for target in self.targets])

    def without_sources(self) -> "Predictor":
        """A copy that can be sent to a worker, with the weights of the codes that it has met."""
        other = copy(self)
        other._describe = Describer(self.targets, None, self.model.descriptions.meanings.shape[1]).describe
        return other

    def refitted_risks(self, record: Record) -> Floats:
        """Fits by targets: the risks from each fit on a part of the patients, and last from the whole."""
        self.precompute({(found.system, found.code): found.title for found in record.events})
        history = Histories.of_record(record)
        return np.vstack([self._risks(history, np.array([number])) for number in range(len(self.model.fits))])

    def for_strangers(self) -> "Predictor":
        """A copy that takes no id for that of a patient whom the model has seen."""
        other = copy(self)
        other.model, other._tables = replace(self.model, private=None), self._tables[-1:]
        other._rows, other._spellings = dict(self._rows), dict(self._spellings)
        return other

    def is_new(self, code: Code) -> bool:
        """Of a code that it has met: whether the model has a description of neither it nor an equivalent."""
        return not any(self._spellings[code] in known.rows for known in self._known)

    def precompute(self, titled: Titles) -> None:
        """Work out these codes' weights. Many at once is far quicker than a record at a time."""
        codes = [code for code in titled if code not in self._rows and code[0] not in TEST_CODINGS]
        fresh = {code: self._speller.spell(code, titled[code]) for code in codes}
        self._spellings |= fresh
        for known in self._known:
            if codes := [code for code in fresh if fresh[code] in known.rows]:
                self._add(codes, known, titled)
        if new := [code for code in fresh if self.is_new(code)]:
            self._add(new, self._describe({fresh[c]: title_for(fresh[c], c, titled[c]) for c in new}), titled)

    def _add(self, codes: list[Code], among: Descriptions, titled: Titles) -> None:
        described = self.alter(among.take([self._spellings[code] for code in codes]))
        own, memberships = matches_of(codes, self.targets, titled) == 1, described.memberships(self.model.group_names)
        rows = [among.rows[code] for code in described.codes] if among is self.model.descriptions else None
        # A model that has seen no code has no weights for their meanings.
        meanings = described.meanings[:, : self.model.whole.weights.meanings.shape[1]]
        meant = [for_the_prior(self._spellings[code], code, titled[code]) for code in codes]
        displaces, (effects, illnesses) = displacing(meant, self.targets, titled), self.model.known.of_codes(meant)
        is_of_a_system = np.array([_NO_SYSTEMS.isdisjoint(groups) for groups in described.groups])[:, None]
        ties = described.ties.copy()
        is_near = (ties[..., _SYSTEM] > 0.5) & is_of_a_system
        if self.model.card.is_prior:
            ties[..., _SYSTEM] *= is_of_a_system
        tables = [
            fit.weights.of_codes(memberships, meanings, ties, own, fit.comorbidities.lifts()[rows] if rows else 0)
            for fit in self.model.fits
        ]
        if self.model.card.is_prior:
            # A code that only recodes the target says nothing of a patient who has not had it.
            replaces = displaces & [[not target.is_recoded_with(*code) for target in self.targets] for code in meant]
            tables[0] = np.where([replaces, displaces], DISPLACED, tables[0])
        self._effects = np.vstack([self._effects, effects * ~(own | displaces)])
        self._illnesses, self._near = [*self._illnesses, *illnesses], np.vstack([self._near, is_near])
        self._rows |= {code: row for row, code in enumerate(codes, len(self._rows))}
        self._own, self._tables = np.vstack([self._own, own]), np.concatenate([self._tables, tables], axis=2)

    def estimates(self, records: Histories, patient_ids: Sequence[str]) -> Estimates:
        """For codes that it has met."""
        model, own = self.model, self._own[[self._rows[code] for code in records.codes]]
        risks, records = self._risks(records, model.fit_numbers(patient_ids)), self._as_read(records)
        had, unclear = records.ever(own), records.unclear(self.targets)
        lacking = unclear | self._withheld | self.ruled_out(records)
        references = self._references(records, had)
        risks[lacking] = references[lacking] = np.nan
        return Estimates(risks, references, by_kind(had, model.thresholds), had, unclear)

    def _risks(self, records: Histories, numbers: Integers) -> Floats:
        """Each record by the fit of its number."""
        rows = [self._rows[code] for code in records.codes]
        risks, records = np.zeros((len(records), len(self.targets))), self._as_read(records)
        for number in np.unique(numbers):
            which, fit = np.flatnonzero(numbers == number), self.model.fits[number]
            inputs = self._inputs(records.take(which), self._own[rows])
            odds = inputs.log_odds(fit.weights, self._tables[number][:, rows])
            risks[which] = expit(calibrated(odds, inputs.had, fit.lines))
        return risks

    def _references(self, records: Histories, had: Flags) -> Floats:
        if self.model.card.is_prior:
            return np.where(had, np.nan, known_references(self.model, records.ages, records.sexes))
        return references_of(likeness(records.ages, records.sexes), had, self.model.references)

    def _as_read(self, records: Histories) -> Histories:
        return replace(records.spelled(self._spellings), lasting=self.model.card.visits.followed)

    def _inputs(self, records: Histories, own: Flags) -> Inputs:
        model, measured = self.model, self.model.scales.terms(records.readings, len(records))
        terms = records.terms(own, model.chronic, model.card.is_bounded, self._factors(records.codes))
        return Inputs(
            terms,
            records.exposure,
            records.treatments,
            measured,
            records.ever(own),
            model.card.is_bounded,
            records.undivided,
        )

    def _factors(self, codes: Sequence[Code]) -> Factors:
        rows, spellings = [self._rows[code] for code in codes], [self._spellings[code] for code in codes]
        return Factors.of(self.model.known, spellings, self._effects[rows], [self._illnesses[row] for row in rows])

    def ruled_out(self, records: Histories) -> Flags:
        """A model of new onset knows nothing of those who have had the disease."""
        if not self.model.card.visits.new_onset:
            return np.zeros((len(records), len(self.targets)), bool)
        past = [[target.was_had(*code, records.titles.get(code)) for target in self.targets] for code in records.codes]
        return records.ever((records.matches(self.targets) == 1) | np.array(past, bool).reshape(-1, len(self.targets)))

    def why_no_risk(self, record: Record, target: Target) -> str | None:
        if self.ruled_out(Histories.of_record(record))[0, [fitted.key for fitted in self.targets].index(target.key)]:
            return HAD_IT
        if found := target.unclear_in(record):
            return target.why_unknown(found.system, found.code, found.title)
        return TOO_COARSE if self.model.card.targets[target.key].too_coarse else None

    def breakdowns(self, record: Record, patient_id: str) -> dict[str, RiskBreakdown]:
        """By target, for those that give this record a risk."""
        self.precompute({(found.system, found.code): found.title for found in record.events})
        model, history = self.model, self._as_read(Histories.of_record(record))
        [number], rows = model.fit_numbers([patient_id]), [self._rows[code] for code in history.codes]
        fit, own, exposure = model.fits[number], self._own[rows], history.exposure.toarray()[0]
        # Measured from the usual patient, so that never having had a disease reads as lowering its risk.
        factors, usual = self._factors(history.codes), fit.usual_terms * (np.arange(len(TERMS)) != _FACTORS)
        terms = (history.terms(own, model.chronic, model.card.is_bounded, factors)[:, 0] - usual) * fit.weights.terms
        baselines = (usual * fit.weights.terms).sum(axis=1) + fit.usual_taken
        # Without a training pair, not even the intercept has a mean.
        baselines += terms[:, 0] + terms[:, _RATE]
        measured = model.scales.terms(history.readings, 1).toarray()[0] if model.scales.tests else None
        treatments, undivided = history.treatments, history.undivided.toarray()[0]
        references = self._references(history, history.ever(own))[0]
        lacking, breakdowns = history.unclear(self.targets)[0] | self._withheld | self.ruled_out(history)[0], {}
        for column in np.flatnonzero(~lacking).tolist():
            mine, key = own[:, column], self.targets[column].key
            had = int(mine.any())
            slope, shift = fit.lines[had, column].tolist()
            others = {part: slope * float(terms[column, places].sum()) for part, places in _COLUMNS.items()}
            of_history, shares = others.pop("history"), (exposure + 1e-12) * mine
            weights = self._tables[number, had, rows, column]
            values = exposure * weights
            values = slope * (bounded(values, treatments, undivided * weights) if model.card.is_bounded else values)
            if model.known:
                # What any diagnosis would add belongs to their number, and says nothing of this one.
                is_other = ~mine & ~treatments & (weights != 0)
                typical = fit.usual_weights[had, column] * values * is_other / np.where(is_other, weights, 1)
                values, others["number of diagnoses"] = (
                    values - typical,
                    others["number of diagnoses"] + float(typical.sum()),
                )
            values += of_history * shares / shares.sum() if had else 0
            known = slope * fit.weights.terms[column, _FACTORS] * factors.parts(undivided, column, bool(had))
            each = zip(history.codes, (values + known).tolist(), known.tolist(), weights, mine.tolist(), strict=True)
            codes = {sizes[0]: self._contribution(*sizes, number, column, had) for sizes in each}
            if measured is not None:
                parts = slope * bounded(measured * fit.weights.of_tests[had, :, column]).reshape(-1, len(FEATURES))
                taken = zip(
                    model.scales.tests, measured[:: len(FEATURES)], parts[:, 1:].sum(axis=1).tolist(), strict=True
                )
                codes |= {test: Contribution(value) for test, is_taken, value in taken if is_taken}
                others["tests taken"] = float(parts[:, 0].sum() - slope * fit.usual_taken[column])
            # Where few have the disease, never having had it can seem to raise the risk a little. That is no reason.
            uncoded = 0.0 if had else min(of_history, 0.0)
            others = {
                "baseline": slope * float(baselines[column]) + shift + (not had) * (of_history - uncoded),
                **others,
            }
            threshold, reference = (
                None if np.isnan(v) else float(v) for v in (model.thresholds[had, column], references[column])
            )
            rates = (model.card.targets[key].base_rate, threshold, reference)
            noise = _NOISE[model.card.targets[key].few_events or model.card.is_prior] if model.known else 0
            about = (bool(had), record.age, record.sex, self._when, model.card.is_prior, noise)
            breakdowns[key] = RiskBreakdown(codes, uncoded, others, *(*rates, *about))
        return breakdowns

    def _contribution(
        self, code: Code, value: float, known: float, weight: float, is_own: bool, number: int, column: int, had: int
    ) -> Contribution:
        if is_own:
            return Contribution(value, is_own)
        illness, is_near = self._illnesses[self._rows[code]], bool(self._near[self._rows[code], column])
        fit, target, code = self.model.fits[number], self.targets[column], self._spellings[code]
        row = self.model.descriptions.rows.get(code)
        usual = fit.usual_weights[had, column]
        artefact: Artefact | None = None
        if target.role_of(*code) == "replaces-target":
            artefact = "replaces-target"
        elif value < 0 and target.is_recoded_with(*code):
            artefact = "recodes-target"
        elif value < 0 and usual < _CROWDED and 2 * usual < weight < 0:
            artefact = "crowding"
        counts = None if row is None else fit.comorbidities.edge(row, column)
        return Contribution(value, False, artefact, counts, known, illness, is_near)


def _without_graph(model: RiskModel) -> Describe:
    embedder = None if model.unlisted_ties is None else Embedder(model.card.embedder)
    describer = Describer(model.card.definitions, embedder, model.descriptions.meanings.shape[1])

    def describe(titled: Titles) -> Descriptions:
        described = describer.describe(titled)
        return replace(described, ties=described.ties + (0 if model.unlisted_ties is None else model.unlisted_ties))

    return describe


def either(breakdowns: Sequence[RiskBreakdown], is_own: Callable[[Code], bool]) -> RiskBreakdown:
    """The account of any of several diseases: the mean of their log-odds, plus the log of their number.

    That is the sum of their odds where those are equal, and it keeps each code's part exact. It ranks
    patients, and is not calibrated.
    """
    count = len(breakdowns)
    codes = {
        code: Contribution(sum(a.codes[code].value for a in breakdowns) / count, is_own(code), illness=part.illness)
        for code, part in breakdowns[0].codes.items()
    }
    others = {name: sum(breakdown.others[name] for breakdown in breakdowns) / count for name in breakdowns[0].others}
    others["baseline"] += float(np.log(count))
    cuts = [np.log(a.threshold / (1 - a.threshold)) for a in breakdowns if a.threshold is not None]
    threshold = float(expit(np.mean(cuts) + np.log(count))) if cuts else None
    uncoded = sum(breakdown.uncoded for breakdown in breakdowns) / count
    return replace(
        breakdowns[0],
        codes=codes,
        uncoded=uncoded,
        others=others,
        base_rate=None,
        threshold=threshold,
        reference=None,
        when=None,
    )

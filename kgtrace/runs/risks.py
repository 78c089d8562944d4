"""A run's risk model: checked against the run, and asked once a visit."""

from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np

from kgtrace.agents.prose import Usual
from kgtrace.cohort.cases import split_in
from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.design import Design
from kgtrace.cohort.targets import Target
from kgtrace.epidemiology.knowledge import Epidemiology
from kgtrace.errors import InputError
from kgtrace.evidence.breakdown import RiskBreakdown
from kgtrace.evidence.sentences import listing
from kgtrace.files.private import NO_PRIVATE_PART
from kgtrace.files.progress import warn
from kgtrace.risk.card import ENOUGH_EVENTS, Card
from kgtrace.risk.model import RiskModel
from kgtrace.risk.predictor import Predictor, either
from kgtrace.risk.prior_model import known_references, prior_model
from kgtrace.risk.recalibration import RECALIBRATED_ON
from kgtrace.schema import Case, Protocol, Record
from kgtrace.tools.context import Context


def predictor_for(model: RiskModel, context: Context | None) -> Predictor:
    if model.card.settings.get("without_graph"):
        context = None
    if context and context.graph.digest != model.card.graph:
        if not context.graph.is_atlas:
            warn(
                "The risk model was fitted on another graph. Codes that it does not list are weighed without this one."
            )
        context = None
    return Predictor(model, context.sources(model.card.embedder) if context else None)


def report_caveats(card: Card, keys: Iterable[str]) -> None:
    for key in (keys := list(keys)):
        if caveat := card.targets[key].caveat:
            warn(f"In the risk model, {key} {caveat}.")
    if few := [key for key in keys if card.targets[key].few_events and not card.targets[key].caveat]:
        names = listing(few) if len(few) < len(card.targets) or len(few) == 1 else "every target"
        warn(f"Too few events to trust the risk of new onset: training had under {ENOUGH_EVENTS} for {names}.")


def check_fits_run(card: Card, targets: Sequence[Target], protocol: Protocol) -> None:
    if card.protocol != protocol:
        raise InputError(f"The risk model was fitted under another protocol. Pass --protocol {card.protocol}.")
    fitted = {target.key: target for target in card.definitions}
    for target in targets:
        if target.key not in fitted:
            raise InputError(
                f"The risk model has no target {target.key!r}. Leave --targets out, or pick from {', '.join(fitted)}."
            )
        if (target.codes, target.whole_codes) != (fitted[target.key].codes, fitted[target.key].whole_codes):
            raise InputError(
                f"The risk model was fitted on other codes for {target.key!r}. Leave --targets out to use its own."
            )
    report_caveats(card, (target.key for target in targets))


def count_trained_on(model: RiskModel, cohort: Cohort, patient_ids: Iterable[str]) -> int:
    """Without its private part, a model still knows its own cohort, and which splits of it it has read."""
    if model.card.is_prior:
        return 0
    ids, settings = set(patient_ids), model.card.settings
    seed, moved = cast(int, settings["split_seed"]), cast(dict[str, str], settings.get(RECALIBRATED_ON, {}))
    is_moved_here = moved.get("patients") == cohort.digest
    if is_moved_here and (used := sum(moved["split"] in ("all", split_in(cohort, seed, each)) for each in ids)):
        return used
    if (known := model.count_trained_on(ids)) is not None:
        return known
    if settings.get("patients") != cohort.digest:
        warn(NO_PRIVATE_PART.format("risk model"))
        return 0
    read = settings["split"] or "train"
    by_patient = model.card.protocol == "patient" and read != "all"
    return sum(split_in(cohort, seed, patient) == read for patient in ids) if by_patient else len(ids)


class Risks:
    """The targets of one visit come one after another, and share the work."""

    def __init__(self, predictor: Predictor) -> None:
        self.predictor = predictor
        self._last: tuple[Record, dict[str, RiskBreakdown]] | None = None

    def breakdown(self, case: Case) -> RiskBreakdown | None:
        """None where the record cannot tell whether the target is coded, or the model gives the target no risk."""
        return self._breakdowns(case).get(case.target)

    def _breakdowns(self, case: Case) -> dict[str, RiskBreakdown]:
        if self._last is None or self._last[0] is not case.record:
            self._last = case.record, self.predictor.breakdowns(case.record, case.patient_id)
        return self._last[1]


class UsualRates:
    """What a model that writes prose is told to start from, and where Yes begins: both as with no model."""

    def __init__(self, targets: Sequence[Target], epidemiology: Epidemiology, design: Design) -> None:
        known, self._columns = epidemiology.known(targets), {target.key: n for n, target in enumerate(targets)}
        self._prior, self._has_rate = prior_model(targets, known, design), ~np.isnan(known.levels)

    def __call__(self, record: Record, target: str, had: bool) -> Usual:
        column, rate = self._columns[target], None
        if self._has_rate[column] and not had:
            rate = float(known_references(self._prior, np.array([record.age], float), [record.sex])[0, column])
        return Usual(rate, float(self._prior.thresholds[int(had), column]))


class EventRisks(Risks):
    """For an event that a model was not fitted on: it joins those of its targets that are mostly such events."""

    def __init__(self, predictor: Predictor, event: Target, protocol: Protocol) -> None:
        super().__init__(predictor)
        self._event, self._parts = event, [target for target in predictor.targets if _is_mostly(target, event)]
        if not self._parts:
            raise InputError(f"None of the risk model's targets is {event.name}. Fit one with targets that are.")
        check_fits_run(predictor.model.card, self._parts, protocol)
        names = ", ".join(target.key for target in self._parts)
        warn(f"The risk joins the model's risks of {names}. It ranks patients, and is not calibrated for this task.")

    def breakdown(self, case: Case) -> RiskBreakdown | None:
        breakdowns = self._breakdowns(case)
        if any(target.key not in breakdowns for target in self._parts):
            return None
        own = {(d.system, d.code) for d in case.record.events if self._event.matches(d.system, d.code, d.title)}
        return either([breakdowns[target.key] for target in self._parts], own.__contains__)


def _is_mostly(target: Target, event: Target) -> bool:
    matches = [event.matches(system, prefix) for system, prefixes in target.codes.items() for prefix in prefixes]
    return matches.count(True) > matches.count(False)

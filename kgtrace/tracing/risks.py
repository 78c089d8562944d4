"""A run's risk model: checked against the run, and asked once a visit."""

from collections.abc import Iterable, Sequence

from kgtrace.cohort.targets import Target
from kgtrace.errors import InputError
from kgtrace.evidence.account import Account
from kgtrace.files.progress import warn
from kgtrace.risk.card import Card
from kgtrace.risk.model import RiskModel
from kgtrace.risk.predictor import Predictor, either
from kgtrace.schema import Case, Protocol, Record
from kgtrace.tools.context import Context


def predictor_for(model: RiskModel, context: Context | None) -> Predictor:
    if context and context.graph.digest != model.card.graph:
        warn("The risk model was fitted on another graph. Codes that are new to it are weighed without this one.")
        context = None
    return Predictor(model, context.sources(model.card.embedder) if context else None)


def report_caveats(card: Card, keys: Iterable[str]) -> None:
    for key in keys:
        if caveat := card.targets[key].caveat:
            warn(f"In the risk model, {key} {caveat}.")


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


class Risks:
    """The targets of one visit come one after another, and share the work."""

    def __init__(self, predictor: Predictor) -> None:
        self.predictor = predictor
        self._last: tuple[Record, dict[str, Account]] | None = None

    def account(self, case: Case) -> Account | None:
        """None where the record is in a code system for which the target has no codes."""
        return self._accounts(case).get(case.target)

    def _accounts(self, case: Case) -> dict[str, Account]:
        if self._last is None or self._last[0] is not case.record:
            self._last = case.record, self.predictor.accounts(case.record, case.patient_id)
        return self._last[1]


class EventRisks(Risks):
    """For an event that a model was not fitted on: it joins those of its targets that are mostly such events."""

    def __init__(self, predictor: Predictor, event: Target, protocol: Protocol) -> None:
        super().__init__(predictor)
        self._event, self._parts = event, [target for target in predictor.targets if _is_mostly(target, event)]
        if not self._parts:
            raise InputError(f"None of the risk model's targets is {event.name}. Fit one with targets that are.")
        check_fits_run(predictor.model.card, self._parts, protocol)
        names = ", ".join(target.key for target in self._parts)
        warn(f"The risk joins the next-visit risks of {names}. It ranks patients, and is not calibrated for this task.")

    def account(self, case: Case) -> Account | None:
        accounts = self._accounts(case)
        if any(target.key not in accounts for target in self._parts):
            return None
        return either([accounts[target.key] for target in self._parts], lambda code: bool(self._event.matches(*code)))


def _is_mostly(target: Target, event: Target) -> bool:
    matches = [event.matches(system, prefix) for system, prefixes in target.codes.items() for prefix in prefixes]
    return matches.count(True) > matches.count(False)

"""What all conversations share and none changes: the cohort, the graph, the targets and the risk model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import polars as pl

from kgtrace.cohort.cohort import Code, Cohort
from kgtrace.cohort.design import say_days
from kgtrace.cohort.targets import Target
from kgtrace.cohort.visits import Extra
from kgtrace.errors import InputError
from kgtrace.evidence.breakdown import RiskBreakdown
from kgtrace.evidence.chart import Chart
from kgtrace.linking.linker import Query
from kgtrace.metrics.scores import Flags, Floats
from kgtrace.risk.histories import Histories
from kgtrace.risk.predictor import Predictor
from kgtrace.schema import Kind, Link, Record, kind_of_event
from kgtrace.tools.context import Context
from kgtrace.tools.diseases import Diseases
from kgtrace.tools.state import Patient

TYPED = "typed in"
_EXTRAS: dict[Kind, Extra] = {"drug": "drugs", "procedure": "procedures", "measurement": "measurements"}
_VISITS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Standing:
    """The living patients at their last visits, by targets: risks, references, and whether each has been coded."""

    ids: list[str]
    risks: Floats
    references: Floats
    had: Flags


def cohort_codes(cohort: Cohort) -> dict[Code, int]:
    """How many visits have each code, the commonest first."""
    counts = cohort.entries().group_by("system", "code").len().sort(-pl.col("len").cast(pl.Int64), "system", "code")
    return {(system, code): count for system, code, count in counts.iter_rows()}


class ChatResources:
    def __init__(
        self,
        context: Context,
        targets: Sequence[Target],
        cohort: Cohort | None,
        predictor: Predictor | None,
        read_with: Callable[[Extra], Cohort] | None = None,
    ) -> None:
        """`read_with` reads the cohort again with a kind of entry that the risk model does not use."""
        self._read_with = cache(read_with) if read_with else None
        self.context, self.targets, self.cohort, self.predictor = context, targets, cohort, predictor
        self.history = context.protocol == "patient"
        self._links: dict[Code, Link] = {}
        self._titles = {code: cohort.title(*code) for code in cohort_codes(cohort)} if cohort else {}
        if predictor and not cohort:
            self._titles = dict.fromkeys(predictor.model.descriptions.codes)
        self.diseases = Diseases(context, targets, self._titles)

    def holding(self, kind: Kind) -> Cohort | None:
        """The cohort with entries of this kind, at the same positions. None if its source has none."""
        cohort, extra = self.cohort, _EXTRAS.get(kind)
        if cohort and extra and extra not in cohort.definition.with_ and self._read_with:
            cohort = self._read_with(extra)
        if cohort and extra and not any(kind_of_event(code[0]) == kind for code in (*cohort.tests, *cohort.vocabulary)):
            return None
        return cohort

    def know_links(self, links: Sequence[Link]) -> None:
        self._links |= {(link.system, link.code): link for link in links if link.system and link.code}

    def links(self, codes: Sequence[Code]) -> dict[Code, Link]:
        new = [code for code in codes if code not in self._links]
        proposals = self.context.linker.propose([Query(self.diseases.title(code), *code) for code in new])
        self.know_links([proposal.link for proposal in proposals])
        return self._links

    def chart(self, record: Record) -> Chart:
        return Chart(record, self.links([(found.system, found.code) for found in record.coded]), self.context.lexicon)

    @cached_property
    def roster(self) -> pl.DataFrame:
        """A row a patient: `patient_id`, the `position` of their last visit, `visits`, `died`, `age` and `sex`."""
        if self.cohort is None:
            raise InputError("No cohort is open. Give the command a patients file, or type in a patient's diagnoses.")
        index = self.cohort.index.filter(
            pl.col("is_day").cum_sum(reverse=True).over("patient_id") >= self.cohort.definition.on_a_day
        )
        patients = index.group_by("patient_id", maintain_order=True)
        rows = patients.agg(
            pl.col("position").last(), visits=(~pl.col("is_day")).sum(), died=pl.col("patient_died").any()
        )
        return rows.hstack(self.cohort.details(rows["position"].to_list()).select("age", "sex"))

    @cached_property
    def _rows(self) -> dict[str, int]:
        ids = list(enumerate(self.roster["patient_id"]))
        return {patient.lower(): row for row, patient in ids} | {patient: row for row, patient in ids}

    def has_patient(self, patient_id: str) -> bool:
        return self.cohort is not None and (patient_id in self._rows or patient_id.lower() in self._rows)

    def patient(self, patient_id: str) -> Patient:
        """At their last visit."""
        row = self._rows.get(patient_id.strip(), self._rows.get(patient_id.strip().lower()))
        if row is None and patient_id.strip().isdigit():
            # People say "patient 17" for "synthetic-017".
            ending = self.roster["patient_id"].str.contains(rf"\D0*{patient_id.strip().lstrip('0')}$").arg_true()
            row = ending[0] if len(ending) == 1 else None
        if row is None:
            raise InputError(f'The cohort has no patient "{patient_id[:80]}". Its ids look like "{self.roster[0, 0]}".')
        name, position, _, died, *_ = self.roster.row(row)
        return self.at(name, position, died)

    def at(self, patient_id: str, position: int, died: bool = False) -> Patient:
        assert self.cohort
        return Patient(patient_id, self.chart(self.cohort.record(position, history=self.history)), position, died)

    def breakdowns(self, patient: Patient, record: Record | None = None) -> dict[str, RiskBreakdown]:
        """By target. There are none without a risk model, and the dead get none."""
        if self.predictor is None or patient.died:
            return {}
        found = self.predictor.breakdowns(record or patient.record, patient.id)
        return {target.key: found[target.key] for target in self.targets if target.key in found}

    def why_no_risk(self, patient: Patient, targets: Sequence[Target] | None = None) -> dict[str, str]:
        """By the name of each target that gets none."""
        predictor = None if patient.died else self.predictor
        reasons = {t.name: predictor.why_no_risk(patient.record, t) for t in targets or self.targets if predictor}
        return {name: why for name, why in reasons.items() if why}

    def has_horizon(self, days: int) -> bool:
        """0 stands for the next visit. Without a risk model there is no other time to mistake it for."""
        return not self.predictor or say_days(days) == say_days(self.predictor.model.card.visits.horizon or 0)

    def column(self, target: Target) -> int:
        assert self.predictor
        return [fitted.key for fitted in self.predictor.targets].index(target.key)

    @cached_property
    def standing(self) -> Standing:
        living, predictor = self.roster.filter(died=False), self.predictor
        assert predictor
        assert self.cohort
        risks: list[Floats] = [np.zeros((0, len(predictor.targets)))]
        references = list(risks)
        had: list[Flags] = [np.zeros((0, len(predictor.targets)), bool)]
        predictor.precompute(self._titles)
        for some in living.iter_slices(_VISITS_AT_ONCE):
            records = Histories.of_visits(self.cohort, some["position"].to_list(), self.history)
            found = predictor.estimates(records, some["patient_id"].to_list())
            risks.append(found.risks)
            references.append(found.references)
            had.append(found.had)
        return Standing(living["patient_id"].to_list(), np.vstack(risks), np.vstack(references), np.vstack(had))

"""One conversation's state: its patient, the disease under discussion, and each citation with its source."""

import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Self

from kgtrace.cohort.codes import dotted
from kgtrace.cohort.targets import Target
from kgtrace.epidemiology.provenance import MINED_FROM
from kgtrace.errors import InputError
from kgtrace.evidence.answers import Citation, Factor, Line, UnclearError
from kgtrace.evidence.breakdown import RiskBreakdown
from kgtrace.evidence.effects import say_details
from kgtrace.evidence.sentences import (
    capitalised,
    name_of,
    percent,
    say_code,
    say_coded,
    say_path,
    say_reference,
    say_uncoded,
)
from kgtrace.evidence.studies import POPULATION, is_reported, say_source
from kgtrace.schema import Event, GraphPath, Kind, Link, Node, Record, Route, Status, Trace
from kgtrace.tools.joining import joined
from kgtrace.tools.periods import Visit
from kgtrace.tools.resources import TYPED, ChatResources
from kgtrace.tools.state import Disease, Patient, ToolState

_SYSTEMS = {
    "icd9": "ICD-9-CM",
    "icd10": "ICD-10-CM",
    "icd10who": "ICD-10",
    "snomed": "SNOMED CT",
    "text": "its free text",
    "drug": "its drugs",
    "procedure": "its procedures",
    "loinc": "its measurements",
    "test": "its measurements",
}
# A student's trace of a patient, where the chat's model is one.
AskStudent = Callable[[Patient, Target, bool], Awaitable[Trace | None]]

_IN_STUDY = ("sentence", "head", "tail", "first_author", "year", "journal", "paper", *POPULATION[:3])


@dataclass(kw_only=True)
class ChatState(ToolState):
    """`disease` is the one under discussion, and `paths` the ids of those last shown. Names are everyday ones.

    `listed` are the diseases or the patients of the last ranking, and `day` that of the last value picked out.
    """

    resources: ChatResources
    disease: str | None = None
    paths: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()
    day: date | None = None
    student: AskStudent | None = None
    citations: dict[str, Citation] = field(default_factory=dict)

    @classmethod
    def of(cls, resources: ChatResources, patient: Patient | None = None, **others: Any) -> Self:
        return cls(resources.context, patient, resources=resources, **others)

    def cited_in(self, lines: Sequence[Line]) -> tuple[Citation, ...]:
        cited = [self.citations[cite] for cite in dict.fromkeys(cite for line in lines for cite in line.cites)]
        labels = {each.id: each.label for each in cited if each.kind in ("risk", "absent")}
        return tuple(joined(cited, (line.cites for line in lines), labels if len({*labels.values()}) == 1 else ()))

    def _cited(self, item_id: str, citation: Citation) -> str:
        self.citations.setdefault(item_id, citation.model_copy(update={"id": item_id}))
        return item_id

    @property
    def patient(self) -> Patient:
        if self.current is None:
            choose = 'Name one, as in "open patient ID", or type' if self.resources.cohort else "Type"
            raise InputError(f'No patient is chosen. {choose} one in, as in "new patient with hypertension and gout".')
        return self.current

    def resolve(self, name: str) -> Disease:
        return self.resources.diseases.resolve(name)

    def turn_to(self, patient: Patient) -> None:
        self.current, self.paths, self.visits, self.day = patient, (), (), None

    @property
    def calendar(self) -> list[Visit]:
        cohort, position = self.resources.cohort, self.patient.position
        if cohort is None or position is None:
            return super().calendar
        known = cohort.known_at(position, self.resources.history)[::-1]
        spans, ages = cohort.details(known)["start", "end"].rows(), cohort.details(known)["age"]
        days = [[time.date() if isinstance(time, datetime) else None for time in span] for span in spans]
        return [
            Visit(number, start, end, cohort.codes(at)[0], ages[number - 1])
            for number, (at, (start, end)) in enumerate(zip(known, days, strict=True), 1)
        ]

    def entries(self, kind: Kind) -> list[tuple[Event, Link]] | None:
        cohort, position = self.resources.holding(kind), self.patient.position
        if position is None or cohort is self.resources.cohort:
            return super().entries(kind) or ([] if position is not None or kind == "diagnosis" else None)
        if cohort is None:
            return None
        events = cohort.record(position, history=self.resources.history).events
        return [(event, unlinked(event)) for event in events if event.kind == kind]

    def look_for(self, words: str) -> Disease | None:
        try:
            disease = self.resources.diseases.in_records(words)
        except UnclearError:
            return None
        self.disease = self.disease if disease.titles else disease.name
        return disease

    def discuss(self, name: str | None) -> Disease:
        """It becomes the disease under discussion."""
        if not (name := name or self.disease):
            raise InputError("Name the target disease.")
        disease = self.resolve(name)
        disease = self.resources.diseases.of_target(disease.target.key) if disease.target and disease.code else disease
        self.disease = disease.name
        return disease

    def code(self, diagnosis: Event, link: Link, patient: Patient | None = None) -> str:
        patient = patient or self.patient
        linked = f"It is linked to the node {name_of(link.node)} ({link.node.id})." if link.node else ""
        place = (
            "As typed in"
            if patient.id == TYPED
            else f"The record of patient {patient.id}, {self._visits(patient, diagnosis)}"
        )
        return self._cited(
            self.ledger.code(diagnosis, link, owner=(patient.id, patient.record, diagnosis.measured)),
            Citation(
                kind="code",
                label=f"{dotted(diagnosis.system, diagnosis.code)} {diagnosis.title or ''}".strip(),
                text=say_coded(diagnosis, patient.record.visits),
                source=f"{place}, in {_SYSTEMS[diagnosis.system]}. {linked}".strip(),
                patient=patient.id,
                system=diagnosis.system,
                code=diagnosis.code,
                nodes=link.nodes,
            ),
        )

    def _visits(self, patient: Patient, diagnosis: Event) -> str:
        if diagnosis.measured:
            return diagnosis.measured.time
        cohort = self.resources.cohort
        assert cohort
        assert patient.position is not None
        known = cohort.known_at(patient.position, self.resources.history)
        ids = cohort.details([known[ago] for ago in reversed(diagnosis.visits_ago)])["visit_id"]
        return f"visit{'s' * (len(ids) > 1)} {', '.join(ids)}"

    def absent(self, disease: Disease) -> str:
        record = self.patient.record
        how = "its code group, history codes and titles" if disease.definition else "its name, titles and hierarchy"
        return self._cited(
            self.ledger.absent(Node(id="", name=disease.name, type="disease"), owner=(self.patient.id, record)),
            Citation(
                kind="absent",
                label=disease.name,
                text=say_uncoded(disease.name, record),
                source=f"The whole record, searched by {how}. Not coded is less than absent.",
                patient=self.patient.id,
                nodes=disease.nodes,
            ),
        )

    def path(self, route: Route) -> str:
        return self._cited(self.ledger.path(route), path_citation(route.path))

    def cite_risk(self, citation: Citation) -> str:
        return self._cited(self.ledger.number("R", citation.model_dump_json()), citation)

    def risk(self, target: Target, breakdown: RiskBreakdown, record: Record, patient_id: str, note: str = "") -> str:
        assert self.resources.predictor
        card, titles = self.resources.predictor.model.card, {(d.system, d.code): d for d in record.events}
        parts = {say_code(titles[code]): part.value for code, part in breakdown.codes.items()}
        parts = dict(sorted(parts.items(), key=lambda part: -abs(part[1])))
        parts = breakdown.others | {f"{target.name} not coded": breakdown.uncoded} | parts
        auroc, pairs = card.targets[target.key].of_kind(breakdown.already_has).auroc, card.training_pairs
        kind = "its recurrence" if breakdown.already_has else "its new onset"
        kind = kind if card.targets[target.key].new_onset else "this disease"
        reference = f" That is against {said}." if (said := say_reference(breakdown)) else ""
        return self.cite_risk(
            Citation(
                kind="risk",
                label=target.name,
                text=f"{capitalised(target.name)}{note}: {percent(breakdown.risk)}, {target.condition}.{reference}",
                source=f"The risk model, fitted on {'under 11' if pairs is None else f'{pairs:,}'} cases"
                f"{'' if auroc is None else f', with a held-out AUROC of {auroc:.2f} for {kind}'}. "
                "Its factors multiply to the odds.",
                patient=patient_id,
                nodes=self.resources.diseases.of_target(target.key).nodes,
                risk=breakdown.risk,
                factors=[Factor(name=name, odds_ratio=math.exp(value)) for name, value in parts.items() if value],
            )
        )


def unlinked(event: Event) -> Link:
    """For an entry that is only read out, and is no evidence."""
    status: Status = "measurement" if event.measured else "treatment"
    return Link(code=event.code, system=event.system, title=event.title, method="none", status=status)


def path_citation(path: GraphPath) -> Citation:
    hops = []
    for start, edge, end in zip(path.nodes, path.edges, path.nodes[1:], strict=False):
        first, second = (end, start) if edge.forward is False else (start, end)
        study = f"{say_source(edge)[:1200]}. " if is_reported(edge) else ""
        hidden = (MINED_FROM, *(_IN_STUDY if study else ()))
        rest = {name: value for name, value in edge.attributes.items() if name not in hidden}
        more = f"; {details}" if edge.effect and (details := say_details(edge.effect)) else ""
        more += "".join(f"; {name.replace('_', ' ')}: {str(value)[:1200]}" for name, value in rest.items())
        way = f"{'joins' if edge.forward is None else 'runs from'} {first.name} ({first.id}) to {second.name}"
        hops.append(f'{study}The edge "{edge.relation}" {way} ({second.id}). Its source is: {edge.source}{more}.')
    return Citation(
        kind="path",
        label=" to ".join(name_of(node) for node in (path.nodes[0], path.nodes[-1])),
        text=f"In the graph, {say_path(path)}.",
        source=" ".join(hops),
        nodes=path.nodes,
        edges=path.edges,
    )

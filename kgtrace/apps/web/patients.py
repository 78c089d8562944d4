"""What the page shows of patients: the list, a timeline, and the risks with some codes left out."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

import numpy as np
import polars as pl

from kgtrace.cohort.codes import clean_code, dotted
from kgtrace.cohort.cohort import Code
from kgtrace.errors import InputError
from kgtrace.evidence.answers import Citation, Line, UnclearError
from kgtrace.evidence.sentences import percent, say_value
from kgtrace.schema import Coding, Frozen, Node
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.cohort import patients_with
from kgtrace.tools.explaining import explain
from kgtrace.tools.record import about
from kgtrace.tools.resources import ChatResources
from kgtrace.tools.risks import thinness, unranked, why_no_number
from kgtrace.tools.state import Patient
from kgtrace.tools.what_if import NO_CAUSAL_CLAIM, changed

PAGE = 50


class Listed(Frozen):
    id: str
    visits: int
    note: str


class Listing(Frozen):
    total: int
    patients: list[Listed]


class Visit(Frozen):
    id: str
    when: str


class Coded(Frozen):
    """`at` are places in the timeline's visits. A measurement has none, and has its latest `value` in words."""

    system: Coding
    code: str
    dotted: str
    title: str | None
    at: list[int]
    value: str | None


class Timeline(Frozen):
    id: str
    about: str
    visits: list[Visit]
    codes: list[Coded]


class Share(Frozen):
    value: float
    shown: str

    @classmethod
    def of(cls, value: float | None) -> "Share | None":
        return None if value is None else cls(value=value, shown=percent(value))


class TargetRisk(Frozen):
    """`was` is the risk of the whole record, where codes are left out."""

    key: str
    name: str
    already: bool
    risk: Share | None
    was: Share | None
    reference: Share | None


class Risks(Frozen):
    """`lines` and `citations` are the evidence on `target`, whose nodes are `focus`."""

    risks: list[TargetRisk]
    notes: list[str]
    target: str | None
    focus: tuple[Node, ...]
    lines: tuple[Line, ...]
    citations: tuple[Citation, ...]


class Directory:
    def __init__(self, resources: ChatResources) -> None:
        self._resources = resources

    @cached_property
    def _coded(self) -> pl.DataFrame:
        cohort = self._resources.cohort
        assert cohort
        rows = cohort.entries()
        rows = (
            rows.with_columns(cohort.index["patient_id"].gather(rows["visit"]))
            .group_by("system", "code")
            .agg(pl.col("patient_id").unique())
        )
        return rows.with_columns(
            title=pl.Series([(cohort.title(*code) or "").lower() for code in rows["system", "code"].rows()])
        )

    def search(self, words: str, offset: int) -> Listing:
        """By a part of the id, the start of a code, words of a diagnosis's title, or a disease's everyday name."""
        found, words = self._resources.roster.with_row_index("row"), words.strip().lower()
        if words:
            in_title = pl.all_horizontal(pl.col("title").str.contains(word, literal=True) for word in words.split())
            codes = self._coded.filter(in_title | pl.col("code").str.starts_with(clean_code(words) or words))
            ids = pl.col("patient_id").str.to_lowercase()
            by_id, by_code = (
                ids.str.replace_all(r"[\s_-]+", " ").str.contains(re.sub(r"[\s_-]+", " ", words), literal=True),
                pl.col("patient_id").is_in(pl.concat([codes["patient_id"].explode(), *self._having(words)]).implode()),
            )
            found = found.filter(by_id | by_code).sort(ids != words, ~by_id, "row")
        shown = found.slice(offset, PAGE).select("patient_id", "visits", "died").iter_rows()
        patients = [
            Listed(id=name, visits=visits, note="died" if died else self._highest(name)) for name, visits, died in shown
        ]
        return Listing(total=found.height, patients=patients)

    def _having(self, words: str) -> list[pl.Series]:
        diseases = self._resources.diseases
        with suppress(UnclearError):
            if diseases.names_one(words) and not (disease := diseases.in_records(words)).titles:
                return [patients_with(self._resources, disease)]
        return []

    @cached_property
    def _standing_rows(self) -> dict[str, int]:
        return {patient: row for row, patient in enumerate(self._resources.standing.ids)}

    def _highest(self, patient_id: str) -> str:
        resources = self._resources
        if not (resources.predictor and resources.targets):
            return ""
        row, columns = self._standing_rows[patient_id], list(map(resources.column, resources.targets))
        new = np.nan_to_num(resources.standing.risks[row, columns]) * ~resources.standing.had[row, columns]
        if not new.any():
            return ""
        top = int(new.argmax())
        usual = float(resources.standing.references[row, columns[top]])
        beside = "" if np.isnan(usual) else f" (like people {percent(usual)})"
        return f"new {resources.targets[top].name} {percent(float(new[top]))}{beside}"


def timeline_of(resources: ChatResources, patient: Patient) -> Timeline:
    assert resources.cohort
    assert patient.position is not None
    rows = resources.cohort.details(resources.cohort.known_at(patient.position, resources.history)[::-1])
    visits = [
        Visit(id=name, when=str(start)[:10] if hasattr(start, "year") else "")
        for name, start in rows["visit_id", "start"].rows()
    ]
    codes = [
        Coded(
            **d.model_dump(),
            dotted=dotted(d.system, d.code),
            at=[len(visits) - 1 - ago for ago in d.visits_ago],
            value=d.measured and f"{say_value(d.measured.value, d.measured.unit)}, {d.measured.time}",
        )
        for d in patient.record.events
    ]
    return Timeline(
        id=patient.id, about=about(patient).removeprefix(f"Patient {patient.id}: "), visits=visits, codes=codes
    )


async def risks_of(resources: ChatResources, whole: Patient, without: Collection[Code], target: str | None) -> Risks:
    record = changed(whole.record, without)
    state = ChatState.of(resources, Patient(whole.id, resources.chart(record), whole.position, whole.died))
    before = resources.breakdowns(whole)
    after, risks = resources.breakdowns(state.patient) if without else before, []
    for known in resources.targets:
        old, new = before.get(known.key), after.get(known.key)
        risks.append(
            TargetRisk(
                key=known.key,
                name=known.name,
                already=any(
                    resources.diseases.of_target(known.key).is_coded_by(*entry) for entry in whole.chart.entries
                ),
                risk=Share.of(new.risk if new else None),
                was=Share.of(old.risk if old and without else None),
                reference=Share.of(None if new is None else new.base_rate if new.reference is None else new.reference),
            )
        )
    # By the whole record's risks, so that a row stays in its place as codes are left out.
    risks.sort(key=lambda row: (row.already, -(before[row.key].risk if row.key in before else 0), row.name))
    notes = [line.text for line in (*thinness(state), *(unranked(state) if after else [why_no_number(state)]))]
    if after:
        notes.append(f"Each is the chance of being coded {resources.targets[0].condition}.")
    notes += [NO_CAUSAL_CLAIM] * bool(without and after)
    if target and target not in (row.key for row in risks):
        raise InputError(f"There is no target {target[:80]!r}.")
    if not risks:
        return Risks(risks=[], notes=notes, target=None, focus=(), lines=(), citations=())
    disease = resources.diseases.of_target(target or risks[0].key)
    lines = (await explain(state, {"disease": disease.name})).lines
    citations = state.cited_in(lines)
    focus = dict.fromkeys([*disease.nodes, *(each.nodes[-1] for each in citations if each.kind == "path")])
    evidence = {"focus": tuple(focus), "lines": lines, "citations": citations}
    return Risks.model_validate({"risks": risks, "notes": notes, "target": target or risks[0].key} | evidence)

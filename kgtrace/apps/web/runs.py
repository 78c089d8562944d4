"""A run's traces for the page: an index to filter, and one trace with its citations."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import polars as pl
from fastapi import Query

from kgtrace.cohort.codes import dotted
from kgtrace.errors import InputError
from kgtrace.evidence.answers import Citation
from kgtrace.evidence.sentences import beside_reference, capitalised, name_of
from kgtrace.files.run_folder import read_lines, read_stored, traces_file
from kgtrace.runs.display import authorship, question_of, say_outcome, say_verdict, spell
from kgtrace.runs.summary import why_not_kept
from kgtrace.schema import TRACE_FORMAT, AbsentEvidence, Frozen, Item, Node, PathEvidence, Problem, Step, Trace
from kgtrace.tools.chat_state import path_citation
from kgtrace.tools.joining import joined

PAGE = 50
_COLUMNS = pl.Schema(
    [
        *((name, pl.String()) for name in ("patient_id", "visit_id", "target")),
        *((name, pl.Boolean()) for name in ("verdict", "label", "kept", "hinted")),
        ("problems", pl.List(pl.String)),
        *((name, pl.Int64()) for name in ("offset", "length")),
    ]
)


@dataclass(frozen=True)
class Filters:
    """`problem` is a kind of problem, `any` or `none`. A verdict is `right` or not only where the outcome is known."""

    patient: str = ""
    target: str | None = None
    kept: bool | None = None
    hinted: bool | None = None
    right: bool | None = None
    problem: str | None = None
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0


class Shown(Frozen):
    question: str
    case: str
    authorship: str
    hinted: bool
    steps: tuple[Step, ...]
    problems: tuple[Problem, ...]
    facts: dict[str, str]
    citations: list[Citation]
    focus: list[Node]


class RunIndex:
    """It holds where each trace lies, and reads one when it is asked for."""

    def __init__(self, run: Path) -> None:
        self.name, self._file, self._stamp = run.resolve().name, traces_file(run), (0, 0)
        self._refresh()

    def _refresh(self) -> None:
        """A run that is still being written grows, and is put in order at its end."""
        stat = self._file.stat()
        if self._stamp != (stat.st_mtime_ns, stat.st_size):
            rows = [
                (*t.key, t.verdict, t.label, t.kept, t.hinted, [problem.kind for problem in t.problems], offset, length)
                for t, offset, length in read_lines(self._file)
            ]
            self._rows, self._stamp = pl.DataFrame(rows, _COLUMNS, orient="row"), (stat.st_mtime_ns, stat.st_size)

    def search(self, filters: Filters) -> dict[str, object]:
        self._refresh()
        equal = {name: value for name in ("target", "kept", "hinted") if (value := getattr(filters, name)) is not None}
        found = self._rows.filter(pl.col("patient_id").str.contains(filters.patient.strip(), literal=True), **equal)
        if filters.right is not None:
            found = found.filter((pl.col("verdict") == pl.col("label")) == filters.right)
        if filters.problem in ("any", "none"):
            found = found.filter((pl.col("problems").list.len() > 0) == (filters.problem == "any"))
        elif filters.problem:
            found = found.filter(pl.col("problems").list.contains(filters.problem))
        return {
            "total": found.height,
            "of": self._rows.height,
            "traces": found.slice(filters.offset, PAGE).drop("offset", "length").to_dicts(),
            "targets": self._rows["target"].unique().sort().to_list(),
            "problems": self._rows["problems"].explode().drop_nulls().unique().sort().to_list(),
        }

    def show(self, patient_id: str, visit_id: str, target: str) -> Shown:
        self._refresh()
        found = self._rows.filter(patient_id=patient_id, visit_id=visit_id, target=target)
        if not found.height:
            raise InputError("The run has no such trace.")
        with self._file.open("rb") as file:
            file.seek(found["offset"][-1])
            return _shown(read_stored(file.read(found["length"][-1]), Trace, TRACE_FORMAT, str(self._file)))


def _shown(trace: Trace) -> Shown:
    facts = {"Verdict": say_verdict(trace)}
    if trace.risk is not None:
        name = "Risk from known rates, not calibrated to this cohort" if trace.from_prior else "Risk"
        facts[name] = beside_reference(trace.risk, trace)
    if trace.calibrated_probability is not None:
        facts["Student's risk"] = beside_reference(trace.calibrated_probability, trace)
    elif trace.probability is not None:
        facts["Probability of Yes"] = f"{trace.probability:.2f}, not calibrated"
    facts["Outcome"] = say_outcome(trace)
    facts["Kept"] = "Yes" if trace.kept else f"No ({why_not_kept(trace)})"
    cited = {cite for step in trace.steps for cite in step.cites}
    items = [item for item in trace.evidence.by_id().values() if item.id in cited]
    target = [item.id for item in items if isinstance(item, AbsentEvidence) and item.is_target]
    # A model's own sentence may cite a path beside a code that does not start it.
    together = (step.cites for step in trace.steps if step.author != "model")
    citations = joined([_citation(item, trace) for item in items], together, target)
    return Shown(
        question=question_of(trace),
        case=f"Patient {trace.patient_id}, visit {trace.visit_id}, {trace.split} split",
        authorship=authorship(trace).plain,
        hinted=trace.hinted,
        steps=trace.steps,
        problems=trace.problems,
        facts=facts,
        citations=citations,
        focus=[node for citation in citations if citation.id in target for node in citation.nodes],
    )


def _citation(item: Item, trace: Trace) -> Citation:
    if isinstance(item, PathEvidence):
        return path_citation(item).model_copy(update={"id": item.id})
    text, source = (
        f"{capitalised(spell(item, trace))}.",
        f"The record of patient {trace.patient_id}, up to visit {trace.visit_id}.",
    )
    if isinstance(item, AbsentEvidence):
        return Citation(
            id=item.id, kind="absent", label=name_of(item.node), text=text, source=source, nodes=[item.node]
        )
    label = f"{dotted(item.system, item.code)} {item.title or ''}".strip()
    return Citation(id=item.id, kind="code", label=label, text=text, source=source, nodes=item.nodes)

"""A student, checked against a run or asked from the chat."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kgtrace.agents.student.folder import Student
from kgtrace.agents.writer import Writer
from kgtrace.cohort.targets import Target
from kgtrace.errors import InputError
from kgtrace.files.progress import warn
from kgtrace.llm.interface import Model
from kgtrace.runs.shared import blank_choices, read_choices
from kgtrace.runs.tracer import Tracer
from kgtrace.schema import Case, Protocol, Trace
from kgtrace.tools.context import Context

if TYPE_CHECKING:
    from kgtrace.tools.chat_state import AskStudent
    from kgtrace.tools.resources import ChatResources
    from kgtrace.tools.state import Patient


def check_student_fits(student: Student, targets: Sequence[Target], protocol: Protocol, *, explain: bool) -> None:
    card = student.card
    if card.protocol != protocol:
        raise InputError(f"The student learnt under another protocol. Pass --protocol {card.protocol}.")
    if explain and not card.explains:
        raise InputError("The student learnt from labels alone, and writes no reasoning. Pass --score-only.")
    learnt = {target.key: target for target in card.definitions}
    for target in targets:
        if target.key not in learnt:
            warn(f"The student never learnt {target.key}, so its probability for that is not calibrated.")
        elif (target.codes, target.whole_codes) != (learnt[target.key].codes, learnt[target.key].whole_codes):
            raise InputError(f"The student learnt other codes for {target.key!r}. Leave --targets out to use its own.")


def lender_for(student: Student, context: Context, targets: Sequence[Target]) -> Path | None:
    """Its own folder, unless the evidence there is of no use to this run."""
    choices = read_choices(student.evidence_folder)
    if choices and choices.graph == context.graph.digest:
        return student.evidence_folder if all(target.key in choices.targets for target in targets) else None
    warn("The student learnt on another graph. Its evidence is chosen afresh, and its calibration may not hold.")
    return None


def student_in_chat(resources: "ChatResources", student: Student, model: Model, name: str) -> "AskStudent":
    """It cannot converse, so the tools ask it for its trace. There is none without a calibrated probability."""
    card, context = student.card, resources.context
    lender = lender_for(student, context, resources.targets)
    choices = (read_choices(lender) if lender else None) or blank_choices(context)
    resources.know_links(choices.links)
    writer = Writer(context.with_model(model), name, card.style, student=student, calibration=card.chosen)
    tracer = Tracer(writer, choices, resources.targets, True, "no-graph" if card.without_graph else None)

    async def ask(patient: "Patient", target: Target, explain: bool) -> Trace | None:
        if target.key not in card.chosen.calibration:
            return None
        tracer.know(link for event, link in patient.chart.entries if not event.measured)
        await tracer.prepare([target], {})
        case = Case(
            patient_id=patient.id, visit_id="", target=target.key, split="test", record=patient.record, label=None
        )
        trace = await replace(writer, score_only=not (explain and card.explains)).trace(case, tracer.begin(case))
        return None if trace.calibrated_probability is None else trace

    return ask

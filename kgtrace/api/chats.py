"""From a chat's arguments, as people give them, to its setup."""

from pathlib import Path
from typing import Any

from kgtrace.agents.student.folder import find_student
from kgtrace.api.chat_service import Setup
from kgtrace.api.inputs import AnyGraph, cohort_of
from kgtrace.api.runs import targets_for
from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.layouts import read_cohort
from kgtrace.cohort.visits import Extra
from kgtrace.errors import InputError
from kgtrace.files.progress import note
from kgtrace.graph.store import graph_for_patients
from kgtrace.llm.address import locate
from kgtrace.risk.store import load_model
from kgtrace.runs.risks import check_fits_run, predictor_for
from kgtrace.runs.students import check_student_fits
from kgtrace.settings import ChatSettings
from kgtrace.tools.context import Context
from kgtrace.tools.resources import ChatResources


def chat_setup(
    patients: Cohort | str | Path | None, graph: AnyGraph = None, model: str = "none", **options: Any
) -> Setup:
    """The protocol, and by default the targets, are those of the risk model or the student."""
    asked = ChatSettings.checked(options)
    address, targets = locate(model, asked.base_url, asked.allow_remote), asked.targets
    student = find_student(address, asked.student)
    if asked.tools_by == "model" and (address is None or student):
        raise InputError("--tools-by model needs a --model that can call tools. Leave the flag out, or name one.")
    fitted = load_model(asked.risk.expanduser()) if asked.risk else None
    card = fitted.card if fitted else student.card if student else None
    chosen, protocol = targets_for(targets, card.definitions if card else ()), card.protocol if card else "patient"
    if fitted:
        check_fits_run(fitted.card, chosen, protocol)
    if student:
        check_student_fits(student, chosen, protocol, explain=False)
    cohort = None if patients is None else cohort_of(patients, asked, card.visits if card else None, labels=False)
    loaded = graph_for_patients(graph, asked.allow_remote)
    context = Context.of(loaded, protocol, asked)
    predictor = predictor_for(fitted, context) if fitted else None

    def read_with(extra: Extra) -> Cohort:
        assert cohort
        assert isinstance(patients, str | Path)
        note(f"Reading the {extra} (once).")
        return read_cohort(patients, asked, cohort.definition.model_copy(update={"with_": (extra,)}))

    resources = ChatResources(
        context, chosen, cohort, predictor, read_with if isinstance(patients, str | Path) else None
    )
    return Setup(resources, model, address, student, asked.tools_by)

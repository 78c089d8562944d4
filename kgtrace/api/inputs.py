"""Arguments as people give them, turned into what the package works with."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.design import END, Design, design_of
from kgtrace.cohort.layouts import read_cohort
from kgtrace.errors import InputError, first_fault
from kgtrace.files.frames import DataFrame
from kgtrace.files.progress import warn
from kgtrace.graph.store import Graph
from kgtrace.settings import LabelSettings, RecordSettings

M = TypeVar("M", bound=BaseModel)
Patients = Cohort | str | Path | DataFrame
# None stands for the atlas.
AnyGraph = Graph | str | Path | None


def folder_named(out: str | Path | None) -> Path:
    """`out` has a default only so that `graph`, which comes before it, can be left out."""
    if out is None:
        raise InputError("Give `out`, the folder to write.")
    return Path(out).expanduser()


def cohort_of(
    patients: Patients,
    settings: RecordSettings,
    fitted: Design | None = None,
    labels: bool = True,
    people: str | Path | DataFrame | None = None,
) -> Cohort:
    """What the settings leave out is as a model was `fitted`.

    Without `labels`, that is only what a record holds. The index is then a person's last visit, or for a model that
    was fitted on days, their last day under observation.
    """
    if isinstance(patients, Cohort):
        if given := [*settings.records, *["people"] * (people is not None)]:
            raise InputError(f"These patients are already read. Pass {', '.join(given)} to load_cohort.")
        if fitted:
            _check_same_visits(patients.definition, fitted, labels)
        return patients
    asked = LabelSettings.within(dict(settings))
    design = design_of(asked, fitted)
    if fitted:
        _check_same_visits(design, fitted, True)
    if fitted and not labels:
        at = END if fitted.on_a_day and not dict(settings).get("all_visits") else None
        usual = Design(visit_type=fitted.visit_type, with_=fitted.with_, at=at)
        design = design_of(asked.model_copy(update={"horizon": None, "min_gap": None}), usual)
    return read_cohort(patients, settings, design, people)


def _check_same_visits(now: Design, fitted: Design, labels: bool) -> None:
    made = f"The model was fitted with {fitted.flags or 'the usual visits'}"
    if labels and now.when != fitted.when:
        raise InputError(
            f"{made}, and its risks are those {fitted.when or 'at the next visit'}. They hold for no other --min-gap "
            "or --horizon. Use the same, or fit again."
        )
    if (now.visit_type, now.with_) != (fitted.visit_type, fitted.with_):
        warn(f"{made}, and these records have {now.flags or 'the usual visits'}. Its risks may be miscalibrated.")


def checked(kind: type[M], /, **settings: Any) -> M:
    try:
        return kind(**settings)
    except ValidationError as error:
        raise InputError(f"A setting is wrong. {first_fault(error)}.") from error

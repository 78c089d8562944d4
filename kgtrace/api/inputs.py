"""Arguments as people give them, turned into what the package works with."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.layouts import load_cohort
from kgtrace.errors import InputError, first_fault
from kgtrace.files.times import DateOrder
from kgtrace.schema import System

M = TypeVar("M", bound=BaseModel)
Files = str | Path | Sequence[str | Path]


def hosts(allow_remote: str | Sequence[str]) -> list[str]:
    entries = [allow_remote] if isinstance(allow_remote, str) else allow_remote
    return [host for entry in entries for host in entry.split(",")]


def files(given: Files) -> list[Path]:
    return [Path(given)] if isinstance(given, str | Path) else list(map(Path, given))


def cohort_of(patients: Cohort | str | Path, system: System | None, date_order: DateOrder | None) -> Cohort:
    return patients if isinstance(patients, Cohort) else load_cohort(patients, system=system, date_order=date_order)


def checked(kind: type[M], /, **settings: Any) -> M:
    try:
        return kind(**settings)
    except ValidationError as error:
        raise InputError(f"A setting is wrong. {first_fault(error)}.") from error

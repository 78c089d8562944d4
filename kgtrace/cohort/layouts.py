"""Recognises the layout of a file or folder of patients, and reads it."""

from pathlib import Path
from typing import get_args

from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.mimic import find_mimic, read_mimic
from kgtrace.cohort.plain import read_plain
from kgtrace.errors import InputError
from kgtrace.files.times import DateOrder
from kgtrace.schema import System


def load_cohort(path: str | Path, *, system: System | None = None, date_order: DateOrder | None = None) -> Cohort:
    """Read a MIMIC-III or MIMIC-IV folder, or a plain table. `system` serves rows that name none."""
    path = Path(path).expanduser()
    if system not in (None, *get_args(System)):
        raise InputError(f"There is no code system {system!r}. Choose from: {', '.join(get_args(System))}.")
    if not path.exists():
        raise InputError(f"{path}: no such file or folder. Give a MIMIC folder or a table of diagnoses.")
    if not path.is_dir():
        source = read_plain(path, system, date_order)
    elif tables := find_mimic(path):
        source = read_mimic(tables, date_order)
    else:
        names = ", ".join(sorted(file.name for file in path.iterdir())[:8]) or "nothing"
        raise InputError(
            f"{path} is no MIMIC folder: it has {names}, but no admissions and diagnoses_icd tables. "
            "For a plain table (patient_id, visit, code), name the file itself."
        )
    cohort = Cohort(source)
    if not len(cohort):
        reasons = "".join(f"; skipped {count:,}: {reason}" for reason, count in cohort.skipped.items())
        raise InputError(
            f"The cohort in {path} is empty: no visit has a diagnosis{reasons}. Export it again with its rows."
        )
    return cohort

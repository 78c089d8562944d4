"""Recognises the layout of a file or folder of patients, and reads it."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.design import Design, design_of
from kgtrace.cohort.readers import claims, eicu, fhir, meds, mimic, omop, synthea, uci, ukb
from kgtrace.cohort.readers.claims_people import is_beneficiaries
from kgtrace.cohort.readers.coding import read_code_map
from kgtrace.cohort.readers.columns import find_roles, has_roles, headers_of, read_columns_flag, roles_in
from kgtrace.cohort.readers.diagnosis_columns import is_named_diagnosis
from kgtrace.cohort.readers.fhir_files import fhir_files
from kgtrace.cohort.readers.folders import table_name, tables_in
from kgtrace.cohort.readers.people import with_everyone, with_listed
from kgtrace.cohort.readers.people_table import read_people
from kgtrace.cohort.readers.table import read_plain
from kgtrace.cohort.readers.table_measurements import result_roles
from kgtrace.cohort.readers.ukb_main import MainData, is_ukb_main
from kgtrace.cohort.source import ReadContext, Source
from kgtrace.cohort.visits import Extra
from kgtrace.errors import InputError
from kgtrace.files.frames import DataFrame, Frame, Table, as_table
from kgtrace.files.progress import warn
from kgtrace.settings import LabelSettings, RecordSettings, takes

_FOLDERS: tuple[tuple[Callable[[Path], bool], Callable[[Path, ReadContext], Source]], ...] = (
    (mimic.is_mimic, mimic.read_mimic),
    (omop.is_omop, omop.read_omop),
    (meds.is_meds, meds.read_meds),
    (synthea.is_synthea, synthea.read_synthea),
    (eicu.is_eicu, eicu.read_eicu),
)
_LAYOUTS = "MIMIC, eICU, OMOP, MEDS, FHIR, Synthea, UK Biobank, Medicare claims, or a table of diagnoses"
_MOST_TABLES = 200
# Their codes may have the form of ICD's: the vaccine 140 is no cancer of the lip.
_OTHER_EVENTS = (
    r"(immuni[sz]ation|vaccin(e|ation)|medication|drug|prescription|procedure|observation|measurement|lab|device"
    r"|supplie|allergie|careplan)s?"
)


@takes(LabelSettings)
def load_cohort(
    path: str | Path | DataFrame, *, people: str | Path | DataFrame | None = None, **options: Any
) -> Cohort:
    """Read patients once, so that several calls can use them.

    Args:
        path: A file or folder in any layout that kgtrace knows, or a pandas or polars frame of a plain table.
        people: A file or a frame with a row for each person: sex, birth, and the start and end of observation.
        **options: The flags of `kgtrace cohort`, such as `horizon` and `new_onset`. `--with` is `with_`.

    Returns:
        A cohort, which every function takes in place of a path.

    Example:
        >>> cohort = kgtrace.load_cohort("patients.csv", new_onset=True)
        >>> len(cohort)
    """
    settings = LabelSettings.checked(options)
    return read_cohort(path, settings, design_of(settings), people)


def read_cohort(
    path: str | Path | DataFrame,
    settings: RecordSettings,
    definition: Design,
    people: str | Path | DataFrame | None = None,
) -> Cohort:
    """`people` stands in for the setting of that name, which cannot hold a frame."""
    records, listed = as_table(path, "records"), None if people is None else as_table(people, "people")
    cohort = Cohort(*read_source(records, settings, definition.with_, listed), definition)
    if not len(cohort):
        reasons = "".join(f"; skipped {count:,}: {reason}" for reason, count in cohort.skipped.items())
        raise InputError(f"The cohort in {records} is empty: no visit has a diagnosis{reasons}. Check the export.")
    return cohort


def read_source(
    path: Table, settings: RecordSettings, extras: tuple[Extra, ...], people: Table | None = None
) -> tuple[Source, ReadContext]:
    """The records as they are, before a study's design is applied; and what was noted in reading them."""
    if isinstance(path, Path) and not path.exists():
        raise InputError(f"{path}: no such file or folder. Give {_LAYOUTS}.")
    reading = ReadContext(
        settings.system,
        settings.date_order,
        read_columns_flag(settings.columns or {}),
        read_code_map(settings.code_map.expanduser()) if settings.code_map else None,
        settings.restore_zeros,
        extras,
    )
    people = people or (settings.people and settings.people.expanduser())
    # First, so that a mistake in it shows before the records have been read.
    listed = read_people(people, reading) if people else None
    source = with_everyone(_read(path, reading))
    if people and listed is not None:
        source = with_listed(source, people, listed, reading)
    elif isinstance(path, Path) and (unread := [t.name for t in tables_in(path) if table_name(t) == "people"]):
        reading.notes.append(f"{unread[0]} is not read. --people can add it.")
    for extra in (extra for extra in extras if not source.has(extra) and settings.with_):
        warn(f"{path} has no {extra} that kgtrace can read, so --with adds none.")
    return source, reading


def _read(path: Table, reading: ReadContext) -> Source:
    if isinstance(path, Frame):
        return read_plain(path, find_roles(path, headers_of(path), reading.columns), reading)
    if not path.is_dir():
        return (
            fhir.read_fhir(path, reading) if fhir_files(path) else _read_tables(path, {path: headers_of(path)}, reading)
        )
    for fits, read in () if reading.columns else _FOLDERS:
        if fits(path):
            return read(path, reading)
    tables = tables_in(path)[:_MOST_TABLES]
    resources = next((folder for folder in (path, path / "fhir") if folder.is_dir() and fhir_files(folder)), None)
    headers = {table: _headers_if_any(table) for table in tables}
    try:
        return _read_tables(path, headers, reading)
    except _NoTableError:
        if resources:
            return fhir.read_fhir(resources, reading)
        raise


class _NoTableError(InputError):
    """No table in a folder holds diagnoses."""


def _headers_if_any(table: Path) -> list[list[str]]:
    """A folder may hold other files, which need not be readable."""
    try:
        return headers_of(table)
    except InputError as error:
        warn(f"{error} It is passed over.")
        return []


def _read_tables(path: Path, headers: Mapping[Path, list[list[str]]], reading: ReadContext) -> Source:
    def those(fits: Callable[[list[str]], bool]) -> dict[Path, list[str]]:
        found = {table: next(filter(fits, rows), None) for table, rows in headers.items()}
        return {table: header for table, header in found.items() if header}

    def known(fits: Callable[[list[str]], bool]) -> dict[Path, list[str]]:
        return {} if reading.columns else those(fits)

    main, records = known(is_ukb_main), path if ukb.has_ukb_records(path) else None
    if main or records:
        data = MainData(table := _only(path, main), main[table], reading) if main else None
        return ukb.read_ukb(records, data, reading)
    if found := known(claims.is_claims):
        return claims.read_claims(found, known(is_beneficiaries), reading)
    results = {t: roles for t, rows in headers.items() if t != path and (roles := result_roles(t, rows, reading))}
    headers = {table: rows for table, rows in headers.items() if table not in results}
    wide = known(uci.is_uci)
    candidates = wide | those(lambda header: has_roles(header, reading.columns))
    others = {table for table, header in candidates.items() if _has_other_events(table, header, reading)}
    if path in others:
        raise InputError(
            f"By its name, {path} holds no diagnoses. Give the folder or the table that does. "
            "If this one does, name its codes: --columns code=COLUMN."
        )
    candidates = {table: header for table, header in candidates.items() if table not in others}
    if path.is_dir() and not candidates:
        names = ", ".join(sorted(file.name for file in path.iterdir())[:8]) or "nothing"
        raise _NoTableError(
            f"{path} has {names}, and is none of {_LAYOUTS}. Name the table of diagnoses itself, "
            "with --columns if its columns have other names."
        )
    undated = known(lambda header: {"patient_id", "code"} <= roles_in(header, {}).keys())
    for other in (t for t in undated if t not in candidates and t != path):
        reading.notes.append(f"{other.name} is not read. It has codes, but is no table of visits and diagnoses.")
    table = _only(path, candidates) if path.is_dir() else path
    if table in wide:
        return uci.read_uci(table, reading)
    return read_plain(table, find_roles(table, headers[table], reading.columns), reading, results)


def _has_other_events(table: Path, header: list[str], reading: ReadContext) -> bool:
    roles = roles_in(header, reading.columns)
    is_told = "system" in roles or "code" in reading.columns or any(map(is_named_diagnosis, roles.get("code", ())))
    return not is_told and bool(re.fullmatch(_OTHER_EVENTS, table_name(table) or ""))


def _only(folder: Path, tables: Mapping[Path, object]) -> Path:
    if len(tables) > 1:
        raise InputError(f"{folder} has diagnoses in {' and in '.join(table.name for table in tables)}. Name one.")
    return next(iter(tables))

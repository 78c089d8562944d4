"""Targets as users write them in YAML. A key or a code that would match nothing is refused."""

import re
import unicodedata
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import yaml
from pydantic import BeforeValidator, ValidationError

from kgtrace.cohort.code_targets import ccs_fields, phecode_fields
from kgtrace.cohort.codes import SHAPES, SHORTEST_CODE, clean_code, codes_from, is_listed
from kgtrace.errors import InputError, did_you_mean, first_fault
from kgtrace.schema import Coding, Frozen, System

LARGEST_FILE = 1 << 20
Course = Literal["chronic", "acute"]
_Words = Annotated[tuple[str, ...], BeforeValidator(lambda v: (v,) if isinstance(v, str) else v)]
_KEYS = {"icd9cm": "icd9", "icd10cm": "icd10", "whoicd10": "icd10who", "snomedct": "snomed"}


class Entry(Frozen):
    name: str | None = None
    description: str | None = None
    course: Annotated[Course | None, BeforeValidator(lambda v: v.lower() if isinstance(v, str) else v)] = None
    nodes: _Words = ()
    synonyms: _Words = ()
    icd9: _Words = ()
    icd10: _Words = ()
    icd10who: _Words = ()
    snomed: _Words = ()
    ccs: _Words = ()
    phecode: _Words = ()
    prior: dict[str, Any] = {}


class _TextLoader(yaml.BaseLoader):
    """Keeps every value as text, where YAML would read 042 as 34, and refuses a repeated key."""

    def construct_scalar(self, node: yaml.ScalarNode) -> str:
        return unicodedata.normalize("NFC", str(super().construct_scalar(node)))

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a key is given twice", problem_mark=node.start_mark)
        return mapping


def read_definitions(path: Path) -> object:
    """A YAML file of code sets, with every value as text."""
    if not path.is_file():
        raise InputError(f"{path}: no such targets file. Check the path, or give built-in names.")
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path} is over {LARGEST_FILE >> 20} MB, the limit for a targets file.")
    try:
        return yaml.load(path.read_bytes(), _TextLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error


def read_entry(place: str, fields: dict[str, Any]) -> tuple[Entry, dict[Coding, tuple[str, ...]]]:
    """One target's fields, and its prefixes in each system that it lists any for."""
    spelled: dict[str, Any] = {}
    for name, value in fields.items():
        key = re.sub(r"[\W_]", "", name.lower())
        key = _KEYS.get(key, key)
        if key not in Entry.model_fields:
            known = ", ".join(Entry.model_fields)
            raise InputError(f"{place}: there is no key {name!r}.{did_you_mean(key, Entry.model_fields)} Use {known}.")
        if key in spelled:
            raise InputError(f"{place}: {key} is given twice. Make one list of the two.")
        spelled[key] = value
    try:
        entry = Entry.model_validate(spelled)
    except ValidationError as error:
        raise InputError(f"{place}: {first_fault(error)}.") from error
    codes: dict[Coding, tuple[str, ...]] = {
        system: tuple(prefix for item in listed for prefix in _prefixes(place, system, item))
        for system in get_args(System)
        if (listed := getattr(entry, system))
    }
    try:
        groups = [*map(ccs_fields, entry.ccs), *map(phecode_fields, entry.phecode)]
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
    for group in groups:
        codes |= {system: (*codes.get(system, ()), *more) for system, more in group["codes"].items()}
    if len(groups) == 1 and entry.name is None and codes == groups[0]["codes"]:
        entry = entry.model_copy(update={"name": groups[0]["name"]})
    if not codes:
        raise InputError(f'{place} has no codes. Add prefixes, such as icd9: ["585"] or icd10: ["N18"].')
    return entry, codes


def _prefixes(place: str, system: System, item: str) -> Iterator[str]:
    for typed in re.split(r"[\s,;|]+", item.strip().strip(",;|").strip()):
        if not (found := [typed] if system == "snomed" and re.match(SHAPES[system], typed) else _icd(system, typed)):
            raise InputError(
                f"{place}: {typed!r} is no {system} code, and none begins so. "
                "List each one, without ranges and with its leading zeros."
            )
        yield from found


def _icd(system: System, typed: str) -> list[str]:
    """N18.x, N18.- and N18* are N18. An x inside a code, as in 250.x2, is any one character."""
    stem = re.sub(r"(?<=\.)-$|[*%]+$", "", typed.upper())
    whole, dot, _ = stem.partition(".")
    # Without its dot, 38.9 would be 389.
    if dot and len(whole) != SHORTEST_CODE + (system == "icd9" and whole.startswith("E")):
        return []
    code = re.sub(r"(?<=..)X+$", "", clean_code(stem))
    if not re.fullmatch(r"[A-Z]\d[0-9A-Z]*|\d{3}[\dX]*", code):
        return []
    if is_listed(system, code):
        return [code]
    pattern = re.compile(code[0] + code[1:].replace("X", "."))
    return [known for known in codes_from(system, code[0]) if pattern.fullmatch(known)]

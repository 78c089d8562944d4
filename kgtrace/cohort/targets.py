"""The diseases to predict, each a set of code prefixes: built in by name, or from a YAML file."""

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import yaml
from pydantic import BeforeValidator, ValidationError

from kgtrace.cohort.codes import ccs_prefixes, ccs_whole_codes, clean_code, table_system
from kgtrace.errors import InputError, did_you_mean, first_fault
from kgtrace.schema import EXTRA_CODINGS, Coding, Frozen, Role, System

DEFAULT_TARGETS = 10
LARGEST_FILE = 1 << 20
_CODE_SHAPES = {
    "icd9": r"\d{3,5}|V\d{2,4}|E\d{3,4}",
    "icd10": r"[A-Z]\d[0-9A-Z]{0,5}",
    "icd10who": r"[A-Z]\d[0-9A-Z]{0,5}",
    "snomed": r"\d{6,18}",
}

Course = Literal["chronic", "acute"]
Prefixes = dict[Coding, tuple[str, ...]]


class Target(Frozen):
    """`horizon` says when the disease is looked for, where that is not the next visit."""

    key: str
    name: str
    codes: Prefixes
    whole_codes: Prefixes = {}
    replaced_by: Prefixes = {}
    recoded_with: Prefixes = {}
    horizon: str | None = None
    course: Course | None = None
    nodes: tuple[str, ...] = ()
    nodes_from_user: bool = False
    synonyms: tuple[str, ...] = ()

    @property
    def condition(self) -> str:
        """What a risk of this disease takes for granted."""
        return f"if the patient is seen again{f', {self.horizon}' if self.horizon else ''}"

    def matches(self, system: Coding, code: str) -> bool | None:
        """Whether a code means this disease. None where the code is too coarse, or of another system."""
        return code in self.whole_codes.get(table_system(system), ()) or _matches(self.codes, system, code)

    def role_of(self, system: Coding, code: str) -> Role:
        if self.matches(system, code):
            return "target"
        return "replaces-target" if _matches(self.replaced_by, system, code) else "other"

    def covers(self, system: Coding) -> bool:
        return system in EXTRA_CODINGS or system in self.codes or table_system(system) in self.codes

    def is_recoded_with(self, system: Coding, code: str) -> bool:
        """Whether coding rules give this disease another code in a patient who has that one."""
        return bool(_matches(self.recoded_with, system, code))

    def label(self, codes: Iterable[tuple[Coding, str]]) -> bool | None:
        """Whether a visit has this disease. None where one of its codes might hide it."""
        known = self._matched
        found = {known[code] if code in known else known.setdefault(code, self.matches(*code)) for code in codes}
        return True if True in found else None if None in found else False

    @cached_property
    def _matched(self) -> dict[tuple[Coding, str], bool | None]:
        return {}


def _matches(codes: Prefixes, system: Coding, code: str) -> bool | None:
    prefixes = codes.get(system, codes.get(table_system(system)))
    if prefixes is None:
        return False if system in EXTRA_CODINGS else None
    if system == "snomed":
        return code in prefixes
    if code.startswith(prefixes):
        return True
    return None if code in _coarser_than(prefixes) else False


@cache
def _coarser_than(prefixes: tuple[str, ...]) -> frozenset[str]:
    return frozenset(prefix[:length] for prefix in prefixes for length in range(1, len(prefix)))


def load_targets(spec: str | Path | Sequence[str] | None = None) -> list[Target]:
    """Targets by name (`all` for the 25), or from a YAML file. With nothing given, the ten defaults."""
    if spec is None:
        return [_built_in(key) for key in list(_definitions())[:DEFAULT_TARGETS]]
    if isinstance(spec, Path) or (isinstance(spec, str) and spec.lower().endswith((".yaml", ".yml"))):
        return _read_file(Path(spec))
    keys = [target_key(name) for name in (spec.split(",") if isinstance(spec, str) else spec) if name.strip()]
    if not keys:
        raise InputError("No target was named. Leave --targets out for the ten defaults.")
    phenotypes = [key for key, fields in _definitions().items() if "ccs" in fields]
    return [_built_in(key) for key in (phenotypes if keys == ["all"] else dict.fromkeys(keys))]


def looked_for(targets: Iterable[Target], when: str | None) -> list[Target]:
    return [target if when is None else target.model_copy(update={"horizon": when}) for target in targets]


def find_built_in(name: str) -> Target | None:
    return _built_in(target_key(name)) if target_key(name) in _definitions() else None


def target_key(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.strip().lower())


@cache
def _definitions() -> dict[str, dict[str, Any]]:
    return dict(yaml.safe_load(Path(__file__).with_name("targets.yaml").read_text("utf-8")))


@cache
def _built_in(key: str) -> Target:
    if key not in _definitions():
        raise InputError(
            f"There is no built-in target {key!r}.{did_you_mean(key, _definitions())} "
            f"Give a .yaml file of your own, or choose from: {', '.join(_definitions())}."
        )
    fields = _definitions()[key]
    if "ccs" not in fields:
        return Target.model_validate(fields | {"key": key})
    systems: tuple[System, ...] = ("icd9", "icd10")

    def prefixes(categories: list[int]) -> Prefixes:
        return {s: tuple(p for c in categories for p in ccs_prefixes(s)[c]) for s in systems if categories}

    coded = {
        "codes": prefixes([fields["ccs"]]),
        "whole_codes": {s: tuple(ccs_whole_codes(s).get(fields["ccs"], ())) for s in systems},
        "replaced_by": prefixes(fields.get("replaced_by", [])),
        "recoded_with": prefixes(fields.get("recoded_with", [])),
    }
    return Target.model_validate(fields | coded | {"key": key})


_Words = Annotated[tuple[str, ...], BeforeValidator(lambda v: (v,) if isinstance(v, str) else v)]


class _Entry(Frozen):
    name: str | None = None
    course: Course | None = None
    nodes: _Words = ()
    synonyms: _Words = ()
    icd9: _Words | None = None
    icd10: _Words | None = None
    icd10who: _Words | None = None
    snomed: _Words | None = None


class _TextLoader(yaml.BaseLoader):
    """Keeps every value as text, where YAML would read 042 as 34, and refuses a repeated key."""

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


def _read_file(path: Path) -> list[Target]:
    entries = read_definitions(path)
    if not (isinstance(entries, dict) and entries and all(isinstance(e, dict) for e in entries.values())):
        raise InputError(f'{path} must list targets like this: gout: {{name: gout, icd10: ["M10"]}}')
    return [target_from(f"{path}, target {key!r}", key, entry) for key, entry in entries.items()]


def target_from(place: str, key: str, fields: dict[str, Any]) -> Target:
    spelled = {re.sub(r"\W|_|cm$", "", name.lower()): value for name, value in fields.items()}
    try:
        entry = _Entry.model_validate(spelled)
    except ValidationError as error:
        raise InputError(f"{place}: {first_fault(error)}.") from error
    codes: Prefixes = {}
    for system in get_args(System):
        if (listed := getattr(entry, system)) is not None:
            codes[system] = tuple(clean_code(c).rstrip("*") for item in listed for c in item.split(","))
            for code in codes[system]:
                if not re.fullmatch(_CODE_SHAPES[system], code):
                    raise InputError(
                        f"{place}: {code!r} is no {system} code or prefix. "
                        "List each one, without ranges and with its leading zeros."
                    )
    if not any(codes.values()):
        raise InputError(f'{place} has no codes. Add prefixes, such as icd9: ["585"] or icd10: ["N18"].')
    name = entry.name or key.replace("-", " ")
    target = Target(
        key=key,
        name=name,
        codes=codes,
        course=entry.course,
        nodes=entry.nodes,
        nodes_from_user=bool(entry.nodes),
        synonyms=entry.synonyms,
    )
    twin = next((k for k, built in _definitions().items() if built["name"] == name.lower()), target_key(key))
    if twin not in _definitions():
        return target
    known = _built_in(twin)
    borrowed = {"replaced_by": known.replaced_by, "recoded_with": known.recoded_with}
    placed = {
        "nodes": known.nodes,
        "synonyms": (*entry.synonyms, *known.synonyms),
        "course": entry.course or known.course,
    }
    return target.model_copy(update=borrowed if entry.nodes else borrowed | placed)

"""The diseases to predict, each a set of code prefixes: built in by name, or from a YAML file."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, get_args

from pydantic import Field

from kgtrace.cohort import snomed
from kgtrace.cohort.ccs import ccs_categories, is_whos_alone, stand_ins
from kgtrace.cohort.code_targets import coded_targets, name_for
from kgtrace.cohort.codes import ccs_prefixes, ccs_whole_codes, clean_code, dotted, table_system
from kgtrace.cohort.source import Code
from kgtrace.cohort.target_files import Course, read_definitions, read_entry
from kgtrace.cohort.target_names import definition_of, diseases, find_key, key_named, phenotypes
from kgtrace.cohort.target_names import target_key as target_key
from kgtrace.errors import InputError
from kgtrace.schema import Coding, Event, Frozen, Record, Role, System, kind_of_event

DEFAULT_TARGETS = 10

Titles = Mapping[Code, str | None]
Prefixes = dict[Coding, tuple[str, ...]]


class Target(Frozen):
    """`horizon` says when the disease is looked for, where that is not the next visit, and `followed` that all are.

    `prior` codes show that a patient has had it, and are no event themselves, as a stroke's late effects.
    """

    key: str
    name: str
    codes: Prefixes
    whole_codes: Prefixes = {}
    replaced_by: Prefixes = {}
    recoded_with: Prefixes = {}
    prior: Prefixes = Field({}, exclude_if=lambda codes: not codes)
    horizon: str | None = None
    followed: bool = Field(False, exclude_if=lambda followed: not followed)
    course: Course | None = None
    nodes: tuple[str, ...] = ()
    nodes_from_user: bool = False
    synonyms: tuple[str, ...] = ()

    @property
    def condition(self) -> str:
        """What a risk of this disease takes for granted."""
        if self.followed and self.horizon:
            return self.horizon
        return f"if the patient is seen again{f', {self.horizon}' if self.horizon else ''}"

    def matches(self, system: Coding, code: str, title: str | None = None) -> bool | None:
        """Whether a code means this disease. None where it cannot tell. Only SNOMED is read by its `title`."""
        key = (system, code, title if system == "snomed" else None)
        if key not in self._matched:
            self._matched[key] = self._match(*key)
        return self._matched[key]

    def _match(self, system: Coding, code: str, title: str | None) -> bool | None:
        fields = self._built_in_fields
        if fields and system == "snomed":
            return snomed.reading_of(self.key, code, title)
        if fields and "ccs" in fields and system.startswith("icd"):
            return _agreed({category == fields["ccs"] for category in ccs_categories(system, code) or ()})
        return code in self.whole_codes.get(table_system(system), ()) or _matches(self.codes, system, code)

    def can_read(self, system: Coding, code: str, title: str | None = None) -> bool:
        """False for an entry that might be any disease. A coarse code can be read: it is one of a few."""
        if self.matches(system, code, title) is not None:
            return True
        if system == "snomed":
            return self.covers(system) and snomed.is_readable(code, title)
        return self.covers(system) and ccs_categories(system, code) is not None

    def why_unknown(self, system: Coding, code: str, title: str | None = None) -> str:
        """For a code that cannot tell."""
        if system == "text":
            return f'the diagnosis "{title or code}" has no code that kgtrace knows'
        if not self.covers(system):
            return f"the record is coded in {system}, and the target lists no {system} codes"
        if self.can_read(system, code, title):
            return f"the code {dotted(system, code)} is too coarse to show whether {self.name} is coded"
        lacks = "has no English title" if system == "snomed" else "is in no code table"
        return f"the code {dotted(system, code)} {lacks}, and might be {self.name}"

    def role_of(self, system: Coding, code: str, title: str | None = None) -> Role:
        if self.matches(system, code, title):
            return "target"
        return "replaces-target" if self._is_replaced_by(system, code, title) else "other"

    def was_had(self, system: Coding, code: str, title: str | None = None) -> bool:
        """Whether a code that is not the target's own shows that its onset is past."""
        if twin := (self._built_in_fields or {}).get("past_as_in"):
            return _built_in(twin).was_had(system, code, title)
        if system == "snomed" and title and self._built_in_fields and self.key not in phenotypes():
            return snomed.title_shows_past(self.key, title)
        return self._is_replaced_by(system, code, title) or bool(_matches(self.prior, system, code))

    def covers(self, system: Coding) -> bool:
        is_listed = kind_of_event(system) != "diagnosis" or system in self.codes or table_system(system) in self.codes
        return is_listed or (system == "snomed" and self._built_in_fields is not None)

    def is_recoded_with(self, system: Coding, code: str) -> bool:
        """Whether coding rules give this disease another code in a patient who has that one."""
        return bool(_matches(self.recoded_with, system, code))

    def is_displaced_by(self, system: Coding, code: str, title: str | None = None) -> bool:
        """Whether a code makes this disease's own codes less likely, whatever it does to the illness."""
        return self.role_of(system, code, title) == "replaces-target" or self.is_recoded_with(system, code)

    def _is_replaced_by(self, system: Coding, code: str, title: str | None) -> bool:
        if system != "snomed":
            return bool(_matches(self.replaced_by, system, code))
        categories = (self._built_in_fields or {}).get("replaced_by", ())
        return any(snomed.reading_of(key, code, title) for key, f in phenotypes().items() if f.get("ccs") in categories)

    def label(self, codes: Iterable[Code], titles: Titles | None = None) -> bool | None:
        """Whether a visit has this disease. None where one of its codes might hide it."""
        found = {self.matches(*code, titles.get(code) if titles else None) for code in codes}
        return True if True in found else None if None in found else False

    def unclear_in(self, record: Record) -> Event | None:
        """A code that might be this disease, if it is later than every code that surely is."""
        found: dict[bool | None, list[Event]] = {True: [], False: [], None: []}
        for diagnosis in record.events:
            found[self.matches(diagnosis.system, diagnosis.code, diagnosis.title)].append(diagnosis)
        latest = min(found[None], key=_ago, default=None)
        return latest if latest and all(_ago(latest) < _ago(sure) for sure in found[True]) else None

    @cached_property
    def _built_in_fields(self) -> dict[str, Any] | None:
        """Also for one that a model has stored, which so gains what the tables have learnt since."""
        fields = definition_of(self.key)
        return fields if fields and self.codes == _built_in(self.key).codes else None

    @cached_property
    def _matched(self) -> dict[tuple[Coding, str, str | None], bool | None]:
        return {}


def _ago(diagnosis: Event) -> int:
    return min(diagnosis.visits_ago, default=int(diagnosis.when == "earlier"))


def _agreed(answers: set[bool | None]) -> bool | None:
    return answers.pop() if len(answers) == 1 else None


def _matches(codes: Prefixes, system: Coding, code: str) -> bool | None:
    prefixes = codes.get(system, codes.get(table_system(system)))
    if prefixes is None:
        return None if kind_of_event(system) == "diagnosis" else False
    if system == "snomed":
        return code in prefixes
    if code.startswith(prefixes):
        return True
    if code in _coarser_than(prefixes):
        return None
    # A list for ICD-10-CM says nothing of a code that WHO alone has.
    others = [] if system in codes and not is_whos_alone(system, code) else stand_ins(system, code)
    return _agreed({_matches(codes, "icd10", other) for other in others} or {False})


@cache
def _coarser_than(prefixes: tuple[str, ...]) -> frozenset[str]:
    return frozenset(prefix[:length] for prefix in prefixes for length in range(1, len(prefix)))


def load_targets(spec: str | Path | Sequence[str] | None = None) -> list[Target]:
    """Targets by name (`all` for the 25) or by code, or from a YAML file. With nothing given, the ten defaults."""
    if spec is None:
        return [_built_in(key) for key in list(phenotypes())[:DEFAULT_TARGETS]]
    if isinstance(spec, Path) or (isinstance(spec, str) and spec.lower().endswith((".yaml", ".yml"))):
        return _read_file(Path(spec))
    names = [name.strip() for name in (spec.split(",") if isinstance(spec, str) else spec) if name.strip()]
    if not names:
        raise InputError("No target was named. Leave --targets out for the ten defaults.")
    if list(map(target_key, names)) == ["all"]:
        return [_built_in(key) for key, fields in phenotypes().items() if "ccs" in fields]
    return list({target.key: target for name in names for target in _named(name)}.values())


def _named(name: str) -> list[Target]:
    coded = None if find_key(name) else coded_targets(name)
    return [_built_in(key_named(name))] if coded is None else list(map(Target.model_validate, coded))


def built_in_targets() -> list[Target]:
    """The phenotypes and mental disorders, without the `usual_diseases`."""
    return list(map(_built_in, phenotypes()))


def usual_diseases() -> list[Target]:
    return list(map(_built_in, diseases()))


def looked_for(targets: Iterable[Target], when: str | None, followed: bool = False) -> list[Target]:
    update = {"horizon": when, "followed": followed}
    return [target if when is None else target.model_copy(update=update) for target in targets]


def find_built_in(name: str) -> Target | None:
    """By its key alone: in a question about a graph, a short form such as CAD may be a gene."""
    return _built_in(target_key(name)) if definition_of(target_key(name)) else None


def _listed_codes(fields: Mapping[str, Any]) -> Prefixes:
    return {system: tuple(map(clean_code, fields[system].split())) for system in get_args(System) if system in fields}


@cache
def _built_in(key: str) -> Target:
    fields = definition_of(key)
    if key not in phenotypes():
        listed = {"codes": _listed_codes(fields), "prior": _listed_codes(fields.get("prior", {}))}
        return Target.model_validate(fields | listed | {"key": key})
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


def _read_file(path: Path) -> list[Target]:
    entries = read_definitions(path)
    if not (isinstance(entries, dict) and entries and all(isinstance(e, dict) for e in entries.values())):
        raise InputError(f'{path} must list targets like this: gout: {{name: gout, icd10: ["M10"]}}')
    return [target_from(f"{path}, target {key!r}", key, entry) for key, entry in entries.items()]


def target_from(place: str, key: str, fields: dict[str, Any]) -> Target:
    entry, codes = read_entry(place, fields)
    # A key such as "i50" is no name.
    name = entry.name or (any(map(str.isdigit, key)) and name_for(codes)) or key.replace("-", " ")
    target = Target(
        key=key,
        name=name,
        codes=codes,
        prior=read_entry(f"{place}, prior", entry.prior)[1] if entry.prior else {},
        course=entry.course,
        nodes=entry.nodes,
        nodes_from_user=bool(entry.nodes),
        synonyms=entry.synonyms,
    )
    if (known := _twin_of(target)) is None:
        return target
    borrowed = {"replaced_by": known.replaced_by, "recoded_with": known.recoded_with}
    placed = {
        "nodes": known.nodes,
        "synonyms": (*entry.synonyms, *known.synonyms),
        "course": entry.course or known.course,
    }
    return target.model_copy(update=borrowed if entry.nodes else borrowed | placed)


def _twin_of(target: Target) -> Target | None:
    """The built-in target that a user's own is a version of."""
    by_name = (key for key, fields in phenotypes().items() if fields["name"] == target.name.lower())
    if (key := next(by_name, target_key(target.key))) in phenotypes():
        return _built_in(key)
    # A short name such as "MS" has several meanings, so the codes must agree too.
    named = (find_key(name) or "" for name in (target.name, target.key))
    for known in (_built_in(key) for key in named if key in diseases()):
        if any(known.matches(system, code) for system, codes in target.codes.items() for code in codes):
            return known
    return None

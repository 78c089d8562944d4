"""Names for what a record holds besides single diseases: families of illness, procedures, drugs and tests."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from kgtrace.cohort.lab_tests import LabTest, find_test, lab_tests
from kgtrace.cohort.targets import Target
from kgtrace.evidence.claims.things import is_drug_name
from kgtrace.tools.state import Disease


def spelling(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.lower()))


@cache
def _listed(name: str) -> dict[str, Any]:
    return dict(yaml.load(Path(__file__).with_name(f"{name}.yaml").read_bytes(), yaml.BaseLoader))


@cache
def concepts() -> dict[str, Disease]:
    """By each of their names."""
    found: dict[str, Disease] = {}
    for name, fields in _listed("concepts").items():
        codes = {system: tuple(fields[system].split()) for system in ("icd9", "icd10") if system in fields}
        definition = Target.model_validate({"key": f"concept {name}", "name": name, "codes": codes}) if codes else None
        titles = tuple((kind, fields[f"{kind}s"]) for kind in ("drug", "procedure") if f"{kind}s" in fields)
        concept = Disease(name, name, (), definition=definition, titles=titles)
        found |= dict.fromkeys(map(spelling, (name, *fields.get("names", ()))), concept)
    return found


def drugs_for(condition: str) -> str | None:
    """The name of the class that is usually given for it."""
    return next((name for name, fields in _listed("concepts").items() if condition in fields.get("for", ())), None)


def concept_named(words: str) -> Disease | None:
    """One of `concepts.yaml`, or a single drug."""
    name = spelling(words)
    brands = _listed("shorthand")["drugs"]
    generic = brands.get(name) or ((is_drug_name(name) or name in brands.values()) and name)
    return concepts().get(name) or (drug_named(generic) if generic else None)


def inexact_codes(disease: Disease) -> tuple[str, ...]:
    """Such as those of bronchiectasis, which the code group of COPD holds."""
    key = disease.definition.key if disease.definition else None
    return tuple(_listed("shorthand")["inexact"].get(key, "").split())


def drug_named(generic: str) -> Disease:
    return Disease(generic, generic, (), titles=(("drug", rf"\b{re.escape(generic)}"),))


@cache
def tests_by_name() -> dict[str, tuple[LabTest, ...]]:
    own = {spelling(name): (test,) for test in lab_tests().values() for name in (test.name, *test.names)}
    return own | {
        name: tuple(filter(None, (find_test("test", member) for member in members)))
        for names, members in _listed("shorthand")["tests"].items()
        for name in names.split(", ")
    }


def tests_named(words: str) -> tuple[LabTest, ...]:
    """A panel, and a name such as "blood pressure", give several."""
    name = spelling(words)
    return tests_by_name().get(name) or (tests_by_name().get(name.removesuffix("s"), ()) if len(name) > 3 else ())

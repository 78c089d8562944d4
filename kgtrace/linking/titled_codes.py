"""The ICD codes that have a title's words, for a SNOMED concept that no table maps."""

from functools import cache

from kgtrace.cohort.codes import titles
from kgtrace.cohort.source import Code
from kgtrace.linking.titles import tidy
from kgtrace.linking.words import Stems, stems
from kgtrace.schema import Coding

# Longer codes add the side and the encounter, which a SNOMED title seldom gives.
_LONGEST_TITLED = 5


def title_words(title: str) -> Stems:
    return stems(tidy(title))


def named_alike(code: Code, title: str | None) -> list[Code]:
    """None for a code of any other system."""
    return _by_title().get(title_words(title), []) if code[0] == "snomed" and title else []


def in_icd(code: Code, title: str | None) -> Code:
    """The code itself, unless it is SNOMED's and an ICD code has its title."""
    return next(iter(named_alike(code, title)), code)


@cache
def _by_title() -> dict[Stems, list[Code]]:
    """ICD codes by the words of their titles. "Shock, unspecified" comes before "Other shock" and "Shock"."""
    found: dict[Stems, list[Code]] = {}
    systems: tuple[Coding, ...] = ("icd10", "icd9")
    for system in systems:
        listed = ((code, title) for code, title in titles(system).items() if len(code) <= _LONGEST_TITLED)
        for code, title in sorted(listed, key=lambda e: (e[1].startswith("Other"), -len(e[0]), len(e[1]))):
            found.setdefault(title_words(title), []).append((system, code))
    return found

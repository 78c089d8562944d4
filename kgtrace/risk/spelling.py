"""A code of another system as the code that a model knows for the same illness."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from kgtrace.cohort.ccs import ccs_categories
from kgtrace.cohort.codes import SHORTEST_CODE, title_of
from kgtrace.cohort.equivalents import from_icd10, in_icd10
from kgtrace.cohort.source import Code
from kgtrace.cohort.targets import built_in_targets
from kgtrace.linking.titled_codes import in_icd, named_alike, title_words
from kgtrace.linking.titles import status_of
from kgtrace.linking.words import Stems
from kgtrace.schema import Coding

_SYSTEMS = ("icd9", "icd10", "icd10who", "snomed")


def main_system(counts: Iterable[tuple[Code, float]]) -> Coding | None:
    totals = Counter[Coding]()
    for (system, _), count in counts:
        totals[system] += int(count) * (system in _SYSTEMS)
    return max(sorted(+totals), key=totals.__getitem__, default=None)


class Speller:
    """Of several equivalents it takes one that is `known`. A known code stays as it is."""

    def __init__(self, system: Coding | None, known: Collection[Code]) -> None:
        self._system, self._known = system, known

    def spell(self, code: Code, title: str | None) -> Code:
        if self._system is None or code[0] == self._system or code[0] not in _SYSTEMS or code in self._known:
            return code
        meant = [icd10 for each in (*named_alike(code, title), code) for icd10 in in_icd10(each)]
        offered = [(self._system, other) for icd10 in meant for other in from_icd10(icd10, self._system)]
        nearest = (*offered, *self._near(code, meant, offered[:1]), *self._worded_alike(code, title))
        return next((found for found in nearest if found in self._known), (offered or [code])[0])

    def _near(self, code: Code, meant: list[str], first: list[Code]) -> Iterator[Code]:
        yield from (self._by_icd10[icd10] for icd10 in meant if icd10 in self._by_icd10)
        for system, other in first:
            # A cohort may have categories alone; and the systems differ in which code is the unspecified one.
            yield system, other[:SHORTEST_CODE]
            plain = self._unspecified.get(other[:SHORTEST_CODE], ()) if _is_unspecified(code) else ()
            yield from (found for found in plain if ccs_categories(*found) == ccs_categories(system, other))

    def _worded_alike(self, code: Code, title: str | None) -> Iterator[Code]:
        """For a SNOMED title: known codes of the same targets, whose words include its own or the reverse."""
        if code[0] == "snomed" and title:
            words, kind = title_words(title), _kind(code, title)
            within = [(len(words ^ other), found) for found, other in self._worded if words <= other or other <= words]
            yield from (found for _, found in sorted(within) if words and _kind(found, title_of(*found)) == kind)

    @cached_property
    def _own(self) -> list[Code]:
        return sorted(code for code in self._known if code[0] == self._system)

    @cached_property
    def _by_icd10(self) -> dict[str, Code]:
        """Known codes by what they mean. One under an older code, as N18.32 is under N18.3, stands for that too."""
        meant = [(icd10, code) for code in reversed(self._own) for icd10 in in_icd10(code)]
        return {icd10[:-1]: code for icd10, code in meant if len(icd10) > SHORTEST_CODE + 1} | dict(meant)

    @cached_property
    def _unspecified(self) -> dict[str, list[Code]]:
        found: dict[str, list[Code]] = {}
        for code in sorted(filter(_is_unspecified, self._own), key=lambda code: len(title_of(*code) or "")):
            found.setdefault(code[1][:SHORTEST_CODE], []).append(code)
        return found

    @cached_property
    def _worded(self) -> list[tuple[Code, Stems]]:
        return [(code, words) for code in self._own if (words := title_words(title_of(*code) or ""))]


def for_the_prior(spelling: Code, code: Code, title: str | None) -> Code:
    """What is known goes by ICD codes, and an ICD code as written says more than its equivalent."""
    return in_icd(spelling, title) if code[0] == "snomed" else code


def title_for(spelling: Code, code: Code, title: str | None) -> str | None:
    return title if spelling == code else title_of(*spelling) or title


def _is_unspecified(code: Code) -> bool:
    return "unspecified" in (title_of(*code) or "").lower()


def _kind(code: Code, title: str | None) -> tuple[object, ...]:
    return status_of(*code, title), *(target.matches(*code, title) is True for target in built_in_targets())

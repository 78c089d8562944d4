"""A record with its links: what it shows of a patient, and what it surely does not."""

from collections.abc import Mapping
from functools import cached_property

from kgtrace.cohort.codes import SHORTEST_CODE, table_system, title_of
from kgtrace.cohort.lab_tests import phenotype_of
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.measurements import link_of_measurement
from kgtrace.linking.titles import affirmed
from kgtrace.linking.words import Stems, stems
from kgtrace.schema import Coding, Event, Link, Node, Record

Links = Mapping[tuple[Coding, str], Link]
_ROUGH = ("site", "icd-parent")


class Chart:
    def __init__(self, record: Record, links: Links, lexicon: Lexicon) -> None:
        self.record, self._lexicon = record, lexicon
        self.entries: list[tuple[Event, Link]] = [
            (event, link_of_measurement(event, lexicon) if event.measured else links[event.system, event.code])
            for event in record.events
        ]
        self.codes = [(diagnosis.system, diagnosis.code) for diagnosis in record.events]
        self.titles = {(diagnosis.system, diagnosis.code): diagnosis.title for diagnosis in record.events}
        self._mentioned: dict[Stems, bool] = {}
        self._own = [(diagnosis, link) for diagnosis, link in self.entries if link.status != "family-history"]

    def find(self, system: Coding, code: str) -> tuple[Event, Link] | None:
        return self._by_code.get((system, code))

    @cached_property
    def _by_code(self) -> dict[tuple[Coding, str], tuple[Event, Link]]:
        return dict(zip(self.codes, self.entries, strict=True))

    @cached_property
    def _nodes(self) -> set[str]:
        return {node.id for _, link in self._own for node in link.nodes}

    @cached_property
    def _wordings(self) -> set[Stems]:
        """For each code, the words of its titles and of its nodes' names."""
        found = set()
        for diagnosis, link in self._own:
            titles = (diagnosis.title, title_of(diagnosis.system, diagnosis.code))
            if diagnosis.measured:
                # A test's name is no finding. Only an abnormal value is.
                phenotype = phenotype_of(diagnosis.system, diagnosis.code, diagnosis.measured.level)
                titles = (phenotype.name if phenotype else None, None)
            parts = [*(stems(affirmed(title or "")) for title in titles), *(stems(node.name) for node in link.nodes)]
            found.add(frozenset[str]().union(*parts))
        return found

    def mentions(self, name: Stems) -> bool:
        """Whether one of the patient's own codes says all that this name says."""
        if name not in self._mentioned:
            self._mentioned[name] = any(name <= wording for wording in self._wordings)
        return self._mentioned[name]

    def has(self, node: Node) -> bool:
        return node.id in self._nodes or self.mentions(stems(node.name))

    def surely_lacks(self, node: Node) -> bool:
        """Whether "not coded" is safe to say: no child code, near term or unlinked code could be this."""
        if self.has(node) or not self._nodes.isdisjoint(self._lexicon.relatives(node)):
            return False
        categories = {(system, code[:SHORTEST_CODE]) for system, code in self._lexicon.codes_for(node)}
        return self._categories.isdisjoint(categories) and self._unlinked <= {system for system, _ in categories}

    @cached_property
    def _categories(self) -> set[tuple[Coding, str]]:
        return {(table_system(diagnosis.system), diagnosis.code[:SHORTEST_CODE]) for diagnosis, _ in self._own}

    @cached_property
    def _unlinked(self) -> set[Coding]:
        """The systems in which some illness has no node, or only one that could hide anything."""
        present = ((diagnosis, link) for diagnosis, link in self._own if link.status == "current")
        return {table_system(d.system) for d, link in present if not link.node or link.method in _ROUGH}

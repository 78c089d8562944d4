"""A graph's diseases and phenotypes by their words, and the ICD codes that name them."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from kgtrace.cohort.codes import table_version, title_of, titles
from kgtrace.files.cache import cached_json, quick_digest, text_digest
from kgtrace.graph.curies import CATEGORY
from kgtrace.graph.relations import CONDITION_TYPES, kind_of, names_common_conditions
from kgtrace.graph.store import Graph
from kgtrace.linking.titles import status_of, tidy
from kgtrace.linking.words import Stems, plain_name, stems
from kgtrace.schema import Node, System

_RULES = ("lexicon.py", "names.py", "terms.py", "titles.py", "vocabulary.yaml", "words.py")
_LONGEST_NAMING_CODE = 5
_MOSTLY = 0.8
_ILLNESS = re.compile(r"(?i)\b(disease|disorder|condition)s?\b")


class Lexicon:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        conditions = graph.table.with_row_index("number").filter(
            pl.col("type").is_in(CONDITION_TYPES), ~pl.col("name").str.starts_with("obsolete")
        )
        # A category has a code's very title, and would take the code from the disease that has all the other edges.
        diseases = conditions.filter(
            ~(pl.col("id").str.starts_with(f"{CATEGORY}:") & pl.col("xrefs").list.contains(pl.col("id")))
        )
        conditions = diseases if len(diseases) >= _MOSTLY * len(conditions) else conditions
        self.numbers: list[int] = conditions["number"].to_list()
        self.names: list[str] = [plain_name(name) for name in conditions["name"]]
        self._is_disease = conditions["type"] == "disease"
        self._is_category = conditions["id"].str.starts_with(f"{CATEGORY}:")
        self._relatives: dict[str, set[str]] = {}

    @cached_property
    def _by_stems(self) -> dict[str, list[int]]:
        inputs = [self.graph.digest, *self.names, *(synonym for _, synonym in self._synonyms)]
        index: dict[str, list[int]] = cached_index("stems", inputs, self._index_stems)
        return index

    @cached_property
    def _synonyms(self) -> list[tuple[int, str]]:
        """The atlas's synonyms were chosen to serve as names. An ontology's are too loose for that."""
        listed = self.graph.table["synonyms"]
        return [(number, name) for number in self.numbers for name in listed[number]] if self.graph.is_atlas else []

    def _index_stems(self) -> dict[str, list[int]]:
        # Of two nodes with one name, an ICD category comes last. Then the disease is preferred, then more edges.
        ranks = zip(self._is_category, ~self._is_disease, (-self.graph.degrees[self.numbers]).tolist(), strict=True)
        rank_of = dict(zip(self.numbers, ranks, strict=True))
        index = defaultdict[str, list[int]](list)
        names = [*zip(self.numbers, self.names, strict=True), *self._synonyms]
        for number, name in sorted(names, key=lambda entry: (rank_of[entry[0]], entry[0])):
            if (key := stems(name)) and number not in index[_spelled(key)]:
                index[_spelled(key)].append(number)
        return index

    @cached_property
    def by_id(self) -> dict[str, int]:
        """Each condition's number, in the order of `numbers`."""
        return dict(zip(self.graph.table["id"].gather(self.numbers), self.numbers, strict=True))

    def named(self, key: Stems) -> list[Node]:
        """The nodes whose name has exactly these stems, the best first."""
        return [self.graph.at(number) for number in self._by_stems.get(_spelled(key), ())]

    def best_named(self, text: str) -> Node | None:
        return next(iter(self.named(stems(text))), None) if self.names_one(text) else None

    def twins(self, node: Node) -> list[Node]:
        """The node, then others of the same name: PrimeKG has many conditions as disease and as phenotype."""
        return [node, *(twin for twin in self.named(stems(node.name)) if twin != node)]

    def names_one(self, text: str) -> bool:
        """Whether words name a condition in the graph, or in ICD, which has those that a small graph lacks."""
        key = stems(text)
        if len(key) > 1 or _ILLNESS.search(text):
            return _spelled(key) in self._by_stems or _spelled(key) in self._codes
        # Stems drop "disease", and "kidney" alone is no illness.
        return any(not _ILLNESS.search(node.name) for node in self.named(key)) or text.lower() in self._bare_titles

    def relatives(self, node: Node) -> set[str]:
        """The ids of a node's twins, and of their parents and children."""
        if node.id not in self._relatives:
            graph, twins = self.graph, self.twins(node)
            kin = np.array([kind_of(edge.relation) in ("hierarchy", "subtype") for edge in graph.edge_kinds])
            near = graph.around(np.array([graph.number(twin) for twin in twins]), kin)[1].tolist()
            self._relatives[node.id] = {other.id for other in (*twins, *map(graph.at, near))}
        return self._relatives[node.id]

    @cached_property
    def _bare_titles(self) -> set[str]:
        """The ICD titles of one word."""
        codes = (code for name, codes in self._codes.items() if " " not in name for code in codes)
        return {tidy(title_of(*code) or "").lower().removesuffix(" mellitus") for code in codes}

    @cached_property
    def words_of_titles(self) -> set[str]:
        """The stems in ICD's titles, but for those of poisonings, which name drugs."""
        return {word for title in self._codes if "poisoning" not in title for word in title.split()}

    def codes_for(self, node: Node) -> list[tuple[System, str]]:
        """The ICD codes whose title is this node's name."""
        return self.codes_named(node.name)

    def codes_named(self, name: str) -> list[tuple[System, str]]:
        return [(system, code) for system, code in self._codes.get(_spelled(stems(name)), ())]

    def is_everyday(self, node: Node) -> bool:
        return bool(self.familiarity(node) or self.codes_for(node))

    def familiarity(self, node: Node) -> float:
        """How often clinicians meet a condition. A graph has no prevalence, so mentions on drug labels stand in."""
        twins = np.array([self.graph.number(twin) for twin in self.twins(node)])
        counted = np.array([names_common_conditions(edge.relation) for edge in self.graph.edge_kinds], bool)
        return math.log1p(len(self.graph.around(twins, counted & ~self.graph.tabulated)[0]))

    @cached_property
    def _codes(self) -> dict[str, list[tuple[System, str]]]:
        index: dict[str, list[tuple[System, str]]] = cached_index("titles", [table_version()], _index_titles)
        return index


def cached_index(kind: str, inputs: Sequence[str], compute: Callable[[], object]) -> Any:
    """An index of names by their words. It is made again when the inputs, or the rules for reading words, change."""
    rules = (quick_digest(Path(__file__).with_name(name)) for name in _RULES)
    return cached_json(kind, text_digest(*rules, *inputs)[:24], compute)


def _spelled(key: Stems) -> str:
    return " ".join(sorted(key))


def _index_titles() -> dict[str, list[tuple[System, str]]]:
    index = defaultdict(list)
    systems: tuple[System, ...] = ("icd9", "icd10")
    for system in systems:
        for code, title in titles(system).items():
            if len(code) <= _LONGEST_NAMING_CODE and status_of(system, code, title) == "current":
                index[_spelled(stems(tidy(title)))].append((system, code))
    return index

"""The nodes of some graphs that have an effect or an incidence, with the codes that each stands for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from kgtrace.cohort.codes import SHORTEST_CODE, clean_code
from kgtrace.cohort.equivalents import images_of
from kgtrace.cohort.source import Code
from kgtrace.epidemiology.code_sets import outermost
from kgtrace.graph.contents import INCIDENCE
from kgtrace.graph.effects import effect_table
from kgtrace.graph.incidence import read_incidence
from kgtrace.graph.store import Graph
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.words import Stems, stems
from kgtrace.schema import Coding, Incidence, Node

_SYSTEMS: dict[str, Coding] = {"ICD10": "icd10", "ICD10CM": "icd10", "ICD10WHO": "icd10who", "ICD9CM": "icd9"}


@dataclass(frozen=True)
class Condition:
    node: Node
    graph: Graph
    prefixes: list[str]
    incidence: list[Incidence]

    @property
    def is_category(self) -> bool:
        """Of ICD, and so a heading for coders, which need not be one illness."""
        return self.node.id.partition(":")[0] in _SYSTEMS


def read_conditions(graphs: Sequence[Graph], left_out: Iterable[str] = ()) -> tuple[list[Condition], pl.DataFrame]:
    """With the effects among them, whose `subject` and `object` are places in the list.

    Of a source that several graphs have, the first graph's version counts. A node with no code among its cross
    references takes those of the condition, or else of the ICD title, that has its name.
    """
    conditions: list[Condition] = []
    tables, seen = [], set(left_out)
    for graph in graphs:
        effects = effect_table(graph).filter("directed", ~pl.col("source").is_in(seen))
        with_rates = graph.table[INCIDENCE].is_not_null().arg_true().to_numpy()
        numbers = np.unique(np.concatenate([effects["subject"], effects["object"], with_rates]).astype(int))
        rows = graph.table["id", "name", "type", "xrefs", INCIDENCE][numbers].iter_rows()
        found = [
            Condition(
                Node(id=node_id, name=name, type=kind),
                graph,
                outermost(image for code in _codes([node_id, *xrefs]) for image in images_of(code)),
                [each for each in read_incidence(rates) if each.source not in seen],
            )
            for node_id, name, kind, xrefs, rates in rows
        ]
        places = {end: len(conditions) + np.searchsorted(numbers, effects[end]) for end in ("subject", "object")}
        tables.append(effects.with_columns(**places))
        seen |= {*effects["source"].unique(), *(each.source for c in found for each in c.incidence)}
        conditions += found
    _code_by_name(conditions)
    return conditions, pl.concat(tables)


def _codes(xrefs: Sequence[str]) -> Iterator[Code]:
    for vocabulary, _, code in (xref.partition(":") for xref in xrefs):
        if vocabulary in _SYSTEMS and "-" not in code and len(code) >= SHORTEST_CODE:
            yield _SYSTEMS[vocabulary], clean_code(code)


def _code_by_name(conditions: Sequence[Condition]) -> None:
    if uncoded := [condition for condition in conditions if not condition.prefixes]:
        named: dict[Stems, list[str]] = {}
        for condition in sorted((c for c in conditions if c.prefixes), key=lambda c: c.is_category):
            named.setdefault(stems(condition.node.name), condition.prefixes)
        titled = Lexicon(uncoded[0].graph).codes_for
        for condition in uncoded:
            by_title = (image for code in titled(condition.node) for image in images_of(code))
            condition.prefixes.extend(named.get(stems(condition.node.name)) or outermost(by_title))

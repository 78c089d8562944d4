"""What mining found, as a graph's nodes and edges."""

import json
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from kgtrace.cohort.codes import dotted, title_of
from kgtrace.cohort.source import Code
from kgtrace.epidemiology.mining import Mined
from kgtrace.epidemiology.provenance import MINED_FROM
from kgtrace.graph.contents import Contents
from kgtrace.graph.effects import NodeRow, category_node, contents_of
from kgtrace.linking.words import in_sentence
from kgtrace.schema import Incidence


def mined_contents(found: Sequence[Mined], source: str, stamp: str) -> Contents:
    """Names come from the code tables, since a cohort's own titles are free text."""
    incidence = {mined.category: mined.incidence for mined in found if mined.incidence}
    pairs = [(earlier, mined.category, effect) for mined in found for earlier, effect in mined.after.items()]
    named = {*incidence, *(category for pair in pairs for category in pair[:2])}
    nodes = {category: _node(category, incidence.get(category)) for category in named}
    edges = [(nodes[earlier].id, nodes[later].id, source, effect) for earlier, later, effect in pairs]
    contents = contents_of(nodes.values(), edges)
    stamped = (
        json.dumps(json.loads(said) | {MINED_FROM: stamp}, sort_keys=True) for said in contents.claims["attributes"]
    )
    return replace(contents, claims=contents.claims.with_columns(attributes=pl.Series(list(stamped))))


def _node(category: Code, incidence: Incidence | None) -> NodeRow:
    system, code = category
    name = in_sentence(title_of(system, code) or title_of("icd10who", code) or code)
    rates = (incidence,) if incidence else ()
    if system == "icd9":
        return NodeRow(f"ICD9CM:{dotted(system, code)}", name, incidence=rates)
    return category_node(dotted(system, code), name, rates)

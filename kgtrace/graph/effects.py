"""Who gets a disease after which: a graph's effects as one table, and a graph made of effects."""

import json
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from kgtrace.graph.contents import CLAIMS, EDGES, INCIDENCE, NODES, Contents
from kgtrace.graph.curies import CATEGORY
from kgtrace.graph.effect_columns import effects_of, to_attributes
from kgtrace.graph.incidence import incidence_text
from kgtrace.graph.relations import reading_of
from kgtrace.graph.store import Graph
from kgtrace.schema import Direction, Effect, Incidence

RELATIONS: dict[Direction, str] = {
    "raises": "associated_with_increased_likelihood_of",
    "lowers": "associated_with_decreased_likelihood_of",
    "neutral": "precedes",
}


class NodeRow(NamedTuple):
    id: str
    name: str
    type: str = "disease"
    synonyms: tuple[str, ...] = ()
    xrefs: tuple[str, ...] = ()
    incidence: tuple[Incidence, ...] = ()


def category_id(code: str) -> str:
    return f"{CATEGORY}:{code}"


def category_node(code: str, name: str, incidence: Iterable[Incidence] = ()) -> NodeRow:
    """The node of an ICD-10 category, such as I50. A merge fuses it with no node of another id."""
    return NodeRow(category_id(code), name, xrefs=(category_id(code),), incidence=tuple(incidence))


def contents_of(nodes: Iterable[NodeRow], edges: Iterable[tuple[str, str, str, Effect]]) -> Contents:
    """An edge is the id of the earlier condition, that of the later one, the source and the effect."""
    claims = (
        (earlier, later, RELATIONS[effect.direction], source, True, json.dumps(to_attributes(effect), sort_keys=True))
        for earlier, later, source, effect in edges
    )
    return contents_of_rows(nodes, pl.DataFrame(list(claims), {"x": pl.String, "y": pl.String, **CLAIMS}, orient="row"))


def contents_of_rows(nodes: Iterable[NodeRow], rows: pl.DataFrame) -> Contents:
    """`rows` has a row an edge: the ids `x` and `y`, and the columns of a claim."""
    listed = [(*n[:3], list(n.synonyms), list(n.xrefs), incidence_text(n.incidence)) for n in nodes]
    table = pl.DataFrame(listed, {**NODES, INCIDENCE: pl.String}, orient="row").sort("id")
    numbers = {node_id: number for number, node_id in enumerate(table["id"])}
    return Contents.from_rows(table, rows.with_columns(pl.col("x", "y").replace_strict(numbers, return_dtype=pl.Int32)))


def effect_table(graph: Graph) -> pl.DataFrame:
    """A row for each edge with an effect: `subject`, `object`, `relation`, `source`, `directed` and `Effect`'s fields.

    The ends are node numbers, the earlier condition first. An inverse relation is turned round and named as
    its opposite, so `caused_by` is `causes`. Where an edge is not `directed`, their order means nothing.
    """
    kinds = [kind for kind, origin in enumerate(graph.origins) if origin]
    whole = graph.store.contents(kinds) if kinds else Contents(graph.table, EDGES.to_frame(), CLAIMS.to_frame())
    effects = effects_of(whole.claims)
    said = whole.claims.drop("attributes")[effects["claim"]].hstack(effects.cast({"claim": pl.Int32}))
    rows = whole.edges.join(said, on="claim", maintain_order="left").cast({"x": pl.Int64, "y": pl.Int64})
    inverses = {name: reading_of(name)[0] for name in said["relation"].unique() if reading_of(name)[1]}
    turned = pl.col("relation").is_in(list(inverses))
    return rows.select(
        pl.when(turned).then("y").otherwise("x").alias("subject"),
        pl.when(turned).then("x").otherwise("y").alias("object"),
        pl.col("relation").replace(inverses),
        pl.exclude("x", "y", "claim", "relation"),
    )

"""What readers, writers and stores hand to each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray
from pydantic import Field

from kgtrace.errors import InputError
from kgtrace.graph.effect_columns import effects_of
from kgtrace.schema import Edge, Frozen, Origin

GRAPH_FORMAT = 2
# A graph without effects or incidence is still written in the first format, which every release reads.
PLAIN_FORMAT = 1
Numbers = NDArray[np.int64]
NO_ATTRIBUTES = "{}"
NODES = pl.Schema(
    {
        "id": pl.String(),
        "name": pl.String(),
        "type": pl.String(),
        "synonyms": pl.List(pl.String),
        "xrefs": pl.List(pl.String),
    }
)
INCIDENCE = "incidence"
CLAIMS = pl.Schema({"relation": pl.String, "source": pl.String, "directed": pl.Boolean, "attributes": pl.String})
EDGES = pl.Schema({"x": pl.Int32, "y": pl.Int32, "claim": pl.Int32})


@dataclass(frozen=True)
class Contents:
    """A whole graph as three tables. An edge gives two rows of `nodes` and one of `claims`.

    A claim is all that an edge says besides its ends, with the attributes as JSON. Millions of edges
    share a few. `listed_both_ways` is set where the file should have had each undirected edge twice.
    `nodes` has the columns of `NODES`, then `INCIDENCE` as JSON, which is null where it is not given.
    """

    nodes: pl.DataFrame
    edges: pl.DataFrame
    claims: pl.DataFrame
    listed_both_ways: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "nodes", with_incidence(self.nodes))

    @classmethod
    def from_rows(cls, nodes: pl.DataFrame, rows: pl.DataFrame) -> "Contents":
        """`rows` has a row an edge: `x`, `y` and the columns of a claim."""
        claims = rows.select(CLAIMS.names()).unique(maintain_order=True)
        edges = rows.join(claims.with_row_index("claim"), on=CLAIMS.names()).select(EDGES.names())
        return cls(nodes, edges.cast(EDGES), claims)


def with_incidence(nodes: pl.DataFrame) -> pl.DataFrame:
    return nodes if INCIDENCE in nodes.columns else nodes.with_columns(pl.lit(None, pl.String).alias(INCIDENCE))


def with_origins(claims: pl.DataFrame) -> pl.DataFrame:
    """Adds `origin`: that of each claim's effect, or null."""
    origins = effects_of(claims).select("claim", "origin")
    return claims.with_row_index("claim").join(origins, on="claim", how="left", maintain_order="left").drop("claim")


class Relation(Frozen):
    """The edges of one relation from one source. Either all have an effect, of this `origin`, or none has."""

    relation: str
    source: str
    directed: bool
    edges: int
    origin: Origin | None = Field(default=None, exclude_if=lambda origin: origin is None)


class Description(Frozen):
    """The content of `graph.json`. `warning` is shown whenever the graph is opened."""

    format: int = PLAIN_FORMAT
    digest: str
    nodes: int
    relations: tuple[Relation, ...]
    warning: str | None = None

    @property
    def edges(self) -> int:
        return sum(relation.edges for relation in self.relations)

    def edge_kinds(self) -> list[Edge]:
        """A directed relation is two kinds: walked forwards, then walked backwards."""
        return [
            Edge(relation=relation.relation, source=relation.source, forward=forward)
            for relation in self.relations
            for forward in ((True, False) if relation.directed else (None,))
        ]

    def origins(self) -> list[Origin | None]:
        """For each of `edge_kinds`, where its edges' effects come from."""
        return [relation.origin for relation in self.relations for _ in range(1 + relation.directed)]

    def kinds_of(self, claims: pl.DataFrame) -> Numbers:
        """For each claim, its place in `edge_kinds` when it is walked forwards."""
        kinds = [(e.relation, e.source, e.forward is not None, e.forward is False) for e in self.edge_kinds()]
        table = pl.DataFrame(kinds, {**dict(list(CLAIMS.items())[:3]), "back": pl.Boolean}, orient="row")
        keys = ["relation", "source", "directed"]
        # Reading the claims' effects is slow, and is needed only where their origin alone tells two kinds apart.
        if table.is_duplicated().any():
            table = table.with_columns(origin=pl.Series(self.origins(), dtype=pl.String))
            claims, keys = with_origins(claims), [*keys, "origin"]
        forwards = table.with_row_index("kind").filter(~pl.col("back"))
        found = claims.join(forwards, on=keys, how="left", nulls_equal=True, maintain_order="left")
        return found["kind"].to_numpy().astype(np.int64)


class _Version(Frozen):
    format: int


def read_description(text: str | bytes, place: str) -> Description:
    """Raises ValueError if the text is damaged."""
    version = _Version.model_validate_json(text).format
    if version > GRAPH_FORMAT:
        raise InputError(
            f"{place} holds a graph in format {version}, and this kgtrace reads up to {GRAPH_FORMAT}. Upgrade kgtrace."
        )
    return Description.model_validate_json(text)


class Store(Protocol):
    """Where a graph's edges lie. A node is known by its number, its row in `table`, which is sorted by id."""

    description: Description
    table: pl.DataFrame
    degrees: Numbers
    host: str | None

    def edges_from(self, numbers: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """Every edge at these nodes: at which (an index), its other end, and its kind. Sorted by the first two."""

    def between(self, start: int, end: int) -> list[tuple[int, str]]:
        """The kind, as seen from `start`, and the attributes of each edge that joins two nodes."""

    def contents(self, kinds: Sequence[int] | None = None) -> Contents:
        """Each edge, or each of these kinds, once: from its subject if it is directed, else from its lower number."""

    def close(self) -> None: ...


def spans(starts: Numbers, counts: Numbers) -> tuple[Numbers, Numbers]:
    """The runs `starts[i]` to `starts[i] + counts[i]`, end to end: each place's `i`, and the place."""
    which = np.arange(len(starts)).repeat(counts)
    return which, (starts + counts - counts.cumsum()).repeat(counts) + np.arange(len(which))


def distinct(values: Numbers) -> Numbers:
    """Sorts `values` in place. Several times as fast as `np.unique`, which hashes first."""
    values.sort()
    first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=first[1:])
    return values if first.all() else values[first]

"""A graph in a Neo4j server. The nodes are read at the start, and the edges as they are needed.

Every query is a constant with parameters, and is bounded by the nodes that it names and by a timeout.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import polars as pl

from kgtrace.errors import InputError
from kgtrace.graph.bolt import Connection
from kgtrace.graph.contents import CLAIMS, INCIDENCE, NODES, Contents, Description, Numbers, distinct, read_description

NODES_A_QUERY = 10_000
_EDGES_A_QUERY = 100_000
_LOAD = "`kgtrace graph export --graph G --out bolt://...`"
_MARK = "MATCH (g:KgtraceGraph) RETURN g.description, g.complete LIMIT 1"
_COUNTS = """RETURN COUNT { MATCH (n) }, COUNT { MATCH (n:KgtraceNode) }, COUNT { MATCH ()-[r]->() }"""
_NODES = """
MATCH (n:KgtraceNode) WHERE $first <= n.number < $first + $count
WITH n ORDER BY n.number
RETURN collect(n.id), collect(n.name), collect(n.type), collect(n.synonyms), collect(n.xrefs),
    collect(coalesce(n[$incidence], '')), collect(COUNT { (n)--() })
"""
_AROUND = """
UNWIND $numbers AS number
MATCH (a:KgtraceNode {number: number})-[r]-(b)
RETURN number, collect(b.number), collect(r.kind + CASE WHEN r.directed AND endNode(r) = a THEN 1 ELSE 0 END)
"""
_BETWEEN = """
MATCH (a:KgtraceNode {number: $start}), (b:KgtraceNode {number: $end})
MATCH (a)-[r]-(b)
RETURN r.kind + CASE WHEN r.directed AND endNode(r) = a THEN 1 ELSE 0 END, r.attributes
"""
_LEAVING = """
UNWIND $numbers AS number
MATCH (a:KgtraceNode {number: number})-[r]->(b) WHERE $kinds IS NULL OR r.kind IN $kinds
RETURN collect(number), collect(b.number), collect(type(r)), collect(r.source), collect(r.directed),
    collect(r.attributes)
"""


class Holdings:
    """What a database holds. `description` is None unless kgtrace has loaded a graph into it, or begun to."""

    def __init__(self, connection: Connection) -> None:
        self.description: Description | None = None
        self._complete = False
        for text, self._complete in connection.read(_MARK):
            try:
                self.description = read_description(text or "", connection.url)
            except ValueError as error:
                raise InputError(
                    f"The KgtraceGraph node at {connection.url} is damaged. Empty the database."
                ) from error
        [[self.nodes, self._own_nodes, self._edges]] = connection.read(_COUNTS)
        self.foreign_nodes = self.nodes - self._own_nodes - (self.description is not None)

    @property
    def fault(self) -> str | None:
        if not self.description:
            return f"holds no graph of kgtrace's. Load one into an empty database with {_LOAD}."
        if not self._complete:
            return f"holds a graph whose loading did not finish. Load it again with {_LOAD} and --replace."
        if (self._own_nodes, self._edges) != (self.description.nodes, self.description.edges):
            return (
                "has gained or lost nodes or edges since kgtrace loaded it. Add edges with `kgtrace graph merge`, "
                f"then load the result with {_LOAD} and --replace."
            )
        return None


class Neo4jStore:
    def __init__(self, url: str) -> None:
        self._connection = Connection(url)
        self.host: str | None = self._connection.host
        held = Holdings(self._connection)
        if held.fault or not held.description:
            raise InputError(f"Neo4j at {url} {held.fault}")
        self.description = held.description
        schema = {**NODES, INCIDENCE: pl.String(), "degree": pl.Int64()}
        pages = (
            self._connection.read(_NODES, first=first, count=NODES_A_QUERY, incidence=INCIDENCE)[0]
            for first in range(0, self.description.nodes, NODES_A_QUERY)
        )
        table = pl.concat(pl.DataFrame(page, schema, orient="col") for page in pages).rechunk()
        self.table = table.drop("degree").with_columns(pl.col(INCIDENCE).replace("", None))
        self.degrees = table["degree"].to_numpy()
        self._around: dict[int, Numbers] = {}
        self._between = lru_cache(maxsize=1 << 16)(self._ask_between)

    def edges_from(self, numbers: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        unread = np.array([number for number in numbers.tolist() if number not in self._around], np.int64)
        for batch in self._batches(distinct(unread)):
            found = {number: edges for number, *edges in self._connection.read(_AROUND, numbers=batch)}
            for number in batch:
                ends, kinds = found.get(number, ([], []))
                if not len(ends) == len(kinds) == self.degrees[number]:
                    raise InputError(f"The graph at {self._connection.url} changed while it was in use. Run again.")
                self._around[number] = np.array([ends, kinds], np.int64)[:, np.argsort(ends)]
        ends, kinds = np.hstack([np.empty((2, 0), np.int64), *(self._around[number] for number in numbers.tolist())])
        return np.repeat(np.arange(len(numbers)), self.degrees[numbers]), ends, kinds

    def between(self, start: int, end: int) -> list[tuple[int, str]]:
        return self._between(start, end)

    def _ask_between(self, start: int, end: int) -> list[tuple[int, str]]:
        return [(kind, attributes) for kind, attributes in self._connection.read(_BETWEEN, start=start, end=end)]

    def contents(self, kinds: Sequence[int] | None = None) -> Contents:
        schema = {"x": pl.Int32(), "y": pl.Int32(), **CLAIMS}
        batches = self._batches(np.arange(len(self.table)))
        pages = (self._connection.read(_LEAVING, numbers=batch, kinds=kinds)[0] for batch in batches)
        return Contents.from_rows(self.table, pl.concat(pl.DataFrame(page, schema, orient="col") for page in pages))

    def close(self) -> None:
        self._connection.close()

    def _batches(self, numbers: Numbers) -> Iterator[list[int]]:
        """Split so that each reply is of bounded size, but for a single hub."""
        sizes = np.cumsum(self.degrees[numbers] + _EDGES_A_QUERY // NODES_A_QUERY) // _EDGES_A_QUERY
        for batch in np.split(numbers, np.flatnonzero(np.diff(sizes)) + 1):
            if len(batch):
                yield batch.tolist()

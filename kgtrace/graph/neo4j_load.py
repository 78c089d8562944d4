"""Loads a graph into a Neo4j server, in batches."""

import re
from typing import LiteralString

import polars as pl

from kgtrace.errors import InputError
from kgtrace.files.progress import note, progress_bar
from kgtrace.graph.biolink import category_of
from kgtrace.graph.bolt import Connection
from kgtrace.graph.contents import Store
from kgtrace.graph.neo4j_store import NODES_A_QUERY, Holdings

# From this version, a label or a relationship's type can be a parameter.
_OLDEST_SERVER = (5, 26)
_EDGES_A_BATCH = 20_000
_VERSION = "CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions[0]"
_SCHEMA: tuple[LiteralString, ...] = (
    "CREATE CONSTRAINT kgtrace_graph IF NOT EXISTS FOR (g:KgtraceGraph) REQUIRE g.only IS UNIQUE",
    "CREATE CONSTRAINT kgtrace_number IF NOT EXISTS FOR (n:KgtraceNode) REQUIRE n.number IS UNIQUE",
    "CREATE CONSTRAINT kgtrace_id IF NOT EXISTS FOR (n:KgtraceNode) REQUIRE n.id IS UNIQUE",
)
_BEGIN = "CREATE (:KgtraceGraph {only: true, complete: false, description: $description})"
_SET_COMPLETE = "MATCH (g:KgtraceGraph) SET g.complete = $complete"
_NODES = """
UNWIND $rows AS row
CREATE (:KgtraceNode:$(row[7]) {number: row[0], id: row[1], name: row[2], type: row[3], synonyms: row[4],
    xrefs: row[5], incidence: row[6]})
"""
_EDGES = """
UNWIND range(0, size($x) - 1) AS i
MATCH (a:KgtraceNode {number: $x[i]})
MATCH (b:KgtraceNode {number: $y[i]})
WITH a, b, $claims[$claim[i]] AS claim
CREATE (a)-[:$(claim[0]) {source: claim[1], directed: claim[2], attributes: claim[3], kind: claim[4]}]->(b)
"""
_DELETIONS: tuple[LiteralString, ...] = (
    "MATCH (:KgtraceNode)-[r]->() WITH r LIMIT $count DELETE r RETURN count(*)",
    "MATCH (n:KgtraceNode) WITH n LIMIT $count DETACH DELETE n RETURN count(*)",
    "MATCH (g:KgtraceGraph) WITH g LIMIT $count DETACH DELETE g RETURN count(*)",
)


def load_into_neo4j(store: Store, url: str, *, replace: bool = False) -> None:
    """The database must be empty or, with `replace`, hold nothing but a graph that kgtrace loaded."""
    connection = Connection(url)
    try:
        [[version]] = connection.read(_VERSION)
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_SERVER:
            raise InputError(f"Neo4j at {url} is version {version}. kgtrace needs 5.26 or later.")
        held = Holdings(connection)
        if held.foreign_nodes or (held.nodes and not held.description):
            raise InputError(
                f"Neo4j at {url} holds {held.foreign_nodes or held.nodes:,} nodes that kgtrace did not load, and is "
                "left as it is. Use an empty database; NEO4J_DATABASE in the environment names one."
            )
        if held.description and not replace:
            if held.fault or held.description != store.description:
                fault = held.fault or "holds another graph. Pass --replace to delete that one and load this."
                raise InputError(f"Neo4j at {url} {fault}")
            note("The database holds this graph already.")
            return
        _load(store, connection, clear=held.description is not None)
    finally:
        connection.close()


def _load(store: Store, connection: Connection, *, clear: bool) -> None:
    # Read before anything is deleted: the source may be this very database.
    contents = store.contents()
    claims = contents.claims.with_columns(kind=store.description.kinds_of(contents.claims))
    labels = {kind: category_of(kind).partition(":")[2] for kind in contents.nodes["type"].unique()}
    nodes = contents.nodes.with_row_index().with_columns(label=pl.col("type").replace_strict(labels))
    if clear:
        note("Deleting the graph that the database holds.")
        connection.write(_SET_COMPLETE, complete=False)
        for deletion in _DELETIONS:
            while connection.write(deletion, count=_EDGES_A_BATCH)[0][0]:
                pass
    for statement in _SCHEMA:
        connection.write(statement)
    # Of two loads at once, the constraint on this node stops the second.
    connection.write(_BEGIN, description=store.description.model_dump_json())
    with progress_bar() as progress:
        task = progress.add_task("Nodes and edges", total=len(nodes) + len(contents.edges))
        for batch in nodes.iter_slices(NODES_A_QUERY):
            connection.write(_NODES, rows=batch.rows())
            progress.advance(task, len(batch))
        for batch in contents.edges.iter_slices(_EDGES_A_BATCH):
            used = claims[batch["claim"].unique().sort()]
            columns = batch.with_columns(pl.col("claim").rank("dense") - 1).to_dict(as_series=False)
            connection.write(_EDGES, claims=used.rows(), **columns)
            progress.advance(task, len(batch))
    connection.write(_SET_COMPLETE, complete=True)

import json
import logging
import socket
import threading
from pathlib import Path

import pytest

import kgtrace
from kgtrace import KgtraceError
from kgtrace.graph import neo4j_load, neo4j_store
from kgtrace.graph.store import graph_for_patients
from tests.support.command import run
from tests.support.files import write_graph, write_patients
from tests.support.ports import free_port

EDGES = [("gout", "disease_disease", "arthritis"), ("d:Colchicine", "indication", "gout")]


def load(database, graph, *flags):
    return run("graph", "export", "--graph", graph, "--out", database.url, *flags)


def stats(url):
    return run("graph", "stats", "--graph", url, "--json")


def test_the_loaded_graph_reads_naturally_in_cypher(database):
    assert load(database, write_graph("kg.csv", EDGES)).code == 0
    query = "MATCH (d:Drug)-[r:indication]-(c:Disease) RETURN d.name, r.source, c.id"
    assert database.query(query) == [["Colchicine", "PrimeKG", "MONDO:0000001"]]


def test_small_batches_give_the_same_graph(database, starter_file, starter, monkeypatch):
    monkeypatch.setattr(neo4j_load, "_EDGES_A_BATCH", 50)
    monkeypatch.setattr(neo4j_store, "_EDGES_A_QUERY", 60)
    for module in (neo4j_load, neo4j_store):
        monkeypatch.setattr(module, "NODES_A_QUERY", 30)
    load(database, starter_file)
    ours, theirs = starter.store.contents(), kgtrace.load_graph(database.url).store.contents()
    rows = [sorted(c.edges.drop("claim").hstack(c.claims[c.edges["claim"]]).rows()) for c in (ours, theirs)]
    assert len(rows[0]) > 150
    assert (rows[0], ours.nodes.rows()) == (rows[1], theirs.nodes.rows())


@pytest.mark.parametrize("flags", [(), ("--replace",)])
def test_what_the_database_holds_of_its_own_is_never_touched(database, starter_file, flags):
    database.query("CREATE (:Patient {name: 'kept'})")
    refused = load(database, starter_file, *flags)
    assert (refused.code, "kgtrace did not load" in refused.err) == (2, True)
    assert database.query("MATCH (n) RETURN n.name") == [["kept"]]
    assert "holds no graph of kgtrace's" in stats(database.url).err


def test_another_graph_is_replaced_only_when_asked(database, starter_file):
    small = write_graph("kg.csv", EDGES)
    assert [load(database, graph).code for graph in (starter_file, starter_file, small)] == [0, 0, 2]
    assert json.loads(stats(database.url).out)["nodes"] > 3
    assert load(database, small, "--replace").code == 0
    assert database.query("MATCH (n:KgtraceNode) RETURN count(n)") == [[3]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("MATCH (g:KgtraceGraph) SET g.complete = false", "did not finish"),
        ("MATCH ()-[r:indication]->() DELETE r", "gained or lost"),
        ("""MATCH (g:KgtraceGraph) SET g.description = '{"format": 99}'""", "Upgrade kgtrace"),
    ],
)
def test_a_graph_that_is_not_as_it_was_loaded_is_refused(database, change, message):
    load(database, write_graph("kg.csv", EDGES))
    database.query(change)
    assert message in stats(database.url).err
    assert load(database, "kg.csv").code == 2


def test_a_wrong_or_missing_password_is_named_and_not_shown(database, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-secret")
    wrong = stats(database.url)
    assert (wrong.code, "refuses the password" in wrong.err, "not-the-secret" in wrong.err) == (2, True, False)
    monkeypatch.delenv("NEO4J_PASSWORD")
    assert "needs a password. Set NEO4J_PASSWORD" in stats(database.url).err


def test_the_password_reaches_no_file_or_log(database, starter_file, monkeypatch, caplog):
    monkeypatch.setenv("KGTRACE_CACHE", str(Path("cache").absolute()))
    caplog.set_level(logging.DEBUG, "neo4j")
    loaded = load(database, starter_file)
    patients = write_patients("p.csv", {"a": ["I10", "I10"]})
    done = run("trace", patients, "--graph", database.url, "--model", "none", "--out", "run", "--targets", "shock")
    assert (done.code, "RUN" in caplog.text) == (0, True)
    files = b"".join(file.read_bytes() for file in Path().rglob("*") if file.is_file())
    assert database.password not in f"{loaded} {done} {caplog.text} {files!r}"


@pytest.mark.parametrize("url", ["bolt://neo4j:hunter2@127.0.0.1:{}", "bolt://127.0.0.1:{}?password=hunter2"])
def test_a_password_in_the_address_is_refused_and_not_repeated(url, starter_file):
    url = url.format(free_port())
    for result in (stats(url), run("graph", "export", "--graph", starter_file, "--out", url, "--format", "kgx")):
        assert (result.code, "NEO4J_PASSWORD" in result.err, "hunter2" in result.err) == (2, True, False)


def test_a_port_without_neo4j_gets_a_clear_answer():
    assert "No Neo4j server answers" in stats(f"bolt://127.0.0.1:{free_port()}").err
    with socket.create_server(("127.0.0.1", 0)) as web:

        def answer():
            with web.accept()[0] as client:
                client.recv(100)
                client.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

        threading.Thread(target=answer, daemon=True).start()
        assert "No Neo4j server answers" in stats(f"bolt://127.0.0.1:{web.getsockname()[1]}").err


def test_patients_go_to_another_machine_only_if_it_is_named(monkeypatch, starter, synthetic_file):
    opened = []
    monkeypatch.setattr("kgtrace.graph.store.Neo4jStore", lambda url: opened.append(url) or starter.store)
    url = "bolt://graphs.invalid:7687"
    refused = run("trace", synthetic_file, "--graph", url, "--model", "none", "--out", "run")
    assert (refused.code, "--allow-remote graphs.invalid" in refused.err, opened) == (2, True, [])
    graph_for_patients(url, ["graphs.invalid"])
    assert opened == [url]
    monkeypatch.setattr(starter.store, "host", "graphs.invalid")
    with pytest.raises(KgtraceError, match="--allow-remote"):
        kgtrace.Toolbox(starter)

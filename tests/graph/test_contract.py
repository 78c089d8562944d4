"""What holds on every store. NetworkX is the oracle."""

import json
import random
from collections import Counter
from itertools import islice, pairwise, product
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import kgtrace
from kgtrace import KgtraceError
from kgtrace.graph.export import export_graph
from tests.support.command import run
from tests.support.files import built, write_kgx, write_patients

DIRECTED = {"biolink:causes": True, "biolink:related_to": False, "my:own": True}
AWKWARD = "x'}) DETACH DELETE (n) // `$a` <b>&amp; \\u0060 é"


@pytest.fixture(params=["arrays", "neo4j"])
def place_of(request):
    """Puts a graph into the store, and gives what --graph takes."""
    if request.param == "arrays":
        return str
    url = request.getfixturevalue("database").url
    return lambda graph: export_graph(str(graph), url, replace=True).out


def random_edges(seed):
    draw = random.Random(seed)
    size = draw.randint(8, 30)
    names = [f"n{number}" for number in range(size)]
    # Some nodes are hubs, so that the search takes turns between its two sides.
    ends = (draw.choices(names, [1 / (1 + n) ** (seed % 2) for n in range(size)], k=2) for _ in range(size * 3 // 2))
    cells = (list(DIRECTED), ["", "a", "b"])
    return [(x, draw.choice(cells[0]), y, "", "mine", draw.choice(cells[1])) for x, y in ends if x != y]


@pytest.mark.parametrize("seed", range(8))
def test_random_graphs_answer_as_networkx_does(place_of, seed):
    edges = random_edges(seed)
    oracle = nx.Graph((x, y) for x, _, y, *_ in edges)
    seen = {(x, y, r, DIRECTED[r] or None, note) for x, r, y, _, _, note in edges}
    seen |= {(y, x, r, forward and False, note) for x, y, r, forward, note in seen}
    with kgtrace.load_graph(place_of(built(write_kgx("kgx", edges)))) as graph:
        nodes = [graph.at(number) for number in range(len(graph))]
        assert sorted(node.name for node in nodes) == sorted(oracle)
        assert {node.name: graph.degrees[graph.number(node)] for node in nodes} == Counter(x for x, *_ in seen)
        found = [
            (a.name, b.name, edge.relation, edge.forward, edge.attributes.get("publications", ""))
            for a, b in [*product(nodes[:4], nodes), *product(nodes[4:], nodes)]
            if a in nodes[:4] or oracle.has_edge(a.name, b.name)
            for edge in graph.edges_between(a, b)
        ]
        assert Counter(found) == Counter(seen)
        causes = np.array([(edge.relation, edge.forward) == ("biolink:causes", True) for edge in graph.edge_kinds])
        around = [
            (nodes[a].name, nodes[b].name) for a, b in zip(*graph.around(np.arange(len(graph)), causes), strict=True)
        ]
        assert sorted(around) == sorted({(x, y) for x, r, y, *_ in edges if r == "biolink:causes"})
        for target, max_hops in product(nodes[::3], (2, 9)):
            for source in nodes:
                joined = nx.has_path(oracle, source.name, target.name)
                expected = nx.all_shortest_paths(oracle, source.name, target.name) if joined else []
                paths = [[node.name for node in p.nodes] for p in graph.shortest_paths(source.id, target.id, max_hops)]
                assert sorted(paths) == sorted(path for path in expected if len(path) <= max_hops + 1)


def test_billions_of_paths_are_counted_and_not_made(place_of):
    layers = [["start"], *([f"n{layer}-{n}" for n in range(10)] for layer in range(20)), ["end"]]
    edges = [(x, "biolink:related_to", y) for near, far in pairwise(layers) for x, y in product(near, far)]
    place = place_of(built(write_kgx("kgx", edges)))
    asked = ("graph", "paths", "start", "end", "--graph", place, "--protocol", "paper", "--max-hops")
    found = json.loads(run(*asked, 21, "--limit", 3, "--json").out)
    assert (found["total"], len(found["paths"])) == (10**20, 3)
    assert "100,000,000,000,000,000,000 shortest paths, of 21 hops" in run(*asked, 21).out
    assert "no path from start to end within 20 hops" in run(*asked, 20).out
    first = islice(kgtrace.load_graph(place).shortest_paths("start", "end", 21), 200)
    assert len({path.nodes for path in first}) == 200


def test_text_stays_text(place_of):
    graph = kgtrace.load_graph(place_of(built(write_kgx("kgx", [(AWKWARD, AWKWARD, "b", "", AWKWARD, AWKWARD)]))))
    [path] = graph.shortest_paths(AWKWARD, "b")
    assert path.nodes[0].name == AWKWARD
    assert path.edges[0].model_dump() == {
        "relation": AWKWARD,
        "forward": True,
        "source": AWKWARD,
        "attributes": {"publications": AWKWARD},
    }
    with pytest.raises(KgtraceError, match="no node"):
        graph.node("' OR 1=1 //")


def test_a_graph_comes_out_as_it_went_in(place_of):
    folder = write_kgx("kgx", random_edges(1))
    Path("more.tsv").write_text("id\tcategory\tname\tsynonym\txref\nX:alone\tbiolink:Gene\tA1\ta|b\tmesh:D1\n")
    first = kgtrace.load_graph(built(folder, "more.tsv"))
    place = place_of(built(folder, "more.tsv"))
    graph = kgtrace.load_graph(place)
    assert graph.table.row(graph.number(graph.node("A1"))) == (
        "X:alone",
        "A1",
        "gene/protein",
        ["a", "b"],
        ["MESH:D1"],
        None,
    )
    assert graph.table.equals(first.table)
    assert graph.digest == kgtrace.load_graph(built(place)).digest == first.digest
    assert json.loads(run("graph", "stats", "--graph", place, "--json").out)["types"]["gene/protein"] == 1


@pytest.mark.parametrize("protocol", ["patient", "paper"])
def test_traces_and_commands_are_those_of_the_file(place_of, starter_file, protocol):
    patients = write_patients("p.csv", {"a": ["E11.9 I10 M10.9", "I50.9", "N18.9"]})
    results = []
    for number, place in enumerate((starter_file, place_of(built(starter_file)))):
        options = ("--graph", place, "--protocol", protocol)
        done = run(
            "trace", patients, *options, "--model", "none", "--out", number, "--targets", "chronic-kidney-disease"
        )
        assert done.code == 0, done.err
        paths = run("graph", "paths", "obesity", "chronic kidney disease", *options, "--json").out
        around = run("graph", "neighbors", "gout", "--graph", place, "--json").out
        results.append((kgtrace.read_traces(str(number)), json.loads(paths), json.loads(around)))
    assert results[0] == results[1]
    traces, paths, around = results[1]
    assert all((traces[0].paths, paths["paths"], around["neighbors"]))

import gzip
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgtrace
from kgtrace import KgtraceError
from tests.support.files import write_graph

EDGES = [("gout", "disease_disease", "arthritis"), ("gout", "disease_phenotype_positive", "p:Arthritis")]


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KGTRACE_CACHE", str(tmp_path / "cache"))


@given(
    st.lists(st.tuples(st.integers(0, 11), st.sampled_from(["a", "b"]), st.integers(0, 11)), max_size=30),
    st.integers(1, 5),
)
def test_shortest_paths_are_those_of_networkx(edges, max_hops):
    named = [("n0", "a", "n1"), ("n10", "a", "n11"), *((f"n{x}", r, f"n{y}") for x, r, y in edges)]
    graph = kgtrace.load_graph(write_graph("kg.csv", named))
    oracle = nx.Graph((x, y) for x, _, y in named)
    expected = list(nx.all_shortest_paths(oracle, "n0", "n11")) if nx.has_path(oracle, "n0", "n11") else []
    found = [[node.name for node in path.nodes] for path in graph.shortest_paths("n0", "n11", max_hops)]
    assert sorted(found) == sorted(path for path in expected if len(path) <= max_hops + 1)


def test_ids_are_curies_and_letter_case_tells_twins_apart():
    graph = kgtrace.load_graph(write_graph("kg.csv", EDGES))
    assert [graph.node(name).id for name in ("GOUT", "arthritis", "Arthritis")] == [
        "MONDO:0000001",
        "MONDO:0000002",
        "HP:0000003",
    ]
    with pytest.raises(KgtraceError, match=r"Several nodes.*HP:0000003"):
        graph.node("ARTHRITIS")
    with pytest.raises(KgtraceError, match="Did you mean 'gout'"):
        graph.node("guot")


def test_a_changed_file_is_read_again():
    assert len(kgtrace.load_graph(write_graph("kg.csv", EDGES[:1]))) == 2
    assert len(kgtrace.load_graph(write_graph("kg.csv", EDGES))) == 3


@pytest.mark.parametrize("name", ["ends.npy", "nodes.parquet", "graph.json"])
def test_a_damaged_cache_is_rebuilt(name):
    kgtrace.load_graph(write_graph("kg.csv", EDGES))
    damaged = next(Path("cache").rglob(name))
    damaged.write_bytes(damaged.read_bytes()[:-9])
    assert len(list(kgtrace.load_graph("kg.csv").shortest_paths("arthritis", "Arthritis"))) == 1


def test_a_cut_or_foreign_file_is_refused():
    whole = write_graph("kg.csv", EDGES).read_bytes()
    for name, content in {
        "cut.csv": whole[:-20],
        "cut.csv.gz": gzip.compress(whole)[:-20],
        "other.csv": b"a,b\n1,2\n",
    }.items():
        Path(name).write_bytes(content)
        with pytest.raises(KgtraceError, match="kgtrace fetch primekg"):
            kgtrace.load_graph(name)

import json
from pathlib import Path

import pytest

from tests.support.command import run
from tests.support.files import write_graph

EDGES = [
    ("gout", "disease_disease", "arthritis"),
    ("gout", "disease_phenotype_positive", "p:Arthritis"),
    ("d:Aspirin", "contraindication", "gout"),
    ("d:Aspirin", "contraindication", "asthma"),
]


@pytest.fixture(autouse=True)
def _graph_by_default():
    Path("kgtrace.toml").write_text(f'graph = "{write_graph("kg.csv", EDGES)}"')


def test_stats_count_each_edge_once():
    stats = json.loads(run("graph", "stats", "--json").out)
    assert (stats["nodes"], stats["edges"], stats["relations"]["contraindication"]) == (5, 4, 2)
    assert "5 nodes and 4 edges" in run("graph", "stats").out


@pytest.mark.parametrize(
    "words",
    [
        ("neighbors", "arthritis"),
        ("neighbors", "ARTHRITIS"),
        ("paths", "gout", "arthritis"),
        ("paths", "gout", "arthritis", "--protocol", "paper"),
        ("paths", "ARTHRITIS", "gout", "--protocol", "paper"),
    ],
)
def test_both_nodes_of_one_name_are_offered(words):
    result = run("graph", *words)
    assert all(node_id in result.out + result.err for node_id in ("MONDO:0000002", "HP:0000003"))


def test_an_id_means_one_node():
    found = json.loads(run("graph", "paths", "gout", "HP:0000003", "--json").out)
    assert [path["sentence"] for path in found["paths"]] == ["arthritis is a listed feature of gout"]


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (("paths", "asthma", "gout"), 0, "no good path from asthma to gout"),
        (("paths", "asthma", "gout", "--protocol", "paper"), 0, "Aspirin is contraindicated in both asthma and gout."),
        (("paths", "gout", "MONDO:0000001"), 0, "Gout is the target itself"),
        (("paths", "astma", "gout"), 2, "Did you mean 'asthma'"),
        (("neighbors", "gout", "--limit", 1), 0, "These are 1 of 3"),
        (("neighbors", "gout", "--relation", "cures"), 2, "It has: contraindication"),
        (("stats", "--graph", "."), 2, "Give kg.csv"),
        (("stats", "--graph", "hp.obo"), 2, "kgtrace graph merge hp.obo"),
        (("export", "--out", "g.json"), 2, "Pass --format"),
        (("export", "--out", "g", "--format", "neo4j"), 2, "bolt://"),
    ],
)
def test_the_answer_is_in_plain_words(words, code, message):
    result = run("graph", *words)
    assert (result.code, message in result.out + result.err) == (code, True)

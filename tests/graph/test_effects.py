import json
from pathlib import Path

import networkx as nx
import pytest

import kgtrace
from kgtrace.evidence.paths import Reach
from kgtrace.graph.arrays import write_built
from kgtrace.graph.effects import category_node, contents_of, effect_table
from kgtrace.graph.export import export_graph
from kgtrace.graph.merge import merge_graphs
from kgtrace.linking.lexicon import Lexicon
from kgtrace.schema import Effect, Incidence
from tests.support.command import run

RAISES = Effect(
    measure="hazard ratio",
    value=2.5,
    low=1.9,
    high=3.25,
    exposed=1200,
    events=40,
    population='adults of "Erewhon"',
    sex="male",
    min_age=40,
    max_age=79,
    window="within 2 years",
    adjusted_for=("age", "amount of care"),
    origin="mined",
)
LOWERS = Effect(measure="relative risk", value=0.5)
NEUTRAL = Effect(measure="odds ratio", value=1.1, low=0.9, high=1.3, origin="model-written")
RATES = Incidence(source="survey", origin="mined", ages=(40, 80), female=(0.001, 0.02), male=(0.002, 0.03))
EDGES = [("ICD10:I10", "ICD10:I50", "survey", RAISES), ("ICD10:I50", "ICD10:E66", "table", LOWERS)]
EDGES += [("ICD10:E66", "ICD10:I10", "survey", NEUTRAL)]
NODES = "id,category,name,xref\nX:a,Disease,a,\nX:b,Disease,b,\nMONDO:0005252,Disease,heart failure,ICD10:I50\n"


def stored(name, incidence=(RATES,), edges=EDGES):
    nodes = [category_node("I50", "heart failure", incidence), *(category_node(c, c.lower()) for c in ("I10", "E66"))]
    Path(name).mkdir()
    write_built(contents_of(nodes, edges), Path(name))
    return name


def merge_rows(*rows):
    Path("nodes.csv").write_text(NODES)
    columns = list(dict.fromkeys(["subject", "predicate", "object", *(name for row in rows for name in row)]))
    whole = [{"subject": "X:a", "predicate": "biolink:causes", "object": "X:b"} | row for row in rows]
    lines = [columns, *([row.get(name, "") for name in columns] for row in whole)]
    Path("edges.tsv").write_text("".join("\t".join(line) + "\n" for line in lines))
    return run("graph", "merge", "nodes.csv", "edges.tsv", "--out", "merged")


@pytest.mark.parametrize("way", ["stored", "merge", "kgx", "neo4j"])
def test_effects_and_incidence_come_back_as_they_were_given(way, request):
    place = stored("graph")
    if way in ("kgx", "neo4j"):
        place = export_graph(place, "kgx" if way == "kgx" else request.getfixturevalue("database").url).out
    if way in ("merge", "kgx"):
        merge_graphs([place], Path(place := "merged"))
    with kgtrace.load_graph(place) as graph:
        assert graph.digest == kgtrace.load_graph("graph").digest
        assert [graph.incidence(graph.node(node)) for node in ("ICD10:I50", "icd10:I10")] == [(RATES,), ()]
        edges = [edge for x, y, *_ in EDGES for edge in graph.edges_between(graph.node(x), graph.node(y))]
        assert [(e.relation, e.forward, e.attributes, e.effect) for e in edges] == [
            ("associated_with_increased_likelihood_of", True, {}, RAISES),
            ("associated_with_decreased_likelihood_of", True, {}, LOWERS),
            ("precedes", True, {}, NEUTRAL),
        ]
        assert next(graph.shortest_paths("ICD10:I50", "ICD10:I10")).edges[0].effect == RAISES
        rows = effect_table(graph).to_dicts()
        found = [(graph.at(r["subject"]).id, graph.at(r["object"]).id, r["source"], Effect(**r)) for r in rows]
        assert (len(found), set(found)) == (3, set(EDGES))


def test_graphml_holds_them():
    read = nx.read_graphml(export_graph(stored("graph"), "graph.graphml").out)
    assert json.loads(read.nodes["ICD10:I50"]["incidence"])[0]["male"] == [0.002, 0.03]
    assert "incidence" not in read.nodes["ICD10:I10"]
    assert json.loads(read.edges["ICD10:I10", "ICD10:I50"]["attributes"])["effect_high"] == "3.25"


def test_a_merge_unites_incidences_and_keeps_a_category_apart_from_its_disease():
    other = RATES.model_copy(update={"source": "registry"})
    Path("nodes.csv").write_text(NODES)
    merge_graphs(["nodes.csv", stored("one"), stored("two", (other, RATES), [])], Path("merged"))
    graph = kgtrace.load_graph("merged")
    assert graph.incidence(graph.node("ICD10:I50")) == (RATES, other)
    assert [node.id for node in graph.namesakes("heart failure")] == ["ICD10:I50", "MONDO:0005252"]
    stats = json.loads(run("graph", "stats", "--graph", "merged", "--json").out)
    assert (stats["effects"], stats["nodes_with_incidence"]) == ({"survey": 2, "table": 1}, 1)
    assert "With an effect" in run("graph", "stats", "--graph", "merged").out


def test_an_icd10_code_that_is_no_category_is_still_found_by_cross_reference():
    assert merge_rows({"object": "ICD10:I50"}).code == 0
    graph = kgtrace.load_graph("merged")
    assert graph.node("ICD10:I50").id == "MONDO:0005252"
    assert graph.edges_between(graph.node("a"), graph.node("heart failure"))


def test_a_users_effects_are_read_in_their_spelling_beside_edges_that_have_none():
    written = {"Effect Measure": "hr", "effect_value": "1,5", "effect_exposed": "12,000", "effect_sex": "Women"}
    inverse = {"predicate": "biolink:caused_by"}
    assert merge_rows(written | inverse | {"effect_adjusted_for": "age | sex", "note": "kept"}, inverse).code == 0
    graph = kgtrace.load_graph("merged")
    effect = Effect(measure="hazard ratio", value=1.5, exposed=12000, sex="female", adjusted_for=("age", "sex"))
    edges = graph.edges_between(graph.node("a"), graph.node("b"))
    assert [(edge.effect, edge.attributes) for edge in edges] == [(effect, {"note": "kept"}), (None, {})]
    ((earlier, later, relation),) = effect_table(graph)["subject", "object", "relation"].rows()
    assert (graph.at(earlier).name, graph.at(later).name, relation) == ("b", "a", "causes")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"measure": "beta"}, "effect_measure is 'beta'. Write one of: relative risk"),
        ({"measure": ""}, "effect_measure is empty"),
        ({"value": "-0.2"}, "effect_value is '-0.2'. Write a ratio above 0"),
        ({"value": "nan"}, "effect_value is 'nan'"),
        ({"value": "2 (1-3)"}, "effect_value is '2 (1-3)'"),
        ({"low": "1"}, "effect_high is empty. An interval needs both"),
        ({"low": "3", "high": "4"}, "effect_value is '2'. It must lie"),
        ({"events": "2.5"}, "effect_events is '2.5'. Write a whole number"),
        ({"origin": "guess"}, "effect_origin is 'guess'"),
    ],
)
def test_a_bad_effect_is_refused_by_its_row(cells, message):
    sound = {"effect_measure": "OR", "effect_value": "2"}
    refused = merge_rows(sound, sound | {f"effect_{name}": cell for name, cell in cells.items()})
    assert refused.code == 2
    assert f"row 3: {message}" in " ".join(refused.err.split())


def test_a_bad_incidence_is_refused_by_its_row():
    rates = json.dumps([RATES.model_dump() | {"male": [0.1, 7]}])
    Path("nodes.tsv").write_text(f"id\tcategory\tname\tkgtrace_incidence\nX:a\tDisease\ta\t{rates}\n")
    error = " ".join(run("graph", "merge", "nodes.tsv", "--out", "merged").err.split())
    assert ("row 2: kgtrace_incidence" in error, "a rate is a share" in error) == (True, True)


def test_a_graph_without_effects_lists_no_edge_to_say_so(starter, monkeypatch):
    monkeypatch.setattr(starter.store, "contents", None)
    assert effect_table(starter).schema == effect_table(kgtrace.load_graph(stored("graph"))).schema
    assert effect_table(starter).is_empty()


@pytest.mark.parametrize(("origin", "walked"), [("paper", True), ("published", False), ("mined", False)])
def test_ranked_paths_use_only_a_papers_effects(origin, walked):
    effect = {"effect_measure": "RR", "effect_value": "2", "effect_origin": origin}
    lowers = {"predicate": "biolink:associated_with_decreased_likelihood_of", "effect_value": "0.5"}
    target = {"object": "MONDO:0005252"}
    merge_rows(target | effect, target | {"subject": "X:b"}, target | effect | lowers | {"subject": "X:b"})
    lexicon = Lexicon(graph := kgtrace.load_graph("merged"))
    reach, (a, b) = Reach(lexicon, [graph.node("heart failure")]), map(graph.node, "ab")
    assert (bool(reach.routes(a)), lexicon.familiarity(a) > 0) == (walked, walked)
    # b has a plain edge too, which only an effect that is walked can deny.
    assert bool(reach.routes(b)) != walked


def test_a_category_takes_no_code_from_the_diseases_of_a_larger_graph(starter_file):
    Path("one").mkdir()
    write_built(contents_of([category_node("J44", "Other chronic obstructive pulmonary disease")], []), Path("one"))
    merge_graphs([str(starter_file), "one"], Path("merged"))
    graphs = (starter_file, "merged", "one")
    alone, merged, own = (run("link", "J44", "--system", "icd10", "--graph", graph).out for graph in graphs)
    assert (merged, "STARTER:" in alone, "ICD10:J44" in own) == (alone, True, True)

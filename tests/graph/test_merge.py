import json
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgtrace
from kgtrace import KgtraceError
from kgtrace.graph.export import export_graph
from kgtrace.graph.fusion import Entry, fuse
from kgtrace.graph.obo import read_obo
from tests.support.command import run
from tests.support.files import built, write_csv, write_graph, write_kgx, write_tsv

# gout is MONDO:0000001, arthritis MONDO:0000002 and the phenotype HP:0000003.
EDGES = [("gout", "disease_disease", "arthritis"), ("gout", "disease_phenotype_positive", "p:Pain")]
GROUP = "MONDO_grouped:19050_4781"


@pytest.fixture
def kg():
    rows = write_graph("kg.csv", EDGES).read_text()
    ends = ("9,19050_4781,disease,hemoglobinopathy,MONDO_grouped", "1,1,disease,gout,MONDO")
    Path("kg.csv").write_text(rows + "".join(f"disease_disease,,{x},{y}\n" for x, y in (ends, ends[::-1])))
    return "kg.csv"


def obo(*terms, name="my.obo"):
    stanzas = ("\n[Term]\n" + term.replace("; ", "\n") + "\n" for term in terms)
    Path(name).write_text("format-version: 1.2\n" + "".join(stanzas))
    return name


def ids(*inputs):
    return set(kgtrace.load_graph(built(*inputs)).table["id"])


def test_each_edge_keeps_its_source_direction_and_attributes(kg):
    ontology = obo(
        'id: DOID:1; name: podagra; synonym: "gouty arthritis" EXACT []; synonym: "sore toe" RELATED []; '
        "xref: MONDO:0000001; xref: MSH:D006073; is_a: MONDO:0000002 ! arthritis"
    )
    edges = write_tsv(
        "mine.tsv",
        """subject | predicate | object | primary_knowledge_source | publications
        mondo:0000002 | biolink:caused_by | DOID:1 | infores:clinic | PMID:1|PMID:2""",
    )
    graph = kgtrace.load_graph(built(kg, ontology, edges))
    gout = graph.node("DOID:1")
    assert graph.table.row(graph.number(gout)) == (
        "MONDO:0000001",
        "gout",
        "disease",
        ["podagra", "gouty arthritis"],
        ["DOID:1", "MESH:D006073"],
        None,
    )
    assert [tuple(edge.model_dump().values()) for edge in graph.edges_between(gout, graph.node("arthritis"))] == [
        ("biolink:caused_by", False, "infores:clinic", {"publications": "PMID:1|PMID:2"}),
        ("disease_disease", None, "PrimeKG", {}),
        ("is_a", True, "my.obo", {}),
    ]


def test_an_edges_attributes_reach_the_trace(starter_file):
    edges = write_tsv(
        "mine.tsv", "subject | predicate | object | note\nSTARTER:gout | biolink:causes | STARTER:pneumonia | made up"
    )
    patients = write_csv(
        "p.csv", [["patient_id", "visit", "code", "system"], *(["a", n, "M10.9", "icd10"] for n in "12")]
    )
    kgtrace.trace(patients, built(starter_file, edges), "none", "run", targets="pneumonia")
    [trace] = kgtrace.read_traces("run")
    assert trace.paths[0].edges[0].model_dump() == {
        "relation": "biolink:causes",
        "forward": True,
        "source": "mine.tsv",
        "attributes": {"note": "made up"},
    }
    assert trace.problems == ()


@pytest.mark.parametrize(
    "terms",
    [
        ["id: DOID:1; name: a; xref: MONDO:0000001; xref: MONDO:0000002"],
        ["id: DOID:1; name: a; xref: MONDO:0000001; xref: MONDO:0009999"],
        ["id: DOID:1; name: a; xref: MONDO:0000001", "id: DOID:2; name: b; xref: MONDO:0000001"],
        ["id: DOID:1; name: pain; xref: HP:0000003"],
        ["id: DOID:1; name: hemoglobinopathy; xref: MONDO:0019050"],
        ["id: MONDO:0004781; name: acute myocardial infarction"],
        ["id: HP:0000009; name: Ache; alt_id: HP:0000003", "id: HP:0000008; name: Hurt; alt_id: HP:0000003"],
    ],
    ids=["one to many", "one of two absent", "many to one", "two types", "to a member", "a member", "split term"],
)
def test_a_doubtful_cross_reference_fuses_nothing(kg, terms):
    assert ids(kg, obo(*terms)) == ids(kg) | {term.split(";")[0].removeprefix("id: ") for term in terms}


def test_a_former_id_is_the_same_node_and_the_first_input_names_it(kg):
    graph = kgtrace.load_graph(built(kg, obo("id: HP:0000009; name: Ache; alt_id: HP:0000003; alt_id: HP:0000004")))
    assert graph.node("HP:0000009") == graph.node("Ache") == graph.node("Pain")
    assert graph.table.row(graph.number(graph.node(GROUP)), named=True)["xrefs"] == ["MONDO:0019050", "MONDO:0004781"]


def test_a_shared_cross_reference_fuses_only_where_a_name_agrees(kg):
    ontology = obo("id: DOID:1; name: Gout; xref: UMLS_CUI:C1", "id: DOID:2; name: septic joint; xref: UMLS_CUI:C2")
    rows = [[f"MONDO:000000{n}", "skos:exactMatch", f"UMLS:C{n}"] for n in (1, 2)]
    write_csv("map.csv", [["subject_id", "predicate_id", "object_id"], *rows])
    done = run("graph", "merge", ontology, "--graph", kg, "--xrefs", "map.csv", "--out", "g", "--json")
    assert json.loads(done.out)["fused"] == 1
    assert set(kgtrace.load_graph("g").table["id"]) == ids(kg) | {"DOID:2"}


keys = st.sampled_from([f"{prefix}:{n}" for prefix in "ABC" for n in range(3)])
entries = st.tuples(st.sampled_from(["disease", "drug"]), st.sampled_from("ab"), st.lists(keys, max_size=3))


@given(st.dictionaries(keys, entries, min_size=4))
def test_fusing_never_joins_two_nodes_of_one_input_or_depends_on_order(drawn):
    def groups(order):
        made = {k: Entry(k, drawn[k][0], [drawn[k][1]], drawn[k][2], {ord(k[0])}) for k in order}
        return {frozenset(group) for group in fuse(made)[0]}

    found = groups(list(drawn))
    assert found == groups(list(drawn)[::-1])
    assert sorted(key for group in found for key in group) == sorted(drawn)
    for group in found:
        assert (len({key[0] for key in group}), len({drawn[key][0] for key in group})) == (len(group), 1)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("MONDO:0000001 | biolink:causes | MONDO:0007777", "row 2: no input names the node 'MONDO:0007777'"),
        ("MONDO:0000001 | biolink:causes | MONDO:0004781", f"cross reference of {GROUP}"),
        ("MONDO:0000001 | biolink:causes", "row 2: object is empty"),
        ("MONDO:0000001 | biolink:causes | MONDO:0000002 | maybe", "negated is 'maybe'"),
    ],
)
def test_a_faulty_edge_is_named_and_nothing_is_written(kg, rows, message):
    write_tsv("e.tsv", f"subject | predicate | object | negated\n{rows}")
    result = run("graph", "merge", kg, "e.tsv", "--out", "g")
    assert (result.code, message in result.err) == (2, True)
    assert sorted(path.name for path in Path().iterdir()) == ["e.tsv", "kg.csv"]


@pytest.mark.parametrize("command", ["merge", "export"])
def test_what_exists_is_not_overwritten(kg, command):
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("kept")
    result = run("graph", command, *([kg] if command == "merge" else ["--graph", kg]), "--out", "mine")
    assert (result.code, "exists already" in result.err) == (2, True)
    assert [path.read_text() for path in Path("mine").iterdir()] == ["kept"]


def test_a_failure_while_writing_leaves_nothing(kg, monkeypatch):
    def fail(folder):
        raise OSError("No space left on device")

    kgtrace.load_graph(kg)
    monkeypatch.setattr("kgtrace.graph.arrays.seal", fail)
    assert run("graph", "merge", kg, "--out", "g").code == 2
    assert [path.name for path in Path().iterdir()] == ["kg.csv"]


def test_a_parent_that_nobody_defines_is_reported(capsys):
    ontology = obo("id: DOID:1; name: a; is_a: DOID:2; is_a: BFO:1", "id: DOID:2; name: b")
    assert ids(ontology) == {"DOID:1", "DOID:2"}
    assert "such as BFO:1" in capsys.readouterr().err


def test_an_ontology_reads_as_an_editor_saves_it():
    clean = read_obo(Path(obo("id: DOID:1; name: Ménière disease; is_a: DOID:2", "id: DOID:2; name: b")))
    Path("my.obo").write_text(Path("my.obo").read_text().rstrip(), "utf-8-sig", newline="\r\n")
    assert read_obo(Path("my.obo")) == clean


def test_a_real_ontology_is_a_graph_by_itself(shared):
    sample = shared / "ontologies" / "doid_sample.obo.gz"
    graph = kgtrace.load_graph(built(sample))
    assert len(graph) == len(read_obo(sample)) == 514 - 67
    [found] = kgtrace.Toolbox(graph).paths("bipolar I disorder", "bipolar disorder", limit=1).paths
    assert found.sentence == "bipolar I disorder is a kind of bipolar disorder"


@pytest.mark.parametrize("content", [b"", b"id\tname\n1\ta\n", b'[Term]\nid: A:1\nname: a\nsynonym: "cut', b"\xff\xfe"])
def test_a_file_that_is_no_ontology_is_refused(content):
    Path("my.obo").write_bytes(content)
    with pytest.raises(KgtraceError, match="in OBO format"):
        built("my.obo")


words = st.text("ab\"'<>&=\\#,; é", min_size=1, max_size=6).map(str.strip).filter(bool)
predicates = st.sampled_from(["biolink:causes", "biolink:related_to", "my:own", "indication", "not a", "is_a"])


@given(st.lists(st.tuples(words, predicates, words, st.sampled_from(["", "true"]), words, words), max_size=6))
def test_kgx_comes_back_the_same_and_graphml_reads_in_networkx(edges):
    # A cell that is all one quotation is read as a spreadsheet's, so each is quoted as a spreadsheet would.
    quoted = [(*edge[:4], *('"' + cell.replace('"', '""') + '"' for cell in edge[4:])) for edge in edges]
    quoted = [(f"x{edge[0]}", edge[1], f"y{edge[2]}", *edge[3:]) for edge in quoted]
    folder = built(
        write_graph("kg.csv", [*EDGES, ("d:A", "contraindication", "gout")]),
        write_kgx("kgx", [("c", "r", "d"), *quoted]),
    )
    export_graph(str(folder), str(folder / "kgx"))
    assert kgtrace.load_graph(built(folder / "kgx")).digest == kgtrace.load_graph(folder).digest
    export_graph(str(folder), str(folder / "g.graphml"))
    read = nx.read_graphml(folder / "g.graphml", force_multigraph=True)
    found = {(d["source"], json.loads(d["attributes"]).get("publications")) for *_, d in read.edges(data=True)}
    assert found == {("PrimeKG", None), ("edges.tsv", None), *(edge[4:] for edge in edges)}
    assert {f"x{edge[0]}" for edge in edges} <= {name for _, name in read.nodes(data="name")}


def test_primekgs_relations_are_written_in_biolinks_words_and_direction():
    edges = [("gout", "indication", "d:A"), ("p:Pain", "disease_phenotype_negative", "gout"), *EDGES[:1]]
    export_graph(str(write_graph("kg.csv", edges)), "kgx")
    assert sorted(line.split("\t")[:4] for line in Path("kgx/edges.tsv").read_text().splitlines()[1:]) == [
        ["DRUGBANK:2", "biolink:treats", "MONDO:0000001", "false"],
        ["MONDO:0000001", "biolink:has_phenotype", "HP:0000003", "true"],
        ["MONDO:0000001", "biolink:related_to", "MONDO:0000004", "false"],
    ]
    edited = Path("kgx/edges.tsv").read_text().replace("treats", "contraindicated_in")
    Path("kgx/edges.tsv").write_text(edited)
    graph = kgtrace.load_graph(built("kgx"))
    assert "indication" not in {edge.relation for edge in graph.edge_kinds}

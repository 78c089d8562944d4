import csv
import gzip
import json
from pathlib import Path
from unittest.mock import patch

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kgtrace
from kgtrace import KgtraceError
from kgtrace.graph import arrays, search
from kgtrace.graph import primekg as primekg_reader
from tests.support.files import built, write_graph

EDGES = [("gout", "disease_disease", "arthritis"), ("gout", "disease_phenotype_positive", "p:Arthritis")]


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KGTRACE_CACHE", str(tmp_path / "cache"))


nodes = st.integers(0, 15)


@settings(max_examples=120)
@given(
    st.lists(st.tuples(nodes, nodes), min_size=10, max_size=35),
    st.sets(nodes, min_size=1),
    st.sets(nodes, min_size=1, max_size=2),
    st.sampled_from([1, 3, 5, 10**9]),
)
def test_one_search_finds_for_many_sources_what_networkx_finds(edges, sources, targets, max_hops):
    named = [(f"n{x}", "r", f"n{y}") for x, y in [*edges, *((n, n + 16) for n in range(16))]]
    graph = kgtrace.load_graph(write_graph("kg.csv", named))
    # Every target leads to one further node, so that the paths to that node are those to the nearest target.
    oracle = nx.Graph([*((x, y) for x, _, y in named), *((f"n{n}", "end") for n in targets)])
    starts = [graph.node(f"n{n}") for n in sources]
    ends = [graph.node(f"n{n}") for n in targets]
    # Each search starts from what the earlier ones found around the targets, whatever their limits were.
    first = graph.search(starts, ends, max_hops)
    searches = [(start, first) for start in starts]
    graph.search(starts[-1:], ends, 4)
    searches += [(start, graph.search(some, ends, max_hops)) for start in starts for some in (starts, [start])]
    with patch.object(search, "_BLOCK", 2):
        for start, found in searches:
            paths = nx.all_shortest_paths(oracle, start.name, "end") if nx.has_path(oracle, start.name, "end") else []
            expected = sorted(path[:-1] for path in paths if len(path) - 2 <= max_hops)
            rows = [[graph.at(n).name for n in row] for block in found.blocks(graph.number(start)) for row in block]
            assert (sorted(rows), found.count(graph.number(start))) == (expected, len(expected))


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


FILES = ["ends.npy", "labels.npy", "offsets.npy", "nodes.parquet", "claims.parquet", "graph.json", "checksums.json"]
DAMAGES = {
    "missing": Path.unlink,
    "cut": lambda file: file.write_bytes(file.read_bytes()[:-9]),
    "garbled": lambda file: file.write_bytes((old := file.read_bytes())[:-4] + bytes([old[-4] ^ 1]) + old[-3:]),
}


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("name", FILES)
def test_a_damaged_cache_is_rebuilt_and_a_damaged_folder_refused(name, damage):
    folder = built(write_graph("kg.csv", EDGES))
    whole = (damaged := next(Path("cache").rglob(name))).read_bytes()
    DAMAGES[damage](damaged)
    assert len(list(kgtrace.load_graph("kg.csv").shortest_paths("arthritis", "Arthritis"))) == 1
    assert damaged.read_bytes() == whole
    DAMAGES[damage](folder / name)
    with pytest.raises(KgtraceError, match="kgtrace graph merge"):
        kgtrace.load_graph(folder)


def test_a_garbled_digest_does_not_change_which_graph_a_file_is():
    digest = kgtrace.load_graph(write_graph("kg.csv", EDGES)).digest
    [memo] = Path("cache/digests").iterdir()
    memo.write_text("0000" + memo.read_text()[4:])
    assert kgtrace.load_graph("kg.csv").digest == digest


def test_a_newer_format_is_refused():
    folder = built(write_graph("kg.csv", EDGES))
    (folder / "graph.json").write_text('{"format": 3, "nodes": "kept in some new way"}')
    with pytest.raises(KgtraceError, match=r"format 3.*Upgrade kgtrace"):
        kgtrace.load_graph(folder)


def test_a_file_cut_anywhere_is_refused_or_warned_of(capsys):
    whole = write_graph("kg.csv", [*EDGES, ("asthma", "disease_disease", "gout")]).read_bytes()
    header, *rows = whole.splitlines(keepends=True)
    # As in the official file, the reversed rows come last.
    whole = b"".join([header, *rows[::2], *rows[1::2]]).rstrip()
    for length in [*range(0, len(whole) - 30, 7), *range(len(whole) - 30, len(whole))]:
        Path("cut.csv").write_bytes(whole[:length])
        try:
            kgtrace.load_graph("cut.csv")
            answer = capsys.readouterr().err
        except KgtraceError as error:
            answer = str(error)
        assert "kgtrace fetch primekg" in answer, whole[:length]
    Path("cut.csv").write_bytes(whole)
    assert (len(kgtrace.load_graph("cut.csv")), capsys.readouterr().err) == (4, "")


def test_a_cut_archive_or_a_foreign_file_is_refused():
    packed = gzip.compress(write_graph("kg.csv", [(f"a{n}", "r", f"b{n}") for n in range(3000)]).read_bytes())
    for name, content in {
        "half.csv.gz": packed[: len(packed) // 2],
        "no-checksum.csv.gz": packed[:-6],
        "other.csv": b"a,b\n1,2\n",
        "picture.csv": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        "page.csv": b"<!DOCTYPE html><title>Sign in</title>",
    }.items():
        Path(name).write_bytes(content)
        with pytest.raises(KgtraceError, match="kgtrace fetch primekg"):
            kgtrace.load_graph(name)


def test_a_file_as_a_spreadsheet_saves_it_is_the_same_graph():
    header, *rows = write_graph("kg.csv", EDGES).read_text().replace(",", ";").splitlines()
    lines = [
        "\ufeffMy graph;;",
        header.upper(),
        rows[0].replace(";disease;", ";Disease ;"),
        ";" * 11,
        "",
        header,
        *rows[1:],
    ]
    Path("saved.csv").write_text("\r\n".join(lines), "utf-8")
    assert kgtrace.load_graph(built("saved.csv")).digest == kgtrace.load_graph(built("kg.csv")).digest


def test_each_way_of_reading_and_sorting_gives_the_same_graph(starter_file, monkeypatch):
    usual = kgtrace.load_graph(built(starter_file)).digest
    monkeypatch.setenv("KGTRACE_CACHE", "another")
    monkeypatch.setattr(arrays, "_KEY_BITS", 0)
    monkeypatch.setattr(primekg_reader, "_SLOTS", 8)
    monkeypatch.setattr(primekg_reader, "_BATCH", 17)
    assert kgtrace.load_graph(built(starter_file)).digest == usual


def test_the_subgraph_has_the_edges_of_its_file(primekg, shared):
    with gzip.open(shared / "primekg" / "kg.csv.gz", "rt", newline="") as file:
        expected = {
            (r["relation"], r["display_relation"], *sorted((r[f"{end}_type"], r[f"{end}_id"]) for end in "xy"))
            for r in csv.DictReader(file)
        }
    contents = primekg.store.contents()
    ends = [(kind, node_id.partition(":")[2].lstrip("0")) for node_id, kind in contents.nodes["id", "type"].rows()]
    claims = [(r, json.loads(a).get("display_relation", r)) for r, _, _, a in contents.claims.rows()]
    assert {(*claims[c], *sorted((ends[x], ends[y]))) for x, y, c in contents.edges.rows()} == expected
    with pytest.raises(KgtraceError, match="group 'hemoglobinopathy', and some groups join unrelated"):
        primekg.node("MONDO:0004781")


def test_a_misspelt_word_of_a_longer_name_gets_a_suggestion(starter):
    with pytest.raises(kgtrace.KgtraceError, match="type 2 diabetes mellitus"):
        starter.node("diabetis")

"""Files as each format's first release wrote them. They are never made again: a new version gets a new folder."""

import json
import shutil
from pathlib import Path

import openpyxl
import polars as pl
import pytest

import kgtrace
from kgtrace.agents.student.card import StudentCard
from kgtrace.agents.student.folder import _members
from kgtrace.evals.bench.results import Results
from kgtrace.evals.rating import RatingKey
from kgtrace.evidence.answers import Answer
from kgtrace.evidence.choices import Choices
from kgtrace.files.receipts import Receipts
from kgtrace.files.run_folder import Journal, RunInfo, read_stored
from kgtrace.linking.sheet import read_links
from kgtrace.literature.library import Library
from kgtrace.literature.spans.card import ExtractorCard
from kgtrace.reporting.results import Results as ReportResults
from kgtrace.risk.card import Card
from kgtrace.risk.store import load_model
from kgtrace.study.results import Progress, StudyResults
from tests.support.command import run


@pytest.fixture(autouse=True)
def _stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("v1"), tmp_path / "v1"))


def holds(opened, stored):
    if isinstance(stored, dict):
        return all(key in opened and holds(opened[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(opened) == len(stored) and all(map(holds, opened, stored))
    return opened == stored


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("run/run.json", RunInfo),
        ("run/evidence.json", Choices),
        ("risk/model.json", Card),
        ("student/student.json", StudentCard),
        ("extractor/extractor.json", ExtractorCard),
        ("bench/run.json", RunInfo),
        ("bench/results.json", Results),
        ("study/results.json", StudyResults),
        ("study/folds.json", Progress),
        ("report/report.json", ReportResults),
        ("ratings.key.json", RatingKey),
        ("conversation.json", Answer),
    ],
)
def test_a_document_opens_whole(name, kind):
    text = Path(name).read_bytes()
    assert holds(read_stored(text, kind, 1, name).model_dump(mode="json", by_alias=True), json.loads(text))


def test_a_run_opens_whole_and_shows():
    lines = Path("run/traces.jsonl").read_text().splitlines()
    assert holds([trace.model_dump(mode="json") for trace in kgtrace.read_traces("run")], list(map(json.loads, lines)))
    assert "chronic kidney disease" in run("show", "run").out
    journal = Journal(Path("run"))
    assert journal.get("question") == "reply"
    journal.close()


def test_a_risk_model_gives_the_risk_that_it_gave():
    assert kgtrace.predict("patients.csv", "risk")["risk"].to_list() == pytest.approx([0.0195489], abs=1e-6)


@pytest.mark.parametrize("has_private_part", [True, False])
@pytest.mark.parametrize(
    ("version", "pattern", "seen", "records", "expected"),
    [
        (2, "synthetic-{:03}", (2, 240), "patients.csv", {"risk": 0.0197054, "reference": None}),
        (3, "0-{}", (26, 480), "stored/patients.csv", {"risk": 0.2681182, "reference": 0.1911044}),
    ],
)
def test_later_versions_of_a_risk_model_and_a_student_open(
    monkeypatch, has_private_part, version, pattern, seen, records, expected
):
    stored = shutil.copytree(Path(__file__).with_name(f"v{version}"), Path("stored").absolute())
    monkeypatch.setenv("KGTRACE_PRIVATE", str(stored / ("private" if has_private_part else "none")))
    for name, kind in (("risk/model.json", Card), ("student/student.json", StudentCard)):
        text = (stored / name).read_bytes()
        card = read_stored(text, kind, version, name)
        assert holds(card.model_dump(mode="json"), json.loads(text))
    members, ids = _members(stored / "student", card), [*map(pattern.format, range(1000))]
    found = (members and members.has(ids).sum(), load_model(stored / "risk").count_trained_on(ids))
    assert found == (seen if has_private_part else (None, None))
    if has_private_part:
        (row,) = kgtrace.predict(records, stored / "risk").select(*expected).to_dicts()
        assert row == pytest.approx(expected, abs=1e-6)


def test_a_trace_with_a_measurement_and_a_horizon_opens_whole():
    text = (Path(__file__).with_name("v3") / "traces.jsonl").read_text()
    Path("run/traces.jsonl").write_text(text)
    (trace,) = kgtrace.read_traces("run")
    assert holds(trace.model_dump(mode="json"), json.loads(text))


def test_version_2_of_a_trace_opens_whole():
    text = (Path(__file__).with_name("v2") / "traces.jsonl").read_text()
    Path("run/traces.jsonl").write_text(text)
    (trace,) = kgtrace.read_traces("run")
    assert (trace.format, trace.probability_source) == (2, "steps")
    assert holds(trace.model_dump(mode="json"), json.loads(text))


def test_version_1_of_a_risk_model_still_knows_its_patients():
    assert load_model(Path("risk")).count_trained_on(f"synthetic-{number:03}" for number in range(1000)) == 240


def test_a_graph_and_its_links_open():
    graph = kgtrace.load_graph("graph")
    assert graph.digest == json.loads(Path("graph/graph.json").read_text())["digest"]
    assert "essential hypertension" in run("graph", "neighbors", "obesity", "--graph", "graph").out
    linked = [link.nodes[0].name for link in read_links(Path("links.csv"), graph).values()]
    assert linked == ["chronic kidney disease", "essential hypertension"]
    assert pl.read_parquet("vectors.parquet").columns[3:5] == ["nodes", "v0"]


def test_a_graph_without_effects_is_written_as_it_was():
    assert run("graph", "merge", "graph", "--out", "again").code == 0
    assert json.loads(Path("again/graph.json").read_text()) == json.loads(Path("graph/graph.json").read_text())


def test_attributes_that_version_1_named_like_an_effect_stay_attributes():
    for place in ("own_attributes", "again"):
        graph = kgtrace.load_graph(place)
        (edge,) = graph.edges_between(graph.node("gout"), graph.node("stones"))
        assert (edge.effect, edge.attributes) == (None, {"effect_measure": "beta", "effect_value": "-0.2"})
        run("graph", "merge", place, "--out", "again")


def test_version_2_of_a_graph_has_its_effects_and_incidence():
    graph = kgtrace.load_graph(Path(__file__).with_name("v2") / "graph")
    (edge,) = graph.edges_between(graph.node("ICD10:I10"), graph.node("ICD10:I50"))
    assert (edge.effect.value, edge.effect.adjusted_for) == (2.5, ("age", "amount of care"))
    assert graph.incidence(graph.node("ICD10:I50"))[0].male == (0.002, 0.03)


def test_a_graph_from_papers_keeps_its_papers_and_their_sentences():
    (entry,) = Library(Path("mdkg"))
    (said,) = map(json.loads, kgtrace.load_graph("mdkg").store.contents().claims["attributes"])
    assert said["sentence"] == "In short, gout raised the risk of depression in women."
    assert said["sentence"] in entry.paper.text


def test_a_report_gives_its_tables_and_its_page_again():
    report = kgtrace.Report.read("report")
    assert report.tables["outcomes"]["target"].to_list() == ["stroke"]
    assert "Stroke" in report.save("again").read_text()


def test_receipts_prove_the_file_that_they_were_written_for():
    assert Receipts.of_folder(Path("written")).proves(Path("written/report.html"))


def test_a_raters_workbook_imports():
    book = openpyxl.load_workbook("ratings.xlsx")
    sheet = book["Ratings"]
    for rule in sheet.data_validations.dataValidation:
        for cells in rule.sqref.ranges:
            for row, column in cells.cells:
                sheet.cell(row, column, 1)
    book.save("rated.xlsx")
    done = run("rate", "import", "rated.xlsx", "--key", "ratings.key.json")
    assert done.code == 0, done.err
    assert "other" in done.out


def test_version_4_of_a_risk_model_has_its_own_prior():
    stored = Path(__file__).with_name("v4")
    assert "Olmsted County" in load_model(stored / "risk").known.sources
    assert kgtrace.predict(stored / "patients.csv", stored / "risk")["risk"][0] == pytest.approx(0.0397202, abs=1e-6)

"""The guard on outputs, through every command that writes."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import polars as pl
import pytest
import typer

import kgtrace
from kgtrace.apps.cli import app
from kgtrace.errors import InputError
from kgtrace.evals.bench.run import BENCH_LAYOUT
from kgtrace.files.folders import Layout
from kgtrace.files.run_folder import RunInfo
from kgtrace.files.writing import drafting
from kgtrace.graph.arrays import BUILT_FILES
from kgtrace.risk.predictions import write_predictions
from kgtrace.runs.runner import RUN_LAYOUT
from kgtrace.study.run import STUDY_LAYOUT
from tests.support.command import run
from tests.support.files import write_patients

STORED = Path(__file__).parents[1] / "stored" / "v1"
GRAPH = "--graph absent"
# Each command's arguments, its output, and the names that it writes there if that is a folder.
# The inputs do not exist, so a refusal that names the output came before anything was read.
WRITERS = {
    "demo": ("--model none --out", "out", "run.json traces.jsonl evidence.json calls.sqlite"),
    "fetch": ("primekg --url http://127.0.0.1:9 --to", "out", "kg.csv"),
    "link": (f"--patients absent {GRAPH} --export", "out.csv", ""),
    "trace": (f"absent {GRAPH} --model none --out", "out", "run.json traces.jsonl evidence.json calls.sqlite .lock"),
    "fit": (f"absent {GRAPH} --out", "out", "model.json"),
    "predict": ("absent --risk absent --out", "out.csv", ""),
    "report": ("absent --risk absent --out", "out", "report.html report.json"),
    "distill": ("absent --base absent --out", "out", "run.json README.md checkpoints student.json"),
    "export": ("absent --out", "out.jsonl", ""),
    "merge": ("absent --out", "out", "README.md"),
    "bench": (f"absent {GRAPH} --out", "out", "run.json results.json report.html risk-all"),
    "study": (f"absent {GRAPH} --phecode 1 --phecodes absent --out", "out", "run.json folds.json participants.csv"),
    "rate export": ("absent absent --out", "out.xlsx", ""),
    "graph merge": ("absent --out", "out", "graph.json"),
    "graph mine": ("absent --out", "out", "graph.json"),
    "graph export": (f"{GRAPH} --out", "out", "nodes.tsv"),
    "graph embed": (f"{GRAPH} --out", "out.parquet", ""),
    "literature search": ("--url http://127.0.0.1:9 --out", "out", "run.json abstracts"),
    "literature train": ("absent --out", "out", "run.json checkpoint.pt extractor.json"),
    "literature annotate": ("absent --out", "out.json", ""),
    "literature select": ("absent --extractor absent --out", "out", "annotation.conf"),
    "literature build": ("absent --extractor absent --out", "out", "run.json graph.json papers.sqlite"),
    "literature import": ("absent --out", "out", "graph.json"),
    "literature filter": (f"{GRAPH} --out", "out", "graph.json"),
    "literature rate export": (f"{GRAPH} --out", "out.xlsx", ""),
}
READERS = {
    *("cohort", "show", "serve", "chat", "web", "mcp", "score", "judge", "rate import"),
    *("graph stats", "graph neighbors", "graph paths"),
    *("literature facts", "literature chains", "literature compare", "literature rate import"),
}
KILLED_WHILE_WRITING = """
import os, sys
from pathlib import Path
from kgtrace.files.writing import drafting
with drafting(Path(sys.argv[1])) as draft:
    draft.write_text("half")
    os._exit(9)
"""


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def commands(group, prefix=""):
    for name, command in group.commands.items():
        yield from commands(command, f"{prefix}{name} ") if hasattr(command, "commands") else [prefix + name]


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file() and path.stat().st_size}


def open_to_others(folder):
    return [path for path in Path(folder).rglob("*") if path.stat().st_mode & 0o077]


def test_every_command_is_listed_as_one_that_writes_or_one_that_does_not():
    assert set(commands(typer.main.get_command(app))) == WRITERS.keys() | READERS


@pytest.mark.parametrize(
    ("command", "name"), [(command, name) for command, row in WRITERS.items() for name in row[2].split() or [""]]
)
def test_a_users_own_file_stops_the_command_before_it_reads_anything(command, name):
    words, out, _ = WRITERS[command]
    (mine := Path(out, name)).parent.mkdir(exist_ok=True)
    mine.write_text("patient_id,visit_id,target,risk\n" if out.endswith("csv") else '{"format": 1, "mine": true}')
    before = contents()
    result = run(*command.split(), *words.split(), out)
    assert (result.code, "left as it is" in result.err, contents()) == (2, True, before), result.err


@pytest.mark.parametrize("command", WRITERS)
def test_a_place_that_cannot_be_written_stops_the_command_before_it_reads_anything(command):
    words, out, _ = WRITERS[command]
    Path("file").touch()
    result = run(*command.split(), *words.split(), f"file/below/{out}")
    assert (result.code, "Cannot write to" in result.err) == (2, True), result.err


@pytest.mark.parametrize("command", [name for name, row in WRITERS.items() if "." in row[1] and "annotate" not in name])
def test_an_ending_of_another_format_stops_the_command_before_it_reads_anything(command):
    result = run(*command.split(), *WRITERS[command][0].split(), "out.xls")
    assert (result.code, "must end in" in result.err) == (2, True)


@pytest.fixture
def predict():
    write_patients("in.csv", {"007": ["I10"], "=1+1": ["E11.9"], "http://a.example": ["I10"], "<r>x</r>": ["I10"]})
    return lambda out, patients="in.csv": run("predict", patients, "--risk", STORED / "risk", "--out", out)


@pytest.mark.parametrize("spelling", ["in.csv", "folder/../in.csv", "soft.csv", "hard.csv", "here/in.csv"])
def test_predict_never_replaces_its_cohort(predict, spelling):
    Path("in.csv").write_text("\n" + Path("in.csv").read_text())
    Path("folder").mkdir()
    Path("soft.csv").symlink_to("in.csv")
    Path("hard.csv").hardlink_to("in.csv")
    Path("here").symlink_to(".")
    before = Path("in.csv").read_bytes()
    assert "is an input" in predict(spelling).err
    assert Path("in.csv").read_bytes() == Path(spelling).read_bytes() == before


@pytest.mark.parametrize("name", ["risks.csv", "risks.xlsx", "risks.parquet"])
def test_predict_replaces_its_own_output_until_that_is_edited(predict, name):
    assert predict(name).code == 0
    first = Path(name).read_bytes()
    assert predict(name, write_patients("other.csv", {"a": ["I10"]})).code == 0
    assert Path(name).read_bytes() != first
    assert "is an input" in predict(name, patients=name).err
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "other.csv", name]
    assert Path(name).stat().st_mode & 0o777 == 0o600
    Path(name).write_bytes(edited := Path(name).read_bytes() + b"note")
    assert (predict(name).code, Path(name).read_bytes()) == (2, edited)


def test_predict_writes_the_format_that_the_name_asks_for(predict):
    for name in ("r.CSV", "r.tsv", "r.Csv.GZ", "r.Parquet", "r.XLSX"):
        assert predict(name).code == 0
    risks = kgtrace.predict("in.csv", STORED / "risk")
    assert pl.read_parquet("r.Parquet").equals(risks)
    text = pl.read_csv("r.CSV", infer_schema=False)
    assert set(text["patient_id"]) == {"007", "'=1+1", "http://a.example", "<r>x</r>"}
    assert pl.read_csv("r.tsv", separator="\t", infer_schema=False).equals(text)
    assert gzip.decompress(Path("r.Csv.GZ").read_bytes()) == Path("r.CSV").read_bytes()
    header, *rows = openpyxl.load_workbook("r.XLSX").active.rows
    assert [cell.value for cell in header] == risks.columns
    assert [(row[0].value, row[0].data_type, row[0].hyperlink) for row in rows] == [
        (patient, "s", None) for patient in risks["patient_id"]
    ]
    assert [row[risks.columns.index("risk")].value for row in rows] == pytest.approx(risks["risk"].to_list())


def test_any_text_column_is_guarded_and_a_missing_risk_is_an_empty_cell():
    table = pl.DataFrame({"risk": [None, -0.5], "why": ["@SUM(A1)", None]})
    for name in ("r.csv", "r.xlsx"):
        write_predictions(table, Path(name))
    assert Path("r.csv").read_text() == "risk,why\n,'@SUM(A1)\n-0.5,\n"
    assert list(openpyxl.load_workbook("r.xlsx").active.values)[1:] == [(None, "@SUM(A1)"), (-0.5, None)]


def test_more_rows_than_a_sheet_holds_are_refused_before_any_risk_is_worked_out(predict, monkeypatch):
    monkeypatch.setattr("kgtrace.files.table_formats.SHEET_ROWS", 5)
    assert predict("r.xlsx").code == 0
    before = contents()
    monkeypatch.setattr("kgtrace.files.table_formats.SHEET_ROWS", 4)
    monkeypatch.setattr("kgtrace.api.risk.predict", None)
    assert "would have 4 rows" in predict("r.xlsx").err
    assert contents() == before


def test_a_rerun_clears_a_killed_commands_draft_and_not_a_running_ones(predict):
    with drafting(Path("running.txt")) as running:
        running.write_text("whole")
        assert subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, "r.csv"], check=False).returncode == 9
        assert len(list(Path().glob(".*"))) == 2
        assert predict("r.csv").code == 0
        assert len(list(Path().glob(".*"))) == 1
    assert (Path("running.txt").read_text(), list(Path().glob(".*"))) == ("whole", [])


def test_a_file_that_appears_during_the_work_is_kept():
    def write():
        with drafting(Path("out.txt")) as draft:
            draft.write_text("ours")
            Path("out.txt").write_text("mine")

    with pytest.raises(InputError, match="exists already"):
        write()
    assert contents() == {Path("out.txt"): b"mine"}


def test_a_users_empty_folder_keeps_its_mode_and_what_goes_into_it_is_private(starter_file):
    patients = write_patients("p.csv", {f"p{n}": ["I10", "N18.9" if n % 2 else "I10"] for n in range(40)})
    for command, *flags in (("fit",), ("trace", "--model", "none", "--limit", 2)):
        Path(command).mkdir()
        before = Path(command).stat()
        result = run(command, patients, "--graph", starter_file, *flags, "--out", command)
        assert result.code == 0, result.err
        after = Path(command).stat()
        assert (after.st_ino, after.st_mode, open_to_others(command)) == (before.st_ino, before.st_mode, [])


_GRAPH_FROM_PAPERS = Layout("run.json", {"run.json": RunInfo}, results=BUILT_FILES)


@pytest.mark.parametrize(
    ("layout", "folder", "name"),
    [
        (RUN_LAYOUT, "run", "run.json"),
        (RUN_LAYOUT, "run", "evidence.json"),
        (BENCH_LAYOUT, "bench", "results.json"),
        (STUDY_LAYOUT, "study", "results.json"),
        (_GRAPH_FROM_PAPERS, "mdkg", "graph.json"),
    ],
)
def test_a_folder_without_receipts_can_be_resumed_unless_a_note_in_it_would_be_lost(layout, folder, name):
    with layout.opened(shutil.copytree(STORED / folder, Path("whole"))) as held:
        assert held.path == Path("whole")
    file = shutil.copytree(STORED / folder, Path("edited")) / name
    file.write_text(json.dumps(json.loads(file.read_text()) | {"my note": "keep"}))
    with pytest.raises(InputError, match=f"{name} exists already"):
        layout.check(Path("edited"))


def test_a_report_without_a_receipt_stays_beside_the_new_one():
    out = shutil.copytree(STORED / "bench", Path("out"))
    (out / "report.html").write_text("mine")
    for text in ("first", "second"):
        with BENCH_LAYOUT.opened(out) as held:
            held.write_report("report.html", text)
    assert {path.name: path.read_text() for path in out.glob("*.html")} == {
        "report.html": "mine",
        "report-2.html": "second",
    }


def test_a_report_is_replaced_after_its_folder_moves_but_not_once_it_is_edited():
    with BENCH_LAYOUT.opened(shutil.copytree(STORED / "bench", Path("out"))) as held:
        held.write_report("report.html", "first")
    with BENCH_LAYOUT.opened(Path("out").rename("moved")) as held:
        assert held.write_report("report.html", "second") == Path("moved/report.html")
    Path("moved/report.html").write_text("second, with my remarks")
    with pytest.raises(InputError, match=r"report\.html exists already"):
        BENCH_LAYOUT.check(Path("moved"))

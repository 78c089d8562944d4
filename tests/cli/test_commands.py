import json
import subprocess
import sys
from pathlib import Path

import pytest

import kgtrace
from tests.support.command import run
from tests.support.files import patient_in, write_csv, write_patients
from tests.support.ports import free_port
from tests.support.scripted_server import answer, text_of


@pytest.fixture
def trace(synthetic_file, starter_file):
    def command(*more, patients=synthetic_file):
        return run("trace", patients, "--graph", starter_file, "--model", "none", "--out", "run", "--limit", 5, *more)

    return command


@pytest.mark.parametrize("group", [(), ("graph",), ("literature",), ("rate",), ("literature", "rate")])
def test_help_cuts_no_commands_summary_short(group):
    _, commands = run(*group, "--help").out.split("Commands:")
    assert "..." not in commands


def test_a_run_too_small_to_score_says_so(synthetic_file, starter_file):
    run("trace", synthetic_file, "--graph", starter_file, "--model", "none", "--limit", 1, "--out", "run")
    said = run("score", "run").out
    assert "1 case of 1 patient," in said
    assert "No target can be scored" in said
    assert "AUROC" not in said


def test_help_loads_no_heavy_library():
    code = "import sys, kgtrace.apps.cli; print({'torch', 'polars', 'numpy', 'openai'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_json_output_is_json_and_nothing_else(trace, synthetic_file, starter_file):
    assert json.loads(run("cohort", synthetic_file, "--json").out)["patients"] > 500
    assert json.loads(trace("--dry-run", "--json").out)["cases_left"] == 5
    assert json.loads(trace("--json").out)["cases"] == 5
    assert [found["target"] for found in json.loads(run("show", "run", "--target", "COPD", "--json").out)] == ["copd"]
    links = json.loads(run("link", "m10.9", "--system", "icd10", "--graph", starter_file, "--json").out)
    assert (links[0]["code"], links[0]["node"]["name"]) == ("M109", "gout")


@pytest.mark.parametrize(
    ("patients", "more", "message"),
    [
        ("missing.csv", [], "missing.csv: no such file"),
        ("no-column.csv", [], "no column 'code'"),
        ("empty.csv", [], "is empty"),
        ("one-visit.csv", [], "--visits last"),
        (None, ["--graph", "missing.csv"], "kgtrace fetch primekg"),
        (None, ["--targets", "pnemonia"], "Did you mean 'pneumonia'"),
        (None, ["--model", "gpt-4o"], "Unknown model"),
        (None, ["--model", "hf/./no/such/folder", "--out", "new"], "Cannot get the model"),
        (None, ["--model", "vllm/m", "--base-url", f"http://127.0.0.1:{free_port()}", "--out", "new"], "Start it"),
        (None, ["--out", "empty.csv"], "is a file"),
    ],
)
def test_a_mistake_exits_2_with_its_cause_and_leaves_output_whole(trace, patients, more, message):
    write_csv("no-column.csv", [["patient_id", "visit"], ["a", 1]])
    write_csv("empty.csv", [["patient_id", "visit", "code"]])
    write_patients("one-visit.csv", {"a": ["I10"]})
    assert trace().code == 0
    before = {file: file.read_bytes() for file in Path().rglob("*.json*")}
    result = trace(*more, **({"patients": patients} if patients else {}))
    assert (result.code, result.out) == (2, "")
    assert message in result.err
    assert {file: file.read_bytes() for file in Path().rglob("*.json*")} == before
    assert not Path("new").exists()


def test_a_run_in_which_every_case_failed_is_an_error(trace, server):
    server.script = lambda request: 400
    result = trace("--model", "vllm/scripted", "--base-url", server.url)
    assert (result.code, "scripted fault" in result.err) == (2, True)


def test_kgtrace_toml_gives_defaults_that_flags_override(synthetic_file, starter_file):
    Path("kgtrace.toml").write_text(
        f"graph = '{starter_file}'\nmodel = 'none'\ntargets = ['copd', 'shock']\n"
        "[trace]\nlimit = 4\nsplit_seed = 3\nhints = false\n"
    )
    assert run("trace", synthetic_file, "--out", "run", "--limit", 3).code == 0
    assert [found.target for found in kgtrace.read_traces("run")] == ["copd", "shock", "copd"]
    assert json.loads(Path("run/run.json").read_bytes())["settings"]["split_seed"] == 3
    Path("kgtrace.toml").write_text("modle = 'none'")
    assert "Did you mean 'model'" in run("cohort", synthetic_file).err


def test_show_marks_the_models_words_and_hints_and_keeps_text_as_text(trace, server):
    text = "[bold]It bears on it.\x1b[2J"
    server.script = lambda r: answer("Yes", text) if "right verdict" in text_of(r) else answer("No")
    patients = write_patients("p.csv", {patient_in("train"): ["I10", "J44.9"]})
    trace("--model", "vllm/scripted", "--base-url", server.url, "--targets", "copd", "--hints", patients=patients)
    shown = run("show", "run").out
    assert "model: [bold]It bears on it. [2J" in shown
    assert "HINTED" in shown
    assert 'C1: "Essential hypertension" (I10) is coded at this visit' in shown
    assert "It has p" in run("show", "run", "--patient", "nobody").err

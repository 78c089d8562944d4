import json
import re
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import MultiLabelBinarizer

import kgtrace
from kgtrace.cohort.cases import make_cases
from kgtrace.cohort.targets import load_targets
from kgtrace.risk.baselines import PUBLISHED
from kgtrace.settings import Sampling
from tests.support.command import run
from tests.support.scripted_server import ScriptedServer, text_of

TARGETS = "kidney: {name: chronic kidney disease, icd10: [N18]}\n<b>$x^$: {name: pneumonia, icd10: [J18]}"


@pytest.fixture(scope="module")
def bench(tmp_path_factory, synthetic_file, starter_file):
    folder = tmp_path_factory.mktemp("bench")
    (folder / "t.yaml").write_text(TARGETS)
    pl.read_csv(synthetic_file).drop("age").write_csv(folder / "p.csv")
    with ScriptedServer() as server:
        server.script = lambda request: 400 if "3 visits" in text_of(request) else None
        words = [
            "bench",
            folder / "p.csv",
            "--graph",
            starter_file,
            "--targets",
            folder / "t.yaml",
            "--out",
            folder / "out",
        ]
        words += ["--sizes", 150, "--seeds", 1, "--min-positives", 3, "--base-url", server.url]
        words += ["--model", "vllm/scripted", "--student", "150=none"]
        result = run(*words)
        assert result.code == 0, result.err
        yield folder, words, json.loads((folder / "out" / "results.json").read_text())


def arm(results, name, size):
    return next(arm for arm in results["arms"] if (arm["name"], arm["size"]) == (name, size))


def test_every_arm_is_there_and_scored_on_the_same_cases(bench):
    arms = bench[2]["arms"]
    expected = {*PUBLISHED, *(f"{name}, with history" for name in PUBLISHED), "Always No", "Has it now", "Ever had it"}
    assert expected | {"Risk model", "Risk model, no graph", "vllm/scripted", "Student none"} <= {
        a["name"] for a in arms
    }
    assert len({(t["cases"], t["positives"]) for a in arms for t in [a["all_cases"]["targets"]["kidney"]]}) == 1
    assert arm(bench[2], "vllm/scripted", None)["failed"] > 0
    assert {group["name"] for group in bench[2]["subgroups"]} == {"female", "male"}


def test_a_baseline_is_what_scikit_learn_gives_on_the_same_pairs(bench):
    folder, _, results = bench
    cohort, targets = kgtrace.load_cohort(folder / "p.csv"), load_targets(folder / "t.yaml")[:1]
    train, test = (
        list(make_cases(cohort, targets, Sampling(split=split, train_size=150))) for split in ("train", "test")
    )
    codes = [[d.code for d in case.record.events if d.when == "index"] for case in (*train, *test)]
    sexes = [(case.record.sex == "male") - 0.5 for case in (*train, *test)]
    columns = np.column_stack([MultiLabelBinarizer().fit_transform(codes), sexes])
    model = LogisticRegression().fit(columns[:150], [case.label for case in train])
    expected = roc_auc_score([case.label for case in test], model.decision_function(columns[150:]))
    found = arm(results, "Logistic regression", 150)["all_cases"]["targets"]["kidney"]["scores"]["auroc"]["value"]
    assert found == pytest.approx(expected, abs=0.005)


def test_the_size_covers_every_pair_that_the_risk_model_sees(bench):
    card = json.loads((bench[0] / "out" / "risk-150" / "model.json").read_text())
    assert (card["training_pairs"], card["validation_pairs"]) == (150, 0)


def test_a_paired_difference_is_that_of_the_scores_and_narrower_than_either(bench):
    [difference] = (d for d in bench[2]["graph_adds"] if (d["arm"]["name"], d["arm"]["size"]) == ("Risk model", 150))
    ours, theirs = (
        arm(bench[2], name, 150)["all_cases"]["macro"]["auroc"] for name in ("Risk model", "Risk model, no graph")
    )
    found = difference["all_cases"]["auroc"]
    assert found["value"] == pytest.approx(ours["value"] - theirs["value"])
    assert 0 < found["high"] - found["low"] < (ours["high"] - ours["low"]) / 2


def test_the_report_loads_nothing_and_keeps_text_as_text(bench):
    page = (bench[0] / "out" / "report.html").read_text()
    assert [address[:18] for address in re.findall(r'(?:src|href)="([^"]*)', page)] == ["data:image/svg+xml"] * 3
    assert ("&lt;b&gt;$x^$" in page, "<b>$x" in page, "synthetic-" in page) == (True, False, False)


def test_it_resumes_without_fitting_again_and_refuses_other_test_cases(bench):
    folder, words, results = bench
    stamps = {file: file.stat().st_mtime_ns for file in (folder / "out" / "arms").iterdir()}
    assert json.loads(run(*words, "--json").out) == results
    assert {file: file.stat().st_mtime_ns for file in stamps} == stamps
    assert "--split-seed was 0" in run(*words, "--split-seed", 1).err


def test_all_of_it_is_private_and_an_edited_report_is_kept(bench):
    folder, words, _ = bench
    assert [path for path in (folder / "out").rglob("*") if path.stat().st_mode & 0o077] == []
    report = shutil.copytree(folder / "out", Path("copy")) / "report.html"
    report.write_text(edited := report.read_text().replace("</body>", "My remarks.</body>"))
    result = run(*words, "--out", "copy")
    assert (result.code, "report.html exists already" in result.err, report.read_text()) == (2, True, edited)


def test_a_remote_model_is_refused_before_any_work(synthetic_file, starter_file):
    result = run("bench", synthetic_file, "--graph", starter_file, "--out", "out", "--student", "400=openai/gpt")
    assert ("--allow-remote" in result.err, Path("out").exists()) == (True, False)


def test_its_workers_write_where_a_relative_folder_is_now_and_not_where_they_started(synthetic_file, monkeypatch):
    for folder in map(Path.absolute, (Path("first"), Path("second"))):
        folder.mkdir()
        with monkeypatch.context() as moved:
            moved.chdir(folder)
            result = run("bench", synthetic_file, "--targets", "pneumonia", "--sizes", 30, "--seeds", 1, "--out", "out")
        assert result.code == 0, result.err

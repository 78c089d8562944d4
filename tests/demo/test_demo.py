import os
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import kgtrace
from kgtrace.api.demo.inputs import read_facts
from kgtrace.apps.demo import run_demo
from kgtrace.cohort.codes import clean_code, title_of
from kgtrace.linking.vectors import Embedder
from tests.support.command import run
from tests.support.files import write_patients

PACKAGE = Path(kgtrace.__file__).parent


def test_the_demo_labels_its_data_and_its_next_commands_work(monkeypatch):
    monkeypatch.delattr(Embedder, "embed")  # It would cost the demo a download and ten seconds.
    result = run("demo", "--model", "none")
    for words in ("synthetic", "model-written", "not a medical device", "not calibrated", "95% interval", "Verdict"):
        assert words in result.out
    assert {trace.already_has for trace in kgtrace.read_traces("runs/demo-none")} == {False}
    commands = [shlex.split(line) for line in result.out.split("Next:")[1].splitlines() if line.startswith("  kgtrace")]
    assert [run(*words[1:]).code for words in commands[:2]] == [0, 0]
    assert not any(trace.problems for trace in kgtrace.read_traces("runs/synthetic"))
    assert "Verdict" in run("demo", "--model", "none").out


def test_the_shipped_student_explains_new_onset_in_its_own_words():
    run_demo(None, "student", lambda *_: None, limit=3)
    traces = kgtrace.read_traces("runs/demo")
    assert {(trace.already_has, trace.steps[0].author) for trace in traces} == {(False, "model")}
    assert any(not trace.problems for trace in traces)
    assert all(trace.repaired for trace in traces if trace.problems), "a refused draft is written again"


def test_the_cohorts_facts_name_real_codes_and_each_other():
    facts = read_facts()
    for condition in facts.values():
        assert condition.code is None or title_of("icd10", clean_code(condition.code))
        assert {*condition.risk_for, *condition.causes, *condition.coded_as} <= facts.keys()


def test_a_wheel_holds_every_file_and_traces_with_no_download(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=PACKAGE.parent, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall()
    files = {file.relative_to(PACKAGE) for file in PACKAGE.rglob("*.*") if file.suffix != ".pyc"}
    assert [file for file in files if not (tmp_path / "kgtrace" / file).exists()] == []
    # The second code is in no condition of the atlas, so only an embedder could link it.
    patients = write_patients(tmp_path / "own.csv", {"a": ["I48.91 Q87.40", "I50.9"]})
    caches = {name: str(tmp_path / name) for name in ("HF_HOME", "HF_HUB_CACHE")}
    offline = os.environ | caches | {"HF_HUB_OFFLINE": "1", "PYTHONPATH": str(tmp_path)}
    for words, shown in (
        (("demo",), "11 cases: 11 passed the verifier"),
        (("trace", patients, "--split", "all", "--out", "own"), "10 cases: 10 passed the verifier"),
    ):
        command = [sys.executable, "-m", "kgtrace", *words, "--model", "none"]
        result = subprocess.run(command, capture_output=True, text=True, env=offline)
        assert shown in result.stdout, result.stderr

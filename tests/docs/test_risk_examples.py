import gzip
import re
import shlex
import shutil
import sys
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import Path
from unittest.mock import patch

import pytest
from inspect_ai.log import read_eval_log

from kgtrace import read_traces
from tests.support.command import run
from tests.support.simulation import simulated

DOCS = Path(__file__).parents[2] / "docs"


def test_the_commands_of_the_risk_evaluation_and_chat_pages_run(synthetic_file, starter_file):
    shutil.copy(synthetic_file, "patients.csv")
    shutil.copy(starter_file, "kg.csv")
    pages = "".join((DOCS / f"{name}.md").read_text() for name in ("risk", "evaluating", "chat", "atlas"))
    for name, text in re.findall(r"```(?:sh|yaml (\S+))\n(.*?)```", pages, re.DOTALL):
        if name:
            Path(name).write_text(text)
            continue
        for program, *words in map(shlex.split, text.splitlines()):
            if program == "inspect":
                with patch.object(sys, "argv", [program, *words, "--display", "none"]), suppress(SystemExit):
                    entry_points(group="console_scripts")[program].load()()
            else:
                result = run(*words)
                assert result.code == 0, result.err
    assert [read_eval_log(log, header_only=True).status for log in Path("logs").glob("*.eval")] == ["success"] * 4


def test_the_study_of_new_onset_runs(starter_file):
    simulated(Path(), 2000, seed=0)
    shutil.copy(starter_file, "kg.csv")
    (commands,) = re.findall(r"```sh\n(.*?)```", (DOCS / "onset.md").read_text(), re.DOTALL)
    for _, *words in map(shlex.split, commands.splitlines()):
        result = run(*words)
        assert result.code == 0, result.err
    traces = read_traces("explained")
    assert len(traces) == 20
    assert all(t.target == "heart-failure" and t.reference and not t.already_has for t in traces)
    assert Path("report/report.html").exists()


def test_the_first_study_prints_the_figures_that_its_page_shows(shared):
    with gzip.open(shared / "ehr/uci-diabetes130/diabetic_data.csv.gz") as packed:
        Path("diabetic_data.csv").write_bytes(packed.read())
    printed = ""
    for language, text in re.findall(r"```(sh|text)\n(.*?)```", (DOCS / "first-study.md").read_text(), re.DOTALL):
        for _, *words in map(shlex.split, text.splitlines() if language == "sh" else ()):
            result = run(*words)
            assert result.code == 0, result.err
            printed = result.out
        if language == "text":
            [row] = [line for line in printed.splitlines() if line.startswith("copd ")]
            ours, shown = (re.findall(r"[\d.]+", line.replace(",", "")) for line in (row, text.splitlines()[1]))
            # Another processor may round a third decimal otherwise.
            assert list(map(float, ours)) == pytest.approx(list(map(float, shown)), abs=0.011)
    assert "Will chronic obstructive pulmonary disease be coded" in printed
    assert Path("report/report.html").exists()

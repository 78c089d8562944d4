import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from inspect_ai.log import read_eval_log

from tests.support.command import run

DOCS = Path(__file__).parents[2] / "docs"


def test_the_commands_of_the_risk_and_evaluation_pages_run(synthetic_file, starter_file):
    shutil.copy(synthetic_file, "patients.csv")
    shutil.copy(starter_file, "kg.csv")
    pages = (DOCS / "risk.md").read_text() + (DOCS / "evaluating.md").read_text()
    for name, text in re.findall(r"```(?:sh|yaml (\S+))\n(.*?)```", pages, re.DOTALL):
        if name:
            Path(name).write_text(text)
            continue
        for program, *words in map(shlex.split, text.splitlines()):
            if program == "inspect":
                subprocess.run([Path(sys.executable).with_name(program), *words], check=True, capture_output=True)
            else:
                result = run(*words)
                assert result.code == 0, result.err
    assert [read_eval_log(log, header_only=True).status for log in Path("logs").glob("*.eval")] == ["success"] * 4

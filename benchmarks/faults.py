"""Twenty runs on the demo's data, each killed at a random moment and resumed, beside one unbroken run.

Usage: python -m benchmarks.faults
"""

import random
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.measure import KGTRACE, measure, report
from kgtrace.api.demo.inputs import demo_patients

RUNS = 20
COMMAND = (*KGTRACE, "trace", demo_patients(), "--model", "none", "--limit", 10_000, "--out")


def killed(out: Path, seconds: float) -> str:
    """How far it had come. A run that ends before its moment is started afresh, and killed sooner."""
    with subprocess.Popen([*map(str, COMMAND), out], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        try:
            run.wait(seconds)
        except subprocess.TimeoutExpired:
            run.kill()
            traces = out / "traces.jsonl"
            return "among the traces" if traces.exists() and traces.stat().st_size else "before the first trace"
    shutil.rmtree(out)
    return killed(out, 0.9 * seconds)


def main(work: Path) -> None:
    measure(*COMMAND, work / "fills-the-cache")
    seconds, draw = measure(*COMMAND, work / "unbroken").seconds, random.Random(0)
    expected, moments, same = (work / "unbroken" / "traces.jsonl").read_bytes(), Counter[str](), 0
    for number in range(RUNS):
        moments[killed(out := work / str(number), draw.uniform(0, seconds))] += 1
        measure(*COMMAND, out)
        same += (out / "traces.jsonl").read_bytes() == expected
    report("Killed", dict(moments))
    report("Resumed runs whose traces equal the unbroken run's, byte for byte", same, str(RUNS), same == RUNS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))

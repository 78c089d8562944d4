"""Times a command in a process of its own, and prints figures beside their targets."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).parents[2] / "shared"
DATA = SHARED / "data"
SUBGRAPH = DATA / "primekg" / "kg.csv.gz"
MIMIC4 = DATA / "ehr" / "mimic4-demo"
KGTRACE = (sys.executable, "-m", "kgtrace")


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def measure(*command: object, cache: Path | None = None) -> Cost:
    """Wall time and peak resident memory. A command that fails ends the benchmark."""
    environment = os.environ | ({"KGTRACE_CACHE": str(cache)} if cache else {})
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), env=environment, stdout=subprocess.PIPE, text=True)
    assert process.stdout
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9, output)


def report(what: str, figure: object, target: str = "", met: bool | None = None) -> None:
    verdict = "" if met is None else f"  [{target}: {'met' if met else 'MISSED'}]"
    print(f"{what}: {figure}{verdict}", flush=True)

"""The verifier on a large model's first drafts for MEPS, and on faults that another model planted in them.

Usage: python -m benchmarks.verifier WORK_FOLDER. `teacher/faults.jsonl.gz` is model-written, from the traces alone.
A model that read the drafts found all of them sound.
"""

import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path

import kgtrace
from benchmarks import teacher
from benchmarks.measure import report
from kgtrace.agents.prose import step_of


def main(work: Path) -> None:
    cohort, toolbox = kgtrace.load_cohort(teacher.PATIENTS, new_onset=True), kgtrace.Toolbox()
    options = {"repairs": False, "targets": teacher.TARGETS, **teacher.VALIDATION}
    teacher.replay(work / "drafts", teacher.stored_replies(), cohort, **options)
    drafts, caught = kgtrace.read_traces(work / "drafts"), defaultdict(list)
    refused = sum(bool(trace.problems) for trace in drafts)
    report("Sound drafts refused", f"{refused} of {len(drafts)}", "5%", refused <= 0.05 * len(drafts))
    with gzip.open(teacher.HERE / "faults.jsonl.gz", "rt", encoding="utf-8") as lines:
        for fault in map(json.loads, lines):
            trace = drafts[fault["trace"]]
            steps = list(trace.steps)
            steps[fault["step"] - 1] = step_of(fault["cites"], fault["text"], fault.get("factor"))
            problems = toolbox.verify(trace.model_copy(update={"steps": tuple(steps)}), cohort, teacher.TARGETS)
            # A changed factor would have changed the verdict too, so that contradiction is not counted.
            caught[fault["kind"]].append(any(problem.detail.startswith("step") for problem in problems))
    for kind, found in sorted(caught.items()):
        report(f"  {kind}", f"{sum(found)} of {len(found)}")
    every = [found for kind in caught.values() for found in kind]
    report("Faults caught", f"{sum(every)} of {len(every)}", "90%", sum(every) >= 0.9 * len(every))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())

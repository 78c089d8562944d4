"""Runs the demo through `kgtrace.trace`, and says what to type next."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rich.text import Text

from kgtrace.api.demo import DEMO_MODEL
from kgtrace.api.demo.inputs import demo_patients
from kgtrace.api.demo.student import demo_student
from kgtrace.api.runs import trace
from kgtrace.errors import ModelError
from kgtrace.extras import require_module
from kgtrace.files.cache import text_digest
from kgtrace.files.progress import above_progress
from kgtrace.files.run_folder import iter_traces
from kgtrace.llm.address import NO_MODEL
from kgtrace.runs.display import authorship, render_summary, render_trace
from kgtrace.schema import Trace

TARGETS = ("heart-failure", "coronary-atherosclerosis", "pneumonia")
# Onsets are rare, so they are drawn more often.
STUDENT_CASES = {
    "targets": ("coronary-disease", "type-2-diabetes", "copd"),
    "train_size": 100,
    "oversample": 0.6,
    "limit": 8,
}
VISITS = 5
SHOWN = 5
_INTRODUCTION = """kgtrace demo. A research tool, not a medical device.
The patients are synthetic: a seeded program invented them, so scores on them mean nothing.
Each case asks about a disease that the patient does not have yet.
The graph is the atlas that ships with kgtrace. Some of its effects are measured. The others are model-written, which
each step says, and no clinician has reviewed them.
"""
_OF_STUDENT = """The model is a student of 135M parameters, which learnt from a large model's traces of MEPS.
Its sentences are checked against what they cite. Its general remarks are not, and are often clumsy or wrong.
Its base is a 270 MB download, once. --model none needs no download.
"""


def run_demo(out: Path | None, model: str, show: Callable[..., None], **options: Any) -> None:
    suffix = "" if model == DEMO_MODEL else f"-{model if model == NO_MODEL else text_digest(model)[:6]}"
    out = out or Path(f"runs/demo{suffix}")
    patients = demo_patients()
    show(Text(_INTRODUCTION))
    if model == DEMO_MODEL:
        require_module("torch")
        show(Text(_OF_STUDENT))
        model, options = f"hf/{demo_student()}", STUDENT_CASES | options
    shown: list[Trace] = []

    def show_some(finished: Trace) -> None:
        """Those that use the graph and pass the verifier, whether they turn out right or wrong."""
        cites_graph = any(cite.startswith("P") for step in finished.steps for cite in step.cites)
        if cites_graph and not finished.problems and len(shown) < SHOWN:
            with above_progress():
                show(*([] if shown else [authorship(finished), ""]), render_trace(finished))
            shown.append(finished)

    options = {"targets": TARGETS, "split": "train", "train_size": VISITS, "hints": False, "concurrency": 3} | options
    summary = trace(patients, None, model, out, on_trace=show_some, new_onset=True, **options)
    if summary.failed == summary.cases:
        raise ModelError(f"Every case failed, the first because {next(iter_traces(out)).problems[0].detail}.")
    for earlier in () if shown else iter_traces(out):
        show_some(earlier)
    show(
        render_summary(summary),
        Text(
            f"\nNext:\n  kgtrace show {shlex.quote(str(out))}\n      reads all {summary.cases} traces.\n"
            f"  kgtrace trace {shlex.quote(str(patients))} --model none --new-onset --limit 1000 --out runs/synthetic\n"
            "      traces more of the synthetic cohort, for ten diseases.\n"
            "  kgtrace trace PATIENTS --model none --new-onset --out runs/own\n"
            "      does the same for your own patients."
        ),
    )

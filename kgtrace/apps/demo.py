"""Runs the demo through `kgtrace.trace`, and says what to type next."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rich.text import Text

from kgtrace.api.demo import DEMO_MODEL
from kgtrace.api.demo.inputs import demo_patients
from kgtrace.api.runs import trace
from kgtrace.errors import ModelError
from kgtrace.files.cache import text_digest
from kgtrace.files.progress import above_progress
from kgtrace.files.run_folder import iter_traces
from kgtrace.llm.address import NO_MODEL
from kgtrace.runs.display import authorship, render_summary, render_trace
from kgtrace.schema import Trace

TARGETS = ("heart-failure", "coronary-atherosclerosis", "pneumonia")
VISITS = 5
SHOWN = 5
_INTRODUCTION = """kgtrace demo. A research tool, not a medical device.
The patients are synthetic: a seeded program invented them, so scores on them mean nothing.
Each case asks about a disease that the patient does not have yet.
The graph is the atlas that ships with kgtrace. Some of its effects are measured. The others are model-written, which
each step says, and no clinician has reviewed them.
"""


def run_demo(out: Path | None, model: str, show: Callable[..., None], **options: Any) -> None:
    suffix = "" if model == DEMO_MODEL else f"-{model if model == NO_MODEL else text_digest(model)[:6]}"
    out = out or Path(f"runs/demo{suffix}")
    patients = demo_patients()
    show(Text(_INTRODUCTION))
    if model == DEMO_MODEL:
        show(Text("The model is a 3.4 GB download, once, and needs 8 GB of memory. --model none needs neither.\n"))
    shown: list[Trace] = []

    def show_some(finished: Trace) -> None:
        """Those that use the graph, whether they turn out right or wrong."""
        cites_graph = any(cite.startswith("P") for step in finished.steps for cite in step.cites)
        if cites_graph and len(shown) < SHOWN:
            with above_progress():
                show(*([] if shown else [authorship(finished), ""]), render_trace(finished))
            shown.append(finished)

    options.update({"targets": TARGETS, "split": "train", "train_size": VISITS, "hints": False, "concurrency": 3})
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

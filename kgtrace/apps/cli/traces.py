"""The commands that write and read traces: demo, trace and show."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from kgtrace.api.demo import DEMO_MODEL
from kgtrace.apps.cli.options import (
    Json,
    ModelOption,
    OptionalGraph,
    Patients,
    flags_of,
    given,
    print_json,
    print_result,
)
from kgtrace.errors import InputError, ModelError
from kgtrace.settings import ServerSettings, TraceSettings

SHOWN_TRACES = 20


@flags_of(ServerSettings)
def demo(
    out: Annotated[Path | None, Option(metavar="RUN", help="The run's folder. [default: runs/demo]")] = None,
    model: ModelOption = DEMO_MODEL,
    **settings: Any,
) -> None:
    """Trace a few synthetic patients. Needs no data."""
    from kgtrace.apps.demo import run_demo

    run_demo(out, model, print_result, **given(settings))


@flags_of(TraceSettings)
def trace(
    patients: Patients,
    model: ModelOption,
    out: Annotated[Path, Option(metavar="RUN", help="The run's folder. The same command resumes it.")],
    graph: OptionalGraph = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Estimate calls and tokens, and stop.")] = False,
    json: Json = False,
    **settings: Any,
) -> None:
    """Write a verified trace for each patient, visit and target."""
    options = given(settings, patients=patients, graph=graph, model=model, out=out)
    from kgtrace.api import runs
    from kgtrace.files.progress import note
    from kgtrace.runs.display import render_estimate, render_summary

    if dry_run:
        estimate = runs.estimate(**options)
        print_json(estimate.model_dump()) if json else print_result(render_estimate(estimate))
        return
    summary = runs.trace(**options)
    print_json(summary.model_dump(mode="json")) if json else print_result(render_summary(summary))
    if summary.requests:
        return
    if summary.failed == summary.cases:
        reason = runs.read_traces(out)[0].problems[0].detail
        raise ModelError(
            f"Every case failed, the first because {reason}. Fix the error, then run the same command to resume."
        )
    note(f"Read them with: kgtrace show {out}")


def show(
    run: Annotated[Path, Argument(metavar="RUN", help="A run's folder.")],
    patient: Annotated[str | None, Option(metavar="ID", help="Only this patient.")] = None,
    target: Annotated[str | None, Option(metavar="T", help="Only this target.")] = None,
    every: Annotated[bool, Option("--all", help=f"Show every trace, not the first {SHOWN_TRACES}.")] = False,
    json: Json = False,
) -> None:
    """Print a run's traces and its summary."""
    from kgtrace.files.run_folder import read_info
    from kgtrace.runs.display import authorship, render_summary, render_trace
    from kgtrace.runs.select import select_traces
    from kgtrace.runs.summary import mark_of, summarise

    traces = select_traces(run, patient, target)
    if json:
        print_json([found.model_dump() for found in traces])
        return
    if not traces:
        raise InputError(f"{run} has no traces yet. Run its `kgtrace trace` command again to carry on.")
    shown = traces if every or patient else traces[:SHOWN_TRACES]
    print_result(authorship(next((found for found in traces if found.steps), traces[0])), "")
    for found in shown:
        print_result(render_trace(found))
    if len(shown) < len(traces):
        print_result(
            f"These are {len(shown)} of {len(traces):,} traces. Choose with --patient and --target, or pass --all.\n"
        )
    info = None if patient or target else read_info(run)
    print_result(render_summary(summarise(Counter(map(mark_of, traces)), info.tokens if info else {})))

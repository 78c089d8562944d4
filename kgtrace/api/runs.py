"""Writing traces for a cohort, and reading them back."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from anyio.from_thread import start_blocking_portal

from kgtrace.agents.student.folder import Student, find_student
from kgtrace.api.inputs import AnyGraph, cohort_of, folder_named
from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.targets import Target, load_targets, looked_for, target_key
from kgtrace.errors import InputError
from kgtrace.files.run_folder import iter_traces
from kgtrace.graph.store import ATLAS, Graph, graph_for_patients
from kgtrace.llm.address import NO_MODEL
from kgtrace.risk.store import read_card
from kgtrace.runs.cluster import check_scheduler
from kgtrace.runs.estimate import Estimate, estimate_job
from kgtrace.runs.job import address_for, make_job
from kgtrace.runs.runner import RUN_LAYOUT, run_job
from kgtrace.runs.summary import RunSummary
from kgtrace.schema import Trace
from kgtrace.settings import TraceSettings, takes

T = TypeVar("T")


@takes(TraceSettings)
def trace(
    patients: Cohort | str | Path,
    graph: AnyGraph = None,
    model: str = NO_MODEL,
    out: str | Path | None = None,
    *,
    on_trace: Callable[[Trace], None] | None = None,
    **options: Any,
) -> RunSummary:
    """Write a trace for each case. If `out` already holds a part of this run, it is resumed.

    Args:
        patients: A path, or a cohort from `load_cohort`.
        graph: A path, or a graph from `load_graph`. Without one, only the atlas is used.
        model: Who writes the traces, such as "vllm/my-model" or "hf/FOLDER". "none" uses no language model.
        out: The run's folder.
        on_trace: Called with each new trace as it finishes.
        **options: The flags of `kgtrace trace`, such as `targets`, `new_onset`, `risk` and `limit`.

    Returns:
        A summary, with the number of `cases`, and of those that passed the verifier.

    Example:
        >>> summary = kgtrace.trace("patients.csv", out="run", targets="heart-failure", new_onset=True, limit=20)
        >>> summary.cases
    """
    folder = folder_named(out)
    RUN_LAYOUT.check(folder, [patients, graph, *options.values()])
    if options.get("batch") and Path(options["batch"]).expanduser().resolve() == folder.resolve():
        raise InputError("--batch and --out are one folder. Give --batch its own, as its files will travel.")
    job = make_job(*job_inputs(patients, graph, model, options))
    return wait_for(lambda: run_job(job, folder, on_trace))


@takes(TraceSettings)
def estimate(
    patients: Cohort | str | Path,
    graph: AnyGraph = None,
    model: str = NO_MODEL,
    out: str | Path | None = None,
    **options: Any,
) -> Estimate:
    """Count the model calls and tokens that `trace` would need. No model is called.

    Args:
        patients: A path, or a cohort from `load_cohort`.
        graph: A path, or a graph from `load_graph`. Without one, only the atlas is used.
        model: The model that would write the traces.
        out: A run's folder. Cases that it already holds are not counted.
        **options: The flags of `kgtrace trace`.

    Returns:
        The counts that `kgtrace trace --dry-run` prints.

    Example:
        >>> kgtrace.estimate("patients.csv", model="none", targets="heart-failure", limit=20)
    """
    job = make_job(*job_inputs(patients, graph, model, options))
    return wait_for(lambda: estimate_job(job, Path(out).expanduser() if out else None))


def read_traces(run: str | Path) -> list[Trace]:
    """Read the traces of a run.

    Args:
        run: A run's folder, or its `traces.jsonl`.

    Returns:
        One `Trace` for each case.

    Example:
        >>> traces = kgtrace.read_traces("run")
        >>> [step.text for step in traces[0].steps]
    """
    return list(iter_traces(Path(run).expanduser()))


def job_inputs(
    patients: Cohort | str | Path,
    graph: AnyGraph,
    model: str,
    options: Mapping[str, Any],
    student: Student | None = None,
) -> tuple[Cohort, Graph, list[Target], TraceSettings, dict[str, str]]:
    settings = TraceSettings.checked({**options, "model": model})
    # The quick checks come before the slow reading.
    if settings.scheduler:
        check_scheduler(settings.scheduler, settings.allow_remote)
    student = student or find_student(address_for(settings), settings.student)
    card = student.card if student else read_card(settings.risk) if settings.risk else None
    targets = targets_for(settings.targets, card.definitions if card else ())
    paths = {"patients": patients, "graph": ATLAS if graph is None else graph}
    sources = {name: Path(path).name for name, path in paths.items() if isinstance(path, str | Path)}
    cohort = cohort_of(patients, settings, card.visits if card else None)
    targets = looked_for(targets, cohort.definition.when, cohort.definition.followed)
    return cohort, graph_for_patients(graph, settings.allow_remote), targets, settings, sources


def targets_for(named: str | Path | Sequence[str] | None, definitions: Sequence[Target]) -> list[Target]:
    """With a student or a risk model, its own targets are the default, and their names mean its definitions."""
    fitted = {target.key: target for target in definitions}
    if named is None:
        return list(fitted.values()) or load_targets()
    names = named.split(",") if isinstance(named, str) else [] if isinstance(named, Path) else named
    by_key = {target_key(key): target for key, target in fitted.items()}
    keys = list(dict.fromkeys(map(target_key, names)))
    return [by_key[key] for key in keys] if keys and set(keys) <= by_key.keys() else load_targets(named)


def wait_for(work: Callable[[], Coroutine[Any, Any, T]]) -> T:
    """Run to the end, also in a notebook, whose thread already has an event loop."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with start_blocking_portal() as portal:
            result: T = portal.call(work)
            return result
    return asyncio.run(work())

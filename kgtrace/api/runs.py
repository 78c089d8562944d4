"""Writing traces for a cohort, and reading them back."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar, Unpack

from anyio.from_thread import start_blocking_portal
from pydantic import ValidationError

from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.layouts import load_cohort
from kgtrace.cohort.targets import load_targets
from kgtrace.errors import InputError, first_fault
from kgtrace.files.times import DateOrder
from kgtrace.graph.store import Graph, graph_for_patients
from kgtrace.llm.address import locate
from kgtrace.llm.interface import Precision
from kgtrace.runs import iter_traces
from kgtrace.schema import Protocol, Split, Style, System, Trace
from kgtrace.tracing.estimate import Estimate, estimate_job
from kgtrace.tracing.job import Job, Settings, make_job
from kgtrace.tracing.runner import run_job
from kgtrace.tracing.summary import RunSummary

T = TypeVar("T")
Files = str | Path | Sequence[str | Path]


class TraceOptions(TypedDict, total=False):
    """The flags of `kgtrace trace`, with the same defaults."""

    targets: str | Path | Sequence[str] | None
    system: System | None
    date_order: DateOrder | None
    protocol: Protocol
    split: Split | Literal["all"]
    visits: Literal["pairs", "last", "all"]
    train_size: int | None
    validation_size: int | None
    seed: int
    split_seed: int
    limit: int | None
    evidence: str | Path | None
    xrefs: Files
    synonyms: Files
    links: str | Path | None
    base_url: str | None
    allow_remote: str | Sequence[str]
    concurrency: int
    style: Style | Literal["auto"]
    hints: bool | None
    tool_calls: int | None
    precision: Precision
    embedder: str


def trace(
    patients: Cohort | str | Path,
    graph: Graph | str | Path,
    model: str,
    out: str | Path,
    *,
    on_trace: Callable[[Trace], None] | None = None,
    **options: Unpack[TraceOptions],
) -> RunSummary:
    """Write a trace for each case into the folder `out`, or carry on with the run that it holds.

    `on_trace` is called with each new trace as it finishes.
    """
    job = _job(patients, graph, model, options)
    return wait_for(lambda: run_job(job, Path(out).expanduser(), on_trace))


def estimate(
    patients: Cohort | str | Path,
    graph: Graph | str | Path,
    model: str,
    out: str | Path | None = None,
    **options: Unpack[TraceOptions],
) -> Estimate:
    """The calls and tokens that `trace` would take with these arguments."""
    job = _job(patients, graph, model, options)
    return wait_for(lambda: estimate_job(job, Path(out).expanduser() if out else None))


def read_traces(run: str | Path) -> list[Trace]:
    """The traces in a run's folder, or in a traces.jsonl."""
    return list(iter_traces(Path(run).expanduser()))


def hosts(allow_remote: str | Sequence[str]) -> list[str]:
    return [
        host
        for entry in ([allow_remote] if isinstance(allow_remote, str) else allow_remote)
        for host in entry.split(",")
    ]


def files(given: Files) -> list[Path]:
    return [Path(given)] if isinstance(given, str | Path) else list(map(Path, given))


def _job(patients: Cohort | str | Path, graph: Graph | str | Path, model: str, options: TraceOptions) -> Job:
    given: dict[str, Any] = {
        **options,
        "model": model,
        "allow_remote": hosts(options.get("allow_remote", ())),
        "xrefs": files(options.get("xrefs", ())),
        "synonyms": files(options.get("synonyms", ())),
    }
    named, system, date_order = (given.pop(name, None) for name in ("targets", "system", "date_order"))
    try:
        settings = Settings(**given)
    except ValidationError as error:
        raise InputError(f"A setting is wrong. {first_fault(error)}.") from error
    # The quick checks come before the slow reading.
    locate(settings.model, settings.base_url, settings.allow_remote)
    targets = load_targets(named)
    paths = {"patients": patients, "graph": graph}
    sources = {name: Path(path).name for name, path in paths.items() if isinstance(path, str | Path)}
    if not isinstance(patients, Cohort):
        patients = load_cohort(patients, system=system, date_order=date_order)
    return make_job(patients, graph_for_patients(graph, settings.allow_remote), targets, settings, sources)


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

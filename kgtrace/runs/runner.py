"""Runs a job into a folder. Whatever stops it, the same job carries on from there."""

from contextlib import AsyncExitStack, closing, suppress
from pathlib import Path
from typing import cast

from kgtrace.cohort.cases import PAPER_SPLIT_WARNING
from kgtrace.errors import ReplyAwaitedError
from kgtrace.evidence.choices import Choices
from kgtrace.files.folders import Layout
from kgtrace.files.progress import note, progress_bar, warn
from kgtrace.files.run_folder import (
    JOURNAL_FILE,
    RUN_FILE,
    TRACES_FILE,
    Journal,
    RunInfo,
    check_resumable,
    write_document,
)
from kgtrace.llm.backends import make_model
from kgtrace.llm.interface import Abilities
from kgtrace.llm.journaled import JournaledModel
from kgtrace.runs.cluster import Cluster, connected
from kgtrace.runs.job import Job
from kgtrace.runs.shards import Orders, shards_of
from kgtrace.runs.shared import CHOICES_FILE, read_choices
from kgtrace.runs.summary import RunSummary, summarise
from kgtrace.runs.trace_file import Line, TraceFile
from kgtrace.runs.tracer import OnTrace, Tracer
from kgtrace.schema import Style, Trace

Remote = tuple[Cluster, Journal | None]
RUN_LAYOUT = Layout(RUN_FILE, {RUN_FILE: RunInfo, CHOICES_FILE: Choices}, state=(TRACES_FILE, JOURNAL_FILE))


async def run_job(job: Job, out: Path, on_trace: OnTrace | None = None) -> RunSummary:
    if job.settings.protocol == "paper":
        warn(PAPER_SPLIT_WARNING)
    async with AsyncExitStack() as stack:
        stack.enter_context(RUN_LAYOUT.opened(out))
        earlier = check_resumable(out, job.info)
        info, file = earlier or job.info, TraceFile(out, job.cases)
        left = int(file.left.sum())
        if left < len(job.cases):
            note(f"{len(job.cases) - left:,} of {len(job.cases):,} cases are already in {out}.")
        journal, cluster, batch = None, None, None
        if left and job.settings.scheduler:
            cluster = await stack.enter_async_context(connected(job.settings.scheduler, job.settings.allow_remote))
        if left and job.address:
            if job.settings.batch:
                from kgtrace.llm.batch import BatchModel

                batch = BatchModel(job.address, job.settings.batch.expanduser())
            else:
                note(f"Starting {job.settings.model}.")
            model = batch or make_model(job.address, job.settings.precision)
            stack.push_async_callback(model.close)
            abilities = await model.start()
            if job.student:
                with suppress(ReplyAwaitedError):
                    await job.student.check_in_effect(model, abilities)
            info = _with_abilities(info, job, abilities)
            write_document(out / RUN_FILE, info)
            journal = stack.enter_context(closing(Journal(out)))
            job.context.model = JournaledModel(model, journal, job.settings.concurrency)
        else:
            write_document(out / RUN_FILE, info)
        file.make_room()
        try:
            if left:
                style = cast(Style, info.model.get("style", "choices"))
                remote = (cluster, journal) if cluster else None
                tracer = job.tracer(style, read_choices(out))
                await tracer.prepare(job.cases.targets_used, job.cases.titles())
                write_document(out / CHOICES_FILE, tracer.choices)
                await _write_all(job, tracer, file, remote, on_trace)
        except ReplyAwaitedError:
            note("The model first reviews the links and chooses each target's evidence. The cases come after that.")
        finally:
            file.put_in_order()
            summary = summarise(file.marks(), dict(journal.totals()) if journal else info.tokens)
            counts = summary.model_dump(mode="json", exclude={"tokens", "waiting", "requests"})
            write_document(out / RUN_FILE, info.model_copy(update={"counts": counts, "tokens": summary.tokens}))
        if batch:
            summary = summary.model_copy(update={"waiting": file.missing, "requests": batch.folder.send()})
    if summary.seen_by_student:
        warn(
            f"The student was trained on the patients of {summary.seen_by_student:,} cases. Those traces are marked, "
            "and `kgtrace score` leaves them out. --split test gives patients that are new to it."
        )
    return summary


def _with_abilities(info: RunInfo, job: Job, abilities: Abilities) -> RunInfo:
    """A resumed run keeps its style, even if a new server tells the model's size where the old did not."""
    style = job.style(abilities.parameters)
    if not abilities.logprobs:
        warn("No logprobs of Yes and No can be read here. The model will state its probabilities, and traces say so.")
    if not (abilities.schemas or job.student):
        warn("The server does not enforce JSON schemas. A case whose reply is malformed will fail.")
    return info.model_copy(update={"model": abilities.model_dump() | {"style": info.model.get("style", style)}})


async def _write_all(
    job: Job, tracer: Tracer, file: TraceFile, remote: Remote | None, on_trace: OnTrace | None
) -> None:
    job.precompute_code_weights()
    with progress_bar() as progress:
        task = progress.add_task("Cases", total=len(job.cases), completed=len(job.cases) - int(file.left.sum()))

        def keep(trace: Trace) -> None:
            file.append(Line.of(trace))
            progress.advance(task)
            if on_trace:
                on_trace(trace)

        if remote is None:
            await tracer.write(job.cases.among(file.left), keep, job.settings.concurrency)
            return
        cluster, journal = remote
        orders = Orders.of(job, tracer.choices, tracer.writer.style)
        async for lines, paid in cluster.map(orders.started, shards_of(job, file.left)):
            if journal:
                journal.put(*paid)
            file.append(*lines)
            progress.advance(task, len(lines))
            if on_trace:
                for line in lines:
                    on_trace(Trace.model_validate_json(line.text))

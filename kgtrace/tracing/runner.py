"""Runs a job into a folder. Whatever stops it, the same job carries on from there."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, closing
from pathlib import Path
from typing import cast

from kgtrace.cohort.cases import PAPER_SPLIT_WARNING, Cases
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.choices import Choices
from kgtrace.evidence.gather import Subject
from kgtrace.files.progress import note, progress_bar, warn
from kgtrace.llm.backends import make_model
from kgtrace.llm.interface import Abilities
from kgtrace.llm.journaled import JournaledModel
from kgtrace.runs import (
    RUN_FILE,
    Journal,
    RunInfo,
    TraceFile,
    check_resumable,
    iter_traces,
    locked,
    write_document,
)
from kgtrace.schema import Case, Style, Trace
from kgtrace.tracing import ablations
from kgtrace.tracing.job import Job
from kgtrace.tracing.shared import CHOICES_FILE, blank_choices, complete_choices, read_choices, subjects_of
from kgtrace.tracing.summary import RunSummary, summarise

OnTrace = Callable[[Trace], None]


async def run_job(job: Job, out: Path, on_trace: OnTrace | None = None) -> RunSummary:
    if job.settings.protocol == "paper":
        warn(PAPER_SPLIT_WARNING)
    check_resumable(out, job.info)
    async with AsyncExitStack() as stack:
        stack.enter_context(locked(out))
        earlier = check_resumable(out, job.info)
        info, file = earlier or job.info, TraceFile(out)
        left = sum(key not in file.done for key in job.cases.keys_in_order())
        if left < len(job.cases):
            note(f"{len(job.cases) - left:,} of {len(job.cases):,} cases are already in {out}.")
        journal = None
        if left and job.address:
            model = make_model(job.address, job.settings.precision)
            stack.push_async_callback(model.close)
            note(f"Starting {job.settings.model}.")
            info = _with_abilities(info, job, await model.start())
            if job.student:
                await job.student.check_in_effect(model)
            journal = stack.enter_context(closing(Journal(out)))
            job.context.model = JournaledModel(model, journal, job.settings.concurrency)
        write_document(out / RUN_FILE, info)
        file.make_room(job.cases.keys_in_order())
        try:
            if left:
                style = cast(Style, info.model.get("style", "choices"))
                await _write_all(job, await _choices(job, out, style), style, file, left, on_trace)
        finally:
            file.put_in_order(job.cases.keys_in_order())
            summary = summarise(iter_traces(out), dict(journal.totals()) if journal else info.tokens)
            counts = summary.model_dump(mode="json", exclude={"tokens"})
            write_document(out / RUN_FILE, info.model_copy(update={"counts": counts, "tokens": summary.tokens}))
    if job.risks and summary.no_risk:
        warn(f"{summary.no_risk:,} cases have no risk: the target has no codes in their record's system.")
    return summary


def _with_abilities(info: RunInfo, job: Job, abilities: Abilities) -> RunInfo:
    """A resumed run keeps its style, even if a new server tells the model's size where the old did not."""
    style = job.style(abilities.parameters)
    if not abilities.logprobs:
        warn("The server gives no logprobs. The model will state its probabilities, and traces say so.")
    if not (abilities.schemas or job.student):
        warn("The server does not enforce JSON schemas. A case whose reply is malformed will fail.")
    return info.model_copy(update={"model": abilities.model_dump() | {"style": info.model.get("style", style)}})


async def _choices(job: Job, out: Path, style: Style) -> Choices:
    known = read_choices(out) or job.borrowed or blank_choices(job.context)
    choices = await complete_choices(known, job.context, job.cases, style, ask_model=job.borrowed is None)
    write_document(out / CHOICES_FILE, choices)
    return choices


def subjects_for(job: Job, choices: Choices, cases: Cases) -> dict[str, Subject]:
    subjects = subjects_of(choices, job.context, cases)
    return (
        {key: ablations.without_graph(subject) for key, subject in subjects.items()} if job.without_graph else subjects
    )


def charted(job: Job, choices: Choices, cases: Iterator[Case]) -> Iterator[tuple[Case, Chart]]:
    """The targets of one visit share its chart."""
    links = {(link.system, link.code): link for link in choices.links if link.system and link.code}
    if job.without_graph:
        links = {code: ablations.without_nodes(link) for code, link in links.items()}
    chart = None
    for case in cases:
        if chart is None or chart.record is not case.record:
            chart = Chart(case.record, links, job.context.lexicon)
        yield case, chart


async def _write_all(
    job: Job, choices: Choices, style: Style, file: TraceFile, left: int, on_trace: OnTrace | None
) -> None:
    settings, subjects = job.settings, subjects_for(job, choices, job.cases)
    writer = job.writer(style)
    job.meet_codes()
    waiting = charted(job, choices, (case for case in job.cases if case.key not in file.done))

    async def work() -> None:
        for case, chart in waiting:
            trace = await writer.trace(case, writer.begin(chart, subjects[case.target], job.account(case)))
            file.append(trace)
            progress.advance(task)
            if on_trace:
                on_trace(trace)
            await asyncio.sleep(0)  # Without a model nothing else waits, and Ctrl-C would not be heard.

    with progress_bar() as progress:
        task = progress.add_task("Cases", total=len(job.cases), completed=len(job.cases) - left)
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(settings.concurrency if job.address else 1):
                    workers.create_task(work())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

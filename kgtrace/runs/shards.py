"""A job's cases in shards of patients, for workers on other processes or machines."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass
from typing import Self

import numpy as np

from kgtrace.agents.calibration import Calibration
from kgtrace.agents.student.folder import Student
from kgtrace.cohort.cases import Cases
from kgtrace.cohort.targets import Target
from kgtrace.errors import InputError
from kgtrace.evidence.choices import Choices
from kgtrace.files.run_folder import Journal, PaidCall, RunInfo
from kgtrace.graph.store import graph_for_patients
from kgtrace.llm.address import locate
from kgtrace.llm.backends import make_model
from kgtrace.llm.journaled import JournaledModel
from kgtrace.risk.predictor import Predictor
from kgtrace.runs.job import Job
from kgtrace.runs.risks import Risks
from kgtrace.runs.trace_file import Line
from kgtrace.schema import Style, Trace
from kgtrace.settings import TraceSettings
from kgtrace.tools.context import Context

# Shard size limits the work redone after a crash: about a second without a model, or some rounds of requests.
_CASES_A_SHARD = 2000
_ROUNDS_A_SHARD = 8


@dataclass(frozen=True)
class Shard:
    cases: Cases
    left: np.ndarray


def shards_of(job: Job, left: np.ndarray) -> Iterator[Shard]:
    targets, size = len(job.cases.targets), _ROUNDS_A_SHARD * job.settings.concurrency if job.address else None
    visits = max((size or _CASES_A_SHARD) // targets, 1)
    for first in range(0, len(job.cases.visits_used), visits):
        if (wanted := left[first * targets : (first + visits) * targets]).any():
            yield Shard(job.cases.part(first, first + visits), wanted)


@dataclass(frozen=True)
class Orders:
    """What a worker needs of a job. It holds no key, and the graph is opened from where it lies."""

    settings: TraceSettings
    graph: str
    info: RunInfo
    choices: Choices
    style: Style
    cases: Cases
    targets_used: Sequence[Target]
    predictor: Predictor | None
    student: Student | None
    left_out: frozenset[str]
    calibration: Calibration | None

    @classmethod
    def of(cls, job: Job, choices: Choices, style: Style) -> Self:
        settings, address, links = job.settings, job.address, job.settings.links
        places = {
            "xrefs": tuple(file.expanduser().absolute() for file in settings.xrefs),
            "synonyms": tuple(file.expanduser().absolute() for file in settings.synonyms),
            "links": links and links.expanduser().absolute(),
            "base_url": address.urls if address else (),
        }
        predictor = job.risks.predictor.without_sources() if job.risks else None
        cases = job.cases.part(0, 1), job.cases.targets_used
        graph = job.context.graph.place
        models = predictor, job.student, job.context.epidemiology.left_out, job.calibration
        return cls(settings.model_copy(update=places), graph, job.info, choices, style, *(*cases, *models))

    def _job(self) -> Job:
        settings = self.settings
        try:
            graph = graph_for_patients(self.graph, settings.allow_remote)
            context = Context.of(graph, settings.protocol, settings)
        except InputError as error:
            raise InputError(f"A worker must find each file at the same path as this command. {error}") from error
        context.epidemiology = context.epidemiology.without(self.left_out)
        if graph.digest != self.info.inputs["graph"]:
            raise InputError(f"A worker has another graph at {self.graph}. Give every machine the same one.")
        address = locate(settings.model, settings.base_url, settings.allow_remote)
        risks = Risks(self.predictor) if self.predictor else None
        return Job(settings, address, context, self.cases, None, self.info, risks, self.student, None, self.calibration)

    @asynccontextmanager
    async def started(self) -> AsyncIterator[Callable[[Shard], Awaitable[tuple[list[Line], list[PaidCall]]]]]:
        job = self._job()
        async with AsyncExitStack() as stack:
            stack.callback(job.context.graph.close)
            journal = stack.enter_context(closing(Journal(None)))
            if job.address:
                model = make_model(job.address, job.settings.precision)
                stack.push_async_callback(model.close)
                await model.start()
                job.context.model = JournaledModel(model, journal, job.settings.concurrency)
            tracer = job.tracer(self.style, self.choices)
            await tracer.prepare(self.targets_used, {})

            async def work(shard: Shard) -> tuple[list[Line], list[PaidCall]]:
                lines: list[Line] = []

                def keep(trace: Trace) -> None:
                    lines.append(Line.of(trace))

                await tracer.write(shard.cases.among(shard.left), keep, job.settings.concurrency)
                return lines, journal.take_all()

            yield work

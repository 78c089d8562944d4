"""The one driver of the agent: for a run and its workers, for Inspect, and for a student in the chat."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from kgtrace.agents.chooser import choose
from kgtrace.agents.writer import TraceTask, Writer
from kgtrace.cohort.source import Code
from kgtrace.cohort.targets import Target
from kgtrace.epidemiology.knowledge import no_effects
from kgtrace.errors import CallError, ReplyAwaitedError
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.choices import Choice, Choices
from kgtrace.evidence.subject import Subject
from kgtrace.files.progress import progress_bar, warn
from kgtrace.linking.linker import Query
from kgtrace.llm.interface import all_of
from kgtrace.runs import ablations
from kgtrace.runs.risks import Risks
from kgtrace.schema import Case, Link, Trace
from kgtrace.tools.context import Context

OnTrace = Callable[[Trace], None]


@dataclass
class Tracer:
    """`choices` grow as cases need them. Where they were `borrowed` the model has no say, or it would differ by model.

    `targets` are all the run's, among which `shuffled-paths` finds a donor.
    """

    writer: Writer
    choices: Choices
    targets: Sequence[Target]
    borrowed: bool = False
    ablation: ablations.Ablation | None = None
    risks: Risks | None = None
    _links: dict[Code, Link] = field(default_factory=dict)
    _subjects: dict[str, Subject] = field(default_factory=dict)
    _chart: Chart | None = None
    _lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def __post_init__(self) -> None:
        self.know(self.choices.links)

    def know(self, links: Iterable[Link]) -> None:
        for link in links:
            if link.system and link.code:
                bare = self.ablation == "no-graph"
                self._links[link.system, link.code] = ablations.without_nodes(link) if bare else link

    def unlinked(self, titles: Mapping[Code, str | None]) -> list[Query]:
        return [Query(title, *code) for code, title in titles.items() if code not in self._links]

    async def prepare(self, targets: Sequence[Target], titles: Mapping[Code, str | None]) -> None:
        """Links these codes, and chooses for these targets, where that is not done yet."""
        context = self.writer.context.with_model(None) if self.borrowed else self.writer.context
        async with self._lock:
            if queries := self.unlinked(titles):
                if self.choices.knowledge != context.knowledge.digest:
                    warn(f"{len(queries):,} new codes are linked without the --xrefs and --synonyms of the others.")
                links = await context.linker.link(queries, context.model)
                self.choices = self.choices.model_copy(update={"links": (*self.choices.links, *links)})
                self.know(links)
            if new := [target for target in targets if target.key not in self._subjects]:
                await self._add_subjects(new, context)

    async def _add_subjects(self, targets: Sequence[Target], context: Context) -> None:
        shuffled = targets if self.ablation == "shuffled-paths" else ()
        donors = {target.key: ablations.donor_for(target, self.targets, context.lexicon) for target in shuffled}
        unchosen = {t.key: t for t in (*targets, *donors.values()) if t.key not in self.choices.targets}
        with progress_bar(shown=context.model is not None and len(unchosen) > 1) as progress:
            task = progress.add_task("Choosing for targets", total=len(unchosen))

            async def chosen(target: Target) -> tuple[str, Choice]:
                try:
                    return target.key, await choose(target, context, self.writer.style)
                except CallError as error:
                    warn(f"The model could not choose for {target.key} ({error}). Rank chooses instead.")
                    return target.key, await choose(target, context.with_model(None), self.writer.style)
                finally:
                    progress.advance(task)

            choices = self.choices.targets | dict(await all_of(map(chosen, unchosen.values())))
        self.choices = self.choices.model_copy(update={"targets": choices})

        def subject_of(target: Target) -> Subject:
            choice, student = choices[target.key], self.writer.student
            # A student that never saw an effect is shown none.
            effects = no_effects if student and not student.card.reads_effects else context.effects(target)
            return Subject(target, choice, context.reach(choice.placed), context.lexicon, effects=effects)

        for target in targets:
            subject = subject_of(target)
            if self.ablation == "no-graph":
                subject = ablations.without_graph(subject)
            elif donors:
                subject = ablations.with_paths_of(subject, subject_of(donors[target.key]))
            self._subjects[target.key] = subject

    def begin(self, case: Case) -> TraceTask:
        """The targets of one visit share its chart."""
        if self._chart is None or self._chart.record is not case.record:
            self._chart = Chart(case.record, self._links, self.writer.context.lexicon)
            if self.ablation == "no-graph":
                self._chart.entries[:] = [
                    (event, ablations.without_nodes(link) if event.measured else link)
                    for event, link in self._chart.entries
                ]
        breakdown = self.risks.breakdown(case) if self.risks else None
        return self.writer.begin(self._chart, self._subjects[case.target], breakdown)

    async def trace(self, case: Case) -> Trace:
        return await self.writer.trace(case, self.begin(case))

    async def write(self, cases: Iterator[Case], on_trace: OnTrace, concurrency: int) -> None:
        async def work() -> None:
            for case in cases:
                with suppress(ReplyAwaitedError):
                    on_trace(await self.trace(case))
                await asyncio.sleep(0)  # Without a model nothing else waits, and Ctrl-C would not be heard.

        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(concurrency if self.writer.context.model else 1):
                    workers.create_task(work())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

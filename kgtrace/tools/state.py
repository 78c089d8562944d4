"""What a tool works on: the graph, perhaps a patient and a target, and the numbering of what it has found."""

from dataclasses import dataclass, field
from datetime import date

from kgtrace.cohort.source import Code
from kgtrace.cohort.targets import Target, find_built_in
from kgtrace.epidemiology.knowledge import EffectsAfter
from kgtrace.errors import InputError
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.ledger import Ledger
from kgtrace.evidence.paths import Reach
from kgtrace.evidence.sentences import name_of
from kgtrace.evidence.subject import Subject
from kgtrace.linking.placement import place
from kgtrace.linking.titles import affirmed
from kgtrace.linking.words import stems
from kgtrace.schema import CodeEvidence, Event, Kind, Link, Node, Record, Route
from kgtrace.tools.context import Context
from kgtrace.tools.periods import Visit


@dataclass(frozen=True)
class Patient:
    """`position` is the index visit's place in the cohort. A patient who was typed in has none."""

    id: str
    chart: Chart
    position: int | None = None
    died: bool = False

    @property
    def record(self) -> Record:
        return self.chart.record


@dataclass(frozen=True)
class Disease:
    """`target` is set where it is one of the chat's targets, and `definition` where code prefixes define it.

    A concept such as dialysis has `titles`: patterns for the titles of drugs or of procedures.
    """

    name: str
    said: str
    nodes: tuple[Node, ...]
    target: Target | None = None
    definition: Target | None = None
    code: Code | None = None
    titles: tuple[tuple[str, str], ...] = ()

    def is_coded_by(self, diagnosis: Event, link: Link) -> bool:
        if self.code:
            return diagnosis.system == self.code[0] and diagnosis.code.startswith(self.code[1])
        if self.definition and self.definition.covers(diagnosis.system):
            return bool(self.definition.matches(diagnosis.system, diagnosis.code, diagnosis.title))
        wordings = (stems(affirmed(diagnosis.title or "")), *(stems(node.name) for node in link.nodes))
        named = any(stems(self.name) <= wording for wording in wordings) or not set(self.nodes).isdisjoint(link.nodes)
        return named and link.status in ("current", "history")


@dataclass
class ToolState:
    """`subject` is the target of the case that is being traced. Names are those of the graph.

    `visits` are the numbers of those that the last answer was about.
    """

    context: Context
    current: Patient | None = None
    subject: Subject | None = None
    ledger: Ledger = field(default_factory=Ledger)
    visits: tuple[int, ...] = ()

    @property
    def patient(self) -> Patient:
        if self.current is None:
            raise InputError("There is no patient to read. Give the toolbox one with `for_patient`.")
        return self.current

    @property
    def calendar(self) -> list[Visit]:
        record = self.patient.record
        days = [date.fromisoformat(day) for day in reversed(record.dates)]
        dated = [Visit(number, day, day) for number, day in enumerate(days, 1)]
        return dated or list(map(Visit, range(1, record.visits + 1)))

    def entries(self, kind: Kind) -> list[tuple[Event, Link]] | None:
        """None where the source is known to have none of this kind for anyone."""
        return [entry for entry in self.patient.chart.entries if entry[0].kind == kind]

    def resolve(self, name: str) -> Disease:
        """The id of a cited code, a built-in target, or the id or name of a node."""
        if isinstance(code := self.ledger.items.get(name), CodeEvidence):
            return Disease(code.title or code.code, name, code.nodes, code=(code.system, code.code))
        target = find_built_in(name)
        nodes = tuple(place(target, self.context.lexicon) if target else self.context.nodes(name))
        if self.subject and nodes[0] in self.subject.choice.placed:
            return self.discuss(None)
        return Disease(name_of(nodes[0]), name, nodes, definition=target)

    def look_for(self, words: str) -> Disease | None:
        """The condition that these words name, if any."""
        node = self.context.lexicon.best_named(words)
        return self.resolve(node.id) if node else None

    def discuss(self, name: str | None) -> Disease:
        """The disease that a question is about: by default, the case's target."""
        if name is not None:
            return self.resolve(name)
        if self.subject is None:
            raise InputError("Name the target disease.")
        target = self.subject.target
        return Disease(target.name, target.name, self.subject.choice.placed, target, target)

    def reach(self, disease: Disease) -> Reach:
        is_subject = self.subject and disease.nodes == self.subject.choice.placed
        return self.subject.reach if self.subject and is_subject else self.context.reach(disease.nodes)

    def effects(self, disease: Disease) -> EffectsAfter:
        if self.subject and disease.nodes == self.subject.choice.placed:
            return self.subject.effects
        return self.context.effects(disease.definition or disease.name)

    def codes_of(self, disease: Disease) -> list[tuple[Event, Link]]:
        return [entry for entry in self.patient.chart.entries if disease.is_coded_by(*entry)]

    def code(self, diagnosis: Event, link: Link, patient: Patient | None = None) -> str:
        return self.ledger.code(diagnosis, link)

    def absent(self, disease: Disease) -> str:
        return self.ledger.absent(disease.nodes[0], is_target=disease.target is not None)

    def path(self, route: Route) -> str:
        return self.ledger.path(route)

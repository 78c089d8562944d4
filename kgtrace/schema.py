"""The nouns of the product: nodes and paths, records and cases, evidence and traces."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

TRACE_FORMAT = 2

System = Literal["icd9", "icd10", "icd10who", "snomed"]
# `text` is a diagnosis that has no code of a known system. It might be any disease.
# `test` is a measurement that has a name of the source's own, and no LOINC code.
Coding = Literal[System, "text", "drug", "procedure", "loinc", "test"]
EXTRA_CODINGS: tuple[Coding, ...] = ("drug", "procedure")
TEST_CODINGS: tuple[Coding, ...] = ("loinc", "test")
Kind = Literal["diagnosis", "drug", "procedure", "measurement"]
Level = Literal["high", "low", "normal"]
# How the follow-up of a case ends: with its target, with death, at the horizon, or before any of these.
Ending = Literal["event", "death", "horizon", "lost"]
Split = Literal["train", "validation", "test"]
Protocol = Literal["patient", "paper"]
When = Literal["index", "earlier"]
Direction = Literal["raises", "lowers", "neutral"]
Status = Literal["current", "history", "family-history", "treatment", "status", "external-cause", "measurement"]
Role = Literal["target", "replaces-target", "other"]
Style = Literal["choices", "prose"]
Method = Literal["lora", "qlora", "full"]
ProbabilitySource = Literal["logprobs", "stated", "steps"]
Artefact = Literal["replaces-target", "recodes-target", "crowding", "contradicted"]
# What the later visits hold besides: a `coarse` code that may be the target, or an entry that is `unreadable`.
Doubt = Literal["coarse", "unreadable"]
Sex = Literal["female", "male"]
Measure = Literal["relative risk", "hazard ratio", "odds ratio"]
# From a cohort by `graph mine`, from a published table, read from a paper's sentence, or a language model's estimate.
Origin = Literal["mined", "published", "paper", "model-written"]
# Left out of a file where it is not set, so that a trace without it keeps its bytes and its hash.
_IF_SET = Field(default=None, exclude_if=lambda value: value is None)
_IF_ANY = Field(default=(), exclude_if=lambda values: not values)


def kind_of_event(system: Coding) -> Kind:
    if system == "drug" or system == "procedure":
        return system
    return "measurement" if system in TEST_CODINGS else "diagnosis"


class Frozen(BaseModel):
    """Validated once, then trusted. Unknown keys are ignored, so that newer files stay readable."""

    model_config = ConfigDict(frozen=True, extra="ignore", defer_build=True)


class Node(Frozen):
    id: str
    name: str
    type: str


class Effect(Frozen):
    """How much likelier an edge's object is in people who have its subject. A value under 1 lowers the risk.

    `low` and `high` are a 95% interval. Of `exposed` people with the subject, `events` got the object.
    `population` and `window` are words, such as "adults in Denmark" and "within 5 years".
    `sex`, `min_age` and `max_age` are set where the study had only such people.
    """

    measure: Measure
    value: float = Field(gt=0, allow_inf_nan=False)
    low: float | None = Field(None, ge=0, allow_inf_nan=False)
    high: float | None = Field(None, gt=0, allow_inf_nan=False)
    exposed: int | None = Field(None, ge=0)
    events: int | None = Field(None, ge=0)
    population: str | None = None
    sex: Sex | None = None
    min_age: int | None = Field(None, ge=0)
    max_age: int | None = Field(None, ge=0)
    window: str | None = None
    adjusted_for: tuple[str, ...] = ()
    origin: Origin = "published"

    @model_validator(mode="after")
    def _within_its_interval(self) -> Self:
        if (self.low is None) != (self.high is None):
            raise ValueError("an interval needs both its ends")
        if self.low is not None and self.high is not None and not self.low <= self.value <= self.high:
            raise ValueError("the value is outside its interval")
        return self

    @property
    def direction(self) -> Direction:
        """Neutral where the interval includes no effect."""
        low, high = (self.value if end is None else end for end in (self.low, self.high))
        return "raises" if low > 1 else "lowers" if high < 1 else "neutral"


class Incidence(Frozen):
    """New cases among people who have not had a disease, at each of `ages`, as a share of those people.

    The rates are for a year, unless `window` says otherwise. `events` is how many cases they rest on.
    """

    source: str
    origin: Origin
    population: str | None = None
    window: str | None = None
    events: int | None = None
    ages: tuple[int, ...] = Field(min_length=1)
    female: tuple[float, ...]
    male: tuple[float, ...]

    @model_validator(mode="after")
    def _a_rate_an_age(self) -> Self:
        if not len(self.ages) == len(self.female) == len(self.male) or list(self.ages) != sorted(set(self.ages)):
            raise ValueError("the ages must rise, and each needs a rate for women and one for men")
        if not all(0 <= rate <= 1 for rate in (*self.female, *self.male)):
            raise ValueError("a rate is a share, from 0 to 1")
        return self


class Edge(Frozen):
    relation: str
    forward: bool | None = None
    source: str
    attributes: dict[str, JsonValue] = {}
    effect: Effect | None = _IF_SET


class GraphPath(Frozen):
    """`edges[i]` joins `nodes[i]` to `nodes[i + 1]`."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]


class Route(Frozen):
    """A path with its rank, from 0 to 1. The `paper` protocol does not rank."""

    path: GraphPath
    score: float | None = None


class Link(Frozen):
    """Where a code or a phrase lies in the graph. `node` is None where nothing fits."""

    code: str | None
    system: Coding | None
    title: str | None
    node: Node | None = None
    other_nodes: tuple[Node, ...] = ()
    method: str
    score: float | None = None
    status: Status = "current"

    @property
    def nodes(self) -> tuple[Node, ...]:
        return (self.node, *self.other_nodes) if self.node else ()


class Measured(Frozen):
    """A test's latest value, with its date or visit number, and the mean of the `earlier` ones.

    `level` is None where no normal range is known.
    """

    value: float
    unit: str | None
    time: str
    level: Level | None = None
    earlier: int = 0
    earlier_mean: float | None = None


class Event(Frozen):
    """A diagnosis, drug, procedure or measurement in a record.

    `visits` counts the visits that have it, and `visits_ago` lists them: 0 is the latest. A measurement has none.
    Where the index is a day, `last_on` is the date of the latest.
    """

    system: Coding
    code: str
    title: str | None
    when: When
    visits: int = 1
    visits_ago: tuple[int, ...] = ()
    last_on: str | None = _IF_SET
    measured: Measured | None = _IF_SET

    @property
    def kind(self) -> Kind:
        return kind_of_event(self.system)


class Record(Frozen):
    """All that a prediction may know of a patient. It holds nothing from after the index.

    The latest visit's events come first, in the source's order of priority; then earlier ones, the most recent
    first; then measurements. `at` is the index, where that is a day and not a visit.
    `dates` are the visits' last days, the latest first, where the source has dates.
    """

    events: tuple[Event, ...]
    visits: int
    age: int | None = None
    sex: Literal["female", "male"] | None = None
    at: str | None = _IF_SET
    dates: tuple[str, ...] = _IF_ANY

    @property
    def coded(self) -> list[Event]:
        """The events that are no measurements."""
        return [event for event in self.events if not event.measured]


class FollowUp(Frozen):
    """Days from the index to what ended a case's follow-up. A case that is `lost` is censored, and has no label."""

    days: int
    ending: Ending


class Case(Frozen):
    """One patient, one index visit and one target. `label` is None where it cannot be known.

    Where cases with the outcome are over-sampled, each of the others stands for `weight` cases.
    """

    patient_id: str
    visit_id: str
    target: str
    split: Split
    record: Record
    label: bool | None
    label_doubt: Doubt | None = None
    follow_up: FollowUp | None = None
    weight: float | None = None

    @property
    def key(self) -> tuple[str, str, str]:
        return self.patient_id, self.visit_id, self.target


class Comorbidity(Frozen):
    """How many training patients had a code, the target, and both. It is a statistic, and no edge of the graph."""

    source: Literal["statistic"] = "statistic"
    patients: int
    with_code: int
    with_target: int
    with_both: int


class CodeEvidence(Event):
    """`contribution` is what the code adds to the risk's log-odds. Only the largest are given.

    Codes of one `illness` make one step. `conditions` are the nodes from which its paths with an effect start.
    """

    id: str
    status: Status = "current"
    role: Role = "other"
    node: Node | None = None
    other_nodes: tuple[Node, ...] = ()
    contribution: float | None = None
    artefact: Artefact | None = None
    comorbidity: Comorbidity | None = None
    illness: str | None = _IF_SET
    conditions: tuple[Node, ...] = _IF_ANY

    @property
    def nodes(self) -> tuple[Node, ...]:
        return (*([self.node] if self.node else ()), *self.other_nodes, *self.conditions)


class AbsentEvidence(Frozen):
    """A finding that is not coded, which is less than knowing that the patient lacks it."""

    id: str
    node: Node
    is_target: bool = False
    contribution: float | None = None


class PathEvidence(GraphPath):
    """`score` ranks paths from 0 to 1, and is no probability. The `paper` protocol has none."""

    id: str
    score: float | None = None


Item = CodeEvidence | AbsentEvidence | PathEvidence


class Evidence(Frozen):
    codes: tuple[CodeEvidence, ...] = ()
    absent: tuple[AbsentEvidence, ...] = ()
    paths: tuple[PathEvidence, ...] = ()

    def by_id(self) -> dict[str, Item]:
        items: tuple[Item, ...] = (*self.codes, *self.absent, *self.paths)
        return {item.id: item for item in items}

    def on_target(self) -> list[str]:
        """The ids of the target's own codes, or else of the finding that it is not coded."""
        return [code.id for code in self.codes if code.role == "target"] or [a.id for a in self.absent if a.is_target]


class Given(Frozen):
    """What a student would be shown: the record's start, and the evidence that owes nothing to a risk or a tool."""

    opening: tuple[Event, ...]
    record_size: int
    ids: tuple[str, ...]


class ToolCall(Frozen):
    """A call that the model made. `found` lists the ids of the evidence that it returned."""

    tool: str
    arguments: dict[str, JsonValue]
    found: tuple[str, ...] = ()
    error: str | None = None


class Step(Frozen):
    """`factor` is by how much a model that writes prose lets the step multiply the odds."""

    cites: tuple[str, ...]
    direction: Direction
    text: str
    author: Literal["model", "template"]
    factor: float | None = _IF_SET


class Problem(Frozen):
    kind: str
    detail: str


class Trace(Frozen):
    """The reasoning for one case, and a line of `traces.jsonl`.

    It has format 2 where its probability is its `start` times its steps' factors.

    Attributes:
        steps: The sentences. Each `cites` ids in `codes`, `absent` or `paths`.
        risk: The risk model's risk, beside its `reference` and `threshold`.
        probability: The language model's. Its verdict is whether `best_probability` reaches `yes_from`.
        verdict: True for Yes. None where there is none, which `undecided` or `problems` explains.
        label: Whether the target was then coded. None where that is not known.
        problems: What the verifier found wrong.

    Example:
        >>> trace = kgtrace.read_traces("run")[0]
        >>> trace.evidence.by_id()[trace.steps[0].cites[0]]
    """

    format: int = 1
    patient_id: str
    visit_id: str
    target: str
    target_name: str | None = None
    horizon: str | None = None
    split: Split
    model: str
    protocol: Protocol
    prompt_version: int
    age: int | None = None
    sex: str | None = None
    visits: int | None = None
    at: str | None = _IF_SET
    dates: tuple[str, ...] = _IF_ANY
    already_has: bool
    codes: tuple[CodeEvidence, ...] = ()
    absent: tuple[AbsentEvidence, ...] = ()
    paths: tuple[PathEvidence, ...] = ()
    given: Given | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    steps: tuple[Step, ...] = ()
    verdict: bool | None
    undecided: str | None = _IF_SET
    probability: float | None = None
    probability_source: ProbabilitySource | None = None
    calibrated_probability: float | None = None
    start: float | None = _IF_SET
    yes_from: float | None = _IF_SET
    risk: float | None = None
    base_rate: float | None = None
    reference: float | None = _IF_SET
    threshold: float | None = None
    from_prior: bool | None = _IF_SET
    other_contributions: dict[str, float] | None = None
    label: bool | None
    label_doubt: Doubt | None = _IF_SET
    follow_up: FollowUp | None = _IF_SET
    weight: float | None = _IF_SET
    seen_by_student: bool | None = _IF_SET
    score_only: bool = False
    hinted: bool = False
    unhinted_verdict: bool | None = None
    repaired: bool = False
    problems: tuple[Problem, ...] = ()
    kept: bool

    @property
    def key(self) -> tuple[str, str, str]:
        return self.patient_id, self.visit_id, self.target

    @property
    def failed(self) -> bool:
        """A model's fault, which another try may get past. A case that the record cannot decide is none."""
        return self.verdict is None and not self.undecided

    @property
    def risk_verdict(self) -> bool | None:
        return None if self.risk is None else self.threshold is not None and self.risk >= self.threshold

    @property
    def best_probability(self) -> float | None:
        """The language model's, calibrated where it can be."""
        return self.probability if self.calibrated_probability is None else self.calibrated_probability

    @property
    def evidence(self) -> Evidence:
        return Evidence(codes=self.codes, absent=self.absent, paths=self.paths)

"""A student's examples: an answer for each case, and a rationale for each sound trace, with the classes balanced."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from kgtrace.agents.student.reply import write_reply
from kgtrace.agents.student.view import View
from kgtrace.llm.address import NO_MODEL
from kgtrace.runs.calibrating import base_rates
from kgtrace.schema import Style, Trace
from kgtrace.training.recipe import Recipe
from kgtrace.training.restating import restate
from kgtrace.training.teaching import Teaching, can_teach

Fit = Callable[[View], View | None]


@dataclass(frozen=True)
class Answer:
    """`yes` is the target probability of Yes: the label, or a mix of the label and the teacher's risk."""

    trace: Trace
    view: View
    yes: float
    worth: float = 1


@dataclass(frozen=True)
class Rationale:
    trace: Trace
    view: View
    reply: str

    @property
    def is_high(self) -> bool:
        """What the student is asked to explain, as in `View.prompt`."""
        trace = self.trace
        if self.view.style == "prose" and trace.start is not None:
            return math.prod(step.factor or 1 for step in trace.steps) > 1
        if self.view.style == "prose" and trace.model == NO_MODEL and trace.risk and trace.reference:
            return trace.risk > trace.reference
        return bool(trace.verdict)


@dataclass
class Examples:
    """`yes_weights` is by target. `counts` has every case that lost evidence or was left out, by reason."""

    answers: list[Answer] = field(default_factory=list)
    rationales: list[Rationale] = field(default_factory=list)
    validation: list[Answer] = field(default_factory=list)
    yes_weights: dict[str, float] = field(default_factory=dict)
    base_rates: dict[str, float | None] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    repeats: list[Rationale] = field(default_factory=list)


def make_examples(
    teaching: Teaching, recipe: Recipe, style: Style, fit: Fit, reply_fits: Callable[[str], bool]
) -> Examples:
    made = Examples()
    training = list(views_of(teaching, teaching.training, style, fit, made.counts))
    weight = 0 if recipe.examples == "labels" else recipe.teacher_weight
    for trace, view in training:
        if trace.kept or recipe.examples != "kept":
            label = float(bool(trace.label))
            made.answers.append(
                Answer(
                    trace,
                    view,
                    label if trace.risk is None else label + weight * (trace.risk - label),
                    teaching.worth[trace.key],
                )
            )
    if recipe.examples in ("all", "kept"):
        is_same = teaching.explained is teaching.training
        explained = training if is_same else list(views_of(teaching, teaching.explained, style, fit, made.counts))
        rationales = list(rationales_of(explained, made.counts, only_kept=recipe.examples == "kept"))
        fitting = [rationale for rationale in rationales if reply_fits(rationale.reply)]
        made.rationales = _balanced(fitting, recipe.no_per_yes, random.Random(recipe.seed))
        draw = random.Random(recipe.seed)
        made.repeats = [_reordered(rationale, draw) for rationale in made.rationales * (recipe.repeats - 1)]
        made.counts["rationales left out: reply too long"] = len(rationales) - len(fitting)
        made.counts["rationales left out: to balance the classes"] = len(fitting) - len(made.rationales)
    checked = views_of(teaching, teaching.validation, style, fit, made.counts)
    made.validation = [
        Answer(trace, view, float(bool(trace.label)), teaching.worth[trace.key]) for trace, view in checked
    ]
    for key in teaching.targets:
        shares = [answer.yes for answer in made.answers if answer.trace.target == key]
        # Half-way to even classes. Weighed in full, a rare target's few positives would drown the rest.
        made.yes_weights[key] = math.sqrt((len(shares) - sum(shares) + 1) / (sum(shares) + 1))
    made.base_rates = base_rates([*teaching.training, *teaching.validation], teaching.worth)
    made.counts = +made.counts
    return made


def views_of(
    teaching: Teaching, traces: Sequence[Trace], style: Style, fit: Fit, counts: Counter[str]
) -> Iterator[tuple[Trace, View]]:
    for trace in traces:
        whole = View.of_trace(trace, teaching.targets[trace.target], style)
        view = fit(whole)
        counts["cases left out: prompt too long"] += view is None
        counts["cases that lost their weakest evidence"] += view not in (None, whole)
        if view:
            yield trace, view


def rationales_of(
    cases: Sequence[tuple[Trace, View]], counts: Counter[str], only_kept: bool = True
) -> Iterator[Rationale]:
    for trace, view in cases:
        if not can_teach(trace, only_kept):
            counts["rationales left out: trace not kept"] += 1
        elif steps := restate(trace, view):
            yield Rationale(trace, view, write_reply(view, steps))
        else:
            counts["rationales left out: verdict rests on what the student is not shown"] += 1


def _reordered(rationale: Rationale, draw: random.Random) -> Rationale:
    """The codes get other ids, so that the student learns to look an id up, and cannot learn it by heart."""
    opening = rationale.view.opening
    view = replace(rationale.view, opening=tuple(draw.sample(opening, len(opening))))
    steps = restate(rationale.trace, view)
    return Rationale(rationale.trace, view, write_reply(view, steps)) if steps else rationale


def _balanced(rationales: Sequence[Rationale], no_per_yes: float, draw: random.Random) -> list[Rationale]:
    """Keeps every Yes, and samples the Noes evenly by kind, so that patients who had the disease stay in."""
    kinds: dict[tuple[str, bool], list[Rationale]] = defaultdict(list)
    for rationale in draw.sample(rationales, len(rationales)):
        if not rationale.is_high:
            kinds[rationale.trace.target, rationale.trace.already_has].append(rationale)
    noes = [rationale for turn in zip_longest(*kinds.values()) for rationale in turn if rationale]
    yeses = [rationale for rationale in rationales if rationale.is_high]
    return yeses + noes[: math.ceil(no_per_yes * len(yeses))]

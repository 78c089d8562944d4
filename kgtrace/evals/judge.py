"""A model as judge of two explanations: blind, in both orders, and itself tested on corrupted copies."""

import asyncio
import random
from collections.abc import Sequence
from pathlib import Path

from kgtrace.errors import CallError
from kgtrace.evals.comparisons import DIMENSIONS, case_text, explanation_text
from kgtrace.evals.quality import means
from kgtrace.files.progress import progress_bar
from kgtrace.llm.interface import Model
from kgtrace.llm.prompts import render
from kgtrace.metrics.report import Figure
from kgtrace.schema import Direction, Frozen, Step, Trace

_PROMPT = Path(__file__).with_name("judge.jinja")
# Orders whose probabilities differ by less are a tie.
_TIE = 0.02
_OPPOSITES: dict[Direction, Direction] = {"raises": "lowers", "lowers": "raises", "neutral": "neutral"}


async def judge_case(model: Model, trace: Trace, other: Trace | None) -> dict[str, float]:
    """For each dimension, 1 where `trace` is preferred, 0 where it is not, and 0.5 for a tie.

    `control_...` is the same against a corrupted copy, for a trace that passed the verifier.
    """
    asked = {name: (name, other) for name in DIMENSIONS if other}
    asked |= {f"control_{name}": (name, corrupted(trace, name)) for name in DIMENSIONS if not trace.problems}
    answers = await asyncio.gather(*(_preference(model, name, trace, rival) for name, rival in asked.values()))
    found = {key: answer for key, answer in zip(asked, answers, strict=True) if answer is not None}
    return found | ({"unanswered": 1 - len(found) / len(asked)} if asked else {})


async def _preference(model: Model, dimension: str, trace: Trace, rival: Trace) -> float | None:
    """The difference between the two orders cancels a liking for the first place, or for Yes."""
    case, texts, chances = case_text(trace, rival), (explanation_text(trace), explanation_text(rival)), []
    if texts[0] == texts[1]:
        return 0.5
    for first, second in (texts, texts[::-1]):
        question = render(_PROMPT, case=case, first=first, second=second, dimension=DIMENSIONS[dimension])
        try:
            chances.append((await model.probability(question)).value)
        except CallError:
            return None
    if chances[0] is None or chances[1] is None:
        return None
    return 0.5 if abs(chances[0] - chances[1]) < _TIE else float(chances[0] > chances[1])


def corrupted(trace: Trace, dimension: str) -> Trace:
    """A copy that any careful reader finds worse in this dimension."""
    draw = random.Random(repr(trace.key))

    def changed(step: Step) -> Step:
        if dimension == "clarity":
            return step.model_copy(update={"text": " ".join(draw.sample(words := step.text.split(), len(words)))})
        return step.model_copy(update={"direction": _OPPOSITES[step.direction]})

    steps, first = list(map(changed, trace.steps)), trace.steps[0]
    if dimension == "coverage":
        steps = [first.model_copy(update={"text": "Later diagnoses depend on many things.", "direction": "neutral"})]
    elif dimension == "soundness":
        claim = "The patient has smallpox, which always decides this."
        steps.append(first.model_copy(update={"text": claim, "direction": "raises" if trace.verdict else "lowers"}))
    return trace.model_copy(update={"steps": tuple(steps)})


def useless_in(figures: dict[str, Figure]) -> list[str]:
    """The dimensions in which the judge is not shown to prefer a sound trace to a corrupted one."""
    controls = ((name, figures.get(f"control_{name}")) for name in DIMENSIONS)
    return [name for name, control in controls if control is None or control.low is None or control.low <= 0.5]


class Judgement(Frozen):
    """Shares of cases, with a tie as a half. `unanswered` is the share of comparisons without an answer."""

    cases: int
    figures: dict[str, Figure]
    useless_in: list[str]


async def judge_pairs(model: Model, pairs: Sequence[tuple[Trace, Trace | None]]) -> Judgement:
    judged = []
    try:
        await model.start()
        with progress_bar() as progress:
            for trace, other in progress.track(pairs, description="Cases"):
                judged.append((trace.patient_id, await judge_case(model, trace, other)))
    finally:
        await model.close()
    figures = means(judged)
    return Judgement(cases=len(pairs), figures=figures, useless_in=useless_in(figures))

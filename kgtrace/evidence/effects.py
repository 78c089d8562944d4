"""Edges with an effect: which to cite for a patient, and how to say its size and who found it."""

import math
from collections.abc import Sequence

from kgtrace.schema import Edge, Effect, GraphPath, Origin, Record, Route

# Measured before written; and of the measured, those that allow for the amount of care.
_TRUST: dict[Origin, float] = {"mined": 1, "paper": 0.9, "published": 0.85, "model-written": 0.7}
_STRONGEST, _CLEAR_ALONE, _CLEARLY_LOWER = 5, 1.3, 0.6
_PEOPLE = {"female": "women", "male": "men"}


def holds_for(effect: Effect, record: Record | None) -> bool:
    """Whether the study had people like this one. An unknown age or sex rules nothing out."""
    if record is None:
        return True
    of_age = record.age is None or (effect.min_age or 0) <= record.age <= (effect.max_age or math.inf)
    return of_age and not (effect.sex and record.sex and effect.sex != record.sex)


def effect_of(path: GraphPath) -> Effect | None:
    return path.edges[0].effect if len(path.edges) == 1 else None


def best_effect(paths: Sequence[GraphPath], record: Record | None) -> Route | None:
    """A clear one. A study of like people comes first, then the most trusted kind."""
    found = [(path, effect) for path in paths if (effect := effect_of(path)) and _is_clear(effect)]
    if not found:
        return None
    path, effect = max(found, key=lambda e: (holds_for(e[1], record), _TRUST[e[1].origin], _size(e[1])))
    return Route(path=path, score=round(_TRUST[effect.origin] * (1 + _size(effect)) / 2, 3))


def _is_clear(effect: Effect) -> bool:
    """In health records a slightly lower risk is mostly an artefact: one code takes another's place."""
    if effect.low is None or effect.high is None:
        return effect.value >= _CLEAR_ALONE
    return effect.low > 1 or effect.high < (1 if effect.origin == "paper" else _CLEARLY_LOWER)


def _size(effect: Effect) -> float:
    """From 0 to 1, by the end of the interval that is nearer to no effect."""
    ends = (abs(math.log(end)) for end in (effect.low, effect.high, effect.value) if end)
    return min(min(ends) / math.log(_STRONGEST), 1)


def say_effect(edge: Edge) -> str:
    """Such as "relative risk 2.7, 95% interval 1.6 to 4.7, in the next year, among adults; Olmsted County"."""
    if (effect := edge.effect) is None:
        return ""
    if effect.origin == "model-written":
        return f"{say_size(effect)}; a model-written estimate, not measured"
    interval = f"95% interval {_ratio(effect.low or 0)} to {_ratio(effect.high)}" if effect.high else None
    figure = ", ".join(filter(None, (f"{effect.measure} {_ratio(effect.value)}", interval, effect.window)))
    if effect.origin == "paper":
        return figure
    people = " ".join(filter(None, (effect.population and f"among {effect.population}", _only(effect))))
    return "; ".join((", ".join(filter(None, (figure, people))), f"from {edge.source}"))


def say_size(effect: Effect) -> str:
    """Such as "relative risk 2.7 (1.6 to 4.7)". A model-written estimate has only a grade."""
    if effect.origin == "model-written":
        size = "4 or more" if effect.value >= 4 else "2 to 4" if effect.value >= 2 else "1.3 to 2"
        return f"roughly {size} times as likely"
    interval = f" ({_ratio(effect.low or 0)} to {_ratio(effect.high)})" if effect.high else ""
    return f"{effect.measure} {_ratio(effect.value)}{interval}"


def say_details(effect: Effect) -> str:
    """What a step has no room for."""
    counts = effect.events and effect.exposed and f"about {effect.events:,} of {effect.exposed:,} people got it"
    adjusted = effect.adjusted_for and f"adjusted for {', '.join(effect.adjusted_for)}"
    return "; ".join(part for part in (counts, adjusted) if part)


def say_misfit(path: GraphPath, record: Record) -> str:
    """Nothing where the finding holds for this patient."""
    if (effect := effect_of(path)) is None or holds_for(effect, record):
        return ""
    whom = f"in {_PEOPLE[effect.sex]}" if effect.sex and effect.sex != record.sex else "at other ages"
    return f" That was found {whom}, and may not hold for this patient."


def _only(effect: Effect) -> str:
    is_said = effect.sex is None or _PEOPLE[effect.sex] in (effect.population or "").split()
    return "" if is_said or effect.sex is None else f"({_PEOPLE[effect.sex]} only)"


def _ratio(value: float) -> str:
    """Near 1, a second decimal shows on which side an interval ends."""
    return f"{value:.0f}" if value >= 10 else f"{value:.1f}" if value >= 1.15 else f"{value:.2f}"

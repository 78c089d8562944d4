"""Whether a step gives a measurement its own value, level and trend."""

import re
from collections.abc import Iterator

from kgtrace.evidence.claims.reading import Mention, ReadStep, is_among
from kgtrace.evidence.claims.stance import LATER, NEGATION, is_claimed, is_general
from kgtrace.schema import Measured, Problem

_NOUN = r"(?: (?:level|count|value|reading)s?)?"
_VALUE = re.compile(
    rf"{_NOUN}(?: (?:is|was|of|at|now|only|just|\w+ly|still|low|high|raised|elevated|\w+ (?:risen|fallen"
    r"|dropped) to))* \(?(\d[\d,]*(?:\.\d+)?)(?!-|\d| (?:earlier|visit|time))"
)
_LEVELS = {
    "high": r"high|raised|elevated|above (?:normal|target|(?:the )?(?:normal )?range)|increased",
    "low": r"low|subtherapeutic|reduced|below (?:normal|target|(?:the )?(?:normal )?range)|decreased",
    "normal": r"normal|within (?:the )?(?:normal )?range",
}
_TRENDS = {
    True: re.compile(
        r"\b(?:ris(?:en|ing)|rose|(?:climb|jump)(?:ed|ing)|has increased|(?:gone|went|is) up|(?:above|higher than"
        r"|up from) (?:\w+ ){0,2}(?:earlier|previous|usual|mean|before))"
    ),
    False: re.compile(
        r"\b(?:fall(?:en|ing)|fell|(?:dropp|slipp|dipp|decreas)(?:ed|ing)|declin(?:ed|ing)|(?:come|came|gone|went"
        r"|is) down|(?:below|lower than|down from) (?:\w+ ){0,2}(?:earlier|previous|usual|mean|before))"
    ),
}


def states_a_value(mention: Mention) -> bool:
    """Whether a value or a level of this patient's goes with the name of a test."""
    is_subject = re.match(r" (?:is|was|are|were)\b", mention.after) and not is_general(mention)
    return bool(_VALUE.match(mention.after) or (any(_levels_said(mention)) and (is_subject or is_claimed(mention))))


def check_values(step: ReadStep) -> Iterator[Problem]:
    for mention in step.mentions:
        codes = step.codes_of(mention.thing)
        if codes and all(code.measured for code in codes):
            name, found = repr(mention.thing.text), [code.measured for code in codes if code.measured]
            values = [value for each in found for value in (each.value, each.earlier_mean) if value is not None]
            if (value := _VALUE.match(mention.after)) and not is_among(value[1], values, share=0.005):
                yield step.problem("wrong-number", f"gives {name} the value {value[1]}, which is not the cited one")
            levels = {each.level for each in found}
            for level in _levels_said(mention) if None not in levels and mention.thing.kind != "condition" else ():
                if level not in levels:
                    yield step.problem("wrong-direction", f"calls {name} {level}, which the cited value is not")
            for is_up, pattern in _TRENDS.items():
                trend = pattern.search(mention.after.partition("§")[0])
                if (
                    trend
                    and not (is_general(mention) or NEGATION.search(trend.string[: trend.start()]))
                    and not any(_has_moved(each, is_up) for each in found)
                ):
                    yield step.problem(
                        "wrong-direction", f"says {trend[0]!r} of {name}, which the cited values do not show"
                    )


def _has_moved(measured: Measured, is_up: bool) -> bool:
    return (
        measured.earlier_mean not in (None, measured.value) and (measured.value > (measured.earlier_mean or 0)) == is_up
    )


def _levels_said(mention: Mention) -> Iterator[str]:
    for level, words in _LEVELS.items():
        value = rf"{_NOUN}(?: (?:of|was|is|at) [\d.,]+ ?[^ ,]*)?(?:,? which)?"
        said = (
            rf"{LATER}{value} (?:is|was|are|were|remains|runs)(?: (?:still|now|also|very|both|all|\w+ly))* "
            rf"(?:{words})\b"
        )
        if re.search(rf"(?<!than )(?<!not )\b(?:{words}) (?:serum |blood )?$", mention.before) or re.match(
            said, mention.after
        ):
            yield level

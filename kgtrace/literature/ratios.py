"""Finds the odds, hazard and risk ratios in a text, each with its 95% interval."""

import re
from dataclasses import dataclass

from pydantic import ValidationError

from kgtrace.schema import Effect, Measure

# Corpora of tokens have spaces around every mark, and some journals print a raised point.
_NUMBER = r"(?:\d+ ?[.\u00b7] ?\d+|\.\d+|\d+)(?!\d|[.,\u00b7]\d(?!\d*\.))"
_SHORT = r"(?:a|adj ?\.? ?)?(?:OR|HR|RR)"
_NAME = re.compile(
    r"\b(?P<long>(?i:odds[ -]+ratio|hazards?[ -]+ratio|risk[ -]+ratio|relative[ -]+risk))\b"
    rf"(?: ?[(\[] ?(?i:{_SHORT}) ?[)\]])?"
    rf"|\b(?P<short>A?{_SHORT}|(?i:a?hr|a?rr|aor)"
    # In lower case, "or" is a ratio only where the word could not stand.
    r"|(?:(?<=[(\[;])|(?<=[(\[;] )|(?<=adjusted )|(?<=pooled ))or|or(?= ?=))\b"
)
_LEVEL = (
    r"(?:(?P<level>\d\d(?:\.\d)?) ?(?:%|per ?cent) ?)?"
    r"(?:(?i:confidence (?:intervals?|limits)|c ?\.? ?[il](?:[ -]?95(?: ?%)?(?=[ :=(\[])|\b\.?))[ (\[\])]*){1,2}"
)
_VALUE = re.compile(
    rf"(?:[ ,]*[(\[]? ?95 ?% ?(?i:ci) ?[)\]]?)?"
    r"(?:[ \]),:=]*(?:(?:of|was|is) )?| (?:for|of) [^\d;()=]{3,120}? (?:was|is) )"
    rf"(?P<value>{_NUMBER})(?! ?(?:%|[/\u00b1]|\+ ?/|[-\u2013] ?\d|to \d|bpm|beats|mg|h\b))"
)
_INTERVAL = re.compile(
    rf"(?:[ ,;(]*[pP] ?[=<>] ?{_NUMBER})?[ ,;(\[]*(?:with (?:an? )?)?(?:{_LEVEL})?[ ,:=(\[]*(?:of |from )?"
    rf"(?P<low>{_NUMBER}) ?(?:[-\u2010-\u2014\u2212,;~]|to) ?(?P<high>{_NUMBER})"
)
_MEASURES: dict[str, Measure] = {"o": "odds ratio", "h": "hazard ratio", "r": "relative risk"}


@dataclass(frozen=True)
class Ratio:
    """`start` and `end` count characters, and `value_at` is where the number starts.

    `effect` is None where a ratio is named with figures that cannot be read for sure.
    """

    start: int
    value_at: int
    end: int
    effect: Effect | None


def ratios_in(text: str) -> list[Ratio]:
    found: list[Ratio] = []
    for name in _NAME.finditer(text):
        if (found and name.start() < found[-1].end) or not (value := _VALUE.match(text, name.end())):
            continue
        interval = _INTERVAL.match(text, value.end())
        # Alone, "HR 72" is as likely a heart rate.
        if name["short"] and not (interval or re.search(r"\D", value["value"])):
            continue
        measure = _MEASURES[name["long"][0].lower() if name["long"] else name["short"][-2].lower()]
        end = (interval or value).end()
        is_unread = not interval and bool(re.match(r"(?i)[^)]{0,40}(\bci\b|confidence)", text[end:]))
        # Some exports drop a raised point, which turns 1.65 into 165.
        is_unread = is_unread or (
            len(value["value"]) > 1 and not re.search(r"[.\u00b7]", text[value.start("value") : end])
        )
        found.append(
            Ratio(name.start(), value.start("value"), end, None if is_unread else _effect(measure, value, interval))
        )
    return found


def _effect(measure: Measure, value: re.Match[str], interval: re.Match[str] | None) -> Effect | None:
    ends = {end: _number(interval[end]) for end in ("low", "high")} if interval else {}
    try:
        effect = Effect.model_validate(
            {"measure": measure, "value": _number(value["value"]), "origin": "paper", **ends}
        )
    except ValidationError:
        return None
    is_other_level = interval and interval["level"] not in (None, "95")
    return effect.model_copy(update={"low": None, "high": None}) if is_other_level else effect


def _number(text: str) -> float:
    return float(text.replace(" ", "").replace("\u00b7", "."))

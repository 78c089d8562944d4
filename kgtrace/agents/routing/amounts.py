"""Reads the phrases of a question that hold a number: times, ages, ranks and values."""

import calendar
import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

_COUNTS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_DAYS = {"d": 1, "w": 7, "m": 365.25 / 12, "y": 365.25}
_N = rf"\d{{1,4}}|{'|'.join(_COUNTS)}|twenty"
_NTH = rf"\d{{1,2}}(?:st|nd|rd|th)|{'|'.join(_PLACES)}"
_UNIT = r"days?|weeks?|wks?|months?|mos?|years?|yrs?|y"
_MONTH = r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?"
_MONTH_ALONE = _MONTH.replace("|may", "")
_YEAR = r"(?:19|2[0-2])\d\d"
_DATE = rf"{_YEAR}(?:-\d\d){{0,2}}|(?:\d\d? )?(?:{_MONTH}) (?:\d\d? (?:, )?|of )?{_YEAR}"
_VISIT = (
    r"(?:hospital )?(?:visit|admission|admit|stay|hospitali[sz]ation|encounter|discharge|appointment|appt|consultation)"
)
_OLD = r"(?: (?:years?|yrs?)(?: old| of age)?| y ?o)?"
_AGE = r"(?:aged? )?(1?\d\d)s?" + _OLD

Amount = tuple[str, Any]


def _number(word: str | None) -> int:
    if word is None or word in ("a", "an"):
        return 1
    words = _COUNTS if word in _COUNTS else _PLACES
    return 20 if word == "twenty" else words.index(word) + 1 if word in words else int(re.sub(r"\D", "", word))


def _days(count: str | None, unit: str) -> int:
    return max(int(_number(count) * _DAYS[unit[0]]), 1)


def _unit(typed: str | None) -> str | None:
    """The reader has turned a slash into "and"."""
    return typed and re.sub(" (and|per) ", "/", typed).replace("percent", "%").replace("meq", "mmol").replace(
        "kilos", "kg"
    )


def span_of(text: str) -> tuple[date, date]:
    """The first and the last day of a year, a month or a day."""
    numbers = list(map(int, re.findall(r"\d+", text)))
    year = max(numbers)
    month, day = [*(n for n, name in enumerate(_MONTHS, 1) if name in text), *(n for n in numbers if n != year), 0, 0][
        :2
    ]
    last = date(year, month or 12, day or calendar.monthrange(year, month or 12)[1])
    return date(year, month or 1, day or 1), last


def _period(**bounds: object) -> Amount:
    return "period", bounds


def _ages(low: int | None, high: int | None) -> Amount:
    return "age_range", {"min_age": low, "max_age": high}


_READINGS: dict[str, Callable[..., Amount]] = {
    rf"(?:between|from) ({_DATE}) (?:and|to|until|through) ({_DATE})": lambda a, b: _period(
        since=span_of(a)[0], until=span_of(b)[1]
    ),
    rf"(?:between |from )?({_MONTH}) (?:to |and )?({_MONTH}) ({_YEAR})": lambda a, b, year: _period(
        since=span_of(f"{a} {year}")[0], until=span_of(f"{b} {year}")[1]
    ),
    rf"(?:since|from) ({_DATE}) onwards?|since ({_DATE})": lambda a, b: _period(since=span_of(a or b)[0]),
    rf"after ({_DATE})": lambda a: _period(since=span_of(a)[1] + timedelta(1)),
    rf"(?:before|prior to) ({_DATE})": lambda a: _period(until=span_of(a)[0] - timedelta(1)),
    rf"(?:until|up to|by) ({_DATE})": lambda a: _period(until=span_of(a)[1]),
    rf"({_DATE})": lambda a: _period(since=span_of(a)[0], until=span_of(a)[1]),
    rf"({_MONTH_ALONE})(?: (\d\d?)(?:st|nd|rd|th)?)?": lambda month, day: (
        "month",
        f"{day or ''} {month}",
    ),
    rf"(?:(?:over|within|in) )?(?:the |her |his )?(?:past|last|previous) (?:({_N}) )?({_UNIT})": lambda n, unit: (
        _period(last_days=_days(n, unit))
    ),
    rf"(?:last|latest|most recent|this|current|index|final|recent) {_VISIT}|(?:the )?last time s?he was (?:in|here|admitted|seen)|(?:last|this) time": lambda: (
        _period(visits=(-1,))
    ),
    rf"(?:the|her|his|their) (?:previous|prior|penultimate|second to last|second last) {_VISIT}|the {_VISIT} before(?: that| last)?": lambda: (
        _period(visits=(-2,))
    ),
    rf"(?:the )?({_NTH}) {_VISIT}|the ({_NTH}) time(?: s?he was (?:in|here|admitted|seen))?|{_VISIT} (?:number )?(\d\d?)": lambda *n: (
        _period(visits=(_number(next(filter(None, n))),))
    ),
    rf"(?:last|past) ([3-9]|three|four|five) {_VISIT}s": lambda n: _period(visits=tuple(range(-_number(n), 0))),
    rf"(?:(?:before|by) (?:the |her |his )?)?(?:next|coming|following) (?:{_VISIT}|time)|follow up": lambda: (
        "horizon",
        0,
    ),
    rf"(?:(?:over|within|in) )?(?:the )?(?:next|coming) (?:({_N}) )?({_UNIT})": lambda n, unit: (
        "horizon",
        _days(n, unit),
    ),
    rf"(?:within|in|over|at) ({_N}|an?|the) ({_UNIT})": lambda n, unit: ("horizon", _days(n.replace("the", "a"), unit)),
    r"this year|annual|yearly": lambda: ("horizon", 365),
    r"lifetime": lambda: ("horizon", 29_220),
    rf"({_N}) (?:years?|yrs?) (older|younger)": lambda n, way: (
        "age_shift",
        _number(n) * (1 if way == "older" else -1),
    ),
    r"(?:aged? )?(1?\d\d) (?:(?:years?|yrs?) old|y ?o)(?: ([mf]))?|aged? (?:of |to |were |was |is )?(1?\d\d)|(\d\d) ?(?:y ?o ?)?([mf])": lambda a, s, b, c, t: (
        "aged",
        (int(a or b or c), {"f": "female", "m": "male"}.get(s or t)),
    ),
    rf"({_N}) (day|week|month|year|yr|y)": lambda n, unit: ("horizon", _days(n, unit)),
    rf"(?:aged? )?(?:between (1?\d\d) and|(?:from )?(1?\d\d) to) (1?\d\d){_OLD}": lambda a, b, c: _ages(
        int(a or b), int(c)
    ),
    r"in (?:their|the) (\d)0s": lambda a: _ages(int(a) * 10, int(a) * 10 + 9),
    rf"(?:aged? )?(?:older than|(?:over|above) (?:the )?age(?: of)?) {_AGE}|aged? (?:over|above) {_AGE}": lambda a, b: (
        _ages(int(a or b) + 1, None)
    ),
    rf"(?:aged? )?(?:younger than|(?:under|below) (?:the )?age(?: of)?) {_AGE}|aged? (?:under|below) {_AGE}": lambda a, b: (
        _ages(None, int(a or b) - 1)
    ),
    rf"{_AGE} (?:(?:and|or) (?:over|older|above|up)|\+)": lambda a: _ages(int(a), None),
    rf"{_AGE} (?:and|or) (?:under|younger|below)": lambda a: _ages(None, int(a)),
    rf"(more than|over|at least) ({_N}) (?:{_VISIT}s|times)": lambda how, n: (
        "min_visits",
        _number(n) + (how != "at least"),
    ),
    rf"({_N}) (?:or more|\+) {_VISIT}s": lambda n: ("min_visits", _number(n)),
    rf"(?:number|no|#|item|risk number) ({_N})(?: on the list)?|({_NTH}) (?:one|item|risk|patient|on the list|in the list)": lambda a, b: (
        "nth",
        _number(a or b),
    ),
    rf"(?:the )?({'|'.join(_PLACES[1:])}|2nd|3rd|4th|5th)(?: (?:highest|biggest|one))?": lambda a: ("nth", _number(a)),
    r"the (?:top|first) (?:one|patient)": lambda: ("nth", 1),
    r"(\d+(?:\.\d+)?)s?(?: (mg (?:and|per) dl|g (?:and|per) dl|mmhg|kg|kilos|bpm|%|percent|m(?:mol|eq) (?:and|per) l))?": lambda n, unit: (
        "number",
        (float(n), _unit(unit)),
    ),
    rf"({'|'.join(_COUNTS[1:])}|twenty)": lambda n: ("number", (float(_number(n)), None)),
}
_PATTERNS = [(re.compile(pattern), reading) for pattern, reading in _READINGS.items()]


def read_amount(phrase: str) -> Amount | None:
    """Its tag and its value. A date that no calendar has is not read."""
    for pattern, reading in _PATTERNS:
        if found := pattern.fullmatch(phrase):
            try:
                return reading(*found.groups())
            except ValueError:
                return None
    return None

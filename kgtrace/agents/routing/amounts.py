"""Reads the phrases of a question that hold a number: times, ages, ranks and values."""

import calendar
import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import lru_cache
from typing import Any

_COUNTS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_MONTH_NAMES = "january february march april june july august september october november december"
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_DAYS = {"d": 1, "w": 7, "m": 365.25 / 12, "y": 365.25}
_N = rf"\d{{1,4}}|{'|'.join(_COUNTS)}|twenty"
_NTH = rf"\d{{1,2}}(?:st|nd|rd|th)|{'|'.join(_PLACES)}"
_UNIT = r"days?|weeks?|wks?|months?|mos?|years?|yrs?|y"
_MONTH = "|".join([*_MONTH_NAMES.split(), *_MONTHS, "sept"])
_MONTH_ALONE = _MONTH.replace("|may", "")
_YEAR = r"(?:19|2[0-2])\d\d"
_DATE = rf"{_YEAR}(?:-\d\d){{0,2}}|(?:\d\d? )?(?:{_MONTH}) (?:\d\d? (?:, )?|of )?{_YEAR}"
_VISIT = (
    r"(?:hospital )?(?:visit|admission|admit|stay|hospitali[sz]ation|encounter|discharge|appointment|appt|consultation)"
)
_OLD = r"(?: (?:years?|yrs?)(?: old| of age)?| y ?o)?"
_AGE = r"(?:aged? )?(1?\d\d)s?" + _OLD
_THE = r"(?:the |her |his |their )?"
_WAS_IN = r"s?he was (?:in|here|admitted|seen)"
_LAB_UNIT = r"m?g (?:and|per) dl|m(?:mol|eq) (?:and|per) l|mmhg|kg|kilos|bpm|%|percent"


def _number(word: str | None) -> int:
    if word is None:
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


def _between(first: str, last: str) -> dict[str, date]:
    return {"since": span_of(first)[0], "until": span_of(last)[1]}


def _aged(age: str, sex: str | None = None) -> tuple[int, str | None]:
    return int(age), {"f": "female", "m": "male"}.get(sex or "")


# By tag, each pattern with the function that makes a value of its groups. The first that fits counts.
_READINGS: dict[str, dict[str, Callable[..., object]]] = {
    "period": {
        rf"(?:between|from) ({_DATE}) (?:and|to|until|through) ({_DATE})": _between,
        rf"(?:between |from )?({_MONTH}) (?:to |and |through |until )?({_MONTH}) ({_YEAR})": (
            lambda first, last, year: _between(f"{first} {year}", f"{last} {year}")
        ),
        rf"(?:since|from(?=.* onward)) (?:the (?:start|beginning) of )?({_DATE})(?: onwards?)?": lambda day: {
            "since": span_of(day)[0]
        },
        rf"after ({_DATE})": lambda day: {"since": span_of(day)[1] + timedelta(1)},
        rf"(?:before|prior to) ({_DATE})": lambda day: {"until": span_of(day)[0] - timedelta(1)},
        rf"(?:until|up to|by) ({_DATE})": lambda day: {"until": span_of(day)[1]},
        rf"({_DATE})": lambda day: _between(day, day),
        rf"(?:over |within |in )?{_THE}(?:past|last|previous) (?:({_N}) )?({_UNIT})": (
            lambda count, unit: {"last_days": _days(count, unit)}
        ),
        rf"(?:last|latest|most recent|this|current|index|final|recent) {_VISIT}": lambda: {"visits": (-1,)},
        rf"(?:the )?last time {_WAS_IN}|(?:last|this) time": lambda: {"visits": (-1,)},
        rf"(?:the|her|his|their) (?:previous|prior|penultimate|second (?:to )?last) {_VISIT}": lambda: {
            "visits": (-2,)
        },
        rf"the {_VISIT} before(?: that| last)?": lambda: {"visits": (-2,)},
        rf"(?:the )?({_NTH}) {_VISIT}": lambda place: {"visits": (_number(place),)},
        rf"the ({_NTH}) time(?: {_WAS_IN})?": lambda place: {"visits": (_number(place),)},
        rf"{_VISIT} (?:number )?(\d\d?)": lambda place: {"visits": (int(place),)},
        rf"(?:last|past) ([3-9]|three|four|five) {_VISIT}s": lambda count: {"visits": tuple(range(-_number(count), 0))},
    },
    "month": {rf"({_MONTH_ALONE})(?: (\d\d?)(?:st|nd|rd|th)?)?": lambda month, day: f"{day or ''} {month}"},
    "horizon": {
        rf"(?:(?:before|by) {_THE})?(?:next|coming|following) (?:{_VISIT}|time)|follow up": lambda: 0,
        rf"(?:over |within |in )?(?:the )?(?:next|coming) (?:({_N}) )?({_UNIT})": _days,
        rf"(?:within|in|over|at) (?:({_N})|an?|the) ({_UNIT})": _days,
        rf"({_N}) (day|week|month|year|yr|y)": _days,
        r"this year|annual|yearly": lambda: 365,
        r"lifetime": lambda: 29_220,
    },
    "age_shift": {
        rf"({_N}) (?:years?|yrs?) older": _number,
        rf"({_N}) (?:years?|yrs?) younger": lambda years: -_number(years),
    },
    "aged": {
        r"(?:aged? )?(1?\d\d) (?:(?:years?|yrs?) old|y ?o)(?: ([mf]))?": _aged,
        r"aged? (?:of |to |were |was |is )?(1?\d\d)": _aged,
        r"(\d\d) ?(?:y ?o ?)?([mf])": _aged,
    },
    "age_range": {
        rf"(?:aged? )?between (1?\d\d) and (1?\d\d){_OLD}": lambda low, high: (int(low), int(high)),
        rf"(?:aged? )?(?:from )?(1?\d\d) to (1?\d\d){_OLD}": lambda low, high: (int(low), int(high)),
        r"in (?:their|the) (\d0)s": lambda low: (int(low), int(low) + 9),
        rf"(?:older than|(?:over|above) (?:the )?age(?: of)?|aged? (?:over|above)) {_AGE}": (
            lambda age: (int(age) + 1, None)
        ),
        rf"(?:younger than|(?:under|below) (?:the )?age(?: of)?|aged? (?:under|below)) {_AGE}": (
            lambda age: (None, int(age) - 1)
        ),
        rf"{_AGE} (?:(?:and|or) (?:over|older|above|up)|\+)": lambda age: (int(age), None),
        rf"{_AGE} (?:and|or) (?:under|younger|below)": lambda age: (None, int(age)),
    },
    "min_visits": {
        rf"(?:more than|over) ({_N}) (?:{_VISIT}s|times)": lambda count: _number(count) + 1,
        rf"at least ({_N}) (?:{_VISIT}s|times)": _number,
        rf"({_N}) (?:or more|\+) {_VISIT}s": _number,
    },
    "nth": {
        rf"(?:number|no|#|item|risk number) ({_N})(?: on the list)?": _number,
        rf"({_NTH}) (?:one|item|risk|patient|[oi]n the list)": _number,
        rf"(?:the )?({'|'.join(_PLACES[1:])}|2nd|3rd|4th|5th)(?: (?:highest|biggest|one))?": _number,
        r"the (?:top|first) (?:one|patient)": lambda: 1,
    },
    "number": {
        rf"(\d+(?:\.\d+)?)s?(?: ({_LAB_UNIT}))?": lambda number, unit: (float(number), _unit(unit)),
        rf"({'|'.join(_COUNTS[1:])}|twenty)": lambda word: (float(_number(word)), None),
    },
}
_PATTERNS = [(tag, re.compile(pattern), read) for tag, some in _READINGS.items() for pattern, read in some.items()]


@lru_cache(maxsize=1 << 14)
def read_amount(phrase: str) -> tuple[str, Any] | None:
    """Its tag and its value. A date that no calendar has is not read."""
    for tag, pattern, read in _PATTERNS:
        if found := pattern.fullmatch(phrase):
            try:
                return tag, read(*found.groups())
            except ValueError:
                return None
    return None

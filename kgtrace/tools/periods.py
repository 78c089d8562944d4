"""A record's visits, numbered from the first, and the part of them that a question is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated

from pydantic import Field

from kgtrace.errors import InputError
from kgtrace.evidence.sentences import counted, listing
from kgtrace.schema import Coding
from kgtrace.tools.tool import Arguments


@dataclass(frozen=True)
class Visit:
    """It has no days where the source only numbers its visits. `first_code` is the one that the source lists first."""

    number: int
    start: date | None = None
    end: date | None = None
    first_code: tuple[Coding, str] | None = None
    age: int | None = None

    @property
    def days(self) -> int:
        return (self.end - self.start).days if self.start and self.end else 0

    def __str__(self) -> str:
        days = self.end if self.start == self.end else f"{self.start} to {self.end}"
        return f"visit {self.number}{f' ({days})' if days else ''}"


class During(Arguments):
    visits: Annotated[tuple[int, ...], Field(max_length=200)] = Field(
        (), description="Only these visits. 1 is the first, -1 the latest and -2 the one before it."
    )
    since: date | None = Field(None, description="The first day to include.")
    until: date | None = Field(None, description="The last day to include.")
    last_days: int | None = Field(None, ge=1, le=50_000, description="Only this many days before the record's end.")

    @property
    def is_limited(self) -> bool:
        return bool(self.visits or self.since or self.until or self.last_days)

    def bounds(self, calendar: Sequence[Visit]) -> tuple[date, date]:
        if not (self.since or self.until or self.last_days):
            return date.min, date.max
        if not (calendar and (end := calendar[-1].end)):
            raise InputError('This record has no dates. Ask by visit, as in "at the last visit".')
        recent = date.fromordinal(max(end.toordinal() - self.last_days, 1)) if self.last_days else date.min
        return max(self.since or date.min, recent), self.until or date.max

    def among(self, calendar: Sequence[Visit]) -> list[Visit]:
        """A visit counts if any of its days does."""
        if any(not 1 <= abs(number) <= len(calendar) for number in self.visits):
            raise InputError(f"There is no such visit: the record has {counted(len(calendar), 'visit')}.")
        chosen = {number if number > 0 else len(calendar) + 1 + number for number in self.visits}
        first, last = self.bounds(calendar)
        return [
            visit
            for visit in calendar
            if (not chosen or visit.number in chosen)
            and (visit.start or first) <= last
            and (visit.end or last) >= first
        ]

    def in_words(self, calendar: Sequence[Visit]) -> str:
        """With a space before it. It is empty for the whole record."""
        chosen = During(visits=self.visits).among(calendar) if self.visits else []
        first, last = self.bounds(calendar)
        words = f" at {say_visits(chosen)}" * bool(chosen)
        if self.last_days:
            span = f"{first} to {calendar[-1].end}"
            return f"{words} in the {counted(self.last_days, 'day')} before the record ends ({span})"
        if self.since and self.until:
            return f"{words} on {first}" if first == last else f"{words} from {first} to {last}"
        return words + (f" since {first}" if self.since else f" up to {last}" if self.until else "")


def say_visits(visits: Sequence[Visit]) -> str:
    return str(visits[0]) if len(visits) == 1 else f"visits {listing([str(visit.number) for visit in visits])}"


def visit_on(day: date, calendar: Sequence[Visit]) -> Visit | None:
    """A test on the eve of an admission, as in the emergency room, is no part of it."""
    return next((v for v in reversed(calendar) if v.start and v.end and v.start <= day < v.end + timedelta(1)), None)

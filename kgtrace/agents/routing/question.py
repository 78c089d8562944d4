"""A question's parts, from which a reading takes those that it accounts for.

Wherever several tags, words or tools are given, they are one string with spaces, and any of them counts.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from pydantic_core import to_jsonable_python

from kgtrace.agents.routing.amounts import span_of
from kgtrace.agents.routing.parts import Part, tags_in
from kgtrace.errors import InputError
from kgtrace.evidence.answers import UnclearError
from kgtrace.llm.interface import Call
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.periods import During
from kgtrace.tools.searching import entries_of

# These join the other parts. They may help to choose a reading, and need no account.
GLUE = tags_in("filler comma stop and or with of at she have what_is also same modal given open they")
RISK = "risk risks at_risk_of"
RISK_TOOLS = "risk top_risks explain what_if risk_over_time model_quality summary"
_MOST_NAMES = 6
_IDLE = ("ok", "okay", "so", "right", "oh", "hmm")


def call(tool: str, **arguments: Any) -> Call:
    given = {name: value for name, value in arguments.items() if value is not None and value not in ([], ())}
    return Call(tool=tool, arguments=to_jsonable_python(given))


@dataclass
class Question:
    """`last` are the calls of the last answer."""

    parts: Sequence[Part]
    state: ChatState
    last: Sequence[Call]
    taken: set[int] = field(default_factory=set)

    @property
    def left(self) -> list[Part]:
        return [part for at, part in enumerate(self.parts) if at not in self.taken and part.tag not in GLUE]

    def has(self, tags: str) -> bool:
        """A month with no year counts as a period."""
        return any(("period" if part.tag == "month" else part.tag) in tags_in(tags) for part in self.parts)

    def says(self, words: str) -> bool:
        return any(not set(words.split()).isdisjoint(part.text.split()) for part in self.parts)

    def ends_with(self, words: str) -> bool:
        return next((part.text for part in reversed(self.parts) if part.tag != "stop"), "") in words.split()

    def places(self, tags: str) -> list[int]:
        """Of the parts that are not yet taken."""
        return [at for at, part in enumerate(self.parts) if part.tag in tags_in(tags) and at not in self.taken]

    def beside(self, place: int, way: int, over: str = "filler she") -> str:
        """The tag of the next part to the right (1) or the left (-1), past those with the tags `over`."""
        others = self.parts[place + 1 :] if way > 0 else self.parts[:place][::-1]
        return next((part.tag for part in others if part.tag not in tags_in(over)), "")

    def take(self, tags: str, only_if: object = True) -> list[Part]:
        return list(map(self.take_at, self.places(tags))) if only_if else []

    def take_at(self, place: int) -> Part:
        self.taken.add(place)
        return self.parts[place]

    def value(self, tag: str) -> Any:
        """Takes the first such part. A second is left over."""
        return self.take_at(places[0]).value if (places := self.places(tag)) else None

    def texts(self, tags: str) -> list[str]:
        return list(dict.fromkeys(self.take_at(at).text for at in self.places(tags)[:_MOST_NAMES]))

    def count(self) -> int | None:
        """As in "top 5"."""
        places = [at for at in self.places("number") if self.parts[at].value in {(n, None) for n in range(1, 51)}]
        return int(self.take_at(places[0]).value[0]) if places else None

    def follows(self, tools: str) -> bool:
        return bool(self.last) and self.last[-1].tool in tools.split()

    def arguments_of(self, tools: str) -> dict[str, Any]:
        """The last call's, if it was of one of these tools."""
        return dict(self.last[-1].arguments) if self.follows(tools) else {}

    @property
    def goes_on(self) -> bool:
        """Whether it is worded as an addition to the last question."""
        first = next(
            (part for part in self.parts if part.tag not in ("comma", "stop") and part.text not in _IDLE), None
        )
        return self.has("also same") or bool(first and (first.tag == "and" or first.text in ("now", "then", "plus")))

    @property
    def subject(self) -> str:
        """The disease that "that" or "the second" stands for."""
        state = self.state
        if (nth := self.value("nth")) is not None:
            listed = state.listed if state.listed and not state.resources.has_patient(state.listed[0]) else ()
            if not (self.follows(RISK_TOOLS) and 0 < nth <= len(listed)):
                raise UnclearError(f"I have given no list of diseases with a number {nth}. Which do you mean?", "")
            self.take("that")
            return listed[int(nth) - 1]
        self.take("that")
        if state.disease is None:
            options = tuple(target.name for target in state.resources.targets[:10])
            raise UnclearError("Which disease do you mean?", "", options)
        return state.disease

    def is_condition(self, name: str) -> bool:
        """And no drug or procedure."""
        with suppress(UnclearError):
            return not self.state.resources.diseases.in_records(name).titles
        return True

    def is_in_record(self, name: str) -> bool:
        with suppress(UnclearError, InputError):
            return bool(entries_of(self.state, self.state.resources.diseases.in_records(name), "own", "past"))
        return False

    def is_outcome(self, place: int) -> bool:
        """Whether a name stands as in "risk of gout", "gout risk" or "how likely is gout"."""
        before = self.beside(place, -1, "filler modal she have horizon new again at that of")
        return self.beside(place, 1, "horizon") in tags_in(f"{RISK} model") or before in tags_in(RISK)

    def take_scene(self) -> None:
        """As in "given her gout and asthma, ...". What the record does not bear out is left over."""
        for start in self.places("given"):
            for at, part in enumerate(self.parts[start + 1 :], start + 1):
                if part.tag == "name" and self.is_in_record(part.text) and not self.is_outcome(at):
                    self.take_at(at)
                elif part.tag not in ("and", "have", "she", "filler"):
                    break

    def _month(self) -> dict[str, date] | None:
        """A month with no year is in that of the last question, or else in the one year that has a visit then."""
        if (month := self.value("month")) is None:
            return None
        since = self.last[-1].arguments.get("since") if self.last else None
        days = [day for visit in self.state.calendar for day in (visit.start, visit.end) if day]
        years = {int(str(since)[:4])} if since else {day.year for day in days if f"{day:%b}".lower() in month}
        with suppress(ValueError):
            [year] = years
            return dict(zip(("since", "until"), span_of(f"{month} {year}"), strict=True))
        raise UnclearError(f'Which year do you mean by "{month.strip()}"?', "")

    def period(self) -> dict[str, Any]:
        """The arguments for the time that is asked about. "Then" is the one visit of the last answer."""
        state, period = self.state, dict(self.value("period") or self._month() or {})
        if period.keys() & {"since", "until"} and self.says("admission stay visit hospitalization hospitalisation"):
            visits = During(**period).among(state.calendar)
            return {"visits": [visits[0].number]} if len(visits) == 1 else period
        if not period and (picked := self.take("one_of_those")):
            if not (state.visits and self.follows("record visits")):
                raise UnclearError('Which visit do you mean? Ask with its number or its date, as in "at visit 2".', "")
            return {"visits": [state.visits[0 if picked[0].text.endswith(("first one", "earliest one")) else -1]]}
        is_step_back = [self.parts[at].text for at in self.places("since_last")] == ["the one before"]
        if (
            not period
            and is_step_back
            and self.follows("visits record")
            and len(state.visits) == 1
            and state.visits[0] > 1
        ):
            self.take("since_last")
            return {"visits": [state.visits[0] - 1]}
        if not period and state.visits and self.follows("record visits") and self.take("before_then"):
            if state.visits[0] == 1:
                raise UnclearError("That was at the first visit, and the record has nothing earlier.", "")
            return {"visits": list(range(1, state.visits[0]))}
        if not period and state.visits and self.take("after_then", self.follows("record visits measurements")):
            if self.has("length"):
                return {"visits": state.visits}
            return {"visits": list(range(state.visits[0], len(state.calendar) + 1))}
        days = (
            [visit.start for visit in state.calendar if visit.number in state.visits] if self.has("that_year") else []
        )
        if not period and len(years := {day.year for day in days if day}) == 1 and self.take("that_year"):
            return dict(zip(("since", "until"), span_of(str(*years)), strict=True))
        if not period and state.day and self.take("that_day"):
            return {"since": state.day, "until": state.day}
        if not period and self.last and self.places("same_period"):
            period = {name: value for name, value in self.last[-1].arguments.items() if name in During.model_fields}
            self.take("same_period", period)
        if not period and (self.take("then") or self.ends_with("then")):
            if len(state.calendar) == 1:
                return {}
            if len(state.visits) != 1:
                raise UnclearError('Which visit do you mean? Ask with its number or its date, as in "at visit 2".', "")
            return {"visits": state.visits}
        return period


# It returns None where the question is not of its kind.
Reading = Callable[[Question], list[Call] | None]

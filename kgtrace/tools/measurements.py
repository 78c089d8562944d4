"""The tool that reads laboratory values and vital signs, up to the end of the record."""

from collections.abc import Sequence
from datetime import date, datetime
from statistics import fmean
from typing import Annotated, Any, Literal

import polars as pl
from pydantic import Field

from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.lab_tests import find_test
from kgtrace.evidence.answers import Line
from kgtrace.evidence.sentences import counted, listing, say_value
from kgtrace.linking.words import in_sentence, stems
from kgtrace.schema import Event, Level, Measured
from kgtrace.tools.chat_state import ChatState, unlinked
from kgtrace.tools.concepts import tests_named
from kgtrace.tools.periods import During, visit_on
from kgtrace.tools.tool import Limit, Result, Words, tool

Shown = Literal["latest", "first", "highest", "lowest", "series"]
Row = dict[str, Any]
_ABNORMAL_SHOWN = 25
# The LOINC code of oxygen saturation in blood of any kind.
_OF_ANY_BLOOD = "20564-1"


class MeasurementsArguments(During):
    tests: Annotated[tuple[Words, ...], Field(max_length=12)] = Field(
        (), description="Names of tests or panels. Leave it out for the latest values that are out of range."
    )
    show: Shown = "latest"
    above: float | None = Field(None, description="Also count the values over this, in the test's unit.")
    below: float | None = Field(None, description="Also count the values under this.")
    limit: Limit = 10


@tool("Reading the measurements")
async def measurements(state: ChatState, asked: MeasurementsArguments) -> Result:
    """The patient's laboratory values and vital signs: the latest, first, highest or lowest, or a series."""
    cohort, position = state.resources.holding("measurement"), state.patient.position
    every = cohort.series(position) if cohort and position is not None else None
    if cohort is None or every is None:
        return Result(lines=[Line(text="The source has no measurements that I can read, so I cannot tell.")])
    period = asked.in_words(state.calendar)
    series = _by_test(cohort, _within(state, every, asked))
    if not asked.tests:
        return Result(lines=_abnormal(state, series, period))
    lines, state.day = [], None
    state.visits = tuple(visit.number for visit in asked.among(state.calendar)) if asked.is_limited else ()
    for words in asked.tests:
        names = [test.name for test in tests_named(words)] or [name for name in series if stems(words) <= stems(name)]
        # A source may have a test of this very name under a code that kgtrace does not list.
        spelt = {name.lower(): name for name in series}
        names = [name if name in series else spelt.get(name.lower(), name) for name in names]
        for name in (name for name in names if name in series):
            lines += _of_test(state, name, series[name], asked)
            if any(row["code"].startswith(_OF_ANY_BLOOD) for row in series[name]):
                lines.append(Line(text="These are of blood gases, which may be venous, and are no pulse oximetry."))
        if lacking := [in_sentence(name) for name in names or [words] if name not in series]:
            lines.append(Line(text=f"I find no value of {listing(lacking, 'or')}{period or ' in the record'}."))
    last = state.calendar[-1].end
    return Result(
        lines=[
            *lines,
            *[Line(text=f"The record ends on {last}. Results that came after that visit ended are not read.")]
            * bool(last and not asked.is_limited),
        ]
    )


def _within(state: ChatState, rows: pl.DataFrame, asked: During) -> pl.DataFrame:
    calendar = state.calendar
    if not rows["time"].dtype.is_temporal():
        asked.bounds(calendar)
        assert state.resources.cohort
        assert state.patient.position is not None
        known = state.resources.cohort.known_at(state.patient.position)[::-1]
        times = state.resources.cohort.details([known[visit.number - 1] for visit in asked.among(calendar)])["end"]
        return rows.filter(pl.col("time").is_in(times.to_list())) if asked.visits else rows
    day = pl.col("time").dt.date()
    spans = [day.is_between(visit.start, visit.end) for visit in During(visits=asked.visits).among(calendar)]
    return rows.filter(day.is_between(*asked.bounds(calendar)), pl.any_horizontal(spans) if asked.visits else True)


def _by_test(cohort: Cohort, rows: pl.DataFrame) -> dict[str, list[Row]]:
    found: dict[str, list[Row]] = {}
    for row in rows.sort("time", maintain_order=True).iter_rows(named=True):
        found.setdefault(cohort.title(row["system"], row["code"]) or row["code"], []).append(row)
    return found


def _level(row: Row) -> Level | None:
    low, high = row["low"], row["high"]
    return (
        "low"
        if low is not None and row["value"] < low
        else "high"
        if high is not None and row["value"] > high
        else None
    )


def _day(row: Row) -> date | None:
    return row["time"].date() if isinstance(row["time"], datetime) else None


def _said(row: Row) -> str:
    when = f"on {day}" if (day := _day(row)) else f"at visit {row['time']}"
    return f"{say_value(row['value'], row['unit'])} {when}{f' ({level})' if (level := _level(row)) else ''}"


def _cite(state: ChatState, name: str, row: Row) -> str:
    measured = Measured(value=row["value"], unit=row["unit"], time=str(_day(row) or row["time"]), level=_level(row))
    event = Event(system=row["system"], code=row["code"], title=name, when="earlier", visits=0, measured=measured)
    return state.code(event, unlinked(event))


def _of_test(state: ChatState, name: str, rows: Sequence[Row], asked: MeasurementsArguments) -> list[Line]:
    picks = {
        "latest": rows[-1],
        "first": rows[0],
        "highest": max(rows, key=lambda row: row["value"]),
        "lowest": min(rows, key=lambda row: row["value"]),
    }
    shown = "latest" if asked.show == "series" else asked.show
    row = picks[shown]
    state.day = _day(row)
    state.visits = (visit.number,) if state.day and (visit := visit_on(state.day, state.calendar)) else ()
    which = f"the {shown} of {len(rows):,} values" if len(rows) > 1 else "the only value"
    lines = [Line(text=f"{name}: {which} is {_said(row)}.", cites=[_cite(state, name, row)])]
    if len(rows) > 1:
        others = {word: picks[word] for word in ("first", "lowest", "highest", "latest") if word != shown}
        others = {"one before": rows[-2]} | others if asked.show == "latest" else others
        mean = say_value(float(f"{fmean(each['value'] for each in rows):.3g}"), row["unit"])
        text = "; ".join(f"the {word} is {_said(other)}" for word, other in others.items())
        lines.append(
            Line(
                text=f"T{text[1:]}. The mean is {mean}.",
                cites=list(dict.fromkeys(_cite(state, name, r) for r in others.values())),
            )
        )
    for word, bound, sign in (("over", asked.above, 1), ("under", asked.below, -1)):
        if bound is not None:
            past = [row for row in rows if sign * (row["value"] - bound) > 0]
            when = f": first {_said(past[0])}, and last {_said(past[-1])}" if past else ""
            count = f"{counted(len(past), 'value')} of {len(rows):,}" if past else "No value"
            cites = [_cite(state, name, row) for row in past[:1] + past[1:][-1:]]
            text = f"{count} {'are' if len(past) > 1 else 'is'} {word} {say_value(bound, row['unit'])}{when}."
            lines.append(Line(text=text, cites=cites))
    if asked.show == "series" and len(rows) > 1:
        lines.append(Line(text=f"The last {asked.limit}:" if len(rows) > asked.limit else "In order:"))
        lines += [Line(text=_said(row), cites=[_cite(state, name, row)], bullet=True) for row in rows[-asked.limit :]]
    return lines


def _abnormal(state: ChatState, series: dict[str, list[Row]], period: str) -> list[Line]:
    """The usual tests come first, and of those the latest."""
    if not series:
        return [Line(text=f"I find no measurement{period or ' in the record'}.")]
    outside = [(name, rows[-1]) for name, rows in series.items() if _level(rows[-1])]
    outside.sort(key=lambda e: (find_test(e[1]["system"], e[1]["code"]) is not None, e[1]["time"]), reverse=True)
    some = f" These are the first {_ABNORMAL_SHOWN}:" * (len(outside) > _ABNORMAL_SHOWN)
    heading = f"Of {counted(len(series), 'test')}{period}, the latest value is out of range for {len(outside)}.{some}"
    return [Line(text=heading)] + [
        Line(text=f"{name}: {_said(row)}", cites=[_cite(state, name, row)], bullet=True)
        for name, row in outside[:_ABNORMAL_SHOWN]
    ]

"""Readings of questions on the record: its entries, measurements and visits."""

from typing import Any

from kgtrace.agents.routing.question import RISK, Question, call
from kgtrace.llm.interface import Call
from kgtrace.tools.concepts import drugs_for, tests_named
from kgtrace.tools.periods import During

_KINDS = {"drugs": "drugs", "procedures": "procedures", "diagnoses": "diagnoses"}
_TAKING = "taking take takes on given giving get getting prescribed"
_NAMING = "name words test labs family drugs procedures diagnoses"
_OF_A_VALUE = (
    "highest lowest abnormal above below trend first last worst when change period since_last then that_day same_period"
)


def _period_of(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name in During.model_fields}


def _bound(asked: Question, tag: str, tests: list[str]) -> float | None:
    """A number in another unit than the test's own is left over."""
    units = [(test.unit or "").lower() for words in tests[:1] for test in tests_named(words)]
    for at in asked.places(tag):
        if at + 1 in asked.places("number") and asked.parts[at + 1].value[1] in (None, "bpm", *units):
            asked.take_at(at)
            return float(asked.take_at(at + 1).value[0])
    return None


def _shown(asked: Question, last: dict[str, Any], is_span: bool) -> str | None:
    if picked := [tag for tag in ("highest", "lowest", "first") if asked.take(tag)]:
        asked.take("trend")
        return picked[0]
    if (
        asked.take("trend change since_last worst")
        or asked.places("number")
        or (asked.has("count") and asked.has("abnormal"))
    ):
        return "series"
    if asked.has("abnormal") and (asked.says("been ever") or asked.has("when")):
        return "lowest" if asked.says("low") else "highest"
    if asked.has("last abnormal above below"):
        return last.get("show") if asked.says("that") and not asked.has("last test") else None
    return last.get("show") if last and (asked.goes_on or asked.has("when")) else "series" if is_span else None


def measurements(asked: Question) -> list[Call] | None:
    last, tests = asked.arguments_of("measurements"), asked.texts("test")
    is_follow_up = (
        asked.follows("measurements")
        and not asked.has(_NAMING)
        and (asked.has(_OF_A_VALUE) or asked.says("prior previous discharge"))
    )
    if asked.has("modal") or not (tests or asked.take("labs") or is_follow_up):
        return None
    is_discharge = is_follow_up and asked.says("discharge") and not asked.has("period") and asked.take("visit")
    if is_discharge and asked.state.visits:
        return [call("measurements", tests=last.get("tests"), visits=asked.state.visits)]
    if is_follow_up and asked.has("visit") and not asked.has("period then that"):
        return None
    tests = last.get("tests", []) if is_follow_up else tests
    period, above, below = asked.period(), _bound(asked, "above", tests), _bound(asked, "below", tests)
    is_against = asked.says("than vs versus compare compared") or (asked.says("up down") and asked.says("from"))
    if (is_against and asked.has("period first") and not asked.has("number")) or (
        period == {"visits": (1,)} and asked.take("before", asked.says("since"))
    ):
        # One time is set against another, which takes the whole series.
        asked.take("compare above below change first last that those value labs trend")
        return [call("measurements", tests=tests, show="series", limit=50)] if tests else None
    if (
        not period
        and (is_follow_up or asked.goes_on)
        and not (
            asked.says("ever overall altogether record back recover normalise normalize")
            or asked.has("last since_last")
        )
    ):
        period = _period_of(last)
    show = _shown(asked, last, len(tests) == 1 and len(tests_named(tests[0])) < 3 and bool(period)) if tests else None
    limit = asked.count() if asked.has("last") else None
    asked.take("labs value abnormal when count only compare last")
    asked.take("means peers", tests and asked.says("mean average"))
    asked.take("remove", show == "lowest" or asked.has("change"))
    asked.take("that those", is_follow_up or asked.has("trend when") or asked.says("been"))
    asked.take("visit", period or asked.has("trend"))
    asked.take("above below", (period or asked.has("since_last")) and not asked.has("number"))
    return [call("measurements", tests=tests, show=show, above=above, below=below, limit=limit, **period)]


def summary(asked: Question) -> list[Call] | None:
    if not asked.take("summary") or asked.has(f"period then {RISK}"):
        return None
    asked.take("diagnoses age sex that highest of_sex")
    return [call("summary")]


def visits(asked: Question) -> list[Call] | None:
    if asked.has("name words test drugs procedures modal") or (asked.has("diagnoses") and not asked.has("highest")):
        return None
    is_then = asked.has("period then") or asked.ends_with("then")
    if asked.has("age sex alive") and not (asked.has("visit") or is_then):
        asked.take("age sex alive last of_sex")
        return [call("person")]
    is_of_one = is_then and asked.has("happened summary why when highest age")
    if asked.goes_on and not asked.says("she he her him his patient") and not asked.follows("visits person summary"):
        return None
    goes_on = asked.follows("visits record") and asked.has("length") and not asked.has("visit count")
    goes_on |= asked.follows("visits") and (
        asked.has("why when") or (asked.has("period since_last") and (asked.goes_on or asked.has("those")))
    )
    # "How many admissions was it coded in?" is of the entry that was searched for.
    is_of_entry = (
        "search" in asked.arguments_of("record") and asked.has("that those trend") and not asked.has("why length")
    )
    # So is a bare "which admissions?", even where that search was not understood.
    is_of_entry |= asked.says("which") and asked.has("visit") and not asked.has("she length first last")
    if is_of_entry or not (
        asked.has("visit length")
        or (asked.has("trend") and asked.says("admissions stays visits"))
        or is_of_one
        or goes_on
    ):
        return None
    period = asked.period()
    if not period and asked.state.visits and (asked.take("those that") or (goes_on and not asked.has("visit"))):
        period = {"visits": asked.state.visits}
    elif not period and asked.has("first") != asked.has("last"):
        period = {"visits": [1 if asked.has("first") else -1]}
    if asked.says("bounce bounced readmitted readmission") and len(numbers := period.get("visits", ())) == 1:
        # "That stay" may then be either.
        period = {
            "visits": [number for number in (numbers[0], numbers[0] + 1) if 0 < number <= len(asked.state.calendar)]
            or numbers
        }
    asked.take("visit count when length why first last age sex trend only again")
    asked.take("keep", asked.has("length"))
    asked.take("those", period)
    asked.take("horizon", [part.value for part in asked.parts if part.tag == "horizon"] == [30])
    if asked.has("length"):
        asked.count()
    asked.take("before", asked.has("length"))
    asked.take("highest diagnoses", asked.has("diagnoses why"))
    is_longest = asked.says("longest") and not asked.says("gap gaps between")
    calls = [call("person")] * (asked.has("age sex") and not period) + [
        call("visits", longest=is_longest or None, **period)
    ]
    if period and asked.take("happened summary"):
        calls += [call("record", kind=kind, **period) for kind in ("diagnoses", "procedures")]
    return calls


def family(asked: Question) -> list[Call] | None:
    """Such codes are few and coarse, so all are shown, whichever illness is asked for."""
    if not asked.take("family") or asked.has("modal"):
        return None
    asked.take("name diagnoses summary not")
    return [call("record", kind="family history")]


def entries(asked: Question) -> list[Call] | None:
    """Of named conditions, drugs or procedures."""
    names, last = asked.texts("name words"), asked.arguments_of("record")
    refers = asked.has("that when count period then visit first last those detail trend") and not asked.has("new")
    if not names and refers and not asked.has("drugs procedures") and (asked.has("that") or not asked.has("diagnoses")):
        if "search" in last:
            names = [str(made.arguments["search"]) for made in asked.last if "search" in made.arguments]
        elif asked.has("that nth") and asked.has("have") and not asked.follows("measurements visits cohort record"):
            names = [asked.subject]
        asked.take("that those", names)
    elif not _asks_whether(asked, bool(last)):
        return None
    if asked.says("before") and asked.says("after") and asked.has("that"):
        names = [*names, last["search"]] if "search" in last else []
    is_treatment = not all(map(asked.is_condition, names))
    if asked.says("for") and asked.says(_TAKING) and not is_treatment:
        return _drugs_for(asked, names)
    if is_treatment and asked.has("except") and asked.is_condition(names[0]):
        return _drugs_for(asked, names[:1]) if asked.says("for") and asked.take("except") else None
    is_of_cohort = asked.follows("cohort patients_at_risk") and not asked.has("she")
    asks_more = asked.has("not") and asked.has("visit diagnoses") and asked.says("which what many")
    # A title that has the word "organism" does not answer "which organism?".
    asks_more |= any(
        part.tag == "words" and asked.parts[at - 1].text in ("which", "what") for at, part in enumerate(asked.parts)
    )
    if not names or asked.has("modal") or is_of_cohort or asks_more:
        return None
    if asked.take("except", is_treatment and len(names) == 2):
        names = names[:1]
    if (times := asked.places("period")) and asked.parts[times[0]].text == "last time" and not asked.ends_with("time"):
        asked.take_at(times[0])
    period = asked.period()
    if not period and asked.state.visits and not asked.says("both either each") and asked.take("those"):
        period = {"visits": asked.state.visits}
    elif not period and asked.goes_on and not asked.says("ever"):
        period = _period_of(last)
    asked.take("when count first last visit not detail again diagnoses trend new")
    asked.take("only", period)
    asked.take("where", asked.has("visit"))
    asked.take("those", asked.follows("record visits") or asked.says("both either each"))
    asked.take("drugs procedures", is_treatment)
    asked.take("other", asked.has("or"))
    asked.take("before", asked.ends_with("before earlier"))
    asked.take(
        "that",
        asked.has("when")
        or asked.says("one ones which")
        or (is_treatment and asked.says("was for"))
        or asked.has("or"),
    )
    asked.take("above", asked.says("least") and not asked.has("number"))
    asked.take("change", asked.says("down") and not asked.has("test"))
    return [call("record", search=name, **period) for name in names]


def _drugs_for(asked: Question, names: list[str]) -> list[Call] | None:
    """No record gives a drug's reason, so this shows the class that is usual for the condition."""
    classes = [drugs_for(asked.state.resources.diseases.in_records(name).name) for name in names]
    asked.take("drugs that last")
    return [call("record", search=name) for name in classes] if classes and all(classes) else None


def _asks_whether(asked: Question, is_after_record: bool) -> bool:
    """Else any list of names would pass for a question on the record."""
    is_bare = all(part.tag in ("name", "words", "stop", "comma", "and", "or") for part in asked.parts)
    has_cue = asked.has("have when count period then visit detail diagnoses again not") or asked.says(
        "is was are were any on does did which what list show both"
    )
    return (is_after_record and asked.goes_on) or (not asked.has("same") and (is_bare or has_cue))


def listing(asked: Question) -> list[Call] | None:
    """Of all diagnoses, drugs or procedures."""
    last, kinds = asked.arguments_of("record"), [kind for tag, kind in _KINDS.items() if asked.take(tag)]
    if (asked.ends_with("on taking given") or asked.says("give")) and asked.has("she") and asked.says("what"):
        kinds = kinds or ["drugs"]
    elif asked.says("diagnose") or (asked.has("new") and asked.has("period") and not kinds):
        kinds = ["diagnoses"]
    elif "kind" in last and asked.has("period then since_last one_of_those"):
        kinds = kinds or [last["kind"]]
    if asked.has("modal") or not (kinds or asked.says("record chart file history coded problem")):
        return None
    if asked.says("longest") and asked.take("length") and (calendar := asked.state.calendar):
        longest = max(calendar, key=lambda visit: visit.days)
        asked.take("that visit")
        return [call("record", kind=kind, visits=[longest.number]) for kind in kinds]
    if asked.follows("visits") and len(asked.state.visits) == 1 and asked.take("that"):
        return [call("record", kind=kind, visits=asked.state.visits) for kind in kinds]
    period = asked.period() or ({"visits": [-1]} if asked.take("last") else _period_of(last) if asked.goes_on else {})
    only_new = True if period and (asked.take("new") or (asked.has("only") and asked.says("appear appears"))) else None
    asked.take("count when visit last detail only other")
    return [call("record", kind=kind, only_new=only_new, **period) for kind in kinds or ["diagnoses"]]

"""Readings of questions on the whole cohort."""

from typing import Any

from kgtrace.agents.routing.parts import tags_in
from kgtrace.agents.routing.question import RISK, Question, call
from kgtrace.llm.interface import Call
from kgtrace.tools.cohort import Filters

_TOOLS = "cohort patients_at_risk"


def _ages(asked: Question) -> dict[str, Any]:
    bounds = (zip(("min_age", "max_age"), part.value, strict=True) for part in asked.take("age_range"))
    ages = {name: age for pair in bounds for name, age in pair if age is not None}
    for at in asked.places("above below"):
        value, unit = asked.parts[at + 1].value if at + 1 in asked.places("number aged") else (0, None)
        if unit is None and 10 < value <= 120 and asked.beside(at, -1, "filler at of") not in tags_in(f"{RISK} test"):
            bound = asked.take_at(at)
            step = -1 if bound.tag == "below" else bound.text != "at least"
            ages["min_age" if bound.tag == "above" else "max_age"] = int(asked.take_at(at + 1).value[0]) + step
    asked.take("age", ages)
    if len(ages) == 1 and not asked.has("name") and asked.take("remove"):
        [(name, age)] = ages.items()
        return {"max_age": age - 1} if name == "min_age" else {"min_age": age + 1}
    return ages


def _conditions(asked: Question) -> dict[str, list[str]]:
    """A denial holds along a list of names."""
    lists: dict[str, list[str]] = {"having": [], "any_of": [], "without": []}
    is_denied = False
    for at, part in enumerate(asked.parts):
        if (
            part.tag in ("not", "remove")
            and asked.beside(at, 1, "filler have of at with diagnoses patients those") == "name"
        ):
            is_denied = bool(asked.take_at(at))
        elif part.tag in ("and", "comma", "with", "patients") and asked.beside(
            at, -1, "filler have patients those"
        ) not in (
            "not",
            "remove",
        ):
            is_denied &= part.text in ("and", ",") and asked.beside(at, 1) == "name"
        elif at in asked.places("name"):
            is_either = "or" in (asked.beside(at, 1), asked.beside(at, -1))
            lists["without" if is_denied else "any_of" if is_either else "having"].append(asked.take_at(at).text)
    return lists


def _filters(asked: Question, earlier: dict[str, Any]) -> dict[str, Any]:
    """They narrow the `earlier` ones. But "what about gout?" takes the place of the last condition."""
    filters = {name: value for name, value in earlier.items() if name in Filters.model_fields}
    replaces = (asked.has("same") or asked.has("instead")) and not asked.has("those")
    for way, names in _conditions(asked).items():
        filters |= {way: [*(() if replaces else filters.get(way, ())), *names]} if names else {}
    if ages := _ages(asked):
        filters = {
            name: value for name, value in filters.items() if asked.has("those only remove") or "_age" not in name
        } | ages
    if sexes := {part.value for part in asked.take("sexes of_sex")}:
        filters["sex"] = sexes.pop() if len(sexes) == 1 else None
    if (fewest := asked.value("min_visits")) is not None:
        filters["min_visits"] = fewest
    asked.take("that", asked.says("ones"))
    asked.take("patients those only other count diagnoses model instead")
    asked.take("except", asked.says("else"))
    asked.take("visit", asked.says("here"))
    asked.take("peers", asked.says("others"))
    return filters


def _is_one(asked: Question) -> tuple[bool, dict[str, Any]]:
    """Whether it is of the cohort, and the arguments that it builds on."""
    goes_on = asked.has("those they only ages") or asked.goes_on or asked.parts[0].tag in ("remove", "lowest")
    goes_on |= asked.parts[0].tag == "count" and not asked.says("patients people")
    goes_on |= asked.says("remaining ones") or (asked.says("any") and asked.has("above below age_range"))
    is_whole = asked.says("cohort dataset database") and not asked.has("those they")
    refers = asked.follows(_TOOLS) and goes_on and not (asked.has("she") or is_whole)
    # "Of those" cannot be of the whole cohort.
    if not refers and asked.says("those these them remaining") and not asked.says("with who aged"):
        return False, {}
    if not refers and asked.places("those") and asked.beside(asked.places("those")[0], -1) == "of":
        return False, {}
    counts = asked.has("count") and asked.says("have are were prevalence common") and not asked.has("she visit test")
    is_plural = (
        asked.has("patients sexes")
        or asked.says("youngest oldest")
        or (counts and asked.has("name of_sex above below age_range alive"))
    )
    is_of_one = asked.has("she") and asked.has("peers rank compare")
    return (refers or is_plural) and not is_of_one, asked.arguments_of(_TOOLS) if refers else {}


def from_list(asked: Question) -> list[Call] | None:
    """As in "open the second one", and "is she among them?"."""
    if asked.follows(_TOOLS) and asked.has("she") and asked.says("among one include") and asked.take("those"):
        asked.take("that last")
        return list(asked.last)
    if not (asked.follows(_TOOLS) and asked.has("nth")) or not 0 < (nth := asked.value("nth")) <= len(
        asked.state.listed
    ):
        return None
    calls = [call("select_patient", patient=asked.state.listed[nth - 1])]
    asked.take("open that")
    if "disease" in (last := asked.arguments_of(_TOOLS)) and asked.take("why"):
        asked.take(f"{RISK} abnormal")
        calls.append(call("explain", disease=last["disease"], side="for"))
    return calls + [call("summary")] * bool(asked.take("summary"))


def counting(asked: Question) -> list[Call] | None:
    is_one, earlier = _is_one(asked)
    if not is_one or asked.has(RISK) or "disease" in earlier:
        return None
    filters = _filters(asked, earlier)
    if not asked.has("not") and (alive := asked.take("alive")):
        filters["died"] = alive[0].text not in ("alive", "living")
    if (
        asked.has("that")
        and asked.has("have")
        and not asked.has("name")
        and asked.follows(f"record risk explain {_TOOLS}")
    ):
        searched = asked.arguments_of("record").get("search")
        filters["having"] = [searched if searched and asked.take("that") else asked.subject]
    asked.take("ages sex")
    asked.take("that", asked.has("name count sexes ages") and not asked.says("it its"))
    return [call("cohort", **filters)] if filters or asked.has("count ages") or asked.says("cohort dataset") else None


def at_risk(asked: Question) -> list[Call] | None:
    is_one, earlier = _is_one(asked)
    # "How many of those have gout?" would be of the few who were shown.
    is_of_shown = "disease" in earlier and asked.has("those") and asked.has("count have ages")
    if not (is_one and (asked.has(f"{RISK} highest rank") or "disease" in earlier)) or is_of_shown:
        return None
    names = asked.places("name")
    outcomes = [at for at in names if asked.is_outcome(at)]
    if not outcomes and len(names) == 1 and asked.beside(names[0], -1) not in ("with", "have", "not", "remove"):
        outcomes = names
    disease = asked.take_at(outcomes[0]).text if outcomes else earlier.get("disease")
    ranking = {name: earlier.get(name) for name in ("order", "kind", "limit", "above")}
    for at in asked.places("above"):
        if at + 1 in asked.places("number") and asked.parts[at + 1].value[1] == "%":
            asked.take_at(at)
            ranking["above"] = asked.take_at(at + 1).value[0]
    filters = _filters(asked, earlier)
    ranking["order"] = "lowest" if asked.take("lowest") else None if asked.has("highest") else ranking["order"]
    ranking["kind"] = "new onset" if asked.take("new") else "again" if asked.take("again") else ranking["kind"]
    ranking["limit"] = asked.count() or ranking["limit"]
    asked.take(f"{RISK} highest rank worst alive")
    asked.take("abnormal", asked.says("high elevated"))
    asked.take("that", disease)
    if asked.has("count") and ranking["above"] is None:
        return None
    return [
        call("patients_at_risk", disease=disease or asked.subject, days=asked.value("horizon"), **ranking, **filters)
    ]

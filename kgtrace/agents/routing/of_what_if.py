"""The reading of a what-if: the open record with changes, which a follow-up adds to."""

from typing import Any

from kgtrace.agents.routing.parts import tags_in
from kgtrace.agents.routing.question import RISK, RISK_TOOLS, Question, call
from kgtrace.evidence.answers import UnclearError
from kgtrace.llm.interface import Call
from kgtrace.tools.concepts import tests_named

_CUES = {"remove": "remove", "not": "remove", "swap": "remove", "add": "add", "keep": "keep", "restore": "keep"}
_BEFORE_A_NAME = tags_in("filler modal she that diagnoses of at also new with those have")
_BEFORE_A_VALUE = tags_in("at of filler change because value have remove")
# A list of names does not run on into the clause that asks.
_ASKING = ("what", "how", "where", "show", "give", "tell", "does", "is", "would", "will")


def _way(asked: Question, place: int) -> str | None:
    """Whether a name is to be added, removed or kept. The nearest cue decides, and holds along a list."""
    after = asked.beside(place, 1, "filler at diagnoses have")
    ends = asked.beside(place, 1, "filler at diagnoses have not remove add") in ("", "stop", "comma")
    if after == "gone" or (ends and after in ("not", "remove", "add")):
        return _CUES.get(after, "remove")
    is_had = False
    for at in reversed(range(place)):
        part = asked.parts[at]
        if part.tag in _CUES:
            return "add" if part.tag == "swap" and is_had else _CUES[part.tag]
        if part.tag == "instead" and part.text.endswith(("of", "than")):
            return "remove"
        if part.text in _ASKING and asked.beside(at, -1) in ("comma", "stop", "and"):
            return None
        is_had |= part.tag in ("have", "with") or part.text in ("were", "was", "for") or part.tag == "new"
        if part.tag in ("and", "or", "comma") and is_had:
            return "add"
        if part.tag not in (*_BEFORE_A_NAME, "and", "or", "comma", "name"):
            return "add" if is_had or part.tag in ("if", "age_shift", "aged", "number") else None
    return "add" if is_had else None


def _is_asked_for(asked: Question, place: int) -> bool:
    """Also as in "what happens to the gout one", and "does gout move"."""
    is_object = asked.parts[place - 1].text == "to" or asked.parts[place - 2].text == "to"
    return (
        asked.is_outcome(place)
        or asked.beside(place, 1, "at") in ("change", "lowers", "that")
        or (is_object and asked.says("happens do"))
    )


def _values(asked: Question, last: dict[str, Any]) -> list[dict[str, Any]]:
    values = []
    for at in asked.places("test"):
        end = next((place for place in asked.places("number") if place > at), None)
        if end is None or not {part.tag for part in asked.parts[at + 1 : end]} <= _BEFORE_A_VALUE:
            continue
        (value, unit), tests = asked.parts[end].value, tests_named(asked.parts[at].text)
        if unit is None or (tests and unit == (tests[0].unit or "").lower()):
            asked.taken.update(range(at, end + 1))
            values.append({"test": asked.parts[at].text, "value": value})
    for at in asked.places("test"):
        if asked.beside(at, -1) == "keep":
            asked.take_at(at)
    is_bare = asked.goes_on and not asked.has("she age") and asked.places("number")
    if not values and len(last.get("values", ())) == 1 and is_bare:
        return [last["values"][0] | {"value": asked.value("number")[0]}]
    return values


def _age(asked: Question) -> int | None:
    if (shift := asked.value("age_shift")) is not None:
        if (age := asked.state.patient.record.age) is None:
            raise UnclearError("The record has no age to count from. Which age do you mean?", "")
        return int(age + shift)
    if aged := asked.value("aged"):
        return int(aged[0])
    for at in asked.places("number"):
        (value, unit), before = asked.parts[at].value, asked.beside(at, -1, "filler also only")
        if unit is None and value in range(11, 121) and before in ("at", "and", "same", "age", "she", "add"):
            asked.take_at(at)
            return int(value)
    return None


def _is_one(asked: Question) -> bool:
    is_of_risk = asked.has(f"{RISK} change") or asked.follows(RISK_TOOLS)
    if asked.has("keep restore") and not asked.follows("what_if") and not asked.has("remove add"):
        return False
    if asked.has("if remove add swap restore keep age_shift") or (is_of_risk and asked.has("aged gone")):
        return True
    is_one_sentence = not any(part.tag == "stop" for part in asked.parts[:-1])
    may_differ = (
        asked.has(RISK)
        or asked.says("would")
        or (asked.follows(RISK_TOOLS) and asked.has("test") and asked.has("with"))
        or (asked.follows("what_if") and asked.goes_on)
    )
    supposes = asked.has("with not") or (asked.says("would") and asked.has("raises lowers change driver"))
    return may_differ and is_one_sentence and (asked.has("number") or (supposes and asked.has("name")))


def what_if(asked: Question) -> list[Call] | None:
    if not _is_one(asked):
        return None
    last = asked.arguments_of("what_if")
    names: dict[str | None, list[str]] = {way: [] for way in ("remove", "add", "keep", None)}
    for at in asked.places("name"):
        if asked.is_condition(asked.parts[at].text):
            names[None if _is_asked_for(asked, at) else _way(asked, at)].append(asked.take_at(at).text)
    changes = {"remove": names["remove"], "add": names["add"], "values": _values(asked, last), "age": _age(asked)}
    changes["sex"] = asked.value("of_sex") if asked.has("if") else None
    if all(change in (None, []) for change in changes.values()) and not (last and names["keep"]):
        if not asked.has("if"):
            return None
        if asked.places("unknown name test number words") or names[None]:
            return []
        raise UnclearError("Which condition shall I take away or add? I can also try another age or test value.", "")
    outcomes = _outcomes(asked, names[None])
    if outcomes is None:
        return None
    adds_up = last and (
        asked.has("keep restore") or asked.says("top addition") or (asked.goes_on and not asked.has("instead"))
    )
    if asked.has("also") and asked.parts[0].text in ("and", "now", "plus") and not asked.last:
        raise UnclearError("I have no earlier change to add that to. Name every change in one question.", "")
    changes, days = _merged(asked, last, changes, names["keep"]) if adds_up else changes, asked.value("horizon")
    asked.take("if remove add swap keep restore gone not instead change driver raises lowers that those diagnoses age")
    asked.take(f"{RISK} model new highest only compare value again where last")
    asked.take("except", asked.says("everything all"))
    # "Without this, or with that" are two questions.
    are_two = asked.has("or") and changes["remove"] and changes["add"] and not adds_up
    variants = [changes | {"add": []}, changes | {"remove": []}] if are_two else [changes]
    return [call("what_if", **each, disease=name, days=days) for name in outcomes for each in variants]


def _outcomes(asked: Question, named: list[str]) -> list[str | None] | None:
    """A name with no cue is the outcome only if it is a target. None in the list means the risks that move most."""
    if named:
        are_targets = all(asked.state.resources.diseases.resolve(name).target for name in named)
        return [*dict.fromkeys(named)] if are_targets or (asked.has(RISK) and len(named) == 1) else None
    if asked.state.disease and not asked.last and asked.has("that"):
        return [asked.state.disease]
    if (
        asked.follows("paths")
        and asked.state.disease
        and asked.state.resources.diseases.resolve(asked.state.disease).target
    ):
        return [asked.state.disease]
    if asked.follows(RISK_TOOLS) and not (asked.follows("top_risks summary") or asked.has("risks")):
        return [
            *dict.fromkeys(str(made.arguments["disease"]) for made in asked.last if "disease" in made.arguments)
        ] or [None]
    return [asked.state.disease if asked.has("that") and asked.has("risk modal") else None]


def _merged(asked: Question, last: dict[str, Any], new: dict[str, Any], kept: list[str]) -> dict[str, Any]:
    """To take away what was only supposed, or to keep what was taken away, undoes that change."""

    def key(name: str) -> str:
        return asked.state.resources.diseases.in_records(name).name

    merged = {name: last.get(name) if change is None else change for name, change in new.items()}
    for way, other in (("add", "remove"), ("remove", "add")):
        undone, was_other = {*map(key, (*new[other], *kept * (way == "remove")))}, {*map(key, last.get(other, ()))}
        earlier = [name for name in last.get(way, ()) if key(name) not in undone]
        merged[way] = list({key(n): n for n in (*earlier, *(n for n in new[way] if key(n) not in was_other))}.values())
    values = (*last.get("values", ()), *new["values"])
    return merged | {"values": list({tuple(test.code for test in tests_named(v["test"])): v for v in values}.values())}

"""From an intent and the names in a question to tool calls. A follow-up takes the rest from the last call."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kgtrace.agents.routing import roles
from kgtrace.agents.routing.reading import NAME, ParsedQuestion
from kgtrace.evidence.answers import UnclearError
from kgtrace.linking.everyday_names import SAME
from kgtrace.llm.interface import Call
from kgtrace.tools.chat_state import ChatState

MOST_DISEASES = 4
# The argument that names the disease, where that is not `disease`.
_NAMED_BY = {"neighbors": "node", "paths": "target", "record": "search"}
AROUND = ("around", "causes", "effects", "features", "drugs", "genes")


@dataclass(frozen=True)
class Asked:
    reading: ParsedQuestion
    state: ChatState
    last: Call | None

    @property
    def subject(self) -> str:
        """The disease under discussion. It stands in only where the question names none, known or not."""
        if unknown := self.unknown_name:
            return unknown
        if self.state.disease is None:
            options = tuple(target.name for target in self.state.resources.targets[:10])
            raise UnclearError("Which disease do you mean?", "", options)
        return self.state.disease

    @property
    def unknown_name(self) -> str | None:
        """Strange words where a disease would stand, as in "the risk of dragon pox"."""
        words, strange = self.reading.words, self.reading.strange
        for start, word in enumerate(words):
            if word not in strange or word in roles.IDLE:
                continue
            end = next((n for n in range(start, len(words)) if words[n] not in strange), len(words))
            before, after = " ".join(words[:start]) + " ", " ".join(words[end:])
            if roles.NAMES_AN_OBJECT.search(before) or (roles.ASKED_AFTER.search(after) and words[end] != "risks"):
                return " ".join(words[start:end])
        return None

    @property
    def diseases(self) -> list[str]:
        """Without those that only set the scene, as in "given the gout and the asthma, ..." or "not gout: ..."."""
        asked, is_scene = [], False
        for name, before, after in self.reading.around():
            goes_on = is_scene and roles.ONLY_JOINS.fullmatch(before) and not roles.ASKED_AFTER.search(after)
            is_scene = bool(goes_on or roles.SCENE.search(before))
            asked += [] if is_scene else [name]
        distinct = {SAME.get(name, name): name for name in asked or self.reading.names[-1:]}
        return list(distinct.values())[:MOST_DISEASES] or [self.subject]

    def is_in_record(self, name: str) -> bool:
        try:
            return bool(self.state.current and self.state.codes_of(self.state.resources.diseases.resolve(name)))
        except UnclearError:
            return False


def calls_for(intent: str, asked: Asked) -> list[Call]:
    patient = asked.reading.patient
    calls = [_call("select_patient", patient=patient)] if patient else []
    return calls + _FILLERS[intent](asked)


def _call(tool: str, **arguments: Any) -> Call:
    return Call(tool=tool, arguments={name: value for name, value in arguments.items() if value not in (None, [])})


def _each(tool: str, key: str = "disease", **fixed: str) -> Callable[[Asked], list[Call]]:
    return lambda asked: [_call(tool, **{key: name}, **fixed) for name in asked.diseases]


def _is_asked_about(before: str, after: str) -> bool:
    return bool(roles.ASKED_BEFORE.search(before) or roles.ASKED_AFTER.search(after))


def _top_risks(asked: Asked) -> list[Call]:
    is_named = any(not roles.SCENE.search(before) for _, before, _ in asked.reading.around())
    return _each("risk")(asked) if is_named or asked.unknown_name else [_call("top_risks")]


def _record(asked: Asked) -> list[Call]:
    refers = roles.REFERS.search(asked.reading.masked)
    names = asked.reading.names or [asked.unknown_name or (asked.state.disease if refers else None)]
    return [_call("record", search=name) for name in names[:MOST_DISEASES]]


def _connection(asked: Asked) -> list[Call]:
    names = list(asked.reading.names)
    if len(names) == 2 and re.search(rf"{NAME} (?:starting )?from{roles.OWN} {NAME}", asked.reading.masked):
        names.reverse()
    if len(names) < 2:
        if not (first := names[0] if names else asked.unknown_name):
            to = asked.state.disease
            raise UnclearError(f"Which condition shall I connect to {to}?" if to else "Which two conditions?", "")
        names = [first, asked.subject]
    return [_call("paths", source=source, target=names[-1], either_way=True) for source in names[:-1][:MOST_DISEASES]]


def _supposed(asked: Asked) -> tuple[dict[str, list[str]], str | None]:
    """The nearest cue decides. With none, the last name is the disease; others go if recorded, and else are added."""
    lists: dict[str, list[str]] = {"remove": [], "add": []}
    disease, way = None, None
    for number, (name, before, after) in enumerate(asked.reading.around(), 1):
        is_joined = roles.ONLY_JOINS.fullmatch(before)
        if roles.KEPT.search(before):
            continue
        swaps = before in ("for", "as") and way == "remove" and roles.SWAPS.search(asked.reading.masked)
        if disease is None and len(asked.reading.names) > 1 and not swaps and _is_asked_about(before, after):
            disease, way = name, None
            continue
        # A cue after the name before this one is that name's.
        before = (roles.AWAY_AFTER.sub("", before) if way else before).rpartition(". ")[2]
        cues = [
            (m.end(), w)
            for cue, w in ((roles.AWAY, "remove"), (roles.ADDED, "add"))
            for m in cue.finditer(before[-40:])
        ]
        if roles.AWAY_AFTER.search(after) or re.search(r"\b(not|never)( \w+){0,3}$", before):
            way = "remove"
        elif cues or swaps:
            way = max(cues)[1] if cues else "add"
        elif not (way and is_joined):
            is_had = roles.HAVING.search(before)
            is_added = is_had or after.strip(" .") == "in"
            if way and not disease and not is_added and number == len(asked.reading.names):
                disease = name
                continue
            way = "remove" if asked.is_in_record(name) and not is_had else "add"
        if SAME.get(name, name) not in [SAME.get(known, known) for known in lists[way]]:
            lists[way].append(name)
    return lists, disease


def _what_if(asked: Asked) -> list[Call]:
    lists, disease = _supposed(asked)
    if len(asked.reading.names) == 1 and roles.OF_A_RISK.search(asked.reading.masked):
        raise UnclearError(f"Which condition shall I take away or add, for the risk of {asked.reading.names[0]}?", "")
    if not any(lists.values()):
        if not (unknown := asked.unknown_name):
            raise UnclearError("Which condition shall I take away or add?", "")
        lists["add"].append(unknown)
    if (
        (last := asked.last)
        and last.tool == "what_if"
        and not disease
        and roles.SAME_CHANGE.search(asked.reading.masked)
    ):
        return [_call("what_if", **last.arguments | {"disease": name}) for name in asked.diseases]
    disease = disease or _other_subject(asked, [*lists["remove"], *lists["add"]])
    if lists["remove"] and lists["add"] and re.search(rf"{NAME} (, )?or (?!{NAME})", asked.reading.masked):
        return [_call("what_if", **{way: names}, disease=disease) for way, names in lists.items()]
    return [_call("what_if", **lists, disease=disease)]


def _other_subject(asked: Asked, changed: list[str]) -> str | None:
    resolve, subject = asked.state.resources.diseases.resolve, asked.state.disease
    try:
        return None if subject in [resolve(name).name for name in changed] else subject
    except UnclearError:
        return subject


def _enter_patient(asked: Asked) -> list[Call]:
    reading = asked.reading
    wanted = [name for name, before, after in reading.around() if _is_asked_about(before, after)][-1:]
    conditions = list(reading.names)
    if wanted and len(conditions) > 1:
        conditions.reverse()
        conditions.remove(wanted[0])
        conditions.reverse()
    else:
        wanted = []
    if not conditions:
        raise UnclearError("Which diagnoses does this patient have? Give codes or names.", "")
    entered = _call("enter_patient", conditions=conditions, age=reading.age, sex=reading.sex)
    if wanted and "why" in reading.words:
        return [entered, _call("explain", disease=wanted[0], side="for")]
    if not wanted and roles.LOOKS_AHEAD.search(reading.masked):
        return [entered, _call("top_risks")]
    return [entered, *(_call("risk", disease=name) for name in wanted)]


def _follow_up(asked: Asked) -> list[Call]:
    last = asked.last
    if last is None or last.tool not in ("explain", "patients_at_risk", "what_if", *_NAMED_BY):
        return _each("risk")(asked)
    calls = []
    for name in asked.diseases:
        key, is_for = _NAMED_BY.get(last.tool, "disease"), "for" in asked.reading.words
        if last.tool == "paths" and not is_for and asked.is_in_record(name):
            key = "source"
        changed: dict[str, Any] = {key: name}
        if last.tool == "what_if" and not is_for and not asked.state.resources.diseases.resolve(name).target:
            changed = {"remove": [], "add": []} | {"remove" if asked.is_in_record(name) else "add": [name]}
        calls.append(_call(last.tool, **last.arguments | changed))
    return calls


_FILLERS: dict[str, Callable[[Asked], list[Call]]] = {
    "top_risks": _top_risks,
    "risk": _each("risk"),
    "explain": _each("explain", side="for"),
    "against": _each("explain", side="against"),
    "connection": _connection,
    "source": lambda asked: [_call("source", citation=asked.reading.citation)],
    "what_if": _what_if,
    "changes": lambda _: [_call("changes")],
    "patients_at_risk": _each("patients_at_risk"),
    "record": _record,
    **{kind: _each("neighbors", "node", kind="any" if kind == "around" else kind) for kind in AROUND},
    "enter_patient": _enter_patient,
    "select_patient": lambda _: [],
    "follow_up": _follow_up,
}

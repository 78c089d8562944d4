"""From an intent and the names in a question to tool calls. A follow-up takes the rest from the last call."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kgtrace.chat.answers import UnclearError
from kgtrace.chat.desk import Desk
from kgtrace.chat.diseases import SAME
from kgtrace.chat.routing.reading import NAME, Reading
from kgtrace.llm.interface import Call

MOST_DISEASES = 4
AROUND = ("around", "causes", "effects", "features", "drugs", "genes")
_RISK = r"(?:risks?|chances?|odds|probability|likelihood|score|prediction|estimate|number)"
# What comes before or after the disease whose risk is asked for, where others are named too.
_OWN = r"(?: (?:a|an|the|their|his|her|new|all|that|this))*"
_ASKED_BEFORE = re.compile(
    rf"\b(?:{_RISK} (?:of|for)(?: getting| developing| having)?|likely (?:is|would)|likely(?: \w+){{0,4}} to \w+"
    rf"|(?:will|going to)(?: \w+)? (?:get|have|develop)|happens? to|do (?:to|for)|affects?|shifts?|changes?|"
    rf"(?<!tack )(?<!add )(?<!take )\bon|\bfor|predict|what about"
    rf"|recalc\w*|recompute|rerun|redo|rescore|move|show|look at|interested in"
    rf"|(?:where|how much) (?:does|would|is)(?: then)?){_OWN}$"
)
_ASKED_AFTER = re.compile(
    rf"^(?:{_RISK}\b|figure\b|lands?\b|(?:still )?(?:be|become|get) (?:more|less|as|any|lower|higher|likely)"
    r"|look\b|go(?:es)? (?:up|down)"
    r"|(?:rise|fall|drop|move|change|increase|decrease)s?\b)"
)
_SCENE = re.compile(
    rf"\b(?:given|considering|despite|because of|(?<!up )(?<!down )with|has|has got|(?<!to )have|know about"
    rf"|not|instead of|rather than|forget|never mind){_OWN}$"
)
_AWAY = re.compile(
    r"\b(?:without|no|not|never|remov\w+|drop\w*|minus|exclud\w+|ignor\w+|delet\w+|los[et]|rid|stop\w*|quit\w*|off|out"
    r"|away|swap|replace|instead|cured?|lack\w*|subtract|strip|erase|omit|sans|eliminat\w+|depend"
    r"|neither|nor|rather than|mask\w*|untick|uncheck|discount\w*|ablat\w+|strike|relabel\w*|reclassif\w+)\b"
)
_ADDED = re.compile(r"\b(?:also|add\w*|plus|with|develop\w*|gets?|got|gains?|includ\w+|new|throw in|picks? up)\b|\+")
_AWAY_AFTER = re.compile(
    r"^(?:codes? |diagnos\w+ )?(?:(?:is|was|were|are|had|has|been|gets?|went|goes) )*"
    r"(?:not|never|removed|gone|resolved?|away|out|off|dropped|excluded|cured|taken|struck|disappear\w*|absent)\b"
)
_REFERS = re.compile(
    r"\b(?:it|(?:that|this) (?:one|diagnosis|condition|disease|code|before|already|something)|that\W*$)\b"
)
_SWAPS = re.compile(r"\b(?:swap|replac|relabel|reclassif)")
_SAME_CHANGE = re.compile(rf"\bsame\b.*\b(?:for|at|on) {NAME}\b")
_KEPT = re.compile(rf"\b(?:keep|keeping|retain){_OWN}$")
_IDLE = frozenset(
    [
        "particular",
        "specific",
        "certain",
        "given",
        "actually",
        "basically",
        "honestly",
        "overall",
        "roughly",
        "specifically",
        "tho",
        "though",
        "pls",
    ]
)
_ONLY_JOINS = re.compile(r"(?:(?:,|and|or|nor|the|their|his|her|a|an) ?)*")
_NAMES_AN_OBJECT = re.compile(
    rf"\b(?:{_RISK} (?:of|for)|(?:likely|drives?|driving|against|about|why|for|get|getting|develop|have|had)"
    r" ?(?:is|of)?|going|becoming|developing)(?: (?:a|an|the|their|his|her))? $"
)


@dataclass(frozen=True)
class Asked:
    reading: Reading
    desk: Desk
    last: Call | None

    @property
    def subject(self) -> str:
        """The disease under discussion. It stands in only where the question names none, known or not."""
        if unknown := self.unknown_name:
            return unknown
        if self.desk.disease is None:
            options = tuple(target.name for target in self.desk.clinic.targets[:10])
            raise UnclearError("Which disease do you mean?", "", options)
        return self.desk.disease

    @property
    def unknown_name(self) -> str | None:
        """Strange words where a disease would stand, as in "the risk of dragon pox"."""
        words, strange = self.reading.words, self.reading.strange
        for start, word in enumerate(words):
            end = next((n for n in range(start, len(words)) if words[n] not in strange), len(words))
            before, after = " ".join(words[:start]) + " ", " ".join(words[end:])
            if (
                word in strange
                and word not in _IDLE
                and (_NAMES_AN_OBJECT.search(before) or _ASKED_AFTER.search(after))
            ):
                return " ".join(words[start:end])
        return None

    @property
    def diseases(self) -> list[str]:
        """Without those that only set the scene, as in "given the gout and the asthma, ..." or "not gout: ..."."""
        asked, is_scene = [], False
        for name, before, after in self.reading.around():
            goes_on = is_scene and _ONLY_JOINS.fullmatch(before) and not _ASKED_AFTER.search(after)
            is_scene = bool(goes_on or _SCENE.search(before))
            asked += [] if is_scene else [name]
        distinct = {SAME.get(name, name): name for name in asked or self.reading.names[-1:]}
        return list(distinct.values())[:MOST_DISEASES] or [self.subject]

    def is_in_record(self, name: str) -> bool:
        try:
            return bool(self.desk.current and self.desk.codes_of(self.desk.clinic.diseases.resolve(name)))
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
    return bool(_ASKED_BEFORE.search(before) or _ASKED_AFTER.search(after))


def _top_risks(asked: Asked) -> list[Call]:
    is_named = any(not _SCENE.search(before) for _, before, _ in asked.reading.around())
    return _each("risk")(asked) if is_named or asked.unknown_name else [_call("top_risks")]


def _record(asked: Asked) -> list[Call]:
    refers = _REFERS.search(asked.reading.masked)
    names = asked.reading.names or [asked.unknown_name or (asked.desk.disease if refers else None)]
    return [_call("record", disease=name) for name in names[:MOST_DISEASES]]


def _connection(asked: Asked) -> list[Call]:
    names = list(asked.reading.names)
    if len(names) < 2:
        if not (first := names[0] if names else asked.unknown_name):
            to = asked.desk.disease
            raise UnclearError(f"Which condition shall I connect to {to}?" if to else "Which two conditions?", "")
        names = [first, asked.subject]
    return [_call("connection", source=source, disease=names[-1]) for source in names[:-1][:MOST_DISEASES]]


def _what_if(asked: Asked) -> list[Call]:
    """The nearest cue decides. With none, what the record has is taken away, and what it lacks is added."""
    lists: dict[str, list[str]] = {"remove": [], "add": []}
    disease, way = None, None
    for name, before, after in asked.reading.around():
        if _KEPT.search(before):
            continue
        swaps = before in ("for", "as") and way == "remove" and _SWAPS.search(asked.reading.masked)
        if disease is None and len(asked.reading.names) > 1 and not swaps and _is_asked_about(before, after):
            disease, way = name, None
            continue
        # A cue after the name before this one is that name's.
        before = (_AWAY_AFTER.sub("", before) if way else before).rpartition(". ")[2]
        cues = [(m.end(), w) for cue, w in ((_AWAY, "remove"), (_ADDED, "add")) for m in cue.finditer(before[-40:])]
        if _AWAY_AFTER.search(after) or re.search(r"\b(not|never)( \w+){0,3}$", before):
            way = "remove"
        elif cues or swaps:
            way = max(cues)[1] if cues else "add"
        elif not (way and _ONLY_JOINS.fullmatch(before)):
            way = "remove" if asked.is_in_record(name) and not re.search(r"\bha(d|s|ve)$", before) else "add"
        lists[way].append(name)
    if not any(lists.values()):
        if not (unknown := asked.unknown_name):
            raise UnclearError("Which condition shall I take away or add?", "")
        lists["add"].append(unknown)
    if (last := asked.last) and last.tool == "what_if" and not disease and _SAME_CHANGE.search(asked.reading.masked):
        return [_call("what_if", **last.arguments | {"disease": name}) for name in asked.diseases]
    disease = disease or _other_subject(asked, [*lists["remove"], *lists["add"]])
    if lists["remove"] and lists["add"] and re.search(rf"{NAME} (, )?or (?!{NAME})", asked.reading.masked):
        return [_call("what_if", **{way: names}, disease=disease) for way, names in lists.items()]
    return [_call("what_if", **lists, disease=disease)]


def _other_subject(asked: Asked, changed: list[str]) -> str | None:
    resolve, subject = asked.desk.clinic.diseases.resolve, asked.desk.disease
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
    if not wanted and re.search(
        rf"\b(?:{_RISK}|likel\w+|predict\w*|expect\w*|watch|worr\w+|look out|next(?! one| patient))\b", reading.masked
    ):
        return [entered, _call("top_risks")]
    return [entered, *(_call("risk", disease=name) for name in wanted)]


def _follow_up(asked: Asked) -> list[Call]:
    last = asked.last
    if last is None or last.tool not in ("explain", "patients_at_risk", "what_if", "connection", "neighbors", "record"):
        return _each("risk")(asked)
    calls = []
    for name in asked.diseases:
        key, is_for = "node" if last.tool == "neighbors" else "disease", "for" in asked.reading.words
        if last.tool == "connection" and not is_for and asked.is_in_record(name):
            key = "source"
        changed: dict[str, Any] = {key: name}
        if last.tool == "what_if" and not is_for and not asked.desk.clinic.diseases.resolve(name).target:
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

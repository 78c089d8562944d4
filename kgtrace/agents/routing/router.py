"""Plans the tool calls for a question, or declines it, or asks back.

Each reading takes the parts that it can account for. The first that leaves none is the answer. If all leave some, the
user is told which, since an answer to the rest would be an answer to another question.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from pydantic import JsonValue

from kgtrace.agents.routing import of_cohort, of_graph, of_record, of_risk, of_typed, of_what_if
from kgtrace.agents.routing.parts import Part, Reader, tags_in
from kgtrace.agents.routing.question import GLUE, RISK_TOOLS, Question, Reading, call
from kgtrace.agents.routing.sentences import clauses, joined, leans_back, without_asides
from kgtrace.errors import InputError
from kgtrace.evidence.answers import Outcome, UnclearError
from kgtrace.evidence.sentences import capitalised, listing
from kgtrace.linking.words import stems
from kgtrace.llm.interface import Call
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.readings import reading_of
from kgtrace.tools.resources import ChatResources

_CAN = (
    "You can ask for a summary; whether and when a disease, drug or procedure is in the record; for a test's values; "
    "for a risk, why it is so and how it has moved; what if the record were different; which patients fit or are at "
    "risk; how good the model is; and what a term means."
)
NO_ADVICE = (
    "I give no advice on treatment or tests: that is for the patient's clinicians. I can show the record and the risks."
)
_DECLINED = {
    "advice": ("a request for advice", NO_ADVICE),
    "unknowable": (
        "a question that the coded record cannot answer",
        "I cannot tell that. I see coded diagnoses, drugs, procedures and measurements, and no notes, reports, "
        "doses or names. I predict the coding of diseases, and neither death nor readmission.",
    ),
    "off_topic": ("a task of another kind", f"I answer only from the record, the graph and the risk model. {_CAN}"),
}
OFFERS = ("Summarise this patient", "What is this patient most at risk of?", "What can you do?")
_ORDINALS = {"first": 0, "1": 0, "former": 0, "second": 1, "2": 1, "third": 2, "3": 2, "last": -1, "latter": -1}
_FILLER = stems("one mean meant i please sorry oh yes no that option number it was about ok let go with after want")
# The argument that names the disease, where that is not `disease`.
_NAMED_BY = {"neighbors": "node", "paths": "target", "record": "search"}


@dataclass(frozen=True)
class Plan:
    """Calls, or else a `reply`. `choices` are the replies to a question back. `reading` is for a plan with no call.

    `is_lost` says that the question was not understood, so that the next one cannot build on it.
    """

    calls: tuple[Call, ...] = ()
    outcome: Outcome = "answered"
    reply: str = ""
    choices: dict[str, "Plan"] = field(default_factory=dict)
    reading: str = ""
    notices: tuple[str, ...] = ()
    is_lost: bool = False


def asking(unclear: UnclearError, calls: Sequence[Call]) -> Plan:
    """A question back, whose every option resumes these calls."""

    def filled(value: JsonValue, option: str) -> JsonValue:
        if isinstance(value, list):
            return [filled(each, option) for each in value]
        return option if value == unclear.phrase else value

    choices = {
        option: Plan(
            tuple(Call(tool=c.tool, arguments={k: filled(v, option) for k, v in c.arguments.items()}) for c in calls)
        )
        for option in unclear.options
    }
    return Plan(outcome="asked", reply=str(unclear), choices=choices)


def _about(named: Part) -> Call:
    return call("measurements", tests=[named.text]) if named.tag == "test" else call("record", search=named.text)


def _same_again(asked: Question) -> list[Call] | None:
    """The last question, for another disease."""
    is_bare = {part.tag for part in asked.parts} <= tags_in("name stop and comma of filler") and len(asked.parts) < 5
    if (
        not (asked.last and (asked.goes_on or asked.has("instead") or asked.ends_with("next") or is_bare))
        or asked.has("have")
        or asked.says("any on is was")
    ):
        return None
    last, names = asked.last[-1], asked.texts("name")
    asked.take("instead that again those")
    asked.take("change", asked.follows("what_if"))
    if not names:
        return list(asked.last) if asked.has("same") and not asked.says("that those it") else None
    if not asked.follows(f"{RISK_TOOLS} patients_at_risk neighbors paths") or not all(map(asked.is_condition, names)):
        return None
    if last.tool == "what_if" and not asked.says("for"):
        either = f'"same for {names[0]}", "and with {names[0]}" or "and without {names[0]}"'
        raise UnclearError(f"Do you want its risk, or to add or remove it? Ask {either}.", "")
    tool, kept = ("risk", {}) if asked.follows("top_risks summary") else (last.tool, last.arguments)
    key = "source" if tool == "paths" and not asked.says("for to") else _NAMED_BY.get(tool, "disease")
    return [call(tool, **kept | {key: name, "factor": None}) for name in names]


_READINGS: tuple[Reading, ...] = (
    *(of_graph.define, of_graph.source, of_typed.typed_patient, of_risk.quality),
    *(of_cohort.from_list, of_cohort.counting, of_cohort.at_risk, of_what_if.what_if, _same_again),
    *(
        of_graph.in_record,
        of_graph.connection,
        of_graph.neighbors,
        of_risk.over_time,
        of_risk.explain,
        of_risk.ranking,
        of_risk.risk,
    ),
    *(of_record.measurements, of_risk.changes, of_record.summary, of_record.visits),
    *(of_record.family, of_record.entries, of_record.listing),
)
# After a question with one of these, "that" may be more than the condition which it names.
_NO_SUBJECT = tags_in("patients sexes if remove add count unknowable procedures drugs period month visit then")
_OF_RECORD = ("record", "measurements", "visits", "person", "summary")


class Router:
    def __init__(self, resources: ChatResources) -> None:
        self._resources, self._reader = resources, Reader(resources)

    def asks_for_treatment(self, question: str) -> bool:
        return any(part.tag == "advice" for part in self._reader.read(question)[0])

    def plan(self, question: str, state: ChatState, last: Sequence[Call], pending: Plan | None) -> Plan:
        parts, mended = self._reader.read(question)
        if pending and (chosen := self._chosen(question, parts, pending)):
            return chosen
        tags = {part.tag for part in parts} - GLUE
        for tag, (reading, reply) in _DECLINED.items():
            if tag in tags:
                return Plan(outcome="declined", reply=reply, reading=reading)
        if tags and tags <= {"help", "thanks", "that"} and tags != {"that"}:
            targets = listing([target.name for target in self._resources.targets])
            reply = f"{_CAN} The diseases with a risk are {targets}." if "help" in tags else "You are welcome."
            return Plan(reply=reply)
        notices = tuple(f'I took "{typed}" for "{meant}".' for typed, meant in mended.items())
        parts = [part for part in parts if part.tag != "thanks" and not (part.tag == "help" and " " not in part.text)]
        opening = [call("select_patient", patient=part.text) for part in parts if part.tag == "id"]
        if len(opening) > 1:
            return Plan(outcome="asked", reply="I read one patient at a time. Which shall I open?")
        if opening:
            parts = [replace(part, tag="she") if part.tag in ("id", "open") else part for part in parts]
            try:
                state = replace(state)
                state.turn_to(self._resources.patient(str(opening[0].arguments["patient"])))
            except InputError:
                return Plan(tuple(opening))
            if all(part.tag in (*GLUE, "instead", "above", "last") for part in parts):
                return Plan(tuple(opening))
        plan = self._read(joined(parts, state), state, last)
        is_chatty = any(part.tag in ("unknown", "family") for part in parts)
        if (is_chatty or not plan.calls) and (apart := self._read_apart(parts, state, last)):
            plan, notices = apart, (*notices, *apart.notices)
        elif plan.choices and not any(choice.calls for choice in plan.choices.values()):
            known = self._read([part for part in parts if part.tag != "unknown"], state, last)
            plan = replace(plan, choices=_offer(known.calls, state) | plan.choices)
        if pending and pending.is_lost and plan.calls and leans_back(parts, state, last):
            reply = "That may build on your last question, which I did not understand. Ask it in full, or choose this."
            plan = Plan(outcome="asked", reply=reply, choices=_offer(plan.calls, state), is_lost=True)
        plan = replace(
            plan, choices={k: replace(p, calls=(*opening, *p.calls)) if p.calls else p for k, p in plan.choices.items()}
        )
        return replace(plan, calls=(*opening, *plan.calls) if plan.calls else (), notices=notices)

    def _read_apart(self, parts: list[Part], state: ChatState, last: Sequence[Call]) -> Plan | None:
        """Without its asides. If they name one condition or test, that is what "it" stands for."""
        question, asides = without_asides(parts)
        if not asides:
            return None
        if (named := self._named_in(asides)) is not None:
            last, disease = named, next((str(made.arguments.get("search") or "") for made in named), "")
            state = replace(state, disease=disease or None, visits=(), day=None)
        plan = self._read(joined(question, state), state, last)
        # An aside may hold a filter, or a condition of a what-if.
        if not plan.calls or (
            named is not None and plan.calls[-1].tool in ("cohort", "patients_at_risk", "enter_patient")
        ):
            return None
        if named == () and plan.calls[-1].tool == "top_risks" and not any(part.tag == "risks" for part in question):
            return None
        words = re.sub(r" (?=[.,!:])", "", " ".join(part.text for part in asides)).rstrip(".,!:")
        return replace(plan, notices=(f'I did not take "{words[:120]}" as a part of the question.',))

    def context_after(self, question: str) -> tuple[Call, ...] | None:
        """What "that" may stand for after a question that got no answer. None where nothing in it could be meant."""
        parts = self._reader.read(question)[0]
        is_apart = any(part.tag in _NO_SUBJECT for part in parts)
        named = () if is_apart else self._named_in(parts)
        # In "was the aneurysm clipped?" and "is it due to the gout?", the name is not all that is asked about.
        return () if named and any(part.tag in ("unknown", "driver", "because") for part in parts) else named

    def _named_in(self, parts: list[Part]) -> tuple[Call, ...] | None:
        """A call on the one condition or test that is named. It is empty if there may be several, and None if none."""
        named = list(dict.fromkeys(part for part in parts if part.tag in ("name", "test")))
        if len(named) > 1 or any(part.tag == "unknown" and not self._reader.is_everyday(part.text) for part in parts):
            return ()
        return (_about(named[0]),) if named else None

    def _read(self, parts: list[Part], state: ChatState, last: Sequence[Call]) -> Plan:
        """As one question, or else as several, each of which must be understood."""
        whole = self._read_one(parts, state, last)
        several = [clause for clause in clauses(parts) if any(part.tag not in GLUE for part in clause)]
        # A question on the record takes no cue from its clauses, and would lose "and what was coded?".
        if (whole.calls and whole.calls[-1].tool not in _OF_RECORD) or len(several) < 2:
            return whole
        calls: list[Call] = []
        for clause in several:
            if not (plan := self._read_one(clause, state, last)).calls:
                return whole
            calls, last = [*calls, *(made for made in plan.calls if made not in calls)], plan.calls
            named = last[-1].arguments
            state = replace(
                state, disease=str(named.get("disease") or named.get("search") or "") or None, visits=(), day=None
            )
        return Plan(tuple(calls))

    def _read_one(self, parts: list[Part], state: ChatState, last: Sequence[Call]) -> Plan:
        tried: list[tuple[list[Part], list[Call]]] = []
        backs: list[Plan] = []
        for reading in _READINGS if parts else ():
            asked = Question(parts, state, last)
            try:
                calls = reading(asked)
            except InputError as error:
                return Plan(outcome="failed", reply=str(error))
            except UnclearError as unclear:
                backs += [] if asked.places("unknown") else [self._asking_which(unclear, reading, asked)]
                continue
            if calls and not asked.left:
                return Plan(tuple(calls))
            tried += [] if calls is None else [(asked.left, calls)]
        if backs:
            return backs[0]
        left, calls = min(
            tried, key=lambda found: len(found[0]), default=([p for p in parts if p.tag == "unknown"], [])
        )
        words = listing([f'"{phrase}"' for phrase in _phrases(parts, left)][:4])
        reply = f"I did not understand {words} here, so I have not answered." if words else "I did not understand that."
        offers = {offer: Plan() for offer in OFFERS[0 if state.current else 2 :]}
        return Plan(
            outcome="asked",
            reply=f"{reply} You can put it another way, or choose one of these.",
            choices=_offer(calls, state) | offers,
            is_lost=True,
        )

    def _asking_which(self, unclear: UnclearError, reading: Reading, asked: Question) -> Plan:
        if unclear.phrase or not unclear.options:
            return Plan(outcome="asked", reply=str(unclear))
        again = Question(asked.parts, replace(asked.state, disease=unclear.options[0]), asked.last)
        calls = reading(again)
        return (
            asking(UnclearError(str(unclear), unclear.options[0], unclear.options), calls)
            if calls and not again.left
            else Plan(outcome="asked", reply=str(unclear))
        )

    def _chosen(self, question: str, parts: list[Part], pending: Plan) -> Plan | None:
        """The choice that a short reply picks: by its words, its place, or another name for it."""
        options = [option for option, plan in pending.choices.items() if plan.calls]
        names, words = [part.text for part in parts if part.tag == "name"], re.findall(r"\w+", question.lower())
        rest = stems(" ".join(part.text for part in parts if part.tag != "name")) - _FILLER
        if exact := [option for option in options if option.lower() == question.strip(" .?").lower()]:
            return pending.choices[exact[0]]
        if not options or len(words) > 7:
            return None
        if len(options) == 1:
            is_yes = re.fullmatch(r"(?i)\W*(y|yes|yeah|yep|right|correct|ok|sure)( please)?\W*", question)
            return pending.choices[options[0]] if is_yes else None
        places = [_ORDINALS[word] for word in words if word in _ORDINALS]
        if len(places) == len(rest) == 1 and not names and places[0] < len(options):
            return pending.choices[options[places[0]]]
        said = rest | stems(" ".join(names))
        if len(holding := [option for option in options if said and said <= stems(option)]) == 1:
            return pending.choices[holding[0]]
        calls = pending.choices[options[0]].calls
        if len(names) == 1 and not rest and options[0] in repr(calls):
            return asking(UnclearError("", options[0], tuple(names)), calls).choices[names[0]]
        return None


def _offer(calls: Sequence[Call], state: ChatState) -> dict[str, Plan]:
    return {capitalised("; ".join(reading_of(made, state) for made in calls)): Plan(tuple(calls))} if calls else {}


def _phrases(parts: list[Part], left: list[Part]) -> list[str]:
    runs = groupby(parts, lambda part: any(part is other for other in left))
    return list(dict.fromkeys(" ".join(part.text for part in run)[:60] for is_left, run in runs if is_left))

"""What a message holds besides its question: asides, and further questions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kgtrace.agents.routing.parts import Part, tags_in
from kgtrace.agents.routing.question import GLUE, Question
from kgtrace.linking.everyday_names import SAME
from kgtrace.linking.titles import affirmed
from kgtrace.linking.words import stems
from kgtrace.llm.interface import Call
from kgtrace.schema import Record
from kgtrace.tools.chat_state import ChatState

_ASKING = "what how why when which who where is was are were does did do has have had can could would will any".split()  # noqa: SIM905
_TELLING = "i we she he her his this my our it that oh goodness sorry apparently".split()  # noqa: SIM905
# With any of these, a statement may set the terms of the question.
_BINDING = tags_in("if remove add swap typed aged age_range period horizon number id sexes patients instead advice")
_ANYONE = ("anyone", "anybody", "someone", "somebody")


def joined(parts: list[Part], state: ChatState) -> list[Part]:
    """Names and unknown words that stand together are one phrase. It counts only if a title of the record has it."""
    # In "did anyone check her ferritin?", nobody else is meant.
    if any(part.tag == "she" for part in parts) and not any(part.text in ("else", "other") for part in parts):
        is_typed = any(part.tag == "typed" and part.text not in _ANYONE for part in parts)
        parts = [replace(part, tag="filler") if part.text in _ANYONE and not is_typed else part for part in parts]
    if state.current and not any(part.tag in ("typed", "if") for part in parts):
        parts = [replace(part, tag="she") if _describes(part, state.current.record) else part for part in parts]
    found: list[Part] = []
    for is_name, group in groupby(parts, lambda part: part.tag in ("name", "unknown", "test") and part.value != "code"):
        run = list(group)
        tags, text = {part.tag for part in run}, " ".join(part.text for part in run)
        is_apart = not is_name or (len(run) == 1 and "unknown" not in tags) or tags == {"test"}
        spelt_out = " ".join(SAME.get(part.text, part.text) for part in run)
        tag = "" if is_apart else _in_titles(spelt_out, state)
        found += run if is_apart else [Part(tag, spelt_out if tag == "words" else text)]
    return found


def _describes(part: Part, record: Record) -> bool:
    """As "80F" does, where the open patient is a woman of about that age. It brings no new patient."""
    age, sex = part.value if part.tag == "aged" else (None, None)
    return bool(age and sex and sex == record.sex and record.age and abs(age - record.age) <= 2)


def _in_titles(text: str, state: ChatState) -> str:
    """`words` where an entry of the patient's has them all, `test` where a test of the cohort does, else `unknown`."""
    wanted, cohort = stems(text), state.resources.cohort
    if not (wanted and cohort and state.current) or len(text) < 5:
        return "unknown"
    # Measurements can take long to read, so an unknown word is no reason to.
    if any(wanted == stems(cohort.title(*test) or "") for test in cohort.tests):
        return "test"
    entries = (entry for kind in ("diagnosis", "drug", "procedure") for entry in state.entries(kind) or ())
    return "words" if any(wanted <= stems(affirmed(event.title or "")) for event, _ in entries) else "unknown"


def clauses(parts: list[Part]) -> Iterator[list[Part]]:
    """A clause ends with its sentence, or where a comma or "and" leads to a question word."""
    clause: list[Part] = []
    for at, part in enumerate(parts):
        after = [other.text.split()[0] for other in parts[at + 1 : at + 3]]
        follows = after[1:] if after[:1] in (["so"], ["but"]) else after[:1]
        if part.tag == "stop" or (part.tag in ("and", "comma") and set(follows) & set(_ASKING)):
            yield from [[*clause, replace(part, tag="stop")]] * bool(clause)
            clause = []
        else:
            clause.append(part)
    yield from [clause] * bool(clause)


def without_asides(parts: list[Part]) -> tuple[list[Part], list[Part]]:
    """The question, and the statements around it, such as "She is always tired, so ..."."""
    asides, rest = list[Part](), list[Part]()
    for clause in clauses(parts):
        tags, first = {part.tag for part in clause}, clause[0].text.split()[0]
        is_idle = tags <= {*GLUE, "unknown", "that"} and "unknown" in tags and clause[-1].text in ".!:,"
        is_statement = first in _TELLING and clause[-1].text in ".!:," and not tags & _BINDING
        (asides if (is_idle and first not in _ASKING) or is_statement else rest).extend(clause)
    return (rest, asides) if any(part.tag not in GLUE for part in rest) else (parts, [])


def leans_back(parts: list[Part], state: ChatState, last: Sequence[Call]) -> bool:
    """As "and potassium", "just the women" and "what accounts for it?" do."""
    asked = Question(parts, state, last)
    first = next((part.text.split()[0] for part in parts if part.tag not in ("and", "comma", "stop")), "")
    if (asked.goes_on or parts[0].tag == "only") and (first not in _ASKING or asked.has("same")):
        return True
    if any(part.text in ("both", "them") and asked.beside(at, 1) != "name" for at, part in enumerate(parts)):
        return True
    return asked.has("that those") and not asked.has("name test words term means quality model")

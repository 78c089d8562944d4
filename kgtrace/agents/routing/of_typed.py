"""The reading of a patient who is described in the question."""

from kgtrace.agents.routing.question import RISK, Question, call
from kgtrace.evidence.answers import UnclearError
from kgtrace.llm.interface import Call

_SEXES = {"female": "woman lady", "male": "man gentleman"}


def _sorted_names(asked: Question) -> dict[str, list[str]]:
    """A denial, or a relative, holds to the next comma. In "no gout, asthma or COPD" it holds along the list."""
    lists: dict[str, list[str]] = {"conditions": [], "denied": [], "family": [], "outcomes": []}
    kind = "conditions"
    for at, part in enumerate(asked.parts):
        if part.tag in ("not", "remove"):
            kind = "denied"
        elif part.tag == "family":
            kind = "denied" if asked.beside(at, -1) in ("not", "remove") else "family"
        elif part.tag == "comma" and kind == "denied" and asked.beside(at, 1, "name comma") == "or":
            continue
        elif part.tag in ("comma", "stop") or part.text == "but" or (part.text in ("has", "with") and kind == "denied"):
            kind = "conditions"
        elif part.tag == "name" and asked.is_condition(part.text):
            own = "denied" if asked.beside(at, 1, "at") == "not" and asked.beside(at, 1, "at not") != "name" else kind
            lists["outcomes" if asked.is_outcome(at) else own].append(asked.take_at(at).text)
    asked.take("not remove family")
    return lists


def typed_patient(asked: Question) -> list[Call] | None:
    is_described = (
        asked.has("aged") and asked.has("name") and (asked.has("of_sex with") or asked.parts[0].tag == "aged")
    )
    if not (asked.has("typed") or (is_described and not asked.has("if why"))):
        return None
    lists, (age, sex) = _sorted_names(asked), asked.value("aged") or (None, None)
    outcomes, numbers = lists.pop("outcomes"), asked.places("number")
    if age is None and len(numbers) == 1 and asked.parts[numbers[0]].value in {(n, None) for n in range(18, 111)}:
        age = int(asked.value("number")[0])
    if not any(lists.values()) and age is None:
        if asked.places("unknown"):
            return []
        raise UnclearError("Which diagnoses does this patient have? Give codes or names.", "")
    sex = asked.value("of_sex") or sex or next((sex for sex, words in _SEXES.items() if asked.says(words)), None)
    asked.take("typed diagnoses patients model that those new only visit summary add detail")
    days, calls = asked.value("horizon"), [call("enter_patient", **lists, age=age, sex=sex)]
    if asked.take(RISK) and not outcomes:
        asked.take("highest")
        return [*calls, call("top_risks", days=days)]
    if outcomes and asked.take("why"):
        return [*calls, *(call("explain", disease=name, side="for") for name in outcomes)]
    return [*calls, *(call("risk", disease=name, days=days) for name in outcomes)]

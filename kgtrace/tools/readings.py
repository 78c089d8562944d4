"""A tool call in words, by which a person can see how their question was read."""

from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from kgtrace.cohort.design import say_days
from kgtrace.errors import KgtraceError
from kgtrace.evidence.sentences import listing
from kgtrace.linking.words import in_sentence
from kgtrace.llm.interface import Call
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.concepts import tests_named
from kgtrace.tools.registry import TOOLS

_FIXED = {
    "person": "age, sex and the number of visits",
    "summary": "a short summary",
    "enter_patient": "a new patient",
    "source": "where that comes from",
}
_AROUND = {"any": "links", "causes": "risk factors", "effects": "later diseases", "features": "signs"}


def reading_of(call: Call, state: ChatState) -> str:
    """Each name is given as it was understood, and not as it was typed."""
    with suppress(KeyError, ValidationError, KgtraceError):
        return _FIXED.get(call.tool) or _read(
            call.tool, TOOLS[call.tool].arguments.model_validate(call.arguments), state
        )
    return ", ".join([call.tool.replace("_", " "), *(str(value)[:60] for value in call.arguments.values())])


def _read(tool: str, asked: Any, state: ChatState) -> str:
    diseases = state.resources.diseases

    def named(words: str | None) -> str:
        with suppress(KgtraceError):
            found = diseases.resolve(words or state.disease or "")
            return found.target.name if found.target else found.name
        return f'"{words}"'

    def searched(words: str) -> str:
        with suppress(KgtraceError):
            return diseases.in_records(words).name
        return f'"{words}"'

    def tests(names: list[str]) -> str:
        return listing(
            [name for words in names for name in [in_sentence(t.name) for t in tests_named(words)] or [words]]
        )

    disease = named(asked.disease) if getattr(asked, "disease", None) else ""
    days = getattr(asked, "days", None)
    time = "" if days is None else f" within {say_days(days)}" if days else " at the next visit"
    period = asked.in_words(state.calendar) if hasattr(asked, "last_days") else ""
    kind = {"new onset": " of a new onset", "again": " of being coded again"}.get(getattr(asked, "kind", ""), "")
    match tool:
        case "record" if asked.search:
            return f"whether and when {searched(asked.search)} is in the record{period}"
        case "record":
            return f"the {'new ' * asked.only_new}{asked.kind or 'entries'}{period or ' in the record'}"
        case "measurements" if asked.tests:
            bounds = "".join(
                f", {w} {n:g}" for w, n in (("over", asked.above), ("under", asked.below)) if n is not None
            )
            which = "the values of" if asked.show == "series" or bounds else f"the {asked.show}"
            return f"{which} {tests(asked.tests)}{period}{bounds}"
        case "measurements":
            return f"the latest values that are out of range{period}"
        case "visits" if asked.longest:
            return f"the longest visit{period.replace(' at visits', ' of visits')}"
        case "visits":
            return period.removeprefix(" at ") if asked.visits else f"the visits{period}"
        case "top_risks":
            return f"the {asked.order} risks{kind}{time}"
        case "risk":
            return f"the risk of {disease}{time}"
        case "explain" if asked.factor:
            factor = asked.factor if asked.factor == "age" or tests_named(asked.factor) else searched(asked.factor)
            return f"the part of {factor} in the risk of {disease}"
        case "explain":
            return f"what {'raises' if asked.side == 'for' else 'lowers'} the risk of {disease}"
        case "risk_over_time":
            return f"the risk of {disease} from visit to visit"
        case "changes":
            return f"what changed between the last two visits{f', and the risk of {disease}' * bool(disease)}"
        case "what_if":
            ways = [f"without {searched(name)}" for name in asked.remove] + [f"with {searched(n)}" for n in asked.add]
            ways += [f"at age {asked.age}"] * (asked.age is not None) + [f"as {asked.sex}"] * bool(asked.sex)
            ways += [f"with {tests([value.test])} at {value.value:g}" for value in asked.values]
            return f"the {f'risk of {disease}' if disease else 'risks'}{time} {listing(ways)}"
        case "cohort":
            return f"the cohort's {asked.in_words(state)}"
        case "patients_at_risk":
            above = "" if asked.above is None else f", over {asked.above:g}%"
            return f"the {asked.order} risks of {disease}{time}{above}, among the cohort's {asked.in_words(state)}"
        case "model_quality":
            return f"how good and how sure the model is{f' for {disease}' * bool(disease)}"
        case "select_patient":
            return f"open patient {state.resources.patient(asked.patient).id}"
        case "paths":
            return f"the graph's links between {named(asked.source)} and {named(asked.target)}"
        case "neighbors":
            own = ", and which of them are in the record" * asked.in_record
            return f"the {_AROUND.get(asked.kind, asked.kind)} that the graph lists for {named(asked.node)}{own}"
    return f'what "{asked.term}" means'

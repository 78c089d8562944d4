"""Readings of questions on the graph, on a citation's source, and on what a term means."""

from kgtrace.agents.routing.question import Question, call
from kgtrace.evidence.answers import UnclearError
from kgtrace.llm.interface import Call
from kgtrace.tools.concepts import spelling
from kgtrace.tools.glossary import glossary

_KINDS = ("causes", "effects", "features", "genes", "drugs")


def _terms(asked: Question) -> list[str]:
    """A term may be made of other parts, as "one year risk" is."""
    terms = []
    for start in range(len(asked.parts)):
        for end in range(min(start + 6, len(asked.parts)), start, -1):
            words = spelling(" ".join(part.text for part in asked.parts[start:end]))
            term = next((each for each in (words, words.removeprefix("the "), words[:-1]) if each in glossary()), None)
            if term and asked.taken.isdisjoint(range(start, end)) and asked.parts[end - 1].text[0].isalnum():
                asked.taken.update(range(start, end))
                terms.append(term)
    # In "what does calibration mean for this model?", the model is only the setting.
    return [
        term for term in terms if term not in ("model", "graph") and (term != "risk" or asked.says("difference"))
    ] or terms


def define(asked: Question) -> list[Call] | None:
    is_bare = asked.parts[0].tag == "what_is" or asked.parts[0].text == "explain"
    is_bare = is_bare and not asked.has("she name that of model risk risks test")
    is_contrast = (asked.says("difference") and asked.says("between")) or asked.says("causal causation")
    if not (asked.has("means") or is_bare or is_contrast) or not (terms := _terms(asked)):
        return None
    asked.take("means that why when only")
    asked.take("visit", asked.says("here"))
    asked.take("compare change before", asked.says("difference") or len(terms) > 1)
    return [call("define", term=term) for term in {glossary()[term]: term for term in terms}.values()]


def source(asked: Question) -> list[Call] | None:
    is_from = asked.says("where") and asked.says("from") and asked.has("that those link")
    if not (asked.take("source") or asked.has("citation") or is_from):
        return None
    if not asked.has("citation link graph") and asked.follows("risk top_risks what_if"):
        asked.take("that risk those")
        return [call("explain", disease=asked.subject, side="for")]
    asked.take("that those link graph means why model where")
    return [call("source", citation=part.value) for part in asked.take("citation")] or [call("source")]


def connection(asked: Question) -> list[Call] | None:
    places = asked.places("name")
    if not asked.has("link leads causes") or asked.has("effects features genes drugs"):
        return None
    names = asked.texts("name")
    if len(names) == 1 and asked.has("that nth") and asked.state.disease and asked.beside(places[0], -1) != "that":
        names.append(asked.subject)
    if not names and asked.says("they two those") and asked.has("link") and not asked.places("unknown"):
        raise UnclearError("Which two conditions do you mean?", "")
    if len(names) < 2:
        return None
    asked.take("graph link leads causes that why risk driver diagnoses")
    asked.take("before", asked.says("between"))
    names = names[::-1] if len(places) == 2 and asked.parts[places[1] - 1].text.endswith(("from", "by")) else names
    return [call("paths", source=name, target=names[-1], either_way=True) for name in names[:-1]]


def in_record(asked: Question) -> list[Call] | None:
    """As in "which of those does she have?"."""
    if not (asked.follows("neighbors") and asked.has("she") and asked.has("have") and asked.take("those")):
        return None
    asked.take("diagnoses drugs")
    return [call("neighbors", **made.arguments | {"in_record": True}) for made in asked.last]


def neighbors(asked: Question) -> list[Call] | None:
    places, shape = asked.places("name"), [part.tag for part in asked.parts if part.tag not in ("stop", "filler")]
    goes_on = asked.follows("neighbors paths") and asked.has("drugs") and (asked.has("that") or asked.goes_on)
    goes_on |= asked.says("treat treats") and asked.says("drugs medications medicines")
    if not (asked.has("graph link causes leads effects features genes") or goes_on or shape == ["what_is", "name"]):
        return None
    if asked.has("she") and asked.has("have") and asked.has("diagnoses") and not asked.has("graph"):
        return None
    # "Her symptoms" and "her complications" ask for the record, which the graph cannot answer.
    if (asked.has("she") and not asked.has("graph link leads")) or (len(places) > 1 and asked.has("link leads")):
        return None
    cue = next(iter(asked.places("causes leads")), None)
    kinds = [kind for kind in _KINDS[1:] if asked.take(kind)]
    if cue is not None:
        # "What leads to gout?" and "What does gout lead to?" differ in their order alone.
        named = next(iter(places or asked.places("that")), None)
        is_noun = asked.take_at(cue).text.startswith(("risk factors", "etiology", "aetiology", "what"))
        is_later = not is_noun and (named < cue if named is not None else asked.parts[cue].tag == "leads")
        kinds.append("effects" if is_later and not asked.parts[cue].text.endswith("by") else "causes")
    names = asked.texts("name")
    if not names and asked.places("unknown"):
        return []
    asked.take("graph link diagnoses summary other highest")
    asked.take("that", names)
    return [call("neighbors", node=name, kind=kind) for name in names or [asked.subject] for kind in kinds or ["any"]]

"""How a code stands to what was asked for: by code groups, hierarchies, history codes and titles."""

import re
from collections.abc import Callable
from typing import Literal

from kgtrace.cohort.codes import table_system, title_of
from kgtrace.cohort.equivalents import images_of
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.titles import affirmed, status_of
from kgtrace.linking.words import stems
from kgtrace.schema import Coding, Event, Link, kind_of_event
from kgtrace.tools.state import Disease, ToolState

# A `related` code has the words or a neighbouring node, and lies outside the disease's own codes.
Match = Literal["own", "past", "family", "related"]
Matcher = Callable[[Coding, str, str | None, Link | None], Match | None]


def matcher(disease: Disease, lexicon: Lexicon) -> Matcher:
    definition, patterns = disease.definition, dict(disease.titles)
    names = [name for name in map(stems, dict.fromkeys([disease.name, disease.said])) if name]
    # Hepatitis C is worth showing to someone who asks for hepatitis B.
    wider = frozenset(word for word in names[0] if len(word) > 2 and word != "type") if names else frozenset()
    titled = [] if definition or patterns else lexicon.codes_named(disease.name)
    ids = {node.id for node in disease.nodes}
    kin = {other for node in disease.nodes[:1] if node.id in lexicon.graph for other in lexicon.relatives(node)}

    def is_under_title(system: Coding, code: str) -> bool:
        spellings = [(table_system(system), code), *(("icd10", image) for image in images_of((system, code)))]
        return any(ours == theirs and text.startswith(start) for ours, text in spellings for theirs, start in titled)

    def match(system: Coding, code: str, title: str | None, link: Link | None) -> Match | None:
        if disease.code:
            return "own" if system == disease.code[0] and code.startswith(disease.code[1]) else None
        wordings = [stems(affirmed(text or "")) for text in (title, title_of(system, code))]
        has_words = any(name <= wording for name in names for wording in wordings)
        if (kind := kind_of_event(system)) != "diagnosis":
            if kind in patterns:
                return "own" if re.search(patterns[kind], title or code, re.IGNORECASE) else None
            return "related" if has_words and kind == "procedure" and not patterns else None
        status, nodes = status_of(system, code, title), {node.id for node in link.nodes} if link else set()
        is_named, is_akin = has_words or not ids.isdisjoint(nodes), bool(wider) and wider <= wordings[0]
        if status == "family-history":
            return "family" if is_named else None
        if definition and definition.covers(system):
            if definition.matches(system, code, title):
                return "past" if status == "history" else "own"
            if definition.role_of(system, code, title) != "replaces-target" and definition.was_had(system, code, title):
                return "past"
            if status == "history" and has_words:
                return "past"
            return "related" if is_named or is_akin or definition.is_displaced_by(system, code, title) else None
        if (has_words and status != "external-cause") or (titled and is_under_title(system, code)):
            return "related" if patterns else "past" if status == "history" else "own"
        return "related" if is_named or not kin.isdisjoint(nodes) else None

    return match


def entries_of(state: ToolState, disease: Disease, *matches: Match) -> list[tuple[Event, Link]]:
    """Of the record that the risk model reads."""
    match = matcher(disease, state.context.lexicon)
    return [(e, link) for e, link in state.patient.chart.entries if match(e.system, e.code, e.title, link) in matches]

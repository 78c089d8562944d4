"""An item of evidence as a line for a model that reads whole sentences."""

from kgtrace.evidence.contributions import say_contribution
from kgtrace.evidence.sentences import name_of, say_code, say_path, say_visits, say_when
from kgtrace.schema import AbsentEvidence, Item, PathEvidence

_STATUS_NOTES = {
    "history": "past illness",
    "family-history": "a relative's illness",
    "treatment": "a treatment",
    "status": "a status, no illness",
    "external-cause": "an external cause",
}


def evidence_line(item: Item, visits: int, target: str) -> str:
    if isinstance(item, PathEvidence):
        return f"{item.id}: in the graph, {say_path(item)}."
    if isinstance(item, AbsentEvidence):
        return f"{item.id}: {target if item.is_target else name_of(item.node)} is not coded {say_visits(visits)}."
    notes = {"target": f"a code for {target}", "replaces-target": f"coders use it in place of {target}"}
    note = notes.get(item.role) or _STATUS_NOTES.get(item.status)
    line = f"{item.id}: {say_code(item)} {say_when(item, visits)}{f' [{note}]' if note else ''}."
    return line if item.contribution is None else f"{line} {say_contribution(item, target)}"

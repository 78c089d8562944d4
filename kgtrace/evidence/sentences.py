"""Evidence in plain words. A sentence claims no more cause or direction than its relation carries."""

from itertools import pairwise

from kgtrace.cohort.codes import dotted
from kgtrace.evidence.words import in_sentence, plain_name
from kgtrace.schema import Diagnosis, Edge, GraphPath, Node

# For a relation without direction: the type of node that is the subject, and the verb.
_VERBS: dict[str, tuple[str | None, str]] = {
    "disease_disease": (None, "is classed with"),
    "phenotype_phenotype": (None, "is classed with"),
    "disease_phenotype_positive": ("effect/phenotype", "is a listed feature of"),
    "disease_phenotype_negative": ("effect/phenotype", "is listed as not a feature of"),
    "disease_protein": ("gene/protein", "is associated with"),
    "phenotype_protein": ("gene/protein", "is associated with"),
    "indication": ("drug", "is indicated for"),
    "contraindication": ("drug", "is contraindicated in"),
    "off-label use": ("drug", "is used off label for"),
    "drug_effect": ("effect/phenotype", "is a listed side effect of"),
    "drug_protein": ("drug", "interacts with"),
    "exposure_disease": ("exposure", "is an exposure associated with"),
    "subtype_of": (None, "is a kind of"),
    "risk_factor_for": (None, "is a risk factor for"),
    "can_cause": (None, "can cause"),
}


def name_of(node: Node) -> str:
    if node.type == "gene/protein":
        return f"the gene {node.name}"
    # MONDO capitalises only proper names; HPO and DrugBank capitalise every name.
    return in_sentence(node.name) if node.type in ("effect/phenotype", "drug") else plain_name(node.name)


def say_path(path: GraphPath) -> str:
    """Such as "lisinopril is indicated for both hypertension and heart failure"."""
    claims: list[tuple[Node, str, list[Node]]] = []
    middles = path.nodes[1:-1]
    for (start, end), edge in zip(pairwise(path.nodes), path.edges, strict=True):
        subject, verb, other = _claim(start, edge, end, prefer_end=len(middles) == 1 and end in middles)
        if claims and claims[-1][:2] == (subject, verb):
            claims[-1][2].append(other)
        else:
            claims.append((subject, verb, [other]))
    return "; ".join(
        f"{name_of(subject)} {verb} {'both ' * (len(others) > 1)}{' and '.join(map(name_of, others))}"
        for subject, verb, others in claims
    )


def _claim(start: Node, edge: Edge, end: Node, prefer_end: bool) -> tuple[Node, str, Node]:
    subject_type, verb = _VERBS.get(edge.relation, (None, f"has the relation {edge.relation} with"))
    if edge.forward is not None:
        swap = not edge.forward
    elif subject_type and start.type != end.type:
        swap = end.type == subject_type
    else:
        swap = prefer_end
        verb = f"has the relation {edge.relation} with" if subject_type else verb
    return (end, verb, start) if swap else (start, verb, end)


def say_code(code: Diagnosis) -> str:
    number = dotted(code.system, code.code)
    return f'"{code.title}" ({number})' if code.title else f"The untitled code {number}"


def say_when(code: Diagnosis, visits: int) -> str:
    """When a code was given, in a record of `visits` visits."""
    earlier = code.visits - (code.when == "index")
    if code.when == "earlier":
        # No "and not at this one": another code may name the same illness now, as after a change to ICD-10.
        return f"was coded at {_of_earlier(earlier, visits)}"
    return f"is coded at this visit and at {_of_earlier(earlier, visits)}" if earlier else "is coded at this visit"


def _of_earlier(count: int, visits: int) -> str:
    if visits == 2:
        return "the earlier visit"
    if count == visits - 1:
        return "both earlier visits" if count == 2 else f"all {count} earlier visits"
    return f"{count} of {visits - 1} earlier visits"


def say_visits(visits: int) -> str:
    return "at this visit" if visits == 1 else "at either visit" if visits == 2 else f"at any of the {visits} visits"


def listing(names: list[str], word: str = "and") -> str:
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]

"""What each relation means: PrimeKG's, Biolink's, and as far as their words tell, the user's own."""

import re
from functools import cache
from typing import Literal

from kgtrace.schema import Edge, Origin

Kind = Literal[
    "hierarchy", "subtype", "feature", "gene", "treatment", "risk", "association", "inheritance", "negative", "other"
]

CONDITION_TYPES = ("disease", "effect/phenotype")
# A denied edge has a relation of its own, so that no reader can take it for the plain one.
NEGATED = "not "

# PrimeKG lists each edge both ways, so even its parent-child rows do not say which end is the parent.
_UNDIRECTED: dict[Kind, str] = {
    "hierarchy": "disease_disease phenotype_phenotype",
    "feature": "disease_phenotype_positive",
    "gene": "disease_protein phenotype_protein genetically_associated_with",
    "treatment": "indication",
    "association": "associated_with correlated_with positively_correlated_with coexists_with",
    "negative": "contraindication disease_phenotype_negative anatomy_protein_absent negatively_correlated_with",
    "other": "related_to related_to_at_concept_level related_to_at_instance_level related_condition same_as "
    "exact_match close_match similar_to interacts_with physically_interacts_with pharmacologically_interacts_with "
    "genetically_interacts_with coexpressed_with occurs_together_in_literature_with",
}
_DIRECTED: dict[Kind, str] = {
    "subtype": "subtype_of subclass_of is_a hyponym_of",
    "feature": "has_phenotype has_manifestation has_symptom",
    "gene": "gene_associated_with_condition",
    "treatment": "treats treatment_for",
    "risk": "risk_factor_for risk_factor_of can_cause causes contributes_to predisposes predisposes_to_condition "
    "promotes_condition exacerbates_condition associated_with_increased_likelihood_of",
    "association": "precedes affects_likelihood_of affects_risk_for",
    "inheritance": "has_mode_of_inheritance",
    "negative": "contraindicated_in contraindicated_for prevents preventative_for_condition "
    "associated_with_decreased_likelihood_of",
    "other": "has_side_effect has_adverse_event applied_to_treat treats_or_applied_or_studied_to_treat expressed_in "
    "studied_to_treat help_diagnose located_in occurs_in abbreviation_for",
}
_INVERSES = {
    "superclass_of": "subclass_of",
    "phenotype_of": "has_phenotype",
    "manifestation_of": "has_manifestation",
    "symptom_of": "has_symptom",
    "characteristic_of": "has_phenotype",
    "condition_associated_with_gene": "gene_associated_with_condition",
    "treated_by": "treats",
    "has_risk_factor": "risk_factor_for",
    "caused_by": "causes",
    "contribution_from": "contributes_to",
    "condition_predisposed_by": "predisposes_to_condition",
    "condition_promoted_by": "promotes_condition",
    "condition_exacerbated_by": "exacerbates_condition",
    "preceded_by": "precedes",
    "mode_of_inheritance_of": "has_mode_of_inheritance",
    "has_contraindication": "contraindicated_in",
    "prevented_by": "prevents",
    "is_side_effect_of": "has_side_effect",
    "adverse_event_of": "has_adverse_event",
}
_KINDS = {name: kind for table in (_UNDIRECTED, _DIRECTED) for kind, names in table.items() for name in names.split()}
_DENIAL = re.compile(
    r"(^|_)(no|not|non|never|without|cannot|doesnt|lacks?|rules_out|opposite|disjoint|contra_?indicat\w*|negat\w*"
    r"|absen\w*|exclu\w*|unrelated|protect\w*|prevent\w*|decreas\w*|reduc\w*|lowers)(_|$)"
)


@cache
def reading_of(relation: str) -> tuple[str, bool]:
    """A relation's plain name, and whether it is that one's inverse: `biolink:caused_by` is `causes`, inverted."""
    local = relation.removeprefix(NEGATED).rpartition(":")[2]
    name = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", local)).strip("_").lower()
    return _INVERSES.get(name, name), name in _INVERSES


@cache
def kind_of(relation: str) -> Kind:
    name = reading_of(relation)[0]
    if relation.startswith(NEGATED) or (name not in _KINDS and _DENIAL.search(name)):
        return "negative"
    return _KINDS.get(name, "inheritance" if "inherit" in name else "other")


def is_directed(relation: str, *, if_unknown: bool = False) -> bool:
    name = reading_of(relation)[0]
    return name in _DIRECTED.get(_KINDS[name], "").split() if name in _KINDS else if_unknown


def sense_of(edge: Edge) -> bool | None:
    """Whether an edge is walked as its kind runs: cause to effect, subtype to parent, disease to feature."""
    return None if edge.forward is None else edge.forward != reading_of(edge.relation)[1]


def is_tabulated(origin: Origin | None) -> bool:
    """Whether an effect is from a table of pairs of diseases. These are too dense for a walk to mean much."""
    return origin not in (None, "paper")


def names_common_conditions(relation: str) -> bool:
    """Drug labels and lists of risk factors name the conditions that clinicians often meet."""
    on_labels = ("contraindication", "contraindicated_in", "contraindicated_for", "off_label_use", "applied_to_treat")
    kind = kind_of(relation)
    return kind == "treatment" or kind == "risk" or reading_of(relation)[0] in on_labels

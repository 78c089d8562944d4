"""What each relation means. A relation that is not listed is undirected and of kind `other`."""

from typing import Literal

Kind = Literal["hierarchy", "subtype", "feature", "gene", "treatment", "risk", "negative", "other"]

_KINDS: dict[str, Kind] = {
    # PrimeKG lists each edge both ways, so its parent-child rows do not say which end is the parent.
    "disease_disease": "hierarchy",
    "phenotype_phenotype": "hierarchy",
    "disease_phenotype_positive": "feature",
    "disease_protein": "gene",
    "phenotype_protein": "gene",
    "indication": "treatment",
    "contraindication": "negative",
    "disease_phenotype_negative": "negative",
    "anatomy_protein_absent": "negative",
    # Not in PrimeKG. These are listed one way, from x to y.
    "subtype_of": "subtype",
    "risk_factor_for": "risk",
    "can_cause": "risk",
}

CONDITION_TYPES = ("disease", "effect/phenotype")


def kind_of(relation: str) -> Kind:
    return _KINDS.get(relation, "other")


def is_directed(relation: str) -> bool:
    return kind_of(relation) in ("subtype", "risk")

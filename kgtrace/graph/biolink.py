"""PrimeKG's node types and relations in the words of the Biolink model, and back."""

import re

from kgtrace.graph.relations import NEGATED, kind_of, reading_of

UNTYPED = "thing"
# The first category of each type is the one that is written.
_CATEGORIES = {
    "disease": "Disease DiseaseOrPhenotypicFeature",
    "effect/phenotype": "PhenotypicFeature Phenotype BehavioralFeature ClinicalFinding",
    "gene/protein": "Gene Protein GeneOrGeneProduct",
    "drug": "Drug SmallMolecule ChemicalEntity ChemicalSubstance MolecularMixture",
    "exposure": "EnvironmentalExposure ChemicalExposure ExposureEvent Exposure",
    "anatomy": "AnatomicalEntity GrossAnatomicalStructure",
    "pathway": "Pathway",
    "biological_process": "BiologicalProcess",
    "molecular_function": "MolecularActivity",
    "cellular_component": "CellularComponent",
}
_TYPES = {category.lower(): kind for kind, names in _CATEGORIES.items() for category in (kind, *names.split())}
_GENERAL = ("entity", "namedthing", "biologicalentity", "ontologyclass", "thingwithtaxon", UNTYPED)
PREFIX_TYPES = {
    **dict.fromkeys(("MONDO", "MONDO_grouped", "DOID", "Orphanet", "OMIM"), "disease"),
    **dict.fromkeys(("HP", "MP", "SYMP"), "effect/phenotype"),
    **dict.fromkeys(("NCBIGene", "HGNC"), "gene/protein"),
    **dict.fromkeys(("DRUGBANK", "CHEBI"), "drug"),
    "UBERON": "anatomy",
    "REACT": "pathway",
}
# The predicate, and where it has a direction that the relation lacks, the type of its subject.
_PREDICATES: dict[str, tuple[str, str | None]] = {
    "disease_phenotype_positive": ("has_phenotype", "disease"),
    "disease_phenotype_negative": (NEGATED + "has_phenotype", "disease"),
    "disease_protein": ("gene_associated_with_condition", "gene/protein"),
    "phenotype_protein": ("gene_associated_with_condition", "gene/protein"),
    "indication": ("treats", "drug"),
    "contraindication": ("contraindicated_in", "drug"),
    "off_label_use": ("applied_to_treat", "drug"),
    "drug_effect": ("has_side_effect", "drug"),
    "anatomy_protein_present": ("expressed_in", "gene/protein"),
    "anatomy_protein_absent": (NEGATED + "expressed_in", "gene/protein"),
    "exposure_disease": ("associated_with", None),
    "drug_drug": ("pharmacologically_interacts_with", None),
    "drug_protein": ("interacts_with", None),
    "protein_protein": ("physically_interacts_with", None),
    "is_a": ("subclass_of", None),
    "subtype_of": ("subclass_of", None),
    "risk_factor_for": ("predisposes_to_condition", None),
    "can_cause": ("causes", None),
    "risk_factor_of": ("predisposes_to_condition", None),
    "treatment_for": ("treats", None),
    "studied_to_treat": ("studied_to_treat", None),
    "hyponym_of": ("subclass_of", None),
    "help_diagnose": ("diagnoses", None),
    "causes": ("causes", None),
    "precedes": ("precedes", None),
    "associated_with_increased_likelihood_of": ("associated_with_increased_likelihood_of", None),
    "associated_with_decreased_likelihood_of": ("associated_with_decreased_likelihood_of", None),
}


def category_of(node_type: str) -> str:
    return "biolink:" + _CATEGORIES.get(node_type, "NamedThing").split()[0]


def type_of(categories: str) -> str:
    """From a KGX cell, which may list a category with all its ancestors."""
    names = [name.strip().rpartition(":")[2] for name in categories.split("|")]
    keys = [name.lower().replace(" ", "") for name in names]
    # A phenotype's ancestors include DiseaseOrPhenotypicFeature.
    known = [_TYPES[key] for key in sorted(keys, key="diseaseorphenotypicfeature".__eq__) if key in _TYPES]
    own = [name for name, key in zip(names, keys, strict=True) if key and key not in _GENERAL]
    return known[0] if known else re.sub(r"(?<=[a-z])(?=[A-Z])", "_", own[0]).lower() if own else UNTYPED


def predicate_of(relation: str) -> tuple[str, str | None]:
    """The nearest Biolink predicate, perhaps after `NEGATED`, and the type that its subject must have."""
    if relation.removeprefix(NEGATED).startswith("biolink:"):
        return relation, None
    name, inverted = reading_of(relation)
    if name in _PREDICATES and not inverted:
        predicate, subject = _PREDICATES[name]
        negated = predicate.startswith(NEGATED) or relation.startswith(NEGATED)
    else:
        # A denial that Biolink has no word for must not become a plain tie.
        predicate, subject, negated = "related_to", None, kind_of(relation) == "negative"
    return f"{NEGATED * negated}biolink:{predicate.removeprefix(NEGATED)}", subject

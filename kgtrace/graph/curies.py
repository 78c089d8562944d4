"""One spelling for each identifier, since ontologies and mapping files differ in their prefixes."""

import re
from collections.abc import Collection
from functools import cache

GROUP = "MONDO_grouped"
CATEGORY = "ICD10"
# Of a name in a paper that no vocabulary was found to have.
OWN_PREFIX = "MDKG:"
_PREFIXES = {
    "HPO": "HP",
    "ICD9": "ICD9CM",
    "MIM": "OMIM",
    "MONDO_GROUPED": GROUP,
    "MSH": "MESH",
    "NCBIGENE": "NCBIGene",
    "NCI": "NCIT",
    "ORDO": "Orphanet",
    "ORPHA": "Orphanet",
    "ORPHANET": "Orphanet",
    "SCTID": "SNOMEDCT",
    "SNOMED": "SNOMEDCT",
    "SNOMEDCT_US": "SNOMEDCT",
    "UMLS_CUI": "UMLS",
}


def curie(spelled: str) -> str:
    """`mesh:D003920` and `MSH:D003920` are both `MESH:D003920`. Text without a prefix is left alone."""
    prefix, colon, local = spelled.strip().partition(":")
    return f"{_prefix(prefix)}:{local.strip()}" if colon and not local.startswith("//") else spelled.strip()


def cross_reference(spelled: str) -> str:
    """As `curie`, for others' files: there `ICD10:` means WHO's edition, and not a category of every edition."""
    found = curie(spelled)
    return found.replace(CATEGORY, "ICD10WHO", 1) if found.startswith(f"{CATEGORY}:") else found


def is_category(node_id: str, xrefs: Collection[str]) -> bool:
    """The node of an ICD-10 category is marked by a cross reference to itself."""
    return node_id.startswith(f"{CATEGORY}:") and node_id in xrefs


def members(node_id: str) -> list[str]:
    """The MONDO ids that a PrimeKG group joins. Some groups are wrong, so these are no identities."""
    prefix, _, local = node_id.partition(":")
    return [f"MONDO:{member.zfill(7)}" for member in local.split("_")] if prefix == GROUP else []


@cache
def _prefix(spelled: str) -> str:
    undated = re.sub(r"_\d{4}_\d\d_\d\d$", "", spelled.strip().upper())
    return _PREFIXES.get(undated, undated)

"""Reads mappings between identifiers from an SSSOM table."""

from pathlib import Path
from typing import Literal, NamedTuple

from kgtrace.errors import InputError
from kgtrace.files.tables import read_table, refuse_rows
from kgtrace.graph.curies import cross_reference

# What the object is to the subject. `loose` claims a tie and no more.
Match = Literal["exact", "broader", "narrower", "loose"]

_COLUMNS = ("subject_id", "predicate_id", "object_id")
_MATCHES: dict[str, Match] = {
    "skos:exactmatch": "exact",
    "owl:equivalentclass": "exact",
    "owl:sameas": "exact",
    "skos:broadmatch": "broader",
    "rdfs:subclassof": "broader",
    "skos:narrowmatch": "narrower",
    "skos:closematch": "loose",
    "oboinowl:hasdbxref": "loose",
}
_REVERSED: dict[Match, Match] = {"broader": "narrower", "narrower": "broader"}


class Mapping(NamedTuple):
    subject: str
    subject_label: str | None
    match: Match
    object: str
    object_label: str | None

    def reversed(self) -> "Mapping":
        match = _REVERSED.get(self.match, self.match)
        return Mapping(self.object, self.object_label, match, self.subject, self.subject_label)


def read_sssom(path: Path) -> list[Mapping]:
    """Rows that deny a mapping, or say only that two things are related, are left out."""
    optional = ("subject_label", "object_label", "predicate_modifier")
    table = read_table(path, _COLUMNS, optional, comment="#")
    for column in _COLUMNS:
        refuse_rows(path, table.filter(table[column].is_null()), column, "Every mapping needs it.")
    mappings = [
        Mapping(
            cross_reference(row["subject_id"]),
            row.get("subject_label"),
            match,
            cross_reference(row["object_id"]),
            row.get("object_label"),
        )
        for row in table.iter_rows(named=True)
        if (match := _MATCHES.get(row["predicate_id"].lower())) and not row.get("predicate_modifier")
    ]
    if not mappings:
        raise InputError(f"{path} has no mappings with a predicate such as skos:exactMatch or oboInOwl:hasDbXref.")
    return mappings

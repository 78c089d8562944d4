"""The named things that a paper's names may be linked to: a graph's nodes, ontologies, and UMLS."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from kgtrace.errors import InputError
from kgtrace.files.tables import reading
from kgtrace.graph.curies import OWN_PREFIX
from kgtrace.linking.words import plain_name, stem, tokens
from kgtrace.literature.dictionary import Dictionary
from kgtrace.literature.sentences import key_of
from kgtrace.schema import Node

NODE_TYPES = {
    "disease": "disease",
    "symptom": "effect/phenotype",
    "signs": "effect/phenotype",
    "drug": "drug",
    "gene": "gene/protein",
    "physiology": "biological_process",
    "region": "anatomy",
    "Health_factors": "exposure",
    "method": "method",
}
_PROCESSES = ("biological_process", "molecular_function", "cellular_component")
# The types of node that a name of each type may be, the likeliest first.
LINKABLE = {
    "disease": ("disease", "effect/phenotype"),
    "effect/phenotype": ("effect/phenotype", "disease"),
    "drug": ("drug", "exposure"),
    "gene/protein": ("gene/protein", *_PROCESSES),
    "biological_process": (*_PROCESSES, "effect/phenotype"),
    "anatomy": ("anatomy", "cellular_component"),
    "exposure": ("exposure", "disease", "effect/phenotype", "drug"),
}


@dataclass(frozen=True)
class Name:
    text: str
    node: Node
    is_synonym: bool


def loose_key(name: str) -> str:
    """The same for "Anxiety disorders" and "anxiety disorder", and for "depressive" and "depression"."""
    spelled = re.sub(r"[\u0370-\u03ff]", lambda letter: f" u{ord(letter[0].lower())} ", plain_name(name))
    words = (re.sub(r"(?<=\w{3})is(?=ed$|ation$)", "iz", word).replace("iour", "ior") for word in tokens(spelled))
    singular = (re.sub(r"(?<=\w{3}[^siu])s$", "", re.sub(r"ies$", "y", word)) for word in words)
    return " ".join(stem(word) if word.startswith("depress") else word for word in singular) or key_of(name)


def own_id(kind: str, name: str) -> str:
    """For what no vocabulary has. It is the same in every build, so that two graphs merge by it."""
    return f"{OWN_PREFIX}{kind}/{loose_key(name)}".replace(" ", "_")


def names_in(nodes: pl.DataFrame) -> Iterator[Name]:
    for node_id, name, kind, synonyms, *_ in nodes.filter(~pl.col("name").str.starts_with("obsolete")).iter_rows():
        node = Node(id=node_id, name=name, type=kind)
        yield Name(name, node, False)
        # A short synonym, such as "AD", means many things.
        yield from (Name(synonym, node, True) for synonym in synonyms if len(synonym) > 4 or kind == "gene/protein")


def dictionary_of(tables: Sequence[pl.DataFrame]) -> Dictionary:
    kinds = {kind: name for name, kind in reversed(NODE_TYPES.items())}
    names = (name for table in reversed(tables) for name in names_in(table))
    return Dictionary({key_of(n.text): kinds[n.node.type] for n in names if n.node.type in kinds and len(n.text) > 4})


def umls_concepts(file: Path, names: Collection[str]) -> dict[str, tuple[str, str]]:
    """From MRCONSO.RRF: for each of these names in lower case that means one concept, its id and preferred name."""
    with reading(file):
        rows = pl.scan_csv(file, separator="|", has_header=False, quote_char=None, infer_schema=False, glob=False)
        if len(rows.collect_schema()) < 18:
            raise InputError(f"{file} is not UMLS's MRCONSO.RRF, which has 18 fields parted by bars. Give that file.")
        english = rows.filter(pl.nth(1) == "ENG").select(cui=pl.nth(0), status=pl.nth(2), name=pl.nth(14))
        keyed = english.select("cui", key=pl.col("name").str.to_lowercase()).filter(pl.col("key").is_in(list(names)))
        found = keyed.unique().collect(engine="streaming").filter(pl.col("key").is_unique())
        own = english.filter(pl.col("cui").is_in(found["cui"].to_list())).collect(engine="streaming")
    preferred = dict(own.sort(pl.col("status") == "P", "name").select("cui", "name").iter_rows())
    return {key: (f"UMLS:{cui}", preferred[cui]) for cui, key in found.iter_rows()}

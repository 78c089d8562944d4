"""The atlas's model-written part, from the files `conditions-*.yaml` beside this one.

An entry has `icd10` prefixes, and `past` ones for an illness that is over. A longer prefix of another entry is taken
out of these, unless the entry is `whole`. `per_1000` gives the yearly incidence at `AGES`, and `men` their rate
against women's; or it is `only` for one sex. `strong`, `moderate` and `weak` list what comes before it.
`synonyms` are other names that find it, some of a narrower or wider illness that has no entry. Its `drugs` and
`features` get nodes of their own, unless a feature is an entry.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
import yaml

from kgtrace.cohort.codes import clean_code, codes_from, dotted
from kgtrace.graph.contents import CLAIMS, NO_ATTRIBUTES, Contents
from kgtrace.graph.effects import NodeRow, contents_of, contents_of_rows
from kgtrace.schema import Effect, Incidence

SOURCE = "atlas, model-written"
AGES = (5, 20, 40, 60, 80)
# The writer was asked for relative risks of about 4 or more, 2 to 4, and 1.3 to 2.
GRADES = {"strong": 5.0, "moderate": 2.8, "weak": 1.6}
# Each key's relation, whether that has a direction, and the type of the nodes that it makes.
FACTS = {"features": ("has_phenotype", True, "effect/phenotype"), "drugs": ("indication", False, "drug")}


def read_entries() -> dict[str, dict[str, Any]]:
    files = sorted(Path(__file__).parent.glob("conditions-*.yaml"))
    return {name: entry for file in files for name, entry in yaml.safe_load(file.read_bytes()).items()}


def written_contents() -> Contents:
    entries = read_entries()
    listed = {name: f"{entry.get('icd10', '')} {entry.get('past', '')}".split() for name, entry in entries.items()}
    owners = {clean_code(prefix): name for name, prefixes in listed.items() for prefix in prefixes}
    nodes = []
    for name, entry in entries.items():
        others = set() if entry.get("whole") else {prefix for prefix, owner in owners.items() if owner != name}
        kept = (part for prefix in listed[name] for part in _without(clean_code(prefix), others))
        xrefs = tuple(f"ICD10CM:{dotted('icd10', prefix)}" for prefix in kept)
        synonyms, incidence = tuple(entry.get("synonyms", ())), tuple(_incidence(entry))
        nodes.append(NodeRow(node_id(name), name, synonyms=synonyms, xrefs=xrefs, incidence=incidence))
    edges = [
        (node_id(earlier), node_id(name), SOURCE, Effect(measure="relative risk", value=value, origin="model-written"))
        for name, entry in entries.items()
        for grade, value in GRADES.items()
        for earlier in entry.get(grade, ())
    ]
    return contents_of(nodes, edges)


def drugs_and_features() -> Contents:
    entries = read_entries()
    nodes, rows = set(), []
    for key, (relation, is_directed, kind) in FACTS.items():
        for name, entry in entries.items():
            for other in entry.get(key, ()):
                nodes |= {NodeRow(node_id(end), end, "disease" if end in entries else kind) for end in (name, other)}
                rows.append((node_id(name), node_id(other), relation, SOURCE, is_directed, NO_ATTRIBUTES))
    return contents_of_rows(nodes, pl.DataFrame(rows, {"x": pl.String, "y": pl.String, **CLAIMS}, orient="row"))


def node_id(name: str) -> str:
    return f"ATLAS:{name.lower().replace(' ', '-')}"


def _without(prefix: str, others: set[str]) -> Iterator[str]:
    if not any(other.startswith(prefix) for other in others):
        yield prefix
    elif prefix not in others:
        for child in sorted({code[: len(prefix) + 1] for code in codes_from("icd10", prefix)} - {prefix}):
            yield from _without(child, others)


def _incidence(entry: dict[str, Any]) -> Iterator[Incidence]:
    if "per_1000" in entry:
        ratio = entry.get("men", 1)
        shares = {"female": (1, 0), "male": (0, 1)}.get(
            entry.get("only", ""), (2 / (1 + ratio), 2 * ratio / (1 + ratio))
        )
        female, male = ([float(f"{rate * share / 1000:.2g}") for rate in entry["per_1000"]] for share in shares)
        yield Incidence(source=SOURCE, origin="model-written", ages=AGES, female=female, male=male)

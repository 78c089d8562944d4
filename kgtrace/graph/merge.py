"""Builds one graph from several inputs. Each edge keeps its source and attributes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from kgtrace.errors import InputError
from kgtrace.files.progress import warn
from kgtrace.files.writing import check_output, drafting
from kgtrace.graph.arrays import open_built, write_built
from kgtrace.graph.biolink import PREFIX_TYPES, UNTYPED
from kgtrace.graph.contents import EDGES, INCIDENCE, NODES, Contents
from kgtrace.graph.curies import CATEGORY, GROUP, OWN_PREFIX, cross_reference, curie, is_category, members
from kgtrace.graph.fusion import Entry, fuse
from kgtrace.graph.incidence import incidence_text, read_incidence
from kgtrace.graph.published import Titles
from kgtrace.graph.sources import Source, read_sources
from kgtrace.graph.sssom import read_sssom
from kgtrace.schema import Frozen

# Targets and code mappings know a condition by these ids, so a fused node keeps one of them.
_KEPT_IDS = (f"{GROUP}:", "MONDO:", "HP:")
_NOWHERE = -1


class MergedInput(Frozen):
    """`shared_nodes` are those that an earlier input has too."""

    name: str
    kind: str
    nodes: int
    shared_nodes: int
    edges: int


class MergeSummary(Frozen):
    """`fused` counts the ids that became another node; `kept_apart` are the pairs that did not."""

    inputs: tuple[MergedInput, ...]
    nodes: int
    edges: int
    fused: int
    kept_apart: tuple[tuple[str, str], ...]
    repeats_and_loops: int


def merge_graphs(
    places: Sequence[str], out: Path, xrefs: Sequence[Path] = (), titles: Titles = lambda _: None
) -> MergeSummary:
    """Write a built graph into the new folder `out`. `xrefs` are SSSOM files, whose exact matches count."""
    check_output(out)
    return merge_sources(list(read_sources(places, titles)), out, xrefs)


def merge_sources(sources: Sequence[Source], out: Path, xrefs: Sequence[Path] = ()) -> MergeSummary:
    keys = _keys(sources)
    entries = _entries(sources, keys)
    for mapping in (mapping for file in xrefs for mapping in read_sssom(file) if mapping.match == "exact"):
        for key, other in ((mapping.subject, mapping.object), (mapping.object, mapping.subject)):
            if key in entries and entries[key].names:
                entries[key].xrefs.append(other)
    groups, kept_apart = fuse(entries)
    nameless = {key for group in groups if not any(entries[key].names for key in group) for key in group}
    _refuse_nameless(nameless, sources, keys)
    named = (group for group in groups if group[0] not in nameless)
    nodes = sorted(((_node([entries[key] for key in group]), group) for group in named), key=lambda e: e[0][0])
    numbers = {key: number for number, (_, group) in enumerate(nodes) for key in group}
    places_of = [np.array([numbers.get(key, _NOWHERE) for key in own], np.int32) for own in keys]
    table = pl.DataFrame([node for node, _ in nodes], {**NODES, INCIDENCE: pl.String}, orient="row")
    contents = _joined(table, sources, places_of)
    if contents.edges.filter(pl.col("x") != pl.col("y")).is_empty() and table[INCIDENCE].is_null().all():
        raise InputError("The inputs have no edges between two nodes. Of KGX, give the edges as well as the nodes.")
    with drafting(out, public=True) as folder:
        folder.mkdir()
        write_built(contents, folder)
        built = open_built(folder).description
    return MergeSummary(
        inputs=_shares(sources, places_of),
        nodes=built.nodes,
        edges=built.edges,
        fused=len(entries) - len(groups),
        kept_apart=[(entries[a].id, entries[b].id) for a, b in kept_apart],
        repeats_and_loops=len(contents.edges) - built.edges,
    )


def _keys(sources: Sequence[Source]) -> list[list[str]]:
    """An `ICD10:` id is a category's if an input lists it as one. Otherwise it is a code of WHO's edition."""
    coded = (s.contents.nodes.filter(pl.col("id").str.to_uppercase().str.starts_with(CATEGORY)) for s in sources)
    categories = {
        curie(key) for nodes in coded for key, xrefs in nodes["id", "xrefs"].rows() if is_category(curie(key), xrefs)
    }
    spelled = (map(curie, source.contents.nodes["id"]) for source in sources)
    return [
        [key if key in categories or not key.startswith(CATEGORY) else cross_reference(key) for key in own]
        for own in spelled
    ]


def _entries(sources: Sequence[Source], keys: Sequence[list[str]]) -> dict[str, Entry]:
    """By id. The first input that gives a name or a type decides it; later names become synonyms."""
    entries: dict[str, Entry] = {}
    for place, (source, own) in enumerate(zip(sources, keys, strict=True)):
        for key, row in zip(own, source.contents.nodes.iter_rows(), strict=True):
            spelled, name, kind, synonyms, xrefs, incidence = row
            entry = entries.setdefault(key, Entry(key if key.partition(":")[0] in PREFIX_TYPES else spelled))
            # To mention a node in an edge says nothing of what else it is, or is not.
            if name and not entry.names:
                entry.inputs.clear()
            if name or not entry.names:
                entry.inputs.add(place)
            entry.names += [name, *synonyms] if name else synonyms * bool(entry.names)
            entry.xrefs += [*xrefs, *members(key)]
            entry.incidence += read_incidence(incidence)
            entry.type = kind if entry.type == UNTYPED else entry.type
    for key, entry in entries.items():
        if entry.type == UNTYPED:
            entry.type = PREFIX_TYPES.get(key.partition(":")[0], UNTYPED)
    return entries


def _refuse_nameless(nameless: set[str], sources: Sequence[Source], keys: Sequence[list[str]]) -> None:
    """An ontology may name parents in others that were not given. The user's own tables may not."""
    for source, own in zip(sources, keys, strict=True):
        if not source.rows and (lost := [key for key in own if key in nameless]):
            warn(
                f"{source.name} names {len(lost):,} parents that no input defines, such as {lost[0]}. The edges to "
                "them are left out. Check that the file is whole, or add the ontology that has them."
            )
        for place, key in enumerate(own if source.rows else ()):
            if key in nameless:
                holders = pl.concat(s.contents.nodes.filter(pl.col("xrefs").list.contains(key)) for s in sources)
                near = " and ".join(f"{node_id} ({name})" for node_id, name, *_ in holders.head(3).iter_rows())
                hint = f" It is a cross reference of {near}, which does not settle that they are the same." * bool(near)
                others = f" (or {len(nameless) - 1:,} more ids)" if len(nameless) > 1 else ""
                raise InputError(
                    f"{source.name}, row {source.rows[place]}: no input names the node "
                    f"{source.contents.nodes['id'][place]!r}{others}.{hint} "
                    "Use the id of a node, or list it with its id, category and name in a KGX nodes file."
                )


def _node(entries: list[Entry]) -> tuple[str, str, str, list[str], list[str], str | None]:
    entries = sorted(
        entries,
        key=lambda entry: (not entry.names, not entry.id.startswith(_KEPT_IDS), entry.id.startswith(OWN_PREFIX)),
    )
    name, *synonyms = dict.fromkeys(name for entry in entries for name in entry.names)
    kind = next((entry.type for entry in entries if entry.type != UNTYPED), UNTYPED)
    incidence = incidence_text(found for entry in entries for found in entry.incidence)
    if is_category(key := curie(entries[0].id), entries[0].xrefs):
        return key, name, kind, synonyms, list(dict.fromkeys(entries[0].xrefs)), incidence
    _, *xrefs = dict.fromkeys([*(cross_reference(e.id) for e in entries), *(x for e in entries for x in e.xrefs)])
    return entries[0].id, name, kind, synonyms, xrefs, incidence


def _joined(nodes: pl.DataFrame, sources: Sequence[Source], places_of: Sequence[np.ndarray]) -> Contents:
    edges, first = [], 0
    for source, places in zip(sources, places_of, strict=True):
        x, y, claim = (column.to_numpy() for column in source.contents.edges)
        edges.append(pl.DataFrame([places[x], places[y], claim + first], EDGES, orient="col"))
        first += len(source.contents.claims)
    placed = pl.concat(edges).filter(pl.col("x") != _NOWHERE, pl.col("y") != _NOWHERE)
    return Contents(nodes, placed, pl.concat(source.contents.claims for source in sources))


def _shares(sources: Sequence[Source], places_of: Sequence[np.ndarray]) -> list[MergedInput]:
    shares, seen = [], set[int]()
    for source, places in zip(sources, places_of, strict=True):
        own, edges = set(places.tolist()) - {_NOWHERE}, len(source.contents.edges)
        shares.append(
            MergedInput(name=source.name, kind=source.kind, nodes=len(own), shared_nodes=len(own & seen), edges=edges)
        )
        seen |= own
    return shares

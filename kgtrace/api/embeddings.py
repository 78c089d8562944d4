"""Writes a graph's embeddings as a table."""

from pathlib import Path

import numpy as np
import polars as pl

from kgtrace.cohort.phecodes import Phecodes
from kgtrace.errors import InputError
from kgtrace.evidence.phecode_vectors import embed_phecodes
from kgtrace.files.writing import as_text, drafting, refuse_existing
from kgtrace.graph.rdf2vec import WalkSettings, embed_nodes
from kgtrace.tools.context import Context

EMBEDDINGS_FORMAT = 1
_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def export_embeddings(context: Context, settings: WalkSettings, phecodes: Path | None, out: Path) -> tuple[int, int]:
    """How many nodes, or PheCodes, have a vector and so a row, and of how many."""
    suffix, graph = out.suffix.lower(), context.graph
    if suffix not in (*_SEPARATORS, ".parquet"):
        raise InputError(f"{out} must end in .parquet, .csv or .tsv.")
    refuse_existing(out)
    known = Phecodes(phecodes) if phecodes else None
    vectors = embed_nodes(graph, settings)
    if known:
        found = embed_phecodes(known, graph, context.linker, vectors)
        rows = [(c, known.all[c].name, e.by, "|".join(node.id for node in e.nodes)) for c, e in found.items()]
        names = pl.DataFrame(rows, dict.fromkeys(["phecode", "name", "linked_by", "nodes"], pl.String), orient="row")
        vectors = np.array([entry.vector for entry in found.values()], np.float32).reshape(-1, settings.dimensions)
    else:
        is_walked = ~np.isnan(vectors[:, 0])
        names, vectors = graph.table.select("id", "name", "type").cast(pl.String).filter(is_walked), vectors[is_walked]
    numbers = pl.from_numpy(vectors, [f"v{number}" for number in range(settings.dimensions)], orient="row")
    with drafting(out) as draft:
        if suffix in _SEPARATORS:
            names = names.with_columns(pl.all().map_elements(as_text, pl.String))
            names.hstack(numbers).write_csv(draft, separator=_SEPARATORS[suffix])
        else:
            made = {"format": str(EMBEDDINGS_FORMAT), "graph": graph.digest, "settings": settings.model_dump_json()}
            names.hstack(numbers).write_parquet(draft, metadata=made)
    return len(names), len(known.all if known else graph.table)

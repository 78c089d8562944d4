"""Reads a file in the layout of PrimeKG's kg.csv into the arrays that `Graph` maps."""

import json
from pathlib import Path

import numpy as np
import polars as pl

from kgtrace.errors import InputError
from kgtrace.graph.relations import is_directed

GRAPH_FORMAT = 1
_NODE_FIELDS = ("id", "type", "name", "source")
_REQUIRED = ("relation", *(f"{end}_{field}" for end in "xy" for field in _NODE_FIELDS))
_PADDED = {"MONDO": "MONDO", "HPO": "HP", "GO": "GO", "UBERON": "UBERON"}
_PREFIXES = {"NCBI": "NCBIGene", "DrugBank": "DRUGBANK", "CTD": "MESH", "REACTOME": "REACT"}
_CURE = "Give PrimeKG's kg.csv, whole; `kgtrace fetch primekg` downloads it."


def build_arrays(path: Path, folder: Path) -> None:
    """Write nodes.parquet, the compressed sparse rows and graph.json into `folder`."""
    try:
        nodes, edges = _read(path)
    except (pl.exceptions.PolarsError, OSError) as error:
        raise InputError(f"{path} cannot be read ({str(error).splitlines()[0]}). {_CURE}") from error
    kinds = edges.select("relation", "origin").unique().cast(pl.String).sort("relation", "origin")
    labels = [
        {"relation": relation, "source": origin, "forward": forward}
        for relation, origin in kinds.iter_rows()
        for forward in ((True, False) if is_directed(relation) else (None,))
    ]
    _save_edges(folder, len(nodes), edges, labels)
    nodes.write_parquet(folder / "nodes.parquet")
    (folder / "graph.json").write_text(json.dumps({"format": GRAPH_FORMAT, "labels": labels}), "utf-8")


def _read(path: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    rows = pl.scan_csv(path, infer_schema=False, glob=False)
    columns = {name.strip().lower(): name for name in rows.collect_schema()}
    if missing := [name for name in _REQUIRED if name not in columns]:
        raise InputError(f"{path} has no column {', '.join(missing)}. It has {list(columns)[:12]}. {_CURE}")
    origin = pl.col(columns["edge_source"]) if "edge_source" in columns else pl.lit("PrimeKG")
    # Each end becomes one categorical, so that eight million rows hold numbers and not strings.
    ends = {end: pl.concat_str([columns[f"{end}_{field}"] for field in _NODE_FIELDS], separator="\x1f") for end in "xy"}
    read = {"relation": pl.col(columns["relation"]), "origin": origin, **ends}
    edges = rows.select(**{name: value.cast(pl.Categorical) for name, value in read.items()})
    table = edges.collect(engine="streaming").with_row_index("row", offset=2)
    table = table.filter(pl.any_horizontal(pl.col("relation", "x", "y").is_not_null()))
    broken = table.filter(pl.any_horizontal(pl.all().is_null()))
    if broken.height:
        raise InputError(f"{path}, row {broken['row'][0]} lacks a value: the file may be cut short. {_CURE}")
    if not table.height:
        raise InputError(f"{path} has no edges. {_CURE}")
    spellings = pl.concat([table["x"].unique(), table["y"].unique()]).unique().to_frame("key")
    fields = pl.col("key").cast(pl.String).str.split_exact("\x1f", 3).struct.rename_fields(_NODE_FIELDS)
    spellings = spellings.with_columns(fields.struct.unnest()).with_columns(id=_curie()).sort("id", "name")
    spellings = spellings.with_columns(number=(pl.col("id").rank("dense") - 1).cast(pl.Int32))
    keys = spellings["key"].to_physical().to_numpy()
    numbers = np.zeros(keys.max() + 1, np.int32)
    numbers[keys] = spellings["number"].to_numpy()
    numbered = {end: pl.Series(numbers[table[end].to_physical().to_numpy()]) for end in "xy"}
    nodes = spellings.unique("id", keep="first", maintain_order=True).select("id", "name", "type")
    nodes = nodes.with_columns(pl.lit([], pl.List(pl.String)).alias(name) for name in ("synonyms", "xrefs"))
    return nodes, table.select("relation", "origin", **numbered)


def _curie() -> pl.Expr:
    source, local = pl.col("source"), pl.col("id")
    return (
        pl.when(local.str.contains(":"))
        .then(local)
        .when(source.is_in(list(_PADDED)))
        .then(source.replace(_PADDED) + ":" + local.str.zfill(7))
        .otherwise(source.replace(_PREFIXES) + ":" + local)
    )


def _save_edges(folder: Path, size: int, edges: pl.DataFrame, labels: list[dict[str, object]]) -> None:
    """Each edge both ways, once, sorted by its two ends and its label."""
    numbered = pl.DataFrame(labels, schema={"relation": pl.String, "source": pl.String, "forward": pl.Boolean})
    numbered = numbered.with_row_index("label").select(
        pl.col("relation").cast(pl.Categorical),
        origin=pl.col("source").cast(pl.Categorical),
        there=pl.col("label").min().over("relation", "source").cast(pl.Int32),
        back=pl.col("label").max().over("relation", "source").cast(pl.Int32),
    )
    edges = edges.filter(pl.col("x") != pl.col("y")).join(numbered.unique(), on=["relation", "origin"])
    count = len(edges)
    keys = np.empty(2 * count, np.int64)
    for half, (start, end, label) in enumerate((("x", "y", "there"), ("y", "x", "back"))):
        part = keys[half * count : (half + 1) * count]
        part[:] = edges[start].to_numpy()
        part *= size
        part += edges[end].to_numpy()
        part *= len(labels)
        part += edges[label].to_numpy()
    keys.sort()
    keys = keys[np.diff(keys, prepend=-1) != 0]
    np.save(folder / "offsets.npy", np.searchsorted(keys, np.arange(size + 1) * size * len(labels)))
    np.save(folder / "ends.npy", (keys // len(labels) % size).astype(np.int32))
    np.save(folder / "labels.npy", (keys % len(labels)).astype(np.min_scalar_type(len(labels))))

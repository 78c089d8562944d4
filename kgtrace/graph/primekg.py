"""Reads a file in the layout of PrimeKG's kg.csv."""

import json
from collections.abc import Sequence
from functools import reduce
from operator import xor
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kgtrace.errors import InputError
from kgtrace.files.tables import column_key, find_header, positions, reading
from kgtrace.graph.contents import CLAIMS, NODES, Contents
from kgtrace.graph.curies import GROUP, members
from kgtrace.graph.relations import is_directed

_NODE_FIELDS = ("id", "type", "name", "source")
COLUMNS = ("relation", *(f"{end}_{field}" for end in "xy" for field in _NODE_FIELDS))
_OPTIONAL = ("display_relation", "edge_source", "x_index")
_PADDED = {"MONDO": "MONDO", "HPO": "HP", "GO": "GO", "UBERON": "UBERON"}
_PREFIXES = {"NCBI": "NCBIGene", "DrugBank": "DRUGBANK", "CTD": "MESH", "REACTOME": "REACT"}
_BATCH = 100_000
_SLOTS = 1 << 21
_CURE = (
    "A graph is PrimeKG's kg.csv, whole (`kgtrace fetch primekg` downloads it), or a folder that "
    "`kgtrace graph merge` built from OBO and KGX files."
)


class _Spellings:
    """Numbers the distinct values of some columns, so that eight million rows hold numbers and not text."""

    def __init__(self, fields: Sequence[str]) -> None:
        self._fields = fields
        self._rows: list[tuple[str | None, ...]] = []
        self._numbers: dict[int, int] = {}
        # A guess at each key's number by its last bits. It is nearly always right, and far quicker than a join.
        self._guesses, self._keys = np.zeros(_SLOTS, np.int32), np.zeros(1, np.int64)

    def key(self, prefix: str = "") -> pl.Expr:
        """Among a million values, two share a 64-bit hash once in 30 million files."""
        hashes = (pl.col(prefix + field).hash(seed) for seed, field in enumerate(self._fields))
        return reduce(xor, hashes).reinterpret(signed=True)

    def number(self, batch: pl.DataFrame, key: str, prefix: str = "") -> NDArray[np.int32]:
        keys = batch[key].to_numpy()
        numbers: NDArray[np.int32] = self._guesses.take(keys & (_SLOTS - 1))
        missed = np.flatnonzero(self._keys.take(numbers) != keys) if self._rows else np.arange(len(keys))
        unsure, first, back = np.unique(keys[missed], return_index=True, return_inverse=True)
        known = len(self._rows)
        found = np.array([self._numbers.setdefault(one, len(self._numbers)) for one in unsure.tolist()], np.int32)
        if (new := found >= known).any():
            columns = (batch[prefix + field].gather(missed[first[new]]).to_list() for field in self._fields)
            self._rows += zip(*columns, strict=True)
            self._keys = np.concatenate([self._keys[:known], unsure[new]])
        self._guesses[unsure & (_SLOTS - 1)] = found
        numbers[missed] = found[back]
        return numbers

    def table(self) -> pl.DataFrame:
        table = pl.DataFrame(self._rows, dict.fromkeys(self._fields, pl.String), orient="row")
        return table.select(pl.all().str.strip_chars().replace("", None))


def read_primekg(path: Path) -> Contents:
    try:
        with reading(path):
            return _read(path)
    except InputError as error:
        raise InputError(f"{error} {_CURE}") from error


def _read(path: Path) -> Contents:
    header = find_header(path, [COLUMNS])
    places = positions(path, header.cells, [*COLUMNS, *_OPTIONAL])
    ends = _Spellings(_NODE_FIELDS)
    said = _Spellings([name for name in ("relation", "display_relation", "edge_source") if name in places])
    rows = header.scan(path).select(pl.nth(place).alias(name) for name, place in places.items() if name != "x_index")
    rows = rows.with_columns(x=ends.key("x_"), y=ends.key("y_"), claim=said.key())
    batches = [
        pl.DataFrame({"x": ends.number(b, "x", "x_"), "y": ends.number(b, "y", "y_"), "claim": said.number(b, "claim")})
        for b in rows.collect_batches(chunk_size=_BATCH)
    ]
    if not batches:
        raise InputError(f"{path} has no edges.")
    spellings, claims = ends.table().with_columns(pl.col("type").str.to_lowercase()), said.table()
    edges = _whole_rows(path, pl.concat(batches, rechunk=True), spellings, claims, header.line + 2)
    nodes, numbers = _nodes(spellings, edges)
    edges = edges.with_columns(pl.Series(end, numbers[edges[end].to_numpy()]) for end in "xy")
    return Contents(nodes, edges, _claims(claims), listed_both_ways="x_index" in places)


def _whole_rows(
    path: Path, edges: pl.DataFrame, spellings: pl.DataFrame, claims: pl.DataFrame, first_row: int
) -> pl.DataFrame:
    """Passes over empty rows and repeats of the header, and refuses any other row that lacks a value."""
    x, y, claim = (column.to_numpy() for column in edges)
    lacking = spellings.select(pl.any_horizontal(pl.all().is_null())).to_series().to_numpy()
    empty = spellings.select(pl.all_horizontal(pl.all().is_null())).to_series().to_numpy()
    unsaid = claims.select(pl.any_horizontal(pl.exclude("display_relation").is_null())).to_series().to_numpy()
    heading = np.array([column_key(relation or "") == "relation" for relation in claims["relation"]], bool)
    if lacking.any() or unsaid.any() or heading.any():
        keep = ~((empty[x] & empty[y] & unsaid[claim]) | heading[claim])
        if len(broken := np.flatnonzero(keep & (lacking[x] | lacking[y] | unsaid[claim]))):
            row = int(broken[0])
            cells = claims.row(int(claim[row]), named=True) | {"display_relation": ""}
            for end, numbers in (("x", x), ("y", y)):
                cells |= {f"{end}_{name}": cell for name, cell in spellings.row(int(numbers[row]), named=True).items()}
            column = next(name for name, cell in cells.items() if cell is None)
            raise InputError(f"{path}, row {row + first_row} has no {column}: the file may be cut short.")
        edges = edges.filter(keep)
    if not edges.height:
        raise InputError(f"{path} has no edges.")
    # A file cut within its very last cell still has every value.
    for table, column, last in ((spellings, "source", y), (claims, "edge_source", claim)):
        values = table.get_column(column, default=pl.Series([None] * len(table), dtype=pl.String))
        if (value := values[int(last[-1])]) and (values == value).sum() == 1 and (last == last[-1]).sum() == 1:
            whole = table.filter(values.str.starts_with(value), values != value)
            if whole.height and (column != "source" or not (x == y[-1]).any()):
                raise InputError(f"{path} ends in {value!r}, not {whole[column][0]!r}: the file is cut short.")
    return edges


def _nodes(spellings: pl.DataFrame, edges: pl.DataFrame) -> tuple[pl.DataFrame, NDArray[np.int32]]:
    """Spellings that share a CURIE are one node. Also gives each spelling's node."""
    used = np.zeros(len(spellings), bool)
    for end in "xy":
        used[edges[end].to_numpy()] = True
    named = spellings.with_row_index().filter(used).with_columns(id=_curie()).sort("id", "name", "type")
    numbers = np.zeros(len(spellings), np.int32)
    numbers[named["index"].to_numpy()] = named["id"].rank("dense").to_numpy() - 1
    nodes = named.group_by("id", maintain_order=True).agg(
        pl.first("name", "type"), synonyms=pl.col("name").unique(maintain_order=True).slice(1)
    )
    groups = nodes.filter(pl.col("id").str.starts_with(GROUP))["id"]
    xrefs = pl.DataFrame([groups, pl.Series("xrefs", [members(group) for group in groups], NODES["xrefs"])])
    nodes = nodes.join(xrefs, on="id", how="left", maintain_order="left")
    return nodes.with_columns(pl.col("xrefs").fill_null([])), numbers


def _curie() -> pl.Expr:
    local = pl.col("id")
    known = {name.lower(): prefix for name, prefix in (_PADDED | _PREFIXES | {GROUP: GROUP}).items()}
    prefix = pl.col("source").str.to_lowercase().replace_strict(known, default=pl.col("source"))
    padded = pl.when(prefix.is_in(list(_PADDED.values()))).then(local.str.zfill(7)).otherwise(local)
    return pl.when(local.str.contains(":")).then(local).otherwise(prefix + ":" + padded)


def _claims(said: pl.DataFrame) -> pl.DataFrame:
    """`display_relation` tells, for one, a drug's target from its enzyme."""
    rows = []
    for row in said.iter_rows(named=True):
        relation, shown = row["relation"] or "", row.get("display_relation")
        attributes = json.dumps({"display_relation": shown} if shown and shown != relation else {})
        rows.append((relation, row.get("edge_source", "PrimeKG"), is_directed(relation), attributes))
    return pl.DataFrame(rows, CLAIMS, orient="row")

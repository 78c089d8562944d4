"""A built graph: compressed sparse rows in a folder, memory-mapped. Every edge is stored from both ends."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
import xxhash
from numpy.typing import NDArray

from kgtrace.errors import InputError
from kgtrace.files.cache import SEAL, check_seal, seal
from kgtrace.graph.contents import (
    CLAIMS,
    EDGES,
    GRAPH_FORMAT,
    INCIDENCE,
    PLAIN_FORMAT,
    Contents,
    Description,
    Numbers,
    Relation,
    distinct,
    read_description,
    spans,
    with_incidence,
    with_origins,
)

DESCRIPTION = "graph.json"
BUILT_FILES = (DESCRIPTION, SEAL, "nodes.parquet", "claims.parquet", "offsets.npy", "ends.npy", "labels.npy")
DAMAGE = (OSError, ValueError, EOFError, pl.exceptions.PolarsError)
_KEY_BITS = 63
_ONE_WAY_AT_MOST = 0.001


class ArrayStore:
    """An edge's label is twice its claim's row, plus one where it is walked against its direction."""

    host: str | None = None

    def __init__(self, folder: Path) -> None:
        self.description = read_description((folder / DESCRIPTION).read_bytes(), str(folder))
        self.table = with_incidence(pl.read_parquet(folder / "nodes.parquet", glob=False))
        self._claims = pl.read_parquet(folder / "claims.parquet", glob=False)
        self._offsets, self._ends, self._labels = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in ("offsets", "ends", "labels")
        )
        self._views = (self._offsets.data, self._ends.data, self._labels.data)
        self.degrees: Numbers = np.diff(self._offsets)

    @cached_property
    def _kinds(self) -> Numbers:
        return np.add.outer(self.description.kinds_of(self._claims), np.arange(2)).ravel()

    @cached_property
    def _attributes(self) -> list[str]:
        return self._claims["attributes"].to_list()

    def edges_from(self, numbers: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        which, places = spans(self._offsets[numbers], self.degrees[numbers])
        return which, self._ends[places].astype(np.int64), self._kinds[self._labels[places]]

    def between(self, start: int, end: int) -> list[tuple[int, str]]:
        # Python's own bisection on a memory view is several times quicker than NumPy's for a single value.
        offsets, ends, labels = self._views
        low = bisect_left(ends, end, offsets[start], last := offsets[start + 1])
        found = labels[low : bisect_right(ends, end, low, last)]
        return [(self._kinds.item(label), self._attributes[label // 2]) for label in found]

    def contents(self, kinds: Sequence[int] | None = None) -> Contents:
        starts, ends, labels = (
            np.repeat(np.arange(len(self.table), dtype=np.int32), self.degrees),
            self._ends,
            self._labels,
        )
        if kinds is not None:
            chosen = np.isin(self._kinds, kinds)[labels]
            starts, ends, labels = starts[chosen], ends[chosen], labels[chosen]
        claims = labels // 2
        once = np.where(self._claims["directed"].to_numpy()[claims], labels % 2 == 0, starts < ends)
        edges = pl.DataFrame({"x": starts[once], "y": ends[once], "claim": claims[once]})
        return Contents(self.table, edges.cast(EDGES), self._claims)

    def close(self) -> None:
        """The memory maps are closed when the object is freed."""


def open_built(folder: Path) -> ArrayStore:
    if not (folder / DESCRIPTION).is_file():
        inside = next((name for name in ("kg.csv", "kg.csv.gz") if (folder / name).is_file()), None)
        cure = f"Give {folder / inside}." if inside else "`kgtrace graph merge` builds one from OBO and KGX files."
        raise InputError(f"{folder} is no built graph: it has no {DESCRIPTION}. {cure}")
    try:
        # The version comes first: a newer format may be sealed in another way.
        read_description((folder / DESCRIPTION).read_bytes(), str(folder))
        check_seal(folder)
        return ArrayStore(folder)
    except DAMAGE as error:
        raise InputError(
            f"The graph in {folder} is damaged ({str(error).splitlines()[0]}). "
            "Copy it again, or build it again with `kgtrace graph merge`."
        ) from error


def write_built(contents: Contents, folder: Path, digest: str | None = None) -> None:
    """Repeated edges and edges from a node to itself are left out. The digest defaults to one of the content."""
    size = len(contents.nodes)
    x, y, label, claims = _tidied(contents)
    directed = claims["directed"].to_numpy()
    back = label + directed[label // 2] if directed.any() else label
    offsets, ends, labels, listed = _both_ways(x, y, label, back, size, 2 * len(claims))
    arrays: dict[str, NDArray[np.integer]] = {"offsets": offsets, "ends": ends, "labels": labels}
    counts = np.bincount(labels, minlength=2 * len(claims)).reshape(-1, 2).sum(axis=1) // 2
    counted = with_origins(claims).with_columns(edges=counts)
    relations = counted.group_by("relation", "source", "directed", "origin", maintain_order=True)
    has_incidence = contents.nodes[INCIDENCE].is_not_null().any()
    nodes = contents.nodes if has_incidence else contents.nodes.drop(INCIDENCE)
    one_way = len(ends) - listed - int(counts[directed].sum())
    warning = None
    if contents.listed_both_ways and one_way > _ONE_WAY_AT_MOST * listed:
        warning = (
            f"{one_way:,} of the graph's {len(ends) // 2:,} edges are listed one way only, where PrimeKG lists "
            "both. Unless you chose its rows, the file is cut short: `kgtrace fetch primekg` downloads it whole."
        )
    if digest is None:
        digest = _digest((nodes, claims), arrays.values())
    description = Description(
        format=GRAPH_FORMAT if has_incidence or counted["origin"].is_not_null().any() else PLAIN_FORMAT,
        digest=digest,
        nodes=size,
        relations=[Relation(**row) for row in relations.agg(pl.sum("edges")).iter_rows(named=True)],
        warning=warning,
    )
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    nodes.write_parquet(folder / "nodes.parquet")
    claims.write_parquet(folder / "claims.parquet")
    (folder / DESCRIPTION).write_text(description.model_dump_json(indent=1), "utf-8")
    seal(folder)


def _digest(tables: Iterable[pl.DataFrame], arrays: Iterable[NDArray[np.integer]]) -> str:
    digest = xxhash.xxh3_128()
    for part in (part for table in tables for part in table.iter_slices(100_000)):
        digest.update(part.write_ndjson().encode())
    for array in arrays:
        digest.update(array.tobytes())
    return digest.hexdigest()


def _tidied(contents: Contents) -> tuple[Numbers, Numbers, Numbers, pl.DataFrame]:
    """The ends and labels of the edges that are no loops, and the claims that they use, sorted and each once."""
    x, y, claim = contents.edges.filter(pl.col("x") != pl.col("y"))
    used, said = contents.claims.with_row_index()[claim.unique()].sort(CLAIMS.names()), pl.col(CLAIMS.names())
    is_new = used.select(pl.any_horizontal(said.ne_missing(said.shift()))).to_series()
    claims = used.filter(is_new).drop("index")
    labels = np.zeros(len(contents.claims), np.min_scalar_type(2 * len(claims)))
    labels[used["index"].to_numpy()] = 2 * (is_new.to_numpy().cumsum() - 1)
    return x.to_numpy(), y.to_numpy(), labels[claim.to_numpy()], claims


def _both_ways(
    x: Numbers, y: Numbers, there: Numbers, back: Numbers, nodes: int, labels: int
) -> tuple[Numbers, NDArray[np.int32], Numbers, int]:
    """The offsets, ends and labels of each edge from both ends, once; and how many distinct rows were given."""
    node_bits, label_bits = nodes.bit_length(), labels.bit_length()
    # Where an edge fits in one integer, sorting is many times faster. So as many nodes are taken at once as allow that.
    span = 1 << max(_KEY_BITS - node_bits - label_bits, 0)

    def packed(first: int, start: Numbers, end: Numbers, label: Numbers) -> Numbers:
        if span < nodes:
            chosen = (start >= first) & (start < first + span)
            start, end, label = start[chosen] - first, end[chosen], label[chosen]
        keys = np.left_shift(start, node_bits, dtype=np.int64)
        keys |= end
        keys <<= label_bits
        keys |= label
        return distinct(keys)

    offsets, ends, marks, listed, done = [], [], [], 0, 0
    for first in range(0, max(nodes, 1), span):
        keys, turned = packed(first, x, y, there), packed(first, y, x, back)
        listed += len(keys)
        if not np.array_equal(keys, turned):
            keys = distinct(np.concatenate([keys, turned]))
        offsets.append(done + np.searchsorted(keys, np.arange(min(span, nodes - first)) << (node_bits + label_bits)))
        marks.append(keys.astype(there.dtype) & ((1 << label_bits) - 1))
        keys >>= label_bits
        keys &= (1 << node_bits) - 1
        ends.append(keys.astype(np.int32))
        done += len(keys)
    return np.concatenate([*offsets, [done]]), np.concatenate(ends), np.concatenate(marks), listed

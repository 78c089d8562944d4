"""A graph as a table with a row an edge, such as the authors' MDKG or a curated database, read through a mapping."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl
import yaml
from pydantic import ConfigDict, ValidationError

from kgtrace.errors import InputError, first_fault
from kgtrace.evidence.studies import POPULATION
from kgtrace.files.tables import ROW, column_key, layout_of, read_batches, refuse_rows, whole_numbers
from kgtrace.files.writing import check_output, drafting
from kgtrace.graph import effect_columns
from kgtrace.graph.arrays import DESCRIPTION, write_built
from kgtrace.graph.biolink import PREFIX_TYPES, UNTYPED
from kgtrace.graph.contents import EDGES, NO_ATTRIBUTES, NODES, Contents, Description, read_description
from kgtrace.graph.curies import OWN_PREFIX, cross_reference
from kgtrace.graph.kgx import TRUTH
from kgtrace.graph.relations import NEGATED, is_directed
from kgtrace.literature.aligning import Mention
from kgtrace.literature.sentences import RELATION_TYPES
from kgtrace.literature.vocabularies import NODE_TYPES
from kgtrace.schema import Frozen, Node

_ENDS = ("head", "tail")
_REQUIRED = ("head", "relation", "tail")
_OPTIONAL = ("head_id", "tail_id", "head_type", "tail_type", "source", "negated")
_CONTEXT = (
    "sentence",
    "paper",
    "title",
    "first_author",
    "journal",
    "year",
    "conditions",
    "confidence",
    *POPULATION,
    *effect_columns.COLUMNS,
)
_BATCH = 500_000


class EdgeMapping(Frozen):
    """`columns` gives the table's column for each of ours. `relations` and `types` turn the table's words into ours."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    columns: dict[str, str] = {}
    relations: dict[str, str] = {}
    types: dict[str, str] = {}
    source: str | None = None


def read_mapping(path: Path | None) -> EdgeMapping:
    if path is None:
        return EdgeMapping()
    try:
        fields = yaml.safe_load(path.read_bytes()) or {}
        mapping = EdgeMapping.model_validate({str(key).lower(): value for key, value in fields.items()})
    except (yaml.YAMLError, ValidationError, AttributeError, RecursionError) as error:
        fault = first_fault(error) if isinstance(error, ValidationError) else " ".join(str(error).split())[:160]
        raise InputError(f"{path} is no mapping ({fault}). Write YAML with columns, relations and types.") from error
    known = {column_key(name): name for name in (*_REQUIRED, *_OPTIONAL, *_CONTEXT)}
    if unknown := [name for name in mapping.columns if column_key(name) not in known]:
        raise InputError(
            f"{path} maps the column {unknown[0]!r}. Left of the colon, write one of: {', '.join(known.values())}."
        )
    return mapping.model_copy(update={"columns": {known[column_key(n)]: c for n, c in mapping.columns.items()}})


def read_edge_table(path: Path, mapping: EdgeMapping) -> Contents:
    """Columns that are not mapped become attributes under their own names. Rows are told apart by their hashes."""
    edges, named, claims = [], list[pl.DataFrame](), []
    for table in _batches(path, mapping):
        sides = [table.select(name=end, id=f"{end}_id", type=f"{end}_type") for end in _ENDS]
        said = table.drop(ROW, *(f"{end}{part}" for end in _ENDS for part in ("", "_id", "_type")))
        edges.append(hashes := pl.DataFrame([part.hash_rows() for part in (*sides, said)], EDGES.names(), orient="col"))
        new = (_nodes(_distinct(side, own), mapping) for side, own in zip(sides, hashes, strict=False))
        named = [pl.concat([*named, *new]).filter(pl.col("hash").is_first_distinct())]
        claims.append(_claims(_distinct(said, hashes["claim"]), mapping, path.name.removesuffix(".gz")))
    if not edges:
        raise InputError(f"{path} has a header and no edges.")
    nodes = named[0].sort("id", maintain_order=True).with_columns(number=pl.col("id").rle_id())
    whole = pl.concat(claims).filter(pl.col("hash").is_first_distinct()).with_row_index("number")
    numbered = pl.concat(edges).rechunk()
    for column, known in (("x", nodes), ("y", nodes), ("claim", whole)):
        # A join takes a fraction of the time of `replace_strict`, with millions of keys.
        found = numbered.select(hash=column).join(known["hash", "number"], on="hash", how="left", maintain_order="left")
        numbered = numbered.with_columns(found["number"].alias(column))
    nodes = nodes.filter(pl.col("number").is_first_distinct()).select("id", "name", "type", synonyms=[], xrefs=[])
    return Contents(nodes.cast(NODES), numbered.cast(EDGES), whole.drop("hash", "number"))


def _batches(path: Path, mapping: EdgeMapping) -> Iterator[pl.DataFrame]:
    taken = set(map(column_key, mapping.columns.values()))
    if len(taken) < len(mapping.columns):
        raise InputError("The mapping gives one column of the table to two of ours. Give each its own.")
    spelled = {n: n for n in (*_REQUIRED, *_OPTIONAL, *_CONTEXT) if column_key(n) not in taken} | mapping.columns
    required = [spelled.get(name, name) for name in dict.fromkeys([*_REQUIRED, *mapping.columns])]
    try:
        layout_of(path, [required])
    except InputError as error:
        raise InputError(f"{error} Or name the table's own columns in a --mapping.") from error
    optional = [column for column in spelled.values() if column not in required]
    for read in read_batches(path, required, optional, others=True, plain_tabs=True, size=_BATCH):
        renamed = {column: name for name, column in spelled.items() if column in read.columns}
        table = read.rename({c: f"other {c}" for c in read.columns if c in spelled and c not in renamed} | renamed)
        table = table.with_columns(pl.lit(None, pl.String).alias(n) for n in _OPTIONAL if n not in table.columns)
        for name in _REQUIRED:
            refuse_rows(path, table.filter(pl.col(name).is_null()), name, "Every edge needs it.")
        unclear = ~pl.col("negated").str.to_lowercase().is_in(list(TRUTH))
        refuse_rows(path, table.filter(unclear), "negated", "Write true or false, or leave it empty.")
        if "year" in table:
            table = table.with_columns(whole_numbers(table["year"]))
        if "confidence" in table:
            table = table.with_columns(pl.col("confidence").str.replace(",", ".", literal=True))
        if len(table):
            yield effect_columns.checked(path, table)


def _distinct(table: pl.DataFrame, hashes: pl.Series) -> pl.DataFrame:
    return table.with_columns(hash=hashes).filter(hashes.is_first_distinct())


def _translated(column: pl.Series, words: Mapping[str, str]) -> pl.Series:
    """Whatever their letter case and spacing. Other words stay as they are."""
    keyed = {column_key(word): ours for word, ours in words.items()}
    return column.replace({word: keyed.get(column_key(word), word) for word in column.unique().drop_nulls()})


def _nodes(named: pl.DataFrame, mapping: EdgeMapping) -> pl.DataFrame:
    """A node is known by its id, or where it has none by its name and type."""
    types = NODE_TYPES | {word: NODE_TYPES.get(ours, ours) for word, ours in mapping.types.items()}
    prefix, local = (pl.col("id").str.extract(r"^([^:]+):\s*(.*)", group) for group in (1, 2))
    spellings = {
        found: cross_reference(f"{found}:")[:-1] for found in named.select(prefix.unique().drop_nulls()).to_series()
    }
    prefix = prefix.replace(spellings)
    kind = pl.coalesce(
        _translated(named["type"], types).str.to_lowercase(), prefix.replace_strict(PREFIX_TYPES, default=UNTYPED)
    )
    slug = pl.format(OWN_PREFIX + "{}/{}", kind, pl.col("name").str.to_lowercase()).str.replace_all(r"\s+", "_")
    return named.with_columns(type=kind, id=pl.coalesce(prefix + ":" + local, f"{OWN_PREFIX}id/" + pl.col("id"), slug))


def _claims(said: pl.DataFrame, mapping: EdgeMapping, file: str) -> pl.DataFrame:
    relations = _translated(said["relation"], {name: name for name in RELATION_TYPES} | mapping.relations)
    ways = {name: is_directed(name, if_unknown=True) for name in relations.unique()}
    is_denied = pl.col("negated").str.to_lowercase().replace_strict(TRUTH, default=False)
    denial = pl.when(is_denied & ~relations.str.starts_with(NEGATED)).then(pl.lit(NEGATED)).otherwise(pl.lit(""))
    # A cell at a time, since a whole row's JSON would spell out each null.
    cells = [
        pl.when(pl.nth(number).is_not_null()).then(
            pl.struct(pl.nth(number)).struct.json_encode().str.slice(1).str.head(-1)
        )
        for number, name in enumerate(said.columns)
        if name not in ("hash", "relation", "source", "negated")
    ]
    return said.select(
        "hash",
        relation=denial + relations,
        source=pl.col("source").fill_null(mapping.source or file),
        directed=relations.replace_strict(ways, return_dtype=pl.Boolean),
        attributes="{" + pl.concat_str(cells, separator=",", ignore_nulls=True) + "}"
        if cells
        else pl.lit(NO_ATTRIBUTES),
    )


def import_edge_table(path: Path, mapping: Path | None, out: Path) -> Description:
    check_output(out)
    contents = read_edge_table(path, read_mapping(mapping))
    if contents.edges.filter(pl.col("x") != pl.col("y")).is_empty():
        raise InputError(f"{path} has no edge between two nodes. Check the columns for head and tail.")
    with drafting(out, public=True) as folder:
        folder.mkdir()
        write_built(contents, folder)
        return read_description((folder / DESCRIPTION).read_bytes(), str(out))


def unplaced(contents: Contents) -> Iterator[Mention]:
    """The nodes that have no id in any vocabulary."""
    return contents.nodes.filter(pl.col("id").str.starts_with(OWN_PREFIX)).select("name", "type").iter_rows()


def realigned(contents: Contents, found: Mapping[Mention, tuple[Node, str]]) -> Contents:
    nodes = (
        found[name, kind][0] if key.startswith(OWN_PREFIX) else Node(id=key, name=name, type=kind)
        for key, name, kind, *_ in contents.nodes.iter_rows()
    )
    rows = [(node.id, node.name, node.type, list[str](), list[str]()) for node in nodes]
    return Contents(pl.DataFrame(rows, NODES, orient="row"), contents.edges, contents.claims)

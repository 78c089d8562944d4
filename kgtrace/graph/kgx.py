"""Reads and writes KGX: one table of nodes and one of edges, in the words of the Biolink model."""

import json
from pathlib import Path

import polars as pl
from pydantic import ValidationError

from kgtrace.errors import first_fault
from kgtrace.files.tables import ROW, WHOLLY_QUOTED, read_table, refuse_rows
from kgtrace.graph import effect_columns
from kgtrace.graph.biolink import category_of, predicate_of, type_of
from kgtrace.graph.contents import INCIDENCE, NO_ATTRIBUTES, NODES, Contents
from kgtrace.graph.curies import cross_reference, curie, is_category
from kgtrace.graph.incidence import incidence_text, read_incidence
from kgtrace.graph.relations import NEGATED, is_directed

NODE_COLUMNS = ("id", "category")
EDGE_COLUMNS = ("subject", "predicate", "object")
_SOURCE = "primary_knowledge_source"
# What Biolink cannot say. They are read only while the standard columns beside them still agree.
_TYPE, _RELATION, _DIRECTED = "kgtrace_type", "kgtrace_relation", "kgtrace_directed"
_INCIDENCE = "kgtrace_incidence"
TRUTH = dict.fromkeys(("true", "t", "yes", "y", "1"), True) | dict.fromkeys(("false", "f", "no", "n", "0"), False)
# Older files deny by a qualifier, and HPO's annotations by the frequency "Excluded".
_DENYING = {"qualifier": "not", "qualifiers": "not", "frequency_qualifier": "hp:0040285"}


def read_nodes(path: Path) -> pl.DataFrame:
    """A node without a name has a null one: another file may name it."""
    lists = {"synonyms": ("synonym", "exact_synonym"), "xrefs": ("xref", "same_as", "equivalent_identifiers")}
    table = _read(path, NODE_COLUMNS, ["name", _TYPE, _INCIDENCE, *lists["synonyms"], *lists["xrefs"]])
    for column in NODE_COLUMNS:
        refuse_rows(path, table.filter(pl.col(column).is_null()), column, "Every node needs it.")
    names = table.filter(pl.col("name").is_not_null()).unique(["id", "name"], maintain_order=True)
    refuse_rows(path, names.filter(~pl.col("id").is_first_distinct()), "id", "An earlier row gives it another name.")
    types = {categories: type_of(categories) for categories in table["category"].unique()}
    rows = [
        (
            row["id"],
            row["name"],
            row[_TYPE] if row[_TYPE] and category_of(row[_TYPE]) == row["category"] else types[row["category"]],
            _items(row, lists["synonyms"]),
            [
                (curie if is_category(curie(xref), [curie(row["id"])]) else cross_reference)(xref)
                for xref in _items(row, lists["xrefs"])
            ],
        )
        for row in table.iter_rows(named=True)
    ]
    return pl.DataFrame(rows, NODES, orient="row").with_columns(_incidence(path, table), table[ROW])


def _incidence(path: Path, table: pl.DataFrame) -> pl.Series:
    texts = {}
    for cell in table[_INCIDENCE].drop_nulls().unique(maintain_order=True):
        try:
            texts[cell] = incidence_text(read_incidence(cell))
        except ValidationError as error:
            cure = f"It is no JSON list of incidences ({first_fault(error)})."
            refuse_rows(path, table.filter(pl.col(_INCIDENCE) == cell), _INCIDENCE, cure)
    return table[_INCIDENCE].replace(texts).alias(INCIDENCE)


def read_edges(path: Path) -> pl.DataFrame:
    """`subject`, `object` and the columns of a claim. The columns that kgtrace does not use become attributes."""
    used = ["negated", _SOURCE, _RELATION, _DIRECTED]
    table = effect_columns.checked(path, _read(path, EDGE_COLUMNS, [*used, *effect_columns.COLUMNS], others=True))
    for column in EDGE_COLUMNS:
        refuse_rows(path, table.filter(pl.col(column).is_null()), column, "Every edge needs it.")
    for column in ("negated", _DIRECTED):
        unclear = ~pl.col(column).str.to_lowercase().is_in(list(TRUTH))
        refuse_rows(path, table.filter(unclear), column, "Write true or false, or leave it empty.")
    columns = [column for column in table.columns if column not in (ROW, "subject", "object")]
    said = table.select(columns).unique(maintain_order=True)
    claims = pl.DataFrame(
        [_claim(row, [*used, "predicate"], path.name) for row in said.iter_rows(named=True)],
        {"relation": pl.String, "source": pl.String, "directed": pl.Boolean, "attributes": pl.String},
        orient="row",
    )
    which = table.join(said.with_row_index("\0"), on=columns, nulls_equal=True, how="left", maintain_order="left")
    return table.select(ROW, "subject", "object").hstack(claims[which["\0"]])


def _read(path: Path, required: tuple[str, ...], optional: list[str], *, others: bool = False) -> pl.DataFrame:
    table = read_table(path, required, optional, comment="#", others=others, plain_tabs=True)
    return table.with_columns(pl.lit(None, pl.String).alias(name) for name in optional if name not in table.columns)


def _items(row: dict[str, str | None], columns: tuple[str, ...]) -> list[str]:
    items = (item.strip() for column in columns for item in (row[column] or "").split("|"))
    return list(dict.fromkeys(filter(None, items)))


def _claim(row: dict[str, str | None], used: list[str], file: str) -> tuple[str, str, bool, str]:
    cells = {name: cell for name, cell in row.items() if cell is not None}
    plain = {name.lower().replace(" ", "_"): cell for name, cell in cells.items()}
    denied = any(word in plain.get(column, "").lower().split("|") for column, word in _DENYING.items())
    denied |= TRUTH[cells.get("negated", "false").lower()]
    relation = NEGATED * denied + cells["predicate"]
    directed = is_directed(relation, if_unknown=True)
    if _RELATION in cells and _DIRECTED in cells and predicate_of(cells[_RELATION])[0] == relation:
        relation, directed = cells[_RELATION], TRUTH[cells[_DIRECTED].lower()]
    source = cells.get(_SOURCE) or plain.get("knowledge_source") or plain.get("provided_by") or file
    return relation, source, directed, json.dumps({n: c for n, c in cells.items() if n not in used}, sort_keys=True)


def write_kgx(contents: Contents, folder: Path) -> None:
    nodes = contents.nodes
    categories = {kind: category_of(kind) for kind in nodes["type"].unique()}
    joined = {
        column: pl.col(name).list.eval(pl.element().str.replace_all("|", " ", literal=True)).list.join("|")
        for column, name in (("synonym", "synonyms"), ("xref", "xrefs"))
    }
    category = pl.col("type").replace_strict(categories).alias("category")
    own = {_TYPE: "type"} | ({_INCIDENCE: INCIDENCE} if nodes[INCIDENCE].is_not_null().any() else {})
    _write(nodes.lazy().select("id", category, "name", **joined, **own), folder / "nodes.tsv")
    said = [_row(*claim) for claim in contents.claims.iter_rows()]
    names = dict.fromkeys(["predicate", *(name for row in said for name in row)], pl.String)
    claims = pl.DataFrame(said, names)
    subjects = pl.Series([predicate_of(relation)[1] for relation in contents.claims["relation"]], dtype=pl.String)
    x, y, claim = contents.edges
    turned = (nodes["type"][y] == subjects[claim]) & (nodes["type"][x] != subjects[claim])
    turned = turned.fill_null(False) & ~contents.claims["directed"][claim]
    ends = pl.DataFrame({"subject": nodes["id"][y.zip_with(turned, x)], "object": nodes["id"][x.zip_with(turned, y)]})
    rows = ends.hstack(claims[claim]).lazy().select(*EDGE_COLUMNS, pl.exclude(EDGE_COLUMNS))
    _write(rows, folder / "edges.tsv")


def _row(relation: str, source: str, directed: bool, attributes: str) -> dict[str, str]:
    predicate = predicate_of(relation)[0]
    return {
        "predicate": predicate.removeprefix(NEGATED),
        "negated": str(predicate.startswith(NEGATED)).lower(),
        _SOURCE: source,
        _RELATION: relation,
        _DIRECTED: str(directed).lower(),
        **({} if attributes == NO_ATTRIBUTES else json.loads(attributes)),
    }


def _write(rows: pl.LazyFrame, path: Path) -> None:
    """KGX has no quoting, so a tab or a line break in a text becomes a space, as in KGX's own writer."""
    text = pl.all().str.replace_all(r"[\t\r\n]", " ")
    # A text that is all one quotation would lose its marks to a reader that takes them for a spreadsheet's.
    requoted = text.str.replace_all('"', '""', literal=True).str.replace("(?s).*", '"$0"')
    safe = rows.select(pl.when(text.str.contains(WHOLLY_QUOTED)).then(requoted).otherwise(text))
    safe.rename(lambda name: " ".join(name.split())).sink_csv(path, separator="\t", quote_style="never")

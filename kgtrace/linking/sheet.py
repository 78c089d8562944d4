"""Links as a table that a person can correct in a spreadsheet and pass back."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

import polars as pl

from kgtrace.cohort.code_notes import block_title
from kgtrace.cohort.codes import SHAPES, dotted, parse_code, title_of
from kgtrace.errors import InputError, did_you_mean
from kgtrace.files.table_formats import write_table
from kgtrace.files.tables import ROW, read_table
from kgtrace.files.writing import drafting
from kgtrace.graph.curies import cross_reference, curie
from kgtrace.graph.store import Graph
from kgtrace.linking.xrefs import PREFIXES, SYSTEMS
from kgtrace.schema import EXTRA_CODINGS, Coding, Link, Node, Status

LINKS_FORMAT = 1
Key = tuple[Coding | None, str]

_HEADER = ("code", "title", "visits", "node", "other_nodes", "status", "method", "score", "proposed", "format")
_COLUMNS = dict.fromkeys(_HEADER, pl.String()) | {"visits": pl.Int64(), "score": pl.Float64(), "format": pl.Int64()}
_NAME_AND_ID = re.compile(r"(.+?)\s*\(([\w.]+:[^\s()]+)\)")


def key_of(link: Link) -> Key:
    return (link.system, link.code) if link.code else (None, (link.title or "").lower())


def write_links(path: Path, links: Sequence[Link], visits: Mapping[Key, int]) -> None:
    """A code carries its system as a prefix, which also keeps a spreadsheet from making 038.9 into 38.9."""
    rows = []
    for link in links:
        code = (
            f"{PREFIXES.get(link.system, link.system)}:{dotted(link.system, link.code)}"
            if link.system and link.code
            else None
        )
        main, others = _spelled(link.nodes[:1]), _spelled(link.other_nodes)
        proposed = link.node.id if link.node else None
        cells = (code, link.title, visits.get(key_of(link)), main, others, link.status, link.method, link.score)
        rows.append((*cells, proposed, LINKS_FORMAT))
    with drafting(path) as draft:
        write_table(pl.DataFrame(rows, _COLUMNS, orient="row"), path, draft, for_editing=True)


def _spelled(nodes: Sequence[Node]) -> str | None:
    return " | ".join(f"{node.name} ({node.id})" for node in nodes) or None


def read_links(path: Path, graph: Graph) -> dict[Key, Link]:
    optional = ("system", *(name for name in _HEADER if name not in ("code", "node", "visits")))
    links: dict[Key, Link] = {}
    for row in read_table(path, ("code", "node"), optional).iter_rows(named=True):
        cells = {name: cell.removeprefix("'") for name, cell in row.items() if isinstance(cell, str)}
        try:
            link = _link(cells, graph)
            first = links.setdefault(key_of(link), link)
            if (first.nodes, first.status) != (link.nodes, link.status):
                raise InputError("An earlier row links the same code otherwise. Keep one of them.")
        except InputError as error:
            raise InputError(f"{path}, row {row[ROW]}: {error}") from error
    return links


def _link(cells: dict[str, str], graph: Graph) -> Link:
    system, code = _code(cells)
    if _number(cells, "format") not in (None, LINKS_FORMAT):
        raise InputError(f"Its format is {cells['format']}, and this kgtrace reads {LINKS_FORMAT}. Upgrade kgtrace.")
    main, others = (_nodes(cells.get(column, ""), graph) for column in ("node", "other_nodes"))
    if others and not main:
        raise InputError("It has other_nodes but no node. Clear both, or move one into node.")
    untouched = "method" in cells and [node.id for node in main] == cells.get("proposed", "").split()
    found: dict[str, Any] = {"status": _status(cells["status"])} if "status" in cells else {}
    return Link(
        code=code,
        system=system,
        title=cells.get("title"),
        node=main[0] if main else None,
        other_nodes=tuple(node for node in dict.fromkeys([*main, *others]) if node != main[0]),
        method=cells["method"].lower() if untouched else "user",
        score=_number(cells, "score") if untouched else None,
        **found,
    )


def _code(cells: dict[str, str]) -> tuple[Coding | None, str | None]:
    if "code" not in cells:
        if "title" not in cells:
            raise InputError("It has no code. Give one, as in ICD10CM:E11.9, or a phrase as its title.")
        return None, None
    for extra in EXTRA_CODINGS:
        if cells["code"].lower().startswith(f"{extra}:"):
            return extra, parse_code(extra, cells["code"][len(extra) + 1 :])
    prefix, _, code = cross_reference(cells["code"]).rpartition(":")
    named = prefix or re.sub(r"[\W_]", "", cells.get("system", "")).lower()
    system = SYSTEMS.get(named.upper()) if named not in PREFIXES else named
    if system is None:
        raise InputError(f"The code {cells['code']!r} needs its system, as in {', '.join(f'{p}:' for p in SYSTEMS)}.")
    parsed = parse_code(system, code)
    if not (re.fullmatch(SHAPES[system], parsed) or block_title(system, parsed)):
        raise InputError(f"{code!r} is no {system} code. Correct it, or its system.")
    if system == "icd9" and not prefix and parsed.isdecimal() and title_of(system, f"{parsed}0"):
        raise InputError(
            f"A spreadsheet may have dropped zeros from the code {code}. Write it with its prefix, "
            f"as in ICD9CM:{dotted(system, parsed)} or ICD9CM:{dotted(system, f'{parsed}0')}."
        )
    return system, parsed


def _nodes(cell: str, graph: Graph) -> list[Node]:
    nodes = []
    for entry in filter(None, map(str.strip, cell.split("|"))):
        both = _NAME_AND_ID.fullmatch(entry)
        spelled = both[2] if both else entry
        node = graph.node(curie(spelled) if curie(spelled) in graph else spelled)
        if both and both[1].lower() != node.name.lower():
            raise InputError(f"{node.id} is {node.name!r}, not {both[1]!r}. Give the id alone, or the name alone.")
        nodes.append(node)
    return nodes


def _status(cell: str) -> str:
    status, known = re.sub(r"[\s_]+", "-", unicodedata.normalize("NFKC", cell).lower().rstrip(".")), get_args(Status)
    if status not in known:
        raise InputError(f"{cell!r} is no status.{did_you_mean(status, known)} Choose from: {', '.join(known)}.")
    return status


def _number(cells: dict[str, str], column: str) -> float | None:
    if column not in cells:
        return None
    with suppress(ValueError):
        if math.isfinite(number := float(unicodedata.normalize("NFKC", cells[column]).replace(",", "."))):
            return number
    raise InputError(f"Its {column} is {cells[column]!r}. Restore the number, or clear the cell.")

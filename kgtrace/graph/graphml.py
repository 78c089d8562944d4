"""Writes GraphML a batch at a time, since NetworkX would need gigabytes to hold PrimeKG first."""

from pathlib import Path

import polars as pl

from kgtrace.graph.contents import INCIDENCE, Contents

_BATCH = 200_000
_KEYS = {
    "node": ("name", "type", "synonyms", "xrefs", INCIDENCE),
    "edge": ("relation", "source", "directed", "attributes"),
}
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"


def write_graphml(contents: Contents, path: Path) -> None:
    """Few readers take a mixed graph, so all edges are arrows, and `directed` says whether one means it."""
    nodes = contents.nodes.with_columns(pl.col("synonyms", "xrefs").list.join("|"))
    ids = nodes.select(_escaped("id")).to_series()
    said = contents.claims.select(_data("edge")).to_series()
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, keys in _KEYS.items():
            for key in keys:
                kind = "boolean" if key == "directed" else "string"
                file.write(f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>\n')
        file.write('<graph edgedefault="directed">\n')
        file.writelines(nodes.select(pl.format('<node id="{}">{}</node>\n', _escaped("id"), _data("node"))).to_series())
        for x, y, claim in contents.edges.iter_slices(_BATCH):
            file.writelines('<edge source="' + ids[x] + '" target="' + ids[y] + '">' + said[claim] + "</edge>\n")
        file.write("</graph>\n</graphml>\n")


def _escaped(column: str) -> pl.Expr:
    return pl.col(column).cast(pl.String).str.replace_all(_NOT_IN_XML, " ").str.replace_many(_ENTITIES)


def _data(owner: str) -> pl.Expr:
    return pl.concat_str(
        (pl.format(f'<data key="{key}">{{}}</data>', _escaped(key)) for key in _KEYS[owner]), ignore_nulls=True
    )

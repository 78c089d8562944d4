"""Reads the terms of an ontology in OBO format."""

import gzip
import io
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kgtrace.errors import InputError
from kgtrace.graph.curies import cross_reference

_CURE = "Give a whole ontology in OBO format, such as mondo.obo or hp.obo."


@dataclass(frozen=True)
class Term:
    """`synonyms` are the exact ones: a broad, narrow or related synonym names something else."""

    id: str
    name: str
    synonyms: tuple[str, ...]
    alt_ids: tuple[str, ...]
    xrefs: tuple[str, ...]
    parents: tuple[str, ...]
    namespace: str | None = None


def is_obo(path: Path) -> bool:
    return path.name.lower().endswith((".obo", ".obo.gz"))


def read_obo(path: Path) -> list[Term]:
    """The terms that have a name and are not obsolete."""
    import fastobo

    if not path.is_file():
        raise InputError(f"{path}: no such file. {_CURE}")
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            # fastobo wants every line to end in a line feed, the last one too.
            terms = list(_terms(fastobo.iter(io.BytesIO(f"{file.read()}\n".encode()), threads=1)))
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno} is not OBO ({error.msg}). {_CURE}") from error
    except (OSError, EOFError, ValueError, TypeError, zlib.error) as error:
        raise InputError(f"{path} cannot be read ({error}). {_CURE}") from error
    if not terms:
        raise InputError(f"{path} has no terms. {_CURE}")
    return terms


def _terms(frames: Any) -> Iterator[Term]:
    for frame in frames:
        clauses: dict[str, list[Any]] = defaultdict(list)
        for clause in frame if type(frame).__name__ == "TermFrame" else ():
            clauses[clause.raw_tag()].append(clause)
        if clauses["name"] and not any(clause.obsolete for clause in clauses["is_obsolete"]):
            yield Term(
                id=cross_reference(str(frame.id)),
                name=clauses["name"][0].name.strip(),
                synonyms=tuple(c.synonym.desc for c in clauses["synonym"] if c.synonym.scope == "EXACT"),
                alt_ids=tuple(cross_reference(str(c.alt_id)) for c in clauses["alt_id"]),
                xrefs=tuple(cross_reference(str(c.xref.id)) for c in clauses["xref"]),
                parents=tuple(cross_reference(str(c.term)) for c in clauses["is_a"]),
                namespace=next((str(c.namespace) for c in clauses["namespace"]), None),
            )

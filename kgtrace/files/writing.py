"""Writes that leave either the old file or the new one, readable by the owner alone."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from kgtrace.errors import InputError

DRAFT = ".kgtrace-draft"


def replace_file(path: Path, parts: Iterable[str]) -> None:
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=DRAFT)
    try:
        with os.fdopen(handle, "w", encoding="utf-8", newline="\n") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Those that a kill left behind. Only the holder of the folder's lock may do this."""
    for draft in folder.glob(f".*{DRAFT}"):
        draft.unlink()


def refuse_existing(path: Path) -> None:
    """An empty folder holds nothing to lose, and so may be taken."""
    if path.is_symlink() or (path.exists() and (not path.is_dir() or any(path.iterdir()))):
        raise InputError(f"{path} exists already, and is left as it is. Give --out a new name, or remove it.")


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A place to make a new file or folder, which takes the name `path` only once it is whole."""
    refuse_existing(path)
    path = path.absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as beside:
        yield Path(beside) / "draft"
        refuse_existing(path)
        if path.is_dir():
            path.rmdir()
        (Path(beside) / "draft").rename(path)


def as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@", "'")) else cell

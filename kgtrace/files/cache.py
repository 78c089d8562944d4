"""The user's cache folder. It holds only what derives from public inputs, never from patients."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from platformdirs import user_cache_path

from kgtrace.files.progress import note
from kgtrace.files.writing import replace_file

T = TypeVar("T")
_COMPLETE = "complete"


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("KGTRACE_CACHE") or user_cache_path("kgtrace")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def text_digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def remembered_digest(path: Path) -> str:
    """The digest of a large public file, read again only when the file system says that it changed."""
    stat = path.stat()
    stamp = (path.resolve(), stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    note = cache_folder("digests") / text_digest(*map(str, stamp))
    known = note.read_text(errors="replace") if note.exists() else ""
    if len(known) != 64 or not known.isalnum():
        known = file_digest(path)
        replace_file(note, [known])
    return known


def cached(
    folder: Path,
    build: Callable[[Path], None],
    load: Callable[[Path], T],
    *damage: type[Exception],
    notice: str | None = None,
) -> T:
    """Load what `folder` holds. It is built first, under a lock, if it is missing, unfinished or damaged.

    `damage` names the errors, besides the usual ones, by which `load` shows a damaged folder.
    """
    faults: tuple[type[Exception], ...] = (OSError, ValueError, KeyError, EOFError, *damage)
    with FileLock(f"{folder}.lock"):
        if (folder / _COMPLETE).exists():
            try:
                return load(folder)
            except faults:
                note(f"The cache in {folder} is damaged. Building it again.")
        if notice:
            note(notice)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        build(folder)
        (folder / _COMPLETE).touch()
        return load(folder)

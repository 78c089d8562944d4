"""A run's folder: its lock, its settings, its traces, and the journal that lets it resume."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, JsonValue, ValidationError

from kgtrace.errors import InputError, first_fault
from kgtrace.files.writing import replace_file
from kgtrace.schema import TRACE_FORMAT, Frozen, Trace

RUN_FORMAT = 1
JOURNAL_FORMAT = 1
RUN_FILE = "run.json"
TRACES_FILE = "traces.jsonl"

Key = tuple[str, str, str]
M = TypeVar("M", bound=BaseModel)


class RunInfo(Frozen):
    """The content of `run.json`. `settings` and `inputs` decide the results; the rest describes them."""

    format: int = RUN_FORMAT
    settings: dict[str, JsonValue]
    inputs: dict[str, str]
    sources: dict[str, str] = {}
    versions: dict[str, str] = {}
    definitions: list[JsonValue] = []
    risk_model: dict[str, JsonValue] = {}
    model: dict[str, JsonValue] = {}
    counts: dict[str, JsonValue] = {}
    tokens: dict[str, int] = {}


def read_stored(text: bytes, kind: type[M], newest: int, place: str) -> M:
    """One of our own JSON documents, with its format checked before its fields."""
    try:
        fields = json.loads(text)
        stored = fields.get("format") if isinstance(fields, dict) else None
        if isinstance(stored, int) and stored > newest:
            raise InputError(f"{place} has format {stored}, from a newer kgtrace. Upgrade kgtrace to open it.")
        return kind.model_validate(fields)
    except (ValueError, RecursionError) as error:
        fault = first_fault(error) if isinstance(error, ValidationError) else "it is not JSON"
        raise InputError(f"{place} is damaged ({fault}). Restore it, or remove it and run again.") from error


def read_info(folder: Path) -> RunInfo | None:
    file = folder / RUN_FILE
    return read_stored(file.read_bytes(), RunInfo, RUN_FORMAT, str(file)) if file.is_file() else None


def traces_file(run: Path) -> Path:
    file = run if run.is_file() else run / TRACES_FILE
    if not file.is_file():
        raise InputError(f"{run} holds no {TRACES_FILE}. Give the folder that `kgtrace trace --out` wrote.")
    return file


def iter_traces(run: Path) -> Iterator[Trace]:
    return (trace for trace, _, _ in read_lines(traces_file(run)))


def read_lines(file: Path) -> Iterator[tuple[Trace, int, int]]:
    """Each trace with its offset and length. A last line that a kill has cut short is passed over."""
    with file.open("rb") as lines:
        offset = 0
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield read_stored(line, Trace, TRACE_FORMAT, f"{file}, line {number},"), offset, len(line)
            except InputError:
                if line.endswith(b"\n"):
                    raise
            offset += len(line)


def check_resumable(folder: Path, wanted: RunInfo) -> RunInfo | None:
    """The run that the folder holds, if any. Refuses one whose results the new settings would change."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    earlier = read_info(folder)
    if earlier is None:
        if (folder / TRACES_FILE).exists():
            raise InputError(
                f"{folder} has traces but no {RUN_FILE}, so their settings are unknown. Use another --out."
            )
        return None
    # A run from before a setting existed had it off.
    changes = [
        f"--{name.replace('_', '-')} was {_shown(earlier.settings.get(name))} and is now {_shown(value)}"
        for name, value in wanted.settings.items()
        if earlier.settings.get(name, value and None) != value
    ] or [
        f"its input {name!r} has changed"
        for name, digest in wanted.inputs.items()
        if earlier.inputs.get(name, "") != digest
    ]
    if changes:
        raise InputError(
            f"{folder} holds a run with other settings: {'; '.join(changes)}. "
            "Use another --out, or the same settings to carry on."
        )
    return earlier


def refuse_other_files(folder: Path) -> None:
    if folder.is_dir() and not (folder / RUN_FILE).exists() and any(file.name != ".lock" for file in folder.iterdir()):
        raise InputError(f"{folder} holds other files, and is left as it is. Give --out a new name.")


def _shown(value: JsonValue) -> str:
    return "not set" if value is None else ",".join(map(str, value)) if isinstance(value, list) else str(value)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """A folder that was made for a run that never began is removed again."""
    is_new = not folder.exists()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout as error:
        raise InputError(f"Another kgtrace is writing to {folder}. Wait for it, or use another --out.") from error
    except OSError as error:
        raise InputError(f"Cannot write to {folder} ({error.strerror}). Use another --out.") from error
    with lock:
        try:
            yield
        finally:
            if is_new and {file.name for file in folder.iterdir()} <= {".lock"}:
                shutil.rmtree(folder, ignore_errors=True)


def write_document(file: Path, document: BaseModel) -> None:
    replace_file(file, [document.model_dump_json(indent=1), "\n"])


class TraceFile:
    """`traces.jsonl`, added to a line at a time. A case that failed counts as not done."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / TRACES_FILE
        self._lines: dict[Key, tuple[int, int]] = {}
        self.done: set[Key] = set()
        for trace, offset, length in read_lines(self._file) if self._file.exists() else ():
            self._lines[trace.key] = (offset, length)
            if trace.verdict is not None:
                self.done.add(trace.key)

    def make_room(self, keys: Iterable[Key]) -> None:
        """Drop the failed lines of cases about to be tried again, and any line that was cut short."""
        again = set(keys) - self.done
        self._rewrite([key for key in self._lines if key not in again])

    def append(self, trace: Trace) -> None:
        line = trace.model_dump_json().encode() + b"\n"
        with self._file.open("ab") as file:
            self._lines[trace.key] = (file.tell(), len(line))
            file.write(line)

    def put_in_order(self, keys: Iterable[Key]) -> None:
        """So that the file is the same whichever case happened to finish first."""
        order = list(dict.fromkeys([*(key for key in keys if key in self._lines), *self._lines]))
        if order != list(self._lines):
            self._rewrite(order)

    def _rewrite(self, order: list[Key]) -> None:
        places: dict[Key, tuple[int, int]] = {}

        def lines() -> Iterator[str]:
            offset = 0
            with self._file.open("rb") as file:
                for key in order:
                    file.seek(self._lines[key][0])
                    line = file.read(self._lines[key][1]).rstrip(b"\r\n") + b"\n"
                    places[key] = (offset, len(line))
                    offset += len(line)
                    yield line.decode()

        replace_file(self._file, lines() if order else ())
        self._lines = places


class Journal:
    """Every model call that was paid for, by a hash of what was asked."""

    def __init__(self, folder: Path) -> None:
        file = folder / "calls.sqlite"
        os.close(os.open(file, os.O_CREAT, 0o600))
        self._db = sqlite3.connect(file, isolation_level=None)
        try:
            if self._db.execute("PRAGMA user_version").fetchone()[0] > JOURNAL_FORMAT:
                raise InputError(f"{file} is from a newer kgtrace. Upgrade kgtrace to carry on with this run.")
            self._db.executescript(
                f"PRAGMA user_version = {JOURNAL_FORMAT}; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS calls (key TEXT PRIMARY KEY, reply TEXT, prompt INT, completion INT)"
            )
        except sqlite3.DatabaseError as error:
            raise InputError(f"{file} is damaged. Remove it: finished traces are kept without it.") from error

    def get(self, key: str) -> str | None:
        row = self._db.execute("SELECT reply FROM calls WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def put(self, key: str, reply: str, prompt_tokens: int, completion_tokens: int) -> None:
        self._db.execute("REPLACE INTO calls VALUES (?, ?, ?, ?)", (key, reply, prompt_tokens, completion_tokens))

    def totals(self) -> Mapping[str, int]:
        row = self._db.execute("SELECT count(*), total(prompt), total(completion) FROM calls").fetchone()
        return dict(zip(("calls", "prompt", "completion"), map(int, row), strict=True))

    def close(self) -> None:
        self._db.close()

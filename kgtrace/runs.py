"""A run's folder: its lock, its settings, its traces, and the journal that lets it resume."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, JsonValue, ValidationError

from kgtrace.errors import InputError, first_fault
from kgtrace.files.databases import Database
from kgtrace.files.writing import DRAFT, remove_drafts, replace_file
from kgtrace.schema import TRACE_FORMAT, Frozen, Trace

RUN_FORMAT = 1
JOURNAL_FORMAT = 1
RUN_FILE = "run.json"
TRACES_FILE = "traces.jsonl"

# The hash of a request, its reply, and the tokens of the prompt and of the completion.
PaidCall = tuple[str, str, int, int]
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
        f"--{name.strip('_').replace('_', '-')} was {_shown(earlier.settings.get(name))} and is now {_shown(value)}"
        for name, value in wanted.settings.items()
        if earlier.settings.get(name, None if value else value) != value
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
    names = [file.name for file in folder.iterdir()] if folder.is_dir() else []
    if RUN_FILE not in names and any(name != ".lock" and not name.endswith(DRAFT) for name in names):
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
            remove_drafts(folder)
            yield
        finally:
            if is_new and {file.name for file in folder.iterdir()} <= {".lock"}:
                shutil.rmtree(folder, ignore_errors=True)


def write_document(file: Path, document: BaseModel) -> None:
    replace_file(file, [document.model_dump_json(indent=1), "\n"])


class Journal:
    """Every model call that was paid for, by a hash of what was asked. A worker's has no folder."""

    def __init__(self, folder: Path | None) -> None:
        tables = "CREATE TABLE IF NOT EXISTS calls (key TEXT PRIMARY KEY, reply TEXT, prompt INT, completion INT)"
        cure = "Remove it: finished traces are kept without it."
        self._database = Database(folder and folder / "calls.sqlite", JOURNAL_FORMAT, tables, cure)

    def get(self, key: str) -> str | None:
        with self._database.transaction() as calls:
            row = calls.execute("SELECT reply FROM calls WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def put(self, *paid: PaidCall) -> None:
        with self._database.transaction() as calls:
            calls.executemany("REPLACE INTO calls VALUES (?, ?, ?, ?)", paid)

    def take_all(self) -> list[PaidCall]:
        with self._database.transaction() as calls:
            paid = calls.execute("SELECT * FROM calls").fetchall()
            calls.execute("DELETE FROM calls")
        return paid

    def totals(self) -> Mapping[str, int]:
        with self._database.transaction() as calls:
            row = calls.execute("SELECT count(*), total(prompt), total(completion) FROM calls").fetchone()
        return dict(zip(("calls", "prompt", "completion"), map(int, row), strict=True))

    def close(self) -> None:
        self._database.close()

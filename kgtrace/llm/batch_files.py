"""A folder of requests and replies in OpenAI's batch format. Both are patient data."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from kgtrace.errors import InputError
from kgtrace.files.modes import make_private_folder
from kgtrace.files.progress import warn
from kgtrace.files.writing import check_writable, replace_file
from kgtrace.llm.interface import compact

# OpenAI's limits on one file.
MOST_REQUESTS, MOST_BYTES = 50_000, 190_000_000
_REQUESTS = re.compile(r"requests-(\d+)\.jsonl")
Row = dict[str, Any]


class BatchFolder:
    """Requests are written as `requests-1.jsonl` and so on. Any other .jsonl file there holds replies."""

    def __init__(self, path: Path) -> None:
        if path.is_file():
            raise InputError(f"{path} is a file. Give --batch a folder, and put the replies in it.")
        check_writable(path)
        make_private_folder(path)
        self.path, self._sizes = path, dict[str, int]()
        self._unsent = TemporaryFile("w+", encoding="utf-8", dir=path)  # noqa: SIM115

    def close(self) -> None:
        self._unsent.close()

    @cached_property
    def replies(self) -> dict[str, list[Row]]:
        """By `custom_id`, in the order of the files' names and then of their lines."""
        found: dict[str, list[Row]] = defaultdict(list)
        for file in sorted(self.path.iterdir()):
            if file.suffix.lower() in (".jsonl", ".json") and file.is_file() and not _REQUESTS.fullmatch(file.name):
                for row in _rows(file):
                    if "response" in row or "error" in row:
                        found[row["custom_id"]].append(row)
        return dict(found)

    def ask(self, key: str, body: Row) -> None:
        if key not in self._sizes:
            line = compact({"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": body}) + "\n"
            self._sizes[key] = len(line.encode())
            self._unsent.write(line)

    def send(self) -> list[Path]:
        """The files that hold what was asked. A round that is run twice is written once."""
        numbered = {int(m[1]): file for file in self.path.iterdir() if (m := _REQUESTS.fullmatch(file.name))}
        held: set[str] = set()
        earlier: list[Path] = []
        for number in sorted(numbered, reverse=True):
            if len(held) >= len(self._sizes):
                break
            held.update(row["custom_id"] for row in _rows(numbered[number]))
            earlier.insert(0, numbered[number])
        if held == self._sizes.keys():
            return earlier
        self._unsent.seek(0)
        files = []
        for number, count in enumerate(self._counts(), max(numbered, default=0) + 1):
            files.append(self.path / f"requests-{number}.jsonl")
            replace_file(files[-1], (self._unsent.readline() for _ in range(count)))
        return files

    def _counts(self) -> Iterator[int]:
        """How many requests go into each file."""
        count = total = 0
        for size in self._sizes.values():
            if count and (count == MOST_REQUESTS or total + size > MOST_BYTES):
                yield count
                count = total = 0
            count, total = count + 1, total + size
        yield count


def _rows(file: Path) -> Iterator[Row]:
    unreadable = []
    with file.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            if isinstance(row, dict) and isinstance(row.get("custom_id"), str):
                yield row
            elif line.strip():
                unreadable.append(number)
    if unreadable:
        warn(
            f"{file} has lines that are no JSON object with a custom_id: {len(unreadable):,}, the first at line "
            f"{unreadable[0]:,}. What they should answer is asked again."
        )

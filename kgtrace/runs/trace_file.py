"""`traces.jsonl`, added to a line at a time. It keeps 16 bytes a case in memory, and no trace."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kgtrace.cohort.cases import Cases
from kgtrace.errors import InputError
from kgtrace.files.run_folder import TRACES_FILE, read_lines
from kgtrace.files.writing import replace_file
from kgtrace.runs.summary import Mark, mark_of
from kgtrace.schema import Trace

Key = tuple[str, str, str]


class Line(NamedTuple):
    key: Key
    text: bytes
    mark: Mark

    @classmethod
    def of(cls, trace: Trace) -> "Line":
        return cls(trace.key, trace.model_dump_json().encode() + b"\n", mark_of(trace))


class TraceFile:
    """A case that failed counts as not done. The file may hold cases past the limit, from a run with a larger one."""

    def __init__(self, folder: Path, cases: Cases) -> None:
        self._file, self._wanted = folder / TRACES_FILE, len(cases.wanted)
        self._targets = {target.key: number for number, target in enumerate(cases.targets)}
        self._visits = {(v.patient_id, v.visit_id): n * len(self._targets) for n, v in enumerate(cases.visits)}
        size = len(self._visits) * len(self._targets)
        self._offsets, self._lengths = np.zeros(size, np.int64), np.zeros(size, np.uint32)
        # Traces have few distinct marks. The number 0 stands for no trace.
        self._marks, self._mark_numbers = np.zeros(size, np.uint32), dict[Mark, int]()
        for trace, offset, length in read_lines(self._file) if self._file.exists() else ():
            if trace.key[:2] not in self._visits or trace.target not in self._targets:
                raise InputError(f"{self._file} has a case that is not of this run: {trace.key}. Use another --out.")
            self._note(trace.key, mark_of(trace), offset, length)
        failed = np.isin(self._marks, [0, *(number for mark, number in self._mark_numbers.items() if mark.failed)])
        # For each case within the limit, whether it was still to do when the file was opened.
        self.left = failed[: self._wanted] & cases.wanted

    def make_room(self) -> None:
        """Drop the failed lines of cases about to be tried again, and any line that was cut short."""
        self._marks[: self._wanted][self.left] = 0
        self.put_in_order()

    def append(self, *lines: Line) -> None:
        offset = self._file.stat().st_size
        try:
            with self._file.open("ab") as file:
                file.writelines(line.text for line in lines)
        except OSError:
            os.truncate(self._file, offset)  # Or the next line would join the half that a full disk took.
            raise
        for line in lines:
            self._note(line.key, line.mark, offset, len(line.text))
            offset += len(line.text)

    def put_in_order(self) -> None:
        """So that the file is the same whichever case happened to finish first."""
        kept = np.flatnonzero(self._marks)
        if self._is_just(kept):
            return
        replace_file(self._file, self._moved(kept) if len(kept) else ())
        self._offsets[kept] = self._lengths[kept].cumsum() - self._lengths[kept]

    @property
    def missing(self) -> int:
        """How many of the cases that were left still have no line."""
        return int((self._marks[: self._wanted][self.left] == 0).sum())

    def marks(self) -> Counter[Mark]:
        """In the order of their targets."""
        counts = np.bincount(self._marks, minlength=len(self._mark_numbers) + 1).tolist()
        marks = sorted(self._mark_numbers, key=lambda mark: self._targets[mark.target])
        return +Counter({mark: counts[self._mark_numbers[mark]] for mark in marks})

    def _note(self, key: Key, mark: Mark, offset: int, length: int) -> None:
        case = self._visits[key[:2]] + self._targets[key[2]]
        self._offsets[case], self._lengths[case] = offset, length
        self._marks[case] = self._mark_numbers.setdefault(mark, len(self._mark_numbers) + 1)

    def _is_just(self, kept: np.ndarray) -> bool:
        """Whether the file is these cases' whole lines, in order, and nothing else."""
        ends = self._lengths[kept].cumsum(dtype=np.int64)
        size = int(ends[-1]) if len(kept) else 0
        with suppress(FileNotFoundError), self._file.open("rb") as file:
            file.seek(max(size - 1, 0))
            ends_there = file.read(2) == (b"\n" if size else b"")
            return ends_there and np.array_equal(self._offsets[kept] + self._lengths[kept], ends)
        return False

    def _moved(self, kept: np.ndarray) -> Iterator[str]:
        with self._file.open("rb") as file:
            for case in map(int, kept):
                file.seek(self._offsets[case])
                line = file.read(self._lengths[case]).rstrip(b"\r\n") + b"\n"
                self._lengths[case] = len(line)
                yield line.decode()

"""Our SQLite files: readable by the owner alone, versioned, and with faults told apart."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kgtrace.errors import InputError


class Database:
    """`cure` says what to do about damage. With no `file`, it lives in memory."""

    def __init__(self, file: Path | None, version: int, tables: str, cure: str) -> None:
        self._file, self._cure = file, cure
        if file:
            os.close(os.open(file, os.O_CREAT, 0o600))
        self._connection = sqlite3.connect(file or ":memory:", check_same_thread=False)
        with self.transaction() as database:
            if database.execute("PRAGMA user_version").fetchone()[0] > version:
                raise InputError(f"{file} is from a newer kgtrace. Upgrade kgtrace to open it.")
            database.executescript(f"PRAGMA user_version = {version}; PRAGMA synchronous = NORMAL; {tables}")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._connection:
                yield self._connection
        except sqlite3.OperationalError as error:
            raise InputError(
                f"Cannot use {self._file} ({error}). If the disk is full, free some space and run the same command."
            ) from error
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self._file} is damaged. {self._cure}") from error

    def close(self) -> None:
        self._connection.close()

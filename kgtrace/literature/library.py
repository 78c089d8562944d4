"""`papers.sqlite`: each paper that was read, with its labels and population, so that none is read twice."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from kgtrace.errors import InputError
from kgtrace.literature.papers.paper import Paper, Passage
from kgtrace.literature.population.facts import Population
from kgtrace.literature.sentences import Entity, Relation, Sentence
from kgtrace.schema import Frozen

LIBRARY_FORMAT = 1
LIBRARY_FILE = "papers.sqlite"


class Labelled(Frozen):
    """A sentence by its characters in the paper's text, and its passage by number."""

    start: int
    end: int
    passage: int
    entities: tuple[Entity, ...]
    relations: tuple[Relation, ...]


class Entry(Frozen):
    paper: Paper
    population: Population
    sentences: tuple[Labelled, ...]

    def read(self) -> list[tuple[Sentence, Passage]]:
        paper = self.paper
        return [
            (
                Sentence(paper.text[s.start : s.end], "", paper.ids[0], s.start, s.entities, s.relations),
                paper.passages[s.passage],
            )
            for s in self.sentences
        ]


def _size(paper: Paper) -> int:
    return len(paper.text) + 1000 * len(paper.tables)


class Library:
    def __init__(self, folder: Path) -> None:
        self._db = sqlite3.connect(file := folder / LIBRARY_FILE)
        try:
            if self._db.execute("PRAGMA user_version").fetchone()[0] > LIBRARY_FORMAT:
                raise InputError(f"{file} is from a newer kgtrace. Upgrade kgtrace to open it.")
            self._db.executescript(
                f"PRAGMA user_version = {LIBRARY_FORMAT};"
                "CREATE TABLE IF NOT EXISTS papers (id TEXT PRIMARY KEY, size INT, entry TEXT);"
                "CREATE TABLE IF NOT EXISTS ids (id TEXT PRIMARY KEY, paper TEXT);"
            )
        except sqlite3.DatabaseError as error:
            raise InputError(f"{file} is damaged. Remove it, and give all the papers again.") from error

    def _twins(self, paper: Paper) -> dict[str, int]:
        query = "SELECT papers.id, size FROM ids JOIN papers ON paper = papers.id WHERE ids.id = ?"
        return dict(row for name in paper.ids for row in self._db.execute(query, (name,)))

    def has(self, paper: Paper) -> bool:
        """A copy with clearly more in it, as a full text has than its abstract, counts as new."""
        return any(1.2 * size >= _size(paper) for size in self._twins(paper).values())

    def add(self, entry: Entry) -> None:
        own = entry.paper.ids[0]
        with self._db:
            for twin in self._twins(entry.paper):
                self._db.execute("DELETE FROM papers WHERE id = ?", (twin,))
                self._db.execute("UPDATE ids SET paper = ? WHERE paper = ?", (own, twin))
            self._db.execute("REPLACE INTO papers VALUES (?, ?, ?)", (own, _size(entry.paper), entry.model_dump_json()))
            self._db.executemany("REPLACE INTO ids VALUES (?, ?)", [(name, own) for name in entry.paper.ids])

    def get(self, paper_id: str) -> Entry:
        return Entry.model_validate_json(
            self._db.execute("SELECT entry FROM papers WHERE id = ?", (paper_id,)).fetchone()[0]
        )

    def __iter__(self) -> Iterator[Entry]:
        """By id, so that the order in which papers came changes nothing."""
        return (Entry.model_validate_json(text) for (text,) in self._db.execute("SELECT entry FROM papers ORDER BY id"))

    def close(self) -> None:
        self._db.close()

"""`papers.sqlite`: each paper that was read, with its labels and population, so that none is read twice."""

from collections.abc import Iterator
from pathlib import Path

from kgtrace.files.databases import Database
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
        tables = (
            "CREATE TABLE IF NOT EXISTS papers (id TEXT PRIMARY KEY, size INT, entry TEXT);"
            "CREATE TABLE IF NOT EXISTS ids (id TEXT PRIMARY KEY, paper TEXT);"
        )
        cure = "Remove it, and give all the papers again."
        self._database = Database(folder / LIBRARY_FILE, LIBRARY_FORMAT, tables, cure)

    def _twins(self, paper: Paper) -> dict[str, int]:
        query = "SELECT papers.id, size FROM ids JOIN papers ON paper = papers.id WHERE ids.id = ?"
        with self._database.transaction() as tables:
            return dict(row for name in paper.ids for row in tables.execute(query, (name,)))

    def has(self, paper: Paper) -> bool:
        """A copy with clearly more in it, as a full text has than its abstract, counts as new."""
        return any(1.2 * size >= _size(paper) for size in self._twins(paper).values())

    def add(self, entry: Entry) -> None:
        own, twins = entry.paper.ids[0], self._twins(entry.paper)
        with self._database.transaction() as tables:
            for twin in twins:
                tables.execute("DELETE FROM papers WHERE id = ?", (twin,))
                tables.execute("UPDATE ids SET paper = ? WHERE paper = ?", (own, twin))
            tables.execute("REPLACE INTO papers VALUES (?, ?, ?)", (own, _size(entry.paper), entry.model_dump_json()))
            tables.executemany("REPLACE INTO ids VALUES (?, ?)", [(name, own) for name in entry.paper.ids])

    def get(self, paper_id: str) -> Entry:
        with self._database.transaction() as tables:
            [text] = tables.execute("SELECT entry FROM papers WHERE id = ?", (paper_id,)).fetchone()
        return Entry.model_validate_json(text)

    def __iter__(self) -> Iterator[Entry]:
        """By id, so that the order in which papers came changes nothing."""
        with self._database.transaction() as tables:
            for (text,) in tables.execute("SELECT entry FROM papers ORDER BY id"):
                yield Entry.model_validate_json(text)

    def close(self) -> None:
        self._database.close()

"""A paper, whichever file it came from."""

import re
from collections.abc import Iterator
from functools import cached_property

from kgtrace.files.cache import text_digest
from kgtrace.literature.sentences import Sentence, key_of
from kgtrace.schema import Frozen

TITLE, ABSTRACT = "title", "abstract"
# The splitter's time grows with the square of what it is given.
_LONGEST_PASSAGE = 4000
_HEADING = re.compile(
    r"(?i)(?:^|(?<=[.!?] ))((?:background|introduction|context|importance|rationale|objectives?|aims?|purpose|design"
    r"|setting|participants|patients|(?:materials? and )?methods?(?: and (?:results|findings))?|methodology|measures"
    r"|interventions?|main outcome measures?|(?:principal )?findings|results?|limitations?|discussion|interpretation"
    r"|conclusions?(?: and relevance)?|trial registration|funding)(?: ?/ ?[a-z ]{3,20})?): "
)


class Passage(Frozen):
    """`part` is `title`, `abstract` or `body`. `heading` is that of its outermost section."""

    part: str
    heading: str = ""
    text: str


class Table(Frozen):
    """A cell that spans several columns or rows is repeated in each. The first `headers` rows are the header."""

    id: str
    caption: str
    rows: tuple[tuple[str, ...], ...]
    headers: int = 1


class Citation(Frozen):
    """`id` is `PMID:…`, else `PMC…`, else `DOI:…`, else `TEXT:` and a hash."""

    id: str
    title: str | None = None
    first_author: str | None = None
    journal: str | None = None
    year: int | None = None
    types: tuple[str, ...] = ()


class Paper(Frozen):
    pmid: str | None = None
    pmcid: str | None = None
    doi: str | None = None
    title: str | None = None
    first_author: str | None = None
    journal: str | None = None
    year: int | None = None
    types: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    passages: tuple[Passage, ...]
    tables: tuple[Table, ...] = ()

    @cached_property
    def ids(self) -> list[str]:
        """Every id that it has, the best first. Two files are one paper if they share any."""
        given = (
            self.pmid and f"PMID:{self.pmid.upper().removeprefix('PMID:').strip()}",
            self.pmcid and f"PMC{self.pmcid.upper().removeprefix('PMC')}",
            self.doi and f"DOI:{re.sub(r'^.*?(?=10[.])', '', self.doi.lower())}",
        )
        return [*filter(None, given)] or [f"TEXT:{text_digest(key_of(self.text))[:12]}"]

    @cached_property
    def text(self) -> str:
        return "\n".join(passage.text for passage in self.passages)

    @property
    def citation(self) -> Citation:
        return Citation(id=self.ids[0], **self.model_dump(exclude={"passages", "tables"}))

    def sentences(self) -> Iterator[tuple[Sentence, Passage]]:
        start, number = 0, 0
        for passage in self.passages:
            for first, last in [(0, len(passage.text))] if passage.part == TITLE else split_sentences(passage.text):
                yield (
                    Sentence(passage.text[first:last], f"{self.ids[0]}_s{number}", self.ids[0], start + first),
                    passage,
                )
                number += 1
            start += len(passage.text) + 1


def plain(text: object) -> str | None:
    """On one line, and None if there is nothing."""
    return " ".join(str(text).replace("\xad", "").split()) or None if text is not None else None


def year_in(text: object) -> int | None:
    return int(found[0]) if (found := re.search(r"(?<!\d)(1[6-9]|20)\d\d", str(text))) else None


def opening(title: str | None, abstract: str | None) -> list[Passage]:
    """An abstract's headings, as in "RESULTS: ", are taken out of its text."""
    passages = [Passage(part=TITLE, text=text)] if (text := plain(title)) else []
    for paragraph in (abstract or "").split("\n"):
        parts = ["", *_HEADING.split(plain(paragraph) or "")]
        own = zip(parts[::2], map(plain, parts[1::2]), strict=True)
        passages += [Passage(part=ABSTRACT, heading=heading, text=text) for heading, text in own if text]
    return passages


def split_sentences(text: str) -> Iterator[tuple[int, int]]:
    """Each sentence's characters. No word is left out."""
    import pysbd

    segmenter, start = pysbd.Segmenter(), 0
    while start < len(text):
        end = start + _LONGEST_PASSAGE
        stops = [text.rfind(mark, start + 1, end) + 1 for mark in (". ", " ")] if end < len(text) else []
        end, starts = next(filter(None, stops), end), [start]
        for segment in filter(str.strip, segmenter.processor(text[start:end]).process()):
            if (place := text.find(segment.strip(), start, end)) >= 0:
                # It also parts the items of a list, as in "(1) age, (2) sex", which is no new sentence.
                starts += [place] * bool(
                    re.search(r"[.!?][\"')\]\d,\u201d]*\s$", text[max(place - 12, starts[-1]) : place])
                )
                start = place + len(segment.strip())
        for first, last in zip(starts, [*starts[1:], end], strict=True):
            if found := re.search(r"(?s)\S(.*\S)?", text[first:last]):
                yield first + found.start(), first + found.end()
        start = end

"""A PDF's text and tables, from the places of its words."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import groupby, pairwise, takewhile
from typing import IO, Any

import pdfplumber
from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

from kgtrace.errors import InputError
from kgtrace.literature.papers.paper import Paper, Passage, Table, opening, plain, year_in

MOST_PAGES = 300
_CAPTION = re.compile(r"(?i)table\s+([IVX]+|\d+)\b[.:|]?\s*(?-i:[A-Z]|$)")
_HEADING = re.compile(
    r"(?i)(?:\d\.? )?(abstract|introduction|background|(?:materials? and )?methods?|results|discussion|conclusions?"
    r"|references|acknowledge?ments?)"
)


@dataclass(frozen=True)
class Cell:
    text: str
    left: float
    right: float
    top: float
    size: float


def read_pdf(file: IO[bytes]) -> Paper:
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    try:
        with pdfplumber.open(BytesIO(file.read())) as pdf:
            if len(pdf.pages) > MOST_PAGES:
                raise InputError(f"it has over {MOST_PAGES} pages, which is the limit for one paper")
            pages, about = [_lines(page) for page in pdf.pages], pdf.metadata
    except (PdfminerException, MalformedPDFException) as error:
        raise InputError("it is no PDF that can be opened: it is damaged, or has a password") from error
    if sum(len(_text(line)) for lines in pages for line in lines) < 40 * len(pages):
        raise InputError("it is a scan, with no text to read. Run OCR on it first, such as ocrmypdf")
    sizes = Counter(cell.size for lines in pages for line in lines for cell in line for _ in cell.text)
    usual, first = sizes.most_common(1)[0][0], " ".join(map(_text, pages[0]))
    largest = max((line[0].size for line in pages[0] if len(_text(line)) > 9), default=0)
    title = plain(" ".join(_text(line) for line in pages[0] if line[0].size == largest > usual))
    doi = re.search(r"\b10\.\d{4,9}/\S+\w", first)
    author = plain(re.split(r"[;,]| and ", str(about.get("Author", "")).replace("\ufeff", ""))[0])
    dated = re.search(r"(?i)(?:published|\u00a9|copyright)\D{0,20}(?:\d{1,2}\D{3,12})?(\d{4})", first)
    return Paper(
        doi=doi and doi[0],
        title=title,
        first_author=author and author.split()[-1],
        year=year_in(dated and dated[1]),
        passages=[*opening(title, None), *_passages(pages, usual, largest if title else 1e9)],
        tables=[table for lines in pages for table in _tables(lines)],
    )


def _lines(page: Any) -> list[list[Cell]]:
    """In the order in which they were set, which keeps two columns apart. A wide gap starts a new cell."""
    lines: list[list[Cell]] = []
    for word in page.extract_words(use_text_flow=True, x_tolerance_ratio=0.15):
        cell = Cell(word["text"], word["x0"], word["x1"], word["top"], round(word["height"], 1))
        last = lines[-1][-1] if lines else None
        if not last or abs(cell.top - last.top) > 0.7 * last.size or cell.left < last.left:
            lines.append([cell])
        elif cell.left - last.right > 1.1 * last.size:
            lines[-1].append(cell)
        else:
            lines[-1][-1] = Cell(f"{last.text} {cell.text}", last.left, cell.right, last.top, last.size)
    page.close()
    return lines


def _text(line: Sequence[Cell]) -> str:
    return " ".join(cell.text for cell in line)


def _passages(pages: Sequence[list[list[Cell]]], usual: float, title_size: float) -> Iterator[Passage]:
    """Tables, notes and running heads are set smaller than the text. The references end it."""
    heading, kept = "", []
    for line in (line for lines in pages for line in lines):
        if found := _HEADING.fullmatch(_text(line)):
            heading = found[1].capitalize()
        elif 0.93 * usual <= line[0].size < title_size and len(line) < 3:
            kept.append(((heading, line[0].size), _text(line)))
    for (heading, _), group in groupby(takewhile(lambda e: e[0][0] != "References", kept), lambda entry: entry[0]):
        text = "\n".join(text for _, text in group)
        # A hyphen at a line's end stays only if the paper writes the word so elsewhere.
        text = re.sub(r"(\w+)-\n(\w+)", lambda m, t=text: f"{m[1]}{'-' * (f'{m[1]}-{m[2]}' in t)}{m[2]}", text)  # type: ignore[misc]
        if len(text) > 60 and (whole := plain(text)):
            is_abstract = heading in ("", "Abstract")
            yield from opening(None, whole) if is_abstract else [Passage(part="body", heading=heading, text=whole)]


def _tables(lines: list[list[Cell]]) -> Iterator[Table]:
    for number, line in enumerate(lines):
        if not (found := _CAPTION.match(_text(line))):
            continue
        rest = lines[number + 1 :]
        caption = _text(line) + (f" {_text(rest.pop(0))}" if rest and len(_text(line)) < 12 else "")
        below = takewhile(lambda other: len(other[0].text) < 75 and not _CAPTION.match(_text(other)), rest)
        cells = [cell for other in below for cell in other if cell.top > line[0].top]
        if rows := _grid(cells):
            headers = next((n for n, row in enumerate(rows) if row[0] and re.match(r"\W?\d", row[1])), 1)
            yield Table(id=f"table-{found[1]}", caption=caption, rows=rows, headers=max(headers, 1))


def _grid(cells: list[Cell]) -> list[list[str]]:
    """Rows by height. The fullest row gives the columns, and each cell goes to the nearest."""
    rows: list[list[Cell]] = []
    for cell in sorted(cells, key=lambda cell: cell.top):
        if not rows or cell.top - rows[-1][0].top > 0.6 * cell.size:
            rows.append([])
        rows[-1].append(cell)
    fullest: list[Cell] = max(rows, key=len, default=[])
    fullest.sort(key=lambda cell: cell.left)
    borders = [(one.right + other.left) / 2 for one, other in pairwise(fullest)]
    grid = [[""] * len(fullest) for _ in rows]
    for texts, row in zip(grid, rows, strict=True):
        for cell in sorted(row, key=lambda cell: cell.left):
            column = sum(border < (cell.left + cell.right) / 2 for border in borders)
            texts[column] = f"{texts[column]} {cell.text}".strip()
    return grid if len(fullest) > 1 else []

"""Finds a paper's table of baseline characteristics, and reads it as arms and labelled rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kgtrace.literature.papers.paper import Paper, Table

NUMBER = r"\d+(?:,\d{3})*(?:[.,\u00b7]\d+)?"
SIZE = re.compile(r"(?i)\bn\s*=\s*(\d+(?:[, ]\d{3})*)")
_CAPTIONS = {
    r"demograph": 3,
    r"characteristic": 2,
    r"baseline|pre-?(test|treatment)": 1,
    r"description of (the )?(sample|part)": 2,
}
_OTHER_TABLES = re.compile(r"(?i)\b(predictors?|correlations?|regression|included studies|excluded|dropouts?)\b")
_SIGNS = (r"\bage\b", r"\b(sex|gender|females?|males?|wom[ae]n|m[ae]n)\b", r"\b(race|ethnic|educat|employ|marital)")
_REVIEW = re.compile(r"(?i)\b(review|meta-?analys[ie]s)\b")
_NO_ARM = re.compile(
    r"(?i)^(p|t|f|df|z|sig\w*)\b|p[- ]?val|\bp$|statistic(?!s)|\btest\b|analys[ie]s\b|difference|\u03c7|chi|effect size"
)
_BARE_SIZE = re.compile(r"\((\d+)\)")
_TOTAL = re.compile(r"(?i)\b(total|overall|all|whole|entire|combined|full sample)\b")
_COUNT_ROW = re.compile(
    r"(?i)^(n|n/n|no\.|number( of (patients|participants|subjects))?|sample size|total n?"
    r"|(patients|participants|subjects),? ?\(?n\)?)( ?\(.*\))?$"
)
STATISTIC = re.compile(r"(?i)\W*(mean|median|m|range|min|sd|n|years|%)(?!\w)(?! (age|\w+ (of|score)))")
_OWN_VARIABLE = re.compile(r"(?i)\b(mean|sd|s\.d|median|scores?|age|duration|bmi|weight|status|history)\b")


@dataclass(frozen=True)
class Row:
    """`section` is the heading that it stands under. `cells` are one for each arm."""

    section: str
    label: str
    cells: tuple[str, ...]

    @property
    def words(self) -> str:
        return f"{self.section} {self.label}".strip()


@dataclass(frozen=True)
class Baseline:
    """`sizes` has each arm's number of people, and is empty where the table does not give them all."""

    sizes: tuple[int, ...]
    rows: tuple[Row, ...]


def number(text: str) -> float:
    return float(re.sub(r"[,\u00b7]", ".", re.sub(r"[, ](?=\d{3}(?!\d))", "", text)))


def is_review(paper: Paper) -> bool:
    return bool(_REVIEW.search(" ".join([*paper.types, paper.title or ""])))


def find_baseline(paper: Paper) -> Table | None:
    """By its caption and by its rows. A review's tables describe other studies."""

    def likeness(table: Table) -> int:
        labels = " ".join([*(cell for row in table.rows for cell in row[:2]), *(c for r in table.rows[:1] for c in r)])
        named = max((weight for words, weight in _CAPTIONS.items() if re.search(words, table.caption, re.I)), default=0)
        signs = sum(bool(re.search(words, labels, re.IGNORECASE)) for words in _SIGNS)
        return min(named, 2 + (not table.rows)) + 2 * min(signs, 2) - 3 * bool(_OTHER_TABLES.search(table.caption))

    best = max(paper.tables, key=likeness, default=None)
    return best if best and likeness(best) >= 3 and not is_review(paper) else None


def read_baseline(table: Table) -> Baseline:
    rows, headers = [row for row in table.rows if any(map(str.strip, row))], table.headers
    headers -= sum(not any(map(str.strip, row)) for row in table.rows[:headers])
    # Some publishers set the first row of figures in the header too.
    headers = next((n for n in range(1, headers) if _is_of_figures(rows[n])), headers)
    while headers < len(rows) and not rows[headers][0].strip() and SIZE.search(" ".join(rows[headers])):
        headers += 1
    body, width = rows[headers:], len(rows[0]) if rows else 0
    labels = next((column for column in range(1, min(width - 1, 3)) if not _is_of_labels(body, column)), None)
    labels = labels or max(min(width - 1, 3), 1)
    arms, sizes = _arms(rows[:headers], range(labels, width))
    read = tuple(_rows(body, labels, arms))
    counted = next((row for row in read if _COUNT_ROW.match(row.label)), None)
    if not sizes and counted and all(re.match(r"\d+\b", cell) for cell in counted.cells):
        sizes = [int(number(re.findall(NUMBER, cell)[0])) for cell in counted.cells]
    return Baseline(tuple(sizes), read)


def _is_of_labels(body: list[tuple[str, ...]], column: int) -> bool:
    filled = [row[column] for row in body if row[column] and row[column] != row[0].strip()]
    return sum(bool(re.match(r"[A-Za-z]", cell)) for cell in filled) >= 0.4 * len(filled)


def _is_of_figures(row: tuple[str, ...]) -> bool:
    return bool(row[0].strip()) and len(row) > 1 and all(re.fullmatch(r"[\d\W]+", cell) for cell in row[1:])


def _arms(header: list[tuple[str, ...]], columns: range) -> tuple[list[int], list[int]]:
    """The columns that together count each person once, and their sizes."""
    names = {c: " ".join(dict.fromkeys(row[c] for row in header if row[c])) for c in columns}
    # An arm's own size stands below that of all arms together.
    sized = {c: found[-1] for c in columns if (found := [*SIZE.finditer(names[c])] or [*_BARE_SIZE.finditer(names[c])])}
    # A heading with a size may span a column of means and one of deviations.
    arms = [c for c in sized if c - 1 not in sized or names[c - 1][: sized[c - 1].end()] != names[c][: sized[c].end()]]
    arms = arms or [c for c in columns if names[c] and not any(_NO_ARM.search(row[c]) for row in header)]
    arms = [c for c in arms if re.search(r"(?i)baseline|\bpre\b", names[c])] or arms
    tops = [header[0][c] for c in arms] if header else []
    if total := [c for c in arms if _TOTAL.search(names[c])]:
        arms = total[:1]
    elif tops and tops[0] and 1 < tops.count(tops[0]) < len(arms) and re.search(r"(?i)group|analysis|set", tops[0]):
        # Such headings divide the same people in several ways.
        arms = arms[: tops.count(tops[0])]
    return arms, [int(number(sized[c][1])) for c in arms] if sized else []


def _rows(body: list[tuple[str, ...]], labels: int, arms: list[int]) -> Iterator[Row]:
    section, is_indented = "", any(row[0].startswith(" ") for row in body)
    for row in body:
        cells, label = tuple(row[c] for c in arms), row[labels - 1].strip()
        if not any(re.search(r"\d", cell) and cell != row[0].strip() for cell in cells):
            section = row[0].strip() or section
            continue
        if labels > 1 and row[0].strip():
            section, label = (row[0].strip(), label) if label and label != row[0].strip() else ("", row[0].strip())
        elif labels == 1 and not row[0].startswith(" "):
            is_statistic = STATISTIC.match(label)
            section = "" if is_indented or (_OWN_VARIABLE.search(label) and not is_statistic) else section
        yield Row(section, label, cells)
        if is_indented and labels == 1 and not row[0].startswith(" "):
            section = label

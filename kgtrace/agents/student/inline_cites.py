"""Citations inside a student's sentence, each just before the name of what it cites: `She has [C4 P1] asthma.`

The prompt has the same order, `C4 P1 asthma`. So a small model copies the name after the id, and need not recall it.
"""

import re
from collections.abc import Sequence

from kgtrace.linking.words import Stems, stems
from kgtrace.schema import CodeEvidence, Evidence, PathEvidence

_CITES = re.compile(r" ?\[((?:[CAP]\d+ ?)+)\]")
_WORD = re.compile(r"[^\s,.;:()]+")
_ARTICLE = re.compile(r"(?i)\b(?:an?|the) $")
_SAYS_LITTLE = stems("other unspecified without not elsewhere classified specified body system abnormal condition")


def with_cites(text: str, cites: Sequence[str], evidence: Evidence) -> str:
    """A path goes with its code. An id whose name is not found stands at the end."""
    known, words = evidence.by_id(), [(word.start(), _roots(word[0])) for word in _WORD.finditer(text)]
    items = [known[cite] for cite in cites if cite in known]
    places: dict[int, list[str]] = {}
    for code in (item for item in items if isinstance(item, CodeEvidence)):
        paths = [item for item in items if isinstance(item, PathEvidence) and item.nodes[0] in code.nodes]
        names = [_roots(name) for name in (code.title or "", *(node.name for node in code.nodes))]
        if (start := _start_of(names, words)) is not None:
            article = _ARTICLE.search(text[:start])
            places.setdefault(article.start() if article else start, []).extend([code.id, *(path.id for path in paths)])
    placed = {cite for some in places.values() for cite in some}
    for start in sorted(places, reverse=True):
        text = f"{text[:start]}[{' '.join(dict.fromkeys(places[start]))}] {text[start:]}"
    rest = [cite for cite in cites if cite not in placed]
    return f"{text} [{' '.join(rest)}]" if rest else text


def without_cites(text: str) -> tuple[str, list[str]]:
    return _CITES.sub("", text).strip(), [cite for some in _CITES.findall(text) for cite in some.split()]


def _roots(text: str) -> Stems:
    """So that "lipid" is found in "lipidemias"."""
    return frozenset(word[:5] for word in stems(text) - _SAYS_LITTLE)


def _start_of(names: Sequence[Stems], words: Sequence[tuple[int, Stems]]) -> int | None:
    """Of the first run of words that holds the most of a name."""

    def held(first: int, name: Stems) -> int:
        found: set[str] = set()
        for _, word in words[first : first + 6]:
            if word.isdisjoint(name) and (word or not found):
                break
            found |= word & name
        return len(found)

    scores = [max(held(first, name) for name in names) for first in range(len(words))]
    return words[scores.index(max(scores))][0] if any(scores) else None

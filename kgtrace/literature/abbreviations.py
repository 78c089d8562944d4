"""Short forms that a text defines, as in "major depressive disorder (MDD)", after Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator, Sequence

from kgtrace.literature.sentences import Sentence, key_of

_BRACKETED = re.compile(r"[(\[] ?([^\W_](?:[^\W_]| ?[-/&] ?){1,11}?) ?(?:[)\];,])")


def definitions(text: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The characters of each short form, and of its long form."""
    for found in _BRACKETED.finditer(text):
        letters = [letter for letter in found[1].lower() if letter.isalnum()]
        before = text[: found.start()].rstrip()
        start = _start_of_long_form(letters, before) if len(letters) > 1 and letters[0].isalpha() else None
        if start is not None:
            long = before[start:]
            is_short = len(re.findall(r"[^\W_]+", long)) <= min(len(letters) + 5, 2 * len(letters))
            if is_short and len(long) > len(letters) + 2 and not re.search(r"[;:()\[\]]", long):
                yield found.span(1), (start, len(before))


def _start_of_long_form(letters: list[str], before: str) -> int | None:
    """Each letter is sought from the right. The first must start a word."""
    place = len(before)
    for number, letter in reversed(list(enumerate(letters))):
        place -= 1
        while place >= 0 and (
            before[place].lower() != letter or (number == 0 and place > 0 and before[place - 1].isalnum())
        ):
            place -= 1
        if place < 0:
            return None
    return place


def long_forms(document: Sequence[Sentence]) -> dict[str, str]:
    """By the key of the short form. An extractor's own relations count for those that the rule does not find."""
    found: dict[str, str] = {}
    for sentence in document:
        for short, long in definitions(sentence.text):
            found.setdefault(key_of(sentence.text[slice(*short)]), sentence.text[slice(*long)])
    for sentence in document:
        for relation in sentence.relations:
            head, tail = (sentence.name(sentence.entities[end]) for end in (relation.head, relation.tail))
            if relation.type == "abbreviation_for" and 2 * len(head) < len(tail) and len(head) <= 12:
                found.setdefault(key_of(head), tail)
    return found

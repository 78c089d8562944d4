"""Finds the diseases, patients and citations in a question, and masks them for the intent classifier."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kgtrace.evidence.mentions import is_generic
from kgtrace.linking.everyday_names import SAME
from kgtrace.linking.words import stems
from kgtrace.tools.resources import ChatResources

NAME, PATIENT, CITATION, AGE = "X", "ID", "CITE", "AGE"
_TOKEN = re.compile(r"[^\W_]+(?:[-./_:][^\W_]+)*|[,?;:.+]")
_GREETINGS = r"hi|hey|hello|(good )?(morning|afternoon|evening)|wait|hmm*|ok(ay)?|quick question"
_SPELLED = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in {
        r"\bcan['\u2019]?t\b": "can not",
        r"\bwon['\u2019]t\b": "will not",
        r"\b(is|was|were|are|do|does|did|has|had|have|would|should|could)n['\u2019]?t\b": r"\1 not",
        r"\bhow['\u2019]?s about\b": "how about",
        r"\b(he|she)['\u2019]?s got\b": r"\1 has got",
        r"\b(what|who|where|how|that|there|it|he|she)['\u2019]s\b|\b(what|who|where|how)s\b": r"\1\2 is",
        r"['\u2019](s|d|ll|ve|re|m)\b": "",
        r"\bw/o\b": "without",
        r"\bw/": "with ",
        r"\bh/o\b|\bhx\b": "history",
        r"&": " and ",
        r"->|<->|\u2192": " to ",
        r"\bpts\b": "patients",
        r"\bpt\b": "patient",
        r"\bdxs?\b": "diagnoses",
        r"\bsx\b": "symptoms",
        rf"^\W*({_GREETINGS})[,!.:]+ (?=\w+ \w)": "",
        r"\bgonna\b": "going to",
        r"\bwanna\b": "want to",
        r"\bprob\b": "probability",
        r"\bkg\b": "graph",
        r"\b(vs|versus)\b\.?": "compared with",
        r"\bp\((.+?)\)": r"probability of \1",
    }.items()
]
_AGE = re.compile(
    r"(?i)\b(?:(\d{1,3})[- ]?(?:years?[- ]old|yrs?[- ]old|y/?o|y\.o\.?)|aged? (\d{1,3})"
    r"|(\d\d)(?= ?[mf]\b))(?: ?([mf])\b)?"
)
_SEXES = {"female": r"woman|female|lady|girl", "male": r"man|male|gentleman|boy"}
_LONGEST_NAME = 7
_PAIRS = [name for name in dict.fromkeys([*SAME, *SAME.values()]) if name.count(" ") == 1]
# A code's title may read so, but in a question these words say what is asked.
_NO_NAME = re.compile(r"(?:complications?|sequelae?|symptoms?|history|causes?) of |(?:drug )?allerg(?:y|ies)$")
# No name runs across these, or "diabetes to kidney disease" would be diabetic kidney disease.
_JOINS = frozenset(
    ["and", "or", "with", "for", "is", "to", "as", "if", "in", "on", "at", "by", "from", "the", "due", "an"]
)
_BEFORE_AN_ID = frozenset(["patient", "id", "subject", "person", "open", "select", "load"])

_BEFORE_A_COUNT = frozenset(["top", "first", "about", "all", "those", "these"])


@dataclass(frozen=True)
class ParsedQuestion:
    """`words` has `X` for each of `names`, in order. `strange` are words that neither we nor the graph know."""

    words: tuple[str, ...]
    names: tuple[str, ...]
    patient: str | None
    citation: str | None
    age: int | None
    sex: str | None
    strange: tuple[str, ...]

    @property
    def masked(self) -> str:
        return " ".join(self.words)

    def around(self) -> Iterator[tuple[str, str, str]]:
        """Each name, with the words since the one before it and up to the one after."""
        parts = [part.strip() for part in f" {self.masked} ".replace(f" {NAME} ", f" {NAME}  ").split(f" {NAME} ")]
        parts += [""] * (len(self.names) + 1 - len(parts))
        return zip(self.names, parts, parts[1:], strict=False)


def plain_words(text: str) -> list[str]:
    for pattern, plain in _SPELLED:
        text = pattern.sub(plain, text)
    return _TOKEN.findall(text)


def _as_everyday_names(words: list[str]) -> list[str]:
    """Corrects a typo that is itself a word, as in "hart attack", by matching pairs of words."""
    for start in range(len(words) - 1):
        pair = " ".join(words[start : start + 2])
        if len(pair) > 9 and (near := process.extractOne(pair, _PAIRS, scorer=OSA.distance, score_cutoff=1)):
            words[start : start + 2] = near[0].split()
    return words


class Reader:
    """`asking` are the words that questions are made of, and `english` others that are no misspelling."""

    def __init__(self, resources: ChatResources, asking: Sequence[str], english: Collection[str]) -> None:
        self._resources, self._diseases, self._asking, self._english = resources, resources.diseases, asking, english
        self._is_asking = frozenset(asking)
        self._whole_names = {target.name.lower() for target in resources.targets}

    def read(self, question: str) -> ParsedQuestion:
        aged = _AGE.search(question)
        sex = next((sex for sex, words in _SEXES.items() if re.search(rf"(?i)\b({words})\b", question)), None)
        if aged and aged[4]:
            sex = "female" if aged[4].lower() == "f" else "male"
        typed = plain_words(_AGE.sub(f" {AGE} ", question))
        words = _as_everyday_names([word if word == AGE else self._corrected(word.lower()) for word in typed])
        masked: list[str] = []
        names, patient, citation, start = [], None, None, 0
        while start < len(words):
            word, length = words[start], 1
            if self._is_patient(typed[start], masked):
                patient, word = typed[start], PATIENT
            elif re.fullmatch(r"[capr][1-9]\d?", word) and (len(word) == 2 or not self._diseases.code_in(word)):
                citation, word = word.upper(), CITATION
            elif self._is_code(word, masked):
                names.append(typed[start])
                word = NAME
            elif length := self._name_length(words[start : start + _LONGEST_NAME]):
                names.append(" ".join(words[start : start + length]))
                word = NAME
            masked.append(word)
            start += length or 1
        strange = tuple(word for word in masked if word.islower() and word not in self._is_asking)
        age = int(aged[1] or aged[2] or aged[3]) if aged else None
        return ParsedQuestion(tuple(masked), tuple(names), patient, citation, age, sex, strange)

    def _is_patient(self, word: str, before: list[str]) -> bool:
        """A bare number or a code may be an id as well, so it needs a word such as "patient" before it."""
        if not any(map(str.isdigit, word)):
            return bool(
                before[-1:] == ["patient"] and word.lower() not in self._known and self._resources.has_patient(word)
            )
        could_be_other = word.isdigit() or self._diseases.code_in(word) or word.lower() in SAME
        if _BEFORE_AN_ID.intersection(before[-1:]) or before[-2:] in (["patient", "is"], ["patient", "number"]):
            return self._resources.has_patient(word) or word.isdigit() or not could_be_other
        return (
            self._resources.has_patient(word)
            and not (word.isdigit() and len(word) < 4)
            and not self._diseases.code_in(word)
        ) or bool(re.fullmatch(r"[A-Za-z]{4,}[-_]\d{3,}", word))

    def _is_code(self, word: str, before: list[str]) -> bool:
        """A bare number is a count, unless the cohort is in ICD-9 or the question speaks of codes."""
        could_be = "icd9" in self._diseases.systems or any(w.startswith(("code", "icd")) for w in before)
        is_count = word.isdigit() and not (could_be and _BEFORE_A_COUNT.isdisjoint(before[-1:]))
        return word not in SAME and not is_count and self._diseases.code_in(word) is not None

    def _name_length(self, words: list[str]) -> int:
        for length in range(len(words), 0, -1):
            some, text = words[:length], " ".join(words[:length])
            if text in SAME or text in self._whole_names:
                return length
            is_phrase = all(word[0].isalnum() and word not in _JOINS and word != AGE for word in some)
            is_trimmed = (
                stems(some[0]) and some[-1] not in ("of", "a") and not (length == 1 and text in self._is_asking)
            )
            is_asking = is_generic(text) or _NO_NAME.match(text)
            if is_phrase and is_trimmed and not is_asking and self._diseases.names_one(text):
                return length
        return 0

    @cached_property
    def _known(self) -> dict[str, None]:
        return dict.fromkeys([*self._asking, *self._diseases.words])

    def _corrected(self, word: str) -> str:
        """Only unknown words are corrected: "hypotension" is not a typo for "hypertension"."""
        if len(word) < 3 or not word.isalpha() or word in self._known or word in self._english:
            return word
        if (stem := re.sub(r"(?<=\w{4})(ing|ed)$", "", word)) != word and {stem, f"{stem}e"} & self._is_asking:
            return word
        near = process.extract(word, list(self._known), scorer=OSA.distance, score_cutoff=1 + (len(word) > 6), limit=8)
        # A short word is one edit away from many others, so only swapped letters or one left out count.
        fitting = [found for found, _, _ in near if len(word) > 4 or set(word) <= set(found)]
        return str(next((found for found in fitting if found[0] == word[0] or sorted(found) == sorted(word)), word))

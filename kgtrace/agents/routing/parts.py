"""Cuts a question into parts: names, amounts, and words with a known role. What is left is `unknown`."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import yaml
from rapidfuzz import process
from rapidfuzz.distance import OSA

from kgtrace.agents.routing.amounts import read_amount
from kgtrace.cohort.codes import titles
from kgtrace.cohort.target_names import find_key
from kgtrace.evidence.mentions import is_generic
from kgtrace.linking.everyday_names import SAME
from kgtrace.linking.words import stems
from kgtrace.tools.concepts import concept_named, concepts, tests_by_name, tests_named
from kgtrace.tools.glossary import glossary
from kgtrace.tools.resources import ChatResources

_LONGEST = 8
_OTHER_TAGS = (
    *("name", "words", "test", "term", "id", "citation", "sexes", "of_sex", "comma", "stop", "unknown"),
    *("period", "month", "horizon", "aged", "age_range", "age_shift", "min_visits", "nth", "number"),
)
_TOKEN = re.compile(r"[^\W_]+(?:[-./_:][^\W_]+)*|[,?;:.+%#!]")
_SPELLED = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in {
        r"\bcan['\u2019]?t\b": "can not",
        r"\bwon['\u2019]t\b": "will not",
        r"\b(is|was|were|are|do|does|did|has|had|have|would|should|could)n['\u2019]?t\b": r"\1 not",
        r"\b(he|she)['\u2019]?s (got|had|been)\b": r"\1 has \2",
        r"\b(what|who|where|how|that|there|it|he|she|when)['\u2019]s\b|\b(what|who|where|how)s\b": r"\1\2 is",
        r"\blet['\u2019]?s\b": "let us",
        r"['\u2019](s|d|ll|ve|re|m)\b": "",
        r"\bw/o\b": "without",
        r"\bw/d\b": "withdrawal",
        r"\bw/|\bw ": "with ",
        r"\badm(s?)\b": r"admission\1",
        r"^y\W*$": "why",
        r"^# ?(?=[a-z])|\bno\. of\b": "how many ",
        r"[- ]related(?= (diagnos|condition|problem|code|issue|illness|disease))": "",
        r"\b(h/o|hx|s/p)\b": "history",
        r"\by[/.]o\b\.?": "yo",
        r"\bf/u\b": "follow up",
        r"&": " and ",
        r"->|<->|\u2192": " link ",
        r">=|\u2265": " at least ",
        r">": " over ",
        r"<": " under ",
        r"=": " is ",
        r"\bpts\b": "patients",
        r"(?<!and )\bpt\b(?!/| and)": "patient",
        r"\bdxs?\b": "diagnoses",
        r"\bsx\b": "symptoms",
        r"\bprob\b": "probability",
        r"\b(vs|no(?=\. ?\d)|c(?=\. ?diff))\.": r"\1 ",
        r"\b(\d+)(yrs?|yo|y|mo|m(?=o)|kg|mmhg)(?=[mf]?\b)": r"\1 \2",
        r"(?<![\d-])(\d\d)-(\d\d)\b(?!-)": r"\1 to \2",
        r"(?<=[a-z] )ca\b(?<!last ca)(?<!her ca)(?<!his ca)(?! level)": "cancer",
        r"\b(ckd|hf|chf|heart failure|diabetes) (?=(systolic or|type 1 or|stage))": r"\1 , ",
        r"\b(?:bp|blood pressure)( was| were| is| of| at| to)? (\d{2,3})/(\d{2,3})\b": r"sbp \2 and dbp \3",
        r"\bbroken? (?:her|his|a) hip\b": "had hip fracture",
        r"^is (s?he) (?=type 1 or)": r"does \1 have diabetes , ",
        r"\btmax\b": "max temp",
        r"\bresp\b": "respiratory",
        r"\bhep(?:atitis)? ([abc]) (or|and) ([abc])\b": r"hepatitis \1 \2 hepatitis \3",
        r"\bdiabetics\b": "patients with diabetes",
        r"\b(hypertensive|asthmatic|smoker)s\b": r"patients with \1",
    }.items()
]
_SEXES = {"women": "female", "females": "female", "ladies": "female", "men": "male", "males": "male"}
_SEX = {"female": "female", "woman": "female", "lady": "female", "male": "male", "man": "male", "gentleman": "male"}
# No name runs across these, or "diabetes to kidney disease" would be diabetic kidney disease.
_JOINS = frozenset("and or with for is to as if in on at by from the due an a not no".split())  # noqa: SIM905
_BEFORE_AN_ID = re.compile(r"(?:patient(?: is| number| #)?|id|subject|person|open|select|load|switch to|go to)$")


@dataclass(frozen=True)
class Part:
    """A `name` is of a condition, drug or procedure, and `words` stand in a title of the patient's record."""

    tag: str
    text: str
    value: Any = None


@cache
def _roles() -> dict[str, re.Pattern[str]]:
    listed = yaml.safe_load(Path(__file__).with_name("words.yaml").read_text("utf-8"))
    return {tag: re.compile(pattern.replace("\n", "")) for tag, pattern in listed.items()}


@cache
def tags_in(tags: str) -> frozenset[str]:
    found = frozenset(tags.split())
    assert found <= {*_roles(), *_OTHER_TAGS}, tags
    return found


@lru_cache(maxsize=1 << 14)
def role_of(phrase: str) -> str | None:
    return next((tag for tag, pattern in _roles().items() if pattern.fullmatch(phrase)), None)


class Reader:
    def __init__(self, resources: ChatResources) -> None:
        self._resources, self._diseases = resources, resources.diseases
        self._target_names = {target.name.lower() for target in resources.targets}

    def read(self, question: str) -> tuple[list[Part], dict[str, str]]:
        """The parts, and the words that were taken for misspelt ones."""
        words = self._words(question)
        parts = self._parts(words)
        unknown = {part.text for part in parts if part.tag == "unknown"}
        mended = {word: meant for word in unknown if (meant := self._corrected(word))}
        return self._parts([mended.get(word, word) for word in words]) if mended else parts, mended

    def _words(self, question: str) -> list[str]:
        for pattern, plain in _SPELLED:
            question = pattern.sub(plain, question)
        words = []
        for token in _TOKEN.findall(question):
            if self._resources.has_patient(token) and not token.isalpha():
                words.append(token)
            else:
                token = re.sub(r"(?<=\D)/|/(?=\D)", " and ", token.lower())
                words += re.sub(r"[-_](?=[a-z])|(?<=[a-z]{2})[.:](?=[a-z]{2})", " ", token).split()
        return words

    def _parts(self, words: list[str]) -> list[Part]:
        parts, start = list[Part](), 0
        while start < len(words):
            before = " ".join(words[max(start - 2, 0) : start])
            spans = (words[start : start + length] for length in range(min(_LONGEST, len(words) - start), 0, -1))
            found = next(filter(None, (self._part(span, before) for span in spans)), Part("unknown", words[start]))
            parts.append(found)
            start += found.text.count(" ") + 1
        return parts

    def _part(self, words: list[str], before: str) -> Part | None:
        text = " ".join(words)
        if len(words) == 1 and (part := self._of_one_word(text, before)):
            return part
        if amount := read_amount(text):
            return Part(amount[0], text, amount[1])
        if not all(word[0].isalnum() for word in words):
            return None
        if role := role_of(text):
            return Part(role, text)
        if tests_named(text):
            return Part("test", text)
        if text in glossary() and not all(role_of(word) or word in ("year", "1") for word in words):
            return Part("term", text)
        if text.endswith("s") and not self._is_name(words) and self._is_name([*words[:-1], words[-1][:-1] or "s"]):
            return Part("name", text[:-1])
        return Part("name", text) if self._is_name(words) else None

    def _of_one_word(self, word: str, before: str) -> Part | None:
        if not word[0].isalnum():
            return Part({",": "comma", "+": "and", "%": "risk", "#": "filler"}.get(word, "stop"), word)
        if word in _SEXES or word in _SEX:
            return Part("sexes" if word in _SEXES else "of_sex", word, (_SEXES | _SEX)[word])
        if self._is_patient(word, before):
            return Part("id", word)
        if re.fullmatch(r"[capr][1-9]\d?", word) and (len(word) == 2 or not self._diseases.code_in(word)):
            return Part("citation", word, word.upper())
        # A number is a value or a count, unless it is written as an ICD-9 code that the cohort has.
        is_number = re.fullmatch(r"[\d.]+", word) and not (
            re.search(r"\b(codes?|icd\S*)\b(?! in)", before)
            or ("icd9" in self._diseases.systems and re.match(r"\d{3}\.", word))
        )
        is_code = not (is_number or word in SAME or tests_named(word)) and self._diseases.code_in(word)
        return Part("name", word.upper(), "code") if is_code else None

    def _is_patient(self, word: str, before: str) -> bool:
        """A short number or a code may be an id as well, so it needs a word such as "patient" before it."""
        has, is_led = self._resources.has_patient(word), _BEFORE_AN_ID.search(before)
        if not any(map(str.isdigit, word)):
            return bool(has and is_led and not role_of(word))
        could_be_other = (word.isdigit() and len(word) < 5) or self._diseases.code_in(word) or read_amount(word)
        if is_led and (has or word.isdigit()) and not (before.endswith(" is") and not has and len(word) < 3):
            return True
        is_like_an_id = re.fullmatch(r"[a-z]{4,}[-_]\d{3,}|\d{7,}", word)
        return bool(is_like_an_id or (has and not could_be_other) or (has and word.isdigit() and len(word) > 4))

    def _is_name(self, words: list[str]) -> bool:
        text = " ".join(words)
        if text in SAME or text in self._target_names or concept_named(text):
            return True
        if (
            words[0] in _JOINS
            or words[-1] in _JOINS - {"a"}
            or words[-1].isdigit()
            or role_of(words[0]) in ("have", "filler")
        ):
            return bool(
                words[-1].isdigit()
                and len(words) > 2
                and words[-2] in ("type", "stage")
                and self._diseases.names_one(text)
            )
        if find_key(text):
            return True
        is_plain = _JOINS.isdisjoint(words[:-1]) and stems(words[0]) and not is_generic(text)
        # "Diabetes risk" and "sepsis again" are no titles, though stems might make them look so.
        has_role = role_of(words[0]) not in (None, "abnormal", "highest") or role_of(words[-1]) not in (
            None,
            "diagnoses",
        )
        # A stem drops a word's ending, so a misspelt word could pass for another disease's name.
        is_spelt = (not word.isalpha() or word in self._known or self._is_in_titles(word) for word in words)
        return bool(is_plain and not has_role and self._diseases.names_one(text) and all(is_spelt))

    @cached_property
    def _known(self) -> dict[str, None]:
        asking = re.findall(
            r"[a-z]{3,}", " ".join([*(p.pattern for p in _roles().values()), *tests_by_name(), *concepts()])
        )
        return dict.fromkeys([*asking, *self._diseases.words])

    def is_everyday(self, word: str) -> bool:
        return word in self._resources.context.vectors.whole_words and word not in self._words_of_illnesses

    @cached_property
    def _words_of_illnesses(self) -> set[str]:
        """Of ICD-9's short titles, without the external causes, which hold much everyday English."""
        own = (title for code, title in titles("icd9").items() if code < "8" and len(code) < 5)
        return set(re.findall(r"[a-z]+", " ".join(own).lower()))

    def _is_in_titles(self, word: str) -> bool:
        """In the British spelling too."""
        return not self._words_of_titles.isdisjoint([word, word.removesuffix("s"), re.sub("[ao]e", "e", word)])

    @cached_property
    def _words_of_titles(self) -> set[str]:
        return set(re.findall(r"[a-z]+", " ".join([*titles("icd9").values(), *titles("icd10").values()]).lower()))

    def _corrected(self, word: str) -> str | None:
        """A word of English, of ICD's titles or of the graph is spelt right: "hypotension" is no "hypertension"."""
        context = self._resources.context
        if len(word) < 4 or not word.isalpha() or word in self._known or word in context.vectors.whole_words:
            return None
        if self._is_in_titles(word):
            return None
        candidates, most = [*self._known, *context.vectors.whole_words], 1 + (len(word) > 8)
        found = process.extract(word, candidates, scorer=OSA.distance, score_cutoff=most, limit=40)
        near = [
            (meant, edits) for meant, edits, at in found if role_of(meant) or (at < len(self._known) and len(meant) > 3)
        ]
        fitting = [meant for meant, edits in near if edits == near[0][1] and _may_be_typed_as(meant, word, edits)]
        # Of two words that are equally near, neither is taken, unless they are forms of one.
        start = min(fitting, key=len, default="")
        return (
            fitting[0]
            if fitting and all(meant.startswith(start[: max(len(start) - 2, 4)]) for meant in fitting)
            else None
        )


def _may_be_typed_as(meant: str, typed: str, edits: int) -> bool:
    """A short word is one edit away from many others, so there only swapped letters or one left out count."""
    same = 1 if edits == 1 else 5 if typed.startswith("hyp") else 3
    starts_alike = meant[:same] == typed[:same] or sorted(meant) == sorted(typed)
    return starts_alike and (len(typed) > 5 or set(typed) <= set(meant))

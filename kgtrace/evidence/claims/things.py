"""Finds the conditions, drugs, tests and genes that a sentence names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Literal

from kgtrace.cohort.codes import title_of
from kgtrace.cohort.equivalents import images_of
from kgtrace.cohort.lab_tests import lab_tests
from kgtrace.epidemiology.knowledge import epidemiology_of
from kgtrace.evidence.mentions import WORD, is_generic, name_length
from kgtrace.graph.store import atlas
from kgtrace.linking.everyday_names import SAME
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.terms import Terms, read
from kgtrace.linking.titles import tidy
from kgtrace.linking.words import Stems, stem, stems
from kgtrace.schema import Coding


def terms_of(text: str) -> Terms:
    return read(text).terms


Kind = Literal["condition", "drug", "test", "gene", "title"]
# The endings of generic names, by which a drug is known that no graph at hand lists.
_DRUG = re.compile(
    r"(?i)\w{2,}(?:pril|sartan|olol|vedilol|statin|dipine|prazole|tidine|mycin|cillin|floxacin|cycline|conazole|parin"
    r"|xaban|gatran|gliflozin|gliptin|glutide|glitazone|formin|semide|thiazide|tisone|nisone|solone|methasone|oxetine"
    r"|alopram|azepam|azolam|apine|peridol|peridone|triptyline|coxib|codone|morphone|dronate|[iuo]mab|tinib|ovir"
    r"|trozole|triptan|profen|platin|rubicin|taxel|terol|tropium|lukast|darone|fibrate)"
    r"|cef\w{4,}|anticoagulants?|statins?|(?:cortico)?steroids?|opioids|nsaids?"
)
# PrimeKG lists these among its drugs.
_NO_DRUGS = re.compile(r"(?i)water|oxygen|alcohol|nicotine|tobacco|cholesterol|protein|urea|air|blood|serum|salt|sugar")
# After such words, one that ends like a drug and is in no title of ICD is a drug too.
_TAKEN = re.compile(
    r"(?i)\b(?:tak(?:es|ing)|took|on|receiv\w+|given|prescribed|started|treated with|uses|his|her)(?: \w+,)*"
    r"(?: \w+ and| and)? $"
)
_LIKE_A_DRUG = re.compile(
    r"(?!routine|baseline|medicin|moderate|accurate|separate|someone)[a-z]{5,}(?:ate|ole|ine|ide|ol|in|one|am|ium"
    r"|ib|ix)"
)
_LIKE_AN_ILLNESS = re.compile(
    r"(?i)(?!diagnosis|prognosis)[a-z]{3,}(?:itis|osis|a?emia|opathy|algia|penia|uria|plegia|iasis|ampsia)"
)
_GENE = re.compile(r"[A-Z][A-Z0-9]{2,}(?:-[A-Z0-9]+\b)?(?=$|-[a-z]{3})")
_SHORTHAND = re.compile(r"COVID.*|ICD.*|LOINC|MEPS|USA|ICU|ACE|ECG|EKG|III|CT|ENT|GI|MRI|HIV|[A-Z]\d{1,4}[A-Z]?")
# Everyday words that a graph or ICD also has as the name of a condition.
_PLAIN = frozenset(
    map(
        stems,
        [
            "pad",
            "pe",
            "falls",
            "ache",
            "tension",
            "alcohol",
            "drinking",
            "infarct",
            "confusion",
            "aging",
            "exposure",
            "hand",
            "period",
            "coronary arteries",
            "weight",
        ],
    )
)
# The ICD-10 codes that a name such as "joint disease" stands for.
_ORGANS = {
    terms_of(organ): tuple(prefixes.split())
    for organs, prefixes in {
        "heart": "I0 I11 I13 I2 I3 I4 I5 Q2 Z95",
        "kidney": "N0 N1 N2 I12 I13 Q6 E102 E112",
        "liver": "K7 B15 B16 B17 B18 B19 C22",
        "lung airway": "J1 J2 J4 J6 J7 J8 J9 C34 I26 I27",
        "joint": "M0 M1 M2 M7",
        "thyroid": "E0 C73",
        "lipid": "E78",
        "mood": "F3",
    }.items()
    for organ in organs.split()
}
_ILLNESS = re.compile(r" (?:disease|disorder)s?\b")
_LONGEST = 7


@cache
def _listed_drugs() -> list[str]:
    return Path(__file__).with_name("drugs.txt").read_text("utf-8").split()


def is_drug_name(word: str) -> bool:
    """By its ending, or by the list of usual drugs."""
    return bool(_DRUG.fullmatch(word)) or word in _listed_drugs()


@dataclass(frozen=True)
class Thing:
    """`names` are the ways to name it, and `prefixes` its ICD-10 codes. A `general` one is like "eye disease"."""

    text: str
    kind: Kind
    start: int
    end: int
    names: tuple[Terms, ...]
    prefixes: tuple[str, ...] = ()
    general: bool = False


class Things:
    """It knows the names in the graph, the atlas, ICD and the list of tests, and the everyday ones."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._epidemiology = lexicon, epidemiology_of(atlas())
        self._atlas = lexicon if lexicon.graph.is_atlas else Lexicon(atlas())
        self.in_sentence = lru_cache(maxsize=1 << 12)(lambda sentence: tuple(self._find(sentence)))
        self.names_of_code = lru_cache(maxsize=1 << 14)(self._names_of_code)

    def _find(self, sentence: str) -> Iterator[Thing]:
        words, place = list(WORD.finditer(sentence)), 0
        while place < len(words):
            next_words = words[place : place + _LONGEST]
            lengths: dict[Kind, int] = {
                "test": self._longest(sentence, next_words, self._tests),
                "condition": name_length(sentence, next_words, self._is_condition)
                or bool(_LIKE_AN_ILLNESS.fullmatch(words[place][0])),
                "drug": self._longest(sentence, next_words, self._drugs) or self._is_drug(words[place]),
                "gene": self._is_gene(words[place][0]),
            }
            kind = max(lengths, key=lengths.__getitem__)
            if length := lengths[kind]:
                start, end = words[place].start(), words[place + length - 1].end()
                tail = _ILLNESS.match(sentence, end) if kind == "condition" else None
                yield self._thing(sentence[start:end], kind, start, tail.end() if tail else end)
                place += bool(tail)
            place += length or 1

    def _longest(self, sentence: str, words: list[re.Match[str]], known: dict[str, list[str]]) -> int:
        texts = (sentence[words[0].start() : word.end()].lower() for word in words)
        return max((length for length, text in enumerate(texts, 1) if text in known), default=0)

    def _is_condition(self, text: str) -> bool:
        text = re.sub(r"(?i)^(?:advanced|severe|mild) ", "", text)
        is_known = text.lower() in SAME or self._atlas.names_one(text) or self._lexicon.names_one(text)
        return is_known and not is_generic(text) and stems(text) not in _PLAIN and "screening" not in text.lower()

    def _is_drug(self, word: re.Match[str]) -> bool:
        name, _, use = word[0].partition("-")
        is_taken = use == "treated" or _TAKEN.search(word.string[: word.start()])
        is_new = _LIKE_A_DRUG.fullmatch(name) and is_taken and stem(name) not in self._lexicon.words_of_titles
        return bool(is_new or _DRUG.fullmatch(name) or (use and name.lower() in self._drugs))

    def _is_gene(self, word: str) -> bool:
        """Any symbol in capitals that is no everyday shorthand."""
        symbol = _GENE.match(word)
        if not symbol or _SHORTHAND.fullmatch(symbol[0]):
            return False
        return symbol[0].lower() not in SAME and symbol[0].lower() not in self._tests

    def _thing(self, text: str, kind: Kind, start: int, end: int) -> Thing:
        if kind == "gene" or (kind == "drug" and text.lower() not in self._drugs):
            return Thing(symbol := re.sub(r"-[a-z].*", "", text), kind, start, end, (terms_of(symbol),))
        if kind != "condition":
            others = (self._tests if kind == "test" else self._drugs).get(text.lower(), [])
            return Thing(text, kind, start, end, tuple(map(terms_of, (text, *others))))
        names = list(dict.fromkeys([tidy(re.sub(r"(?i)^advanced ", "", text)), SAME.get(text.lower(), text)]))
        known = [found for name in names for found in self._conditions.get(stems(name), ())]
        names += [name for own, _ in known for name in own]
        titled = (code for name in names[:2] for code in self._lexicon.codes_named(name))
        prefixes = [*(p for _, own in known for p in own), *(p for code in titled for p in images_of(code))]
        general = read(text).general and len(read(text).core) == 1 and read(text).core == read(text).terms
        # Parkinson's disease is one illness.
        general = general and (terms_of(text) in _ORGANS or not (known or "'" in text))
        prefixes += _ORGANS.get(terms_of(text), ()) if general else ()
        return Thing(text, kind, start, end, tuple(map(terms_of, names)), tuple(prefixes), general)

    def _names_of_code(self, system: Coding, code: str) -> list[str]:
        """Of the atlas's conditions that a code is, and of its ICD category."""
        nodes = self._epidemiology.nodes_of((system, code)) if system.startswith("icd") else []
        names = [name for node in nodes for name in self.synonyms(node.name)]
        return [*names, *filter(None, [title_of(system, code)] if system.startswith("icd") else [])]

    def synonyms(self, name: str) -> list[str]:
        return [name, *(other for own, _ in self._conditions.get(stems(name), ()) for other in own)]

    @cached_property
    def _conditions(self) -> dict[Stems, list[tuple[list[str], list[str]]]]:
        """By each of its names, a condition's names and codes."""
        synonyms = dict(atlas().table["id", "synonyms"].iter_rows())
        found: dict[Stems, list[tuple[list[str], list[str]]]] = {}
        for condition in self._epidemiology.read[0]:
            names = [condition.node.name, *(() if condition.is_category else synonyms[condition.node.id])]
            for key in set(map(stems, names)):
                found.setdefault(key, []).append((names, condition.prefixes))
        return found

    @cached_property
    def _tests(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for test in lab_tests().values():
            for name in (test.name, *test.names):
                if len(name) > 2 and name.lower() not in ("weight", "height"):
                    found.setdefault(name.lower(), []).append(test.name)
        return found

    @cached_property
    def _drugs(self) -> dict[str, list[str]]:
        tables = (graph.table for graph in (self._lexicon.graph, self._atlas.graph))
        names = [name.lower() for table in tables for name in table.filter(type="drug")["name"]]
        names += _listed_drugs()
        return {name: [] for name in names if len(name) > 4 and not _NO_DRUGS.fullmatch(name)}

"""Whether each number in a step is in what it cites."""

import re
from collections.abc import Iterator

from kgtrace.cohort.codes import clean_code
from kgtrace.evidence.claims.reading import COUNT, ReadStep, count_of, is_among
from kgtrace.evidence.claims.timing import DATE, SPAN
from kgtrace.evidence.effects import say_size
from kgtrace.evidence.sentences import say_code
from kgtrace.schema import Effect, Problem

_NUMBER = re.compile(r"(?<![\w.^])(?<!\w-)\d+(?:,\d{3})*(?:\.\d+)?(?![\d^]|[a-z]\d)")
_DECIMAL = r"(\d+(?:\.\d+)?)"
_CODE = re.compile(r"\b[A-Z]\d\d(?:\.\w{1,4})?\b")
_RATIO = re.compile(
    rf"(?i)\b(relative risk|(?:hazard|odds|risk) ratio|RR|HR)s?(?: (?:of|is|was|about|around|near|=))* {_DECIMAL}"
)
_MEASURES = {"rr": "relative risk", "risk ratio": "relative risk", "hr": "hazard ratio"}
_TIMES = re.compile(
    rf"(?i)(?:{_DECIMAL} to )?(\d+(?:\.\d+)?|{COUNT})(?: or more)?[ -]?(?:times|fold)\b(?! (?:at|in|over|a day))"
)
_WORDED = {
    "doubl(?:e|es|ed|ing)|twice (?:as|the)": 2,
    "tripl(?:e|es|ed|ing)": 3,
    "quadrupl(?:e|es|ed)": 4,
    "halve[sd]": 0.5,
}
_VISITS = re.compile(
    rf"(?i)\b(?:(all|any of|none of) (?:(?:the|his|her) )?)?({COUNT}|both|either|single|only)( of {COUNT})? "
    r"(earlier |previous |prior )?(?:visit|admission)s?\b"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_AGE = re.compile(r"(?i)\b(?:aged?(?: of)? (\d+)|(\d+)[ -]years?[ -]old)")
_WINDOW = re.compile(
    rf"(?i)\b(?:within|over|(?:in|within|over) the (?:next|following)) ({COUNT}) (year|month|week|day)s?"
)


def check_figures(step: ReadStep) -> Iterator[Problem]:
    sources = step.sources
    record, lines, text = sources.chart.record, step.lines, SPAN.sub(" ", DATE.sub(" ", step.text))
    years = [int(day[:4]) for day in re.findall(r"\d{4}-\d\d-\d\d", lines)]
    for code in _CODE.findall(text):
        is_known = code in sources.items or any(own.code.startswith(clean_code(code)) for own in step.codes)
        if not (is_known or code in lines or sources.target.matches("icd10", clean_code(code))):
            yield step.problem("not-in-citation", f"gives the code {code}, which it does not cite")
    wrong = [*_ratios(step, text), *_visits(step, text), *_windows(text, lines)]
    wrong += [
        found[0] for found in _AGE.finditer(text) if int(found[1] or found[2]) != record.age and found[0] not in lines
    ]
    for cited in step.codes:
        is_icd9 = cited.system == "icd9"
        lines = lines if is_icd9 else lines.replace(say_code(cited), cited.title or "")
    lines = DATE.sub(" ", lines).replace("95% interval", "interval" + " 95" * ("95" in text and "%" in text))
    known = [*_values(lines), *years, *_exact(step), record.visits, record.age or 0]
    for pattern in (_RATIO, _TIMES, _VISITS, _CODE, re.compile(r"(?i)\btype [12]")):
        text = pattern.sub(" ", text)
    percents = [100 * abs(effect.value - 1) for effect in step.effects]
    for found in _NUMBER.finditer(text):
        is_share = re.match(r" ?(?:%|percent) (?:higher|lower|more|less|greater)", text[found.end() :])
        if not is_among(found[0], percents if is_share else known, 5 if is_share else 0):
            wrong.append(found[0])
    for figure in dict.fromkeys(wrong):
        yield step.problem("wrong-number", f"says {figure.strip()!r}, which is not so in what it cites")


def _values(text: str) -> Iterator[float]:
    return (float(number.replace(",", "")) for number in _NUMBER.findall(text))


def _exact(step: ReadStep) -> Iterator[float]:
    yield from (value for effect in step.effects for value in _sizes(effect))
    yield from (code.measured.value for code in step.codes if code.measured)


def _count(word: str) -> float:
    return {"both": 2, "either": 2, "single": 1, "only": 1}.get(word.lower()) or count_of(word)


def _sizes(effect: Effect) -> list[float]:
    """A model-written estimate has only the ends of its grade."""
    return list(_values(say_size(effect))) + ([] if effect.origin == "model-written" else [effect.value])


def _ratios(step: ReadStep, text: str) -> Iterator[str]:
    measured = [effect for effect in step.effects if effect.origin != "model-written"]
    for found in _RATIO.finditer(text):
        measure = _MEASURES.get(found[1].lower(), found[1].lower())
        if not is_among(found[2], (effect.value for effect in measured if effect.measure == measure)):
            yield found[0]
    for found in _TIMES.finditer(text):
        said = [number if number[0].isdigit() else f"{_count(number):g}" for number in found.groups() if number]
        fitting = (_sizes(e) if len(said) > 1 or e not in measured else [e.value] for e in step.effects)
        if not any(all(is_among(number, sizes) for number in said) for sizes in fitting):
            yield found[0]
    for words, size in _WORDED.items():
        sizes = [effect.value for effect in measured] or [size for effect in step.effects for size in _sizes(effect)]
        is_of_risk = re.search(rf"(?i)\b(?:{words})\b[^.,]{{0,30}}\b(?:risk|chance|odds|likely|common|rate)", text)
        if is_of_risk and not any(0.75 <= value / size <= 1.3 for value in sizes):
            yield is_of_risk[0]


def _visits(step: ReadStep, text: str) -> Iterator[str]:
    """A count is that of the record's visits, or of those with a cited code."""
    total = step.sources.chart.record.visits
    for found in re.finditer(rf"(?i)\bfor the ({'|'.join(_ORDINALS)}) time\b", text):
        if all(code.visits != _ORDINALS.index(found[1].lower()) + 1 for code in step.codes) and found[1] != "first":
            yield found[0]
    for found in _VISITS.finditer(text):
        every, count, of, earlier = found.groups()
        # One illness may have two codes, as across the change to ICD-10.
        spans = [set(code.visits_ago) - ({0} if earlier else set()) for code in step.codes]
        counts = {len(one | other) for one in spans for other in (*spans, set().union(*spans))}
        is_whole, whole = every or count.lower() in ("both", "either"), total - bool(earlier)
        if count.lower() in ("one", "single", "only") and not re.search(
            r"(?i)(his|her|only|just) $", text[: found.start()]
        ):
            continue
        is_right = _count(count) == whole or (not is_whole and _count(count) in counts)
        if of:
            is_right = _count(count) in counts and _count(of.split()[1]) == whole
        elif is_whole and count.lower() != "either" and (every or "all") == "all" and step.codes and not step.absent:
            is_right = is_right and whole in counts
        if not is_right:
            yield found[0]


def _windows(text: str, lines: str) -> Iterator[str]:
    """The time over which a study looked."""
    if "next year" in text and "within" in lines and "next year" not in lines:
        yield "next year"
    for found in _WINDOW.finditer(text):
        count, unit = _count(found[1]), found[2].lower()
        if f"{count:g} {unit}" not in lines and not (count == 1 and f"next {unit}" in lines):
            yield found[0]

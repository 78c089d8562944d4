"""Whether a sentence affirms a relation between two of its names. Where that is in doubt, it does not."""

import re
from typing import Literal

from kgtrace.literature.ratios import ratios_in
from kgtrace.literature.sentences import Entity

# `asked` is an aim, a method or a hypothesis. `lowered` is a risk that goes down. `unclear` makes no edge at all.
Stance = Literal["affirmed", "hedged", "lowered", "null", "asked", "unclear"]


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{pattern})(?!\w)", re.IGNORECASE)


_NO_DENIAL = _words(
    r"not (?:only|just|merely|surprisingly|otherwise specified|least)|with (?:or|and) without|no doubt"
    r"|non[- ]?\w+(?= stud)"
)
_DENIAL = _words(
    r"no|not|neither|nor|none|never|cannot|\w+n['\u2019]t|fail(?:s|ed|ing)?|failure (?:to|of)|unable|lack(?:s|ed|ing)?"
    r"|absen(?:t|ce)|un(?:related|associated|correlated|changed|affected|altered|successful|supported|likely)"
    r"|in(?:effective|efficacious|significant(?:ly)?)|non[- ]?significant(?:ly)?|n\.s\.?|null|independent(?:ly)? of"
    r"|(?:little|minimal|negligible|insufficient|scant|zero)(?: \w+){0,2} (?:evidence|effects?|benefits?|impact|support"
    r"|associations?|differences?|correlations?|influence|role|relation\w*)|ruled? out|refut\w+|disprov\w+"
    r"|(?:similar|comparable|equivalent|equal|same)(?: \w+){0,4} (?:placebo|controls?|sham|groups?|arms)"
    r"|(?:were|was) (?:similar|comparable|the same)|(?:regardless|irrespective) of|disappear\w+|short of significance"
)
_DOUBT = _words(
    r"unclear|unknown|uncertain\w*|controvers\w+|inconsistent\w*|inconclusive|conflicting|mixed (?:results|findings)"
    r"|equivocal|debated?|contested|questionable|doubt\w*|except|rather than|instead of|unlike|without (?:\w+ ){0,2}"
    r"(?:effects?|benefits?|evidence|associations?|success|\w+ing)|negative (?:trials?|results?|findings?|stud\w+)"
    r"|marginal(?:ly)?|trend(?:ed)? (?:to|towards?|for)|remains? to be|yet to be"
)
_ASKING = _words(
    r"whether|if|aim(?:s|ed)?|objectives?|purpose|goal|sought|hypothesi[sz]\w*|hypotheses|protocol|will|should|needed"
    r"|to (?:\w+ly )?(?:assess|evaluate|determine|examine|investigate|test|compare|explore|estimate|study|identify)"
    r"|we (?:\w+ ){0,2}(?:assess|evaluat|examin|investigat|test|compar|explor|measur|analy[sz]|stud(?:y|ied))\w*"
    r"|(?:study|trial|paper|analysis|analyses|studies|trials) (?:\w+ ){0,2}(?:assess|evaluat|examin|investigat|test"
    r"|compar|explor)(?:e|es|s|ed|ing)|(?:was|were|is|are|been) (?:\w+ly )?(?:assessed|evaluated|examined"
    r"|investigated|tested|explored|analy[sz]ed|studied|calculated|measured)|warrant\w*|(?:further|future) \w+"
)
_HEDGE = _words(r"may|might|could|possibl[ey]|potential(?:ly)?|suggest\w*|appears?|seems?|likely to be|promis\w+")
_LOWERING = _words(
    r"(?:lower\w*|reduc\w+|decreas\w+|less|diminish\w+|fewer|halved)(?: \w+){0,3} (?:risks?|odds|likelihood|incidence"
    r"|rates?|prevalence|chances?)|less likely|protect\w+|prevent\w*|(?:risk|odds)(?: \w+){0,6} (?:lower"
    r"|reduced|decreased)"
)
_BENEFIT = _words(
    r"effective(?:ly)?|efficacious|benefi\w+|improv\w+|reduc\w+|decreas\w+|superior|alleviat\w+|reliev\w+|ameliorat\w+"
    r"|approved|licen[sc]ed|recommended|indicated for|first[- ]line|mainstay|established|prescribed|useful|helpful"
    r"|(?:widely|commonly|frequently|often|is|are) used|(?:show|demonstrat|support|confirm"
    r"|prov)\w*(?: \w+){0,3} efficacy"
    r"|treatments? (?:of choice|options?)|(?:is|are) an? (?:\w+ ){0,3}(?:treatment|therapy)|prevent(?:s|ed)|promis\w+"
)
_HARM = _words(r"adverse|side[- ]effects?|experienced|induc(?:e|es|ed)|(?:elevated|higher|increased) rates?|worsen\w*")
_TRIAL_TITLE = re.compile(r"(?i)\bto (?:reduce|improve|prevent|treat)\b[^.]*[:-] an? [^.]*\b(?:trial|study)\W*$")
_CLAUSE = re.compile(r"(?i);(?![^()]*\))|,? \b(?:but|whereas|while|although|though|however|yet(?! to))\b")
_ASIDE = re.compile(r"(?i)(?:, |\()(?:but|and|though) not [^,()]{1,80}[,)]")
_TAKEN_BACK = re.compile(
    r"(?i)\b(this|these|that|it|they|effects?|associations?|differences?|results?|findings?|relation\w*|trend"
    r"|significan\w+|adjust\w+|correct\w+|controlling|placebo)\b"
)
_P_VALUE = re.compile(r"(?i)\bp(?:[- ]?values?)? ?([=>\u2265<\u2264]) ?(0? ?\. ?\d+)")


def stance_of(text: str, head: Entity, tail: Entity, relation: str) -> Stance:
    start, end = min(head.start, tail.start), max(head.end, tail.end)
    text = _NO_DENIAL.sub(lambda found: " " * len(found[0]), text)
    for aside in _ASIDE.finditer(text):
        if all(entity.end <= aside.start() or entity.start >= aside.end() for entity in (head, tail)):
            text = text[: aside.start()] + " " * len(aside[0]) + text[aside.end() :]
    own, after = clauses_around(text, start, end)
    if any(re.search(r"(?i)\b(without|free of|non)[- ](\w+ )?$", text[: e.start]) for e in (head, tail)):
        return "unclear"
    # That one thing is a kind of another holds whatever else its sentence asks or denies.
    if relation == "hyponym_of":
        return "unclear" if _DENIAL.search(text[start:end]) else "affirmed"
    if _DOUBT.search(own) or (_TAKEN_BACK.search(after) and (_DENIAL.search(after) or _is_by_chance(after))):
        return "unclear"
    is_asked = relation != "help_diagnose" and bool(
        _ASKING.search(own) or text.rstrip().endswith("?") or _TRIAL_TITLE.search(text)
    )
    if denials := _DENIAL.findall(own):
        is_near = _DENIAL.search(text[max(start - 60, 0) : end]) and len(own) < 260 and not is_asked
        return "null" if is_near and len(set(map(str.lower, denials)) - {"nor"}) <= 1 else "unclear"
    if _is_by_chance(own):
        return "unclear"
    if relation == "treatment_for" and _HARM.search(own) and not _BENEFIT.search(own):
        return "unclear"
    if is_asked or (relation == "treatment_for" and not _BENEFIT.search(own)):
        return "asked"
    if relation in ("risk_factor_of", "associated_with") and _LOWERING.search(own):
        return "lowered" if head.start < tail.start and _LOWERING.search(text[head.end : tail.end]) else "unclear"
    return "hedged" if _HEDGE.search(own) else "affirmed"


def clauses_around(text: str, start: int, end: int) -> tuple[str, str]:
    """The clauses that these characters lie in, and the rest of the sentence after them."""
    breaks = [found.start() for found in _CLAUSE.finditer(text)]
    first = max((place for place in breaks if place <= start), default=0)
    last = min((place for place in breaks if place >= end), default=len(text))
    return text[first:last], text[last:]


def _is_by_chance(text: str) -> bool:
    """A p-value over 0.05, or a ratio whose interval holds 1."""
    values = ((sign, float(value.replace(" ", ""))) for sign, value in _P_VALUE.findall(text))
    weak = any(value > 0.05 or (value == 0.05 and sign in ">\u2265") for sign, value in values)
    effects = (ratio.effect for ratio in ratios_in(text) if ratio.effect)
    return weak or any(effect.low and effect.high and effect.low < 1 < effect.high for effect in effects)

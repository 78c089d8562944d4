"""Which of a sentence's ratios measures one relation. Where that is in doubt, none does."""

import re
from collections.abc import Sequence

from kgtrace.literature.ratios import Ratio, ratios_in
from kgtrace.literature.sentences import Entity, Relation, Sentence
from kgtrace.literature.stance import Stance, clauses_around
from kgtrace.schema import Direction, Effect

# A treatment's ratio is of response or remission, not of the disease that the edge ends in.
MEASURED = ("risk_factor_of", "associated_with")
_DIRECTIONS: dict[Stance, Direction] = {
    "affirmed": "raises",
    "hedged": "raises",
    "lowered": "lowers",
    "null": "neutral",
}
_NOT_OF_A_PAIR = re.compile(r"(?i)\b(respectively|interact\w*|ranged?|ranging|combin\w+|joint(ly)?|both)\b")
_ASIDE = re.compile(
    r"(?i)\b(?:compared (?:with|to)|than|versus|vs|relative to|(?:adjust\w+|controlling) for)\b[^()\[\];]*?(?=[(\[;]|$)"
)
_BRACKET = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_JOINED = re.compile(r"(?i)[ ,]*(?:,|/|\b(?:and|or|nor|with|plus|as well as)\b)[ /]*(?:\w+ ){0,2}")
_BREAK = re.compile(r"(?i)\b(and|or|but|whereas|while|with|especially|particularly|only)\b|;")
_WORDS_BETWEEN, _WORDS_BETWEEN_IN_A_LIST = 10, 3


def effect_of(sentence: Sentence, relation: Relation, stance: Stance) -> Effect | None:
    """The ratio must follow one of the two names, have no other pair to belong to, and agree with the wording."""
    if relation.type not in MEASURED or not (ratios := ratios_in(sentence.text)):
        return None
    pair = (sentence.entities[relation.head], sentence.entities[relation.tail])
    clause = clauses_around(sentence.text, min(e.start for e in pair), max(e.end for e in pair))[0]
    names = _names(sentence, pair, ratios)
    anchors = [_anchor(sentence.text, ratio, names, is_one_of_several=len(ratios) > 1) for ratio in ratios]
    own = [(ratio, anchor) for ratio, anchor in zip(ratios, anchors, strict=True) if anchor and anchor in pair]
    if len(own) != 1 or None in anchors or _NOT_OF_A_PAIR.search(clause):
        return None
    ((ratio, anchor),) = own
    other, between = pair[anchor == pair[0]], sentence.text[min(e.end for e in pair) : max(e.start for e in pair)]
    # The items of a list each have their own ratio, so they may be joined to each other.
    unmeasured = [name for name in names if name not in anchors and (len(ratios) == 1 or name.end <= anchor.start)]
    if (
        sentence.text[ratio.start : ratio.value_at] not in clause
        or _is_one_of_several(sentence.text, other, names, pair)
        or _is_one_of_several(sentence.text, anchor, unmeasured, pair)
        or (len(ratios) > 1 and re.search(r"(?i)\bthan\b", between))
        or any(name not in pair for name in _partners(sentence, anchor) if name in names)
        or _has_more_figures(sentence.text, ratio, ratios)
    ):
        return None
    return ratio.effect if ratio.effect and ratio.effect.direction == _DIRECTIONS.get(stance) else None


def _names(sentence: Sentence, pair: Sequence[Entity], ratios: Sequence[Ratio]) -> list[Entity]:
    """The entities that a ratio could be of: no abbreviation in brackets, statistic, comparator or covariate."""
    asides = [found.span() for found in _ASIDE.finditer(sentence.text)]
    asides = [(start, end) for start, end in asides if not any(start <= e.start < end for e in pair)]
    asides += [found.span() for found in _BRACKET.finditer(sentence.text)]
    others = (
        entity
        for entity in sentence.entities
        if not any(start <= entity.start < end for start, end in asides)
        and not any(entity.start < own.end and own.start < entity.end for own in pair)
        and not any(entity.start <= ratio.start < entity.end for ratio in ratios)
    )
    return sorted({*pair, *others})


def _anchor(text: str, ratio: Ratio, names: Sequence[Entity], *, is_one_of_several: bool) -> Entity | None:
    """The name that the ratio's number follows, if little stands between them."""
    last = max((name for name in names if name.end <= ratio.value_at), key=lambda name: name.end, default=None)
    if last is None:
        return None
    between = _ASIDE.sub("", _BRACKET.sub("", text[last.end : max(ratio.start, last.end)])).partition("(")[0]
    most = _WORDS_BETWEEN_IN_A_LIST if is_one_of_several else _WORDS_BETWEEN
    return last if len(re.findall(r"\w+", between)) <= most and not _BREAK.search(between) else None


def _is_one_of_several(text: str, end: Entity, names: Sequence[Entity], pair: Sequence[Entity]) -> bool:
    """As in "smoking and obesity", where one ratio may be for either or for the two together."""
    gaps = (text[min(end.end, name.end) : max(end.start, name.start)] for name in names if name not in pair)
    return any(_JOINED.fullmatch(_BRACKET.sub("", gap)) for gap in gaps)


def _partners(sentence: Sentence, entity: Entity) -> list[Entity]:
    pairs = ((sentence.entities[r.head], sentence.entities[r.tail]) for r in sentence.relations if r.type in MEASURED)
    return [end for pair in pairs if entity in pair for end in pair]


def _has_more_figures(text: str, ratio: Ratio, ratios: Sequence[Ratio]) -> bool:
    """As in "OR 2.1 in men and 1.4 in women", where the second ratio has no name of its own."""
    until = min((other.start for other in ratios if other.start > ratio.start), default=len(text))
    return bool(re.search(r"(?i)\b(and|or|vs\.?|versus)\s+\d+ ?\. ?\d+(?!\d| ?%)", text[ratio.end : until]))

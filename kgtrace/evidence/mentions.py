"""Finds the conditions that a sentence names, and how it speaks of each."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.words import QUALIFIERS, Stems, stems

# "claimed": said of the patient outright. "named": said with no hedge, which may or may not be a claim.
Stance = Literal["claimed", "named", "hedged", "denied"]

_LONGEST_NAME = 7
_CLAUSE_END = re.compile(
    r"(?i)[.!?](?:\s|$)|[;()]|,?\s\b(?:but|however|although|though|while|whereas|because|since|which|so|yet)\b"
    r"|,?\sand\s(?=(?:she|he|they|the patient|also|has|had)\b)"
)
_JOINS = {"and", "or", "with", "both", "for", "is", "to", "as"}
WORD = re.compile(r"[^\W_]+(?:['\u2019-][^\W_]+)*")
# Words that are terms in the phenotype ontology, or titles in ICD, and in a sentence name no condition.
_GENERIC = QUALIFIERS | stems(
    "onset progressive nonprogressive moderate profound borderline stable frequent frequency occasional episodic "
    "transient persistent prolonged severity mortality morbidity death complication complications illness injury "
    "infection inflammation inflammatory acquired left right bilateral unilateral distal proximal central focal "
    "generalized localized lateral peripheral diffuse position all late adult young middle age early old status "
    "healthy affected unaffected present excluded clinical course relevance modifier past medical history family "
    "risk factor factors symptom symptoms sign signs abnormality rare very sporadic refractory subacute stress "
    "strain damage gene genetic metabolic vascular cardiovascular respiratory systemic system syndrome"
)
_DENIED_BEFORE = re.compile(
    r"(?i)\b(no|not|never|without|neither|nor|none|lacks?|lacking|absence|denies|free of|unlike|rather than"
    r"|instead of|in place of|family history|if|whether)\b|n't\b"
)
_DENIED_AFTER = re.compile(
    r"(?i)^[^:]{0,80}?\b(is|are|was|were|has|have|had)(n't| not| never| absent| missing| lacking| uncoded)\b"
    r"(?! (?:well|controlled|treated|resolved|improv))"
)
_HEDGE = re.compile(
    r"(?i)\b(risks?|chances?|likelihood|probability|may|might|can|could|would|will|often|usually|commonly|typically"
    r"|tends?|likely|possible|potential|predispos\w+|leads? to|progress\w* to|causes?|such as|future|develop"
    r"|developing|feature of|associated with|linked (?:to|with)|related to|kind of|classed with|indicated for)\b"
)
_CLAIM = re.compile(
    r"(?i)\b(has|have|had|having|suffers? from|diagnosed with|diagnosis of|history of|presents? with|presence of"
    r"|presented with|admitted (?:with|for)|treated for|living with|patient with|patient['\u2019]s|his|her|their"
    r"|record (?:shows|lists|includes|contains|has)|documented|known|existing|coded (?:with|for)|developed)\b"
    # A cue reaches along a list, but not past another verb or into talk of the graph.
    r"(?<!graph has)(?<!path has)(?! the relation)(?!.*\b(?:is|are|was|were)\b)"
)
_CLAIM_AFTER = re.compile(
    r"(?i)^\W*(is|are|was|were|has been|have been) (also |already |now )?"
    r"(coded|present|recorded|diagnosed|documented|on record|in the record)"
    # Only what the patient has can raise their risk. "Raises the risk of gout" is a fact about anyone.
    r"|^\W*(also )?(raises?|increases?) (the|her|his|their|this patient's) risk\b(?! of| for)"
)


@dataclass(frozen=True)
class Mention:
    text: str
    name: Stems
    stance: Stance


def find_mentions(text: str, lexicon: Lexicon) -> Iterator[Mention]:
    for clause in _CLAUSE_END.split(text):
        words = list(WORD.finditer(clause))
        start = 0
        while start < len(words):
            length = name_length(clause, words[start : start + _LONGEST_NAME], lexicon.names_one)
            if length:
                first, last = words[start].start(), words[start + length - 1].end()
                yield Mention(clause[first:last], stems(clause[first:last]), _stance(clause[:first], clause[last:]))
            start += length or 1


def is_generic(text: str) -> bool:
    return stems(text) <= _GENERIC


def name_length(clause: str, words: list[re.Match[str]], is_name: Callable[[str], bool]) -> int:
    """How many of these words, from the first, make the longest name of a condition."""
    if not stems(words[0][0]):
        return 0
    reach = next((n for n, word in enumerate(words) if word[0].lower() in _JOINS), len(words))
    for length in range(reach, 0, -1):
        text = clause[words[0].start() : words[length - 1].end()]
        ends_well = stems(words[length - 1][0]) or re.search(
            r"(?i)\bdis\w+$|(?:itis|amin|type|group|ilia|enza) a$", text
        )
        if ends_well and not re.search(r'[,:;"()]', text) and not is_generic(text) and is_name(text):
            return length
    return 0


def _stance(before: str, after: str) -> Stance:
    """The cue nearest to the name decides: "has a risk of gout" claims no gout."""
    if _DENIED_AFTER.search(after) or _DENIED_BEFORE.search(before):
        return "denied"
    cues = ((_CLAIM, "claimed"), (_HEDGE, "hedged"))
    nearest = max(((m.end(), stance) for cue, stance in cues for m in cue.finditer(before)), default=(0, "named"))
    return "claimed" if nearest[1] == "claimed" or _CLAIM_AFTER.search(after) else "hedged" if nearest[0] else "named"

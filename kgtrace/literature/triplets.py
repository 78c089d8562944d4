"""From a paper's labelled sentences to triplets, with their attributes, conditions and spelled-out names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from kgtrace.evidence.studies import GROUPS, groups_in
from kgtrace.graph.relations import NEGATED
from kgtrace.literature.abbreviations import long_forms
from kgtrace.literature.effect_sizes import effect_of
from kgtrace.literature.papers.paper import TITLE, Paper, Passage
from kgtrace.literature.sentences import Entity, Relation, Sentence, key_of
from kgtrace.literature.stance import Stance, clauses_around, stance_of
from kgtrace.schema import Effect, Frozen

LOWERS, STUDIED = "associated_with_decreased_likelihood_of", "studied_to_treat"
_NO_EDGES = ("abbreviation_for", "located_in", "occurs_in")
_SEVERITY = re.compile(
    r"(?i)^((?:(?:mild|moderate|severe|probable|comorbid|co-morbid|current|lifetime"
    r"|DSM-\w+)(?:ly)?(?:[- ]to[- ]| or |,? ))+)"
)
# A name that is only a kind of thing, a statistic or a part of a trial says nothing as a node.
_EMPTY = re.compile(
    r"(?:(?:the|this|these|other|both|all|active|new|such|primary|secondary|clinical|standard|core|specific) )*"
    r"(?:treatment|intervention|therapy|therapie|medication|drug|agent|program(?:me)?|approach|disease|disorder|illness"
    r"|condition|symptom|symptomatology|factor|risk factor|gene|outcome|measure|scale|score|test"
    r"|questionnaire|instrument"
    r"|patient|participant|subject|control|placebo|sham|usual care|treatment as usual|wait(?:ing)? list|stud(?:y|ie)"
    r"|(?:randomi[sz]ed |controlled |clinical |double blind |placebo )*trial|meta analysi|efficacy|effect|response"
    r"|(?:odds|hazard|risk) ratio|relative risk"
    r"|baseline|ci|sd|or|hr)(?:e?s)?(?: group| arm| condition)?|[\W\d]+|.|.*[(\[][^)\]]*|[^(\[]*[)\]].*"
)
_METHODS = re.compile(
    r"(?i)\b(?:(?:logistic|linear|cox|poisson|multiple) regression|ANC?OVA|mixed[- ](?:effects? )?models?|meta-analysis"
    r"|mendelian randomi[sz]ation|genome-wide association|structural equation model\w*|intention[- ]to[- ]treat)\b"
)
_OWN_SECTIONS = re.compile(r"(?i)result|finding|conclusion|interpretation|method")


class End(Frozen):
    name: str
    type: str
    attributes: tuple[str, ...] = ()


class Triplet(Frozen):
    """`start` is the sentence's place in the paper's text. `is_own` is unset where the paper recounts other work."""

    head: End
    relation: str
    tail: End
    conditions: tuple[str, ...] = ()
    hedged: bool = False
    score: float
    sentence: str
    start: int
    section: str
    is_own: bool
    method: str | None = None
    effect: Effect | None = None

    @property
    def pair(self) -> frozenset[str]:
        return frozenset((key_of(self.head.name), key_of(self.tail.name)))


def triplets_of(paper: Paper, read: Sequence[tuple[Sentence, Passage]]) -> tuple[list[Triplet], Counter[str]]:
    """With a count of the relations that were left out, by reason."""
    spelled, left_out, found = long_forms([sentence for sentence, _ in read]), Counter[str](), []
    of_study, method = _groups_of(paper), _method_of(paper)
    for sentence, passage in read:
        for relation in (r for r in sentence.relations if r.type not in _NO_EDGES):
            ends = (relation.head, relation.tail)
            head, tail = (_end(sentence, number, spelled) for number in ends)
            stance = stance_of(sentence.text, sentence.entities[ends[0]], sentence.entities[ends[1]], relation.type)
            name = _relation(relation.type, stance)
            if key_of(head.name) == key_of(tail.name) or any(_is_empty(end.name) for end in (head, tail)):
                left_out["a name that says nothing"] += 1
            elif name is None:
                left_out["an aim or a question" if stance == "asked" else "a doubtful or denied finding"] += 1
            else:
                is_own = passage.part == TITLE or bool(_OWN_SECTIONS.search(passage.heading))
                is_own |= passage.part != "body" and not passage.heading
                own = list(_conditions(sentence, relation, spelled))
                # The study's animals or sex hold for all its own findings, said in the sentence or not.
                own += sorted(of_study - groups_in("; ".join(own))) if is_own or passage.part != "body" else []
                found.append(
                    Triplet(
                        head=head,
                        relation=name,
                        tail=tail,
                        conditions=tuple({key_of(text): text for text in own}.values()),
                        hedged=stance == "hedged",
                        score=round(relation.score, 3),
                        sentence=sentence.text,
                        start=sentence.start,
                        section=passage.heading or passage.part,
                        is_own=is_own,
                        method=method if is_own else None,
                        effect=effect_of(sentence, relation, stance),
                    )
                )
    kept = _without_own_contradictions(found)
    left_out["contradicted by its own paper"] += len(found) - len(kept)
    return kept, +left_out


def _is_empty(name: str) -> bool:
    return bool(_EMPTY.fullmatch(" ".join(name.lower().replace("-", " ").split())))


def _relation(kind: str, stance: Stance) -> str | None:
    if stance == "asked":
        return STUDIED if kind == "treatment_for" else None
    return {"affirmed": kind, "hedged": kind, "null": NEGATED + kind, "lowered": LOWERS}.get(stance)


def _name(sentence: Sentence, entity: Entity, spelled: dict[str, str]) -> str:
    def long(word: re.Match[str]) -> str:
        is_short = sum(map(str.isupper, word[0])) > 1
        found = spelled.get(key_of(word[0])) or spelled.get(key_of(word[0].removesuffix("s")))
        return found if is_short and found else word[0]

    name = re.sub(r" ?\([^\W_]{2,8}\)", "", sentence.name(entity)) or sentence.name(entity)
    # "Quetiapine XR" may be all that "XR" stands for.
    return re.sub(r"(?i)\b(\w+) \1\b", r"\1", spelled.get(key_of(name)) or re.sub(r"[^\W_]+", long, name))


def _joined(sentence: Sentence, number: int, kind: str) -> Iterator[int]:
    return (relation.tail for relation in sentence.relations if relation.type == kind and relation.head == number)


def _end(sentence: Sentence, number: int, spelled: dict[str, str]) -> End:
    entity = sentence.entities[number]
    name = _name(sentence, entity, spelled)
    attributes = [
        f"in {_name(sentence, sentence.entities[n], spelled)}" for n in _joined(sentence, number, "located_in")
    ]
    if entity.type in ("disease", "symptom") and (degree := _SEVERITY.match(name)) and name[degree.end() :]:
        name, attributes = name[degree.end() :], [degree[1].strip(" ,").lower(), *attributes]
    return End(name=name, type=entity.type, attributes=attributes)


def _conditions(sentence: Sentence, relation: Relation, spelled: dict[str, str]) -> Iterator[str]:
    ends = (relation.head, relation.tail)
    settings = (n for end in ends for n in _joined(sentence, end, "occurs_in") if n not in ends)
    yield from (named := [_name(sentence, sentence.entities[number], spelled) for number in settings])
    head, tail = (sentence.entities[end] for end in ends)
    start, end = min(head.start, tail.start), max(head.end, tail.end)
    clause, names = clauses_around(sentence.text, start, end)[0], f"{sentence.name(head)}; {sentence.name(tail)}"
    # A group may also open the sentence, as in "In mice, ...", and then holds for each clause.
    opening = re.match(r"(?i)(in|among) [^,]{1,60},", sentence.text)
    text = re.sub(r"(?i)\bthan\b.*|\bcompared (with|to) [^,]*", "", f"{opening[0] if opening else ''} {clause}")
    groups = groups_in(text) - (groups_in(names) - {"animals"}) - groups_in("; ".join(named))
    groups -= {"women", "men"} if {"women", "men"} <= groups_in(text) else set()
    for group in sorted(groups - {"adults"} if "children" not in groups else groups):
        yield next(re.finditer(rf"(?i)\b(?:{GROUPS[group]})\b", text))[0].lower() if group == "animals" else group


def _groups_of(paper: Paper) -> frozenset[str]:
    """The study's population, from its title or its MeSH headings."""
    groups = groups_in(paper.title or "") - {"adults"}
    groups -= {"children"} if "adults" in groups_in(paper.title or "") or "women" in groups else set()
    groups -= {"women", "men"} if {"women", "men"} <= groups else set()
    return groups | ({"animals"} if "Animals" in paper.subjects and "Humans" not in paper.subjects else set())


def _method_of(paper: Paper) -> str | None:
    told = " ".join(p.text for p in paper.passages if p.part != "body" or "method" in p.heading.lower())
    return "; ".join(list({name.lower(): name for name in _METHODS.findall(told)}.values())[:3]) or None


def _without_own_contradictions(found: Sequence[Triplet]) -> list[Triplet]:
    """A paper that reports no association between two things is not also cited for one."""
    denied = {(t.pair, t.conditions) for t in found if t.relation.startswith(NEGATED)}
    return [
        triplet
        for triplet in found
        if triplet.relation.startswith(NEGATED)
        or triplet.relation in (STUDIED, "hyponym_of", "help_diagnose")
        or not {(triplet.pair, triplet.conditions), (triplet.pair, ())} & denied
    ]

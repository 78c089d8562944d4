"""A case's evidence, as the names that each item answers to."""

import re
from dataclasses import dataclass
from functools import cached_property

from kgtrace.cohort.codes import SHORTEST_CODE
from kgtrace.cohort.equivalents import images_of
from kgtrace.cohort.lab_tests import find_test, phenotype_of
from kgtrace.cohort.targets import Target
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.claims.things import Thing, Things, terms_of
from kgtrace.evidence.sentences import covered_by
from kgtrace.linking.terms import MODIFIERS, Terms
from kgtrace.linking.titled_codes import in_icd
from kgtrace.linking.titles import affirmed
from kgtrace.schema import AbsentEvidence, CodeEvidence, Event, Evidence, Item, Link, Node, PathEvidence, Status

# A name with one of these is not the illness of a title with the other.
_RIVALS = [terms_of(pair) for pair in ("acute chronic", "1 2", "left right", "upper lower", "benign malignant")]
_CLASSES = {
    "statin": r"statin",
    "steroid": r"(?:tisone|nisone|solone|methasone|sonide|steroid)",
    "opioid": r"(?:codone|morph|fentanyl|tramadol|methadone|opiate|opioid)",
    "anticoagulant": r"(?:warfarin|parin|xaban|gatran|anticoagul)",
    "nsaid": r"(?:profen|naproxen|ketorolac|coxib|aspirin|non-?steroidal)",
}


@dataclass(frozen=True)
class Names:
    """`whole` are names, each as terms. `prefixes` are ICD-10 codes."""

    texts: tuple[str, ...]
    prefixes: tuple[str, ...] = ()

    @cached_property
    def whole(self) -> list[Terms]:
        return list(map(terms_of, self.texts))

    @cached_property
    def terms(self) -> Terms:
        return frozenset().union(*self.whole)

    def cover(self, thing: Thing) -> bool:
        """Whether the thing is this, or a broader name for it. A bare category also covers what lies within it."""
        if drugs := _CLASSES.get(thing.text.lower().removesuffix("s").removeprefix("cortico")):
            return bool(re.search(drugs, " ".join(self.texts).lower()))
        if thing.kind == "gene":
            # Letters that no graph knows as a gene may be a title's initials, as ADHD is.
            initials = ("".join(word[0] for word in re.findall(r"[a-z]+", text.lower())) for text in self.texts)
            if thing.text.isalpha() and any(re.search(".?.?".join(thing.text.lower()), each) for each in initials):
                return True
        if (
            thing.kind == "condition"
            and len(thing.text) > 8
            and thing.text[:-1].lower() in " ".join(self.texts).lower()
        ):
            return True
        own = thing.names[0]
        if any(len(pair & own) == len(pair & self.terms) == 1 and pair & own != pair & self.terms for pair in _RIVALS):
            return False
        if any((core := name - MODIFIERS) and core <= self.terms for name in thing.names):
            return True
        return any(
            code.startswith(prefix) or (len(code) == SHORTEST_CODE and prefix.startswith(code))
            for code in self.prefixes
            for prefix in thing.prefixes
        )

    def are(self, thing: Thing) -> bool:
        """Whether the thing is this very one."""
        return any(
            name - MODIFIERS == other - MODIFIERS for name in thing.names for other in self.whole
        ) and self.cover(thing)


class Sources:
    def __init__(self, things: Things, chart: Chart, target: Target, evidence: Evidence) -> None:
        self.things, self.chart, self.target, self.items = things, chart, target, evidence.by_id()
        self.never = next((item.id for item in evidence.absent if item.is_target), None)
        self._names: dict[str, Names] = {}

    def names(self, item: Item) -> Names:
        if item.id not in self._names:
            if isinstance(item, CodeEvidence):
                self._names[item.id] = self._of_event(item, item.nodes)
            elif isinstance(item, AbsentEvidence):
                self._names[item.id] = self.of_target if item.is_target else self.of_node(item.node)
            else:
                self._names[item.id] = Names(tuple(text for node in item.nodes for text in self.of_node(node).texts))
        return self._names[item.id]

    def of_node(self, node: Node) -> Names:
        return Names(tuple(self.things.synonyms(node.name)))

    @cached_property
    def of_target(self) -> Names:
        target = self.target
        own = [item.node.name for item in self.items.values() if isinstance(item, AbsentEvidence) and item.is_target]
        names = [other for name in (target.name, *target.synonyms, *own) for other in self.things.synonyms(name)]
        return Names((*names, *covered_by(target)), target.codes.get("icd10", ()))

    @cached_property
    def record(self) -> list[tuple[Event, Status, Names]]:
        entries: list[tuple[Event, Link]] = self.chart.entries
        return [(event, link.status, self._of_event(event, link.nodes)) for event, link in entries]

    def ends(self, path: PathEvidence) -> tuple[Names, Names]:
        return self.of_node(path.nodes[0]), self.of_node(path.nodes[-1])

    def _of_event(self, event: Event, nodes: tuple[Node, ...]) -> Names:
        texts = [affirmed(event.title or ""), *(node.name for node in nodes)]
        if event.measured:
            test, phenotype = (
                find_test(event.system, event.code),
                phenotype_of(event.system, event.code, event.measured.level),
            )
            texts += [*((test.name, *test.names) if test else ()), *([phenotype.name] if phenotype else ())]
        if event.kind != "diagnosis" or (not texts[0].strip() and event.title):
            return Names(tuple(texts))
        code = in_icd((event.system, event.code), event.title)
        return Names((*texts, *map(affirmed, self.things.names_of_code(*code))), tuple(images_of(code)))

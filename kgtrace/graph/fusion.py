"""Decides which ids of several inputs name one thing. Where there is doubt, they stay apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations

from scipy.cluster.hierarchy import DisjointSet

from kgtrace.graph.biolink import UNTYPED
from kgtrace.graph.curies import OWN_PREFIX, is_category, members
from kgtrace.schema import Incidence

Pair = tuple[str, str]


@dataclass
class Entry:
    """All that the inputs say of one id. One that only an edge mentions has no names.

    `inputs` are those that list it: what one input lists as two nodes is two things.
    """

    id: str
    type: str = UNTYPED
    names: list[str] = field(default_factory=list)
    xrefs: list[str] = field(default_factory=list)
    inputs: set[int] = field(default_factory=set)
    incidence: list[Incidence] = field(default_factory=list)


def fuse(entries: Mapping[str, Entry]) -> tuple[list[list[str]], list[Pair]]:
    """The sets of ids that are one node, and the cross references between inputs that fused nothing."""
    # The members of a PrimeKG group are no identities, so they neither lead to the group nor from it.
    xrefs = {key: set(entry.xrefs) - {key, *members(key)} for key, entry in entries.items() if entry.xrefs}
    # A category of codes is wider or narrower than the disease of the same name, and is found by its id.
    categories = {key for key in xrefs if is_category(key, entries[key].xrefs)}
    xrefs = {key: others - categories for key, others in xrefs.items() if key not in categories}
    direct = [
        (key, other)
        for key, others in xrefs.items()
        for other in sorted(others)
        if other in entries and entries[key].inputs.isdisjoint(entries[other].inputs)
    ]
    # A node that points at several terms of one vocabulary is at most one of them, and only its name can tell which.
    # Its former ids, in its own vocabulary, are another matter.
    sure = [
        (key, other)
        for key, other in direct
        if _prefix(key) == _prefix(other)
        or sum(_prefix(xref) == _prefix(other) for xref in xrefs[key]) == 1
        or _share_a_name(entries[key], entries[other])
    ]
    former = {frozenset(pair) for pair in direct}
    fused = DisjointSet(entries)
    indirect = [pair for pair in _by_third_party(entries, xrefs) if _one_type(entries[key] for key in pair)]
    for pairs in (sure, indirect, list(_by_name(entries, categories))):
        trial: DisjointSet[str] = DisjointSet()
        for pair in pairs:
            first, second = (fused[key] for key in pair)
            if _one_type(entries[key] for key in pair):
                trial.add(first)
                trial.add(second)
                trial.merge(first, second)
        for roots in trial.subsets():
            keys = [key for root in roots for key in fused.subset(root)]
            if _may_be_one(keys, entries, former):
                for key in keys:
                    fused.merge(keys[0], key)
    order = {key: place for place, key in enumerate(entries)}
    groups = sorted((sorted(keys, key=order.__getitem__) for keys in fused.subsets()), key=lambda keys: order[keys[0]])
    return groups, sorted({(min(pair), max(pair)) for pair in (*direct, *indirect) if not fused.connected(*pair)})


def _by_third_party(entries: Mapping[str, Entry], xrefs: Mapping[str, set[str]]) -> Iterator[Pair]:
    """Two nodes that point at the same term elsewhere. Such terms are often coarse, so a name must agree too."""
    holders = defaultdict(list)
    for key, others in xrefs.items():
        for other in others:
            holders[other].append(key)
    for keys in holders.values():
        vocabularies = Counter(map(_prefix, keys))
        for first, second in combinations((key for key in keys if vocabularies[_prefix(key)] == 1), 2):
            a, b = entries[first], entries[second]
            if a.inputs.isdisjoint(b.inputs) and _share_a_name(a, b):
                yield first, second


def _by_name(entries: Mapping[str, Entry], categories: set[str]) -> Iterator[Pair]:
    """A paper's own node has nothing but its name, and goes to the node of that name and type in another input."""
    own = {_label(entry): key for key, entry in entries.items() if key.startswith(OWN_PREFIX) and entry.names}
    for key, entry in entries.items() if own else ():
        paper = own.get(_label(entry)) if entry.names and key not in categories else None
        if paper and entries[paper].inputs.isdisjoint(entry.inputs):
            yield paper, key


def _label(entry: Entry) -> tuple[str, str]:
    return entry.names[0].lower().removesuffix(" (disease)"), entry.type


def _may_be_one(keys: list[str], entries: Mapping[str, Entry], former: set[frozenset[str]]) -> bool:
    return _one_type(entries[key] for key in keys) and all(
        entries[a].inputs.isdisjoint(entries[b].inputs) and (_prefix(a) != _prefix(b) or {a, b} in former)
        for a, b in combinations(keys, 2)
    )


def _one_type(entries: Iterable[Entry]) -> bool:
    return len({entry.type for entry in entries} - {UNTYPED}) <= 1


def _share_a_name(a: Entry, b: Entry) -> bool:
    first, second = ({name.lower().removesuffix(" (disease)") for name in entry.names} for entry in (a, b))
    return not first.isdisjoint(second)


def _prefix(key: str) -> str:
    return key.partition(":")[0]

"""Edges that come from a paper: who reported them, for whom they hold, and how far they are trusted."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from kgtrace.graph.relations import is_tabulated, kind_of
from kgtrace.graph.store import Graph
from kgtrace.schema import Edge, GraphPath, Record, Route, Sex

POPULATION = ("sample_size", "age", "gender", "race", "education", "employment", "cohort")
GROUPS = {
    "animals": r"m(?:ouse|ice)|murine|rats?|rodents?|monkeys?|macaques?|zebrafish|drosophila|animals?|in vitro",
    "women": r"wom[ae]n|females?|girls?|mothers?|pregnan\w+|postmenopausal|primipar\w+",
    "men": r"m[ae]n|males?|boys?|fathers?",
    "children": r"child(?:ren)?|adolescents?|youths?|teenagers?|pa?ediatric|infants?|preschoolers?|boys?|girls?",
    "older adults": r"elderly|older (?:adults?|people|persons?|patients?|wom[ae]n|m[ae]n)|geriatric|late-life",
    "adults": r"(?<!older )adults?",
}
_AGES = {"children": (0, 19), "adults": (18, 200), "older adults": (60, 200)}
_SEXES: dict[str, Sex] = {"women": "female", "men": "male"}
# At the least, a paper's association with the target is still a strong path.
_LEAST_TRUST, _FULL_CONFIDENCE = 0.56, 3.0


def said(edge: Edge, name: str) -> str:
    return str(edge.attributes.get(name) or "")


def is_reported(edge: Edge) -> bool:
    return "sentence" in edge.attributes or "paper" in edge.attributes


def number_of(edge: Edge, name: str) -> float | None:
    try:
        value = float(said(edge, name))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


@lru_cache(maxsize=1 << 14)
def groups_in(text: str) -> frozenset[str]:
    return frozenset(group for group, words in GROUPS.items() if re.search(rf"(?i)\b(?:{words})\b", text))


def sex_in(conditions: str) -> Sex | None:
    """The one sex that these conditions name, if they do."""
    sexes = [sex for group, sex in _SEXES.items() if group in groups_in(conditions)]
    return sexes[0] if len(sexes) == 1 else None


def fits(edge: Edge, record: Record | None = None) -> bool:
    """A finding in animals fits nobody. An unknown age or sex rules nothing out, and the condition is shown."""
    groups = groups_in(said(edge, "conditions"))
    if record is None or "animals" in groups:
        return "animals" not in groups
    sexes, ages = [_SEXES[g] for g in groups if g in _SEXES], [_AGES[g] for g in groups if g in _AGES]
    of_sex = not (sexes and record.sex) or record.sex in sexes
    return of_sex and (not ages or record.age is None or any(low <= record.age <= high for low, high in ages))


def trust(edge: Edge) -> float:
    """A curated edge counts in full. One that a model read from a paper counts for less, by its confidence."""
    share = min(max((number_of(edge, "confidence") or 0) / _FULL_CONFIDENCE, 0), 1)
    return _LEAST_TRUST + (0.9 - _LEAST_TRUST) * share if is_reported(edge) else 1.0


def best_first(edges: Iterable[Edge]) -> list[Edge]:
    """The most trusted, and of those the ones that hold for everyone."""
    return sorted(edges, key=lambda edge: (-trust(edge), bool(said(edge, "conditions")), bool(said(edge, "hedged"))))


def walkable(edges: Iterable[Edge]) -> list[Edge]:
    return [edge for edge in edges if not (edge.effect and is_tabulated(edge.effect.origin))]


def is_denied(edges: Sequence[Edge]) -> bool:
    """Of two nodes' edges. A curated denial settles it. Papers' denials must match in number what affirms the tie."""
    denying, affirming = (
        [edge for edge in walkable(edges) if (kind_of(edge.relation) == "negative") == side and fits(edge)]
        for side in (True, False)
    )
    telling = [edge for edge in affirming if kind_of(edge.relation) != "other"]
    against, behind = (len({said(edge, "paper") for edge in some}) for some in (denying, telling))
    outweighed = bool(denying) and against >= behind and all(map(is_reported, telling))
    return outweighed or not all(map(is_reported, denying))


def fitted(route: Route | None, record: Record, graph: Graph) -> Route | None:
    """With each edge that does not fit the patient replaced by another paper's that does. None if there is none."""
    if route is None or all(fits(edge, record) for edge in route.path.edges):
        return route
    edges = []
    for edge, pair in zip(route.path.edges, pairwise(route.path.nodes), strict=True):
        alike = (
            e for e in walkable(graph.edges_between(*pair)) if (e.relation, e.forward) == (edge.relation, edge.forward)
        )
        fitting = [other for other in (edge, *best_first(alike)) if fits(other, record)]
        if not fitting:
            return None
        edges.append(fitting[0])
    return Route(path=GraphPath(nodes=route.path.nodes, edges=edges), score=route.score)


def author_and_year(edge: Edge) -> str:
    return " ".join(filter(None, (said(edge, "first_author") or said(edge, "paper"), said(edge, "year")))) or "a paper"


def say_study(edge: Edge) -> str:
    """What follows a claim, such as " (reported by Lee 2015, in women)". A curated edge has nothing."""
    where = f"in {conditions.removeprefix('in ')}" if (conditions := said(edge, "conditions")) else ""
    who = f"{'suggested' if said(edge, 'hedged') else 'reported'} by {author_and_year(edge)}" * is_reported(edge)
    return f" ({', '.join(filter(None, (who, where)))})" if who or where else ""


def say_source(edge: Edge) -> str:
    """The sentence and the study behind an edge."""
    quoted = f'"{sentence}" ' if (sentence := said(edge, "sentence")) else ""
    paper = dict.fromkeys((author_and_year(edge), said(edge, "journal"), said(edge, "paper")))
    people = "; ".join(f"{name.replace('_', ' ')}: {said(edge, name)}" for name in POPULATION[:3] if said(edge, name))
    return f"{quoted}{', '.join(filter(None, paper))}{people and f' ({people})'}"

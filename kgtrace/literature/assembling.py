"""From triplets and their nodes to a graph's edges: one for each paper that reports a triplet under its conditions."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from kgtrace.errors import CallError
from kgtrace.evidence.studies import sex_in
from kgtrace.graph.contents import CLAIMS, NODES, Contents
from kgtrace.graph.effect_columns import to_attributes
from kgtrace.graph.relations import NEGATED, is_directed
from kgtrace.literature.aligning import Mention, disorder_xrefs
from kgtrace.literature.confidence import confidence_of, parts_of
from kgtrace.literature.library import Library
from kgtrace.literature.papers.paper import Citation
from kgtrace.literature.population.facts import Population, abstract_of
from kgtrace.literature.prompted import WORDINGS
from kgtrace.literature.refining import PASS_MARK, score_of
from kgtrace.literature.triplets import LOWERS, STUDIED, End, Triplet
from kgtrace.literature.vocabularies import NODE_TYPES
from kgtrace.llm.interface import Model
from kgtrace.schema import Effect, Node

SOURCE = "MDKG"
# Nodes' ids, with the relation between them.
Claim = tuple[str, str, str]
_OPPOSITES = {"risk_factor_of": LOWERS, LOWERS: "risk_factor_of"}


@dataclass(frozen=True, slots=True)
class Report:
    triplet: Triplet
    paper: Citation
    population: Population


def mention_of(end: End) -> Mention:
    return end.name, NODE_TYPES.get(end.type, end.type)


def grouped(reports: Sequence[Report], nodes: Mapping[Mention, tuple[Node, str]]) -> dict[Claim, list[Report]]:
    """Of a paper's sentences on one claim under the same conditions, the surest is kept, or one with a ratio."""
    best: dict[Claim, dict[object, Report]] = defaultdict(dict)
    for report in sorted(reports, key=lambda r: (not r.triplet.effect, r.triplet.hedged, -r.triplet.score)):
        triplet = report.triplet
        ends = [nodes[mention_of(end)][0].id for end in (triplet.head, triplet.tail)]
        head, tail = ends if is_directed(triplet.relation, if_unknown=True) else sorted(ends)
        if head != tail:
            best[head, triplet.relation, tail].setdefault((report.paper.id, triplet.conditions), report)
    return {claim: list(found.values()) for claim, found in sorted(best.items())}


def opposing(claim: Claim, claims: Mapping[Claim, list[Report]]) -> list[Report]:
    head, relation, tail = claim
    denial = relation.removeprefix(NEGATED) if relation.startswith(NEGATED) else NEGATED + relation
    others = [] if relation == STUDIED else [denial, _OPPOSITES.get(relation, "")]
    return [report for other in others for report in claims.get((head, other, tail), ())]


async def without_misreadings(
    claims: dict[Claim, list[Report]], library: Library, model: Model
) -> dict[Claim, list[Report]]:
    """Where claims contradict each other, a model reads each one's abstract. If the papers disagree, both stay."""

    async def holds(report: Report) -> bool:
        triplet, kind = report.triplet, report.triplet.relation.removeprefix(NEGATED)
        claim = f"{triplet.head.name} {WORDINGS.get(kind, 'lowers the risk of')} {triplet.tail.name}"
        abstract = abstract_of(library.get(report.paper.id).paper)[:3000]
        text = abstract if triplet.sentence in abstract else f"{abstract} {triplet.sentence}"
        try:
            score = await score_of(model, text, claim if kind == triplet.relation else f"It was not found that {claim}")
        except CallError:
            return True
        return score is None or score >= PASS_MARK

    kept = {}
    for claim, reports in claims.items():
        verdicts = await asyncio.gather(*map(holds, reports)) if opposing(claim, claims) else [True] * len(reports)
        kept[claim] = [report for report, verdict in zip(reports, verdicts, strict=True) if verdict]
    return {claim: reports for claim, reports in kept.items() if reports}


def contents_of(
    claims: Mapping[Claim, list[Report]],
    nodes: Mapping[Mention, tuple[Node, str]],
    impact: Mapping[str, float],
    now: int | None,
) -> Contents:
    """`now` is the year from which a paper's age is counted."""
    used = {end for head, _, tail in claims for end in (head, tail)}
    names: dict[Node, set[str]] = defaultdict(set)
    for (text, _), (node, how) in nodes.items():
        if node.id in used:
            # A name that is only near a vocabulary's node does not become one of its synonyms.
            names[node] |= {text} if how in ("own", "cluster") and text.lower() != node.name.lower() else set()
    xrefs = disorder_xrefs()
    rows = [
        (node.id, node.name, node.type, sorted(names[node]), xrefs.get(node.id, []))
        for node in sorted(names, key=lambda n: n.id)
    ]
    numbers = {row[0]: number for number, row in enumerate(rows)}
    edges = [
        (numbers[claim[0]], numbers[claim[2]], claim[1], SOURCE, is_directed(claim[1], if_unknown=True), attributes)
        for claim in claims
        for attributes in _attributes(claim, claims, impact, now)
    ]
    schema = pl.Schema({"x": pl.Int32(), "y": pl.Int32(), **CLAIMS})
    return Contents.from_rows(pl.DataFrame(rows, NODES, orient="row"), pl.DataFrame(edges, schema, orient="row"))


def _in_its_people(effect: Effect, report: Report) -> Effect:
    conditions = "; ".join(report.triplet.conditions)
    cohort = report.population.facts.get("cohort") if report.triplet.is_own else None
    population = ", ".join(filter(None, (conditions, cohort)))
    return effect.model_copy(update={"population": population or None, "sex": sex_in(conditions)})


def _attributes(
    claim: Claim, claims: Mapping[Claim, list[Report]], impact: Mapping[str, float], now: int | None
) -> Iterator[str]:
    """All are text, so that every export keeps them."""
    papers = {report.paper for report in claims[claim]}
    against = len({report.paper.id for report in opposing(claim, claims)})
    parts = parts_of(max(report.triplet.score for report in claims[claim]), papers, against, impact, now)
    for report in claims[claim]:
        triplet, paper = report.triplet, report.paper
        attributes = {
            "sentence": triplet.sentence,
            "paper": paper.id,
            **paper.model_dump(exclude={"id", "types"}),
            "publication_type": "; ".join(paper.types),
            "section": triplet.section,
            "method": triplet.method,
            "head": triplet.head.name,
            "tail": triplet.tail.name,
            "head_attributes": "; ".join(triplet.head.attributes),
            "tail_attributes": "; ".join(triplet.tail.attributes),
            "conditions": "; ".join(triplet.conditions),
            "hedged": "true" * triplet.hedged,
            "score": triplet.score,
            "confidence": f"{confidence_of(parts):.2f}",
            "confidence_parts": "; ".join(f"{name} {value:.2f}" for name, value in parts.items()),
            "papers": len(papers),
            "papers_against": against,
            **(report.population.facts if triplet.is_own else {}),
            **(to_attributes(_in_its_people(triplet.effect, report)) if triplet.effect else {}),
        }
        yield json.dumps(
            {name: str(value) for name, value in attributes.items() if value}, ensure_ascii=False, sort_keys=True
        )

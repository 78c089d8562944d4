"""Joins a cited effect to the codes and the disease that it was cited for, so that they can be drawn as one path."""

from collections.abc import Collection, Iterable, Sequence

from kgtrace.evidence.answers import Citation
from kgtrace.schema import Node


def joined(
    citations: Sequence[Citation], together: Iterable[Sequence[str]], disease: Collection[str]
) -> list[Citation]:
    """An effect's ends are found by code, and need not be the nodes to which the code and the disease are linked.

    `together` has the ids that each line or step cites, and `disease` those that stand for the disease in question.
    """
    by_id = {citation.id: citation for citation in citations}

    def add(cite: str, node: Node) -> None:
        by_id[cite] = by_id[cite].model_copy(update={"nodes": tuple(dict.fromkeys((*by_id[cite].nodes, node)))})

    for cites in together:
        cited = [by_id[cite] for cite in cites if cite in by_id]
        codes = [each.id for each in cited if each.kind == "code"]
        for path in (each for each in cited if codes and len(each.edges) == 1 and each.edges[0].effect):
            for cite in codes:
                add(cite, path.nodes[0])
            for cite in disease:
                add(cite, path.nodes[-1])
    return list(by_id.values())

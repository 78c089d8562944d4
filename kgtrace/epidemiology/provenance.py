"""Whose outcomes a mined source has seen, so that it cannot help to predict those same outcomes."""

from collections.abc import Iterator, Sequence

from kgtrace.cohort.cohort import Cohort
from kgtrace.files.cache import text_digest
from kgtrace.graph.effects import effect_table
from kgtrace.graph.store import Graph

MINED_FROM = "mined_from"
EVERYONE = "all"


def stamp_of(cohort: Cohort, split: str, split_seed: int) -> str:
    """A hash of all its ids and codes together, which no horizon or index changes; then the split that was read."""
    ids = cohort.index.filter(is_day=False)["patient_id"].unique().sort().str.join("\n")[0]
    codes = (code for system, code in cohort.vocabulary if system not in ("drug", "procedure"))
    return f"{text_digest(ids, *sorted(codes))[:16]} {split} {split_seed}"


def mined_from(graphs: Sequence[Graph], cohort: Cohort, split_seed: int) -> Iterator[tuple[str, bool]]:
    """Each source that was mined from this cohort, and whether it may have seen a test patient of this seed."""
    own = ""
    for graph in graphs:
        for first, last, source in (
            effect_table(graph)
            .filter(origin="mined")
            .unique("source", keep="first")["subject", "object", "source"]
            .rows()
        ):
            edges = graph.edges_between(graph.at(first), graph.at(last))
            stamp = next(str(edge.attributes.get(MINED_FROM, "")) for edge in edges if edge.source == source)
            own = own or stamp_of(cohort, "", split_seed)
            digest, split, seed = [*stamp.split(" "), "", ""][:3]
            if own.startswith(f"{digest} "):
                yield source, split in (EVERYONE, "test") or seed != str(split_seed)

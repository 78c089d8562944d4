"""What is chosen once for all patients: each target's nodes and paths, from shortlists made here."""

from collections.abc import Sequence
from itertools import chain, islice

from kgtrace.cohort.targets import Target
from kgtrace.evidence.paths import Reach, diverse, strength
from kgtrace.graph.store import Graph
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.words import stems
from kgtrace.schema import Frozen, Link, Node, Protocol, Route

CHOICES_FORMAT = 1
NODES_A_TARGET = 8
PATHS_A_TARGET = 5
NODE_SHORTLIST = 20
PATH_SHORTLIST = 12
MAX_HOPS = 5
_SHORTEST_PATHS_A_NODE = 1000


class Choice(Frozen):
    """`placed` stand for the target itself. `by_model` is False where rank alone chose."""

    placed: tuple[Node, ...]
    nodes: tuple[Node, ...]
    routes: tuple[Route, ...]
    by_model: bool


class Choices(Frozen):
    """The content of `evidence.json`. `knowledge` is a hash of the cross references and synonyms given."""

    format: int = CHOICES_FORMAT
    graph: str
    protocol: Protocol
    embedder: str
    knowledge: str = ""
    targets: dict[str, Choice] = {}
    links: tuple[Link, ...] = ()


def shortlist_nodes(target: Target, reach: Reach, lexicon: Lexicon) -> list[Node]:
    """Conditions that a code can name, near the target and familiar, the best first.

    They come from the graph and the code tables alone, so no patient has a say in another's evidence.
    """
    taken = {stems(node.name) for node in reach.targets}
    ranked = []
    for node in reach.sources():
        codes = lexicon.codes_for(node)
        is_other = codes and all(target.role_of(*code) == "other" for code in codes)
        if is_other and stems(node.name) not in taken and not node.name.startswith("obsolete"):
            taken.add(stems(node.name))
            ranked.append((strength(reach.routes(node)[0]) ** 0.5 * (0.5 + lexicon.familiarity(node)), node))
    return [node for _, node in sorted(ranked, key=lambda entry: -entry[0])[:NODE_SHORTLIST]]


def shortlist_routes(nodes: Sequence[Node], reach: Reach, lexicon: Lexicon, protocol: Protocol) -> list[Route]:
    """Each node's best path, then each one's second best, and so on. Under `patient`, no two share a bridge."""
    each = [reach.routes(node) for node in nodes] if protocol == "patient" else _shortest(nodes, reach, lexicon.graph)
    rounds = [routes[rank] for rank in range(PATH_SHORTLIST) for routes in each if rank < len(routes)]
    return (diverse(rounds) if protocol == "patient" else rounds)[:PATH_SHORTLIST]


def _shortest(nodes: Sequence[Node], reach: Reach, graph: Graph) -> list[list[Route]]:
    """Of each node's shortest paths, those through the smallest hubs."""
    if not nodes:
        return []
    search, each = graph.search(nodes, reach.targets, MAX_HOPS), []
    for node in nodes:
        rows = islice(chain.from_iterable(search.blocks(graph.number(node))), _SHORTEST_PATHS_A_NODE)
        best = sorted(rows, key=lambda row: int(graph.degrees[row].sum()))[:PATH_SHORTLIST]
        each.append([Route(path=graph.path(row)) for row in best])
    return each

"""The numbering of evidence, which grows as tools add to it."""

from collections import Counter
from collections.abc import Hashable

from kgtrace.cohort.targets import Target
from kgtrace.evidence.breakdown import Contribution
from kgtrace.evidence.effects import effect_of
from kgtrace.schema import (
    AbsentEvidence,
    CodeEvidence,
    Event,
    Evidence,
    GraphPath,
    Item,
    Link,
    Node,
    PathEvidence,
    Route,
)


class Ledger:
    """Numbers evidence: C for a code, A for what is not coded, P for a path and R for a risk. An id keeps its meaning.

    `asked` lists every id that was asked for, again or anew. An `owner` keeps two patients' items apart.
    """

    def __init__(self, target: Target | None = None, evidence: Evidence | None = None) -> None:
        self._target = target
        self.items: dict[str, Item] = evidence.by_id() if evidence else {}
        self.asked: list[str] = []
        self._ids: dict[tuple[Hashable, Hashable], str] = {(None, identity(i)): i.id for i in self.items.values()}
        self._counts = Counter(item_id[0] for item_id in self.items)

    def number(self, letter: str, key: Hashable, owner: Hashable = None) -> str:
        if (owner, key) not in self._ids:
            self._counts[letter] += 1
            self._ids[owner, key] = f"{letter}{self._counts[letter]}"
        self.asked.append(self._ids[owner, key])
        return self.asked[-1]

    def code(self, diagnosis: Event, link: Link, part: Contribution | None = None, owner: Hashable = None) -> str:
        key = (diagnosis.system, diagnosis.code)
        if (item_id := self.number("C", key, owner)) not in self.items:
            self.items[item_id] = CodeEvidence(
                **diagnosis.__dict__,
                id=item_id,
                status=link.status,
                role=self._target.role_of(*key, diagnosis.title) if self._target else "other",
                node=link.node,
                other_nodes=link.other_nodes,
                contribution=part.value if part else None,
                artefact=part.artefact if part else None,
                comorbidity=part.comorbidity if part else None,
                illness=part.illness if part else None,
            )
        return item_id

    def absent(
        self, node: Node, *, is_target: bool = False, contribution: float | None = None, owner: Hashable = None
    ) -> str:
        if (item_id := self.number("A", node, owner)) not in self.items:
            self.items[item_id] = AbsentEvidence(id=item_id, node=node, is_target=is_target, contribution=contribution)
        return item_id

    def path(self, route: Route) -> str:
        nodes, edges = route.path.nodes, route.path.edges
        if (item_id := self.number("P", identity(route.path))) not in self.items:
            self.items[item_id] = PathEvidence(id=item_id, nodes=nodes, edges=edges, score=route.score)
        return item_id

    def path_from(self, code_id: str, route: Route) -> str:
        """An effect may start at a node of the atlas, to which the code has no link. The code is then given it."""
        code, start = self.items[code_id], route.path.nodes[0]
        assert isinstance(code, CodeEvidence)
        if effect_of(route.path) and start not in code.conditions:
            self.items[code_id] = code.model_copy(update={"conditions": (*code.conditions, start)})
        return self.path(route)

    def evidence(self) -> Evidence:
        items = self.items.values()
        return Evidence(
            codes=tuple(item for item in items if isinstance(item, CodeEvidence)),
            absent=tuple(item for item in items if isinstance(item, AbsentEvidence)),
            paths=tuple(item for item in items if isinstance(item, PathEvidence)),
        )


def identity(item: Item | GraphPath) -> Hashable:
    """The same for one item in two numberings. Two nodes may be joined by several relations."""
    if isinstance(item, GraphPath):
        return item.nodes, *((edge.relation, edge.forward, edge.source) for edge in item.edges)
    return (item.system, item.code) if isinstance(item, CodeEvidence) else item.node

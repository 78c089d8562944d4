"""What the tools work on: a graph, its linker, and perhaps a model."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Self

from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.targets import Target
from kgtrace.epidemiology.knowledge import EffectsAfter, Epidemiology, epidemiology_of
from kgtrace.epidemiology.provenance import mined_from
from kgtrace.errors import InputError
from kgtrace.evidence.paths import Reach
from kgtrace.evidence.verifier import Verifier
from kgtrace.files.progress import note, warn
from kgtrace.graph.store import Graph
from kgtrace.linking.knowledge import Knowledge, load_knowledge
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.linker import Linker
from kgtrace.linking.vectors import Embedder
from kgtrace.linking.words import stems
from kgtrace.llm.interface import Model
from kgtrace.risk.descriptions import Sources
from kgtrace.schema import Node, Protocol
from kgtrace.settings import DEFAULT_EMBEDDER, LinkSettings


class Context:
    def __init__(
        self,
        graph: Graph,
        protocol: Protocol = "patient",
        embedder: str = DEFAULT_EMBEDDER,
        knowledge: Knowledge | None = None,
    ) -> None:
        if graph.is_atlas and protocol == "paper":
            raise InputError("--protocol paper uses no atlas, so it needs --graph. `kgtrace fetch primekg` gets one.")
        self.graph, self.protocol, self.embedder = graph, protocol, embedder
        self.lexicon = Lexicon(graph)
        self.knowledge = knowledge or Knowledge()
        self.vectors = Embedder(embedder)
        self.epidemiology = epidemiology_of(graph) if protocol == "patient" else Epidemiology([])
        by_code = self.epidemiology.nodes_of if graph.is_atlas else None
        self.linker = Linker(self.lexicon, self.vectors, protocol, self.knowledge, by_code)
        self.model: Model | None = None
        self._reaches: dict[tuple[Node, ...], Reach] = {}
        self._effects: dict[str, EffectsAfter] = {}

    @classmethod
    def of(cls, graph: Graph, protocol: Protocol, settings: LinkSettings) -> Self:
        knowledge = load_knowledge(graph, protocol, settings.xrefs, settings.synonyms, settings.links)
        return cls(graph, protocol, settings.embedder, knowledge)

    def leave_out_mined_from(self, cohort: Cohort, split_seed: int) -> None:
        """A source that has seen this cohort's test patients would leak their outcomes into their own risks."""
        for source, has_seen_test in dict(mined_from(self.epidemiology.graphs, cohort, split_seed)).items():
            if has_seen_test:
                self.epidemiology = self.epidemiology.without([source])
                warn(f"The effects of {source!r} are left out: they were mined from this cohort's test patients too.")
            else:
                note(f"The effects of {source!r} are from this cohort. Only its test patients are new to them.")

    @cached_property
    def verifier(self) -> Verifier:
        return Verifier(self.lexicon, self.epidemiology.graphs)

    def with_model(self, model: Model | None) -> Self:
        """It shares this one's indexes."""
        other = copy(self)
        other.model = model
        return other

    def reach(self, targets: Sequence[Node]) -> Reach:
        """A target that the graph has no node for is reached by no path."""
        key = tuple(node for node in targets if node.id in self.graph)
        if key not in self._reaches:
            self._reaches[key] = Reach(self.lexicon, key)
        return self._reaches[key]

    def effects(self, disease: Target | str) -> EffectsAfter:
        key = disease if isinstance(disease, str) else disease.model_dump_json()
        if key not in self._effects:
            self._effects[key] = self.epidemiology.effects_on(disease)
        return self._effects[key]

    def sources(self, embedder: str | None = None) -> Sources:
        """What a risk model describes codes from. It may have been fitted with another embedder."""
        vectors = Embedder(embedder) if embedder and embedder != self.embedder else self.vectors
        return Sources(self.lexicon, self.linker, vectors, self.reach)

    def nodes(self, id_or_name: str) -> list[Node]:
        """A node by its id; or by its name, with the others of that name."""
        named = [] if id_or_name in self.graph else self.lexicon.named(stems(id_or_name))
        exact = [node for node in named if node.name.lower() == id_or_name.lower()]
        return list(dict.fromkeys([*exact, *named])) or [self.graph.node(id_or_name)]

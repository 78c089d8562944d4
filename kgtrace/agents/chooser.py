"""The agent that chooses a target's relevant nodes and paths, once for all patients."""

from dataclasses import dataclass
from typing import Any

from kgtrace.agents import PROMPTS
from kgtrace.agents.flow import run_flow
from kgtrace.cohort.targets import Target
from kgtrace.evidence.choices import NODES_A_TARGET, Choice, shortlist_nodes, shortlist_routes
from kgtrace.evidence.placement import place
from kgtrace.evidence.sentences import name_of
from kgtrace.llm.interface import JsonSchema, Message, object_schema, one_of
from kgtrace.llm.prompts import render
from kgtrace.schema import Node, Route
from kgtrace.tools.context import Context
from kgtrace.tools.prune import PruneArguments, prune


@dataclass(frozen=True)
class State:
    target: Target
    placed: tuple[Node, ...] = ()
    nodes: tuple[Node, ...] = ()
    routes: tuple[Route, ...] = ()


def node_question(target: Target, nodes: tuple[Node, ...]) -> tuple[list[Message], JsonSchema]:
    names = [name_of(node) for node in nodes]
    schema = object_schema(conditions={"type": "array", "items": one_of(names), "maxItems": NODES_A_TARGET})
    return render(
        PROMPTS / "choose_nodes.jinja", target=target.name, names=names, most=NODES_A_TARGET
    ), schema


class Chooser:
    def __init__(self, context: Context) -> None:
        self._context = context

    async def choose(self, target: Target) -> Choice:
        state = State(target)
        if self._context.model:
            state = State(**await run_flow(self._flow(), state, steps=5))
        else:
            for node in (self.shortlist, self.choose_nodes, self.find_paths, self.prune_paths):
                state = State(**vars(state) | await node(state))
        by_model = self._context.model is not None
        return Choice(placed=state.placed, nodes=state.nodes, routes=state.routes, by_model=by_model)

    def _flow(self) -> Any:
        from langgraph.graph import START, StateGraph

        flow = StateGraph(State).add_sequence(
            [self.shortlist, self.choose_nodes, self.find_paths, self.prune_paths]
        )
        return flow.add_edge(START, "shortlist").compile()

    async def shortlist(self, state: State) -> dict[str, Any]:
        placed = place(state.target, self._context.lexicon)
        nodes = shortlist_nodes(state.target, self._context.reach(placed), self._context.lexicon)
        return {"placed": placed, "nodes": tuple(nodes)}

    async def choose_nodes(self, state: State) -> dict[str, Any]:
        """Under `paper`, rank fills the list to eight. Otherwise what the model passed over stays out."""
        model, picked = self._context.model, []
        if model and state.nodes:
            reply = await model.write(*node_question(state.target, state.nodes), max_tokens=400)
            by_name = {name_of(node): node for node in state.nodes}
            picked = [by_name[name] for name in reply.answer["conditions"] if name in by_name]
        rest = state.nodes if model is None or self._context.protocol == "paper" else ()
        return {"nodes": tuple(dict.fromkeys([*picked, *rest]))[:NODES_A_TARGET]}

    async def find_paths(self, state: State) -> dict[str, Any]:
        context = self._context
        routes = shortlist_routes(state.nodes, context.reach(state.placed), context.lexicon, context.protocol)
        return {"routes": tuple(routes)}

    async def prune_paths(self, state: State) -> dict[str, Any]:
        kept = await prune(self._context, None, PruneArguments(target=state.target.name, paths=state.routes))
        return {"routes": tuple(Route(path=found.path, score=found.score) for found in kept.paths)}

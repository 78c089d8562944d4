"""Chooses a target's relevant nodes and paths, once for all patients."""

from kgtrace.agents import PROMPTS
from kgtrace.cohort.targets import Target
from kgtrace.evidence.choices import NODES_A_TARGET, PATHS_A_TARGET, Choice, shortlist_nodes, shortlist_routes
from kgtrace.evidence.sentences import name_of
from kgtrace.linking.placement import place
from kgtrace.llm.interface import Message, Model, all_of, object_schema, one_of
from kgtrace.llm.prompts import render
from kgtrace.schema import Node, Style
from kgtrace.tools.context import Context
from kgtrace.tools.paths import best_routes

# Small models lean towards Yes, so 0.5 would let in about half of all unrelated conditions.
_CONVINCED = 0.75


def node_questions(target: Target, nodes: tuple[Node, ...], style: Style) -> list[list[Message]]:
    """A small model picks from a list almost at random, but ranks well when asked about one at a time."""
    names = [name_of(node) for node in nodes]
    if style == "choices" or not names:
        return [render(PROMPTS / "judge_node.jinja", target=target.name, name=name) for name in names]
    return [render(PROMPTS / "choose_nodes.jinja", target=target.name, names=names, most=NODES_A_TARGET)]


async def choose(target: Target, context: Context, style: Style) -> Choice:
    """Under `paper`, rank fills the list of nodes to eight. Otherwise what the model passed over stays out."""
    model, lexicon = context.model, context.lexicon
    placed = place(target, lexicon)
    reach = context.reach(placed)
    shortlist = tuple(shortlist_nodes(target, reach, lexicon))
    picked = await _pick(model, target, shortlist, style) if model and shortlist else []
    rest = shortlist if model is None or context.protocol == "paper" else ()
    nodes = tuple(dict.fromkeys([*picked, *rest]))[:NODES_A_TARGET]
    routes = shortlist_routes(nodes, reach, lexicon, context.protocol)
    kept = await best_routes(routes, target.name, PATHS_A_TARGET, model)
    return Choice(placed=placed, nodes=nodes, routes=kept, by_model=model is not None)


async def _pick(model: Model, target: Target, nodes: tuple[Node, ...], style: Style) -> list[Node]:
    questions = node_questions(target, nodes, style)
    if style == "choices":
        answers = await all_of(map(model.probability, questions))
        judged = [(a.value, node) for a, node in zip(answers, nodes, strict=True) if a.value is not None]
        return [node for value, node in sorted(judged, key=lambda entry: -entry[0]) if value >= _CONVINCED]
    by_name = {name_of(node): node for node in nodes}
    schema = object_schema(conditions={"type": "array", "items": one_of(by_name), "maxItems": NODES_A_TARGET})
    reply = await model.write(questions[0], schema, max_tokens=400)
    return [by_name[name] for name in reply.answer["conditions"] if name in by_name]

"""The tool that keeps the few paths that matter most to a target."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from kgtrace.evidence.chart import Chart
from kgtrace.evidence.choices import PATH_SHORTLIST, PATHS_A_TARGET
from kgtrace.evidence.paths import strength
from kgtrace.evidence.sentences import name_of
from kgtrace.llm.interface import Model, object_schema, one_of
from kgtrace.llm.prompts import render
from kgtrace.schema import Route
from kgtrace.tools.context import Arguments, Context, Limit, Tool, Words
from kgtrace.tools.paths import Paths, with_sentences

_PROMPT = Path(__file__).with_name("prune.jinja")


class PruneArguments(Arguments):
    target: Words = Field(description="The disease that the paths lead to.")
    paths: Annotated[tuple[Route, ...], Field(max_length=1000, description="Paths, as the paths tool gave them.")]
    keep: Limit = PATHS_A_TARGET


async def prune(context: Context, chart: Chart | None, asked: PruneArguments) -> Paths:
    """The model picks from the best-ranked few. Rank fills the places that it leaves."""
    ranked = sorted(asked.paths, key=strength, reverse=True)[: max(PATH_SHORTLIST, asked.keep)]
    by_name = {" > ".join(map(name_of, route.path.nodes[:-1])): route for route in reversed(ranked)}
    names = list(dict.fromkeys(" > ".join(map(name_of, route.path.nodes[:-1])) for route in ranked))
    picked = await _pick(context.model, asked, names) if context.model and len(names) > asked.keep else []
    kept = [name for name in dict.fromkeys([*picked, *names]) if name in by_name][: asked.keep]
    return Paths(paths=with_sentences([by_name[name] for name in kept]))


async def _pick(model: Model, asked: PruneArguments, names: list[str]) -> list[str]:
    messages = render(_PROMPT, target=asked.target, names=names, keep=asked.keep)
    schema = object_schema(paths={"type": "array", "items": one_of(names), "maxItems": asked.keep})
    return list((await model.write(messages, schema, max_tokens=100 + 80 * asked.keep)).answer["paths"])


PRUNE = Tool("prune", "Keep the few paths that best explain a target disease.", PruneArguments, prune)

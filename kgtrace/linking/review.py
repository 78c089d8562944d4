"""A language model confirms, corrects or rejects a doubtful link."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kgtrace.errors import CallError
from kgtrace.files.progress import progress_bar
from kgtrace.linking.words import in_sentence
from kgtrace.llm.interface import JsonSchema, Message, Model, all_of, compact, object_schema, one_of
from kgtrace.llm.prompts import render
from kgtrace.schema import Link

_NONE = "none"
_AT_ONCE = 32
_PROMPT = Path(__file__).with_name("link.jinja")


@dataclass(frozen=True)
class Proposal:
    """A link made without a model. It is doubtful if it has a shortlist, from which a model chooses for `text`."""

    link: Link
    shortlist: tuple[Link, ...] = ()
    text: str = ""

    @property
    def choices(self) -> dict[str, Link]:
        choices: dict[str, Link] = {}
        for option in self.shortlist:
            choices.setdefault(in_sentence(option.nodes[0].name), option)
        return choices


def link_question(proposal: Proposal) -> tuple[list[Message], JsonSchema]:
    terms = list(dict.fromkeys([*proposal.choices, _NONE]))
    return render(_PROMPT, title=proposal.text, terms=compact(terms)[1:-1]), object_schema(term=one_of(terms))


async def review_all(proposals: Sequence[Proposal], model: Model) -> list[Link]:
    doubtful = list(dict.fromkeys(proposal for proposal in proposals if proposal.shortlist))
    turns = asyncio.Semaphore(_AT_ONCE)
    with progress_bar(shown=len(doubtful) > _AT_ONCE) as progress:
        task = progress.add_task("Reviewing doubtful links", total=len(doubtful))

        async def review(proposal: Proposal) -> Link:
            async with turns:
                link = await _review(proposal, model)
            progress.advance(task)
            return link

        reviewed = dict(zip(doubtful, await all_of(map(review, doubtful)), strict=True))
    return [reviewed.get(proposal, proposal.link) for proposal in proposals]


async def _review(proposal: Proposal, model: Model) -> Link:
    link = proposal.link
    try:
        reply = await model.write(*link_question(proposal), max_tokens=200)
    except CallError:
        return link.model_copy(update={"method": f"{link.method}+model-failed"})
    chosen = proposal.choices.get(reply.answer["term"])
    if chosen is None:
        return link.model_copy(update={"node": None, "other_nodes": (), "method": "model-rejected", "score": None})
    method = "model-confirmed" if chosen.node == link.node else "model-corrected" if link.node else "model-chosen"
    return chosen.model_copy(update={"method": method})

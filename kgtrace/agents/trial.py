"""A short test of whether a model picks the chat's tools well. Its score decides whether it may."""

from pathlib import Path
from typing import Any, NamedTuple

import yaml

from kgtrace.agents import PROMPTS
from kgtrace.agents.chat import request_for
from kgtrace.errors import CallError
from kgtrace.files.cache import file_digest, text_digest
from kgtrace.llm.interface import Model

_QUESTIONS = Path(__file__).with_suffix(".yaml")
_SETTING = {
    "span": None,
    "targets": ["heart failure", "pneumonia"],
    "patient": "Patient example: age 70, female, 4 visits, 12 codes.",
    "disease": None,
}
MOST_MISSES = 1


class Score(NamedTuple):
    right: int
    asked: int

    @property
    def passes(self) -> bool:
        return self.asked - self.right <= MOST_MISSES


def trial_digest() -> str:
    """A stored score holds while the questions and the prompt do."""
    return text_digest(file_digest(_QUESTIONS), file_digest(PROMPTS / "chat.jinja"))


async def score_of(model: Model) -> Score:
    """It stops as soon as the model has failed, which spares a small one on a CPU most of the questions."""
    score = Score(0, 0)
    for question, tool, arguments in yaml.safe_load(_QUESTIONS.read_text("utf-8")):
        score = Score(score.right + await _is_right(model, question, tool, arguments), score.asked + 1)
        if not score.passes:
            break
    return score


async def _is_right(model: Model, question: str, tool: str | None, arguments: dict[str, Any]) -> bool:
    messages, schema, tools, _ = request_for(question, (), **_SETTING)
    try:
        reply = await model.write(messages, schema, tools, max_tokens=120)
    except CallError:
        return False
    if reply.call is None:
        return tool is None and reply.answer["outcome"] == "declined"
    given = reply.call.arguments
    return reply.call.tool == tool and all(
        given.get(name) == value if name in ("sex", "age", "last_days") else value in str(given.get(name)).lower()
        for name, value in arguments.items()
    )

"""Packs a visit's examples into one tree of tokens, so that a shared prefix is computed once.

Each token attends only to its ancestors, so the loss equals that of the separate examples.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from kgtrace.agents.student.reply import ANSWERS
from kgtrace.errors import ModelError
from kgtrace.llm.chat import encode_chat, end_of_turn
from kgtrace.training.examples import Answer, Examples, Rationale


@dataclass(frozen=True)
class Lesson:
    """After `tokens[: place + 1]`, the loss asks for `token` with this weight. No place lies within the prompt."""

    tokens: list[int]
    asks: list[tuple[int, int, float]]


@dataclass
class Tree:
    input_ids: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    wanted: list[int] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    _nodes: dict[tuple[int, int], int] = field(default_factory=dict)

    def growth(self, tokens: Sequence[int]) -> int:
        parent = -1
        for shared, token in enumerate(tokens):
            if (parent, token) not in self._nodes:
                return len(tokens) - shared
            parent = self._nodes[parent, token]
        return 0

    def add(self, lesson: Lesson) -> None:
        way = [-1]
        for token in lesson.tokens:
            if (way[-1], token) not in self._nodes:
                self._nodes[way[-1], token] = len(self.input_ids)
                self.input_ids.append(token)
                self.parents.append(way[-1])
            way.append(self._nodes[way[-1], token])
        for place, token, weight in lesson.asks:
            self.places.append(way[place + 1])
            self.wanted.append(token)
            self.weights.append(weight)

    def row(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_nodes"}


def pack(groups: Iterable[Sequence[Lesson]], most_tokens: int) -> list[dict[str, Any]]:
    """A tree for each group, or several where one would outgrow `most_tokens`. The lessons keep their order."""
    rows = []
    for lessons in groups:
        tree = Tree()
        for lesson in lessons:
            if tree.input_ids and len(tree.input_ids) + tree.growth(lesson.tokens) > most_tokens:
                rows.append(tree.row())
                tree = Tree()
            tree.add(lesson)
        rows.append(tree.row())
    return rows


def collate(rows: Sequence[dict[str, Any]]) -> dict[str, Tensor]:
    [row] = rows
    sees = torch.eye(len(row["parents"]), dtype=torch.bool)
    for node, parent in enumerate(row["parents"]):
        if parent >= 0:
            sees[node] |= sees[parent]
    return {
        "input_ids": torch.tensor([row["input_ids"]]),
        "position_ids": sees.sum(dim=1)[None] - 1,
        "attention_mask": sees[None, None],
        **{name: torch.tensor(row[name]) for name in ("places", "wanted", "weights")},
    }


def logprobs_of(model: Any, tree: dict[str, Tensor]) -> Tensor:
    """The log-probability of each wanted token. The output layer is run only at their positions."""
    places, numbers = tree["places"].unique(return_inverse=True)
    inputs = {name: tree[name] for name in ("input_ids", "position_ids", "attention_mask")}
    logits = model(**inputs, logits_to_keep=places, use_cache=False).logits[0]
    logprobs: Tensor = logits.float().log_softmax(-1)[numbers, tree["wanted"]]
    return logprobs


class Speller:
    """Examples in one tokenizer's tokens."""

    def __init__(self, tokenizer: Any, plain: Any) -> None:
        self._tokenizer, self._plain, self._end = tokenizer, plain, end_of_turn(tokenizer)
        answers = [tokenizer.encode(ANSWERS[side], add_special_tokens=False) for side in (True, False)]
        if any(len(tokens) != 1 for tokens in answers):
            raise ModelError("The base's tokenizer has no single token for Yes or for No. Choose another --base.")
        [self._yes], [self._no] = answers

    def question(self, messages: Any, yes: float = 0, no: float = 0) -> Lesson:
        tokens = encode_chat(self._tokenizer, messages)
        return Lesson(tokens, [(len(tokens) - 1, self._yes, yes), (len(tokens) - 1, self._no, no)])

    def rationale(self, rationale: Rationale) -> Lesson:
        prompt = encode_chat(self._tokenizer, rationale.view.prompt(rationale.is_high))
        reply = [*self._tokenizer.encode(self._plain(rationale.reply), add_special_tokens=False), self._end]
        # A long reply counts for more than a short one, but not for so much that it drowns the answers.
        weight = 1 / math.sqrt(len(reply))
        return Lesson(prompt + reply[:-1], [(len(prompt) - 1 + n, token, weight) for n, token in enumerate(reply)])

    def training(self, examples: Examples) -> list[list[Lesson]]:
        """By visit. A rationale's repeats stand alone, so that they fall in other steps."""
        visits: dict[tuple[str, str], list[tuple[str, Lesson]]] = defaultdict(list)
        for answer in examples.answers:
            key, weight = answer.trace.key, examples.yes_weights[answer.trace.target]
            lesson = self.question(
                answer.view.prompt(), answer.yes * weight * answer.worth, (1 - answer.yes) * answer.worth
            )
            visits[key[:2]].append((key[2], lesson))
        for rationale in examples.rationales:
            visits[rationale.trace.key[:2]].append((rationale.trace.target, self.rationale(rationale)))
        groups = [[lesson for _, lesson in sorted(found, key=lambda entry: entry[0])] for found in visits.values()]
        return groups + [[self.rationale(rationale)] for rationale in examples.repeats]

    def checking(self, answers: Sequence[Answer]) -> list[list[Lesson]]:
        """By visit, in the order given."""
        visits: dict[tuple[str, str], list[Lesson]] = defaultdict(list)
        for answer in answers:
            visits[answer.trace.key[:2]].append(self.question(answer.view.prompt()))
        return list(visits.values())

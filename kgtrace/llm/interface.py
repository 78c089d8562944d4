"""What an agent may ask of any model: write under a schema, call a tool, give the probability of Yes."""

import asyncio
import json
import math
from collections.abc import Awaitable, Iterable, Sequence
from contextlib import suppress
from typing import Any, Literal, Protocol, TypeVar, cast

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from pydantic import JsonValue

from kgtrace.errors import CallError, ReplyAwaitedError
from kgtrace.schema import Frozen, ProbabilitySource

T = TypeVar("T")
JsonSchema = dict[str, Any]

# Roughly, for clinical English in the tokenizers that we have tried.
CHARACTERS_PER_TOKEN = 3.6
ANSWER_TOOL = "answer"
# OpenAI's reasoning models answer a lower token limit with an error, even with reasoning off.
FEW_TOKENS = 16


class Call(Frozen):
    tool: str
    arguments: dict[str, JsonValue]


class Message(Frozen):
    """An assistant's message holds text or a `call`. The `tool` message after a call is its result."""

    role: Literal["system", "user", "assistant", "tool"]
    content: str = ""
    call: Call | None = None


class ToolSpec(Frozen):
    name: str
    description: str
    parameters: JsonSchema


class Usage(Frozen):
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count + getattr(other, name) for name, count in self})


class Reply(Frozen):
    """Either an `answer` that fits the schema, or a `call` of one of the tools."""

    answer: dict[str, Any] = {}
    call: Call | None = None
    usage: Usage = Usage()


class Said(Frozen):
    text: str
    usage: Usage = Usage()


class Probability(Frozen):
    """`value` is None if the logprobs lacked Yes or No, and the model then failed to state a probability."""

    value: float | None
    source: ProbabilitySource
    usage: Usage = Usage()


class Abilities(Frozen):
    """What probing found the model to support. `parameters` and `context` are None if it does not report them."""

    schemas: bool
    logprobs: bool
    native_tools: bool
    parameters: int | None = None
    context: int | None = None
    precision: str | None = None


# Probes hold no patient data.
PROBE_QUESTION = (Message(role="user", content="Is water wet? Answer Yes or No."),)


class Model(Protocol):
    """`max_tokens` limits the visible reply. A back end adds any room that a thought needs."""

    async def start(self) -> Abilities:
        """Load or probe the model. Raises `ModelError` if it cannot be used."""

    async def write(
        self, messages: Sequence[Message], schema: JsonSchema, tools: Sequence[ToolSpec] = (), *, max_tokens: int
    ) -> Reply: ...

    async def say(self, messages: Sequence[Message], *, max_tokens: int) -> Said:
        """A reply that no schema constrains."""

    async def probability(self, messages: Sequence[Message]) -> Probability:
        """The probability that the reply to a Yes or No question is Yes."""

    async def close(self) -> None: ...


async def all_of(calls: Iterable[Awaitable[T]]) -> list[T]:
    """As `asyncio.gather`. But where one awaits a batch, the others still ask, so that they share its round."""

    async def or_awaited(call: Awaitable[T]) -> T | ReplyAwaitedError:
        try:
            return await call
        except ReplyAwaitedError as awaited:
            return awaited

    results = await asyncio.gather(*map(or_awaited, calls))
    if any(isinstance(result, ReplyAwaitedError) for result in results):
        raise ReplyAwaitedError
    return cast(list[T], results)


def compact(value: object) -> str:
    """JSON on one line, spaced as models are used to."""
    return json.dumps(value, ensure_ascii=False)


def object_schema(**properties: JsonSchema) -> JsonSchema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def one_of(values: Iterable[str]) -> JsonSchema:
    return {"type": "string", "enum": list(dict.fromkeys(values))}


def with_tool_branches(schema: JsonSchema, tools: Sequence[ToolSpec]) -> JsonSchema:
    """For a model with no tool calling of its own, each tool is one more branch of the grammar."""
    branches = [object_schema(tool=one_of([tool.name]), arguments=tool.parameters) for tool in tools]
    return {"anyOf": [schema, *branches]} if tools else schema


def answer_tool(schema: JsonSchema) -> ToolSpec:
    return ToolSpec(name=ANSWER_TOOL, description="Give the final answer.", parameters=schema)


def spelling_out(schema: JsonSchema) -> str:
    """What to add to a request where the schema may not be enforced."""
    return f"\nReply with JSON alone, in this schema: {compact(schema)}"


async def stated_probability(model: Model, messages: Sequence[Message]) -> Probability:
    """For a model that gives no logprobs."""
    request = 'Instead of Yes or No, give the chance of Yes as JSON, like {"percent": 35}.'
    asked = Message(role="user", content=f"{messages[-1].content}\n{request}")
    schema = object_schema(percent={"type": "integer", "minimum": 0, "maximum": 100})
    reply = await model.write([*messages[:-1], asked], schema, max_tokens=30)
    return Probability(value=reply.answer["percent"] / 100, source="stated", usage=reply.usage)


async def read_probability(
    model: Model, messages: Sequence[Message], logprobs: Iterable[tuple[str, float]], usage: Usage
) -> Probability:
    """From the logprobs of the reply's first token. Unless they hold both Yes and No, the model states it."""
    if (value := yes_share(logprobs)) is None:
        # A case can still get its verdict if this fails.
        with suppress(CallError):
            stated = await stated_probability(model, messages)
            return stated.model_copy(update={"usage": stated.usage + usage})
    return Probability(value=value, source="logprobs", usage=usage)


def as_plain_chat(messages: Sequence[Message]) -> list[dict[str, str]]:
    """Calls and results as ordinary turns, which every chat template keeps."""
    return [
        {"role": "user", "content": f"Tool result:\n{message.content}"}
        if message.role == "tool"
        else {
            "role": message.role,
            "content": compact(message.call.model_dump()) if message.call else message.content,
        }
        for message in messages
    ]


def alternating(chat: Iterable[dict[str, Any]], *, system_turn: bool) -> list[dict[str, Any]]:
    """Joins neighbouring turns of one role, which Gemma's and Mistral's templates refuse.

    Without a `system_turn`, the system's text starts the user's.
    """
    joined: list[dict[str, Any]] = []
    for turn in chat:
        role = "user" if turn["role"] == "system" and not system_turn else turn["role"]
        if joined and joined[-1]["role"] == role and turn.keys() == joined[-1].keys() == {"role", "content"}:
            joined[-1]["content"] += f"\n\n{turn['content']}"
        else:
            joined.append(turn | {"role": role})
    return joined


def read_reply(text: str, schema: JsonSchema, tools: Sequence[ToolSpec], usage: Usage) -> Reply:
    """Check a model's text against what was asked, since not every server enforces a schema."""
    try:
        value, _ = json.JSONDecoder().raw_decode(text, max(text.find("{"), 0))
    except json.JSONDecodeError as error:
        raise CallError(f"the model's reply is not JSON: {text[:80]!r}") from error
    if tools and isinstance(value, dict) and "tool" in value:
        check_fits(value, object_schema(tool={"type": "string"}, arguments={"type": "object"}))
        return Reply(call=Call(**value), usage=usage)
    check_fits(value, _without_choices(schema))
    return Reply(answer=value, usage=usage)


def check_fits(value: object, schema: JsonSchema) -> None:
    if fault := best_match(Draft202012Validator(schema).iter_errors(value)):
        raise CallError(f"the model's reply does not fit its schema: {fault.message[:160]}")


def _without_choices(schema: Any) -> Any:
    """Drops limits on length, and the allowed values of lists: the caller can repair a made-up citation."""
    if not isinstance(schema, dict):
        return schema
    loose = {
        key: _without_choices(value)
        for key, value in schema.items()
        if key not in ("minItems", "maxItems", "maxLength")
    }
    if "enum" in loose.get("items", ()):
        loose["items"] = {"type": "string"}
    return loose


def yes_share(logprobs: Iterable[tuple[str, float]]) -> float | None:
    """P(Yes) / (P(Yes) + P(No)), summed over spellings. None if either is missing: that gives only a bound."""
    mass = {"yes": 0.0, "no": 0.0}
    for token, logprob in logprobs:
        if (word := token.strip().lower()) in mass and logprob > -1000:
            mass[word] += math.exp(logprob)
    return mass["yes"] / (mass["yes"] + mass["no"]) if all(mass.values()) else None

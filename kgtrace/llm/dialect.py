"""How servers that speak OpenAI's chat protocol differ. Each difference is found by asking, never from a name."""

import math
from collections.abc import Awaitable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from openai.types.chat import ChatCompletion

from kgtrace.errors import CallError
from kgtrace.llm.interface import FEW_TOKENS, PROBE_QUESTION, Usage, alternating, as_plain_chat
from kgtrace.llm.replicas import CutOffError, RefusedError, Replicas
from kgtrace.llm.thoughts import THOUGHT_TOKENS, may_be_thought, opens_thought, without_thought

T = TypeVar("T")
Chat = Sequence[dict[str, Any]]

# Each is sent if the server takes it. The order matters: OpenAI takes a temperature only with reasoning off.
_WANTED: dict[str, Any] = {
    "reasoning_effort": "none",
    "chat_template_kwargs": {"enable_thinking": False},
    "temperature": 0,
}
_PROBE_TOKENS = 1024
# The least weight of Yes and No at the probe's first token. SmolLM2-135M, which rambles, gives them 0.52.
_ANSWERS_AT_ONCE = 0.1


@dataclass(frozen=True)
class Completion:
    """A server's reply. `text` is what follows any thought, and `first_tokens` are the first token's logprobs."""

    text: str = ""
    calls: Sequence[Any] = ()
    first_tokens: Sequence[tuple[str, float]] = ()
    refusal: str | None = None
    has_thought: bool = False
    is_cut_off: bool = False
    usage: Usage = field(default_factory=Usage)

    def whole_text(self) -> str:
        if self.is_cut_off:
            raise CallError(f"the model's {'thought or ' * self.has_thought}reply was cut off at its token limit")
        if not self.text:
            raise CallError(f"the model gave no reply: {self.refusal or 'it was empty'}")
        return self.text


@dataclass(frozen=True)
class Dialect:
    """`thinks` means that the model's thinking cannot be switched off. `top_logprobs` is 0 if none can be used."""

    replicas: Replicas
    length_key: str = "max_tokens"
    options: Mapping[str, Any] = field(default_factory=dict)
    system_turn: bool = True
    thinks: bool = False
    top_logprobs: int = 0

    @property
    def least_tokens(self) -> int:
        return 1 if self.length_key == "max_tokens" else FEW_TOKENS

    async def complete(self, chat: Chat, max_tokens: int, **options: Any) -> Completion:
        """`max_tokens` is for the visible reply. Some models think only on hard questions, and so not when probed."""
        spent = Usage()
        if not self.thinks:
            first = await self.send(chat, max_tokens, **options)
            if not (first.is_cut_off and (first.has_thought or not (first.text or first.calls))):
                return first
            spent = first.usage
        limit: int | None = max_tokens + THOUGHT_TOKENS
        try:
            reply = await self.send(chat, limit, **options)
        except RefusedError:
            # The limit may exceed the model's context. Given none, a server allows what is left of it.
            reply = await self.send(chat, limit := None, **options)
        if reply.is_cut_off and "temperature" in self.options:
            # At temperature 0 a thought can repeat itself without end.
            sampled = replace(self, options={k: v for k, v in self.options.items() if k != "temperature"})
            spent, reply = spent + reply.usage, await sampled.send(chat, limit, **options)
        return replace(reply, usage=spent + reply.usage)

    async def first_token(self, chat: Chat) -> Completion:
        """It has no logprobs if the server refuses them, or if that token is part of a thought."""
        try:
            reply = await self.send(chat, self.least_tokens, logprobs=True, top_logprobs=self.top_logprobs)
        except RefusedError:
            return Completion()
        return Completion(usage=reply.usage) if reply.has_thought else reply

    async def send(self, chat: Chat, limit: int | None, **options: Any) -> Completion:
        body = {**self.options, **options, **({self.length_key: limit} if limit else {})}
        try:
            return read_completion(await self.replicas.chat(alternating(chat, system_turn=self.system_turn), body))
        except CutOffError:
            return Completion(is_cut_off=True)


async def find_dialect(replicas: Replicas) -> Dialect:
    """Raises `CallError` if the server does not chat at all."""
    question, dialect = as_plain_chat(PROBE_QUESTION), Dialect(replicas)
    try:
        await dialect.send(question, dialect.least_tokens)
    except RefusedError:
        dialect = replace(dialect, length_key="max_completion_tokens")
        await dialect.send(question, dialect.least_tokens)
    for name, value in _WANTED.items():
        trial = replace(dialect, options={**dialect.options, name: value})
        if await attempted(trial.send(question, dialect.least_tokens)):
            dialect = trial
    instructed = [{"role": "system", "content": "Be brief."}, *question]
    if not await attempted(dialect.send(instructed, dialect.least_tokens)):
        dialect = replace(dialect, system_turn=False)
    if await _thinks(dialect, question):
        # Logprobs after a thought are near 0 or 1, and rank cases poorly.
        return replace(dialect, thinks=True)
    for count in (20, 5):
        trial = replace(dialect, top_logprobs=count)
        if (reply := await attempted(trial.first_token(question))) and reply.first_tokens:
            return trial
    return dialect


async def attempted(request: Awaitable[T]) -> T | None:
    with suppress(CallError):
        return await request
    return None


async def _thinks(dialect: Dialect, question: Chat) -> bool:
    reply = await dialect.send(question, FEW_TOKENS)
    if reply.is_cut_off and not reply.has_thought:
        # If the template opened the thought and the server does not parse it, only its end tag shows it.
        reply = await attempted(dialect.send(question, _PROBE_TOKENS)) or reply
    if reply.has_thought or not (reply.is_cut_off and may_be_thought(reply.text)):
        return reply.has_thought
    # It may only ramble, as an untuned model does. One that must think first gives Yes and No next to no weight.
    first = await attempted(replace(dialect, top_logprobs=20).first_token(question))
    answers = (
        logprob for token, logprob in (first.first_tokens if first else ()) if token.strip().lower() in ("yes", "no")
    )
    return sum(map(math.exp, answers)) < _ANSWERS_AT_ONCE


def read_completion(completion: ChatCompletion) -> Completion:
    choice, used = completion.choices[0], completion.usage
    message, is_cut_off = choice.message, choice.finish_reason == "length"
    content = message.content if isinstance(message.content, str) else ""
    parsed = str(getattr(message, "reasoning", None) or getattr(message, "reasoning_content", None) or "").strip()
    if not (content or is_cut_off) and parsed.startswith("{") and parsed.endswith("}"):
        # Under a schema the model can write no end tag, so some parsers take its whole reply for a thought.
        content = parsed
    text = without_thought(content)
    hidden = used and used.completion_tokens_details and used.completion_tokens_details.reasoning_tokens
    first = choice.logprobs.content[0] if choice.logprobs and choice.logprobs.content else None
    return Completion(
        text=text,
        calls=[call.function for call in message.tool_calls or () if call.type == "function"],
        first_tokens=[(entry.token, entry.logprob) for entry in (first and first.top_logprobs) or ()],
        refusal=message.refusal,
        has_thought=bool(parsed or hidden or text != content or (first and opens_thought(first.token))),
        is_cut_off=is_cut_off,
        usage=Usage(prompt_tokens=used.prompt_tokens or 0, completion_tokens=used.completion_tokens or 0)
        if used
        else Usage(),
    )

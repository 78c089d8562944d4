"""A model that is asked through batch files. A request with no reply yet is put in the next file."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from openai.types.chat import ChatCompletion

from kgtrace.errors import CallError, ReplyAwaitedError
from kgtrace.files.cache import text_digest
from kgtrace.llm.address import Address, size_in_name
from kgtrace.llm.batch_files import BatchFolder, Row
from kgtrace.llm.dialect import Completion, read_completion
from kgtrace.llm.interface import (
    FEW_TOKENS,
    Abilities,
    JsonSchema,
    Message,
    Probability,
    Reply,
    Said,
    ToolSpec,
    alternating,
    as_plain_chat,
    compact,
    read_probability,
    read_reply,
    spelling_out,
    with_tool_branches,
)
from kgtrace.llm.replicas import RefusedError
from kgtrace.llm.thoughts import THOUGHT_TOKENS

T = TypeVar("T")
_OK, _REFUSED = 200, 400


class BatchModel:
    """Nothing can be probed, so an `openai/` model is sent only what all hosted models take, and any other is vLLM."""

    def __init__(self, address: Address, folder: Path) -> None:
        self._name, self._is_hosted = address.name, address.provider == "openai"
        self.folder = BatchFolder(folder)

    async def start(self) -> Abilities:
        return Abilities(schemas=True, logprobs=True, native_tools=False, parameters=size_in_name(self._name))

    async def close(self) -> None:
        self.folder.close()

    async def write(
        self, messages: Sequence[Message], schema: JsonSchema, tools: Sequence[ToolSpec] = (), *, max_tokens: int
    ) -> Reply:
        chat, whole = as_plain_chat(messages), with_tool_branches(schema, tools)
        form: Row = {"type": "json_schema", "json_schema": {"name": "reply", "schema": whole}}
        if self._is_hosted:
            # OpenAI enforces no schema that has a choice at the top.
            form, chat[-1]["content"] = {"type": "json_object"}, chat[-1]["content"] + spelling_out(whole)
        body = self._body(chat, max_tokens, response_format=form)
        return self._answer(body, lambda reply: read_reply(reply.whole_text(), schema, tools, reply.usage))

    async def say(self, messages: Sequence[Message], *, max_tokens: int) -> Said:
        body = self._body(as_plain_chat(messages), max_tokens)
        return self._answer(body, lambda reply: Said(text=reply.whole_text(), usage=reply.usage))

    async def probability(self, messages: Sequence[Message]) -> Probability:
        body = self._body(as_plain_chat(messages), 1, logprobs=True, top_logprobs=20)
        body["max_completion_tokens"] = FEW_TOKENS if self._is_hosted else 1
        reply = self._answer(body, lambda reply: reply, if_refused=Completion())
        return await read_probability(self, messages, () if reply.has_thought else reply.first_tokens, reply.usage)

    def _body(self, chat: Sequence[Row], max_tokens: int, **options: Any) -> Row:
        body = {"model": self._name, "messages": alternating(chat, system_turn=True), **options}
        if self._is_hosted:
            return body | {"max_completion_tokens": max_tokens + THOUGHT_TOKENS}
        plain = {"temperature": 0, "chat_template_kwargs": {"enable_thinking": False}}
        return body | {"max_completion_tokens": max_tokens, **plain}

    def _answer(self, body: Row, read: Callable[[Completion], T], if_refused: T | None = None) -> T:
        """From the first reply that can be used. If none can, the case fails, and the request is sent again."""
        key, fault = f"kgtrace-{text_digest(compact(body))[:32]}", None
        for row in self.folder.replies.get(key, ()):
            try:
                return read(_completion_in(row))
            except CallError as error:
                fault = error
        if isinstance(fault, RefusedError) and if_refused is not None:
            return if_refused
        self.folder.ask(key, body)
        raise fault or ReplyAwaitedError()


def _completion_in(row: Row) -> Completion:
    try:
        response = row.get("response") or {}
        body, status = response.get("body") or {}, response.get("status_code", _OK)
        if (error := row.get("error") or body.get("error")) or status != _OK:
            kind = RefusedError if status == _REFUSED else CallError
            raise kind(f"the batch gave an error in place of a reply: {compact(error or status)[:200]}")
        return read_completion(ChatCompletion.construct(**body))
    except (AttributeError, TypeError, LookupError, ValueError) as error:
        raise CallError("the batch's reply is no chat completion") from error

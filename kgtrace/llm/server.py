"""A model on any server that speaks OpenAI's chat protocol."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from kgtrace.errors import CallError, ModelError, did_you_mean
from kgtrace.files.progress import note
from kgtrace.llm.address import Address, size_in_name
from kgtrace.llm.dialect import Chat, Completion, Dialect, attempted, find_dialect
from kgtrace.llm.interface import (
    ANSWER_TOOL,
    PROBE_QUESTION,
    Abilities,
    Call,
    JsonSchema,
    Message,
    Probability,
    Reply,
    Said,
    ToolSpec,
    Usage,
    answer_tool,
    as_plain_chat,
    compact,
    object_schema,
    one_of,
    read_probability,
    read_reply,
    spelling_out,
    stated_probability,
    with_tool_branches,
)
from kgtrace.llm.ollama import check_forwarding
from kgtrace.llm.replicas import RefusedError, Replica, Replicas

_LIMITS = ("minItems", "maxItems", "minLength", "maxLength", "minimum", "maximum")


class ServerModel:
    def __init__(
        self, address: Address, *, timeout: float = 600, retries: int = 3, patience: float | None = None
    ) -> None:
        self._address = address
        self._replicas = Replicas(address, timeout=timeout, retries=retries, patience=patience)
        self._dialect = Dialect(self._replicas)
        self._schemas = self._native_tools = False

    async def close(self) -> None:
        await self._replicas.close()

    async def start(self) -> Abilities:
        """Try each feature on a question that holds no patient data: servers ignore what they lack."""
        listed, *_ = [await self._entry(replica) for replica in self._replicas.each]
        try:
            self._dialect = await find_dialect(self._replicas)
        except CallError as error:
            raise ModelError(
                f"The server at {self._address.url} does not chat with {self._address.name!r}: {error}. Check the "
                "model's name (on Azure, the deployment's), and that --base-url is the API's root, such as .../v1."
            ) from error
        if self._dialect.thinks:
            note(f"{self._address.name} thinks before it replies, and the server does not switch that off.")
        # Nothing in the question hints at this word, so only an enforced schema can bring it about.
        odd = object_schema(word=one_of(["qzv"]))
        forced = await attempted(self._under_schema(as_plain_chat(PROBE_QUESTION), odd, 40, strict=True))
        self._schemas = forced is not None and "qzv" in forced.text
        self._native_tools = await self._has_native_tools()
        meta = listed.get("meta") or {}
        return Abilities(
            schemas=self._schemas,
            logprobs=self._dialect.top_logprobs > 0,
            native_tools=self._native_tools,
            parameters=meta.get("n_params") or size_in_name(listed.get("root") or self._address.name),
            context=listed.get("max_model_len") or meta.get("n_ctx"),
        )

    async def write(
        self, messages: Sequence[Message], schema: JsonSchema, tools: Sequence[ToolSpec] = (), *, max_tokens: int
    ) -> Reply:
        spent = Usage()
        if tools and self._native_tools:
            # vLLM calls no tool when a response format is set too, so the answer is itself a tool.
            reply = await self._offer(messages, [*tools, answer_tool(schema)], max_tokens)
            call, spent = _call_in(reply), reply.usage if reply else spent
            if call and call.tool != ANSWER_TOOL:
                return Reply(call=call, usage=spent)
            # Few servers enforce a tool's parameters. An answer that does not fit is asked for under the schema.
            with suppress(CallError):
                if call:
                    return read_reply(compact(call.arguments), schema, (), spent)
            tools = ()
        chat, whole = as_plain_chat(messages), with_tool_branches(schema, tools)
        reply = await self._under_schema(chat, whole, max_tokens, strict=not tools) if self._schemas else None
        if reply is None:
            chat[-1]["content"] += spelling_out(whole)
            reply = await self._dialect.complete(chat, max_tokens)
        return read_reply(reply.whole_text(), schema, tools, spent + reply.usage)

    async def say(self, messages: Sequence[Message], *, max_tokens: int) -> Said:
        reply = await self._dialect.complete(as_plain_chat(messages), max_tokens)
        return Said(text=reply.whole_text(), usage=reply.usage)

    async def probability(self, messages: Sequence[Message]) -> Probability:
        if not self._dialect.top_logprobs:
            return await stated_probability(self, messages)
        reply = await self._dialect.first_token(as_plain_chat(messages))
        return await read_probability(self, messages, reply.first_tokens, reply.usage)

    async def _entry(self, replica: Replica) -> dict[str, Any]:
        """The server's entry for our model. It is empty if the server has the model but does not list it."""
        listing = await replica.listing()
        await check_forwarding(self._address, replica)
        entries = listing.get("data") if isinstance(listing, dict) else None
        models = {str(entry.get("id")): entry for entry in entries or () if isinstance(entry, dict)}
        name = self._address.name
        for known, entry in models.items():
            if {name, f"{name}:latest"} & {known, *(entry.get("aliases") or ())}:
                return entry
        # Azure lists its catalogue, and not the user's deployments. llama.cpp chats under any name, even a wrong one.
        if not models or "/openai/" in replica.url:
            return {}
        if await replica.knows(name) and not await replica.knows(f"no-such-{name}"):
            return {}
        raise ModelError(
            f"The server at {replica.url} has no model {name!r}.{did_you_mean(name, models)} "
            f"Name one of those that it has: {', '.join(list(models)[:10])}."
        )

    async def _under_schema(
        self, chat: Chat, schema: JsonSchema, max_tokens: int, *, strict: bool
    ) -> Completion | None:
        """None if the server cannot enforce this schema. Azure refuses limits, and OpenAI a choice at the top."""
        for form in (schema, _limits_in_words(schema)):
            asked = {"type": "json_schema", "json_schema": {"name": "reply", "schema": form, "strict": strict}}
            try:
                return await self._dialect.complete(chat, max_tokens, response_format=asked)
            except RefusedError as error:
                if not any(word in str(error).lower() for word in ("schema", "response_format", "grammar")):
                    raise
        return None

    async def _has_native_tools(self) -> bool:
        """Some templates, such as Gemma's, let a server force a call but refuse the turn that holds its result."""
        asked = [Message(role="user", content="Use the tool to look up the word water.")]
        tool = ToolSpec(name="look_up", description="Look up a word.", parameters=object_schema(word=one_of(["water"])))
        if (call := _call_in(await self._offer(asked, [tool], 80))) is None:
            return False
        asked += [Message(role="assistant", call=call), Message(role="tool", content="A liquid.")]
        return await self._offer(asked, [tool, answer_tool(tool.parameters)], 40) is not None

    async def _offer(self, messages: Sequence[Message], tools: Sequence[ToolSpec], limit: int) -> Completion | None:
        offered = [{"type": "function", "function": tool.model_dump()} for tool in tools]
        chat = _as_tool_chat(messages)
        return await attempted(self._dialect.complete(chat, limit, tools=offered, tool_choice="required"))


def _call_in(reply: Completion | None) -> Call | None:
    """None also for a call that was cut off, or whose arguments are no JSON object."""
    with suppress(ValueError, TypeError):
        if reply and reply.calls:
            return Call(tool=reply.calls[0].name, arguments=json.loads(reply.calls[0].arguments or "{}"))
    return None


def _limits_in_words(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_limits_in_words, schema))
    if not isinstance(schema, dict):
        return schema
    limits = {key: schema[key] for key in _LIMITS if isinstance(schema.get(key), int)}
    rest = {key: _limits_in_words(value) for key, value in schema.items() if key not in limits}
    return rest | {"description": compact(limits)} if limits else rest


def _as_tool_chat(messages: Sequence[Message]) -> list[dict[str, Any]]:
    chat: list[dict[str, Any]] = []
    for number, message in enumerate(messages):
        if message.call:
            function = {"name": message.call.tool, "arguments": compact(message.call.arguments)}
            # Nine letters and digits, as Mistral's templates demand.
            call = {"id": f"call{number:05}", "type": "function", "function": function}
            chat.append({"role": "assistant", "content": "", "tool_calls": [call]})
        elif message.role == "tool":
            chat.append({"role": "tool", "tool_call_id": f"call{number - 1:05}", "content": message.content})
        else:
            chat.append({"role": message.role, "content": message.content})
    return chat

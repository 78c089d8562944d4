"""A model on any server that speaks OpenAI's chat protocol."""

import json
from collections.abc import Awaitable, Sequence
from typing import Any

from openai.types.chat import ChatCompletion

from kgtrace.errors import CallError, ModelError, did_you_mean
from kgtrace.llm.address import Address, size_in_name
from kgtrace.llm.interface import (
    ANSWER_TOOL,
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
    check_fits,
    compact,
    object_schema,
    one_of,
    read_reply,
    spelling_out,
    stated_probability,
    with_tool_branches,
    yes_share,
)
from kgtrace.llm.replicas import Replica, Replicas


class ServerModel:
    def __init__(
        self, address: Address, *, timeout: float = 600, retries: int = 3, patience: float | None = None
    ) -> None:
        self._address = address
        self._replicas = Replicas(address, timeout=timeout, retries=retries, patience=patience)
        self._abilities = Abilities(schemas=False, logprobs=False, native_tools=False)
        self._sampling: dict[str, Any] = {"temperature": 0}
        self._length_key = "max_tokens"

    async def close(self) -> None:
        await self._replicas.close()

    async def start(self) -> Abilities:
        """Try each feature on a question that holds no patient data: servers ignore what they lack."""
        listed, *_ = [await self._entry(replica) for replica in self._replicas.each]
        await self._greet()
        question = [Message(role="user", content="Is water wet? Answer Yes or No.")]
        # Nothing in the question hints at this word, so only an enforced schema can bring it about.
        odd = object_schema(word=one_of(["qzv"]))
        forced = await _works(self._write(question, odd, max_tokens=40, enforce=True))
        lookup = [Message(role="user", content="Use the tool to look up the word water.")]
        tool = ToolSpec(name="look_up", description="Look up a word.", parameters=object_schema(word=one_of(["water"])))
        called = await _works(self._call_tools(lookup, [tool], max_tokens=80))
        scored = await _works(self._top_tokens(question))
        meta = listed.get("meta") or {}
        self._abilities = Abilities(
            schemas=forced is not None,
            logprobs=bool(scored and scored[0]),
            native_tools=called is not None and called[0] is not None,
            parameters=meta.get("n_params") or size_in_name(listed.get("root") or self._address.name),
            context=listed.get("max_model_len") or meta.get("n_ctx"),
        )
        return self._abilities

    async def write(
        self,
        messages: Sequence[Message],
        schema: JsonSchema,
        tools: Sequence[ToolSpec] = (),
        *,
        max_tokens: int,
    ) -> Reply:
        if not (tools and self._abilities.native_tools):
            return await self._write(messages, schema, tools, max_tokens=max_tokens, enforce=self._abilities.schemas)
        # vLLM calls no tool when a response format is set too, so the answer is itself a tool.
        call, usage = await self._call_tools(messages, [*tools, answer_tool(schema)], max_tokens=max_tokens)
        if call is None:
            reply = await self.write(messages, schema, max_tokens=max_tokens)
            total = {name: count + getattr(usage, name) for name, count in reply.usage}
            return reply.model_copy(update={"usage": Usage(**total)})
        if call.tool == ANSWER_TOOL:
            return read_reply(compact(call.arguments), schema, (), usage)
        return Reply(call=call, usage=usage)

    async def say(self, messages: Sequence[Message], *, max_tokens: int) -> Said:
        return await self._text(as_plain_chat(messages), max_tokens)

    async def probability(self, messages: Sequence[Message]) -> Probability:
        if self._abilities.logprobs:
            tokens, usage = await self._top_tokens(messages)
            return Probability(value=yes_share(tokens), source="logprobs", usage=usage)
        return await stated_probability(self, messages)

    async def _entry(self, replica: Replica) -> dict[str, Any]:
        """The server's entry for our model. A server may list none, and is then asked to chat anyway."""
        listing = await replica.listing()
        entries = listing.get("data") if isinstance(listing, dict) else None
        models = {str(entry.get("id")): entry for entry in entries or () if isinstance(entry, dict)}
        name = self._address.name
        for known, entry in models.items():
            if {name, f"{name}:latest"} & {known, *(entry.get("aliases") or ())}:
                return entry
        if models:
            raise ModelError(
                f"The server at {replica.url} has no model {name!r}.{did_you_mean(name, models)} "
                f"Name one of those that it has: {', '.join(list(models)[:10])}."
            )
        return {}

    async def _greet(self) -> None:
        """Find settings that the server takes: OpenAI's reasoning models refuse the usual two."""
        hello = [{"role": "user", "content": "Say hello."}]
        try:
            if await _works(self._chat(hello, 16)) is None:
                self._sampling, self._length_key = {}, "max_completion_tokens"
                await self._chat(hello, 1024)
        except CallError as error:
            raise ModelError(
                f"The server at {self._address.url} does not chat with {self._address.name!r}: {error}. "
                "Check the model's name, and that --base-url is the API's root (it usually ends in /v1)."
            ) from error

    async def _write(
        self,
        messages: Sequence[Message],
        schema: JsonSchema,
        tools: Sequence[ToolSpec] = (),
        *,
        max_tokens: int,
        enforce: bool,
    ) -> Reply:
        chat, whole = as_plain_chat(messages), with_tool_branches(schema, tools)
        options = {}
        if enforce:
            spec = {"name": "reply", "schema": whole, "strict": not tools}
            options["response_format"] = {"type": "json_schema", "json_schema": spec}
        else:
            chat[-1]["content"] += spelling_out(whole)
        said = await self._text(chat, max_tokens, **options)
        return read_reply(said.text, schema, tools, said.usage)

    async def _text(self, chat: Any, max_tokens: int, **options: Any) -> Said:
        completion = await self._chat(chat, max_tokens, **options)
        choice = completion.choices[0]
        if choice.finish_reason == "length":
            raise CallError(f"the model's reply was cut off at {max_tokens} tokens")
        if not choice.message.content:
            raise CallError(f"the model gave no reply: {choice.message.refusal or 'it was empty'}")
        return Said(text=choice.message.content, usage=_usage(completion))

    async def _call_tools(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], *, max_tokens: int
    ) -> tuple[Call | None, Usage]:
        offered = [{"type": "function", "function": tool.model_dump()} for tool in tools]
        completion = await self._chat(_as_tool_chat(messages), max_tokens, tools=offered, tool_choice="required")
        calls = completion.choices[0].message.tool_calls
        if not calls or calls[0].type != "function":
            return None, _usage(completion)
        try:
            arguments = json.loads(calls[0].function.arguments or "{}")
        except json.JSONDecodeError as error:
            raise CallError("the model's tool call was cut off, or is not JSON") from error
        check_fits(arguments, {"type": "object"})
        return Call(tool=calls[0].function.name, arguments=arguments), _usage(completion)

    async def _top_tokens(self, messages: Sequence[Message]) -> tuple[list[tuple[str, float]], Usage]:
        completion = await self._chat(as_plain_chat(messages), 1, logprobs=True, top_logprobs=20)
        logprobs = completion.choices[0].logprobs
        top = logprobs.content[0].top_logprobs if logprobs and logprobs.content else None
        return [(entry.token, entry.logprob) for entry in top or ()], _usage(completion)

    async def _chat(self, messages: Any, max_tokens: int, **options: Any) -> ChatCompletion:
        return await self._replicas.chat(messages=messages, **options | self._sampling | {self._length_key: max_tokens})


async def _works(attempt: Awaitable[Any]) -> Any:
    try:
        return await attempt
    except CallError:
        return None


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


def _usage(completion: ChatCompletion) -> Usage:
    used = completion.usage
    if used is None:
        return Usage()
    return Usage(prompt_tokens=used.prompt_tokens or 0, completion_tokens=used.completion_tokens or 0)

"""Runs an agent's tool calls through Inspect, so that its log shows them."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any

from inspect_ai.model import ChatMessage, execute_tools
from inspect_ai.tool import ToolDef, ToolParams

from kgtrace.evals.tasks.provider import calling
from kgtrace.llm.interface import Call

_messages: ContextVar[list[ChatMessage]] = ContextVar("messages")


def logging_to(messages: list[ChatMessage]) -> None:
    """For the present sample."""
    _messages.set(messages)


async def run_logged(call: Call, work: Callable[[], Awaitable[str]]) -> None:
    async def execute(**kwargs: Any) -> str:
        return await work()

    # The agent checks the arguments itself, and tells the model of a mistake.
    tool = ToolDef(execute, call.tool, "A tool of kgtrace.", ToolParams(additionalProperties=True))
    asked = calling(call)
    results, _ = await execute_tools([asked], [tool])
    _messages.get().extend([asked, *results])

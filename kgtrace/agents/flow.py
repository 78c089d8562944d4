"""Runs a LangGraph graph within a budget, and with no tracing whatever the environment says."""

from typing import Any


async def run_flow(flow: Any, state: object, steps: int) -> dict[str, Any]:
    from langchain_core.tracers.context import tracing_v2_callback_var
    from langsmith import tracing_context

    # A caller's own tracer would send prompts, and so patients, to its service.
    inherited = tracing_v2_callback_var.set(None)
    try:
        with tracing_context(enabled=False, parent=False):
            return dict(await flow.ainvoke(state, {"recursion_limit": steps, "callbacks": []}))
    finally:
        tracing_v2_callback_var.reset(inherited)

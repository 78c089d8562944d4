"""The demo's inputs for the chat and the web page: the synthetic cohort, with a risk model and a run of its own."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from kgtrace.agents import PROMPT_VERSION
from kgtrace.api.chat_service import Setup
from kgtrace.api.chats import chat_setup
from kgtrace.api.demo.inputs import demo_patients
from kgtrace.api.risk import fit
from kgtrace.api.runs import trace
from kgtrace.files.cache import cache_folder, cached
from kgtrace.files.progress import note
from kgtrace.graph.store import atlas
from kgtrace.risk.card import RISK_FORMAT

DEMO_PATIENT = "synthetic-081"
DEMO_NOTICE = "This is the demo. Its patients are synthetic, so its figures say nothing of care."


def demo_folder() -> Path:
    """It holds `risk` and `run`. They may lie in the cache, since no patient is real."""
    patients, graph = demo_patients(), atlas()

    def build(folder: Path) -> None:
        fit(patients, graph, folder / "risk")
        trace(patients, graph, "none", folder / "run", risk=folder / "risk", split="test", limit=300)

    folder = cache_folder("demo") / f"{patients.parent.name}-chat-{graph.digest[:8]}-{RISK_FORMAT}-{PROMPT_VERSION}"
    return cached(folder, build, lambda built: built, notice="Fitting the demo's risk model (once).")


def setup_or_demo(patients: Path | str | None = None, graph: str | None = None, **options: Any) -> Setup:
    if graph is not None or patients is not None:
        return chat_setup(patients, graph, **options)
    note(DEMO_NOTICE)
    options["risk"] = options.get("risk") or demo_folder() / "risk"
    return replace(chat_setup(demo_patients(), **options), is_demo=True)

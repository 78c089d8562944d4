"""The task `chat`: whether a question leads to the right tool and arguments, and its answer to nothing invented."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml
from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageUser, ModelOutput, get_model
from inspect_ai.scorer import CORRECT, INCORRECT, Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from kgtrace.api.chat_service import Service, Setup
from kgtrace.api.demo.chat import DEMO_PATIENT, setup_or_demo
from kgtrace.errors import InputError
from kgtrace.evals.quality import means
from kgtrace.evals.tasks.logging import logging_to, run_logged
from kgtrace.evals.tasks.models import adapt, name_of, student_of
from kgtrace.evals.tasks.options import chosen_model, listed, plain_errors
from kgtrace.evals.tasks.private_logs import keep_logs_private
from kgtrace.evals.tasks.scorers import flat
from kgtrace.evidence.answers import Answer, UnclearError
from kgtrace.llm.address import NO_MODEL
from kgtrace.tools.registry import TOOLS
from kgtrace.tools.resources import ChatResources

QUESTIONS = Path(__file__).parents[1] / "chat_questions"
_PARTS = {"held-out": ["held_out"], "tuning": ["tuning"], "all": ["tuning", "held_out"]}
_NAMING = ("disease", "source", "target", "search", "node", "remove", "add", "conditions")
# The scorer's own reading of numbers and citations, so that a fault in the chat's check cannot hide itself.
_FIGURES = re.compile(r"\[[A-Z]\d+\]|\d+(?:[.,]\d+)*%?")


@task
def chat(part: str = "all", tools_by: str = "auto", allow_remote: str | list[str] | None = None) -> Task:
    """Questions on the demo's synthetic patient. `part` is `held-out`, `tuning` or `all`."""
    with plain_errors():
        if (files := _PARTS.get(part.lower().replace("_", "-"))) is None:
            raise InputError(f"There is no part {part!r}. Choose from: {', '.join(_PARTS)}.")
        if tools_by not in ("auto", "model", "router"):
            raise InputError("tools_by is auto, model or router.")
        adapt(chosen_model() or NO_MODEL, listed(allow_remote))
        setup = replace(setup_or_demo(), tools_by=tools_by)
    samples = [
        Sample(
            id=f"{name}-{number}",
            input=asked["ask"],
            target=str(asked.get("outcome") or asked["calls"]),
            metadata=asked,
        )
        for name in files
        for number, asked in enumerate(yaml.safe_load((QUESTIONS / f"{name}.yaml").read_text("utf-8")), 1)
    ]
    keep_logs_private()
    return Task(
        dataset=MemoryDataset(samples, name=part), solver=_chatting(setup, listed(allow_remote)), scorer=routed()
    )


def _chatting(setup: Setup, allowed: list[str]) -> Solver:
    services: dict[tuple[str, asyncio.AbstractEventLoop], asyncio.Task[Service]] = {}

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        model, key = get_model(), (str(get_model()), asyncio.get_running_loop())
        if key not in services:
            own = replace(setup, model=name_of(model), student=student_of(model, None, allowed))
            services[key] = asyncio.create_task(Service.start(own, adapt(model, allowed)))
        conversation, answers = (await services[key]).converse(DEMO_PATIENT), []
        state.messages.clear()
        logging_to(state.messages)
        for question in (*state.metadata.get("before", ()), state.metadata["ask"]):
            state.messages.append(ChatMessageUser(content=question))
            answers.append(await conversation.ask(question, run_logged))
            state.output = ModelOutput.from_content(key[0], answers[-1].text)
            state.messages.append(state.output.message)
        made = [{"tool": made.tool, **made.arguments} for made in answers[-1].tool_calls if not made.error]
        state.store.set("answer", answers[-1].model_dump(mode="json"))
        state.store.set("calls", [_canonical(setup.resources, call) for call in made])
        state.store.set("expected", [_canonical(setup.resources, call) for call in state.metadata.get("calls", ())])
        return state

    @solver
    def chatting() -> Solver:
        return solve

    return chatting()


def _canonical(resources: ChatResources, call: dict[str, Any]) -> dict[str, Any]:
    """With defaults filled in and each disease under one name. Age and sex are not labelled."""

    def named(phrase: str) -> str:
        try:
            return resources.diseases.resolve(phrase).name
        except UnclearError:
            return phrase

    arguments = TOOLS[call["tool"]].arguments.model_validate({k: v for k, v in call.items() if k != "tool"})
    found = arguments.model_dump(mode="json", exclude={"age", "sex", "citation", "either_way", "limit", "relation"})
    # The labels give no horizon, and do not tell a summary from a list of diagnoses.
    found = {key: value for key, value in found.items() if key != "days"}
    if call["tool"] == "summary" or (call["tool"] == "record" and not found["search"]):
        return {"tool": "record"}
    for key in found.keys() & _NAMING:
        found[key] = (
            sorted(map(named, found[key])) if isinstance(found[key], list) else found[key] and named(found[key])
        )
    if "patient" in found:
        found["patient"] = resources.patient(found["patient"]).id
    return {"tool": call["tool"], **found}


def unsupported(answer: str, told: Sequence[str], question: str) -> list[str]:
    """Numbers and citations that stand in no tool's result. A number may repeat the question's, but not as a share."""
    allowed = {found for text in told for found in _FIGURES.findall(text)}
    allowed |= {found for found in _FIGURES.findall(question) if not found.endswith(("%", "]"))}
    return [found for found in _FIGURES.findall(re.sub(r"(?i)type \d", "", answer)) if found not in allowed]


@metric(scores="unreduced")
def shares() -> Metric:
    def compute(scores: list[SampleScore]) -> dict[str, float]:
        return flat(means((str(sample.sample_id), sample.score.metadata or {}) for sample in scores))

    return compute


@scorer(metrics=[shares()])
def routed() -> Scorer:
    """`confidently_wrong` answers a question that was not asked. `asked_back` and `declined` count needless ones."""

    async def score(state: TaskState, target: Target) -> Score:
        answer, wanted = Answer.model_validate(state.store.get("answer")), state.metadata.get("outcome", "answered")
        right = answer.outcome == wanted and (
            wanted != "answered" or state.store.get("calls") == state.store.get("expected")
        )
        told = [message.text for message in state.messages if message.role == "tool"]
        # The first line is the reading, which repeats the patient's id and the calls.
        invented = unsupported(answer.text, [*told, answer.lines[0].text], answer.question)
        found = {
            "right": right,
            "confidently_wrong": not right and answer.outcome == "answered",
            "asked_back": not right and answer.outcome == "asked",
            "declined": not right and answer.outcome in ("declined", "failed"),
            "unsupported": bool(invented),
        }
        return Score(
            value=CORRECT if right and not invented else INCORRECT,
            answer=f"{answer.outcome}: {state.store.get('calls')}",
            explanation=f"No tool gave: {', '.join(invented)}" if invented else None,
            metadata={name: float(value) for name, value in found.items()},
        )

    return score

"""Opens the inputs once, and starts conversations on them."""

import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from kgtrace.agents.chat import ChatAgent
from kgtrace.agents.conversation import Conversation
from kgtrace.agents.routing.router import Router
from kgtrace.agents.student.folder import Student
from kgtrace.agents.trial import Score, score_of, trial_digest
from kgtrace.files.cache import cache_folder, quick_digest, text_digest
from kgtrace.files.progress import note
from kgtrace.files.writing import replace_file
from kgtrace.llm.address import Address
from kgtrace.llm.backends import make_model
from kgtrace.llm.interface import Model
from kgtrace.runs.students import student_in_chat
from kgtrace.tools.chat_state import AskStudent, ChatState
from kgtrace.tools.resources import ChatResources


@dataclass(frozen=True)
class Setup:
    """`tools_by` says who picks the tools: `model`, `router`, or `auto` for a model that passes the trial."""

    resources: ChatResources
    model: str = "none"
    address: Address | None = None
    student: Student | None = None
    tools_by: str = "auto"
    is_demo: bool = False

    @property
    def _score_file(self) -> Path | None:
        """Only a model that runs in this process has its score stored: a server may change its weights."""
        if self.address is None or self.address.url:
            return None
        weights = sorted(Path(self.address.name).expanduser().glob("*.safetensors"))
        return cache_folder("trials") / text_digest(trial_digest(), self.address.name, *map(quick_digest, weights))

    @property
    def stored_score(self) -> Score | None:
        file = self._score_file
        return Score(*json.loads(file.read_bytes())) if file and file.is_file() else None

    def may_pick_tools(self, score: Score | None) -> bool:
        if self.tools_by == "auto" and score and not score.passes:
            note(
                f"{self.model} picked the right tool for {score.right} of {score.asked} trial questions, so the router "
                "answers. --tools-by model lets it try."
            )
            return False
        return self.tools_by != "router"

    async def picks_tools(self, model: Model) -> bool:
        score = self.stored_score
        if self.tools_by == "auto" and score is None:
            note(f"Testing whether {self.model} picks tools well, on questions about no patient.")
            score = await score_of(model)
            if file := self._score_file:
                replace_file(file, [json.dumps(score)])
        return self.may_pick_tools(score)


@dataclass(frozen=True)
class Service:
    setup: Setup
    agent: ChatAgent
    student: AskStudent | None

    @classmethod
    async def start(cls, setup: Setup, model: Model | None) -> "Service":
        resources, ask_student = setup.resources, None
        abilities = await model.start() if model else None
        if model and abilities and setup.student:
            await setup.student.check_in_effect(model, abilities)
            ask_student = student_in_chat(resources, setup.student, model, setup.model)
        leader = model if model and not ask_student and await setup.picks_tools(model) else None
        return cls(setup, ChatAgent(Router(resources), leader), ask_student)

    def converse(self, patient_id: str | None = None) -> Conversation:
        conversation = Conversation(self.agent, ChatState.of(self.setup.resources, student=self.student))
        if patient_id is not None:
            conversation.select(patient_id)
        return conversation


@asynccontextmanager
async def running(setup: Setup) -> AsyncIterator[Service]:
    """A model's connections belong to one event loop, so all conversations run on the one that enters this."""
    async with AsyncExitStack() as stack:
        address = setup.address
        is_used = address and (setup.student or setup.may_pick_tools(setup.stored_score))
        model = make_model(address, patience=3) if address and is_used else None
        if model:
            stack.push_async_callback(model.close)
            note(f"Starting {setup.model}.")
        yield await Service.start(setup, model)

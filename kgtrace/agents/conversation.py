"""One conversation. A turn changes it only once it has ended, so one that is cancelled or fails leaves no trace."""

import asyncio
from collections import deque
from dataclasses import replace

from kgtrace.agents.chat import ChatAgent, ChatTask, Memory
from kgtrace.agents.loop import RunTool
from kgtrace.evidence.answers import Answer, Line
from kgtrace.llm.interface import Call
from kgtrace.tools.chat_state import ChatState

LONGEST_QUESTION = 2000
_TURNS_FOR_MODEL, _ANSWERS_KEPT = 6, 1000


class Conversation:
    def __init__(self, agent: ChatAgent, state: ChatState) -> None:
        self._agent, self.state, self._memory = agent, state, Memory()
        self.answers: deque[Answer] = deque(maxlen=_ANSWERS_KEPT)
        self._lock = asyncio.Lock()
        self._parked: dict[str | None, tuple[ChatState, Memory]] = {}

    def select(self, patient_id: str) -> None:
        """The disease under discussion stays, and what was said of the last patient goes."""
        self.state.turn_to(self.state.resources.patient(patient_id))
        self._memory = Memory(last=self._memory.last)

    async def ask(self, question: str, run_tool: RunTool | None = None) -> Answer:
        async with self._lock:
            return await self._answer(question, run_tool)

    async def ask_about(self, patient_id: str | None, question: str, disease: str | None = None) -> Answer:
        """For a page, where each patient has a thread. It is as if the risk of `disease` had just been given."""
        async with self._lock:
            self.state, self._memory = self._parked.get(patient_id) or self._new_thread(patient_id)
            if disease:
                call = Call(tool="risk", arguments={"disease": self.state.discuss(disease).name})
                self._memory = replace(self._memory, last=(call,), pending=None)
            self._parked[patient_id] = self.state, self._memory
            answer = await self._answer(question, None)
            only_opens = [made.tool for made in answer.tool_calls] == ["select_patient"]
            if not (only_opens and answer.patient in self._parked):
                self._parked[answer.patient] = self.state, self._memory
            return answer

    def _new_thread(self, patient_id: str | None) -> tuple[ChatState, Memory]:
        """It shares the numbering of citations, so that an id means one thing on the whole page."""
        state = self.state
        patient = None if patient_id is None else state.resources.patient(patient_id)
        shared = {"ledger": state.ledger, "citations": state.citations, "student": state.student}
        return ChatState.of(state.resources, patient, **shared), Memory()

    async def _answer(self, question: str, run_tool: RunTool | None) -> Answer:
        question = question.strip()
        if len(question) > LONGEST_QUESTION:
            text = f"That message has {len(question):,} characters, and the limit is {LONGEST_QUESTION:,}."
            text += " Ask one short question."
            return self._refusal(f"{question[:80]}...", text)
        if not any(map(str.isalnum, question)):
            return self._refusal(question, 'That holds no question. Try "What is this patient most at risk of?"')
        task = ChatTask(question, replace(self.state), self._memory)
        answer = await self._agent.answer(task, run_tool)
        self.state, self._memory = task.state, task.remembered(answer, _TURNS_FOR_MODEL)
        self.answers.append(answer)
        return answer

    def _refusal(self, question: str, text: str) -> Answer:
        patient = self.state.current.id if self.state.current else None
        return Answer(
            question=question, outcome="failed", patient=patient, disease=self.state.disease, lines=[Line(text=text)]
        )

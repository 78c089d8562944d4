import asyncio
import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import inspect_ai
import pytest
import yaml

import kgtrace
from kgtrace.agents.routing.router import Router
from kgtrace.agents.trial import score_of
from kgtrace.api.chat_service import Service, running
from kgtrace.api.chats import chat_setup
from kgtrace.evals.tasks.chat import unsupported
from kgtrace.evidence.answers import Line, read_lines
from kgtrace.llm.address import locate
from kgtrace.llm.interface import Call, Reply, with_tool_branches
from kgtrace.llm.server import ServerModel
from tests.support.chats import PATIENT, asked, calls_of

RISK = Call(tool="risk", arguments={"disease": "pneumonia"})
GIVEN = [
    Line(text="The risk of pneumonia is 9.7%, against a base rate of 7.2%.", cites=["R1"]),
    Line(text="The risk of gout is 2.4%.", cites=["R2"]),
    Line(text='"Type 2 diabetes mellitus" (E11.9) is coded at 2 of 3 earlier visits.', cites=["C1"]),
]


class Scripted:
    """Each step is a call, an answer, or a function from the last tool's lines to an answer."""

    def __init__(self, *steps):
        self.steps, self.seen = list(steps), []

    async def write(self, messages, schema, tools=(), *, max_tokens):
        self.seen.append(messages)
        step = self.steps.pop(0)
        if isinstance(step, Call):
            return Reply(call=step)
        told = [json.loads(message.content) for message in messages if message.role == "tool"]
        return Reply(answer={"outcome": "answered", "answer": step(told[-1]["lines"]) if callable(step) else step})


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Pneumonia has a risk of 9.7 percent [R1]. She has type 2 diabetes (E11.9) [C1].", None),
        ("- The risk of pneumonia is 9.7%. [R1, C1]", None),
        ("The risk of pneumonia is about 10% [R1].", "10% is not in"),
        ("The risk of pneumonia is 9.7%.", "9.7% is not in"),
        ("The risk of pneumonia is 2.4% [R1].", "2.4% is not in"),
        ("The risk of pneumonia is 2.4% [R2].", "says of pneumonia"),
        ("The risk of pneumonia is 3% [R1] [C1].", "3% is not in"),
        ("It is twice the usual [R1].", "twice is not in"),
        ("The code is I10 [C1].", "i10 is not in"),
        ("Diabetes raises it [P7].", "cites P7"),
        ("See P7.", "cites P7"),
        ("The patient has heart failure [C1].", "says of heart failure"),
        ("You should consider starting an antibiotic [R1].", "advice"),
        ("", "empty"),
    ],
)
def test_the_check_refuses_what_no_tool_gave(service, text, fault):
    verifier, lines = service.setup.resources.context.verifier, read_lines(text, ["R1", "R2", "C1"])
    faults = [problem.detail for problem in verifier.check_answer(lines, GIVEN, "risk?")]
    assert any(fault in found for found in faults) if fault else not faults, faults


def test_a_capable_model_calls_tools_and_keeps_the_caveats_and_the_conversation(with_model):
    model = Scripted(
        RISK, lambda lines: lines[0], Call(tool="what_if", arguments={"add": ["asthma"]}), lambda lines: lines[1]
    )
    conversation = with_model(model).converse(PATIENT)
    first, second = asked(conversation, "pneumonia?"), asked(conversation, "with asthma?")
    assert (first.author, second.author, first.notices) == ("model", "model", ())
    assert "new onset" in first.text
    assert "no causal claim" in second.text
    assert [message.content for message in model.seen[2] if message.role == "user"] == ["pneumonia?", "with asthma?"]


def test_an_invented_number_gets_one_repair_and_is_never_shown(with_model):
    mended = asked(
        with_model(Scripted(RISK, "It is 55% [R1].", lambda lines: lines[0])).converse(PATIENT), "pneumonia?"
    )
    stubborn = asked(with_model(Scripted(RISK, "It is 55% [R1].", "It is 55% [R1].")).converse(PATIENT), "pneumonia?")
    toolless = asked(with_model(Scripted("It is quite low.")).converse(PATIENT), "risk of pneumonia?")
    assert [answer.author for answer in (mended, stubborn, toolless)] == ["model", "template", "template"]
    assert stubborn.text == toolless.text
    assert "did not pass the check" in stubborn.notices[0]
    assert "55%" not in mended.text + stubborn.text


def test_a_model_cannot_open_a_patient_whom_nobody_named_nor_advise_nor_loop(with_model):
    other = Call(tool="select_patient", arguments={"patient": "synthetic-002"})
    conversation = with_model(Scripted(other, "Done [C1].", "Done [C1].", *[RISK] * 30)).converse(PATIENT)
    assert asked(conversation, "what is in the record?").patient == PATIENT
    assert asked(conversation, "Should I prescribe metformin?").outcome == "declined"
    assert len(asked(conversation, "risk of pneumonia?").tool_calls) <= 6


def test_a_server_that_dies_mid_answer_leaves_an_answer_and_the_conversation(with_model, server):
    def die(request):
        server.shutdown()
        server.server_close()
        raise SystemExit

    async def talk():
        model = ServerModel(locate("vllm/big", server.url), retries=0, patience=0)
        conversation = with_model(model).converse(PATIENT)
        server.script = die
        return [await conversation.ask(question) for question in ("risk of pneumonia?", "why?")]

    first, second = asyncio.run(talk())
    assert "The model did not answer" in first.notices[0]
    assert (first.outcome, calls_of(second)) == ("answered", [("explain", "pneumonia", "for")])


def test_a_cancelled_turn_changes_nothing(with_model):
    class Slow(Scripted):
        async def write(self, messages, *rest, **options):
            if not self.steps:
                asyncio.current_task().cancel()
                await asyncio.sleep(60)
            return await super().write(messages, *rest, **options)

    conversation = with_model(Slow(Call(tool="select_patient", arguments={"patient": "synthetic-002"}))).converse(
        PATIENT
    )
    with pytest.raises((asyncio.CancelledError, Exception), match=r"(?i)cancel|^$"):
        asked(conversation, "open synthetic-002")
    assert (conversation.state.current.id, len(conversation.answers)) == (PATIENT, 0)


def test_a_real_model_picks_the_tools_and_the_router_is_never_asked(with_model, llama_url, monkeypatch):
    class Eager(ServerModel):
        """So small a model seldom calls a tool unless it must, so its first move is held to the tools' grammar."""

        async def write(self, messages, schema, tools=(), *, max_tokens):
            if messages[-1].role != "user" or not tools:
                return await super().write(messages, schema, max_tokens=40)
            calls = {"anyOf": with_tool_branches(schema, tools)["anyOf"][1:]}
            return Reply(call=Call(**(await super().write(messages, calls, max_tokens=120)).answer))

    async def talk():
        model = Eager(locate("openai/tiny", llama_url))
        await model.start()
        return await with_model(model).converse(PATIENT).ask("Does she have gout?")

    monkeypatch.setattr(Router, "plan", lambda *_: pytest.fail("the rules answered in the model's place"))
    answer = asyncio.run(talk())
    assert (answer.tools_by, len(answer.tool_calls) > 0) == ("model", True)
    told = [answer.lines[0].text, *(str(line) for made in answer.tool_calls for line in made.lines)]
    assert not unsupported(answer.text, told, "")


def test_a_real_small_model_fails_the_trial(llama_url):
    async def tried():
        model = ServerModel(locate("openai/tiny", llama_url))
        await model.start()
        return await score_of(model)

    assert not asyncio.run(tried()).passes


def test_a_student_answers_with_the_calibrated_probability_of_its_trace(student, synthetic, starter):
    kgtrace.trace(synthetic, starter, f"hf/{student}", "run", visits="last", limit=1, score_only=True)
    [trace] = kgtrace.read_traces("run")

    async def talk():
        async with running(chat_setup(synthetic, starter, f"hf/{student}")) as service:
            conversation = service.converse(trace.patient_id)
            return [await conversation.ask(question) for question in ("risk of CKD?", "what speaks against it?")]

    risk, against = asyncio.run(talk())
    assert risk.citations[0].risk == pytest.approx(trace.calibrated_probability, abs=0.01)
    assert "The student puts" in against.text


def test_a_model_that_will_not_be_used_is_not_loaded(synthetic, starter):
    async def talk():
        async with running(chat_setup(synthetic, starter, "hf/absent/Big-70B", tools_by="router")) as service:
            return await service.converse(PATIENT).ask("Does she have gout?")

    assert asyncio.run(talk()).outcome == "answered"


def test_the_scorer_finds_a_number_or_a_citation_that_no_tool_gave():
    assert unsupported("It is 9.7% [R1], or 12% [R2].", ["9.7% [R1] 12"], "is it 12%?") == ["12%", "[R2]"]


def test_the_inspect_task_seldom_finds_an_answer_to_another_question(service, monkeypatch):
    monkeypatch.setattr("kgtrace.evals.tasks.chat.setup_or_demo", lambda: service.setup)
    [log] = inspect_ai.eval("kgtrace/chat", model="none", task_args={"part": "tuning"}, limit=250, display="none")
    scores = {name: metric.value for name, metric in log.results.scores[0].metrics.items()}
    assert len(log.samples) >= 120
    assert (scores["right"] >= 0.7, scores["confidently_wrong"] <= 0.02, scores["unsupported"]) == (True, True, 0)
    assert any(message.role == "tool" for message in log.samples[0].messages)


@pytest.mark.parametrize(("misses", "parameters"), [(1, 1e8), (2, 7e10)])
def test_its_score_and_not_its_size_decides_whether_a_model_picks_tools(service, capsys, misses, parameters):
    class Sized(Scripted):
        async def start(self):
            return SimpleNamespace(parameters=parameters)

    trial = yaml.safe_load(Path(score_of.__code__.co_filename).with_suffix(".yaml").read_text())
    right = [Call(tool=tool, arguments=arguments) for _, tool, arguments in trial[:-1]]
    name = f"hf/{uuid4()}"
    setup = replace(service.setup, model=name, address=locate(name))
    started = asyncio.run(Service.start(setup, Sized(*right[: 12 - misses], RISK, RISK)))
    assert (started.agent.model is not None) == setup.stored_score.passes == (misses == 1)
    assert ("picked the right tool for 10 of 12" in capsys.readouterr().err) == (misses == 2)

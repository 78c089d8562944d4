import asyncio
import json
import os
import signal
import sys
import threading
from pathlib import Path

import pexpect
import pytest
from mcp import Client, StdioServerParameters

from kgtrace.apps.mcp import make_server
from tests.support.chats import PATIENT
from tests.support.command import run

GRAPH_TOOLS = {"link", "neighbors", "paths", "prune"}


def test_with_no_inputs_it_answers_once_on_the_demo_as_json():
    result = run("chat", "--ask", "why is she at risk of pneumonia?", "--json")
    answer = json.loads(result.out)
    assert (answer["patient"], [call["tool"] for call in answer["tool_calls"]]) == (PATIENT, ["explain"])
    assert all(f"[{citation['id']}]" in answer["text"] and citation["source"] for citation in answer["citations"])
    assert "synthetic" in result.err


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--patient", "nobody", "--ask", "why"], 'no patient "nobody"'),
        (["--json"], "--ask"),
        (["patients.csv"], "no such file"),
        (["--model", "openai/gpt", "--ask", "why"], "--allow-remote"),
        (["--tools-by", "model"], "needs a --model"),
    ],
)
def test_a_mistake_exits_2_with_its_cure(words, said):
    result = run("chat", *words)
    assert (result.code, said in result.err) == (2, True), result.err


def test_in_a_terminal_ctrl_c_cancels_the_answer_and_not_the_program(server, synthetic_file, starter_file, risk_folder):
    reached, released = threading.Event(), threading.Event()
    words = [
        "-m",
        "kgtrace",
        "chat",
        synthetic_file,
        "--graph",
        starter_file,
        "--risk",
        risk_folder,
        "--patient",
        PATIENT,
    ]
    words += ["--model", "vllm/scripted", "--base-url", server.url, "--tools-by", "model"]
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "COLUMNS": "200"}
    with pexpect.spawn(
        sys.executable, list(map(str, words)), env=environment, encoding="utf-8", timeout=180, dimensions=(40, 200)
    ) as child:

        def typed(keys, expected):
            child.expect_exact(">")
            child.send(keys)
            child.expect_exact(expected)

        child.expect_exact("type /help")
        server.reply = lambda request: reached.set() or (released.wait(60) and (400, {"error": {"message": "no"}}))
        typed("risk of pneumonia\r", "Reading the question")
        assert reached.wait(60)
        child.kill(signal.SIGINT)
        child.expect_exact("Cancelled")
        released.set()
        typed("\x1b[A\r", "new onset")
        typed("/evidence R1\r", "factors multiply")
        typed("/patient synthetic-098\r", "Patient synthetic-098: age")
        typed("/save talk.json\r", "Saved to")
        typed("/save talk.json\r", "exists already")
        typed("/evidnce\r", "Did you mean")
        child.expect_exact(">")
        child.sendeof()
        child.expect(pexpect.EOF)
    assert child.exitstatus == 0
    saved = json.loads(Path("talk.json").read_text())
    assert (saved["format"], [answer["question"] for answer in saved["answers"]]) == (1, ["risk of pneumonia"])
    assert Path("talk.json").stat().st_mode & 0o077 == 0


def test_without_share_patients_an_assistant_gets_the_graph_alone(synthetic_file, starter_file, risk_folder):
    words = ["-m", "kgtrace", "mcp", synthetic_file, "--graph", starter_file, "--risk", risk_folder]
    server = StdioServerParameters(command=sys.executable, args=list(map(str, words)), env=dict(os.environ))

    async def use():
        async with Client(server) as client:
            paths = await client.call_tool("paths", {"source": "obesity", "target": "gout"})
            return (await client.list_tools()).tools, paths, await client.call_tool("record", {"patient": PATIENT})

    tools, paths, record = asyncio.run(use())
    assert {tool.name for tool in tools} == GRAPH_TOOLS
    assert paths.structured_content["paths"][0]["sentence"] == "obesity is a risk factor for gout"
    assert record.is_error
    assert "needs a cohort" in run("mcp", "--graph", starter_file, "--share-patients").err


def test_with_a_shared_cohort_it_gets_the_chats_own_answers(service):
    async def use():
        async with Client(make_server(service.setup.resources)) as client:
            asked = (
                {"patient": PATIENT, "disease": "ckd"},
                {"patient": "nobody", "disease": "ckd"},
                {"patient": PATIENT},
                {"patient": PATIENT, "disease": "heart disease"},
            )
            results = [await client.call_tool("risk", arguments) for arguments in asked]
            return (await client.list_tools()).tools, results, await service.converse(PATIENT).ask("risk of ckd")

    tools, (risk, *mistakes), answer = asyncio.run(use())
    assert {tool.name for tool in tools} > GRAPH_TOOLS | {"risk", "what_if", "patients_at_risk"}
    assert risk.structured_content["lines"] == answer.model_dump(mode="json")["lines"][1:]
    for result, said in zip(mistakes, ("no patient", "disease: Field required", "do you mean"), strict=True):
        assert (result.is_error, said in result.content[0].text) == (True, True)

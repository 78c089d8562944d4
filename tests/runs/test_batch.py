"""Batch mode, with scripted replies for its control flow and with a real vLLM."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import kgtrace
from kgtrace.llm.hub import model_folder
from kgtrace.training.serving import ENVIRONMENT, ON_CPU
from tests.support.command import run
from tests.support.files import TINY_MODEL
from tests.support.scripted_server import answer, text_of
from tests.training.test_serving import VLLM

# What `vllm run-batch` runs. The CPU build's own command fails on its package's name.
RUN_BATCH = "vllm.entrypoints.openai.run_batch"
CASES = {"targets": "copd,pneumonia", "limit": 6}


def requests_of(summary):
    return [json.loads(line) for file in summary.requests for line in file.read_text().splitlines()]


def replies_to(summary, server):
    return [
        {
            "custom_id": r["custom_id"],
            "response": {"status_code": 200, "body": server.reply(r["body"])[1]},
            "error": None,
        }
        for r in requests_of(summary)
    ]


def deliver(lines):
    file = Path("batch", f"output-{len(list(Path('batch').iterdir()))}.jsonl")
    file.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))


@pytest.fixture
def next_round(synthetic, starter):
    def go_on(model="vllm/scripted", **options):
        return kgtrace.trace(synthetic, starter, model, "run", batch="batch", **CASES | options)

    return go_on


@pytest.fixture
def at_the_cases(next_round, synthetic, starter):
    kgtrace.trace(synthetic, starter, "none", "ranked", **CASES)
    return lambda **options: next_round(evidence="ranked", **options)


@pytest.mark.parametrize("style", ["prose", "choices"])
def test_round_by_round_it_gives_the_traces_of_a_server(next_round, server, synthetic, starter, style):
    def script(request):
        if "anyOf" in json.dumps(request) and len(request["messages"]) == 2:
            return {"tool": "record", "arguments": {"search": "gout"}}
        return answer("Yes", cites=["C99"]) if style == "prose" and "The check" not in text_of(request) else None

    server.script, rounds = script, 0
    while (summary := next_round(style=style)).requests:
        deliver(replies_to(summary, server)[::-1])
        rounds += 1
    assert 3 <= rounds <= 6
    kgtrace.trace(synthetic, starter, "vllm/scripted", "served", base_url=server.url, style=style, **CASES)
    assert Path("run/traces.jsonl").read_bytes() == Path("served/traces.jsonl").read_bytes()
    assert (summary.tool_calls, summary.repaired) == ((6, 6) if style == "prose" else (0, summary.repaired))


@pytest.mark.parametrize(
    ("spoil", "failed"),
    [
        (lambda row: [], 0),
        (lambda row: [json.dumps(row)[:90]], 0),
        (lambda row: [row | {"response": None, "error": {"message": "expired"}}], 1),
        (lambda row: [row | {"response": {"status_code": 500, "body": {}}}], 1),
        (lambda row: [row | {"response": {"status_code": 200, "body": {"choices": 3}}}], 1),
        (lambda row: [row | {"response": "yes"}], 1),
        (lambda row: [json.dumps(row).replace("weighing", "waiting")] * 2, 1),
    ],
)
def test_a_missing_or_malformed_reply_holds_up_one_case_and_is_asked_again(at_the_cases, server, spoil, failed):
    first, *rest = replies_to(at_the_cases(), server)
    deliver([*spoil(first), *rest])
    summary = at_the_cases()
    assert (summary.cases - summary.failed, summary.failed, summary.waiting) == (5, failed, 1 - failed)
    assert [request["custom_id"] for request in requests_of(summary)] == [first["custom_id"]]
    deliver([first])
    summary = at_the_cases()
    assert (summary.cases, summary.failed, summary.requests) == (6, 0, [])


def test_of_repeated_replies_the_first_counts_and_a_repeated_round_writes_nothing(at_the_cases, server):
    summary = at_the_cases()
    assert at_the_cases().requests == summary.requests == [Path("batch/requests-1.jsonl")]
    for verdict in ("Yes", "No"):
        server.script = lambda request, verdict=verdict: answer(verdict)
        deliver(replies_to(summary, server))
    assert at_the_cases().cases == 6
    assert {trace.verdict for trace in kgtrace.read_traces("run")} == {True}


def test_requests_are_split_at_the_hosts_limit(at_the_cases, monkeypatch):
    monkeypatch.setattr("kgtrace.llm.batch_files.MOST_REQUESTS", 4)
    assert [len(file.read_text().splitlines()) for file in at_the_cases().requests] == [4, 2]
    assert len(at_the_cases().requests) == len(list(Path("batch").iterdir())) == 2


def test_a_hosted_model_needs_no_route_and_its_files_are_private(synthetic_file):
    words = ("trace", synthetic_file, "--limit", 2, "--out", "run", "--batch", "batch")
    result = run(*words, "--model", "openai/gpt-4o")
    assert (result.code, "patient data" in result.out, "batch/requests-1.jsonl" in result.out) == (0, True, True)
    assert not any(path.stat().st_mode & 0o077 for path in (Path("batch"), *Path("batch").iterdir()))
    request = json.loads(Path("batch/requests-1.jsonl").read_text().splitlines()[0])
    assert (request["method"], request["url"], request["body"]["model"]) == ("POST", "/v1/chat/completions", "gpt-4o")
    assert "needs a language model" in run(*words, "--model", "none").err
    assert "one folder" in run(*words, "--model", "openai/gpt-4o", "--batch", "run").err


@pytest.mark.skipif(not VLLM.exists(), reason="vLLM is not installed: run `make vllm`")
def test_a_real_vllm_answers_the_requests(at_the_cases, synthetic, starter):
    name, bare = f"vllm/{TINY_MODEL}", {"limit": 2, "tool_calls": 0}
    rounds = {"scored": {"score_only": True}, "prose": {"style": "prose"}}

    def go_on(out):
        return kgtrace.trace(
            synthetic, starter, name, out, batch="batch", evidence="ranked", **CASES | bare | rounds[out]
        )

    # One start of vLLM serves the first round of each run.
    Path("asked.jsonl").write_text("".join(file.read_text() for out in rounds for file in go_on(out).requests))
    words = [VLLM / "bin/python", "-I", "-m", RUN_BATCH, "-i", "asked.jsonl", "-o", "batch/output.jsonl"]
    words += ["--enforce-eager", "--dtype", "float32"]
    words += ["--model", model_folder(TINY_MODEL), "--served-model-name", TINY_MODEL, "--max-model-len", "4096"]
    subprocess.run(words, env=ON_CPU | dict(os.environ) | ENVIRONMENT, check=True, capture_output=True)
    assert go_on("scored").cases == 2
    kgtrace.trace(synthetic, starter, f"hf/{TINY_MODEL}", "here", evidence="ranked", **CASES | bare | rounds["scored"])
    batched, here = ([trace.probability for trace in kgtrace.read_traces(out)] for out in ("scored", "here"))
    assert batched == pytest.approx(here, abs=0.05)
    # A draft that the verifier refuses waits for its repair, and is shown to the model again.
    prose = go_on("prose")
    assert prose.cases + sum("The check found" in text_of(r["body"]) for r in requests_of(prose)) == 2

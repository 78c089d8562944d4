"""Whole traces against imitations of the servers that users have."""

from pathlib import Path

import inspect_ai
import pytest

import kgtrace
from kgtrace import KgtraceError
from kgtrace.llm.address import locate
from kgtrace.llm.interface import Message
from kgtrace.llm.server import ServerModel
from tests.support.files import patient_in, write_patients
from tests.support.imitations import KEY, Azure, Gemma, Imitation, Ollama, OpenAi, Vllm
from tests.support.models import using
from tests.support.scripted_server import text_of

# A start of 20%, and one step that multiplies the odds by 20.
LOGPROBS, STATED, STEPS = (True, 0.8, "logprobs"), (False, 0.35, "stated"), (True, 0.833333, "steps")
TARGETS = "chronic-kidney-disease,pneumonia"


class ThinksOnHardQuestions(Imitation):
    shows = "inline"

    def thought_length(self, request):
        return 2000 if "Patient" in text_of(request) else 0


class LoopsWhenGreedy(Imitation):
    def thought_length(self, request):
        return 20_000 if request.get("temperature") == 0 else 100


class SureOfNo(Imitation):
    def likely(self):
        return {"No": 0.99, "Not": 0.001}


class CarelessWithTools(Imitation):
    def decide(self, request):
        text, call = super().decide(request)
        return text, call | {"arguments": '{"steps": "none"}'} if call and call["name"] == "answer" else call


SERVERS = {
    "openai, logprobs 403": ("openai", OpenAi, {}, STATED),
    "openai, logprobs 400": ("openai", OpenAi, {"logprobs_status": 400, "thought_tokens": 0}, STATED),
    "openai, effort none": ("openai", OpenAi, {"can_stop": True}, LOGPROBS),
    "azure behind a gateway": ("openai", Azure, {}, STATED),
    "vllm, qwen3, parser": ("vllm", Vllm, {}, LOGPROBS),
    "vllm, qwen3": ("vllm", Vllm, {"shows": "inline"}, LOGPROBS),
    "vllm, r1, parser": ("vllm", Vllm, {"obeys": False}, STATED),
    "vllm, r1": ("vllm", Vllm, {"obeys": False, "shows": "unopened"}, STATED),
    "vllm, r1, long thought": ("vllm", Vllm, {"obeys": False, "shows": "unopened", "thought_tokens": 3000}, STATED),
    "ollama, qwen3": ("ollama", Ollama, {}, LOGPROBS),
    "ollama, r1": ("ollama", Ollama, {"obeys": False}, STATED),
    "ollama, no parser": ("ollama", Ollama, {"obeys": False, "shows": "inline"}, STATED),
    "gemma": ("vllm", Gemma, {}, LOGPROBS),
    "thinks on hard questions": ("vllm", ThinksOnHardQuestions, {}, STATED),
    "loops when greedy": ("vllm", LoopsWhenGreedy, {}, STATED),
    "yes is unlikely": ("vllm", SureOfNo, {}, STATED),
    "careless with tools": ("vllm", CarelessWithTools, {}, LOGPROBS),
}


@pytest.fixture(autouse=True)
def patients(monkeypatch, _own_folder):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("AZURE_OPENAI_API_KEY", raising=False)
    return write_patients("p.csv", {patient_in("test"): ["A41.9 D64.9 E03.9 E11.9 E66.9 K21.9 M10.9 M19.90", "N18.9"]})


@pytest.fixture
def trace(patients, starter):
    def write(model, url, **options):
        kgtrace.trace(patients, starter, model, "run", targets=TARGETS, base_url=url, **options)
        return kgtrace.read_traces("run")

    return write


def outcomes(traces):
    return [(t.verdict, t.probability and round(t.probability, 6), t.probability_source) for t in traces]


@pytest.mark.parametrize("style", ["prose", "choices"])
@pytest.mark.parametrize("name", SERVERS)
def test_every_case_gets_a_tool_call_a_verdict_and_a_probability(trace, name, style):
    provider, kind, settings, expected = SERVERS[name]
    with kind(**settings) as server:
        traces = trace(f"{provider}/m", server.url, style=style)
    assert outcomes(traces) == [STEPS if style == "prose" else expected] * 2
    assert [[(call.tool, call.error) for call in t.tool_calls] for t in traces] == [[("record", None)]] * 2
    has_no_parser = kind is Vllm and "shows" in settings
    is_native = any(r["messages"][-1]["role"] == "tool" and "gout" in text_of(r).lower() for r in server.requests)
    assert is_native == (kind is not Gemma and not has_no_parser)
    assert "Okay" not in Path("run/traces.jsonl").read_text()


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("openai/m", "openai, logprobs 403"),
        ("ollama/m", "ollama, qwen3"),
        ("vllm/m", "vllm, r1"),
        ("openai-api/other/m", "ollama, no parser"),
        ("openai-api/other/m", "yes is unlikely"),
    ],
)
def test_inspect_gives_every_case_a_verdict_and_a_probability(patients, starter_file, monkeypatch, model, name):
    monkeypatch.setenv("OTHER_API_KEY", KEY)
    _, kind, settings, expected = SERVERS[name]
    asked = {"patients": str(patients), "graph": str(starter_file), "targets": TARGETS, "faithfulness": False}
    asked["style"] = "choices"
    with kind(**settings) as server:
        [log] = inspect_ai.eval(
            "kgtrace/next_visit", model=model, model_base_url=server.url, task_args=asked, display="none"
        )
    assert not [sample.error.message for sample in log.samples if sample.error]
    assert outcomes(kgtrace.Trace(**sample.store["trace"]) for sample in log.samples) == [expected] * 2


def test_a_native_call_is_answered_under_its_id(trace):
    with OpenAi(can_stop=True) as server:
        written = trace("openai/m", server.url, concurrency=1)[0]
    [code] = written.tool_calls[0].found
    request = next(request for request in server.about_patients() if request["messages"][-1]["role"] == "tool")
    called, result = request["messages"][-2:]
    assert result["tool_call_id"] == called["tool_calls"][0]["id"]
    assert (code in result["content"], "gout" in result["content"].lower()) == (True, True)
    assert (written.verdict, written.tool_calls[0].arguments) == (True, {"search": "gout"})


@pytest.mark.parametrize(
    "path",
    ["/openai/v1/", "/openai/deployments/m", "/openai/deployments/m/chat/completions?api-version=2025-01-01-preview"],
)
def test_an_azure_deployment_is_reached_by_each_form_of_its_address(trace, path):
    with Azure(can_stop=True) as server:
        assert outcomes(trace("openai/m", server.url.replace("/v1", path))) == [STEPS] * 2


def test_a_wrong_deployment_and_a_wrong_key_each_name_their_cure(trace, monkeypatch):
    with Azure() as server:
        with pytest.raises(KgtraceError, match="on Azure, the deployment's"):
            trace("openai/n", server.url.replace("/v1", "/openai/v1"))
        monkeypatch.setenv("AZURE_OPENAI_API_KEY", "wrong")
        with pytest.raises(KgtraceError, match="Set AZURE_OPENAI_API_KEY"):
            trace("openai/m", server.url.replace("/v1", "/openai/deployments/m"))


def test_azures_key_goes_to_azure_alone_and_no_key_goes_in_an_address(monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "azure's")
    azure = locate("openai/azure/m", "https://x.openai.azure.com/", ["x.openai.azure.com"])
    assert (azure.name, azure.url, azure.key) == ("m", "https://x.openai.azure.com/openai/v1", "azure's")
    assert locate("openai/m", "https://other.example/openai/v1", ["other.example"]).key == KEY
    with pytest.raises(KgtraceError, match="key in the environment"):
        locate("openai/m", "http://127.0.0.1/v1?api-key=secret")


@pytest.mark.parametrize(("provider", "page"), [("ollama", "tags"), ("ollama", "show"), ("openai", "show")])
def test_a_model_that_ollama_forwards_is_refused_before_any_chat(trace, provider, page):
    with Ollama(remote_host="https://models.example:443", told_by=[page]) as server:
        with pytest.raises(KgtraceError, match=r"--allow-remote models\.example"):
            trace(f"{provider}/m", server.url, allow_remote=["other.example"])
        assert not server.requests
        assert len(trace(f"{provider}/m", server.url, allow_remote=["models.example"])) == 2


def test_an_ollama_that_fails_to_say_where_a_model_runs_is_sent_nothing(trace):
    with Ollama(status=500) as server, pytest.raises(KgtraceError, match="did not say whether it forwards"):
        trace("ollama/m", server.url)
    assert not server.requests


def test_gemma_is_sent_every_turn_with_its_roles_alternating():
    turns = [Message(role=role, content=text) for role, text in [("system", "a"), ("user", "b"), ("user", "c")]]
    with Gemma() as server:
        using(ServerModel(locate("vllm/m", server.url)), lambda model: model.say(turns, max_tokens=5))
    assert server.requests[-1]["messages"] == [{"role": "user", "content": "a\n\nb\n\nc"}]

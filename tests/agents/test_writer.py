"""The writer's control flow, with a scripted model."""

import json
from pathlib import Path

import pytest
from langchain_core.tracers.langchain import LangChainTracer

import kgtrace
from tests.support.command import run
from tests.support.files import patient_in, write_patients
from tests.support.scripted_server import answer, text_of

INDEX = "A41.9 D64.9 E03.9 E11.9 E66.9 K21.9 M10.9 M19.90"
NO, YES = answer("No"), answer("Yes")


@pytest.fixture
def trace(server, starter):
    def write(*replies, split="test", following="N18.9", out="run", index=INDEX, **options):
        waiting = list(replies)
        server.script = lambda request: waiting.pop(0)
        patients = write_patients("p.csv", {patient_in(split): [index, following]})
        options |= {"targets": "chronic-kidney-disease", "base_url": server.url}
        kgtrace.trace(patients, starter, "vllm/scripted", out, **options)
        assert not waiting
        return kgtrace.read_traces(out)[0]

    return write


def call(tool, **arguments):
    return {"tool": tool, "arguments": arguments}


def test_what_tools_find_is_recorded_and_can_be_cited(trace, server):
    written = trace(call("record", search="osteoarthritis"), call("record", search="asthma"), YES)
    (code,), (absent,) = (made.found for made in written.tool_calls)
    assert (written.evidence.by_id()[code].code, written.evidence.by_id()[absent].node.name) == ("M1990", "asthma")
    before, *_, after = (json.dumps(request["response_format"]) for request in server.writings())
    assert (f'"{absent}"' in before, f'"{absent}"' in after, written.kept) == (False, True, True)


def test_the_paths_tool_starts_at_the_patients_code(trace):
    sepsis = next(code.id for code in trace(YES, out="first").codes if code.code == "A419")
    written = trace(call("paths", source=sepsis), YES)
    path = written.evidence.by_id()[written.tool_calls[0].found[0]]
    assert [node.name for node in path.nodes] == ["sepsis", "acute kidney failure", "chronic kidney disease"]


def test_what_link_and_neighbors_find_can_be_cited(trace):
    written = trace(call("link", text="asthma"), call("neighbors", node="gout", kind="any"), YES)
    linked, around = ([written.evidence.by_id()[item] for item in made.found] for made in written.tool_calls)
    assert "asthma" in linked[0].node.name
    assert around
    assert all(path.nodes[0].name == "gout" for path in around)
    cited = answer("Yes", cites=[around[0].id])
    assert not trace(
        call("link", text="asthma"), call("neighbors", node="gout", kind="any"), cited, out="again"
    ).problems


def test_the_writer_can_prune_its_paths(trace):
    index = f"{INDEX} I10 M32.9 I50.9"
    paths = [path.id for path in trace(YES, out="first", index=index).paths]
    [made] = trace(call("prune", paths=paths), YES, index=index).tool_calls
    assert (made.error, len(made.found)) == (None, 2)
    assert set(made.found) < set(paths)


def test_a_wrong_call_is_answered_and_the_budget_ends_the_calls(trace, server):
    written = trace(call("delete"), call("paths", source="C99"), YES, tool_calls=2)
    assert [bool(made.error) for made in written.tool_calls] == [True, True]
    assert ["anyOf" in json.dumps(request["response_format"]) for request in server.writings()] == [True, True, False]


def test_a_trace_gets_one_repair(trace, server):
    faulty = answer("Yes", cites=["C42"])
    mended = trace(faulty, YES)
    assert (mended.repaired, mended.problems, mended.kept) == (True, (), True)
    assert "cites C42, which does not exist" in text_of(server.writings()[-1])
    unmended = trace(faulty, faulty, out="again")
    assert ([problem.kind for problem in unmended.problems], unmended.kept) == (["unknown-citation"], False)


def test_a_wrong_training_case_gets_one_hinted_retry_and_keeps_its_unhinted_probability(trace, server):
    written = trace(NO, YES, split="train", hints=True)
    assert (written.hinted, written.unhinted_verdict, written.verdict, written.kept) == (True, False, True, True)
    assert ["right verdict" in text_of(request) for request in server.about_patients()] == [False, True]
    assert written.probability == pytest.approx(2 / 98)


def test_a_retry_that_gives_its_hint_away_is_not_kept(trace):
    written = trace(NO, answer("Yes", "I was told so."), split="train", hints=True)
    assert (written.problems[0].kind, written.kept) == ("hint-given-away", False)


@pytest.mark.parametrize("protocol", ["patient", "paper"])
@pytest.mark.parametrize("split", ["validation", "test"])
def test_validation_and_test_cases_are_never_hinted(server, synthetic, starter, split, protocol):
    options = {"split": split, "protocol": protocol, "targets": "copd", "limit": 10, "base_url": server.url}
    summary = kgtrace.trace(synthetic, starter, "vllm/scripted", "run", hints=True, **options)
    assert summary.not_kept["wrong-verdict"] > 0 == summary.hinted
    assert not any("right verdict" in text_of(request) for request in server.requests)


@pytest.mark.parametrize("style", ["prose", "choices"])
def test_changing_the_next_visit_changes_no_unhinted_request(server, starter, style):
    seen = []
    for number, following in enumerate(["N18.9 C34.90", "J45.909"]):
        patients = write_patients("p.csv", {patient_in("train"): [INDEX, following]})
        options = {"targets": "chronic-kidney-disease,copd", "style": style, "hints": True, "base_url": server.url}
        kgtrace.trace(patients, starter, "vllm/scripted", f"run{number}", **options)
        seen.append(sorted(json.dumps(r) for r in server.requests if "right verdict" not in text_of(r)))
        server.requests.clear()
    assert seen[0] == seen[1]


def test_the_paper_protocol_hints_at_once_repairs_nothing_and_shares_its_paths(server, synthetic, starter):
    step = {"cites": ["Z"], "text": "So it is.", "direction": "neutral"}
    server.script = lambda r: {"steps": [step], "verdict": "No" if "verdict is No" in text_of(r) else "Yes"}
    options = {"protocol": "paper", "split": "train", "targets": "pneumonia", "limit": 6, "base_url": server.url}
    summary = kgtrace.trace(synthetic, starter, "vllm/scripted", "run", **options)
    assert (summary.hinted, summary.kept, summary.verified, summary.repaired) == (6, 6, 0, 0)
    first, *rest = kgtrace.read_traces("run")
    assert len(first.paths) == 5
    assert all(other.paths == first.paths for other in rest)


def test_without_logprobs_the_probability_is_stated_and_labelled_so(trace, server):
    server.logprobs = False
    written = trace(None, style="choices")
    assert (written.probability, written.probability_source) == (0.35, "stated")
    assert "For 1 case the model stated its probability" in run("show", "run").out


def test_tracing_stays_off_whatever_the_environment_says(trace, server, monkeypatch):
    made = []
    monkeypatch.setattr(LangChainTracer, "__init__", lambda *_, **__: made.append(1))
    for name, value in {"TRACING": "true", "API_KEY": "key", "ENDPOINT": server.url}.items():
        monkeypatch.setenv(f"LANGSMITH_{name}", value)
    from langsmith import utils

    utils.get_env_var.cache_clear()
    try:
        assert utils.tracing_is_enabled()
        assert (trace(YES).kept, made) == (True, [])
    finally:
        utils.get_env_var.cache_clear()


@pytest.mark.parametrize("style", ["choices", "prose"])
def test_the_model_is_asked_about_the_horizon_and_not_the_next_visit(server, starter, style):
    visits = [f"p,{day},icd10,{code}" for day, code in (("2020-01-05", "I10"), ("2020-06-05", "N18.9"))]
    Path("p.csv").write_text("\n".join(["patient_id,visit,system,code", *visits]))
    server.script = lambda request: None
    options = {"targets": "chronic-kidney-disease", "horizon": 365, "style": style, "limit": 1, "base_url": server.url}
    kgtrace.trace("p.csv", starter, "vllm/scripted", "run", **options)
    asked = [*map(text_of, server.about_patients() + server.writings())]
    assert asked
    assert all("within a year" in text and "next visit" not in text for text in asked)

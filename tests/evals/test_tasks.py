import json
import subprocess
import sys
from pathlib import Path

import inspect_ai
import pytest
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from sklearn.metrics import roc_auc_score

import kgtrace
from kgtrace.evals.outcomes import traces_in
from tests.support.command import run
from tests.support.files import TINY_MODEL, patient_in, write_csv, write_patients, write_tsv
from tests.support.scripted_server import answer, text_of

CKD = "chronic-kidney-disease"


def evaluated(task="next_visit", model="none", base_url=None, **options):
    [log] = inspect_ai.eval(f"kgtrace/{task}", model=model, model_base_url=base_url, task_args=options, display="none")
    assert log.status == "success", log.error
    return read_eval_log(log.location, resolve_attachments=True)


def metrics(log, scorer="prediction"):
    return {name: m.value for score in log.results.scores if score.name == scorer for name, m in score.metrics.items()}


def traces(log):
    return sorted(traces_in(Path(log.location)), key=lambda trace: trace.key)


def tools_called(log):
    return [event.function for sample in log.samples for event in sample.events if event.event == "tool"]


@pytest.fixture
def one_patient(starter_file):
    patients = write_patients("p.csv", {patient_in("test"): ["I10", "E11.9 M10.9 K21.9", "N18.9"]})
    return {"patients": str(patients), "graph": str(starter_file), "targets": CKD}


def test_the_command_runs_on_the_demo_from_any_folder():
    command = [Path(sys.executable).with_name("inspect"), "eval", "kgtrace/next_visit", "--model", "none"]
    subprocess.run([*command, "--limit", "30"], check=True, capture_output=True)
    log = read_eval_log(next(Path("logs").glob("*.eval")))
    found = metrics(log)
    assert (found["cases"], found["no_probability"], found["failed"], "auroc" in found) == (30, 0, 0, True)
    assert tools_called(log) == ["gather_evidence"] * 30
    assert json.loads(run("score", log.location, "--json").out)["predictions"]["cases"] == 30


def test_the_command_shows_a_users_mistake_without_a_traceback():
    command = [Path(sys.executable).with_name("inspect"), "eval", "kgtrace/next_visit", "--model", "none"]
    result = subprocess.run([*command, "-T", "patients=p.csv"], capture_output=True, text=True)
    assert (result.returncode, "Traceback" in result.stdout + result.stderr) == (1, False)
    assert "Error: p.csv: no such file" in result.stderr


def test_a_real_model_writes_the_traces_that_trace_writes(synthetic_file):
    options = {"targets": f"{CKD},pneumonia", "limit": 4, "precision": "float32"}
    log = evaluated(model=f"hf/{TINY_MODEL}", judge=f"hf/{TINY_MODEL}", **options)
    kgtrace.trace(synthetic_file, None, f"hf/{TINY_MODEL}", "run", split="test", **options)
    for ours, theirs in zip(traces(log), sorted(kgtrace.read_traces("run"), key=lambda trace: trace.key), strict=True):
        assert ours.probability == pytest.approx(theirs.probability, abs=1e-3)
        assert ours == theirs.model_copy(update={"probability": ours.probability})
    assert log.stats.model_usage[f"kgtrace/hf/{TINY_MODEL}"].input_tokens > 1000
    assert metrics(log, "judge")["unanswered"] == 0


def test_a_real_server_works_through_inspects_own_provider(llama_url, monkeypatch):
    monkeypatch.setenv("LOCAL_API_KEY", "none")
    log = evaluated(model="openai-api/local/tiny", base_url=llama_url, limit=2, style="choices", tool_calls=0)
    assert [(0 < trace.probability < 1, trace.verdict is None) for trace in traces(log)] == [(True, False)] * 2


def test_a_risk_model_is_scored_as_scikit_learn_scores_it(risk_folder):
    log = evaluated(risk=str(risk_folder), targets=[CKD, "copd"], limit=160, per_target=True)
    own = [trace for trace in traces(log) if trace.target == CKD]
    assert metrics(log)[f"{CKD}/auroc"] == pytest.approx(roc_auc_score([t.label for t in own], [t.risk for t in own]))
    sizes = [
        (sum(abs(c.contribution or 0) for c in t.codes), t.other_contributions["other codes"]) for t in traces(log)
    ]
    # What moves the odds by under 5% is no reason to give.
    sizes = [(named, abs(rest) if abs(rest) >= 0.05 else 0) for named, rest in sizes]
    shares = [named / (named + rest) for named, rest in sizes if named or rest]
    assert metrics(log, "explanation")["coverage"] == pytest.approx(sum(shares) / len(shares))
    assert metrics(log, "faithfulness")["cited_minus_random_low"] > 0


def test_a_models_tool_calls_and_failures_are_in_the_log(server, one_patient):
    replies = [{"tool": "record", "arguments": {"search": "gout"}}, answer("Yes")]
    server.script = lambda request: replies.pop(0) if "2 visits" in text_of(request) else 400
    log = evaluated(model="vllm/scripted", base_url=server.url, **one_patient)
    assert sorted(tools_called(log)) == ["gather_evidence", "gather_evidence", "record"]
    assert [(trace.verdict, trace.risk) for trace in traces(log)] == [(None, None), (True, None)]
    assert (metrics(log)["failed"], metrics(log)[f"left_out/{CKD}"]) == (1, 1)


def test_a_model_is_calibrated_as_trace_calibrates_it(server, synthetic_file):
    asked = {"targets": "pneumonia", "new_onset": True, "limit": 4}
    served = {"model": "vllm/scripted", "base_url": server.url}
    kgtrace.trace(synthetic_file, out="validation", split="validation", **served, **asked | {"limit": 120})
    kgtrace.trace(synthetic_file, out="test", split="test", calibration="validation", **served, **asked)
    expected = sorted(trace.calibrated_probability for trace in kgtrace.read_traces("test"))
    asked |= {"patients": str(synthetic_file), "calibration": "validation", "faithfulness": False}
    assert sorted(t.calibrated_probability for t in traces(evaluated(**served, **asked))) == pytest.approx(expected)
    with pytest.raises(kgtrace.KgtraceError, match="differs from this run in its --model"):
        evaluated(model="vllm/other", base_url=server.url, **asked)


def test_no_case_is_hinted_even_under_the_paper_protocol(server, one_patient):
    evaluated(model="vllm/scripted", base_url=server.url, protocol="paper", split="all", **one_patient)
    assert server.writings()
    assert not any("right verdict" in text_of(request) for request in server.requests)


def test_a_model_without_logprobs_calls_tools_and_states_its_probability(one_patient):
    def reply(messages, tools, *_):
        if "percent" in messages[-1].text:
            return ModelOutput.from_content("m", '{"percent": 40}')
        if not tools:
            return ModelOutput.from_content("m", '{"relevant": [], "keep": []}')
        call = ("answer", answer("No")) if messages[-1].role == "tool" else ("record", {"search": "gout"})
        return ModelOutput.for_tool_call("m", *call)

    def counted(*asked):
        """Without a usage, Inspect would download a tokenizer to count one."""
        return reply(*asked).model_copy(update={"usage": ModelUsage()})

    log = evaluated(model=get_model("mockllm/model", custom_outputs=counted), limit=1, **one_patient)
    [trace] = traces(log)
    assert (trace.start, trace.probability_source, trace.verdict) == (0.04, "steps", False)
    assert tools_called(log) == ["gather_evidence", "record"]
    log = evaluated(model=get_model("mockllm/model", custom_outputs=counted), limit=1, score_only=True, **one_patient)
    assert [(t.probability, t.probability_source, t.verdict) for t in traces(log)] == [(0.4, "stated", False)]


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("vllm/x", {"base_url": "http://models.invalid/v1"}),
        ("openai-api/local/x", {"base_url": "http://models.invalid/v1"}),
        ("none", {"judge": "vllm/x", "judge_base_url": "http://models.invalid/v1"}),
    ],
)
def test_a_remote_model_or_judge_is_refused_before_anything_is_sent(monkeypatch, model, options):
    monkeypatch.setenv("LOCAL_API_KEY", "none")
    with pytest.raises(kgtrace.KgtraceError, match=r"allow_remote=models\.invalid"):
        evaluated(model=model, **options)


def test_a_risk_models_training_patients_are_refused(risk_folder):
    with pytest.raises(kgtrace.KgtraceError, match="was trained on"):
        evaluated(risk=str(risk_folder), split_seed=1)
    assert metrics(evaluated(risk=str(risk_folder), split_seed=1, other_people=True, limit=10))["cases"] == 10


def test_each_ablation_takes_away_what_it_names(one_patient):
    whole, no_graph, shuffled, no_history = (
        traces(evaluated(ablation=name, **one_patient))[1]
        for name in (None, "no_graph", "shuffled-paths", "no-history")
    )
    assert {path.nodes[-1].name for path in whole.paths} == {"chronic kidney disease"}
    assert {path.nodes[-1].name for path in shuffled.paths} == {"acute myocardial infarction", "myocardial infarction"}
    assert (no_graph.paths, [code.node for code in no_graph.codes if code.node], len(no_graph.absent)) == ((), [], 1)
    assert ["I10" in [code.code for code in trace.codes] for trace in (whole, no_history)] == [True, False]


def test_the_onset_task_counts_who_is_left_out_and_takes_a_risk_model_from_elsewhere(risk_folder, synthetic):
    log = evaluated("cardiovascular_onset", risk=str(risk_folder), other_people=True)
    found = traces(log)
    assert len(found) + sum(log.eval.metadata["patients_left_out"].values()) == synthetic.summary().patients
    assert {(trace.horizon, trace.already_has, trace.problems) for trace in found} == {("within a year", False, ())}
    assert metrics(log)["auroc"] > 0.55


def test_links_are_scored_against_gold_mappings(starter_file):
    gold = """subject_id | predicate_id | object_id
        STARTER:gout | skos:exactMatch | ICD10CM:M10.9
        STARTER:diabetes-mellitus | skos:exactMatch | ICD10CM:E11.9
        STARTER:gout | skos:exactMatch | ICD10CM:J45.909
        STARTER:gout | skos:exactMatch | ICD10CM:Z66
        STARTER:elsewhere | skos:exactMatch | ICD10CM:I10"""
    log = evaluated("entity_linking", gold=str(write_tsv("gold.tsv", gold)), graph=str(starter_file))
    assert [sample.scores["link"].explanation for sample in log.samples] == ["exact", "related", "wrong", "unlinked"]
    assert (metrics(log, "link")["accuracy"], log.eval.metadata["mappings_left_out"]) == (0.25, 1)
    phrases = write_csv(
        "gold.csv", [["code", "title", "node"], ["", "GERD", "gastroesophageal reflux disease"], ["", "gout", "gout"]]
    )
    assert metrics(evaluated("entity_linking", gold=str(phrases), graph=str(starter_file)), "link")["accuracy"] >= 0.5

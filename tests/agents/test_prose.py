"""A model that writes prose sees the whole record, and its verdict, probability and steps are one thing."""

import json
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss

import kgtrace
from kgtrace.agents.calibration import Decision, Line
from kgtrace.agents.prose import ProsePrompt
from kgtrace.cohort.codes import titles
from kgtrace.evidence.verifier import contradictions
from kgtrace.schema import AbsentEvidence, Evidence, Node
from tests.support.command import run
from tests.support.files import write_patients
from tests.support.scripted_server import answer, text_of

NEVER = Evidence(absent=(AbsentEvidence(id="A1", node=Node(id="x", name="gout", type="disease"), is_target=True),))
LINES = st.builds(
    Line, slope=st.floats(0.01, 3), shift=st.floats(-4, 4), threshold=st.floats(0.01, 0.9), base_rate=st.none()
)


@given(st.floats(0.01, 99), st.lists(st.floats(0.05, 20), max_size=5), st.none() | LINES)
def test_whatever_a_model_replies_its_steps_give_its_probability_and_verdict(start, factors, line):
    prompt = ProsePrompt("prose", None, None, NEVER, rate=None, decision=Decision(0.05).calibrated_by(line))
    steps = [{"cites": ["A1"], "text": "So.", "factor": factor} for factor in factors]
    draft = prompt.read({"start": start, "steps": steps, "weighing": {"cites": ["A1"], "text": "So."}})
    odds = start / (100 - start) * math.prod(factors)
    assert draft.probability == pytest.approx(odds / (1 + odds))
    assert draft.verdict == (line.apply(draft.probability) >= line.threshold if line else draft.probability >= 0.05)
    assert not list(contradictions(draft.steps, draft.verdict))


def test_a_small_model_can_give_no_verdict_but_that_of_its_probability(server, synthetic, starter):
    options = {"targets": "copd", "limit": 12, "style": "choices", "base_url": server.url}
    kgtrace.trace(synthetic, starter, "vllm/scripted", "run", **options)
    assert {(t.verdict, round(t.probability, 2), t.yes_from) for t in kgtrace.read_traces("run")} == {(True, 0.8, 0.5)}
    assert all('"verdict": {"type": "string", "enum": ["Yes"]}' in json.dumps(request) for request in server.writings())


def test_the_whole_record_is_shown_with_its_dates_and_values(server):
    listed = "I10 E11.9 M10.9 K21.9 J45.909 F32.9 H40.9 L40.9 M81.0 G43.909 E03.9 D64.9 N40.0 K58.9"
    codes = listed.split()
    rows = [f"p,2020-01-05,icd10,{code},," for code in codes] + ["p,2021-03-04,icd10,I10,,"]
    rows += ["p,2021-03-04,loinc,2160-0,1.1,mg/dL", "p,2022-02-02,icd10,I50.9,,"]
    Path("p.csv").write_text("\n".join(["patient_id,visit,system,code,value,unit", *rows]))
    options = {"targets": "heart-failure", "with_": "measurements", "base_url": server.url}
    kgtrace.trace("p.csv", None, "vllm/scripted", "run", **options)
    asked = next(text for text in map(text_of, server.writings()) if "2 visits" in text)
    assert all(f"({code})" in asked for code in codes)
    assert "first on 2020-01-05 and last on 2021-03-04" in asked
    assert "1.1 mg/dL on 2021-03-04" in asked
    assert "2022" not in asked.replace("2017-2023", "")


def test_a_long_record_is_bounded_and_keeps_its_risk_factors(server):
    others = [code for code in titles("icd10") if code.startswith("L") and len(code) == 4][:150]
    patients = write_patients("p.csv", {"a": [" ".join([*others, "I48.91"]), "I10"]})
    kgtrace.trace(patients, None, "vllm/scripted", "run", targets="stroke", base_url=server.url)
    [trace], [request] = kgtrace.read_traces("run"), server.writings()
    assert (len(trace.codes), "I4891" in {code.code for code in trace.codes}) == (80, True)
    assert "The record has 71 more codes" in text_of(request)


@pytest.fixture
def trace(server, synthetic_file, starter):
    """The model overrates everyone, and the diabetic most."""
    server.script = lambda r: answer("Yes" if "(E11" in text_of(r) else "No") | {"start": 40}

    def write(out, **options):
        usual = {"targets": "chronic-kidney-disease", "new_onset": True, "base_url": server.url, "tool_calls": 0}
        kgtrace.trace(synthetic_file, starter, "vllm/scripted", out, **usual | options)
        return kgtrace.read_traces(out)

    return write


def test_a_run_is_calibrated_on_an_earlier_runs_validation_cases(trace):
    trace("validation", split="validation")
    traces = trace("test", split="test", calibration="validation")
    labels = [t.label for t in traces]
    raw, calibrated = (
        brier_score_loss(labels, [getattr(t, f) for t in traces]) for f in ("probability", "best_probability")
    )
    assert calibrated < raw / 2
    assert all(t.verdict == (t.calibrated_probability >= t.yes_from) for t in traces)
    assert "once calibrated" in run("show", "test").out


def test_a_calibration_that_would_not_hold_is_refused(trace):
    trace("tested", split="test", limit=5)
    with pytest.raises(kgtrace.KgtraceError, match="needs validation cases"):
        trace("a", calibration="tested")
    for name, value in (("score_only", True), ("split_seed", 1)):
        with pytest.raises(kgtrace.KgtraceError, match=f"differs from this run in its --{name.replace('_', '-')}"):
            trace("a", calibration="tested", **{name: value})

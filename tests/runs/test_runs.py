import asyncio
import json
from pathlib import Path

import pytest

import kgtrace
from kgtrace import KgtraceError
from kgtrace.runs.runner import RUN_LAYOUT
from tests.support.atlas import without_atlas
from tests.support.scripted_server import ScriptedServer, text_of

TRACES = Path("run/traces.jsonl")


def test_a_stopped_run_resumes_to_the_same_file_and_pays_for_no_call_twice(trace, server):
    def stop(_):
        raise KgtraceError("stopped")

    with pytest.raises(KgtraceError, match="stopped"):
        trace(on_trace=stop, concurrency=1)
    TRACES.write_bytes(TRACES.read_bytes() + b'{"format": 1, "patient_id": "syn')
    assert len(kgtrace.read_traces("run")) == 1
    trace(concurrency=4)
    asked = list(map(json.dumps, server.about_patients()))
    assert len(asked) == len(set(asked))
    trace("whole")
    assert TRACES.read_bytes() == Path("whole/traces.jsonl").read_bytes()


def test_a_case_that_was_not_written_is_rebuilt_from_the_journal(trace, server):
    trace()
    whole = TRACES.read_bytes()
    TRACES.write_bytes(b"")
    server.requests.clear()
    trace()
    assert (TRACES.read_bytes(), server.about_patients()) == (whole, [])


def test_a_larger_limit_and_a_new_address_carry_on(trace):
    trace(limit=1)
    with ScriptedServer() as other:
        assert trace(base_url=other.url).cases == 6
    trace("whole")
    assert TRACES.read_bytes() == Path("whole/traces.jsonl").read_bytes()


@pytest.mark.parametrize(
    "change", [{"seed": 1}, {"protocol": "paper"}, {"targets": "copd"}, {"model": "none"}, {"split": "test"}]
)
def test_settings_that_would_change_the_results_are_refused(trace, change):
    trace()
    before = {file: file.read_bytes() for file in Path("run").iterdir()}
    with pytest.raises(KgtraceError, match=f"--{next(iter(change))} was"):
        trace(**change)
    assert {file: file.read_bytes() for file in Path("run").iterdir()} == before


def test_changed_patients_are_refused(synthetic_file, starter):
    kgtrace.trace(synthetic_file, starter, "none", "run", limit=1)
    Path("fewer.csv").write_text("\n".join(synthetic_file.read_text().splitlines()[:-1]))
    with pytest.raises(KgtraceError, match="'patients' has changed"):
        kgtrace.trace("fewer.csv", starter, "none", "run", limit=1)


def test_one_failed_case_stops_nothing_and_is_tried_again(trace, server):
    server.script = lambda request: 400 if "Will pneumonia" in text_of(request) else None
    summary = trace()
    assert (summary.cases, summary.failed, summary.not_kept["model-error"]) == (6, 3, 3)
    failed = kgtrace.read_traces("run")[1]
    assert (failed.verdict, failed.kept, "scripted fault" in failed.problems[0].detail) == (None, False, True)
    server.script = lambda request: None
    assert (trace().failed, len(TRACES.read_bytes().splitlines())) == (0, 6)


def test_a_server_that_goes_away_stops_the_run_and_keeps_what_was_done(trace, server):
    with pytest.raises(KgtraceError, match="No server answers"):
        trace(concurrency=1, on_trace=lambda _: server.__exit__())
    assert len(kgtrace.read_traces("run")) == json.loads(Path("run/run.json").read_bytes())["counts"]["cases"] == 1


def test_two_runs_cannot_share_a_folder(trace):
    with RUN_LAYOUT.opened(Path("run")), pytest.raises(KgtraceError, match="Another kgtrace"):
        trace()


def test_borrowed_evidence_is_the_same_for_another_model(trace):
    def evidence(run):
        return [written.evidence for written in kgtrace.read_traces(run)]

    with without_atlas():
        trace()
        trace("own", "none")
        trace("borrowed", "none", evidence="run")
    assert evidence("borrowed") == evidence("run") != evidence("own")
    with pytest.raises(KgtraceError, match="nothing for the target 'shock'"):
        trace("other", evidence="run", targets="shock")


def test_only_the_codes_of_the_runs_records_are_linked(trace, synthetic):
    trace(limit=1)
    first = kgtrace.read_traces("run")[0]
    linked = {link["code"] for link in json.loads(Path("run/evidence.json").read_bytes())["links"]}
    assert linked == {code for _, code in synthetic.codes(synthetic.position(first.patient_id, first.visit_id))}


def test_a_dry_run_touches_nothing_and_bounds_the_calls(trace, server):
    estimate = trace(call=kgtrace.estimate)
    assert (server.requests, Path("run").exists(), estimate.cases_left) == ([], False, 6)
    calls = trace().tokens["calls"]
    assert 0.7 * estimate.calls <= calls <= estimate.most_calls
    assert trace(call=kgtrace.estimate).calls == 0


def test_the_summary_counts_each_target_and_label(trace):
    summary = trace(model="none", limit=200)
    traces = [written for written in kgtrace.read_traces("run") if written.target == "copd" and written.label]
    wrong = sum(not written.verdict for written in traces)
    expected = {"cases": len(traces), "kept": len(traces) - wrong, "not_kept": {"wrong-verdict": wrong}}
    assert summary.targets["copd"]["yes"].model_dump() == expected


def test_a_run_works_inside_a_notebooks_event_loop(trace):
    async def cell():
        return trace(model="none")

    assert asyncio.run(cell()).cases == 6


def test_unknown_keys_are_ignored_and_a_newer_format_is_refused(trace):
    trace(model="none", limit=1)
    fields = json.loads(TRACES.read_bytes())
    TRACES.write_text(json.dumps(fields | {"later": 1}) + "\n")
    assert kgtrace.read_traces("run")[0].patient_id == fields["patient_id"]
    TRACES.write_text(json.dumps(fields | {"format": 3}) + "\n")
    with pytest.raises(KgtraceError, match="newer kgtrace"):
        kgtrace.read_traces("run")

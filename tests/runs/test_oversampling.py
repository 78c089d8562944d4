import json

import pytest

import kgtrace
from kgtrace.runs.calibrating import usable, worth_of
from tests.support.command import run


@pytest.mark.parametrize("design", [{}, {"horizon": 730}])
def test_every_onset_is_kept_and_the_weights_give_back_the_cohorts_rate(synthetic_file, design):
    options = {"targets": "pneumonia", "new_onset": True, "split": "train"} | design
    kgtrace.trace(synthetic_file, None, "none", "all", **options)
    kgtrace.trace(synthetic_file, None, "none", "some", oversample=0.3, **options)
    every, some = kgtrace.read_traces("all"), kgtrace.read_traces("some")
    onsets = [trace for trace in some if trace.label]
    assert onsets == [trace for trace in every if trace.label]
    assert len(onsets) / len(some) == pytest.approx(0.3, abs=0.06)
    worths = [(traces, worth_of(usable(traces))) for traces in (every, some)]
    rates = [sum(worth[t.key] for t in traces if t.label) / sum(worth.values()) for traces, worth in worths]
    assert rates[1] == pytest.approx(rates[0], rel=0.2)
    scores = (json.loads(run("score", name, "--json").out) for name in ("all", "some"))
    whole, part = (found["predictions"]["new_onset"]["macro"]["brier"]["value"] for found in scores)
    assert part == pytest.approx(whole, rel=0.2)

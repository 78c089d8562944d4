"""From a checkpoint's log-odds on the unfiltered validation cases: its calibration and its scores."""

import math

import numpy as np
import polars as pl
from scipy.special import expit

from kgtrace.agents.student.card import Checkpoint
from kgtrace.errors import ModelError
from kgtrace.metrics.report import PREDICTIONS, evaluate
from kgtrace.metrics.scores import Floats
from kgtrace.runs.calibrating import fit_calibration
from kgtrace.training.examples import Examples

_SCORES = ("auroc", "aupr", "brier", "calibration_error")


def calibrate(examples: Examples, odds: Floats, step: int, probe: float) -> Checkpoint:
    if not np.isfinite(odds).all():
        raise ModelError("Training has diverged: the student's answers are not numbers. Lower --learning-rate.")
    traces = [answer.trace for answer in examples.validation]
    labels, worth = np.array([t.label for t in traces], float), np.array([a.worth for a in examples.validation])
    # Weighing Yes by w multiplies the learnt odds by w, so that much is undone.
    undone = {key: -math.log(weight) for key, weight in examples.yes_weights.items()}
    lines, calibrated = fit_calibration(traces, odds, worth, examples.base_rates, undone)
    rows = [
        (t.patient_id, t.target, t.label, p, False, t.already_has)
        for t, p in zip(traces, expit(calibrated), strict=True)
    ]
    found = evaluate(pl.DataFrame(rows, PREDICTIONS, orient="row").with_columns(worth=worth))
    loss = float(np.average(np.logaddexp(0, calibrated) - calibrated * labels, weights=worth))
    scores, new = (
        {name: kind.macro[name] for name in _SCORES if name in kind.macro}
        for kind in (found.all_cases, found.new_onset)
    )
    return Checkpoint(step=step, loss=loss, new_onset=new, scores=scores, probe=probe, **dict(lines))

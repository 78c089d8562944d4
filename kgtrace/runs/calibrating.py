"""Calibrates a language model's probabilities on validation cases: a student's as it trains, or an earlier run's."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit

from kgtrace.agents.calibration import Calibration, Line, log_odds
from kgtrace.errors import InputError
from kgtrace.evidence.sentences import listing
from kgtrace.files.progress import warn
from kgtrace.files.run_folder import RunInfo, iter_traces, read_info
from kgtrace.metrics.censoring import weights_apart
from kgtrace.metrics.disclosure import told
from kgtrace.metrics.scores import Floats, hides_too_many
from kgtrace.risk.calibration import HeldOut, calibration_line, choose_threshold
from kgtrace.risk.reference import fit_references, likeness
from kgtrace.schema import Trace

Worth = dict[tuple[str, str, str], float]
# All cases together are enough to move the line far. New onset or recurrence, and then one target, move it less.
_SHARED_SPREAD, _KIND_SPREAD, _OWN_SPREAD = 3.0, 1.0, 0.3
# A line holds only for probabilities that came about in the same way, and of the same event.
_SAME_SETTINGS = ("model", "protocol", "style", "score_only", "without_graph", "horizon", "min_gap")
_SAME_INPUTS = ("prompts", "risk model", "student", "weights")


def usable(traces: Iterable[Trace]) -> list[Trace]:
    """Those with a label or a follow-up. A target whose outcomes coarse codes often hide has none."""
    readable = [trace for trace in traces if trace.label_doubt != "unreadable"]
    positives = Counter(trace.target for trace in readable if trace.label)
    hidden = Counter(trace.target for trace in readable if trace.label_doubt)
    coarse = sorted(key for key in hidden if hides_too_many(positives[key], hidden[key]))
    if coarse:
        warn(f"Nothing is learnt of {', '.join(coarse)}: too many outcomes have a code that is too coarse.")
    known = (trace for trace in readable if trace.label is not None or trace.follow_up)
    return [trace for trace in known if not trace.undecided and trace.target not in coarse]


def worth_of(traces: Sequence[Trace]) -> Worth:
    """How many cases each stands for: those that over-sampling left out, and those that were lost."""
    worth = {trace.key: trace.weight or 1.0 for trace in traces}
    for key in {trace.target for trace in traces if trace.label is None}:
        own = [(trace, trace.follow_up) for trace in traces if trace.target == key and trace.follow_up]
        days, endings = np.array([end.days for _, end in own], float), np.array([end.ending for _, end in own])
        if "horizon" not in endings:
            raise InputError(f"No case of {key} was followed to the horizon. Trace more, or with a shorter --horizon.")
        had, sizes = np.array([t.already_has for t, _ in own]), np.array([worth[t.key] for t, _ in own])
        weights = weights_apart(days, endings == "lost", endings == "horizon", had, sizes=sizes)
        worth |= dict(zip((trace.key for trace, _ in own), weights.tolist(), strict=True))
    return worth


def base_rates(traces: Sequence[Trace], worth: Worth) -> dict[str, float | None]:
    """By target. None where it would show a small count."""
    rates = {}
    for key in dict.fromkeys(trace.target for trace in traces):
        own = [trace for trace in traces if trace.target == key]
        positives = [worth[trace.key] for trace in own if trace.label]
        rate = sum(positives) / sum(worth[trace.key] for trace in own)
        rates[key] = None if told(len(positives), [len(own)]) is None else rate
    return rates


def fit_calibration(
    traces: Sequence[Trace], odds: Floats, worth: Floats, rates: Mapping[str, float | None], undone: Mapping[str, float]
) -> tuple[Calibration, Floats]:
    """With the calibrated log-odds. A target's `undone` is added to its log-odds before anything is fitted."""
    labels, keys = np.array([trace.label for trace in traces], float), np.array([trace.target for trace in traces])
    had = np.array([trace.already_has for trace in traces])
    people = likeness(np.array([trace.age for trace in traces], float), [trace.sex for trace in traces])
    plain = odds + np.array([undone.get(key, 0) for key in keys])
    slope, shift = calibration_line(plain, labels, _SHARED_SPREAD, worth)
    shared = slope * plain + shift
    usual, calibrated = choose_threshold(expit(shared), labels, worth), shared.copy()
    lines: list[dict[str, Line]] = [{}, {}]
    for kind, of_kind in enumerate(lines):
        among = had == kind
        steeper, higher = calibration_line(shared[among], labels[among], _KIND_SPREAD, worth[among])
        calibrated[among] = steeper * shared[among] + higher
        common = choose_threshold(expit(calibrated[among]), labels[among], worth[among]) or usual
        for key, base_rate in rates.items():
            own = among & (keys == key)
            last_slope, last_shift = calibration_line(calibrated[own], labels[own], _OWN_SPREAD, worth[own])
            calibrated[own] = last_slope * calibrated[own] + last_shift
            cases = HeldOut(calibrated[:, None], labels[:, None], worth[:, None], had[:, None], np.zeros(len(had), int))
            weights = fit_references(people[own], cases.take(own))[kind, 0]
            of_kind[key] = Line(
                slope=last_slope * steeper * slope,
                shift=last_slope * (steeper * (slope * undone.get(key, 0) + shift) + higher) + last_shift,
                threshold=choose_threshold(expit(calibrated[own]), labels[own], worth[own]) or common,
                base_rate=base_rate,
                likeness=() if np.isnan(weights).any() else weights.tolist(),
            )
    return Calibration(calibration=lines[0], recurrence=lines[1], kinds=np.unique(had).tolist()), calibrated


def calibration_of(run: Path, wanted: RunInfo, targets: Sequence[str]) -> Calibration:
    """From the validation cases of a run that asked the same model in the same way."""
    traces, info = [trace for trace in iter_traces(run) if trace.split == "validation"], read_info(run)
    if info is None:
        raise InputError(f"{run} has no run.json. Give --calibration the folder that `kgtrace trace --out` wrote.")
    # With another split, its validation patients would be among this run's test patients.
    same = (*_SAME_SETTINGS, *(["split_seed"] if info.inputs.get("patients") == wanted.inputs["patients"] else ()))
    other = [f"--{n.replace('_', '-')}" for n in same if (info.settings.get(n) or 0) != (wanted.settings.get(n) or 0)]
    if other := other or [name for name in _SAME_INPUTS if info.inputs.get(name, "") != wanted.inputs[name]]:
        raise InputError(f"{run} differs from this run in its {listing(other)}, so its calibration would not hold.")
    known = usable(trace for trace in traces if trace.probability is not None)
    worth, labelled = worth_of(known), [trace for trace in known if trace.label is not None]
    if len({trace.label for trace in labelled}) < 2:
        raise InputError(
            f"{run} needs validation cases with the outcome and without it, and has {len(labelled):,} that are not of "
            "both kinds. Trace more with --split validation. --oversample 0.3 keeps that cheap."
        )
    rates = base_rates(labelled, worth)
    if lacking := [key for key in targets if key not in rates]:
        warn(f"{run} has no validation case of {listing(lacking)}, so those probabilities are not calibrated.")
    odds = np.array([log_odds(trace.probability or 0) for trace in labelled])
    return fit_calibration(labelled, odds, np.array([worth[trace.key] for trace in labelled]), rates, {})[0]

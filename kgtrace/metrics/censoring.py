"""Weights that let the cases whose outcome is known stand for those who were lost before theirs."""

import numpy as np

from kgtrace.metrics.scores import Flags, Floats


def censoring_weights(days: Floats, lost: Flags, rates: Floats | None = None, sizes: Floats | None = None) -> Floats:
    """One over the Kaplan-Meier chance of still being followed when the outcome came, and 0 for a lost case.

    The weighted share of events is then the Aalen-Johansen estimate. `rates` are relative rates of being lost.
    A case may stand for several from the start, as `sizes` say.
    """
    rates, sizes = (np.ones(len(days)) if given is None else given for given in (rates, sizes))
    times, places = np.unique(days, return_inverse=True)
    lost_then = np.bincount(places, lost * sizes, len(times))
    # Who has an outcome on a day cannot be lost on it too.
    count, total = (
        each.sum() - np.bincount(places, each, len(times)).cumsum() + np.bincount(places, each * lost, len(times))
        for each in (sizes, sizes * rates)
    )
    staying = (1 - lost_then / count.clip(1)).clip(1e-12)
    hazards = np.concatenate([[0], (-np.log(staying) * count / total.clip(1e-12)).cumsum()])
    weights: Floats = np.where(lost, 0, sizes * np.exp((hazards[places] * rates).clip(None, 30)))
    return weights


def weights_apart(
    days: Floats, lost: Flags, reached: Flags, had: Flags, rates: Floats | None = None, sizes: Floats | None = None
) -> Floats:
    """Of one target's cases, for new onset and recurrence apart. A kind that never `reached` the horizon borrows."""
    rates, sizes = (np.ones(len(days)) if given is None else given for given in (rates, sizes))
    weights = censoring_weights(days, lost, rates, sizes)
    for kind in (had, ~had):
        if reached[kind].any():
            weights[kind] = censoring_weights(days[kind], lost[kind], rates[kind], sizes[kind])
    return weights

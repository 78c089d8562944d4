"""From cases that a model was not trained on: a line that calibrates its log-odds, and a threshold for Yes."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from kgtrace.metrics.scores import Floats

FEWEST_FOR_F1 = 5


def calibration_line(odds: Floats, labels: Floats, spread: float) -> tuple[float, float]:
    """Platt's slope and shift. A prior of this `spread` holds them near 1 and 0 while cases are few."""
    known = ~np.isnan(labels)
    odds, labels = odds[known], labels[known]
    if not len(labels):
        return 1.0, 0.0
    centre = np.average(odds, weights=expit(odds) * expit(-odds) + 1e-12)

    def loss(change: Floats) -> tuple[float, Floats]:
        moved = odds + change[0] * (odds - centre) + change[1]
        errors = expit(moved) - labels
        value = (np.logaddexp(0, moved) - moved * labels).sum() + change @ change / (2 * spread**2)
        return value, np.array([errors @ (odds - centre), errors.sum()]) + change / spread**2

    # The slope stays positive, so that calibration changes no ranking.
    steeper, shift = minimize(loss, np.zeros(2), jac=True, bounds=[(-0.99, None), (None, None)]).x
    return 1 + steeper, shift - steeper * centre


def choose_threshold(risks: Floats, labels: Floats) -> float | None:
    """The one with the best F1. With very few positives, one that says Yes as often as they occur; with none, None."""
    known = ~np.isnan(labels)
    order = np.argsort(-risks[known])
    risks, found = risks[known][order], labels[known][order].cumsum()
    if not (len(found) and found[-1]):
        return None
    below = np.append(risks[1:], 0)
    cuts = np.flatnonzero(risks > below) if risks[0] > 0 else np.array([0])
    if found[-1] < FEWEST_FOR_F1:
        best = cuts[np.abs(cuts + 1 - found[-1]).argmin()]
    else:
        best = cuts[(found[cuts] / (cuts + 1 + found[-1])).argmax()]
    return float(risks[best] + below[best]) / 2

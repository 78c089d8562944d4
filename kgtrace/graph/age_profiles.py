"""Yearly rates by age, from no more than the number of cases and the mean and SD of their ages at diagnosis."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, softmax

from kgtrace.schema import Sex

Floats = NDArray[np.float64]
AGES = tuple(range(0, 100, 5))
# The relative number of people of each age: a rough curve for Spain in the 2010s, and no census.
_KNOTS = (0, 10, 20, 30, 37, 45, 55, 65, 75, 85, 90, 95, 100)
_PEOPLE: dict[Sex, tuple[int, ...]] = {
    "female": (105, 100, 95, 140, 170, 150, 125, 103, 80, 55, 29, 8, 1),
    "male": (115, 108, 102, 148, 190, 165, 127, 97, 64, 31, 12, 3, 1),
}
_YEARS = np.arange(101.0)
_NEWTON_STEPS = 12
_LENGTHS = np.array([1, 0.3, 0.1, 0.01, 0])
# Far from the mean age the curve falls further than any data could show.
_LEAST_RATE = 1e-6


def yearly_rates(sex: Sex, overall: Floats, mean: Floats, sd: Floats) -> Floats:
    """A row a disease, and a column for each of `AGES`. `overall` is its yearly rate over all ages.

    The log of the rate is a parabola in age: the one that gives the population's cases this mean and SD.
    """
    people = np.interp(_YEARS, _KNOTS, _PEOPLE[sex])
    people /= people.sum()
    spread = (_YEARS + 0.5 - np.clip(mean, 1, 99)[:, None]) / np.clip(sd, 1, 40)[:, None]
    # Both terms have the mean 0 among the cases, once the curve is right.
    terms = np.stack([spread, spread**2 - 1], axis=-1)
    logs = np.log(people) - spread**2 / 2
    for _ in range(_NEWTON_STEPS):
        cases = softmax(logs, axis=1)
        error = np.einsum("da,dat->dt", cases, terms)
        centred = terms - error[:, None]
        curvature = (cases[..., None] * centred).transpose(0, 2, 1) @ centred + 1e-6 * np.eye(2)
        step = (terms @ np.linalg.solve(curvature, error[..., None]))[..., 0]
        # A full step can overshoot, so each disease takes the length that lowers its convex loss most.
        trials = logs - _LENGTHS[:, None, None] * step
        logs = trials[logsumexp(trials, axis=2).argmin(axis=0), np.arange(len(logs))]
    cases = softmax(logs, axis=1)
    rates: Floats = np.clip(overall[:, None] * cases / people, _LEAST_RATE, 1)
    return rates[:, list(AGES)]

"""Finds the most probable weights: one logistic model for all targets, under the priors.

Besides the next visits, it reads which diseases go together within a patient, through the same weights.
Weights are scaled by their prior SD, so the penalty is L2.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.linalg import orth
from scipy.optimize import minimize
from scipy.sparse import diags_array
from threadpoolctl import threadpool_limits

from kgtrace.metrics.scores import Flags, Floats
from kgtrace.risk import priors
from kgtrace.risk.descriptions import TIES
from kgtrace.risk.histories import TERMS, Sparse
from kgtrace.risk.weights import NEW, Inputs, Weights, weighed_sum

# Enough for a small cohort to converge. In a large one, further steps move no held-out score.
_MOST_STEPS = 160
# It stops when a step raises the log of the posterior by less than this for each target.
_LEAST_GAIN = 1e-3
_SUREST = 700
_PARTS = np.array([1, priors.ONCE_CODED, priors.OWN_CODES])[:, None, None]
_NAMED = (*TERMS, *TIES, "comorbidity")


@dataclass(frozen=True)
class Vocabulary:
    """A row a code. The spreads of its codes' weights are multiplied by `narrowing`."""

    group_names: list[str]
    memberships: Sparse
    meanings: Floats
    ties: Floats
    own: Flags
    narrowing: float = 1


@dataclass(frozen=True)
class Examples:
    """A row a pair of visits. `comorbidity` sums the lifts of its codes, as mined from other patients."""

    inputs: Inputs
    comorbidity: Floats
    labels: Floats
    worth: Floats


@dataclass(frozen=True)
class Patients:
    """A row a patient, over the visits that the fit may see. `terms` is targets by patients by `priors.COMPANION`."""

    codes: Sparse
    terms: Floats
    labels: Floats


def solve(vocabulary: Vocabulary, examples: Examples, patients: Patients, over_time: bool) -> Weights:
    # Only the groups that have a member, and the directions that meanings take, can get a weight.
    used, basis = np.flatnonzero(abs(vocabulary.memberships).sum(axis=0)), _directions(vocabulary, examples)
    names, members = [vocabulary.group_names[group] for group in used], vocabulary.memberships[:, used]
    smaller = replace(vocabulary, group_names=names, memberships=members, meanings=vocabulary.meanings @ basis)
    problem = _Problem(smaller, examples, patients, over_time)
    scale = problem.scale()

    def scaled(point: Floats) -> tuple[float, Floats]:
        loss, gradient = problem.loss(point * scale)
        return loss, gradient * scale

    start = max(scaled(np.zeros(len(scale)))[0], 1)
    options: Any = {"maxiter": _MOST_STEPS, "ftol": _LEAST_GAIN * vocabulary.own.shape[1] / start, "maxcor": 5}
    # On matrices this small, numpy's and scipy's threads only get in each other's way.
    with threadpool_limits(1):
        found = minimize(scaled, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=options)
    weights = problem.weights(found.x * scale)
    groups = np.zeros((len(_PARTS), len(vocabulary.group_names), vocabulary.own.shape[1]))
    groups[:, used] = weights.groups
    return replace(weights, groups=groups, meanings=basis @ weights.meanings)


def _directions(vocabulary: Vocabulary, examples: Examples) -> Floats:
    """A basis of the meanings along which the examples are uncorrelated, so that each direction can be scaled alone."""
    if not vocabulary.meanings.any():
        return np.zeros((vocabulary.meanings.shape[1], 0))
    basis = orth(vocabulary.meanings.T, 1e-6)
    along = examples.inputs.exposure @ (vocabulary.meanings @ basis)
    turned: Floats = basis @ np.linalg.eigh(along.T @ along)[1]
    return turned


class _Problem:
    def __init__(self, vocabulary: Vocabulary, examples: Examples, patients: Patients, over_time: bool) -> None:
        named = priors.OVER_TIME if over_time else priors.PRIORS
        self._named = np.array([named[name] for name in _NAMED]).T
        tests = examples.inputs.measured.shape[1] // len(priors.TEST_SPREADS)
        self._test_spreads = np.tile(priors.TEST_SPREADS, tests)[:, None] / max(tests, 1) ** 0.25
        # A case that stands for lost ones adds no knowledge, so together they weigh as their effective number.
        worth = examples.worth * ~np.isnan(examples.labels)
        self._worth = worth * worth.sum(axis=0) / (worth**2).sum(axis=0).clip(1e-12)
        self._codes, self._examples, self._patients = vocabulary, examples, patients
        self._spreads = np.array([priors.GROUP_SPREADS[name.partition(":")[0]] for name in vocabulary.group_names])
        self._spreads *= vocabulary.narrowing
        self._meaning_spread = priors.MEANING_SPREAD * vocabulary.narrowing
        self._mined = examples.comorbidity * np.where(examples.inputs.had, priors.CARRIED_OVER, 1)
        self._beside = np.array(list(priors.COMPANION.values())).T
        self._companion = 0 if over_time else min(1, priors.COMPANION_PATIENTS / max(len(patients.labels), 1))
        # The last column or row of a block is the part that all targets share.
        columns = vocabulary.own.shape[1] + 1
        self._shapes = [
            (columns, len(_NAMED)),
            (3, len(self._spreads), columns),
            (3, vocabulary.meanings.shape[1], columns),
            (len(self._test_spreads), columns),
            (columns, len(priors.COMPANION)),
        ]

    def _blocks(self, point: Floats) -> list[Floats]:
        parts = np.split(point, np.cumsum([np.prod(shape) for shape in self._shapes])[:-1])
        return [part.reshape(shape) for part, shape in zip(parts, self._shapes, strict=True)]

    def weights(self, point: Floats) -> Weights:
        named, groups, meanings, tests, _ = self._blocks(point)
        named = _unscaled(named, *self._named)
        groups, meanings = ((b[..., :-1] + priors.ACROSS_TARGETS * b[..., -1:]) * _PARTS for b in (groups, meanings))
        groups, meanings = groups * self._spreads[:, None], meanings * self._meaning_spread
        tests = (tests[:, :-1] + priors.ACROSS_TARGETS * tests[:, -1:]) * self._test_spreads
        return Weights(named[:, : len(TERMS)], named[:, len(TERMS) : -1], named[:, -1], groups, meanings, tests)

    def loss(self, point: Floats) -> tuple[float, Floats]:
        codes, examples, patients, weights = self._codes, self._examples, self._patients, self.weights(point)
        table = weights.of_codes(codes.memberships, codes.meanings, codes.ties, codes.own, 0)
        odds, gradient = examples.inputs.with_gradient(weights, table)
        loss, errors = _log_loss(odds + self._mined * weights.comorbidity, examples.labels, self._worth)
        together = (
            weighed_sum(patients.terms, _unscaled(self._blocks(point)[-1], *self._beside)) + patients.codes @ table[NEW]
        )
        companion_loss, companion_errors = _log_loss(together, patients.labels, ~np.isnan(patients.labels))
        companion_errors *= self._companion

        (new, once_coded), of_tests = gradient(errors)
        new = new + patients.codes.T @ companion_errors
        tests = of_tests[0] + priors.TESTS_CARRIED_OVER * of_tests[1]
        pulls = [(new + priors.CARRIED_OVER * once_coded) * ~codes.own, once_coded * ~codes.own, once_coded * codes.own]
        named = np.column_stack(
            [
                _pull(examples.inputs.terms, errors),
                np.einsum("ctk,ct->tk", codes.ties, pulls[NEW]),
                (self._mined * errors).sum(axis=0),
            ]
        )
        shared = np.stack([np.column_stack([p, priors.ACROSS_TARGETS * p.sum(axis=1)]) for p in pulls]) * _PARTS
        gradients = [
            _scaled(named, *self._named[1:]),
            np.stack([codes.memberships.T @ part for part in shared]) * self._spreads[:, None],
            codes.meanings.T @ shared * self._meaning_spread,
            np.column_stack([tests, priors.ACROSS_TARGETS * tests.sum(axis=1)]) * self._test_spreads,
            _scaled(_pull(patients.terms, companion_errors), *self._beside[1:]),
        ]
        total = loss + self._companion * companion_loss + point @ point / 2
        return float(total), point + np.concatenate([gradient.ravel() for gradient in gradients])

    def scale(self) -> Floats:
        """Roughly one over the root of the curvature. Without it, a large cohort needs thousands of steps."""
        codes, examples, labels = self._codes, self._examples.inputs, self._examples.labels
        rates = np.nansum(labels, axis=0) / max(len(labels), 1)
        variances = rates * (1 - rates)
        ties = [examples.exposure @ (codes.ties[..., tie] * ~codes.own) for tie in range(len(TIES))]
        squares = [(examples.terms**2).sum(axis=1), *((tie**2).sum(axis=0) for tie in (*ties, self._mined))]
        named = np.column_stack(squares) * variances[:, None]
        members = examples.exposure @ codes.memberships @ diags_array(self._spreads)
        columns = np.append(variances, priors.ACROSS_TARGETS**2 * variances.sum())
        along = examples.exposure @ codes.meanings * self._meaning_spread
        groups, meanings, tests = (np.outer((x * x).sum(axis=0), columns) for x in (members, along, examples.measured))
        coded = examples.had.sum() / max(examples.had.size, 1)
        curvatures = [
            _scaled(named, *self._named[1:] ** 2),
            *(each * _PARTS**2 * np.array([1, coded, coded])[:, None, None] for each in (groups, meanings)),
            tests * self._test_spreads**2,
            _scaled((self._patients.terms**2).sum(axis=1) * variances[:, None], *self._beside[1:] ** 2)
            * self._companion,
        ]
        scale: Floats = (1 + np.concatenate([curvature.ravel() for curvature in curvatures])) ** -0.5
        return scale


def _unscaled(block: Floats, means: Floats, shared: Floats, own: Floats) -> Floats:
    """Targets by terms, from a row for each target and one that they share."""
    weights: Floats = means + block[-1] * shared + block[:-1] * own
    return weights


def _scaled(pulls: Floats, shared: Floats, own: Floats) -> Floats:
    """The gradient of `_unscaled`."""
    return np.vstack([pulls * own, pulls.sum(axis=0) * shared])


def _log_loss(odds: Floats, labels: Floats, worth: Floats | Flags) -> tuple[float, Floats]:
    """And its gradient. A label that is not known must have no worth."""
    labels, ratios = np.nan_to_num(labels), np.exp(np.minimum(odds, _SUREST))
    return float(np.vdot(worth, np.log1p(ratios) - odds * labels)), worth * (ratios / (1 + ratios) - labels)


def _pull(terms: Floats, errors: Floats) -> Floats:
    """The gradient of `weighed_sum`."""
    pull: Floats = (np.ascontiguousarray(errors.T)[:, None] @ terms)[:, 0]
    return pull

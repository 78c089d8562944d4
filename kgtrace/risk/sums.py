"""Adds up a record's many small parts so that their number alone cannot drive a risk to an extreme.

The parts that raise the odds are one sum, and those that lower them another. Each is cut to `MOST` times its typical
part, which is the mean of the parts weighed by their own size. So a few strong parts count in full, and hundreds
of weak ones count as `MOST` would. Diagnoses, treatments and measurements are summed apart,
so that none drowns another. Where one illness is split among spellings, `wholes` has its whole size for each of them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from kgtrace.metrics.scores import Flags, Floats

MOST = 12


def bounded(parts: Floats, apart: Flags | bool = False, wholes: Floats | None = None) -> Floats:
    """One record's parts, each as it counts in the sum. Those marked are summed `apart`."""
    counted, squares = parts.copy(), parts * (parts if wholes is None else wholes)
    for side in (signed & (np.asarray(apart) == kind) for signed in (parts > 0, parts < 0) for kind in (False, True)):
        if side.any():
            counted[side] *= min(1, MOST * squares[side].sum() / parts[side].sum() ** 2)
    return counted


class Sums:
    """For records by terms, the sums of their `bounded` parts under any weights, which are terms by columns."""

    def __init__(self, terms: Any, is_bounded: bool = True, wholes: Any = None) -> None:
        terms = csr_array(terms, copy=True)
        terms.eliminate_zeros()
        is_long = (np.diff(terms.indptr) > MOST) & is_bounded
        self._long, self._short = np.flatnonzero(is_long), csr_array(terms.multiply(~is_long[:, None]))
        self._short.eliminate_zeros()
        long = terms[self._long]
        # A negative term is a positive one with the opposite weight.
        self._is_signed = bool((long.data < 0).any())
        self._sizes = csr_array(hstack([long.maximum(0), (-long).maximum(0)])) if self._is_signed else long
        self._squares = self._sizes * (self._sizes if wholes is None else csr_array(wholes)[self._long])

    def __call__(self, weights: Floats) -> Floats:
        return self.with_gradient(weights)[0]

    def with_gradient(self, weights: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        """Also the function from a gradient by the sums to that by the weights."""
        totals: Floats = self._short @ weights
        if not len(self._long):
            return totals, lambda errors: self._short.T @ errors
        signed = np.vstack([weights, -weights]) if self._is_signed else weights
        sides = np.hstack([signed.clip(0), (-signed).clip(0)])
        plain, squares = (self._sizes @ sides).clip(1e-150), self._squares @ sides**2
        is_cut = MOST * squares < plain**2 * (plain > 1e-100)
        rising, falling = np.hsplit(np.where(is_cut, MOST * squares / plain, plain), 2)
        totals[self._long] = rising - falling

        def gradient(errors: Floats) -> Floats:
            both = np.tile(errors[self._long], 2)
            pulls = self._sizes.T @ (both * np.where(is_cut, -MOST * squares / plain**2, 1))
            pulls += 2 * sides * (self._squares.T @ (both * is_cut * MOST / plain))
            pull: Floats = np.where(signed >= 0, *np.hsplit(pulls, 2))
            pull = np.subtract(*np.vsplit(pull, 2)) if self._is_signed else pull
            pull += self._short.T @ errors
            return pull

        return totals, gradient

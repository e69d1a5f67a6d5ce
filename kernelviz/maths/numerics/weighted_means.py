"""Means of the targets weighted by kernel values, also where all of those underflow."""

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.base import row_chunks
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.precision import check_places
from kernelviz.maths.numerics.sums import estimate
from kernelviz.maths.numerics.wide import FLOOR, Wide

ACCURACY = 1e-9  # of an estimated mean, as a share of the targets' range


def require_weights(kernel: Kernel, X: Floats) -> None:
    """Checked around the points and opposite them, where a kernel of dot products turns."""
    P = check_places(X)
    with np.errstate(all="ignore"):
        k = kernel.values(np.vstack([P, -P, -100 * P]), X)
    if np.any(k.mantissa < 0):
        raise InputError(
            f"{kernel} takes negative values, so it cannot weight a mean: "
            "choose a kernel that never does, such as rbf."
        )
    kernel.require_finite(own := kernel.diag(X))
    if not own.all() and np.isnan(weighted_means(kernel, X[own == 0], X, own)).any():
        raise InputError(f"At one of the points, {kernel} gives no point any weight.")


def shares(kernel: Kernel, P: Floats, X: Floats) -> Floats:
    """(n, N): k(x, xₙ) / Σₘ k(x, xₘ)."""
    weights = np.empty((len(P), len(X)))
    with np.errstate(all="ignore"):
        for rows in row_chunks(len(P), X):
            K = _magnified(kernel.values(P[rows], X))
            weights[rows] = K / K.sum(axis=1, keepdims=True)
    weights[weights < 1e10 * np.exp(FLOOR)] = 0  # these were raised to the floor
    return weights


def weighted_means(kernel: Kernel, P: Floats, X: Floats, t: Floats) -> Floats:
    middle, terms = _centred(t)
    sums: Floats = np.empty((2, len(P)))
    remaining = np.arange(len(P))
    if found := estimate(Expansion.of(kernel, X, terms), P):
        sums = found.scores
        remaining = np.flatnonzero(~(ACCURACY * sums[1] > found.error))
    with np.errstate(all="ignore"):
        for some in row_chunks(len(remaining), X):
            rows = remaining[some]
            sums[:, rows] = (_magnified(kernel.values(P[rows], X)) @ terms).T
        return np.asarray(middle + np.ptp(t) * sums[0] / sums[1])


def means_of_others(kernel: Kernel, X: Floats, t: Floats) -> Floats:
    """At each point, with that point left out."""
    middle, terms = _centred(t)
    sums = np.empty((2, len(X)))
    with np.errstate(all="ignore"):
        for rows in row_chunks(len(X), X):
            own = np.arange(rows.stop - rows.start)
            others = kernel.values(X[rows], X).without((own, own + rows.start))
            sums[:, rows] = (_magnified(others) @ terms).T
        means = middle + np.ptp(t) * sums[0] / sums[1]
    if np.isnan(means).any():
        raise InputError(f"With {kernel}, a point that is left out has no other within reach.")
    return np.asarray(means)


def _centred(t: Floats) -> tuple[float, Floats]:
    """The targets' middle, and the terms (N, 2) of the numerator and denominator, all about 1."""
    middle = float(t.min() + t.max()) / 2
    return middle, np.column_stack([(t - middle) / (np.ptp(t) or 1), np.ones(len(t))])


def _magnified(k: Wide) -> Floats:
    """Each row times a factor that keeps it from underflow; NaN for a negative value."""
    K = k.plain() if np.ndim(k.exponent) == 0 else k.over(k.order().max(axis=1, keepdims=True))
    return np.where(K < 0, np.nan, K) if np.any(k.mantissa < 0) else K

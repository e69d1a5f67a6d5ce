"""A Gram matrix as a product of thin factors."""

from collections.abc import Iterator
from math import inf, log

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel

FEWEST_POINTS = 700  # below this the whole matrix is quicker
MAX_RANK = 4000
BLOCK = 64  # pivots that are taken at a time
ACCURACY = 2e-14  # of each entry, relative to the largest


def low_rank_factor(kernel: Kernel, X: Floats, most: float = inf) -> Floats | None:
    """L (N, r) with K = LLᵀ to 13 digits, by pivoted Cholesky; None if r would not be small.

    A smooth kernel on few coordinates has a rank of a few hundred, however many points there are.
    """
    most = int(min(len(X) // 3, MAX_RANK, most))
    if len(X) < FEWEST_POINTS or not (kernel.is_mercer and kernel.is_smooth):
        return None
    own = kernel.diag(X)
    L: Floats = np.zeros((len(X), 1))
    for L, residual in _growing_factor(kernel, X, most):
        if residual.max() <= ACCURACY * own.max():
            break
        is_foreseeable = kernel.feature_count(X.shape[1]) > most  # a finite φ ends all at once
        if L.shape[1] > most or (is_foreseeable and _least_rank(L, residual, own, X) > most):
            return None
    return L


def _least_rank(L: Floats, residual: Floats, own: Floats, X: Floats) -> float:
    """As far as these pivots tell. In d columns the rank grows as the digits to the power d/2."""
    gained = -log(np.clip(residual.sum() / own.sum(), ACCURACY, 1 - 1e-9))
    doubt = 1.2 + 3 / (2 + gained)  # the first pivots foretell up to twice too much
    return float(L.shape[1] * (-log(ACCURACY) / gained) ** min(X.shape[1] / 2, 1) / doubt)


def rough_factor(kernel: Kernel, X: Floats, rank: int) -> tuple[Floats, Floats]:
    """L of about this rank with K ≈ LLᵀ, and what that leaves of the diagonal of K."""
    *_, (L, residual) = (np.zeros((len(X), 1)), kernel.diag(X)), *_growing_factor(kernel, X, rank)
    return L, np.maximum(residual, 0)


def _growing_factor(kernel: Kernel, X: Floats, most: int) -> Iterator[tuple[Floats, Floats]]:
    """L and what it leaves of K's diagonal, after each block of pivots."""
    residual = kernel.diag(X)
    tolerance = ACCURACY * residual.max()
    rows = np.empty((most + BLOCK, len(X)))  # pages are claimed only as they are written
    rank = 0
    random = np.random.default_rng(0)
    while residual.max() > tolerance and rank <= most:
        # Candidates are drawn by what is left of them, so that one block spreads over the data.
        priority = residual * random.random(len(X)) ** 2
        priority[residual.argmax()] = np.inf
        candidates = np.argpartition(priority, -4 * BLOCK)[-4 * BLOCK :]
        known = rows[:rank, candidates]
        schur = kernel.gram(X[candidates]) - known.T @ known
        chosen, triangle = _pivots(schur, float(max(tolerance / 2, residual.max() / 100)))
        residual[candidates] = schur.diagonal()
        if not chosen:
            continue
        new = kernel.gram(X[candidates[chosen]], X) - known[:, chosen].T @ rows[:rank]
        new = np.linalg.inv(triangle) @ new
        rows[rank : rank + len(chosen)] = new
        residual -= np.einsum("rn,rn->n", new, new)
        residual[candidates[chosen]] = 0
        rank += len(chosen)
        yield rows[:rank].T, residual


def _pivots(A: Floats, smallest: float) -> tuple[list[int], Floats]:
    """Greedy Cholesky pivots of A that exceed `smallest`, and their triangular factor."""
    factor = np.zeros((BLOCK, len(A)))
    residual = A.diagonal().copy()
    chosen: list[int] = []
    while len(chosen) < BLOCK and residual[pivot := int(residual.argmax())] > smallest:
        done = factor[: len(chosen)]
        factor[len(chosen)] = row = (A[pivot] - done[:, pivot] @ done) / np.sqrt(residual[pivot])
        residual -= row**2
        residual[pivot] = 0
        chosen.append(pivot)
    return chosen, factor[: len(chosen), chosen].T

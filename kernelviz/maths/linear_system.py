"""Solving with K + λI, whatever the size and rank of the Gram matrix K."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import EPSILON, Floats
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.kernels import Kernel

DENSE_LIMIT = 8000  # points; the matrix then takes 512 MB
LOW_RANK_FROM = 700
MAX_RANK = 3000
BLOCK = 64


@dataclass(frozen=True)
class System:
    solve: Callable[[Floats], Floats]  # B ↦ (K + λI)⁻¹B, by least squares if that is singular
    log_determinant: float  # NaN unless K + λI is positive definite


def regularised(kernel: Kernel, X: Floats, lam: float) -> System:
    # Below this, λ is lost in the rounding of K and dividing by it would only amplify noise.
    lam_counts = lam > 1e-13 * np.abs(kernel.diag(X)).sum()
    L = low_rank_factor(kernel, X) if len(X) >= LOW_RANK_FROM else None
    if L is not None and lam_counts:
        return _woodbury(L, lam)
    if L is not None:
        U, singular_values, _ = np.linalg.svd(L, full_matrices=False)
        return _spectral(U, singular_values**2 + lam)
    K = dense_gram(kernel, X)
    K[np.diag_indices(len(X))] += lam
    if not kernel.is_mercer and not is_symmetric(K):
        inverse = np.linalg.pinv(K)
        return System(lambda B: inverse @ B, np.nan)
    if lam_counts:
        try:
            return _cholesky(K)
        except np.linalg.LinAlgError:  # a kernel such as sigmoid has negative eigenvalues
            checkpoint()
    eigenvalues, U = np.linalg.eigh(K)
    return _spectral(U, eigenvalues)


def dense_gram(kernel: Kernel, X: Floats) -> Floats:
    if len(X) > DENSE_LIMIT:
        raise InputError(
            f"With {kernel} this method needs the whole Gram matrix, so it takes at most "
            f"{DENSE_LIMIT:,} points, not {len(X):,}: use a wider rbf, the centroid, or a sample."
        )
    return kernel.gram(X)


def is_symmetric(K: Floats) -> bool:
    return bool(np.abs(K - K.T).max() <= 1e-10 * np.abs(K).max())


def low_rank_factor(kernel: Kernel, X: Floats) -> Floats | None:
    """L (N, r) with K = LLᵀ to 13 digits, by pivoted Cholesky; None if r would not be small.

    A smooth kernel on few coordinates has a rank of a few hundred, however many points there are.
    """
    most = min(len(X) // 2, MAX_RANK)
    width = float(np.ptp(X, axis=0).max()) or 1.0
    if not kernel.is_mercer or kernel.nodes(width) == np.inf or most < 4 * BLOCK:
        return None
    residual = kernel.diag(X)
    tolerance = 2e-14 * residual.max()
    rows, rank = np.empty((most + BLOCK, len(X))), 0  # pages are claimed only as they are written
    random = np.random.default_rng(0)
    while residual.max() > tolerance:
        if rank > most:
            return None
        # Candidates are drawn by what is left of them, so that one block spreads over the data.
        priority = residual * random.random(len(X)) ** 2
        priority[residual.argmax()] = np.inf
        candidates = np.argpartition(priority, -4 * BLOCK)[-4 * BLOCK :]
        known = rows[:rank, candidates]
        schur = kernel.gram(X[candidates]) - known.T @ known
        chosen, triangle = _pivots(schur, max(tolerance / 2, residual.max() / 100))
        residual[candidates] = schur.diagonal()
        if not chosen:
            continue
        new = kernel.gram(X[candidates[chosen]], X) - known[:, chosen].T @ rows[:rank]
        new = np.linalg.inv(triangle) @ new
        rows[rank : rank + len(chosen)] = new
        residual -= np.einsum("rn,rn->n", new, new)
        residual[candidates[chosen]] = 0
        rank += len(chosen)
    return rows[:rank].T if rank else np.zeros((len(X), 1))


def _pivots(A: Floats, smallest: float) -> tuple[list[int], Floats]:
    """Greedy Cholesky pivots of A that exceed `smallest`, and their triangular factor."""
    factor, left = np.zeros((BLOCK, len(A))), A.diagonal().copy()
    chosen: list[int] = []
    while len(chosen) < BLOCK and left[pivot := int(left.argmax())] > smallest:
        done = factor[: len(chosen)]
        factor[len(chosen)] = row = (A[pivot] - done[:, pivot] @ done) / np.sqrt(left[pivot])
        left -= row**2
        left[pivot] = 0
        chosen.append(pivot)
    return chosen, factor[: len(chosen), chosen].T


def _cholesky(A: Floats) -> System:
    from scipy.linalg import cho_solve

    lower = np.linalg.cholesky(A)  # numpy's, unlike scipy's, lets other threads run meanwhile
    return System(
        lambda B: np.asarray(cho_solve((lower.T, False), B, check_finite=False)),
        float(2 * np.log(lower.diagonal()).sum()),
    )


def _woodbury(L: Floats, lam: float) -> System:
    """(LLᵀ + λI)⁻¹ = (I − L (LᵀL + λI)⁻¹ Lᵀ) / λ."""
    count, rank = L.shape
    small = _cholesky(L.T @ L + lam * np.eye(rank))

    def once(B: Floats) -> Floats:
        return (B - L @ small.solve(L.T @ B)) / lam

    def solve(B: Floats) -> Floats:
        A = once(B)
        return A + once(B - L @ (L.T @ A) - lam * A)  # recovers what the subtraction lost

    return System(solve, small.log_determinant + (count - rank) * float(np.log(lam)))


def _spectral(U: Floats, eigenvalues: Floats) -> System:
    kept = np.abs(eigenvalues) > 4 * len(U) * EPSILON * np.abs(eigenvalues).max()
    basis, scaled = U[:, kept], U[:, kept] / eigenvalues[kept]
    definite = kept.sum() == len(U) and eigenvalues.min() > 0
    log_determinant = float(np.log(eigenvalues).sum()) if definite else np.nan
    return System(lambda B: scaled @ (basis.T @ B), log_determinant)

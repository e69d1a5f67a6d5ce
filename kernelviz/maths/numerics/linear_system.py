"""Solving with K + λI, whatever the size and rank of the Gram matrix K."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import EPSILON, Floats
from kernelviz.maths.interrupt import checkpoint, chunks
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.low_rank import low_rank_factor

DENSE_LIMIT = 8000  # points; the matrix then takes 512 MB
PANEL = 128


@dataclass(frozen=True)
class System:
    solve: Callable[[Floats], Floats]  # B ↦ (K + λI)⁻¹B, by least squares if that is singular
    log_determinant: float  # NaN unless K + λI is positive definite


def regularised(kernel: Kernel, X: Floats, lam: float) -> System:
    # Below this, λ is lost in the rounding of K and dividing by it would only amplify noise.
    lam_counts = lam > 1e-13 * np.abs(kernel.diag(X)).sum()
    L = low_rank_factor(kernel, X)
    if L is not None and lam_counts:
        return _woodbury(L, lam)
    if L is not None:
        U, singular_values, _ = np.linalg.svd(L, full_matrices=False)
        return _spectral(U, singular_values**2 + lam)
    if kernel.is_mercer and lam_counts:
        with suppress(np.linalg.LinAlgError):
            return _cholesky(lambda rows: kernel.gram(X[rows], X[: rows.stop]), len(X), lam)
    K = dense_gram(kernel, X)
    symmetric = kernel.is_mercer or is_symmetric(K)
    if symmetric and lam_counts:
        with suppress(np.linalg.LinAlgError):  # a kernel such as sigmoid has negative eigenvalues
            return _cholesky(lambda rows: K[rows, : rows.stop].copy(), len(X), lam)
    K[np.diag_indices(len(X))] += lam
    if lam_counts and (system := _lu(K)):
        return system
    if not symmetric:
        inverse = np.linalg.pinv(K)
        return System(lambda B: inverse @ B, np.nan)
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


def _cholesky(lower_rows: Callable[[slice], Floats], count: int, lam: float) -> System:
    """A + λI = LLᵀ, a few rows at a time: that can be interrupted, and stores only a triangle.

    `lower_rows` gives those rows of A, up to their last diagonal entry.
    """
    panels: list[tuple[slice, Floats, Floats]] = []  # rows of L, left of the diagonal and on it
    for rows in chunks(count, 1, numbers=PANEL):
        A = lower_rows(rows)
        for done, left, triangle in panels:
            checkpoint()
            A[:, done] = np.linalg.solve(triangle, A[:, done].T - left @ A[:, : done.start].T).T
        left = A[:, : rows.start]
        panels.append(
            (rows, left, np.linalg.cholesky(A[:, rows] + lam * np.eye(len(A)) - left @ left.T))
        )

    def solve(B: Floats) -> Floats:
        Z = np.array(B, dtype=float)
        for rows, left, triangle in panels:
            Z[rows] = np.linalg.solve(triangle, Z[rows] - left @ Z[: rows.start])
        for rows, left, triangle in reversed(panels):
            Z[rows] = np.linalg.solve(triangle.T, Z[rows])
            Z[: rows.start] -= left.T @ Z[rows]
        return Z

    return System(
        solve, sum(2 * float(np.log(triangle.diagonal()).sum()) for *_, triangle in panels)
    )


def _lu(A: Floats) -> System | None:
    """None if A is singular."""
    from scipy.linalg.lapack import dgetrf, dgetrs

    factors, order, _ = dgetrf(A)
    pivots = np.abs(factors.diagonal())
    if pivots.min() <= len(A) * EPSILON * pivots.max():
        return None
    return System(lambda B: np.asarray(dgetrs(factors, order, B)[0]), np.nan)


def _woodbury(L: Floats, lam: float) -> System:
    """(LLᵀ + λI)⁻¹ = (I − L (LᵀL + λI)⁻¹ Lᵀ) / λ."""
    count, rank = L.shape
    small = _cholesky(lambda rows: L[:, rows].T @ L[:, : rows.stop], rank, lam)

    def once(B: Floats) -> Floats:
        return np.asarray((B - L @ small.solve(L.T @ B)) / lam)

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

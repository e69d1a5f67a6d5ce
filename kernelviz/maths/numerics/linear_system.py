"""Solving with K + Λ, for a Gram matrix K of any size and a diagonal Λ."""

from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import EPSILON, Floats
from kernelviz.maths.interrupt import checkpoint, chunks
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.low_rank import ACCURACY, low_rank_factor

DENSE_LIMIT = 8000  # points; the matrix then takes 512 MB
PANEL = 128  # rows that are factored at a time


class System(Protocol):
    log_determinant: float  # NaN unless the matrix is positive definite
    accuracy: float  # of the entries of K as the factors hold them, relative to the largest

    def solve(self, B: Floats) -> Floats:
        """(K + Λ)⁻¹B, for B of shape (N, S)."""


def regularised(kernel: Kernel, X: Floats, diagonal: Floats) -> System | None:
    """K + Λ factored, or None if it is singular as far as double precision can tell."""
    if kernel.is_mercer:
        outweighs_low_rank = diagonal.min() > 1000 * ACCURACY * kernel.diag(X).max()
        with suppress(np.linalg.LinAlgError):
            if outweighs_low_rank and (L := low_rank_factor(kernel, X)) is not None:
                return Woodbury(L, diagonal)
            return Cholesky(lambda rows: kernel.gram(X[rows], X[: rows.stop]), diagonal)
        return None
    K = dense_gram(kernel, X)
    with suppress(np.linalg.LinAlgError):  # a kernel such as sigmoid has negative eigenvalues
        if is_symmetric(K):
            return Cholesky(lambda rows: K[rows, : rows.stop].copy(), diagonal)
    K[np.diag_indices(len(X))] += diagonal
    with suppress(np.linalg.LinAlgError):
        return LU(K)
    return None


def dense_gram(kernel: Kernel, X: Floats) -> Floats:
    if len(X) > DENSE_LIMIT:
        raise InputError(
            f"With {kernel} this method needs the whole Gram matrix, so it takes at most "
            f"{DENSE_LIMIT:,} points, not {len(X):,}: use a wider rbf, the centroid, or a sample."
        )
    return kernel.gram(X)


def is_symmetric(K: Floats) -> bool:
    return bool(np.abs(K - K.T).max() <= 1e-10 * np.abs(K).max())


class Cholesky:
    """A + Λ = LLᵀ, a few rows at a time: that can be interrupted, and stores only a triangle."""

    accuracy = EPSILON

    def __init__(self, lower_rows: Callable[[slice], Floats], diagonal: Floats) -> None:
        """`lower_rows` gives those rows of A, up to their last diagonal entry."""
        # Each panel holds some rows of L: their part left of the diagonal, and their triangle.
        self._panels: list[tuple[slice, Floats, Floats]] = []
        self.log_determinant = 0.0
        for rows in chunks(len(diagonal), 1, numbers=PANEL):
            A = lower_rows(rows)
            for done, left, triangle in self._panels:
                checkpoint()
                A[:, done] = np.linalg.solve(triangle, A[:, done].T - left @ A[:, : done.start].T).T
            left = A[:, : rows.start]
            triangle = np.linalg.cholesky(A[:, rows] + np.diag(diagonal[rows]) - left @ left.T)
            self._panels.append((rows, left, triangle))
            self.log_determinant += 2 * float(np.log(triangle.diagonal()).sum())

    def forward(self, B: Floats) -> Floats:
        """L⁻¹B."""
        Z = np.array(B, dtype=float)
        for rows, left, triangle in self._panels:
            checkpoint()
            Z[rows] = np.linalg.solve(triangle, Z[rows] - left @ Z[: rows.start])
        return Z

    def solve(self, B: Floats) -> Floats:
        Z = self.forward(B)
        for rows, left, triangle in reversed(self._panels):
            Z[rows] = np.linalg.solve(triangle.T, Z[rows])
            Z[: rows.start] -= left.T @ Z[rows]
        return Z


class LU:
    accuracy = EPSILON
    log_determinant = np.nan

    def __init__(self, A: Floats) -> None:
        from scipy.linalg.lapack import dgetrf

        self._factors, self._order, _ = dgetrf(A)
        pivots = np.abs(self._factors.diagonal())
        if pivots.min() <= len(A) * EPSILON * pivots.max():
            raise np.linalg.LinAlgError

    def solve(self, B: Floats) -> Floats:
        from scipy.linalg.lapack import dgetrs

        return np.asarray(dgetrs(self._factors, self._order, B)[0])


class Woodbury:
    """K = LLᵀ with few columns. For F = Λ^−½ L, (FFᵀ + I)⁻¹ = I − F (FᵀF + I)⁻¹ Fᵀ."""

    accuracy = ACCURACY

    def __init__(self, L: Floats, diagonal: Floats) -> None:
        self._root = np.sqrt(diagonal)[:, None]
        self._F = F = np.divide(L, self._root, out=L)
        self._small = Cholesky(lambda rows: F[:, rows].T @ F[:, : rows.stop], np.ones(F.shape[1]))
        self.log_determinant = self._small.log_determinant + float(np.log(diagonal).sum())

    def solve(self, B: Floats) -> Floats:
        F = self._F
        B = B / self._root
        Z = self._once(B)
        Z += self._once(B - F @ (F.T @ Z) - Z)  # recovers what the subtraction lost
        return Z / self._root

    def _once(self, B: Floats) -> Floats:
        return np.asarray(B - self._F @ self._small.solve(self._F.T @ B))

"""Solving with K + Λ, for a Gram matrix K of any size and a diagonal Λ."""

from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import EPSILON, Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.band import Band
from kernelviz.maths.numerics.blocks import WORTH_THREADS, sides
from kernelviz.maths.numerics.cholesky import Cholesky, Triangle
from kernelviz.maths.numerics.conjugate_gradients import conjugate_gradients
from kernelviz.maths.numerics.low_rank import ACCURACY, FEWEST_POINTS, low_rank_factor, rough_factor
from kernelviz.maths.parallel import in_parallel

DENSE_LIMIT = 8000  # points; the matrix then takes 512 MB
FLOPS_PER_ENTRY = 40  # of a factorisation, that take as long as one entry of a product with K
FEWEST_STEPS = 25  # of conjugate gradients; if factoring takes no longer, they are not tried
ROWS_PER_RANK = 16  # a guide of this rank costs a few hundredths of the factorisation
USUAL_STEPS = 45  # what conjugate gradients typically cost, with their guide
GUIDE_ERROR = 0.3  # about what narrowing its band takes from a row of a guide, as a share of Λ


class System(Protocol):
    log_determinant: float  # NaN unless the matrix is positive definite
    accuracy: float  # of the entries of K as the factors hold them, relative to the largest

    def solve(self, B: Floats) -> Floats:
        """(K + Λ)⁻¹B, for B of shape (N, S)."""


def regularised(kernel: Kernel, X: Floats, diagonal: Floats) -> System | None:
    """K + Λ factored, or None if it is singular as far as double precision can tell."""
    if kernel.is_mercer:
        band = Band.of(kernel, X, diagonal)
        with suppress(np.linalg.LinAlgError):
            low_rank = _in_low_rank(kernel, X, diagonal, band.flops) if band.may_round else None
            return low_rank or Cholesky(band.triangle(), diagonal, band.order)
        return None
    K = dense_gram(kernel, X)
    with suppress(np.linalg.LinAlgError):  # a kernel such as sigmoid has negative eigenvalues
        if is_symmetric(K):
            return Cholesky(Triangle.of(K), diagonal)
    K[np.diag_indices(len(X))] += diagonal
    with suppress(np.linalg.LinAlgError):
        return LU(K)
    return None


def solved_once(kernel: Kernel, X: Floats, diagonal: Floats, B: Floats) -> Floats:
    """(K + Λ)⁻¹B, for a matrix that is known to be positive definite and well conditioned.

    With no factors to keep, a few products with K are often enough.
    """
    band = Band.of(kernel, X, diagonal)
    if band.may_round and (low_rank := _in_low_rank(kernel, X, diagonal, _iterating(band))):
        return low_rank.solve(B)
    K = band.triangle()
    affordable = int(band.flops / (FLOPS_PER_ENTRY * band.heights.sum() * B.shape[1] ** 0.5))
    if affordable >= FEWEST_STEPS:
        ordered = diagonal[band.order, None]
        guide = _guide(band, K, ordered[:, 0])
        found = conjugate_gradients(lambda V: K @ V + ordered * V, guide, B[band.order], affordable)
        if found is not None:
            return found[np.argsort(band.order)]
    return Cholesky(K, diagonal, band.order).solve(B)


def _iterating(band: Band) -> float:
    """The flops that take about as long as conjugate gradients, or else half the factorisation."""
    return min(float(USUAL_STEPS * FLOPS_PER_ENTRY * band.heights.sum()), band.flops / 2)


def _in_low_rank(kernel: Kernel, X: Floats, diagonal: Floats, flops: float) -> "Woodbury | None":
    """None if that takes more than so many flops."""
    L = low_rank_factor(kernel, X, most=np.sqrt(flops / (3 * len(X))))
    return None if L is None else Woodbury(L, diagonal)


def _guide(band: Band, K: Triangle, diagonal: Floats) -> Callable[[Floats], Floats]:
    """A rough solver: by a narrower band if the kernel is narrow, and otherwise by a low rank."""
    if band.down_to(GUIDE_ERROR).flops < _iterating(band):
        largest_row = np.abs(K @ np.ones((len(diagonal), 1))).max()
        narrower = band.down_to(GUIDE_ERROR * diagonal.min() / largest_row)
        if narrower.flops < _iterating(band):
            with suppress(np.linalg.LinAlgError):
                return Cholesky(K.trimmed(narrower.ends), diagonal).solve
    L, residual = rough_factor(band.kernel, band.X, band.heights.max() // ROWS_PER_RANK)
    return Woodbury(L, diagonal + residual).roughly_solve


def dense_gram(kernel: Kernel, X: Floats) -> Floats:
    if len(X) > DENSE_LIMIT:
        raise InputError(
            f"With {kernel} this method needs the whole Gram matrix, so it takes at most "
            f"{DENSE_LIMIT:,} points, not {len(X):,}: use a wider rbf, the centroid, or a sample."
        )
    if not kernel.is_mercer or len(X) < FEWEST_POINTS:
        return kernel.gram(X)
    K = np.empty((len(X), len(X)))

    def fill(rows: slice) -> None:
        """Each block from the diagonal on, and its mirror image."""
        for columns in sides(len(X), rows.start):
            K[rows, columns] = block = kernel.gram(X[rows], X[columns])
            K[columns, rows] = block.T

    list(in_parallel(fill, sides(len(X)), K.size > WORTH_THREADS))
    return K


def is_symmetric(K: Floats) -> bool:
    return bool(np.abs(K - K.T).max() <= 1e-10 * np.abs(K).max())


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
        rank = F.shape[1]
        products = Triangle(lambda rows, columns: F[:, rows].T @ F[:, columns], np.full(rank, rank))
        self._small = Cholesky(products, np.ones(rank))
        self.log_determinant = self._small.log_determinant + float(np.log(diagonal).sum())

    def solve(self, B: Floats) -> Floats:
        F = self._F
        B = B / self._root
        Z = self._once(B)
        Z += self._once(B - F @ (F.T @ Z) - Z)  # recovers what the subtraction lost
        return Z / self._root

    def roughly_solve(self, B: Floats) -> Floats:
        return self._once(B / self._root) / self._root

    def _once(self, B: Floats) -> Floats:
        return np.asarray(B - self._F @ self._small.solve(self._F.T @ B))

"""Cholesky's factorisation a few columns at a time.

Unlike LAPACK's it can be interrupted, and it neither stores nor works on the upper triangle, or on
what lies below a band.
"""

from collections.abc import Callable, Sequence
from copy import copy

import numpy as np

from kernelviz.maths.arrays import EPSILON, Floats, Ints
from kernelviz.maths.interrupt import checkpoint, chunks
from kernelviz.maths.parallel import in_parallel

NARROWEST = 64  # panel, in columns
WIDEST = 256
PANELS_PER_BAND = 12  # wider ones multiply faster, but take in more of what is above or below it
WORTH_THREADS = 4e6  # entries
CACHED_ENTRIES = 2**19  # so many are still in the cache when their mirror image needs them
WELL_CONDITIONED = 100  # up to here, multiplying by a triangle's inverse is as precise as solving


class Triangle:
    """A symmetric matrix, held as panels of columns from the diagonal down."""

    def __init__(self, block: Callable[[slice, slice], Floats], ends: Ints) -> None:
        """`block` gives a new array of those rows and columns. Column n is 0 from row ends[n]."""
        heights = ends - np.arange(len(ends))
        width = int(np.clip(heights.max() // PANELS_PER_BAND // 32 * 32, NARROWEST, WIDEST))

        def panel(columns: slice) -> tuple[slice, slice, Floats]:
            rows = slice(columns.start, int(ends[columns.stop - 1]))
            return rows, columns, block(rows, columns)

        every = chunks(len(ends), 1, numbers=width)
        self.panels = list(in_parallel(panel, every, heights.sum() > WORTH_THREADS))

    @classmethod
    def of(cls, A: Floats) -> "Triangle":
        return cls(lambda rows, columns: A[rows, columns].copy(), np.full(len(A), len(A)))

    @staticmethod
    def sum(weights: Sequence[float], terms: "list[Triangle]") -> "Triangle":
        """Of terms that have one shape."""
        total = copy(terms[0])
        total.panels = [(rows, columns, weights[0] * own) for rows, columns, own in total.panels]
        for weight, term in zip(weights[1:], terms[1:], strict=True):
            for (*_, own), (*_, other) in zip(total.panels, term.panels, strict=True):
                own += weight * other
        return total

    def trace_with(self, B: Floats) -> float:
        """tr(AB) for a symmetric B. What lies below the top squares counts twice."""
        return float(
            sum(
                2 * np.einsum("ij,ji", panel, B[columns, rows])
                - np.einsum("ij,ji", panel[: panel.shape[1]], B[columns, columns])
                for rows, columns, panel in self.panels
            )
        )

    def trimmed(self, ends: Ints) -> "Triangle":
        """A copy without what lies below a narrower band."""
        narrower = copy(self)
        narrower.panels = []
        for rows, columns, panel in self.panels:
            kept = slice(rows.start, int(ends[columns.stop - 1]))
            narrower.panels.append((kept, columns, panel[: kept.stop - kept.start].copy()))
        return narrower

    def __matmul__(self, B: Floats) -> Floats:
        product = np.zeros(B.shape)
        for rows, columns, panel in self.panels:
            width = panel.shape[1]
            product[columns] += panel[:width] @ B[columns]
            below, reached = panel[width:], slice(columns.stop, rows.stop)
            for some in chunks(len(below), width, numbers=CACHED_ENTRIES):
                product[reached][some] += below[some] @ B[columns]
                product[columns] += below[some].T @ B[reached][some]
        return product


class Cholesky:
    """A + Λ = LLᵀ, written over A."""

    accuracy = EPSILON

    def __init__(self, A: Triangle, diagonal: Floats, order: Ints | slice = slice(None)) -> None:
        """If A has its rows in another order, row n of A belongs to diagonal[order[n]]."""
        self._order = order
        diagonal = diagonal[order]
        # For each panel of L: its columns, its top square, and the rows below that with their part.
        self._panels: list[tuple[slice, _Corner, slice, Floats]] = []
        self.log_determinant = 0.0
        for rows, columns, panel in A.panels:
            width = panel.shape[1]
            for _, _, reached, earlier in self._panels:
                if reached.stop > rows.start:
                    checkpoint()
                    shared = earlier[rows.start - reached.start :]
                    panel[: len(shared), : len(shared[:width])] -= shared @ shared[:width].T
            L = np.linalg.cholesky(panel[:width] + np.diag(diagonal[columns]))
            corner = _Corner(L)
            panel[width:] = corner.solve(panel[width:].T).T
            self._panels.append((columns, corner, slice(columns.stop, rows.stop), panel[width:]))
            self.log_determinant += 2 * float(np.log(L.diagonal()).sum())

    def forward(self, B: Floats) -> Floats:
        """L⁻¹B."""
        Z = np.array(B[self._order], dtype=float, order="C")
        for columns, corner, rows, below in self._panels:
            checkpoint()
            Z[columns] = corner.solve(Z[columns])
            Z[rows] -= below @ Z[columns]
        return Z

    def solve(self, B: Floats) -> Floats:
        Z = self.forward(B)
        for columns, corner, rows, below in reversed(self._panels):
            Z[columns] = corner.solve_transposed(Z[columns] - below.T @ Z[rows])
        Z[self._order] = Z.copy()
        return Z

    def inverse(self) -> Floats:
        """(A + Λ)⁻¹ in A's own order, grown from the last panel. It takes a third of `solve`."""
        count = self._panels[-1][0].stop
        Z = np.empty((count, count))
        for columns, corner, rows, below in reversed(self._panels):
            checkpoint()
            W = corner.solve(np.eye(below.shape[1]))
            U = -(below @ W)
            later = slice(columns.stop, None)
            Z[later, columns] = side = Z[later, rows] @ U
            Z[columns, later] = side.T
            Z[columns, columns] = W.T @ W + U.T @ side[: len(U)]
        return Z


class _Corner:
    """A small lower triangle. numpy has no solver for one, and scipy is slow to import."""

    def __init__(self, L: Floats) -> None:
        inverse = _inverse(L)
        is_harmless = np.abs(L).max() * np.abs(inverse).max() <= WELL_CONDITIONED
        self._matrix = inverse if is_harmless else L
        self._apply = np.matmul if is_harmless else np.linalg.solve

    def solve(self, B: Floats) -> Floats:
        return np.asarray(self._apply(self._matrix, B))

    def solve_transposed(self, B: Floats) -> Floats:
        return np.asarray(self._apply(self._matrix.T, B))


def _inverse(L: Floats) -> Floats:
    """Of a lower triangle, by halves: `inv` would work on its zeros too."""
    if len(L) <= 32:
        return np.tril(np.linalg.inv(L))
    half = len(L) // 2
    inverse = np.zeros(L.shape)
    inverse[:half, :half] = first = _inverse(L[:half, :half])
    inverse[half:, half:] = second = _inverse(L[half:, half:])
    inverse[half:, :half] = -second @ L[half:, :half] @ first
    return inverse

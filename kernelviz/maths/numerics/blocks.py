"""A large Gram matrix, one block at a time, so that each stays in the cache while it is used."""

from collections.abc import Iterator

import numpy as np

from kernelviz.maths.arrays import EPSILON, Floats
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.kernels import RBF, Kernel
from kernelviz.maths.numerics.wide import FLOOR, Wide

SIDE = 256
WORTH_THREADS = 1e7  # kernel values, which take some tens of milliseconds
LARGEST_EXPANDED = 200  # γ‖x‖² + γ‖y‖²; up to here the expanded square leaves k 13 digits
USUAL_ROUNDING = 16  # of a kernel's own values, in units of EPSILON


def sides(count: int, start: int = 0) -> Iterator[slice]:
    """The rows or columns of each block from `start` on, with a checkpoint before each."""
    for some in chunks(count - start, 1, numbers=SIDE):
        yield slice(start + some.start, start + some.stop)


class Blocks:
    """k for some rows of X with some rows of Y."""

    def __init__(self, kernel: Kernel, X: Floats, Y: Floats) -> None:
        self._kernel = kernel
        self._X = X
        self._Y = Y
        self.rounding = USUAL_ROUNDING * EPSILON  # of each value, as a share of √(k(x, x) k(y, y))

    @staticmethod
    def of(kernel: Kernel, X: Floats, Y: Floats) -> "Blocks":
        return (_GaussianBlocks if isinstance(kernel, RBF) else Blocks)(kernel, X, Y)

    def values(self, rows: slice, columns: slice) -> Wide:
        return self._kernel.values(self._X[rows], self._Y[columns])

    def plain(self, rows: slice, columns: slice) -> Floats:
        """What would underflow is left merely tiny, since underflowing is slow."""
        k = self.values(rows, columns)
        return Wide(k.mantissa, np.maximum(k.exponent, FLOOR)).plain()


class _GaussianBlocks(Blocks):
    """−γ‖x − y‖² = 2γxᵀy − γ‖x‖² − γ‖y‖², so a block is one product and one exp."""

    def __init__(self, kernel: Kernel, X: Floats, Y: Floats) -> None:
        assert isinstance(kernel, RBF)
        super().__init__(kernel, X, Y)
        middle = np.median(Y[:: 1 + len(Y) // SIDE], axis=0)
        self._left, self._left_sizes = _expanded(X, middle, kernel.gamma, size_column=-1)
        self._right, self._right_sizes = _expanded(Y, middle, kernel.gamma, size_column=-2)
        largest = self._left_sizes.max() + self._right_sizes.max()
        self.rounding += 2 * EPSILON * min(largest, LARGEST_EXPANDED)

    def values(self, rows: slice, columns: slice) -> Wide:
        if self._left_sizes[rows].max() + self._right_sizes[columns].max() > LARGEST_EXPANDED:
            return super().values(rows, columns)
        exponents = self._left[rows] @ self._right[columns].T
        return Wide(np.exp(exponents, out=exponents))


def _expanded(X: Floats, middle: Floats, gamma: float, size_column: int) -> tuple[Floats, Floats]:
    """Each √(2γ) x with two more columns, of which one is −γ‖x‖² and the other 1. Also γ‖x‖²."""
    rows = np.ones((len(X), X.shape[1] + 2))
    scaled = np.subtract(X, middle, out=rows[:, :-2])
    scaled *= np.sqrt(2 * gamma)
    sizes = np.einsum("nd,nd->n", scaled, scaled) / 2
    rows[:, size_column] = -sizes
    return rows, sizes

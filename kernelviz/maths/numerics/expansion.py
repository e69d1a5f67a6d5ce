"""Σ aᵢ k(x, xᵢ) + b: the form of every fitted model, and its evaluation point by point."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from kernelviz.maths.arrays import EPSILON, Floats, row_by_row
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.base import row_chunks
from kernelviz.maths.numerics.wide import Wide


class Scores(NamedTuple):
    """Scores with a common factor e^exponent taken out at each place, so none underflows."""

    values: Floats  # (S, ...)
    size: Floats  # the sum of the terms' absolute values, which rounding errors are relative to
    exponent: Any


@dataclass(frozen=True, eq=False)
class Expansion:
    """S scores that share their centres."""

    kernel: Kernel
    centres: Floats  # (N, d)
    weights: Floats  # (N, S)
    bias: Wide  # (S,)

    @classmethod
    def of(cls, kernel: Kernel, centres: Floats, weights: Floats, bias: Any = 0.0) -> "Expansion":
        columns = weights.reshape(len(centres), -1)
        return cls(kernel, centres, columns, Wide(np.zeros(columns.shape[1]) + bias))

    @property
    def count(self) -> int:
        return int(self.weights.shape[1])

    @cached_property
    def weight_sizes(self) -> Floats:
        return np.asarray(np.abs(self.weights).max(axis=1))

    @cached_property
    def log_fading(self) -> Floats:
        """For a separable kernel on a plane: the log of the factor that each centre loses by lying
        off it. Such centres have further coordinates after those of their shadows."""
        off_plane = self.centres[:, 2:]
        fading = self.kernel.log_factor(off_plane) - self.kernel.log_factor(0 * off_plane)
        return np.asarray(fading.sum(axis=1))

    def column(self, index: int) -> "Expansion":
        only = slice(index, index + 1)
        return Expansion(self.kernel, self.centres, self.weights[:, only], self.bias[only])

    def difference(self, a: int, b: int) -> "Expansion":
        """Score a − score b, with the constants cancelled before any kernel term is added."""
        first, second = self.column(a), self.column(b)
        weights = first.weights - second.weights
        return Expansion(self.kernel, self.centres, weights, first.bias - second.bias)

    def times(self, factor: float) -> "Expansion":
        return Expansion(self.kernel, self.centres, factor * self.weights, self.bias * Wide(factor))

    def shifted(self, amount: Any) -> "Expansion":
        """The same scores plus a constant."""
        bias = self.bias + Wide(np.zeros(self.count) + amount)
        return Expansion(self.kernel, self.centres, self.weights, bias)

    def pruned(self) -> "Expansion":
        """The same function without the centres that have no weight."""
        used = self.weight_sizes > 0
        used[0] |= not used.any()
        centres = np.asfortranarray(self.centres[used])  # each coordinate is read as one run
        return Expansion(self.kernel, centres, self.weights[used], self.bias)

    def merged(self) -> "Expansion":
        """The same function with coincident centres as one, so that opposite weights cancel."""
        centres, group = np.unique(self.centres, axis=0, return_inverse=True)
        weights = np.zeros((len(centres), self.count))
        np.add.at(weights, group.ravel(), self.weights)
        return Expansion(self.kernel, centres, weights, self.bias).pruned()

    def scores(self, P: Floats) -> Scores:
        """The scores (S, n) at the rows of P, each to full relative precision."""
        values = np.empty((self.count, len(P)))
        size = np.empty(len(P))
        exponent = np.full(len(P), self.bias.order().max())
        with row_by_row():
            for rows in row_chunks(len(P), self.centres):
                k = self.kernel.values(P[rows], self.centres)
                if k.is_plain:
                    K = k.plain()
                    exponent[rows] = 0
                else:
                    exponent[rows] = np.maximum(exponent[rows], k.order().max(axis=1))
                    K = k.over(exponent[rows, None])
                values[:, rows] = self.weights.T @ K.T
                is_positive = np.ndim(k.mantissa) == 0 and k.mantissa > 0
                size[rows] = (K if is_positive else np.abs(K)) @ self.weight_sizes
            bias = self.bias[:, None].over(exponent)
            return Scores(values + bias, size + np.abs(bias).max(axis=0), exponent)

    def rounding(self, P: Floats) -> Floats:
        """About how much the scores at each row of P are changed by rounding their terms."""
        _, size, exponent = self.scores(P)
        with np.errstate(all="ignore"):
            return np.asarray(EPSILON * Wide(size, exponent).plain() / len(self.centres) ** 0.25)

    def __call__(self, P: Floats) -> Floats:
        """The scores (S, n) as plain floats."""
        values, _, exponent = self.scores(P)
        with np.errstate(all="ignore"):
            return Wide(values, exponent).plain()

"""A score as weights on the features, wᵀφ(x) + b, for kernels whose φ can be written down.

Kernel values are products of two features, so the dual loses twice as many digits as the primal.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.base import MAX_FEATURES
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.wide import Wide

MAX_ENTRIES = 2e7  # of Φ; it then takes 160 MB


def has_design(kernel: Kernel, X: Floats) -> bool:
    """Whether Φ is finite, and small enough to work with."""
    count = kernel.feature_count(X.shape[1])
    return count <= MAX_FEATURES and count * len(X) <= MAX_ENTRIES


@dataclass(frozen=True)
class FeatureMap(Kernel):
    """The kernel of φ − origin, for the φ of another kernel."""

    is_mercer = True

    kernel: Kernel
    origin: tuple[float, ...] = (0,)

    @classmethod
    def centred_on(cls, kernel: Kernel, X: Floats) -> "FeatureMap":
        """The median leaves a constant feature at exactly 0, and is not drawn off by outliers."""
        return cls(kernel, tuple(np.median(cls(kernel).design(X), axis=0).tolist()))

    def design(self, X: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(self.kernel.design(X) - self.origin)

    def feature_count(self, columns: int) -> float:
        return self.kernel.feature_count(columns)

    def values(self, X: Floats, Y: Floats) -> Wide:
        return Wide(self.design(X) @ self.design(Y).T)

    def diag(self, X: Floats) -> Floats:
        return np.asarray((self.design(X) ** 2).sum(axis=1))

    def nodes(self, width: float) -> float:
        return self.kernel.nodes(width)

    def __str__(self) -> str:
        return str(self.kernel)


@dataclass(frozen=True)
class Coordinates(Kernel):
    """φⱼ(x) as a function of x and j, which makes wᵀφ(x) an Expansion with a centre for each j."""

    kernel: Kernel

    def values(self, X: Floats, Y: Floats) -> Wide:
        return Wide(self.kernel.design(X)[:, Y[:, 0].astype(int)])

    def feature_count(self, columns: int) -> float:
        return self.kernel.feature_count(columns)

    def nodes(self, width: float) -> float:
        return self.kernel.nodes(width)


def primal_expansion(kernel: Kernel, columns: int, W: Floats, bias: Any = 0.0) -> Expansion:
    """The scores wᵀφ(x) + b, with one w in each column of W, for points of so many `columns`."""
    numbers = np.arange(len(W), dtype=float)[:, None]
    return Expansion.of(Coordinates(kernel), np.broadcast_to(numbers, (len(W), columns)), W, bias)


def is_primal(expansion: Expansion) -> bool:
    return isinstance(expansion.kernel, Coordinates)

"""Random Fourier features: φⱼ(x) = √(2/M) cos(ωⱼᵀx + bⱼ), for j = 1, …, M.

By Bochner's theorem, a kernel of x − y is k(0) times the mean of cos(ωᵀ(x − y)) over some
distribution of frequencies ω. With ω drawn from that and b uniform, φ(x)ᵀφ(y) has the mean k(x, y).
"""

from dataclasses import dataclass
from math import pi, sqrt
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import RBF, Kernel
from kernelviz.maths.kernels.anisotropic import Anisotropic
from kernelviz.maths.kernels.composite import Constant, Product, Sum
from kernelviz.maths.kernels.stationary import Exponential, Matern, RationalQuadratic
from kernelviz.maths.subspace import Subspace

Phasors = NDArray[np.complex128]

MAX_COUNT = 2048  # so many are always drawn, so that a larger M only adds features
WITH_SPECTRUM = (RBF, Exponential, Matern, RationalQuadratic, Anisotropic, Constant)


def has_fourier_features(kernel: Kernel) -> bool:
    """Whether it has no finite φ of its own, and its frequencies are known."""
    parts = [*kernel.parts()]
    is_constant = all(isinstance(part, Constant) for part in parts)
    return all(isinstance(part, WITH_SPECTRUM) for part in parts) and not is_constant


@dataclass(frozen=True, eq=False)
class FourierFeatures:
    frequencies: Floats  # (M, d)
    phases: Floats  # (M,)
    peak: float  # k(x, x)

    @classmethod
    def drawn(cls, kernel: Kernel, columns: int, seed: int = 0) -> Self:
        random = np.random.default_rng(seed)
        phases = random.uniform(0, 2 * pi, MAX_COUNT)
        return cls(_frequencies(kernel, columns, random), phases, _peak(kernel, columns))

    def first(self, count: int) -> Self:
        return type(self)(self.frequencies[:count], self.phases[:count], self.peak)

    @property
    def amplitude(self) -> float:
        return sqrt(2 * self.peak / len(self.phases))

    def waves(self, X: Floats) -> Floats:
        """cos(ωⱼᵀxₙ + bⱼ) as (N, M). Φ is the amplitude times this."""
        return np.asarray(np.cos(X @ self.frequencies.T + self.phases))

    def on_grid(self, plane: Subspace, xs: Floats, ys: Floats) -> "GridWaves":
        """For evenly spaced xs and ys. On a line, `ys` is the one number 0."""
        along = plane.basis @ self.frequencies.T
        at_origin = self.frequencies @ plane.origin + self.phases
        return GridWaves(_phasors(xs, along[0], at_origin), _phasors(ys, along[-1], 0))


class GridWaves(NamedTuple):
    """cos(a + b) is the real part of eⁱᵃ·eⁱᵇ, so a sum of waves on a grid is a matrix product."""

    across: Phasors  # (len(xs), M)
    up: Phasors  # (len(ys), M)

    def summed(self, weights: Floats) -> Floats:
        """The first len(weights) waves, each times its weight, as (len(ys), len(xs))."""
        count = len(weights)
        # As pairs of reals, ū·v is the real part of uv; the imaginary part is never worked out.
        up = (self.up[:, :count].conj() * weights).view(float)
        return np.asarray(up @ self.across[:, :count].view(float).T)


def _phasors(places: Floats, frequencies: Floats, phases: Floats | float) -> Phasors:
    """exp(i(ωt + b)) at each evenly spaced t. Turning by one step is far quicker than a cosine."""
    step = (places[-1] - places[0]) / max(1, len(places) - 1)
    turns = np.tile(np.exp(1j * step * frequencies), (len(places), 1))
    turns[0] = np.exp(1j * (places[0] * frequencies + phases))
    return np.cumprod(turns, axis=0, out=turns)


def _peak(kernel: Kernel, columns: int) -> float:
    return float(kernel.gram(np.zeros((1, columns)))[0, 0])


def _frequencies(kernel: Kernel, columns: int, random: np.random.Generator) -> Floats:
    """The RBF's are Gaussian. The other named kernels are mixtures of RBFs of random width."""
    own, other = random.spawn(2)  # so that a part's parameters never move the draws of another
    match kernel:
        case Product(left=left, right=right):
            of_left = _frequencies(left, columns, own)
            return np.asarray(of_left + _frequencies(right, columns, other))
        case Sum(left=left, right=right):
            is_left = own.random((MAX_COUNT, 1)) * _peak(kernel, columns) < _peak(left, columns)
            of_left = _frequencies(left, columns, own)
            return np.where(is_left, of_left, _frequencies(right, columns, other))
        case Anisotropic(unit=unit, lengths=lengths):
            return np.asarray(_frequencies(unit, columns, own) / np.array(lengths))
        case Exponential(gamma=gamma):
            precisions = gamma**2 / other.chisquare(1, MAX_COUNT)
        case Matern(nu=nu, length=length):
            precisions = 2 * nu / other.chisquare(2 * nu, MAX_COUNT) / length**2
        case RationalQuadratic(alpha=alpha, length=length):
            precisions = other.gamma(alpha, 1 / (alpha * length**2), MAX_COUNT)
        case RBF(gamma=gamma):
            precisions = np.full(MAX_COUNT, 2 * gamma)
        case _:  # a constant
            precisions = np.zeros(MAX_COUNT)
    return np.asarray(np.sqrt(precisions)[:, None] * own.standard_normal((MAX_COUNT, columns)))

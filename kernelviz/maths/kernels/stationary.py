"""Kernels of x − y alone."""

from dataclasses import dataclass, field, replace
from math import asinh, pi, sqrt

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels.base import (
    MANY_COLUMNS,
    Stationary,
    Symmetry,
    distances,
    squared_distances,
)
from kernelviz.maths.numerics.wide import Wide, exp
from kernelviz.maths.parameters import Parameter, parameter

GAMMA = Parameter(
    "γ",
    "A larger γ narrows each point's reach, so the picture hugs the points.",
    (0.01, 100),
    growth=-1,
)
DECAY = replace(GAMMA, growth=-0.5)  # it multiplies a distance, where GAMMA multiplies its square
LENGTH = Parameter(
    "ℓ",
    "A longer ℓ widens each point's reach and smooths the picture.",
    (0.02, 20),
    is_length=True,
    growth=0.5,
)
SMOOTHNESS = Parameter(
    "ν", "A larger ν rounds the peak at each point.", (0.5, 2.5), choices=(0.5, 1.5, 2.5)
)
MIXTURE = Parameter("α", "A smaller α gives longer tails; a large one is the RBF.", (0.05, 50))
PERIOD = Parameter("p", "The distance after which the picture repeats.", (0.02, 20), is_length=True)
RIPPLE = Parameter("ℓ", "A shorter ℓ allows finer detail within one period.", (0.1, 10), growth=0.5)


@dataclass(frozen=True)
class RBF(Stationary):
    name = "rbf"
    title = "RBF (Gaussian)"
    formula = r"\exp({-}$gamma\,\|x-y\|^2)"
    separable = is_gaussian = True

    gamma: float = parameter(0.5, GAMMA)

    def values(self, X: Floats, Y: Floats) -> Wide:
        return exp(-self.gamma * squared_distances(X, Y))

    def log_factor(self, difference: Floats) -> Floats:
        return -self.gamma * difference**2

    def nodes(self, width: float) -> float:
        # Here and below, the constants are fitted to the nodes that each kernel was seen to need.
        return 5.2 * width * sqrt(self.gamma) + 12


@dataclass(frozen=True)
class RBFByLength(RBF):
    """The same kernel as Gaussian processes have it, with γ = 1/(2ℓ²)."""

    formula = r"\exp\left({-}\frac{\|x-y\|^2}{2\,$length^2}\right)"

    gamma: float = field(init=False, repr=False)
    length: float = parameter(1, LENGTH)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "gamma", 1 / (2 * self.length**2))


@dataclass(frozen=True)
class Exponential(Stationary):
    name = "exponential"
    title = "Exponential"
    formula = r"\exp({-}$gamma\,\|x-y\|)"

    gamma: float = parameter(1, DECAY)

    def values(self, X: Floats, Y: Floats) -> Wide:
        return self.at_distance(distances(X, Y))

    def at_distance(self, r: Floats) -> Wide:
        return exp(-self.gamma * r)

    @property
    def steepness(self) -> float:
        return self.gamma


@dataclass(frozen=True)
class Matern(Stationary):
    name = "matern"
    title = "Matérn"

    nu: float = parameter(1.5, SMOOTHNESS)
    length: float = parameter(1, LENGTH)

    def values(self, X: Floats, Y: Floats) -> Wide:
        return self.at_distance(distances(X, Y))

    def at_distance(self, r: Floats) -> Wide:
        r = self.steepness * r
        if self.nu == 0.5:
            return exp(-r)
        if self.nu == 1.5:
            return Wide(1 + r, -r)
        return Wide(1 + r + r * r / 3, -r)

    @property
    def steepness(self) -> float:
        return sqrt(2 * self.nu) / self.length

    def variation(self, X: Floats, Y: Floats, centre: Floats) -> Wide:
        from scipy.special import gammainc  # gammainc(n, r) = 1 − e⁻ʳ (1 + r + … + rⁿ⁻¹/(n − 1)!)

        r = self.steepness * distances(X, Y)
        shortfall = gammainc(self.nu + 0.5, r)
        if self.nu == 2.5:  # its polynomial has r²/3 where the series has r²/2
            shortfall += r * r / 6 * np.exp(-r)
        return Wide(-shortfall)

    @property
    def profile(self) -> str:
        """LaTeX for k as a function of the scaled distance r."""
        polynomial = {0.5: "", 1.5: "(1+r)", 2.5: "(1+r+r^2/3)"}[self.nu]
        return rf"{polynomial}\,e^{{-r}}"

    @property
    def template(self) -> str:
        r = r"\frac{\sqrt{2 $nu}\,\|x-y\|}{$length}"
        return rf"{self.profile}\big|_{{\,r={r}}}"


@dataclass(frozen=True)
class RationalQuadratic(Stationary):
    name = "rational_quadratic"
    title = "Rational quadratic"
    formula = r"\left(1+\frac{\|x-y\|^2}{2 $alpha\,$length^2}\right)^{-$alpha}"

    alpha: float = parameter(1, MIXTURE)
    length: float = parameter(1, LENGTH)

    def values(self, X: Floats, Y: Floats) -> Wide:
        spread = 2 * self.alpha * self.length**2
        return exp(-self.alpha * np.log1p(squared_distances(X, Y) / spread))

    def nodes(self, width: float) -> float:
        # Convergence is limited by the poles at ±iℓ√(2α), or else by the Gaussian core.
        poles = 2 * self.length * sqrt(2 * self.alpha) / width
        return 28 / asinh(poles) + 3.7 * width / self.length + 12


@dataclass(frozen=True)
class Periodic(Stationary):
    """A product over coordinates: the same function of ‖x − y‖ is no kernel beyond 1-D."""

    name = "periodic"
    title = "Periodic"
    # Without its braces, ziamath stretches \prod enormously once the formula is in brackets.
    formula = r"{\prod}_i \exp\left({-}\frac{2\sin^2(\pi(x_i-y_i)/$period)}{$length^2}\right)"
    separable = True
    symmetry = Symmetry.NONE

    period: float = parameter(1, PERIOD)
    length: float = parameter(1, RIPPLE)

    def values(self, X: Floats, Y: Floats) -> Wide:
        # Whole periods come off exactly here, and only roughly inside the sine.
        X, Y = np.fmod(X, self.period), np.fmod(Y, self.period)
        if X.shape[1] > MANY_COLUMNS:  # as an RBF on the circles, it is one matrix product
            squares = squared_distances(self._on_circles(X), self._on_circles(Y))
            return exp(-squares / (2 * self.length**2))
        return exp(sum(self.log_factor(x[:, None] - y) for x, y in zip(X.T, Y.T, strict=True)))

    def _on_circles(self, X: Floats) -> Floats:
        """Each coordinate wound round a unit circle, once in each period."""
        angles = 2 * pi / self.period * X
        return np.hstack([np.cos(angles), np.sin(angles)])

    def log_factor(self, difference: Floats) -> Floats:
        return np.asarray(-2 * (np.sin(pi / self.period * difference) / self.length) ** 2)

    def nodes(self, width: float) -> float:
        harmonics = 7.5 / self.length + 6
        return pi * harmonics * width / self.period + 12

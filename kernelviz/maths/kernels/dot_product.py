"""Kernels made from xᵀy."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb, copysign, factorial, inf, prod, sqrt, tanh

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels.base import Kernel, Symmetry, require_listable
from kernelviz.maths.notation import subscript, superscript
from kernelviz.maths.numerics.wide import Wide
from kernelviz.maths.parameters import Parameter, parameter

DEGREE = Parameter(
    "d", "A higher degree lets the boundary bend more often.", (1, 10), choices=(*range(1, 31),)
)
OFFSET = Parameter(
    "c",
    "A larger c gives the low powers more weight.",
    (0, 10),
    (-1e6, 1e6),
    logarithmic=False,
    growth=1,
)
SLOPE = Parameter("γ", "A larger γ makes the kernel saturate sooner.", (0.01, 10), growth=-1)
SHIFT = Parameter(
    "c", "Shifts where the kernel changes sign.", (-3, 3), (-1e6, 1e6), logarithmic=False
)
SATURATED = 3  # beyond this, tanh is within 0.5% of ±1


def _coordinate(index: int, X: Floats) -> str:
    return "x" if X.shape[1] == 1 else "x" + subscript(index + 1)


@dataclass(frozen=True)
class Linear(Kernel):
    name = "linear"
    title = "Linear"
    formula = r"x^\top y"
    symmetry = Symmetry.DOT_PRODUCTS
    is_mercer = True

    def values(self, X: Floats, Y: Floats) -> Wide:
        return Wide(X @ Y.T)

    def nodes(self, width: float) -> float:
        return 2

    def features(self, X: Floats) -> dict[str, Floats]:
        return {_coordinate(i, X): column for i, column in enumerate(X.T)}

    def feature_count(self, columns: int) -> float:
        return columns

    def design(self, X: Floats) -> Floats:
        return X


@dataclass(frozen=True)
class Polynomial(Kernel):
    name = "poly"
    title = "Polynomial"
    formula = r"(x^\top y + $c)^{$degree}"
    symmetry = Symmetry.DOT_PRODUCTS

    degree: float = parameter(2, DEGREE)
    c: float = parameter(1, OFFSET)

    def values(self, X: Floats, Y: Floats) -> Wide:
        base = X @ Y.T + self.c
        power = base.copy()
        for _ in range(int(self.degree) - 1):  # several times faster than pow
            power *= base
        return Wide(power)

    def nodes(self, width: float) -> float:
        return self.degree + 1

    @property
    def is_mercer(self) -> bool:
        return self.c >= 0

    def level(self, centre: Floats) -> float:
        return float(self.c**self.degree)

    def variation(self, X: Floats, Y: Floats, centre: Floats) -> Wide:
        product = X @ Y.T
        variation = product
        for power in range(1, int(self.degree)):
            variation = variation * (product + self.c) + product * self.c**power
        return Wide(variation)

    def feature_count(self, columns: int) -> float:
        if self.c < 0:
            return inf
        variables = columns + 1 if self.c else columns
        return comb(variables + int(self.degree) - 1, int(self.degree))

    def features(self, X: Floats) -> dict[str, Floats]:
        """One coordinate for each term of the multinomial expansion of (c + x₁y₁ + x₂y₂)ᵈ."""
        if self.c < 0:
            raise InputError("With a negative c this is not an inner product, so it has no φ.")
        require_listable(self.feature_count(X.shape[1]))
        features = {}
        degree = int(self.degree)
        constant = -1  # stands for c among the coordinates' numbers
        factors = range(constant if self.c else 0, X.shape[1])
        for term in combinations_with_replacement(factors, degree):
            powers = Counter(term)
            multinomial = factorial(degree) // prod(map(factorial, powers.values()))
            weight = multinomial * self.c ** powers.pop(constant, 0)
            monomial = np.prod(X[:, list(powers)] ** list(powers.values()), axis=1)
            features[_monomial_name(weight, powers, X)] = sqrt(weight) * monomial
        return features


def _monomial_name(weight: float, powers: Counter[int], X: Floats) -> str:
    """Such as √2 x₁x₂."""
    name = "" if weight == 1 else f"√{weight:.4g} "
    for index, power in powers.items():
        name += _coordinate(index, X) + (superscript(power) if power > 1 else "")
    return name.strip() or "1"


@dataclass(frozen=True)
class Cosine(Kernel):
    """The zero vector has no direction, so its value with every point is 0."""

    name = "cosine"
    title = "Cosine"
    formula = r"\frac{x^\top y}{\|x\|\,\|y\|}"
    symmetry = Symmetry.DOT_PRODUCTS
    is_mercer = True

    def values(self, X: Floats, Y: Floats) -> Wide:
        return Wide(_directions(X) @ _directions(Y).T)

    def features(self, X: Floats) -> dict[str, Floats]:
        return {f"{name}/‖x‖": x for name, x in Linear().features(_directions(X)).items()}

    def feature_count(self, columns: int) -> float:
        return columns


def _directions(X: Floats) -> Floats:
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    return np.asarray(X / np.where(lengths > 0, lengths, 1))


@dataclass(frozen=True)
class Sigmoid(Kernel):
    name = "sigmoid"
    title = "Sigmoid"
    formula = r"\tanh($gamma\, x^\top y + $c)"
    symmetry = Symmetry.DOT_PRODUCTS

    gamma: float = parameter(1, SLOPE)
    c: float = parameter(0, SHIFT)

    def values(self, X: Floats, Y: Floats) -> Wide:
        return Wide(np.tanh(self.gamma * (X @ Y.T) + self.c))

    def level(self, centre: Floats) -> float:
        argument = self.gamma * float(centre @ centre) + self.c
        return copysign(1, argument) if abs(argument) > SATURATED else tanh(self.c)

    def variation(self, X: Floats, Y: Floats, centre: Floats) -> Wide:
        level = self.level(centre)
        slope = self.gamma * (X @ Y.T)
        if abs(level) == 1:  # tanh s − 1 = −2/(1 + e²ˢ)
            return Wide(-2 * level, -np.logaddexp(0, 2 * level * (slope + self.c)))
        return Wide(np.tanh(slope) * (1 - level * np.tanh(slope + self.c)))

    def features(self, X: Floats) -> dict[str, Floats]:
        raise InputError("The sigmoid kernel is not an inner product in general, so it has no φ.")

"""Sums, products and multiples of kernels, which are kernels again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log, sqrt

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels.base import Kernel, Symmetry, require_listable
from kernelviz.maths.kernels.letters import Letters, where_clause
from kernelviz.maths.numerics.wide import Wide
from kernelviz.maths.parameters import Parameter, number_text, parameter

WEIGHT = Parameter("s", "A larger weight gives this part more say.", (0.001, 100), (0, 1e12))


@dataclass(frozen=True)
class Constant(Kernel):
    """k(x, y) = weight. A multiple of a kernel is its product with this one."""

    name = "constant"
    title = "Constant"
    formula = "$weight"
    is_mercer = True
    symmetry = Symmetry.DISTANCES

    weight: float = parameter(1, WEIGHT)

    def values(self, X: Floats, Y: Floats) -> Wide:
        return Wide(np.broadcast_to(float(self.weight), (len(X), len(Y))))

    def nodes(self, width: float) -> float:
        return 1

    steepness = 0

    def at_distance(self, r: Floats) -> Wide:
        return Wide(np.full_like(r, self.weight))

    @property
    def separable(self) -> bool:
        return self.weight > 0

    is_gaussian = separable

    def log_factor(self, difference: Floats) -> Floats:
        return np.full_like(difference, log(self.weight) / 2)

    def features(self, X: Floats) -> dict[str, Floats]:
        return {f"√{self.weight:.4g}": np.full(len(X), sqrt(self.weight))}

    def feature_count(self, columns: int) -> float:
        return 1

    def level(self, centre: Floats) -> float:
        return self.weight

    def variation(self, X: Floats, Y: Floats, centre: Floats) -> Wide:
        return Wide(np.zeros((len(X), len(Y))))

    def __str__(self) -> str:
        return number_text(self.weight)


@dataclass(frozen=True)
class Combination(Kernel):
    left: Kernel
    right: Kernel

    @property
    def is_mercer(self) -> bool:
        return self.left.is_mercer and self.right.is_mercer

    @property
    def symmetry(self) -> Symmetry:
        return min(self.left.symmetry, self.right.symmetry)

    def parts(self) -> Iterator[Kernel]:
        yield from self.left.parts()
        yield from self.right.parts()

    def with_parts(self, parts: Iterator[Kernel]) -> Kernel:
        return replace(self, left=self.left.with_parts(parts), right=self.right.with_parts(parts))

    @property
    def letters(self) -> Letters:
        return {**self.left.letters, **self.right.letters}

    def with_letters(self, letters: Letters) -> Kernel:
        return self.with_parts(part.with_letters(letters) for part in self.parts())

    def __str__(self) -> str:
        return self.expression + where_clause(self.letters)


@dataclass(frozen=True)
class Sum(Combination):
    is_sum = True

    def values(self, X: Floats, Y: Floats) -> Wide:
        return self.left.values(X, Y) + self.right.values(X, Y)

    def nodes(self, width: float) -> float:
        return max(self.left.nodes(width), self.right.nodes(width))

    @property
    def steepness(self) -> float:
        return max(self.left.steepness, self.right.steepness)

    def at_distance(self, r: Floats) -> Wide:
        return Wide(self.left.at_distance(r).plain() + self.right.at_distance(r).plain())

    def features(self, X: Floats) -> dict[str, Floats]:
        """The coordinates of both parts, side by side."""
        features = self.left.features(X)
        for name, column in self.right.features(X).items():
            while name in features:
                name += "′"
            features[name] = column
        return features

    def feature_count(self, columns: int) -> float:
        return self.left.feature_count(columns) + self.right.feature_count(columns)

    def level(self, centre: Floats) -> float:
        return self.left.level(centre) + self.right.level(centre)

    def variation(self, X: Floats, Y: Floats, centre: Floats) -> Wide:
        return self.left.variation(X, Y, centre) + self.right.variation(X, Y, centre)

    @property
    def template(self) -> str:
        return f"{self.left.latex()} + {self.right.latex()}"

    def terms(self) -> list[Kernel]:
        return self.left.terms() + self.right.terms()

    @property
    def expression(self) -> str:
        return f"{self.left.expression} + {_bracketed(self.right, self.right.is_sum)}"


@dataclass(frozen=True)
class Product(Combination):
    def values(self, X: Floats, Y: Floats) -> Wide:
        return self.left.values(X, Y) * self.right.values(X, Y)

    def nodes(self, width: float) -> float:
        return self.left.nodes(width) + self.right.nodes(width) - 1

    @property
    def steepness(self) -> float:
        return self.left.steepness + self.right.steepness

    def at_distance(self, r: Floats) -> Wide:
        return self.left.at_distance(r) * self.right.at_distance(r)

    @property
    def separable(self) -> bool:
        return self.left.separable and self.right.separable

    @property
    def is_gaussian(self) -> bool:
        return self.left.is_gaussian and self.right.is_gaussian

    def log_factor(self, difference: Floats) -> Floats:
        return self.left.log_factor(difference) + self.right.log_factor(difference)

    def features(self, X: Floats) -> dict[str, Floats]:
        """Each coordinate of one part times each of the other."""
        left, right = self.left.features(X), self.right.features(X)
        require_listable(len(left) * len(right))
        return {f"{a}·{b}": left[a] * right[b] for a in left for b in right}

    def feature_count(self, columns: int) -> float:
        return self.left.feature_count(columns) * self.right.feature_count(columns)

    def level(self, centre: Floats) -> float:
        return self.left.level(centre) * self.right.level(centre)

    def variation(self, X: Floats, Y: Floats, centre: Floats) -> Wide:
        """(l₁ + v₁)(l₂ + v₂) − l₁l₂ = v₁k₂ + l₁v₂."""
        first = self.left.variation(X, Y, centre) * self.right.values(X, Y)
        return first + Wide(self.left.level(centre)) * self.right.variation(X, Y, centre)

    @property
    def template(self) -> str:
        factors = (self.left, self.right)
        return r" \cdot ".join(
            rf"\left({k.latex()}\right)" if k.is_sum else k.latex() for k in factors
        )

    @property
    def expression(self) -> str:
        left = _bracketed(self.left, self.left.is_sum)
        right = _bracketed(self.right, self.right.is_sum or isinstance(self.right, Product))
        return f"{left}*{right}"


def _bracketed(kernel: Kernel, is_needed: bool) -> str:
    return f"({kernel.expression})" if is_needed else kernel.expression

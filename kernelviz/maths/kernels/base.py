"""What every kernel can do."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from math import inf
from string import Template
from typing import ClassVar

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, row_by_row
from kernelviz.maths.interrupt import CACHED_NUMBERS, chunks
from kernelviz.maths.numerics.wide import Wide
from kernelviz.maths.parameters import Parameter, Parameterised

MANY_COLUMNS = 24  # past this, a matrix product is quicker than subtracting
CANCELLED = 0.02  # a smaller share of ‖x‖² + ‖y‖² has lost over two digits
MAX_FEATURES = 2000


class Symmetry(IntEnum):
    """All that a kernel needs to know of two points. Each is a special case of the one before."""

    NONE = 0  # their coordinates
    DOT_PRODUCTS = 1  # xᵀx, xᵀy and yᵀy, so turning the space changes nothing
    DISTANCES = 2  # ‖x − y‖, so moving it changes nothing either


@dataclass(frozen=True)
class Kernel(Parameterised):
    """k(x, y) = ⟨φ(x), φ(y)⟩. A subclass must give `values`; the rest makes it faster or richer."""

    formula: ClassVar[str]  # LaTeX for k(x, y), with $name for each parameter

    def values(self, X: Floats, Y: Floats) -> Wide:
        """k for each row of X (n, d) with each row of Y (m, d), as (n, m)."""
        raise NotImplementedError

    def latex(self, symbols: Mapping[str, str] | None = None) -> str:
        """The formula, with these symbols for the parameters or else their usual ones."""
        usual = {name: spec.symbol for name, spec in self.specs().items()}
        return Template(self.template).safe_substitute(symbols or usual)

    @property
    def template(self) -> str:
        return self.formula

    def sliders(self) -> dict[str, Parameter]:
        """Its own parameters. Free letters are apart, since several parts may share one."""
        return self.specs()

    def value_of(self, name: str) -> float:
        return float(getattr(self, name))

    @property
    def letters(self) -> Mapping[str, float]:
        """The free letters of its typed formulas, with their values."""
        return {}

    def with_letters(self, letters: Mapping[str, float]) -> "Kernel":
        """With new values for any of these letters that it has."""
        return self

    @property
    def expression(self) -> str:
        """Its text form without the values of its letters."""
        return str(self)

    def terms(self) -> list["Kernel"]:
        """The kernels that this one is the sum of."""
        return [self]

    def nodes(self, width: float) -> float:
        """Chebyshev nodes that give k to 12 digits along an interval; infinite if k is rough."""
        return inf

    @property
    def is_smooth(self) -> bool:
        return self.nodes(1) < inf

    @property
    def is_mercer(self) -> bool:
        """Whether every Gram matrix is known to be symmetric with no negative eigenvalue."""
        return False

    @property
    def symmetry(self) -> Symmetry:
        return Symmetry.NONE

    @property
    def is_sum(self) -> bool:
        """Whether its text needs brackets to stand as one factor."""
        return False

    @property
    def separable(self) -> bool:
        """Whether k(x, y) = exp(log_factor(x₁ − y₁) + log_factor(x₂ − y₂)) in the plane."""
        return False

    @property
    def is_gaussian(self) -> bool:
        """Whether log_factor is a quadratic."""
        return False

    def log_factor(self, difference: Floats) -> Floats:
        raise NotImplementedError

    @property
    def steepness(self) -> float:
        """For a positive k that `at_distance` gives: a bound on |d log k / d‖x − y‖|."""
        return inf

    def at_distance(self, r: Floats) -> Wide:
        raise NotImplementedError

    def features(self, X: Floats) -> dict[str, Floats]:
        """φ of each row of X: the name of each coordinate, and its values (n,)."""
        raise InputError("No finite φ is known for this kernel, so it exists in dual form only.")

    def feature_count(self, columns: int) -> float:
        """How many coordinates `features` has for points of this many columns."""
        return inf

    def design(self, X: Floats) -> Floats:
        """Φ, which has φ(xₙ)ᵀ as row n."""
        return np.column_stack([*self.features(X).values()])

    def level(self, centre: Floats) -> float:
        """The constant that k is close to, if the points are packed tightly around `centre`."""
        return 0

    def variation(self, X: Floats, Y: Floats, centre: Floats) -> Wide:
        """k − level, without the subtraction that would lose its digits."""
        return self.values(X, Y)

    def parts(self) -> Iterator["Kernel"]:
        """The kernels that this one is built from, left to right."""
        yield self

    def with_parts(self, parts: Iterator["Kernel"]) -> "Kernel":
        return next(parts)

    def gram(self, X: Floats, Y: Floats | None = None) -> Floats:
        """K[i, j] = k(X[i], Y[j])."""
        Y = X if Y is None else Y
        K = np.empty((len(X), len(Y)))
        with row_by_row():
            for rows in row_chunks(len(X), Y):
                K[rows] = self.values(X[rows], Y).plain()
                self.require_finite(K[rows])
        return K

    def diag(self, X: Floats) -> Floats:
        """k(x, x) for each row of X."""
        blocks = [self.gram(X[rows]).diagonal() for rows in chunks(len(X), 1, numbers=64)]
        return np.concatenate([np.empty(0), *blocks])

    def require_finite(self, values: Floats | float) -> None:
        if not np.abs(values).max(initial=0) < 1e150:  # room to square
            raise InputError(f"The kernel {self} is undefined or overflows on these points.")


@dataclass(frozen=True)
class Stationary(Kernel):
    """A kernel that depends on x − y alone, with k(x, x) = 1."""

    is_mercer = True
    symmetry = Symmetry.DISTANCES

    def diag(self, X: Floats) -> Floats:
        return np.ones(len(X))

    def level(self, centre: Floats) -> float:
        return 1

    def variation(self, X: Floats, Y: Floats, centre: Floats) -> Wide:
        k = self.values(X, Y)
        return Wide(np.expm1(k.exponent + np.log(k.mantissa)))

    def features(self, X: Floats) -> dict[str, Floats]:
        raise InputError(
            f"The φ of {self.name} has infinitely many coordinates, so Φ and w cannot be "
            "written down: only the dual, with one unknown per point, exists."
        )


@dataclass(frozen=True)
class Function(Kernel):
    """A Python callable k(x, y) of two points."""

    name = "function"
    title = "Python function"
    formula = r"\text{a Python function of } x \text{ and } y"

    function: Callable[[Floats, Floats], float]

    def values(self, X: Floats, Y: Floats) -> Wide:
        try:
            K = np.array([[self.function(x, y) for y in Y] for x in X], dtype=float)
        except (TypeError, ValueError) as error:
            raise InputError(f"The kernel failed as k(x, y) of two points: {error}") from error
        if K.size != len(X) * len(Y):
            raise InputError("A callable kernel must return one number for two points.")
        return Wide(K.reshape(len(X), len(Y)))

    def __str__(self) -> str:
        return getattr(self.function, "__name__", "callable")


def require_listable(feature_count: float) -> None:
    if feature_count > MAX_FEATURES:
        raise InputError(f"This φ has over {MAX_FEATURES:,} coordinates: too many to list.")


def row_chunks(count: int, Y: Floats) -> Iterator[slice]:
    """Slices of `count` rows, for working out their kernel values with Y.

    With many columns a slice is taller, since reading all of Y again for each is then the cost.
    """
    rows = min(Y.shape[1], 256) if Y.shape[1] > MANY_COLUMNS else 1
    return chunks(count, len(Y), numbers=max(CACHED_NUMBERS, rows * len(Y)))


def squared_distances(X: Floats, Y: Floats) -> Floats:
    """‖x − y‖², in a way that loses nothing for points far from the origin."""
    if X.shape[1] > MANY_COLUMNS:
        return _by_dot_products(X, Y)
    if X.shape[1] > 2:
        return _by_differences(X, Y)
    total = None
    for x, y in zip(X.T, Y.T, strict=True):
        square = x[:, None] - y
        square *= square
        total = square if total is None else np.add(total, square, out=total)
    return np.asarray(total)


def _by_differences(X: Floats, Y: Floats) -> Floats:
    from scipy.spatial.distance import cdist  # too slow an import for the window's launch

    return np.asarray(cdist(X, Y, "sqeuclidean"))


def _by_dot_products(X: Floats, Y: Floats) -> Floats:
    """‖x‖² + ‖y‖² − 2xᵀy is one quick matrix product. Where it cancels, it is done again."""
    sizes = np.einsum("nd,nd->n", X, X)[:, None] + np.einsum("nd,nd->n", Y, Y)
    squares = X @ Y.T
    squares *= -2
    squares += sizes
    rows, columns = np.nonzero(squares < CANCELLED * sizes)
    if len(rows) > max(len(X), squares.size / 20):
        return _by_differences(X, Y)
    for some in chunks(len(rows), X.shape[1], numbers=2**20):
        differences = X[rows[some]] - Y[columns[some]]
        squares[rows[some], columns[some]] = np.einsum("nd,nd->n", differences, differences)
    return np.asarray(squares)


def distances(X: Floats, Y: Floats) -> Floats:
    squares = squared_distances(X, Y)
    return np.sqrt(squares, out=squares)

"""The kernel nearest centroid.

‖φ(x) − c_k‖² = k(x, x) − (2/N_k) Σᵢ k(x, xᵢ) + ‖c_k‖², and k(x, x) is the same for every class,
so the nearest centroid has the largest score (2/N_k) Σᵢ k(x, xᵢ) − ‖c_k‖².
"""

from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.expansion import Expansion
from kernelviz.maths.grid.chebyshev import interpolate_at
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.composite import Constant, Sum
from kernelviz.maths.methods.base import Method, encode
from kernelviz.maths.models import Classifier, Model
from kernelviz.maths.wide import Wide


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class CentroidModel(Classifier):
    groups: list[Floats]  # each class's points
    norms: list["SquaredNorm"]

    @property
    def squared_norms(self) -> Floats:
        """‖c_k‖² for each class."""
        return np.array([norm.value for norm in self.norms])

    def terms(self, P: ArrayLike) -> Floats:
        """The three terms (3, n, classes) of each squared distance."""
        points = self._checked(P)
        cross = Expansion.of(self.kernel, self.points, self.expansion.weights)(points).T
        own = self.kernel.diag(points)[:, None]
        return np.array(np.broadcast_arrays(own, -cross, self.squared_norms))

    def squared_distances(self, P: ArrayLike) -> Floats:
        """‖φ(x) − c_k‖² as (n, classes)."""
        return np.asarray(self.terms(P).sum(axis=0))


@dataclass(frozen=True)
class Centroid(Method):
    name = "centroid"
    title = "Nearest centroid"
    task = "classification"
    formula = r"\hat{y}(x) = \mathrm{argmin}_k\ \|\varphi(x) - c_k\|^2"
    limit = 100_000

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> CentroidModel:
        return self.solve_again(kernel, X, y, None)

    def solve_again(
        self, kernel: Kernel, X: Floats, y: NDArray[Any], earlier: Model | None
    ) -> CentroidModel:
        known: list[tuple[Floats, SquaredNorm]] = []
        if isinstance(earlier, CentroidModel) and earlier.kernel == kernel:
            known = [*zip(earlier.groups, earlier.norms, strict=True)]

        def norm_of(group: Floats) -> SquaredNorm:
            """An edit seldom touches more than one class."""
            same = (norm for points, norm in known if np.array_equal(points, group))
            return next(same, None) or SquaredNorm.of(kernel, group)

        classes, members = encode(y)
        weights = np.zeros((len(X), len(classes)), order="F")
        weights[np.arange(len(X)), members] = 2 / np.bincount(members)[members]
        groups = [X[members == k] for k in range(len(classes))]
        norms, cancelled = [norm_of(group) for group in groups], None
        varying = [term for term in kernel.terms() if not isinstance(term, Constant)]
        if 0 < len(varying) < len(kernel.terms()):  # adding a constant to k changes no distance
            rest = reduce(Sum, varying)
            cancelled = Expansion(
                rest, X, weights, _biases([SquaredNorm.of(rest, G) for G in groups])
            )
        return CentroidModel(
            expansion=Expansion(kernel, X, weights, _biases(norms)),
            cancelled=cancelled,
            classes=classes,
            groups=groups,
            norms=norms,
        )


def _biases(norms: list["SquaredNorm"]) -> Wide:
    """−‖c_k‖², measured from the least: that changes no winner and keeps every digit."""
    least = norms[0]
    for norm in norms[1:]:
        least = norm if norm.minus(least).mantissa < 0 else least
    biases = [least.minus(norm) for norm in norms]
    return Wide(np.array([b.mantissa for b in biases]), np.array([b.exponent for b in biases]))


class SquaredNorm(NamedTuple):
    """‖c‖² = (1/N²) Σᵢⱼ k(xᵢ, xⱼ) in two parts, since with a narrow kernel i = j swamps i ≠ j."""

    own: float
    mutual: Wide

    @classmethod
    def of(cls, kernel: Kernel, X: Floats) -> "SquaredNorm":
        own = float(kernel.diag(X).sum())
        field = interpolate_at(Expansion.of(kernel, X, np.ones(len(X))), X)
        if len(X) == 1:
            mutual = Wide(0.0)
        elif field and field.is_precise:
            mutual = Wide(float(field.at(X).sum()) - own)
        else:
            mutual = _off_diagonal_sum(kernel, X)
        norm = cls(own / len(X) ** 2, mutual / Wide(float(len(X) ** 2)))
        kernel.require_finite(norm.value)
        return norm

    @property
    def value(self) -> float:
        with np.errstate(all="ignore"):
            return self.own + float(self.mutual.plain())

    def minus(self, other: "SquaredNorm") -> Wide:
        mutual = self.mutual - other.mutual
        if abs(mutual.mantissa) <= 1e-13 * abs(self.mutual.over(mutual.exponent)):
            mutual = Wide(0.0)  # congruent classes differ only by the order of summation
        return Wide(self.own - other.own) + mutual


def _off_diagonal_sum(kernel: Kernel, X: Floats) -> Wide:
    total, X = Wide(0.0), np.asfortranarray(X)
    with np.errstate(all="ignore"):
        for rows in chunks(len(X), len(X) * 3 // 2):
            # A symmetric kernel is evaluated only from the diagonal on, and the rest counts twice.
            start, own = rows.start * kernel.is_mercer, np.arange(rows.stop - rows.start)
            k = kernel.values(X[rows], X[start:]).without((own, own + rows.start - start))
            top = k.order().max()
            K = k.over(top)
            total += Wide(K.sum() + kernel.is_mercer * K[:, len(own) :].sum(), top).simplest()
    return total

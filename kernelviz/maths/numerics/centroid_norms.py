"""‖c‖² for the centroid c of some points, to enough digits to compare it with another's."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.base import row_chunks
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.grid.chebyshev import interpolate_at
from kernelviz.maths.numerics.wide import Wide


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


@dataclass(frozen=True, eq=False)
class CentroidNorms:
    """The squared norm of each group's centroid."""

    kernel: Kernel
    groups: list[Floats]
    norms: list[SquaredNorm]

    @classmethod
    def of(
        cls, kernel: Kernel, groups: list[Floats], earlier: "CentroidNorms | None" = None
    ) -> "CentroidNorms":
        """An edit seldom touches more than one class, so the others' norms are kept."""
        known = []
        if earlier and earlier.kernel == kernel:
            known = [*zip(earlier.groups, earlier.norms, strict=True)]

        def norm_of(group: Floats) -> SquaredNorm:
            same = (norm for points, norm in known if np.array_equal(points, group))
            return next(same, None) or SquaredNorm.of(kernel, group)

        return cls(kernel, groups, [norm_of(group) for group in groups])

    @property
    def values(self) -> Floats:
        return np.array([norm.value for norm in self.norms])

    def above_least(self) -> Wide:
        """Each ‖c‖² less the smallest, which keeps every digit of their differences."""
        least = self.norms[0]
        for norm in self.norms[1:]:
            if norm.minus(least).mantissa < 0:
                least = norm
        gaps = [norm.minus(least) for norm in self.norms]
        return Wide(np.array([g.mantissa for g in gaps]), np.array([g.exponent for g in gaps]))


def _off_diagonal_sum(kernel: Kernel, X: Floats) -> Wide:
    total = Wide(0.0)
    X = np.asfortranarray(X)
    with np.errstate(all="ignore"):
        for rows in row_chunks(len(X), X):
            # A symmetric kernel is evaluated only from the diagonal on, and the rest counts twice.
            start = rows.start if kernel.is_mercer else 0
            own = np.arange(rows.stop - rows.start)
            k = kernel.values(X[rows], X[start:]).without((own, own + rows.start - start))
            top = k.order().max()
            K = k.over(top)
            mirrored = K[:, len(own) :].sum() if kernel.is_mercer else 0
            total += Wide(K.sum() + mirrored, top).simplest()
    return total

"""‖c‖² for the centroid c of some points, to enough digits to compare it with another's."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.blocks import WORTH_THREADS, Blocks, sides
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.precision import SAMPLE
from kernelviz.maths.numerics.reach import cells, reach
from kernelviz.maths.numerics.sums import LOG_NEGLIGIBLE, by_shortcut
from kernelviz.maths.numerics.wide import Wide
from kernelviz.maths.parallel import in_parallel

MANY_POINTS = 1000  # with fewer, every pair is worked out by the kernel's own formula


class SquaredNorm(NamedTuple):
    """‖c‖² = (1/N²) Σᵢⱼ k(xᵢ, xⱼ) in two parts, since with a narrow kernel i = j swamps i ≠ j."""

    own: float
    mutual: Wide

    @classmethod
    def of(cls, kernel: Kernel, X: Floats) -> "SquaredNorm":
        own = float(kernel.diag(X).sum())
        with np.errstate(all="ignore"):
            mutual = _mutual_sum(kernel, X) if len(X) > 1 else Wide(0.0)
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


def _mutual_sum(kernel: Kernel, X: Floats) -> Wide:
    """Σ k(xᵢ, xⱼ) over all i ≠ j. Each cell of points takes its pairs with the later cells."""
    distance = _heard_within(kernel, X)
    if distance == inf:
        return _sum_for_first(kernel, X, len(X))
    is_later = np.ones(len(X), bool)
    groups = []
    for rows, near in cells(X, X, distance):
        is_later[rows] = False
        groups.append((np.append(rows, near[is_later[near]]), len(rows)))
    parts = in_parallel(lambda g: _sum_for_first(kernel, X[g[0]], g[1]), groups, len(groups) > 8)
    return sum(parts, Wide(0.0))


def _heard_within(kernel: Kernel, X: Floats) -> float:
    """All the pairs that are farther apart add less than the rounding of a few near ones."""
    if len(X) < MANY_POINTS or reach(kernel, X, LOG_NEGLIGIBLE) == inf:
        return inf
    some = _directly(kernel, X, SAMPLE)
    log_share = some.exponent + np.log(np.abs(some.mantissa) / kernel.diag(X[:1])[0] / len(X) ** 2)
    return reach(kernel, X, log_share + LOG_NEGLIGIBLE)


def _sum_for_first(kernel: Kernel, X: Floats, count: int) -> Wide:
    """Σ k(xᵢ, xⱼ) over the i ≠ j of which one or both are among the first `count`."""
    first = X[:count]
    both_ways = np.where(np.arange(len(X)) < count, 1.0, 2.0)
    found = by_shortcut(Expansion.of(kernel, X, both_ways), first)
    if found and found.error.max() <= 1e-10 * np.abs(found.scores).max():
        return Wide(float(found.scores.sum() - kernel.diag(first).sum()))
    return _directly(kernel, X, count)


def _directly(kernel: Kernel, X: Floats, count: int) -> Wide:
    """As `_sum_for_first`. A symmetric kernel is evaluated from the diagonal on."""
    blocks = (Blocks.of if len(X) >= MANY_POINTS else Blocks)(kernel, X[:count], X)

    def band(rows: slice) -> Wide:
        total = _sum(blocks.values(rows, rows).without(np.diag_indices(rows.stop - rows.start)))
        for columns in sides(len(X), rows.stop):
            total += _sum(blocks.values(rows, columns), times=2 if kernel.is_mercer else 1)
        for columns in sides(0 if kernel.is_mercer else rows.start):
            total += _sum(blocks.values(rows, columns))
        return total

    is_long = kernel.is_mercer and count * len(X) > 2 * WORTH_THREADS
    return sum(in_parallel(band, sides(count), is_long), Wide(0.0))


def _sum(k: Wide, times: int = 1) -> Wide:
    if k.is_plain:
        return Wide(times * float(k.mantissa.sum()))
    top = k.order().max()
    return Wide(times * k.over(top).sum(), top).simplest()

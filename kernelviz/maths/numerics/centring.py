"""Taking out of a kernel what all its values share, before that swamps their differences.

Moving the origin of feature space changes no distance there. So it changes no nearest centroid,
support vector machine or principal component.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from kernelviz.maths.arrays import EPSILON, Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.base import Symmetry
from kernelviz.maths.kernels.composite import Constant, Product, Sum
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.precision import TOLERANCE, resolution, sample_of
from kernelviz.maths.numerics.primal import FeatureMap, has_design
from kernelviz.maths.numerics.wide import Wide

FLAT = 1e-4  # with a finer resolution than this, a kernel is worth centring
SMALLEST = 1e-100  # a variation below this has no room left to be squared


@dataclass(frozen=True)
class Variation(Kernel):
    """A kernel less the constant that it is close to."""

    kernel: Kernel
    centre: tuple[float, ...]

    @classmethod
    def of(cls, kernel: Kernel, X: Floats) -> "Variation | None":
        """None unless the kernel is nearly constant on X."""
        variation = cls(kernel, tuple(X.mean(axis=0).tolist()))
        if variation.constant == 0:
            return None
        size = variation.size(X)
        is_representable = (
            size > SMALLEST or not variation.values(X[:1], sample_of(X)).mantissa.any()
        )
        return variation if is_representable and size < abs(variation.constant) / 10 else None

    @property
    def constant(self) -> float:
        return self.kernel.level(np.array(self.centre))

    def size(self, X: Floats) -> float:
        return float(np.abs(self.gram(sample_of(X))).max())

    def values(self, X: Floats, Y: Floats) -> Wide:
        with np.errstate(all="ignore"):
            k = self.kernel.variation(X, Y, np.array(self.centre))
        return Wide(np.broadcast_to(k.mantissa, (len(X), len(Y))), k.exponent)

    @property
    def symmetry(self) -> Symmetry:
        return self.kernel.symmetry

    def nodes(self, width: float) -> float:
        return self.kernel.nodes(width)

    def __str__(self) -> str:
        return str(self.kernel)


def without_constant(kernel: Kernel, X: Floats) -> Kernel:
    """The kernel less a constant, chosen so that its values keep their digits on X."""
    terms = _varying_terms(kernel)
    if resolution(reduce(Sum, terms), X) < FLAT:
        terms = [Variation.of(term, X) or term for term in terms]
    return reduce(Sum, terms)


def centred(kernel: Kernel, X: Floats) -> Kernel:
    """A kernel with the same distances in feature space, whose values keep their digits on X."""
    terms = _varying_terms(kernel)
    if resolution(reduce(Sum, terms), X) < FLAT:
        terms = [centred_features(term, X) or Variation.of(term, X) or term for term in terms]
    return reduce(Sum, terms)


def centred_features(kernel: Kernel, X: Floats) -> FeatureMap | None:
    """None if there is no finite φ, or if the points differ only in its last few digits."""
    if not has_design(kernel, X):
        return None
    features = FeatureMap.centred_on(kernel, X)
    spread = np.abs(features.design(X)).max(axis=0)
    kernel.require_finite(np.minimum(spread, 1e100) ** 2)
    rounding = EPSILON * np.abs(np.array(features.origin)[spread > 0]).max(initial=0)
    return features if rounding <= TOLERANCE * spread.max() else None


def _varying_terms(kernel: Kernel) -> list[Kernel]:
    """The terms of the kernel, multiplied out, that are not constant. Or itself, if none is."""
    terms = _multiplied_out(kernel)
    varying = [k for k in terms if not all(isinstance(part, Constant) for part in k.parts())]
    return varying or [kernel]


def _multiplied_out(kernel: Kernel, most: int = 32) -> list[Kernel]:
    if isinstance(kernel, Sum):
        return _multiplied_out(kernel.left) + _multiplied_out(kernel.right)
    if isinstance(kernel, Product):
        left, right = _multiplied_out(kernel.left), _multiplied_out(kernel.right)
        if len(left) * len(right) <= most:
            return [Product(a, b) for a in left for b in right]
    return [kernel]


def far_form(scores: Expansion) -> Expansion | None:
    """For scores in a Variation whose weights sum to 0, the same scores in the kernel itself.

    Far from the points it is the kernel that is small, and its variation that only cancels.
    """
    if not isinstance(scores.kernel, Variation):
        return None
    return Expansion(scores.kernel.kernel, scores.centres, scores.weights, scores.bias)


def magnified(scores: Expansion) -> Expansion:
    """Scores in a Variation are tiny. These are of ordinary size, and have the same winner."""
    size = scores.kernel.size(scores.centres) if isinstance(scores.kernel, Variation) else 0
    return scores.times(1 / size) if size else scores


def dual_form(kernel: Kernel, X: Floats, weights: Floats, precise: Expansion) -> Expansion:
    """Σ aₙ k(x, xₙ) + b, with the b that makes it the same function as `precise`."""
    if precise.kernel == kernel and np.array_equal(precise.weights, weights):
        return precise
    terms = Expansion.of(kernel, X, weights)
    return terms.shifted(precise(X[:1])[:, 0] - terms(X[:1])[:, 0])

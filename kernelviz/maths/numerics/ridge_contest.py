"""A ridge classifier's scores, rewritten where its winner depends on their last digits."""

from dataclasses import replace

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.centring import Variation
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.places import Places
from kernelviz.maths.numerics.precision import OutOfReach
from kernelviz.maths.numerics.primal import is_primal
from kernelviz.maths.numerics.ridge import RidgeFit
from kernelviz.maths.numerics.sums import evaluate


def contests(
    solution: RidgeFit, kernel: Kernel, X: Floats, T: Floats, lam: float
) -> tuple[Expansion, Expansion | None]:
    """Scores with the same winner that keep the digits of small leads; and, if those do so only
    near the points, others for far away."""
    variation = Variation.of(kernel, X)
    if variation and 0 < len(X) * variation.size(X) < lam:
        near = _nearly_constant_contest(variation, X, solution.weights, T, lam)
        return near, Expansion.of(kernel, X, solution.weights)
    if is_primal(solution.scores):
        return solution.scores, None
    return _with_shared_places_resolved(solution.scores, Places.of(X), T, lam), None


def _nearly_constant_contest(
    variation: Variation, X: Floats, a: Floats, T: Floats, lam: float
) -> Expansion:
    """With k = c + v, a score is c·Σa + Σ aₙ v(x, xₙ). Adding up the weights would lose Σa in
    rounding, so it comes from adding up the rows of (K + λI)a = t."""
    varying = Expansion.of(variation, X, a).times(lam / variation.size(X))
    totals = (T.sum(axis=0) - T.sum(axis=0).max()) * lam / variation.size(X)
    at_points = evaluate(varying, X, typical=1).sum(axis=1)
    return varying.shifted((totals - at_points) / (len(X) + lam / variation.constant))


def _with_shared_places_resolved(
    scores: Expansion, places: Places, T: Floats, lam: float
) -> Expansion:
    """A lone place that two classes share has a target of 0, and a weight that may be smaller than
    the solver's rounding. It is taken again from its own row of (K + λI)a = t."""
    kernel = scores.kernel
    a = scores.weights.copy()
    faint = (places.sums(T) == 0) & (np.abs(a) < 1e-9 * np.abs(a).max())
    a[faint] = 0
    for place in np.flatnonzero(faint.any(axis=1)):
        with np.errstate(all="ignore"):
            values = kernel.values(places.X[place, None], places.X)[0]
        k = values.plain()
        columns = faint[place]
        if not values.is_plain and np.abs(np.delete(k, place)).max() < 1e-290:
            raise OutOfReach(kernel, "or widen the kernel")
        own = k[place] + lam / places.counts[place, 0]
        a[place, columns] = -(k @ a[:, columns]) / (own or 1)
    return replace(scores, weights=a)

"""The one-class score has no natural size, and many points lie exactly on its boundary."""

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.centring import without_constant
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.margin_problem import Machines, MarginProblem
from kernelviz.maths.numerics.precision import FINEST, OutOfReach, sample_of
from kernelviz.maths.numerics.sums import evaluate


def score_unit(kernel: Kernel, X: Floats) -> float:
    """The least that f is likely to vary over the points, if its weights sum to 1."""
    K = without_constant(kernel, X).gram(sample_of(X))
    spread = float(np.median(np.ptp(K, axis=1)))
    size = float(np.abs(K).max())
    if spread < FINEST * size and not kernel.is_mercer and np.ptp(X, axis=0).any():
        raise OutOfReach(kernel)
    return (spread or size or 1) / max(len(K), 10)  # f averages the rows of K, which evens it out


def with_boundary_inside(machines: Machines, X: Floats, problem: MarginProblem) -> Expansion:
    """A solver leaves the points of the boundary a little to either side of it. Moving b that far
    puts them all inside, so only points of full weight can be outside, and those are at most νN."""
    scores = machines.scores
    f = evaluate(scores.pruned(), X, typical=problem.unit)[0]
    allowed = problem.allowance * problem.unit
    clearance = allowed / 1000
    is_zero = np.abs(f).max() <= allowed and abs(scores.bias.plain()[0]) <= allowed
    if is_zero and not scores.kernel.level(X[0]):  # w = 0, so the boundary is everywhere
        return scores.times(0).shifted(clearance)
    lowest = f[machines.weights[:, 0] < problem.C].min(initial=0)
    return scores.shifted(max(clearance, 100 * scores.rounding(sample_of(X)).max()) - lowest)

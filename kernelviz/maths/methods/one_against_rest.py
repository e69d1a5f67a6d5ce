"""Several classes as two-class problems, each with one class against all the others."""

import numpy as np

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.numerics.expansion import Expansion


def one_against_rest(members: Ints) -> Floats:
    """Targets (N, classes): +1 for a point's own class and −1 for the others."""
    return np.where(members[:, None] == np.arange(members.max() + 1), 1.0, -1.0)


def targets_to_solve(members: Ints) -> Floats:
    """Of two classes only the second's, since the first's score is minus that one's."""
    T = one_against_rest(members)
    return T[:, 1:] if T.shape[1] == 2 else T


def for_each_class(solved: Expansion) -> Expansion:
    """From scores with no bias for `targets_to_solve`."""
    if solved.count > 1:
        return solved
    return Expansion.of(solved.kernel, solved.centres, solved.weights * [-1, 1])

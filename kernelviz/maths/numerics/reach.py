"""A narrow kernel joins only the points that are near each other."""

from collections.abc import Iterator
from math import inf

import numpy as np

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.base import Symmetry

RUNGS = np.append(0, np.geomspace(1e-6, 1, 700))  # distances to try, each 2% above the last
WIDEST_CELL = 3  # in reaches; the halves of a narrower one would share most of their centres
FEW_PAIRS = 200_000  # of a point and a centre; a cell with so few is not worth halving


def reach(kernel: Kernel, X: Floats, log_share: float) -> float:
    """A distance past which |k(x, y)| < e^log_share · k(x, x), as far as X extends.

    It is infinite if there is none, or if the kernel depends on more than distances.
    """
    if not (kernel.is_mercer and kernel.symmetry == Symmetry.DISTANCES):
        return inf
    with np.errstate(all="ignore"):
        distances = np.linalg.norm(np.ptp(X, axis=0)) * RUNGS
        k = kernel.values(np.zeros((1, 1)), distances[:, None])
        logs = (k.exponent + np.log(np.abs(k.mantissa)))[0]
    last_heard = np.flatnonzero(~(logs < logs[0] + log_share))[-1]
    return float(np.append(distances, inf)[last_heard + 1])


def cells(P: Floats, centres: Floats, distance: float) -> Iterator[tuple[Ints, Ints]]:
    """Splits the rows of P into compact groups, each with the centres within `distance` of it."""
    waiting = [(np.arange(len(P)), np.arange(len(centres)))]
    while waiting:
        checkpoint()
        rows, near = waiting.pop()
        points = P[rows]
        low, high = points.min(axis=0), points.max(axis=0)
        axis = (high - low).argmax()
        if distance < inf:
            candidates = centres[near]
            outside = candidates - candidates.clip(low, high)
            near = near[np.einsum("nd,nd->n", outside, outside) <= distance**2]
        is_lower = points[:, axis] < (low[axis] + high[axis]) / 2
        is_wide = high[axis] - low[axis] > WIDEST_CELL * distance
        if is_wide and is_lower.any() and len(rows) * len(near) > FEW_PAIRS * P.shape[1]:
            waiting += [(rows[is_lower], near), (rows[~is_lower], near)]
        else:
            yield rows, near

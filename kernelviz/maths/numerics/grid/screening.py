"""A kernel of distance in single precision, which is several times quicker.

Its error has a bound, and the few places whose lead is within that are decided again in full.
"""

import numpy as np

from kernelviz.maths.arrays import SINGLE_PRECISION, Floats, row_by_row
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.numerics.decision import Decider, Decision, Verdict
from kernelviz.maths.numerics.expansion import Scores

LARGEST_DECAY = 70  # k may fall by e to this power across the view, and stay a normal float32
FARTHEST = 1e15  # a longer distance, or one over this, has no square in single precision
WORTH_SCREENING = 10_000  # kernel values
BLOCK = 100_000  # kernel values at a time, so that they stay in the cache
PLACES = 4096  # in a block, which leaves few terms to be summed in single precision
# Each of these many roundings changes k, or a distance, by at most SINGLE_PRECISION of its size.
VALUE_ROUNDINGS = 32
DISTANCE_ROUNDINGS = 12
UNDERFLOW = 1e-37  # the most that a term can lose by being too small


def screened(decision: Decision, xs: Floats, ys: Floats) -> Decider:
    """The same decision for places on this grid, but quicker if its kernel allows."""
    expansion = decision.expansion
    if not np.isfinite(steepness := expansion.kernel.steepness):
        return decision
    corners = np.array([(xs[0], ys[0]), (xs[-1], ys[-1])])
    middle = corners.mean(axis=0)
    # On a plane among more columns, a centre has further coordinates after its shadow's.
    centres = np.column_stack(
        [expansion.centres[:, :2] - middle, np.linalg.norm(expansion.centres[:, 2:], axis=1)]
    )
    reach = np.linalg.norm(corners[0] - middle) + np.linalg.norm(centres, axis=1).max()
    if steepness * reach > LARGEST_DECAY or not 1 / FARTHEST < reach < FARTHEST:
        return decision
    return _Screened(
        decision, middle, centres, VALUE_ROUNDINGS + DISTANCE_ROUNDINGS * steepness * reach
    )


class _Screened:
    def __init__(
        self, decision: Decision, middle: Floats, centres: Floats, roundings: float
    ) -> None:
        expansion = decision.expansion
        self._decision = decision
        self._middle = middle
        self._centres = centres.astype(np.float32)
        self._are_on_plane = not centres[:, 2].any()
        self._roundings = roundings  # in one kernel value
        self._weights = np.vstack([expansion.weights.T, expansion.weight_sizes]).astype(np.float32)
        self._bias = expansion.bias.plain()
        self._underflow = UNDERFLOW * (len(centres) + expansion.weight_sizes.sum())

    @property
    def count(self) -> int:
        return self._decision.count

    def __call__(self, P: Floats) -> Verdict:
        if len(P) * len(self._centres) < WORTH_SCREENING:
            return self._decision(P)
        places = min(len(P), PLACES)
        summed = min(len(self._centres), BLOCK // places)
        with row_by_row():
            sums = np.hstack([self._sums(P[rows], summed) for rows in chunks(len(P), 1, places)])
            error = (self._roundings + summed) * SINGLE_PRECISION * sums[-1] + self._underflow
            size = sums[-1] + np.abs(self._bias).max()
            scores = Scores(sums[:-1] + self._bias[:, None], size, 0.0)
            verdict, doubtful = self._decision.judge(scores, 2 * error)
        doubtful |= ~np.isfinite(verdict.margin)
        if doubtful.any():
            verdict.winner[doubtful], verdict.margin[doubtful] = self._decision(P[doubtful])
        return verdict

    def _sums(self, P: Floats, summed: int) -> Floats:
        """Σ aᵢ k for each score and then Σ |aᵢ| k, with `summed` centres at a time."""
        x, y = np.ascontiguousarray((P - self._middle).T, np.float32)
        kernel = self._decision.expansion.kernel
        sums = np.zeros((len(self._weights), len(P)))
        for some in chunks(len(self._centres), 1, summed):
            across, up, off = self._centres[some].T[:, :, None]
            squares = _squared(x - across)
            squares += _squared(y - up)
            if not self._are_on_plane:
                squares += off**2
            K = kernel.at_distance(np.sqrt(squares, out=squares)).plain()
            sums += (self._weights[:, None, some] @ K)[:, 0]  # row by row, which BLAS does quicker
        return sums


def _squared(values: Floats) -> Floats:
    return np.asarray(np.square(values, out=values))

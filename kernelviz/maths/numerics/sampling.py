"""Random functions of one variable with a given covariance, which stay put as the view moves.

A draw is white noise times a square root of the covariance. Two choices make it steady:

- The root is the symmetric one. Unlike a Cholesky factor or eigenvectors, that is continuous in
  the covariance, so a draw deforms smoothly as points and parameters move.
- The noise belongs to the axis and not to the view. A draw is first decided at fixed anchors. The
  finer detail that they leave open comes from noise on a lattice that is fixed too.
"""

from dataclasses import dataclass
from math import ceil, floor, log2

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.interrupt import checkpoint

# Close together where standardised points lie, and unevenly, so that no period slips between them.
ANCHORS = 3 * np.sinh(np.linspace(-2.5, 2.5, 112))
JITTER = 1e-9  # the variance of the noise through which anchors are seen, as a share of the prior's
NEGLIGIBLE = 1e-5  # detail with a smaller share of the variance would move a draw by under a pixel
MOST_CELLS = 340  # across the view; the root of a larger matrix would take over a frame
MARGIN = 16  # cells beyond each side of the view, over which their noise fades out
COARSEST_LEVEL = 12  # cells wider than 2¹² have noise that is unrelated to that of finer ones
# Independent sources of noise. The anchors' is one whose first draws, which all see, are typical.
SUM_STREAM = 0
DIFFERENCE_STREAM = 1
ANCHOR_STREAM = 88
BLOCK = 256  # cells whose noise comes from one generator


@dataclass(frozen=True)
class Lattice:
    """The cells from `first` up to `last` of those that divide the axis in steps of 2^level."""

    level: int
    first: int
    last: int

    @classmethod
    def around(cls, low: float, high: float) -> "Lattice":
        level = ceil(log2((high - low) / MOST_CELLS))
        step = 2.0**level
        return cls(level, floor(low / step) - MARGIN, ceil(high / step) + MARGIN)

    @property
    def step(self) -> float:
        return 2.0**self.level

    @property
    def centres(self) -> Floats:
        return (np.arange(self.first, self.last + 1) + 0.5) * self.step

    def fading(self, low: float, high: float) -> Floats:
        """1 in the view and just beyond, falling to 0, so that no cell comes or goes abruptly."""
        beyond = np.maximum(low - self.centres, self.centres - high) / self.step
        return np.asarray(np.interp(beyond, (2, MARGIN - 1), (1, 0)))

    def noise(self, count: int, seed: int) -> Floats:
        """(count, cells) white noise. A cell's is the sum of that of its two halves, over √2."""
        if self.level >= COARSEST_LEVEL:
            return self._fresh(count, seed, stream=SUM_STREAM)
        wider = Lattice(self.level + 1, self.first // 2, self.last // 2)
        sums = wider.noise(count, seed)
        differences = wider._fresh(count, seed, stream=DIFFERENCE_STREAM)
        halves = np.stack([sums + differences, sums - differences], axis=2) / np.sqrt(2)
        return self._cut(halves.reshape(count, -1), start=2 * wider.first)

    def _fresh(self, count: int, seed: int, stream: int) -> Floats:
        blocks = range(self.first // BLOCK, self.last // BLOCK + 1)
        noise = [_white((seed, stream, self.level, block), count, BLOCK) for block in blocks]
        return self._cut(np.hstack(noise), start=blocks[0] * BLOCK)

    def _cut(self, values: Floats, start: int) -> Floats:
        """Its own part of the values of the cells from `start` on."""
        return values[:, self.first - start : self.last + 1 - start]


def _white(key: tuple[int, ...], count: int, length: int) -> Floats:
    """The same for the same key, and a larger count only adds rows."""
    return np.random.default_rng([part % 2**64 for part in key]).standard_normal((count, length))


def draws(
    covariance: Floats, scales: Floats, fading: Floats, lattice: Lattice, count: int, seed: int
) -> Floats:
    """(count, cells) draws about 0. They have the given covariance wherever `fading` is 1.

    `covariance` is of some anchors and then the lattice's cells. `scales` has the prior's standard
    deviation at each of those anchors.
    """
    n = len(scales)
    eigenvalues, U = np.linalg.eigh(covariance[:n, :n] / np.outer(scales, scales))
    whitening = U / np.sqrt(np.abs(eigenvalues) + JITTER) @ U.T
    influence = whitening @ (covariance[:n, n:] / scales[:, None])
    coarse = _white((seed, ANCHOR_STREAM), count, n) @ influence
    rest = covariance[n:, n:] - influence.T @ influence
    if (rest.diagonal() <= NEGLIGIBLE * covariance.diagonal()[n:]).all():
        return np.asarray(coarse)
    checkpoint()
    eigenvalues, U = np.linalg.eigh(rest * np.outer(fading, fading))
    detail = (lattice.noise(count, seed) @ U) * np.sqrt(np.maximum(eigenvalues, 0)) @ U.T
    return np.asarray(coarse + detail)

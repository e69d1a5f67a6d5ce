"""The exact class at every pixel, fast.

Each stage decides the pixels that it can vouch for and leaves the rest to the next: interpolation
for smooth kernels, rescaled tiles for separable ones, then the plain formula.
"""

import numpy as np

from kernelviz.maths.arrays import SINGLE_PRECISION, Floats, Ints
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.numerics.decision import Decider, Decision
from kernelviz.maths.numerics.grid.chebyshev import Interpolant, interpolate
from kernelviz.maths.numerics.grid.pixels import PixelGrid, places
from kernelviz.maths.numerics.grid.screening import screened
from kernelviz.maths.numerics.grid.tiles import fill_tiles
from kernelviz.maths.numerics.grid.trace import trace

MANY_SCORES = 64
FEW_PIXELS = 20_000  # about what tracing a screenful evaluates
FEW_DRAFT_PIXELS = 2000
WORTH_TILING = 200  # open pixels for each score
THOROUGH_WORK = 10**7  # kernel values worth spending so that a smooth kernel needs no tracing
GAUSSIAN_BUDGET = 1000  # samples; past this, tiles drop enough centres to be quicker


def trace_grid(decision: Decider, xs: Floats, ys: Floats, points: Floats | None) -> PixelGrid:
    """Decide the grid of ascending xs and ys. Small regions are sought under `points`.

    With no points it makes a draft, which may miss small regions.
    """
    grid = PixelGrid.blank(xs, ys)
    _finish(grid, decision, points, FEW_DRAFT_PIXELS if points is None else FEW_PIXELS)
    return grid


def _finish(grid: PixelGrid, decision: Decider, points: Floats | None, few: int) -> None:
    """Decide the pixels that are still open: one by one if there are `few`, or else by tracing."""
    remaining = np.count_nonzero(grid.open)
    if remaining > few:
        trace(grid, decision, points)
    elif remaining:
        grid.settle(decision, *places(grid.open))


class FastDecision:
    """An expansion's decision, by the quickest route that leaves no doubt."""

    def __init__(self, decision: Decision) -> None:
        self._decision = decision
        self._expansion = decision.expansion
        # The view's interpolant usually covers the training points, whose errors are counted next.
        self.latest: Interpolant | None = None

    def on_grid(self, xs: Floats, ys: Floats, points: Floats | None) -> PixelGrid:
        """As `trace_grid`."""
        grid = PixelGrid.blank(xs, ys)
        if not self._expansion.weights.any():  # a constant, which may be a tie at every pixel
            verdict = self._decision(np.zeros((1, 2)))
            grid.labels[:], grid.margin[:], grid.open[:] = verdict.labels, verdict.margin, False
            return grid
        kernel = self._expansion.kernel
        centres = len(self._expansion.centres)
        few = FEW_DRAFT_PIXELS if points is None else FEW_PIXELS
        with np.errstate(all="ignore"):
            # With hundreds of pairs of classes and few points, whole fields cost more than tracing.
            if self._expansion.count <= max(MANY_SCORES, centres / 2):
                self._interpolate(grid, GAUSSIAN_BUDGET if kernel.is_gaussian else few)
                if not grid.open.any():
                    return grid
                worth_tiling = min(WORTH_TILING * self._expansion.count, few)
                if kernel.separable and np.count_nonzero(grid.open) > worth_tiling:
                    fill_tiles(grid, self._decision)
            if points is not None and kernel.is_smooth:
                few = max(few, THOROUGH_WORK // (centres + 10))  # a pixel costs 10 more besides
            _finish(grid, screened(self._decision, xs, ys), points, few)
        return grid

    def _interpolate(self, grid: PixelGrid, budget: float) -> None:
        field = interpolate(self._expansion, grid.xs, grid.ys, min(grid.open.size / 2, budget))
        if field is not None:
            self.latest = field
            _fill_from(field, grid, self._decision)


def _fill_from(field: Interpolant, grid: PixelGrid, decision: Decision) -> None:
    """Decide each pixel whose lead is larger than the interpolant's error."""
    down = field.y.basis(grid.ys)
    across = field.x.basis(grid.xs).T
    count = decision.count
    height, width = grid.open.shape
    numbers = 2**16 * min(count, 16)  # in one band of rows, so that it stays in the cache

    def fill(rows: slice | Ints, across: Floats, error: float) -> None:
        series = (down[rows] @ field.coefficients).astype(across.dtype)
        scores = series.reshape(-1, len(across)) @ across
        grid.labels[rows], margin = decision.rule(scores.reshape(count, -1, width))
        grid.margin[rows] = margin
        grid.open[rows] = margin <= 2 * error

    # Single precision is twice as quick. Rows where its rounding could matter are done again.
    size = float(np.abs(field.coefficients).sum(axis=(1, 2)).max())
    rounding = (len(across) + 4) * SINGLE_PRECISION * size
    is_in_single_range = 1e-30 < rounding < 1e30
    if is_in_single_range and count <= MANY_SCORES:
        single = across.astype(np.float32)
        for band in chunks(height, count * width, numbers):
            fill(band, single, field.error + rounding)
    doubtful = np.flatnonzero(grid.open.any(axis=1))
    remaining = np.count_nonzero(grid.open)
    kernel_values = remaining * len(decision.expansion.centres)
    if (
        count > 1
        and remaining <= FEW_DRAFT_PIXELS
        and kernel_values < len(doubtful) * width * count
    ):
        return  # so few are quicker to settle one by one than to do their rows again
    for some in chunks(len(doubtful), count * width, numbers):
        fill(doubtful[some], across, field.error)

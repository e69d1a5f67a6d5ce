"""The exact class at every pixel, fast.

Each stage decides the pixels that it can vouch for and leaves the rest to the next: interpolation
for smooth kernels, rescaled tiles for separable ones, then the plain formula.
"""

from weakref import WeakKeyDictionary

import numpy as np

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.numerics.decision import Decision, Verdict
from kernelviz.maths.numerics.grid.chebyshev import Interpolant, interpolate, interpolate_at
from kernelviz.maths.numerics.grid.pixels import PixelGrid, places
from kernelviz.maths.numerics.grid.tiles import fill_tiles
from kernelviz.maths.numerics.grid.trace import trace

MANY_SCORES = 64
THOROUGH_WORK = 10**7  # kernel values worth spending so that a smooth kernel needs no tracing
FEW_PIXELS = 20_000  # about what tracing a screenful evaluates

# The view's interpolant usually covers the training points too, whose errors are counted next.
_latest: WeakKeyDictionary[Decision, Interpolant] = WeakKeyDictionary()


def decide_grid(decision: Decision, xs: Floats, ys: Floats, points: Floats | None) -> PixelGrid:
    """Decide the grid of ascending xs and ys. Small regions are sought under `points`.

    With no points it makes a draft, which may miss small regions.
    """
    grid, few = PixelGrid.blank(xs, ys), FEW_PIXELS if points is not None else FEW_PIXELS // 10
    expansion = decision.expansion
    with np.errstate(all="ignore"):
        # With hundreds of pairs of classes and few points, whole fields cost more than tracing.
        if expansion.count <= max(MANY_SCORES, len(expansion.centres) / 2):
            _fill_by_interpolation(grid, decision, budget=min(grid.open.size / 2, few))
            if not grid.open.any():
                return grid
            if expansion.kernel.separable and np.count_nonzero(grid.open) > 200:
                fill_tiles(grid, decision)
        remaining = np.count_nonzero(grid.open)
        if points is not None and expansion.kernel.is_smooth:
            few = max(few, THOROUGH_WORK // (len(expansion.centres) + 10))
        if remaining > few:
            trace(grid, decision, points)
        elif remaining:
            grid.settle(decision, *places(grid.open))
    return grid


def decide_points(decision: Decision, P: Floats) -> Verdict:
    """`decision(P)`, by interpolation where that is quicker and leaves no doubt."""
    field = _latest.get(decision)
    if len(P) < 100 or not (field and field.covers(P) and field.is_precise):
        field = interpolate_at(decision.expansion, P)
    winner, margin = np.empty(len(P), np.int16), np.zeros(len(P))
    for rows in chunks(len(P), decision.expansion.count, numbers=2**20):
        if field:
            winner[rows], margin[rows] = decision.rule(field.at(P[rows]))
        doubtful = rows.start + np.flatnonzero(margin[rows] <= (2 * field.error if field else 0))
        if len(doubtful):
            winner[doubtful], margin[doubtful] = decision(P[doubtful])
    return Verdict(winner, margin)


def _fill_by_interpolation(grid: PixelGrid, decision: Decision, budget: float) -> None:
    expansion = decision.expansion
    if expansion.kernel.is_gaussian:  # past this, tiles drop enough centres to be quicker
        budget = min(grid.open.size / 2, 1000)
    field = interpolate(expansion, grid.xs, grid.ys, budget)
    if field is None:
        return
    _latest[decision] = field
    down, across = field.y.basis(grid.ys), field.x.basis(grid.xs).T
    count, width = expansion.count, len(grid.xs)
    numbers = 2**16 * min(count, 16)

    def fill(rows: slice | Ints, across: Floats, error: float) -> None:
        series = (down[rows] @ field.coefficients).astype(across.dtype)
        scores = series.reshape(-1, len(across)) @ across
        grid.labels[rows], margin = decision.rule(scores.reshape(count, -1, width))
        grid.margin[rows], grid.open[rows] = margin, margin <= 2 * error

    # Single precision is twice as quick. Rows where its rounding could matter are done again.
    rounding = (
        (len(across) + 4) * 2.0**-24 * float(np.abs(field.coefficients).sum(axis=(1, 2)).max())
    )
    if 1e-30 < rounding < 1e30 and count <= MANY_SCORES:
        single = across.astype(np.float32)
        for band in chunks(len(down), count * width, numbers):
            fill(band, single, field.error + rounding)
    if count > 1 and np.count_nonzero(grid.open) < min(
        20 * (count - 1), len(down)
    ):  # fewer to settle than to do again
        return
    doubtful = np.flatnonzero(grid.open.any(axis=1))
    for some in chunks(len(doubtful), count * width, numbers):
        fill(doubtful[some], across, field.error)

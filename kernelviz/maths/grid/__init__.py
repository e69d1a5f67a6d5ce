"""The exact class at every pixel, fast.

Each stage decides the pixels that it can vouch for and leaves the rest to the next: interpolation
for smooth kernels, rescaled tiles for separable ones, then the plain formula.
"""

from weakref import WeakKeyDictionary

import numpy as np

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.decision import Decision, Verdict
from kernelviz.maths.grid.canvas import Canvas, places
from kernelviz.maths.grid.chebyshev import Interpolant, interpolate, interpolate_at
from kernelviz.maths.grid.tiles import fill_tiles
from kernelviz.maths.grid.trace import trace
from kernelviz.maths.interrupt import chunks

MANY_SCORES = 64  # past this, whole fields of scores cost more than following the boundaries
FEW_PIXELS = 20_000  # about what tracing would evaluate

# The view's interpolant usually covers the training points too, whose errors are counted next.
_latest: WeakKeyDictionary[Decision, Interpolant] = WeakKeyDictionary()


def decide_grid(decision: Decision, xs: Floats, ys: Floats, points: Floats) -> Canvas:
    """Decide the grid of ascending xs and ys. Small regions are sought under `points`."""
    canvas = Canvas.blank(xs, ys)
    expansion = decision.expansion
    with np.errstate(all="ignore"):
        if expansion.count <= MANY_SCORES:
            _fill_by_interpolation(canvas, decision)
            if expansion.kernel.separable and np.count_nonzero(canvas.open) > 200:
                fill_tiles(canvas, decision)
        remaining = np.count_nonzero(canvas.open)
        if remaining > FEW_PIXELS:
            trace(canvas, decision, points)
        elif remaining:
            canvas.settle(decision, *places(canvas.open))
    return canvas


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


def _fill_by_interpolation(canvas: Canvas, decision: Decision) -> None:
    budget = min(canvas.open.size / 2, 2 * FEW_PIXELS)
    if decision.expansion.kernel.is_gaussian:  # past this, tiles drop enough centres to be quicker
        budget = min(budget, 1000 * decision.expansion.count)
    field = interpolate(decision.expansion, canvas.xs, canvas.ys, budget)
    if field is None:
        return
    _latest[decision] = field
    across, down = field.coefficients @ field.x.basis(canvas.xs).T, field.y.basis(canvas.ys)
    # Single precision is twice as quick. Rows where its rounding could matter are done again.
    rounding = (down.shape[1] + 4) * 2.0**-24 * float(np.abs(across).sum(axis=1).max())
    width, numbers = len(across) * len(canvas.xs), 2**16 * min(len(across), 8)

    def fill(rows: slice | Ints, scores: Floats, error: float) -> None:
        canvas.labels[rows], margin = decision.rule(scores)
        canvas.margin[rows], canvas.open[rows] = margin, margin <= 2 * error

    if 1e-30 < rounding < 1e30:
        quick_down, quick_across = down.astype(np.float32, order="C"), across.astype(np.float32)
        for band in chunks(len(down), width, numbers):
            fill(band, quick_down[band] @ quick_across, field.error + rounding)
    doubtful = np.flatnonzero(canvas.open.any(axis=1))
    for some in chunks(len(doubtful), width, numbers):
        fill(doubtful[some], down[doubtful[some]] @ across, field.error)

"""Any kernel: decide a coarse lattice, then halve the step and follow only the boundaries.

A region is found if it holds a lattice pixel or a training point, touches the edge, lies at the
bottom of a dip in the margin, or touches the boundary of a region that was found.
"""

import numpy as np

from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.maths.numerics.decision import Decider
from kernelviz.maths.numerics.grid.pixels import PixelGrid, changes, places

LATTICE = 40  # the fewest pixels along the coarsest lattice's shorter side
DRAFT_LATTICE = 14  # the same for a draft
AROUND = np.array([(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)]).T


def trace(grid: PixelGrid, decision: Decider, points: Floats | None) -> None:
    side = DRAFT_LATTICE if points is None else LATTICE
    step = 2 ** max(0, int(np.log2(min(grid.open.shape) / side)))
    lattice = grid[::step, ::step]
    lattice.settle(decision, *places(lattice.open))
    seeds = under(grid, np.empty((0, 2)) if points is None else points)
    dips = np.array(places(_local_minima(lattice.margin))) * step
    while step > 1:
        step //= 2
        level = grid[::step, ::step]
        dips = _descend(level, decision, dips // step) * step
        if step == 1:
            level.settle(decision, *_still_open(level, np.hstack([seeds, _rim(level)])))
        guess(level)
        _follow(level, decision)


def under(grid: PixelGrid, points: Floats) -> Ints:
    """The pixel nearest to each point in view, as rows and columns (2, n)."""
    x, y = points.T
    xs, ys = grid.xs, grid.ys
    seen = (xs[0] <= x) & (x <= xs[-1]) & (ys[0] <= y) & (y <= ys[-1])
    rows = np.searchsorted((ys[1:] + ys[:-1]) / 2, y[seen])
    return np.array([rows, np.searchsorted((xs[1:] + xs[:-1]) / 2, x[seen])])


def _rim(grid: PixelGrid) -> Ints:
    rim = np.zeros(grid.open.shape, bool)
    rim[[0, -1], ::4] = rim[::4, [0, -1]] = rim[-1, -1] = True
    return np.array(places(rim))


def _local_minima(margin: Floats) -> Bools:
    height, width = margin.shape
    padded = np.pad(margin, 1, constant_values=np.inf)
    others = [padded[1 + i :, 1 + j :][:height, :width] for i, j in AROUND.T if i or j]
    return np.asarray(margin < np.min(others, axis=0))


def _neighbourhoods(level: PixelGrid, pixels: Ints) -> Ints:
    """(2, n, 9): the rows and columns around each pixel."""
    last = np.array(level.open.shape)[:, None, None] - 1
    return np.asarray(np.clip(pixels[:, :, None] + AROUND[:, None, :], 0, last))


def _still_open(level: PixelGrid, pixels: Ints) -> tuple[Ints, Ints]:
    rows, columns = pixels.reshape(2, -1)
    wanted = level.open[rows, columns]
    width = level.open.shape[1]
    flat = np.sort(rows[wanted] * width + columns[wanted])
    rows, columns = np.divmod(flat[np.diff(flat, prepend=-1) > 0], width)
    return rows, columns


def _descend(level: PixelGrid, decision: Decider, dips: Ints) -> Ints:
    """Step each dip to its lowest neighbour. One that reaches another class is dropped,
    since its boundary is then followed."""
    rows, columns = around = _neighbourhoods(level, dips)
    level.settle(decision, *_still_open(level, around))
    labels = level.labels[rows, columns]
    lowest = level.margin[rows, columns].argmin(axis=1)
    going = np.flatnonzero((labels == labels[:, :1]).all(axis=1))
    return around[:, going, lowest[going]]


def guess(level: PixelGrid) -> None:
    """Give each open pixel the label of the coarser level, and a margin between its neighbours'."""
    decided = ~level.open
    decided[::2, ::2] = False
    where = places(decided)
    labels = level.labels
    margin = level.margin
    known = labels[where], margin[where]
    for lines, values in ((labels[::2].T, margin[::2].T), (labels, margin)):
        # numpy would copy these anyway, since they overlap their targets, but in a slower order.
        lines[1::2] = lines[:-1:2].copy("K")
        coarse = values[::2].copy("K")
        values[1:-1:2] = (coarse[:-1] + coarse[1:]) * 0.5
        if len(values) % 2 == 0:
            values[-1] = values[-2]
    labels[where], margin[where] = known


def _follow(level: PixelGrid, decision: Decider) -> None:
    """Decide pixels until both sides of every change of label are decided."""
    labels = level.labels
    frontier = places(changes(labels) & level.open)
    while len(frontier[0]):
        guessed = labels[frontier]
        level.settle(decision, *frontier)
        surprises = np.array(frontier)[:, labels[frontier] != guessed]
        frontier = _still_open(level, _neighbourhoods(level, surprises))

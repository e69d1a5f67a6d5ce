"""Any kernel: decide a coarse lattice, then halve the step and follow only the boundaries.

A region is found if it holds a lattice pixel or a training point, touches the edge, lies at the
bottom of a dip in the margin, or touches the boundary of a region that was found.
"""

import numpy as np

from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.maths.numerics.decision import Decider
from kernelviz.maths.numerics.grid.pixels import PixelGrid, edges, places

LATTICE = 40  # the fewest pixels along the coarsest lattice's shorter side
DRAFT_LATTICE = 14  # the same for a draft
RIM_STEP = 4  # pixels between those that are decided along the edge
AROUND = np.array([(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)]).T


def trace(grid: PixelGrid, decision: Decider, points: Floats | None) -> None:
    side = DRAFT_LATTICE if points is None else LATTICE
    step = 2 ** max(0, int(np.log2(min(grid.open.shape) / side)))
    fill_in = guess if grid.open.all() else _guess_the_open
    lattice = grid[::step, ::step]
    lattice.settle(decision, *places(lattice.open))
    seeds = under(grid, np.empty((0, 2)) if points is None else points)
    dips = np.array(places(_local_minima(lattice.margin))) * step
    while step > 1:
        step //= 2
        level = grid[::step, ::step]
        around_dips = _neighbourhoods(level, dips // step)
        fill_in(level)
        doubts = [edges(level.labels), around_dips.reshape(2, -1)]
        if step == 1:
            doubts += [seeds, _rim(*level.open.shape)]
        _follow(level, decision, np.hstack(doubts))
        dips = _descend(level, around_dips) * step


def under(grid: PixelGrid, points: Floats) -> Ints:
    """The pixel nearest to each point in view, as rows and columns (2, n)."""
    x, y = points.T
    xs, ys = grid.xs, grid.ys
    seen = (xs[0] <= x) & (x <= xs[-1]) & (ys[0] <= y) & (y <= ys[-1])
    rows = np.searchsorted((ys[1:] + ys[:-1]) / 2, y[seen])
    return np.array([rows, np.searchsorted((xs[1:] + xs[:-1]) / 2, x[seen])])


def _rim(height: int, width: int) -> Ints:
    across, up = np.r_[0:width:RIM_STEP, width - 1], np.r_[0:height:RIM_STEP]
    sides = (0, across), (height - 1, across), (up, 0), (up, width - 1)
    return np.hstack([np.broadcast_arrays(*side) for side in sides])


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


def _descend(level: PixelGrid, around: Ints) -> Ints:
    """Step each dip to its lowest neighbour. One that reaches another class is dropped,
    since its boundary is then followed."""
    rows, columns = around
    labels = level.labels[rows, columns]
    lowest = level.margin[rows, columns].argmin(axis=1)
    going = np.flatnonzero((labels == labels[:, :1]).all(axis=1))
    return around[:, going, lowest[going]]


def guess(level: PixelGrid) -> None:
    """Fill in the pixels from the coarser level: first along its rows, then between them."""
    _fill_between(level.labels[::2].T, level.margin[::2].T)
    _fill_between(level.labels, level.margin)


def _guess_the_open(level: PixelGrid) -> None:
    """The same, but it keeps what an earlier stage has decided."""
    where = places(~level.open)
    known = level.labels[where], level.margin[where]
    guess(level)
    level.labels[where], level.margin[where] = known


def _fill_between(labels: Ints, margin: Floats) -> None:
    """Each odd row gets the mean margin of its neighbours, and the label of the surer one."""
    # numpy would copy these anyway, since they overlap their targets, but in a slower order.
    coarse_labels = labels[::2].copy("K")
    halves = margin[::2] * 0.5
    labels[1::2] = coarse_labels[: len(labels) // 2]
    np.add(halves[:-1], halves[1:], out=margin[1:-1:2])
    if len(margin) % 2 == 0:
        margin[-1] = margin[-2]
    rows, columns = places(coarse_labels[:-1] != coarse_labels[1:])
    surer = rows + (halves[rows + 1, columns] > halves[rows, columns])
    labels[2 * rows + 1, columns] = coarse_labels[surer, columns]


def _follow(level: PixelGrid, decision: Decider, doubts: Ints) -> None:
    """Decide these pixels, and then those around each wrong guess until there is none."""
    labels = level.labels
    frontier = _still_open(level, doubts)
    while len(frontier[0]):
        guessed = labels[frontier]
        level.settle(decision, *frontier)
        surprises = np.array(frontier)[:, labels[frontier] != guessed]
        frontier = _still_open(level, _neighbourhoods(level, surprises))

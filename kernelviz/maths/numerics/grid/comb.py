"""Tracing for a model whose scores jump, such as nearest neighbours, or that has none.

Its boundaries are ragged, with specks beside them that no dip in the margin gives away. So the
lattice is finer than in `trace`, and a wide strip is decided on both sides of every boundary.
"""

from collections.abc import Callable

import numpy as np

from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.maths.numerics.decision import Decider
from kernelviz.maths.numerics.grid.pixels import PixelGrid, edges, places
from kernelviz.maths.numerics.grid.trace import DRAFT_LATTICE, guess, under

LATTICE = 96  # the fewest pixels along the lattice's shorter side
STRIP = 3  # of each level's steps, on either side of a boundary
WIDEST_STRIP = 32
CLOSE = 0.7  # of a large margin: below it, one jump of the scores may change the class


def comb(
    grid: PixelGrid, decision: Decider, winners: Callable[[Floats], Ints], points: Floats | None
) -> None:
    """Margins come from the lattice alone. Between its pixels only `winners` is asked.

    With no points it makes a draft.
    """
    side = DRAFT_LATTICE if points is None else LATTICE
    step = 2 ** max(0, int(np.log2(min(grid.open.shape) / side)))
    lattice = grid[::step, ::step]
    lattice.settle(decision, *places(lattice.open))
    close = CLOSE * float(np.quantile(lattice.margin, 0.9))
    while step > 1:
        step //= 2
        level = grid[::step, ::step]
        guess(level)
        wanted = np.zeros(level.open.shape, bool)
        wanted[tuple(edges(level.labels))] = True
        wanted = _widened(wanted, STRIP)
        wanted[[0, -1]] = wanted[:, [0, -1]] = True
        wanted |= _scattered(level.open.shape) & (level.margin < close)
        if step == 1 and points is not None:
            wanted[tuple(under(grid, points))] = True
        _follow(level, winners, wanted)


def _follow(level: PixelGrid, winners: Callable[[Floats], Ints], wanted: Bools) -> None:
    """Decide the wanted pixels, and then those around each wrong guess until there is none.

    The strip widens each time, so that a long sliver takes few calls.
    """
    strip = STRIP
    while (wanted := wanted & level.open).any():
        rows, columns = where = places(wanted)
        found = winners(np.column_stack([level.xs[columns], level.ys[rows]]))
        surprises = np.zeros_like(wanted)
        surprises[where] = found != level.labels[where]
        level.labels[where] = found
        level.open[where] = False
        wanted = _widened(surprises, strip)
        strip = min(2 * strip, WIDEST_STRIP)


def _scattered(shape: tuple[int, ...]) -> Bools:
    """One pixel in five, spread so that any run of five along a row or a column holds one."""
    mask = np.zeros(shape, bool)
    for row in range(5):
        mask[row::5, 2 * row % 5 :: 5] = True
    return mask


def _widened(mask: Bools, reach: int) -> Bools:
    """With every pixel that is within `reach` rows and columns of one of them."""
    wide = mask.copy()
    for lines in (wide, wide.T):
        done = 0
        while done < reach:
            shift = min(done + 1, reach - done)
            lines[shift:] |= lines[:-shift]
            lines[:-shift] |= lines[shift:]
            done += shift
    return wide

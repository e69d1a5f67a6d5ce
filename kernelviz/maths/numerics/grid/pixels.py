"""A grid of pixels on its way to being decided."""

from dataclasses import dataclass

import numpy as np

from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.numerics.decision import Decider


@dataclass(frozen=True, eq=False)
class PixelGrid:
    xs: Floats  # ascending
    ys: Floats
    labels: Ints  # (len(ys), len(xs))
    margin: Floats  # exact beside every boundary; elsewhere it may be interpolated
    open: Bools  # not decided by its own scores

    @classmethod
    def blank(cls, xs: Floats, ys: Floats) -> "PixelGrid":
        shape = (len(ys), len(xs))
        labels = np.empty(shape, np.int16)
        margin = np.empty(shape, np.float32)
        return cls(xs, ys, labels, margin, np.ones(shape, bool))

    def __getitem__(self, index: tuple[slice, slice]) -> "PixelGrid":
        """A part of the grid that shares its memory."""
        rows, columns = index
        arrays = (self.labels[index], self.margin[index], self.open[index])
        return PixelGrid(self.xs[columns], self.ys[rows], *arrays)

    @property
    def was_traced(self) -> bool:
        """Whether pixels away from the boundaries took their neighbours' labels and margins."""
        return bool(self.open.any())

    def settle(self, decision: Decider, rows: Ints, columns: Ints) -> None:
        """Decide these pixels one by one."""
        for some in chunks(len(rows), decision.count, numbers=2**19):
            where = rows[some], columns[some]
            verdict = decision(np.column_stack([self.xs[where[1]], self.ys[where[0]]]))
            self.labels[where] = verdict.labels
            self.margin[where] = np.fmax(verdict.margin, 0)
            self.open[where] = False


def places(mask: Bools) -> tuple[Ints, Ints]:
    """np.nonzero, which is ten times slower on two axes than on one."""
    if np.isfortran(mask):  # it would be copied row by row
        columns, rows = places(mask.T)
    else:
        rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])
    return rows, columns


def edges(labels: Ints) -> Ints:
    """The rows and columns (2, n) of the pixels beside another label, once for each such side."""
    width = labels.shape[1]
    flat = labels.ravel()  # one long row is far quicker to compare than many short ones
    left = np.flatnonzero(flat[:-1] != flat[1:])
    left = left[left % width < width - 1]
    below = np.flatnonzero(flat[:-width] != flat[width:])
    return np.array(np.divmod(np.concatenate([left, left + 1, below, below + width]), width))

"""Array types, and what all the numerical code shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

EPSILON = float(np.finfo(float).eps)
SHORT_BUFFER = 256  # numbers; shorter rows do gain by being copied together
SHORT_ROW = 8  # numbers
SINGLE_PRECISION = 2.0**-24  # the most that rounding to a float32 changes a number by, as a share


@cache
def keep_freed_memory() -> None:
    """glibc hands freed blocks back to the system until it has once freed a large one.

    Without this untouched block, every temporary array is paged in afresh, which can double the
    time that a picture takes.
    """
    np.empty(30 * 2**20, np.uint8)


@contextmanager
def row_by_row() -> Iterator[None]:
    """For arithmetic between a row and a column, with floating-point errors ignored.

    numpy copies rows that are shorter than its buffer into it, which takes longer than the sum.
    """
    with np.errstate(all="ignore"):  # which also restores the buffer's size
        np.setbufsize(SHORT_BUFFER)
        yield


def grid_points(xs: Floats, ys: Floats) -> Floats:
    """Every (x, y) of the grid as a row, with x running fastest."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


def extremes(X: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest of each column. numpy is slow to go down a few short rows."""
    columns = np.asfortranarray(X) if X.shape[1] < SHORT_ROW else X
    return columns.min(axis=0), columns.max(axis=0)

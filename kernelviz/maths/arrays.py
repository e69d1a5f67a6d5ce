"""Array types, and what all the numerical code shares."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

EPSILON = float(np.finfo(float).eps)


@cache
def keep_freed_memory() -> None:
    """glibc hands freed blocks back to the system until it has once freed a large one.

    Without this untouched block, every temporary array is paged in afresh, which can double the
    time that a picture takes.
    """
    np.empty(30 * 2**20, np.uint8)


def grid_points(xs: Floats, ys: Floats) -> Floats:
    """Every (x, y) of the grid as a row, with x running fastest."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])

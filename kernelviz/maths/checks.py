"""Arrays from users, checked on the way in."""

import math
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats

LARGEST = 1e140  # its square, times any parameter, is still a float
MAX_DENSE_CELLS = 100_000_000  # 800 MB, once the zeros of a sparse matrix are written out


class Sparse(Protocol):
    def toarray(self) -> Any: ...


Matrix = ArrayLike | Sparse


def dense(values: Any, name: str) -> Any:
    """A sparse matrix as an array, and anything else as it is."""
    if not hasattr(type(values), "toarray"):
        return values
    if math.prod(values.shape) > MAX_DENSE_CELLS:
        raise InputError(
            f"{name} has the shape {values.shape}, and a sparse matrix may have at most "
            f"{MAX_DENSE_CELLS:,} entries, zeros included: pass fewer rows or columns."
        )
    return values.toarray()


def as_numbers(values: Matrix, name: str) -> Floats:
    given = dense(values, name)
    try:
        if np.asarray(given).dtype.kind in "cmM":  # a date would become a count of its own unit
            raise TypeError
        array = np.array(given, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold only real numbers, in rows of equal length.") from None
    if not np.abs(array).max(initial=0) <= LARGEST:
        raise InputError(f"{name} holds NaN, infinity or a number beyond ±{LARGEST:g}.")
    return array


def as_points(values: Matrix, name: str, columns: int | None = None) -> Floats:
    """(n, d). A flat list is n points on a line, or one point if it has the `columns` wanted."""
    points = as_numbers(values, name)
    if points.ndim < 2 and points.size == 0:
        points = points.reshape(0, columns or 1)
    elif points.ndim < 2:
        points = points.reshape((1, -1) if points.size == columns else (-1, 1))
    if points.ndim > 2 or points.shape[1] == 0:
        raise InputError(f"{name} must have one row for each point, not the shape {points.shape}.")
    if columns is not None and points.shape[1] != columns:
        raise InputError(f"{name} has {points.shape[1]} columns where {columns} are needed.")
    return points


def as_targets(values: ArrayLike | None, count: int) -> NDArray[Any]:
    if values is None:
        raise InputError("This method needs y: one label or target for each point.")
    try:
        targets = np.asarray(values)
    except ValueError:
        raise InputError("y must hold one value for each point, not rows of them.") from None
    if targets.shape not in ((count,), (count, 1)):
        raise InputError(f"y must hold one value for each of {count} points, not {targets.shape}.")
    if (targets != targets).any():
        raise InputError("y holds NaN.")
    return targets.ravel()

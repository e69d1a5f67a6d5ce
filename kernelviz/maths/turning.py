"""Turning a plane. Each basis here is (2, d), with orthonormal rows, and d is at least 3."""

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.subspace import orthonormal

LONGEST_ARROW = 0.999  # at 1 the column lies in the plane, and the other arrows all line up
SAME_DIRECTION = 1e-7  # the sine of an angle that is only rounding


def with_arrow(basis: Floats, column: int, tip: Floats) -> Floats:
    """The basis in which this column's arrow ends at `tip`, or as near to it as an arrow can.

    The other arrows give way together, by the stretch that makes the rows orthonormal again.
    """
    tip = tip / max(1, float(np.linalg.norm(tip)) / LONGEST_ARROW)
    left, _, right = np.linalg.svd(np.delete(basis, column, axis=1), full_matrices=False)
    stretch = np.eye(2) - np.outer(tip, tip) / (1 + np.sqrt(1 - tip @ tip))  # √(I − tip tipᵀ)
    return np.asarray(np.insert(stretch @ left @ right, column, tip, axis=1))


def geodesic(start: Floats, end: Floats, share: float) -> Floats:
    """The basis a `share` of the way from one to the other, turning at an even pace.

    The plane turns through its two principal angles, while the axes spin within it. If the ends
    are mirror images, the plane turns over.
    """
    left, cosines, right = np.linalg.svd(start @ end.T)
    if np.linalg.det(left @ right) < 0:
        right[1] *= -1
        cosines[1] *= -1
    first = left.T @ start
    last = right @ end
    away = last - cosines[:, None] * first
    sines = np.linalg.norm(away, axis=1)
    if cosines[1] < 0 and sines[1] < SAME_DIRECTION:  # any way of turning over will do
        outside = np.eye(1, start.shape[1], int((start**2).sum(axis=0).argmin()))
        away[1] = orthonormal(np.vstack([first, outside]))[2]
    away /= np.maximum(np.linalg.norm(away, axis=1, keepdims=True), SAME_DIRECTION)
    angles = share * np.arctan2(sines, cosines)[:, None]
    turned = left @ (np.cos(angles) * first + np.sin(angles) * away)
    whole_spin = (left @ right).T
    spin = share * np.arctan2(whole_spin[1, 0], whole_spin[0, 0])
    rotation = np.array([[np.cos(spin), -np.sin(spin)], [np.sin(spin), np.cos(spin)]])
    return orthonormal(rotation @ turned)

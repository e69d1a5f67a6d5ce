"""Functions drawn from a Bayesian model, along the line that the canvas shows."""

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Bayesian
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.linear_system import is_symmetric
from kernelviz.maths.numerics.sampling import ANCHORS, Lattice, draws
from kernelviz.scene.scene import Problem

MOST_PINS = 50  # with more points, nobody can see whether a rough draw passes through each
INDEFINITE = 1e-8  # a negative eigenvalue with a larger share of the greatest is not rounding


def places_along(problem: Problem, x: Floats) -> Floats:
    """What the kernel sees at these x of the canvas. Their height is the target, so any will do."""
    return problem.scaled_at(np.column_stack([x, np.zeros(len(x))]))


def deviations(problem: Problem, model: Bayesian, x: Floats, count: int, seed: int) -> Floats:
    """(count, len(x)): each draw less the mean, in the kernel's units. x must ascend."""
    scale = problem.axis_scales[0]
    along = scale.forward(x)
    lattice = Lattice.around(along[0], along[-1])
    cells = lattice.centres
    kernel = problem.kernel
    if not kernel.is_smooth and problem.frame.is_whole:
        cells = _pinned(lattice, model.points[:, 0])
    # A typed kernel may have no value beyond the view, so it gets anchors only if it has.
    anchors = ANCHORS
    if not kernel.is_mercer:
        if not _is_covariance(kernel, places_along(problem, scale.back(np.append(anchors, cells)))):
            anchors = ANCHORS[:0]
            cells = np.clip(cells, along[0], along[-1])
        if not _is_covariance(kernel, places_along(problem, scale.back(cells))):
            raise InputError("This kernel is not a covariance.")
    P = places_along(problem, scale.back(np.append(anchors, cells)))
    scales = np.sqrt(kernel.diag(P[: len(anchors)]))
    fading = lattice.fading(along[0], along[-1])
    drawn = draws(
        model.covariance(P), np.where(scales > 0, scales, 1), fading, lattice, count, seed
    )
    cells = cells[fading == 1]
    drawn = drawn[:, fading == 1]
    if kernel.is_smooth and kernel.is_mercer:
        from scipy.interpolate import CubicSpline

        return np.asarray(CubicSpline(cells, drawn, axis=1)(along))
    return np.array([np.interp(along, cells, each) for each in drawn])


def _pinned(lattice: Lattice, points: Floats) -> Floats:
    """The cells' centres, except that a cell with a point in it stands at that point.

    A rough draw strays quickly, so it would otherwise be seen to miss a point that has no noise.
    """
    cells = lattice.centres
    if len(points) <= MOST_PINS:
        indexes = np.floor(points / lattice.step) - lattice.first
        is_inside = (indexes >= 0) & (indexes < len(cells))
        cells[indexes[is_inside].astype(int)] = points[is_inside]
    return cells


def _is_covariance(kernel: Kernel, P: Floats) -> bool:
    try:
        K = kernel.gram(P)
    except InputError:
        return False
    if not is_symmetric(K) or (K.diagonal() < 0).any():
        return False
    scales = np.sqrt(np.where(K.diagonal() > 0, K.diagonal(), 1))
    eigenvalues = np.linalg.eigvalsh(K / np.outer(scales, scales))
    return bool(eigenvalues[0] >= -INDEFINITE * eigenvalues[-1])

"""Functions drawn from a Bayesian model, along the line that the canvas shows."""

import numpy as np

from kernelviz.analysis.uncertainty import covariance_along, places_along
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Bayesian
from kernelviz.maths.numerics.linear_system import is_symmetric
from kernelviz.maths.numerics.sampling import ANCHORS, Lattice, draws
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Problem

MOST_PINS = 50  # with more points, nobody can see whether a rough draw passes through each
INDEFINITE = 1e-8  # a negative eigenvalue with a larger share of the greatest is not rounding


def deviations(problem: Problem, model: Bayesian, x: Floats, count: int, seed: int) -> Floats:
    """(count, len(x)): each draw less the mean, in the kernel's units. x must ascend."""
    kernel = problem.kernel
    scale = problem.axis_scales[0]
    along = scale.forward(x)
    if not Box(along[0], along[-1], 0, 1).is_drawable:
        raise InputError("At this scale the kernel cannot tell the ends of the view apart.")
    lattice = Lattice.around(along[0], along[-1])
    is_pinned = not kernel.is_smooth and problem.frame.is_whole
    cells = scale.back(_pinned(lattice, model.points[:, 0]) if is_pinned else lattice.centres)
    anchors = scale.back(ANCHORS)
    if not _is_covariance(problem, np.append(anchors, cells)):
        # A typed kernel may be one only in the view, as min(x, y) is for positive x.
        anchors = anchors[:0]
        cells = np.clip(cells, x[0], x[-1])
        if not _is_covariance(problem, cells):
            raise InputError("This kernel is not a covariance.")
    covariance = covariance_along(problem, model, anchors, cells)
    scales = _scales(kernel.diag(places_along(problem, anchors)))
    fading = lattice.fading(along[0], along[-1])
    drawn = draws(covariance, scales, fading, lattice, count, seed)[:, fading == 1]
    cells = scale.forward(cells[fading == 1])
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


def _scales(variances: Floats) -> Floats:
    """Standard deviations to divide by."""
    return np.sqrt(np.where(variances > 0, variances, 1))


def _is_covariance(problem: Problem, x: Floats) -> bool:
    if problem.kernel.is_mercer:
        return True
    try:
        K = problem.kernel.gram(places_along(problem, x))
    except InputError:
        return False
    scales = _scales(K.diagonal())
    eigenvalues = np.linalg.eigvalsh(K / np.outer(scales, scales))
    return is_symmetric(K) and bool(eigenvalues[0] >= -INDEFINITE * eigenvalues[-1])

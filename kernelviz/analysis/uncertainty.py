"""A Bayesian model's bands and covariance along the line that the canvas shows.

Each place costs a solve with all the points. With a smooth kernel, a few Chebyshev nodes stand in
for all the places, to the twelve digits that they give the kernel itself.
"""

from math import ceil

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Bayesian
from kernelviz.maths.numerics.grid.chebyshev import Interval
from kernelviz.scene.scene import Problem

FEW_POINTS = 100  # with no more, it is as quick to solve for every place
MOST_VARIANCE_RATIO = 100  # across the view; with more, the least variance would lose its digits


def places_along(problem: Problem, x: Floats) -> Floats:
    """What the kernel sees at these x of the canvas. Their height is the target, so any will do."""
    return problem.scaled_at(np.column_stack([x, np.zeros(len(x))]))


def bands_along(problem: Problem, model: Bayesian, x: Floats) -> list[Floats]:
    """Their squares hold products of two kernel values, and so need twice the nodes."""
    nodes, spreading = _stand_ins(problem, model, x, factor=2)
    bands = model.bands(places_along(problem, nodes))
    if spreading is None:
        return bands
    return [np.sqrt(np.maximum(spreading @ band**2, 0)) for band in bands]


def covariance_along(problem: Problem, model: Bayesian, scattered: Floats, x: Floats) -> Floats:
    """Of f at some `scattered` places of the line and then at the ascending x."""
    nodes, spreading = _stand_ins(problem, model, x, factor=1)
    covariance = model.covariance(places_along(problem, np.append(scattered, nodes)))
    if spreading is None:
        return covariance
    n = len(scattered)
    rows = np.vstack([covariance[:n], spreading @ covariance[n:]])
    return np.hstack([rows[:, :n], rows[:, n:] @ spreading.T])


def _stand_ins(
    problem: Problem, model: Bayesian, x: Floats, factor: int
) -> tuple[Floats, Floats | None]:
    """Nodes, and the matrix that takes values at them to values at x; or else x itself and None."""
    kernel = problem.kernel
    if len(model.points) <= FEW_POINTS or not kernel.is_mercer or len(x) < 2:
        return x, None
    width = float(x[-1] - x[0])
    count = factor * kernel.nodes(width / problem.axis_scales[0].spread)
    if count > len(x) / 2:
        return x, None
    interval = Interval(float(x[0]) + width / 2, width / 2, ceil(count) + 1)
    nodes = interval.nodes()
    variances = kernel.diag(places_along(problem, nodes))
    if variances.max() > MOST_VARIANCE_RATIO * variances.min():
        return x, None
    return nodes, np.linalg.solve(interval.basis(nodes).T, interval.basis(x).T).T

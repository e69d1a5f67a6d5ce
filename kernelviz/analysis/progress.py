"""What the canvas shows of a run that learns step by step: the step that it has just taken."""

from dataclasses import dataclass, replace

import numpy as np

from kernelviz.analysis.contours import Lines, boundaries
from kernelviz.analysis.fitting import Fit, fit
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.capabilities import Iterative
from kernelviz.scene.box import Box

EARLIER_STEP = 3  # pixels between the vertices of the earlier boundary, which is only a faint line


@dataclass(frozen=True, eq=False)
class Progress:
    """Places are on the canvas. At the end of a run it has only the means."""

    means: Floats  # of each cluster's points, if there are clusters; NaN for an empty one
    earlier_means: Floats  # the same before this step
    earlier_boundary: Lines
    caption: str
    points: Ints  # those that the step was about, as indexes into the problem's points


def progress(fitted: Fit, model: Iterative, box: Box, size: tuple[int, int]) -> Progress:
    problem = fitted.problem
    means = _means(fitted)
    if problem.method.shown_step is None:
        return Progress(means, means, [], "", np.empty(0, int))
    points = problem.training[model.latest.points]
    if len(points) > len(problem.training) / 2:  # to mark most of them would single out none
        points = points[:0]
    if model.step == 0:
        return Progress(means, means, [], model.latest.caption, points)
    before = fit(replace(problem, method=problem.method.at_step(model.step - 1)), fitted)
    xs, ys = box.pixel_centres(*(max(2, count // EARLIER_STEP) for count in size))
    x_scale, y_scale = problem.axis_scales
    grid = before.on_plane.pixel_grid(x_scale.forward(xs), y_scale.forward(ys))
    return Progress(means, _means(before), boundaries(grid, xs, ys), model.latest.caption, points)


def _means(fitted: Fit) -> Floats:
    assert isinstance(fitted.model, Iterative)
    problem = fitted.problem
    if (means := fitted.model.latest.means) is None:
        return np.empty((0, 2))
    Z = means if problem.frame.is_whole else problem.frame.subspace.shadows(means)
    return np.column_stack([s.back(z) for s, z in zip(problem.axis_scales, Z.T, strict=True)])

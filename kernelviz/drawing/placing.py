"""Where a scene's points are drawn and how strongly, given the latest picture."""

from dataclasses import replace

import numpy as np

from kernelviz.analysis.picture import Picture
from kernelviz.maths.arrays import Floats
from kernelviz.scene import steering
from kernelviz.scene.box import Box
from kernelviz.scene.points import Points
from kernelviz.scene.scene import Scene

FARTHEST_OPACITY = 0.5
RECEDED_OPACITY = 0.15  # of the points outside the pair of classes that the plane is for
FAR_QUANTILE = 0.9  # a few outliers should not make all the others look near
RESIDUAL_MARGIN = 0.03  # small, so that the view grows only when it has to
ON_THE_PLANE = 1e-9  # a distance that is only rounding


def lifts(picture: Picture | None, points: Points) -> Floats | None:
    """For a regression on many columns, how far above its target each point is drawn.

    That makes it a partial residual: the curve at its x, plus the residual of its real row.
    """
    if not (picture and picture.curve and picture.faithfulness):
        return None
    own = picture.faithfulness.at_shadows - picture.fit.predictions
    return points.matched(picture.fit.problem.points, np.nan_to_num(own), 0)


def lifted(points: Points, by: Floats) -> Points:
    return replace(points, xy=points.xy + np.outer(by, (0, 1)))


def view_of(picture: Picture | None, scene: Scene) -> Box:
    """The scene's view. One that is fitted to the points grows to hold their partial residuals."""
    view = scene.view
    if picture is None or not picture.fit.problem.frame.has_shadows_of(scene.frame):
        return view
    by = lifts(picture, scene.points)
    if by is None or view != Box.around(scene.points.xy):
        return view
    needed = Box.around(lifted(scene.points, by).xy, RESIDUAL_MARGIN)
    grown = view._replace(bottom=min(view.bottom, needed.bottom), top=max(view.top, needed.top))
    return grown if grown.is_drawable else view


def opacities(picture: Picture | None, scene: Scene) -> Floats:
    """Points fade with their distance from the plane. A new one is on it."""
    opacity = np.ones(len(scene.points))
    if picture and picture.faithfulness:
        distances = picture.faithfulness.distances
        far = max(float(np.quantile(distances, FAR_QUANTILE)), ON_THE_PLANE)
        fading = (1 - FARTHEST_OPACITY) * np.minimum(distances / far, 1) ** 2
        opacity -= scene.points.matched(picture.fit.problem.points, fading, 0)
    return np.where(steering.in_pair(scene), opacity, RECEDED_OPACITY)

"""The classes' centroids, where they are places on the canvas."""

from typing import NamedTuple

from kernelviz.analysis.fitting import Fit
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.capabilities import NearestMean
from kernelviz.maths.kernels import Linear
from kernelviz.maths.models import Classifier


class Centroids(NamedTuple):
    labels: Ints  # the scene's class of each
    xy: Floats


def centroids_on_canvas(fitted: Fit) -> Centroids | None:
    """Only the linear kernel has φ(x) = x. Any other's centroids lie off the canvas."""
    model, problem = fitted.model, fitted.problem
    if not (isinstance(model, NearestMean) and isinstance(model, Classifier) and fitted.classifies):
        return None
    if not (isinstance(problem.kernel, Linear) and problem.frame.is_whole):
        return None
    return Centroids(model.classes, model.means(problem.points.xy[problem.training]))

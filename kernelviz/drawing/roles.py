"""What a picture's fit says of each of the scene's points, which may have changed since."""

import numpy as np

from kernelviz.analysis.picture import Picture
from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.maths.capabilities import Iterative
from kernelviz.maths.models import expanded
from kernelviz.scene.points import Points

NO_CLUSTER = -1


def wrong(picture: Picture | None, points: Points) -> Bools:
    if not (picture and picture.fit.classifies and picture.statistics):
        return np.zeros(len(points), bool)
    return points.matched(picture.fit.problem.points, picture.fit.wrong, False)


def misplaced(picture: Picture | None, points: Points) -> Bools:
    if not (picture and picture.faithfulness):
        return np.zeros(len(points), bool)
    return points.matched(picture.fit.problem.points, picture.faithfulness.misplaced, False)


def weights(picture: Picture | None, points: Points) -> Floats:
    """From 0 to 1, if only some of the points have any."""
    if not (picture and picture.fit.problem.method.has_support_vectors):
        return np.zeros(len(points))
    problem = picture.fit.problem
    sizes = expanded(picture.fit.model).expansion.weight_sizes
    older = np.zeros(len(problem.points))
    older[problem.training] = sizes / (sizes.max() or 1)
    return points.matched(problem.points, older, 0)


def at_bound(picture: Picture | None, points: Points) -> Bools:
    if not (picture and picture.anatomy):
        return np.zeros(len(points), bool)
    return points.matched(picture.fit.problem.points, picture.anatomy.at_bound, False)


def clusters(picture: Picture | None, points: Points) -> Ints | None:
    """The cluster whose mean each point is part of. A held-out one has its predicted cluster."""
    model = picture.fit.model if picture else None
    if not (picture and isinstance(model, Iterative)) or model.latest.members is None:
        return None
    problem = picture.fit.problem
    older = np.full(len(problem.points), NO_CLUSTER)
    if picture.statistics is not None and problem.points.held_out.any():
        older[:] = picture.fit.predictions
    older[problem.training] = model.latest.members
    return points.matched(problem.points, older, NO_CLUSTER)

"""A classifier's probabilities on the plane: the winner's at each pixel, and their contours."""

from functools import reduce
from math import ceil
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.contours import contour
from kernelviz.analysis.fitting import Fit, shown_subspace
from kernelviz.analysis.levels import Level
from kernelviz.analysis.refining import lattice_size, refined
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Probabilistic
from kernelviz.maths.models import Expanded

LEVELS_OF_TWO = (0.1, 0.25, 0.4, 0.6, 0.75, 0.9)  # of the second class; 0.5 is the boundary
LEVELS_OF_MANY = (0.4, 0.6, 0.75, 0.9)  # of the likeliest class
NODE_STEP = 4  # pixels between the places where probabilities are computed
MOST_NODES = 320  # along a side, so that a large export costs no more than a large window
MOST_PLAIN_NODES = 100  # the same for a model that can only be asked row by row
CERTAIN = 1e-12  # a probability is kept this far from 0 and 1, where its log odds are infinite


class ProbabilityField(NamedTuple):
    certainty: (
        Floats  # at each pixel, from 0 where all classes are as likely to 1 where one is sure
    )
    levels: list[Level]


def probability_field(
    fitted: Fit, model: Probabilistic, xs: Floats, ys: Floats
) -> ProbabilityField:
    """For the pixels at these evenly spaced positions on the canvas."""
    most = MOST_NODES if isinstance(model, Expanded) else MOST_PLAIN_NODES
    step = max(NODE_STEP, ceil(max(len(xs), len(ys)) / most))
    across, up = (
        np.linspace(each[0], each[-1], lattice_size(len(each) // step)) for each in (xs, ys)
    )
    p = _on_lattice(fitted, model, across, up)
    outlined, values = (p[1], LEVELS_OF_TWO) if len(p) == 2 else (p.max(axis=0), LEVELS_OF_MANY)
    # Where a probability is steep its log odds are still nearly linear between the nodes.
    odds = _log_odds(outlined)
    levels = [Level(v, contour(odds, across, up, float(_log_odds(np.array(v))))) for v in values]
    return ProbabilityField(_certainty(p, len(xs), len(ys)), levels)


def _on_lattice(fitted: Fit, model: Probabilistic, across: Floats, up: Floats) -> Floats:
    frame = fitted.problem.frame
    xs, ys = (
        scale.forward(each) for scale, each in zip(frame.axis_scales, (across, up), strict=True)
    )
    if not isinstance(model, Expanded):  # nothing says how smooth it is
        return model.probability_grid(xs, ys, None if frame.is_whole else frame.subspace)
    plane = shown_subspace(fitted.problem)
    detail = model.kernel.nodes(float(xs[-1] - xs[0]))
    return refined(
        lambda Z: model.predict_proba(plane.places(Z)), xs, ys, fitted.on_plane.shadows, detail
    )


def _certainty(p: Floats, width: int, height: int) -> Floats:
    """Each class's probability is interpolated by itself, since the largest has creases."""
    chance = 1 / len(p)
    leads = np.nan_to_num((p - chance) / (1 - chance)).astype(np.float32)
    winners = [1] if len(p) == 2 else np.unique(leads.argmax(axis=0))
    fields = (_stretched(_stretched(leads[k].T, width).T, height) for k in winners)
    return np.abs(next(fields)) if len(p) == 2 else reduce(np.maximum, fields)


def _log_odds(p: Floats) -> Floats:
    p = np.clip(p, CERTAIN, 1 - CERTAIN)
    return np.asarray(np.log(p / (1 - p)))


def _stretched(values: Floats, count: int) -> Floats:
    """`count` rows from the first of these to the last, by linear interpolation."""
    values = np.ascontiguousarray(values)
    places = np.linspace(0, len(values) - 1, count)
    before = np.minimum(places.astype(int), len(values) - 2)
    rows = np.diff(values, axis=0)[before]
    rows *= (places - before).astype(values.dtype)[:, None]
    rows += values[before]
    return np.asarray(rows)

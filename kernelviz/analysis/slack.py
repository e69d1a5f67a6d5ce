"""Slack as segments: from a point to the nearest place on the margin of its own class.

Along such a segment t·f rises by the point's ξ. If the margin is straight, it is ξ/‖w‖ long.
"""

from typing import NamedTuple

import numpy as np

from kernelviz.analysis.contours import Lines, boundaries, margin_lines
from kernelviz.analysis.fitting import Fit
from kernelviz.maths.anatomy import PointKind
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.capabilities import MaximumMargin
from kernelviz.maths.models import Classifier
from kernelviz.maths.slices import Slice
from kernelviz.scene.box import Box

MAX_SEGMENTS = 2000  # more would be a blot
# The margin is sought in squares around the points, of so many times their extent. The view plays
# no part, so a pan moves no segment.
REACHES = (1.5, 6, 50)
SEARCH_PIXELS = 256  # along the side of each square
NEAR_PIECES = 6  # of the margin's line, among which the nearest place is sought
SECANT_STEPS = 2  # each about doubles the digits to which a segment ends on the margin


class Slack(NamedTuple):
    total: int  # of the points that have any
    points: Ints  # those of them that have a segment, as indexes into the problem's points
    ends: Floats  # where on the canvas each segment ends


def slack_segments(fitted: Fit, model: MaximumMargin) -> Slack:
    """On a plane through many columns, a segment runs from a point's shadow, within the plane."""
    problem = fitted.problem
    has_slack = np.zeros(len(model.points), bool)
    for machine in model.machines:
        has_slack[machine.points] |= (machine.kinds == PointKind.AT_BOUND) & (machine.slack > 0)
    chosen = np.flatnonzero(has_slack)
    if not 0 < len(chosen) <= MAX_SEGMENTS:
        return Slack(len(chosen), np.empty(0, int), np.empty((0, 2)))
    if isinstance(model, Classifier):
        ends = _on_margins(fitted, model, chosen)
    else:
        ends = _on_tube(fitted, model, chosen)
    is_found = ~np.isnan(ends[:, 0])
    return Slack(len(chosen), problem.training[chosen[is_found]], ends[is_found])


def _on_tube(fitted: Fit, model: MaximumMargin, chosen: Ints) -> Floats:
    """A regression's slack is how far a point lies above or below the tube."""
    problem = fitted.problem
    (machine,) = model.machines
    excess = np.zeros(len(model.points))
    excess[machine.points] = machine.signs * machine.slack * problem.target_scale.spread
    return np.asarray(
        problem.points.xy[problem.training[chosen]] - np.outer(excess[chosen], (0, 1))
    )


def _on_margins(fitted: Fit, model: Classifier, chosen: Ints) -> Floats:
    """NaN for a point whose class has no margin within reach, or whose shadow is beyond it."""
    problem = fitted.problem
    shown = fitted.on_plane
    if fitted.classifies:
        own = np.searchsorted(model.classes, problem.y[chosen])
    else:  # every point should be in the one group that is not the background
        own = np.full(len(chosen), [g.is_background for g in problem.method.groups].index(False))
    level = 1 if problem.method.has_margins else 0
    starts = shown.shadows[chosen]
    ends = np.full_like(starts, np.nan)
    is_open = _lead(shown, starts, own) < level
    extent = Box.around(shown.shadows, 0).widened(1)
    for reach in REACHES:
        if not is_open.any():
            break
        square = extent.zoomed(reach, *extent.centre)
        room = square.width / 2 - np.abs(starts - square.centre).max(axis=1)
        for label, lines in _margins(shown, square, level, own[is_open]).items():
            some = np.flatnonzero(is_open & (own == label))
            found = _nearest(lines, starts[some])
            lengths = np.linalg.norm(found - starts[some], axis=1)
            is_no_nearer = lengths >= np.linalg.norm(ends[some] - starts[some], axis=1)
            ends[some] = np.where(is_no_nearer[:, None], ends[some], found)
            is_open[some] = lengths > room[some]  # or a nearer place may lie outside the square
    if (has_end := ~np.isnan(ends[:, 0])).any():
        ends[has_end] = _polished(shown, starts[has_end], ends[has_end], own[has_end], level)
    return np.column_stack([s.back(z) for s, z in zip(problem.axis_scales, ends.T, strict=True)])


def _lead(shown: Slice, Z: Floats, own: Ints) -> Floats:
    """t·f against the closest rival where the class `own` wins, and negative where it loses."""
    winner, margin = shown.decide(Z)
    return np.where(winner == own, margin, -margin)


def _margins(shown: Slice, square: Box, level: int, wanted: Ints) -> dict[int, Lines]:
    """The margin of each wanted class that has one in the square."""
    xs, ys = square.pixel_centres(SEARCH_PIXELS, SEARCH_PIXELS)
    grid = shown.pixel_grid(xs, ys)
    if level == 0:
        lines = boundaries(grid, xs, ys)
        return {int(wanted[0]): lines} if lines else {}
    by_class: dict[int, Lines] = {}
    if lines := margin_lines(grid, shown.decision, shown.shadows, xs, ys):
        winners = shown.decide(np.array([line[len(line) // 2] for line in lines])).winner
        for label, line in zip(winners.tolist(), lines, strict=True):
            by_class.setdefault(label, []).append(line)
    return {label: lines for label, lines in by_class.items() if label in wanted}


def _nearest(lines: Lines, Z: Floats) -> Floats:
    """The nearest place on the lines to each row of Z."""
    from scipy.spatial import KDTree

    tails = np.concatenate([line[:-1] for line in lines])
    steps = np.concatenate([np.diff(line, axis=0) for line in lines])
    ranks = range(1, min(NEAR_PIECES, len(tails)) + 1)
    _, near = KDTree(tails + steps / 2).query(Z, [*ranks])
    tail, step = tails[near], steps[near]
    along = ((Z[:, None] - tail) * step).sum(axis=2) / np.maximum((step**2).sum(axis=2), 1e-300)
    places = tail + along.clip(0, 1)[..., None] * step
    best = np.linalg.norm(places - Z[:, None], axis=2).argmin(axis=1)
    return np.asarray(places[np.arange(len(Z)), best])


def _polished(shown: Slice, starts: Floats, ends: Floats, own: Ints, level: int) -> Floats:
    """The same segments, ending on the margin itself and not on a polygon that follows it."""

    def shortfall(share: Floats) -> Floats:
        return level - _lead(shown, starts + share[:, None] * (ends - starts), own)

    share, earlier = np.ones(len(starts)), np.full(len(starts), 0.99)
    miss, earlier_miss = shortfall(share), shortfall(earlier)
    for _ in range(SECANT_STEPS):
        with np.errstate(all="ignore"):
            tried = share - miss * (share - earlier) / (miss - earlier_miss)
        tried = np.where((tried > 0) & (tried < 2), tried, share)
        tried_miss = shortfall(tried)
        is_better = np.abs(tried_miss) < np.abs(miss)
        earlier, earlier_miss = share, miss
        share, miss = np.where(is_better, tried, share), np.where(is_better, tried_miss, miss)
    return np.asarray(starts + share[:, None] * (ends - starts))

"""Lines through a field of pixels."""

from dataclasses import dataclass

import numpy as np
from contourpy import contour_generator

from kernelviz.maths.arrays import Floats
from kernelviz.maths.decision import Decision, Verdict
from kernelviz.maths.grid.canvas import Canvas
from kernelviz.maths.grid.trace import trace

Lines = list[Floats]  # each (n, 2)


def contour(field: Floats, xs: Floats, ys: Floats, level: float) -> Lines:
    """Where the field (len(ys), len(xs)) crosses the level, in the units of xs and ys."""
    above = field > level
    across, down = above[:, 1:] != above[:, :-1], above[1:] != above[:-1]
    rows = np.flatnonzero(across.any(axis=1) | np.append(down.any(axis=1), False))
    columns = np.flatnonzero(down.any(axis=0) | np.append(across.any(axis=0), False))
    if len(rows) == 0 or min(field.shape) < 2:
        return []
    # contourpy's time goes by area, so it gets only the box that holds the crossings.
    some_rows, some_columns = (slice(max(0, c[0] - 1), c[-1] + 2) for c in (rows, columns))
    part = np.nan_to_num(field[some_rows, some_columns], nan=level, posinf=1e38, neginf=-1e38)
    lines = contour_generator(xs[some_columns], ys[some_rows], part, line_type="Separate")
    return [np.asarray(line) for line in lines.lines(level)]


def boundaries(canvas: Canvas, xs: Floats, ys: Floats) -> Lines:
    """The outlines of the regions, placed between pixels by the margins on either side."""
    labels = np.ascontiguousarray(canvas.labels)
    margin = np.fmax(canvas.margin, np.float32(1e-37))
    low, high = int(labels.min()), int(labels.max())
    outlined = [high] if high - low <= 1 else range(max(low, 0), high + 1)
    return [
        line
        for label in outlined
        for line in contour(np.where(labels == label, margin, -margin), xs, ys, 0)
    ]


@dataclass(frozen=True, eq=False)
class _BeyondMargin(Decision):
    def __call__(self, P: Floats) -> Verdict:
        excess = super().__call__(P).margin - 1
        return Verdict((excess > 0).astype(np.int16), np.abs(excess) + 1e-30)


def margin_lines(canvas: Canvas, decision: Decision, xs: Floats, ys: Floats) -> Lines:
    """Where the winner's weakest score is 1: the margins of a support vector machine."""
    if not canvas.was_traced:
        return contour(canvas.margin, xs, ys, 1)
    band = Canvas.blank(canvas.xs, canvas.ys)
    beyond = _BeyondMargin(decision.expansion, decision.classes, decision.pairwise)
    with np.errstate(all="ignore"):
        trace(band, beyond, decision.expansion.centres)
    return boundaries(band, xs, ys)

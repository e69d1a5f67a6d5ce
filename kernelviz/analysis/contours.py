"""Lines through a field of pixels."""

from dataclasses import dataclass

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from kernelviz.maths.arrays import Floats
from kernelviz.maths.numerics.decision import Decider, Verdict
from kernelviz.maths.numerics.grid.pixels import PixelGrid, edges
from kernelviz.maths.numerics.grid.trace import trace

Lines = list[Floats]  # each (n, 2)


def contour(field: Floats, xs: Floats, ys: Floats, *levels: float) -> Lines:
    """Where the field (len(ys), len(xs)) crosses the levels, in the units of xs and ys."""
    if min(field.shape) < 2:
        return []
    # Made directly, since `contour_generator` spends longer on masks than on the lines.
    x, y = np.meshgrid(np.asarray(xs, np.float64), np.asarray(ys, np.float64))
    generator = SerialContourGenerator(
        x,
        y,
        np.fmax(np.fmin(field, 1e37), -1e37),
        None,  # type: ignore[arg-type]
        corner_mask=False,
        line_type=LineType.Separate,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    return [np.asarray(line) for level in levels for line in generator.lines(level)]


def boundaries(grid: PixelGrid, xs: Floats, ys: Floats) -> Lines:
    """The outlines of the regions, placed between pixels by the margins on either side."""
    labels = np.ascontiguousarray(grid.labels)
    lines: Lines = []
    rows, columns = edges(labels)
    met = labels[rows, columns]
    lengths = np.bincount(met + 1, minlength=1)  # of each label's outline, from that of ties
    # Each boundary is in two outlines, so one can be left out: that of ties, or else the longest.
    lengths[0 if lengths[0] else lengths.argmax()] = 0
    for label in np.flatnonzero(lengths) - 1:
        # contourpy's time goes by area, so it gets only the box around the outline.
        up, across = (
            slice(max(0, c.min() - 1), c.max() + 2)
            for c in (rows[met == label], columns[met == label])
        )
        signed = grid.margin[up, across] + np.float32(1e-37)
        np.negative(signed, out=signed, where=labels[up, across] != label)
        lines += contour(signed, xs[across], ys[up], 0)
    return lines


@dataclass(frozen=True, eq=False)
class _BeyondMargin:
    """Decides whether the winner's lead is over 1."""

    decision: Decider

    @property
    def count(self) -> int:
        return self.decision.count

    def __call__(self, P: Floats) -> Verdict:
        excess = self.decision(P).margin - 1
        return Verdict((excess > 0).astype(np.int16), np.abs(excess) + 1e-30)


def margin_lines(
    grid: PixelGrid, decision: Decider, points: Floats | None, xs: Floats, ys: Floats
) -> Lines:
    """Where the winner's weakest score is 1: the margins of a support vector machine."""
    if not grid.was_traced:
        return contour(grid.margin, xs, ys, 1)
    band = PixelGrid.blank(grid.xs, grid.ys)
    with np.errstate(all="ignore"):
        trace(band, _BeyondMargin(decision), points)
    return boundaries(band, xs, ys)

"""A Gram matrix's eigenvalues, as bars on a logarithmic axis. Negative ones point down."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from kernelviz.drawing.bars import bar_sides
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.plot import Plot
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.notation import superscript
from kernelviz.panels.gram.analysis import Matrix
from kernelviz.scene.box import Box

GUTTER = 42
DECADES = 14  # below this many there is only rounding
MAX_EIGENVALUES = 120


class Decades(NamedTuple):
    """Powers of ten. The bars start from `floor`, and below it the axis is mirrored."""

    floor: int
    top: int
    depth: int  # from the floor to below the most negative eigenvalue

    @classmethod
    def of(cls, matrix: Matrix) -> "Decades":
        values = matrix.eigenvalues if matrix.rank else None
        values = np.ones(1) if values is None else values[values != 0]
        powers = np.log10(np.abs(values))
        top = math.ceil(powers.max() + 0.2)
        floor = max(min(math.floor(powers.min() - 0.2), top - 3), top - DECADES)
        depth = max(1, math.ceil(powers[-1] + 0.2) - floor) if values[-1] < 0 else 0
        return cls(floor, top, depth)


def place_spectrum(plot: Plot, rect: QRectF, matrix: Matrix) -> None:
    floor, top, depth = Decades.of(matrix)
    shown = _drawn_ranks(matrix)
    count = len(shown)
    bottom = floor - depth - 0.3 if depth else floor
    plot.place(rect, Box(0.3, count + 0.7, bottom, top + 0.3), ("", ""), gutter=GUTTER)
    step = max(1, math.ceil((top - floor + depth) * 24 * plot.theme.scale / plot.area.height()))
    across = [(i + 1.0, str(shown[i] + 1)) for i in sorted({0, (count - 1) // 2, count - 1})]
    powers = range(top, floor, -step)
    up = [(float(p), f"10{superscript(p)}") for p in powers]
    down = [(2.0 * floor - p, f"−10{superscript(p)}") for p in powers if p <= floor + depth]
    plot.set_ticks(across, [(floor, "0"), *up, *down] if depth else up)


def _drawn_ranks(matrix: Matrix) -> Ints:
    """Which eigenvalues get a bar: a long tail of zeros is cut, and the rest thinned."""
    count = len(matrix.values)
    if matrix.eigenvalues is not None and matrix.eigenvalues[-1] >= 0:
        count = min(count, max(20, matrix.rank * 5 // 4))
    return np.linspace(0, count - 1, min(count, MAX_EIGENVALUES)).round().astype(int)


def draw_spectrum(ink: Ink, plot: Plot, matrix: Matrix) -> None:
    plot.draw_axes(ink)
    words = "Computing the eigenvalues…"
    area = plot.area
    if matrix.eigenvalues is not None:
        negative = int((matrix.eigenvalues < 0).sum())
        kind = "numerical rank" if matrix.fades_out else "rank"
        words = f"Eigenvalues: {kind} {matrix.rank}"
        if negative:
            words += f", {negative} negative"
        _draw_bars(ink, plot, matrix.eigenvalues[_drawn_ranks(matrix)], Decades.of(matrix))
    room = area.width() + 40 * plot.theme.scale
    ink.text((area.left(), area.top() - 12 * plot.theme.scale), words, size=0.92, room=room)


def _draw_bars(ink: Ink, plot: Plot, values: Floats, decades: Decades) -> None:
    floor = plot.pixels((0, decades.floor))[1]
    sides = bar_sides(plot.pixels((0.5, 0))[0], 1 / plot.unit[0], len(values))
    for (left, right), value in zip(sides[values != 0], values[values != 0], strict=True):
        length = max(floor - plot.pixels((0, np.log10(abs(value))))[1], 1)
        end = floor - math.copysign(length, value)
        shade = plot.theme.first if value > 0 else plot.theme.bad
        ink.box(QRectF(QPointF(left, end), QPointF(right, floor)), shade)
    if decades.depth:
        ink.line([(plot.area.left(), floor), (plot.area.right(), floor)], plot.theme.muted)

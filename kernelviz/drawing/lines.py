"""Lines that are given in a plot's own units."""

import numpy as np
from PySide6.QtGui import QPen

from kernelviz.drawing.ink import Ink, bounded
from kernelviz.drawing.plot import Plot
from kernelviz.maths.arrays import Floats

LONGEST_DASHED = 2e4  # pixels; Qt works out every dash of a line, however far out of sight


def draw_lines(ink: Ink, plot: Plot, lines: list[Floats], pen: QPen) -> None:
    if lines:
        pixels = bounded(plot.pixels(np.concatenate(lines)))
        pieces = np.split(pixels, np.cumsum([len(line) for line in lines[:-1]], dtype=int))
        if not pen.dashPattern() or np.abs(pixels).max() <= LONGEST_DASHED:
            ink.lines(pieces, pen)

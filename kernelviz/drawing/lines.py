"""Lines that are given in a plot's own units."""

from itertools import pairwise

import numpy as np
from PySide6.QtGui import QPen

from kernelviz.drawing.ink import Ink, bounded
from kernelviz.drawing.plot import Plot
from kernelviz.maths.arrays import Bools, Floats

LONGEST_DASHED = 2e4  # pixels; Qt works out every dash of a line, however far out of sight
STRAYING = 0.05  # pixels by which a smooth line on screen may leave its course
LONGEST_CHORD = 24  # pixels, so that one slight corner cannot take a line far off


def draw_lines(ink: Ink, plot: Plot, lines: list[Floats], pen: QPen) -> None:
    if not (lines := [line for line in lines if len(line) > 1]):
        return
    pixels = bounded(plot.pixels(np.concatenate(lines)))
    if pen.dashPattern() and np.abs(pixels).max() > LONGEST_DASHED:
        return
    ends = np.cumsum([len(line) for line in lines])
    if not ink.still:
        is_kept = telling_vertices(pixels)
        is_kept[ends - 1] = is_kept[ends[:-1]] = True
        pixels, ends = pixels[is_kept], is_kept.cumsum()[ends - 1]
    ink.lines([pixels[start:end] for start, end in pairwise([0, *ends.tolist()])], pen)


def draw_area(ink: Ink, plot: Plot, outline: Floats, fill: str, opacity: float) -> None:
    pixels = bounded(plot.pixels(outline))
    ink.area(pixels if ink.still else pixels[telling_vertices(pixels)], fill, opacity)


def telling_vertices(pixels: Floats) -> Bools:
    """Those without which a line would look different. Qt's time goes by their number.

    A chord of length s that skips a turn of θ strays by sθ/8, so they are spaced by √(sθ).
    """
    steps = np.diff(pixels[:, 0] + 1j * pixels[:, 1])
    lengths = np.abs(steps)
    turns = np.abs(np.diff(steps / np.maximum(lengths, 1e-9)))
    spans = np.maximum(np.maximum(lengths[1:], lengths[:-1]), 1)
    needed = np.cumsum(np.sqrt(spans * turns / (8 * STRAYING)) + spans / LONGEST_CHORD)
    is_kept = np.ones(len(pixels), bool)
    is_kept[1:-1] = np.diff(np.floor(needed), prepend=0) > 0
    return is_kept

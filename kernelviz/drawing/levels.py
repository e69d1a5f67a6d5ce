"""Contours with their values written into gaps in them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from kernelviz.analysis.picture import Picture
from kernelviz.drawing.axis import tick_text
from kernelviz.drawing.ink import Ink, bounded
from kernelviz.drawing.markers import LEVEL_OPACITY
from kernelviz.drawing.plot import Plot, within
from kernelviz.maths.arrays import Floats

LABEL_SIZE = 0.82
LEVEL_WIDTH = 0.7
CLEARANCE = 4  # pixels from a label to the centre of a point


def draw_levels(ink: Ink, plot: Plot, picture: Picture, points: Floats) -> None:
    """The labels keep off the `points`, which are in pixels."""
    lines = [line for level in picture.levels for line in level.lines]
    if not lines:
        return
    pixels = plot.pixels(np.concatenate(lines))
    is_hidden = np.zeros(len(pixels), bool)
    for value, places in picture.level_labels:
        if rect := _write(ink, plot.area, tick_text(value), plot.pixels(places), points):
            is_hidden |= within(rect.adjusted(-2, 0, 2, 0), pixels)
    starts = np.cumsum([0, *map(len, lines[:-1])])
    cuts = np.union1d(starts, np.flatnonzero(np.diff(is_hidden)) + 1)
    pieces = zip(cuts, np.split(bounded(pixels), cuts[1:]), strict=True)
    pen = ink.pen(ink.theme.ink, LEVEL_WIDTH, LEVEL_OPACITY)
    ink.lines([piece for start, piece in pieces if not is_hidden[start]], pen)


def _write(ink: Ink, area: QRectF, words: str, places: Floats, points: Floats) -> QRectF | None:
    """At the first of the places that is free, if any is."""
    line = ink.fitted(words, area.width(), LABEL_SIZE)
    rect = QRectF(0, 0, line.width, line.height)
    clearance = CLEARANCE * ink.theme.scale
    for centre in bounded(places):
        rect.moveCenter(QPointF(*centre))
        around = rect.adjusted(-clearance, -clearance, clearance, clearance)
        if area.contains(rect) and ink.is_free(around) and not within(around, points).any():
            return ink.text(centre, words, anchor=(0.5, 0.5), size=LABEL_SIZE)
    return None

"""Where the vectors figure puts its plane, its second plot and its numbers."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from kernelviz.maths.geometry import axioms
from kernelviz.panels.vectors import ways
from kernelviz.scene.scene import Vectors

LANDSCAPE = 1.15  # width to height, from which the numbers go beside the plane
WIDE = 1.7  # and from which a second figure does
GAP = 12  # pixels
# The heights of the numbers, in pixels.
SHORT_READOUT = 135
LONG_READOUT = 195
AXIOMS = 60
BARS = 135
VERDICT = 95


class Layout(NamedTuple):
    plane: QRectF
    side: QRectF  # the second plot
    readout: QRectF


def lay_out(rect: QRectF, vectors: Vectors, has_side: bool, scale: float) -> Layout:
    if vectors.construction == "two-ways":
        height = ways.HEIGHT * min(scale, rect.width() / ways.WIDTH)
        plane, sums = _plane_and_rest(rect, min(height, 0.5 * rect.height()), 0.66)
        return Layout(plane, QRectF(), sums)
    if vectors.construction == "glow":
        return Layout(*_plane_and_rest(rect, 0.3 * rect.height(), 0.42), QRectF())
    if vectors.quiet:
        return _quiet(rect, vectors, has_side, scale)
    height = (
        SHORT_READOUT if vectors.construction in ("cauchy-schwarz", "pythagoras") else LONG_READOUT
    )
    if vectors.product != "dot":
        height += AXIOMS
    if rect.width() > LANDSCAPE * rect.height():
        return _side_by_side(rect, height * scale, has_side, scale)
    return _stacked(rect, height * scale, has_side)


def _plane_and_rest(rect: QRectF, height: float, share: float) -> tuple[QRectF, QRectF]:
    """The rest has this height, below the plane. In a wide room it has this share, beside it."""
    if rect.width() < WIDE * rect.height():
        below = rect.adjusted(0, rect.height() - height, 0, 0)
        return rect.adjusted(0, 0, 0, -height - GAP), below
    spare = max(rect.height() - 1.5 * height, 0) / 2
    beside = rect.adjusted((1 - share) * rect.width(), spare, 0, -spare)
    return rect.adjusted(0, 0, -beside.width() - GAP, 0), beside


def _quiet(rect: QRectF, vectors: Vectors, has_side: bool, scale: float) -> Layout:
    """All that is left of the numbers is Pythagoras's bars, or the verdict on a bad matrix."""
    readout = QRectF()
    is_pythagoras = vectors.construction == "pythagoras"
    is_valid = all(axiom.holds for axiom in axioms(np.array(vectors.matrix)))
    if is_pythagoras or (vectors.product == "matrix" and not is_valid):
        height = (BARS if is_pythagoras else VERDICT) * scale
        rect, readout = _plane_and_rest(rect, min(height, 0.3 * rect.height()), 0.42)
        readout.setLeft(readout.left() + 30 * scale)
    if not has_side:
        return Layout(rect, QRectF(), readout)
    if vectors.construction == "cauchy-schwarz":
        return Layout(*_plane_and_rest(rect, 0.4 * rect.height(), 0.55), readout)
    half = (rect.width() + GAP) / 2
    return Layout(rect.adjusted(0, 0, -half, 0), rect.adjusted(half, 0, 0, 0), readout)


def _side_by_side(rect: QRectF, readout_height: float, has_side: bool, scale: float) -> Layout:
    plane, side, readout = (QRectF(rect) for _ in range(3))
    plane.setRight(rect.right() - (0.44 if has_side else 0.36) * rect.width())
    side.setLeft(plane.right() + 14 * scale)
    if has_side:
        side.setBottom(max(rect.top() + 0.36 * rect.height(), rect.bottom() - readout_height))
    else:
        side.setBottom(rect.center().y() - readout_height / 1.5)
    readout.setTopLeft(side.bottomLeft() + QPointF(8, 8))
    return Layout(plane, side, readout)


def _stacked(rect: QRectF, readout_height: float, has_side: bool) -> Layout:
    plane, side, readout = (QRectF(rect) for _ in range(3))
    tallest = (0.4 if has_side else 0.45) * rect.height()
    readout.setTop(rect.bottom() - min(readout_height, tallest))
    plane_share = 0.54 if has_side else 1
    plane.setBottom(rect.top() + (readout.top() - rect.top()) * plane_share - 4)
    side.setTop(plane.bottom() + 6)
    side.setBottom(readout.top() - 4)
    return Layout(plane, side, readout)

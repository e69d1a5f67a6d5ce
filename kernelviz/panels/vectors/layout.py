"""Where the vectors figure puts its plane, its second plot and its numbers."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from kernelviz.scene.scene import Vectors

LANDSCAPE = 1.15  # width to height, from which the numbers go beside the plane
# The heights of the numbers, in pixels.
SHORT_READOUT = 135
LONG_READOUT = 195
AXIOMS = 60


class Layout(NamedTuple):
    plane: QRectF
    side: QRectF  # the second plot
    readout: QRectF


def lay_out(rect: QRectF, vectors: Vectors, has_side: bool, scale: float) -> Layout:
    height = (
        SHORT_READOUT if vectors.construction in ("cauchy-schwarz", "pythagoras") else LONG_READOUT
    )
    if vectors.product != "dot":
        height += AXIOMS
    if rect.width() > LANDSCAPE * rect.height():
        return _side_by_side(rect, height * scale, has_side, scale)
    return _stacked(rect, height * scale, has_side)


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

"""Where the matrices, the eigenvalues and the sum aᵀKa go."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from kernelviz.drawing.colour_bar import BAR_WIDTH
from kernelviz.panels.gram.spectrum import GUTTER
from kernelviz.panels.gram.table import HEADINGS, LARGEST_CELL, WEIGHTS_WIDTH

HEAD = 24  # pixels for a title
LEAST_SIDE = 30
SUM_HEIGHT = 175
VERDICT_HEIGHT = 44  # for the sum's total alone
SPECTRUM_SHARE = 0.36  # of the height
WIDE = 1.3  # the width, against the height, from which the table lies beside the sum


class Layout(NamedTuple):
    squares: list[QRectF]
    spectra: list[QRectF]
    sum: QRectF | None = None


def with_spectra(rect: QRectF, count: int, scale: float) -> Layout:
    """The eigenvalues go below each matrix or, if that leaves larger matrices, beside it."""
    height = rect.height()
    gutter = GUTTER * scale
    bar = BAR_WIDTH * scale
    head = HEAD * scale
    under = min(rect.width() / count - gutter - bar, height - head - 135 * scale)
    beside = min(0.56 * rect.width() - bar, height / count - head - 10 * scale)
    side = max(LEAST_SIDE, under, beside)
    layout = Layout([], [])
    for index in range(count):
        if under >= beside:
            width = rect.width() / count
            left = rect.left() + index * width + (width - side - bar + gutter) / 2
            square = QRectF(left, rect.top() + head, side, side)
            tall = min(height - side - 2.3 * head, 190 * scale)
            spectrum = QRectF(left - gutter, square.bottom() + 1.3 * head, side + gutter, tall)
        else:
            top = rect.top() + index * height / count + head
            square = QRectF(rect.left() + 12 * scale, top, side, side)
            spectrum = QRectF(
                QPointF(square.right() + bar, square.top()), QPointF(rect.right(), square.bottom())
            )
        layout.squares.append(square)
        layout.spectra.append(spectrum)
    return layout


def alone(rect: QRectF, rows: int, after: float, scale: float) -> QRectF:
    """One matrix in the middle, with room for its headings, and so many pixels `after` it."""
    room = rect.adjusted(HEADINGS * scale, (HEAD + HEADINGS) * scale, -after * scale, 0)
    side = max(LEAST_SIDE, min(room.width(), room.height(), rows * LARGEST_CELL * scale))
    square = QRectF(0, 0, side, side)
    square.moveCenter(room.center())
    return square


def with_sum(rect: QRectF, rows: int, has_spectrum: bool, scale: float) -> Layout:
    """The table and the sum. Below eigenvalues, the sum's terms give their room to the table."""
    spectra = []
    if has_spectrum:
        spectra = [rect.adjusted(0, HEAD * scale, 0, -(1 - SPECTRUM_SHARE) * rect.height())]
        rect = rect.adjusted(0, SPECTRUM_SHARE * rect.height() + 10 * scale, 0, 0)
    if rect.width() > WIDE * rect.height() and not has_spectrum:
        table = rect.adjusted(0, 0, -0.45 * rect.width(), 0)
        total = QRectF(table.right(), 0, 0.45 * rect.width(), SUM_HEIGHT * scale)
        total.moveTop(max(rect.top(), rect.center().y() - total.height() / 2))
    else:
        height = min((VERDICT_HEIGHT if has_spectrum else SUM_HEIGHT) * scale, 0.42 * rect.height())
        table = rect.adjusted(0, 0, 0, -height - 10 * scale)
        total = rect.adjusted(0, rect.height() - height, 0, 0)
    if rows == 0:
        return Layout([], spectra, rect)
    return Layout([alone(table, rows, WEIGHTS_WIDTH, scale)], spectra, total & rect)

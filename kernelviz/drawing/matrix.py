"""A matrix as coloured cells, with each number in its cell where there is room."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from kernelviz.analysis.colouring import ColourScale, Pixels
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.theme import LIGHT
from kernelviz.maths.arrays import Floats
from kernelviz.maths.notation import fixed

DARK_CELL = 140  # the grey level, of 255, below which a cell's number is white
DECIMALS = 2
LARGEST_TEXT = 1.9


def signed_scale(values: Floats) -> ColourScale:
    """Two hues whatever the signs, so that the colours hold still when a number passes 0."""
    peak = np.abs(values).max() or 1
    return ColourScale(np.array([-peak, peak]))


def short(value: float) -> str:
    """Two decimals, even for a number that they round to 0."""
    return fixed(round(float(value), DECIMALS), DECIMALS)


def text_size(ink: Ink, width: float, height: float) -> float:
    """The size at which a short number suits a cell."""
    across = 0.86 * width / ink.width_of("−00.00")
    return min(across, 0.7 * height / ink.metrics().height(), LARGEST_TEXT)


def write_cells(
    ink: Ink,
    rect: QRectF,
    values: Floats,
    pixels: Pixels,
    size: float,
    words: Callable[[float], str] = short,
) -> None:
    """Each number in black or white, whichever shows on its cell's pixel."""
    width = rect.width() / values.shape[1]
    height = rect.height() / len(values)
    for (i, j), value in np.ndenumerate(values):
        at = (rect.left() + (j + 0.5) * width, rect.top() + (i + 0.5) * height)
        red, green, blue = QColor(int(pixels[i, j]) & 0xFFFFFF).getRgbF()[:3]  # type: ignore[index]
        is_dark = 255 * (0.3 * red + 0.59 * green + 0.11 * blue) < DARK_CELL
        shade = LIGHT.background if is_dark else LIGHT.ink
        ink.text(at, words(float(value)), shade, anchor=(0.5, 0.5), size=size, room=width - 3)


def draw_table(ink: Ink, rect: QRectF, values: Floats) -> None:
    """A small matrix whose numbers are to be read, with a gap between its cells."""
    pixels = signed_scale(values).heat(values)
    ink.cells(pixels, rect)
    rows, columns = values.shape
    for x in np.linspace(rect.left(), rect.right(), columns + 1)[1:-1]:
        ink.line([(x, rect.top()), (x, rect.bottom())], ink.theme.background, 2)
    for y in np.linspace(rect.top(), rect.bottom(), rows + 1)[1:-1]:
        ink.line([(rect.left(), y), (rect.right(), y)], ink.theme.background, 2)
    ink.box(rect, edge=ink.theme.rule)
    size = text_size(ink, rect.width() / columns, rect.height() / rows)
    write_cells(ink, rect, values, pixels, size)

"""A matrix as coloured cells, with each number in its cell where there is room."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.colouring import ColourScale
from kernelviz.drawing.ink import Ink
from kernelviz.maths.arrays import Floats
from kernelviz.maths.notation import fixed

DECIMALS = 2
LARGEST_TEXT = 1.9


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
    scale: ColourScale,
    size: float,
    words: Callable[[float], str] = short,
) -> None:
    width = rect.width() / values.shape[1]
    height = rect.height() / len(values)
    for (i, j), value in np.ndenumerate(values):
        at = (rect.left() + (j + 0.5) * width, rect.top() + (i + 0.5) * height)
        shade = scale.text_on(float(value))
        ink.text(at, words(float(value)), shade, anchor=(0.5, 0.5), size=size, room=width - 3)


def draw_table(ink: Ink, rect: QRectF, values: Floats) -> None:
    """A small matrix whose numbers are to be read, with a gap between its cells."""
    peak = np.abs(values).max()
    # Two hues whatever the signs, so that the colours hold still when a number passes 0.
    scale = ColourScale(np.array([-peak, peak]), ink.theme.is_dark)
    ink.cells(scale.heat(values), rect)
    rows, columns = values.shape
    for x in np.linspace(rect.left(), rect.right(), columns + 1)[1:-1]:
        ink.line([(x, rect.top()), (x, rect.bottom())], ink.theme.background, 2)
    for y in np.linspace(rect.top(), rect.bottom(), rows + 1)[1:-1]:
        ink.line([(rect.left(), y), (rect.right(), y)], ink.theme.background, 2)
    ink.box(rect, edge=ink.theme.rule)
    size = text_size(ink, rect.width() / columns, rect.height() / rows)
    write_cells(ink, rect, values, scale, size)

"""A few points' Gram matrix as a table of numbers, and its aᵀKa."""

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.squared_length import SquaredLength
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.matrix import draw_table, text_size
from kernelviz.drawing.sheet import Sheet
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.notation import counted, subscript
from kernelviz.panels.gram.analysis import Grams

MOST_ROWS = 8  # with more, the numbers are too small to read
HEADINGS = 34  # pixels for the points' numbers, above the table and before it
WEIGHTS_WIDTH = 96
LARGEST_CELL = 125


def draw_numbered(ink: Ink, square: QRectF, K: Floats, ids: Ints, a: Floats | None) -> None:
    """The points' numbers head the rows and columns, and their weights follow the rows."""
    draw_table(ink, square, K)
    side = square.width() / len(K)
    size = min(text_size(ink, side, side), 1.4)
    gap = 0.45 * HEADINGS * ink.theme.scale
    for row, number in enumerate(ids.tolist()):
        x, y = np.add(square.topLeft().toTuple(), (row + 0.5) * side)
        for at in ((x, square.top() - gap), (square.left() - gap, y)):
            ink.text(at, str(number), anchor=(0.5, 0.5), size=size, bold=True, room=side)
        if a is not None:
            words = f"a{subscript(number)} = {a[row]:.8g}".replace("-", "−")
            room = (WEIGHTS_WIDTH - 8) * ink.theme.scale
            at = (square.right() + 8 * ink.theme.scale, y)
            ink.text(at, words, ink.theme.second, size=min(size, 1.25), bold=True, room=room)


def write_test(sheet: Sheet, grams: Grams) -> None:
    assert grams.test
    if grams.test.length:
        _write_sum(sheet, grams.test.length, has_terms=grams.test.whole is None)
        return
    shade = sheet.theme.bad if len(grams.order) else sheet.theme.good
    sheet.text(grams.test.verdict, shade, bold=True)


def _write_sum(sheet: Sheet, length: SquaredLength, has_terms: bool) -> None:
    total = length.total
    diagonal = float(length.terms.trace())
    span = (min(diagonal, total), max(diagonal, total))
    shade = sheet.theme.bad if total < 0 else sheet.theme.good
    if has_terms:
        sheet.formula(r"a^\top K a = {\sum}_{n,m}\ a_n\, a_m\, K_{nm}")
        sheet.bar("the diagonal", [(0, diagonal, sheet.theme.rule)], span, diagonal)
        if others := length.terms.size - len(length.a):
            name = counted(others, "other cell")
            sheet.bar(name, [(diagonal, total, sheet.theme.rule)], span, total - diagonal)
    sheet.bar("aᵀKa", [(0, total, shade)], span, total, bold=True)
    sheet.gap()
    words = "Negative: no squared length can be." if total < 0 else "Not negative."
    sheet.text(words, shade, bold=True)

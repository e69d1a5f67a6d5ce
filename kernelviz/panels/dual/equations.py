"""The bumps' equations as tables: K times a is the curve at the points, beside their targets."""

from PySide6.QtCore import QRectF

from kernelviz.analysis.bumps import Bumps
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.matrix import draw_table, short, text_size

MOST_ROWS = 8  # with more, the numbers are too small to read
HEAD = 26  # pixels
ROW = 34
CELL = 76
GAP = 0.5  # between two tables, in cells
WIDE = 1.8  # the width, against the height, from which the tables lie beside the plot


def split(rect: QRectF, rows: int, scale: float) -> tuple[QRectF, QRectF]:
    """The room for the plot, and for the tables."""
    height = (HEAD + rows * ROW) * scale
    if rect.width() > WIDE * rect.height():
        plot = rect.adjusted(0, 0, -0.46 * rect.width(), 0)
        tables = QRectF(0, 0, 0.44 * rect.width(), min(height, rect.height()))
        tables.moveCenter(rect.center())
        tables.moveRight(rect.right())
        return plot, tables
    height = min(height, 0.4 * rect.height())
    return rect.adjusted(0, 0, 0, -height - 6 * scale), rect.adjusted(
        0, rect.height() - height, 0, 0
    )


def draw_equations(ink: Ink, rect: QRectF, bumps: Bumps) -> list[QRectF]:
    """Returns the places of K, a, f and t."""
    theme = ink.theme
    count = len(bumps.a)
    cells = count + 3 * (1 + GAP)
    width = min(rect.width() / cells, CELL * theme.scale)
    head = HEAD * theme.scale
    left = rect.center().x() - cells * width / 2
    table = QRectF(left, rect.top() + head, count * width, rect.height() - head)
    height = table.height() / count
    size = text_size(ink, width, height)
    middle = (0.5, 0.5)

    def title(words: str, shade: str) -> None:
        at = (table.center().x(), rect.top() + head / 2)
        ink.text(
            at, words, shade, anchor=middle, size=1.2, bold=True, room=table.width() + width / 2
        )

    title("K", theme.ink)
    draw_table(ink, table, bumps.K)
    tables = [table]
    targets = bumps.problem.y
    less = " − b" if bumps.offset else ""
    columns = (
        ("×", "a", theme.second, bumps.a),
        ("=", f"f(xₙ){less}", theme.first, targets - bumps.misses - bumps.offset),
        ("", f"tₙ{less}", theme.ink, targets - bumps.offset),
    )
    for sign, name, shade, values in columns:
        between = (table.right() + GAP * width / 2, table.center().y())
        ink.text(between, sign, anchor=middle, size=1.4)
        table = QRectF(table.right() + GAP * width, table.top(), width, table.height())
        tables.append(table)
        title(name, shade)
        ink.box(table, shade, 0.07, theme.rule)
        for row, value in enumerate(values):
            at = (table.center().x(), table.top() + (row + 0.5) * height)
            ink.text(at, short(value), shade, anchor=middle, size=size, room=width - 3)
    return tables

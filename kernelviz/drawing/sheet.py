"""A column of text, formulas, numbers and bars that shrinks to fit its room."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF

from kernelviz.drawing.ink import Ink
from kernelviz.drawing.markers import Marker
from kernelviz.drawing.text import is_number
from kernelviz.maths.notation import fixed

LEAST_FACTOR = 0.5
CELL_GAP = 7


class Sheet:
    """Each method adds a row. With `visible` off it only measures."""

    def __init__(self, ink: Ink, rect: QRectF, visible: bool, is_smallest: bool) -> None:
        self.ink = ink
        self.theme = ink.theme
        self.visible = visible
        self.left = rect.left()
        self.width = rect.width()
        self.y = rect.top()
        self.line = round(ink.metrics().height() * 1.3)
        self.is_smallest = is_smallest  # it cannot shrink any further
        self.is_too_narrow = False  # for one of its numbers
        self.bar_rows: dict[str, QRectF] = {}  # where each bar was drawn, by its name
        self._bottom = rect.bottom() + 2

    @property
    def fits(self) -> bool:
        return self.y <= self._bottom and not self.is_too_narrow

    def _row(self, height: float) -> float:
        """Take a row, and return its middle. Rows that run out of the room are left out."""
        self.y += height
        self.visible &= self.y <= self._bottom
        return self.y - height / 2

    def gap(self, lines: float = 0.4) -> None:
        self.y += lines * self.line

    def text(
        self, words: str, shade: str | None = None, bold: bool = False, size: float = 0.96
    ) -> None:
        for line in self.ink.wrapped(words, self.width, size, bold):
            y = self._row(self.ink.metrics(size).height() * 1.12)
            if self.visible:
                self.ink.text((self.left, y), line, shade, size=size, bold=bold, room=self.width)
        self.gap(0.2)

    def note(self, words: str) -> None:
        self.text(words, self.theme.muted)

    def formula(self, latex: str, size: float = 1) -> None:
        extent = self.ink.formula_size(latex, self.width, size)
        y = self._row(extent.height() + 0.45 * self.line)
        if self.visible:
            corner = QPointF(self.left + (self.width - extent.width()) / 2, y - extent.height() / 2)
            self.ink.formula(latex, QRectF(corner, extent))

    def value(
        self,
        name: str,
        number: str,
        shade: str | None = None,
        bold: bool = False,
        marker: Marker | None = None,
    ) -> None:
        y = self._row(self.line)
        self.is_too_narrow |= self.ink.width_of(number, bold=bold) > 0.75 * self.width
        if self.visible:
            left = self._marked(marker, self.left, y)
            right = self.left + self.width
            taken = self.ink.text((right, y), number, anchor=(1, 0.5), bold=bold, room=self.width)
            self.ink.text((left, y), name, shade, bold=bold, room=taken.left() - left - 8)

    def _columns(self, count: int, first: float) -> tuple[float, float]:
        """The width of the first column, and of each other one."""
        start = self.width * (first or 1 / count)
        return start, (self.width - start) / max(1, count - 1)

    def has_room_for(self, rows: Sequence[Sequence[str]], first: float = 0) -> bool:
        """Whether each number of a table fits its cell."""
        room = self._columns(len(rows[0]), first)[1] - CELL_GAP
        numbers = (cell for row in rows[1:] for cell in row[1:] if is_number(cell))
        return all(self.ink.width_of(number, 0.96) <= room for number in numbers)

    def table(
        self,
        rows: Sequence[Sequence[str]],
        markers: Sequence[Marker | None] = (),
        first: float = 0,
        is_square: bool = False,
    ) -> None:
        """The first row is the heading. `first` is the share of the width for the first column.

        If `is_square`, the columns are the rows over again, and their markers stand in for
        headings that are too long.
        """
        start, step = self._columns(len(rows[0]), first)
        self.is_too_narrow |= not self.has_room_for(rows, first)
        is_terse = is_square and any(self.ink.width_of(h, 0.96) > step - CELL_GAP for h in rows[0])
        for index, (name, *cells) in enumerate(rows):
            y = self._row(self.line * 0.95)
            shade = None if index else self.theme.muted
            if not self.visible:
                continue
            left = self._marked(markers[index - 1] if index and markers else None, self.left, y)
            self.ink.text((left, y), name, shade, size=0.96, room=self.left + start - left)
            for column, cell in enumerate(cells, 1):
                x = self.left + start + column * step
                if is_terse and index == 0 and column <= len(markers):
                    self._marked(markers[column - 1], x - 11 * self.theme.scale, y)
                else:
                    room = step - CELL_GAP
                    self.ink.text((x, y), cell, shade, anchor=(1, 0.5), size=0.96, room=room)
            if index == 0:
                self.rule(0)

    def bar(
        self,
        name: str,
        parts: Sequence[tuple[float, float, str]],
        span: tuple[float, float],
        number: float,
        bold: bool = False,
        first: float = 0.36,
    ) -> None:
        """A name, then segments (from, to, colour) on an axis over `span`, then a number.

        `first` is the share of the width for the name.
        """
        y = self._row(self.line * 0.95)
        words = fixed(number)
        room = 0.25 * self.width
        self.is_too_narrow |= self.ink.width_of(words, 0.96, bold) > room
        if not self.visible:
            return
        self.bar_rows[name] = QRectF(self.left, y - self.line / 2, self.width, self.line)
        left = self.left + first * self.width
        width = (0.74 - first) * self.width
        low = min(span[0], 0)
        high = max(span[1], 0)
        unit = width / ((high - low) or 1)
        half = 0.27 * self.line
        zero = left - low * unit
        for start, end, shade in parts:
            self.ink.box(
                QRectF(zero + start * unit, y - half, (end - start) * unit, 2 * half), shade
            )
        self.ink.line([(zero, y - self.line / 2), (zero, y + self.line / 2)], self.theme.muted, 0.7)
        self.ink.text((self.left, y), name, size=0.96, bold=bold, room=(first - 0.01) * self.width)
        at = (self.left + self.width, y)
        self.ink.text(at, words, anchor=(1, 0.5), size=0.96, bold=bold, room=room)

    def badge(self, words: str) -> None:
        """The row is taken even with no words, so that nothing moves when some appear."""
        y = self._row(self.line * 1.2)
        if self.visible and words:
            at = (self.left + self.width / 2, y)
            rect = self.ink.text(at, words, self.theme.good, anchor=(0.5, 0.5), bold=True)
            pill = rect.adjusted(-10, -2, 10, 2)
            self.ink.box(pill, self.theme.good, 0.12, self.theme.good, corner=pill.height() / 2)

    def rule(self, lines: float = 0.5) -> None:
        y = round(self._row(lines * self.line)) + 0.5
        if self.visible:
            self.ink.line([(self.left, y), (self.left + self.width, y)], self.theme.rule)

    def _marked(self, marker: Marker | None, left: float, y: float) -> float:
        if marker is None:
            return left
        marker.draw(self.ink, (left + 6 * self.theme.scale, y))
        return left + 17 * self.theme.scale


def draw_sheet(
    ink: Ink, rect: QRectF, write: Callable[[Sheet], None], least: float = 250, most: float = 1.25
) -> Sheet:
    """Write at the largest size that fits; `least` is the width that the rows need at size 1."""
    factor = max(LEAST_FACTOR, min(most, rect.width() / (least * ink.theme.scale)))
    while True:
        smaller = replace(
            ink, theme=replace(ink.theme, scale=ink.theme.scale * int(factor * 25) / 25)
        )
        is_smallest = factor <= LEAST_FACTOR
        write(trial := Sheet(smaller, rect, False, is_smallest))
        if trial.fits or is_smallest:
            break
        factor -= 0.08 if trial.y - rect.top() < 1.4 * rect.height() else 0.16
    write(sheet := Sheet(smaller, rect, True, is_smallest))
    return sheet

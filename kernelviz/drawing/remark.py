"""A few words in the top corner of a plot."""

from typing import NamedTuple

from PySide6.QtCore import QRectF

from kernelviz.drawing.ink import Ink

INSET = 9  # pixels from the plot's edges
MOST_LINES = 3


class Remark(NamedTuple):
    lines: list[str]
    rect: QRectF

    @classmethod
    def of(cls, ink: Ink, words: str, area: QRectF, covered: QRectF) -> "Remark":
        """Beside whatever `covered` part of the area is in its way."""
        if not words:
            return cls([], QRectF())
        room = area.adjusted(INSET, INSET - 3, -INSET, 0)
        step = ink.metrics().height() + 2
        room.setHeight(MOST_LINES * step)
        if room.intersects(covered) and covered.center().x() < area.center().x():
            room.setLeft(covered.right() + INSET)
        elif room.intersects(covered):
            room.setRight(covered.left() - INSET)
        lines = ink.wrapped(words, room.width())
        lines[MOST_LINES - 1 :] = filter(None, [" ".join(lines[MOST_LINES - 1 :])])
        width = min(room.width(), max(map(ink.width_of, lines)))
        return cls(lines, QRectF(room.left(), room.top(), width, len(lines) * step))

    def draw(self, ink: Ink) -> None:
        for row, line in enumerate(self.lines):
            at = (self.rect.left(), self.rect.top() + row * self.rect.height() / len(self.lines))
            ink.text(at, line, anchor=(0, 0), room=self.rect.width(), chip=True)

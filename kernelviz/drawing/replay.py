"""Drawing that a drag seldom changes, such as axes, is recorded once and played again."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPicture

from kernelviz.drawing.ink import Ink


class Replay:
    def __init__(self) -> None:
        self._key: object = None
        self._picture = QPicture()
        self._written: list[QRectF] = []

    def draw(self, ink: Ink, key: object, draw: Callable[[Ink], None]) -> None:
        """`key` is all that `draw` depends on. An export is always drawn afresh."""
        if ink.still:
            draw(ink)
            return
        key = key, ink.bounds, list(ink.written)
        if key != self._key:
            self._picture = QPicture()
            with QPainter(self._picture) as painter:
                painter.setRenderHints(ink.painter.renderHints())
                draw(replace(ink, painter=painter))
            self._key = key
            self._written = list(ink.written)
        ink.written[:] = self._written
        ink.painter.drawPicture(0, 0, self._picture)

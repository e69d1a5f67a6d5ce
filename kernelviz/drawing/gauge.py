"""The strip under a frame of a sweep: the swept value, and how far along it is."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF

from kernelviz.drawing.ink import Ink

GAUGE_HEIGHT = 36
TEXT_SIZE = 1.15
LONGEST_TRACK = 280
GAP = 16


@dataclass(frozen=True)
class Gauge:
    labels: tuple[str, ...]  # of every frame, so that the track can keep its place
    index: int

    def draw(self, ink: Ink, strip: QRectF) -> None:
        theme = ink.theme
        widest = max(ink.width_of(label, TEXT_SIZE, bold=True) for label in self.labels)
        room = min(widest, 0.6 * strip.width())
        length = min(LONGEST_TRACK * theme.scale, strip.width() - room - 3 * GAP)
        left = strip.center().x() - (length + GAP + room) / 2
        y = strip.center().y() - 2
        reached = length * self.index / max(1, len(self.labels) - 1)
        ink.box(QRectF(left, y - 2, length, 4), theme.rule, corner=2)
        ink.box(QRectF(left, y - 2, reached, 4), theme.first, corner=2)
        ink.disc((left + reached, y), 6, theme.first, edge=theme.background)
        at = (left + length + GAP, y)
        ink.text(at, self.labels[self.index], size=TEXT_SIZE, bold=True, room=room)

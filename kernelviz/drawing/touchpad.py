"""Telling two fingers on a touchpad from a mouse's wheel. Qt reports both as wheel events."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QWheelEvent

FINEST_WHEEL_STEP = 15  # a notch is 120, and a high-resolution wheel reports eighths of one
PAUSE_MS = 300  # between two strokes of the fingers
PIXELS_PER_STEP = 0.5  # where the system gives an angle but no distance


class Touchpad:
    """macOS and Wayland give the fingers' events a phase. Windows and X11 do not, so there the
    fingers are known by a step that no wheel makes, and are then believed until they pause."""

    def __init__(self) -> None:
        self._stroke_ends = 0

    def slide(self, event: QWheelEvent) -> QPointF | None:
        """The pixels by which the fingers move a picture, or None if this is a wheel."""
        if event.phase() != Qt.ScrollPhase.NoScrollPhase:
            return QPointF(event.pixelDelta())
        turn = event.angleDelta()
        is_unlike_a_wheel = turn.x() != 0 or turn.y() % FINEST_WHEEL_STEP != 0
        if not is_unlike_a_wheel and event.timestamp() >= self._stroke_ends:
            return None
        self._stroke_ends = event.timestamp() + PAUSE_MS
        return QPointF(turn) * PIXELS_PER_STEP

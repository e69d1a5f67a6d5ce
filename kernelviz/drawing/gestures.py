"""A view that turns Qt's mouse and key events into presses, drags, clicks, hovers and zooms."""

import math
from collections.abc import Callable
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent

from kernelviz.drawing.touchpad import PIXELS_PER_STEP, Touchpad

DRAG_PIXELS = 4  # a press that moves no further than this is a click
MOVE_MS = 12  # a mouse may report each millisecond, and an edit for each would starve the workers
ZOOM_PER_WHEEL_STEP = 0.9986  # one notch is 120 steps, and zooms by about 15%
ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


def _nothing(at: QPointF) -> None:
    pass


class Drag(NamedTuple):
    """What the mouse does from a press until its release."""

    move: Callable[[QPointF], object] = _nothing
    click: Callable[[QPointF], object] = _nothing  # in place of moves, if it hardly moved
    release: Callable[[QPointF], object] = _nothing


class GestureView(pg.GraphicsView):
    def __init__(self, background: str) -> None:
        super().__init__(background=background)
        self.gesture: object = None  # stands for the press under way, whose edits are one undo step
        self._drag: Drag | None = None
        self._click_at: QPointF | None = None  # the press, until it moves far enough to be a drag
        self._touchpad = Touchpad()
        self._moved_at = 0  # the timestamp of the latest move that was made at once
        self._put_off: QPointF | None = None  # a move that came too soon after it
        self._move_timer = QTimer(self, singleShot=True, interval=MOVE_MS)
        self._move_timer.timeout.connect(self._catch_up)

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    # What subclasses fill in.

    def press(self, event: QMouseEvent) -> Drag | None:
        return None

    def hover(self, at: QPointF | None) -> None:
        pass

    def scroll_by(self, at: QPointF, factor: float) -> None:
        pass

    def pan_by(self, at: QPointF, pixels: QPointF) -> None:
        """Two fingers have slid. In a view that cannot pan, they work as the wheel does."""
        self.scroll_by(at, ZOOM_PER_WHEEL_STEP ** (pixels.y() / PIXELS_PER_STEP))

    def key(self, event: QKeyEvent) -> bool:
        """Handle a key, and say whether it meant anything."""
        return False

    # Qt's side.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus(Qt.FocusReason.MouseFocusReason)
        if self._drag is None or event.buttons() == event.button():
            self.gesture = object()
            self._click_at = event.position()
            self._drag = self.press(event)

    mouseDoubleClickEvent = mousePressEvent  # two quick clicks are two clicks

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._drag is None:
            self.hover(at)
        elif self._click_at is None or (at - self._click_at).manhattanLength() > DRAG_PIXELS:
            self._click_at = None
            self._put_off = at
            if 0 < event.timestamp() - self._moved_at < MOVE_MS:
                self._move_timer.start()
            else:
                self._moved_at = event.timestamp()
                self._catch_up()

    def _catch_up(self) -> None:
        at = self._put_off
        self._put_off = None
        if self._drag and at is not None:
            self._drag.move(at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            return
        self._catch_up()
        drag = self._drag
        self._drag = None
        if drag and self._click_at is not None:
            drag.click(self._click_at)
        if drag:
            drag.release(event.position())
        self.gesture = None
        self.hover(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self.hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._drag is not None:
            return
        # Windows reports a pinch as the wheel with Ctrl held.
        is_pinch = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if is_pinch or (slide := self._touchpad.slide(event)) is None:
            self.scroll_by(event.position(), ZOOM_PER_WHEEL_STEP ** event.angleDelta().y())
        elif not slide.isNull():
            self.pan_by(event.position(), slide)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QNativeGestureEvent):
            return bool(super().event(event))
        if self._drag is None and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.scroll_by(event.position(), math.exp(-event.value()))
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._drag is None and self.key(event))

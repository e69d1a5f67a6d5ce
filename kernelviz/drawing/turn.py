"""The short turn from one plane to the next. It is only drawn: the scene is at its end already."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer

from kernelviz.scene import steering
from kernelviz.scene.scene import Scene

TURN_SECONDS = 0.45
FRAME_MS = 16


class Turn:
    def __init__(self, owner: QObject, repaint: Callable[[], None]) -> None:
        self._start: Scene | None = None
        self._started_at = 0.0
        self._timer = QTimer(owner, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(repaint)

    @property
    def is_running(self) -> bool:
        return self._start is not None

    def follow(self, drawn: Scene, old: Scene, new: Scene) -> None:
        """The scene has gone from `old` to `new`, while `drawn` was on the screen."""
        if new.problem != old.problem or not steering.can_slant(new):
            self.stop()
        elif new.frame.has_shadows_of(old.frame):
            if new.view != old.view:
                self.stop()
        elif new.plane.kind == "turned":  # the user's hand sets the pace
            self.stop()
        else:
            self._start = drawn
            self._started_at = perf_counter()
            self._timer.start()

    def stop(self) -> None:
        self._start = None
        self._timer.stop()

    def on_the_way_to(self, end: Scene) -> Scene:
        time = (perf_counter() - self._started_at) / TURN_SECONDS
        if self._start is None or time >= 1:
            self.stop()
            return end
        return steering.between(self._start, end, time**2 * (3 - 2 * time))  # gently at both ends

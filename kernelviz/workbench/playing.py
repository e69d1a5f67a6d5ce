"""The button that plays a slider."""

from time import perf_counter

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton

from kernelviz.analysis.request import Lane
from kernelviz.scene.history import differs
from kernelviz.workbench.document import Document
from kernelviz.workbench.scheduler import Scheduler
from kernelviz.workbench.widgets import Slider, described

FRAME_MS = 16
PLAY_SECONDS = 6  # from one end of a slider to the other
LONGEST_STEP_SECONDS = 0.5  # a slider of few steps takes less in all
LONGEST_LAG = 0.15  # seconds; a play waits for a picture that is later than this
TRIANGLE = (QPointF(-0.2, -0.27), QPointF(0.27, 0), QPointF(-0.2, 0.27))
BARS = (QRectF(-0.22, -0.25, 0.16, 0.5), QRectF(0.06, -0.25, 0.16, 0.5))


class PlayButton(QToolButton):
    """Moves a slider to its end as one drag would, so a play is one undo step.

    A play that `loops` goes round until it is paused. Any other edit pauses a play.
    A `slowness` of 3 makes a play of many steps take three times as long.
    """

    def __init__(
        self,
        slider: Slider,
        document: Document,
        scheduler: Scheduler,
        loops: bool = False,
        slowness: float = 1,
    ) -> None:
        super().__init__(autoRaise=True)
        self.setCheckable(True)
        described(self, f"Play {slider.accessibleName()}", "Play or pause")
        self._slider = slider
        self._document = document
        self._scheduler = scheduler
        self._loops = loops
        self._slowness = slowness
        self._position = 0.0  # in the slider's steps
        self._moved_at = 0.0
        self._is_moving = False
        self._is_lagging = False
        self._scene = document.scene  # as the play left it
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)
        self.toggled.connect(self._set_playing)
        slider.sliderPressed.connect(self.pause)
        slider.valueChanged.connect(self._pause_unless_moving)
        document.replaced.connect(self.pause)

    def pause(self) -> None:
        self.setChecked(False)

    def _pause_unless_moving(self) -> None:
        if not self._is_moving:
            self.pause()

    def _set_playing(self, is_playing: bool) -> None:
        slider = self._slider
        slider.begin_gesture()
        if not is_playing:
            self._timer.stop()
            return
        self._moved_at = perf_counter()
        self._timer.start()
        self._move(0 if slider.value() == slider.maximum() else slider.value())

    def _advance(self) -> None:
        if differs(self._document.scene, self._scene):
            self.pause()
            return
        # A slow fit would be abandoned for the next value, so then each move waits for its picture.
        self._is_lagging |= self._scheduler.longest_wait(Lane.LIVE) > LONGEST_LAG
        if self._is_lagging and self._scheduler.is_busy(Lane.LIVE):
            return
        now = perf_counter()
        self._is_lagging = now - self._moved_at > LONGEST_LAG
        seconds = min(now - self._moved_at, LONGEST_LAG)
        self._moved_at = now
        steps = max(1, self._slider.maximum())
        position = self._position + seconds * max(
            steps / PLAY_SECONDS / self._slowness, 1 / LONGEST_STEP_SECONDS
        )
        self._move(position % steps if self._loops else min(position, steps))
        if self._position == steps:
            self.pause()

    def _move(self, position: float) -> None:
        self._position = position
        self._is_moving = True
        self._slider.setValue(int(position))
        self._is_moving = False
        self._scene = self._document.scene

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def sizeHint(self) -> QSize:
        side = self.fontMetrics().height() + 4
        return QSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        is_lit = self.isChecked() or self.underMouse() or self.hasFocus()
        side = self.fontMetrics().height() + 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(QRectF(self.rect()).center())
            painter.scale(side, side)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(palette.highlight() if is_lit else palette.placeholderText())
            if self.isChecked():
                painter.drawRects(BARS)
            else:
                painter.drawPolygon(TRIANGLE)

"""The base of every figure, on screen and in exports alike."""

import sys
from collections.abc import Callable
from traceback import clear_frames
from typing import Any, ClassVar

from PySide6.QtCore import QEvent, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QPainter,
    QResizeEvent,
)
from PySide6.QtWidgets import QGraphicsView

from kernelviz.analysis.request import BROKEN, Notice, Request
from kernelviz.analysis.typeset import TypesetRequest, typeset
from kernelviz.drawing.gestures import GestureView
from kernelviz.drawing.ink import Ink, Placed
from kernelviz.drawing.intents import Edit, Focus
from kernelviz.drawing.plot import Plot
from kernelviz.drawing.text import wrapped
from kernelviz.drawing.theme import Theme
from kernelviz.scene.scene import Scene

HOLD_MS = 33
CAPTION_LINE = 15


class Figure(GestureView):
    """Subclasses say what they need (`requests`), where it goes (`arrange`) and how (`draw`)."""

    name: ClassVar[str]
    title: ClassVar[str]
    export_size: ClassVar[tuple[int, int]] = (800, 600)

    edited = Signal(object)  # an Edit
    focused = Signal(object)  # changes to the Focus, as a dict
    outdated = Signal()  # the requests may have changed, though the scene has not

    def __init__(self, theme: Theme, still: bool = False) -> None:
        self.is_ready = False  # Qt sends events during construction
        super().__init__(theme.background)
        self.theme, self.still = theme, still
        self.current, self.focus = Scene(), Focus()
        self.results: dict[str, Any] = {}
        self.resolution: float | None = (
            None  # image pixels to a layout pixel; None for the screen's
        )
        self.heading = self.waiting = ""
        self.caption_lines = 0  # rows kept for the caption, which only exports have
        self._formulas: frozenset[str] = frozenset()
        self._shown: object = None
        self._svgs: dict[str, str] = {}
        self._has_failed = False
        # An edit waits a moment for its result, so that one paint serves both. Painting holds the
        # interpreter's lock, and would otherwise slow the worker threefold in a drag.
        self._hold = QTimer(
            self, singleShot=True, interval=HOLD_MS, timerType=Qt.TimerType.PreciseTimer
        )
        self._hold.timeout.connect(self.redraw)
        self.setViewportUpdateMode(
            QGraphicsView.ViewportUpdateMode.NoViewportUpdate
        )  # `redraw` decides
        self.setAccessibleName(f"{self.title} figure")
        self.setAcceptDrops(False)
        self.build()
        self.is_ready = True

    # What subclasses fill in.

    def build(self) -> None:
        """Make the plots."""

    def arrange(self, rect: QRectF) -> None:
        """Place the plots for the current scene and results."""

    def shown_of(self, scene: Scene) -> object:
        """What it draws of the scene itself. Other edits reach it only through its results."""
        return scene.setting, scene.classes, scene.options, self.focus

    def requests(self) -> dict[str, Request]:
        """What to compute. Each result arrives in `results` under its key."""
        return {}

    def natural_height(self) -> float:
        """The least height at which all of it can be read."""
        return 110

    def draw(self, ink: Ink, rect: QRectF) -> None:
        raise NotImplementedError

    def caption(self) -> str:
        scene = self.current
        standardised = " · standardised" * scene.scaling.standard
        return f"{scene.setting}{standardised}"

    # What the owner calls.

    def present(self, scene: Scene, focus: Focus) -> None:
        has_moved = (scene.problem, scene.view) != (self.current.problem, self.current.view)
        self.current, self.focus = scene, focus
        if (shown := self.shown_of(scene)) != self._shown:
            self._shown = shown
            if has_moved and self.results.keys() - {"formulas"} and not self._hold.isActive():
                self._hold.start()
            self.refresh()

    def all_requests(self) -> dict[str, Request]:
        formulas = {"formulas": TypesetRequest(self._formulas)} if self._formulas else {}
        return {**self.requests(), **formulas}

    def accept(self, key: str, result: Any) -> None:
        self.results[key] = result
        if key == "formulas" and isinstance(result, dict):
            self._svgs |= result
        if key != "dots":  # these come at once, and the picture is still to follow
            self._hold.stop()
        self.refresh()

    # What subclasses call.

    def new_plot(self) -> Plot:
        return Plot(self.scene(), self.theme)

    def outcome(self, key: str = "main") -> Any:
        """The latest result, or None if there is none or it is a notice."""
        result = self.results.get(key)
        return None if isinstance(result, Notice) else result

    def edit(self, label: str, change: Callable[[Scene], Scene], gesture: object = None) -> None:
        self.edited.emit(Edit(label, change, gesture or self.gesture))

    def pixel_size(self, plot: Plot) -> tuple[int, int]:
        ratio = self.resolution or self.devicePixelRatioF()
        return max(1, round(plot.area.width() * ratio)), max(1, round(plot.area.height() * ratio))

    def redraw(self) -> None:
        if not self._hold.isActive():
            self.viewport().update()

    def lines_of(self, sentence: str, rect: QRectF) -> list[str]:
        """The lines that `say` breaks it into."""
        scale = self.theme.scale
        return wrapped(sentence, int(min(rect.width() - 36, 440 * scale)), scale)

    def say(self, ink: Ink, rect: QRectF, sentence: str, top: bool = False) -> None:
        lines = self.lines_of(sentence, rect)
        step = ink.metrics().height() + 2
        y = rect.top() + 1.2 * step if top else rect.center().y() - step * (len(lines) - 1) / 2
        for index, line in enumerate(lines):
            at = (rect.center().x(), y + index * step)
            ink.text(at, line, self.theme.muted, anchor=(0.5, 0.5), room=rect.width(), chip=top)

    # Qt's side.

    @property
    def content(self) -> QRectF:
        pad = 10 * self.theme.scale
        above, below = (
            30 * bool(self.heading),
            CAPTION_LINE * self.theme.scale * (self.caption_lines + 0.2 * bool(self.caption_lines)),
        )
        return QRectF(self.rect()).adjusted(pad, 0.8 * pad + above, -1.2 * pad, -0.6 * pad - below)

    def refresh(self) -> None:
        self.arrange(self.content)
        self.redraw()

    def _svg_of(self, latex: str) -> str | None:
        svg = typeset(latex) if self.still else self._svgs.get(latex)
        if svg is None:
            self._wanted.add(latex)
        return svg

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        """No exception may leave this: one that passes through Qt's painting kills the process."""
        try:
            self.paint(painter)
        except Exception as error:
            self._paint_failure(painter)
            if not self._has_failed:  # every repaint would otherwise report it again
                self._has_failed = True
                self._report_later(error)
        else:
            self._has_failed = False

    def _paint_failure(self, painter: QPainter) -> None:
        ink = Ink(painter, self.theme, QRectF(self.rect()), self._svg_of)
        ink.box(ink.bounds, self.theme.background)
        self.say(ink, ink.bounds, BROKEN)

    def _report_later(self, error: Exception) -> None:
        clear_frames(error.__traceback__)  # they hold the painter, which Qt is about to delete
        QTimer.singleShot(0, lambda: sys.excepthook(type(error), error, error.__traceback__))

    def paint(self, painter: QPainter, images: list[Placed] | None = None) -> None:
        """An export passes `images`, to collect those that lie under what is painted."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        ink = Ink(painter, self.theme, QRectF(self.rect()), self._svg_of, images)
        rect = self.content
        self._wanted: set[str] = set()
        if isinstance(notice := self.results.get("main"), Notice):
            self.say(ink, rect, notice.text)
        elif notice is not None or "main" not in self.requests():
            self.draw(ink, rect)
        middle, room = (0.5, 0.5), rect.width()
        if self.heading:
            ink.text(
                (self.width() / 2, 21), self.heading, anchor=middle, size=1.3, bold=True, room=room
            )
        lines = ink.wrapped(self.caption(), room, size=0.9) if self.caption_lines else []
        for row, line in enumerate(lines[: self.caption_lines]):
            at = (self.width() / 2, rect.bottom() + (row + 0.85) * CAPTION_LINE * self.theme.scale)
            words = line if row + 1 < self.caption_lines else " ".join(lines[row:])
            ink.text(at, words, self.theme.muted, anchor=middle, size=0.9, room=room)
        if self.waiting:
            ink.box(QRectF(self.rect()), self.theme.background, 0.6)
            ink.text(rect.center().toTuple(), self.waiting, anchor=middle, room=room, chip=True)
        if self.hasFocus() and self.window().testAttribute(
            Qt.WidgetAttribute.WA_KeyboardFocusChange
        ):
            ink.box(QRectF(self.rect()).adjusted(1, 1, -1, -1), edge=self.theme.first)
        if self._wanted != self._formulas:
            self._formulas = frozenset(self._wanted)
            self.outdated.emit()

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        painter.fillRect(exposed, QColor(self.theme.background))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.is_ready:
            self.refresh()
            self.outdated.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange and self.is_ready:
            self.outdated.emit()
        return bool(super().event(event))

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.redraw()

    focusOutEvent = focusInEvent

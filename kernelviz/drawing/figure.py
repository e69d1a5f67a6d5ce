"""The base of every figure, on screen and in exports alike."""

import sys
from collections.abc import Callable
from traceback import clear_frames
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import QEvent, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QGraphicsView

from kernelviz.analysis.fitting import needs_kernel
from kernelviz.analysis.request import BROKEN, Notice, Refusal, Request
from kernelviz.drawing.feed import Feed
from kernelviz.drawing.formulas import Formulas
from kernelviz.drawing.gestures import GestureView
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.intents import Edit, Focus
from kernelviz.drawing.layers import Layers
from kernelviz.drawing.notes import Board, axes_of_canvas
from kernelviz.drawing.pacing import Pacing
from kernelviz.drawing.plot import Plot
from kernelviz.drawing.text import wrapped
from kernelviz.drawing.theme import Theme
from kernelviz.maths.arrays import Ints
from kernelviz.maths.notation import with_short_numbers
from kernelviz.scene.scene import Scene

T = TypeVar("T")

LEAST_HEIGHT = 110
HEADING_HEIGHT = 30
CAPTION_LINE = 15
CAPTION_SIZE = 0.9
SENTENCE_WIDTH = 440  # pixels; a longer line is hard to read
CENTRED = (0.5, 0.5)


class Figure(GestureView):
    """Subclasses say what they need (`new_feed`), where it goes (`arrange`) and how (`draw`)."""

    name: ClassVar[str]
    title: ClassVar[str]
    export_size: ClassVar[tuple[int, int]] = (800, 600)
    needs_kernel: ClassVar[bool] = False  # of a model without one, it only says so
    styled: ClassVar[frozenset[str]] = frozenset()  # the choices of a Style that it follows

    edited = Signal(object)  # an Edit
    foreseen = Signal(object)  # the scene that a press will make, if it turns out to be a click
    selected = Signal(object)  # the ids of points
    marked = Signal(object)  # the ids of points
    outdated = Signal()  # the requests may have changed, though the scene has not

    def __init__(self, theme: Theme, still: bool = False, is_frame: bool = False) -> None:
        """`still` is for an export, which has nothing that belongs to the mouse.

        A frame is one of many exports in a row, so it must be as quick to draw as the window.
        """
        self.is_ready = False  # Qt sends events during construction
        super().__init__(theme.background)
        self.theme = theme
        self.still = still
        self.may_be_slow = still and not is_frame
        self.current = Scene()
        self.focus = Focus()
        self.resolution: float | None = None  # image pixels to a layout pixel, if not the screen's
        self.heading = ""
        self.waiting = ""  # the words on the veil, if there is one
        self.caption_lines = 0  # rows kept for the caption, which only exports have
        self.headroom = 0.0  # pixels left empty at the top
        self.has_priority = False  # as one of its requests has
        self.main_plots: list[Plot] = []
        self._formulas = Formulas(may_wait=still)
        self.feeds: list[Feed[Any]] = [self._formulas.feed]
        self._shown: object = None
        self._has_failed = False
        self.pacing = Pacing(self, self.viewport().update)
        # Only `redraw` starts a paint.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)  # to fill is quicker than to copy
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(f"{self.title} figure")
        self.setAcceptDrops(False)
        self.build()
        self.is_ready = True

    # What subclasses fill in.

    def build(self) -> None:
        """Make the plots and the feeds."""

    def arrange(self, rect: QRectF) -> None:
        """Place the plots for the current scene and results."""

    def shown_of(self, scene: Scene) -> object:
        """What it draws of the scene itself. Other edits reach it only through its results."""
        return scene.setting, scene.classes, scene.options, self.focus

    def natural_height(self) -> float:
        """The least height at which all of it can be read."""
        return LEAST_HEIGHT

    def draw(self, ink: Ink, rect: QRectF) -> None:
        raise NotImplementedError

    def caption(self) -> str:
        return self.with_scaling(with_short_numbers(str(self.current.setting)))

    def longest_caption(self) -> str:
        """A stand-in for the caption, to keep room for it before the results are in."""
        return self.caption()

    # What the owner calls.

    @property
    def leads(self) -> bool:
        """Whether it keeps up with the mouse, while the others take a small share of the time."""
        return self.is_dragging or self.has_priority

    def present(self, scene: Scene, focus: Focus) -> None:
        has_moved = _has_moved(self.current, scene)
        self.current = scene
        self.focus = focus
        for feed in self.feeds:
            feed.restyle(scene)
        if (shown := (self.shown_of(scene), scene.notes)) != self._shown:
            self._shown = shown
            expects_result = any(feed.has_answer and not feed.is_minor for feed in self.feeds)
            if has_moved and expects_result:
                self.pacing.note_edit(self.leads)
            self.refresh()

    def requests(self) -> dict[Feed[Any], Request[Any]]:
        """What to compute for the current scene."""
        wanted = {feed: feed.request_for(self.current) for feed in self.feeds}
        return {feed: request for feed, request in wanted.items() if request is not None}

    def accept(self, feed: Feed[T], scene: Scene, answer: T | Notice) -> None:
        """Take the answer to the request that `feed` made for `scene`."""
        feed.accept(answer, scene)
        feed.restyle(self.current)
        if not feed.is_minor:
            self.pacing.note_result(is_current=not _has_moved(scene, self.current))
        self.refresh()

    # What subclasses call.

    def new_plot(self, is_main: bool = False) -> Plot:
        plot = Plot(self.scene(), self.theme, is_main)
        if is_main:
            self.main_plots.append(plot)
        return plot

    def new_feed(
        self, request_for: Callable[[Scene], Request[T] | None], is_minor: bool = False
    ) -> Feed[T]:
        def request_or_refusal(scene: Scene) -> Request[T] | None:
            if self.needs_kernel and not scene.method.has_kernel:
                return None if is_minor else Refusal(needs_kernel(scene.method))
            return request_for(scene)

        feed = Feed(request_or_refusal, is_minor)
        self.feeds.append(feed)
        return feed

    def edit(self, label: str, change: Callable[[Scene], Scene], gesture: object = None) -> None:
        self.edited.emit(Edit(label, change, gesture or self.gesture))

    def select(self, scene: Scene, indexes: Ints) -> None:
        self.selected.emit(scene.points.ids[indexes])

    def with_scaling(self, caption: str) -> str:
        is_standardised = self.current.scaling.standard and self.current.method.has_kernel
        return f"{caption} · standardised" if is_standardised else caption

    def pixel_size(self, plot: Plot) -> tuple[int, int]:
        ratio = self.resolution or self.devicePixelRatioF()
        return max(1, round(plot.area.width() * ratio)), max(1, round(plot.area.height() * ratio))

    def refresh(self) -> None:
        self.arrange(self.content)
        self.redraw()

    def redraw(self) -> None:
        self.pacing.redraw()

    def lines_of(self, sentence: str, rect: QRectF) -> list[str]:
        """The lines that `say` breaks it into."""
        scale = self.theme.scale
        return wrapped(sentence, int(min(rect.width() - 36, SENTENCE_WIDTH * scale)), scale)

    def say(self, ink: Ink, rect: QRectF, sentence: str, top: bool = False) -> None:
        lines = self.lines_of(sentence, rect)
        step = ink.metrics().height() + 2
        y = rect.top() + 1.2 * step if top else rect.center().y() - step * (len(lines) - 1) / 2
        for index, line in enumerate(lines):
            at = (rect.center().x(), y + index * step)
            ink.text(at, line, self.theme.muted, anchor=CENTRED, room=rect.width(), chip=top)

    # Painting.

    @property
    def content(self) -> QRectF:
        """The room that the margins, the heading and the caption leave."""
        pad = 10 * self.theme.scale
        above = self.headroom + (HEADING_HEIGHT if self.heading else 0)
        lines = self.caption_lines + 0.2 if self.caption_lines else 0
        below = CAPTION_LINE * self.theme.scale * lines
        return QRectF(self.rect()).adjusted(pad, 0.8 * pad + above, -1.2 * pad, -0.6 * pad - below)

    @property
    def board(self) -> Board:
        """Notes keep to the main plot, if there is just one."""
        plots = [plot for plot in self.main_plots if plot.is_shown]
        if len(plots) != 1:
            return Board(self.name, self.content, self.theme.scale)
        axes = axes_of_canvas(self.current) if self.name == "regions" else (self.name,)
        return Board(self.name, self.content, self.theme.scale, plots[0], axes)

    def paint(self, painter: QPainter, layers: Layers | None = None) -> None:
        """An export passes the `layers` that the painter belongs to."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        whole = QRectF(self.rect())
        ink = Ink(painter, self.theme, whole, self._formulas.svg_of, layers)
        rect = self.content
        room = rect.width()
        self._formulas.begin_paint()
        self.draw(ink, rect)
        if self.current.notes:
            self.board.draw(ink, self.current)
        if self.heading:
            at = (self.width() / 2, 21)
            ink.text(at, self.heading, anchor=CENTRED, size=1.3, bold=True, room=room)
        if self.caption_lines:
            self._draw_caption(ink, rect)
        if self.waiting:
            ink.box(whole, self.theme.background, 0.6)
            ink.text(rect.center().toTuple(), self.waiting, anchor=CENTRED, room=room, chip=True)
        is_by_keyboard = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        if self.hasFocus() and is_by_keyboard:
            ink.box(whole.adjusted(1, 1, -1, -1), edge=self.theme.first)
        if not self._formulas.is_complete:
            self.outdated.emit()

    def _draw_caption(self, ink: Ink, rect: QRectF) -> None:
        room = rect.width()
        lines = ink.wrapped(self.caption(), room, size=CAPTION_SIZE)
        for row, line in enumerate(lines[: self.caption_lines]):
            at = (self.width() / 2, rect.bottom() + (row + 0.85) * CAPTION_LINE * self.theme.scale)
            words = line if row + 1 < self.caption_lines else " ".join(lines[row:])
            ink.text(at, words, self.theme.muted, anchor=CENTRED, size=CAPTION_SIZE, room=room)

    def _paint_failure(self, painter: QPainter) -> None:
        ink = Ink(painter, self.theme, QRectF(self.rect()), self._formulas.svg_of)
        ink.box(ink.bounds, self.theme.background)
        self.say(ink, ink.bounds, BROKEN)

    # Qt's side.

    def paintEvent(self, event: QPaintEvent) -> None:
        with self.pacing.painting():
            super().paintEvent(event)

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        """No exception may leave this: one that passes through Qt's painting kills the process."""
        try:
            self.paint(painter)
        except Exception as error:
            self._paint_failure(painter)
            if not self._has_failed:  # every repaint would otherwise report it again
                self._has_failed = True
                _report_after_painting(error)
        else:
            self._has_failed = False

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        bare = QRegion(exposed.toAlignedRect())
        for plot in self.main_plots:
            if plot.is_shown and plot.painted_over == plot.box:
                bare -= plot.area.toRect().adjusted(1, 1, -1, -1)
        for rect in bare:  # type: ignore[attr-defined]
            painter.fillRect(rect, QColor(self.theme.background))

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


class ResultFigure(Figure, Generic[T]):
    """A figure of one result. It is blank until that comes, or says why there is none."""

    def build(self) -> None:
        self.feed: Feed[T] = self.new_feed(self.request_for)

    def request_for(self, scene: Scene) -> Request[T]:
        raise NotImplementedError

    def draw_result(self, ink: Ink, rect: QRectF, value: T, scene: Scene) -> None:
        """`scene` is the one that `value` came from."""
        raise NotImplementedError

    def draw(self, ink: Ink, rect: QRectF) -> None:
        if self.feed.result:
            self.draw_result(ink, rect, *self.feed.result)
        elif self.feed.notice:
            self.say(ink, rect, self.feed.notice)


def _has_moved(old: Scene, new: Scene) -> bool:
    return (new.problem, new.plane, new.view) != (old.problem, old.plane, old.view)


def _report_after_painting(error: Exception) -> None:
    clear_frames(error.__traceback__)  # they hold the painter, which Qt is about to delete
    QTimer.singleShot(0, lambda: sys.excepthook(type(error), error, error.__traceback__))

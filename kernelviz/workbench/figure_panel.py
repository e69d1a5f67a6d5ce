"""A panel with a figure: it runs the figure's requests, and hands it the answers."""

from functools import partial
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from kernelviz.analysis.request import Lane, Notice, Request
from kernelviz.drawing.feed import Feed
from kernelviz.drawing.figure import LEAST_HEIGHT, Figure
from kernelviz.scene.scene import Scene
from kernelviz.workbench.notices import SLOW
from kernelviz.workbench.noting import Noting
from kernelviz.workbench.panel import Panel
from kernelviz.workbench.scheduler import Task

T = TypeVar("T")

LEAST_WIDTH = 160


class FigurePanel(Panel):
    """A figure, with rows of controls above it."""

    figure_type: ClassVar[type[Figure]]
    takes_notes: ClassVar[bool] = True
    figure: Figure

    answered = Signal()  # the figure has taken a result, which a control may depend on

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.name = cls.figure_type.name
        cls.title = cls.figure_type.title

    def controls(self) -> list[QWidget]:
        return []

    def build(self) -> QWidget:
        body = QWidget()
        body.setAutoFillBackground(True)
        body.setBackgroundRole(body.palette().ColorRole.AlternateBase)
        self._column = QVBoxLayout(body)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._controls = QWidget()
        self._column.addWidget(self._controls)
        self._controls.setVisible(not self.is_bare)
        self.only_if(self._has_use_for_controls, self._controls)
        rows = QVBoxLayout(self._controls)
        rows.setContentsMargins(10, 6, 10, 0)
        rows.setSpacing(5)
        for control in self.controls():
            rows.addWidget(control)
        self._column.addWidget(self._new_figure(), 1)
        self.follow(lambda scene: self.figure.present(scene, self.document.focus))
        self.follow(lambda scene: self.ask())
        self.appearance.changed.connect(self._restyle)
        self.document.replaced.connect(self.forget)
        return body

    def _has_use_for_controls(self, scene: Scene) -> bool:
        has_figure = scene.method.has_kernel or not self.figure_type.needs_kernel
        return has_figure and not self.is_bare

    def take_focus(self) -> None:
        self.ensure_built()
        self.figure.setFocus()

    def _new_figure(self) -> Figure:
        figure = self.figure_type(self.appearance.theme)
        self.figure = figure
        self.tasks = {feed: Task(self.scheduler) for feed in figure.feeds}
        self._ahead: dict[Feed[Any], list[Any]] = {}  # the answers so far, for a foreseen scene
        figure.setMinimumSize(LEAST_WIDTH, LEAST_HEIGHT)
        if self.takes_notes:
            Noting(figure, self.document)
        figure.edited.connect(self.document.apply)
        figure.foreseen.connect(self._ask_ahead)
        figure.selected.connect(lambda ids: self.document.change_focus(selection=ids))
        figure.marked.connect(lambda ids: self.document.change_focus(marked=ids))
        figure.outdated.connect(self.ask, Qt.ConnectionType.QueuedConnection)
        return figure

    def _restyle(self) -> None:
        self.forget()
        old = self.figure
        self._column.replaceWidget(old, self._new_figure())
        self.figure.show()  # Qt would do so later, and until then leave it out of the panel's size
        old.hide()
        old.deleteLater()
        self.sync()

    def ask(self) -> None:
        """Bring the figure's requests up to date. One that has not changed is left to run."""
        if not self.is_seen:
            return
        scene = self.figure.current
        for feed, task in self.tasks.items():
            request = feed.request_for(scene)
            self._settle_ahead(feed, request)
            if request is not None:
                self.figure.has_priority |= request.has_priority
                task.place.paint_seconds = self.figure.pacing.paint_seconds
                delays_picture = feed.is_minor and request.lane is Lane.LIVE
                is_urgent = self.figure.is_dragging and not delays_picture
                task.submit(request, partial(self.receive, feed, scene), is_urgent)
            elif task.request is not None:
                task.cancel()
                feed.clear()
                self.figure.refresh()

    def _ask_ahead(self, scene: Scene) -> None:
        """Use the time for which the button is down. The answers wait until the click is made."""
        for feed, task in self.tasks.items():
            request = feed.request_for(scene)
            if request and request.has_priority and not task.is_busy:
                self._ahead[feed] = []
                task.submit(request, partial(self._receive_ahead, feed, scene))

    def _receive_ahead(self, feed: Feed[T], scene: Scene, answer: T | Notice) -> None:
        if feed in self._ahead:
            self._ahead[feed].append((scene, answer))
        else:
            self.receive(feed, scene, answer)

    def _settle_ahead(self, feed: Feed[T], request: Request[T] | None) -> None:
        """Take what was worked out ahead if it is what is now wanted, and otherwise stop it."""
        if (answers := self._ahead.pop(feed, None)) is None:
            return
        if request != self.tasks[feed].request:
            self.tasks[feed].cancel()
        elif answers:
            self.receive(feed, *answers[-1])
            self.figure.viewport().repaint()  # before the other panels hear of the click

    def receive(self, feed: Feed[T], scene: Scene, answer: T | Notice) -> None:
        self.figure.waiting = ""
        self.figure.accept(feed, scene, answer)
        self.answered.emit()

    def forget(self) -> None:
        """Drop the results and the unfinished work, so that no stale picture is ever shown."""
        self._ahead.clear()
        for feed, task in self.tasks.items():
            task.cancel()
            feed.clear()
        self.figure.refresh()

    def rest(self) -> None:
        self.forget()

    def show_waiting(self) -> None:
        """Veil a picture that has been out of date for long enough to mislead."""
        live = [task for task in self.tasks.values() if task.lane is Lane.LIVE]
        is_late = any(task.seconds_waited() > SLOW for task in live)
        words = "Working…" if is_late else ""
        if words != self.figure.waiting:
            self.figure.waiting = words
            self.figure.redraw()

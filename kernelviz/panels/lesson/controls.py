"""The `lesson` panel. A lesson sets the user's scene aside, and gives it back on leaving."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from kernelviz.analysis.request import Notice
from kernelviz.files.lessons import LESSONS, Lesson, lesson
from kernelviz.files.sources import Source
from kernelviz.panels.lesson.analysis import GoalRequest
from kernelviz.panels.lesson.figure import LessonFigure
from kernelviz.scene.scene import Scene
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.scheduler import Task
from kernelviz.workbench.widgets import Combo, on, plain_label, row

STRIP_HEIGHT = 92
ANY_HEIGHT = 2**20


class LessonPanel(FigurePanel):
    figure_type = LessonFigure
    figure: LessonFigure

    step_started = Signal(object)  # the panels that the step needs

    running: Lesson | None = None
    index = 0
    is_done = False

    def build(self) -> QWidget:
        body = super().build()
        body.installEventFilter(self)
        return body

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # a new font reaches the buttons only now
            self._fit_height()
        return False

    def controls(self) -> list[QWidget]:
        self._judging = Task(self.scheduler)
        self.chooser = Combo("Lesson")
        self.progress = plain_label()
        self.chooser.activated.connect(lambda index: self.start(LESSONS[index]))
        self.back = self.button("Back", "The previous step", lambda: self._go(self.index - 1))
        self.next = self.button("Next", "The next step, or the next lesson", self._advance)
        self.restart = self.button("Reset", "Set this step up again", lambda: self._go(self.index))
        self.leave = self.button("Leave", "Go back to your own scene", self.document.leave_lesson)
        self.follow(self._display)
        self.follow(lambda scene: self._fit_height())
        for moved in (self.dockLocationChanged, self.topLevelChanged):
            on(moved, self.sync)
        self.document.replaced.connect(self._notice_leaving)
        return [
            row(self.chooser, self.progress, None, self.restart, self.back, self.next, self.leave)
        ]

    def _fit_height(self) -> None:
        """As a strip it keeps to its text, since Qt would give it half of the window."""
        window = self.parentWidget()
        areas = Qt.DockWidgetArea
        assert isinstance(window, QMainWindow)
        is_strip = window.dockWidgetArea(self) in (
            areas.TopDockWidgetArea,
            areas.BottomDockWidgetArea,
        )
        height = round(STRIP_HEIGHT * self.appearance.theme.scale**1.5)
        self.figure.setMinimumHeight(height)
        least = self.widget().minimumSizeHint().height()
        self.widget().setMaximumHeight(least if is_strip and not self.isFloating() else ANY_HEIGHT)

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        if self.document.in_lesson:
            QTimer.singleShot(
                0, self.document, self.document.leave_lesson
            )  # it rearranges the docks

    def take_focus(self) -> None:
        self.ensure_built()
        self.next.setFocus()

    def start(self, name: str) -> None:
        self.ensure_built()
        self.running = lesson(name)
        self._go(0)

    def _advance(self) -> None:
        if self.running is None:
            self.start(LESSONS[0])
        elif self.index + 1 < len(self.running.steps):
            self._go(self.index + 1)
        elif self.running.name != LESSONS[-1]:
            self.start(LESSONS[LESSONS.index(self.running.name) + 1])
        else:
            self.document.leave_lesson()

    def _go(self, index: int) -> None:
        if self.running:
            self.index = index
            self.is_done = False
            step = self.running.steps[index]
            self._judging.cancel()
            self.document.show_lesson(Source(step.scene(), self.running.title))
            self.step_started.emit(step.panels)

    def _notice_leaving(self) -> None:
        if not self.document.in_lesson:
            self.running = None
            self._judging.cancel()

    def _display(self, scene: Scene) -> None:
        running = self.running if self.document.in_lesson else None
        titles = [f"{number}. {lesson(name).title}" for number, name in enumerate(LESSONS, 1)]
        self.chooser.display(titles, LESSONS.index(running.name) if running else 0)
        self.progress.setText(f"Step {self.index + 1} of {len(running.steps)}" if running else "")
        self.back.setEnabled(bool(running and self.index))
        self.restart.setEnabled(bool(running))
        self.leave.setEnabled(bool(running))
        self.next.setText(self._next_text(running))
        step = running.steps[self.index] if running else None
        self.figure.tell(step, self.is_done)
        if step:
            self._judging.submit(GoalRequest(scene, step.goal), self._judged)

    def _next_text(self, running: Lesson | None) -> str:
        if running is None:
            return "Start"
        if self.index + 1 < len(running.steps):
            return "Next"
        return "Finish" if running.name == LESSONS[-1] else "Next lesson"

    def _judged(self, is_met: bool | Notice) -> None:
        if self.is_done != (is_met is True):
            self.is_done = is_met is True
            self.sync()

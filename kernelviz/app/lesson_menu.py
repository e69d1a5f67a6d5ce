"""The Lessons menu: the course with its ticks, and the student's results."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from kernelviz.app.dialogs import base as dialogs
from kernelviz.app.filing import Filing
from kernelviz.app.stage.progress import write_results
from kernelviz.app.stage.stage import Stage
from kernelviz.files.lessons import LESSONS, lesson
from kernelviz.files.lessons.course import PARTS
from kernelviz.workbench.panel import Context
from kernelviz.workbench.scheduler import FileCall, Task
from kernelviz.workbench.widgets import on


class LessonMenu:
    """It is filled as it opens, so that a launch reads no lesson."""

    def __init__(self, menu: QMenu, context: Context, stage: Stage, filing: Filing) -> None:
        self.menu = menu
        self._document = context.document
        self._stage = stage
        self._filing = filing
        self._writing = Task(context.scheduler)
        self._course: list[QAction] = []
        for part in PARTS:
            self._course += [menu.addAction("") for _ in part]
            menu.addSeparator()
        for action, name in zip(self._course, LESSONS, strict=True):
            on(action.triggered, partial(self._start, name))
        menu.aboutToShow.connect(self.refresh)

    def refresh(self) -> None:
        for number, (action, name) in enumerate(zip(self._course, LESSONS, strict=True), 1):
            taken = lesson(name)
            done = len(self._stage.progress.ticks(taken))
            mark = "✓" if done == len(taken.steps) else f"{done} of {len(taken.steps)}"
            action.setText(f"{number}. {taken.title}\t{mark if done else ''}")

    def _start(self, name: str) -> None:
        """A lesson that is part done goes on from where it was left."""
        taken = lesson(name)
        ticks = self._stage.progress.ticks(taken)
        self._stage.start(taken, next((i for i in range(len(taken.steps)) if i not in ticks), 0))

    def save_results(self) -> None:
        """Of the user's own lesson if one is open, and otherwise of the whole course."""
        card = self._stage.card
        lessons = [card.lesson] if card and not card.lesson.name else [*map(lesson, LESSONS)]
        rows = self._stage.progress.results(lessons)
        if path := self._filing.ask_path("Save my results", "results", ".csv"):
            saved = partial(self._document.noted.emit, f"Saved your results in {path.name}.")
            call = FileCall(lambda: write_results(rows, path))
            self._writing.submit(call, self._document.unless_refused(lambda _: saved()))

    def forget_progress(self) -> None:
        question = "Forget the ticks and results of all lessons? This cannot be undone."
        if dialogs.ask(self.menu.parentWidget(), question, "Forget", "Cancel") == "Forget":
            self._stage.progress.forget()

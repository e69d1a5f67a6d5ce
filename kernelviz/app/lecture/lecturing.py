"""What the Lessons menu and the lecture's window do with the view and the stage."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from kernelviz.analysis.request import Notice
from kernelviz.app.exporting import Exporting
from kernelviz.app.lecture.dialog import LectureDialog
from kernelviz.app.lecture.draft import UNTITLED, Draft
from kernelviz.app.stage.stage import Stage, usual_controls
from kernelviz.app.workspace import Workspace
from kernelviz.errors import InputError
from kernelviz.files.lessons import Lesson, Step
from kernelviz.files.lessons.reading import require_sound
from kernelviz.files.lessons.vocabulary import MOST_PANELS
from kernelviz.files.lessons.writing import setup_of, solution_of
from kernelviz.workbench.panel import Context

RECOVERED = "This lecture was not saved when kernelviz last ended."


class Lecturing:
    def __init__(
        self,
        window: QWidget,
        context: Context,
        draft: Draft,
        workspace: Workspace,
        stage: Stage,
        exporting: Exporting,
    ) -> None:
        self._window = window
        self._document = context.document
        self._scheduler = context.scheduler
        self.draft = draft
        self._workspace = workspace
        self._stage = stage
        self._exporting = exporting
        self.dialog: LectureDialog | None = None
        self._staged: Lesson | None = None  # the draft, as it was last put on the stage

    def new(self) -> None:
        self._recover()
        self.draft.take(Lesson(UNTITLED, ()), self._open)

    def edit(self) -> None:
        """The lesson on the stage, if it is another than the one being written."""
        card = self._stage.card
        if self._recover() or card is None or card.lesson is self._staged:
            self._open()
            return

        def show() -> None:
            self._staged = card.lesson
            self._open().steps.setCurrentRow(card.index)

        self.draft.take(card.lesson, show)

    def add_view(self) -> None:
        self._recover()
        self._refusing(self._add_view)

    def toggle_presenting(self) -> None:
        """While the lecture's window is open, it is the lecture that is presented."""
        is_writing = self.dialog and self.dialog.isVisible() and self.draft.lesson.steps
        if is_writing and not self._stage.is_presenting:
            self._refusing(self._present)
        else:
            self._stage.toggle_presenting()

    def _recover(self) -> bool:
        if is_recovered := self.draft.recover():
            self._document.noted.emit(RECOVERED)
        return is_recovered

    def _open(self) -> LectureDialog:
        if self.dialog is None:
            self.dialog = LectureDialog(self._window, self.draft, self._scheduler)
            self.dialog.asked.connect(self._press)
        self.dialog.show()
        self.dialog.raise_()
        self.dialog.activateWindow()
        return self.dialog

    def _refusing(self, do: Callable[[], None]) -> None:
        try:
            do()
        except InputError as error:
            if self.dialog and self.dialog.isVisible():  # it may cover the window's own messages
                self.dialog.remark_on(Notice(str(error)))
            else:
                self._document.refused.emit(str(error))

    def _press(self, button: str) -> None:
        actions = {
            "Add this view": self._add_view,
            "Replace its view": self._replace_view,
            "Use this view": self._use_as_solution,
            "Show": self._show,
            "Present": self._present,
            "Export…": self._export,
        }
        self._refusing(actions[button])

    def _view(self) -> Step:
        scene = self._document.shown.history.scene
        panels = self._workspace.columns_to_present()[:MOST_PANELS]
        controls = [
            name for name in usual_controls(scene, panels) if name not in ("method", "kernel")
        ]
        return Step(panels=panels, controls=tuple(controls), setup=setup_of(scene))

    def _add_view(self) -> None:
        steps = self.draft.lesson.steps
        self.draft.add(replace(self._view(), symbols=steps[-1].symbols if steps else ()))
        self._open().caption(len(steps))

    def _replace_view(self) -> None:
        index = self._open().index
        view = self._view()
        self.draft.change_step(index, panels=view.panels, setup=view.setup)

    def _use_as_solution(self) -> None:
        index = self._open().index
        start = self.draft.lesson.steps[index].scene()
        if not (solution := solution_of(self._document.shown.history.scene, start)):
            raise InputError("This view is the step's own. Do the task first, then use the view.")
        self.draft.change_step(index, solution=solution)

    def _sound_lesson(self) -> Lesson:
        require_sound(self.draft.lesson)
        return self.draft.lesson

    def _export(self) -> None:
        self._exporting.lesson(self._stage.annotations.on_lesson(self._sound_lesson()))

    def _show(self) -> None:
        self._staged = self._sound_lesson()
        self._stage.start(self._staged, self._open().index)

    def _present(self) -> None:
        self._staged = self._sound_lesson()
        self._open().hide()
        self._stage.start(self._staged)
        if not self._stage.is_presenting:
            self._stage.toggle_presenting()
        self._window.activateWindow()

"""Figures, tables and scripts out of the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from kernelviz.analysis.faithfulness import PlaneRequest, is_waiting_for_plane, on_found_plane
from kernelviz.analysis.request import Notice
from kernelviz.app.dialogs.export import ExportDialog, Used
from kernelviz.app.dialogs.export_fields import EVERY_STEP
from kernelviz.app.export_running import FilmCall, FilmProgress, GuiCalls
from kernelviz.app.filing import Filing
from kernelviz.drawing.page import Page
from kernelviz.errors import InputError
from kernelviz.exports.writing import write
from kernelviz.files import predictions, report
from kernelviz.files.lessons import Lesson
from kernelviz.files.scene_file import has_text_form
from kernelviz.files.script import as_python
from kernelviz.files.sources import Source
from kernelviz.maths.subspace import Subspace
from kernelviz.panels.export import Export
from kernelviz.panels.registry import FIGURES
from kernelviz.scene.scene import Scene
from kernelviz.workbench.panel import Context
from kernelviz.workbench.scheduler import FileCall, Task

CLIPBOARD_DPI = 192


class Exporting:
    def __init__(self, window: QWidget, context: Context, filing: Filing) -> None:
        self._window = window
        self._filing = filing
        self._document = context.document
        self._scheduler = context.scheduler
        self._copying = Task(context.scheduler)
        self._seeking = Task(context.scheduler)
        self._file_tasks: list[Task] = []
        self._on_gui = GuiCalls(window)
        self._used: Used = {}

    @property
    def is_writing(self) -> bool:
        """Whether a file that the user asked for is still unfinished."""
        return any(task.is_busy for task in self._file_tasks)

    def figure(self, panel: str) -> None:
        self._with_plane_found(lambda scene: self._ask(panel, scene))

    def motion(self, panel: str) -> None:
        self._with_plane_found(lambda scene: self._ask(panel, scene).motion.choose_for(panel))

    def lesson(self, lesson: Lesson) -> None:
        self._ask("regions", self._document.scene, lesson).motion.choice.setCurrentText(EVERY_STEP)

    def _ask(self, panel: str, scene: Scene, lesson: Lesson | None = None) -> ExportDialog:
        source = Source(scene, lesson=lesson or self._document.shown.source.lesson)
        dialog = ExportDialog(
            self._window, self._scheduler, self._on_gui, source, panel, self._used
        )
        dialog.accepted.connect(lambda: self._save(dialog))
        dialog.open()
        return dialog

    def _with_plane_found(self, then: Callable[[Scene], object]) -> None:
        """An export never shows the plane that only stands in for the one that is sought."""
        scene = self._document.scene

        def arrived(found: Subspace | Notice) -> None:
            then(scene if isinstance(found, Notice) else on_found_plane(scene, found))

        if is_waiting_for_plane(scene):
            self._seeking.restart(PlaneRequest.of(scene), arrived)
        else:
            self._seeking.cancel()
            then(scene)

    def _save(self, dialog: ExportDialog) -> None:
        kind = dialog.windowTitle(), dialog.suffix
        self._used.pop(kind, None)
        self._used[kind] = dialog.dpi.value()
        stem = self._stem("handout" if dialog.motion.is_lesson else dialog.panel_name)
        try:
            plan = dialog.planner()  # the dialog may be deleted while a name is asked for
            plan(dialog.suffix)  # it is refused before the user is troubled for one
            path = self._filing.ask_path(dialog.windowTitle(), stem, dialog.suffix, *dialog.formats)
            if path is None:
                return
            job = plan(path.suffix.lower())
        except InputError as error:
            self._document.refused.emit(str(error))
            return
        work = partial(write, job, path, self._on_gui, self._scheduler.fits)
        if isinstance(job, Export):
            self._write(path, work)
        else:
            self._write_film(path, work)

    def _write_film(self, path: Path, work: Callable[[], None]) -> None:
        call = FilmCall(work, [])
        task = self._new_file_task()
        progress = FilmProgress(self._window, path.name, task, call)

        def ended(answer: Notice | None) -> None:
            progress.accept()
            self._when_written(path)(answer)

        task.submit(call, ended)
        progress.show()

    def copy_figure(self, panel: str) -> None:
        self._with_plane_found(lambda scene: self._copy_figure(panel, scene))

    def _copy_figure(self, panel: str, scene: Scene) -> None:
        export = Export(panel, scene, Page(FIGURES[panel].export_size, CLIPBOARD_DPI))

        def draw() -> QImage:
            answers = self._on_gui(export.request).compute(self._scheduler.fits)
            return self._on_gui(partial(export.recording, answers)).image()

        def copy(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._document.noted.emit(f"Copied the {FIGURES[panel].title} figure.")

        self._copying.restart(FileCall(draw), self._document.unless_refused(copy))

    def copy_python(self) -> None:
        def copy(script: str) -> None:
            QApplication.clipboard().setText(script)
            self._document.noted.emit(
                "Copied a Python script that reproduces this scene's numbers."
            )

        scene = self._document.scene
        source = self._document.shown.source
        if has_text_form(scene.kernel):
            call = FileCall(lambda: as_python(scene, source))
            self._copying.restart(call, self._document.unless_refused(copy))
        else:
            self._document.refused.emit(
                "A kernel given as a Python function cannot be copied: type it as a formula."
            )

    def points(self) -> None:
        self._table(self._stem("points"), report.write_points)

    def gram(self) -> None:
        self._table(self._stem("gram"), report.write_gram)

    def curve(self) -> None:
        self._table(self._stem("curve"), predictions.write_curve)

    def predict_for_table(self) -> None:
        source = self._document.shown.source
        folder = source.table_file.path.parent if source.table_file else Path()
        name, _ = QFileDialog.getOpenFileName(self._window, "Table of new inputs", str(folder))
        if name:
            writer = partial(predictions.write_predictions, source, Path(name))
            self._table(f"{Path(name).stem}-predictions", writer)

    def _table(self, stem: str, writer: Callable[[Scene, Path], None]) -> None:
        scene = self._document.scene
        if path := self._filing.ask_path("Export table", stem, ".csv"):
            self._write(path, lambda: writer(scene, path))

    def _stem(self, part: str) -> str:
        return f"{Path(self._document.shown.source.title).stem}-{part}".removeprefix("Untitled-")

    def _write(self, path: Path, work: Callable[[], None]) -> None:
        self._new_file_task().submit(FileCall(work), self._when_written(path))

    def _when_written(self, path: Path) -> Callable[[Notice | None], None]:
        return self._document.unless_refused(lambda _: self._document.noted.emit(f"Wrote {path}"))

    def _new_file_task(self) -> Task:
        task = Task(self._scheduler)
        self._file_tasks = [other for other in self._file_tasks if other.is_busy] + [task]
        return task

"""Figures, tables and scripts out of the window."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QApplication, QWidget

from kernelviz.analysis.faithfulness import PlaneRequest, is_waiting_for_plane, on_found_plane
from kernelviz.analysis.request import Notice, Request
from kernelviz.app.dialogs.export import ExportDialog
from kernelviz.app.filing import Filing
from kernelviz.drawing.page import Page
from kernelviz.errors import InputError
from kernelviz.files import report
from kernelviz.files.scene_file import has_text_form
from kernelviz.files.script import as_python
from kernelviz.maths.subspace import Subspace
from kernelviz.panels.export import Answers, Export
from kernelviz.panels.registry import FIGURES
from kernelviz.scene.scene import Scene
from kernelviz.workbench.panel import Context
from kernelviz.workbench.scheduler import FileCall, Task

T = TypeVar("T")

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
        self._last: tuple[str, int] | None = None  # format and dpi

    @property
    def is_writing(self) -> bool:
        """Whether a file that the user asked for is still unfinished."""
        return any(task.is_busy for task in self._file_tasks)

    def figure(self, panel: str) -> None:
        def ask(scene: Scene) -> None:
            dialog = ExportDialog(self._window, self._scheduler, scene, panel, self._last)
            dialog.accepted.connect(lambda: self._save(dialog))
            dialog.open()

        self._with_plane_found(ask)

    def _with_plane_found(self, then: Callable[[Scene], None]) -> None:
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
        try:
            export = dialog.export()
        except InputError as error:
            self._document.refused.emit(str(error))
            return
        suffix = dialog.suffix
        self._last = suffix, dialog.dpi.value()
        if path := self._filing.ask_path("Export figure", self._stem(export.panel), suffix):

            def paint(results: Answers) -> None:
                recording = export.recording(results)
                self._write(path, lambda: recording.write(path))

            self._start_file_task(export.request(), paint)

    def copy_figure(self, panel: str) -> None:
        self._with_plane_found(lambda scene: self._copy_figure(panel, scene))

    def _copy_figure(self, panel: str, scene: Scene) -> None:
        export = Export(panel, scene, Page(FIGURES[panel].export_size, CLIPBOARD_DPI))

        def copy(results: Answers) -> None:
            QApplication.clipboard().setImage(export.recording(results).image())
            self._document.noted.emit(f"Copied the {FIGURES[panel].title} figure.")

        self._copying.restart(export.request(), self._document.unless_refused(copy))

    def copy_python(self) -> None:
        def copy(script: str) -> None:
            QApplication.clipboard().setText(script)
            self._document.noted.emit(
                "Copied a Python script that reproduces this scene's numbers."
            )

        scene = self._document.scene
        if has_text_form(scene.kernel):
            call = FileCall(lambda: as_python(scene))
            self._copying.restart(call, self._document.unless_refused(copy))
        else:
            self._document.refused.emit(
                "A kernel given as a Python function cannot be copied: type it as a formula."
            )

    def points(self) -> None:
        self._table("points", report.write_points)

    def gram(self) -> None:
        self._table("gram", report.write_gram)

    def _table(self, name: str, writer: Callable[[Scene, Path], None]) -> None:
        scene = self._document.scene
        if path := self._filing.ask_path("Export table", self._stem(name), ".csv"):
            self._write(path, lambda: writer(scene, path))

    def _stem(self, part: str) -> str:
        return f"{Path(self._document.shown.source.title).stem}-{part}".removeprefix("Untitled-")

    def _write(self, path: Path, work: Callable[[], None]) -> None:
        self._start_file_task(FileCall(work), lambda _: self._document.noted.emit(f"Wrote {path}"))

    def _start_file_task(self, request: Request[T], then: Callable[[T], object]) -> None:
        task = Task(self._scheduler)
        task.submit(request, self._document.unless_refused(then))
        self._file_tasks = [other for other in self._file_tasks if other.is_busy] + [task]

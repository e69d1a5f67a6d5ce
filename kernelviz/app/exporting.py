"""Figures, tables and scripts out of the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QWidget

from kernelviz.app.dialogs.export import ExportDialog
from kernelviz.app.filing import Filing
from kernelviz.errors import InputError
from kernelviz.files import report
from kernelviz.files.scene_file import has_text_form
from kernelviz.files.script import as_python
from kernelviz.panels.export import Export, Page
from kernelviz.panels.figures import FIGURES
from kernelviz.scene.scene import Scene
from kernelviz.workbench.panel import Context

CLIPBOARD_DPI = 192


class Exporting:
    def __init__(self, window: QWidget, context: Context, filing: Filing) -> None:
        self._window, self._filing = window, filing
        self._document, self._jobs = context.document, context.jobs
        self._last: tuple[str, int] | None = None  # format and dpi

    def figure(self, panel: str) -> None:
        dialog = ExportDialog(self._window, self._jobs, self._document.scene, panel, self._last)
        dialog.accepted.connect(lambda: self._save(dialog))
        dialog.open()

    def _save(self, dialog: ExportDialog) -> None:
        try:
            export, suffix = dialog.export(), dialog.suffix
        except InputError as error:
            self._document.refused.emit(str(error))
            return
        self._last = suffix, dialog.dpi.value()
        if path := self._filing.ask_path("Export figure", self._stem(export.panel), suffix):

            def paint(results: dict[str, Any]) -> None:
                drawing = export.drawing(results)
                self._write(path, lambda: drawing.write(path))

            self._filing.chore(
                f"draw {path}", partial(export.request().compute, self._jobs.fits), paint
            )

    def copy_figure(self, panel: str) -> None:
        export = Export(
            panel, self._document.scene, Page(FIGURES[panel].export_size, CLIPBOARD_DPI)
        )

        def copy(results: dict[str, Any]) -> None:
            QApplication.clipboard().setImage(export.drawing(results).image())
            self._document.noted.emit(f"Copied the {FIGURES[panel].title} figure.")

        self._filing.chore("copy", partial(export.request().compute, self._jobs.fits), copy)

    def copy_python(self) -> None:
        def copy(script: str) -> None:
            QApplication.clipboard().setText(script)
            self._document.noted.emit(
                "Copied a Python script that reproduces this scene's numbers."
            )

        scene = self._document.scene
        if has_text_form(scene.kernel):
            self._filing.chore("copy", lambda: as_python(scene), copy)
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
        self._filing.chore(
            f"write {path}", work, lambda _: self._document.noted.emit(f"Wrote {path}")
        )

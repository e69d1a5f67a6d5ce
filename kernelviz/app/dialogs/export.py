"""The export dialog, with a preview."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QLineEdit, QSpinBox, QWidget

from kernelviz.analysis.request import Notice
from kernelviz.app.dialogs.base import Button, Dialog
from kernelviz.drawing.page import DPIS, LAYOUT_DPI, SIDES, Page
from kernelviz.errors import InputError
from kernelviz.files.render_options import STILL_FORMATS as FORMATS
from kernelviz.panels.export import Answers, Export
from kernelviz.panels.registry import FIGURES
from kernelviz.scene.scene import Scene
from kernelviz.workbench.scheduler import Scheduler, Task
from kernelviz.workbench.widgets import Combo, on, plain_label, row

PREVIEW = (560, 420)
TYPING_PAUSE_MS = 120
CM_PER_INCH = 2.54


class ExportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        scheduler: Scheduler,
        scene: Scene,
        panel: str,
        last: tuple[str, int] | None,
    ) -> None:
        super().__init__(parent, "Export figure", Button.Save | Button.Cancel)
        self._previewing = Task(scheduler)
        self._scene = scene
        suffix, dpi = last or (".png", 192)
        self.panel = Combo("Panel")
        self.format = Combo("Format")
        self.panel.display([kind.title for kind in FIGURES.values()], [*FIGURES].index(panel))
        self.format.display([name[1:].upper() for name in FORMATS], FORMATS.index(suffix))
        self.across = _spin("Width", SIDES)
        self.down = _spin("Height", SIDES)
        self.dpi = _spin("Dpi", DPIS)
        self.dpi.setValue(dpi)
        self.heading = QLineEdit(placeholderText="none")
        self.caption = QCheckBox("State the model below")
        self.transparent = QCheckBox("Transparent background")
        self.caption.setChecked(True)
        self.remark = plain_label(wrap=True)
        self.preview = QLabel()
        self.preview.setFixedSize(*PREVIEW)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setStyleSheet("background: #c9ced6")
        self.preview.setAccessibleName("Preview")
        form = QFormLayout(settings := QWidget())
        form.addRow("Panel", self.panel)
        form.addRow("Format", self.format)
        form.addRow("Size", row(self.across, "×", self.down))
        form.addRow("Dpi", self.dpi)
        form.addRow("Title", self.heading)
        for widget in (self.caption, self.transparent, self.remark):
            form.addRow(widget)
        self.stack(row(settings, self.preview))
        self.buttons.button(Button.Save).setText("Export…")
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._refresh)
        for box in (self.across, self.down, self.dpi):
            on(box.valueChanged, self._pause.start)
        for signal in (
            self.format.activated,
            self.heading.textChanged,
            self.caption.toggled,
            self.transparent.toggled,
        ):
            on(signal, self._pause.start)
        on(self.panel.activated, self._take_usual_size)
        self._take_usual_size()

    @property
    def suffix(self) -> str:
        return FORMATS[self.format.currentIndex()]

    def export(self) -> Export:
        size = self.across.value(), self.down.value()
        page = Page(
            size,
            self.dpi.value(),
            self.heading.text(),
            self.caption.isChecked(),
            self.transparent.isChecked(),
        )
        return Export([*FIGURES][self.panel.currentIndex()], self._scene, page)

    def _take_usual_size(self) -> None:
        width, height = [*FIGURES.values()][self.panel.currentIndex()].export_size
        self.across.setValue(width)
        self.down.setValue(height)
        self._pause.start()

    def _refresh(self) -> None:
        try:
            export = self.export()
        except InputError as error:
            self._say(str(error), can_export=False)
            return
        page = export.page
        pixels = f"{page.pixels.width():,} × {page.pixels.height():,} pixels"
        paper = "{:.1f} × {:.1f} cm".format(
            *(side * CM_PER_INCH / LAYOUT_DPI for side in page.size)
        )
        self._say(pixels if self.suffix == ".png" else paper, can_export=True)
        shrink = min((room - 16) / side for room, side in zip(PREVIEW, page.size, strict=True))
        dpi = min(max(LAYOUT_DPI * shrink * self.devicePixelRatioF(), DPIS[0]), DPIS[1])
        small = replace(export, page=replace(page, dpi=dpi))
        self._previewing.restart(small.request(), partial(self._show, small, shrink))

    def _show(self, export: Export, shrink: float, results: Answers | Notice) -> None:
        if not isinstance(results, Notice):
            pixmap = QPixmap.fromImage(export.recording(results).image())
            pixmap.setDevicePixelRatio(export.page.dpi / LAYOUT_DPI / shrink)
            self.preview.setPixmap(pixmap)

    def _say(self, remark: str, can_export: bool) -> None:
        self.remark.setText(remark)
        self.buttons.button(Button.Save).setEnabled(can_export)

    def done(self, result: int) -> None:
        self._pause.stop()
        self._previewing.cancel()
        super().done(result)


def _spin(name: str, bounds: tuple[int, int]) -> QSpinBox:
    box = QSpinBox(minimum=bounds[0], maximum=bounds[1], singleStep=20)
    box.setAccessibleName(name)
    return box

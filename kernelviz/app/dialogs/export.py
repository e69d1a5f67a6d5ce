"""The export dialog, with a preview."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QWidget

from kernelviz.analysis.request import Notice
from kernelviz.app.dialogs.base import Button, Dialog
from kernelviz.app.dialogs.export_fields import MotionFields, StyleFields, spin, text_box
from kernelviz.drawing.page import DPIS, LAYOUT_DPI, SIDES, USUAL_DPIS, Page
from kernelviz.drawing.style import MARKS
from kernelviz.errors import InputError
from kernelviz.exports.handout import HANDOUT_SIZE
from kernelviz.exports.writing import HANDOUT_FORMATS, WRITERS, Job, planned
from kernelviz.files.render_options import STILL_FORMATS, RenderOptions
from kernelviz.files.sources import Source
from kernelviz.panels.export import OnGui
from kernelviz.panels.registry import FIGURES
from kernelviz.workbench.scheduler import FileCall, Scheduler, Task
from kernelviz.workbench.widgets import Combo, on, plain_label, row

PREVIEW = (560, 420)
PREVIEW_MARGIN = 16
TYPING_PAUSE_MS = 120
CM_PER_INCH = 2.54
FIRST_DPIS = USUAL_DPIS | {".png": 192}  # from the window, a PNG mostly goes on a slide
TITLES: dict[tuple[str, ...], str] = {
    STILL_FORMATS: "Export figure",
    tuple(WRITERS): "Export motion",
    HANDOUT_FORMATS: "Export handout",
}
# The dpi of what has been exported, by the dialog's title and the suffix. The latest is last.
Used = dict[tuple[str, str], int]


class ExportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        scheduler: Scheduler,
        on_gui: OnGui,
        source: Source,
        panel: str,
        used: Used,
    ) -> None:
        super().__init__(parent, TITLES[STILL_FORMATS], Button.Save | Button.Cancel)
        self._previewing = Task(scheduler)
        self._fits = scheduler.fits
        self._on_gui = on_gui
        self._source = source
        self._used = used
        self.formats: tuple[str, ...] = ()
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._refresh)
        self.preview = QLabel()
        self.preview.setFixedSize(*PREVIEW)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setStyleSheet("background: #c9ced6")
        self.preview.setAccessibleName("Preview")
        self.remark = plain_label(wrap=True)
        self.stack(row(self._settings(panel), self.preview), self.remark)
        self.buttons.button(Button.Save).setText("Export…")
        self._follow_motion()
        self._follow_panel()

    def _settings(self, panel: str) -> QWidget:
        changed = self._pause.start
        self.panel = Combo("Panel")
        self.panel.display([kind.title for kind in FIGURES.values()], [*FIGURES].index(panel))
        self.format = Combo("Format")
        self.across = spin("Width", SIDES)
        self.down = spin("Height", SIDES)
        self.dpi = spin("Dpi", DPIS)
        self.heading = text_box("Title", "none", changed)
        self.caption = QCheckBox("State the model below")
        self.caption.setChecked(True)
        self.transparent = QCheckBox("Transparent background")
        self._form = form = QFormLayout(settings := QWidget())
        form.addRow("Panel", self.panel)
        self.motion = MotionFields(form, self._source, changed)
        form.addRow("Format", self.format)
        form.addRow("Size", row(self.across, "×", self.down, "at", self.dpi, "dpi"))
        form.addRow("Title", self.heading)
        self.marks = StyleFields(form, changed)
        form.addRow(self.caption)
        form.addRow(self.transparent)
        for box in (self.across, self.down, self.dpi):
            on(box.valueChanged, changed)
        for switch in (self.caption, self.transparent):
            on(switch.toggled, changed)
        on(self.panel.currentIndexChanged, self._follow_panel)
        on(self.motion.choice.currentIndexChanged, self._follow_motion)
        on(self.format.activated, self._follow_format)
        return settings

    @property
    def suffix(self) -> str:
        return self.formats[self.format.currentIndex()]

    @property
    def panel_name(self) -> str:
        return [*FIGURES][self.panel.currentIndex()]

    def options(self) -> RenderOptions:
        return {
            "panel": self.panel_name,
            "size": (self.across.value(), self.down.value()),
            "dpi": self.dpi.value(),
            "title": self.heading.text(),
            "caption": self.caption.isChecked(),
            "transparent": self.transparent.isChecked() and self.suffix in STILL_FORMATS,
            **self.marks.options(),
            **self.motion.options(),
        }

    def planner(self) -> Callable[[str], Job]:
        """From a suffix to the export as it is now set up. It outlives the dialog."""
        return partial(planned, self._source, self.options())

    def export(self) -> Job:
        return self.planner()(self.suffix)

    def _follow_panel(self) -> None:
        figure = FIGURES[self.panel_name]
        is_lesson = self.motion.is_lesson
        width, height = HANDOUT_SIZE if is_lesson else figure.export_size
        self.across.setValue(width)
        self.down.setValue(height)
        self.marks.offer(MARKS if is_lesson else figure.styled)
        self._pause.start()

    def _follow_motion(self) -> None:
        dial = self.motion.dial
        if dial and dial.panel:
            self.panel.setCurrentIndex([*FIGURES].index(dial.panel))
        self.panel.setEnabled(not (dial and dial.panel))
        self._form.setRowVisible(self.panel, not self.motion.is_lesson)
        formats = tuple(WRITERS) if dial else STILL_FORMATS
        if self.motion.is_lesson:
            formats = HANDOUT_FORMATS
        self.setWindowTitle(TITLES[formats])
        if formats != self.formats:
            if HANDOUT_FORMATS in (formats, self.formats):
                self._follow_panel()
            self.formats = formats
            used = (suffix for title, suffix in reversed(self._used) if title == TITLES[formats])
            latest = next(used, formats[0])
            self.format.display([name[1:].upper() for name in formats], formats.index(latest))
            self._follow_format()
        self._pause.start()

    def _follow_format(self) -> None:
        self.dpi.setValue(
            self._used.get((self.windowTitle(), self.suffix), FIRST_DPIS[self.suffix])
        )
        self._form.setRowVisible(self.transparent, self.suffix in STILL_FORMATS)
        self._pause.start()

    def _refresh(self) -> None:
        try:
            page = self.export().page
            rooms = zip(PREVIEW, page.size, strict=True)
            shrink = min((room - PREVIEW_MARGIN) / side for room, side in rooms)
            dpi = min(max(LAYOUT_DPI * shrink * self.devicePixelRatioF(), DPIS[0]), DPIS[1])
            small = planned(self._source, self.options() | {"dpi": dpi}, self.suffix)
        except InputError as error:
            self._previewing.cancel()
            self._say(str(error), can_export=False)
            return
        self._say(self._extent(page), can_export=True)
        sample = partial(small.sample, self._fits, self._on_gui)
        call = FileCall(lambda: sample().image())
        self._previewing.restart(call, partial(self._show, dpi / LAYOUT_DPI / shrink))

    def _extent(self, page: Page) -> str:
        if self.suffix in (".svg", ".pdf"):
            width, height = (side * CM_PER_INCH / LAYOUT_DPI for side in page.size)
            return f"{width:.1f} × {height:.1f} cm"
        return f"{page.pixels.width():,} × {page.pixels.height():,} pixels"

    def _show(self, pixel_ratio: float, image: QImage | Notice) -> None:
        if isinstance(image, Notice):
            self.preview.clear()
            self._say(image.text, can_export=False)
            return
        pixmap = QPixmap.fromImage(image)
        pixmap.setDevicePixelRatio(pixel_ratio)
        self.preview.setPixmap(pixmap)

    def _say(self, remark: str, can_export: bool) -> None:
        self.remark.setText(remark)
        self.buttons.button(Button.Save).setEnabled(can_export)

    def done(self, result: int) -> None:
        self._pause.stop()
        self._previewing.cancel()
        super().done(result)

"""The main window."""

import logging
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QMainWindow,
    QSizePolicy,
    QTabWidget,
    QWidget,
)

from kernelviz.app import layouts
from kernelviz.app.exporting import Exporting
from kernelviz.app.filing import Filing
from kernelviz.app.menus import Menus
from kernelviz.app.preferences import Preferences
from kernelviz.files.sources import Source
from kernelviz.panels.compare.controls import ComparePanel
from kernelviz.panels.dual.controls import DualPanel
from kernelviz.panels.explain.controls import ExplainPanel
from kernelviz.panels.features.controls import FeaturesPanel
from kernelviz.panels.figures import FIGURES
from kernelviz.panels.gram.controls import GramPanel
from kernelviz.panels.lesson.controls import LessonPanel
from kernelviz.panels.model.controls import ModelPanel
from kernelviz.panels.points.controls import PointsPanel
from kernelviz.panels.regions.controls import RegionsPanel
from kernelviz.panels.tuning.controls import TuningPanel
from kernelviz.panels.vectors.controls import VectorsPanel
from kernelviz.workbench.appearance import SCHEMES, Appearance, icon
from kernelviz.workbench.document import Document
from kernelviz.workbench.jobs import Jobs
from kernelviz.workbench.notices import Activity, Toast
from kernelviz.workbench.panel import Context, FigurePanel, Panel
from kernelviz.workbench.widgets import on, plain_label

PANELS: tuple[type[Panel], ...] = (
    RegionsPanel,  # first, so that its worker starts before the others are told of an edit
    VectorsPanel,
    ModelPanel,
    PointsPanel,
    ExplainPanel,
    GramPanel,
    DualPanel,
    FeaturesPanel,
    ComparePanel,
    TuningPanel,
    LessonPanel,
)
HINTS = {
    "vectors": "Drag an arrow's tip, or type its components. The wheel zooms.",
    "curve": "Click to add a point, and drag one to move the curve. Right click deletes.",
    "place": "Click to add a point, Shift+click for the next class. "
    "Drag a point or an arrow's tip. Right click deletes.",
    "brush": "Drag to spray points of the current class. Drag with the right button to pan.",
    "erase": "Drag over points to erase them.",
    "select": "Drag a box around points. Then drag them, press Delete, or L to relabel them.",
}
log = logging.getLogger("kernelviz")


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, source: Source, folder: Path) -> None:
        """`folder` holds the settings, the recovery files and the log."""
        super().__init__()
        self.preferences = Preferences(folder)
        scheme = self.preferences.get("theme", "system")
        self.appearance = Appearance(scheme if scheme in SCHEMES else "system")
        self.document, self.jobs = Document(source), Jobs()
        context = Context(self.document, self.jobs, self.appearance)
        self.filing = Filing(self, context, self.preferences)
        self.exporting = Exporting(self, context, self.filing)
        self.panels = {kind.name: kind(context) for kind in PANELS}
        self.active_figure = "regions"  # what Export and Copy act on
        self._own_layout: QByteArray | None = None  # set aside during a lesson
        self._may_close = False
        self.menus = Menus(self)
        self.toast, self.hint, self.activity = Toast(self), plain_label(), Activity(self.jobs)
        self._furnish()
        self._connect()
        self._restore()
        self._show_state()

    @property
    def lesson(self) -> LessonPanel:
        panel = self.panels["lesson"]
        assert isinstance(panel, LessonPanel)
        return panel

    def _furnish(self) -> None:
        self.setWindowIcon(icon("kernelviz", self.appearance.theme))
        self.setAcceptDrops(True)
        self.setDockOptions(self.DockOption.AllowNestedDocks | self.DockOption.AllowTabbedDocks)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.hint.setContentsMargins(6, 2, 0, 2)
        self.statusBar().addWidget(self.hint, 1)
        self.statusBar().addPermanentWidget(self.activity)
        self.activity.hide()
        for panel in self.panels.values():
            self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, panel)
            panel.hide()

    def _connect(self) -> None:
        self.document.changed.connect(self._show_state)
        self.document.replaced.connect(self._end_lesson_layout)
        self.document.refused.connect(self.toast.warn)
        self.document.noted.connect(self.toast.tell)
        for name in ("regions", "vectors"):
            on(self.panels[name].visibilityChanged, self._show_state)
        self.jobs.failed.connect(self.report)
        self.lesson.staged.connect(self._stage_lesson)
        QApplication.instance().focusChanged.connect(self._track_focus)  # type: ignore[union-attr]
        self._pulse = QTimer(self, interval=150)
        self._pulse.timeout.connect(self._show_activity)
        self._pulse.start()

    def _restore(self) -> None:
        if not self.restoreGeometry(self.preferences.get("geometry", QByteArray())):
            room = self.screen().availableGeometry()
            self.resize(min(1440, room.width()), min(860, room.height() - 30))
        restored = self.restoreState(self.preferences.get("layout", QByteArray()))
        if not restored or all(panel.isHidden() for panel in self.panels.values()):
            self.arrange(layouts.LAYOUTS["Start"])

    def arrange(self, columns: Sequence[str]) -> None:
        layouts.arrange(self, self.panels, columns, lesson=self._own_layout is not None)
        names = [column.split("+")[0] for column in columns]
        self.active_figure = "regions" if "regions" in names else names[0]

    def use_layout(self, name: str) -> None:
        """Regress and Classify also bring points to suit, if the points are still an example's."""
        work, wanted = (
            self.document.shown,
            {"Regress": "noisy-sine", "Classify": "two-blobs"}.get(name),
        )
        scene, source = self.document.scene, work.source
        is_example = (
            work.saved and scene.points is work.saved.points and not (source.path or source.table)
        )
        suits = scene.problem.is_regression == (name == "Regress")
        if wanted and is_example and not suits and not self.document.in_lesson:
            self.filing.example(wanted)
        self.arrange(layouts.LAYOUTS[name])

    def reveal(self, name: str) -> None:
        layouts.reveal(self, self.panels, name)

    def toggle_panel(self, name: str) -> None:
        if self.panels[name].isHidden():
            self.reveal(name)
        else:
            self.panels[name].close()

    def focus_next_panel(self) -> None:
        shown = [panel for panel in self.panels.values() if not panel.isHidden()]
        shown.sort(key=lambda panel: max(panel.x(), 0))
        focus = QApplication.focusWidget()
        here = next((i for i, panel in enumerate(shown) if focus and panel.isAncestorOf(focus)), -1)
        if shown:
            panel = shown[(here + 1) % len(shown)]
            panel.raise_()
            panel.activateWindow()
            panel.take_focus()
            self.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)

    def use_scheme(self, scheme: str) -> None:
        self.preferences.set("theme", scheme)
        self.appearance.choose(scheme)

    def toggle_presentation(self) -> None:
        is_on = self.appearance.scale == 1
        self.appearance.magnify(
            min(2, max(1.25, self.screen().size().height() / 680)) if is_on else 1
        )
        full = Qt.WindowState.WindowFullScreen
        self.setWindowState(self.windowState() | full if is_on else self.windowState() & ~full)
        self.menus.actions["Presentation mode"].setChecked(is_on)

    def run_again(self) -> None:
        self.jobs.fits.clear()
        for panel in self._figure_panels():
            panel.forget()
            panel.sync()

    def report(self, error: BaseException) -> None:
        log.error("Unexpected error", exc_info=error)
        where = self.preferences.folder / "kernelviz.log"
        self.toast.warn(
            f"Unexpected error ({type(error).__name__}: {error}). "
            f"Your scene is unharmed. The details are in {where}"
        )

    def _figure_panels(self) -> list[FigurePanel]:
        return [p for p in self.panels.values() if isinstance(p, FigurePanel) and p.is_seen]

    def _stage_lesson(self, columns: Sequence[str]) -> None:
        if self._own_layout is None:
            self._own_layout = self.saveState()
        self.arrange(columns)
        self.active_figure = columns[0]

    def _end_lesson_layout(self) -> None:
        if self._own_layout is not None and not self.document.in_lesson:
            layout, self._own_layout = self._own_layout, None
            self.restoreState(layout)
            self.lesson.hide()

    def _track_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        for name in FIGURES.keys() - {"model"}:
            if new and self.panels[name].isAncestorOf(new):
                self.active_figure = name

    def _show_state(self) -> None:
        work, focus = self.document.shown, self.document.focus
        self.setWindowTitle(f"{work.source.title.replace('[*]', '[*][*]')}[*] – kernelviz")
        if (
            is_modified := work.is_modified and not self.document.in_lesson
        ) != self.isWindowModified():
            self.setWindowModified(is_modified)
        topic: str = (
            focus.tool
            if self.panels["regions"].is_seen or not self.panels["vectors"].is_seen
            else "vectors"
        )
        is_curve = topic == "place" and self.document.scene.problem.is_regression
        self.hint.setText(HINTS["curve" if is_curve else topic])

    def _show_activity(self) -> None:
        self.activity.refresh()
        for panel in self._figure_panels():
            panel.show_waiting()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.document.in_lesson:
            seen = [p for p in self.panels.values() if p.is_seen and not p.isFloating()]
            layouts.fill_height(self, [panel for panel in seen if panel is not self.lesson])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.appearance.scale != 1:
            self.toggle_presentation()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.filing.open(
            Path(next(u for u in event.mimeData().urls() if u.isLocalFile()).toLocalFile())
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        if any(self.jobs.waiting(kind) is not None for kind in ("draw ", "write ")):
            self.toast.tell("An export is still being written. Wait for it, or press Stop.")
        elif not self._may_close:
            self.filing.guard(self._allow_close)
        event.setAccepted(self._may_close)
        if self._may_close:
            self.shut_down()

    def _allow_close(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)  # needed only if a save has come in between

    def interrupt(self) -> None:
        """Close with no question. Unsaved work stays in the recovery copy."""
        self.shut_down()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.hide()

    def shut_down(self) -> None:
        if self._pulse.isActive():
            self._pulse.stop()
            if self.appearance.scale == 1:
                self.preferences.set("geometry", self.saveGeometry())
            self.preferences.set("layout", self._own_layout or self.saveState())
            self.jobs.close(seconds=0.3)
            self.filing.recovery.close(keep_unsaved=not self._may_close)
            self.closed.emit()

"""The main window: it puts the parts together, and takes them down when it closes."""

import logging
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QDialog, QMainWindow

from kernelviz.app.exporting import Exporting
from kernelviz.app.filing import Filing
from kernelviz.app.hint import Hint
from kernelviz.app.lecture.draft import Draft
from kernelviz.app.lecture.lecturing import Lecturing
from kernelviz.app.menus import Menus
from kernelviz.app.preferences import Preferences
from kernelviz.app.stage.card import CardPanel
from kernelviz.app.stage.keys import StageKeys
from kernelviz.app.stage.stage import Stage
from kernelviz.app.stage.welcome import Welcome
from kernelviz.app.workspace import Workspace
from kernelviz.files.lessons import LESSONS, lesson
from kernelviz.files.sources import Source
from kernelviz.panels.registry import PANELS
from kernelviz.workbench.appearance import SCHEMES, Appearance, icon
from kernelviz.workbench.document import Document
from kernelviz.workbench.notices import Activity, Toast
from kernelviz.workbench.panel import Context
from kernelviz.workbench.plane_finder import PlaneFinder
from kernelviz.workbench.scheduler import Scheduler

FIRST_WIDTH = 1440
FIRST_HEIGHT = 860
TITLE_BAR_HEIGHT = 30
ACTIVITY_CHECK_MS = 150
CLOSING_SECONDS = 0.3  # the wait for workers, which is short enough to feel like none
log = logging.getLogger("kernelviz")


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, source: Source, folder: Path) -> None:
        """`folder` holds the settings, the recovery files and the log."""
        super().__init__()
        self.preferences = Preferences(folder)
        scheme = self.preferences.get("theme", "system")
        self.appearance = Appearance(scheme if scheme in SCHEMES else "system")
        self.document = Document(source)
        self.scheduler = Scheduler()
        context = Context(self.document, self.scheduler, self.appearance)
        self._plane_finder = PlaneFinder(self, self.document, self.scheduler)
        self.filing = Filing(self, context, self.preferences)
        self.exporting = Exporting(self, context, self.filing)
        docks = [entry.dock_type()(context) for entry in PANELS]
        self.panels = {dock.name: dock for dock in docks}
        self.panels["lesson"] = CardPanel(context, self.panels["regions"])
        self.workspace = Workspace(self, self.document, self.panels, self.preferences)
        self.stage = Stage(self, context, self.workspace, self.preferences)
        self.stage_keys = StageKeys(self, self.stage)
        self.welcome = Welcome(self, self.preferences, lambda: self.stage.start(lesson(LESSONS[0])))
        self.draft = Draft(self, context, self.filing, self.preferences)
        self.lecturing = Lecturing(
            self, context, self.draft, self.workspace, self.stage, self.exporting
        )
        self.menus = Menus(
            self,
            context,
            self.preferences,
            self.workspace,
            self.filing,
            self.exporting,
            self.stage,
            self.lecturing,
        )
        self.toast = Toast(self)
        self.activity = Activity(self.scheduler)
        self.closing_remark = ""  # added to the question about unsaved work
        self._may_close = False
        self._furnish()
        self._connect()
        self._restore()
        self._show_title()

    def _furnish(self) -> None:
        self.setWindowIcon(icon("kernelviz", self.appearance.theme))
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.statusBar().addWidget(Hint(self.document, self.panels), 1)
        self.statusBar().addPermanentWidget(self.activity)
        self.activity.hide()

    def _connect(self) -> None:
        self.document.changed.connect(self._show_title)
        self.document.refused.connect(self.toast.warn)
        self.document.noted.connect(self.toast.tell)
        self.document.replaced.connect(self.toast.drop_warning)
        self.document.lesson_opened.connect(self.stage.start)
        self.stage.changed.connect(self.welcome.dismiss)
        self.scheduler.failed.connect(self.report)
        self._activity_timer = QTimer(self, interval=ACTIVITY_CHECK_MS)
        self._activity_timer.timeout.connect(self._show_activity)
        self._activity_timer.start()

    def _restore(self) -> None:
        if not self.restoreGeometry(self.preferences.get("geometry", QByteArray())):
            room = self.screen().availableGeometry()
            width = min(FIRST_WIDTH, room.width())
            height = min(FIRST_HEIGHT, room.height() - TITLE_BAR_HEIGHT)
            self.resize(width, height)
        self.workspace.restore()

    def report(self, error: BaseException) -> None:
        log.error("Unexpected error", exc_info=error)
        where = self.preferences.folder / "kernelviz.log"
        self.toast.warn(
            f"Unexpected error ({type(error).__name__}: {error}). "
            f"Your scene is unharmed. The details are in {where}"
        )

    def _show_title(self) -> None:
        work = self.document.shown
        title = work.source.title.replace("[*]", "[*][*]")  # Qt puts its modified mark at [*]
        self.setWindowTitle(f"{title}[*] – kernelviz")
        is_modified = work.is_modified and not self.document.in_lesson
        if is_modified != self.isWindowModified():
            self.setWindowModified(is_modified)

    def _show_activity(self) -> None:
        self.activity.refresh()
        for panel in self.workspace.seen_figure_panels():
            panel.show_waiting()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.stage.fit_to_window()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.stage.is_presenting:
            self.stage.toggle_presenting()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        url = next(url for url in event.mimeData().urls() if url.isLocalFile())
        self.filing.open(Path(url.toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.exporting.is_writing:
            self.toast.tell("An export is still being written. Wait for it, or press Stop.")
        elif not self._may_close:
            self.draft.guard(lambda: self.filing.guard(self._allow_close, self.closing_remark))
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
        if self.scheduler.is_closed:
            return
        self._activity_timer.stop()
        if not self.stage.is_presenting:
            self.preferences.set("geometry", self.saveGeometry())
        self.workspace.remember()
        self.stage.annotations.write()
        self.scheduler.close(CLOSING_SECONDS)
        self.filing.recovery.close(keep_unsaved=not self._may_close)
        self.draft.close(keep_unsaved=not self._may_close)
        self.closed.emit()

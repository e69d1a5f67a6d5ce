"""Which panels are open and where, for drawn points, for a table and during a lesson."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget, QWidget

from kernelviz.app import layouts
from kernelviz.app.preferences import Preferences
from kernelviz.drawing.theme import application
from kernelviz.panels.lesson.controls import LessonPanel
from kernelviz.panels.registry import FIGURES
from kernelviz.workbench.document import Document
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.panel import Panel


class Workspace(QObject):
    def __init__(
        self,
        window: QMainWindow,
        document: Document,
        panels: Mapping[str, Panel],
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._document = document
        self._preferences = preferences
        self._is_for_table = document.own.source.holds_table
        self.panels = panels
        self.active_figure = "regions"  # what Export and Copy act on
        self._own_layout: QByteArray | None = None  # set aside during a lesson
        options = QMainWindow.DockOption
        window.setDockOptions(options.AllowNestedDocks | options.AllowTabbedDocks)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        for panel in panels.values():
            window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, panel)
            panel.hide()
        self.lesson.step_started.connect(self._arrange_for_lesson)
        document.replaced.connect(self._restore_after_lesson)
        document.replaced.connect(self._suit_document)
        application().focusChanged.connect(self._track_focus)

    @property
    def lesson(self) -> LessonPanel:
        panel = self.panels["lesson"]
        assert isinstance(panel, LessonPanel)
        return panel

    def seen_figure_panels(self) -> list[FigurePanel]:
        return [p for p in self.panels.values() if isinstance(p, FigurePanel) and p.is_seen]

    def own_layout(self) -> QByteArray:
        """The user's layout, even while a lesson shows another."""
        return self._own_layout or self._window.saveState()

    @property
    def usual_layout(self) -> Sequence[str]:
        return layouts.TABLE_LAYOUT if self._is_for_table else layouts.LAYOUTS["Start"]

    @property
    def _preference(self) -> str:
        """Tables have a layout of their own, so that opening one costs the user no other."""
        return "table_layout" if self._is_for_table else "layout"

    def remember(self) -> None:
        self._preferences.set(self._preference, self.own_layout())

    def restore(self) -> None:
        layout = self._preferences.get(self._preference, QByteArray())
        if not self._window.restoreState(layout) or not self._is_usable():
            self.arrange(self.usual_layout)

    def _is_usable(self) -> bool:
        shown = {name for name, panel in self.panels.items() if not panel.isHidden()}
        return "regions" in shown and "vectors" not in shown if self._is_for_table else bool(shown)

    def _suit_document(self) -> None:
        holds_table = self._document.own.source.holds_table
        if self._document.in_lesson:
            return
        if holds_table != self._is_for_table:
            self.remember()
            self._is_for_table = holds_table
            self.restore()
            self.active_figure = "regions"
        elif holds_table and not self._is_usable():
            self.arrange(self.usual_layout)

    def arrange(self, columns: Sequence[str]) -> None:
        layouts.arrange(self._window, self.panels, columns, lesson=self._own_layout is not None)
        names = [column.split("+")[0] for column in columns]
        self.active_figure = "regions" if "regions" in names else names[0]

    def reveal(self, name: str) -> None:
        layouts.reveal(self._window, self.panels, name)

    def toggle(self, name: str) -> None:
        if self.panels[name].isHidden():
            self.reveal(name)
        else:
            self.panels[name].close()

    def focus_next_panel(self) -> None:
        shown = [panel for panel in self.panels.values() if not panel.isHidden()]
        shown.sort(key=lambda panel: max(panel.x(), 0))  # a tab behind another lies far to the left
        focus = QApplication.focusWidget()
        here = next((i for i, panel in enumerate(shown) if focus and panel.isAncestorOf(focus)), -1)
        if shown:
            panel = shown[(here + 1) % len(shown)]
            panel.raise_()
            panel.activateWindow()
            panel.take_focus()
            self._window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)

    def fit_to_window(self) -> None:
        if self._document.in_lesson:
            docked = [p for p in self.panels.values() if p.is_seen and not p.isFloating()]
            layouts.fill_height(self._window, [p for p in docked if p is not self.lesson])

    def _arrange_for_lesson(self, columns: Sequence[str]) -> None:
        self._own_layout = self.own_layout()
        self.arrange(columns)
        self.active_figure = columns[0]

    def _restore_after_lesson(self) -> None:
        layout = self._own_layout
        if layout is not None and not self._document.in_lesson:
            self._own_layout = None
            self._window.restoreState(layout)
            self.lesson.hide()

    def _track_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        # A visit to the model's sliders does not change which figure the user is working on.
        for name in FIGURES.keys() - {"model"}:
            if new and self.panels[name].isAncestorOf(new):
                self.active_figure = name

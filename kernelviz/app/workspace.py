"""Which panels are open and where, for drawn points, for a table and on the stage."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget, QWidget

from kernelviz.app import layouts
from kernelviz.app.preferences import Preferences
from kernelviz.drawing.theme import application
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
        self._own_layout: QByteArray | None = None  # set aside while the stage is in use
        self._own_figure = self.active_figure  # likewise
        self._staged: list[str] = []  # the stage's columns
        options = QMainWindow.DockOption
        window.setDockOptions(options.AllowNestedDocks | options.AllowTabbedDocks)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        for panel in panels.values():
            window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, panel)
            panel.hide()
        document.replaced.connect(self._suit_document)
        application().focusChanged.connect(self._track_focus)

    def seen_figure_panels(self) -> list[FigurePanel]:
        return [p for p in self.panels.values() if isinstance(p, FigurePanel) and p.is_seen]

    def own_layout(self) -> QByteArray:
        """The user's layout, even while the stage shows another."""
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
        is_restored = self._window.restoreState(layout)
        self.panels["lesson"].hide()
        if not is_restored or not self._is_usable():
            self.arrange(self.usual_layout)

    def _is_usable(self) -> bool:
        shown = {name for name, panel in self.panels.items() if not panel.isHidden()}
        return "regions" in shown and "vectors" not in shown if self._is_for_table else bool(shown)

    def _suit_document(self) -> None:
        holds_table = self._document.own.source.holds_table
        if self._own_layout is not None:
            return
        if holds_table != self._is_for_table:
            self.remember()
            self._is_for_table = holds_table
            self.restore()
            self.active_figure = "regions"
        elif holds_table and not self._is_usable():
            self.arrange(self.usual_layout)

    def arrange(self, columns: Sequence[str]) -> None:
        layouts.arrange(self._window, self.panels, columns)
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

    # The stage.

    def set_aside(self) -> None:
        if self._own_layout is None:
            self._own_layout = self._window.saveState()
            self._own_figure = self.active_figure

    def put_back(self) -> None:
        if (layout := self._own_layout) is not None:
            self._own_layout = None
            self._staged = []
            self._window.restoreState(layout)
            self.panels["lesson"].hide()
            self.active_figure = self._own_figure
            self._suit_document()

    def columns_to_present(self) -> tuple[str, ...]:
        """The figures in sight, from the left."""
        seen = sorted(self.seen_figure_panels(), key=QWidget.x)
        return tuple(p.name for p in seen if p.name not in ("model", "lesson")) or ("regions",)

    def arrange_stage(self, columns: Sequence[str], is_strip: bool) -> None:
        """These figures, with the card as a strip below them or as a column before them."""
        staged = list(columns) if is_strip else ["lesson", *columns]
        seen = {name for name, panel in self.panels.items() if not panel.isHidden()}
        if staged != self._staged or seen != {"lesson", *columns}:
            self._staged = staged
            layouts.arrange(self._window, self.panels, staged, "lesson" if is_strip else None)
        self.active_figure = columns[0]

    def fit_to_window(self) -> None:
        if self._staged:
            layouts.fill(self._window, [self.panels[name] for name in self._staged])

    def _track_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        # A visit to the model's sliders does not change which figure the user is working on.
        for name in FIGURES.keys() - {"model"}:
            if new and self.panels[name].isAncestorOf(new):
                self.active_figure = name

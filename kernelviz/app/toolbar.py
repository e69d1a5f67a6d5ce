"""The toolbar: the commonest of the menus' commands, and the classes."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from kernelviz.app.actions import Actions
from kernelviz.app.layouts import LAYOUTS
from kernelviz.app.swatches import Swatches
from kernelviz.workbench.appearance import icon
from kernelviz.workbench.panel import Context


class Toolbar(QToolBar):
    def __init__(
        self, context: Context, actions: Actions, tools: Iterable[str], lessons: QMenu
    ) -> None:
        """`tools` are the icons of the tools that get a button."""
        super().__init__("Toolbar")
        self._appearance = context.appearance
        self._icons = dict(actions.by_icon)
        self.setObjectName("toolbar")
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        for group in (("open", "save", "export"), ("undo", "redo"), tools, ("fit", "clear")):
            self.addActions([self._icons[name] for name in group])
            self.addSeparator()
        classes = actions["Rename and recolour classes"]
        self.swatches = Swatches(self, context.document, context.appearance, classes)
        space = QWidget()
        space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(space)
        self.addActions([actions[f"{name} layout"] for name in LAYOUTS])
        self.addSeparator()
        self._icons["lesson"] = QAction("Lessons", self)
        button = QToolButton()
        button.setDefaultAction(self._icons["lesson"])
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setMenu(lessons)
        self.addWidget(button)
        self.addAction(self._icons["present"])
        context.appearance.changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        theme = self._appearance.theme
        self.setIconSize(QSize(20, 20) * (1 + (theme.scale - 1) / 2))
        for name, action in self._icons.items():
            action.setIcon(icon(name, theme))
        self.swatches.refresh()

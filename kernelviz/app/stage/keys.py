"""A clicker's keys. On the stage they come before the figures' own."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QWidget

from kernelviz.app.stage.stage import Stage
from kernelviz.drawing.theme import application
from kernelviz.workbench.widgets import on


class Blank(QWidget):
    """A black screen, for when the audience should look at the lecturer."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setStyleSheet("background: black")
        self.hide()

    def toggle(self) -> None:
        self.setGeometry(self.window().rect())
        self.setVisible(self.isHidden())
        self.raise_()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()


class StageKeys(QObject):
    def __init__(self, window: QWidget, stage: Stage) -> None:
        super().__init__(window)
        self._window = window
        self._stage = stage
        self.blank = Blank(window)
        self._in_lesson = [self._add("PgDown", stage.go_on), self._add("PgUp", stage.go_back)]
        self._arrows = [
            self._add("Right", stage.go_on),
            self._add("Space", stage.go_on),
            self._add("Left", stage.go_back),
        ]
        self._presenting = [
            self._add(".", self.blank.toggle),
            self._add("T", stage.toggle_side_card),
            self._add("M", stage.show_solution),
        ]
        self._tab = self._add("Tab", self._reach_controls)
        stage.changed.connect(self.blank.hide)
        stage.changed.connect(self._refresh)
        application().focusChanged.connect(self._refresh)
        self._refresh()

    def _add(self, key: str, do: Callable[[], object]) -> QShortcut:
        shortcut = QShortcut(QKeySequence(key), self._window)
        on(shortcut.activated, do)
        return shortcut

    def _reach_controls(self) -> None:
        """Straight to the step's first slider, or else to its first control."""
        controls = self._stage.panel.named.values()
        for kind in (QAbstractSlider, QComboBox, QAbstractButton, QLineEdit):
            for widget in (each for control in controls for each in control.findChildren(kind)):
                if widget.isVisible():
                    widget.setFocus(Qt.FocusReason.TabFocusReason)
                    return

    def _refresh(self) -> None:
        """A control that was reached with Tab keeps the keys that work it."""
        stage = self._stage
        focus = self._window.focusWidget()
        is_on_control = isinstance(focus, QAbstractSlider | QComboBox | QAbstractButton)
        for shortcut in self._in_lesson:
            shortcut.setEnabled(stage.card is not None)
        for shortcut in self._arrows:
            shortcut.setEnabled(
                stage.card is not None and stage.is_presenting and not is_on_control
            )
        is_in_card = focus is not None and stage.panel.isAncestorOf(focus)
        self._tab.setEnabled(stage.is_presenting and not is_in_card)
        for shortcut in self._presenting:
            shortcut.setEnabled(stage.is_presenting)

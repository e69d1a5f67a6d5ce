"""The toolbar's class swatches."""

from functools import partial
from html import escape

from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from kernelviz.drawing.markers import swatch
from kernelviz.scene import edits
from kernelviz.scene.limits import MAX_CLASSES
from kernelviz.workbench.appearance import Appearance
from kernelviz.workbench.document import Document
from kernelviz.workbench.widgets import described, on

ON_TOOLBAR = 6
ON_KEYS = 9
LONGEST_NAME = 60  # characters


class Swatches:
    """A button for each of the first classes and for one more, and a menu that has them all."""

    def __init__(
        self, toolbar: QToolBar, document: Document, appearance: Appearance, edit: QAction
    ) -> None:
        self._document = document
        self._appearance = appearance
        self._edit = edit
        self._shown: object = None
        self._labels = [*range(ON_TOOLBAR)]
        self.buttons = [toolbar.addAction("") for _ in range(ON_TOOLBAR)]
        for place, button in enumerate(self.buttons):
            button.setCheckable(True)
            on(button.triggered, partial(self._choose_at, place))
        self.menu = QMenu(toolbar)
        more = QToolButton()
        more.setText("⋯")
        described(more, "All classes")
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        more.setMenu(self.menu)
        toolbar.addWidget(more)
        self.menu.aboutToShow.connect(self._list_all)
        for label in range(ON_KEYS):
            key = QAction(toolbar.window(), shortcut=str(label + 1))  # type: ignore[call-overload]
            on(key.triggered, partial(self.choose, label))
            toolbar.window().addAction(key)
        document.changed.connect(self.refresh)
        appearance.changed.connect(self.refresh)

    def choose(self, label: int) -> None:
        self._shown = None  # a second click must not leave the button unchecked
        self._document.change_focus(label=label)

    def _choose_at(self, place: int) -> None:
        self.choose(self._labels[place])

    def _show_class(self, action: QAction, label: int) -> None:
        scene = self._document.scene
        category = edits.with_class(scene, label).classes[label]
        is_new = label >= len(scene.classes)
        name = category.name[:LONGEST_NAME]
        action.setIcon(QIcon(swatch(label, category.colour, self._appearance.theme, hollow=is_new)))
        text = name.replace("&", "&&")
        action.setText(f"{text} (new)" if is_new else text)
        kind = "New class" if is_new else "Class"
        key = f" ({label + 1})" if label < ON_KEYS else ""
        action.setToolTip(f"<qt>{kind} {escape(name)}{key}</qt>")
        action.setCheckable(True)
        action.setChecked(label == self._document.focus.label)

    def refresh(self) -> None:
        scene = self._document.scene
        current = self._document.focus.label
        shown = scene.classes, current, scene.problem.is_regression, self._appearance.theme
        if shown == self._shown:
            return
        self._shown = shown
        self._labels = [*range(ON_TOOLBAR - 1), max(ON_TOOLBAR - 1, current)]
        for button, label in zip(self.buttons, self._labels, strict=True):
            button.setVisible(label <= max(len(scene.classes), current))
            button.setEnabled(not scene.problem.is_regression)
            self._show_class(button, label)

    def _list_all(self) -> None:
        self.menu.clear()
        self.menu.addAction(self._edit)
        self.menu.addSeparator()
        for label in range(min(len(self._document.scene.classes) + 1, MAX_CLASSES)):
            self._show_class(action := self.menu.addAction(""), label)
            on(action.triggered, partial(self.choose, label))

"""The toolbar's class swatches."""

from functools import partial
from html import escape

from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from kernelviz.drawing.markers import swatch
from kernelviz.scene import edits
from kernelviz.scene.points import MAX_CLASSES
from kernelviz.workbench.appearance import Appearance
from kernelviz.workbench.document import Document
from kernelviz.workbench.widgets import described, on

ON_TOOLBAR, ON_KEYS = 6, 9


class Swatches:
    """A button for each of the first classes and for one more, and a menu that has them all."""

    def __init__(
        self, toolbar: QToolBar, document: Document, appearance: Appearance, edit: QAction
    ) -> None:
        self._document, self._appearance, self._edit = document, appearance, edit
        self._shown: object = None
        self._labels = [*range(ON_TOOLBAR)]
        self.buttons = [toolbar.addAction("") for _ in range(ON_TOOLBAR)]
        for place, button in enumerate(self.buttons):
            button.setCheckable(True)
            on(button.triggered, partial(self._choose_at, place))
        self.menu, more = QMenu(toolbar), QToolButton()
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
        self._document.attend({"label": label})

    def _choose_at(self, place: int) -> None:
        self.choose(self._labels[place])

    def _dress(self, action: QAction, label: int) -> None:
        scene = self._document.scene
        category, is_new = (
            edits.with_class(scene, label).classes[label],
            label >= len(scene.classes),
        )
        action.setIcon(QIcon(swatch(label, category.colour, self._appearance.theme, hollow=is_new)))
        action.setText(category.name[:60].replace("&", "&&") + " (new)" * is_new)
        key = f" ({label + 1})" * (label < ON_KEYS)
        action.setToolTip(
            f"<qt>{'New class' if is_new else 'Class'} {escape(category.name[:60])}{key}</qt>"
        )
        action.setCheckable(True)
        action.setChecked(label == self._document.focus.label)

    def refresh(self) -> None:
        scene, current = self._document.scene, self._document.focus.label
        shown = scene.classes, current, scene.problem.is_regression, self._appearance.theme
        if shown == self._shown:
            return
        self._shown = shown
        self._labels = [*range(ON_TOOLBAR - 1), max(ON_TOOLBAR - 1, current)]
        for button, label in zip(self.buttons, self._labels, strict=True):
            button.setVisible(label <= max(len(scene.classes), current))
            button.setEnabled(not scene.problem.is_regression)
            self._dress(button, label)

    def _list_all(self) -> None:
        self.menu.clear()
        self.menu.addAction(self._edit)
        self.menu.addSeparator()
        for label in range(min(len(self._document.scene.classes) + 1, MAX_CLASSES)):
            self._dress(action := self.menu.addAction(""), label)
            on(action.triggered, partial(self.choose, label))

"""Renaming and recolouring classes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QKeyEvent
from PySide6.QtWidgets import (
    QColorDialog,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from kernelviz.app.dialogs.base import Dialog
from kernelviz.drawing.intents import Edit
from kernelviz.drawing.markers import swatch
from kernelviz.drawing.theme import Theme
from kernelviz.scene import edits
from kernelviz.workbench.document import Document
from kernelviz.workbench.widgets import described, on, row


class ClassesDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, theme: Theme) -> None:
        super().__init__(parent, "Classes")
        self._document = document
        self._theme = theme
        self.names: list[QLineEdit] = []
        self._colours: list[QPushButton] = []
        rows = QWidget()
        column = QVBoxLayout(rows)
        for index in range(len(document.scene.classes)):
            column.addWidget(self._row(index))
        column.addStretch()
        area = QScrollArea(widgetResizable=True)
        area.setWidget(rows)
        self.stack(area)
        self.resize(380, min(rows.sizeHint().height() + 80, 560))
        self._display()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # Enter only ends a rename
            super().keyPressEvent(event)

    def _row(self, index: int) -> QWidget:
        name = QLineEdit()
        colour = QPushButton("Colour…", autoDefault=False)
        described(name, f"Name of class {index + 1}")
        described(colour, f"Colour of class {index + 1}")
        on(name.editingFinished, lambda: self._restyle(index))
        on(colour.clicked, lambda: self._pick_colour(index))
        self.names.append(name)
        self._colours.append(colour)
        return row(name, colour)

    def _display(self) -> None:
        for index, category in enumerate(self._document.scene.classes):
            self.names[index].setText(category.name)
            self._colours[index].setIcon(QIcon(swatch(index, category.colour, self._theme)))

    def _pick_colour(self, index: int) -> None:
        colour = QColorDialog.getColor(QColor(self._document.scene.classes[index].colour), self)
        if colour.isValid():
            self._restyle(index, colour.name())

    def _restyle(self, index: int, colour: str = "") -> None:
        name = self.names[index].text()
        colour = colour or self._document.scene.classes[index].colour
        self._document.apply(
            Edit("Change a class", lambda s: edits.restyle(s, index, name, colour))
        )
        self._display()

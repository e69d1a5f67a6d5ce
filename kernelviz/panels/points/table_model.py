"""The scene's points as a Qt table model."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from kernelviz.drawing.intents import Edit
from kernelviz.drawing.markers import Marker, sprite
from kernelviz.maths.parameters import number_text
from kernelviz.scene import edits
from kernelviz.scene.points import default_colour
from kernelviz.scene.scene import Scene
from kernelviz.workbench.appearance import Appearance
from kernelviz.workbench.document import Document
from kernelviz.workbench.number_text import USUAL_SPAN, read_number, shown_number

Index = QModelIndex | QPersistentModelIndex
# Plain ints: Qt asks for seven roles a cell, and looking up an enum is slow.
DISPLAY, DECORATION, EDIT, ALIGNMENT = 0, 1, 2, 7
EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
DIGITS = 6


class PointsModel(QAbstractTableModel):
    lengthened = Signal()  # `lengths` has grown

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__()
        self._document = document
        self._appearance = appearance
        self._scene = Scene()
        self.lengths = [0, 0]  # of the longest x and y shown so far
        self._spans = [USUAL_SPAN, USUAL_SPAN]

    def display(self, scene: Scene) -> None:
        old = self._scene
        if len(scene.points) and scene.points is not old.points:
            self._spans = [
                min(USUAL_SPAN, np.ptp(axis) or USUAL_SPAN) for axis in scene.points.xy.T
            ]
        if len(scene.points) != len(old.points) or scene.columns != old.columns:
            self.beginResetModel()
            self._scene = scene
            self.lengths = [0, 0]
            self.endResetModel()
            return
        self._scene = scene
        is_same = scene.dataset is old.dataset and scene.method == old.method
        if len(scene.points) and not is_same:
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, 2))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._scene.points)

    def columnCount(self, parent: Index | None = None) -> int:
        return 3

    def flags(self, index: Index) -> Qt.ItemFlag:
        return EDITABLE

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role != DISPLAY:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self._scene.columns[section] or "class"
        return section + 1

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, DECORATION, EDIT, ALIGNMENT):
            return None
        points = self._scene.points
        row, column = index.row(), index.column()
        if column < 2:
            value = float(points.xy[row, column])
            if role == DISPLAY:
                return self._text(value, column)
            return {EDIT: number_text(value), ALIGNMENT: RIGHT}.get(role)
        label = int(points.labels[row])
        if role == DECORATION:
            theme = self._appearance.theme
            marker = Marker.of(self._scene, label, theme)
            return sprite(
                Marker(marker.shape, marker.colour, hollow=bool(points.held_out[row])), theme, 2
            )
        return None if role == ALIGNMENT else self._scene.classes[label].name

    def _text(self, value: float, column: int) -> str:
        text = shown_number(value, DIGITS, self._spans[column]) + "  "
        if len(text) > self.lengths[column]:
            self.lengths[column] = len(text)
            self.lengthened.emit()
        return text

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        row, column = index.row(), index.column()
        text = str(value).strip()

        def change(scene: Scene) -> Scene:
            if column == 2:
                names = [category.name for category in scene.classes]
                if text not in names:
                    scene = edits.restyle(scene, len(names), text, default_colour(len(names)))
                    self._document.noted.emit(f"“{text[:40]}” is a new class.")
                return edits.relabel(scene, [row], [*names, text].index(text))
            number = read_number(text)
            x, y = scene.points.xy[row]
            return edits.move(scene, [row], (x, number) if column else (number, y))

        if text != self.data(index, EDIT):
            self._document.apply(Edit("Edit a point", change))
        return True

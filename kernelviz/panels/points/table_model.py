"""The scene's points as a Qt table model."""

from html import escape
from time import perf_counter
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    QTimer,
    Signal,
)

from kernelviz.analysis.point_numbers import PointNumbers
from kernelviz.drawing.feed import Result
from kernelviz.drawing.ink import colour
from kernelviz.drawing.intents import Edit
from kernelviz.drawing.markers import Marker, sprite
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.notation import fixed
from kernelviz.scene import edits
from kernelviz.scene.points import default_colour
from kernelviz.scene.scene import Scene
from kernelviz.scene.times import value_text
from kernelviz.workbench.appearance import Appearance
from kernelviz.workbench.document import Document
from kernelviz.workbench.number_text import USUAL_SPAN, read_number, shown_number

Index = QModelIndex | QPersistentModelIndex
# Plain ints: Qt asks for seven roles a cell, and looking up an enum is slow.
DISPLAY, DECORATION, EDIT, TIP, ALIGNMENT, FOREGROUND = 0, 1, 2, 3, 7, 9
READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
EDITABLE = READ_ONLY | Qt.ItemFlag.ItemIsEditable
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
REPAINT_MS = 120  # at most so often in a drag, since the cells take most of a frame to paint
DIGITS = 6
LATE_OPACITY = 0.6
DECIMALS = 4  # of the model's numbers


def _column_names(scene: Scene) -> list[str | None]:
    """Among many columns, the one that is predicted comes first, where it is in sight."""
    roles = scene.roles
    is_unlabelled_curve = scene.problem.is_regression and len(scene.classes) == 1
    label: list[str | None] = [] if is_unlabelled_curve else [None]
    if len(roles.inputs) == 2:
        return [*roles.inputs, *label]
    if scene.problem.is_regression:
        return [roles.target, *roles.regression_inputs, *label]
    return [None, *roles.inputs]


class PointsModel(QAbstractTableModel):
    lengthened = Signal()  # `lengths` has grown

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__()
        self._document = document
        self._appearance = appearance
        self._scene = Scene()
        self.names: list[str | None] = []  # of the table's columns, with None for the class
        self._places: dict[str, int] = {}  # of each name among the records' columns
        self.lengths: dict[int, int] = {}  # of the longest number shown so far, by column
        self._spans: dict[int, float] = {}  # of the columns shown so far
        # The model's numbers, which come after the named columns.
        self._numbers: Result[list[PointNumbers]] | None = None
        self._number_rows: Ints = np.empty(0, int)  # each row's place in them, or −1
        self._is_late = False  # whether they are of an earlier problem
        self._announcing = QTimer(self, singleShot=True)
        self._announcing.timeout.connect(self._announce)
        self._announced_at = 0.0

    def display(self, scene: Scene) -> None:
        old = self._scene
        is_same = scene.dataset is old.dataset and scene.method == old.method
        if is_same and scene.roles == old.roles and self.names:
            return
        self._spans = {}
        names = _column_names(scene)
        if len(scene.records) != len(old.records) or names != self.names:
            self.beginResetModel()
            self._take(scene)
            self.names = names
            self.lengths = {}
            self.endResetModel()
            return
        self._take(scene)
        self._announce_soon()

    def _announce_soon(self) -> None:
        waited_ms = 1000 * (perf_counter() - self._announced_at)
        if waited_ms < REPAINT_MS:
            self._announcing.start(round(REPAINT_MS - waited_ms))
        else:
            self._announce()

    def _announce(self) -> None:
        """Tell the view that any cell or heading may have changed."""
        self._announced_at = perf_counter()
        if rows := self.rowCount():
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, self.columnCount() - 1))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, rows - 1)
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def _take(self, scene: Scene) -> None:
        self._scene = scene
        self._places = {name: index for index, name in enumerate(scene.records.names)}
        if self._numbers:
            older = self._numbers.scene.points
            self._number_rows = scene.points.matched(older, np.arange(len(older)), -1)

    def display_numbers(self, numbers: Result[list[PointNumbers]] | None, scene: Scene) -> None:
        """They are faint unless they are of `scene`. With no reset, an edit of a cell goes on."""
        before = self.columnCount()
        after = len(self.names) + (len(numbers.value) if numbers else 0)
        if after > before:
            self.beginInsertColumns(QModelIndex(), before, after - 1)
        elif after < before:
            self.beginRemoveColumns(QModelIndex(), after, before - 1)
        self._numbers = numbers
        self._is_late = numbers is not None and numbers.scene.problem != scene.problem
        self._take(self._scene)
        if after > before:
            self.endInsertColumns()
        elif after < before:
            self.endRemoveColumns()
        if after != before:
            self._announce()
        elif after > len(self.names):
            self._announce_soon()

    def _number_column(self, column: int) -> PointNumbers | None:
        place = column - len(self.names)
        return self._numbers.value[place] if self._numbers and place >= 0 else None

    @property
    def class_names(self) -> list[str]:
        return self._scene.class_names

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._scene.records)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.names) + (len(self._numbers.value) if self._numbers else 0)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return EDITABLE if index.column() < len(self.names) else READ_ONLY

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        is_across = orientation == Qt.Orientation.Horizontal
        if is_across and self._numbers and (numbers := self._number_column(section)):
            scene = self._numbers.scene
            return {DISPLAY: numbers.title(scene), TIP: f"<p>{escape(numbers.tip(scene))}</p>"}.get(
                role
            )
        if role != DISPLAY:
            return None
        if is_across:
            name = self.names[section] or self._scene.roles.label
            return self._scene.dataset[name].title or "class"
        return int(self._scene.records.ids[section])

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == FOREGROUND and self._is_late and index.column() >= len(self.names):
            return colour(self._appearance.theme.muted, LATE_OPACITY)
        if role not in (DISPLAY, DECORATION, EDIT, ALIGNMENT):
            return None
        records = self._scene.records
        row = index.row()
        if numbers := self._number_column(index.column()):
            place = self._number_rows[row]
            if role == DISPLAY and place >= 0 and not np.isnan(value := numbers.values[place]):
                return self._measured(fixed(value, DECIMALS), index.column())
            return RIGHT if role == ALIGNMENT else None
        if (name := self.names[index.column()]) is not None:
            values = records.values[:, self._places[name]]
            kind = self._scene.dataset[name].kind
            if role == DISPLAY and kind == "numbers":
                return self._text(values, row, index.column())
            text = value_text(float(values[row]), kind)
            if role == DISPLAY:
                return self._measured(text, index.column())
            return {EDIT: text, ALIGNMENT: RIGHT}.get(role)
        label = int(records.labels[row])
        if role == DECORATION:
            theme = self._appearance.theme
            marker = Marker.of(self._scene, label, theme)
            return sprite(
                Marker(marker.shape, marker.colour, hollow=bool(records.held_out[row])), theme, 2
            )
        return None if role == ALIGNMENT else self._scene.classes[label].name

    def _text(self, values: Floats, row: int, column: int) -> str:
        if column not in self._spans:
            self._spans[column] = min(USUAL_SPAN, float(np.ptp(values)) or USUAL_SPAN)
        return self._measured(shown_number(float(values[row]), DIGITS, self._spans[column]), column)

    def _measured(self, number: str, column: int) -> str:
        text = number + "  "
        if len(text) > self.lengths.get(column, 0):
            self.lengths[column] = len(text)
            self.lengthened.emit()
        return text

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        row = index.row()
        name = self.names[index.column()]
        text = str(value).strip()

        def change(scene: Scene) -> Scene:
            if name is None:
                names = scene.class_names
                if text not in names:
                    scene = edits.restyle(scene, len(names), text, default_colour(len(names)))
                    self._document.noted.emit(f"“{text[:40]}” is a new class.")
                return edits.relabel(scene, [row], [*names, text].index(text))
            number = read_number(text, scene.dataset[name].kind)
            return edits.set_values(scene, scene.records.ids[[row]], {name: number})

        if text != self.data(index, EDIT):
            self._document.apply(Edit("Edit a point", change))
        return True

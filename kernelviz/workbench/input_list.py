"""The list in which the inputs are ticked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QPalette, QShortcut
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QLineEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from kernelviz.maths.arrays import Ints
from kernelviz.maths.notation import counted
from kernelviz.workbench.widgets import described, on, plain_label, row

WIDTH = 26  # in heights of a line of text
LINE_SPACING = 7  # pixels
MOST_LINES = 14  # in sight at once


class Entry(NamedTuple):
    name: str
    can_tick: bool
    remark: str  # what else it is for, or why it is no input by default
    gaps: Ints  # the rows that have no value in it


@dataclass(frozen=True)
class Listing:
    entries: Sequence[Entry]
    ticked: Sequence[int]
    predicted: Sequence[int]  # the label or the target, whose gaps skip rows too
    fewest: int  # inputs that a model needs


class InputList(QFrame):
    """A popup. Its ticks count once it closes, so that many of them make one fit and one undo."""

    ticked = Signal(list)  # the indexes of the entries

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # or its button would reopen it
        self._listing = Listing((), (), (), 0)
        self._items: list[QTreeWidgetItem] = []
        self._is_cancelled = False
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the columns")
        self.search.textChanged.connect(self._filter)
        self.tick_all = _button("All", "Tick those listed, but for any that has a reason beside it")
        self.tick_none = _button("None", "Untick those listed")
        self.done = _button("Done", "Fit the ticked columns")
        on(self.tick_all.clicked, lambda: self._tick_listed(True))
        on(self.tick_none.clicked, lambda: self._tick_listed(False))
        on(self.done.clicked, self.close)
        self.list = _list()
        on(self.list.itemChanged, self._summarise)
        self.list.itemClicked.connect(_toggle)
        space = QShortcut(Qt.Key.Key_Space, self.list, context=Qt.ShortcutContext.WidgetShortcut)
        on(space.activated, lambda: _toggle(self.list.currentItem()))
        self.summary = plain_label()
        layout = QVBoxLayout(self)
        layout.addWidget(row(self.search, self.tick_all, self.tick_none))
        layout.addWidget(self.list)
        layout.addWidget(row(self.summary, None, self.done))

    def open_under(self, button: QWidget, listing: Listing) -> None:
        self._listing = listing
        self._is_cancelled = False
        self._fill()
        self._summarise()
        lines = min(len(self._items), MOST_LINES)
        self.list.setFixedHeight(lines * self.list.sizeHintForRow(0) + 2 * self.list.frameWidth())
        self.setFixedWidth(WIDTH * self.fontMetrics().height())
        self.adjustSize()
        corner = button.mapToGlobal(QPoint(0, button.height()))
        screen = button.screen().availableGeometry()
        self.move(
            min(corner.x(), screen.right() - self.width()),
            min(corner.y(), screen.bottom() - self.height()),
        )
        self.show()
        self.search.setFocus()

    def _fill(self) -> None:
        self._items = []
        self.search.clear()
        self.list.clear()
        ticked = set(self._listing.ticked)
        faint = self.palette().brush(QPalette.ColorRole.PlaceholderText)
        for index, entry in enumerate(self._listing.entries):
            gaps = f"{len(entry.gaps):,} missing" if len(entry.gaps) else ""
            item = QTreeWidgetItem([entry.name, entry.remark or gaps])
            item.setForeground(1, faint)
            item.setCheckState(0, _state(index in ticked))
            item.setSizeHint(0, QSize(0, self.fontMetrics().height() + LINE_SPACING))
            # Not checkable by Qt's own rule, for which a click must hit the very box.
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setDisabled(not entry.can_tick)
            self._items.append(item)
        self.list.addTopLevelItems(self._items)

    def _filter(self, text: str) -> None:
        for item in self._items:
            item.setHidden(text.strip().casefold() not in item.text(0).casefold())

    def _tick_listed(self, is_ticked: bool) -> None:
        with QSignalBlocker(self.list):
            for item, entry in zip(self._items, self._listing.entries, strict=True):
                if not item.isHidden() and not (is_ticked and entry.remark):
                    item.setCheckState(0, _state(is_ticked))
        self._summarise()

    def _ticks(self) -> list[int]:
        states = (item.checkState(0) for item in self._items)
        return [index for index, state in enumerate(states) if state == Qt.CheckState.Checked]

    def _summarise(self) -> None:
        listing = self._listing
        ticks = self._ticks()
        gaps = [listing.entries[index].gaps for index in (*ticks, *listing.predicted)]
        skipped = len(np.unique(np.concatenate(gaps))) if gaps else 0
        text = counted(len(ticks), "input")
        if len(ticks) < listing.fewest:
            text = f"Tick at least {counted(listing.fewest, 'column')}"
        elif skipped:
            text += f", {counted(skipped, 'row')} skipped"
        self.summary.setText(text)
        self.done.setEnabled(len(ticks) >= listing.fewest)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._is_cancelled = True
            self.close()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.done.click()
        elif event.key() == Qt.Key.Key_Down:
            self.list.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        ticks = self._ticks()
        is_changed = ticks != sorted(self._listing.ticked)
        if is_changed and len(ticks) >= self._listing.fewest and not self._is_cancelled:
            self.ticked.emit(ticks)


def _state(is_ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked


def _toggle(item: QTreeWidgetItem | None) -> None:
    if item and not item.isDisabled():
        item.setCheckState(0, _state(item.checkState(0) != Qt.CheckState.Checked))


def _button(name: str, tip: str) -> QPushButton:
    button = QPushButton(name, autoDefault=False)
    described(button, name, tip)
    return button


def _list() -> QTreeWidget:
    tree = QTreeWidget(columnCount=2)
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(False)
    tree.setAccessibleName("Columns")
    tree.setUniformRowHeights(True)
    tree.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    tree.header().setStretchLastSection(False)
    tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    tree.setColumnWidth(1, 10 * tree.fontMetrics().height())  # the longest reason
    return tree

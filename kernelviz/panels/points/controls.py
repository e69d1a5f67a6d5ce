"""The `points` panel: the exact way to edit, linked to the canvas's selection."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QVBoxLayout, QWidget

from kernelviz.analysis.point_numbers import PointNumbers, PointNumbersRequest, has_point_numbers
from kernelviz.analysis.request import Notice
from kernelviz.drawing.feed import Feed
from kernelviz.maths.arrays import Ints
from kernelviz.panels.points.table_model import PointsModel
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene
from kernelviz.workbench.panel import Panel
from kernelviz.workbench.scheduler import Task
from kernelviz.workbench.widgets import on, row

MAX_RANGES = 1000  # of selected rows that are shown as such; Qt is slow with more
WIDEST_NAME = 12  # in heights of a line of text
MARKER_WIDTH = 3  # the same, for a class's marker and the margins


class _Table(QTableView):
    def __init__(self, points: PointsModel) -> None:
        super().__init__()
        self._points = points
        self.setModel(points)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setStretchLastSection(True)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        # Later, since the model learns of longer numbers while the table is being painted.
        self._refit = QTimer(self, singleShot=True, interval=0)
        self._refit.timeout.connect(self.fit_columns)
        points.lengthened.connect(self._refit.start)
        for signal in (points.modelReset, points.columnsInserted, points.columnsRemoved):
            on(signal, self.fit_columns)
        on(points.headerDataChanged, self._refit.start)

    def fit_columns(self) -> None:
        """Each takes what its name needs, and two inputs share what their class leaves.

        A column widens as longer numbers are shown, since measuring every row would be too slow.
        """
        metrics = self.fontMetrics()
        widths = [self._width_of_words(column) for column in range(self._points.columnCount())]
        if len(widths) == 3:
            room = self.viewport().width()
            widths[:2] = [min(room // 3, (room - widths[2]) // 2)] * 2
        for column, width in enumerate(widths):
            digits = metrics.horizontalAdvance("0") * self._points.lengths.get(column, 0)
            self.setColumnWidth(column, max(width, digits))

    def _width_of_words(self, column: int) -> int:
        metrics = self.fontMetrics()
        line = metrics.height()
        title = self._points.headerData(column, Qt.Orientation.Horizontal)
        width = metrics.horizontalAdvance(title) + line
        if column < len(self._points.names) and self._points.names[column] is None:
            longest = max(map(metrics.horizontalAdvance, self._points.class_names), default=0)
            width = max(width, longest + MARKER_WIDTH * line)
        return min(width, WIDEST_NAME * line)

    def scroll_to_row(self, row: int) -> None:
        """The same columns stay in sight."""
        across = self.horizontalScrollBar().value()
        self.scrollTo(self._points.index(row, 0))
        self.horizontalScrollBar().setValue(across)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            text = event.text()
            if text.isalnum():  # typing starts an edit here, and is no shortcut
                event.accept()
        return super().event(event)


def _numbers_request(scene: Scene) -> PointNumbersRequest | None:
    return PointNumbersRequest(scene.problem) if has_point_numbers(scene.method) else None


class PointsPanel(Panel):
    name = "points"
    title = "Points"

    def build(self) -> QWidget:
        self.model = PointsModel(self.document, self.appearance)
        self.model.setParent(self)  # or its timer could fire after the table has gone
        self.table = _Table(self.model)
        self.appearance.changed.connect(self.table.fit_columns)
        self._selected_rows: Ints = np.empty(0, int)
        self.model.modelReset.connect(self._forget_selection)
        self._is_following = False
        table = self.table
        table.setAccessibleName("Points table")
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        # Given a selection, a header asks the model about every row each time it is painted.
        table.horizontalHeader().setSelectionModel(QItemSelectionModel(self.model, table))
        table.horizontalHeader().setSectionsClickable(False)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        table.selectionModel().selectionChanged.connect(self._share_selection)
        self._numbers: Feed[list[PointNumbers]] = Feed(_numbers_request)
        self._task = Task(self.scheduler)
        self.document.replaced.connect(self.rest)
        self.follow(self._display)
        self.follow(self._ask)
        body = QWidget()
        column = QVBoxLayout(body)
        column.setContentsMargins(6, 6, 6, 6)
        column.addWidget(
            row(self.button("Add point", "Add one at the middle of the view", self._add), None)
        )
        column.addWidget(table)
        return body

    def take_focus(self) -> None:
        self.ensure_built()
        self.table.setFocus()

    def rest(self) -> None:
        self._task.cancel()
        self._numbers.clear()
        self._show_numbers()

    def _ask(self, scene: Scene) -> None:
        if (request := self._numbers.request_for(scene)) is None:
            self._task.cancel()
            self._numbers.clear()
        else:
            self._task.submit(request, partial(self._receive, scene))
        self._show_numbers()

    def _receive(self, scene: Scene, answer: list[PointNumbers] | Notice) -> None:
        self._numbers.accept(answer, scene)
        self._show_numbers()

    def _show_numbers(self) -> None:
        self._numbers.restyle(self.document.scene)
        columns = self.model.columnCount()
        self._is_following = True
        self.model.display_numbers(self._numbers.result, self.document.scene)
        self._is_following = False
        if self.model.columnCount() > columns:  # a selected row must reach across the new ones
            self._forget_selection()
            self._display(self.document.scene)

    def _display(self, scene: Scene) -> None:
        self._is_following = True
        self.model.display(scene)
        rows = np.sort(self.document.focus.selected_in(scene))
        if not np.array_equal(rows, self._selected_rows):
            self._selected_rows = rows
            ranges = QItemSelection()
            last = self.model.columnCount() - 1
            starts = rows[np.diff(rows, prepend=-np.inf) > 1][:MAX_RANGES]
            ends = rows[np.diff(rows, append=np.inf) > 1][:MAX_RANGES]
            for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
                ranges.select(self.model.index(start, 0), self.model.index(end, last))
            self.table.selectionModel().select(
                ranges, QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
            if len(rows):
                self.table.scroll_to_row(int(rows[0]))
        self._is_following = False

    def _forget_selection(self) -> None:
        """A reset clears the table's selection, so it must be shown again."""
        self._selected_rows = np.empty(0, int)

    def _share_selection(self) -> None:
        if not self._is_following:
            ranges = self.table.selectionModel().selection().toList()
            rows = [np.arange(r.top(), r.bottom() + 1) for r in ranges]
            self._selected_rows = np.unique(np.concatenate([np.empty(0, int), *rows]))
            self.document.change_focus(
                selection=self.document.scene.points.ids[self._selected_rows]
            )

    def _add(self) -> None:
        self.edit("Add a point", lambda s: edits.add(s, s.view.centre, self.document.focus.label))
        self.table.setCurrentIndex(self.model.index(self.model.rowCount() - 1, 0))
        self.table.setFocus()

"""The preview of a table, in which what was guessed can be changed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem, QWidget

from kernelviz.analysis.request import Notice
from kernelviz.app.dialogs.base import Button, Dialog
from kernelviz.app.dialogs.table_format import FormatChooser, Overrides
from kernelviz.errors import InputError
from kernelviz.files import tables
from kernelviz.files.sources import Source, from_table
from kernelviz.files.tables.cells import as_name
from kernelviz.files.tables.inputs import survey_table
from kernelviz.scene.scene import Scene
from kernelviz.workbench.columns import LONGEST_NAME, ColumnChooser, Offer, skipped_text
from kernelviz.workbench.scheduler import FileCall, Scheduler, Task
from kernelviz.workbench.widgets import plain_label

PREVIEW_ROWS = 50
PREVIEW_COLUMNS = 60
Reader = Callable[[Overrides], tables.Table]


class Reading(NamedTuple):
    table: tables.Table | None
    offer: Offer | None
    source: Source | None
    remark: str
    sheets: tuple[str, ...] = ()
    is_guess: bool = False  # the user has chosen no inputs yet


def read(reader: Reader, overrides: Overrides, start: Scene) -> Reading:
    """A fault is raised only if the preview would offer no other way to read the file."""
    table = None
    sheets: tuple[str, ...] = ()
    try:
        try:
            table = reader(overrides)
        except tables.SheetNeeded as need:
            sheets = need.sheets
            table = reader(overrides._replace(sheet=sheets[0]))
        sheets = sheets or table.sheets
        choice = tables.choose_columns(table)
    except tables.Unreadable as error:
        return Reading(error.lines, None, None, str(error), sheets)
    except InputError as error:
        if overrides == Overrides() and table is None and not sheets:
            raise
        return Reading(table, None, None, str(error), sheets)
    return extract(table, choice, start)._replace(is_guess=True, sheets=sheets)


def _relabelled(table: tables.Table, choice: tables.Choice, start: Scene) -> Reading:
    """The inputs are guessed afresh for the user's label, as the command line would."""
    assert choice.label is not None
    with suppress(InputError):
        choice = tables.choose_columns(table, label=table.columns[choice.label].name)
    return extract(table, choice, start)._replace(is_guess=True)


def extract(table: tables.Table, choice: tables.Choice, start: Scene) -> Reading:
    if len(choice.inputs) > 2:  # a kernel that was chosen for two columns does not suit more
        start = replace(start, kernel=Scene().kernel)
    survey = survey_table(table)
    offer = Offer(
        [column.name for column in table.columns],
        [column.plottable for column in table.columns],
        choice,
        _is_regression(choice, start),
        survey=lambda: survey,
    )
    try:
        try:
            source = from_table(table, choice, start, "auto")
        except tables.TooManyPoints:
            source = from_table(table, choice, start, "auto", sample=True)
    except InputError as error:
        return Reading(table, offer, None, str(error), table.sheets)
    classes = 0 if choice.label is None else len(np.unique(source.scene.points.labels))
    remark = skipped_text(source, classes)
    if source.is_sample:
        remark = f"{table.rows:,} rows are over the limit. {remark}"
    return Reading(table, offer, source, remark, table.sheets)


def _is_regression(choice: tables.Choice, start: Scene) -> bool:
    return choice.label is None and start.method.task != "unsupervised"


class TableDialog(Dialog):
    def __init__(
        self, parent: QWidget, scheduler: Scheduler, reader: Reader, start: Scene, first: Reading
    ) -> None:
        super().__init__(parent, "Open table", Button.Open | Button.Cancel)
        self._previewing = Task(scheduler)
        self._start = start
        self.reading = Reading(None, None, None, "")
        self.format = FormatChooser(first.sheets)
        self.columns = ColumnChooser()
        self.remark = plain_label(wrap=True)
        self.preview = QTableWidget()
        self.preview.setAccessibleName("Preview")
        self.preview.setTabKeyNavigation(False)
        self.preview.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.stack(self.format, self.columns, self.preview, self.remark)
        self.resize(820, 500)
        self.format.changed.connect(
            lambda overrides: self._compute(lambda: read(reader, overrides, start))
        )
        self.columns.chosen.connect(self._choose)
        self._display(first)

    def _choose(self, choice: tables.Choice) -> None:
        if table := self.reading.table:
            is_new_label = choice.label not in (None, self.columns.offer.choice.label)
            work = _relabelled if self.reading.is_guess and is_new_label else extract
            self.reading = self.reading._replace(is_guess=False)
            # At once, so that a second choice builds on this one.
            is_regression = _is_regression(choice, self._start)
            self.columns.display(
                replace(self.columns.offer, choice=choice, is_regression=is_regression)
            )
            self._compute(lambda: work(table, choice, self._start))

    def _compute(self, work: Callable[[], Reading]) -> None:
        self.buttons.button(Button.Open).setEnabled(False)
        self._previewing.restart(FileCall(work), self._display)

    def done(self, result: int) -> None:
        self._previewing.cancel()
        super().done(result)

    def _display(self, reading: Reading | Notice) -> None:
        if isinstance(reading, Notice):
            reading = Reading(None, None, None, reading.text)
        if reading.table is not self.reading.table:
            self._fill(reading.table)
            if reading.table:
                self.format.display(reading.table)
        self.reading = reading
        button = self.buttons.button(Button.Open)
        self.remark.setText(reading.remark)
        button.setEnabled(reading.source is not None)
        button.setText("Open a sample" if reading.source and reading.source.is_sample else "Open")
        self.columns.setVisible(reading.offer is not None)
        if reading.offer:
            self.columns.display(reading.offer)

    def _fill(self, table: tables.Table | None) -> None:
        columns = table.columns[:PREVIEW_COLUMNS] if table else ()
        self.preview.setColumnCount(len(columns))
        self.preview.setRowCount(min(table.rows, PREVIEW_ROWS) if table else 0)
        self.preview.setHorizontalHeaderLabels([column.name[:LONGEST_NAME] for column in columns])
        lines = table.lines[:PREVIEW_ROWS] if table else ()  # as the notes and refusals count them
        self.preview.setVerticalHeaderLabels(list(map(str, lines)))
        for j, column in enumerate(columns):
            for i, text in enumerate(column.preview(PREVIEW_ROWS)):
                self.preview.setItem(i, j, QTableWidgetItem(as_name(text)[:LONGEST_NAME]))
        self.preview.resizeColumnsToContents()

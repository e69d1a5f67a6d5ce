"""Choosing a table's x, y and label columns."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from kernelviz.files.sources import Source
from kernelviz.files.tables import Choice, Table
from kernelviz.maths.notation import counted
from kernelviz.workbench.widgets import Combo, on, plain_label

NO_LABEL = "(none: regression)"


def skipped_text(source: Source) -> str:
    skipped = f" Skipped {counted(source.skipped_rows, 'row')} with a missing value."
    sample = "A random sample of " * source.is_sample
    return f"{sample}{counted(len(source.scene.points), 'point')}." + skipped * bool(
        source.skipped_rows
    )


class ColumnChooser(QWidget):
    chosen = Signal(object)  # a Choice

    def __init__(self) -> None:
        super().__init__()
        self.combos = [Combo(f"Column for {role}") for role in ("x", "y", "label")]
        self._table: Table | None = None
        self._numeric: list[int] = []
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for role, combo in zip(("x", "y", "label"), self.combos, strict=True):
            layout.addWidget(plain_label(role))
            layout.addWidget(combo, 1)
            on(combo.activated, lambda: self.chosen.emit(self.choice))

    def display(self, table: Table, choice: Choice) -> None:
        if table is not self._table:
            self._table = table
            self._numeric = [i for i, column in enumerate(table.columns) if column.plottable]
        names = [column.name[:60] for column in table.columns]
        for combo, index in zip(self.combos, (choice.x, choice.y), strict=False):
            place = self._numeric.index(index) if index in self._numeric else 0
            combo.display([names[i] for i in self._numeric], place)
        self.combos[2].display([NO_LABEL, *names], 0 if choice.label is None else choice.label + 1)

    @property
    def choice(self) -> Choice:
        x, y, label = (combo.currentIndex() for combo in self.combos)
        return Choice(self._numeric[x], self._numeric[y], label - 1 if label else None)

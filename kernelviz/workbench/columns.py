"""Choosing the x, y and label columns."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from kernelviz.drawing.intents import Edit
from kernelviz.files.sources import Source
from kernelviz.files.tables import Choice
from kernelviz.maths.notation import counted
from kernelviz.scene import edits
from kernelviz.scene.columns import UNNAMED
from kernelviz.scene.limits import MAX_CELLS
from kernelviz.scene.scene import Scene
from kernelviz.workbench.document import Document
from kernelviz.workbench.widgets import Combo, on, plain_label

NO_LABEL = "(none: regression)"
LONGEST_NAME = 60  # characters shown


def points_text(count: int, skipped_rows: int) -> str:
    text = f"{counted(count, 'point')}."
    if skipped_rows:
        text += f" Skipped {counted(skipped_rows, 'row')} with a missing value."
    return text


def skipped_text(source: Source) -> str:
    """How much of a table became points, and what was left out."""
    text = points_text(len(source.scene.points), source.skipped_rows)
    if source.is_sample:
        text = f"A random sample of {text}"
    if source.left_out:
        text += f" {source.left_out_text}"
    if source.dropped_columns:
        text += (
            f" Left out {counted(source.dropped_columns, 'unused column')}, "
            f"to stay within {MAX_CELLS:,} cells."
        )
    return text


class ColumnChooser(QWidget):
    chosen = Signal(object)  # a Choice

    def __init__(self) -> None:
        super().__init__()
        self.combos = [Combo(f"Column for {role}") for role in ("x", "y", "label")]
        self._numeric: list[int] = []
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for role, combo in zip(("x", "y", "label"), self.combos, strict=True):
            layout.addWidget(plain_label(role))
            layout.addWidget(combo, 1)
            on(combo.activated, lambda: self.chosen.emit(self.choice))

    def display(self, names: Sequence[str], is_numeric: Sequence[bool], choice: Choice) -> None:
        axes = choice.inputs[0], choice.inputs[-1]
        self._numeric = [i for i in range(len(names)) if is_numeric[i] or i in axes]
        shown = [name[:LONGEST_NAME] for name in names]
        *axis_combos, label_combo = self.combos
        for combo, index in zip(axis_combos, axes, strict=True):
            combo.display([shown[i] for i in self._numeric], self._numeric.index(index))
        label_combo.display([NO_LABEL, *shown], 0 if choice.label is None else choice.label + 1)

    @property
    def choice(self) -> Choice:
        x, y, label = (combo.currentIndex() for combo in self.combos)
        return Choice((self._numeric[x], self._numeric[y]), label - 1 if label else None)


class SceneColumns(ColumnChooser):
    """The chooser above the canvas. It follows the document, and hides where there is no choice."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.chosen.connect(self._switch)

    def _names(self) -> list[str]:
        return [c.name for c in self._document.scene.dataset.columns if c.name != UNNAMED]

    def show_scene(self, scene: Scene) -> None:
        names = self._names()
        has_choice = len(names) > 2 or self._document.shown.source.is_table
        self.setVisible(has_choice)
        if has_choice:
            label = None if scene.roles.label == UNNAMED else names.index(scene.roles.label)
            choice = Choice(tuple(map(names.index, scene.roles.inputs)), label)
            self.display(names, [scene.dataset[name].looks_numeric for name in names], choice)

    def _switch(self, choice: Choice) -> None:
        document = self._document
        before = document.scene
        roles = choice.roles(self._names())
        document.apply(Edit("Switch columns", lambda scene: edits.use_roles(scene, roles)))
        after = document.scene
        skipped_rows = len(after.dataset) - len(after.points)
        if skipped_rows and after.roles != before.roles:
            document.noted.emit(points_text(len(after.points), skipped_rows))

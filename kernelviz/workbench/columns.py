"""Choosing the inputs, the label and the target."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from kernelviz.drawing.intents import Edit
from kernelviz.files.sources import Source
from kernelviz.files.tables import Choice
from kernelviz.files.tables.inputs import Survey, survey_dataset
from kernelviz.maths.notation import counted
from kernelviz.scene import edits
from kernelviz.scene.columns import UNNAMED
from kernelviz.scene.limits import MAX_CELLS
from kernelviz.scene.scene import Scene
from kernelviz.workbench.document import Document
from kernelviz.workbench.input_list import Entry, InputList, Listing
from kernelviz.workbench.widgets import Combo, described, on, row

NO_LABEL = "(none: regression)"
LONGEST_NAME = 60  # characters shown
_FLAG_ADVICE = re.compile(r"; --\w+ [\w ]+\.$")  # the window has controls in place of flags


def points_text(count: int, skipped_rows: int) -> str:
    text = f"{counted(count, 'point')}."
    if skipped_rows:
        text += f" Skipped {counted(skipped_rows, 'row')} with a missing value."
    return text


def skipped_text(source: Source, classes: int = 0) -> str:
    """How much of a table became points, and what was left out or assumed."""
    text = points_text(len(source.scene.points), source.skipped_rows)
    if source.is_sample:
        text = f"A random sample of {text}"
    if classes:
        text += f" {counted(classes, 'class')}."
    if source.left_out:
        text += f" {source.left_out_text}"
    if source.dropped_columns:
        text += (
            f" Left out {counted(source.dropped_columns, 'unused column')}, "
            f"to stay within {MAX_CELLS:,} cells."
        )
    return " ".join([text, *map(_for_the_window, source.notes)])


def _for_the_window(note: str) -> str:
    return _FLAG_ADVICE.sub(".", note.replace("name it with --label", "choose it as the label"))


@dataclass(frozen=True)
class Offer:
    """The columns to choose from, and the present choice."""

    names: Sequence[str]
    is_numeric: Sequence[bool]
    choice: Choice
    is_regression: bool
    survey: Callable[[], Survey] = field(compare=False)  # reads every cell, so only when needed

    @property
    def target(self) -> int | None:
        return self.choice.inputs[-1] if self.is_regression else None

    @property
    def ticked(self) -> tuple[int, ...]:
        return self.choice.inputs[:-1] if self.is_regression else self.choice.inputs

    @property
    def is_pair(self) -> bool:
        return len(self.choice.inputs) == 2

    def listing(self) -> Listing:
        survey = self.survey()
        parts = {self.choice.label: "the label", self.target: "the target"}
        entries = [
            Entry(
                name[:LONGEST_NAME],
                self.is_numeric[index] and index not in parts,
                parts.get(index, survey.left_out.get(name, "")),
                survey.gaps[index],
            )
            for index, name in enumerate(self.names)
        ]
        predicted = [index for index in parts if index is not None]
        ticked = [index for index in dict.fromkeys(self.ticked) if index not in parts]
        return Listing(entries, ticked, predicted, fewest=1 if self.is_regression else 2)

    def with_ticks(self, ticks: Sequence[int]) -> Choice:
        target = () if self.target is None else (self.target,)
        return Choice((*ticks, *target), self.choice.label)

    def with_label(self, label: int | None) -> Choice:
        """With no label, one that was numbers is the likeliest target."""
        old = self.choice.label
        if self.is_pair or label == old:
            return Choice(self.choice.inputs, label)
        if label is None:
            target = (old,) if old is not None and self.is_numeric[old] else ()
            return Choice((*self.choice.inputs, *target), None)
        inputs = set(self.choice.inputs)
        if old is not None:
            left_out = self.survey().left_out
            usable = {index for index, name in enumerate(self.names) if name not in left_out}
            if usable - {old} <= inputs:  # all were ticked, and all stay so
                inputs |= usable
        return Choice(tuple(sorted(inputs - {label})), label)

    def with_target(self, target: int) -> Choice:
        """The target until now becomes an input."""
        return Choice((*sorted(set(self.choice.inputs) - {target}), target), self.choice.label)


class ColumnChooser(QWidget):
    """Two inputs are chosen as x and y. Any number are ticked in the list behind a button."""

    chosen = Signal(object)  # a Choice

    def __init__(self) -> None:
        super().__init__()
        self._offer: Offer | None = None
        self._numeric: list[int] = []  # the columns in the combo boxes, but for the label's
        self.x_axis = Combo("Column for x")
        self.y_axis = Combo("Column for y")
        self.label = Combo("Column for label")
        self.target = Combo("Column for target")
        self.inputs = QPushButton(autoDefault=False)
        described(self.inputs, "Inputs", "Tick the columns that the model is fitted to")
        self.list = InputList(self)
        self._axes = row("x", self.x_axis, "y", self.y_axis)
        self._target = row("target", self.target)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for part in (self.inputs, self._axes, row("label", self.label), self._target):
            layout.addWidget(part)
        layout.addStretch()
        on(self.inputs.clicked, lambda: self.list.open_under(self.inputs, self.offer.listing()))
        self.list.ticked.connect(lambda ticks: self.chosen.emit(self.offer.with_ticks(ticks)))
        on(self.x_axis.activated, self._choose_axes)
        on(self.y_axis.activated, self._choose_axes)
        self.label.activated.connect(self._choose_label)
        self.target.activated.connect(self._choose_target)

    @property
    def offer(self) -> Offer:
        assert self._offer is not None
        return self._offer

    def display(self, offer: Offer) -> None:
        is_same = offer == self._offer
        self._offer = offer
        if not is_same:
            self._fill()

    def _fill(self) -> None:
        offer = self.offer
        inputs = offer.choice.inputs
        label = offer.choice.label
        numeric = {index for index, is_numeric in enumerate(offer.is_numeric) if is_numeric}
        self._numeric = sorted(numeric.union(inputs))
        if not offer.is_pair and label in self._numeric:
            self._numeric.remove(label)
        names = [name[:LONGEST_NAME] for name in offer.names]
        numeric_names = [names[index] for index in self._numeric]
        self.label.display([NO_LABEL, *names], 0 if label is None else label + 1)
        if offer.is_pair:
            self.x_axis.display(numeric_names, self._numeric.index(inputs[0]))
            self.y_axis.display(numeric_names, self._numeric.index(inputs[1]))
        elif offer.is_regression:
            self.target.display(numeric_names, self._numeric.index(inputs[-1]))
        self._axes.setVisible(offer.is_pair)
        self._target.setVisible(offer.is_regression and not offer.is_pair)
        on_offer = len(set(self._numeric) - {label, offer.target})
        self.inputs.setText(f"{len(offer.ticked):,} of {counted(on_offer, 'input')}…")
        self.inputs.setVisible(not offer.is_pair or on_offer > len(offer.ticked))

    def _choose_axes(self) -> None:
        axes = (self._numeric[combo.currentIndex()] for combo in (self.x_axis, self.y_axis))
        self.chosen.emit(Choice(tuple(axes), self.offer.choice.label))

    def _choose_label(self, entry: int) -> None:
        self.chosen.emit(self.offer.with_label(entry - 1 if entry else None))

    def _choose_target(self, entry: int) -> None:
        self.chosen.emit(self.offer.with_target(self._numeric[entry]))


class SceneColumns(ColumnChooser):
    """The chooser above the canvas. It follows the document, and hides where there is no choice."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.chosen.connect(self._switch)

    def show_scene(self, scene: Scene) -> None:
        columns = scene.dataset.named_columns
        has_choice = len(columns) > 2 or self._document.shown.source.is_table
        self.setVisible(has_choice)
        if not has_choice:
            return
        roles = scene.roles
        places = {column.name: index for index, column in enumerate(columns)}
        inputs = tuple(places[name] for name in (*roles.regression_inputs, roles.target))
        offer = Offer(
            list(places),
            [column.looks_numeric for column in columns],
            Choice(inputs, None if roles.label == UNNAMED else places[roles.label]),
            scene.problem.is_regression,
            lambda: survey_dataset(scene.dataset),
        )
        self.display(offer)

    def _switch(self, choice: Choice) -> None:
        document = self._document
        before = document.scene
        roles = choice.roles(self.offer.names)
        document.apply(Edit("Switch columns", lambda scene: edits.use_roles(scene, roles)))
        self._fill()  # a refused choice would otherwise stay in its box
        after = document.scene
        skipped_rows = len(after.dataset) - len(after.points)
        if skipped_rows and after.roles != before.roles:
            document.noted.emit(points_text(len(after.points), skipped_rows))

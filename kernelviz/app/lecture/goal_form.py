"""A row for each condition of a step's goal."""

import math

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QToolButton, QVBoxLayout, QWidget

from kernelviz.analysis.goals import Condition, Goal
from kernelviz.analysis.measures import MEASURES, possible_names
from kernelviz.errors import InputError
from kernelviz.maths.parameters import number_text
from kernelviz.scene.knobs import knobs_of
from kernelviz.scene.scene import Scene
from kernelviz.workbench.number_text import read_number
from kernelviz.workbench.widgets import Combo, described, on, row

ANY = (-math.inf, math.inf)
BOX_LINES = 4  # the width of a box, in heights of a line of text


def _usual_condition(measure: str, scene: Scene) -> Condition:
    if names := possible_names(measure, scene):
        return Condition(measure, names[0])
    return Condition(measure, (0, 0) if measure.endswith("_errors") else ANY)


class GoalForm(QWidget):
    edited = Signal(object)  # the new Goal
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._goal: Goal = ()
        self._scene = Scene()
        self._rows: list[QWidget] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        add = QPushButton("Add a condition", autoDefault=False)
        described(add, "Add a condition", "The task is done when all of them hold")
        on(add.clicked, self._add)
        self._column.addWidget(row(add, None))

    def display(self, goal: Goal, scene: Scene) -> None:
        if goal == self._goal and scene is self._scene:
            return
        self._goal = goal
        self._scene = scene
        for old in self._rows:
            old.hide()
            old.deleteLater()
        self._rows = [self._row(index) for index in range(len(goal))]
        for index, new in enumerate(self._rows):
            self._column.insertWidget(index, new)

    def _offered(self, kept: str = "") -> dict[str, str]:
        """Titles by name, without the measures that other conditions have taken."""
        titles = {name: measure.title for name, measure in MEASURES.items()}
        titles |= {knob.key: knob.label for knob in knobs_of(self._scene)}
        if kept:
            titles.setdefault(kept, kept)
        taken = {condition.measure for condition in self._goal} - {kept}
        return {name: title for name, title in titles.items() if name not in taken}

    def _add(self) -> None:
        offered = self._offered()
        usual = "train_rmse" if self._scene.problem.is_regression else "train_errors"
        measure = usual if usual in offered else next(iter(offered))
        self.edited.emit((*self._goal, _usual_condition(measure, self._scene)))

    def _put(self, index: int, *conditions: Condition) -> None:
        self.edited.emit((*self._goal[:index], *conditions, *self._goal[index + 1 :]))

    def _row(self, index: int) -> QWidget:
        condition = self._goal[index]
        offered = self._offered(condition.measure)
        names = list(offered)
        measure = Combo(f"Measure {index + 1}")
        measure.display(list(offered.values()), names.index(condition.measure))
        measure.activated.connect(
            lambda i: self._put(index, _usual_condition(names[i], self._scene))
        )
        remove = QToolButton(autoRaise=True)
        remove.setText("✕")
        described(remove, f"Remove condition {index + 1}")
        on(remove.clicked, lambda: self._put(index))
        if isinstance(condition.wanted, str):
            return row(measure, "is", self._name_menu(index, condition), None, remove)
        least, most = (self._bound_box(index, side) for side in (0, 1))
        return row(measure, "from", least, "to", most, None, remove)

    def _name_menu(self, index: int, condition: Condition) -> Combo:
        names = list(
            dict.fromkeys([*possible_names(condition.measure, self._scene), str(condition.wanted)])
        )
        menu = Combo(f"Name {index + 1}")
        menu.display(names, names.index(str(condition.wanted)))
        menu.activated.connect(lambda i: self._put(index, Condition(condition.measure, names[i])))
        return menu

    def _bound_box(self, index: int, side: int) -> QLineEdit:
        """An empty box sets no bound."""

        def bounds() -> list[float]:
            wanted = self._goal[index].wanted
            return list(ANY if isinstance(wanted, str) else wanted)

        def enter() -> None:
            if not box.isModified():
                return
            box.setModified(False)
            wanted = bounds()
            try:
                wanted[side] = read_number(box.text()) if box.text().strip() else ANY[side]
            except InputError as error:
                self.refused.emit(str(error))
                return
            condition = Condition(self._goal[index].measure, (wanted[0], wanted[1]))
            # Its rows stay as they are, so that Tab goes on to the next box.
            self._goal = (*self._goal[:index], condition, *self._goal[index + 1 :])
            self.edited.emit(self._goal)

        bound = bounds()[side]
        box = QLineEdit(number_text(bound) if math.isfinite(bound) else "")
        described(box, f"{('Least', 'Most')[side]} {index + 1}")
        box.setPlaceholderText("any")
        box.setFixedWidth(BOX_LINES * self.fontMetrics().height())
        box.editingFinished.connect(enter)
        return box

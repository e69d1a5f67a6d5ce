"""A slider and a number box, or a check box, for every parameter of the kernel and the method."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QVBoxLayout, QWidget

from kernelviz.drawing.intents import Edit
from kernelviz.scene import edits
from kernelviz.scene.knobs import Knob, knobs_of, length_column, switches
from kernelviz.scene.scene import Scene
from kernelviz.workbench.document import Document
from kernelviz.workbench.widgets import STEPS, NumberBox, Slider, described, plain_label


def _parameters(scene: Scene) -> tuple[Knob, ...]:
    return knobs_of(scene) + switches(scene.setting)


def _unit_title(scene: Scene) -> str | None:
    """The column in whose units a length gets a second box, if it gets one."""
    name = length_column(scene)
    return scene.dataset[name].title if name and scene.scaling.standard else None


class KnobGrid(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shape: object = None
        self._followers: list[Callable[[Scene], None]] = []
        self._column = QVBoxLayout(self)
        self._rows = QWidget()
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addWidget(self._rows)

    def display(self, scene: Scene) -> None:
        shape = _parameters(scene), _unit_title(scene)
        if shape != self._shape:
            self._shape = shape
            self._rebuild(scene)
        for follow in self._followers:
            follow(scene)

    def _rebuild(self, scene: Scene) -> None:
        old = self._rows
        self._rows = QWidget()
        self._followers = []
        grid = QGridLayout(self._rows)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        is_combined = len([*scene.kernel.parts()]) > 1
        for knob in knobs_of(scene):
            owner = knob.owner.split("_")[0] if is_combined and knob.owner != "constant" else ""
            self._add_knob(grid, knob, f"{knob.symbol} {owner}".strip())
            if knob.spec.is_length and (title := _unit_title(scene)) is not None:
                self._add_in_file_units(grid, knob, title)
        for switch in switches(scene.setting):
            self._add_switch(grid, switch)
        self._column.replaceWidget(old, self._rows)
        old.hide()
        old.setParent(None)
        old.deleteLater()

    def _turn(self, knob: Knob, value: float, gesture: object = None) -> None:
        def change(scene: Scene) -> Scene:
            is_there = knob in _parameters(scene)  # a box can lose the focus as it is removed
            return edits.use(scene, knob.turned(scene.setting, value)) if is_there else scene

        label = knob.symbol if knob.spec.is_switch else f"Set {knob.symbol}"
        self._document.apply(Edit(label, change, gesture))

    def _box(self, knob: Knob, name: str, unit: Callable[[Scene], float]) -> NumberBox:
        box = NumberBox(name, knob.spec.effect, digits=5)
        box.refused.connect(self._document.refused)
        box.entered.connect(lambda value: self._turn(knob, value / unit(self._document.scene)))
        self._followers.append(lambda scene: box.display(knob.value(scene.setting) * unit(scene)))
        return box

    def _add_knob(self, grid: QGridLayout, knob: Knob, text: str) -> None:
        spec = knob.spec
        name = f"{knob.owner} {knob.name}"
        line = grid.rowCount()
        steps = round(spec.usual[1] - spec.usual[0]) if spec.choices else STEPS
        slider = Slider(name, spec.effect, steps)
        box = self._box(knob, name, lambda scene: 1)
        slider.slid.connect(lambda fraction, gesture: self._turn(knob, spec.at(fraction), gesture))
        box.stepped.connect(
            lambda step: slider.setValue(slider.value() + step * slider.singleStep())
        )
        self._followers.append(
            lambda scene: slider.display(spec.fraction(knob.value(scene.setting)))
        )
        label = plain_label(text)
        label.setToolTip(f"{knob.name}: {spec.effect}")
        for column, widget in enumerate((label, slider, box)):
            grid.addWidget(widget, line, column)

    def _add_switch(self, grid: QGridLayout, switch: Knob) -> None:
        box = QCheckBox(switch.symbol)
        described(box, switch.symbol, switch.spec.effect)
        box.clicked.connect(lambda is_on: self._turn(switch, int(is_on)))
        self._followers.append(lambda scene: box.setChecked(bool(switch.value(scene.setting))))
        grid.addWidget(box, grid.rowCount(), 0, 1, 3)

    def _add_in_file_units(self, grid: QGridLayout, knob: Knob, column: str) -> None:
        line = grid.rowCount()
        label = plain_label()
        room = 10 * self.fontMetrics().height()
        words = f"   in units of {column}"
        label.setText(self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, room))
        label.setForegroundRole(label.palette().ColorRole.PlaceholderText)
        name = f"{knob.owner} {knob.name} in the file's units"
        grid.addWidget(label, line, 0, 1, 2)
        grid.addWidget(self._box(knob, name, lambda scene: scene.axis_scales[0].spread), line, 2)

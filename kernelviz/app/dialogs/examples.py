"""An example at another size or noise."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from kernelviz.app.dialogs.base import Dialog
from kernelviz.scene.examples import EXAMPLES
from kernelviz.scene.limits import MAX_POINTS
from kernelviz.workbench.widgets import Combo, on


class ExampleDialog(Dialog):
    chosen = Signal(str, int, float)

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, "Example")
        self.example = Combo("Example")
        self.example.display(
            [example.title for example in EXAMPLES.values()], [*EXAMPLES].index(name)
        )
        self.count = QSpinBox(minimum=2, maximum=MAX_POINTS)
        self.count.setStepType(QSpinBox.StepType.AdaptiveDecimalStepType)
        self.noise = QDoubleSpinBox(maximum=5, singleStep=0.05)
        for box in (self.count, self.noise):
            box.setKeyboardTracking(False)
        self.count.setValue(EXAMPLES[name].size)
        self.noise.setValue(EXAMPLES[name].noise)
        form = QFormLayout(settings := QWidget())
        for label, widget in (
            ("Example", self.example),
            ("Points", self.count),
            ("Noise", self.noise),
        ):
            form.addRow(label, widget)
        self.stack(settings)
        on(self.example.activated, self._take_usual_noise)
        on(self.count.valueChanged, self._announce)
        on(self.noise.valueChanged, self._announce)

    def _take_usual_noise(self) -> None:
        self.noise.setValue([*EXAMPLES.values()][self.example.currentIndex()].noise)
        self._announce()

    def _announce(self) -> None:
        self.chosen.emit(
            [*EXAMPLES][self.example.currentIndex()], self.count.value(), self.noise.value()
        )

"""The export dialog's rows for motion, and for axes and marks."""

from collections.abc import Callable
from typing import Any, cast

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QLineEdit, QSpinBox

from kernelviz.drawing.style import MARKER_SIZES
from kernelviz.errors import InputError
from kernelviz.exports.dials import Dial, dials
from kernelviz.exports.sweep import FRAMES, USUAL_FRAMES
from kernelviz.files.render_options import RenderOptions
from kernelviz.files.sources import Source
from kernelviz.maths.parameters import END, number_text
from kernelviz.workbench.number_text import read_number
from kernelviz.workbench.widgets import Combo, described, on, row

LONGEST_NAME = 24  # characters shown
EVERY_STEP = "Every step of the lesson"
SWITCHES = {
    "rings": "The rings around misclassified points",
    "shading": "The regions' colour, or a curve's bands",
    "grid": "The grid",
    "legend": "The legend",
}


def spin(name: str, bounds: tuple[int, int], step: int = 20) -> QSpinBox:
    box = QSpinBox(minimum=bounds[0], maximum=bounds[1], singleStep=step)
    box.setAccessibleName(name)
    return box


def text_box(name: str, if_empty: str, changed: Callable[[], object]) -> QLineEdit:
    box = QLineEdit(placeholderText=if_empty)
    box.setAccessibleName(name)
    on(box.textChanged, changed)
    return box


class MotionFields:
    def __init__(self, form: QFormLayout, source: Source, changed: Callable[[], object]) -> None:
        self._form = form
        self._dials = dials(source.scene)
        self.choice = Combo("Motion", "What changes from frame to frame")
        titles = [f"Sweep {dial.title[:LONGEST_NAME]}" for dial in self._dials]
        self.choice.display(["None", *titles, *([EVERY_STEP] if source.lesson else [])], 0)
        self.start = text_box("Sweep from", "", changed)
        self.end = text_box("Sweep to", "", changed)
        self.frames = spin("Frames", FRAMES, step=10)
        self.frames.setValue(USUAL_FRAMES)
        self.solutions = QCheckBox("Show the solutions")
        self.solutions.setToolTip("Each task is done, and its answer is on the card")
        self._ends = row(self.start, "to", self.end)
        form.addRow("Motion", self.choice)
        form.addRow("From", self._ends)
        form.addRow("Frames", self.frames)
        form.addRow("", self.solutions)
        on(self.frames.valueChanged, changed)
        on(self.solutions.toggled, changed)
        on(self.choice.currentIndexChanged, self._follow_choice)
        self._follow_choice()

    @property
    def dial(self) -> Dial | None:
        return [None, *self._dials, None][self.choice.currentIndex()]

    @property
    def is_lesson(self) -> bool:
        return self.choice.currentText() == EVERY_STEP

    def choose_for(self, panel: str) -> None:
        """What this panel alone can show, or else the first that any can."""
        panels = [dial.panel for dial in self._dials]
        self.choice.setCurrentIndex(1 + (panels.index(panel) if panel in panels else 0))

    def _follow_choice(self) -> None:
        dial = self.dial
        for widget in (self._ends, self.frames):
            self._form.setRowVisible(widget, dial is not None)
        self._form.setRowVisible(self.solutions, self.is_lesson)
        if dial:
            for box, value in zip((self.start, self.end), dial.usual_ends, strict=True):
                box.setPlaceholderText("the end" if value == END else number_text(value))
                box.setText("" if value == END else number_text(value))

    def options(self) -> RenderOptions:
        if self.is_lesson:
            return {"step": "all", "panel": "lesson", "solutions": self.solutions.isChecked()}
        if (dial := self.dial) is None:
            return {}
        start, end = (
            read_number(box.text()) if box.text().strip() else usual
            for box, usual in zip((self.start, self.end), dial.usual_ends, strict=True)
        )
        return {"sweep": f"{dial.names[0]}={start}:{end}", "frames": self.frames.value()}


class StyleFields:
    def __init__(self, form: QFormLayout, changed: Callable[[], object]) -> None:
        self._form = form
        self._styled: frozenset[str] = frozenset()
        self.limits = {
            f"{axis}lim": (
                text_box(f"{axis} from", "auto", changed),
                text_box(f"{axis} to", "auto", changed),
            )
            for axis in "xy"
        }
        self.labels = {f"{axis}label": text_box(f"{axis} title", "auto", changed) for axis in "xy"}
        least, most = MARKER_SIZES
        self.marker_size = QDoubleSpinBox(
            minimum=least, maximum=most, value=1, singleStep=0.1, decimals=1, prefix="× "
        )
        described(self.marker_size, "Marker size")
        on(self.marker_size.valueChanged, changed)
        self.switches = {name: QCheckBox(name.capitalize()) for name in SWITCHES}
        for name, box in self.switches.items():
            box.setChecked(True)
            box.setToolTip(SWITCHES[name])
            on(box.toggled, changed)
        self._rows = {name: row(low, "to", high) for name, (low, high) in self.limits.items()}
        self._rows |= {**self.labels, "marker_size": self.marker_size}
        titles = ("x from", "y from", "x title", "y title", "Markers")
        for title, widget in zip(titles, self._rows.values(), strict=True):
            form.addRow(title, widget)
        form.addRow(row(*self.switches.values(), None))

    def offer(self, styled: frozenset[str]) -> None:
        self._styled = styled
        for name, widget in self._rows.items():
            self._form.setRowVisible(widget, name in styled)
        for name, box in self.switches.items():
            box.setVisible(name in styled)

    def options(self) -> RenderOptions:
        chosen: dict[str, Any] = {name: box.isChecked() for name, box in self.switches.items()}
        chosen |= {name: box.text().strip() for name, box in self.labels.items() if box.text()}
        chosen["marker_size"] = self.marker_size.value()
        for name in self._styled & self.limits.keys():
            typed = [box.text() for box in self.limits[name] if box.text().strip()]
            if len(typed) == 1:
                raise InputError(f"Give both {name[0]} limits, or neither.")
            if typed:
                chosen[name] = tuple(typed)
        return cast(RenderOptions, {name: chosen[name] for name in self._styled & chosen.keys()})

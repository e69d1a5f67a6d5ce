"""The boxes for one step: its caption, its controls and its task."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QMenu, QPlainTextEdit, QPushButton, QWidget

from kernelviz.app.lecture.goal_form import GoalForm
from kernelviz.files.lessons import Step
from kernelviz.files.lessons.reading import LONGEST_TEXT
from kernelviz.files.lessons.vocabulary import CONTROLS, SWITCHES
from kernelviz.scene.knobs import knobs_of
from kernelviz.scene.scene import Scene
from kernelviz.workbench.widgets import described, on, row

LINES = {
    "title": "A heading",
    "task": "What to do, if anything",
    "hint": "Shown on request",
    "success": "Shown once the goal is met",
}
# Each with its tip and its height in lines.
PARAGRAPHS = {
    "text": ("Prose, with maths such as $\\gamma$ and live numbers such as {train_errors}", 5),
    "formulas": ("One to a line, such as $\\gamma$ = {gamma}", 2),
}


def _lines_of(text: str) -> tuple[str, ...]:
    lines = (" ".join(line.split()) for line in text[:LONGEST_TEXT].splitlines())
    return tuple(filter(None, lines))


class StepForm(QWidget):
    edited = Signal(str, object)  # a field of the Step, and its new value

    def __init__(self, solution: QWidget) -> None:
        super().__init__()
        self._step = Step()
        self._scene = Scene()
        self._lines = {name: self._line(name, tip) for name, tip in LINES.items()}
        self._paragraphs = {name: self._paragraph(name, *look) for name, look in PARAGRAPHS.items()}
        self.goal = GoalForm()
        self.goal.edited.connect(partial(self.edited.emit, "goal"))
        self._controls = QPushButton(autoDefault=False)
        described(self._controls, "Controls", "Those that the step shows under its text")
        self.controls_menu = QMenu(self)
        self._controls.setMenu(self.controls_menu)
        self.controls_menu.aboutToShow.connect(self._list_controls)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        boxes: dict[str, QWidget] = {**self._lines, **self._paragraphs}
        boxes |= {"controls": row(self._controls, None), "goal": self.goal, "solution": solution}
        order = "title text formulas controls task goal hint success solution"
        for name in order.split():
            form.addRow(name.capitalize(), boxes[name])
        self.setFocusProxy(self._lines["title"])

    def _line(self, name: str, tip: str) -> QLineEdit:
        box = QLineEdit(placeholderText=tip, maxLength=LONGEST_TEXT)
        described(box, name.capitalize(), tip)
        box.textEdited.connect(lambda text: self.edited.emit(name, " ".join(text.split())))
        return box

    def _paragraph(self, name: str, tip: str, lines: int) -> QPlainTextEdit:
        box = QPlainTextEdit(placeholderText=tip, tabChangesFocus=True)
        described(box, name.capitalize(), tip)
        box.setMinimumHeight((lines + 1) * self.fontMetrics().height())
        box.setMaximumHeight((2 * lines) * self.fontMetrics().height())

        def typed() -> None:
            if (lines := _lines_of(box.toPlainText())) != self._shown_lines(name):
                self.edited.emit(name, "\n".join(lines) if name == "text" else lines)

        box.textChanged.connect(typed)
        return box

    def _shown_lines(self, name: str) -> tuple[str, ...]:
        return tuple(self._step.text.splitlines()) if name == "text" else self._step.formulas

    def display(self, step: Step, scene: Scene) -> None:
        """A box that already says the same is left alone, so that its cursor stays."""
        self._step = step
        self._scene = scene
        for name, line in self._lines.items():
            if " ".join(line.text().split()) != getattr(step, name):
                line.setText(getattr(step, name))
                line.setCursorPosition(0)
        for name, box in self._paragraphs.items():
            if _lines_of(box.toPlainText()) != self._shown_lines(name):
                box.setPlainText("\n".join(self._shown_lines(name)))
        self._controls.setText(", ".join(step.controls).replace("&", "&&") or "None")
        self.goal.display(step.goal, scene)

    def _list_controls(self) -> None:
        self.controls_menu.clear()
        sliders = [knob.key for knob in knobs_of(self._scene)]
        others = [name for name in self._step.controls if name not in SWITCHES]
        switches = QMenu("Switches", self.controls_menu)
        for name in dict.fromkeys([*sliders, *CONTROLS, *others, *SWITCHES]):
            action = (switches if name in SWITCHES else self.controls_menu).addAction(name)
            action.setCheckable(True)
            action.setChecked(name in self._step.controls)
            on(action.triggered, partial(self._toggle_control, name))
        self.controls_menu.addMenu(switches)

    def _toggle_control(self, name: str) -> None:
        controls = self._step.controls
        others = tuple(other for other in controls if other != name)
        self.edited.emit("controls", others if name in controls else (*controls, name))

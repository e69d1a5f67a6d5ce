"""The window in which a lecture's steps are ordered, captioned and given goals."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from kernelviz.analysis.request import Notice
from kernelviz.app.lecture.checking import StepCheck
from kernelviz.app.lecture.draft import Draft
from kernelviz.app.lecture.step_form import StepForm
from kernelviz.files.lessons import Step
from kernelviz.files.lessons.reading import LONGEST_TEXT
from kernelviz.panels.model.kernel_text import RED
from kernelviz.scene.scene import Scene
from kernelviz.workbench.scheduler import Scheduler, Task
from kernelviz.workbench.widgets import described, on, plain_label, row

LIST_LINES = 13  # the width of the list, in heights of a line of text
FOOT = 50  # pixels, for its title bar and the main window's status bar
EMPTY = "Set up a view in the main window, then press “Add this view”."


def _name(step: Step) -> str:
    return step.title or step.text.partition("\n")[0] or step.task or " and ".join(step.panels)


class LectureDialog(QDialog):
    asked = Signal(str)  # the name of a button that needs the main window

    def __init__(self, parent: QWidget, draft: Draft, scheduler: Scheduler) -> None:
        super().__init__(parent)
        self._draft = draft
        self._checking = Task(scheduler)
        self._scene_of: tuple[object, Scene] = None, Scene()  # a setup, and the scene that it makes
        self.buttons: dict[str, QPushButton] = {}
        self._title = QLineEdit(maxLength=LONGEST_TEXT)
        described(self._title, "Lecture title")
        self._title.textEdited.connect(lambda text: draft.change("title", title=text.strip()))
        self.steps = QListWidget()
        described(self.steps, "Steps")
        self.steps.setFixedWidth(LIST_LINES * self.fontMetrics().height())
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        on(self.steps.currentRowChanged, self._show_step)
        on(self.steps.itemDoubleClicked, partial(self.asked.emit, "Show"))
        self.form = StepForm(
            row(
                self._button("Use this view", "The main window's view is what “Show me” plays"),
                self._button("Remove", "Offer no “Show me”", lambda: self._edit("solution", {})),
                None,
            )
        )
        self.form.edited.connect(self._edit)
        self.remark = plain_label(wrap=True)
        self.form.goal.refused.connect(lambda text: self.remark_on(Notice(text)))
        self._lay_out()
        draft.changed.connect(self._show_steps)
        self._show_steps()
        # In the corner, where it leaves most of the canvas and all of the model's sliders in sight.
        height = self.sizeHint().height() + FOOT
        self.move(parent.mapToGlobal(QPoint(0, max(0, parent.height() - height))))

    def hideEvent(self, event: QHideEvent) -> None:
        self.move(self.pos())  # or it would come back lower by the height of its title bar

    def _button(self, name: str, tip: str, do: Callable[[], object] | None = None) -> QPushButton:
        button = self.buttons[name] = QPushButton(name, autoDefault=False)
        described(button, name, tip)
        on(button.clicked, do or partial(self.asked.emit, name))
        return button

    def _lay_out(self) -> None:
        draft = self._draft
        left = QVBoxLayout()
        left.addWidget(self.steps, 1)
        left.addWidget(self._button("Add this view", "The main window's, as the last step"))
        left.addWidget(
            row(
                self._button("Up", "Move the step earlier", partial(self._move, -1)),
                self._button("Down", "Move the step later", partial(self._move, 1)),
            )
        )
        left.addWidget(
            row(
                self._button("Delete", "Delete the step", self._delete),
                self._button("Undo", "Undo the last change to the lecture", draft.undo),
            )
        )
        right = QVBoxLayout()
        right.addWidget(
            row(
                self._button("Show", "Put this step on the stage, as a student sees it"),
                self._button("Replace its view", "With the one in the main window now"),
                None,
            )
        )
        right.addWidget(self.form)
        right.addWidget(self.remark)
        right.addStretch()
        both = QHBoxLayout()
        both.addLayout(left)
        both.addLayout(right, 1)
        whole = QVBoxLayout(self)
        whole.addWidget(row("Lecture", self._title))
        whole.addLayout(both)
        whole.addWidget(
            row(
                self._button("Present", "Full screen, from the first step"),
                self._button("Export…", "A handout with every step, as PDF or HTML"),
                None,
                self._button("Save", "As a lesson file", draft.save),
                self._button("Save as…", "Under another name", lambda: draft.save(ask=True)),
                self._button("Close", "The lecture stays, to be edited further", self.hide),
            )
        )
        self.buttons["Save"].setShortcut(QKeySequence.StandardKey.Save)
        self.buttons["Present"].setShortcut("F5")
        self.resize(46 * self.fontMetrics().height(), 0)

    @property
    def index(self) -> int:
        return self.steps.currentRow()

    def caption(self, index: int) -> None:
        """Get ready for this step's title to be typed."""
        self.steps.setCurrentRow(index)
        self.form.setFocus()

    def _edit(self, field: str, value: object) -> None:
        gesture = (self.index, field) if isinstance(value, str) or field == "formulas" else None
        self._draft.change_step(self.index, gesture, **{field: value})

    def _move(self, by: int) -> None:
        steps = list(self._draft.lesson.steps)
        to = self.index + by
        steps.insert(to, steps.pop(self.index))
        self._draft.change(steps=tuple(steps))
        self.steps.setCurrentRow(to)

    def _delete(self) -> None:
        steps = self._draft.lesson.steps
        self._draft.change(steps=steps[: self.index] + steps[self.index + 1 :])

    def _show_steps(self) -> None:
        lesson = self._draft.lesson
        title = lesson.path.name if lesson.path else "Lecture"
        self.setWindowTitle(f"{title} (not saved)" if self._draft.is_modified else title)
        if self._title.text().strip() != lesson.title:
            self._title.setText(lesson.title)
        index = min(max(self.index, 0), len(lesson.steps) - 1)
        self.steps.blockSignals(True)
        self.steps.clear()
        self.steps.addItems([f"{n}. {_name(step)}" for n, step in enumerate(lesson.steps, 1)])
        self.steps.setCurrentRow(index)
        self.steps.blockSignals(False)
        self._show_step()

    def _show_step(self) -> None:
        steps = self._draft.lesson.steps
        step = steps[self.index] if steps else None
        always = ("Add this view", "Close")
        for name, button in self.buttons.items():
            button.setEnabled(step is not None or name in always)
        self.buttons["Undo"].setEnabled(self._draft.can_undo)
        self.buttons["Up"].setEnabled(self.index > 0)
        self.buttons["Down"].setEnabled(0 <= self.index < len(steps) - 1)
        self.buttons["Remove"].setEnabled(bool(step and step.solution))
        self.form.setEnabled(step is not None)
        if step is None:
            self._checking.cancel()
            self.form.display(Step(), self._scene_of[1])
            self.remark_on(EMPTY)
            return
        if step.setup is not self._scene_of[0]:
            self._scene_of = step.setup, step.scene()
        self.form.display(step, self._scene_of[1])
        self._checking.submit(StepCheck(step), self.remark_on)

    def remark_on(self, remark: str | Notice) -> None:
        is_slip = isinstance(remark, Notice)
        self.remark.setStyleSheet(f"color: {RED}" if is_slip else "")
        self.remark.setText(remark.text if isinstance(remark, Notice) else remark)

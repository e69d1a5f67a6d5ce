"""A lesson step's words: what to see, its formula, and the task."""

from PySide6.QtCore import QRectF

from kernelviz.drawing.figure import Figure
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.sheet import Sheet, draw_sheet
from kernelviz.files.lessons import Step
from kernelviz.scene.scene import Scene

INVITATION = "Choose a lesson. Your own scene is kept, and comes back when you leave."


class LessonFigure(Figure):
    name = "lesson"
    title = "Lesson"

    step: Step | None = None
    is_done = False

    def tell(self, step: Step | None, is_done: bool) -> None:
        self.step = step
        self.is_done = is_done
        spoken = f"{step.text} {step.success if is_done else step.task}" if step else INVITATION
        self.setAccessibleDescription(spoken)

    def shown_of(self, scene: Scene) -> object:
        return self.step, self.is_done

    def draw(self, ink: Ink, rect: QRectF) -> None:
        if (step := self.step) is None:
            self.say(ink, rect, INVITATION)
            return

        def text(sheet: Sheet) -> None:
            sheet.text(step.text, size=1.05)

        def formula(sheet: Sheet) -> None:
            sheet.gap(0.5)
            sheet.formula(step.formula, size=1.15)

        def task(sheet: Sheet) -> None:
            shade = self.theme.good if self.is_done else self.theme.first
            sheet.text(f"{'✓' if self.is_done else '▸'} {step.task}", shade, bold=True, size=1.05)
            if self.is_done:
                sheet.text(step.success, size=1.05)

        is_strip = rect.width() > 3 * rect.height()
        for write, start, end in ((text, 0, 0.42), (formula, 0.44, 0.68), (task, 0.7, 1)):
            if is_strip:
                part = rect.adjusted(start * rect.width(), 0, (end - 1) * rect.width(), 0)
            else:
                part = rect.adjusted(0, start * rect.height(), 0, (end - 1) * rect.height())
            draw_sheet(ink, part, write, least=150, most=1)

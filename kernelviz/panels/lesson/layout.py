"""Where the parts of a step go: down a card at the side, or across a strip."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from PySide6.QtCore import QRectF, QSizeF

from kernelviz.analysis.prose import Number, Piece, Words
from kernelviz.drawing import prose
from kernelviz.drawing.prose import Atom, Setter
from kernelviz.drawing.theme import TEXT_PIXELS
from kernelviz.files.lessons import Step

Role = Literal["title", "text", "formula", "task", "hint", "success"]

LARGEST_TEXT = 18  # pixels, at the theme's usual scale
SMALLEST_TEXT = 9
GROWTH: dict[Role, float] = {"title": 1.22, "formula": 1.06}
STRIP_SHAPE = 3  # a card this many times as wide as it is tall is a strip
STRIP_SHARES = (0.5, 0.27, 0.3)  # of the width, for the text, the formulas and the task
METER_LINES = 0.75  # the room for the meter, in lines of text


class Block(NamedTuple):
    role: Role
    pieces: tuple[Piece, ...]
    rect: QRectF

    def set_in_lines(self, setter: Setter) -> tuple[Setter, list[list[Atom]]]:
        size = setter.size * GROWTH.get(self.role, 1)
        setter = replace(setter, size=size, bold=self.role in ("title", "task"))
        if self.role != "formula":
            return setter, setter.lines(self.pieces, self.rect.width())
        setter = setter.shrunk_to(self.pieces, self.rect.width())
        return setter, [line for line in [list(setter.atoms(self.pieces))] if line]


@dataclass
class Layout:
    setter: Setter
    has_meter: bool
    blocks: list[Block] = field(default_factory=list)
    task_box: QRectF = field(default_factory=QRectF)
    meter: QRectF = field(default_factory=QRectF)
    controls: QRectF = field(default_factory=QRectF)
    bottom: float = 0

    @property
    def line(self) -> float:
        return TEXT_PIXELS * self.setter.size

    def add(self, role: Role, pieces: tuple[Piece, ...], column: QRectF, top: float) -> float:
        """Returns the height at which the next block may start."""
        block = Block(role, pieces, QRectF(column.left(), top, column.width(), 0))
        block.rect.setHeight(sum(map(prose.height, block.set_in_lines(self.setter)[1])))
        if not pieces:
            return top
        self.blocks.append(block)
        self.bottom = max(self.bottom, block.rect.bottom())
        return block.rect.bottom() + 0.55 * self.line

    def add_text(self, step: Step, column: QRectF, top: float, is_tight: bool) -> float:
        top = self.add("title", (Words(step.title),) if step.title else (), column, top)
        if is_tight and step.title:
            top -= 0.5 * self.line
        for paragraph in [step.text.replace("\n", " ")] if is_tight else step.text.splitlines():
            top = self.add("text", step.pieces(paragraph), column, top)
        return top

    def add_formulas(self, step: Step, column: QRectF, top: float) -> float:
        for formula in step.formulas:
            top = self.add("formula", step.pieces(formula), column, top)
        return top

    def add_task(self, step: Step, column: QRectF, top: float, controls: float) -> float:
        """A box around the task, its meter and `controls` pixels of controls."""
        pad = 0.6 * self.line
        inner = column.adjusted(pad, 0, -pad, 0)
        y = self.add("task", step.pieces(step.task), inner, top + pad)
        if step.goal and self.has_meter:
            self.meter = QRectF(inner.left(), y - 0.1 * self.line, inner.width(), 0.4 * self.line)
            y += METER_LINES * self.line
        self.controls = QRectF(inner.left(), y, inner.width(), controls)
        y += controls + pad if controls else 0.1 * self.line
        if step.task:
            self.task_box = QRectF(column.left(), top, column.width(), y - top)
        self.bottom = max(self.bottom, y if step.task or controls else 0)
        return y + 0.6 * self.line


def _stand_in(number: Number) -> str:
    """As wide as most numbers get, so that the layout holds still while they change."""
    return "0" * (3 + (2 if number.decimals is None else number.decimals))


def lay_out(
    step: Step,
    svgs: Mapping[str, str],
    rect: QRectF,
    scale: float,
    controls: QSizeF,
    has_meter: bool,
) -> Layout:
    """At the largest size of text that fits."""
    arrange = _across if is_strip(rect) else _down
    for pixels in range(round(LARGEST_TEXT * scale), SMALLEST_TEXT - 1, -1):
        layout = Layout(Setter(svgs, _stand_in, (pixels + 0.01) / TEXT_PIXELS), has_meter)
        arrange(layout, step, rect, controls)
        if layout.bottom <= rect.bottom():
            break
    return layout


def is_strip(rect: QRectF) -> bool:
    return rect.width() > STRIP_SHAPE * rect.height()


def _down(layout: Layout, step: Step, rect: QRectF, controls: QSizeF) -> None:
    top = layout.add_text(step, rect, rect.top(), is_tight=False)
    top = layout.add_formulas(step, rect, top)
    top = layout.add_task(step, rect, top + 0.3 * layout.line, controls.height())
    layout.add("hint", step.pieces(step.hint), rect, top)
    layout.add("success", step.pieces(step.success), rect, top)


def _across(layout: Layout, step: Step, rect: QRectF, controls: QSizeF) -> None:
    gap = 1.2 * layout.line
    present = (bool(step.title or step.text), bool(step.formulas), bool(step.task))
    shares = [share * is_there for share, is_there in zip(STRIP_SHARES, present, strict=True)]
    left = rect.left()
    columns = []
    for share in shares:
        width = (rect.width() - controls.width()) * share / (sum(shares) or 1)
        columns.append(QRectF(left, rect.top(), width - gap, rect.height()))
        left += width
    text, formulas, task = columns
    layout.add_text(step, text, rect.top(), is_tight=True)
    layout.add_formulas(step, formulas, rect.top())
    layout.add_task(step, task, rect.top(), 0)
    layout.controls = QRectF(left, rect.top(), controls.width(), rect.height())
    if not any(present):
        layout.controls.moveCenter(rect.center())

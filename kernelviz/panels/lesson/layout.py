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

Role = Literal["title", "text", "formula", "task", "hint", "success", "your turn", "aside"]
Stack = list[tuple[tuple[Piece, ...], QSizeF]]  # formulas, each with the room that it takes

LARGEST_TEXT = 16  # pixels, at the theme's usual scale; the stage magnifies it
LARGEST_PRINT = 18  # on a handout, which is not magnified
LEGIBLE_STRIP = 13  # what a room can still read, once it is magnified
SMALLEST_TEXT = 9
GROWTH: dict[Role, float] = {"title": 1.22, "formula": 1.06, "your turn": 0.85, "aside": 0.7}
STRIP_SHAPE = 3  # a card this many times as wide as it is tall is a strip
TEXT_SHARE = 0.62  # of what the formulas leave of a strip, if a task needs the rest
TITLE_SHARE = 0.4  # the same for a title alone
LEAST_WORDS = 16  # in heights of a line: narrower columns of words do not fit
METER_LINES = 0.75  # the room for the meter, in lines of text
YOUR_TURN = "Now press Reset, and earn the tick yourself."
MORE = "(T shows more)"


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
    is_too_wide: bool = False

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
            role: Role = "aside" if paragraph == MORE else "text"
            top = self.add(role, step.pieces(paragraph), column, top)
        return top

    def add_task(self, step: Step, column: QRectF, top: float, controls: float) -> float:
        """A box around the task, its meter and `controls` pixels of controls."""
        pad = 0.6 * self.line
        inner = column.adjusted(pad, 0, -pad, 0)
        y = self.add("task", step.pieces(step.task), inner, top + pad)
        if step.goal and self.has_meter:
            self.meter = QRectF(inner.left(), y - 0.1 * self.line, inner.width(), 0.4 * self.line)
            y += METER_LINES * self.line
        y += 0.3 * self.line if controls else 0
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
    """At the largest size of text that fits.

    A strip leaves to the speaker what it cannot hold legibly.
    """
    largest = round((LARGEST_TEXT if has_meter else LARGEST_PRINT) * scale)
    sizes = range(max(largest, SMALLEST_TEXT), SMALLEST_TEXT - 1, -1)
    if not is_strip(rect):
        tries = [(pixels, step) for pixels in sizes]
    else:
        *fuller, briefest = _abridgements(step)
        legible = [pixels for pixels in sizes if pixels >= round(LEGIBLE_STRIP * scale)]
        tries = [(pixels, each) for each in fuller for pixels in legible]
        tries += [(pixels, briefest) for pixels in sizes]
    arrange = _across if is_strip(rect) else _down
    for pixels, abridged in tries:
        layout = Layout(Setter(svgs, _stand_in, (pixels + 0.01) / TEXT_PIXELS), has_meter)
        arrange(layout, abridged, rect, controls)
        if layout.bottom <= rect.bottom() and not layout.is_too_wide:
            break
    return layout


def _abridgements(step: Step) -> list[Step]:
    """The whole step, and then with ever less of its text."""
    paragraphs = step.text.splitlines()
    # Beside a task, half of the text would leave its terms unexplained and its words small.
    counts = [] if step.task else range(len(paragraphs) - 1, 0, -1)
    texts = [" ".join([*paragraphs[:count], MORE]) for count in counts]
    if paragraphs and (step.title or step.formulas or step.task):
        texts.append(MORE)
    return [step, *(replace(step, text=text) for text in texts)]


def is_strip(rect: QRectF) -> bool:
    return rect.width() > STRIP_SHAPE * rect.height()


def _down(layout: Layout, step: Step, rect: QRectF, controls: QSizeF) -> None:
    top = layout.add_text(step, rect, rect.top(), is_tight=False)
    for formula in step.formulas:
        top = layout.add("formula", step.pieces(formula), rect, top)
    top = layout.add_task(step, rect, top + 0.3 * layout.line, controls.height())
    after_hint = layout.add("hint", step.pieces(step.hint), rect, top)
    after_success = layout.add("success", step.pieces(step.success), rect, top)
    if step.solution and layout.has_meter:
        layout.add("your turn", (Words(YOUR_TURN),), rect, max(after_hint, after_success))


def _across(layout: Layout, step: Step, rect: QRectF, controls: QSizeF) -> None:
    """The words, the formulas, the task and the controls, from left to right."""
    gap = layout.line
    stacks = _stacks(layout, step, rect.height())
    widths = [max(size.width() for _, size in stack) + gap for stack in stacks]
    free = rect.width() - controls.width() - sum(widths)
    layout.is_too_wide = free < LEAST_WORDS * layout.line * bool(step.text or step.task)
    if layout.is_too_wide:  # the formulas then shrink, should nothing else fit
        widths = [(rect.width() - controls.width()) / (2 * len(widths)) for _ in widths]
        free = rect.width() - controls.width() - sum(widths)
    share = (TITLE_SHARE if step.text in ("", MORE) else TEXT_SHARE) if step.task else 1
    left = rect.left() + free * share * bool(step.title or step.text)
    words = QRectF(rect.left(), rect.top(), left - rect.left() - gap, rect.height())
    layout.add_text(step, words, rect.top(), is_tight=True)
    for stack, width in zip(stacks, widths, strict=True):
        top = rect.center().y() - sum(size.height() for _, size in stack) / 2
        for pieces, size in stack:
            layout.add("formula", pieces, QRectF(left, top, width - gap, 0), top)
            top += size.height()
        left += width
    right = rect.right() - controls.width()
    task = QRectF(left, rect.top(), right - left - gap * bool(controls.width()), rect.height())
    layout.add_task(step, task, rect.top(), 0)
    layout.controls = QRectF(right, rect.top(), controls.width(), rect.height())
    if not layout.blocks:
        layout.controls.moveCenter(rect.center())


def _stacks(layout: Layout, step: Step, height: float) -> list[Stack]:
    """The formulas, one under another until the next would not fit."""
    setter = replace(layout.setter, size=layout.setter.size * GROWTH["formula"])
    stacks: list[Stack] = []
    left_over = 0.0
    for pieces in filter(None, map(step.pieces, step.formulas)):
        line = list(setter.atoms(pieces))
        size = QSizeF(prose.width(line) + 1, prose.height(line))
        if size.height() > left_over:
            stacks.append([])
            left_over = height
        stacks[-1].append((pieces, size))
        left_over -= size.height()
    return stacks

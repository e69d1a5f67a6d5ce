"""A step's card: its prose and formulas with live numbers, its task, and how near that is."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent

from kernelviz.analysis import goals
from kernelviz.analysis.prose import Number, Symbol, spoken
from kernelviz.analysis.typeset import TypesetRequest
from kernelviz.drawing import prose
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.gestures import Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.prose import Spot
from kernelviz.drawing.text import named
from kernelviz.files.lessons import Lesson, Step
from kernelviz.files.lessons.vocabulary import COLOURS, class_objects
from kernelviz.panels.lesson.analysis import MeasuresRequest
from kernelviz.panels.lesson.layout import Block, Layout, is_strip, lay_out
from kernelviz.scene.scene import Scene

HEADER_HEIGHT = 30
MOST_DOTS = 12  # more steps than this are only counted
DOT_PITCH = 15
HOVER_REACH = 4  # pixels around a symbol
DEFINITION_WIDTH = 300
METER_CELLS = 20  # a smooth bar would be taken for a slider
PALEST_TEXT = 0.45  # a paler colour, such as a class's orange, is hard to read on white


@dataclass(frozen=True)
class Card:
    """Which step is shown, and how far the student has come."""

    lesson: Lesson
    index: int
    start: Scene  # as the step began
    ticks: frozenset[int] = frozenset()  # the steps that are done
    was_shown: bool = False  # its solution is on the screen
    shows_hint: bool = False

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]


def _dark_enough(shade: str) -> str:
    colour = QColor(shade)
    brightness = 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF()
    return colour.darker(round(100 * max(1, brightness / PALEST_TEXT))).name()


class LessonFigure(Figure):
    name = "lesson"
    title = "Lesson"
    export_size = (420, 640)

    pointed = Signal(object)  # the Symbol under the mouse, or None
    arranged = Signal()
    step_chosen = Signal(int)

    def build(self) -> None:
        self.card: Card | None = None
        self.controls_size = QSizeF(0, 0)  # the room to leave for the step's controls
        self.placed: Layout | None = None
        self.spots: list[Spot] = []
        self.dots: list[QRectF] = []  # a square for each step
        self._placed_for: object = None
        self._pointed: Spot | None = None
        self._svgs = self.new_feed(self._typeset_request, is_minor=True)
        self._start = self.new_feed(self._start_request, is_minor=True)
        self.now = self.new_feed(self._measures_request, is_minor=True)

    def _typeset_request(self, scene: Scene) -> TypesetRequest | None:
        return TypesetRequest(self.card.step.latex) if self.card else None

    def _start_request(self, scene: Scene) -> MeasuresRequest | None:
        if self.card is None or self.still:
            return None
        names = frozenset(condition.measure for condition in self.card.step.goal)
        return MeasuresRequest(self.card.start, names, is_shown=False)

    def _measures_request(self, scene: Scene) -> MeasuresRequest | None:
        return MeasuresRequest(scene, self.card.step.measures) if self.card else None

    def shown_of(self, scene: Scene) -> object:
        return self.card, scene.classes

    @property
    def values(self) -> goals.Values | None:
        """The step's measures, once they have come."""
        values = self.now.value
        is_of_step = self.card and values is not None and values.keys() == self.card.step.measures
        return values if is_of_step else None

    @property
    def is_met(self) -> bool:
        values = self.values
        return bool(self.card and values and goals.is_met(self.card.step.goal, values))

    @property
    def shows_success(self) -> bool:
        """A handout gives no answer away, unless it is one with solutions."""
        return self.is_met and (not self.still or bool(self.card and self.card.was_shown))

    @property
    def _is_owed(self) -> bool:
        """Whether the task was shown, and the student has yet to do it."""
        card = self.card
        return bool(card and card.was_shown and card.index not in card.ticks)

    @property
    def nearness(self) -> float:
        if self.card is None or not self.values or not self._start.value:
            return 0
        return goals.nearness(self.card.step.goal, self.values, self._start.value)

    def caption(self) -> str:
        return ""

    @property
    def content(self) -> QRectF:
        pad = 18 * self.theme.scale
        whole = QRectF(self.rect())
        if is_strip(whole):
            return whole.adjusted(pad, 4, -pad, -2)
        return whole.adjusted(pad, pad / 2 + HEADER_HEIGHT * self.theme.scale, -pad, -4)

    def arrange(self, rect: QRectF) -> None:
        step = self.card.step if self.card else Step()
        svgs = self._svgs.value or {}
        is_typeset = step.latex <= svgs.keys()
        needs = step if self.card else None, is_typeset, rect, self.controls_size
        if needs != self._placed_for:
            self._placed_for = needs
            self.placed = None
            self.hover(None)
            if is_typeset:
                self.placed = lay_out(
                    step, svgs, rect, self.theme.scale, self.controls_size, not self.still
                )
        told = (step.title, step.text, step.success if self.is_met else step.task)
        self.setAccessibleDescription(" ".join(spoken(text, self.values or {}) for text in told))
        self.arranged.emit()

    def draw(self, ink: Ink, rect: QRectF) -> None:
        self.spots = []
        self.dots = []
        if self.card is None or self.placed is None:
            return
        if not is_strip(rect):
            self._draw_header(ink, self.card, rect)
        self._draw_task_box(ink, self.placed)
        if self._pointed:
            glow = self._pointed.rect.adjusted(-3, -2, 3, 2)
            ink.box(glow, self._shade_of(self._pointed.symbol), 0.16, corner=4)
        is_met = self.shows_success
        hidden = {
            "success": not is_met,
            "hint": is_met or not self.card.shows_hint,
            "your turn": not self._is_owed,
        }
        for block in self.placed.blocks:
            if not hidden.get(block.role):
                self._draw_block(ink, self.placed, block)
        if self._pointed and self._pointed.symbol.means:
            self._draw_definition(ink, self._pointed)

    def _draw_header(self, ink: Ink, card: Card, rect: QRectF) -> None:
        """The lesson's title, and a dot for each step, which is green once it is done."""
        theme = self.theme
        count = len(card.lesson.steps)
        y = rect.top() - 0.6 * HEADER_HEIGHT * theme.scale
        if self.still or count > MOST_DOTS:
            words = f"{card.index + 1} of {count}"
            left = ink.text((rect.right(), y), words, theme.muted, anchor=(1, 0.5)).left()
        else:
            pitch = DOT_PITCH * theme.scale
            left = rect.right() - pitch * count
            self.dots = [
                QRectF(left + pitch * i, y - pitch / 2, pitch, pitch) for i in range(count)
            ]
            for index, dot in enumerate(self.dots):
                at = dot.center().x(), y
                ink.disc(at, 3.6, theme.good if index in card.ticks else theme.rule)
                if index == card.index:
                    ink.disc(at, 6, edge=theme.ink, width=1.3)
        room = left - rect.left() - 8
        ink.text((rect.left(), y), named(card.lesson.title), theme.muted, size=1.05, room=room)

    def _draw_task_box(self, ink: Ink, placed: Layout) -> None:
        shade = self.theme.good if self.shows_success else self.theme.first
        ink.box(placed.task_box, shade, 0.09, corner=8)
        if placed.meter.isEmpty():
            return
        track = placed.meter.adjusted(0, 0, -1.3 * placed.line, 0)
        pitch = track.width() / METER_CELLS
        lit = round(self.nearness * METER_CELLS)
        for index in range(METER_CELLS):
            cell = QRectF(track.left() + index * pitch, track.top(), 0.8 * pitch, track.height())
            ink.box(cell, shade if index < lit else self.theme.rule, corner=1.5)
        is_earned = self.is_met and not self._is_owed
        radius = 0.45 * placed.line
        x, y = placed.meter.right() - radius, track.center().y()
        ink.disc((x, y), radius / self.theme.scale, shade if is_earned else self.theme.rule)
        tick = [(-0.5, 0.05), (-0.12, 0.42), (0.5, -0.35)]
        ink.line([(x + dx * radius, y + dy * radius) for dx, dy in tick], self.theme.background, 2)

    def _draw_block(self, ink: Ink, placed: Layout, block: Block) -> None:
        setter, lines = block.set_in_lines(replace(placed.setter, number_text=self._number_text))
        muted = self.theme.muted
        shades = {"success": self.theme.good, "hint": muted, "your turn": muted, "aside": muted}
        ink = replace(ink, theme=replace(self.theme, ink=shades.get(block.role, self.theme.ink)))

        def shade_of(symbol: Symbol) -> str:
            return ink.theme.ink if symbol.colour == "ink" else self._shade_of(symbol)

        corner = block.rect.topLeft()
        for line in lines:
            spare = block.rect.width() - prose.width(line)
            indent = QPointF(spare / 2 if block.role == "formula" else 0, 0)
            spots = setter.draw(ink, line, corner + indent, shade_of)
            corner += QPointF(0, prose.height(line))
            self.spots += spots

    def _number_text(self, number: Number) -> str:
        values = self.values
        return "…" if values is None else number.text(values[number.measure])

    def _shade_of(self, symbol: Symbol) -> str:
        scene = self.current
        of_classes = dict(zip(class_objects(scene), self.theme.colours(scene), strict=True))
        if shade := of_classes.get(symbol.colour):
            return shade if self.theme.is_dark else _dark_enough(shade)
        return str(getattr(self.theme, COLOURS.get(symbol.colour, "ink")))

    def _draw_definition(self, ink: Ink, spot: Spot) -> None:
        """Above the symbol where there is room, since controls may lie below."""
        scale = self.theme.scale
        pad = 8 * scale
        room = min(DEFINITION_WIDTH * scale, self.width() - 4 * pad)
        lines = ink.wrapped(spot.symbol.means, room, size=1.1)
        step = ink.metrics(1.1).height()
        wide = max(ink.width_of(line, 1.1) for line in lines)
        box = QRectF(0, 0, wide + 2 * pad, len(lines) * step + 1.2 * pad)
        box.moveCenter(spot.rect.center())
        box.moveLeft(max(pad, min(box.left(), self.width() - pad - box.width())))
        box.moveBottom(spot.rect.top() - pad / 2)
        if box.top() < 0:
            box.moveTop(min(spot.rect.bottom() + pad / 2, self.height() - box.height()))
        ink.box(box, self.theme.ink, corner=6)
        for row, line in enumerate(lines):
            at = (box.left() + pad, box.top() + 0.6 * pad + row * step)
            ink.text(at, line, self.theme.background, anchor=(0, 0), size=1.1)

    def _step_at(self, at: QPointF | None) -> int | None:
        return next((i for i, dot in enumerate(self.dots) if at and dot.contains(at)), None)

    def press(self, event: QMouseEvent) -> Drag | None:
        index = self._step_at(event.position())
        return None if index is None else Drag(click=lambda _: self.step_chosen.emit(index))

    def hover(self, at: QPointF | None) -> None:
        reach = (-HOVER_REACH, -HOVER_REACH, HOVER_REACH, HOVER_REACH)
        near = [s for s in self.spots if at is not None and s.rect.adjusted(*reach).contains(at)]
        spot = (
            min(near, key=lambda s: (s.rect.center() - at).manhattanLength())
            if at and near
            else None
        )
        shapes = Qt.CursorShape
        usual = shapes.ArrowCursor if self._step_at(at) is None else shapes.PointingHandCursor
        self.viewport().setCursor(shapes.WhatsThisCursor if spot else usual)
        if spot != self._pointed:
            self._pointed = spot
            self.pointed.emit(spot.symbol if spot else None)
            self.redraw()

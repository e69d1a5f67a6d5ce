"""Cross-validation error, or the marginal likelihood, over two parameters, or a curve over one."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from kernelviz.analysis.colouring import ColourScale, ceiling
from kernelviz.analysis.tuning import Landscape, TuningRequest, tuned_knobs
from kernelviz.drawing.axis import Ticks, tick_text
from kernelviz.drawing.colour_bar import BAR_WIDTH, draw_colour_bar
from kernelviz.drawing.figure import ResultFigure
from kernelviz.drawing.gestures import ARROWS, Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.text import wrapped
from kernelviz.maths.arrays import Floats
from kernelviz.panels.tuning import likelihood, wording
from kernelviz.scene import edits
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Scene

NOTE_SIZE = 0.92
NOTE_LINE = 16
KEY_WIDTH = 16  # of the dot before the first note


class TuningFigure(ResultFigure[Landscape]):
    name = "tuning"
    title = "Tuning"
    needs_kernel = True
    export_size = (720, 560)

    def build(self) -> None:
        super().build()
        self.plot = self.new_plot()
        self._pointer: QPointF | None = None

    def request_for(self, scene: Scene) -> TuningRequest:
        return TuningRequest.of(scene)

    @property
    def landscape(self) -> Landscape | None:
        """The latest result, if its cells can be applied to the model that the scene now has."""
        found = self.feed.value
        return found if found and found.knobs == tuned_knobs(self.current) else None

    def arrange(self, rect: QRectF) -> None:
        if self.feed.result is None:
            self.plot.hide()
            return
        found, scene = self.feed.result
        scale = self.theme.scale
        columns, rows = found.errors.shape
        is_curve = len(found.knobs) == 1
        self._remarks = self._lines(
            wording.remark(found, likelihood.drops(found, self._measure)), rect
        )
        self._footer_rows = len(self._lines(wording.footer(found, scene, None), rect))
        below = 4 + NOTE_LINE * (self._footer_rows + len(self._remarks))
        right = 10 if is_curve else BAR_WIDTH
        rect = rect.adjusted(0, 24 * scale, -right * scale, -below * scale)
        if is_curve and found.terms is not None:
            rect.setTop(rect.top() + likelihood.KEY_HEIGHT * scale)
            box = Box(-0.5, columns - 0.5, *likelihood.curve_range(found))
            up = "log probability"
        elif is_curve:
            top = 1.1 * ceiling(wording.shown_errors(found, scene)) or 1
            box = Box(-0.5, columns - 0.5, -0.03 * top, top)
            up = "RMSE" if scene.problem.is_regression else "error %"
        else:
            box = Box(-0.5, columns - 0.5, -0.5, rows - 0.5)
            up = found.knobs[1].label
        self.plot.place(rect, box, (found.knobs[0].label, up), gutter=48)
        across = self._ticks(found, 0, self.plot.area.width() / 54)
        upward = None if is_curve else self._ticks(found, 1, self.plot.area.height() / 26)
        self.plot.set_ticks(across, upward)

    @property
    def _measure(self) -> str:
        """What to show of a search by likelihood. A curve shows all of it at once."""
        measure = self.current.options.measure
        is_map = self.feed.value and len(self.feed.value.knobs) == 2
        return measure if is_map and measure != "error" else "likelihood"

    def _lines(self, words: str, rect: QRectF) -> list[str]:
        scale = self.theme.scale
        return wrapped(words, int(rect.width() - KEY_WIDTH * scale), NOTE_SIZE * scale)

    def _ticks(self, found: Landscape, axis: int, room: float) -> Ticks:
        """At a few powers of ten, and at those that were tried if there are enough."""
        values = found.values[axis]
        marks = values
        if found.knobs[axis].spec.logarithmic and values[0] > 0:
            powers = range(math.ceil(math.log10(values[0])), math.floor(math.log10(values[-1])) + 1)
            decades = [10.0**power for power in powers]
            tried = [decade for decade in decades if decade in values]
            marks = next((some for some in (tried, decades) if len(some) >= 3), values)
        step = math.ceil(len(marks) * self.theme.scale / max(room, 1))
        return [(found.place(axis, mark), tick_text(mark)) for mark in marks[::step]]

    def _centre(self, found: Landscape, errors: Floats, cell: tuple[float, ...]) -> Floats:
        if len(found.knobs) == 2:
            return self.plot.pixels(cell)
        curve = np.clip(errors[:, 0], self.plot.box.bottom, self.plot.box.top)
        return self.plot.pixels((cell[0], np.interp(cell[0], np.arange(len(curve)), curve)))

    def _current_cell(self, found: Landscape) -> tuple[float, ...]:
        setting = self.current.setting
        along = [found.place(axis, knob.value(setting)) for axis, knob in enumerate(found.knobs)]
        return (*along, 0)[:2]

    def draw_result(self, ink: Ink, rect: QRectF, found: Landscape, scene: Scene) -> None:
        errors = wording.shown_errors(found, scene)
        area = self.plot.area
        theme = self.theme
        self._draw_missing(ink, found)
        if found.terms is not None:
            likelihood.draw(ink, self.plot, found, self._measure)
        elif len(found.knobs) == 1:
            self.plot.draw_axes(ink)
            self._draw_curve(ink, errors[:, 0])
        else:
            top = ceiling(errors)
            scale = ColourScale.of_merit(np.minimum(errors, top), theme.is_dark, is_high_good=False)
            ink.cells(scale.heat(np.minimum(errors, top).T[::-1]), area)
            self.plot.draw_axes(ink)
            if found.best:
                is_capped = bool((errors > top).any())
                draw_colour_bar(ink, area, scale, wording.unit(scene), is_capped)
        with ink.clipped(area):
            if found.best:
                best = self._centre(found, errors, found.best)
                ink.disc(best, 4.5, theme.second, 1, "#ffffff", 1.2)
            if self.landscape:
                here = self._centre(found, errors, self._current_cell(found))
                ink.disc(here, 8.5, edge=theme.background, width=3.6)
                ink.disc(here, 8.5, edge=theme.ink, width=1.6)
        at = (rect.left(), rect.top() + 8 * theme.scale)
        ink.text(at, wording.heading(found, scene, self._measure), bold=True, room=rect.width())
        self._draw_notes(ink, rect, found, scene)

    def _draw_missing(self, ink: Ink, found: Landscape) -> None:
        area = self.plot.area
        columns, rows = found.errors.shape
        xs = np.linspace(area.left(), area.right(), columns + 1)
        ys = np.linspace(area.bottom(), area.top(), rows + 1)
        missing = np.argwhere(np.isnan(found.errors))
        if len(missing):
            ink.hatch(
                [QRectF(QPointF(xs[i], ys[j + 1]), QPointF(xs[i + 1], ys[j])) for i, j in missing]
            )

    def _draw_curve(self, ink: Ink, errors: Floats) -> None:
        """It breaks where there is no result. An arrowhead marks an error above the plot."""
        area = self.plot.area
        shade = self.theme.first
        places = self.plot.pixels(np.column_stack([np.arange(len(errors)), errors]))
        with ink.clipped(area):
            for run in np.split(places, np.flatnonzero(np.isnan(errors))):
                ink.line(run[~np.isnan(run[:, 1])], shade, 2)
        for x, y in places[~np.isnan(errors)]:
            if y >= area.top():
                ink.disc((x, y), 3, shade)
            else:
                ink.arrow((x, area.top() + 8 * self.theme.scale), (x, area.top()), shade, 1.5)

    def _draw_notes(self, ink: Ink, rect: QRectF, found: Landscape, scene: Scene) -> None:
        theme = self.theme
        hovered = self._cell_at(self._pointer)
        step = NOTE_LINE * theme.scale
        left = rect.left() + KEY_WIDTH * theme.scale
        top = rect.bottom() - step * (self._footer_rows + len(self._remarks) - 0.5)
        if found.best and not hovered:
            ink.disc((rect.left() + 6 * theme.scale, top), 4.5, theme.second)
        footer = self._lines(wording.footer(found, scene, hovered), rect)[: self._footer_rows]
        for row, line in [*enumerate(footer), *enumerate(self._remarks, self._footer_rows)]:
            at = (left, top + row * step)
            ink.text(at, line, theme.muted, size=NOTE_SIZE, room=rect.right() - left)

    def _cell_at(self, at: QPointF | None) -> tuple[int, int] | None:
        if (found := self.landscape) is None or at is None or not self.plot.contains(at):
            return None
        i, j = np.clip(self.plot.data(at).round(), 0, np.array(found.errors.shape) - 1)
        return int(i), int(j)

    def apply(self, cell: tuple[int, int] | None) -> None:
        if (found := self.landscape) and cell:
            self.edit("Tune", lambda scene: edits.use(scene, found.setting_at(cell, scene.setting)))

    def hover(self, at: QPointF | None) -> None:
        self._pointer = at
        self.redraw()

    def press(self, event: QMouseEvent) -> Drag | None:
        self.apply(self._cell_at(event.position()))
        return Drag(lambda to: self.apply(self._cell_at(to)))

    def key(self, event: QKeyEvent) -> bool:
        step = ARROWS.get(Qt.Key(event.key()))
        found = self.landscape
        if step and found:
            i, j = np.clip(
                np.round(self._current_cell(found)) + step, 0, np.array(found.errors.shape) - 1
            )
            self.apply((int(i), int(j)))
        return step is not None

"""Cross-validation error over two parameters, or a curve over one."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from kernelviz.analysis.colouring import ColourScale, ceiling
from kernelviz.analysis.request import Request
from kernelviz.drawing.axis import Ticks, tick_text
from kernelviz.drawing.colour_bar import BAR_WIDTH, draw_colour_bar
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.gestures import ARROWS, Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.text import wrapped
from kernelviz.maths.arrays import Floats
from kernelviz.maths.validation import FOLDS
from kernelviz.panels.tuning.analysis import Landscape, TuningRequest, tuned_knobs
from kernelviz.scene import edits
from kernelviz.scene.box import Box

NOTE_SIZE, NOTE_LINE = 0.92, 16
KEY_WIDTH = 16  # of the dot before the first note


def _at_edge(found: Landscape) -> str:
    """The parameters whose best value is the first or last tried, of those that can go further."""
    symbols = []
    for knob, values, index in zip(found.knobs, found.values, found.best or (), strict=False):
        possible = knob.spec.choices or knob.spec.allowed
        is_first = index == 0 and values[0] > min(possible)
        is_last = index == len(values) - 1 and values[-1] < max(possible)
        if is_first or is_last:
            symbols.append(knob.symbol)
    return " and ".join(symbols)


class TuningFigure(Figure):
    name = "tuning"
    title = "Tuning"
    export_size = (720, 560)

    def build(self) -> None:
        self.plot = self.new_plot()
        self._hovered: tuple[int, int] | None = None

    def requests(self) -> dict[str, Request]:
        return {"main": TuningRequest.of(self.current)}

    @property
    def landscape(self) -> Landscape | None:
        """The latest result, if it is about the parameters that the scene now has."""
        found: Landscape | None = self.outcome()
        return found if found and found.knobs == tuned_knobs(self.current) else None

    def _errors(self, found: Landscape) -> Floats:
        return found.errors * (1 if self.current.problem.is_regression else 100)

    @property
    def _unit(self) -> str:
        return "" if self.current.problem.is_regression else "%"

    def arrange(self, rect: QRectF) -> None:
        if (found := self.landscape) is None:
            self.plot.hide()
            return
        scale, (columns, rows), is_curve = (
            self.theme.scale,
            found.errors.shape,
            len(found.knobs) == 1,
        )
        self._remarks = self._lines(self._remark(found), rect)
        self._footer_rows = len(self._lines(self._footer(found, None), rect))
        below = 4 + NOTE_LINE * (self._footer_rows + len(self._remarks))
        right = 10 if is_curve else BAR_WIDTH
        rect = rect.adjusted(0, 24 * scale, -right * scale, -below * scale)
        if is_curve:
            top = 1.1 * ceiling(self._errors(found)) or 1
            box, up = (
                Box(-0.5, columns - 0.5, -0.03 * top, top),
                f"error {self._unit}" if self._unit else "RMSE",
            )
        else:
            box, up = Box(-0.5, columns - 0.5, -0.5, rows - 0.5), found.knobs[1].label
        self.plot.place(rect, box, (found.knobs[0].label, up), gutter=48)
        across = self._ticks(found.values[0], self.plot.area.width() / 54)
        self.plot.set_ticks(
            across, None if is_curve else self._ticks(found.values[1], self.plot.area.height() / 26)
        )

    def _lines(self, words: str, rect: QRectF) -> list[str]:
        scale = self.theme.scale
        return wrapped(words, int(rect.width() - KEY_WIDTH * scale), NOTE_SIZE * scale)

    def _ticks(self, values: list[float], room: float) -> Ticks:
        is_round = [value > 0 and math.log10(value).is_integer() for value in values]
        marks = [
            i for i in range(len(values)) if is_round[i] or sum(is_round) < 3
        ]  # decades, if any
        step = math.ceil(len(marks) * self.theme.scale / max(room, 1))
        return [(i, tick_text(values[i])) for i in marks[::step]]

    def _centre(self, found: Landscape, cell: tuple[float, ...]) -> Floats:
        if len(found.knobs) == 2:
            return self.plot.pixels(cell)
        curve = np.minimum(self._errors(found)[:, 0], self.plot.box.top)
        return self.plot.pixels((cell[0], np.interp(cell[0], np.arange(len(curve)), curve)))

    def _current_cell(self, found: Landscape) -> tuple[float, ...]:
        setting, counts = self.current.setting, found.errors.shape
        along = [
            k.spec.fraction(k.value(setting)) * (n - 1)
            for k, n in zip(found.knobs, counts, strict=False)
        ]
        return (*along, 0)[:2]

    def draw(self, ink: Ink, rect: QRectF) -> None:
        if (found := self.landscape) is None:
            return
        errors, area, theme = self._errors(found), self.plot.area, self.theme
        self._draw_missing(ink, found)
        if len(found.knobs) == 1:
            self.plot.draw_axes(ink)
            self._draw_curve(ink, errors[:, 0])
        else:
            top = ceiling(errors)
            scale = ColourScale(np.minimum(errors, top), from_zero=False)
            ink.cells(scale.heat(np.minimum(errors, top).T[::-1]), area)
            self.plot.draw_axes(ink)
            if found.best:
                draw_colour_bar(ink, area, scale, self._unit, is_capped=bool((errors > top).any()))
        with ink.clipped(area):
            if found.best:
                ink.disc(self._centre(found, found.best), 4.5, theme.second, 1, "#ffffff", 1.2)
            here = self._centre(found, self._current_cell(found))
            ink.disc(here, 8.5, edge=theme.background, width=3.6)
            ink.disc(here, 8.5, edge=theme.ink, width=1.6)
        kind = "Leave-one-out" if self.current.method.has_closed_form else f"{FOLDS}-fold"
        total = len(self.current.problem.training)
        some = f", on {found.points:,} of {total:,} points" * (found.points < total)
        progress = f" ({found.done} of {errors.size})" * (found.done < errors.size)
        ink.text(
            (rect.left(), rect.top() + 8 * theme.scale),
            f"{kind} error{some}{progress}",
            bold=True,
            room=rect.width(),
        )
        self._draw_notes(ink, rect, found)

    def _draw_missing(self, ink: Ink, found: Landscape) -> None:
        area, (columns, rows) = self.plot.area, found.errors.shape
        xs = np.linspace(area.left(), area.right(), columns + 1)
        ys = np.linspace(area.bottom(), area.top(), rows + 1)
        missing = np.argwhere(np.isnan(found.errors))
        if len(missing):
            ink.hatch(
                [QRectF(QPointF(xs[i], ys[j + 1]), QPointF(xs[i + 1], ys[j])) for i, j in missing]
            )

    def _draw_curve(self, ink: Ink, errors: Floats) -> None:
        """It breaks where there is no result. An arrowhead marks an error above the plot."""
        area, shade = self.plot.area, self.theme.first
        places = self.plot.pixels(np.column_stack([np.arange(len(errors)), errors]))
        with ink.clipped(area):
            for run in np.split(places, np.flatnonzero(np.isnan(errors))):
                ink.line(run[~np.isnan(run[:, 1])], shade, 2)
        for x, y in places[~np.isnan(errors)]:
            if y >= area.top():
                ink.disc((x, y), 3, shade)
            else:
                ink.arrow((x, area.top() + 8 * self.theme.scale), (x, area.top()), shade, 1.5)

    def _draw_notes(self, ink: Ink, rect: QRectF, found: Landscape) -> None:
        theme, hovered = self.theme, self._hovered
        if hovered and not np.less(hovered, found.errors.shape).all():
            hovered = None
        step, left = NOTE_LINE * theme.scale, rect.left() + KEY_WIDTH * theme.scale
        top = rect.bottom() - step * (self._footer_rows + len(self._remarks) - 0.5)
        if found.best and not hovered:
            ink.disc((rect.left() + 6 * theme.scale, top), 4.5, theme.second)
        footer = self._lines(self._footer(found, hovered), rect)[: self._footer_rows]
        for row, line in [*enumerate(footer), *enumerate(self._remarks, self._footer_rows)]:
            at = (left, top + row * step)
            ink.text(at, line, theme.muted, size=NOTE_SIZE, room=rect.right() - left)

    def _remark(self, found: Landscape) -> str:
        if found.done < found.errors.size:
            return "Hatched cells have no result yet."
        remarks = []
        if symbols := _at_edge(found):
            remarks.append(f"The best is on the grid's edge in {symbols}: a better may lie beyond.")
        if np.isnan(found.errors).any():
            remarks.append("Hatched cells could not be cross-validated.")
        return " ".join(remarks)

    def _footer(self, found: Landscape, hovered: tuple[int, int] | None) -> str:
        if (cell := hovered or found.best) is None:
            return ""
        where = ", ".join(
            f"{k.symbol} = {v[i]:g}"
            for k, v, i in zip(found.knobs, found.values, cell, strict=False)
        )
        error = self._errors(found)[cell]
        words = f"{'no result' if np.isnan(error) else f'{error:.3g}{self._unit}'} at {where}"
        return words if hovered else f"Best: {words}. The ring is your model."

    def _cell_at(self, at: QPointF | None) -> tuple[int, int] | None:
        if (found := self.landscape) is None or at is None or not self.plot.contains(at):
            return None
        i, j = np.clip(self.plot.data(at).round(), 0, np.array(found.errors.shape) - 1)
        return int(i), int(j)

    def apply(self, cell: tuple[int, int] | None) -> None:
        if (found := self.landscape) and cell:
            self.edit("Tune", lambda scene: edits.use(scene, found.setting_at(cell, scene.setting)))

    def hover(self, at: QPointF | None) -> None:
        self._hovered = self._cell_at(at)
        self.redraw()

    def press(self, event: QMouseEvent) -> Drag | None:
        self.apply(self._cell_at(event.position()))
        return Drag(lambda to: self.apply(self._cell_at(to)))

    def key(self, event: QKeyEvent) -> bool:
        step, found = ARROWS.get(Qt.Key(event.key())), self.landscape
        if step and found:
            i, j = np.clip(
                np.round(self._current_cell(found)) + step, 0, np.array(found.errors.shape) - 1
            )
            self.apply((int(i), int(j)))
        return step is not None

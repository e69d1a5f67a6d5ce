"""Cross-validation error over two parameters, or a curve over one."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from kernelviz.analysis.colouring import ColourScale
from kernelviz.analysis.request import Request
from kernelviz.analysis.tuning import Landscape, TuningRequest, tuned_knobs
from kernelviz.maths.arrays import Floats
from kernelviz.maths.validation import FOLDS, has_closed_form
from kernelviz.plots.axis import Ticks, tick_text
from kernelviz.plots.figure import ARROWS, Figure
from kernelviz.plots.ink import Ink
from kernelviz.plots.intents import Drag
from kernelviz.plots.legend import BAR_WIDTH, draw_colour_bar
from kernelviz.scene import edits
from kernelviz.scene.box import Box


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
        rect = rect.adjusted(0, 24 * scale, -(10 if is_curve else BAR_WIDTH) * scale, -20 * scale)
        if is_curve:
            top = 1.1 * float(np.nan_to_num(self._errors(found)).max()) or 1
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
        curve = self._errors(found)[:, 0]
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
        self.plot.draw_axes(ink, grid=len(found.knobs) == 1)
        if len(found.knobs) == 1:
            done = np.flatnonzero(~np.isnan(errors[:, 0]))
            curve = self.plot.pixels(np.column_stack([done, errors[done, 0]]))
            ink.line(curve, theme.first, 2)
            for at in curve:
                ink.disc(at, 3, theme.first)
        else:
            # An RMSE has no upper bound, so its scale stops where the fit is plainly bad.
            known = errors[~np.isnan(errors)]
            is_cut = bool(not self._unit and len(known) and known.max() > 4 * np.median(known) > 0)
            scale = ColourScale(
                np.minimum(known, 4 * np.median(known)) if is_cut else known, from_zero=False
            )
            ink.cells(scale.heat(errors.T[::-1]), area)
            draw_colour_bar(ink, area, scale, self._unit, is_cut)
        with ink.clipped(area):
            if found.best:
                ink.disc(self._centre(found, found.best), 4.5, theme.second, 1, "#ffffff", 1.2)
            here = self._centre(found, self._current_cell(found))
            ink.disc(here, 8.5, edge=theme.background, width=3.6)
            ink.disc(here, 8.5, edge=theme.ink, width=1.6)
        kind = "Leave-one-out" if has_closed_form(self.current.method) else f"{FOLDS}-fold"
        total = len(self.current.problem.training)
        some = f", on {found.points:,} of {total:,} points" * (found.points < total)
        progress = f" ({found.done} of {errors.size})" * (found.done < errors.size)
        ink.text(
            (rect.left(), rect.top() + 8 * theme.scale),
            f"{kind} error{some}{progress}",
            bold=True,
            room=rect.width(),
        )
        key = np.array(rect.bottomLeft().toTuple()) + np.array([6, -8]) * theme.scale
        if found.best and not self._hovered:
            ink.disc(key, 4.5, theme.second)
        ink.text(
            key + np.array([10, 0]),
            self._footer(found),
            theme.muted,
            size=0.92,
            room=rect.width() - 16,
        )

    def _footer(self, found: Landscape) -> str:
        hovered = (
            self._hovered
            if self._hovered and np.less(self._hovered, found.errors.shape).all()
            else None
        )
        if (cell := hovered or found.best) is None:
            return ""
        where = ", ".join(
            f"{k.spec.symbol} = {v[i]:g}"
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

"""Points lifted from their line to (x, x²), and a straight line with two handles to cut them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from kernelviz.analysis import cuts
from kernelviz.analysis.cuts import Tally
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.gestures import Drag
from kernelviz.drawing.ink import Ink
from kernelviz.maths.arrays import Floats
from kernelviz.panels.features.cutting import (
    FEW_POINTS,
    GRIP,
    GUTTER,
    KEY_STEP,
    NUMBERS_HEIGHT,
    TINT,
    Cutting,
)

STRIP_HEIGHT = 50  # pixels, of the line that the points come from


class LineCutting(Cutting):
    description = "a line placed by hand among (x, x²)"

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self.strip = figure.new_plot()

    def arrange(self, rect: QRectF) -> None:
        scale = self.figure.theme.scale
        box = cuts.parabola_box(self.scene)
        top = rect.bottom() - (STRIP_HEIGHT + NUMBERS_HEIGHT) * scale
        self.plot.place(rect.adjusted(0, 0, 0, top - rect.bottom()), box, ("", ""), gutter=GUTTER)
        self.plot.set_ticks([], None)
        area = self.plot.area
        strip = QRectF(area.left(), top, area.width(), STRIP_HEIGHT * scale)
        self.strip.place(strip, box._replace(bottom=-1, top=1), None)

    def places(self) -> Floats:
        """On their way up from the line below."""
        x, square = cuts.parabola(self.scene.points.xy[:, 0]).T
        line = self.plot.data(self.strip.area.center())[1]
        return np.column_stack([x, line + self.rise * (square - line)])

    def handles(self) -> Floats:
        return cuts.handles(self.scene) if self.rise == 1 else np.empty((0, 2))

    def draw(self, ink: Ink, tally: Tally) -> None:
        theme = ink.theme
        plot = self.plot
        plot.draw_axes(ink)
        corner = (plot.area.left() + 8, plot.area.top() + 6)
        ink.text(corner, f"{self.line_name}²", anchor=(0, 0), size=1.3, italic=True)
        curve = cuts.parabola(np.linspace(plot.box.left, plot.box.right, 120))
        with ink.clipped(plot.area):
            ink.line(plot.pixels(curve), theme.muted, 1.2, 0.15 + 0.5 * self.rise)
        if self.rise == 1:
            self._draw_cut(ink, tally)
        self.draw_number_line(ink, self.strip)
        flat = self.strip.pixels(self.scene.points.xy * (1, 0))
        now = plot.pixels(self.places())
        if self.rise and len(now) <= FEW_POINTS:
            ink.lines(list(np.stack([flat, now], axis=1)), ink.pen(theme.muted, 0.8, 0.3))
        self.draw_points(ink, flat, None)
        self.draw_points(ink, now, tally)

    def _draw_cut(self, ink: Ink, tally: Tally) -> None:
        """The line with its two sides, and the thresholds that it makes on the line below."""
        theme = ink.theme
        plot = self.plot
        start, end = plot.pixels(self.handles())
        along = (end - start) / np.hypot(*end - start) * (plot.area.width() + plot.area.height())
        beyond = along[::-1] * (1, -1)
        line = np.array([start - along, start + along])
        with ink.clipped(plot.area):
            for label, outward in zip(tally.classes, (-beyond, beyond), strict=True):
                ink.area(
                    [*line, *(line[::-1] + outward)], self.fill_of(label), ink.theme.wash(TINT)
                )
            ink.line(line, theme.third, 3)
        crossings = cuts.crossings(self.scene)
        self.tint_stretches(ink, self.strip, crossings, tally)
        for x, square in cuts.parabola(crossings):
            top, bottom = self.strip.pixels([(x, 1), (x, -1)])
            meeting = plot.pixels((x, min(square, plot.box.top)))
            ink.line([meeting, top], theme.third, 1.2, 0.8, dashed=True)
            ink.line([top, bottom], theme.third, 3)

    def grab(self, at: QPointF) -> Drag | None:
        """A handle moves alone. Elsewhere on the line, both move."""
        if not len(ends := self.handles()):
            return None
        plot = self.plot
        if (index := self.handle_at(at)) is not None:

            def swing(to: QPointF) -> None:
                moved = ends.copy()
                moved[index] = plot.data(plot.inside(to))
                self._place(moved)

            return Drag(swing)
        w, b = cuts.line_of(plot.pixels(ends))
        distance = abs(w @ at.toTuple() + b) / np.hypot(*w)
        if distance > GRIP * self.figure.theme.scale or not plot.contains(at):
            return None
        return Drag(lambda to: self._place(ends + plot.data(to) - plot.data(at)))

    def _place(self, ends: Floats, gesture: object = None) -> None:
        if (inside := cuts.handles_within(self.plot.box, ends)) is not None:
            self.move_cut(gesture, cut_line=tuple(map(tuple, inside.tolist())))

    def nudge(self, right: int, up: int) -> None:
        """Up and down move the line, and left and right tilt it."""
        if len(ends := self.handles()):
            rises = KEY_STEP * self.plot.box.height * np.array([up + right, up - right])
            self._place(ends + np.outer(rises, (0, 1)), "nudge the cut")

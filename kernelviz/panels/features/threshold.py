"""Points on a line, a threshold to drag along it, and the mistakes at each place that was tried."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from kernelviz.analysis import cuts
from kernelviz.analysis.cuts import Tally
from kernelviz.drawing.axis import Axis
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.gestures import Drag
from kernelviz.drawing.ink import Ink
from kernelviz.maths.arrays import Floats
from kernelviz.panels.features.cutting import GUTTER, KEY_STEP, LARGE, Cutting

HANDLE_HEIGHT = 0.62  # the strip reaches from −1 to 1


class ThresholdCutting(Cutting):
    description = "a threshold placed by hand"

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self.chart = figure.new_plot()
        self._tried = np.zeros(2)  # the lowest and the highest threshold so far
        self._tried_on: object = None

    def arrange(self, rect: QRectF) -> None:
        self._x, self._mistakes = cuts.staircase(self.scene)
        self._note_tried()
        box = cuts.parabola_box(self.scene)
        most = int(self._mistakes.max())
        below = rect.adjusted(0, 0.56 * rect.height(), 0, 0)
        counts = box._replace(bottom=-0.1 * most, top=1.2 * most)
        self.chart.place(below, counts, ("", ""), gutter=GUTTER)
        ticks = Axis.between(0, counts.top, 7).ticks
        self.chart.set_ticks([], [tick for tick in ticks if tick[0] == round(tick[0])])
        area = self.chart.area
        strip = QRectF(
            area.left(), rect.top() + 0.07 * rect.height(), area.width(), 0.33 * rect.height()
        )
        self.plot.place(strip, box._replace(bottom=-1, top=1), None)

    def _note_tried(self) -> None:
        """The chart is uncovered as the threshold moves, and wholly once it rests at its best."""
        now = cuts.threshold(self.scene)
        if self._tried_on is not self.scene.dataset:
            self._tried_on = self.scene.dataset
            self._tried = np.array([now, now])
        self._tried = np.array([min(self._tried[0], now), max(self._tried[1], now)])
        is_best = Tally.of(self.scene).mistakes == self._mistakes.min()
        if self.figure.still or (is_best and not self.figure.is_dragging):
            self._tried = np.array(cuts.parabola_box(self.scene)[:2])

    def places(self) -> Floats:
        return np.asarray(self.scene.points.xy * (1, 0))

    def handles(self) -> Floats:
        return np.array([[cuts.threshold(self.scene), HANDLE_HEIGHT]])

    def draw(self, ink: Ink, tally: Tally) -> None:
        theme = ink.theme
        strip = self.plot
        now = cuts.threshold(self.scene)
        self.tint_stretches(ink, strip, np.array([now]), tally)
        self.draw_number_line(ink, strip)
        self._draw_chart(ink)
        top, bottom = strip.pixels([(now, 1), (now, -1)])
        on_chart = self.chart.pixels((now, tally.mistakes))
        ink.line([bottom, on_chart], theme.third, 1, 0.5, dashed=True)
        ink.disc(on_chart, 6, theme.third, 1, theme.background)
        ink.line([top, bottom], theme.third, 3)
        above = top - (0, 4 * theme.scale)
        ink.text(above, "threshold", theme.third, anchor=(0.5, 1), size=LARGE, bold=True)
        self.draw_points(ink, strip.pixels(self.places()), tally)

    def _draw_chart(self, ink: Ink) -> None:
        theme = ink.theme
        chart = self.chart
        chart.draw_axes(ink)
        corner = (chart.area.left(), chart.area.top() - 5 * theme.scale)
        ink.text(corner, "Mistakes at each place", theme.muted, anchor=(0, 1), size=LARGE)
        start, end = chart.pixels([(chart.box.left, 0), (chart.box.right, 0)])
        ink.line([start, end], theme.good, 1.6, dashed=True)
        ink.text(end - (8, 3), "no mistakes", theme.good, anchor=(1, 1), size=LARGE)
        low, high = self._tried
        first, last = np.searchsorted(self._x, self._tried, side="right")
        edges = np.concatenate([[low], self._x[first:last].repeat(2), [high]])
        steps = np.column_stack([edges, self._mistakes[first : last + 1].repeat(2)])
        ink.area(chart.pixels(np.vstack([(low, 0), steps, (high, 0)])), theme.bad, 0.08)
        ink.line(chart.pixels(steps), theme.bad, 2.2)

    def grab(self, at: QPointF) -> Drag | None:
        if not self.plot.area.united(self.chart.area).contains(at):
            return None

        def move(to: QPointF) -> None:
            self.move_cut(cut_threshold=float(self.plot.data(self.plot.inside(to))[0]))

        return Drag(move, move, lambda _: self.figure.refresh())

    def nudge(self, right: int, up: int) -> None:
        step = KEY_STEP * self.plot.box.width * (right + up)
        self.move_cut("nudge the cut", cut_threshold=cuts.threshold(self.scene) + step)

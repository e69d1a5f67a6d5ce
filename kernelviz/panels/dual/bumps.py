"""One bump on each point, with a handle for its height, and the curve that they add up to."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent

from kernelviz.analysis.bumps import chosen_heights, set_height
from kernelviz.drawing.axis import axis_kinds
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.gestures import ARROWS, Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.labels import Label, Labels
from kernelviz.drawing.legend import Legend
from kernelviz.drawing.lines import draw_lines
from kernelviz.drawing.markers import LINE, Marker
from kernelviz.drawing.matrix import short
from kernelviz.drawing.plane_words import axis_titles
from kernelviz.maths.arrays import Floats
from kernelviz.maths.notation import subscript
from kernelviz.panels.dual.analysis import BumpsRequest, Sketch
from kernelviz.panels.dual.equations import MOST_ROWS, draw_equations, split
from kernelviz.scene import edits
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Scene

HANDLE = 10  # pixels of radius
GRIP = 15
ARROW_STEP = 5  # pixels; with Shift, one
MARGIN = 0.06  # of the plot's height, around the tips
MOST_NAMED = 10
COARSE = 8  # a label stays off a curve that is thinned this many times


def shows_bumps(scene: Scene) -> bool:
    return scene.options.dual_view in ("bumps", "equations")


class BumpView:
    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self.plot = figure.new_plot(is_main=True)
        self.feed = figure.new_feed(self._request)
        self._equations: QRectF | None = None
        self.tables: list[QRectF] = []  # where the equations' K, a, f and t were last drawn
        self._keyed: int | None = None  # the bump that the arrow keys move

    def _request(self, scene: Scene) -> BumpsRequest | None:
        if not shows_bumps(scene):
            return None
        return BumpsRequest(scene.problem, chosen_heights(scene), scene.view.left, scene.view.right)

    def arrange(self, rect: QRectF) -> None:
        figure = self._figure
        theme, scene = figure.theme, figure.current
        if (sketch := self.feed.value) is None or not shows_bumps(scene):
            self.plot.hide()
            return
        self._equations = None
        count = len(sketch.bumps.a)
        if scene.options.dual_view == "equations" and count <= MOST_ROWS:
            rect, self._equations = split(rect, count, theme.scale)
        total = "their sum, plus b" if sketch.bumps.offset else "their sum"
        keys = [
            (Marker(0, theme.ink), "target tₙ"),
            (Marker(LINE, theme.second), "bump aₙ k(x, xₙ)"),
            (Marker(LINE, theme.first), f"f(x), {total}"),
            (Marker(LINE, theme.bad), "miss"),
        ]
        self._legend = Legend.of(scene, keys, rect.width() - 60 * theme.scale, theme)
        # A scale that changed in mid-drag would pull the handle from under the mouse.
        box = self.plot.box if figure.is_dragging else _holding(scene.view, sketch)
        self.plot.kinds = axis_kinds(scene)
        self.plot.place(rect.adjusted(0, self._legend.height, 0, 0), box, axis_titles(scene))

    def draw(self, ink: Ink, rect: QRectF) -> None:
        if self.feed.result is None:
            self._figure.say(ink, rect, self.feed.notice or "")
            return
        sketch, scene = self.feed.result
        plot, theme = self.plot, ink.theme
        plot.draw_axes(ink)
        self._legend.draw(ink, plot.area.left(), rect.top())
        with ink.clipped(plot.area):
            ground = [(sketch.x[0], sketch.ground), (sketch.x[-1], sketch.ground)]
            ink.line(plot.pixels(ground), theme.muted)
            self._draw_curves(ink, sketch, plot.pixels(ground))
            self._draw_points(ink, sketch, scene)
        self.tables = draw_equations(ink, self._equations, sketch.bumps) if self._equations else []

    def _draw_curves(self, ink: Ink, sketch: Sketch, ground: Floats) -> None:
        plot, theme = self.plot, ink.theme
        reach = (plot.box.bottom - plot.box.height, plot.box.top + plot.box.height)
        curve, *lines = (
            np.column_stack([sketch.x, y.clip(*reach)]) for y in (sketch.f, *sketch.terms)
        )
        is_few = len(sketch.terms) <= MOST_NAMED
        for line in lines if is_few else ():
            ink.area(np.vstack([ground[0], plot.pixels(line), ground[1]]), theme.second, 0.07)
        pen = ink.pen(theme.second, 1.5) if is_few else ink.pen(theme.second, 1, 0.45)
        draw_lines(ink, plot, lines, pen)
        draw_lines(ink, plot, [curve], ink.pen(theme.first, 3))

    def _draw_points(self, ink: Ink, sketch: Sketch, scene: Scene) -> None:
        plot, theme = self.plot, ink.theme
        targets, tips = plot.pixels(sketch.targets), plot.pixels(sketch.tips)
        is_few = len(tips) <= MOST_NAMED
        labels = Labels(ink)
        for y in (sketch.f, *sketch.terms) if is_few else ():
            labels.avoid(plot.pixels(np.column_stack([sketch.x, y])[::COARSE]))
        for target, foot in zip(targets, plot.pixels(sketch.feet), strict=True):
            ink.line([target, foot], theme.bad, 2 if is_few else 1)
            labels.avoid([target, foot])
        ground = plot.pixels((0, sketch.ground))[1]
        ids = scene.points.ids[scene.problem.training].tolist()
        for n, (tip, a) in enumerate(zip(tips, sketch.bumps.a, strict=True)):
            if sketch.bumps.fit is None:
                is_keyed = n == self._keyed and self._figure.hasFocus()
                _draw_handle(ink, tip, HANDLE if is_few else HANDLE / 2, is_keyed)
            if is_few:
                ink.line([(tip[0], ground), tip], theme.second, 1, dashed=True)
            if is_few and not self._equations:  # which list the heights
                ink.keep_clear(tip, HANDLE)
                ink.keep_clear(targets[n], 6)
                words = f"a{subscript(ids[n])} = {short(a)}"
                away = np.array([0, -1 if tip[1] < ground else 1])
                labels.add(
                    Label(
                        words, theme.second, tip, away, 17, 1.2, bold=True, roam=0, is_backed=True
                    )
                )
        for target in targets:
            Marker(0, theme.ink, 5 if is_few else 3.7).draw(ink, target)
        labels.draw()

    # The mouse and the keyboard.

    def _near(self, places: Floats, at: QPointF) -> int | None:
        distances = np.linalg.norm(self.plot.pixels(places) - at.toTuple(), axis=1)
        return int(distances.argmin()) if distances.min() <= GRIP * self.plot.theme.scale else None

    def grab(self, at: QPointF) -> Drag | None:
        """A handle, if the heights are the user's, or else a point."""
        if self.feed.result is None:
            return None
        sketch, scene = self.feed.result
        plot = self.plot

        def release(_: QPointF) -> None:
            self._figure.refresh()

        if sketch.bumps.fit is None and (n := self._near(sketch.tips, at)) is not None:
            offset = sketch.tips[n, 1] - plot.data(at)[1]
            return Drag(
                lambda to: self._lift(sketch, n, plot.data(plot.inside(to))[1] + offset),
                release=release,
            )
        if (point := self._near(sketch.targets, at)) is None:
            return None
        ids = scene.points.ids[scene.problem.training[[point]]]

        def move(to: QPointF) -> None:
            xy = plot.data(plot.inside(to))
            self._figure.edit("Move", lambda s: edits.move(s, s.points.indexes_of(ids), xy))

        return Drag(move, release=release)

    def key(self, event: QKeyEvent) -> bool:
        """Left and right choose a bump, and up and down change its height."""
        sketch = self.feed.value
        if sketch is None or sketch.bumps.fit or Qt.Key(event.key()) not in ARROWS:
            return False
        across, up = ARROWS[Qt.Key(event.key())]
        n = self._keyed = 0 if self._keyed is None else (self._keyed + across) % len(sketch.tips)
        if up:
            pixels = 1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else ARROW_STEP
            top = sketch.tips[n, 1] + up * pixels * self.plot.unit[1]
            self._lift(sketch, n, top, gesture=("height", n))
        self._figure.redraw()
        return True

    def _lift(self, sketch: Sketch, n: int, top: float, gesture: object = None) -> None:
        """Give bump n the aₙ that puts its tip at this height on the plot."""
        problem = sketch.bumps.problem
        if own := sketch.bumps.K[n, n]:
            a = float((top - sketch.ground) / problem.target_scale.spread / own)
            point_id = int(problem.points.ids[problem.training[n]])
            self._figure.edit("Height", lambda scene: set_height(scene, point_id, a), gesture)


def _holding(view: Box, sketch: Sketch) -> Box:
    """The view, made tall enough for the tip and the foot of every bump."""
    heights = np.append(sketch.tips[:, 1], sketch.ground)
    margin = MARGIN * max(view.height, np.ptp(heights))
    bottom = min(view.bottom, float(heights.min() - margin))
    return view._replace(bottom=bottom, top=max(view.top, float(heights.max() + margin)))


def _draw_handle(ink: Ink, at: Floats, radius: float, is_keyed: bool) -> None:
    theme = ink.theme
    ink.disc(at, radius, theme.background, 0.85, theme.second, 4 if is_keyed else 2.2)
    arrowhead = np.array([(-0.35, 0.15), (0.35, 0.15), (0, 0.65)]) * radius * theme.scale
    for sign in (-1, 1):
        ink.area(at + sign * arrowhead, theme.second)

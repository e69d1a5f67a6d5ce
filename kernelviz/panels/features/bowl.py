"""Points lifted from their plane to (x₁, x₂, x₁² + x₂²), and a level plane to cut them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from kernelviz.analysis import cuts
from kernelviz.analysis.cuts import Tally
from kernelviz.drawing.axis import Axis
from kernelviz.drawing.gestures import Drag
from kernelviz.drawing.ink import Ink, path_through
from kernelviz.drawing.text import named
from kernelviz.maths.arrays import Floats
from kernelviz.panels.features.camera import rotation, turn_by_drag, turn_by_key
from kernelviz.panels.features.cutting import KEY_STEP, LARGE, TINT, Cutting
from kernelviz.scene.box import Box

# The bowl is drawn with a rim of radius 1.
DEPTH = 1.3
HOVER = 0.55  # of its bottom above the floor, so that it hides none of the shadows there
SIDE = 1.02  # half the width of the floor and of the plane
RULER = 1.5  # how far to the right it stands
ROOM = Box(-1.55, 1.85, -1.3, 1.4)
LEAST_UPRIGHT = 0.2  # of a height that still shows; from further overhead none can be dragged
SQUARE = SIDE * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
ANGLES = np.linspace(0, 2 * np.pi, 97)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


class PlaneCutting(Cutting):
    """Heights here are shares of the bowl's top, and places are in units of its rim's radius."""

    description = "a plane placed by hand among (x₁, x₂, x₁² + x₂²)"

    def arrange(self, rect: QRectF) -> None:
        self.plot.place(rect, ROOM, None, ratio=1)
        self._names = [named(name) for name in self.scene.columns[:2]]
        self._top = cuts.bowl_top(self.scene)
        self._level = cuts.height(self.scene) / self._top
        self._xy = self.scene.points.xy / np.sqrt(self._top)
        self._heights = cuts.bowl(self._xy)[:, 2]
        self._camera = rotation(self.scene.options)

    def _z(self, height: Floats | float | None) -> Floats | float:
        """None is the floor. All sinks as the points rise, which keeps them in the middle."""
        above_floor = 0 if height is None else HOVER + DEPTH * height
        return self.rise * (above_floor - 0.8)

    def _seen(self, xy: Floats, height: Floats | float | None) -> Floats:
        """Rows of right, up, and towards the viewer."""
        places = np.column_stack([xy, np.broadcast_to(self._z(height), len(xy))])
        return np.asarray(places @ self._camera.T)

    def _screen(self, xy: Floats, height: Floats | float | None) -> Floats:
        return self.plot.pixels(self._seen(xy, height)[:, :2])

    def places(self) -> Floats:
        return self._seen(self._xy, self._heights)[:, :2]

    def _on_ruler(self, height: float) -> Floats:
        return np.array([RULER, self._z(height) * self._camera[1, 2]])

    def handles(self) -> Floats:
        return self._on_ruler(self._level)[None] if self.rise == 1 else np.empty((0, 2))

    def draw(self, ink: Ink, tally: Tally) -> None:
        at = self.plot.pixels(self.places())
        order = np.argsort(self._seen(self._xy, self._heights)[:, 2])
        is_from_above = self._camera[2, 2] >= 0
        is_in_front = (self._heights[order] > self._level) == is_from_above
        with ink.clipped(self.plot.area):
            self._draw_floor(ink, tally)
            self.draw_points(ink, self._screen(self._xy, None), None)
            self._draw_bowl(ink)
            self.draw_points(ink, at, tally, order[~is_in_front])
            if self.rise == 1:
                self._draw_plane(ink)
            self.draw_points(ink, at, tally, order[is_in_front])
            if self.rise == 1:
                self._draw_ruler(ink)
                corner = (self.plot.area.left(), self.plot.area.bottom())
                if not ink.still:
                    ink.text(corner, "Drag the background to turn", ink.theme.muted, anchor=(0, 1))

    def _draw_floor(self, ink: Ink, tally: Tally) -> None:
        theme = ink.theme
        square = self._screen(SQUARE, None)
        ink.line(square, theme.rule, 1.2)
        for axis, direction in enumerate(SIDE * np.eye(2)):
            start, end, beyond = self._screen(np.outer([-1, 1, 1.12], direction), None)
            ink.line([start, end], theme.muted, 1, 0.5)
            ink.text(beyond, self._names[axis], anchor=(0.5, 0.5), size=1.3, italic=True)
        if self.rise == 1:
            circle = self._screen(np.sqrt(self._level) * CIRCLE, None)
            inside, outside = map(self.fill_of, tally.classes)
            ink.area(np.vstack([square, circle, square[0]]), outside, ink.theme.wash(TINT))
            ink.area(circle, inside, ink.theme.wash(TINT))
            ink.line(circle, theme.third, 2.5)

    def _draw_bowl(self, ink: Ink) -> None:
        radii = np.linspace(0, 1, 25)
        rings = [self._screen(radius * CIRCLE, radius**2) for radius in radii[4::4]]
        ribs = [self._screen(np.outer(radii, way), radii**2) for way in CIRCLE[:-1:8]]
        ink.lines(rings + ribs, ink.pen(ink.theme.muted, 0.8, 0.3 * self.rise))

    def _draw_plane(self, ink: Ink) -> None:
        """With the circle in which it meets the bowl, and lines that drop that to the floor."""
        shade = ink.theme.third
        square = self._screen(SQUARE, self._level)
        radius = np.sqrt(self._level)
        sides = radius * np.outer([-1, 1], self._camera[0, :2])
        for drop in zip(self._screen(sides, self._level), self._screen(sides, None), strict=True):
            ink.line(drop, shade, 1.2, 0.8, dashed=True)
        ink.area(square, shade, 0.17)
        ink.line(square, shade, 1.4)
        ink.line(self._screen(radius * CIRCLE, self._level), shade, 2.5)

    def _draw_ruler(self, ink: Ink) -> None:
        theme = ink.theme
        bottom, top, handle = self.plot.pixels([*map(self._on_ruler, (0, 1, self._level))])
        edge = self._screen(SIDE * self._camera[:1, :2], self._level)[0]
        ink.line([edge, handle], theme.third, 1.4)
        ink.line([bottom, top], theme.muted, 1.4)
        axis = Axis.between(0, self._top, 5)
        name = axis.titled(" + ".join(f"{name}²" for name in self._names))
        ink.text(top - (0, 16 * theme.scale), name, anchor=(0.5, 1), size=LARGE, italic=True)
        for value, words in axis.ticks:
            at = self.plot.pixels(self._on_ruler(value / self._top))
            ink.line([at, at + np.array([5 * theme.scale, 0])], theme.muted)
            ink.text(at + np.array([15 * theme.scale, 0]), words, theme.muted, optional=True)

    def grab(self, at: QPointF) -> Drag | None:
        upright = self._camera[1, 2]
        plane = path_through(self._screen(SQUARE, self._level))
        plane.setFillRule(Qt.FillRule.WindingFill)
        is_on_plane = self.handle_at(at) is not None or plane.contains(at)
        if self.rise < 1 or upright < LEAST_UPRIGHT or not is_on_plane:
            return None
        level = self._level

        def move(to: QPointF) -> None:
            up = (self.plot.data(to) - self.plot.data(at))[1]
            self._set_level(level + up / (upright * DEPTH))

        return Drag(move)

    def drag_background(self, at: QPointF) -> Drag | None:
        options = self.scene.options
        return Drag(lambda to: turn_by_drag(self.figure, options, to - at))

    def _set_level(self, level: float, gesture: object = None) -> None:
        self.move_cut(gesture, cut_height=float(np.clip(level, 0, 1) * self._top))

    def nudge(self, right: int, up: int) -> None:
        if right:
            turn_by_key(self.figure, right, 0)
        elif self.rise == 1:
            self._set_level(self._level + KEY_STEP * up, "nudge the cut")

"""Arrows that show how each column lies in a slanted plane. Their tips are handles to turn it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from kernelviz.drawing.ink import Ink
from kernelviz.drawing.plot import within
from kernelviz.drawing.text import fitted, named
from kernelviz.drawing.theme import Theme
from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.scene.scene import Scene

MOST_ARROWS = 12
RADII = (26, 54)  # pixels
RADIUS_SHARE = 0.11  # of the canvas's shorter side
NAME_ROOM = 1.9  # radii
NAME_SIZE = 0.8
NAME_HEIGHT = 12.5
GAP = 6
GRIP = 9
NEARLY_AS_EMPTY = 2  # a corner with up to this many more points is not worth moving from


@dataclass(frozen=True, eq=False)
class Compass:
    """Where it lies and which columns it has. That holds still while an arrow is being moved."""

    corner: int
    box: QRectF
    radius: float
    rooms: tuple[float, float]  # for the names on its left and on its right
    unit: float  # pixels to an arrow of length 1, which is a column that lies in the plane
    columns: Ints  # among the inputs, the longest arrow first
    theme: Theme

    @classmethod
    def of(
        cls,
        scene: Scene,
        area: QRectF,
        points: Floats,
        theme: Theme,
        before: "Compass | None",
        still: bool,
    ) -> "Compass":
        """In the corner of `area` with the fewest of the `points`, which are in pixels."""
        scale = theme.scale
        shorter_side = min(area.width(), area.height())
        radius = float(np.clip(RADIUS_SHARE * shorter_side, *np.multiply(RADII, scale)))
        basis = scene.frame.subspace.basis
        lengths = np.linalg.norm(basis, axis=0)
        longest = np.argsort(-lengths, kind="stable")[:MOST_ARROWS]
        is_left = basis[0, longest] < 0
        place_on_side = np.where(is_left, is_left.cumsum(), (~is_left).cumsum())
        columns = longest[place_on_side <= _names_on_a_side(radius, theme)]
        room = int(2 * NAME_ROOM * radius)
        names = (named(scene.frame.inputs[j]) for j in columns)
        widths = np.array([fitted(name, room, NAME_SIZE * scale).width for name in names])
        rooms = _rooms(widths, basis[0, columns] < 0, room, still)
        width = sum(rooms) + 2 * (radius + 2 * GAP * scale)
        height = _names_on_a_side(radius, theme) * NAME_HEIGHT * scale + GAP * scale
        inner = area.adjusted(GAP, GAP, -GAP, -GAP)
        boxes = [
            QRectF(left, top, width, height)
            for top in (inner.top(), inner.bottom() - height)
            for left in (inner.right() - width, inner.left())
        ]
        is_left = basis[0, columns] < 0
        covered = np.array([within(_in_use(box, rooms, is_left), points).sum() for box in boxes])
        corner = int(covered.argmin())
        if before and covered[before.corner] <= covered[corner] + NEARLY_AS_EMPTY:
            corner = before.corner
        return cls(corner, boxes[corner], radius, rooms, radius / lengths.max(), columns, theme)

    @property
    def centre(self) -> Floats:
        left, right = self.rooms
        return np.array([self.box.center().x() + (left - right) / 2, self.box.center().y()])

    def tips(self, scene: Scene) -> Floats:
        """In pixels, for each of its columns."""
        arrows = scene.frame.subspace.basis[:, self.columns].T
        return np.asarray(self.centre + arrows * (self.unit, -self.unit))

    def column_at(self, scene: Scene, at: QPointF) -> int | None:
        """By its arrow's tip or, since short arrows bunch up, by its name."""
        scale = self.theme.scale
        tips = self.tips(scene)
        gaps = np.hypot(*(tips - at.toTuple()).T)
        if gaps.min() <= GRIP * scale:
            return int(self.columns[gaps.argmin()])
        for column, (x, y) in zip(self.columns.tolist(), self._name_places(tips), strict=True):
            is_left = x < self.centre[0]
            name = named(scene.frame.inputs[column])
            width = fitted(name, int(self.rooms[0 if is_left else 1]) + 1, NAME_SIZE * scale).width
            outwards = x - at.x() if is_left else at.x() - x
            if 0 <= outwards <= width + GAP and abs(at.y() - y) <= NAME_HEIGHT * scale / 2:
                return int(column)
        return None

    def veil(self, scene: Scene) -> QRectF:
        """The part of its box that is in use."""
        is_left = self._name_places(self.tips(scene))[:, 0] < self.centre[0]
        return _in_use(self.box, self.rooms, is_left)

    def draw(self, ink: Ink, scene: Scene, active: int | None) -> None:
        theme = self.theme
        tips = self.tips(scene)
        places = self._name_places(tips)
        ink.box(self.veil(scene), theme.background, 0.72, corner=6)
        ink.disc(self.centre, self.radius / theme.scale, edge=theme.rule, width=1)
        for column, tip, place in zip(self.columns, tips, places, strict=True):
            is_active = column == active
            shade = theme.first if is_active else theme.ink
            is_left = place[0] < self.centre[0]
            ink.line([tip, place], shade, 0.6, 0.3)
            ink.arrow(self.centre, tip, shade, 1.6 if is_active else 0.9)
            if is_active:
                ink.disc(tip, 6, shade, 0.15, shade, 1.2)
            ink.text(
                (place[0] - 2 if is_left else place[0] + 2, place[1]),
                named(scene.frame.inputs[column]),
                shade,
                anchor=(1 if is_left else 0, 0.5),
                size=NAME_SIZE,
                room=self.rooms[0 if is_left else 1] + 1,
            )

    def _name_places(self, tips: Floats) -> Floats:
        """In a list on either side of the dial, each as near to its arrow's direction as fits."""
        step = NAME_HEIGHT * self.theme.scale
        most = _names_on_a_side(self.radius, self.theme)
        offsets = tips - self.centre
        directions = offsets / np.maximum(np.hypot(*offsets.T), 1e-9)[:, None]
        from_left = np.argsort(directions[:, 0])
        on_left = int(np.clip((directions[:, 0] < 0).sum(), len(tips) - most, most))
        places = np.empty_like(tips)
        reach = (most - 1) * step / 2
        for sign, side in ((-1, from_left[:on_left]), (1, from_left[on_left:])):
            from_top = side[np.argsort(directions[side, 1])]
            places[from_top, 0] = sign * (self.radius + GAP * self.theme.scale / 2)
            places[from_top, 1] = _spread(directions[from_top, 1] * reach, step, reach)
        return np.asarray(self.centre + places)


def _rooms(widths: Floats, is_left: Bools, total: float, still: bool) -> tuple[float, float]:
    """On screen any arrow may be dragged to either side. An export gives each side its need."""
    if not still:
        each = min(float(widths.max()), total / 2)
        return each, each
    left, right = (float(widths[side].max(initial=0)) for side in (is_left, ~is_left))
    return min(left, max(total / 2, total - right)), min(right, max(total / 2, total - left))


def _in_use(box: QRectF, rooms: tuple[float, float], is_left: Bools) -> QRectF:
    """The box without the room of a side that has no names."""
    return box.adjusted(0 if is_left.any() else rooms[0], 0, -rooms[1] if is_left.all() else 0, 0)


def _names_on_a_side(radius: float, theme: Theme) -> int:
    """A list is a little taller than the dial."""
    return int(2 * radius / (NAME_HEIGHT * theme.scale)) + 2


def _spread(heights: Floats, step: float, reach: float) -> Floats:
    """Ascending heights, moved until they are a `step` apart and within ±`reach`."""
    rungs = step * np.arange(len(heights))
    pushed_down = np.maximum.accumulate(heights - rungs)
    pushed_up = np.minimum.accumulate((heights - rungs)[::-1])[::-1]
    lowest_start = reach - rungs.max(initial=0)
    return np.asarray(np.clip((pushed_down + pushed_up) / 2, -reach, lowest_start) + rungs)

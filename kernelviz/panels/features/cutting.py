"""What the three cuts by hand have in common: large points, handles and a count of mistakes."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from kernelviz.analysis.cuts import Tally, is_beyond
from kernelviz.drawing.axis import Axis
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.gestures import Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.legend import Legend
from kernelviz.drawing.markers import Marker, draw_points, marker_scale
from kernelviz.drawing.plot import Plot
from kernelviz.drawing.text import named
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.notation import counted
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene

FULLY_LIFTED = 0.98  # a slider is seldom pushed to its very last pixel
GRIP = 18  # pixels
GUTTER = 34
HEADER_HEIGHT = 44
NUMBERS_HEIGHT = 26  # under a line of points
LARGE = 1.2  # the size of text
FEW_POINTS = 40  # which are drawn largest
TINT = 0.16
SHADOW = 0.4  # the opacity of what a lifted point leaves behind
KEY_STEP = 0.01  # of the range, for one press of an arrow key


class Cutting:
    """A part of the features figure, which hands it the room, the mouse and the keys."""

    description = ""  # for an export's caption

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.plot = figure.new_plot()  # on which the handles lie

    # What subclasses fill in.

    def arrange(self, rect: QRectF) -> None:
        raise NotImplementedError

    def draw(self, ink: Ink, tally: Tally) -> None:
        raise NotImplementedError

    def places(self) -> Floats:
        """Of the points, in the coordinates of `plot`."""
        raise NotImplementedError

    def handles(self) -> Floats:
        """In the coordinates of `plot`. There are none until the cut is shown."""
        raise NotImplementedError

    def grab(self, at: QPointF) -> Drag | None:
        """The drag that moves the cut, if a press here takes hold of it."""
        raise NotImplementedError

    def nudge(self, right: int, up: int) -> None:
        raise NotImplementedError

    def drag_background(self, at: QPointF) -> Drag | None:
        return None

    # What they share.

    @property
    def scene(self) -> Scene:
        return self.figure.current

    @property
    def rise(self) -> float:
        """How far the points are lifted, from 0 to 1."""
        return min(max(self.scene.options.lift / FULLY_LIFTED, 0), 1)

    def move_cut(self, gesture: object = None, **options: Any) -> None:
        self.figure.edit("Move the cut", lambda scene: edits.set_options(scene, **options), gesture)

    def handle_at(self, at: QPointF) -> int | None:
        distances = np.hypot(*(self.plot.pixels(self.handles()) - at.toTuple()).T)
        is_near = (distances <= GRIP * self.figure.theme.scale).any()
        return int(distances.argmin()) if is_near else None

    def fill_of(self, label: int) -> str:
        theme = self.figure.theme
        return theme.as_fill(theme.colours(self.scene)[label])

    @property
    def line_name(self) -> str:
        """Of the one coordinate that points on a line have."""
        return named(self.scene.columns[0]) if self.scene.is_from_table else "x"

    def draw_header(self, ink: Ink, rect: QRectF, tally: Tally) -> None:
        theme = ink.theme
        keys = []
        room = rect.width()
        if len(self.handles()):
            keys.append((Marker(0, theme.muted, 3.4, ringed=1), "on the wrong side"))
            words = counted(tally.mistakes, "mistake") if tally.mistakes else "No mistakes"
            shade = theme.bad if tally.mistakes else theme.good
            at = (rect.right(), rect.top() + 16 * theme.scale)
            count = ink.text(at, words, shade, anchor=(1, 0.5), size=1.7, bold=True, room=room / 2)
            room -= count.width() + 8
        larger = replace(theme, scale=LARGE * theme.scale)
        legend = Legend.of(self.scene, keys, room, larger)
        legend.draw(replace(ink, theme=larger), rect.left(), rect.top() + 6 * theme.scale)

    def draw_points(
        self, ink: Ink, at: Floats, tally: Tally | None, only: Ints | None = None
    ) -> None:
        """With no tally, they are the shadows that the lifted points leave behind."""
        count = len(at)
        only = np.arange(count) if only is None else only
        room = self.figure.width() * self.figure.height() / ink.theme.scale**2
        size = marker_scale(count, room / 4) * (1.8 if count <= FEW_POINTS else 1.2)
        if tally is None:
            draw_points(ink, self.scene, only, at[only], 0.8 * size, opacity=SHADOW)
        else:
            is_ringed = tally.wrong[only] & bool(len(self.handles()))
            draw_points(ink, self.scene, only, at[only], size, is_ringed)

    def draw_handles(self, ink: Ink) -> None:
        if not ink.still:
            for at in self.plot.pixels(self.handles()):
                ink.disc(at, 10, ink.theme.background, 1, ink.theme.third, 2.5)
                ink.disc(at, 4.5, ink.theme.third)

    def tint_stretches(self, ink: Ink, strip: Plot, cuts: Floats, tally: Tally) -> None:
        """Colour each stretch of x between the `cuts` as the class that it is given."""
        box = strip.box
        for left, right in pairwise([box.left, *cuts, box.right]):
            side = is_beyond(self.scene, np.array([[(left + right) / 2, 0]]))[0]
            corners = [(left, box.top), (right, box.top), (right, box.bottom), (left, box.bottom)]
            ink.area(
                strip.pixels(corners),
                self.fill_of(tally.classes[int(side)]),
                ink.theme.wash(TINT),
            )

    def draw_number_line(self, ink: Ink, strip: Plot) -> None:
        """Along the middle of the strip, with its numbers underneath."""
        theme = ink.theme
        box = strip.box
        start, end = strip.pixels([(box.left, 0), (box.right, 0)])
        ink.line([start, end], theme.muted, 1.4)
        axis = Axis.between(box.left, box.right, strip.area.width() / (56 * theme.scale))
        below = strip.area.bottom() + 0.5 * NUMBERS_HEIGHT * theme.scale
        name = axis.titled(self.line_name)
        ink.text((end[0], below), name, anchor=(1, 0.5), size=1.3, italic=True)
        for value, words in axis.ticks:
            x, y = strip.pixels((value, 0))
            ink.line([(x, y - 4 * theme.scale), (x, y + 4 * theme.scale)], theme.muted)
            ink.text((x, below), words, theme.muted, anchor=(0.5, 0.5), size=1.1, optional=True)

"""What each term of a sum of kernels adds to a curve, in strips under the canvas.

Each strip has a scale of its own, since a season may be a hundredth of the size of its trend.
"""

from itertools import cycle

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.curve import Curve, has_parts, shows_prior
from kernelviz.analysis.picture import Picture
from kernelviz.drawing.axis import Axis
from kernelviz.drawing.curves import graph
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.lines import draw_lines
from kernelviz.drawing.plot import Plot
from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Scene

STRIP_SHARE = 0.22  # of the figure's height, for one strip
MOST_SHARE = 0.55  # and for all of them
TITLE_HEIGHT = 18
NUMBERS_HEIGHT = 19  # what a plot keeps below itself for its numbers
TICK_SPACING = 20
LEAST_TICKS = 5  # with room for so many, an axis is sure to get two
X_TICK_SPACING = 56  # as on the canvas, so that the grid lines of the two meet


class PartStrips:
    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._plots: list[Plot] = []  # made as they are needed
        self._names: list[str] = []
        self._curve: Curve | None = None

    def reserve(self, scene: Scene, rect: QRectF) -> float:
        """The height that they take of `rect`. It does not wait for a result, so nothing jumps."""
        problem = scene.problem
        is_shown = scene.options.parts and has_parts(problem) and len(problem.training) > 0
        terms = scene.kernel.terms() if is_shown and not shows_prior(problem, scene.options) else []
        self._names = [_name(number, term) for number, term in enumerate(terms, 1)]
        return min(STRIP_SHARE * len(self._names), MOST_SHARE) * rect.height()

    def arrange(self, main: Plot, rect: QRectF, picture: Picture | None) -> None:
        """`rect` is the room that they reserved, and `main` the canvas above it."""
        count = len(self._names)
        scale = main.theme.scale
        curve = picture.curve if picture else None
        self._curve = curve if curve and len(curve.parts) == count else None
        self._plots += [
            Plot(self._figure.scene(), main.theme) for _ in range(count - len(self._plots))
        ]
        for plot in self._plots[count:]:
            plot.hide()
        numbers = NUMBERS_HEIGHT * scale
        step = (rect.height() - numbers) / max(count, 1)
        for index, plot in enumerate(self._plots[:count]):
            top = rect.top() + index * step + TITLE_HEIGHT * scale
            room = QRectF(rect.left(), top, rect.width(), step - TITLE_HEIGHT * scale + numbers)
            box = _box(main.box, self._curve.parts[index] if self._curve else np.array([-1, 1]))
            plot.place(room, box, ("", ""), gutter=round(main.area.left() - rect.left()) / scale)
            across = Axis.between(*box[:2], plot.area.width() / (X_TICK_SPACING * scale))
            is_last = index == count - 1
            plot.x_axis = across if is_last else Axis([(x, "") for x, _ in across.ticks])
            plot.y_axis = Axis.between(
                *box[2:], max(LEAST_TICKS, plot.area.height() / (TICK_SPACING * scale))
            )

    def draw(self, ink: Ink) -> None:
        theme = ink.theme
        shades = cycle((theme.second, theme.good, theme.third, theme.bad))
        for index, (name, plot) in enumerate(zip(self._names, self._plots, strict=False)):
            shade = next(shades)
            area = plot.area
            ink.text((area.left(), area.top() - 1), name, shade, anchor=(0, 1), room=area.width())
            plot.draw_axes(ink)
            if curve := self._curve:
                with ink.clipped(area):
                    lines = graph(plot, curve.x, curve.parts[index])
                    draw_lines(ink, plot, lines, ink.pen(shade, 1.4))


def _box(view: Box, heights: Floats) -> Box:
    around = Box.around(np.column_stack([heights, heights]))
    return view._replace(bottom=around.bottom, top=around.top)


def _name(number: int, term: Kernel) -> str:
    """Such as "part 2: rbf × periodic"."""
    factors = [part.name.replace("_", " ") for part in term.parts() if part.name != "constant"]
    return f"part {number}: {' × '.join(factors) or 'constant'}"

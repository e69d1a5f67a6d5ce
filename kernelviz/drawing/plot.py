"""A pyqtgraph view with axes, placed by hand so that its pixels are known exactly."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from kernelviz.analysis.colouring import Pixels
from kernelviz.drawing.axis import Axis, Ticks
from kernelviz.drawing.ink import Ink, as_image
from kernelviz.drawing.replay import Replay
from kernelviz.drawing.style import AS_IN_WINDOW
from kernelviz.drawing.text import named
from kernelviz.drawing.theme import Theme
from kernelviz.maths.arrays import Bools, Floats
from kernelviz.scene.box import Box
from kernelviz.scene.times import Kind

GRID_OPACITY = 0.07
ENLARGED = 1.9  # times; an image that is enlarged by more has few enough pixels to copy
TICK_SIZE = 0.9
TICK_LENGTH = 3
LEAST_SIZE = QSizeF(16, 16)


def within(rect: QRectF, pixels: Floats) -> Bools:
    x, y = pixels.T
    return np.asarray(
        (rect.left() <= x) & (x <= rect.right()) & (rect.top() <= y) & (y <= rect.bottom())
    )


def filling(box: Box, area: QRectF, ratio: float | None) -> Box:
    """All that `area` shows around `box`, if `ratio` x units are as long as one y unit."""
    return box if ratio is None else box.widened(ratio * area.width() / area.height())


def _narrowed(area: QRectF, box: Box, ratio: float) -> QRectF:
    """The largest part in the middle of `area` that shows just `box` at this ratio."""
    size = QSizeF(box.width / ratio, box.height)
    size.scale(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
    part = QRectF(QPointF(), size.expandedTo(LEAST_SIZE))
    part.moveCenter(area.center())
    return QRectF(part.toRect())


class Raster(pg.ImageItem):
    """An ImageItem for pixels that a worker has already coloured."""

    def __init__(self, background: str | None = None) -> None:
        """Given the `background`, it is opaque."""
        super().__init__(axisOrder="row-major")
        self._background = background
        self.pixels: Pixels | None = None

    def display(self, pixels: Pixels, box: Box) -> None:
        self.setVisible(True)
        if pixels is not self.pixels:
            rect = QRectF(box.left, box.top, box.width, -box.height)  # upright, so Qt only copies
            self.setImage(pixels, autoLevels=False, rect=rect)
        self.pixels = pixels

    def clear_pixels(self) -> None:
        self.setVisible(False)
        if self.pixels is not None:
            self.clear()
        self.pixels = None

    def paint(self, painter: QPainter, *_: object) -> None:
        if self.pixels is None:
            return
        image = as_image(self.pixels)
        is_enlarged = painter.deviceTransform().m11() > ENLARGED
        if self._background and is_enlarged:
            image = _laid_on(self._background, image)
        elif self._background:
            painter.fillRect(self.boundingRect(), QColor(self._background))
        painter.drawImage(self.boundingRect(), image)


def _laid_on(background: str, image: QImage) -> QImage:
    """Qt enlarges an opaque image in half the time."""
    opaque = QImage(image.size(), QImage.Format.Format_RGB32)
    opaque.fill(background)
    with QPainter(opaque) as painter:
        painter.drawImage(0, 0, image)
    return opaque


class Plot:
    def __init__(self, scene: Any, theme: Theme, is_main: bool = False) -> None:
        """A main plot takes the limits and titles of the theme's style."""
        self.theme = theme
        self._style = theme.style if is_main else AS_IN_WINDOW
        self.view = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.view.disableAutoRange()
        self.area = QRectF()
        self.box = Box(0, 1, 0, 1)
        self.gutter = 0.0
        self.titles: tuple[str, str] | None = None
        self.x_axis: Axis | None = None  # None for round numbers
        self.y_axis: Axis | None = None
        self.kinds: tuple[Kind, Kind] = ("numbers", "numbers")  # or dates, or clock times
        self.is_shown = False
        self.painted_over: Box | None = None  # the extent of an opaque image, if it shows one
        self._axes = Replay()
        scene.addItem(self.view)

    def hide(self) -> None:
        self.is_shown = False
        self.view.hide()

    def place(
        self,
        rect: QRectF,
        box: Box,
        titles: tuple[str, str] | None,
        ratio: float | None = None,
        gutter: float = 40,
        keeps_ratio: bool = False,
    ) -> None:
        """Show at least `box`. With a `ratio`, that many x units are as long as one y unit.

        `titles` of None leaves the axes out. The style's limits overrule the ratio, unless the plot
        `keeps_ratio` by taking less of its room.
        """
        scale = self.theme.scale
        self.titles = titles = titles and self._style.titled(titles)
        self.gutter = gutter
        left = below = 0.0
        if titles:
            x_title, y_title = titles
            left = (gutter + 16 if y_title else gutter) * scale
            below = (36 if x_title else 19) * scale
        area = QRectF(rect.adjusted(left, 0, 0, -below).toRect())
        area.setSize(area.size().expandedTo(LEAST_SIZE))
        if keeps_ratio and ratio:
            area = _narrowed(area, self._shown(box, area, ratio), ratio)
        box = self._shown(box, area, ratio)
        if self.is_shown and (area, box) == (self.area, self.box):
            return
        self.area = area
        self.box = box
        self.is_shown = True
        self.view.setGeometry(area)
        self.view.setRange(xRange=box[:2], yRange=box[2:], padding=0)
        self.view.show()

    def around(self, box: Box, ratio: float | None) -> Box:
        """All that it would show if it were placed on `box`."""
        return self._shown(box, self.area, ratio)

    def _shown(self, box: Box, area: QRectF, ratio: float | None) -> Box:
        style = self._style
        return style.limited(filling(style.limited(box), area, ratio))

    def set_ticks(self, x: Ticks | None, y: Ticks | None) -> None:
        self.x_axis, self.y_axis = (None if ticks is None else Axis(ticks) for ticks in (x, y))

    @property
    def unit(self) -> Floats:
        """The size of one pixel, in x and in y."""
        return np.array([self.box.width / self.area.width(), self.box.height / self.area.height()])

    def pixels(self, xy: ArrayLike, box: Box | None = None) -> Floats:
        """With a `box`, where they would lie if the plot showed that."""
        box = box or self.box
        # Column by column, which is ten times quicker than row by row.
        from_corner = np.asarray(xy, dtype=float, order="F") - (box.left, box.top)
        unit = (box.width / self.area.width(), -box.height / self.area.height())
        return np.asarray(from_corner / unit + self.area.topLeft().toTuple())

    def data(self, at: QPointF) -> Floats:
        from_corner = np.array((at - self.area.topLeft()).toTuple())
        return np.asarray(from_corner * self.unit * (1, -1) + (self.box.left, self.box.top))

    def contains(self, at: QPointF) -> bool:
        return self.is_shown and self.area.contains(at)

    def inside(self, at: QPointF) -> QPointF:
        """The nearest place in the plot."""
        area = self.area.adjusted(1, 1, -1, -1)
        x = min(max(at.x(), area.left()), area.right())
        y = min(max(at.y(), area.top()), area.bottom())
        return QPointF(x, y)

    def draw_axes(self, ink: Ink) -> None:
        """The frame and, unless the plot has none, the grid, the numbers and the titles."""
        axes = self.titles, self.gutter, self.kinds, self.x_axis, self.y_axis
        self._axes.draw(ink, (self.area, self.box, axes), self._draw_axes)

    def _draw_axes(self, ink: Ink) -> None:
        ink.box(self.area.adjusted(-0.5, -0.5, 0.5, 0.5), edge=self.theme.rule)
        if self.titles is not None:
            self._draw_y_axis(ink, self.titles[1])
            # Limits put a number of each axis at the corner. Their boxes meet, but not their ink.
            below = replace(ink, written=[]) if self._style.xlim else ink
            self._draw_x_axis(below, self.titles[0])

    def _draw_grid_line(self, ink: Ink, line: QRectF) -> None:
        """With the grid off, its end is left as a tick outside the frame."""
        if self.theme.style.grid:
            ink.fill(line, self.theme.ink, GRID_OPACITY)
        elif line.width() == 1:
            ink.fill(QRectF(line.left(), line.bottom(), 1, TICK_LENGTH), self.theme.muted, 1)
        else:
            ink.fill(
                QRectF(line.left(), line.top(), -TICK_LENGTH, 1).normalized(), self.theme.muted, 1
            )

    def _draw_y_axis(self, ink: Ink, name: str) -> None:
        area = self.area
        shade = self.theme.muted
        scale = self.theme.scale
        axis = self.y_axis or Axis.between(
            *self.box[2:], area.height() / (44 * scale), self.kinds[1]
        )
        title = axis.titled(named(name or "up"))
        if name:
            room = area.height() + 16 * scale
            ink.upright_text(
                (area.left() - (self.gutter + 8) * scale, area.center().y()), title, room
            )
        else:
            room = area.width() - 12
            if axis.needs_title:
                ink.text((area.left() + 6, area.top() + 4), title, shade, anchor=(0, 0), room=room)
        is_explained = not axis.needs_title or ink.fitted(title, room).is_complete
        gutter = (self.gutter - 4 if name else self.gutter + 4) * scale
        sizes = [ink.fitted(words, gutter, TICK_SIZE).size / scale for _, words in axis.ticks]
        for value, words in axis.ticks:
            y = int(area.top() + (self.box.top - value) / self.box.height * area.height())
            self._draw_grid_line(ink, QRectF(area.left(), y, area.width(), 1))
            if is_explained:
                at = (area.left() - 4 * scale, y)
                ink.text(
                    at, words, shade, anchor=(1, 0.5), size=min(sizes), room=gutter, optional=True
                )

    def _draw_x_axis(self, ink: Ink, name: str) -> None:
        area = self.area
        shade = self.theme.muted
        scale = self.theme.scale
        axis = self.x_axis or Axis.between(
            *self.box[:2], area.width() / (56 * scale), self.kinds[0]
        )
        title = axis.titled(named(name or "across"))
        if name:
            room = area.width()
            at = (area.center().x(), area.bottom() + 28 * scale)
            ink.text(at, title, shade, anchor=(0.5, 0.5), room=room)
        else:
            room = area.width() - 12
            at = (area.right() - 6, area.bottom() - 4)
            if axis.needs_title:
                ink.text(at, title, shade, anchor=(1, 1), room=room)
        is_explained = not axis.needs_title or ink.fitted(title, room).is_complete
        for value, words in axis.ticks:
            x = int(area.left() + (value - self.box.left) / self.box.width * area.width())
            self._draw_grid_line(ink, QRectF(x, area.top(), 1, area.height()))
            if is_explained:
                at = (x, area.bottom() + 10 * scale)
                ink.text(at, words, shade, anchor=(0.5, 0.5), size=TICK_SIZE, optional=True)

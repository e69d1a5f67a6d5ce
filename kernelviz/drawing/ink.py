"""Drawing in pixels, in the theme's colours. All text is plain: nothing is read as markup."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtSvg import QSvgRenderer
from shiboken6 import VoidPtr

from kernelviz.analysis import typeset
from kernelviz.analysis.colouring import Pixels
from kernelviz.drawing import text
from kernelviz.drawing.axis import tick_text
from kernelviz.drawing.layers import Layers
from kernelviz.drawing.theme import TEXT_PIXELS, Theme, font

FAR = 1e5  # pixels; Qt overflows, or dashes for ever, on coordinates much larger
HATCH_STEP = 7
PIECE = 32  # Qt's time for one anti-aliased line grows faster than its length


@lru_cache(maxsize=512)
def colour(name: str, opacity: float = 1) -> QColor:
    result = QColor(name)
    result.setAlphaF(opacity)
    return result


def bounded(points: ArrayLike) -> np.ndarray:
    return np.asarray(np.fmax(np.fmin(points, FAR), -FAR))


def path_through(points: np.ndarray) -> QPainterPath:
    """The points are copied straight into Qt's memory: a QPointF for each would be slow."""
    corners = QPolygonF()
    path = QPainterPath()
    corners.resize(len(points))
    memory: Any = VoidPtr(corners.data(), 16 * len(points), True)  # type: ignore[call-arg, arg-type]
    np.ndarray((len(points), 2), float, memory)[:] = points
    path.addPolygon(corners)
    return path


def _distances_along(points: np.ndarray) -> np.ndarray:
    return np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())


def _with_dashes_from(distance: float, pen: QPen) -> QPen:
    """The pen that carries on a dashed line, this many pixels from its start."""
    later = QPen(pen)
    later.setDashOffset(distance / pen.widthF() % sum(pen.dashPattern()))
    return later


def as_image(pixels: Pixels) -> QImage:
    """Shares the array's memory."""
    height, width = pixels.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied)


@lru_cache(maxsize=64)
def _renderer(svg: str, ink: str) -> QSvgRenderer:
    # Qt's own way to say "no stroke" is a pen with no brush, which its SVG and PDF draw in black.
    svg = svg.replace("<svg ", '<svg stroke="transparent" ', 1)
    return QSvgRenderer(svg.replace('"black"', f'"{ink}"').encode())


@dataclass
class Ink:
    painter: QPainter
    theme: Theme
    bounds: QRectF  # what can be seen; text is kept inside
    svg_of: Callable[[str], str | None]  # None while a formula is being typeset
    layers: Layers | None = None  # an export's, to which the painter belongs
    written: list[QRectF] = field(default_factory=list)  # where there is text so far

    @property
    def still(self) -> bool:
        """Whether this is an export, which has nothing that belongs to the mouse."""
        return self.layers is not None

    def pen(
        self, shade: str | None, width: float, opacity: float = 1, dashed: bool = False
    ) -> QPen:
        if shade is None:
            return QPen(Qt.PenStyle.NoPen)
        pen = QPen(colour(shade, opacity), width * self.theme.scale)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin if self.still else Qt.PenJoinStyle.BevelJoin)
        if dashed:
            pen.setDashPattern([4 / width, 3.5 / width])
        return pen

    def line(
        self,
        points: ArrayLike,
        shade: str,
        width: float = 1,
        opacity: float = 1,
        dashed: bool = False,
    ) -> None:
        self.lines([bounded(points)], self.pen(shade, width, opacity, dashed))

    def lines(self, lines: list[np.ndarray], pen: QPen) -> None:
        self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        if len(lines) > 1 and all(len(points) == 2 for points in lines):
            self.painter.drawLines([QLineF(*ends) for ends in np.reshape(lines, (-1, 4)).tolist()])
            return
        for points in lines:
            step = len(points) + 1 if self.still else PIECE
            is_dashed_in_pieces = len(points) > step + 1 and pen.style() != Qt.PenStyle.SolidLine
            along = _distances_along(points) if is_dashed_in_pieces else None
            for start in range(0, len(points) - 1, step):
                if along is not None:
                    self.painter.setPen(_with_dashes_from(along[start], pen))
                self.painter.drawPath(path_through(points[start : start + step + 1]))
            if along is not None:
                self.painter.setPen(pen)

    def _style(self, fill: str | None, opacity: float, edge: str | None, width: float) -> None:
        self.painter.setPen(self.pen(edge, width))
        self.painter.setBrush(colour(fill, opacity) if fill else Qt.BrushStyle.NoBrush)

    def area(self, points: ArrayLike, fill: str, opacity: float = 1) -> None:
        self._style(fill, opacity, None, 1)
        self.painter.drawPath(path_through(bounded(points)))

    def box(
        self,
        rect: QRectF,
        fill: str | None = None,
        opacity: float = 1,
        edge: str | None = None,
        width: float = 1,
        corner: float = 0,
    ) -> None:
        self._style(fill, opacity, edge, width)
        if corner:
            self.painter.drawRoundedRect(rect, corner, corner)
        else:
            self.painter.drawRect(rect.normalized())

    def hatch(self, rects: list[QRectF]) -> None:
        """Grey and striped, which no colour scale is."""
        path = QPainterPath()
        for rect in rects:
            path.addRect(rect)
        whole = path.boundingRect()
        starts = np.arange(whole.left() - whole.height(), whole.right(), HATCH_STEP)
        stripe = np.array([(0, whole.bottom()), (whole.height(), whole.top())])
        self.painter.save()
        self.painter.setClipPath(path.simplified())
        self.box(whole, self.theme.rule, 0.55)
        self.lines([np.add(stripe, (x, 0)) for x in starts], self.pen(self.theme.muted, 0.7, 0.5))
        self.painter.restore()

    def fill(self, rect: QRectF, shade: str, opacity: float) -> None:
        self.painter.fillRect(rect.toRect(), colour(shade, opacity))

    def disc(
        self,
        at: ArrayLike,
        radius: float,
        fill: str | None = None,
        opacity: float = 1,
        edge: str | None = None,
        width: float = 1.5,
    ) -> None:
        self._style(fill, opacity, edge, width)
        radius *= self.theme.scale
        self.painter.drawEllipse(QPointF(*bounded(at)), radius, radius)

    def arrow(
        self, tail: ArrayLike, tip: ArrayLike, shade: str, width: float = 2.4, dashed: bool = False
    ) -> None:
        start = bounded(tail)
        end = bounded(tip)
        length = float(np.linalg.norm(end - start))
        if length < 1:
            self.disc(end, 3, shade)
            return
        back = (start - end) / length * min(length, (5 + 3.2 * width) * self.theme.scale)
        side = 0.38 * back[::-1] * (1, -1)
        self.line([start, end + 0.75 * back], shade, width, dashed=dashed)
        self.area([end, end + back + side, end + 0.8 * back, end + back - side], shade)

    def metrics(self, size: float = 1, bold: bool = False) -> QFontMetricsF:
        return QFontMetricsF(font(size * self.theme.scale, bold))

    def width_of(self, words: str, size: float = 1, bold: bool = False) -> float:
        return text.width_of(words, size * self.theme.scale, bold)

    def fitted(
        self, words: str, room: float, size: float = 1, bold: bool = False, italic: bool = False
    ) -> text.Line:
        room = min(room + 1, self.bounds.width())
        return text.fitted(words, int(room), size * self.theme.scale, bold, italic)

    def rounded(
        self, value: float, room: float, size: float, digits: int = 3, form: str = "{}"
    ) -> str:
        """The value to as many significant digits as fit, up to `digits`."""
        forms = [form.format(tick_text(value, n)) for n in range(digits, 0, -1)]
        return next((words for words in forms if self.width_of(words, size) <= room), forms[-1])

    def keep_clear(self, at: ArrayLike, radius: float) -> None:
        """Keep labels off a marker."""
        reach = radius * self.theme.scale
        left, top = bounded(at) - reach
        self.written.append(QRectF(left, top, 2 * reach, 2 * reach))

    def is_free(self, rect: QRectF) -> bool:
        return not any(map(rect.intersects, self.written))

    def text(
        self,
        at: Any,
        words: str,
        shade: str | None = None,
        *,
        anchor: tuple[float, float] = (0, 0.5),
        size: float = 1,
        bold: bool = False,
        italic: bool = False,
        room: float = FAR,
        chip: bool = False,
        optional: bool = False,
    ) -> QRectF:
        """One line, fitted to `room`. `anchor` is the part of it that lies at `at`.

        It moves in from an edge that would clip it. If `optional`, it is left out where it would
        touch other text.
        """
        line = self.fitted(words, room, size, bold, italic)
        bounds = self.bounds
        x, y = float(at[0]), float(at[1])
        left = min(max(x - anchor[0] * line.width, bounds.left()), bounds.right() - line.width)
        top = min(max(y - anchor[1] * line.height, bounds.top()), bounds.bottom() - line.height)
        rect = QRectF(left, top, line.width, line.height)
        is_in_the_way = optional and not self.is_free(rect.adjusted(-3, 0, 3, 0))
        if not line.words or not bounds.contains(x, y) or is_in_the_way:
            return rect
        self.written.append(rect)
        if chip:
            self.box(rect.adjusted(-4, -1, 4, 1), self.theme.background, 0.85, corner=4)
        start = QPointF(left, top + line.ascent)
        face = font(line.size, bold, italic)
        if text.has_right_to_left(line.words):
            # As outlines: an export splits text into runs, and viewers then mirror its brackets.
            outlines = QPainterPath()
            outlines.setFillRule(Qt.FillRule.WindingFill)
            outlines.addText(start, face, line.words)
            self._style(shade or self.theme.ink, 1, None, 1)
            self.painter.drawPath(outlines)
        else:
            self.painter.setFont(face)
            self.painter.setPen(colour(shade or self.theme.ink))
            self.painter.drawText(start, line.words)
        return rect

    def wrapped(self, words: str, room: float, size: float = 1, bold: bool = False) -> list[str]:
        return text.wrapped(words, int(room), size * self.theme.scale, bold)

    def formula_size(self, latex: str, room: float, size: float = 1) -> QSizeF:
        natural = TEXT_PIXELS * 1.3 * size * self.theme.scale
        if (svg := self.svg_of(latex)) is None:
            return QSizeF(0, 1.3 * natural)
        drawn = _renderer(svg, self.theme.ink).viewBoxF().size()
        return drawn * min(natural / typeset.SIZE, max(room, 1) / max(drawn.width(), 1))

    def formula(self, latex: str, rect: QRectF) -> None:
        if (svg := self.svg_of(latex)) is not None:
            _renderer(svg, self.theme.ink).render(self.painter, rect)

    def cells(self, pixels: Pixels, rect: QRectF) -> None:
        """A heat map with sharp cells. Viewers blur a small image, so an export enlarges it."""
        if self.still:
            for axis in (0, 1):
                pixels = pixels.repeat(max(1, 900 // pixels.shape[axis]), axis)
        self.image(pixels, rect)

    def image(self, pixels: Pixels, rect: QRectF) -> None:
        pixels = np.ascontiguousarray(pixels)
        if self.layers is None:
            self.painter.drawImage(rect, as_image(pixels))
        else:
            self.layers.images.append((QRectF(rect), pixels))

    @contextmanager
    def clipped(self, rect: QRectF) -> Iterator[None]:
        self.painter.save()
        self.painter.setClipRect(rect)
        outer = self.bounds
        self.bounds = outer & rect
        clips = self.layers.clips if self.layers else []
        clips.append(QRectF(rect))
        try:
            yield
        finally:
            clips.pop()
            self.bounds = outer
            self.painter.restore()

    def upright_text(self, at: tuple[float, float], words: str, room: float) -> None:
        self.painter.save()
        self.painter.translate(*at)
        self.painter.rotate(-90)
        turned = replace(self, bounds=QRectF(-FAR, -FAR, 2 * FAR, 2 * FAR), written=[])
        turned.text((0, 0), words, self.theme.muted, anchor=(0.5, 0.5), room=room)
        self.painter.restore()

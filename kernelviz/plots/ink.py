"""Drawing in pixels, in the theme's colours. All text is plain: nothing is read as markup."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath, QPen
from PySide6.QtSvg import QSvgRenderer

from kernelviz.analysis import typeset
from kernelviz.analysis.colouring import Pixels
from kernelviz.plots.theme import TEXT_PIXELS, Theme, font

FAR = 1e5  # pixels; Qt overflows, or dashes for ever, on coordinates much larger
Placed = tuple[QRectF, Pixels]
PIECE = 64  # Qt's time for one anti-aliased line grows faster than its length


@lru_cache(maxsize=512)
def colour(name: str, opacity: float = 1) -> QColor:
    result = QColor(name)
    result.setAlphaF(opacity)
    return result


def bounded(points: ArrayLike) -> np.ndarray:
    return np.asarray(np.fmax(np.fmin(points, FAR), -FAR))


def path_through(points: np.ndarray) -> QPainterPath:
    path: QPainterPath = pg.arrayToQPath(*points.T, finiteCheck=False)
    return path


def as_image(pixels: Pixels) -> QImage:
    """Shares the array's memory."""
    height, width = pixels.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied)


@lru_cache(maxsize=64)
def _renderer(svg: str, ink: str) -> QSvgRenderer:
    # Qt's own way to say "no stroke" is a pen with no brush, which its SVG and PDF draw in black.
    svg = svg.replace("<svg ", '<svg stroke="transparent" ', 1)
    return QSvgRenderer(svg.replace('"black"', f'"{ink}"').encode())


@lru_cache(maxsize=2048)
def _measured(
    words: str, room: int, size: float, bold: bool, italic: bool
) -> tuple[str, float, float, float]:
    """The words as one line that fits, with its width, height and ascent."""
    metrics, words = QFontMetricsF(font(size, bold, italic)), " ".join(words.splitlines())
    if metrics.horizontalAdvance(words) > room:
        words = metrics.elidedText(words, Qt.TextElideMode.ElideRight, room)
    return words, metrics.horizontalAdvance(words), metrics.height(), metrics.ascent()


@lru_cache(maxsize=256)
def _wrapped(words: str, room: int, size: float, bold: bool) -> list[str]:
    metrics, lines = QFontMetricsF(font(size, bold)), [""]
    for word in words.split(" "):
        longer = f"{lines[-1]} {word}".lstrip()
        if metrics.horizontalAdvance(longer) <= room or not lines[-1]:
            lines[-1] = longer
        else:
            lines.append(word)
    return lines


@dataclass
class Ink:
    painter: QPainter
    theme: Theme
    svg_of: Callable[[str], str | None]  # None while a formula is being typeset
    images: list[Placed] | None = None  # an export's, which are painted before all else

    @property
    def still(self) -> bool:
        """Whether this is an export, which has nothing that belongs to the mouse."""
        return self.images is not None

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
        whole = self.still or pen.style() != Qt.PenStyle.SolidLine
        for points in lines:
            step = len(points) + 1 if whole else PIECE
            for start in range(0, len(points) - 1, step):
                self.painter.drawPath(path_through(points[start : start + step + 1]))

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
        start, end = bounded(tail), bounded(tip)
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
    ) -> QRectF:
        """One line, cut short to fit `room`. `anchor` is the part of it that lies at `at`."""
        style = size * self.theme.scale, bold, italic
        words, width, height, ascent = _measured(words[:300], int(room) + 1, *style)
        x, y = float(at[0]) - anchor[0] * width, float(at[1]) - anchor[1] * height
        rect = QRectF(x, y, width, height)
        if not abs(x) + abs(y) < FAR:
            return rect
        if chip:
            self.box(rect.adjusted(-4, -1, 4, 1), self.theme.background, 0.85, corner=4)
        self.painter.setFont(font(*style))
        self.painter.setPen(colour(shade or self.theme.ink))
        self.painter.drawText(QPointF(x, y + ascent), words)
        return rect

    def wrapped(self, words: str, room: float, size: float = 1, bold: bool = False) -> list[str]:
        return _wrapped(words, int(room), size * self.theme.scale, bold)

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
        if self.images is None:
            self.painter.drawImage(rect, as_image(pixels))
        else:
            self.images.append((QRectF(rect), pixels))

    @contextmanager
    def clipped(self, rect: QRectF) -> Iterator[None]:
        self.painter.save()
        self.painter.setClipRect(rect)
        try:
            yield
        finally:
            self.painter.restore()

    def upright_text(self, at: tuple[float, float], words: str, room: float) -> None:
        self.painter.save()
        self.painter.translate(*at)
        self.painter.rotate(-90)
        self.text((0, 0), words, self.theme.muted, anchor=(0.5, 0.5), room=room)
        self.painter.restore()

"""Point markers: one shape and colour for each class, with rings and outlines for their roles."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPicture, QPixmap
from shiboken6 import Shiboken

from kernelviz.analysis.outcomes import outcomes
from kernelviz.drawing.ink import Ink, bounded, colour
from kernelviz.drawing.theme import Theme, marker_path
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.methods import Method
from kernelviz.scene.scene import Scene

SHEET_COLUMNS = 16
# Shapes that only a legend uses.
LINE = -1
DASHES = -2
BAND = -3
OUTER_BAND = -4
LEVEL = -5
# Marks that are not points.
RING = -6
CROSS = -7
LEVEL_OPACITY = 0.5
BAND_OPACITY = 0.17
OUTER_BAND_OPACITY = 0.09
MANY_RINGS = 150  # from this many they are faint, or they would be a blot
OPACITY_STEPS = 8  # few, so that the sprites are few
PIP = 0.3  # the radius of the dot in a marker whose α is C, against the marker's
LIGHTEST = 0.8  # the size of a point with no weight, where others have some
HEAVIEST = 1.25  # the size of the support vector with the most weight, beside a plain marker


@dataclass(frozen=True)
class Marker:
    shape: int
    colour: str
    radius: float = 4.2
    hollow: bool = False  # held out
    ringed: float = 0  # misclassified; the ring's opacity
    outlined: bool = False  # a support vector
    at_bound: bool = False  # a support vector whose α is C
    framed: float = 0  # misplaced by the plane; the frame's opacity
    opacity: float = 1

    @classmethod
    def of(cls, scene: Scene, label: int, theme: Theme) -> "Marker":
        if scene.problem.is_regression:
            return cls(0, theme.muted, 3.7)
        return cls(label, theme.readable(scene.classes[label].colour))

    def side(self, theme: Theme, ratio: float) -> int:
        """Of the square of device pixels that it fits in."""
        border = 3.5 if self.ringed or self.framed else min(3.5, 0.5 + theme.scale)
        return 2 * ceil((1.5 * self.radius * theme.scale + border) * ratio)

    def paint(self, painter: QPainter, theme: Theme) -> None:
        """Centred on the painter's origin."""
        radius = self.radius * theme.scale
        fill = QColor(self.colour)
        if self.shape in (RING, CROSS):
            self._paint_mark(painter, theme)
            return
        if self.shape < 0:
            self._paint_sample(painter, theme)
            return
        edge = QColor(theme.background) if theme.is_dark else fill.darker(165)
        width = min(0.8, self.radius / 5)
        if self.hollow:
            edge = fill
            fill = QColor(theme.background)
            width = 1.4
            radius *= 0.85
        elif self.outlined:
            edge = QColor(theme.ink)
            width = min(1.4, self.radius / 3)
        fill.setAlphaF(self.opacity)
        edge.setAlphaF(self.opacity)
        pen = QPen(edge, width * theme.scale)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        painter.setBrush(fill)
        painter.drawPath(marker_path(self.shape, radius))
        if self.at_bound:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(theme.background, self.opacity))
            painter.drawEllipse(QPointF(), PIP * radius, PIP * radius)
        if self.ringed:
            painter.setPen(
                QPen(colour(theme.bad, self.ringed), min(1.3, self.radius / 3) * theme.scale)
            )
            painter.setBrush(Qt.BrushStyle.NoBrush)
            ring = 1.4 * self.radius * theme.scale + 2
            painter.drawEllipse(QPointF(), ring, ring)
        if self.framed:
            painter.setPen(QPen(colour(theme.ink, self.framed), 0.9 * theme.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            half = 1.4 * self.radius * theme.scale + 2
            painter.drawRect(QRectF(-half, -half, 2 * half, 2 * half))

    def _paint_mark(self, painter: QPainter, theme: Theme) -> None:
        radius = self.radius * theme.scale
        if self.shape == RING:
            painter.setPen(QPen(colour(self.colour), self.radius / 6 * theme.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(), radius, radius)
            return
        reach = 0.7 * radius
        strokes = [QLineF(-reach, -reach, reach, reach), QLineF(-reach, reach, reach, -reach)]
        for shade, width in ((theme.background, 1), (theme.ink, 0.68), (self.colour, 0.36)):
            painter.setPen(QPen(colour(shade), width * radius, c=Qt.PenCapStyle.RoundCap))
            painter.drawLines(strokes)

    def _paint_sample(self, painter: QPainter, theme: Theme) -> None:
        """A short piece of a line or a band."""
        scale = theme.scale
        height, opacity = {
            LINE: (2.2, 1),
            DASHES: (1.2, 0.7),
            LEVEL: (0.9, LEVEL_OPACITY),
            BAND: (9, theme.wash(BAND_OPACITY + OUTER_BAND_OPACITY)),
            OUTER_BAND: (9, theme.wash(OUTER_BAND_OPACITY)),
        }[self.shape]
        lefts, width = ((-7, -1.7, 3.6), 3.4) if self.shape == DASHES else ((-7,), 14)
        for left in lefts:
            piece = QRectF(left * scale, -height * scale / 2, width * scale, height * scale)
            painter.fillRect(piece, colour(self.colour, opacity))

    def draw(self, ink: Ink, at: ArrayLike) -> None:
        if not ink.still:
            stamp = sprite(self, ink.theme, ink.painter.device().devicePixelRatioF())
            half = stamp.deviceIndependentSize().width() / 2
            ink.painter.drawPixmap(QPointF(*(bounded(at) - half).tolist()), stamp)
            return
        ink.painter.save()
        ink.painter.translate(*bounded(at))
        self.paint(ink.painter, ink.theme)
        ink.painter.restore()


Entry = tuple[Marker | None, str]  # of a legend


@lru_cache(maxsize=2048)
def sprite(marker: Marker, theme: Theme, ratio: float) -> QPixmap:
    side = replace(marker, ringed=1).side(theme, ratio)  # so that icons have one size
    pixmap = QPixmap(side, side)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / ratio / 2, side / ratio / 2)
        marker.paint(painter, theme)
    return pixmap


def outcome_colours(scene: Scene, method: Method, theme: Theme) -> tuple[str, ...]:
    """Of the classes, or of the groups that the method makes up. A background has none."""
    own = (outcome.colour for outcome in outcomes(method, scene.classes))
    return tuple(shade and theme.readable(shade) for shade in own)


def swatch(label: int, shade: str, theme: Theme, hollow: bool = False) -> QPixmap:
    """A class's marker as an icon."""
    return sprite(Marker(label, theme.readable(shade), 8, hollow), replace(theme, scale=1), 3)


def draw_points(
    ink: Ink,
    scene: Scene,
    indexes: Ints,
    at: Floats,
    radius: float,
    ringed: ArrayLike = False,
    weight: ArrayLike = 0.0,
    framed: ArrayLike = False,
    opacity: ArrayLike = 1.0,
    at_bound: ArrayLike = False,
    cluster: ArrayLike = -1,
    cluster_colours: tuple[str, ...] = (),
) -> list[Marker]:
    """The scene's points `indexes` at the pixels `at`. Support vectors have a `weight` up to 1.

    A point that is in a `cluster` takes its colour, and keeps its own class's shape. It returns
    the kinds of marker that it drew.
    """
    radius *= ink.theme.style.marker_size
    ringed = np.logical_and(ringed, ink.theme.style.rings)
    steps = np.ceil(4 * np.sqrt(np.asarray(weight))).astype(int)
    shades = np.rint(OPACITY_STEPS * np.asarray(opacity))
    points = scene.points
    labels = points.labels[indexes]
    colours = (None, *cluster_colours)
    roles = (
        labels,
        points.held_out[indexes],
        ringed,
        steps,
        framed,
        shades,
        at_bound,
        np.add(cluster, 1),
    )
    shape = (len(scene.classes), 2, 2, 5, 2, OPACITY_STEPS + 1, 2, len(colours))
    codes = np.ravel_multi_index(tuple(np.asarray(role, dtype=int) for role in roles), shape)
    used = np.flatnonzero(np.bincount(codes))
    kinds = np.searchsorted(used, codes)
    shrink = LIGHTEST if np.any(steps) else 1
    ring_opacity, frame_opacity = (
        1 if np.count_nonzero(marked) < MANY_RINGS else 0.35 for marked in (ringed, framed)
    )
    markers = []
    for role in np.transpose(np.unravel_index(used, shape)).tolist():
        label, hollow, ring, step, frame, shade, bound, group = role
        marker = Marker.of(scene, label, ink.theme)
        size = round(marker.radius * radius * (HEAVIEST - 0.1 * (4 - step) if step else shrink), 1)
        markers.append(
            Marker(
                marker.shape,
                colours[group] or marker.colour,
                size,
                hollow,
                ringed=ring * ring_opacity,
                outlined=step > 0,
                at_bound=bool(bound and step),
                framed=frame * frame_opacity,
                opacity=shade / OPACITY_STEPS,
            )
        )
    if ink.layers:
        ink.layers.stamp([_picture(marker, ink.theme) for marker in markers], kinds, bounded(at))
    elif markers:
        _stamp(ink, tuple(markers), kinds, at)
    return markers


def _picture(marker: Marker, theme: Theme) -> QPicture:
    picture = QPicture()
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marker.paint(painter, theme)
    return picture


def _stamp(ink: Ink, markers: tuple[Marker, ...], kinds: Ints, at: Floats) -> None:
    """All the points in one call, in their own order, from one sheet of sprites."""
    ratio = ink.painter.device().devicePixelRatioF()
    sheet, cell = _sprite_sheet(markers, ink.theme, ratio)
    # Each row is laid out as a PixmapFragment: centre, source corner, source size, scale,
    # rotation and opacity. Qt takes the first one and a count.
    sides = np.array([marker.side(ink.theme, ratio) for marker in markers])
    insets = (cell - sides) // 2  # the clear border need not be copied
    rows, columns = np.divmod(np.arange(len(markers)), SHEET_COLUMNS)
    of_kinds = np.tile([0, 0, 0, 0, 0, 0, 1 / ratio, 1 / ratio, 0, 1], (len(markers), 1))
    of_kinds[:, 2:6] = np.transpose([columns * cell + insets, rows * cell + insets, sides, sides])
    fields = of_kinds.take(kinds, axis=0)
    fields[:, 0], fields[:, 1] = np.round(bounded(at.T) * ratio) / ratio
    first: Any = Shiboken.wrapInstance(fields.ctypes.data, QPainter.PixmapFragment)
    ink.painter.drawPixmapFragments(first, len(fields), sheet)


@lru_cache(maxsize=32)
def _sprite_sheet(markers: tuple[Marker, ...], theme: Theme, ratio: float) -> tuple[QPixmap, int]:
    sprites = [sprite(marker, theme, ratio) for marker in markers]
    cell = max(each.width() for each in sprites)
    sheet = QPixmap(cell * SHEET_COLUMNS, cell * ceil(len(sprites) / SHEET_COLUMNS))
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        for index, each in enumerate(sprites):
            row, column = divmod(index, SHEET_COLUMNS)
            inset = (cell - each.width()) // 2
            painter.drawPixmap(
                each.rect().translated(column * cell + inset, row * cell + inset), each
            )
    return sheet, cell


def marker_scale(count: int, area: float) -> float:
    """Markers shrink as they crowd a plot of this many square pixels."""
    return round(float(np.clip((area / max(count, 1) / 1300) ** 0.28, 0.45, 1)), 1)

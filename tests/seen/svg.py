"""The shapes, texts and images of an SVG that Qt wrote, in the pixels of its page."""

import base64
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

CURVE_STEPS = np.linspace(0, 1, 7)[1:, None]
COORDINATE = r"-?[\d.]+(?:e[-+]?\d+)?"


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points):
        return cls(*np.min(points, axis=0), *np.max(points, axis=0))

    @property
    def width(self):
        return self.right - self.left

    @property
    def height(self):
        return self.bottom - self.top

    @property
    def centre(self):
        return np.array([self.left + self.right, self.top + self.bottom]) / 2

    def holds(self, pixels, inset=0):
        offsets = np.abs(np.asarray(pixels) - self.centre)
        return (offsets <= np.array([self.width, self.height]) / 2 - inset).all(axis=-1)


@dataclass(eq=False)
class Shape:
    points: np.ndarray
    box: Box
    fill: str | None
    stroke: str | None
    opacity: float  # of the fill or, with none, of the stroke
    is_dashed: bool

    @cached_property
    def corners(self):
        return np.unique(self.points.round(2), axis=0)

    @cached_property
    def centre(self):
        return self.corners.mean(axis=0)

    @property
    def size(self):
        return max(self.box.width, self.box.height)

    @property
    def is_rectangle(self):
        xs, ys = self.points.round(2).T
        return len(set(xs)) == len(set(ys)) == 2 and len(self.corners) == 4

    def distances(self, pixels):
        """From each pixel to the nearest place on the outline."""
        steps = np.diff(self.points, axis=0)
        offsets = np.asarray(pixels)[:, None] - self.points[:-1]
        along = (offsets * steps).sum(axis=2) / np.maximum((steps**2).sum(axis=1), 1e-12)
        return np.linalg.norm(offsets - along.clip(0, 1)[..., None] * steps, axis=2).min(axis=1)


class Text(NamedTuple):
    words: str
    box: Box
    colour: str


@dataclass(eq=False)
class Image:
    colours: np.ndarray  # rows of RGB, as they look on white
    top_left: np.ndarray  # where the first row begins: a transform may have flipped the image
    bottom_right: np.ndarray

    @classmethod
    def of(cls, image: QImage, top_left=(0, 0), bottom_right=None):
        image = image.convertToFormat(QImage.Format.Format_RGBA8888)
        rgba = np.array(image.constBits(), np.float32).reshape(image.height(), image.width(), 4)
        on_white = 255 + (rgba[..., :3] - 255) * rgba[..., 3:] / 255
        if bottom_right is None:
            bottom_right = image.deviceIndependentSize().toTuple()
        return cls(on_white, np.array(top_left), np.array(bottom_right))

    @property
    def box(self):
        return Box.around([self.top_left, self.bottom_right])

    def at(self, pixels):
        shares = (np.asarray(pixels) - self.top_left) / (self.bottom_right - self.top_left)
        indexes = (shares * self.colours.shape[1::-1]).astype(int)
        return self.colours[indexes[..., 1], indexes[..., 0]]

    def cell_centres(self, rows, columns):
        across = self.box.left + (np.arange(columns) + 0.5) / columns * self.box.width
        down = self.box.top + (np.arange(rows) + 0.5) / rows * self.box.height
        return np.stack(np.meshgrid(across, down), axis=-1)


def rgb(colour):
    return np.array(QColor(colour).getRgb()[:3], float)


def painted(size, paint):
    """The SVG of what `paint` does with a painter."""
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setSize(size)
    generator.setResolution(round(QGuiApplication.primaryScreen().logicalDotsPerInch()))
    with QPainter(generator) as painter:
        paint(painter)
    return buffer.data().data()


def parse(svg: bytes):
    """All that leaves ink, in the order in which it is painted."""
    items = []
    for item in _walk(ElementTree.fromstring(svg), {}, np.eye(3)):
        if items and _continues(items[-1], item):
            start = items.pop()
            box = Box.around(np.reshape([start.box, item.box], (4, 2)))
            item = Text(start.words + item.words, box, item.colour)
        items.append(item)
    return items


def _continues(first, second):
    """Qt cuts a line of text wherever its script or its font changes."""
    if not (isinstance(first, Text) and isinstance(second, Text) and first.colour == second.colour):
        return False
    across = second.box.left - first.box.right, second.box.bottom - first.box.bottom
    upward = second.box.bottom - first.box.top, second.box.right - first.box.right
    return min(np.hypot(*across), np.hypot(*upward)) < 2.5


def _walk(element, inherited, matrix):
    tag = element.tag.rpartition("}")[2]
    style = inherited | element.attrib
    if transform := element.get("transform"):
        assert transform.startswith("matrix"), transform
        matrix = matrix @ np.vstack([_pairs(transform).T, (0, 0, 1)])

    def placed(points):
        return np.asarray(points, float) @ matrix[:2, :2].T + matrix[:2, 2]

    if tag in ("svg", "g"):
        for child in element:
            yield from _walk(child, style, matrix)
    elif tag == "text":
        yield Text(element.text, Box.around(placed(_text_corners(element))), style["fill"])
    elif tag == "image":
        encoded = element.get("{http://www.w3.org/1999/xlink}href").partition(",")[2]
        corners = placed(_rectangle(element))
        yield Image.of(QImage.fromData(base64.b64decode(encoded)), corners[0], corners[2])
    else:
        for outline in _outlines(tag, element):
            yield from _shape(placed(outline), style)


def _shape(points, style):
    def opacity(paint):
        if style[paint] == "none":
            return 0
        return float(style.get(f"{paint}-opacity", 1)) * float(style.get("opacity", 1))

    fill, stroke = (style[paint] if opacity(paint) else None for paint in ("fill", "stroke"))
    is_dashed = style.get("stroke-dasharray", "none") != "none"
    if (fill or stroke) and len(points) > 1:
        strength = opacity("fill") or opacity("stroke")
        yield Shape(points, Box.around(points), fill, stroke, strength, is_dashed)


def _pairs(text):
    return np.array(re.findall(COORDINATE, text), float).reshape(-1, 2)


def _rectangle(element):
    x, y, width, height = (float(element.get(key)) for key in ("x", "y", "width", "height"))
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)]


def _text_corners(element):
    font = QFont(element.get("font-family").split(",")[0].strip("'"))
    font.setPixelSize(round(float(element.get("font-size"))))
    font.setBold(int(element.get("font-weight")) > 500)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # as it was laid out
    metrics = QFontMetricsF(font)
    x, y = float(element.get("x")), float(element.get("y"))
    width = metrics.horizontalAdvance(element.text)
    return [(x, y - metrics.ascent()), (x + width, y + metrics.descent())]


def _outlines(tag, element):
    if tag == "rect":
        return [_rectangle(element)]
    if tag == "polyline":
        return [_pairs(element.get("points"))]
    if tag in ("circle", "ellipse"):
        centre = [float(element.get(key)) for key in ("cx", "cy")]
        radii = [float(element.get(key) or element.get("r")) for key in ("rx", "ry")]
        angles = np.linspace(0, 2 * np.pi, 25)
        return [centre + radii * np.column_stack([np.cos(angles), np.sin(angles)])]
    if tag == "path":
        return [_flattened(part) for part in element.get("d").split("M")[1:]]
    return []


def _flattened(part):
    """One run of a path, its cubic curves cut into straight steps."""
    straight, *curves = part.split("C")
    points = [*_pairs(straight)]
    for curve in curves:
        first, second, end, *onward = _pairs(curve)
        t, s = CURVE_STEPS, 1 - CURVE_STEPS
        points += [*(s**3 * points[-1] + 3 * s * t * (s * first + t * second) + t**3 * end)]
        points += onward
    return points

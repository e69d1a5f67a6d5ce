"""Reads a figure as a person does: by its words, its tick labels, its legend and its colours."""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np
from pytest import approx

from tests.seen.svg import Box, Image, Shape, Text, parse, rgb

NEAR = 1.2  # pixels; grid lines, from which places are read, lie on whole pixels
MARKER_SIZE = 30  # pixels; nothing larger is a marker
WHITE = "#ffffff"
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
NUMBER = rf"[−-]?\d+(?:,\d{{3}})*(?:\.\d+)?(?:e[−+-]?\d+|×10[{RAISED}]+)?"


def _plain(number):
    number = re.sub(f"^(−?)10(?=[{RAISED}])", r"\g<1>1e", number).replace("×10", "e")
    return number.translate(str.maketrans(RAISED + "−", "0123456789--", ",%°≥≤"))


def value(number):
    return float(_plain(number))


def reading(number, slack=0):
    """Equal to any value that rounds to the digits shown, give or take `slack`."""
    digits, _, exponent = _plain(number).partition("e")
    last_place = 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))
    return approx(value(number), abs=0.501 * last_place + slack)


def readings(words, slack=0):
    return [reading(number, slack) for number in re.findall(NUMBER, words)]


def tint_of(colours, palette):
    """Which colour of the palette each of `colours` is a tint of, or −1 where it is white."""
    ink = 255 - np.asarray(colours)
    directions = np.array([255 - rgb(colour) for colour in palette])
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return np.where(ink.max(axis=-1) < 3, -1, (ink @ directions.T).argmax(axis=-1))


def darkness(colours):
    return (255 - np.asarray(colours)).mean(axis=-1)


class Marker(NamedTuple):
    body: Shape
    ring: Shape | None

    @property
    def is_ringed(self):
        return self.ring is not None

    @property
    def is_hollow(self):
        return self.body.fill == WHITE

    @property
    def colour(self):
        return self.body.stroke if self.is_hollow else self.body.fill


class Page:
    def __init__(self, svg: bytes):
        self.items = parse(svg)
        self.shapes = [item for item in self.items if isinstance(item, Shape)]
        self.texts = [item for item in self.items if isinstance(item, Text)]
        self.images = [item for item in self.items if isinstance(item, Image)]
        self.words = " ".join(" ".join(text.words for text in self.texts).split())

    def text(self, pattern, inside=None):
        """The first text that the pattern matches whole."""
        texts = self.texts_in(inside) if inside else self.texts
        found = [text for text in texts if re.fullmatch(pattern, text.words)]
        assert found, f"no {pattern!r} in {self.words!r}"
        return found[0]

    def texts_in(self, box):
        return [text for text in self.texts if box.holds(text.box.centre)]

    def sentence(self, pattern):
        """The numbers at each # of the pattern, which may run over several lines."""
        match = re.search(pattern.replace("#", f"({NUMBER})"), self.words)
        assert match, f"no {pattern!r} in {self.words!r}"
        return match.groups()

    def says(self, pattern, slack=0):
        return [reading(number, slack) for number in self.sentence(pattern)]

    def _box(self, label):
        """A label is a text, or a pattern that finds one."""
        return (label if isinstance(label, Text) else self.text(label)).box

    def _rest_of_line(self, label):
        box = self._box(label)
        return Box(box.right, box.centre[1] - 3, 1e5, box.centre[1] + 3)

    def beside(self, label):
        """The words to the right of a label."""
        texts = self.texts_in(self._rest_of_line(label))
        return [text.words for text in sorted(texts, key=lambda text: text.box.left)]

    def row(self, label, slack=0):
        """The numbers to the right of a label."""
        return readings(" ".join(self.beside(label)), slack)

    def bars(self, label):
        """The bars to the right of a label."""
        line = self._rest_of_line(label)
        return [bar for bar in self.blocks if line.holds(bar.box.centre) and bar.box.height < 30]

    @cached_property
    def blocks(self):
        solid = [shape for shape in self.shapes if shape.fill and shape.opacity == 1]
        return [shape for shape in solid if shape.is_rectangle and not shape.stroke]

    @cached_property
    def frames(self):
        hollow = [shape for shape in self.shapes if not shape.fill and shape.size > MARKER_SIZE]
        return [shape.box for shape in hollow if shape.is_rectangle]

    @cached_property
    def markers(self):
        small = [shape for shape in self.shapes if shape.stroke and shape.size < MARKER_SIZE]
        rings = [shape for shape in small if not shape.fill and len(shape.corners) > 8]

        def ring_of(body):
            return next(
                (ring for ring in rings if np.hypot(*ring.centre - body.centre) < 0.1), None
            )

        return [Marker(body, ring_of(body)) for body in small if body.fill]

    def marker_at(self, pixel):
        gaps = [np.hypot(*marker.body.centre - pixel) for marker in self.markers]
        assert min(gaps) < NEAR, f"the marker nearest to {pixel} is {min(gaps):.1f} pixels off"
        return self.markers[np.argmin(gaps)]

    def key(self, label):
        """The swatch that stands just before a text, as in a legend."""
        box = self._box(label)
        before = Box(box.left - 28, box.centre[1] - 4, box.left, box.centre[1] + 4)
        small = [shape for shape in self.shapes if shape.size < MARKER_SIZE]
        return next(shape for shape in small if before.holds(shape.centre))

    @cached_property
    def plots(self):
        """The frames that have numbered axes, in the order in which they are painted."""
        ticks = [(frame, self._ticks(frame, 0), self._ticks(frame, 1)) for frame in self.frames]
        return [Plot(self, frame, across, up) for frame, across, up in ticks if across and up]

    @property
    def plot(self):
        return self.plots[0]

    def _ticks(self, frame, axis):
        """(pixel, value) of each number along a side: at its grid line, if it has one."""
        if axis == 0:
            margin = Box(frame.left - 5, frame.bottom, frame.right + 5, frame.bottom + 22)
        else:
            margin = Box(frame.left - 45, frame.top - 5, frame.left, frame.bottom + 5)
        ticks = []
        for label in self.texts_in(margin):
            if re.fullmatch(f"{NUMBER}[°{RAISED}]*", label.words):
                middle = label.box.centre[axis]
                near = [line for line in self._grid(frame, axis) if abs(line - middle) < 4]
                ticks.append((near[0] if near else middle, value(label.words)))
        return ticks

    def _grid(self, frame, axis):
        for box in (shape.box for shape in self.shapes if shape.opacity < 0.3):
            sizes = box.width, box.height
            spans = abs(sizes[1 - axis] - (frame.width, frame.height)[1 - axis]) < 3
            if spans and sizes[axis] <= 1.5 and frame.holds(box.centre, inset=-1):
                yield box.centre[axis]

    def colour_bar(self, image):
        """The one that stands to the right of a heat map."""
        box = image.box
        beside = Box(box.right, box.top, box.right + 40, box.bottom)
        (bar,) = (other for other in self.images if beside.holds(other.box.centre))
        return ColourBar(self, bar)


class Plot:
    """Turns values into pixels and back, by the straight line through each axis's ticks."""

    def __init__(self, page, frame, across, up):
        self.page, self.frame = page, frame
        self.ticks = np.array(across), np.array(up)

    def logarithmic(self, *axes):
        """The same plot, in powers of ten along these axes."""
        ticks = [each.copy() for each in self.ticks]
        for axis in axes:
            ticks[axis][:, 1] = np.log10(ticks[axis][:, 1])
        return Plot(self.page, self.frame, *ticks)

    @cached_property
    def _lines(self):
        lines = []
        for pixels, values in (ticks.T for ticks in self.ticks):
            assert len(set(values)) > 1, "an axis needs two numbers"
            lines.append(np.polyfit(values, pixels, 1))
            assert np.polyval(lines[-1], values) == approx(pixels, abs=NEAR), "uneven ticks"
        return np.transpose(lines)

    @property
    def scale(self):
        """Pixels to a unit, across and down."""
        return self._lines[0]

    def pixels(self, xy):
        return np.asarray(xy) * self.scale + self._lines[1]

    def values(self, pixels):
        return (np.asarray(pixels) - self._lines[1]) / self.scale

    def lattice(self, step=9):
        """Pixels all over the inside."""
        across = np.arange(int(self.frame.left) + 5.5, self.frame.right - 4, step)
        down = np.arange(int(self.frame.top) + 5.5, self.frame.bottom - 4, step)
        return np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)

    @property
    def images(self):
        return [image for image in self.page.images if image.box == approx(self.frame, abs=2)]

    @property
    def lines(self):
        """What is stroked across the plot, apart from rectangles and markers."""
        stroked = [s for s in self.page.shapes if s.stroke and not s.fill and not s.is_rectangle]
        inside = [line for line in stroked if self.frame.holds(line.points).any()]
        rings = {marker.ring for marker in self.page.markers}
        return [line for line in inside if line not in rings]

    def through(self, xy):
        """The shapes whose outline passes through all of these places that are in view."""
        pixels = self.pixels(xy)
        pixels = pixels[self.frame.holds(pixels)]
        assert len(pixels) > 1, "out of view"
        near = [shape for shape in self.page.shapes if shape.box.holds(pixels, -NEAR).all()]
        return [shape for shape in near if shape.distances(pixels).max() < NEAR]

    def polygon(self, corners):
        """The shapes that have these corners and reach no further."""
        box = Box.around(self.pixels(corners))
        return [shape for shape in self.through(corners) if shape.box == approx(box, abs=NEAR)]


class ColourBar:
    def __init__(self, page, image):
        box = image.box
        self.heights = np.linspace(0.001, 0.999, 500)
        down = box.bottom - self.heights * box.height
        self.colours = image.at(np.column_stack([np.full(len(down), box.centre[0]), down]))
        self.ticks = []  # (height from 0 to 1, value), from the bottom up
        for text in page.texts_in(Box(box.right, box.top - 5, box.right + 45, box.bottom + 5)):
            if re.fullmatch(f"[≥≤]?{NUMBER}%?", text.words):
                height = (box.bottom - text.box.centre[1]) / box.height
                is_at_an_end = min(height, 1 - height) * box.height < text.box.height
                self.ticks.append((round(height) if is_at_an_end else height, value(text.words)))
        self.ticks.sort()

    def height_of(self, colours):
        gaps = np.linalg.norm(np.asarray(colours)[..., None, :] - self.colours, axis=-1)
        assert gaps.min(axis=-1).max() < 6, "a colour is not on the bar"
        return self.heights[gaps.argmin(axis=-1)]

    def value_of(self, colours):
        return np.interp(self.height_of(colours), *np.transpose(self.ticks))

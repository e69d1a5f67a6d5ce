"""A rectangle of the plane."""

from typing import NamedTuple

import numpy as np

from kernelviz.maths.arrays import Floats

EMPTY_SIZE = 8  # of the view when there are no points
FINEST_SHARE = 1e-11  # a side's least size, against its distance from 0
NEAR_ZERO = 1e-90
SMALLEST = 1e-101
LARGEST = 1e102  # room around the largest coordinates


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def about(cls, x: float, y: float, width: float, height: float) -> "Box":
        edges = (x - width / 2, x + width / 2, y - height / 2, y + height / 2)
        return cls(*map(float, edges))

    @classmethod
    def around(cls, xy: Floats, margin: float = 0.1) -> "Box":
        if len(xy) == 0:
            return cls.about(0, 0, EMPTY_SIZE, EMPTY_SIZE)
        low, high = xy.min(axis=0), xy.max(axis=0)
        size = np.where(high > low, (high - low) * (1 + 2 * margin), EMPTY_SIZE / 2)
        # Well within what is drawable, so that there is room to zoom in.
        size = np.maximum(size, 10 * FINEST_SHARE * np.maximum(np.abs(high), NEAR_ZERO))
        return cls.about(*(low + high) / 2, *size)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    @property
    def is_drawable(self) -> bool:
        """Whether floats can still tell its pixels apart."""
        sides = zip((self.width, self.height), self.centre, strict=True)
        return all(
            max(FINEST_SHARE * abs(middle), SMALLEST) < size < LARGEST for size, middle in sides
        )

    def widened(self, ratio: float) -> "Box":
        """The smallest box around this one whose width is `ratio` times its height."""
        width = max(self.width, self.height * ratio)
        return Box.about(*self.centre, width, width / ratio)

    def shifted(self, dx: float, dy: float) -> "Box":
        return Box(self.left + dx, self.right + dx, self.bottom + dy, self.top + dy)

    def zoomed(self, factor: float, x: float, y: float) -> "Box":
        """`factor` times as large, with (x, y) staying where it is on the screen."""
        fixed = (x, x, y, y)
        box = Box(*(at + (edge - at) * factor for edge, at in zip(self, fixed, strict=True)))
        return box if box.is_drawable else self

    def pixel_centres(self, columns: int, rows: int) -> tuple[Floats, Floats]:
        xs = self.left + (np.arange(columns) + 0.5) * (self.width / columns)
        return xs, self.bottom + (np.arange(rows) + 0.5) * (self.height / rows)

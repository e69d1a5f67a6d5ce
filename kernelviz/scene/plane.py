"""The plane through the data that the canvas shows."""

from dataclasses import dataclass

import numpy as np

from kernelviz.maths.arrays import Floats

Names = tuple[str, ...]


@dataclass(frozen=True)
class Plane:
    """The plane along two columns. Rows and positions are both in the file's units."""

    x: str = "x₁"
    y: str = "x₂"

    @property
    def axes(self) -> tuple[str, str]:
        return self.x, self.y

    def shadows(self, names: Names, rows: Floats) -> Floats:
        """Where rows of the columns `names` are drawn."""
        if names == self.axes:
            return rows
        return rows[:, [names.index(self.x), names.index(self.y)]]

    def rows(self, names: Names, xy: Floats, origin: Floats) -> Floats:
        """The rows at these positions. A column off the plane has its value in the row `origin`."""
        if names == self.axes:
            return xy
        rows = np.tile(origin, (len(xy), 1))
        for index, name in enumerate(names):
            if name in self.axes:
                rows[:, index] = xy[:, self.axes.index(name)]
        return rows

"""The points as the canvas shows them, and their classes."""

import colorsys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.scene.limits import MAX_CLASSES, require_coordinates, require_point_count

# Okabe and Ito's colour-blind-safe set, with a violet and a darker yellow that show on white.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#5d3a9b", "#d55e00", "#56b4e9", "#d6cc2a")


@dataclass(frozen=True, eq=False)
class Points:
    """Derived from a scene's dataset. `Points.of` makes some to start a dataset from."""

    xy: Floats  # (N, 2), in the file's units
    labels: Ints  # indexes into the scene's classes
    held_out: Bools  # kept from fitting and scaling, for testing
    ids: Ints  # ascending; a point keeps its own through every edit

    def __post_init__(self) -> None:
        for array in self.arrays:
            array.flags.writeable = False

    @classmethod
    def of(cls, xy: ArrayLike = (), labels: ArrayLike = 0, held_out: ArrayLike = False) -> "Points":
        rows = np.array(xy, dtype=float).reshape(-1, 2)
        count = len(rows)
        require_point_count(count)
        require_coordinates(rows)
        ids = np.arange(1, count + 1)
        return cls(rows, np.full(count, labels, np.int16), np.full(count, held_out, bool), ids)

    @property
    def arrays(self) -> tuple[Floats, Ints, Bools, Ints]:
        return self.xy, self.labels, self.held_out, self.ids

    def __len__(self) -> int:
        return len(self.xy)

    def indexes_of(self, ids: ArrayLike) -> Ints:
        """The positions of those ids that are still here, in the order given."""
        wanted = np.asarray(ids, dtype=np.int64)
        places = np.searchsorted(self.ids, wanted)
        return places[np.searchsorted(self.ids, wanted, "right") > places]

    def matched(self, older: "Points", values: NDArray[Any], fill: object) -> NDArray[Any]:
        """`values`, one for each of the `older` points, as one for each of these.

        A point that is new since then gets `fill`.
        """
        if older.ids is self.ids:
            return values
        result = np.full((len(self), *values.shape[1:]), fill, values.dtype)
        result[self.indexes_of(older.ids)] = values[older.indexes_of(self.ids)]
        return result


@dataclass(frozen=True)
class Category:
    """A class of points. Its marker shape follows from its place in the scene's list."""

    name: str
    colour: str  # "#rrggbb"


def default_colour(index: int) -> str:
    if index < len(COLOURS):
        return COLOURS[index]
    # Golden-angle hues at three lightnesses keep any run of classes far apart.
    rgb = colorsys.hls_to_rgb(index * 0.618034 % 1, (0.3, 0.58, 0.44)[index % 3], 0.7)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in rgb)


def categories(*names: str) -> tuple[Category, ...]:
    if len(names) > MAX_CLASSES:
        raise InputError(f"A scene holds at most {MAX_CLASSES} classes, not {len(names):,}.")
    return tuple(Category(name, default_colour(index)) for index, name in enumerate(names))

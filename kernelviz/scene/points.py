"""The points, their classes, and the scale at which the kernel sees them."""

import colorsys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Bools, Floats, Ints

MAX_POINTS = 100_000
MAX_CLASSES = 64
MAX_COORDINATE = 1e100
# Okabe and Ito's colour-blind-safe set, with a violet and a darker yellow that show on white.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#5d3a9b", "#d55e00", "#56b4e9", "#d6cc2a")


@dataclass(frozen=True, eq=False)
class Points:
    xy: Floats  # (N, 2), in the file's units
    labels: Ints  # indexes into the scene's classes
    held_out: Bools  # kept from fitting and scaling, for testing
    ids: Ints  # ascending; a point keeps its own through every edit

    def __post_init__(self) -> None:
        if len(self.xy) > MAX_POINTS:
            raise InputError(f"A scene holds at most {MAX_POINTS:,} points, not {len(self.xy):,}.")
        if not np.abs(self.xy).max(initial=0) <= MAX_COORDINATE:
            raise InputError(f"A coordinate must be a number within ±{MAX_COORDINATE:g}.")
        for array in self.arrays:
            array.flags.writeable = False

    @classmethod
    def of(cls, xy: ArrayLike = (), labels: ArrayLike = 0, held_out: ArrayLike = False) -> "Points":
        rows = np.array(xy, dtype=float).reshape(-1, 2)
        count = len(rows)
        ids = np.arange(1, count + 1)
        return cls(rows, np.full(count, labels, np.int16), np.full(count, held_out, bool), ids)

    @property
    def arrays(self) -> tuple[Floats, Ints, Bools]:
        return self.xy, self.labels, self.held_out

    def __len__(self) -> int:
        return len(self.xy)

    def __getitem__(self, index: Any) -> "Points":
        return Points(self.xy[index], self.labels[index], self.held_out[index], self.ids[index])

    def __add__(self, other: "Points") -> "Points":
        both: Any = zip(self.arrays, other.arrays, strict=True)
        xy, labels, held_out = (np.concatenate(pair) for pair in both)
        return Points(
            xy, labels, held_out, np.append(self.ids, other.ids + self.ids.max(initial=0))
        )

    def indexes_of(self, ids: ArrayLike) -> Ints:
        """The positions of those ids that are still here, in the order given."""
        wanted = np.asarray(ids, dtype=np.int64)
        return np.searchsorted(self.ids, wanted[np.isin(wanted, self.ids)])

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


@dataclass(frozen=True)
class Scaling:
    """The kernel sees (xy − centre) / spread. It is fixed when chosen, and edits leave it."""

    standard: bool = False
    centre: tuple[float, float] = (0.0, 0.0)
    spread: tuple[float, float] = (1.0, 1.0)

    @classmethod
    def choose(cls, xy: Floats, rule: str) -> "Scaling":
        """`rule` is none, standard, or auto: standard if a unit-sized kernel would not suit."""
        if rule == "none" or len(xy) == 0:
            return cls(standard=rule == "standard")
        mean, std = xy.mean(axis=0), xy.std(axis=0) * (np.ptp(xy, axis=0) > 0)
        suits = std.max() <= 3 * std.min() and std.min() >= 0.1 and std.max() <= 10
        if rule == "auto" and suits and np.abs(mean).max() <= 10:
            return cls()
        spread = np.where(std > 0, std, 1)
        return cls(True, (float(mean[0]), float(mean[1])), (float(spread[0]), float(spread[1])))

    @property
    def name(self) -> str:
        return "standard" if self.standard else "none"

    def apply(self, xy: ArrayLike) -> Floats:
        return np.asarray((np.asarray(xy) - self.centre) / self.spread)

    def forward(self, values: Floats, axis: int) -> Floats:
        return (values - self.centre[axis]) / self.spread[axis]

    def back(self, values: Floats, axis: int) -> Floats:
        return values * self.spread[axis] + self.centre[axis]

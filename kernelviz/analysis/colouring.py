"""Numbers to pixels: premultiplied ARGB words, which Qt paints without converting."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import chunks

Pixels = NDArray[np.uint32]

SHADES = 256
FAINT = 0.13  # a region's opacity at its boundary
STRONG = 0.44  # and at the full margin
UNDECIDED = 0.04  # the same where all classes are as probable
CERTAIN = 0.6  # and where one is certain
# A scale of errors stops where the median is still this far up it, and nine in ten errors this far.
MEDIAN_HEIGHT = 1 / 6
NINTH_DECILE_HEIGHT = 3 / 4
SEQUENTIAL = ("#fbfaf5", "#cfe5c3", "#7cc0b3", "#3591b5", "#27559b", "#1a2150")
DIVERGING = ("#7a2a0c", "#d0703a", "#f3cba8", "#fbfaf5", "#aed2e3", "#3f86ba", "#1a2f6b")


def rgb(colour: str) -> Floats:
    return np.array([*bytes.fromhex(colour[1:])], dtype=float)


def pack(colours: Floats, opacity: Floats | float = 1.0) -> Pixels:
    alpha = np.asarray(opacity)
    r, g, b = np.moveaxis(np.rint(colours * alpha[..., None]).astype(np.uint32), -1, 0)
    return np.asarray(np.rint(255 * alpha).astype(np.uint32) << 24 | r << 16 | g << 8 | b)


@lru_cache(maxsize=8)
def _region_table(colours: tuple[str, ...], is_probability: bool) -> Pixels:
    along = np.linspace(0, 1, SHADES)
    if is_probability:
        opacity = UNDECIDED + (CERTAIN - UNDECIDED) * along
    else:
        opacity = FAINT + (STRONG - FAINT) * (1 - (1 - along) ** 2)
    rows = [pack(rgb(colour), opacity) if colour else np.zeros(SHADES) for colour in colours]
    return np.concatenate([*rows, np.zeros(SHADES)]).astype(np.uint32)  # a tie, −1, is left clear


def shade_regions(
    labels: Ints, margin: Floats, colours: tuple[str, ...], full_margin: float
) -> Pixels:
    """Each class in its colour ("" for none), strongest from a margin of `full_margin`."""
    return _shaded(labels, margin, _region_table(colours, False), full_margin)


def shade_probabilities(labels: Ints, certainty: Floats, colours: tuple[str, ...]) -> Pixels:
    """Each class in its colour, whose strength is in step with a `certainty` from 0 to 1."""
    return _shaded(labels, certainty, _region_table(colours, True), 1)


def _shaded(labels: Ints, margin: Floats, table: Pixels, full_margin: float) -> Pixels:
    labels = labels[::-1]  # an image's first row is its top
    margin = margin[::-1]
    pixels = np.empty(labels.shape, np.uint32)
    gain = np.float32((SHADES - 1) / min(max(full_margin, 1e-12), 1e30))
    with np.errstate(all="ignore"):
        for rows in chunks(len(labels), labels.shape[1], numbers=2**16):
            shade = margin[rows] * gain
            index = shade.clip(0, SHADES - 1, out=shade).astype(np.int16)
            index += labels[rows] * SHADES
            table.take(index, out=pixels[rows], mode="wrap")
    return pixels


@lru_cache(maxsize=4)
def ramp(stops: tuple[str, ...]) -> Floats:
    """(SHADES, 3) colours that pass evenly through the stops."""
    along = np.linspace(0, len(stops) - 1, SHADES)
    channels = np.array([*map(rgb, stops)]).T
    return np.column_stack([np.interp(along, np.arange(len(stops)), c) for c in channels])


def ceiling(errors: Floats) -> float:
    """The top of a scale for errors: the largest, unless that would flatten the usual ones."""
    finite = errors[np.isfinite(errors)]
    if finite.size == 0:
        return 1.0
    best = float(finite.min())
    worst = float(finite.max())
    if worst == best:
        return worst
    median, ninth_decile = np.quantile(finite[finite > best] - best, (0.5, 0.9), method="lower")
    return float(
        min(worst, best + median / MEDIAN_HEIGHT, best + ninth_decile / NINTH_DECILE_HEIGHT)
    )


class ColourScale:
    """Light at zero; one hue if no value is negative, and otherwise two."""

    def __init__(self, values: Floats, from_zero: bool = True) -> None:
        finite = values if np.isfinite(values).all() else values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        reach = max(high, -low) or 1.0
        self.stops: tuple[str, ...] = DIVERGING if low < 0 else SEQUENTIAL
        self.low, self.high = (-reach, reach) if low < 0 else (0.0, reach)
        if not from_zero and high > low:
            self.low = low
            self.high = high

    def shades(self, values: Floats) -> Ints:
        along = (values - self.low) * ((SHADES - 1) / (self.high - self.low))
        return np.asarray(np.clip(np.nan_to_num(along, copy=False), 0, SHADES - 1), np.uint8)

    def heat(self, values: Floats) -> Pixels:
        """Opaque, and clear where a value is missing."""
        pixels = pack(ramp(self.stops))[self.shades(values)]
        pixels[np.isnan(values)] = 0
        return pixels

    def tint(self, values: Floats) -> Pixels:
        """Clear at zero, to lie on any background."""
        level = np.linspace(self.low, self.high, SHADES) / self.high
        colours = np.where(level[:, None] < 0, rgb(DIVERGING[1]), rgb(DIVERGING[-2]))
        return pack(colours, 0.7 * np.abs(level))[self.shades(values)]

"""Numbers to pixels: premultiplied ARGB words, which Qt paints without converting."""

from colorsys import hsv_to_rgb, rgb_to_hsv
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
# On a dark background, zero is nearly that background, and the greatest value stops short of white.
DARK_SEQUENTIAL = ("#1b2030", "#223a6b", "#24659b", "#2c96ad", "#67c3ae", "#c4e8b8")
DARK_DIVERGING = ("#ffbb80", "#e06a26", "#84341e", "#1b2030", "#214b80", "#3590d4", "#a3dcfa")
# Good cells often fill most of a map, so only the very best are pale.
DARK_MERIT = ("#1b2030", "#20325c", "#234f87", "#27739f", "#389eab", "#a5dcb3")
TINTS = (DIVERGING[1], DIVERGING[-2])  # below zero, and above it
DARK_TINTS = ("#ff6410", "#1484f0")
# A dim orange is brown, and a dim yellow is olive. So on a dark background they are turned towards
# red, as embers are. These are hues in degrees, before and after.
EMBER_HUES = ((0, 26, 38, 56, 90, 360), (0, 9, 24, 48, 90, 360))
GLOW_SATURATION = 1.9  # makes up for the grey that shows through a fill
GLOW_LUMA = 135  # no fill is brighter, so that green and yellow do not outshine blue
MIDDLE_LUMA = 110  # white and black text stand out about equally on this
LUMA = np.array([0.299, 0.587, 0.114])  # the shares of red, green and blue in brightness


def rgb(colour: str) -> Floats:
    return np.array([*bytes.fromhex(colour[1:])], dtype=float)


def pack(colours: Floats, opacity: Floats | float = 1.0) -> Pixels:
    alpha = np.asarray(opacity)
    r, g, b = np.moveaxis(np.rint(colours * alpha[..., None]).astype(np.uint32), -1, 0)
    return np.asarray(np.rint(255 * alpha).astype(np.uint32) << 24 | r << 16 | g << 8 | b)


def glow(colour: str) -> Floats:
    """What to lay thinly on a dark background, for the result to look like `colour`."""
    hue, saturation, _ = rgb_to_hsv(*rgb(colour))
    hue = float(np.interp(360 * hue, *EMBER_HUES)) / 360
    brightest = np.array(hsv_to_rgb(hue, min(1, GLOW_SATURATION * saturation), 255))
    return np.asarray(brightest * min(1, GLOW_LUMA / float(brightest @ LUMA)))


@lru_cache(maxsize=8)
def _region_table(colours: tuple[str, ...], is_probability: bool, is_dark: bool) -> Pixels:
    along = np.linspace(0, 1, SHADES)
    if is_probability:
        opacity = UNDECIDED + (CERTAIN - UNDECIDED) * along
    else:
        opacity = FAINT + (STRONG - FAINT) * (1 - (1 - along) ** 2)
    paint = glow if is_dark else rgb
    rows = [pack(paint(colour), opacity) if colour else np.zeros(SHADES) for colour in colours]
    return np.concatenate([*rows, np.zeros(SHADES)]).astype(np.uint32)  # a tie, −1, is left clear


def shade_regions(
    labels: Ints,
    margin: Floats,
    colours: tuple[str, ...],
    full_margin: float,
    is_dark: bool = False,
) -> Pixels:
    """Each class in its colour ("" for none), strongest from a margin of `full_margin`."""
    return _shaded(labels, margin, _region_table(colours, False, is_dark), full_margin)


def shade_probabilities(
    labels: Ints, certainty: Floats, colours: tuple[str, ...], is_dark: bool
) -> Pixels:
    """Each class in its colour, whose strength is in step with a `certainty` from 0 to 1."""
    return _shaded(labels, certainty, _region_table(colours, True, is_dark), 1)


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


@lru_cache(maxsize=8)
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


def _extremes(values: Floats) -> tuple[float, float]:
    finite = values if np.isfinite(values).all() else values[np.isfinite(values)]
    return (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)


class ColourScale:
    """Like the background at zero; one hue if no value is negative, and otherwise two."""

    def __init__(self, values: Floats, is_dark: bool = False) -> None:
        low, high = _extremes(values)
        reach = max(high, -low) or 1.0
        one_hue = DARK_SEQUENTIAL if is_dark else SEQUENTIAL
        two_hues = DARK_DIVERGING if is_dark else DIVERGING
        self.is_dark = is_dark
        self.stops: tuple[str, ...] = two_hues if low < 0 else one_hue
        self.low, self.high = (-reach, reach) if low < 0 else (0.0, reach)

    @classmethod
    def of_merit(cls, values: Floats, is_dark: bool, is_high_good: bool) -> "ColourScale":
        """From the least value to the greatest. Light is good, on either background."""
        scale = cls(values, is_dark)
        low, high = _extremes(values)
        if high > low:
            scale.low = low
            scale.high = high
        bad_to_good = DARK_MERIT if is_dark else SEQUENTIAL[::-1]
        scale.stops = bad_to_good if is_high_good else bad_to_good[::-1]
        return scale

    def shades(self, values: Floats) -> Ints:
        along = (values - self.low) * ((SHADES - 1) / (self.high - self.low))
        np.fmax(along, 0, out=along)  # which also takes NaN to 0
        return np.asarray(np.minimum(along, SHADES - 1, out=along), np.uint8)

    def heat(self, values: Floats) -> Pixels:
        """Opaque, and clear where a value is missing."""
        pixels = pack(ramp(self.stops))[self.shades(values)]
        pixels[np.isnan(values)] = 0
        return pixels

    def text_on(self, value: float) -> str:
        """A colour for words on the heat of this value."""
        cell = ramp(self.stops)[self.shades(np.array([value]))[0]]
        return "#ffffff" if cell @ LUMA < MIDDLE_LUMA else "#10141c"

    def tint(self, values: Floats) -> Pixels:
        """Clear at zero, to lie on any background."""
        level = np.linspace(self.low, self.high, SHADES) / self.high
        negative, positive = map(rgb, DARK_TINTS if self.is_dark else TINTS)
        colours = np.where(level[:, None] < 0, negative, positive)
        table = pack(colours, 0.7 * np.abs(level))
        pixels = np.empty(values.shape, np.uint32)
        for rows in chunks(len(values), values.shape[1]):
            table.take(self.shades(values[rows]), out=pixels[rows], mode="clip")
        return pixels

"""A few colours to stand for many, chosen so that no class's tint takes another's hue."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import chunks

AREA_POWER = 0.75  # below 1, so that large plain areas leave some colours for the markers
HUE_WEIGHT = 3  # an error of hue counts this many times one of lightness
SAMPLE_PIXELS = 100_000  # the size of the image that the first guess is made from
ROUNDS = 6  # of k-means
# Columns: lightness, red against green, and blue against yellow.
OPPONENTS = np.array([[1, 1, -1], [1, -1, -1], [1, 0, 2]]) / np.sqrt([3, 2, 6])


def palette_for(rgb: NDArray[np.uint8], counts: Ints, size: int) -> tuple[Ints, Ints]:
    """The rows of `rgb` that make the palette, and every row's place in it.

    The rows come with the most used first. It is k-means, started from Pillow's octree.
    """
    weights = counts**AREA_POWER
    places = rgb @ OPPONENTS * (1, HUE_WEIGHT, HUE_WEIGHT)
    repeats = np.ceil(weights * SAMPLE_PIXELS / weights.sum()).astype(int)
    sample = Image.fromarray(rgb.repeat(repeats, axis=0)[None])
    guess = sample.quantize(size, Image.Quantize.FASTOCTREE)  # Pillow's default varies by version
    groups = np.asarray(guess)[0, np.cumsum(repeats) - 1].astype(int)
    for _ in range(ROUNDS):
        totals = np.bincount(groups, weights)
        sums = np.column_stack([np.bincount(groups, weights * axis) for axis in places.T])
        groups = _nearest(places, sums[totals > 0] / totals[totals > 0, None])
    # Each group takes its most used colour, so that white and the classes' colours are exact.
    _, chosen = np.unique(groups, return_index=True)
    return chosen, _nearest(places, places[chosen])


def _nearest(places: Floats, centres: Floats) -> Ints:
    halves = (centres**2).sum(axis=1) / 2
    parts = chunks(len(places), len(centres))
    return np.concatenate([(places[part] @ centres.T - halves).argmax(axis=1) for part in parts])

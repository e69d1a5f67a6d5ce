"""Where the bars of a bar chart lie."""

import numpy as np

from kernelviz.maths.arrays import Floats

THIN = 5  # pixels from bar to bar; below this they touch, since gaps between them would shimmer
THICKEST = 18


def bar_sides(start: float, pitch: float, count: int) -> Floats:
    """(count, 2) pixels: both sides of each bar, in a row of slots that begins at `start`."""
    edges = start + pitch * np.arange(count + 1)
    if pitch < THIN:  # on whole pixels, so that no seam shows between them
        return np.column_stack([edges[:-1], edges[1:]]).round()
    half = min(0.75 * pitch, THICKEST) / 2
    return np.asarray(edges[:-1, None] + pitch / 2 + (-half, half))

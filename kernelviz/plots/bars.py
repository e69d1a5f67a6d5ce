"""The shape of a bar chart."""

import numpy as np

from kernelviz.maths.arrays import Floats

THIN = 5  # pixels from bar to bar; below this they touch, since gaps between them would shimmer
THICKEST = 18


def bar_outline(centres: Floats, pitch: float, base: float, ends: Floats) -> Floats:
    """All the bars as one polygon, in pixels: each corner's place along the row, then across it."""
    half = pitch / 2 if pitch < THIN else min(0.75 * pitch, THICKEST) / 2
    along = centres[:, None] + [-half, -half, half, half]
    across = np.where([False, True, True, False], ends[:, None], base)
    return np.column_stack([along.ravel(), across.ravel()])

"""How much a scene may hold, and how large its numbers may be."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.errors import InputError
from kernelviz.maths.checks import LARGEST

if TYPE_CHECKING:
    from kernelviz.scene.scene import Scene

MAX_POINTS = 100_000
MAX_CLASSES = 64
MAX_PINNED = 6
MAX_CELLS = 5_000_000  # rows × columns fitted, or kept from a table; saving them takes seconds
MAX_COORDINATE = 1e100  # squared distances and their sums stay finite
VECTOR_SIZES = (1e-40, 1e40)  # ⟨x, x⟩⟨y, y⟩ under a matrix multiplies six of these

MEGABYTE = 2**20
MAX_TABLE_BYTES = 100 * MEGABYTE
MAX_SCENE_BYTES = 400 * MEGABYTE  # room for any table's text, and its numbers written in full


def most_points(inputs: int) -> int:
    """How many points a model of this many columns may have."""
    return min(MAX_POINTS, MAX_CELLS // inputs)


def require_coordinates(values: ArrayLike) -> None:
    if not np.abs(values).max(initial=0) <= MAX_COORDINATE:
        raise InputError(f"A coordinate must be a number within ±{MAX_COORDINATE:g}.")


def require_point_count(count: int) -> None:
    if count > MAX_POINTS:
        raise InputError(f"A scene holds at most {MAX_POINTS:,} points, not {count:,}.")


def require_in_range(scene: "Scene") -> None:
    """Files and edits meet the same limits, so whatever can be saved can be opened."""
    for axis in (0, 1):
        _require_scalable(scene, axis)
    vectors = scene.vectors
    sizes = [np.abs(vectors.x).max(), np.abs(vectors.y).max(), *np.abs(vectors.matrix).flat]
    low, high = VECTOR_SIZES
    if not all(size == 0 or low <= size <= high for size in sizes):
        raise InputError(
            f"The vectors and the entries of A must be 0, or from {low:g} to {high:g} in size."
        )


def _require_scalable(scene: "Scene", axis: int) -> None:
    scale = scene.axis_scales[axis]
    view = scene.view
    places: dict[str, ArrayLike] = {
        "A point": scene.points.xy[:, axis],
        "The probe": scene.probe[axis],
        "The view": (view.bottom, view.top) if axis else (view.left, view.right),
    }
    for name, values in places.items():
        if np.abs(np.subtract(values, scale.centre)).max(initial=0) > LARGEST * scale.spread:
            raise InputError(f"{name} overflows when scaled by a spread of {scale.spread:.3g}.")

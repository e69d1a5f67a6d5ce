"""Limits on a scene's numbers taken together, so that what is computed from them stays a float."""

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.errors import InputError
from kernelviz.maths.checks import LARGEST
from kernelviz.scene.scene import Scene

VECTOR_SIZES = (1e-40, 1e40)  # ⟨x, x⟩⟨y, y⟩ under a matrix multiplies six of these


def require_in_range(scene: Scene) -> None:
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


def _require_scalable(scene: Scene, axis: int) -> None:
    centre = scene.scaling.centre[axis]
    spread = scene.scaling.spread[axis]
    view = scene.view
    places: dict[str, ArrayLike] = {
        "A point": scene.points.xy[:, axis],
        "The probe": scene.probe[axis],
        "The view": (view.bottom, view.top) if axis else (view.left, view.right),
    }
    for name, values in places.items():
        if np.abs(np.subtract(values, centre)).max(initial=0) > LARGEST * spread:
            raise InputError(f"{name} overflows when scaled by a spread of {spread:.3g}.")

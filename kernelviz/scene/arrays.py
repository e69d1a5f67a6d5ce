"""A scene from arrays given in Python."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.errors import InputError
from kernelviz.maths.checks import as_numbers, as_points, as_targets
from kernelviz.maths.kernels import KernelLike, as_kernel
from kernelviz.scene import edits
from kernelviz.scene.points import Points
from kernelviz.scene.scene import Scene


def scene_of_arrays(
    X: ArrayLike, y: ArrayLike | None, kernel: KernelLike | None, method: str | None
) -> Scene:
    inputs = as_points(X, "X")
    if inputs.shape[1] > 2:
        raise InputError(f"The window shows 2 columns and X has {inputs.shape[1]}: choose two.")
    names = [str(name) for name in getattr(X, "columns", ["x₁", "x₂"])]
    if inputs.shape[1] == 1:
        xy = np.column_stack([inputs, as_numbers(as_targets(y, len(inputs)), "y")])
        scene = edits.with_data(Scene(), Points.of(xy), [], ("x", "t", ""))
    else:
        labels = np.full(len(inputs), "A") if y is None else as_targets(y, len(inputs))
        classes, members = np.unique(labels, return_inverse=True)
        points = Points.of(inputs, members)
        columns = (names[0], names[1], "")
        scene = edits.with_data(Scene(), points, [str(name) for name in classes], columns)
    if kernel is not None:
        scene = replace(scene, kernel=as_kernel(kernel))
    return edits.use_text(scene, None, method)

"""A scene from arrays given in Python."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.checks import as_numbers, as_points, as_targets
from kernelviz.maths.kernels import KernelLike, as_kernel
from kernelviz.maths.methods import as_method
from kernelviz.maths.notation import counted
from kernelviz.scene import edits
from kernelviz.scene.columns import UNNAMED, Classes, Numbers, unique_names
from kernelviz.scene.dataset import Dataset, Roles, Rows
from kernelviz.scene.limits import MAX_CLASSES, most_points, require_coordinates
from kernelviz.scene.points import Points, categories
from kernelviz.scene.scene import Scene

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def scene_of_arrays(
    X: ArrayLike, y: ArrayLike | None, kernel: KernelLike | None, method: str | None
) -> Scene:
    inputs = as_points(X, "X")
    count, width = inputs.shape
    if count > most_points(width):
        raise InputError(
            f"A scene holds at most {most_points(width):,} points of {counted(width, 'column')}, "
            f"not {count:,}: pass fewer rows or columns."
        )
    require_coordinates(inputs)
    start = edits.use_text(Scene(), None, method)
    names = [str(name) for name in getattr(X, "columns", _usual_names(width))]
    y_name = str(getattr(y, "name", None) or "")
    if width == 1 or _is_target(y, count, method):
        targets = as_numbers(as_targets(y, count), "y")
        require_coordinates(targets)
        scene = _regression(start, np.column_stack([inputs, targets]), [*names, y_name or "t"])
    else:
        labels = np.full(count, "A") if y is None else as_targets(y, count)
        scene = _classification(start, inputs, labels, [*names, y_name or "class"])
    if kernel is not None:
        scene = replace(scene, kernel=as_kernel(kernel))
    return edits.use_text(scene, None, method)


def _usual_names(width: int) -> list[str]:
    return ["x"] if width == 1 else [f"x{j + 1}".translate(SUBSCRIPTS) for j in range(width)]


def _is_target(y: ArrayLike | None, count: int, method: str | None) -> bool:
    """Numbers are a target if the method is a regression, or if they could hardly be classes."""
    if y is None or (values := as_targets(y, count)).dtype.kind not in "iuf":
        return False
    if method and (task := as_method(method).task) != "unsupervised":
        return task == "regression"
    distinct = np.unique(values)
    has_fractions = bool((distinct % 1).any())
    return len(distinct) > MAX_CLASSES or (has_fractions and 2 * len(distinct) > count)


def _regression(start: Scene, rows: Floats, titles: list[str]) -> Scene:
    names = tuple(unique_names(titles))
    dataset = Dataset(_numbers(names, rows), Rows.of(np.arange(1, len(rows) + 1)))
    return edits.with_dataset(start, dataset, Roles(names, UNNAMED, names[-1]), "auto")


def _classification(start: Scene, inputs: Floats, labels: NDArray[Any], titles: list[str]) -> Scene:
    distinct, members = np.unique(labels, return_inverse=True)
    class_names = [str(name) for name in distinct]
    if inputs.shape[1] == 2:  # as if they had been drawn
        columns = (titles[0], titles[1], "")
        return edits.with_data(start, Points.of(inputs, members), class_names, columns)
    *names, label = unique_names(titles)
    classes = Classes(label, members.astype(np.int16), categories(*class_names or ["A"]))
    dataset = Dataset((*_numbers(names, inputs), classes), Rows.of(np.arange(1, len(inputs) + 1)))
    return edits.with_dataset(start, dataset, Roles(tuple(names), label, names[-1]), "auto")


def _numbers(names: Sequence[str], rows: Floats) -> tuple[Numbers, ...]:
    return tuple(map(Numbers, names, np.ascontiguousarray(rows.T)))

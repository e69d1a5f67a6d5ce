"""Adding, moving, deleting and relabelling points."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Ints
from kernelviz.scene.edits.classes import (
    with_class,
)
from kernelviz.scene.limits import require_coordinates, require_point_count
from kernelviz.scene.plane import Names
from kernelviz.scene.points import Points
from kernelviz.scene.scene import Scene

Indexes = Sequence[int] | Ints


def add(scene: Scene, xy: ArrayLike, label: int) -> Scene:
    """New points, on the plane. They have no value in the columns that play no role."""
    places = Points.of(xy).xy
    require_point_count(len(scene.points) + len(places))
    scene = _with_movable(with_class(scene, label), scene.roles.numeric)
    values: dict[str, ArrayLike] = dict(
        zip(scene.problem.inputs, scene.frame.rows_at(places).T, strict=True)
    )
    if scene.problem.is_regression:
        values[scene.roles.target] = places[:, 1]
    values[scene.roles.label] = np.full(len(places), label)
    return replace(scene, dataset=scene.dataset.with_new_rows(len(places), values))


def move(scene: Scene, indexes: Indexes, to: ArrayLike) -> Scene:
    """Move points parallel to the plane, until their shadows are at these places."""
    require_coordinates(to)
    ids = _ids(scene, indexes)
    places = np.broadcast_to(np.asarray(to, dtype=float), (len(ids), 2))
    if scene.frame.axes:
        return set_values(scene, ids, dict(zip(scene.frame.axes, places.T, strict=True)))
    chosen = np.asarray(indexes, dtype=int)
    rows = scene.problem.rows[chosen] + scene.frame.steps(places - scene.points.xy[chosen])
    return set_values(scene, ids, dict(zip(scene.problem.inputs, rows.T, strict=True)))


def set_values(scene: Scene, ids: Ints, values: Mapping[str, ArrayLike]) -> Scene:
    """Numbers for these rows, by column."""
    require_coordinates(list(values.values()))  # type: ignore[arg-type]
    scene = _with_movable(scene, tuple(values))
    return replace(scene, dataset=scene.dataset.with_values(ids, values))


def _ids(scene: Scene, indexes: Indexes) -> Ints:
    return scene.points.ids.take(np.asarray(indexes, dtype=int))


def _with_movable(scene: Scene, names: Names) -> Scene:
    """An input may be a column of numbered classes, which must become numbers to take any value."""
    dataset = scene.dataset
    for name in names:
        if name == scene.roles.label:
            raise InputError(f"“{name}” is both an axis and the label: switch one of them first.")
        dataset = dataset.with_column(dataset[name].as_numbers())
    return replace(scene, dataset=dataset)


def delete(scene: Scene, indexes: Indexes) -> Scene:
    if len(indexes) == 0:
        return scene
    return replace(scene, dataset=scene.dataset.without(_ids(scene, indexes)))


def clear(scene: Scene) -> Scene:
    """Delete every row, even those that are not points in these columns."""
    if len(scene.dataset) == 0:
        return scene
    return replace(scene, dataset=scene.dataset.without(scene.dataset.rows.ids))


def relabel(scene: Scene, indexes: Indexes, label: int) -> Scene:
    ids = _ids(scene, indexes)
    scene = with_class(scene, label)
    return replace(scene, dataset=scene.dataset.with_values(ids, {scene.roles.label: label}))

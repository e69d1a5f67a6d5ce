"""Pure edits as a script makes them, with rows by their numbers. None changes the kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Ints
from kernelviz.maths.checks import as_numbers
from kernelviz.maths.parameters import number_text
from kernelviz.scene import edits, steering
from kernelviz.scene.limits import require_coordinates
from kernelviz.scene.scaling import Scale, Scaling
from kernelviz.scene.scene import Scene
from kernelviz.scene.split import Split

Row = Sequence[object]  # the inputs, and then the label or target if the method has one


def scaled_columns(scene: Scene) -> tuple[str, ...]:
    """The inputs, and the target of a regression."""
    problem = scene.problem
    return (*problem.inputs, scene.roles.target) if problem.is_regression else problem.inputs


def edited(
    scene: Scene, changed: Mapping[int, Row], added: Sequence[Row], deleted: ArrayLike
) -> Scene:
    """As on the canvas, the scale stays."""
    changed_ids = _row_ids(scene, list(changed))
    deleted_ids = _row_ids(scene, deleted)
    new_ids = scene.dataset.rows.next_id + np.arange(len(added))
    if added:
        dataset = scene.dataset.with_new_rows(len(added), {scene.roles.label: 0})
        scene = replace(scene, dataset=dataset)
    if rows := [*changed.values(), *added]:
        scene = _with_rows(scene, np.concatenate([changed_ids, new_ids]), rows)
    return replace(scene, dataset=scene.dataset.without(deleted_ids))


def _with_rows(scene: Scene, ids: Ints, rows: list[Row]) -> Scene:
    names = scaled_columns(scene)
    has_labels = scene.method.task == "classification"
    wanted = (*names, "the label") if has_labels else names
    if any(len(row) != len(wanted) for row in rows):
        raise InputError(f"Each row must hold {len(wanted)} values: {', '.join(wanted)}.")
    numbers = as_numbers(np.array([row[: len(names)] for row in rows], object), "A row")
    require_coordinates(numbers)
    scene = edits.set_values(scene, ids, dict(zip(names, numbers.T, strict=True)))
    if not has_labels:
        return scene
    labels = [class_name(row[-1]) for row in rows]
    known = list(dict.fromkeys([*scene.class_names, *labels]))
    scene = edits.with_more_classes(scene, known)
    codes = [known.index(label) for label in labels]
    return replace(scene, dataset=scene.dataset.with_values(ids, {scene.roles.label: codes}))


def with_class_names(scene: Scene, labels: Sequence[object]) -> Scene:
    """The classes in their order get these names. Further names are further classes."""
    names = [class_name(label).strip() for label in labels]
    if len(names) < len(scene.classes) or len(set(names) - {""}) < len(names):
        raise InputError(f"Give each of the {len(scene.classes)} classes a name of its own.")
    scene = edits.with_class(scene, len(names) - 1)
    pairs = zip(scene.classes, names, strict=True)
    return edits.with_renamed_classes(scene, tuple(replace(old, name=name) for old, name in pairs))


def class_name(label: object) -> str:
    if isinstance(label, float):
        return number_text(label)
    if isinstance(label, np.datetime64):
        return str(np.datetime_as_string(label, unit="auto"))
    return label.decode(errors="replace") if isinstance(label, bytes) else str(label)


def _row_ids(scene: Scene, numbers: Any) -> Ints:
    ids = np.asarray(numbers).ravel()
    if ids.size and ids.dtype.kind not in "iu":
        raise InputError("Rows go by their whole numbers, counting from 1.")
    rows = scene.dataset.rows
    unknown = np.setdiff1d(ids, rows.ids[~rows.deleted])
    if len(unknown):
        raise InputError(f"There is no row {unknown[0]}. Rows count from 1.")
    return ids.astype(np.int64)


def holding_out(scene: Scene, rows: float | ArrayLike) -> Scene:
    """The window's seeded share of each class, or these rows. The rest give the scale."""
    if isinstance(rows, float | int):
        if not 0 <= rows < 1:
            raise InputError(f"The share to hold out must be at least 0 and below 1, not {rows}.")
        divided = edits.hold_out(scene, rows)
    else:
        divided = edits.with_held_out(scene, _row_ids(scene, rows), Split())
    return edits.use(divided, scene.setting)


def with_scale(scene: Scene, scales: Mapping[str, tuple[float, float]]) -> Scene:
    """The kernel sees (value − centre) / spread of each column named, and the others unscaled."""
    columns = {}
    for name, pair in scales.items():
        if name not in scaled_columns(scene):
            raise InputError(f"“{name}” is not among the columns that are fitted.")
        numbers = as_numbers(pair, f"The scale of “{name}”")
        if numbers.shape != (2,) or numbers[1] <= 0:
            raise InputError(f"The scale of “{name}” must be a centre and a spread above 0.")
        columns[name] = Scale(*numbers.tolist())
    scaled = replace(scene, scaling=Scaling(standard=True, columns=columns))
    # A slanted plane's directions were in the old units.
    return scaled if scaled.frame.axes else steering.for_task(scaled)

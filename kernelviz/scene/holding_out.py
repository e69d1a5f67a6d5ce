"""Pure edits that set rows aside for testing."""

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Ints
from kernelviz.scene import edits
from kernelviz.scene.columns import Column
from kernelviz.scene.dataset import Roles
from kernelviz.scene.scene import Scene
from kernelviz.scene.split import Split, is_named_like_split


def use_split(scene: Scene, split: Split) -> Scene:
    """Hold out the rows that `split` chooses, and take the scale from the rest."""
    if split.kind == "column":
        scene = _without_input(scene, split.column)
        return edits.with_held_out(scene, _marked_rows(scene, split), split)
    if split.kind == "last":
        return edits.with_held_out(scene, _last_rows(scene, split.share), split)
    return edits.hold_out(scene, split.share)


def possible_markers(scene: Scene) -> list[Column]:
    """The columns that may mark the test rows, the likeliest first.

    An input is among them only if its name says so, since it would stop being one.
    """
    inputs = set(scene.roles.inputs)
    others = [column for column in scene.dataset.columns if column.name != scene.roles.label]
    named = [column for column in others if is_named_like_split(column)]
    unused = [column for column in others if column.name not in inputs]
    free = [
        column for column in named if column.name not in inputs or _can_spare(scene, column.name)
    ]
    return list(dict.fromkeys([*free, *unused]))


def _last_rows(scene: Scene, share: float) -> Ints:
    """All rows from some point on, also those that only other columns would make points."""
    points = scene.records.ids
    count = min(round(share * len(points)), len(points) - 1)
    ids = scene.dataset.rows.ids
    return ids[ids >= points[-count]] if count > 0 else ids[:0]


def _marked_rows(scene: Scene, split: Split) -> Ints:
    ids = scene.dataset.rows.ids
    column = scene.dataset[split.column].as_classes()
    codes = [code for code, each in enumerate(column.classes) if each.name == split.value]
    marked = ids[np.isin(column.padded(len(ids)), codes)]
    is_marked = np.isin(scene.records.ids, marked)
    if not is_marked.any():
        raise InputError(f"No point has “{split.value}” in “{column.title}”.")
    if is_marked.all():
        raise InputError(
            f"Every point has “{split.value}” in “{column.title}”, which leaves none to fit."
        )
    return marked


def _can_spare(scene: Scene, name: str) -> bool:
    is_predicted = scene.problem.is_regression and name == scene.roles.target
    return len(scene.roles.inputs) > 2 and not is_predicted


def _without_input(scene: Scene, name: str) -> Scene:
    roles = scene.roles
    if name not in (*roles.inputs, roles.label):
        return scene
    if name == roles.label or not _can_spare(scene, name):
        raise InputError(f"The model needs “{name}”, so it cannot mark the test rows.")
    inputs = tuple(other for other in roles.inputs if other != name)
    target = inputs[-1] if roles.target == name else roles.target
    return edits.use_roles(scene, Roles(inputs, roles.label, target))

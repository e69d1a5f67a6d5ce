"""Other columns for a saved scene. What the user does not name stays as it was saved."""

from dataclasses import replace

from kernelviz.errors import InputError
from kernelviz.files.tables.choice import Choice, Named
from kernelviz.files.tables.inputs import left_out_of_dataset
from kernelviz.scene.columns import UNNAMED
from kernelviz.scene.scene import Scene


def choose_in_scene(scene: Scene, names: tuple[str, ...], named: Named, task: str | None) -> Choice:
    label, target = _predicted(scene, names, named, task)
    left_out: dict[str, str] = {}
    if named.columns:
        inputs = list(named.columns)
    elif named.wants_all:
        inputs, left_out = named.usable(names, left_out_of_dataset(scene.dataset), label, target)
    else:
        inputs = [names.index(name) for name in scene.roles.inputs if names.index(name) != label]
        if named.axes:
            inputs = _two(named, inputs, target)
        if target is not None:  # --y, if it is not the target, is then one more input
            named = replace(named, y=None)
    return replace(named.among(inputs, label, target), left_out=left_out)


def _predicted(
    scene: Scene, names: tuple[str, ...], named: Named, task: str | None
) -> tuple[int | None, int | None]:
    """The label and the target, of which at most one is given."""
    if named.label is not None or named.target is not None:
        return named.label, named.target
    roles = scene.roles
    label = None if roles.label == UNNAMED else names.index(roles.label)
    if (task or scene.method.task) != "regression":
        if label in (*named.columns, *named.axes):
            raise InputError("The scene's label cannot also be an input: name another --label.")
        return label, None
    if named.y is not None:
        return None, named.y
    if named.columns and not scene.problem.is_regression:
        return None, named.columns[-1]
    return None, names.index(roles.target)


def _two(named: Named, inputs: list[int], target: int | None) -> list[int]:
    """With no --columns, only the axes are fitted. One that is not named stays."""
    spare = [index for index in inputs if index not in (*named.axes, target)]
    if named.x is None:
        return [*spare[:1], *named.axes]
    if named.y is None and target is None:
        return [named.x, *spare[-1:]]
    return named.axes

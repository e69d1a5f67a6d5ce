"""Other columns for a saved scene. What the user does not name stays as it was saved."""

from dataclasses import replace

from kernelviz.files.tables.choice import Choice, Named
from kernelviz.files.tables.inputs import left_out_of_dataset
from kernelviz.scene.columns import UNNAMED
from kernelviz.scene.scene import Scene


def choose_in_scene(scene: Scene, names: tuple[str, ...], named: Named, task: str | None) -> Choice:
    roles = scene.roles
    label = named.label
    if label is None and named.target is None and roles.label != UNNAMED:
        label = names.index(roles.label)
    target = named.target
    if target is None and named.label is None and (task or scene.method.task) == "regression":
        target = names.index(roles.target) if named.y is None else named.y
    left_out: dict[str, str] = {}
    if named.columns:
        inputs = list(named.columns)
    elif named.wants_all:
        in_use = {names[index] for index in (*named.axes, label, target) if index is not None}
        left_out = {
            n: why for n, why in left_out_of_dataset(scene.dataset).items() if n not in in_use
        }
        inputs = [index for index, name in enumerate(names) if name not in left_out]
    else:
        inputs = [names.index(name) for name in roles.inputs]
        if named.axes:
            inputs = _two(named, inputs, target)
    if label in named.columns:  # the user wants it as an input now
        label = None
    inputs = [index for index in inputs if index != label]
    return replace(named.among(inputs, label, target), left_out=left_out)


def _two(named: Named, inputs: list[int], target: int | None) -> list[int]:
    """With no --columns, only the axes are fitted. One that is not named stays."""
    spare = [index for index in inputs if index not in (*named.axes, target)]
    if named.x is None:
        return [*spare[:1], *named.axes]
    if named.y is None and target is None:
        return [named.x, *spare[-1:]]
    return named.axes

"""Other columns or new data, under the same model."""

from collections.abc import Sequence
from dataclasses import replace

from kernelviz.errors import InputError
from kernelviz.maths.kernels import KERNELS
from kernelviz.scene import steering
from kernelviz.scene.columns import UNNAMED, no_label
from kernelviz.scene.dataset import Dataset, Roles
from kernelviz.scene.edits.models import usual_method, without_own_model
from kernelviz.scene.edits.scale import training_scaling
from kernelviz.scene.edits.shown import set_options
from kernelviz.scene.plane import Plane
from kernelviz.scene.points import Category, Points, categories
from kernelviz.scene.scene import Scene


def use_roles(scene: Scene, roles: Roles) -> Scene:
    """Fit other columns of the same rows. Edits, the split and the choice of scale all stay."""
    if roles == scene.roles:
        return scene
    split = scene.dataset.split
    if split.kind == "column" and split.column in (*roles.inputs, roles.label):
        raise InputError(
            f"“{split.column}” marks the held-out rows, so the model cannot use it: "
            "change Held out first."
        )
    switched = _with_roles(scene, scene.dataset, roles)
    if len(scene.dataset) > 0 and len(switched.records) == 0:
        names = [f"“{name}”" for name in (*roles.inputs, roles.label) if name]
        chosen = " and ".join(names) if len(names) <= 3 else "these columns"
        raise InputError(f"No row has a value in each of {chosen}.")
    if roles.label != scene.roles.label:
        switched = _with_suitable_method(switched, has_classes=roles.label != UNNAMED)
    may_standardise = scene.scaling.automatic and not scene.scaling.standard
    switched = _settled(switched, "auto" if may_standardise else scene.scaling.name, scene)
    keeps_axes = scene.plane.kind == "columns" and len(scene.roles.inputs) > 2
    if keeps_axes and len(roles.inputs) > 2 and set(scene.plane.axes) <= set(roles.inputs):
        return steering.along_columns(replace(switched, plane=scene.plane), *scene.plane.axes)
    return switched


def with_dataset(scene: Scene, dataset: Dataset, roles: Roles, scale: str) -> Scene:
    """New data under the same model. Data with no label is a regression's."""
    scene = without_own_model(scene)
    opened = _with_suitable_method(_with_roles(scene, dataset, roles), roles.label != UNNAMED)
    return _settled(set_options(opened, example=""), scale, scene)


def with_data(
    scene: Scene,
    points: Points,
    class_names: Sequence[str],
    columns: tuple[str, str, str],
    scale: str = "auto",
) -> Scene:
    """New points under the same model. Points with no classes are a regression's."""
    classes = categories(*class_names) if class_names else no_label().classes
    placed = with_points(set_options(scene, example=""), points, classes, columns)
    return _settled(_with_suitable_method(placed, has_classes=bool(class_names)), scale, scene)


def with_points(
    scene: Scene, points: Points, classes: tuple[Category, ...], columns: tuple[str, str, str]
) -> Scene:
    """A dataset of just these points, under the same model and view."""
    dataset = Dataset.of(points, classes, columns)
    x, y, label = (column.name for column in dataset.columns)
    return _with_roles(without_own_model(scene), dataset, Roles((x, y), label, target=y))


def _with_roles(scene: Scene, dataset: Dataset, roles: Roles) -> Scene:
    label = roles.label
    column = no_label() if label == UNNAMED and label not in dataset else dataset[label]
    return replace(
        scene,
        dataset=dataset.with_column(column.as_classes()),
        roles=roles,
        plane=Plane(roles.inputs[0], roles.inputs[1]),
    )


def _with_suitable_method(scene: Scene, has_classes: bool) -> Scene:
    if has_classes and scene.method.task == "regression":
        return replace(scene, method=usual_method("classification"))
    if not has_classes and scene.method.task == "classification":
        return replace(scene, method=usual_method("regression"))
    return scene


def _settled(scene: Scene, scale: str, before: Scene) -> Scene:
    """With the scale, the plane, the view and an unchosen kernel made to suit new columns."""
    scene = replace(scene, scaling=training_scaling(scene, scale))
    if _has_default_parameters(before):
        scene = replace(scene, kernel=scene.kernel.suited(len(scene.problem.inputs)))
    return steering.for_task(scene)


def _has_default_parameters(scene: Scene) -> bool:
    """Whether the kernel is a named one, as the menu gives it for these inputs."""
    kind = type(scene.kernel)
    return kind in KERNELS.values() and scene.kernel == kind.suited(len(scene.problem.inputs))

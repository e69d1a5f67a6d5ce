"""Pure edits: each takes a Scene and returns a new one. Mouse, keyboard and table share them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Ints
from kernelviz.maths.kernels import KERNELS, as_kernel
from kernelviz.maths.methods import Method, Task, as_method
from kernelviz.maths.subspace import Subspace, orthonormal
from kernelviz.scene import steering
from kernelviz.scene.box import Box
from kernelviz.scene.columns import UNNAMED, no_label
from kernelviz.scene.dataset import Dataset, Roles
from kernelviz.scene.knobs import knobs, length_column
from kernelviz.scene.limits import MAX_PINNED, require_coordinates, require_point_count
from kernelviz.scene.plane import Names, Plane
from kernelviz.scene.points import Category, Points, categories
from kernelviz.scene.scaling import Scaling
from kernelviz.scene.scene import Scene, Setting
from kernelviz.scene.split import Split

Indexes = Sequence[int] | Ints

USUAL_METHODS: dict[Task, str] = {
    "classification": "centroid",
    "regression": "ridge_regression",
    "unsupervised": "one_class",
}


def with_class(scene: Scene, index: int) -> Scene:
    """The scene with enough classes for `index` to be one."""
    names = scene.class_names
    while len(names) <= index:
        spare = (ascii_uppercase[i] if i < 26 else str(i + 1) for i in count(len(names)))
        names.append(next(name for name in spare if name not in names))
    return with_more_classes(scene, names)


def with_more_classes(scene: Scene, names: Sequence[str]) -> Scene:
    """`names` begins with those of the scene's classes."""
    return with_classes(scene, scene.classes + categories(*names)[len(scene.classes) :])


def with_classes(scene: Scene, classes: tuple[Category, ...]) -> Scene:
    if classes == scene.classes:
        return scene
    label = replace(scene.dataset[scene.roles.label].as_classes(), classes=classes)
    return replace(scene, dataset=scene.dataset.with_column(label))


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


def restyle(scene: Scene, index: int, name: str, colour: str) -> Scene:
    classes = list(with_class(scene, index).classes)
    name = name.strip()
    if not name or any(other.name == name for i, other in enumerate(classes) if i != index):
        raise InputError("Each class needs a name of its own.")
    classes[index] = Category(name, colour)
    return with_renamed_classes(scene, tuple(classes))


def with_renamed_classes(scene: Scene, classes: tuple[Category, ...]) -> Scene:
    """Each class takes the name and colour in its place, and the choices that name it follow."""
    renamed = {old.name: new.name for old, new in zip(scene.classes, classes, strict=False)}
    score = tuple(renamed.get(name, name) for name in scene.options.score)
    pair = tuple(renamed.get(name, name) for name in scene.plane.pair)
    scene = replace(scene, plane=replace(scene.plane, pair=pair))
    return set_options(with_classes(scene, classes), score=score)


def rescale(scene: Scene, rule: str) -> Scene:
    """Take the scale afresh. A length, such as a period, keeps its value in the file's units."""
    scaling = _scaling(scene, rule)
    is_switched = scaling.standard != scene.scaling.standard
    old = scene.axis_scales[0].spread
    new = replace(scene, scaling=scaling).axis_scales[0].spread

    def converted(setting: Setting) -> Setting:
        for knob in knobs(setting):
            # A default is a length for unit-sized points, which is what standardising asks for.
            is_unset = knob.value(setting) == knob.default(setting) and is_switched
            if knob.spec.is_length and not is_unset and old != new and length_column(scene):
                length = knob.value(setting) * old / new
                setting = knob.turned(setting, float(np.clip(length, *knob.spec.allowed)))
        return setting

    pinned = tuple(map(converted, scene.pinned))
    if chosen := scene.options.disagreement:  # a pinned model goes by its text, which may change
        renamed = dict(zip(map(str, scene.pinned), map(str, pinned), strict=True))
        scene = set_options(scene, disagreement=tuple(renamed.get(name, name) for name in chosen))
    rescaled = replace(use(scene, converted(scene.setting)), scaling=scaling, pinned=pinned)
    if rescaled.frame.axes is None and scaling.columns != scene.scaling.columns:
        return _with_plane_rescaled(rescaled, scene)
    return rescaled


def _with_plane_rescaled(scene: Scene, before: Scene) -> Scene:
    """A slanted plane's directions are in the old units. One that was found from the training
    points is found again, and one that the user has set stays where it is among the rows."""
    plane = scene.plane
    is_switched = scene.scaling.standard != before.scaling.standard
    if is_switched or plane.is_sought or plane.kind in ("best", "pair"):
        return steering.seeking(steering.principal(scene), plane.pair)
    if plane.kind == "principal":
        return steering.principal(scene)
    origin, *tips = scene.problem.scaled(before.frame.rows_at(np.array([(0, 0), (1, 0), (0, 1)])))
    same = Subspace(origin, orthonormal(np.array(tips) - origin))
    return steering.framed(steering.slanted(scene, same, plane.kind, plane.pair))


def _scaling(scene: Scene, rule: str) -> Scaling:
    records = scene.records
    return Scaling.choose(records.names, records.values[~records.held_out], rule)


def hold_out(scene: Scene, share: float) -> Scene:
    """Set aside a seeded random share of each class, and take the scale from the rest."""
    labels = scene.points.labels
    random = np.random.default_rng(0)
    held_out = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        members = random.permutation(np.flatnonzero(labels == label))
        held_out[members[: min(round(share * len(members)), len(members) - 1)]] = True
    split = Split("random", share) if share else Split()
    return with_held_out(scene, scene.points.ids[held_out], split)


def with_held_out(scene: Scene, ids: Ints, split: Split) -> Scene:
    """Set aside the rows that `split` has chosen, and take the scale from the rest."""
    divided = replace(scene, dataset=scene.dataset.holding_out(ids, split))
    divided = rescale(divided, scene.scaling.name)
    return replace(divided, scaling=replace(divided.scaling, automatic=scene.scaling.automatic))


def fit_view(scene: Scene) -> Scene:
    return replace(scene, view=Box.around(scene.points.xy))


def use(scene: Scene, setting: Setting) -> Scene:
    """A regression is drawn against its target, so it may need another view."""
    changed = replace(scene, kernel=setting.kernel, method=setting.method)
    if not setting.method.has_kernel:
        changed = set_options(changed, kernel_layer=False)
    return changed if changed.frame.axes == scene.frame.axes else steering.for_task(changed)


def usual_method(task: Task) -> Method:
    return as_method(USUAL_METHODS[task])


def own_setting(scene: Scene) -> Setting | None:
    """The one, shown or pinned, whose method is a model that the user has fitted."""
    return next((s for s in (scene.setting, *scene.pinned) if not s.method.has_kernel), None)


def with_own_model_pinned(scene: Scene) -> Scene:
    """Before another method is chosen, so that it can be compared with that and chosen again."""
    if scene.method.has_kernel or scene.method in (each.method for each in scene.pinned):
        return scene
    return pin(scene)


def without_own_model(scene: Scene) -> Scene:
    """With the usual method in place of a model that the user has fitted, which suits only the data
    that it came with, and which no file may hold."""
    if own_setting(scene) is None:
        return scene
    pinned = tuple(setting for setting in scene.pinned if setting.method.has_kernel)
    method = scene.method if scene.method.has_kernel else usual_method(scene.method.task)
    return replace(scene, method=method, pinned=pinned)


def use_text(scene: Scene, kernel: str | None, method: str | None) -> Scene:
    """Take whichever text forms are given."""
    setting = Setting(
        scene.kernel if kernel is None else as_kernel(kernel),
        scene.method if method is None else as_method(method),
    )
    return use(scene, setting)


def pin(scene: Scene) -> Scene:
    if len(scene.pinned) == MAX_PINNED:
        raise InputError(f"At most {MAX_PINNED} models can be pinned: unpin one first.")
    if scene.setting in scene.pinned:
        raise InputError("This model is pinned already: change its kernel or method first.")
    return replace(scene, pinned=(*scene.pinned, scene.setting))


def unpin(scene: Scene, setting: Setting) -> Scene:
    return replace(scene, pinned=tuple(other for other in scene.pinned if other != setting))


def set_vectors(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, vectors=replace(scene.vectors, **changes))


def set_options(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, options=replace(scene.options, **changes))


def switch_columns(scene: Scene, x: str, y: str, label: str) -> Scene:
    """Fit and show two other columns of the same rows. `label` is UNNAMED for none."""
    return use_roles(scene, Roles((x, y), label, target=y))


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


def _has_default_parameters(scene: Scene) -> bool:
    """Whether the kernel is a named one, as the menu gives it for these inputs."""
    kind = type(scene.kernel)
    return kind in KERNELS.values() and scene.kernel == kind.suited(len(scene.problem.inputs))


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
    scene = replace(scene, scaling=_scaling(scene, scale))
    if _has_default_parameters(before):
        scene = replace(scene, kernel=scene.kernel.suited(len(scene.problem.inputs)))
    return steering.for_task(scene)

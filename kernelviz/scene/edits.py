"""Pure edits: each takes a Scene and returns a new one. Mouse, keyboard and table share them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Ints
from kernelviz.maths.kernels import as_kernel
from kernelviz.maths.methods import as_method
from kernelviz.scene.box import Box
from kernelviz.scene.knobs import knobs
from kernelviz.scene.points import Category, Points, Scaling, categories
from kernelviz.scene.scene import MAX_PINNED, Scene, Setting

Indexes = Sequence[int] | Ints


def with_class(scene: Scene, index: int) -> Scene:
    """The scene with enough classes for `index` to be one."""
    names = [category.name for category in scene.classes]
    while len(names) <= index:
        spare = (ascii_uppercase[i] if i < 26 else str(i + 1) for i in count(len(names)))
        names.append(next(name for name in spare if name not in names))
    return replace(scene, classes=scene.classes + categories(*names)[len(scene.classes) :])


def add(scene: Scene, xy: ArrayLike, label: int) -> Scene:
    return replace(with_class(scene, label), points=scene.points + Points.of(xy, label))


def move(scene: Scene, indexes: Indexes, to: ArrayLike) -> Scene:
    xy = scene.points.xy.copy()
    xy[np.asarray(indexes)] = to
    return replace(scene, points=replace(scene.points, xy=xy))


def delete(scene: Scene, indexes: Indexes) -> Scene:
    if len(indexes) == 0:
        return scene
    return replace(scene, points=scene.points[np.delete(np.arange(len(scene.points)), indexes)])


def clear(scene: Scene) -> Scene:
    return delete(scene, range(len(scene.points)))


def relabel(scene: Scene, indexes: Indexes, label: int) -> Scene:
    labels = scene.points.labels.copy()
    labels[np.asarray(indexes, dtype=int)] = label
    return replace(with_class(scene, label), points=replace(scene.points, labels=labels))


def restyle(scene: Scene, index: int, name: str, colour: str) -> Scene:
    classes, name = list(with_class(scene, index).classes), name.strip()
    if not name or any(other.name == name for i, other in enumerate(classes) if i != index):
        raise InputError("Each class needs a name of its own.")
    classes[index] = Category(name, colour)
    return replace(scene, classes=tuple(classes))


def rescale(scene: Scene, rule: str) -> Scene:
    """Take the scale afresh. A length, such as a period, keeps its value in the file's units."""
    old, new = scene.scaling, Scaling.choose(scene.points.xy[~scene.points.held_out], rule)

    def converted(setting: Setting) -> Setting:
        for knob in knobs(setting):
            # A default is a length for unit-sized points, which is what standardising asks for.
            is_unset = knob.value(setting) == knob.default(setting) and old.standard != new.standard
            if knob.spec.is_length and not is_unset and old.spread[0] != new.spread[0]:
                length = knob.value(setting) * old.spread[0] / new.spread[0]
                setting = knob.turned(setting, float(np.clip(length, *knob.spec.allowed)))
        return setting

    pinned = tuple(map(converted, scene.pinned))
    return replace(use(scene, converted(scene.setting)), scaling=new, pinned=pinned)


def hold_out(scene: Scene, share: float) -> Scene:
    """Set aside a seeded random share of each class, and take the scale from the rest."""
    labels, random = scene.points.labels, np.random.default_rng(0)
    held_out = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        members = random.permutation(np.flatnonzero(labels == label))
        held_out[members[: min(round(share * len(members)), len(members) - 1)]] = True
    scene = replace(scene, points=replace(scene.points, held_out=held_out))
    return rescale(scene, scene.scaling.name)


def fit_view(scene: Scene) -> Scene:
    return replace(scene, view=Box.around(scene.points.xy))


def use(scene: Scene, setting: Setting) -> Scene:
    return replace(scene, kernel=setting.kernel, method=setting.method)


def use_text(scene: Scene, kernel: str | None, method: str | None) -> Scene:
    """Take whichever text forms are given."""
    return replace(
        scene,
        kernel=scene.kernel if kernel is None else as_kernel(kernel),
        method=scene.method if method is None else as_method(method),
    )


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


def with_data(
    scene: Scene,
    points: Points,
    class_names: Sequence[str],
    columns: tuple[str, str, str],
    scale: str = "auto",
) -> Scene:
    """New points under the same model. Points with no classes are a regression's."""
    method = scene.method
    if bool(class_names) == (method.task == "regression") and method.task != "unsupervised":
        method = Scene().method if class_names else as_method("ridge_regression")
    classes = categories(*class_names or ["points"])
    scene = replace(scene, points=points, classes=classes, columns=columns, method=method)
    scene = fit_view(replace(scene, scaling=Scaling.choose(points.xy[~points.held_out], scale)))
    return replace(scene, probe=scene.view.centre)

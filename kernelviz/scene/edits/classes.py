"""Adding, renaming and recolouring classes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from string import ascii_uppercase

from kernelviz.errors import InputError
from kernelviz.scene.edits.shown import set_options
from kernelviz.scene.points import Category, categories
from kernelviz.scene.scene import Scene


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

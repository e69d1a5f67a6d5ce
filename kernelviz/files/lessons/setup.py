"""A step's scene: an example, or points of its own, under any of a scene file's keys."""

import json
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from kernelviz.errors import InputError
from kernelviz.files.lessons.lesson import Plain, laid_over
from kernelviz.files.scene_file import dumps
from kernelviz.files.scene_format.checking import require, structured
from kernelviz.files.scene_format.migrations import migrated
from kernelviz.files.scene_format.reading import scene_from
from kernelviz.scene import edits
from kernelviz.scene.examples import example
from kernelviz.scene.limits import MAX_POINTS
from kernelviz.scene.points import Points, categories
from kernelviz.scene.scene import Scene

SCENE_VERSION = 2  # of the scene file whose keys lessons use


@dataclass(frozen=True)
class Shorthand:
    """The keys that a scene file does not have."""

    example: str = "two-blobs"
    size: int | None = None
    noise: float | None = None
    points: list[Any] | None = None  # rows of x, y and maybe a class, in place of the example's
    add: list[Any] | None = None  # further rows
    hold_out: float | None = None
    training_only: bool = False  # the held-out points are left out, so that nobody tunes to them


SHORTHAND_KEYS = {field.name for field in fields(Shorthand)}


def scene_of(setup: Plain) -> Scene:
    short = structured({key: setup[key] for key in setup.keys() & SHORTHAND_KEYS}, Shorthand)
    saved = {key: value for key, value in setup.items() if key not in SHORTHAND_KEYS}
    if "columns" not in saved:
        saved = laid_over(json.loads(dumps(_example(short))), saved)
    saved = migrated(saved | {"version": SCENE_VERSION})
    known = {key: saved[key] for key in saved.keys() - {"format", "version"}}
    scene = scene_from(known, is_strict=True)
    for *xy, name in _rows(short.add or [], "add", scene):
        require(name in scene.class_names, "add")
        scene = edits.add(scene, xy, scene.class_names.index(name))
    if short.hold_out is not None:
        require(0 <= short.hold_out < 1, "hold_out")
        scene = edits.hold_out(scene, short.hold_out)
    if short.training_only:
        return edits.delete(scene, np.flatnonzero(scene.points.held_out))
    return scene


def _example(short: Shorthand) -> Scene:
    require(short.size is None or 2 <= short.size <= MAX_POINTS, "size")
    require(short.noise is None or short.noise >= 0, "noise")
    try:
        scene = example(short.example).scene(short.size, short.noise)
    except InputError as error:
        raise InputError(f"“example” is invalid. {error}") from None
    if short.points is None:
        return scene
    rows = _rows(short.points, "points", scene)
    classes = scene.classes
    given = dict.fromkeys(name for *_, name in rows)
    if not given.keys() <= set(scene.class_names):
        classes = categories(*given)
    names = [category.name for category in classes]
    points = Points.of([xy for *xy, _ in rows], [names.index(name) for *_, name in rows])
    scene = edits.with_points(scene, points, classes, scene.columns)
    return edits.fit_view(scene) if rows else scene


def _rows(rows: list[Any], key: str, scene: Scene) -> list[tuple[float, float, str]]:
    """A row with no class is of the first."""
    checked = []
    for index, row in enumerate(rows):
        place = f"{key}[{index}]"
        require(type(row) is list and len(row) in (2, 3), place)
        x, y, name = [*row, scene.classes[0].name][:3]
        require({type(x), type(y)} <= {int, float} and type(name) in (str, int), place)
        require(np.isfinite([float(x), float(y)]).all(), place)
        checked.append((float(x), float(y), str(name)))
    return checked

"""Each migration turns the plain values of one format version into those of the next."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kernelviz.files.scene_format import VERSION
from kernelviz.files.scene_format.checking import require, structured
from kernelviz.files.scene_format.reading import scene_from
from kernelviz.scene.choices import compared_names, score_classes
from kernelviz.scene.columns import UNNAMED, unique_names
from kernelviz.scene.knobs import knobs
from kernelviz.scene.scene import Scene

Plain = dict[str, Any]
# What version 1 showed where a file was silent, and today's defaults do not.
VERSION_1_OPTIONS = {
    "bumps": True,
    "samples": "none",
    "component_grid": False,
    "alpha_marks": False,
    "noise_band": False,
}


def migrated(saved: Plain) -> Plain:
    """A file of any version so far, as the current version would have it."""
    version = saved.get("version")
    require(type(version) is int and 1 <= version <= VERSION, "version")
    for older in range(saved["version"], VERSION):
        saved = MIGRATIONS[older](saved)
    return saved


@dataclass(frozen=True)
class Scaling1:
    standard: bool = False
    centre: tuple[float, float] = (0.0, 0.0)
    spread: tuple[float, float] = (1.0, 1.0)


@dataclass(frozen=True)
class Choices1:
    """The options that were positions in a list."""

    score: int = 0
    tuned: tuple[int, int] = (0, -1)
    disagreement: tuple[int, int] = (0, 1)


@dataclass(frozen=True)
class Vectors1:
    figure: str = "angle"


@dataclass(frozen=True)
class Version1:
    """The keys that version 2 changed. The others are checked when the result is read."""

    points: list[Any]
    classes: list[Any]
    columns: tuple[str, str, str] = ("x₁", "x₂", "")
    scaling: Scaling1 = Scaling1()
    options: Choices1 = Choices1()
    vectors: Vectors1 = Vectors1()


def _from_version_1(saved: Plain) -> Plain:
    """Version 1 had rows of [x, y, class, held out], and told columns apart by position."""
    old = structured(saved, Version1)
    require(all(type(row) is list and len(row) == 4 for row in old.points), "points")
    xs, ys, labels, held_out = ([row[index] for row in old.points] for index in range(4))
    # In version 2 these would pass for missing values, and the points would vanish.
    require(not any(map(_is_missing, xs + ys + labels)), "points")
    x, y, label = unique_names(old.columns)
    if not old.columns[2]:
        label = UNNAMED
    columns: list[Plain] = [
        {"name": x, "values": xs},
        {"name": y, "values": ys},
        {"name": label, "kind": "classes", "classes": old.classes, "values": labels},
    ]
    for column, given_name in zip(columns, old.columns, strict=True):
        if column["name"] != given_name:
            column["given_name"] = given_name
    scales = zip((x, y), old.scaling.centre, old.scaling.spread, strict=True)
    options = {k: v for k, v in saved.get("options", {}).items() if k not in vars(old.options)}
    options = VERSION_1_OPTIONS | options
    if options["samples"] == "prior":  # which left the fitted curve in place
        options["samples"] = "prior_with_fit"
    new = {
        **saved,
        "version": 2,
        "options": options,
        "vectors": {**saved.get("vectors", {}), "construction": old.vectors.figure},
        "columns": columns,
        "held_out": [number for number, is_held in enumerate(held_out, 1) if is_held],
        "roles": {"inputs": [x, y], "label": label, "target": y},
        "scaling": {
            "standard": old.scaling.standard,
            "columns": {name: {"centre": c, "spread": s} for name, c, s in scales},
        },
    }
    if old.options != Choices1():
        new["options"] = options | _choices_by_name(old.options, scene_from(migrated(new)))
    return new


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _choices_by_name(old: Choices1, scene: Scene) -> Plain:
    named: Plain = {}
    if scores := score_classes(scene):
        named["score"] = scores[old.score % len(scores)]
    if keys := [knob.key for knob in knobs(scene.setting)]:
        named["tuned"] = [keys[index % len(keys)] for index in old.tuned]
    if old.disagreement != Choices1().disagreement:
        models = compared_names(scene)
        pair = [models[i] for i in sorted(set(old.disagreement)) if 0 <= i < len(models)]
        named["disagreement"] = pair if len(pair) == 2 else []
    return named


MIGRATIONS: dict[int, Callable[[Plain], Plain]] = {1: _from_version_1}

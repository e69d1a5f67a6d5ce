"""Each migration turns the plain values of one format version into those of the next."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kernelviz.files.scene_format import VERSION
from kernelviz.files.scene_format.checking import require, structured
from kernelviz.scene.columns import UNNAMED, unique_names

Plain = dict[str, Any]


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
class Version1:
    """The keys that version 2 changed. The others are checked when the result is read."""

    points: list[Any]
    classes: list[Any]
    columns: tuple[str, str, str] = ("x₁", "x₂", "")
    scaling: Scaling1 = Scaling1()


def _from_version_1(saved: Plain) -> Plain:
    """Version 1 had rows of [x, y, class, held out], and told columns apart by position."""
    old = structured(saved, Version1)
    require(all(type(row) is list and len(row) == 4 for row in old.points), "points")
    xs, ys, labels, held_out = ([row[index] for row in old.points] for index in range(4))
    # In version 2 these would pass for missing values, and the points would vanish.
    require(all(value is not None and value == value for value in xs + ys + labels), "points")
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
    return {
        **saved,
        "columns": columns,
        "held_out": [number for number, is_held in enumerate(held_out, 1) if is_held],
        "roles": {"inputs": [x, y], "label": label, "target": y},
        "scaling": {
            "standard": old.scaling.standard,
            "columns": {name: {"centre": c, "spread": s} for name, c, s in scales},
        },
    }


MIGRATIONS: dict[int, Callable[[Plain], Plain]] = {1: _from_version_1}

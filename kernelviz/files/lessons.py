"""The guided lessons, which are TOML files among the resources."""

import json
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from kernelviz.errors import InputError
from kernelviz.files.resources import RESOURCES
from kernelviz.files.scene_file import dumps
from kernelviz.scene import edits
from kernelviz.scene.examples import example
from kernelviz.scene.points import Points
from kernelviz.scene.scene import Scene

Goal = tuple[tuple[str, float, float], ...]  # measure, least, most

EXAMPLE_KEYS = {"example", "size", "noise", "points", "hold_out"}  # not keys of a scene file
LESSONS = (
    "angle",
    "inner-products",
    "pythagoras",
    "cauchy-schwarz",
    "gram",
    "centroid",
    "dual",
    "kernel-trick",
    "mercer",
    "svm",
    "overfitting",
    "gp",
)


@dataclass(frozen=True)
class Step:
    panels: tuple[str, ...]  # the first holds the step's figure
    text: str
    formula: str
    task: str
    goal: Goal
    success: str
    setup: dict[str, Any]

    def scene(self) -> Scene:
        """An example, with any `points` in place of its own, under any of a scene file's keys."""
        from kernelviz.files.scene_format.reading import scene_from  # cattrs is slow to import

        setup = self.setup
        base = example(setup.get("example", "two-blobs")).scene(
            setup.get("size"), setup.get("noise")
        )
        if "points" in setup:
            base = edits.with_points(base, Points.of(setup["points"]), base.classes, base.columns)
        saved = json.loads(dumps(base))
        for key in setup.keys() - EXAMPLE_KEYS:
            value = setup[key]
            saved[key] = {**saved[key], **value} if isinstance(value, dict) else value
        scene = scene_from(saved)
        return edits.hold_out(scene, setup["hold_out"]) if "hold_out" in setup else scene


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    steps: tuple[Step, ...]


@cache
def lesson(name: str) -> Lesson:
    if name not in LESSONS:
        raise InputError(f"There is no lesson {name!r}: try {', '.join(LESSONS)}.")
    written = tomllib.loads((RESOURCES / "lessons" / f"{name}.toml").read_text(encoding="utf-8"))
    steps = [
        Step(
            tuple(step["panels"]),
            " ".join(step["text"].split()),
            step["formula"],
            step["task"],
            tuple((measure, *bounds) for measure, bounds in step["goal"].items()),
            step["success"],
            {**written.get("scene", {}), **step.get("scene", {})},
        )
        for step in written["steps"]
    ]
    return Lesson(name, written["title"], tuple(steps))

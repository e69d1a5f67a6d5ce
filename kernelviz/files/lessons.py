"""The guided lessons, which are TOML files among the resources."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from kernelviz.errors import InputError
from kernelviz.files.resources import RESOURCES
from kernelviz.files.scene_file import scene_from, settings
from kernelviz.scene import edits
from kernelviz.scene.examples import example
from kernelviz.scene.scene import Scene

Goal = tuple[tuple[str, float, float], ...]  # measure, least, most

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
        """An example, with any of a scene file's settings laid over it."""
        setup = self.setup
        base = example(setup.get("example", "two-blobs")).scene(
            setup.get("size"), setup.get("noise")
        )
        saved = {**settings(base), "points": []}
        for key, value in setup.items():
            saved[key] = {**saved[key], **value} if isinstance(value, dict) else value
        scene = scene_from(saved)
        scene = scene if "points" in setup else replace(scene, points=base.points)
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

"""Edits of what is shown, which change no fit."""

from dataclasses import replace
from typing import Any

from kernelviz.scene.box import Box
from kernelviz.scene.scene import Scene


def fit_view(scene: Scene) -> Scene:
    return replace(scene, view=Box.around(scene.points.xy))


def set_vectors(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, vectors=replace(scene.vectors, **changes))


def set_options(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, options=replace(scene.options, **changes))

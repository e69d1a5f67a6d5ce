"""Measures of the two vectors and of a cut placed by hand. None of them needs a fit."""

import math
from collections.abc import Callable

from kernelviz.analysis.cuts import Tally
from kernelviz.analysis.inner_product import geometry
from kernelviz.analysis.two_ways import kernel_value
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene


def _signed_length(scene: Scene) -> float | None:
    g = geometry(scene)
    return g.xy / g.norm_x if g.norm_x else None


def _usual_angle(scene: Scene) -> float | None:
    angle = geometry(edits.set_vectors(scene, product="dot")).angle
    return None if angle is None else math.degrees(angle)


def _feature_count(scene: Scene) -> float:
    return scene.kernel.feature_count(len(scene.problem.inputs))


VECTOR_MEASURES: dict[str, tuple[str, Callable[[Scene], float | None]]] = {
    "signed_length": ("Signed length of y's projection on x", _signed_length),
    "usual_angle": ("Their angle under the dot product", _usual_angle),
    "bound": ("Product of their lengths", lambda scene: geometry(scene).bound),
    "kernel_value": ("The kernel's value for x and y", kernel_value),
    "feature_count": ("Features of the kernel", _feature_count),
    "cut_mistakes": ("Mistakes of a cut by hand", lambda scene: Tally.of(scene).mistakes),
}

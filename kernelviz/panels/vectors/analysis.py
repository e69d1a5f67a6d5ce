"""Directions and angles as the chosen inner product has them, and where a dragged tip lands."""

import numpy as np

from kernelviz.analysis.inner_product import metric
from kernelviz.maths.arrays import Floats
from kernelviz.scene.scene import Position, Scene

SNAP_PIXELS = 7


def orthogonal_to(scene: Scene, v: Floats) -> Floats:
    """A direction u with ⟨v, u⟩ = 0."""
    a, b = v @ metric(scene)
    return np.array([-b, a])


def unit_circle(scene: Scene, angles: Floats) -> Floats:
    """Vectors of length 1 at these angles from x, as the inner product measures both."""
    A = metric(scene)
    x = np.array(scene.vectors.x)
    x = x if x.any() else np.array([1.0, 0])
    first, second = (v / np.sqrt(v @ A @ v) for v in (x, orthogonal_to(scene, x)))
    return np.asarray(np.outer(np.cos(angles), first) + np.outer(np.sin(angles), second))


def signed_angle(scene: Scene) -> float:
    """The angle from x to y, positive anticlockwise."""
    first, second = unit_circle(scene, np.array([0, np.pi / 2]))
    along, across = np.linalg.solve(np.column_stack([first, second]), scene.vectors.y)
    return float(np.arctan2(across, along))


def snapped(scene: Scene, name: str, tip: Floats, pixel: float) -> Position:
    """Where a dragged tip lands: on a half-unit, or exactly across or along the other vector."""
    reach = SNAP_PIXELS * pixel
    other = np.array(getattr(scene.vectors, "y" if name == "x" else "x"))
    digits = max(0, int(np.ceil(-np.log10(pixel))))
    landing = np.round(tip, digits)
    lattice = np.round(2 * tip) / 2
    if scene.vectors.snap:
        across = orthogonal_to(scene, other)
        if name == "x":  # ⟨x, y⟩ has x first, which matters if A is not symmetric
            across = (metric(scene) @ other)[::-1] * (-1, 1)
        lines = [d for d in (across, other) if d.any()]
        feet = [d * np.round(tip @ d / (d @ d), digits + 1) for d in lines]
        near = [foot for foot in feet if np.linalg.norm(foot - tip) < reach]
        on_lattice = np.linalg.norm(lattice - tip) < min(reach, 0.2)
        if on_lattice and all(abs(np.linalg.det([lattice, foot])) < 1e-12 for foot in near):
            landing = lattice
        elif near:
            landing = near[0]
    return float(landing[0]) + 0.0, float(landing[1]) + 0.0

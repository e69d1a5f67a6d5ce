"""Directions and angles as the chosen inner product has them, and where a dragged tip lands."""

from dataclasses import dataclass

import numpy as np

from kernelviz.analysis.colouring import Pixels, pack, rgb
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.inner_product import metric
from kernelviz.analysis.request import Request
from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Position, Scene

SNAP_PIXELS = 7
BRIGHTEST = 0.8  # the opacity of a glow at its strongest
SHADES = 256
KERNEL_CONSTRUCTIONS = ("two-ways", "glow")  # of the scene's kernel, whatever the inner product


def is_about_kernel(scene: Scene) -> bool:
    return scene.vectors.construction in KERNEL_CONSTRUCTIONS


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


def _spared_digits(scene: Scene) -> int:
    """Where sums are written out, coordinates are short enough to check them by hand."""
    return 2 if scene.vectors.construction == "two-ways" else int(scene.vectors.quiet)


def snapped(scene: Scene, name: str, tip: Floats, pixel: float) -> Position:
    """Where a dragged tip lands: on a half-unit, or exactly across or along the other vector."""
    reach = SNAP_PIXELS * pixel
    other = np.array(getattr(scene.vectors, "y" if name == "x" else "x"))
    digits = max(0, int(np.ceil(-np.log10(pixel))))
    if scene.vectors.snap and digits:
        digits = max(1, digits - _spared_digits(scene))
    landing = np.round(tip, digits)
    lattice = np.round(2 * tip) / 2
    if scene.vectors.snap and not is_about_kernel(scene):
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


@dataclass(frozen=True, eq=False)
class GlowImage:
    pixels: Pixels
    box: Box


@dataclass(frozen=True)
class GlowRequest(Request[GlowImage]):
    kernel: Kernel
    x: Position
    box: Box
    size: tuple[int, int]
    colours: tuple[str, str]  # of positive and of negative values

    def compute(self, fits: FitCache) -> GlowImage:
        """Opacity is in step with |k(x, ·)|."""
        xs, ys = self.box.pixel_centres(*self.size)
        x = np.array([self.x])
        places = np.stack(np.meshgrid(xs, ys[::-1]), axis=-1).reshape(-1, 2)
        values = self.kernel.gram(places, x).reshape(len(ys), len(xs))
        greatest = max(np.abs(values).max(), abs(self.kernel.gram(x)[0, 0])) or 1
        opacities = np.linspace(0, BRIGHTEST, SHADES)
        table = np.concatenate([pack(rgb(colour), opacities) for colour in self.colours])
        shades = np.rint(np.abs(values) / greatest * (SHADES - 1)).astype(int)
        return GlowImage(table[shades + SHADES * (values < 0)], self.box)

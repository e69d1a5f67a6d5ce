"""Very many points as one image, since that many markers would hold up the window."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.colouring import Pixels, pack, rgb
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Lane, Request
from kernelviz.scene.box import Box
from kernelviz.scene.points import Points

DARKENING = 0.85  # so that a dot shows on its own class's region
HELD_OUT_OPACITY = 0.45  # a dot is too small to be hollow, so it is pale
OPACITY_STEPS = 16


class Dots(NamedTuple):
    box: Box
    pixels: Pixels


@dataclass(frozen=True)
class DotsRequest(Request[Dots]):
    lane = Lane.SIDE

    points: Points
    colours: tuple[str, ...]
    box: Box
    size: tuple[int, int]
    radius: float  # pixels
    opacities: bytes = b""  # for each point, in OPACITY_STEPS; none if all are solid

    def compute(self, fits: FitCache) -> Dots:
        width, height = self.size
        box = self.box
        pad = int(self.radius) + 1
        at = (self.points.xy - (box.left, box.bottom)) / (box.width, box.height) * self.size
        seen = np.flatnonzero(((at >= 0) & (at < self.size)).all(axis=1))
        seen = np.random.default_rng(0).permutation(seen)  # so that no class hides the others
        steps = np.full(len(seen), OPACITY_STEPS)
        if self.opacities:
            steps = np.frombuffer(self.opacities, np.uint8)[seen]
            strongest_last = np.argsort(steps, kind="stable")
            seen = seen[strongest_last]
            steps = steps[strongest_last]
        column, row = (at[seen].astype(int) + pad).T
        stride = width + 2 * pad
        dy, dx = np.mgrid[-pad : pad + 1, -pad : pad + 1].reshape(2, -1)
        disc = (dy * stride + dx)[np.hypot(dx, dy) <= self.radius]
        colours = np.array([rgb(colour) for colour in self.colours])
        table = np.array(
            [
                [pack(DARKENING * colours, opacity), pack(colours, HELD_OUT_OPACITY * opacity)]
                for opacity in np.linspace(0, 1, OPACITY_STEPS + 1)
            ]
        )
        pixels = np.zeros((height + 2 * pad, stride), np.uint32)
        ink = table[steps, self.points.held_out[seen].astype(int), self.points.labels[seen]]
        pixels.ravel()[(row * stride + column)[:, None] + disc] = ink[:, None]
        return Dots(box, np.ascontiguousarray(pixels[pad:-pad, pad:-pad][::-1]))

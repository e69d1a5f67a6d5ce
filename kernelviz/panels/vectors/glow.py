"""A kernel as a glow: k(x, ·) at every pixel around x, and its profile along the way to y."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.two_ways import kernel_value
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.labels import Label, Labels
from kernelviz.drawing.plot import Plot
from kernelviz.maths.arrays import Floats
from kernelviz.maths.notation import fixed
from kernelviz.panels.vectors.analysis import GlowImage
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Scene

PROFILE_PLACES = 400


@dataclass(frozen=True, eq=False)
class Glow:
    x: Floats
    y: Floats
    distance: float
    value: float  # k(x, y)
    profile: Floats  # rows of a distance from x towards y, and k there

    @classmethod
    def of(cls, scene: Scene, view: Box) -> "Glow":
        x, y = np.array([scene.vectors.x, scene.vectors.y])
        distance = float(np.hypot(*y - x))
        towards = (y - x) / distance if distance else np.array([1.0, 0])
        steps = np.linspace(0, max(view.width / 2, 1.05 * distance), PROFILE_PLACES)
        values = scene.kernel.gram(x[None], x + np.outer(steps, towards))[0]
        return cls(x, y, distance, kernel_value(scene), np.column_stack([steps, values]))

    def place_profile(self, plot: Plot, rect: QRectF) -> None:
        steps, values = self.profile.T
        low = min(values.min(), 0)
        high = max(values.max(), 0)
        spare = 0.12 * (high - low) or 1
        box = Box(0, steps[-1], low - spare, high + spare)
        plot.place(rect, box, ("distance from x", "k(x, y)"), gutter=30)
        plot.set_ticks(None, None)

    def draw(self, ink: Ink, plot: Plot, image: GlowImage | None) -> None:
        theme = ink.theme
        x, y = plot.pixels([self.x, self.y])
        if image:
            box = image.box
            corner, opposite = plot.pixels([(box.left, box.top), (box.right, box.bottom)])
            with ink.clipped(plot.area):
                ink.image(image.pixels, QRectF(*corner, *opposite - corner))
        plot.draw_axes(ink)
        with ink.clipped(plot.area):
            ink.line([x, y], theme.ink, 1.2, 0.6, dashed=True)
            labels = Labels(ink)
            labels.avoid([x, y])
            away = y - x if self.distance else np.array([1.0, 0])
            for at, name, shade, side in ((x, "x", theme.first, -1), (y, "y", theme.second, 1)):
                ink.disc(at, 7, shade, 1, theme.background, 2)
                ink.keep_clear(at, 8)
                labels.add(Label(name, theme.ink, at, side * away, 12, 1.5, bold=True, italic=True))
            labels.draw()

    def draw_profile(self, ink: Ink, plot: Plot) -> None:
        theme = ink.theme
        plot.draw_axes(ink)
        under = np.vstack([(0, 0), self.profile, (self.profile[-1, 0], 0)])
        ink.area(plot.pixels(under), theme.first, 0.18)
        ink.line(plot.pixels(self.profile), theme.first, 2.2)
        foot, at = plot.pixels([(self.distance, 0), (self.distance, self.value)])
        ink.line([foot, at], theme.second, 1.2, dashed=True)
        ink.disc(at, 6.5, theme.second, 1, theme.background, 2)
        corner = (plot.area.right() - 10, plot.area.top() + 8)
        words = f"k(x, y) = {fixed(self.value, 3)}"
        ink.text(corner, words, anchor=(1, 0), size=1.5, bold=True, room=plot.area.width())

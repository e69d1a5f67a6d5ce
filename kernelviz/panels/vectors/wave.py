"""Cauchy–Schwarz as a plot: ⟨x, y⟩ stays within ±‖x‖‖y‖ as y goes round."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis import inner_product
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.plot import Plot
from kernelviz.maths.arrays import Floats
from kernelviz.panels.vectors import analysis
from kernelviz.panels.vectors.diagram import FULL_TURN, Diagram
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Position, Scene


def _graph(values: Floats) -> Floats:
    return np.column_stack([np.degrees(FULL_TURN), values])


class Wave(NamedTuple):
    products: Floats  # ⟨x, y⟩ at each angle of FULL_TURN
    bounds: Floats  # ‖x‖‖y‖ there
    now: Position  # the present angle in degrees, and its product
    titles: tuple[str, str]  # of the axes

    @classmethod
    def of(cls, scene: Scene, diagram: Diagram) -> "Wave":
        K = inner_product.gram(scene, np.vstack([diagram.x, diagram.rim()]))
        norms = np.sqrt(np.maximum(K.diagonal(), 0))
        degrees = float(np.degrees(analysis.signed_angle(diagram.scene)))
        titles = ("angle from x to y", "⟨x, y⟩")
        if scene.vectors.product == "kernel":
            titles = ("angle from x to y in the plane", "k(x, y)")
        now = (degrees, inner_product.geometry(scene).xy)
        return cls(K[0, 1:], norms[1:] * norms[0], now, titles)

    def place(self, plot: Plot, rect: QRectF) -> None:
        reach = 1.25 * float(np.abs([self.products, self.bounds]).max()) or 1
        plot.place(rect, Box(-195, 195, -reach, reach), self.titles, gutter=36)
        plot.set_ticks([(d, f"{d}°".replace("-", "−")) for d in range(-180, 181, 90)], None)

    @property
    def bound_lines(self) -> list[Floats]:
        return [_graph(sign * self.bounds) for sign in (1, -1)]

    def draw(self, ink: Ink, plot: Plot) -> None:
        theme = ink.theme
        plot.draw_axes(ink)
        for line in self.bound_lines:
            ink.line(plot.pixels(line), theme.bad, 1.2, dashed=True)
        ink.line(plot.pixels([(-180, 0), (180, 0)]), theme.muted, 1, 0.5)
        ink.line(plot.pixels(_graph(self.products)), theme.ink, 1.8)
        ink.disc(plot.pixels(self.now), 6, theme.second, 1, theme.background)

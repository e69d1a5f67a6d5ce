"""The best possible boundary, for an example whose distribution is known."""

from collections.abc import Iterator

import numpy as np

from kernelviz.drawing.ink import Ink
from kernelviz.drawing.lines import draw_lines
from kernelviz.drawing.markers import LINE, Entry, Marker
from kernelviz.drawing.plot import Plot
from kernelviz.drawing.theme import Theme
from kernelviz.scene.examples import true_boundary
from kernelviz.scene.scene import Scene


def draw_true_boundary(ink: Ink, plot: Plot, scene: Scene) -> None:
    if scene.options.truth and (height := true_boundary(scene)):
        x = np.linspace(plot.box.left, plot.box.right, int(plot.area.width() / 2))
        draw_lines(ink, plot, [np.column_stack([x, height(x)])], ink.pen(ink.theme.good, 1.8))


def true_boundary_keys(scene: Scene, theme: Theme) -> Iterator[Entry]:
    if scene.options.truth and true_boundary(scene):
        yield Marker(LINE, theme.good), "best possible boundary"

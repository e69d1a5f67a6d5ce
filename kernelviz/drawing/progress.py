"""A run on the canvas: what its latest step was about, and what that step moved."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kernelviz.analysis.progress import Progress
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.lines import draw_lines
from kernelviz.drawing.markers import CROSS, DASHES, RING, Entry, Marker
from kernelviz.drawing.plot import Plot
from kernelviz.drawing.theme import Theme
from kernelviz.maths.arrays import Floats
from kernelviz.maths.methods import Method

MOST_RINGS = 150  # if a step was about more points, rings would hide them all
LEAST_MOVE = 12  # pixels; a mean's own mark hides a shorter arrow


def draw_earlier_boundary(ink: Ink, plot: Plot, progress: Progress) -> None:
    pen = ink.pen(ink.theme.third, 1.2, 0.8, dashed=True)
    draw_lines(ink, plot, progress.earlier_boundary, pen)


def draw_step(
    ink: Ink, plot: Plot, progress: Progress, points: Floats, size: float, colours: tuple[str, ...]
) -> None:
    """`points` are the pixels of those that the step was about, and `colours` the clusters'."""
    theme = ink.theme
    if len(points) <= MOST_RINGS:
        ring = Marker(RING, theme.third, 12 if len(points) == 1 else 8 * size)
        for at in points:
            ring.draw(ink, at)
    moves = zip(plot.pixels(progress.earlier_means), plot.pixels(progress.means), strict=True)
    for cluster, (before, now) in enumerate(moves):
        if np.isnan(now).any():
            continue
        if (length := np.linalg.norm(now - before)) > LEAST_MOVE * theme.scale:
            ink.arrow(before, now - (now - before) / length * 7 * theme.scale, theme.ink, 1.3)
        Marker(CROSS, colours[cluster], 8).draw(ink, now)


def step_keys(method: Method, theme: Theme) -> Iterator[Entry]:
    ring = Marker(RING, theme.third, 6)
    if method.is_clustering:
        yield replace(ring, shape=CROSS, colour=theme.muted), "mean of a cluster"
    if method.shown_step is not None:
        yield ring, "changed cluster" if method.is_clustering else "this mistake"
        yield Marker(DASHES, theme.third), "boundary a step ago"

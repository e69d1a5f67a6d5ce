"""A regression on the canvas: its curve, bands and residuals, with their keys and readout."""

from collections.abc import Iterator

import numpy as np

from kernelviz.analysis.curve import MAX_BUMPS, Curve
from kernelviz.analysis.picture import Picture
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.lines import draw_lines
from kernelviz.drawing.markers import (
    BAND,
    BAND_OPACITY,
    LINE,
    OUTER_BAND,
    OUTER_BAND_OPACITY,
    Entry,
    Marker,
)
from kernelviz.drawing.plot import Plot
from kernelviz.drawing.theme import Theme
from kernelviz.maths.arrays import Floats
from kernelviz.maths.methods import Method
from kernelviz.maths.notation import fixed
from kernelviz.scene.points import Points
from kernelviz.scene.scene import Scene

MAX_RESIDUALS = 1000
CROWD = 200  # points that would hide a curve, which is then drawn over them


def draw_under_points(ink: Ink, plot: Plot, picture: Picture, scene: Scene, points: Points) -> None:
    """`points` are the scene's, where they are drawn. The picture may be of earlier ones."""
    if picture.curve is None:
        return
    if scene.options.residuals and not picture.curve.is_prior:
        _draw_residuals(ink, plot, picture, points)
    if len(points) <= CROWD:
        _draw_curve(ink, plot, picture.curve, width=2.3)


def draw_over_points(ink: Ink, plot: Plot, picture: Picture, scene: Scene) -> None:
    if picture.curve and len(scene.points) > CROWD:
        _draw_curve(ink, plot, picture.curve, width=1.5)


def _draw_curve(ink: Ink, plot: Plot, curve: Curve, width: float) -> None:
    box = plot.box
    theme = plot.theme

    def graph(x: Floats, y: Floats) -> Floats:
        return np.column_stack([x, np.clip(y, box.bottom - box.height, box.top + box.height)])

    bands = curve.bands if theme.style.shading else ()
    for index, half in reversed(list(enumerate(bands))):
        low, high = (graph(curve.x, curve.mean + sign * half) for sign in (-1, 1))
        opacity = OUTER_BAND_OPACITY if index else BAND_OPACITY
        ink.area(plot.pixels(np.vstack([low, high[::-1]])), theme.first, opacity)
    bumps = [graph(curve.sketch_x, y) for y in curve.bumps]
    draw_lines(ink, plot, bumps, ink.pen(theme.second, 1, 0.6 if len(bumps) < 10 else 0.35))
    draws = [graph(curve.sketch_x, y) for y in curve.draws]
    draw_lines(ink, plot, draws, ink.pen(theme.third, 1, 0.7))
    if curve.layer is not None:
        draw_lines(ink, plot, [graph(curve.x, curve.layer)], ink.pen(theme.good, 1.6))
    draw_lines(ink, plot, [graph(curve.x, curve.mean)], ink.pen(theme.first, width))


def _draw_residuals(ink: Ink, plot: Plot, picture: Picture, points: Points) -> None:
    older = picture.fit.problem.points
    xy = older.xy
    if picture.statistics and len(xy) <= MAX_RESIDUALS:
        heights = picture.fit.predictions
        if picture.faithfulness:
            heights = picture.faithfulness.at_shadows
            xy = older.matched(points, points.xy, np.nan)
        feet = np.column_stack([older.xy[:, 0], heights])
        lines = np.stack([xy, feet], axis=1)[~np.isnan(xy[:, 0])]
        draw_lines(ink, plot, list(lines), ink.pen(plot.theme.muted, 1, 0.7))


def curve_readout(picture: Picture, curve: Curve, xy: Floats) -> str:
    if curve.is_prior:
        return f"prior mean {fixed(curve.mean[0])}"
    return f"curve at {fixed(picture.fit.predict_at(xy[None])[0])}"


def curve_keys(scene: Scene, method: Method, theme: Theme) -> Iterator[Entry]:
    options = scene.options
    prior = "prior " if method.is_bayesian and options.samples == "prior" else ""
    yield Marker(LINE, theme.first), prior + method.curve_name
    for index, name in enumerate(method.band_names):
        yield Marker(OUTER_BAND if index else BAND, theme.first), prior + name
    if (
        options.bumps
        and method.has_expansion
        and len(scene.problem.training) <= MAX_BUMPS
        and not prior
    ):
        yield Marker(LINE, theme.second), "aₙ k(·, xₙ)"
    if method.is_bayesian and options.samples != "none":
        yield Marker(LINE, theme.third), f"{options.samples} samples"
    if options.kernel_layer:
        yield Marker(LINE, theme.good), "k(probe, ·)"

"""A regression on the canvas: its curve, bands and residuals, with their keys and readout."""

from collections.abc import Iterable, Iterator

import numpy as np
from PySide6.QtGui import QPen

from kernelviz.analysis.contours import Lines
from kernelviz.analysis.curve import Curve, has_bumps, shows_prior
from kernelviz.analysis.picture import Picture
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.lines import draw_area, draw_lines
from kernelviz.drawing.markers import (
    BAND,
    BAND_OPACITY,
    DASHES,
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
from kernelviz.scene.examples import true_function
from kernelviz.scene.points import Points
from kernelviz.scene.scene import Scene, Setting

MAX_RESIDUALS = 1000
CROWD = 200  # points that would hide a curve, which is then drawn over them
FEW_LINES = 10  # from this many, thin curves are drawn fainter
MAX_BARS = 2000
TALLEST_BAR = 0.17  # of the plot's height
FAINTEST_WEIGHT = 0.005  # of the largest; a smaller one's bar would be under a pixel high
GLOW_RADIUS = 10
LEAST_NAMED_WEIGHT = 0.05
REMARK_LINE = 20
INVITATION = "This is the prior. Click to place a point and pin it down."


def draw_under_points(ink: Ink, plot: Plot, picture: Picture, scene: Scene, points: Points) -> None:
    """`points` are the scene's, where they are drawn. The picture may be of earlier ones."""
    if picture.curve is None:
        return
    if scene.options.residuals and not picture.curve.is_prior:
        _draw_residuals(ink, plot, picture, points)
    if picture.curve.weights is not None:
        _draw_weights(ink, plot, picture, picture.curve.weights, points)
    if len(points) <= CROWD:
        _draw_curve(ink, plot, picture.curve, scene, width=2.3)


def draw_over_points(ink: Ink, plot: Plot, picture: Picture, scene: Scene) -> None:
    if picture.curve is None:
        return
    if len(scene.points) > CROWD:
        _draw_curve(ink, plot, picture.curve, scene, width=1.5)
    remarks = picture.curve.refusals
    room = plot.area.width() - 16
    invites = len(scene.points) == 0 and ink.theme.gives_advice and not ink.still
    if invites and ink.width_of(INVITATION) < room:
        remarks = [INVITATION, *remarks]
    for row, words in enumerate(remarks, 1):
        at = (plot.area.center().x(), plot.area.top() + row * REMARK_LINE * plot.theme.scale)
        ink.text(at, words, plot.theme.muted, anchor=(0.5, 0.5), room=room, chip=True)


def graph(plot: Plot, x: Floats, y: Floats) -> Lines:
    """In pieces, if x skips places where the model has no value."""
    box = plot.box
    xy = np.column_stack([x, np.clip(y, box.bottom - box.height, box.top + box.height)])
    steps = np.diff(x)
    return np.split(xy, 1 + np.flatnonzero(steps > 1.5 * steps.min(initial=np.inf)))


def _band_count(scene: Scene, theme: Theme) -> int:
    """How many bands may be drawn, from the innermost."""
    if not theme.style.shading:
        return 0
    return 2 if scene.options.noise_band else 1


def _draw_curve(ink: Ink, plot: Plot, curve: Curve, scene: Scene, width: float) -> None:
    box = plot.box
    theme = plot.theme

    def draw(x: Floats, heights: Iterable[Floats], pen: QPen) -> None:
        draw_lines(ink, plot, [piece for y in heights for piece in graph(plot, x, y)], pen)

    bands = curve.bands[: _band_count(scene, theme)]
    for index, half in reversed(list(enumerate(bands))):
        lows, highs = (graph(plot, curve.x, curve.mean + sign * half) for sign in (-1, 1))
        opacity = theme.wash(OUTER_BAND_OPACITY if index else BAND_OPACITY)
        for low, high in zip(lows, highs, strict=True):
            draw_area(ink, plot, np.vstack([low, high[::-1]]), theme.first, opacity)
    draw(
        curve.sketch_x,
        curve.bumps,
        ink.pen(theme.second, 1, 0.6 if len(curve.bumps) < FEW_LINES else 0.35),
    )
    draw(
        curve.x,
        curve.draws,
        ink.pen(theme.third, 1.2, 0.8 if len(curve.draws) < FEW_LINES else 0.45),
    )
    if curve.layer is not None:
        draw(curve.x, [curve.layer], ink.pen(theme.good, 1.6))
    draw(curve.x, [curve.mean], ink.pen(theme.first, width))
    if scene.options.truth and (truth := true_function(scene)):
        x = np.linspace(box.left, box.right, round(plot.area.width()))
        draw(x, [truth(x)], ink.pen(theme.ink, 1.3, 0.8, dashed=True))


def _draw_weights(ink: Ink, plot: Plot, picture: Picture, weights: Floats, points: Points) -> None:
    """A bar under each point, from the foot of the plot, and a glow on the point itself."""
    problem = picture.fit.problem
    theme = plot.theme
    every = np.zeros(len(problem.points))
    every[problem.training] = np.nan_to_num(weights)  # no point may reach the probe
    shares = points.matched(problem.points, every, 0)
    heaviest = np.argsort(-shares)[:MAX_BARS]
    largest = shares.max(initial=0)
    foot = plot.area.bottom()
    places = plot.pixels(points.xy[heaviest])
    for at, share in zip(places, shares[heaviest], strict=True):
        if share <= FAINTEST_WEIGHT * largest:
            break
        top = foot - TALLEST_BAR * plot.area.height() * share / largest
        ink.line([(at[0], foot), (at[0], top)], theme.good, 3 if len(points) <= CROWD else 1)
        if len(points) <= CROWD:
            ink.disc(at, GLOW_RADIUS, theme.good, 0.45 * share / largest)
        if share >= LEAST_NAMED_WEIGHT:
            words = f"{share:.0%}"
            anchor = (0.5 + 0.45 * np.sign(places[0, 0] - at[0]), 1)  # away from the tallest bar
            ink.text((at[0], top), words, theme.good, anchor=anchor, size=0.85, optional=True)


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
    problem = scene.problem_with(Setting(scene.kernel, method))
    is_prior = shows_prior(problem, options)
    yield Marker(LINE, theme.first), "prior mean" if is_prior else method.curve_name
    for index, name in enumerate(method.band_names[: _band_count(scene, theme)]):
        yield Marker(OUTER_BAND if index else BAND, theme.first), name
    if options.bumps and has_bumps(problem) and not is_prior:
        yield Marker(LINE, theme.second), "aₙ k(·, xₙ)"
    if method.is_bayesian and options.samples != "none":
        are_prior = is_prior or options.samples != "posterior"
        yield Marker(LINE, theme.third), "prior samples" if are_prior else "posterior samples"
    if options.truth and true_function(scene):
        yield Marker(DASHES, theme.ink), "true function"
    if options.kernel_layer:
        yield (
            Marker(LINE, theme.good),
            "weights at the probe" if method.is_smoother else "k(probe, ·)",
        )

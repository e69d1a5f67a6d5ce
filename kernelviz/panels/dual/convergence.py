"""Small plots: the primal's score beside the dual's, and how their difference falls with M."""

from collections.abc import Callable, Sequence
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.colouring import shade_regions
from kernelviz.analysis.contours import contour
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.lines import draw_lines
from kernelviz.drawing.markers import DASHES, LINE, Entry, Marker, draw_points, outcome_colours
from kernelviz.drawing.plot import Plot
from kernelviz.drawing.theme import Theme
from kernelviz.maths.arrays import Floats
from kernelviz.maths.notation import superscript
from kernelviz.panels.dual.analysis import Duality
from kernelviz.panels.dual.approximation import Approximation
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Scene

HEAD = 38  # the room for a title and a key
GAP = 10
KEY_SIZE = 0.88
SCORE_SHARE = 0.58  # of the width
POINT_SIZE = 0.55
CURVE_MARGIN = 0.3  # of the exact curve's height, so that a poor fit is still seen


class Convergence:
    def __init__(self, new_plot: Callable[[], Plot]) -> None:
        self._primal = new_plot()  # for a curve, this one has both
        self._dual = new_plot()
        self._error = new_plot()

    def hide(self) -> None:
        for plot in (self._primal, self._dual, self._error):
            plot.hide()

    def place(self, rect: QRectF, found: Duality, fourier: Approximation) -> None:
        scale = self._error.theme.scale
        gap = GAP * scale
        rect = rect.adjusted(0, HEAD * scale, 0, 0)
        left = QRectF(rect.left(), rect.top(), SCORE_SHARE * rect.width(), rect.height())
        if fourier.is_curve:
            heights = np.append(fourier.f, found.fit.problem.y[found.rows])
            spare = CURVE_MARGIN * (np.ptp(heights) or 1)
            box = Box(*fourier.box[:2], heights.min() - spare, heights.max() + spare)
            self._primal.place(left, box, None)
        else:
            side = floor(min((left.width() - gap) / 2, left.height()))
            square = QRectF(round(left.left()), round(left.top()), side, side)
            self._primal.place(square, fourier.box, None)
            self._dual.place(square.translated(side + round(gap), 0), fourier.box, None)
        self._place_errors(rect.adjusted(left.width() + gap, 0, 0, 0), fourier)

    def _place_errors(self, rect: QRectF, fourier: Approximation) -> None:
        logs = _log_errors(fourier)
        known = logs[np.isfinite(logs)]
        low = floor(known.min(initial=-1))
        high = ceil(10 * known.max(initial=0) + 1) / 10
        powers = np.log2([*fourier.trials])
        every = ceil((high - low) / 5)
        self._error.set_ticks(
            [(power, f"{2**power:.0f}") for power in powers[::-1][::3]],
            [(power, _percent(power)) for power in range(low, floor(high) + 1, every)],
        )
        self._error.place(rect, Box(-0.4, powers[-1] + 0.4, low, high), ("M", ""))

    def draw(
        self, ink: Ink, found: Duality, fourier: Approximation, count: int, scene: Scene
    ) -> None:
        draw_scores = self._draw_curves if fourier.is_curve else self._draw_maps
        draw_scores(ink, found, fourier, count, scene)
        self._draw_errors(ink, fourier, count)

    def _draw_curves(
        self, ink: Ink, found: Duality, fourier: Approximation, count: int, scene: Scene
    ) -> None:
        plot = self._primal
        theme = ink.theme
        problem = found.fit.problem
        keys = [(Marker(LINE, theme.third), "primal"), (Marker(DASHES, theme.ink), "dual")]
        _draw_head(ink, plot, "f(x)", keys)
        plot.draw_axes(ink)
        primal, dual = (
            np.column_stack([fourier.xs, f[0]]) for f in (fourier.trials[count].f, fourier.f)
        )
        with ink.clipped(plot.area):
            if problem.frame.is_whole:  # with more inputs, the targets are not on this line
                xy = np.column_stack([fourier.shadows, problem.y[found.rows]])
                draw_points(ink, scene, problem.training[found.rows], plot.pixels(xy), POINT_SIZE)
            draw_lines(ink, plot, [primal], ink.pen(theme.third, 2))
            draw_lines(ink, plot, [dual], ink.pen(theme.ink, 1.2, dashed=True))

    def _draw_maps(
        self, ink: Ink, found: Duality, fourier: Approximation, count: int, scene: Scene
    ) -> None:
        """Both have the dual's colour scale, and the line where f is 0."""
        reach = float(np.abs(fourier.f).max())
        colours = _side_colours(found, scene, ink.theme)
        shown = found.fit.problem.training[found.rows]
        for plot, title, formula, f in (
            (self._primal, "Primal", f"wᵀφ(x), M = {count:,}", fourier.trials[count].f),
            (self._dual, "Dual", "Σ aₙ k(x, xₙ)", fourier.f),
        ):
            _draw_head(ink, plot, title, [(None, formula)])
            sides = (f > 0).astype(np.int16)
            ink.image(shade_regions(sides, np.abs(f), colours, reach, ink.theme.is_dark), plot.area)
            plot.draw_axes(ink)
            with ink.clipped(plot.area):
                zero = contour(f, fourier.xs, fourier.ys, 0)
                draw_lines(ink, plot, zero, ink.pen(ink.theme.ink, 0.8, 0.5))
                draw_points(ink, scene, shown, plot.pixels(fourier.shadows), POINT_SIZE)

    def _draw_errors(self, ink: Ink, fourier: Approximation, count: int) -> None:
        theme = ink.theme
        keys = [(Marker(LINE, theme.third), "f"), (Marker(LINE, theme.good), "ΦΦᵀ")]
        _draw_head(ink, self._error, "Relative error", keys)
        self._error.draw_axes(ink)
        powers = np.log2([*fourier.trials])
        for logs, shade in zip(_log_errors(fourier), (theme.third, theme.good), strict=True):
            if np.isfinite(logs).all():
                places = self._error.pixels(np.column_stack([powers, logs]))
                ink.line(places, shade, 1.6)
                ink.disc(places[[*fourier.trials].index(count)], 4, shade)


def _side_colours(found: Duality, scene: Scene, theme: Theme) -> tuple[str, str]:
    """Where f is negative, and where it is positive."""
    if not found.score.sides:
        return theme.second, theme.first
    colours = outcome_colours(scene, scene.method, theme)
    own, *against = (colours[side] for side in found.score.sides)
    return against[0] if against else theme.muted, own


def _log_errors(fourier: Approximation) -> Floats:
    """A row for f and one for K, with a column for each M."""
    errors = [(trial.score_error, trial.gram_error) for trial in fourier.trials.values()]
    with np.errstate(all="ignore"):
        return np.asarray(np.log10(np.transpose(errors)))


def _percent(power: int) -> str:
    """10 to this power, as a percentage."""
    return f"{10.0 ** (power + 2):g}%" if -4 <= power <= 1 else f"10{superscript(power + 2)}%"


def _draw_head(ink: Ink, plot: Plot, title: str, keys: Sequence[Entry]) -> None:
    scale = ink.theme.scale
    area = plot.area
    ink.text((area.left(), area.top() - 30 * scale), title, bold=True, room=area.width())
    x = area.left()
    y = area.top() - 12 * scale
    for marker, words in keys:
        if marker:
            marker.draw(ink, (x + 7 * scale, y))
            x += 18 * scale
        shade = None if marker else ink.theme.muted
        room = area.right() + GAP * scale - x
        x = ink.text((x, y), words, shade, size=KEY_SIZE, room=room).right() + 8 * scale

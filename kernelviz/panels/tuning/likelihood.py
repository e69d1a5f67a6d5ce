"""The log marginal likelihood or one of its terms as a map, or all three as curves."""

import numpy as np

from kernelviz.analysis.colouring import ColourScale
from kernelviz.analysis.contours import contour
from kernelviz.analysis.tuning import Landscape
from kernelviz.drawing.colour_bar import draw_colour_bar
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.lines import draw_lines
from kernelviz.drawing.markers import LINE, Marker
from kernelviz.drawing.plot import Plot
from kernelviz.maths.arrays import Floats

KEY_HEIGHT = 20
# The data fit falls without limit where there is too little noise, so colours leave out this share.
FLOORED_SHARE = 0.4
MOST_CONTOURS = 6
FINEST_POWER = -2
CONTOUR_SHADE = "#1d2433"  # the lines lie near the best cell, which is light in every theme
LEAST_SPAN = 10  # of the colours or an axis; a narrower one would make much of small differences


def _heights(found: Landscape) -> dict[str, Floats]:
    assert found.terms is not None
    return {
        "likelihood": -found.errors,
        "fit": found.terms[..., 0],
        "simplicity": found.terms[..., 1],
    }


def _floor(heights: Floats, measure: str) -> float:
    lowest = float(np.nanmin(heights))
    if measure == "simplicity":
        return lowest
    floor = min(np.nanquantile(heights, FLOORED_SHARE), np.nanmax(heights) - LEAST_SPAN)
    return max(float(floor), lowest)


def drops(found: Landscape, measure: str) -> list[float]:
    """How far below the best the contour lines of a finished map are: powers of two."""
    is_map = found.terms is not None and len(found.knobs) == 2 and measure == "likelihood"
    if not is_map or found.done < found.errors.size:
        return []
    depth = -np.nanmin(found.errors) - _floor(-found.errors, measure)
    return [2.0**power for power in range(FINEST_POWER, int(depth).bit_length())][-MOST_CONTOURS:]


def curve_range(found: Landscape) -> tuple[float, float]:
    """Room for the three curves around the best, where they are traded against each other."""
    if found.best is None:
        return -LEAST_SPAN, LEAST_SPAN
    heights = np.array([*_heights(found).values()])
    at_best = heights[:, *found.best]
    span = max(float(np.ptp(at_best)), LEAST_SPAN)
    low = max(np.nanmin(heights), at_best.min() - span)
    high = min(np.nanmax(heights), at_best.max() + span)
    return float(low - span / 10), float(high + span / 10)


def draw(ink: Ink, plot: Plot, found: Landscape, measure: str) -> None:
    if found.best is None:
        plot.draw_axes(ink)
    elif len(found.knobs) == 1:
        _draw_curves(ink, plot, found)
    else:
        _draw_map(ink, plot, found, measure)


def _draw_map(ink: Ink, plot: Plot, found: Landscape, measure: str) -> None:
    heights = _heights(found)[measure]
    floor = _floor(heights, measure)
    scale = ColourScale.of_merit(np.maximum(heights, floor), ink.theme.is_dark, is_high_good=True)
    ink.cells(scale.heat(heights.T[::-1]), plot.area)
    plot.draw_axes(ink)
    draw_colour_bar(ink, plot.area, scale, is_floored=bool((heights < floor).any()))
    if levels := drops(found, measure):
        # The logarithm of the depth is much nearer to linear across a cell than the depth is.
        depths = np.log1p(np.nanmax(heights) - heights).T
        rows, columns = (np.arange(count, dtype=float) for count in depths.shape)
        lines = contour(depths, columns, rows, *np.log1p(levels))
        draw_lines(ink, plot, lines, ink.pen(CONTOUR_SHADE, 0.9, 0.7))


def _draw_curves(ink: Ink, plot: Plot, found: Landscape) -> None:
    theme = plot.theme
    box = plot.box
    heights = _heights(found)
    plot.draw_axes(ink)
    left = plot.area.left()
    y = plot.area.top() - KEY_HEIGHT * theme.scale / 2 - 2
    for measure, name, shade, width in (
        ("likelihood", "total", theme.first, 2.3),
        ("fit", "data fit", theme.good, 1.4),
        ("simplicity", "simplicity", theme.third, 1.4),
    ):
        values = np.clip(heights[measure][:, 0], box.bottom - box.height, box.top + box.height)
        places = np.column_stack([np.arange(len(values)), values])
        runs = np.split(places, np.flatnonzero(np.isnan(values)))
        with ink.clipped(plot.area):
            lines = [run[~np.isnan(run[:, 1])] for run in runs]
            draw_lines(ink, plot, lines, ink.pen(shade, width))
        Marker(LINE, shade).draw(ink, (left + 7 * theme.scale, y))
        left = ink.text((left + 18 * theme.scale, y), name).right() + 12 * theme.scale

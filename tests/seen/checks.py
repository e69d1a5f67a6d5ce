"""What several panels must show alike."""

import numpy as np
import ziamath
from numpy.lib.stride_tricks import sliding_window_view
from PySide6.QtSvg import QSvgRenderer
from pytest import approx

from tests.seen.page import NEAR, Page, tint_of
from tests.seen.scenes import COLOURS
from tests.seen.svg import painted

AROUND = 2 * np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])  # pixels


def classes_around(plot, predict, pixels):
    """The true class a little to each side of the pixels: (4, pixels)."""
    return np.array([predict(plot.values(pixels + offset)) for offset in AROUND])


def clear_of_boundary(plot, predict, pixels):
    """Those of the pixels that are well inside a region, and their true class."""
    around = classes_around(plot, predict, pixels)
    is_clear = (around == around[0]).all(axis=0)
    return pixels[is_clear], around[0, is_clear]


def assert_regions(plot, image, model):
    pixels, classes = clear_of_boundary(plot, model.predict, plot.lattice())
    assert set(classes) == set(model.classes)
    np.testing.assert_array_equal(tint_of(image.at(pixels), COLOURS), classes)


def assert_outline(plot, lines, predict):
    """The lines run wherever the prediction changes, and nowhere else."""
    drawn = np.vstack([line.points for line in lines])
    stray, _ = clear_of_boundary(plot, predict, drawn[plot.frame.holds(drawn, inset=3)])
    assert len(stray) <= 0.01 * len(drawn), f"{len(stray)} stray points"  # a corner may be cut
    lattice = plot.lattice()
    around = classes_around(plot, predict, lattice)
    changes = lattice[(around != around[0]).any(axis=0)]
    assert len(changes) > 10
    assert np.min([line.distances(changes) for line in lines], axis=0).max() < 4


def assert_points(plot, scene, model):
    markers = [plot.page.marker_at(pixel) for pixel in plot.pixels(scene.xy)]
    assert sum(plot.frame.holds(marker.body.centre) for marker in plot.page.markers) == len(markers)
    assert [marker.colour for marker in markers] == scene.colours
    assert [marker.is_hollow for marker in markers] == list(scene.held_out)
    assert [marker.is_ringed for marker in markers] == list(model.wrong)


def assert_support(plot, scene, model):
    """Support vectors, and no other points, have the legend's outline, and a size by weight."""
    outline = plot.page.key("support vector.*").stroke
    markers = [plot.page.marker_at(pixel) for pixel in plot.pixels(scene.xy)]
    outlined = [n for n, marker in enumerate(markers) if marker.body.stroke == outline]
    assert 0 < len(model.support) < len(scene.training)
    assert outlined == list(model.support)

    weights = np.zeros(len(markers))
    weights[scene.training] = np.abs(model.a)
    alike = [n for n in outlined if markers[n].colour == markers[outlined[0]].colour]
    sizes = [markers[n].body.size for n in sorted(alike, key=lambda n: weights[n])]
    assert np.diff(sizes).min() > -0.01, "a heavier support vector is drawn smaller"


def assert_bars(bars, spans):
    """The bars run over these (from, to), on one axis that grows to the right."""
    ends = np.ravel([(bar.box.left, bar.box.right) for bar in bars])
    values = np.sort(spans, axis=1).ravel()
    assert len(ends) == len(values)
    line = np.polyfit(values, ends, 1)
    assert line[0] * np.ptp(values) > 30, "too short to read, or mirrored"
    assert np.polyval(line, values) == approx(ends, abs=NEAR)


def assert_darker_with(values, shades, slack=2):
    """No larger value is shown lighter, and the range is plain to see."""
    in_order = np.ravel(shades)[np.argsort(values, axis=None)]
    assert (np.maximum.accumulate(in_order) - in_order).max() <= slack
    assert np.ptp(in_order) > 20


def assert_formula(page, latex):
    """A formula is outlines, not text. It is known by the proportions of each, in order."""

    def proportions(shapes):
        return np.array(
            [np.arctan2(shape.box.height, shape.box.width) for shape in shapes if shape.fill]
        )

    ziamath.config.svg2 = False  # Qt reads only SVG 1
    typeset = QSvgRenderer(ziamath.Latex(latex, size=200).svg().encode())
    wanted = proportions(Page(painted(typeset.defaultSize(), typeset.render)).shapes)
    runs = sliding_window_view(proportions(page.shapes), len(wanted))
    assert np.abs(runs - wanted).max(axis=1).min() < 0.03, f"{latex} is not shown"

"""Cross-validation, against a refit for every fold."""

import re
from itertools import product

import numpy as np
import pytest
from pytest import approx

from tests.seen.page import NEAR, reading, value
from tests.seen.scenes import THREE, WAVE, Scene
from tests.seen.truth import validation_error


def each_point(scene):
    return scene.training[:, None]


# However these are dealt, each of five stratified folds gets one ash and one of the equal cedars.
ASHES = [(-1, 0.5), (-0.6, -0.8), (0.7, 0.3), (1.9, 1.4), (-1.4, 1.1)]
TWINS = Scene.of(ASHES + [(1, 0.6)] * 5, np.repeat([0, 2], 5))
TWIN_FOLDS = [[n, n + 5] for n in range(5)]
FIVE_POINTS = WAVE.but(held_out=np.arange(12) >= 5)

# The scene, its kernel and method with a place for each tuned value, and the folds.
CURVES = {
    "centroid": (THREE, "rbf(gamma={0})", "centroid", each_point(THREE)),
    "ridge": (THREE, "linear", "ridge(lam={0})", each_point(THREE)),
    "ridge regression": (WAVE, "linear", "ridge_regression(lam={0})", each_point(WAVE)),
    "svm": (TWINS, "linear", "svm(C={0})", TWIN_FOLDS),
    "svr": (FIVE_POINTS, "rbf(gamma={0})", "svr(C=3, epsilon=0.25)", each_point(FIVE_POINTS)),
}
MAPS = {
    "ridge regression": (WAVE, "rbf(gamma={0})", "ridge_regression(lam={1})", each_point(WAVE)),
    "ridge": (THREE, "exponential(gamma={0})", "ridge(lam={1})", each_point(THREE)),
    "svm": (TWINS, "exponential(gamma={0})", "svm(C={1})", TWIN_FOLDS),
}


class Search:
    def __init__(self, scene, kernel, method, folds):
        self.scene, self.kernel, self.method, self.folds = scene, kernel, method, folds
        self.heading = "5-fold" if method.startswith("sv") else "Leave-one-out"

    def at(self, *values):
        return self.scene.but(
            kernel=self.kernel.format(*values), method=self.method.format(*values)
        )

    def error(self, *values):
        return validation_error(self.at(*values), self.folds)


def best(page, count):
    """The error and the values that the footer names."""
    error, *values = page.sentence("Best: #%? at " + ", ".join([". = #"] * count))
    return reading(error, slack=0.02), [value(number) for number in values]


def assert_marks(plot, best_at, current_at):
    """A dot in the footer's colour on the best setting, and a ring on the current one."""
    small = [s for s in plot.page.shapes if s.size < 30 and plot.frame.holds(s.centre)]
    (dot,) = (shape for shape in small if shape.fill == plot.page.key("Best.*").fill)
    *_, ring = (shape for shape in small if not shape.fill)
    assert dot.centre == approx(plot.pixels(best_at), abs=4)  # the values are rounded to two digits
    assert ring.centre == approx(plot.pixels(current_at), abs=2 * NEAR)


@pytest.mark.parametrize("case", CURVES.values(), ids=CURVES)
def test_a_curve_over_one_parameter(render, case):
    search = Search(*case)
    page = render(search.at(1).showing(tuned=[0, 0]), "tuning")
    plot = page.plot.logarithmic(0)
    values = page.plot.ticks[0][:, 1]
    errors = [search.error(each) for each in values]
    assert np.ptp(errors) > 0
    assert plot.through(np.column_stack([np.log10(values), errors]))
    assert search.heading in page.words

    least, (at,) = best(page, 1)
    assert least == search.error(at)
    assert search.error(at) <= min(errors) + 1e-3
    assert_marks(plot, (np.log10(at), search.error(at)), (0, search.error(1)))


@pytest.mark.parametrize("case", MAPS.values(), ids=MAPS)
def test_a_map_over_two_parameters(render, case):
    search = Search(*case)
    page = render(search.at(1, 10), "tuning")
    plot = page.plot.logarithmic(0, 1)
    assert page.text("γ .*").box.top > plot.frame.bottom
    assert page.text("[λC] .*").box.right < plot.frame.left

    cells = list(product(*(ticks[:, 1] for ticks in page.plot.ticks)))
    cells = [
        (gamma, other) for gamma, other in cells if gamma <= 10
    ]  # beyond, scores are all but 0
    errors = np.array([search.error(*cell) for cell in cells])
    (image,) = plot.images
    bar = page.colour_bar(image)
    heights = bar.height_of(image.at(plot.pixels(np.log10(cells))))
    # The bar's scale may be uneven, or cut short. Cells and its own numbers must be in one order.
    together = np.vstack([np.column_stack([heights, errors]), bar.ticks])
    is_plainly_less = together[:, 1, None] < 0.99 * together[:, 1]
    assert (together[:, 0, None] <= together[:, 0] + 0.01)[is_plainly_less].all()
    assert np.ptp(heights) > 0.3

    least, at = best(page, 2)
    assert least == search.error(*at)
    assert search.error(*at) <= errors.min() + 1e-3
    assert_marks(plot, np.log10(at), (0, 1))


def likelihood_terms(gamma, noise):
    """The total, the data fit and the simplicity of WAVE, straight from the formula."""
    x, t = ((WAVE.xy[WAVE.training] - WAVE.centre) / WAVE.spread).T
    C = np.exp(-gamma * (x[:, None] - x) ** 2) + noise**2 * np.eye(len(x))
    data_fit, simplicity = -t @ np.linalg.solve(C, t) / 2, -np.linalg.slogdet(C)[1] / 2
    return data_fit + simplicity - len(x) * np.log(2 * np.pi) / 2, data_fit, simplicity


@pytest.mark.parametrize(("index", "measure"), [(0, "likelihood"), (1, "fit"), (2, "simplicity")])
def test_a_map_of_the_likelihood_or_a_term(render, index, measure):
    page = render(WAVE.showing(measure=measure), "tuning")
    plot = page.plot.logarithmic(0, 1)
    cells = list(product([0.1, 1, 10], [0.01, 0.1, 1]))
    expected = np.array([likelihood_terms(*cell)[index] for cell in cells])
    (image,) = plot.images
    bar = page.colour_bar(image)
    (_, low), *_, (_, high) = bar.ticks
    shown = bar.value_of(image.at(plot.pixels(np.log10(cells)) + 1))
    assert shown == approx(np.maximum(expected, low), abs=0.06 * (high - low))

    total, gamma, noise, *terms = page.sentence(
        "Best: log p = # at γ = #, σ = #, from data fit #, simplicity #"
    )
    at = value(gamma), value(noise)
    assert [reading(number) for number in (total, *terms)] == list(likelihood_terms(*at))
    assert likelihood_terms(*at)[0] >= max(likelihood_terms(*cell)[0] for cell in cells)
    assert_marks(plot, np.log10(at), np.log10([0.7, 0.3]))


def test_the_contours_lie_as_far_below_the_best_as_is_said(render):
    page = render(WAVE, "tuning")
    plot = page.plot.logarithmic(0, 1)
    best = value(page.sentence("log p = #")[0])
    said = [float(n) for n in re.search("Lines lie (.*?) below", page.words)[1].split(", ")]
    lines = [line for line in plot.lines if line.size > 30 and line.opacity > 0.5]
    places = [10 ** plot.values(line.points[::5]) for line in lines]
    drops = [np.median([best - likelihood_terms(*at)[0] for at in each]) for each in places]
    assert all(min(abs(drop - each) - 0.05 * each for each in said) < 0.06 for drop in drops)
    assert sorted({2.0 ** round(np.log2(drop)) for drop in drops}) == said


def test_the_likelihood_and_its_terms_as_curves(render):
    page = render(WAVE.showing(tuned=[0, 0]), "tuning")
    plot = page.plot.logarithmic(0)
    gammas = np.logspace(-0.5, 2, 11)
    heights = np.transpose([likelihood_terms(gamma, 0.3) for gamma in gammas])
    for name, y in zip(["total", "data fit", "simplicity"], heights, strict=True):
        (line,) = plot.through(np.column_stack([np.log10(gammas), y]))
        assert line.stroke == page.key(name).fill

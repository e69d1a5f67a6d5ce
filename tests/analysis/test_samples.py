"""Functions drawn from a Gaussian process: their distribution, and how still they keep."""

import numpy as np
import pytest

from kernelviz.analysis.curve import prior_fit
from kernelviz.analysis.fitting import fit
from kernelviz.analysis.samples import deviations
from kernelviz.analysis.uncertainty import bands_along, covariance_along
from kernelviz.errors import InputError
from kernelviz.maths.numerics.sampling import Lattice
from kernelviz.scene import edits
from kernelviz.scene.examples import example
from kernelviz.scene.scene import Scene

POINTS = np.array([(-2.3, 1), (0.4, -1), (1.7, 0.5)])
X = np.linspace(-4, 4, 401)
COVARIANCES = {
    "rbf(length=1)": lambda x, y: np.exp(-((x - y) ** 2) / 2),
    "rbf(length=0.1)": lambda x, y: np.exp(-50 * (x - y) ** 2),
    "exponential(gamma=0.3)": lambda x, y: np.exp(-0.3 * np.abs(x - y)),
    "periodic(period=2, length=1)": lambda x, y: np.exp(-2 * np.sin(np.pi * (x - y) / 2) ** 2),
    "poly(degree=2, c=1)": lambda x, y: (x * y + 1) ** 2,
    "exp(-(x-y)^2) * (1 + x*y)": lambda x, y: np.exp(-((x - y) ** 2)) * (1 + x * y),
}


def drawn(kernel, x=X, points=(), count=3, seed=0, noise=0.1):
    scene = edits.use_text(Scene(), kernel, f"gp(noise={noise})")
    problem = (edits.add(scene, points, 0) if len(points) else scene).problem
    fitted = fit(problem) if len(points) else prior_fit(problem)
    return deviations(problem, fitted.model, x, count, seed)


@pytest.mark.parametrize("points", [POINTS[:0], POINTS], ids=["prior", "posterior"])
@pytest.mark.parametrize("kernel", COVARIANCES)
def test_draws_have_the_covariance_of_the_formula(kernel, points):
    k, x, seen = COVARIANCES[kernel], X[::25, None], points[:, :1]
    explained = k(x, seen.T) @ np.linalg.solve(
        k(seen, seen.T) + 0.01 * np.eye(len(seen)), k(seen, x.T)
    )
    expected = k(x, x.T) - explained
    values = drawn(kernel, points=points, count=2000)[:, ::25]
    std = np.sqrt(expected.diagonal())
    assert np.abs((values.T @ values / 2000 - expected) / np.outer(std, std)).max() < 0.15


@pytest.mark.parametrize("kernel", COVARIANCES)
def test_a_pan_leaves_the_draws_where_they_are(kernel):
    before, after = drawn(kernel, points=POINTS), drawn(kernel, X + 2.02, POINTS)
    assert np.abs(before[:, 101:] - after[:, :-101]).max() < 0.03 * np.abs(before).max()


@pytest.mark.parametrize("kernel", COVARIANCES)
def test_a_zoom_shows_the_same_draws_more_closely(kernel):
    before, after = drawn(kernel), drawn(kernel, X / 4)
    assert np.std(before[:, 150:251] - after[:, ::4]) < 0.1 * np.std(before)


@pytest.mark.parametrize("kernel", ["rbf(length={})", "matern(nu=0.5, length={})"])
def test_draws_follow_a_point_and_a_slider_smoothly(kernel):
    before = drawn(kernel.format(0.5), points=POINTS)
    for length, points in ((0.502, POINTS), (0.5, POINTS + np.array([0.001, 0]))):
        assert 0 < np.std(drawn(kernel.format(length), points=points) - before) < 0.01


def test_a_rough_draw_passes_through_a_point_without_noise():
    x = np.sort(np.append(X, POINTS[:, 0] + 0.003))
    values = drawn("exponential", x, POINTS + np.array([0.003, 0]), noise=0.0001)
    assert np.abs(values[:, np.isin(x, POINTS[:, 0] + 0.003)]).max() < 0.001


def test_a_larger_count_adds_draws_and_a_new_seed_changes_them():
    few = drawn("exponential")
    np.testing.assert_allclose(drawn("exponential", count=5)[:3], few, atol=1e-9)
    assert np.std(drawn("exponential", seed=1) - few) > 0.5


def test_the_noise_of_a_cell_is_that_of_its_halves():
    whole, halves = Lattice(-3, -300, 20).noise(2, 0), Lattice(-4, -600, 41).noise(2, 0)
    np.testing.assert_allclose((halves[:, ::2] + halves[:, 1::2]) / np.sqrt(2), whole, atol=1e-12)


def test_a_kernel_that_is_defined_only_in_the_view_has_draws():
    x = np.linspace(0, 4, 50)
    slopes = drawn("sqrt(x*y)", x)[:, 5:] / np.sqrt(x[5:])
    assert np.ptp(slopes, axis=1).max() < 1e-3 < np.abs(slopes).max()


def test_a_kernel_that_is_no_covariance_has_none():
    with pytest.raises(InputError, match="not a covariance"):
        drawn("sigmoid")


@pytest.mark.parametrize(
    "kernel", ["rbf", "periodic(period=3)", "rational_quadratic + linear", "poly(degree=6)"]
)
@pytest.mark.parametrize("x", [X, 10 * X, 1 + X / 1e6], ids=["usual", "wide", "narrow"])
def test_with_many_points_the_uncertainty_is_still_the_models_own(kernel, x):
    problem = edits.use_text(example("noisy-sine").scene(150), kernel, "gp(noise=0.05)").problem
    model = fit(problem).model
    expected = model.bands(x[:, None])
    np.testing.assert_allclose(bands_along(problem, model, x), expected, rtol=1e-6)
    covariance = model.covariance(np.append(POINTS[:, 0], x)[:, None])
    std = np.sqrt(covariance.diagonal())
    error = covariance_along(problem, model, POINTS[:, 0], x) - covariance
    assert np.abs(error / np.outer(std, std)).max() < 1e-6

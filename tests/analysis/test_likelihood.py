"""The climb to the greatest likelihood, and the grid of likelihoods."""

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_diabetes
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel

import kernelviz as kv
from kernelviz.analysis.likelihood import LikelihoodRequest, log_likelihood
from kernelviz.analysis.tuning import TuningRequest, best_setting
from kernelviz.errors import InputError
from kernelviz.maths.kernels import as_kernel
from kernelviz.maths.numerics.evidence import GaussianEvidence
from kernelviz.scene import edits
from kernelviz.scene.examples import example
from kernelviz.scene.knobs import knobs_of


def scene_of(name, kernel, method, size=None, **options):
    return edits.set_options(edits.use_text(example(name).scene(size), kernel, method), **options)


def assert_is_peak(scene, setting, knobs):
    peak = log_likelihood(scene.problem, setting)
    assert peak > log_likelihood(scene.problem, scene.setting)
    for knob in knobs:
        for factor in (0.97, 1.03):
            nearby = knob.turned(setting, factor * knob.value(setting))
            assert log_likelihood(scene.problem, nearby) < peak + 1e-5


def test_the_change_is_that_of_the_likelihood():
    problem = example("step").scene(300).problem  # enough points for several blocks of rows
    before, after = (as_kernel(f"rbf(gamma={g}) + 0.5*matern") for g in (2, 2.00001))
    evidence = GaussianEvidence(before, problem.X, problem.y, 0.04)
    expected = GaussianEvidence(after, problem.X, problem.y, 0.0400001).value - evidence.value
    (change,), information = evidence.changes([(after, 0.0400001)])
    assert change == approx(expected, rel=1e-3)
    X, t = problem.X, problem.y
    C = before.gram(X) + 0.04 * np.eye(len(X))
    push = (after.gram(X) + 0.0400001 * np.eye(len(X)) - C) @ np.linalg.solve(C, t)
    assert information[0, 0] == approx(push @ np.linalg.solve(C, push) / 2, rel=1e-3, abs=0)


@pytest.mark.parametrize(
    "scene",
    [
        scene_of("trend-and-season", None, "gp"),
        scene_of("noisy-sine", "a*exp(-b*(x-y)^2)", "gp"),
        scene_of("moons", "2*rbf(gamma=5)", "gp_classifier", size=40),
    ],
    ids=["a sum", "free letters", "a classifier"],
)
def test_the_best_setting_is_a_peak(scene):
    assert_is_peak(scene, best_setting(scene), knobs_of(scene))


def peak_by_sklearn(problem, length, noise):
    kernel = RBF(length) + WhiteKernel(noise**2)
    return GaussianProcessRegressor(kernel).fit(problem.X, problem.y).log_marginal_likelihood()


def test_a_climb_from_too_little_noise_does_not_leap_over_the_peak():
    scene = kv.load(*load_diabetes(return_X_y=True), method="gp").source.scene
    peak = LikelihoodRequest.of(scene).final()
    expected = peak_by_sklearn(scene.problem, length=6, noise=0.7)
    assert log_likelihood(scene.problem, peak) == approx(expected, abs=0.01)


def test_tuning_finds_a_wave_that_the_nearest_peak_takes_for_noise():
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, 120)
    scene = kv.load(x, np.sin(5 * x) + random.normal(0, 0.2, 120), method="gp").source.scene
    expected = peak_by_sklearn(scene.problem, length=0.1, noise=0.3)
    assert log_likelihood(scene.problem, LikelihoodRequest.of(scene).final()) < expected - 50
    assert log_likelihood(scene.problem, best_setting(scene)) == approx(expected, abs=0.01)


def test_a_locked_parameter_keeps_its_value_to_the_last_digit():
    scene = scene_of("noisy-sine", "rbf(gamma=5)", "gp(noise=0.3333333333)", locked=("gp.noise",))
    best = best_setting(scene)
    assert best.method == scene.method
    assert_is_peak(scene, best, knobs_of(scene)[:1])


def test_with_everything_locked_it_says_so():
    scene = scene_of("noisy-sine", "rbf", "gp", locked=("rbf.gamma", "gp.noise"))
    assert "locked" in LikelihoodRequest.of(scene).final().text


def test_a_kernel_that_is_no_covariance_has_no_peak():
    with pytest.raises(InputError, match="not positive definite"):
        best_setting(scene_of("noisy-sine", "-10*abs(x-y) - 50", "gp"))


@pytest.mark.parametrize(
    "scene",
    [
        scene_of("noisy-sine", "poly(degree=8)", "gp", tuned=("gp.noise", "gp.noise")),
        scene_of("noisy-sine", "2*rbf", "gp", tuned=("constant.weight", "rbf.gamma")),
        scene_of("moons", "rbf", "gp_classifier", size=30),
    ],
    ids=["ill-conditioned", "two of the kernel", "a classifier"],
)
def test_each_cell_has_the_likelihood_of_its_own_fit(scene):
    found = TuningRequest.of(scene).final()
    for cell in list(np.ndindex(found.errors.shape))[:: 1 + found.errors.size // 40]:
        expected = log_likelihood(scene.problem, found.setting_at(cell, scene.setting))
        assert -found.errors[cell] == approx(expected, rel=1e-5)


def test_a_grid_with_no_result_gives_the_cause():
    scene = edits.relabel(scene_of("moons", "rbf", "gp_classifier", size=6), range(6), 0)
    assert "only one class" in TuningRequest.of(scene).final().text


def test_a_peak_at_the_edge_of_what_can_be_fitted_is_not_lost():
    random = np.random.default_rng(13)
    x = random.uniform(0, 10, int(random.choice([60, 200, 450])))
    t = np.sin(x) + 0.3 * np.sin(5 * x) + random.normal(0, 1e-5, len(x))
    tuned = kv.load(x, t, kernel="1*rbf", method="gp").tune()
    assert np.abs(tuned.predict(x) - t).max() < 1e-3

from dataclasses import replace

import numpy as np
import pytest

import kernelviz as kv
from kernelviz.analysis.explanation import ExplanationRequest
from kernelviz.analysis.fitting import FitCache, fit
from kernelviz.analysis.likelihood import LikelihoodRequest
from kernelviz.analysis.mercer import MercerRequest
from kernelviz.analysis.picture import PictureRequest
from kernelviz.analysis.tuning import TuningRequest
from kernelviz.maths.kernels import as_kernel
from kernelviz.maths.methods import METHODS, as_method
from kernelviz.maths.validation import Validator
from kernelviz.panels.dual.analysis import DualityRequest
from kernelviz.panels.features.analysis import EmbeddingRequest
from kernelviz.panels.gram.analysis import GramRequest
from kernelviz.panels.model.analysis import SummaryRequest
from kernelviz.scene import edits
from kernelviz.scene.examples import example
from kernelviz.scene.points import Points
from tests.scenes import scene_with


def scene_of(name, kernel=None, method=None, size=None):
    return edits.use_text(example(name).scene(size), kernel, method)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["two-blobs", "several-blobs"])
def test_the_terms_add_up_to_what_decides(name, method):
    scene = scene_of(name, method=method)
    found = ExplanationRequest(scene.problem, (0.7, -0.4), 0).final()
    assert found.terms.sum() + found.rest + found.bias == pytest.approx(found.total)
    assert found.prediction == np.ravel(fit(scene.problem).predict_at(np.array([[0.7, -0.4]])))[0]
    if found.distance_terms is not None:
        assert found.distance_terms.sum(axis=0).argmin() == found.prediction


def test_a_refit_that_reuses_unchanged_classes_equals_a_fresh_one():
    scene = scene_of("several-blobs")
    fits = FitCache()
    before = fits.fit(scene.problem).model
    for edited in (edits.move(scene, [0], (9, 9)), edits.use_text(scene, "rbf(2)", None)):
        fresh = kv.fit(edited.problem.X, edited.problem.y, edited.kernel)
        assert fits.fit(edited.problem).model.squared_norms.tolist() == fresh.squared_norms.tolist()
        assert fresh.squared_norms[0] != before.squared_norms[0]


def test_far_away_is_recognised():
    found = ExplanationRequest(scene_of("two-blobs").problem, (-40, -40), 0).final()
    assert found.is_far and found.prediction == 0
    assert found.leaders[0] == scene_of("two-blobs").points.xy[:20].sum(axis=1).argmin()


def test_tied_votes_are_explained_as_they_are_drawn():
    points = Points.of([[5, 0], [2, 2], [5, 1], [3, 1]], [0, 0, 1, 2])
    scene = edits.use_text(edits.with_class(scene_with(points), 2), "linear", "svm(C=100)")
    found = ExplanationRequest(scene.problem, (5, -3), 0).final()
    assert found.standings.tolist() == [1, 1, 1]
    assert found.prediction == found.sides[0] == fit(scene.problem).model.regions([5], [-3])[0, 0]


@pytest.mark.parametrize("kernel", ["rbf", "exponential"])
def test_margins_lie_where_the_score_is_one(kernel):
    scene = scene_of("moons", kernel, "svm(C=10)")
    picture = PictureRequest.of(scene, scene.setting, scene.view, (600, 400)).final()
    for lines, level in ((picture.margins, 1), (picture.boundary, 0)):
        scores = picture.fit.model.scores(np.concatenate(lines))
        assert np.abs(np.abs(scores) - level).max() < 0.02


def test_the_bumps_add_up_to_the_curve():
    scene = edits.set_options(edits.rescale(scene_of("noisy-sine"), "standard"), bumps=True)
    curve = PictureRequest.of(scene, scene.setting, scene.view, (299, 200)).final().curve
    baseline = scene.problem.target_scale.centre
    np.testing.assert_allclose((curve.bumps - baseline).sum(axis=0) + baseline, curve.mean)


def test_gram_blocks_ranks_and_sampling():
    grams = GramRequest(scene_of("two-blobs").problem, True, True).final()
    assert [matrix.rank for matrix in grams.matrices] == [2, 6, 40]
    assert grams.matrices[2].block_means.diagonal() == pytest.approx([0.360106112, 0.372386174])
    large = GramRequest(scene_of("moons", "poly(3)", size=2500).problem, False, False).final()
    assert (len(large.order), large.matrices[0].rank) == (2000, 10)


def test_the_mercer_check_has_witnesses():
    line = scene_with(Points.of([[1, 0], [2, 0], [3, 0]]))
    found = MercerRequest(edits.use_text(line, "tanh(x*y)", "gp").problem).final()
    assert "Not an inner product" in found.verdict and "−0.139" in found.verdict
    assert np.linalg.eigvalsh(kv.gram("tanh(x*y)", found.witnesses + 1))[0] < 0
    assert "k(y, x)" in MercerRequest(edits.use_text(line, "x^2*y", "gp").problem).final().verdict
    assert (
        "no proof" in MercerRequest(edits.use_text(line, "min(x,y)", "gp").problem).final().verdict
    )


@pytest.mark.parametrize("method", ["ridge", "ridge_regression(lam=1e-6)", "gp"])
@pytest.mark.parametrize("name", ["two-blobs", "several-blobs"])
def test_primal_and_dual_agree(name, method):
    found = DualityRequest(scene_of(name, "poly(3)", method).problem, 1).final()
    np.testing.assert_allclose(found.primal.w, found.w, atol=1e-5)
    assert found.primal.primal_cost == pytest.approx(found.primal.dual_cost)


def test_explicit_centroids_give_the_same_regions():
    scene = scene_of("several-blobs", "poly")
    found = DualityRequest(scene.problem, 0).final()
    assert found.maps.differing == 0
    periodic = scene_of("moons", "periodic").problem  # the RBF has random features to show
    assert "only the dual" in DualityRequest(periodic, 0).final().no_features


@pytest.mark.parametrize("method", ["centroid", "ridge", "svm"])
@pytest.mark.parametrize("kernel", ["linear", "poly(2, 0)", "poly(3)", "rbf", "exponential"])
def test_the_plane_in_feature_space_is_true(kernel, method):
    scene = scene_of("circles", kernel, method)
    found = EmbeddingRequest(scene.problem, 0).final()
    w, b = found.plane
    assert ((found.lifted @ w + b > 0) == fit(scene.problem).predictions).all()
    K = scene.kernel.gram(scene.points.xy)
    shown = found.lifted.var(axis=0).sum() / (K.diagonal().mean() - K.mean())
    assert 1 - shown == pytest.approx(found.hidden_variance or 0, abs=1e-8)


@pytest.mark.parametrize("method", ["centroid", "ridge(0.1)", "ridge_regression", "gp"])
def test_closed_form_leave_one_out_equals_refitting(method):
    problem = edits.use_text(example("several-blobs").scene(30, 1.5), None, method).problem
    X, y = problem.X, problem.y
    refitted = [
        kv.fit(np.delete(X, n, 0), np.delete(y, n), method=method).predict(X[n])[0]
        for n in range(len(X))
    ]
    found = Validator(as_kernel("rbf"), X, y).predictions(as_method(method))
    np.testing.assert_allclose(found, refitted)


def test_tuning_never_sees_held_out_points():
    scene = edits.hold_out(scene_of("moons", method="ridge"), 0.3)
    spoiled = edits.move(scene, np.flatnonzero(scene.points.held_out), (0, 0))
    errors = [TuningRequest.of(s).final().errors for s in (scene, spoiled)]
    np.testing.assert_array_equal(*errors)
    summary = SummaryRequest(spoiled.problem).final()
    assert summary.confusion.sum() == 36
    assert summary.confusion.trace() == 36 - summary.statistics["test_errors"] == 18


def test_a_class_of_one_point_is_left_out_or_a_sentence():
    scene = edits.add(scene_of("moons"), (0, 0), 2)
    assert TuningRequest.of(scene).final().points == 120
    scene = edits.delete(scene, range(60))
    assert "two points or more" in TuningRequest.of(scene).final().text


def test_points_on_the_one_class_boundary_are_not_outside():
    assert (
        fit(scene_of("two-blobs", method="one_class(nu=0.1)").problem).statistics()["outside"] <= 4
    )


def test_the_likelihood_is_climbed_to_scikit_learns_peak():
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    scene = scene_of("noisy-sine", "rbf(gamma=5)", "gp(noise=0.5)")
    problem = scene.problem
    peer = GaussianProcessRegressor(kernels.RBF() + kernels.WhiteKernel()).fit(problem.X, problem.y)
    best = LikelihoodRequest.of(scene).final()
    found = fit(replace(problem, kernel=best.kernel, method=best.method)).statistics()
    assert found["log_marginal_likelihood"] == pytest.approx(
        peer.log_marginal_likelihood_value_, abs=1e-4
    )

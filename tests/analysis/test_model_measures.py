"""The measures of a model, against scikit-learn and plain numpy."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.decomposition import PCA, KernelPCA
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.measures import measured
from kernelviz.analysis.model_measures import MODEL_MEASURES
from kernelviz.files.lessons.setup import scene_of
from kernelviz.maths.methods import METHODS
from kernelviz.scene import edits, steering
from kernelviz.scene.examples import example, true_probabilities


def assert_measures(scene, tolerance=1e-6, **expected):
    fits = FitCache()
    found = {name: measured(name, scene, fits) for name in expected}
    assert found == pytest.approx(expected, abs=tolerance)


def signed(scene):
    return scene.problem.X, 2 * scene.problem.y - 1


def test_a_machine():
    scene = scene_of({"kernel": "linear", "method": "svm(C=0.5)", "probe": [0.3, -1]})
    X, t = signed(scene)
    svc = SVC(kernel="linear", C=0.5, tol=1e-8).fit(X, t)
    slack = np.maximum(0, 1 - t * svc.decision_function(X))
    assert_measures(
        scene,
        0.01,
        weight_norm=np.linalg.norm(svc.coef_),
        objective=np.sum(svc.coef_**2) / 2 + 0.5 * slack.sum(),
        largest_slack=slack.max(),
        least_signed_score=1 - slack.max(),
        at_bound=np.isclose(np.abs(svc.dual_coef_), 0.5).sum(),
        probe_score=svc.decision_function([[0.3, -1]])[0],
    )


def test_probabilities():
    setup = {"example": "overlap", "kernel": "linear", "method": "logistic(lam=2)", "probe": [1, 1]}
    scene = scene_of(setup)
    X, t = signed(scene)
    peer = LogisticRegression(C=1 / 2, fit_intercept=False, tol=1e-10).fit(X, t)
    truth = expit((X[:, 1] - 0.9 * np.sin(1.3 * X[:, 0])) / 0.35)
    assert_measures(
        scene,
        1e-5,
        probe_probability=peer.predict_proba([[1, 1]])[0, 1],
        probe_similarity=X.sum(axis=1).max(),
        probability_error=np.abs(peer.predict_proba(X)[:, 1] - truth).mean(),
    )


def test_the_true_probability_is_how_often_a_point_is_of_the_second_class():
    scene = example("overlap").scene(20_000)
    p = true_probabilities(scene)
    is_likely = (p > 0.6) & (p < 0.9)
    assert scene.points.labels[is_likely].mean() == pytest.approx(p[is_likely].mean(), abs=0.04)
    assert true_probabilities(example("overlap").scene(noise=1)) is None


def test_cross_validation():
    scene = scene_of({"example": "moons", "size": 30, "noise": 0.8, "method": "ridge(lam=0.1)"})
    X, t = signed(scene)
    left_out = cross_val_predict(KernelRidge(0.1, kernel="rbf", gamma=2), X, t, cv=LeaveOneOut())
    assert_measures(scene, validation_error=100 * np.mean(left_out * t < 0))


def test_a_process():
    setup = {"example": "noisy-sine", "size": 40, "hold_out": 0.5, "method": "gp(noise=0.1)"}
    scene = scene_of(setup)
    X, t = scene.problem.X, scene.problem.y
    peer = GaussianProcessRegressor(RBF(0.5**0.5), alpha=0.01, optimizer=None).fit(X, t)
    x, new = scene.points.xy[scene.points.held_out].T
    mean, std = peer.predict(x[:, None], return_std=True)
    covariance = rbf_kernel(X, gamma=1) + 0.01 * np.eye(20)
    assert_measures(
        scene,
        1e-3,
        outside_band=np.sum(np.abs(new - mean) > 1.96 * np.hypot(std, 0.1)),
        widest_band=1.96 * peer.predict([[-4], [4]], return_std=True)[1].max(),
        data_fit=-t @ np.linalg.solve(covariance, t) / 2,
        simplicity=-np.linalg.slogdet(covariance)[1] / 2,
    )
    assert_measures(edits.clear(scene), 1e-3, widest_band=1.96)


def test_components():
    scene = scene_of({"example": "moons", "size": 40, "method": "pca(components=3)"})
    X, labels = scene.problem.X, scene.points.labels
    peer = KernelPCA(kernel="rbf", gamma=2)
    z = peer.fit_transform(X)[:, 0]
    shares = 100 * peer.eigenvalues_ / peer.eigenvalues_.sum()
    fewest = min(np.sum((z > cut) != side) for cut in z for side in (labels, 1 - labels))
    assert fewest > 0
    assert_measures(
        scene, first_variance=shares[0], kept_variance=shares[:3].sum(), component_errors=fewest
    )


def test_a_plane_through_the_hidden_rings():
    scene = steering.principal(scene_of({"example": "hidden-rings", "method": "ridge(lam=0.1)"}))
    X, t = signed(scene)
    assert X.shape == (160, 6)
    plane = PCA(2).fit(X)
    peer = KernelRidge(0.1, kernel="rbf", gamma=1).fit(X, t)
    agreement = peer.predict(X) * peer.predict(plane.inverse_transform(plane.transform(X))) > 0
    assert_measures(
        scene,
        plane_variance=100 * plane.explained_variance_ratio_.sum(),
        faithfulness=100 * agreement.mean(),
    )
    assert_measures(steering.along_columns(scene, "x₃", "x₄"), faithfulness=100)


@pytest.mark.parametrize("name", ["two-blobs", "three-clusters", "noisy-sine", "hidden-rings"])
def test_every_measure_is_a_number_or_none_for_every_method(name):
    for method in METHODS:
        scene = edits.use_text(example(name).scene(12), None, method)
        for each in (scene, edits.clear(scene)):
            fits = FitCache()
            found = [measured(measure, each, fits) for measure in (*MODEL_MEASURES, "widest_band")]
            assert all(value is None or np.isfinite(value) for value in found), method

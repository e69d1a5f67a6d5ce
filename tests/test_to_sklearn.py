"""A scene's pipeline, fitted to the same rows, predicts what the scene does. All of it pickles."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import kernelviz as kv
from kernelviz.estimator import ESTIMATORS
from kernelviz.maths.kernels import KERNELS, as_kernel
from kernelviz.maths.methods import METHODS, as_method
from kernelviz.maths.sklearn_kernels import as_object

RANDOM = np.random.default_rng(0)
BLOBS, MEMBERS = make_blobs(60, 3, centers=4, cluster_std=4, random_state=1)
X = BLOBS * [1, 50, 0.1] + [5, 1000, 0]  # columns of very different sizes
LABELS = np.array(["d", "a", "c", "b"])[MEMBERS]
TARGETS = 500 + 30 * np.sin(X[:, 0] / 3) + X[:, 1] / 20 + RANDOM.normal(size=len(X))
P = np.vstack([X, X.mean(axis=0) + 1.5 * X.std(axis=0) * RANDOM.normal(size=(400, 3))])

TYPED = "exp(-norm(x-y)^2) * (1 + dot(x,y)^2)"
EVERY_KERNEL = [*KERNELS, "rbf(gamma=2) + 0.1*poly", "matern(nu=2.5) * poly(degree=2, c=3)", TYPED]
THEIRS = {
    "svm": "SVC",
    "nu_svm": "NuSVC",
    "gp_classifier": "GaussianProcessClassifier",
    "ridge_regression": "KernelRidge",
    "svr": "SVR",
    "nu_svr": "NuSVR",
    "gp": "GaussianProcessRegressor",
}


def load(method, kernel=None, **options):
    y = TARGETS if as_method(method).task == "regression" else LABELS
    return kv.load(X, y, kernel=kernel, method=method, **options)


def model_of(pipeline):
    return getattr(pipeline[-1], "regressor", pipeline[-1])


def assert_predicts_the_same(scene):
    expected = scene.predict(P)
    pipeline = pickle.loads(pickle.dumps(scene.to_sklearn()))
    found = pipeline.fit(scene.X, scene.y).predict(P)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(pipeline)).predict(P), found)
    is_iterated = as_method(scene.method).has_slack  # LIBSVM stops within 0.001 of the answer
    if expected.dtype.kind == "f":
        tolerance = (5e-3 if is_iterated else 1e-9) * (scene.y.std() if found.ndim == 1 else 1)
        np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance)
    else:
        assert (found != expected).sum() <= (1 if is_iterated else 0)


@pytest.mark.parametrize("method", [*METHODS, "svm(C=30, balanced=1)", "svm(hard=1)"])
def test_every_method_with_every_kernel(method):
    compared = 0
    for kernel in EVERY_KERNEL:
        scene = load(method, kernel)
        try:
            scene.predict(P)
        except kv.InputError:  # some pairs are refused, such as logistic with the sigmoid
            continue
        assert_predicts_the_same(scene)
        compared += 1
    assert compared >= 7


@pytest.mark.parametrize("method", METHODS)
def test_scikit_learns_own_class_is_used_where_there_is_one(method):
    pipeline = load(method).to_sklearn()
    kind = type(model_of(pipeline))
    assert isinstance(pipeline[0], StandardScaler)
    if method in THEIRS:
        assert (kind.__module__.split(".")[0], kind.__name__) == ("sklearn", THEIRS[method])
    else:
        assert kind.__module__ == "kernelviz.estimator"
    with pytest.raises(NotFittedError):
        pipeline.predict(X)


@pytest.mark.parametrize("columns", [1, 3])
@pytest.mark.parametrize("text", EVERY_KERNEL)
def test_a_translated_kernel_has_the_same_values(text, columns):
    A, B = np.random.default_rng(1).normal(size=(2, 7, columns))
    theirs = clone(as_object(as_kernel(text), columns))
    assert theirs(A, B) == pytest.approx(kv.gram(text, A, B))
    assert theirs.diag(A) == pytest.approx(kv.gram(text, A).diagonal())


def test_equal_votes_are_settled_as_the_scene_settles_them():
    scene = load("svm", "linear")
    places = X.mean(axis=0) + X.std(axis=0) * np.random.default_rng(2).normal(size=(20_000, 3))
    pipeline = scene.to_sklearn().fit(X, LABELS)
    by_order = clone(pipeline).set_params(model__break_ties=False).fit(X, LABELS)
    tied = places[pipeline.predict(places) != by_order.predict(places)]
    assert len(tied) > 20
    assert (pipeline.predict(tied) == scene.predict(tied)).all()


@pytest.mark.parametrize("method", ["svm", "svr", "gp", "nadaraya_watson"])
def test_the_scale_is_the_scenes_even_when_it_is_not_that_of_the_rows(method):
    assert_predicts_the_same(load(method, scale="none"))
    assert_predicts_the_same(load(method).hold_out(0.3))
    edited = load(method).edit(deleted=np.argsort(X[:, 0])[:20] + 1)
    assert not isinstance(edited.to_sklearn()[0], StandardScaler)
    assert_predicts_the_same(edited)


def test_a_gaussian_process_keeps_its_uncertainty_in_the_targets_units():
    scene = load("gp")
    _, std = scene.to_sklearn().fit(X, TARGETS).predict(P, return_std=True)
    assert std == pytest.approx(scene.std(P), rel=1e-6)


def test_ours_stands_in_where_the_plain_gram_matrix_loses_the_answer():
    scene = load("ridge_regression", "poly(degree=5, c=1)", scale="none")
    assert isinstance(model_of(scene.to_sklearn()), kv.KernelRegressor)
    assert_predicts_the_same(scene)


def laplacian(x, y):
    return np.exp(-np.abs(x - y).sum())


@pytest.mark.parametrize("method", ["svm", "centroid"])
def test_a_python_function_as_the_kernel(method):
    scene = kv.load(X[:20], LABELS[:20], kernel=laplacian, method=method)
    pipeline = scene.to_sklearn().fit(scene.X, scene.y)
    assert (pipeline.predict(X) == scene.predict(X)).all()


def test_a_pipeline_can_be_searched():
    pipeline = load("svm").to_sklearn()
    search = GridSearchCV(pipeline, {"model__gamma": [1e4, 0.3]}, cv=3).fit(X, LABELS)
    assert search.best_params_ == {"model__gamma": 0.3}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("method", METHODS)
def test_our_estimators_pass_scikit_learns_checks(method):
    (kind,) = (kind for kind in ESTIMATORS if kind.suits(METHODS[method]()))
    check_estimator(kind(method=method))


def test_an_estimator_refuses_a_method_of_another_kind():
    with pytest.raises(kv.InputError, match="KernelRegressor is for regression, and not svm"):
        kv.KernelRegressor(method="svm").fit(X, TARGETS)


@pytest.mark.parametrize("kernel", ["rbf", "poly", "2*exponential + 1", TYPED])
@pytest.mark.parametrize("method", METHODS)
def test_a_model_pickles_before_and_after_it_is_used(method, kernel):
    points = BLOBS[:, :2] / 5
    y = TARGETS / 100 if METHODS[method].task == "regression" else MEMBERS % 3
    model = kv.fit(points, y, kernel, "nu_svm(nu=0.6)" if method == "nu_svm" else method)
    fresh = pickle.dumps(model)
    expected = model.predict(points)
    if hasattr(model, "regions"):
        model.regions(np.linspace(-3, 3, 50), np.linspace(-3, 3, 40))
    for name in ("predict_proba", "std", "score_std"):
        getattr(model, name, len)(points)
    model.statistics()
    for saved in (fresh, pickle.dumps(model)):
        np.testing.assert_allclose(pickle.loads(saved).predict(points), expected, atol=1e-9)


@pytest.mark.parametrize("text", EVERY_KERNEL)
def test_a_kernel_pickles(text):
    kernel = as_kernel(text)
    K = kernel.gram(BLOBS)
    copy = pickle.loads(pickle.dumps(kernel))
    assert copy == kernel
    assert (copy.gram(BLOBS) == K).all()

import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn import svm
from sklearn.datasets import make_blobs, make_moons
from sklearn.decomposition import KernelPCA
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.kernel_ridge import KernelRidge
from sklearn.neighbors import NearestCentroid
from sklearn.utils.estimator_checks import parametrize_with_checks

import kernelviz as kv
from kernelviz.maths.interrupt import Interrupted, watcher
from kernelviz.maths.kernels import as_kernel
from kernelviz.maths.methods import METHODS, as_method
from kernelviz.maths.numerics import libsvm, machines
from kernelviz.maths.numerics.ridge_primal import PrimalRidge
from kernelviz.panels.dual.analysis import dual_cost, primal_cost
from tests.data import public, two_blobs

QUERIES = np.random.default_rng(0).normal(size=(300, 2)) * 2


def wave(count):
    random = np.random.default_rng(1)
    x = random.uniform(-3, 3, (count, 1))
    return x, np.sin(2 * x[:, 0]) + random.normal(0, 0.1, count)


def test_two_blobs():
    X, y = two_blobs()
    model = kv.fit(X, y)
    assert model.squared_norms == pytest.approx([0.360106112, 0.372386174], abs=1e-9)
    assert (model.predict(X) != y).sum() == 4
    expected = [[0.572410473, 0.666093845], [1.198465194, 0.338557423]]
    np.testing.assert_allclose(model.squared_distances([[0, 0], [-1, -1]]), expected, atol=1e-9)
    axis = np.linspace(-4, 4, 300)
    assert (model.regions(axis, axis) == 1).sum() == 35_462
    assert model.predict([[-4, -4]]) == [0]


def test_the_linear_centroid_is_the_ordinary_one():
    X, y = make_blobs(90, n_features=5, centers=4, cluster_std=6, random_state=0)
    assert (kv.fit(X, y, "linear").predict(X) == NearestCentroid().fit(X, y).predict(X)).all()


def test_the_dual_lesson():
    x, t, kernel = np.array([[0.0], [1], [2]]), np.array([1.0, 3, 2]), as_kernel("poly")
    model = kv.fit(x, t, kernel, "ridge_regression(lam=0.5)")
    a, Phi = model.expansion.weights[:, 0], np.column_stack(list(kernel.features(x).values()))
    w = PrimalRidge(Phi, t[:, None], 0.5).W[:, 0]
    assert a == pytest.approx([-0.174757, 1.818770, -0.556634], abs=1e-6)
    assert w == pytest.approx([1.087379, 0.997730, -0.407767], abs=1e-6)
    assert Phi.T @ a == pytest.approx(w)
    assert primal_cost(Phi, w, t, 0.5) == pytest.approx(1.042071, abs=1e-6)
    assert dual_cost(kernel.gram(x) @ a, a, t, 0.5) == pytest.approx(1.042071, abs=1e-6)
    assert model.predict([1.5]) == pytest.approx([2.286408], abs=1e-6)


@pytest.mark.parametrize("lam", [1e-9, 1e-12, 0])
def test_bishops_cubic(lam):
    x, t = np.loadtxt(public("prml_curvefitting_rows.txt"))
    model = kv.fit(x, t, "poly(degree=3, c=1)", f"ridge_regression(lam={lam})")
    assert np.polyfit(x, model.predict(x), 3)[::-1] == pytest.approx(
        [0.31, 7.99, -25.43, 17.37], abs=0.006
    )


@pytest.mark.parametrize("count", [60, 1500])
@pytest.mark.parametrize("text", ["rbf(gamma=2)", "poly(3)", "exponential", "rbf + 0.1*linear"])
def test_ridge_matches_scikit_learn(count, text):
    X, y = make_moons(count, noise=0.2, random_state=0)
    peer = KernelRidge(alpha=0.01, kernel="precomputed").fit(kv.gram(text, X), 2 * y - 1)
    expected = peer.predict(kv.gram(text, QUERIES, X))
    fitted = kv.fit(X, 2 * y - 1, text, "ridge_regression(lam=0.01)").predict(QUERIES)
    np.testing.assert_allclose(fitted, expected, atol=1e-8 * np.abs(expected).max())
    assert (kv.fit(X, y, text, "ridge(lam=0.01)").predict(QUERIES) == (expected > 0)).all()


@pytest.mark.parametrize("text", ["sigmoid(gamma=3)", "x1*y2 + dot(x,y)"])
def test_ridge_solves_its_system_without_an_inner_product(text):
    X, y = two_blobs()
    a = kv.fit(X, y, text, "ridge_regression").expansion.weights[:, 0]
    np.testing.assert_allclose(kv.gram(text, X) @ a + 0.1 * a, y, atol=1e-9)


@pytest.mark.parametrize("classes", [2, 3, 6])
@pytest.mark.parametrize("text", ["rbf(gamma=0.5)", "matern"])
def test_svm_matches_scikit_learn(classes, text):
    X, y = make_blobs(120, centers=classes, center_box=(-3, 3), random_state=1)
    peer = svm.SVC(C=3, kernel="precomputed", break_ties=True).fit(kv.gram(text, X), y)
    model = kv.fit(X, y, text, "svm(C=3)")
    assert set(model.support) == set(peer.support_)
    assert (model.predict(QUERIES) == peer.predict(kv.gram(text, QUERIES, X))).all()


def test_one_class_and_svr_match_scikit_learn():
    X, _ = two_blobs()
    expected = svm.OneClassSVM(nu=0.2, gamma=0.5, tol=1e-9).fit(X).decision_function(QUERIES)
    model, is_clear = kv.fit(X, method="one_class(nu=0.2)"), np.abs(expected) > 1e-3
    assert model.scores(QUERIES)[:, 0] == pytest.approx(expected, abs=1e-3)
    assert (model.predict(QUERIES) == np.sign(expected))[is_clear].all()
    x, t = wave(50)
    expected = svm.SVR(C=2, epsilon=0.2, gamma=0.5).fit(x, t).predict(x)
    assert kv.fit(x, t, method="svr(C=2, epsilon=0.2)").predict(x) == pytest.approx(expected)


def test_a_tube_that_holds_every_point_has_no_support_vectors():
    model = kv.fit([0, 1, 2], [1, 1, 1], method="svr")
    assert len(model.support) == 0
    assert model.predict([5]) == pytest.approx([1])


@pytest.mark.parametrize("count", [30, 900])
def test_gp_matches_scikit_learn(count):
    x, t = wave(count)
    peer = GaussianProcessRegressor(RBF(1), alpha=0.04, optimizer=None).fit(x, t)
    model = kv.fit(x, t, method="gp(noise=0.2)")
    mean, std = peer.predict(QUERIES[:, :1], return_std=True)
    np.testing.assert_allclose(model.predict(QUERIES[:, :1]), mean, atol=1e-8)
    np.testing.assert_allclose(model.std(QUERIES[:, :1]), std, atol=1e-7)
    assert model.log_marginal_likelihood == pytest.approx(peer.log_marginal_likelihood_value_)


def test_gp_without_noise_averages_duplicates():
    assert kv.fit([0, 0, 1], [1, 3, 5], method="gp(noise=0)").predict([0, 1]) == pytest.approx(
        [2, 5]
    )


@pytest.mark.parametrize(("count", "text"), [(50, "rbf"), (1200, "rbf"), (400, "exponential")])
def test_pca_matches_scikit_learn(count, text):
    X, _ = make_moons(count, noise=0.2, random_state=0)
    peer = KernelPCA(6, kernel="precomputed", eigen_solver="dense").fit(kv.gram(text, X))
    model = kv.fit(X, kernel=text, method="pca")
    assert model.eigenvalues == pytest.approx(peer.eigenvalues_)
    expected = peer.transform(kv.gram(text, QUERIES, X))
    np.testing.assert_allclose(np.abs(model.predict(QUERIES)), np.abs(expected), atol=1e-7)


def test_a_component_without_variance_is_zero():
    X = [[0, 0], [1, 1], [2, 2]]
    model = kv.fit(X, kernel="linear", method="pca")
    assert model.eigenvalues[:2] == pytest.approx([4, 0])
    assert (model.predict(X)[:, 1] == 0).all()


def test_a_slow_fit_can_be_stopped(monkeypatch):
    X, y = make_moons(200, noise=0.5, random_state=0)
    monkeypatch.setattr(libsvm, "QUICK_WORK", 3000)
    calls = []

    def stop_soon():
        calls.append(1)
        if len(calls) > 5:
            raise Interrupted

    token = watcher.set(stop_soon)
    with pytest.raises(Interrupted):
        kv.fit(X, y, "linear", "svm(C=100)")
    watcher.set(lambda: None)
    apart = kv.fit(X, y, "linear", "svm(C=100)")
    watcher.reset(token)
    assert apart.converged
    assert (apart.support == kv.fit(X, y, "linear", "svm(C=100)").support).all()


@pytest.mark.parametrize("method", METHODS)
def test_every_fit_can_be_stopped(method):
    def stop():
        raise Interrupted

    token = watcher.set(stop)
    with pytest.raises(Interrupted):
        kv.fit(*two_blobs(), "rbf", method).predict(QUERIES)
    watcher.reset(token)


@pytest.mark.parametrize("method", ["svm", "svr", "one_class"])
def test_a_solver_that_gave_up_predicts_nothing(monkeypatch, method):
    X, y = make_moons(200, noise=0.5, random_state=0)
    monkeypatch.setattr(libsvm, "MAX_ITERATIONS", 3)
    monkeypatch.setattr(machines, "MOST_FACTORED", 0)  # so that no second solver takes over
    model = kv.fit(X, y, "exp(-norm(x-y))", method)
    assert not model.converged
    with pytest.raises(kv.InputError, match="gave up"):
        model.predict(X)
    if method != "svr":
        with pytest.raises(kv.InputError, match="gave up"):
            model.regions([0], [0])


@pytest.mark.parametrize("degree", [2, 3])
def test_a_scale_that_defeats_libsvm_is_solved_in_the_primal(degree):
    X = [[1, 99999], [2, 99999]]
    assert kv.fit(X, [0, 1], f"poly({degree})", "svm").scores(X)[:, 0] == pytest.approx([-1, 1])
    typed = kv.fit(X, [0, 1], f"(dot(x,y) + 1)^{degree}", "svm")
    assert typed.scores(X)[:, 0] == pytest.approx([-1, 1], abs=1e-5)


@pytest.mark.parametrize("kind", METHODS.values())
def test_every_method_has_a_text_form_and_a_limit(kind):
    assert as_method(str(kind())) == kind()
    count = kind.limit + 1
    with pytest.raises(kv.InputError, match="at most"):
        kind().fit(as_kernel("rbf"), np.zeros((count, 2)), np.arange(count) % 2)


@pytest.mark.parametrize(
    ("X", "y", "says"),
    [
        ([[0, 0], [1, 1]], [1, 1], "only one class"),
        ([[0, 0], [1, np.nan]], [0, 1], "NaN"),
        ([[0, 0], [1, 1]], [0], "one value for each"),
        ([[0, 0], [1]], [0, 1], "equal length"),
        ([], [], "no points"),
        ([[0, 0]], None, "needs y"),
    ],
)
def test_bad_input_is_named(X, y, says):
    with pytest.raises(kv.InputError, match=says):
        kv.fit(X, y)


def test_importing_the_package_imports_no_qt():
    code = "import sys, kernelviz; sys.exit(bool({'PySide6', 'sklearn'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks([kv.KernelNearestCentroid()])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_the_estimator_takes_a_callable():
    X, y = two_blobs()
    estimator = kv.KernelNearestCentroid(lambda a, b: np.exp(-0.5 * ((a - b) ** 2).sum()))
    assert estimator.fit(X, y).score(X, y) == 0.9
    far = kv.KernelNearestCentroid().fit([[0, 0], [1, 0]], [0, 1]).decision_function([[100, 0]])
    assert far > 0


def test_fits_that_overlap_let_no_warning_out(monkeypatch):
    monkeypatch.setattr(libsvm, "MAX_ITERATIONS", 200)
    X, y = make_moons(600, noise=0.5, random_state=0)
    before = list(warnings.filters)
    with ThreadPoolExecutor(3) as pool:
        models = list(pool.map(lambda _: kv.fit(X, y, "rbf(gamma=5)", "svm"), range(45)))
    assert not any(model.converged for model in models)
    assert warnings.filters == before

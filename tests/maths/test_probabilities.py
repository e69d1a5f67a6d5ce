"""`logistic` and `gp_classifier`."""

import pickle

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import expit, log_expit
from scipy.stats import norm
from sklearn.datasets import make_blobs, make_moons
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF, DotProduct, Matern
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import kernelviz as kv
from kernelviz.maths.numerics import logistic
from kernelviz.maths.numerics.logistic_loss import mean_log_odds
from tests.data import mesh

BOTH = ["logistic", "gp_classifier"]
QUERIES = np.random.default_rng(0).normal(size=(200, 2)) * 2


def blobs(count, classes, columns=2):
    return make_blobs(count, columns, centers=classes, center_box=(-2, 2), random_state=1)


@pytest.mark.parametrize(("classes", "columns"), [(2, 2), (4, 2), (3, 120)])
def test_a_linear_kernel_gives_scikit_learns_logistic_regression(classes, columns):
    X, y = blobs(90, classes, columns)
    P = np.random.default_rng(0).normal(size=(50, columns))
    peer = LogisticRegression(C=1 / 0.3, fit_intercept=False, tol=1e-12, solver="newton-cholesky")
    expected = OneVsRestClassifier(peer).fit(X, y).predict_proba(P)
    assert kv.fit(X, y, "linear", "logistic(lam=0.3)").predict_proba(P) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("count", "kernel"), [(60, "rbf"), (500, "matern"), (900, "rbf"), (80, "poly(4)")]
)
@pytest.mark.parametrize("lam", [1e-4, 100])
def test_the_gradient_vanishes_by_every_route(count, kernel, lam):
    """Factored, by conjugate gradients, of low rank and in the primal."""
    X, y = make_moons(count, noise=0.2, random_state=0)
    model = kv.fit(X, y, kernel, f"logistic(lam={lam})")
    t, a = 2 * y - 1, model.expansion.weights[:, 1]
    f = model.scores(X)[:, 1]
    assert kv.gram(kernel, X) @ a == pytest.approx(f, abs=1e-3 * np.abs(f).max())
    assert lam * a == pytest.approx(t * expit(-t * f), abs=1e-6)
    objective = -log_expit(t * f).sum() + lam / 2 * a @ f
    assert model.statistics()[0].value == pytest.approx(objective)


@pytest.mark.parametrize(
    ("count", "classes", "text", "kernel"),
    [
        (60, 2, "9*rbf", 9 * RBF(1)),
        (60, 3, "poly(3)", DotProduct(1) ** 3),
        (450, 2, "matern", Matern(1)),
        (720, 2, "rbf(gamma=0.125)", RBF(2)),
    ],
)
def test_laplaces_approximation_is_scikit_learns(count, classes, text, kernel):
    X, y = blobs(count, classes)
    peer = GaussianProcessClassifier(kernel, optimizer=None).fit(X, y)
    model = kv.fit(X, y, text, "gp_classifier")
    assert model.log_marginal_likelihood == pytest.approx(peer.log_marginal_likelihood_value_)
    assert model.data_fit + model.simplicity == model.log_marginal_likelihood
    assert model.predict_proba(X) == pytest.approx(peer.predict_proba(X), abs=0.002)
    if classes == 2 and hasattr(peer, "latent_mean_and_variance"):  # new in scikit-learn 1.7
        mean, variance = peer.latent_mean_and_variance(QUERIES)
        assert model.scores(QUERIES)[:, 1] == pytest.approx(mean, abs=1e-6)
        assert model.score_std(QUERIES)[:, 1] ** 2 == pytest.approx(variance, abs=1e-6)


@pytest.mark.parametrize("std", [1e-3, 0.5, 3, 40, 1e4])
@pytest.mark.parametrize("mean", [-60, -11, -4, 1e-3, 0.7, 12])
def test_the_integral(mean, std):
    """As the chance that f exceeds a logistic variable."""

    def integrand(u):
        return norm.cdf(mean - u, scale=std) * expit(u) * expit(-u)

    expected = quad(integrand, -120, 80, points=[mean - 0.01, mean + 0.01, 0], epsabs=0)[0]
    found = expit(mean_log_odds(np.array([mean]), np.array([std**2])))[0]
    assert found == pytest.approx(expected, abs=1e-7)
    assert found == pytest.approx(expected, rel=1e-3, abs=0)


@pytest.mark.parametrize("kernel", ["30*rbf", "exponential", "rbf(gamma=40)"])
def test_regions_and_labels_are_those_of_the_largest_probability(kernel):
    X, y = blobs(45, 3)
    model = kv.fit(X, y, kernel, "gp_classifier")
    xs, ys = np.linspace(-9, 9, 210), np.linspace(-7, 7, 120)
    P = mesh(xs, ys)
    p = model.predict_proba(P)
    assert p.sum(axis=1) == pytest.approx(np.ones(len(P)))
    assert (model.regions(xs, ys).ravel() == p.argmax(axis=1)).all()
    if kernel == "30*rbf":  # or the variances would have no say, and this would test nothing
        assert (model.scores(P).argmax(axis=1) != p.argmax(axis=1)).any()


def test_regions_on_a_plane_through_many_columns():
    X, y = blobs(60, 3, columns=5)
    model = kv.fit(X, y, "20*rbf(gamma=0.2)", "gp_classifier")
    plane = np.random.default_rng(0).normal(size=(3, 5)) / 2
    axis = np.linspace(-4, 4, 90)
    expected = model.predict_proba(plane[0] + mesh(axis, axis) @ plane[1:]).argmax(axis=1)
    assert (model.regions(axis, axis, plane).ravel() == expected).all()


@pytest.mark.parametrize("method", BOTH)
@pytest.mark.parametrize("classes", [2, 3])
def test_far_away_the_nearest_point_decides(method, classes):
    X = np.array([[0, 0], [1, 0], [0, 1]])[:classes]
    model = kv.fit(X, [*"abc"][:classes], "rbf(gamma=1)", method)
    p = model.predict_proba([[100, 0]])
    assert model.predict([[100, 0]]) == ["b"]
    assert p.argmax() == 1
    assert p[0] == pytest.approx(np.full(classes, 1 / classes))


def test_repeated_points_give_their_share_of_each_class():
    model = kv.fit([[3, 3]] * 4, [0, 1, 1, 1], "rbf", "logistic(lam=1e-6)")
    assert model.predict_proba([[3, 3]])[0] == pytest.approx([0.25, 0.75], abs=1e-5)
    level = kv.fit([[3, 3]] * 2, [0, 1], "rbf", "gp_classifier")
    assert level.regions([3], [3]) == -1
    assert level.predict_proba([[3, 3]]).tolist() == [[0.5, 0.5]]


@pytest.mark.parametrize("method", BOTH)
def test_moving_the_points_far_off_changes_nothing(method):
    X, y = blobs(40, 3)
    X = np.round(X * 64) / 64
    far = kv.fit(X + 2**30, y, "rbf", method).predict_proba(X + 2**30)
    assert far == pytest.approx(kv.fit(X, y, "rbf", method).predict_proba(X))


@pytest.mark.parametrize("method", BOTH)
def test_refusals_and_a_typed_kernel(method):
    X, y = blobs(40, 2)
    with pytest.raises(kv.InputError, match="not an inner product"):
        kv.fit(X, y, "sigmoid", method)
    with pytest.raises(kv.InputError, match="only one class"):
        kv.fit(X, 0 * y, "rbf", method)
    typed = kv.fit(X, y, "exp(-norm(x-y)^2/2)", method).predict_proba(QUERIES)
    assert typed == pytest.approx(kv.fit(X, y, "rbf", method).predict_proba(QUERIES))
    partial = kv.fit([1, 2, 3], [0, 1, 1], "sqrt(x1)*sqrt(y1)", method)
    with pytest.raises(kv.InputError, match="undefined at row 1"):
        partial.predict_proba([1, -1])


def test_too_many_whole_matrices_are_refused(monkeypatch):
    monkeypatch.setattr(logistic, "MOST_DENSE_POINTS", 100)
    X, y = blobs(60, 4)
    with pytest.raises(kv.InputError, match="at most 50 points, not 60"):
        kv.fit(X, y, "matern", "gp_classifier")
    assert kv.fit(X, y, "matern", "logistic").converged


def test_a_model_that_has_predicted_can_be_pickled():
    model = kv.fit(*blobs(30, 3), "rbf", "gp_classifier")
    before = model.predict_proba(QUERIES)
    assert (pickle.loads(pickle.dumps(model)).predict_proba(QUERIES) == before).all()

"""The routes that only many points take, against the plain formulas."""

import threading

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

import kernelviz as kv
from kernelviz.analysis import tuning
from kernelviz.maths.interrupt import Interrupted, checkpoint, watcher
from kernelviz.maths.kernels import as_kernel
from kernelviz.maths.numerics import linear_system, sums, working_set
from kernelviz.maths.numerics.centroid_norms import SquaredNorm
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.folds import Fold
from kernelviz.maths.numerics.interior_point import solve_primal
from kernelviz.maths.numerics.low_rank import low_rank_factor
from kernelviz.maths.numerics.sums import estimate
from kernelviz.maths.parallel import in_parallel


def gaussian(gamma):
    return lambda P, X: np.exp(-gamma * cdist(P, X, "sqeuclidean"))


CASES = [
    ("rbf(gamma=0.05)", gaussian(0.05), 30),
    ("rbf(gamma=5)", gaussian(5), 30),
    ("rbf(gamma=0.3)", gaussian(0.3), 5),
    ("rbf(gamma=60)", gaussian(60), 3),
    ("rbf(gamma=300)", gaussian(300), 2),
    ("rbf(gamma=1000)", gaussian(1000), 1),
    ("3*exponential(gamma=40)", lambda P, X: 3 * np.exp(-40 * cdist(P, X)), 2),
    ("exponential(gamma=0.5)", lambda P, X: np.exp(-cdist(P, X) / 2), 8),
    ("poly(degree=2, c=1)", lambda P, X: (P @ X.T + 1) ** 2, 6),
]


def cloud(count, columns, seed=0):
    """With a few repeated points."""
    random = np.random.default_rng(seed)
    y = random.integers(0, 2, count)
    X = random.normal(size=(count, columns)) + y[:, None] / columns**0.5
    X[:5] = X[5:10]
    return X, y


@pytest.mark.parametrize(("text", "formula", "columns"), CASES)
def test_an_estimate_is_within_its_bound_and_that_is_small(text, formula, columns):
    X, _ = cloud(1700, columns)
    X[-1] += 50  # an outlier
    weights = np.random.default_rng(1).normal(size=(len(X), 2))
    expansion = Expansion.of(as_kernel(text), X, weights, [1, -2])
    for P in (X, cloud(1100, columns, seed=2)[0]):
        expected = (formula(P, X) @ weights + [1, -2]).T
        scores, error = estimate(expansion, P)
        assert (np.abs(scores - expected) <= error).all()
        assert error.max() < 1e-9 * np.abs(expected).max()


@pytest.mark.parametrize(("text", "formula", "columns"), CASES)
def test_the_centroid_of_many_points(text, formula, columns):
    X, y = cloud(2400, columns)
    model = kv.fit(X, y, text)
    K = formula(X, X)
    norms = np.array([K[y == k][:, y == k].mean() for k in (0, 1)])
    scores = np.array([2 * K[:, y == k].mean(axis=1) for k in (0, 1)]).T - norms
    np.testing.assert_allclose(model.squared_norms, norms, rtol=1e-10)
    assert (model.predict(X) == scores.argmax(axis=1)).all()


@pytest.mark.parametrize(("gamma", "columns"), [(1e12, 2), (1e4, 4), (100, 30)])
def test_a_norm_keeps_its_pairs_where_every_one_underflows(gamma, columns):
    X = np.random.default_rng(0).normal(size=(1500, columns)) * 3
    exponents = -gamma * cdist(X, X, "sqeuclidean")
    np.fill_diagonal(exponents, -np.inf)
    assert exponents.max() < -40
    mutual = SquaredNorm.of(as_kernel(f"rbf(gamma={gamma})"), X).mutual
    found = mutual.exponent + np.log(mutual.mantissa)
    assert found == pytest.approx(logsumexp(exponents) - 2 * np.log(len(X)), rel=1e-12)


@pytest.mark.parametrize("steps", [1e-9, 40], ids=["iterated", "factored"])
@pytest.mark.parametrize(("text", "formula", "columns"), CASES)
def test_ridge_on_many_points(text, formula, columns, steps, monkeypatch):
    monkeypatch.setattr(linear_system, "FLOPS_PER_ENTRY", steps)
    X, y = cloud(1200, columns)
    expected = np.linalg.solve(formula(X, X) + 0.5 * np.eye(len(X)), 2.0 * y - 1)
    found = kv.fit(X, y, text, "ridge(lam=0.5)").expansion.weights
    np.testing.assert_allclose(found, np.transpose([-expected, expected]), atol=1e-9)


def test_a_gaussian_process_on_a_band():
    X, _ = cloud(1500, 2)
    t, P = np.sin(X[:, 0]), cloud(50, 2, seed=1)[0]
    model = kv.fit(X, t, "rbf(gamma=80)", "gp(noise=0.1)")
    C, k = gaussian(80)(X, X) + 0.01 * np.eye(len(X)), gaussian(80)(X, P)
    a = np.linalg.solve(C, t)
    likelihood = -(t @ a + np.linalg.slogdet(2 * np.pi * C)[1]) / 2
    assert model.log_marginal_likelihood == pytest.approx(likelihood, rel=1e-10)
    np.testing.assert_allclose(model.predict(P), a @ k, atol=1e-9)
    np.testing.assert_allclose(model.std(P) ** 2, 1 - (k * np.linalg.solve(C, k)).sum(0), atol=1e-9)


@pytest.mark.parametrize(("gamma", "columns"), [(300, 1), (0.5, 2), (2, 2), (0.02, 3)])
def test_a_low_rank_is_not_given_up_too_soon(gamma, columns):
    X, _ = cloud(3000, columns)
    L = low_rank_factor(as_kernel(f"rbf(gamma={gamma})"), X)
    assert np.abs(L[:200] @ L.T - gaussian(gamma)(X[:200], X)).max() < 1e-13


def test_parallel_pieces_keep_their_order_and_may_nest():
    def row(n):
        return list(in_parallel(lambda m: n * m, range(30)))

    assert list(in_parallel(row, range(30))) == np.outer(range(30), range(30)).tolist()


def test_parallel_pieces_are_called_off_and_leave_no_thread():
    def call_off():
        if threading.current_thread() is not threading.main_thread():
            raise Interrupted

    threads = threading.active_count()
    token = watcher.set(call_off)
    try:
        with pytest.raises(Interrupted):
            list(in_parallel(lambda _: checkpoint(), range(100)))
    finally:
        watcher.reset(token)
    assert threading.active_count() == threads


@pytest.mark.parametrize(
    ("method", "classes"),
    [("svm(C=10000)", 2), ("svm(C=10000, balanced=1)", 3), ("svr(C=3000, epsilon=0.3)", 0)],
)
def test_a_fold_at_a_large_cost_reaches_the_optimum(method, classes, monkeypatch):
    """Against the primal problem, solved in the kernel's eigenvectors."""
    X, y = cloud(240, 2)
    y = np.where(X[:, 0] > 1.2, classes - 1, y) if classes else np.sin(2 * X[:, 0]) + y
    kernel, K = as_kernel("rbf(gamma=0.3)"), gaussian(0.3)(X, X)
    monkeypatch.setattr(working_set, "FIRST_STEPS", 2000)
    with Fold(kernel, X, lambda: K).offered():
        model = kv.fit(X, y, kernel, method)
    eigenvalues, U = np.linalg.eigh(K)
    Phi = (U * np.sqrt(np.abs(eigenvalues)))[:, eigenvalues > 1e-13]
    for problem, f in zip(model.problems, model.scores(X).T, strict=True):
        w, b, _ = solve_primal(problem, Phi)
        np.testing.assert_allclose(f[problem.points], (Phi @ w + b)[problem.points], atol=0.01)


def test_threads_leave_a_search_as_it_is(monkeypatch):
    scene = kv.load(*cloud(60, 2), method="ridge").source.scene
    alone = tuning.TuningRequest.of(scene).final().errors
    monkeypatch.setattr(tuning, "WORTH_THREADS", 0)
    np.testing.assert_array_equal(tuning.TuningRequest.of(scene).final().errors, alone)


def test_where_every_kernel_value_underflows_the_nearest_point_decides(monkeypatch):
    monkeypatch.setattr(sums, "WORTH_THREADS", 1e5)
    X, y = cloud(1100, 30)
    X, y, P = X[5:], y[5:], cloud(1100, 30, seed=1)[0]
    model = kv.fit(X, y, "rbf(gamma=1000)", "ridge")
    squares = cdist(P, X, "sqeuclidean")
    is_clear = np.diff(np.sort(squares)[:, :2])[:, 0] > 0.01
    assert (model.predict(P) == y[squares.argmin(axis=1)])[is_clear].all()

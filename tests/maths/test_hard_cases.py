"""Real tables and ordinary actions on which the plain dual formula loses its digits."""

import mpmath
import numpy as np
import pytest
from sklearn import datasets, svm

import kernelviz as kv
from kernelviz.cli import main
from kernelviz.maths.kernels import KERNELS, as_kernel
from kernelviz.maths.methods import METHODS, as_method
from kernelviz.maths.validation import Validator
from kernelviz.scene import edits
from kernelviz.scene.examples import example
from kernelviz.scene.scaling import Scaling
from tests.data import mesh, public, two_blobs
from tests.maths import exact
from tests.refusals import has_no_meaning

IRIS, SPECIES = datasets.load_iris(return_X_y=True)


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workprec(700):
        yield


@pytest.mark.parametrize("degree", [7, 8, 10])
def test_ridge_on_iris_with_a_high_degree(degree):
    X, xs, ys = IRIS[:, :2], np.linspace(4.3, 7.9, 24), np.linspace(2, 4.4, 18)
    T = exact.one_against_rest(SPECIES)
    scores, _, _ = exact.polynomial_process(X, T, mesh(xs, ys), degree, lam=1)
    model = kv.fit(X, SPECIES, f"poly(degree={degree})", "ridge")
    assert (model.regions(xs, ys).ravel() == scores.argmax(axis=1)).all()
    fine_xs, fine_ys = np.linspace(4.3, 7.9, 23 * 20 + 1), np.linspace(2, 4.4, 17 * 20 + 1)
    assert (model.regions(fine_xs, fine_ys)[::20, ::20].ravel() == scores.argmax(axis=1)).all()


def assert_exact_process(x, t, degree):
    P = np.linspace(x.min(), x.max(), 8)[:, None]
    mean, std, evidence = exact.polynomial_process(x, t[:, None], P, degree, lam=0.1**2)
    model = kv.fit(x, t, f"poly(degree={degree})", "gp")
    np.testing.assert_allclose(model.predict(P), mean[:, 0], atol=1e-6 * np.ptp(t))
    np.testing.assert_allclose(model.std(P), std, rtol=1e-6)
    assert model.log_marginal_likelihood == pytest.approx(evidence, rel=1e-6)
    return model


def test_a_gp_of_degree_ten_on_iris():
    model = assert_exact_process(IRIS[:, :1], IRIS[:, 2], 10)
    assert model.std(IRIS[:, :1]).max() == pytest.approx(0.0961, abs=5e-5)


@pytest.mark.parametrize(("degree", "rmse"), [(2, 6.876), (3, 6.698)])
def test_a_gp_on_grams(degree, rmse):
    table = np.genfromtxt(public("penguins.csv"), delimiter=",", skip_header=1, usecols=(5, 4))
    mass, flipper = table[~np.isnan(table).any(axis=1)].T
    model = assert_exact_process(mass[:, None], flipper, degree)
    assert np.sqrt(np.mean((model.predict(mass) - flipper) ** 2)) == pytest.approx(rmse, abs=5e-4)


def test_a_gp_far_along_the_axis_rises_with_its_points():
    x, t = 21_000 + np.linspace(-3, 3, 12)[:, None], np.linspace(-2, 2, 12)
    model = assert_exact_process(x, t, 2)
    assert np.abs(model.predict(x) - t).max() < 0.01


@pytest.mark.parametrize("shift", [2_000, 20_000, 1e9])
def test_a_linear_machine_does_not_mind_a_shift(shift):
    random = np.random.default_rng(0)
    x = np.linspace(0, 10, 60)[:, None]
    t = 2 * x[:, 0] + random.normal(0, 0.2, 60)
    expected = svm.SVR(kernel="linear", tol=1e-6).fit(x, t).predict(x)
    found = kv.fit(x + shift, t, "linear", "svr").predict(x + shift)
    np.testing.assert_allclose(found, expected, atol=0.01)
    X, y = two_blobs()
    expected = svm.SVC(kernel="linear", tol=1e-6).fit(X, y).decision_function(X)
    found = kv.fit(X + shift, y, "linear", "svm").scores(X + shift)[:, 0]
    np.testing.assert_allclose(found, expected, atol=0.01)


def test_tiny_units_give_the_ordinary_nearest_centroid():
    """As the points close up, exp(−γr²) becomes 1 − γr²."""
    means = np.array([IRIS[k == SPECIES].mean(axis=0) for k in range(3)])
    squared = ((IRIS[:, None] - means) ** 2).sum(axis=2)
    model = kv.fit(IRIS * 1e-8, SPECIES)
    assert (model.predict(IRIS * 1e-8) == squared.argmin(axis=1)).all()
    assert model.errors(IRIS * 1e-8, SPECIES) == 11
    np.testing.assert_allclose(model.squared_distances(IRIS * 1e-8), 1e-16 * squared, rtol=1e-9)


@pytest.mark.parametrize("method", ["centroid", "ridge"])
def test_tiny_points_are_also_right_from_far_away(method):
    X, y = two_blobs()
    X, k = X[::4] * 1e-8, exact.kernel("rbf", gamma=0.5)
    P = np.random.default_rng(0).normal(size=(60, 2)) * np.geomspace(1e-6, 30, 60)[:, None]
    K, across = exact.gram(k, X, X), exact.gram(k, P, X)
    if method == "centroid":
        scores = exact.centroid(K, across, y[::4])
    else:
        scores = exact.ridge(K, across, exact.one_against_rest(y[::4]), 1)
    assert (kv.fit(X, y[::4], method=method).predict(P) == scores.argmax(axis=1)).all()


def test_the_middle_of_a_polynomial_is_not_swamped_by_its_edges():
    x, t = example("noisy-sine").scene().points.xy.T
    model, wide = kv.fit(x, t, "poly(degree=9)", "ridge_regression"), np.linspace(-300, 300, 6001)
    np.testing.assert_allclose(model.predict(wide)[2980:3020], model.predict(wide[2980:3020]))


def test_leave_one_out_with_a_narrow_kernel_equals_refitting():
    problem = edits.hold_out(example("two-blobs").scene(160, 1.1), 0.5).problem
    X, y = problem.X, problem.y
    method, kernel = "ridge(lam=0.01)", "rbf(gamma=100)"
    refitted = [
        kv.fit(np.delete(X, n, 0), np.delete(y, n), kernel, method).predict(X[n])[0]
        for n in range(len(X))
    ]
    found = Validator(as_kernel(kernel), X, y).predictions(as_method(method))
    assert found.tolist() == refitted
    assert np.mean(found != y) == 0.1875


@pytest.mark.parametrize("nu", [0.01, 0.1, 0.5])
@pytest.mark.parametrize("gamma", [0.01, 0.5, 100])
def test_at_most_nu_of_the_points_are_outside(nu, gamma):
    X, _ = two_blobs()
    model = kv.fit(X, kernel=f"rbf(gamma={gamma})", method=f"one_class(nu={nu})")
    assert (model.predict(X) == -1).sum() <= nu * len(X) <= len(model.support)


def test_with_no_regularisation_the_shortest_least_squares_solution_is_taken():
    X, t = np.array([[1.0, 2], [2, 4], [3, 6]]), np.array([1.0, 1, 4])
    expected = np.linalg.pinv(X) @ t
    model = kv.fit(X, t, "linear", "ridge_regression(lam=0)")
    np.testing.assert_allclose(model.predict(np.eye(2)), expected)


def test_what_is_out_of_reach_is_one_sentence_everywhere(capsys):
    x = np.linspace(0, 1, 30)
    with pytest.raises(kv.InputError, match="Double precision cannot"):
        kv.fit(x, np.sin(50 * x), "rbf", "gp(noise=0)")
    words = ["example:step", "--kernel", "rbf(gamma=0.01)", "--method", "gp(noise=0)"]
    assert main(["fit", *words]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "Double precision cannot" in line


def test_a_formula_that_cancels_inside_itself_is_refused():
    X, y = two_blobs()
    with pytest.raises(kv.InputError, match="subtracts x and y first"):
        kv.fit(X + 1e7, y, "exp(2*dot(x,y) - dot(x,x) - dot(y,y))")


TABLES = {
    name: getattr(datasets, f"load_{name}")(return_X_y=True)
    for name in ("iris", "wine", "breast_cancer")
}


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("columns", [[0, 1], [2, 3]], ids=str)
@pytest.mark.parametrize("table", TABLES)
def test_the_defaults_answer_on_an_ordinary_table(table, columns, kernel):
    """As the window scales it. That an answer is right is tested with the exact arithmetic."""
    xy, y = TABLES[table][0][::2, columns], TABLES[table][1][::2]
    X = Scaling.choose("xy", xy, "auto").apply("xy", xy)
    for name, kind in METHODS.items():
        inputs, targets = (X[:, :1], X[:, 1]) if kind.task == "regression" else (X, y)
        # ν-SVM has no answer where the classes overlap by more than ν.
        if not (has_no_meaning(kernel, name) or name == "nu_svm"):
            assert np.isfinite(kv.fit(inputs, targets, kernel, name).predict(inputs)).all()


@pytest.mark.parametrize("method", ["centroid", "ridge", "svm", "logistic", "perceptron"])
def test_a_true_tie_along_the_diagonal_is_no_loss_of_precision(method):
    model = kv.fit([[1, 0], [0, 1], [1, 0], [0, 1]], [0, 1, 0, 1], "rbf", method)
    assert model.predict([[1, 0], [0, 1]]).tolist() == [0, 1]

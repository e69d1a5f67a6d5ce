"""Every method and kernel against 700-bit arithmetic. Each answer is right, or it is refused."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import mpmath
import numpy as np
import pytest
from sklearn import datasets

import kernelviz as kv
from kernelviz.maths.kernels import KERNELS, as_kernel
from kernelviz.maths.methods import METHODS, as_method
from kernelviz.maths.numerics import libsvm
from kernelviz.maths.validation import Validator
from kernelviz.scene.scaling import Scaling
from tests.data import mesh
from tests.maths import exact

CLOSE = 1e-4  # of an answer's size: a tenth of a pixel on a large plot
SEEDS = range(8)
COMPOSITES = {
    "9*rbf(gamma=2) + 10 + 5*linear": lambda x, y: (
        9 * exact.kernel("rbf", gamma=2)(x, y) + 10 + 5 * (x @ y)
    ),
    "2*(rbf + 1)": lambda x, y: 2 * (exact.kernel("rbf", gamma=0.5)(x, y) + 1),
    "linear*poly + 1": lambda x, y: (x @ y) * (x @ y + 1) ** 2 + 1,
    "exp(-norm(x-y))": exact.kernel("exponential", gamma=1),
    "(dot(x,y) + 1)^2": exact.kernel("poly", degree=2, c=1),
}


@pytest.fixture(autouse=True)
def many_digits_and_little_patience(monkeypatch):
    monkeypatch.setattr(libsvm, "MAX_ITERATIONS", 100_000)
    with mpmath.workprec(700):
        yield


@dataclass
class Case:
    kernel: str
    method: str
    k: object
    X: np.ndarray
    y: np.ndarray
    axes: list  # the grid of places to ask about

    @cached_property
    def P(self):
        return mesh(*self.axes) if len(self.axes) == 2 else self.axes[0][:, None]

    @cached_property
    def K(self):
        return exact.gram(self.k, self.X, self.X)

    @cached_property
    def across(self):
        return exact.gram(self.k, self.P, self.X)

    def setting(self, name):
        return getattr(as_method(self.method), name)


def slider_values(kind, random):
    """Each at an end, at its default, or anywhere."""
    values = {}
    for name, spec in kind.specs().items():
        choices = [spec.at(0), spec.at(1), getattr(kind(), name), spec.at(random.random())]
        values[name] = random.choice(choices)
    return values


def draw_case(seed, kernel, method):
    random = np.random.default_rng([seed, *kernel.encode(), *method.encode()])
    is_regression = METHODS[method].task == "regression"
    count, columns = random.choice([6, 9, 12]), 1 if is_regression else 2
    y = np.arange(count) % random.choice([2, 3])
    X = random.normal(size=(count, columns)) + random.normal(size=(3, columns))[y]
    if random.random() < 0.3:
        X[-1] = X[0]
    if is_regression:
        y = np.sin(X[:, 0]) + random.normal(0, 0.2, count)
        y *= 10.0 ** random.choice([0, 0, -9, 9, random.uniform(-9, 9)])
    unit = 10.0 ** random.choice([0, -9, 9, random.uniform(-9, 9), random.uniform(-3, 3)])
    offset = random.choice([0, 0, 10.0 ** random.uniform(0, 3), 10.0 ** random.uniform(3, 9)])
    X = unit * (X + offset * random.uniform(0.5, 1, columns))
    shares = np.linspace(-0.1, 1.1, 16 if is_regression else 4)
    axes = [values.min() + shares * np.ptp(values) for values in X.T]
    if kernel in COMPOSITES:
        k = COMPOSITES[kernel]
    else:
        values = slider_values(KERNELS[kernel], random)
        k, kernel = exact.kernel(kernel, **values), str(KERNELS[kernel](**values))
    method = str(METHODS[method](**slider_values(METHODS[method], random)))
    return Case(kernel, method, k, X, y, axes)


def assert_close(found, expected, least):
    assert (np.abs(found - expected) <= CLOSE * np.maximum(np.abs(expected), least)).all()


def assert_same_winners(case, model, scores):
    """Where the lead is below CLOSE of the usual one, the place is on the boundary."""
    ranked = np.sort(scores, axis=1)
    lead = ranked[:, -1] - ranked[:, -2]
    is_clear = (lead > CLOSE * np.sort(lead)[len(lead) // 2]) & (
        lead > mpmath.mpf(2) ** -600 * np.abs(scores).max(axis=1)
    )
    expected = scores.argmax(axis=1)[is_clear]
    assert (model.predict(case.P)[is_clear] == expected).all()
    assert (model.regions(*case.axes).ravel()[is_clear] == expected).all()


def check_centroid(case, model):
    assert_same_winners(case, model, exact.centroid(case.K, case.across, case.y))


def check_ridge(case, model):
    T = exact.one_against_rest(case.y)
    assert_same_winners(case, model, exact.ridge(case.K, case.across, T, case.setting("lam")))


def check_ridge_regression(case, model):
    expected = exact.ridge(case.K, case.across, case.y[:, None], case.setting("lam"))
    assert_close(model.predict(case.P), exact.floats(expected)[:, 0], np.abs(case.y).max())


def check_gp(case, model):
    own = np.array([case.k(x, x) for x in exact.numbers(case.P)])
    mean, std, evidence = exact.process(case.K, case.across, own, case.y, case.setting("noise"))
    assert_close(model.predict(case.P), mean, np.abs(case.y).max())
    assert_close(model.std(case.P), std, max(np.abs(case.y).max(), std.max()))
    if model.kernel.is_mercer or np.isfinite(model.log_marginal_likelihood):
        assert_close(model.log_marginal_likelihood, evidence, 1)


def check_pca(case, model):
    K, across = exact.centred(case.K, case.across)
    size = np.abs(K).max()
    if size <= mpmath.mpf(2) ** -600:
        assert not model.eigenvalues.any()
        return
    eigenvalues, U = np.linalg.eigh(exact.floats(K / size))
    eigenvalues, U = np.maximum(eigenvalues[::-1], 0), U[:, ::-1]
    least = eigenvalues[0] * (1e-3 if model.kernel.is_mercer else 1)
    assert_close(model.eigenvalues / float(size), eigenvalues[:6], least)
    gaps = -np.diff(eigenvalues)
    for j in range(2):
        if gaps[: j + 1].min() > 1e-3 * eigenvalues[0]:  # otherwise any mixture of two will do
            expected = np.abs(exact.floats(across / size) @ U[:, j]) / np.sqrt(eigenvalues[j])
            found = np.abs(model.predict(case.P)[:, j]) / float(mpmath.sqrt(size))
            assert_close(found, expected, np.sqrt(eigenvalues[0]))


def check_machine(case, model, column, rows, signs, margins, C, total, slip):
    """The optimality conditions, and that f is the kernel expansion which they speak of."""
    a, f = model.expansion.weights[:, column], model.scores(case.X)[:, column]
    alpha, excess = np.maximum(signs * a[rows], 0), signs * f[rows] - margins
    assert (alpha <= C * (1 + 1e-9)).all()
    assert a.sum() == pytest.approx(total, abs=1e-5 * np.abs(a).sum())
    assert (excess[alpha < C * (1 - 1e-9)] >= -slip).all()
    assert (excess[alpha > 0] <= slip).all()
    # The weights are rounded, so Σ aₙ k(x, xₙ) is known only to some digits of its terms.
    K = np.vstack([case.K, case.across])
    K = K - K[0] if total else np.vstack(exact.centred(case.K, K)[1:])
    expected = exact.floats((K - K[0]) @ exact.numbers(a))
    found = np.append(f, model.scores(case.P)[:, column]) - f[0]
    rounding = 1e-6 * exact.floats(np.abs(K - K[0]).sum(axis=1)) * np.abs(a).max()
    assert (np.abs(found - expected) <= slip + rounding).all()


def check_svm(case, model):
    for column, (earlier, later) in enumerate(combinations(np.unique(case.y), 2)):
        rows = np.flatnonzero(np.isin(case.y, (earlier, later)))
        signs = np.where(case.y[rows] == later, 1, -1)
        C, counts = case.setting("C"), np.bincount(case.y)
        if case.setting("balanced"):
            C *= len(case.y) / len(counts) / counts[case.y[rows]]
        check_machine(case, model, column, rows, signs, 1, C, 0, slip=0.03)


def check_svr(case, model):
    rows, signs = np.tile(np.arange(len(case.y)), 2), np.repeat([1, -1], len(case.y))
    margins = signs * case.y[rows] - case.setting("epsilon")
    slip = 0.005 * np.ptp(case.y)
    check_machine(case, model, 0, rows, signs, margins, case.setting("C"), 0, slip)


def check_one_class(case, model):
    total = case.setting("nu") * len(case.X)
    slip = 0.005 * total * float(np.ptp(case.K, axis=1).max() or np.abs(case.K).max())
    check_machine(case, model, 0, np.arange(len(case.X)), 1, 0, 1, total, slip)
    assert (model.predict(case.X) == -1).sum() <= total


def is_answered(case):
    """False if it is refused. It fails if it is wrong."""
    try:
        model = kv.fit(case.X, case.y, case.kernel, case.method)
        model.predict(case.P)
    except kv.InputError as refusal:
        assert any(words in str(refusal) for words in ("precision", "gave up", "overflow"))
        return False
    globals()[f"check_{as_method(case.method).name}"](case, model)
    return True


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kernel", [*KERNELS, *COMPOSITES])
def test_right_or_refused(kernel, method):
    answered = [is_answered(draw_case(seed, kernel, method)) for seed in SEEDS]
    assert any(answered)


def test_features_far_smaller_than_the_penalty_are_not_lost():
    case = draw_case(277, "poly", "one_class")
    assert np.abs(case.X).max() < 1e-8
    assert is_answered(case)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("table", ["iris", "wine", "breast_cancer"])
def test_the_defaults_are_right_on_an_ordinary_table(table, kernel, method):
    """On some of its rows, scaled as the window scales them."""
    data, y = getattr(datasets, f"load_{table}")(return_X_y=True)
    rows = np.linspace(0, len(y) - 1, 15).astype(int)
    X, y = Scaling.choose("xy", data[:, :2], "auto").apply("xy", data[rows, :2]), y[rows]
    if METHODS[method].task == "regression":
        X, y = X[:, :1], X[:, 1]
    defaults = {name: getattr(KERNELS[kernel](), name) for name in KERNELS[kernel].specs()}
    axes = [np.linspace(values.min(), values.max(), 4) + 0.013 for values in X.T]
    assert is_answered(Case(kernel, method, exact.kernel(kernel, **defaults), X, y, axes))


@pytest.mark.parametrize("method", [name for name, kind in METHODS.items() if kind.has_closed_form])
@pytest.mark.parametrize("kernel", KERNELS)
def test_leave_one_out_is_right_or_refused(kernel, method):
    answered = [is_left_out_rightly(draw_case(seed, kernel, method)) for seed in SEEDS[:3]]
    assert any(answered)


def is_left_out_rightly(case):
    method = as_method(case.method)
    try:
        found = Validator(as_kernel(case.kernel), case.X, case.y).predictions(method)
    except kv.InputError:
        return False
    lam = method.noise**2 if method.name == "gp" else getattr(method, "lam", None)
    for n, label in enumerate(case.y):
        others = np.arange(len(case.y)) != n
        K, across, y = case.K[others][:, others], case.K[n, others][None], case.y[others]
        if method.task == "regression":
            expected = float(exact.ridge(K, across, y[:, None], lam)[0, 0])
            assert_close(found[n], expected, 10 * np.abs(case.y).max())
            continue
        if lam is None:
            scores = exact.centroid(K, across, y)[0]
        else:
            scores = exact.ridge(K, across, exact.one_against_rest(y), lam)[0]
        lead = scores[label] - np.delete(scores, label).max()
        if abs(lead) > mpmath.mpf(2) ** -600 * np.abs(scores).max():
            assert (found[n] == label) == (lead > 0)
    return True

"""Every method and kernel against 700-bit arithmetic. Each answer is right, or it is refused."""

from dataclasses import dataclass
from functools import cached_property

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
from tests.maths import definitions, exact
from tests.maths.definitions import assert_close
from tests.refusals import has_no_meaning, with_room_for_overlap

REASONS = (
    "precision",
    "gave up",
    "overflow",
    "inner product",
    "negative",
    "must be below",
    "apart",
    "cannot be separated",
)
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

    @cached_property
    def own(self):
        return np.array([self.k(x, x) for x in exact.numbers(self.P)])

    def setting(self, name):
        return getattr(as_method(self.method), name)


def slider_values(kind, random):
    """Each at an end, at its default, or anywhere."""
    values = {}
    for name, spec in kind.specs().items():
        if spec.is_step:
            continue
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


def is_answered(case):
    """False if it is refused. It fails if it is wrong."""
    try:
        model = kv.fit(case.X, case.y, case.kernel, case.method)
        model.predict(case.P)
    except kv.InputError as refusal:
        assert any(words in str(refusal) for words in REASONS)
        return False
    getattr(definitions, f"check_{as_method(case.method).name}")(case, model)
    return True


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kernel", [*KERNELS, *COMPOSITES])
def test_right_or_refused(kernel, method):
    answered = [is_answered(draw_case(seed, kernel, method)) for seed in SEEDS]
    assert any(answered) or has_no_meaning(kernel, method)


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
    setting = with_room_for_overlap(method, y)
    case = Case(kernel, setting, exact.kernel(kernel, **defaults), X, y, axes)
    assert is_answered(case) or has_no_meaning(kernel, method)


@pytest.mark.parametrize("method", [name for name, kind in METHODS.items() if kind.has_closed_form])
@pytest.mark.parametrize("kernel", KERNELS)
def test_leave_one_out_is_right_or_refused(kernel, method):
    answered = [is_left_out_rightly(draw_case(seed, kernel, method)) for seed in SEEDS[:3]]
    assert any(answered) or has_no_meaning(kernel, method)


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
            if method.is_smoother:
                expected = float(across[0] @ y / across.sum())
            else:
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

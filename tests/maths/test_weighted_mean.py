"""`nadaraya_watson`."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax

import kernelviz as kv
from kernelviz.maths.attribution import mean_contributions
from kernelviz.maths.kernels import as_kernel
from kernelviz.maths.methods import as_method
from kernelviz.maths.validation import Validator

METHOD = "nadaraya_watson"
EPANECHNIKOV = "max(0, 1 - norm(x-y)^2)"


def sample(count, columns):
    X = np.random.default_rng(0).uniform(-3, 3, (count, columns))
    return X, 400 + np.sin(2 * X[:, 0])


@pytest.mark.parametrize(("count", "columns"), [(20, 1), (1500, 1), (900, 2), (50, 40)])
@pytest.mark.parametrize("gamma", [0.01, 2, 100])
def test_the_definition_also_where_every_kernel_value_underflows(count, columns, gamma):
    X, t = sample(count, columns)
    P = np.random.default_rng(1).uniform(-9, 9, (400, columns))
    weights = softmax(-gamma * cdist(P, X, "sqeuclidean"), axis=1)
    model = kv.fit(X, t, f"rbf(gamma={gamma})", METHOD)
    np.testing.assert_allclose(model.weights_at(P), weights, atol=1e-9)
    np.testing.assert_allclose(model.predict(P), weights @ t, atol=1e-8, rtol=0)


def test_far_away_it_is_the_mean_of_the_nearest_targets():
    model = kv.fit([0, 1, 1], [7, 2, 4], "matern", METHOD)
    assert kv.fit([0, 1, 1], [7, 2, 4], "rbf", METHOD).predict([-1e6, 1e6]).tolist() == [7, 3]
    weights = np.array([np.exp(-np.sqrt(3)), 1, 1])
    assert model.predict([1e9]) == pytest.approx(weights @ [7, 2, 4] / weights.sum())


def test_a_constant_target_and_a_lone_point():
    assert kv.fit([0, 1], [400, 400], "rbf", METHOD).predict([0.3, 99]).tolist() == [400, 400]
    assert kv.fit([5], [2], "rbf", METHOD).predict([-70]) == [2]


@pytest.mark.parametrize("kernel", ["linear", "cosine", "sigmoid", "poly(3)", "cos(norm(x-y))"])
def test_a_kernel_with_negative_values_is_refused(kernel):
    with pytest.raises(kv.InputError, match="takes negative values"):
        kv.fit([1, 2, 3], [1, 2, 3], kernel, METHOD)


def test_a_kernel_of_finite_reach_has_no_mean_beyond_it():
    x, t = np.array([[0], [0.5], [5]]), np.array([1.0, 8, 3])
    found = kv.fit(x, t, EPANECHNIKOV, METHOD).predict([0, 3, 5.5])
    assert found == pytest.approx([(1 + 0.75 * 8) / 1.75, np.nan, 3], nan_ok=True)
    with pytest.raises(kv.InputError, match="no other within reach"):
        Validator(as_kernel(EPANECHNIKOV), x, t).error(as_method(METHOD))
    with pytest.raises(kv.InputError, match="no point any weight"):
        kv.fit([0, 1], [1, 2], "poly(2, c=0)", METHOD)


def test_the_columns_parts_are_the_integrated_gradients():
    X, t = sample(60, 4)
    model = kv.fit(X, t, "rbf(gamma=0.3)", METHOD)
    path = X[0] + np.outer((np.arange(500) + 0.5) / 500, X[1] - X[0])
    slopes = [
        (model.predict(path + h) - model.predict(path - h)).mean() / 2e-4 for h in 1e-4 * np.eye(4)
    ]
    assert mean_contributions(model, X[0], X[1]) == pytest.approx((X[1] - X[0]) * slopes, abs=1e-4)

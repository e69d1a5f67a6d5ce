"""Single precision must never decide a close call."""

import numpy as np
import pytest

import kernelviz as kv
from kernelviz.maths.numerics.grid.screening import screened
from kernelviz.maths.subspace import Subspace

KERNELS = ["exponential(2)", "matern(1.5)", "matern(2.5)", "3*matern + 0.1*exponential + 1"]
VIEW = np.array([-3.0, 3.0])


def beside_the_boundary(decision, random):
    """Places from 1e-3 to 1e-9 away from a change of class, found by halving."""
    a, b = random.uniform(*VIEW, (2, 400, 2))
    differ = decision(a).winner != decision(b).winner
    a, b = a[differ], b[differ]
    found = []
    for _ in range(32):
        middle = (a + b) / 2
        is_like_a = (decision(middle).winner == decision(a).winner)[:, None]
        a, b = np.where(is_like_a, middle, a), np.where(is_like_a, b, middle)
        found.append(middle)
    return np.vstack(found[10:])


@pytest.mark.parametrize("columns", [2, 5])
@pytest.mark.parametrize("method", ["centroid", "ridge(lam=0.01)", "svm"])
@pytest.mark.parametrize("kernel", KERNELS)
def test_the_class_is_exact_a_hair_from_the_boundary(kernel, method, columns):
    random = np.random.default_rng([len(kernel), len(method), columns])
    y = np.arange(60) % 3
    X = random.normal(0, 0.7, (60, columns)) + np.eye(3, columns)[y]
    plane = Subspace(np.zeros(columns), np.eye(2, columns))
    decision = kv.fit(X, y, kernel, method).on_subspace(plane).decision
    quick = screened(decision, VIEW, VIEW)
    P = beside_the_boundary(decision, random)
    assert quick is not decision and len(P) > 1000
    assert (quick(P).labels == decision(P).labels).all()


@pytest.mark.parametrize("kernel", KERNELS)
def test_steepness_bounds_the_slope_of_log_k(kernel):
    k = kv.fit([0, 1], [0, 1], kernel).kernel
    r = np.linspace(0, 30, 3001)
    values = k.gram(r[:, None], np.zeros((1, 1)))[:, 0]
    assert k.at_distance(r).plain() == pytest.approx(values, rel=1e-13)
    assert np.abs(np.diff(np.log(values)) / np.diff(r)).max() <= k.steepness * (1 + 1e-9)

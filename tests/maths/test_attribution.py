"""Integrated gradients, and the kernels' short cuts for many columns."""

import numpy as np
import pytest

from kernelviz.errors import InputError
from kernelviz.maths.attribution import contributions
from kernelviz.maths.kernels import KERNELS, as_kernel
from kernelviz.maths.numerics.expansion import Expansion

TEXTS = [
    *KERNELS,
    "rbf(gamma=0.2) + 0.5*periodic(period=3, length=2)",
    "periodic(period=3, length=2)*poly",
    "exp(-norm(x-y)^2/5) * (1 + dot(x,y))",
    "x1*y1 + cos(x3-y3)*x2*y2",
]


def random_score(kernel, columns, count=20):
    random = np.random.default_rng(1)
    centres = random.normal(size=(count, columns))
    score = Expansion.of(kernel, centres, random.normal(size=count), 0.3)
    return score, *random.normal(size=(2, columns))


@pytest.mark.parametrize("columns", [2, 5])
@pytest.mark.parametrize("text", TEXTS)
def test_each_part_is_that_of_many_small_steps_one_column_at_a_time(text, columns):
    text = text if columns > 2 else text.replace("3-y3", "1-y1")
    score, reference, x = random_score(as_kernel(text), columns)
    steps = 4000
    middles = reference + np.outer((np.arange(steps) + 0.5) / steps, x - reference)
    halves = np.diag(x - reference) / steps / 2
    expected = [(score(middles + half) - score(middles - half)).sum() for half in halves]
    assert contributions(score, reference, x) == pytest.approx(expected, rel=1e-3, abs=1e-4)


@pytest.mark.parametrize("name", KERNELS)
def test_the_parts_add_up_in_a_thousand_columns(name):
    score, reference, x = random_score(KERNELS[name].suited(1000), 1000)
    before, after = score(np.array([reference, x]))[0]
    assert contributions(score, reference, x).sum() == pytest.approx(after - before, rel=1e-3)


def test_what_would_take_minutes_is_refused():
    with pytest.raises(InputError, match="too long"):
        contributions(*random_score(as_kernel("exp(-sum(abs(x-y)))"), 1000))
    with pytest.raises(InputError, match="too many to list"):
        as_kernel("linear + poly(degree=5)").features(np.ones((1, 1000)))


def test_the_short_cuts_for_many_columns_give_the_formulas_values():
    X = np.random.default_rng(2).normal(size=(9, 40))
    D = X[:, None] - X
    periodic = np.exp(-2 * (np.sin(np.pi * D / 1.7) ** 2).sum(axis=2) / 4**2)
    assert as_kernel("periodic(period=1.7, length=4)").gram(X) == pytest.approx(periodic)
    typed = np.exp(-np.linalg.norm(D, axis=2)) * X.dot(X.T)
    assert as_kernel("exp(-norm(x-y)) * dot(x,y)").gram(X) == pytest.approx(typed)

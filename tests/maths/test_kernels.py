import pickle

import numpy as np
import pytest
from sklearn.gaussian_process import kernels as gp
from sklearn.metrics import pairwise

import kernelviz as kv
from kernelviz.maths.kernels import KERNELS, as_kernel
from kernelviz.maths.syntax import TextError

X = np.random.RandomState(42).randn(20, 2)


def drawn(kind, random):
    return kind(**{name: spec.at(random.uniform(0.2, 0.8)) for name, spec in kind.specs().items()})


@pytest.mark.parametrize(
    ("kernel", "entry", "trace", "total", "rank"),
    [
        ("linear", 0.111135405, 37.318035921, 39.688955277, 2),
        ("poly(degree=2, c=1)", 1.234621888, 196.143452515, 1195.478489320, 6),
        ("rbf(gamma=0.5)", 0.248740332, 20, 144.042444765, 20),
    ],
)
def test_the_three_gram_matrices(kernel, entry, trace, total, rank):
    K = kv.gram(kernel, X)
    assert (K[0, 1], K.trace(), K.sum()) == pytest.approx((entry, trace, total), abs=1e-9)
    assert np.linalg.matrix_rank(K) == rank


@pytest.mark.parametrize(
    ("text", "peer"),
    [
        ("rbf(gamma=2)", lambda X: pairwise.rbf_kernel(X, gamma=2)),
        ("rbf(gamma=1/2)", gp.RBF(1)),
        ("rbf(length=0.7)", gp.RBF(0.7)),
        ("rbf(length=2)^2 - 1", lambda X: gp.RBF(2)(X) ** 2 - 1),
        ("exponential(gamma=2)", gp.Matern(0.5, nu=0.5)),
        ("matern(nu=0.5, length=2)", gp.Matern(2, nu=0.5)),
        ("matern(nu=1.5, length=2)", gp.Matern(2, nu=1.5)),
        ("matern(nu=2.5, length=2)", gp.Matern(2, nu=2.5)),
        ("rational_quadratic(alpha=3, length=2)", gp.RationalQuadratic(2, 3)),
        ("cosine", pairwise.cosine_similarity),
        ("sigmoid(gamma=2, c=-1)", lambda X: pairwise.sigmoid_kernel(X, gamma=2, coef0=-1)),
        (
            "periodic(period=3, length=2)",
            lambda X: gp.ExpSineSquared(2, 3)(X[:, :1]) * gp.ExpSineSquared(2, 3)(X[:, 1:]),
        ),
        ("rbf(gamma=2) + 0.1*linear", gp.RBF(0.5) + 0.1 * gp.DotProduct(0)),
        ("exp(-norm(x-y)^2) * (1 + dot(x,y))", gp.RBF(0.5**0.5) * gp.DotProduct(1)),
        ("rbf^2 - linear", lambda X: pairwise.rbf_kernel(X, gamma=1) - X @ X.T),
        ("exp(-sum(abs(x-y)))", lambda X: pairwise.laplacian_kernel(X, gamma=1)),
        ("2^-norm(x−y)", lambda X: 2 ** -pairwise.euclidean_distances(X)),
        ("x1*y2 + min(x1, y1)", lambda X: np.outer(*X.T) + np.minimum.outer(X[:, 0], X[:, 0])),
    ],
)
def test_values_match_an_independent_library(text, peer):
    np.testing.assert_allclose(kv.gram(text, X), peer(X), atol=1e-7)
    kernel = as_kernel(text)
    assert as_kernel(str(kernel)) == kernel == pickle.loads(pickle.dumps(kernel))


@pytest.mark.parametrize("kind", KERNELS.values())
@pytest.mark.parametrize("seed", range(4))
def test_properties_of_every_kernel(kind, seed):
    random = np.random.default_rng(seed)
    kernel, points = drawn(kind, random), random.normal(size=(25, seed + 1))
    K = kernel.gram(points)
    size = np.abs(K).max()
    np.testing.assert_allclose(K, K.T, atol=1e-13 * size)
    np.testing.assert_allclose(kernel.diag(points), K.diagonal(), rtol=1e-12)
    assert as_kernel(str(kernel)) == kernel
    if kernel.is_mercer:
        assert np.linalg.eigvalsh(K)[0] > -1e-12 * size


@pytest.mark.parametrize(
    "text", ["linear", "poly(3, 2)", "poly(2, 0)", "cosine", "linear + 2*linear*poly", "2 + linear"]
)
def test_explicit_features_give_the_gram_matrix(text):
    Phi = np.column_stack(list(as_kernel(text).features(X).values()))
    np.testing.assert_allclose(Phi @ Phi.T, kv.gram(text, X), atol=1e-10)


def test_points_far_from_the_origin_lose_nothing():
    assert kv.gram("rbf(gamma=1)", [[1e9, 0]], [[1e9 + 1, 0]])[0, 0] == pytest.approx(1 / np.e)


def test_a_callable_is_a_kernel():
    np.testing.assert_allclose(kv.gram(lambda x, y: (x @ y + 1) ** 2, X), kv.gram("poly", X))


def test_on_a_line_x_and_y_are_numbers():
    np.testing.assert_allclose(kv.gram("min(x, y)", [1, 2]), [[1, 1], [1, 2]])
    assert np.linalg.eigvalsh(kv.gram("tanh(x*y)", [1, 2, 3]))[0] == pytest.approx(-0.139, abs=5e-4)
    with pytest.raises(kv.InputError, match="is a vector here"):
        kv.gram("min(x, y)", X)


@pytest.mark.parametrize(
    ("text", "says", "marked"),
    [
        ("rfb(gamma=1)", "did you mean rbf", "rfb"),
        ("rbf(sigma=1)", "rbf takes gamma", "rbf(sigma=1)"),
        ("rbf(1, length=2)", "gamma or length", "rbf(1, length=2)"),
        ("rbf(length=0)", "length must be from", "rbf(length=0)"),
        ("rbf(gamma=-1)", "gamma must be from", "rbf(gamma=-1)"),
        ("poly(degree=2.5)", "degree must be one of", "poly(degree=2.5)"),
        ("x1^2 + dot(x)", "takes 2 arguments", "dot(x)"),
        ("2x", "Write *", "2"),
        ("dot(x,y", "brackets", "("),
        ("gaussian", "did you mean rbf", "gaussian"),
        ("x@y", "dot(x, y)", "@"),
        ("x[0]", "x1, x2", "["),
        ("9^9^9^9", "too large", "9^9"),
        ("dot(x,y)^99999", "too large", "99999"),
        ("1/0 + linear", "undefined", "1/0"),
        ("__import__('os')", "Unknown name", "__import__"),
        ("x.real", "no meaning", "."),
        ("-" * 40 + "x1", "nested", "-" * 9 + "x1"),
        ("x1+" * 200 + "1", "at most 500", "x1+" * 200 + "1"),
    ],
)
def test_a_mistake_is_named_and_located(text, says, marked):
    with pytest.raises(TextError) as caught:
        as_kernel(text)
    assert says in str(caught.value)
    assert text[caught.value.start : caught.value.end] == marked


def test_random_text_is_a_kernel_or_a_clear_error():
    random = np.random.default_rng(0)
    pieces = [*"xy()+-*/^,= 019.e", "x1", "y2", "rbf", "gamma", "dot(x,y)", "norm(", "exp(", "min("]
    accepted = 0
    for _ in range(4000):
        text = "".join(random.choice(pieces, random.integers(1, 7)))
        try:
            kernel = as_kernel(text)
            K = kernel.gram(X[:3])
        except kv.InputError:
            continue
        accepted += 1
        np.testing.assert_allclose(kv.gram(str(kernel), X[:3]), K)
        assert kernel.latex()
    assert accepted > 100


@pytest.mark.parametrize("offset", [0, 3, 1e9])
def test_distances_in_many_columns_keep_their_digits(offset):
    random = np.random.default_rng(0)
    points = offset + random.normal(size=(60, 40))
    points[1] = points[0] + 1e-6 * random.normal(size=40)
    expected = np.linalg.norm(points[:, None] - points, axis=2)
    found = -np.log(kv.gram("exponential(gamma=1)", points))
    np.testing.assert_allclose(found, expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("rbf(gamma=1/13)", "rbf(gamma=1/13)"),
        ("rbf(gamma=1/4)", "rbf(gamma=0.25)"),
        ("rbf(gamma=0.0769231)", "rbf(gamma=0.0769231)"),
        ("0.3333333333333333*rbf(gamma=1/3)", "0.3333333333333333*rbf(gamma=1/3)"),
    ],
)
def test_the_short_text_is_the_same_kernel(text, short):
    assert as_kernel(text).short_text == short
    assert as_kernel(short) == as_kernel(text)

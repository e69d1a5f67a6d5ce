import numpy as np
import pytest

from kernelviz.maths.fourier import FourierFeatures, has_fourier_features
from kernelviz.maths.kernels import as_kernel
from kernelviz.maths.subspace import Subspace

X = np.random.default_rng(1).normal(size=(12, 3))


@pytest.mark.parametrize(
    "text",
    [
        "rbf(gamma=0.3)",
        "rbf(length=(1, 4, 2))",
        "exponential(gamma=0.4)",
        "matern(nu=1.5, length=2)",
        "matern(nu=2.5, length=3)",
        "rational_quadratic(alpha=0.4, length=1.5)",
        "3*rbf(length=2)*matern(length=3) + 0.5*rbf(gamma=2) + 1",
    ],
)
def test_on_average_the_features_give_the_kernel(text):
    kernel = as_kernel(text)
    assert has_fourier_features(kernel)
    draws = [FourierFeatures.drawn(kernel, 3, seed) for seed in range(40)]
    Phi = np.hstack([draw.amplitude * draw.waves(X) for draw in draws])
    K = kernel.gram(X)
    np.testing.assert_allclose(Phi @ Phi.T / len(draws), K, atol=0.015 * K.max())


@pytest.mark.parametrize("text", ["linear", "2", "rbf + linear", "periodic", "exp(-norm(x-y))"])
def test_other_kernels_have_none(text):
    assert not has_fourier_features(as_kernel(text))


def test_a_slider_only_stretches_the_same_waves():
    wide, narrow = (FourierFeatures.drawn(as_kernel(f"rbf(length={n})"), 3) for n in (2, 1))
    np.testing.assert_allclose(2 * wide.frequencies, narrow.frequencies)
    np.testing.assert_array_equal(wide.first(8).waves(X), wide.first(64).waves(X)[:, :8])


@pytest.mark.parametrize("ys", [[0.0], [-1.0, 0.5]])
def test_a_grid_is_the_same_as_its_places(ys):
    features = FourierFeatures.drawn(as_kernel("rbf"), 3).first(16)
    plane = Subspace(X[0], X[1 : 1 + len(ys)])
    xs, w = np.array([-2.0, -0.5, 1.0]), X[:, 0]
    places = np.array([[X[0] + x * X[1] + y * X[2] for x in xs] for y in ys])
    expected = features.waves(places)[..., :12] @ w
    np.testing.assert_allclose(features.on_grid(plane, xs, np.array(ys)).summed(w), expected)

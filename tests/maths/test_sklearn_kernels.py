import pickle

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

import kernelviz as kv
from kernelviz.files.scene_file import has_text_form
from kernelviz.maths.kernels import as_kernel
from kernelviz.maths.kernels.from_sklearn import split_noise
from kernelviz.maths.noise import with_noise_in_method

X, Y = np.random.default_rng(0).normal(size=(2, 15, 3))


class Doubled(sk.RBF):
    def __call__(self, X, Y=None):
        return 2 * super().__call__(X, Y)


@pytest.mark.parametrize(
    ("theirs", "text"),
    [
        (sk.RBF(0.7), "rbf(length=0.7)"),
        (sk.RBF([0.7]), "rbf(length=0.7)"),
        (sk.RBF([1, 2, 0.5]), "rbf(length=(1, 2, 0.5))"),
        (sk.Matern([1, 2, 3], nu=2.5), "matern(nu=2.5, length=(1, 2, 3))"),
        (sk.Matern(2, nu=np.inf), "rbf(length=2)"),
        (sk.RationalQuadratic(2, 3), "rational_quadratic(alpha=3, length=2)"),
        (sk.DotProduct(0), "linear"),
        (sk.DotProduct(2), "poly(degree=1, c=4)"),
        (sk.DotProduct(2) ** 3, "poly(degree=3, c=4)"),
        (4 * (sk.RBF(2) + 0.5) * sk.DotProduct(0), "4*(rbf(length=2) + 0.5)*linear"),
        ((sk.RBF(2) + 1) ** 0.5, "(rbf(length=2) + 1)^0.5"),
        (sk.ExpSineSquared(2, 3), "exp(-2*sin(pi*norm(x-y) / p)^2 / ell^2) where p=3, ell=2"),
        (sk.ExpSineSquared(2, 3) * sk.RBF(4) + sk.ExpSineSquared(1, 5), None),
    ],
)
def test_it_becomes_our_own_kernel_with_the_same_values(theirs, text):
    ours = as_kernel(theirs)
    np.testing.assert_allclose(ours.gram(X), theirs(X), rtol=1e-12)
    np.testing.assert_allclose(ours.gram(X, Y), theirs(X, Y), rtol=1e-12)
    assert as_kernel(text or str(ours)) == ours


@pytest.mark.parametrize(
    "theirs",
    [sk.Matern(2, nu=0.7), 2 * sk.PairwiseKernel(metric="laplacian"), Doubled(), sk.RBF(1e-13)],
)
def test_one_with_no_equal_is_computed_by_scikit_learn_and_is_not_saved(theirs):
    ours = as_kernel(theirs)
    K = theirs(X, Y)
    theirs.theta = theirs.theta + 1
    np.testing.assert_array_equal(ours.gram(X, Y), K)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(ours)).gram(X, Y), K)
    assert not has_text_form(ours)
    assert ours in {ours}


def test_in_one_column_exp_sine_squared_is_periodic():
    theirs = sk.ExpSineSquared(2, 3)
    ours = as_kernel(theirs, columns=1)
    assert str(ours) == "periodic(period=3, length=2)"
    np.testing.assert_allclose(ours.gram(X[:, :1]), theirs(X[:, :1]), rtol=1e-12)


def test_a_hundred_fitted_lengths_have_a_text_form():
    random = np.random.default_rng(0)
    theirs = 2.5 * sk.Matern(random.uniform(5, 20, 100))
    points = random.normal(size=(5, 100))
    np.testing.assert_allclose(kv.gram(str(as_kernel(theirs)), points), theirs(points), rtol=1e-12)


def test_a_white_kernel_is_the_noise_of_a_process():
    theirs = sk.WhiteKernel(0.05) + 2 * sk.RBF([1, 2, 3]) + sk.WhiteKernel(0.04)
    t = np.sin(X[:, 0])
    peer = GaussianProcessRegressor(theirs, alpha=0, optimizer=None).fit(X, t)
    signal, method = with_noise_in_method(theirs, "gp")
    assert with_noise_in_method(theirs, "gp(noise=0.4)") == (signal, "gp(noise=0.5)")
    assert with_noise_in_method(theirs, "svr") == (theirs, "svr")
    model = kv.fit(X, t, signal, method)
    np.testing.assert_allclose(model.predict(Y), peer.predict(Y), atol=1e-9)
    assert model.log_marginal_likelihood == pytest.approx(peer.log_marginal_likelihood_value_)
    with pytest.raises(kv.InputError, match=r"gp\(noise=0.3\)"):
        as_kernel(theirs)
    with pytest.raises(kv.InputError, match="WhiteKernel is noise"):
        as_kernel(split_noise(sk.RBF() * (1 + sk.WhiteKernel()))[0])


def test_a_fitted_process_goes_through_every_door():
    x = X[:, :1]
    t = np.sin(2 * x[:, 0]) + 0.1 * X[:, 1]
    theirs = 2 * sk.ExpSineSquared(1.5, 3) + sk.WhiteKernel(0.04)
    peer = GaussianProcessRegressor(theirs, alpha=0, optimizer=None).fit(x, t)
    np.testing.assert_allclose(kv.gram(theirs, x), theirs(x), rtol=1e-12)
    np.testing.assert_allclose(kv.gram(theirs, x, x), theirs(x, x), rtol=1e-12)
    scene = kv.load(x, t, kernel=theirs, scale="none")
    assert scene.kernel == "2*periodic(period=3, length=1.5)"
    for model in (scene, kv.fit(x, t, theirs, "gp")):
        np.testing.assert_allclose(model.predict(Y[:, :1]), peer.predict(Y[:, :1]), atol=1e-9)

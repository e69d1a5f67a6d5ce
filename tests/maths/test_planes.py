"""A model of many columns on a plane: the answers of `predict`, on planes that mislead little."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import kernelviz as kv
from kernelviz.maths.kernels import KERNELS, as_kernel
from kernelviz.maths.kernels.base import Symmetry
from kernelviz.maths.planes import faithful_plane, plane_through, principal_plane
from tests.data import mesh, public

OTHERS = [
    "2*rbf(0.3)",
    "rbf + 0.1*linear",
    "rbf(40)",
    "poly(8)",
    "exp(-norm(x-y)^2/4) * (1 + dot(x,y))",
    "exp(-sum(abs(x-y))/3)",
]
TRACED = {"exponential", "matern", "cosine", "sigmoid", "periodic", *OTHERS[-2:]}


@pytest.mark.parametrize("method", ["centroid", "ridge", "svm", "one_class"])
@pytest.mark.parametrize("kernel", [*KERNELS, *OTHERS])
@pytest.mark.parametrize("seed", range(3))
def test_a_plane_shows_what_predict_says(seed, kernel, method):
    random = np.random.default_rng([seed, *kernel.encode(), *method.encode()])
    columns = (2, 3, 12)[seed]
    y = np.arange(45) % random.choice([2, 3])
    X = (random.normal(size=(45, columns)) + random.normal(size=(3, columns))[y]) / columns**0.4
    u, v = np.linalg.qr(random.normal(size=(columns, 2)))[0].T
    if random.random() < 0.3:  # any two vectors will do
        u, v = 2 * u, 0.7 * v + 0.3 * u
    origin = X[0] + 0.1 * random.normal(size=columns)
    xs, ys = np.linspace(-3, 3, 190), np.linspace(-2, 2.5, 140)
    model = kv.fit(X, y, kernel, method)
    shown = model.regions(xs, ys, plane=(origin, u, v)).ravel()
    wrong = shown != model.decide(origin + mesh(xs, ys) @ [u, v]).labels
    assert wrong.sum() <= (len(wrong) / 10_000 if kernel in TRACED else 0)


def test_a_plane_so_far_from_every_point_that_all_kernel_values_underflow():
    X = np.array([[-1, 0, 40], [1, 0.5, 40.01]])
    xs = ys = np.linspace(-3, 3, 200)
    shown = kv.fit(X, [0, 1], "rbf(1)").regions(xs, ys, plane=([0, 0, 0], [1, 0, 0], [0, 1, 0]))
    places = np.pad(mesh(xs, ys), ((0, 0), (0, 1)))
    assert (shown.ravel() == ((places[:, None] - X) ** 2).sum(axis=2).argmin(axis=1)).all()


@pytest.mark.parametrize("text", [*KERNELS, *OTHERS, "norm(x)*norm(y)", "x1*y1", "dot(x*x, y)"])
def test_a_kernel_has_the_symmetry_that_it_claims(text):
    random = np.random.default_rng(0)
    kernel, X = as_kernel(text), random.normal(size=(8, 4)) / 3
    turn = np.linalg.qr(random.normal(size=(4, 4)))[0]
    ignores_turn = np.allclose(kernel.gram(X @ turn), kernel.gram(X), atol=0)
    ignores_both = np.allclose(kernel.gram(X @ turn + 1), kernel.gram(X), atol=0)
    assert kernel.symmetry == Symmetry(ignores_turn + ignores_both)


def test_a_bad_plane_is_named():
    model = kv.fit(np.eye(3), [0, 1, 1])
    with pytest.raises(kv.InputError, match="more and a plane"):
        model.regions([0], [0])
    with pytest.raises(kv.InputError, match="each of 3 numbers"):
        model.regions([0], [0], plane=np.eye(3, 2))


def table(name):
    if name == "heart_scale":
        X, y = datasets.load_svmlight_file(public(name))
        return X.toarray(), y
    if name == "winequality-red.csv":
        rows = np.loadtxt(public(name), delimiter=";", skiprows=1)
        return rows[:, :-1], rows[:, -1]
    return getattr(datasets, f"load_{name}")(return_X_y=True)


@pytest.mark.parametrize(
    "name", ["iris", "wine", "breast_cancer", "heart_scale", "winequality-red.csv"]
)
def test_the_faithful_plane_misplaces_a_third_as_many_as_the_principal_one(name):
    X, y = table(name)
    X = scale(X)
    peer, pca = SVC(break_ties=True).fit(X, y), PCA(2).fit(X)
    model = kv.fit(X, y, f"rbf(gamma=1/{X.shape[1]})", "svm")
    assert (model.predict(X) == peer.predict(X)).all()
    plane = faithful_plane(model, X)
    ours = peer.predict(plane.places(plane.shadows(X))) != peer.predict(X)
    principal = peer.predict(pca.inverse_transform(pca.transform(X))) != peer.predict(X)
    assert ours.sum() <= principal.sum() / 3
    assert plane.is_orthonormal


def test_the_principal_plane_and_the_plane_through_three_points():
    X = scale(table("wine")[0])
    shadows = principal_plane(X).shadows(X)
    assert np.abs(shadows) == pytest.approx(np.abs(PCA(2).fit_transform(X)))
    assert plane_through(X[:3]).distances(X[:4]).round(9).astype(bool).tolist() == [0, 0, 0, 1]
    with pytest.raises(kv.InputError, match="one line"):
        plane_through(np.array([X[0], X[1], (X[0] + X[1]) / 2]))


@pytest.mark.parametrize(("kernel", "C"), [("rbf", 1), ("linear", 1e4)])
def test_balanced_classes_match_scikit_learn(kernel, C):
    X, y = datasets.make_classification(
        200, 5, n_informative=3, n_classes=3, weights=[0.8, 0.15], class_sep=0.7, random_state=0
    )
    peer = SVC(C=min(C, 100), kernel=kernel, gamma=0.5, class_weight="balanced", break_ties=True)
    expected = peer.fit(X, y).predict(X)
    model = kv.fit(X * 100 if C > 100 else X, y, kernel, f"svm(C={min(C, 100)}, balanced=1)")
    assert np.mean(model.predict(model.points) == expected) > (0.98 if C > 100 else 0.999)
    assert np.mean(kv.fit(X, y, kernel, "svm").predict(X) == expected) < 0.95

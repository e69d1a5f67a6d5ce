"""Every fast route against the plain formula, and the cases that other tools get wrong."""

import mpmath
import numpy as np
import pytest

import kernelviz as kv
from kernelviz.maths.kernels import KERNELS
from tests.data import mesh, two_blobs

AXIS = np.linspace(-4, 4, 240)
SMOOTH = ["rbf", "linear", "poly", "periodic", "rational_quadratic"]


def random_scene(random, most=60):
    classes, count = random.integers(2, 6), random.integers(6, most)
    y = np.arange(count) % classes if random.random() < 0.5 else random.integers(0, classes, count)
    y[:2] = 0, 1
    X = random.normal(size=(count, 2)) + random.normal(size=(classes, 2))[y]
    centre, half = random.normal(size=2), 10 ** random.uniform(-0.5, 1.2)
    xs = np.linspace(centre[0] - half, centre[0] + half, random.integers(200, 330))
    return X, y, xs, np.linspace(centre[1] - half, centre[1] + half, random.integers(150, 250))


@pytest.mark.parametrize("method", ["centroid", "ridge(lam=0.1)", "svm(C=5)"])
@pytest.mark.parametrize("name", [*KERNELS, "rbf + 0.1*linear", "exp(-norm(x-y)^2)*(1+dot(x,y))"])
@pytest.mark.parametrize("seed", range(3))
def test_the_grid_equals_the_formula_at_every_pixel(seed, name, method):
    random = np.random.default_rng([seed, len(name), len(method)])
    kernel = name
    if kind := KERNELS.get(name):
        kernel = kind(**{n: s.at(random.uniform(0.3, 0.7)) for n, s in kind.specs().items()})
    X, y, xs, ys = random_scene(random)
    model = kv.fit(X, y, kernel, method)
    regions = model.regions(xs, ys).ravel()
    wrong = regions != model.decision(mesh(xs, ys)).labels
    assert wrong.sum() <= (0 if name in SMOOTH else len(wrong) / 10_000)


def exact_centroid(X, y, gamma, P):
    """The distance formula in as many digits as it takes."""

    def k(a, b):
        return mpmath.exp(-gamma * sum((mpmath.mpf(u) - v) ** 2 for u, v in zip(a, b, strict=True)))

    groups = [X[y == label] for label in np.unique(y)]
    mutual = [
        sum(k(a, b) for i, a in enumerate(G) for b in G[:i]) * 2 / len(G) ** 2 for G in groups
    ]
    own = [mpmath.mpf(1) / len(G) for G in groups]
    for p in P:
        near = [2 * sum(k(p, a) for a in G) / len(G) for G in groups]
        best = 0
        for c in range(1, len(groups)):
            if (own[best] - own[c]) + (mutual[best] - mutual[c]) + (near[c] - near[best]) > 0:
                best = c
        yield best


@pytest.mark.parametrize("seed", range(16))
def test_the_centroid_equals_exact_arithmetic_where_floats_underflow(seed):
    random = np.random.default_rng(seed)
    X, y, xs, ys = random_scene(random, most=12)
    gamma, offset = 10 ** random.uniform(0, 3), random.choice([0, 1e3, 1e9])
    X, xs, ys = X + offset, xs + offset, ys + offset
    regions = kv.fit(X, y, f"rbf(gamma={gamma})").regions(xs, ys).ravel()
    some = random.choice(len(regions), 250)
    with mpmath.workdps(40):
        assert list(regions[some]) == list(exact_centroid(X, y, gamma, mesh(xs, ys)[some]))


@pytest.mark.parametrize("seed", range(12))
def test_ridge_equals_the_formula_in_log_space(seed):
    random = np.random.default_rng(seed)
    X, y, xs, ys = random_scene(random)
    gamma = 10 ** random.uniform(-1, 3)
    model = kv.fit(X, y % 2, f"rbf(gamma={gamma})", "ridge")
    logs = -gamma * ((mesh(xs, ys)[:, None] - X) ** 2).sum(axis=2)
    scores = np.exp(logs - logs.max(axis=1, keepdims=True)) @ model.expansion.weights[:, 1]
    assert (model.regions(xs, ys).ravel() == (scores > 0)).all()


@pytest.mark.parametrize("method", ["centroid", "ridge"])
def test_many_points_take_the_interpolated_route_to_the_same_answer(method):
    random = np.random.default_rng(0)
    y = np.arange(2400) % 3
    X = random.normal(size=(2400, 2)) + np.array([[0, 0], [1, 1], [2, -1]])[y]
    model, K = kv.fit(X, y, "rbf(gamma=1)", method), kv.gram("rbf(gamma=1)", X)
    if method == "centroid":
        norms = [K[y == c][:, y == c].mean() for c in range(3)]
        assert model.squared_norms == pytest.approx(norms, rel=1e-11)
        scores = np.array([2 * K[:, y == c].mean(axis=1) - norms[c] for c in range(3)]).T
    else:
        scores = K @ np.linalg.solve(K + np.eye(2400), 2 * np.eye(3)[y] - 1)
    assert (model.predict(X) == scores.argmax(axis=1)).all()


@pytest.mark.parametrize("gamma", [0.001, 1, 10, 1000])
@pytest.mark.parametrize("kernel", ["rbf(gamma={})", "exp(-{}*norm(x-y)^2)", "exponential({})"])
def test_two_points_split_the_plane_along_their_bisector(kernel, gamma):
    a, b = np.array([-0.3, 0.2]), np.array([0.9, 0.71])
    regions = kv.fit([a, b], [0, 1], kernel.format(gamma)).regions(AXIS, AXIS)
    assert (regions.ravel() == ((mesh(AXIS, AXIS) - (a + b) / 2) @ (b - a) > 0)).all()


def test_the_nearer_point_wins_where_both_values_underflow():
    model = kv.fit([[0, 0], [1, 0]], ["A", "B"], "rbf(gamma=1)")
    assert list(model.predict([[100, 0], [-100, 0]])) == ["B", "A"]


@pytest.mark.parametrize("kernel", ["rbf", "linear", "exponential"])
def test_a_true_tie_is_minus_one(kernel):
    regions = kv.fit([[-1, 0], [1, 0]], [0, 1], kernel).regions(np.arange(-100, 101) / 25, AXIS)
    assert (regions == np.repeat([0, -1, 1], [100, 1, 100])).all()


def test_only_the_leaders_can_tie():
    model = kv.fit([[0, 0], [0, 0], [3, 0]], [0, 1, 2])
    assert model.regions([-1, 1, 2, 4], [0]).tolist() == [[-1, -1, 2, 2]]


def test_a_point_that_two_classes_share_cancels():
    X, y = np.array([[0, 0], [3, 0], [0, 0], [-3, 0]]), np.array([0, 0, 1, 1])
    assert kv.fit(X, y, "rbf(gamma=50)").regions([-0.1, 0.1], [0]).tolist() == [[1, 0]]


@pytest.mark.parametrize("method", ["centroid", "ridge", "svm"])
def test_moving_everything_moves_nothing(method):
    X, y = two_blobs()
    X, axis = np.round(X * 64) / 64, np.arange(-128, 128) / 32
    here = kv.fit(X, y, method=method).regions(axis, axis)
    assert (kv.fit(X + 1e9, y, method=method).regions(axis + 1e9, axis + 1e9) == here).all()


@pytest.mark.parametrize("labels", [(99, 100), (-1, 1), ("cat", "dog")])
def test_labels_do_not_change_the_picture(labels):
    X, y = two_blobs()
    model = kv.fit(X, np.array(labels)[y])
    assert tuple(model.classes) == labels
    assert (model.regions(AXIS, AXIS) == kv.fit(X, y).regions(AXIS, AXIS)).all()


def test_axes_may_come_in_any_order():
    model = kv.fit(*two_blobs())
    assert (model.regions(AXIS, AXIS[::-1]) == model.regions(AXIS, AXIS)[::-1]).all()


def test_tied_votes_follow_one_rule_whatever_the_labels():
    X = [[5, 0], [2, 2], [5, 1], [3, 1]]
    winners = set()
    for names in ("AABC", "CCAB", "BBCA"):
        model = kv.fit(X, list(names), "linear", "svm(C=100)")
        (winner,) = model.predict([[5, -3]])
        assert model.classes[model.regions([5], [-3])[0, 0]] == winner
        winners.add(names.index(winner))
    assert len(winners) == 1


def test_no_speck_under_a_training_point_is_missed_by_a_rough_kernel():
    random = np.random.default_rng(0)
    X = AXIS[random.choice(240, (40, 2))]
    y = (np.arange(40) < 8).astype(int)
    model = kv.fit(X, y, "exponential(gamma=80)")
    regions = model.regions(AXIS, AXIS)
    assert (regions[np.searchsorted(AXIS, X[:, 1]), np.searchsorted(AXIS, X[:, 0])] == y).all()


@pytest.mark.parametrize("kernel", ["rbf(100) + 1", "sqrt(rbf(100))", "prod(exp(-100*(x-y)^2))"])
def test_underflow_makes_no_false_ties(kernel):
    assert (kv.fit([[-1, 0], [1, 0]], [0, 1], kernel).regions(AXIS, AXIS) == (AXIS > 0)).all()


def test_ridge_with_one_place_in_two_classes():
    X, t = np.array([[0, 0], [1, 0], [3, 3], [3, 3]]), [-1, 1, -1, 1]
    P = np.random.default_rng(0).uniform(-6, 6, (100, 2))
    with mpmath.workdps(200):
        k = np.vectorize(lambda d: mpmath.exp(-4 * mpmath.mpf(float(d))))
        K = mpmath.matrix(k(((X[:, None] - X) ** 2).sum(axis=2)).tolist())
        a = np.array([*mpmath.lu_solve(K + mpmath.eye(4), t)])
        expected = [1 if row @ a > 0 else -1 for row in k(((P[:, None] - X) ** 2).sum(axis=2))]
    assert kv.fit(X, t, "rbf(gamma=4)", "ridge").predict(P).tolist() == expected


def test_where_a_kernel_is_undefined_there_is_no_class():
    model = kv.fit([[1, 2], [3, 1]], [0, 1], "sum(sqrt(x*y))")
    assert model.regions([-1, 3], [1]).tolist() == [[-1, 1]]
    with pytest.raises(kv.InputError, match="undefined at row 1"):
        model.predict([[1, 1], [-1, 1]])

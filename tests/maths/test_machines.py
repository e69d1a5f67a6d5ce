"""The numbers of a support vector machine, the hard margin, and the two ν methods."""

import numpy as np
import pytest
from sklearn import svm
from sklearn.datasets import make_blobs, make_circles, make_moons

import kernelviz as kv
from kernelviz.maths.anatomy import PointKind
from kernelviz.maths.numerics import libsvm

QUERIES = np.random.default_rng(0).normal(size=(200, 2))
MOONS = make_moons(80, noise=0.25, random_state=0)
APART = make_moons(60, noise=0.03, random_state=0)
XOR = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]]), [0, 0, 1, 1]


def numbers(model):
    return {each.name: each.value for each in model.statistics()}


def wave(count=60):
    random = np.random.default_rng(1)
    x = random.uniform(-3, 3, (count, 1))
    return x, np.sin(2 * x[:, 0]) + random.normal(0, 0.2, count)


def test_a_worked_example():
    """The margins are x₁ = 0 and x₁ = 2."""
    X = [[0, 0], [2, 0], [-3, 1], [5, 1]]
    model = kv.fit(X, [0, 1, 0, 1], "linear", "svm(hard=1)")
    assert model.machines[0].alpha == pytest.approx([0.5, 0.5, 0, 0])
    assert numbers(model) == pytest.approx(
        {
            "support_vectors": 2,
            "weight_norm": 1,
            "margin_width": 2,
            "w1": 1,
            "w2": 0,
            "b": -1,
            "slack_sum": 0,
            "primal_objective": 0.5,
            "dual_objective": 0.5,
        }
    )


@pytest.mark.parametrize(
    "kernel", ["linear", "rbf(gamma=2)", "poly(3)", "matern", "exp(-2*norm(x-y)^2)"]
)
@pytest.mark.parametrize(
    "method", ["svm(C=0.01)", "svm(C=3, balanced=1)", "svm(C=10000)", "nu_svm(nu=0.5)"]
)
@pytest.mark.parametrize("data", [MOONS, APART, make_blobs(70, cluster_std=2, random_state=3)])
def test_each_number_is_its_definition_and_the_objectives_meet(data, method, kernel):
    X, y = data
    model = kv.fit(X, y, kernel, method)
    for column, machine in enumerate(model.machines):
        rows = np.flatnonzero(np.isin(y, machine.classes))
        t = np.where(y[rows] == machine.classes[1], 1, -1)
        C = model.problems[column].costs
        a, f = model.expansion.weights[rows, column], model.scores(X[rows])[:, column]
        square = a @ kv.gram(kernel, X[rows]) @ a
        assert machine.points.tolist() == rows.tolist()
        assert machine.alpha == pytest.approx(a * t)
        assert machine.f == pytest.approx(f)
        assert machine.slack == pytest.approx(np.maximum(1 - t * f, 0), abs=1e-8)
        assert machine.norm**2 == pytest.approx(square, rel=1e-4)
        assert machine.primal == pytest.approx(square / 2 + C @ machine.slack, rel=1e-4)
        assert machine.dual == pytest.approx(a @ t - square / 2, rel=1e-4)
        assert machine.primal == pytest.approx(machine.dual, rel=0.002)
        excess = t * f - 1
        assert (excess[machine.kinds == PointKind.BEYOND_MARGIN] > -0.03).all()
        assert (np.abs(excess[machine.kinds == PointKind.ON_MARGIN]) < 0.03).all()
        assert (excess[machine.kinds == PointKind.AT_BOUND] < 0.03).all()
    assert numbers(model)["dual_objective"] == sum(each.dual for each in model.machines)


@pytest.mark.parametrize("offset", [0, 1e8])
def test_w_is_scikit_learns_wherever_the_points_lie(offset):
    X, y = MOONS
    peer = svm.SVC(kernel="linear", C=2).fit(X, y)
    (machine,) = kv.fit(X + offset, y, "linear", "svm(C=2)").machines
    assert machine.w == pytest.approx(peer.coef_[0], abs=5e-3)
    assert machine.width == pytest.approx(2 / np.linalg.norm(peer.coef_), rel=5e-3)
    assert (X + offset) @ machine.w + machine.b == pytest.approx(machine.f, abs=1e-4)


def test_no_width_is_given_where_there_is_none():
    assert "margin_width" not in numbers(kv.fit(*XOR, "linear", "svm"))
    negative = numbers(kv.fit(*MOONS, "0 - dot(x,y)", "svm"))
    assert set(negative) == {"support_vectors", "slack_sum"}


@pytest.mark.parametrize("method", ["svr(C=5)", "svr(C=10000)", "nu_svr(C=5)", "one_class"])
def test_the_other_machines(method):
    x, t = wave()
    model = kv.fit(x, t, "rbf(gamma=2)", method)
    (machine,) = model.machines
    a, f = model.expansion.weights[:, 0], model.scores(x)[:, 0]
    slack = -f if method == "one_class" else np.abs(t - f) - model.epsilon
    assert machine.signs * machine.alpha == pytest.approx(a)
    assert machine.slack == pytest.approx(np.maximum(slack, 0), abs=1e-8)
    assert machine.norm**2 == pytest.approx(a @ kv.gram("rbf(gamma=2)", x) @ a, rel=1e-5)
    assert machine.primal == pytest.approx(machine.dual, rel=0.002)


@pytest.mark.parametrize(
    ("data", "kernel"),
    [
        (APART, "rbf"),
        (MOONS, "exponential"),
        (XOR, "poly(2)"),
        (make_blobs(60, centers=4, cluster_std=0.3, random_state=0), "linear"),
    ],
)
def test_the_hard_margin_is_the_limit_of_a_large_C(data, kernel):
    X, y = data
    peer = svm.SVC(C=1e9, kernel="precomputed", tol=1e-8, decision_function_shape="ovo")
    expected = peer.fit(kv.gram(kernel, X), y).decision_function(kv.gram(kernel, X))
    model = kv.fit(X, y, kernel, "svm(hard=1)")
    assert np.abs(model.scores(X)).ravel() == pytest.approx(np.abs(expected).ravel(), rel=0.01)
    assert model.errors(X, y) == 0
    assert numbers(model)["slack_sum"] == 0
    assert all(PointKind.AT_BOUND not in machine.kinds for machine in model.machines)


@pytest.mark.parametrize("gap", [1, 1e-3, 1e-5])
def test_a_thin_hard_margin_has_its_true_width(gap):
    X = [[0, 0], [0, 1], [-1, 0.3], [gap, 0.5], [1, 0.2], [1, 0.9]]
    model = kv.fit(X, [0, 0, 0, 1, 1, 1], "linear", "svm(hard=1)")
    assert numbers(model)["margin_width"] == pytest.approx(gap, rel=0.002)


@pytest.mark.parametrize(
    ("data", "kernel"),
    [
        (XOR, "linear"),
        (MOONS, "poly(2)"),
        (make_circles(50, random_state=0), "linear"),
        (([[0, 0], [0, 0], [1, 1]], [0, 1, 1]), "rbf"),
        (([[2, 2], [2, 2]], [0, 1]), "rbf"),
        (([[0, 0], [1, 0], [2, 0]], [0, 1, 0]), "linear"),
    ],
)
def test_classes_that_overlap_have_no_hard_margin(data, kernel):
    with pytest.raises(kv.InputError, match="cannot be separated"):
        kv.fit(*data, kernel, "svm(hard=1)")


@pytest.mark.parametrize("nu", [0.35, 0.9])
@pytest.mark.parametrize("data", [MOONS, make_blobs(90, center_box=(-3, 3), random_state=1)])
def test_nu_svm_is_scikit_learns(data, nu):
    X, y = data
    peer = svm.NuSVC(nu=nu, gamma=0.5, tol=1e-8, decision_function_shape="ovo").fit(X, y)
    expected = peer.decision_function(QUERIES).reshape(len(QUERIES), -1)
    model = kv.fit(X, y, "rbf", f"nu_svm(nu={nu})")
    sign = 1 if len(model.machines) == 1 else -1
    assert model.scores(QUERIES) == pytest.approx(sign * expected, rel=0.02, abs=0.005)
    for machine in model.machines:
        inside = (machine.kinds == PointKind.AT_BOUND).mean()
        assert inside <= nu + 1e-9 and (machine.alpha > 0).mean() >= nu - 1e-9


def test_nu_svm_names_the_C_of_the_same_machine():
    model = kv.fit(*MOONS, "rbf", "nu_svm(nu=0.4)")
    same = kv.fit(*MOONS, "rbf", f"svm(C={numbers(model)['equivalent_C']})")
    assert model.scores(QUERIES) == pytest.approx(same.scores(QUERIES), abs=0.01)


def test_a_nu_with_no_answer_is_refused():
    with pytest.raises(kv.InputError, match=r"of 1 and 5 points, ν must be below 0\.333"):
        kv.fit(np.arange(6), [0, 1, 1, 1, 1, 1], "rbf", "nu_svm(nu=0.4)")
    with pytest.raises(kv.InputError, match="leaves no margin"):
        kv.fit(*MOONS, "linear", "nu_svm(nu=0.1)")


@pytest.mark.parametrize(("nu", "C"), [(0.01, 1), (0.5, 1), (0.23, 50), (1, 0.01)])
def test_nu_svr_is_scikit_learns(nu, C):
    x, t = wave()
    model = kv.fit(x, t, "rbf(gamma=2)", f"nu_svr(nu={nu}, C={C})")
    expected = svm.NuSVR(nu=nu, C=C, gamma=2, tol=1e-8).fit(x, t).predict(x)
    assert model.predict(x) == pytest.approx(expected, abs=0.005)
    assert (np.abs(t - model.predict(x)) > model.epsilon + 0.002).mean() <= nu
    assert model.bands(x)[0][0] == numbers(model)["epsilon"] == model.epsilon


def test_nu_svr_of_a_constant_target():
    model = kv.fit([0, 1, 2], [400, 400, 400], "rbf", "nu_svr")
    assert model.predict([7]) == pytest.approx([400])
    assert model.epsilon == pytest.approx(0)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_nu_that_leaves_no_margin_is_refused_with_one_that_does(classes):
    labels = np.arange(180) % classes
    X = np.random.default_rng(0).normal(size=(180, 2)) + np.array([0, 1.2, 9])[labels, None]
    with pytest.raises(kv.InputError, match="try ν = ") as refusal:
        kv.fit(X, labels, "linear", "nu_svm(nu=0.2)")
    nu = float(str(refusal.value).split()[-1].rstrip("."))
    model = kv.fit(X, labels, "linear", f"nu_svm(nu={nu})")
    assert (
        np.mean(model.predict(X) == svm.NuSVC(nu=nu, kernel="linear").fit(X, labels).predict(X))
        > 0.98
    )
    with pytest.raises(kv.InputError, match="leaves no margin"):
        kv.fit(X, labels, "linear", f"nu_svm(nu={nu - 0.2})")


def test_where_no_nu_leaves_a_margin_the_refusal_names_none():
    with pytest.raises(kv.InputError, match="try svm"):
        kv.fit([-1, 1, -2, 2], [0, 0, 1, 1], "linear", "nu_svm")


@pytest.mark.parametrize("method", ["svr(C=10000)", "nu_svr(C=1000)"])
def test_a_large_c_reaches_the_optimum_without_libsvms_long_tail(method, monkeypatch):
    monkeypatch.setattr(libsvm, "MAX_ITERATIONS", 1)
    x, t = wave(300)
    model = kv.fit(x, t, "rbf(gamma=0.5)", method)
    K = np.exp(-0.5 * (x - x.T) ** 2)
    a = model.expansion.weights[:, 0]
    slack = np.maximum(np.abs(model.predict(x) - t) - model.epsilon, 0)
    primal = a @ K @ a / 2 + np.abs(a).max() * slack.sum()
    dual = a @ t - model.epsilon * np.abs(a).sum() - a @ K @ a / 2
    assert dual == pytest.approx(primal, rel=1e-3)

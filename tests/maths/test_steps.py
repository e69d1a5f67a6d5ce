"""`perceptron` and `kmeans`, which learn step by step."""

from itertools import pairwise

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_moons
from sklearn.linear_model import Perceptron
from sklearn.metrics import adjusted_rand_score

import kernelviz as kv
from kernelviz.maths.kernels import as_kernel
from kernelviz.maths.methods import as_method
from kernelviz.maths.numerics import clustering


def every_step(text, kernel, X, y=None):
    method, kernel = as_method(text), as_kernel(kernel)
    end = method.fit(kernel, X, y)
    return [method.at_step(step).fit(kernel, X, y, end) for step in range(end.steps + 1)]


@pytest.mark.parametrize(("classes", "columns"), [(2, 2), (4, 3), (3, 40)])
def test_a_linear_perceptron_is_scikit_learns(classes, columns):
    X, y = make_blobs(300, columns, centers=classes, cluster_std=columns * 2, random_state=0)
    peer = Perceptron(fit_intercept=False, shuffle=False, max_iter=7, tol=None).fit(X, y)
    model = kv.fit(X, y, "linear", "perceptron(epochs=7)")
    assert (model.expansion.weights.T @ X)[-len(peer.coef_) :] == pytest.approx(peer.coef_)
    assert (model.predict(X) == peer.predict(X)).all()


def test_each_step_adds_the_term_of_the_next_point_that_is_wrong():
    X, y = make_moons(30, noise=0.15, random_state=0)
    t = 2 * y - 1
    models = every_step("perceptron", "rbf(gamma=1)", X, y)
    assert (models[0].regions([0, 1], [0]) == -1).all()
    last = -1
    for before, after in pairwise(models):
        queue = np.roll(np.arange(30), -last - 1)
        last = queue[(t * before.scores(X)[:, 1])[queue] <= 0][0]
        assert after.latest.points.tolist() == [last]
        added = (after.expansion.weights - before.expansion.weights)[:, 1]
        assert (added == t * (np.arange(30) == last)).all()
    assert models[-1].errors(X, y) == 0
    assert models[-1].latest.caption.endswith("the next pass has none")
    assert models[-1].statistics()[0].value == len(models) - 1


def test_a_point_in_both_classes_uses_up_the_passes():
    model = kv.fit([[1, 1], [1, 1]], [0, 1], "rbf", "perceptron(epochs=5)")
    assert model.latest.caption == "mistake 10 of 10, in pass 5; no passes left"
    assert model.regions([1], [1]) == -1


def test_a_point_is_right_however_faint_its_score():
    model = kv.fit([0, 100, 300], [0, 0, 1], "rbf(gamma=1)", "perceptron")
    assert model.support.tolist() == [0, 2]


@pytest.mark.parametrize(("count", "columns"), [(120, 2), (900, 2), (400, 30)])
def test_linear_kmeans_is_scikit_learns_from_the_same_start(count, columns):
    X, _ = make_blobs(count, columns, centers=3, cluster_std=columns, random_state=0)
    start, *_, end = every_step("kmeans(k=5)", "linear", X)
    peer = KMeans(5, init=start.latest.means, tol=0).fit(X)
    assert (end.predict(X) == peer.labels_).all()
    assert end.latest.means == pytest.approx(peer.cluster_centers_)
    assert end.statistics()[0].value == pytest.approx(peer.inertia_)


@pytest.mark.parametrize(("count", "kernel"), [(60, "rbf"), (400, "rbf"), (350, "exponential")])
def test_each_round_gives_every_point_to_the_nearest_mean(count, kernel):
    X, _ = make_moons(count, noise=0.3, random_state=0)
    K = kv.gram(kernel, X)
    models = every_step("kmeans(k=4)", kernel, X)
    assert len(models) > 3
    assert (models[0].latest.members >= 0).sum() == 4
    for before, after in zip(models, [*models[1:], models[-1]], strict=True):
        means = before.latest.members[:, None] == np.arange(4)
        means = means / means.sum(axis=0)
        distances = 1 - 2 * K @ means + np.diag(means.T @ K @ means)
        assert before.squared_distances(X) == pytest.approx(distances, abs=1e-8)
        assert (after.latest.members == distances.argmin(axis=1)).all()
        if after is not before:
            moved = np.flatnonzero(after.latest.members != before.latest.members)
            assert after.latest.points.tolist() == moved.tolist()
            assert after.statistics()[0].value < before.statistics()[0].value


def test_the_seed_alone_chooses_the_start():
    X, y = make_blobs(90, centers=[[0, 0], [6, 0], [3, 6]], cluster_std=0.6, random_state=0)
    starts = [kv.fit(X, method=f"kmeans(seed={s}, step=0)").support.tolist() for s in (1, 1, 2)]
    assert starts[0] == starts[1] != starts[2]
    for seed in range(10):
        assert adjusted_rand_score(y, kv.fit(X, method=f"kmeans(seed={seed})").predict(X)) == 1


def test_clusters_need_distinct_points_and_distances():
    X = [[0, 0], [1, 1], [0, 0], [1, 1]]
    assert sorted(kv.fit(X, method="kmeans(k=2)").predict(X)) == [0, 0, 1, 1]
    with pytest.raises(kv.InputError, match="finds only 2"):
        kv.fit(X, method="kmeans(k=3)")
    with pytest.raises(kv.InputError, match="not an inner product"):
        kv.fit([1, 2, 3], kernel="sigmoid", method="kmeans(k=2)")


def test_an_empty_cluster_gets_the_farthest_point_that_can_be_spared():
    members = np.array([0, 0, 0, 2])
    clustering._fill_empty_clusters(members, np.array([1.0, 5, 2, 9]), 3)
    assert members.tolist() == [0, 1, 0, 2]


@pytest.mark.parametrize(("text", "run"), [("perceptron", "mistakes"), ("kmeans", "rounds")])
def test_a_run_is_reused_only_for_another_step(text, run):
    X, y = make_moons(40, noise=0.3, random_state=0)
    method, kernel = as_method(text), as_kernel("rbf")
    end = method.fit(kernel, X, y)
    assert getattr(method.at_step(1).fit(kernel, X, y, end), run) is getattr(end, run)
    assert method.at_step(10**6).fit(kernel, X, y, end).step == end.steps
    changes = [(method, as_kernel("rbf(2)"), X, y), (method, kernel, X + 1, y)]
    changes += [(method.with_value(name, 4), kernel, X, y) for name in [*method.specs()][:-1]]
    if method.task == "classification":
        changes.append((method, kernel, X, 1 - y))
    for other, *arguments in changes:
        assert getattr(other.fit(*arguments, end), run) is not getattr(end, run)


def test_the_step_is_in_the_text_only_when_it_is_not_the_end():
    method = as_method("perceptron(step=7)")
    assert (str(method), method.shown_step) == ("perceptron(epochs=20, step=7)", 7)
    assert str(method.at_step(None)) == "perceptron(epochs=20)"
    assert str(as_method("kmeans")) == "kmeans(k=3)"
    for text in ("kmeans(k=2.5)", "perceptron(step=0.5)", "perceptron(step=-1)"):
        with pytest.raises(kv.InputError, match="must be"):
            as_method(text)

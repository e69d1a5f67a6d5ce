"""The lessons on Gram matrices, the centroid, the dual and Mercer's condition."""

import itertools

import numpy as np
import pytest
from PySide6.QtWidgets import QCheckBox
from pytest import approx

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.measures import measured
from kernelviz.files.lessons import lesson
from kernelviz.files.lessons.setup import scene_of
from kernelviz.scene import edits
from tests.driver import RIGHT
from tests.lessons.student import Attempts, chosen, click, probe, take, typed


def point(number, to):
    return lambda app: app.drag(app.scene.points.xy[number - 1], to)


def deleted(number):
    return lambda app: app.click(app.scene.points.xy[number - 1], button=RIGHT)


def height(number, to):
    def move(app):
        view = app.figure("dual").bumps
        tip = view.feed.value.tips[number - 1]
        app.stroke(np.linspace(*view.plot.pixels([tip, (tip[0], to)]), 4), "dual")

    return move


def heights(*values):
    return [height(number, to) for number, to in enumerate(values, 1)]


def target(number, to):
    def move(app):
        ends = app.figure("dual").bumps.plot.pixels([app.scene.points.xy[number - 1], to])
        app.stroke(np.linspace(*ends, 4), "dual")

    return move


def solve(app):
    app.control("lesson", QCheckBox, "Solved heights").click()


def slider(name, *, right, wrong):
    return Attempts([[typed(name, v)] for v in right], [[typed(name, v)] for v in wrong])


def test_gram(app):
    attempts = [
        Attempts([[point(3, (-1, -1))]], [[point(3, (1, -1))], [deleted(3)]]),
        Attempts(
            [[point(2, (1.2, 0.2)), point(3, (-2, -1))]],
            [[point(2, (1.2, 0.2))], [point(2, (1.2, 0.2)), deleted(3)]],
        ),
        slider("rbf gamma", right=[0.7, 0.95], wrong=[0.5, 100]),
        slider("poly degree", right=[5, 10], wrong=[4]),
    ]
    take(app, "gram", attempts)


def test_centroid(app):
    attempts = [
        Attempts([[probe((-2, 2))]], [[probe((-2, 2.3))]]),
        Attempts([[probe((-1.3, -1.3))]], [[probe((1.4, 1.4))], [probe((-1, -1.4))]]),
        Attempts(
            [[chosen("Kernel", "RBF (Gaussian)")], [chosen("Kernel", "Polynomial")]],
            [[chosen("Kernel", "Linear")]],
        ),
        Attempts(
            [[probe((-4.2, -4.2))]],
            [[probe((3.8, -4.3))], [probe((-4.3, 3.8))], [probe((-3, -3))]],
        ),
        slider("rbf gamma", right=[6, 100], wrong=[1]),
    ]
    take(app, "centroid", attempts)


def test_dual(app):
    onto_the_curve = [target(1, (-2.5, 0.8)), target(2, (0, 0.5)), target(3, (2.5, 0.6))]
    attempts = [
        Attempts([heights(2.05, -1, 1.45)], [heights(2, -1), onto_the_curve]),
        Attempts([heights(2.4, -1.1, 1.9)], [heights(1.9, 0, 1.4)]),
        Attempts([[height(1, 0), solve]], [[height(1, 0)]]),
        slider("ridge_regression lam", right=[0.2, 0.4], wrong=[0.1, 1]),
        slider("poly degree", right=[7], wrong=[6]),
        Attempts([[chosen("Kernel", "RBF (Gaussian)")]], [[chosen("Kernel", "Linear")]]),
    ]
    take(app, "dual", attempts)


def test_mercer(app):
    def formula(text):
        return [typed("Kernel text", text)]

    attempts = [
        Attempts(
            [[point(2, (0.92, 0))], [click((1.2, 1.2)), point(2, (0.92, 0))]],
            [[point(2, (0, 0))], [deleted(3), deleted(2)]],
        ),
        Attempts([[point(2, (0, 0.1))]], [[point(2, (0, 0.8))]]),
        slider("formula p", right=[2, 1], wrong=[2.1, -1]),
        Attempts(
            [formula("rbf(gamma=0.5) - 0.3*linear"), formula("linear - rbf")],
            [
                formula("sigmoid"),
                formula("rbf(gamma=0.5) * 0.3*linear"),
                formula("exp(-norm(x-y)^4)"),  # invalid, but no difference
                formula("sigmoid - 0.001*rbf"),  # invalid before anything was subtracted
                formula("2*rbf - rbf"),  # a difference that is a kernel
            ],
        ),
    ]
    take(app, "mercer", attempts)


def test_the_measures_against_their_definitions():
    X = np.array([(0, 0), (1, 0), (0, 2), (1, 1)])
    rows = [[*xy, name] for xy, name in zip(X.tolist(), "AABB", strict=True)]
    scene = scene_of({"points": rows, "kernel": "rbf(gamma=0.5)", "probe": [2, 0]})
    K = np.exp(-0.5 * ((X[:, None] - X) ** 2).sum(axis=2))
    k = np.exp(-0.5 * ((X - (2, 0)) ** 2).sum(axis=1))
    a, b = (1 - 2 * k[own].mean() + K[own, own].mean() for own in (slice(2), slice(2, 4)))
    wanted = {
        "k12": K[0, 1],
        "k13": K[0, 2],
        "k23": K[1, 2],
        "mean_within": (K[0, 1] + K[2, 3]) / 2,
        "mean_between": K[:2, 2:].mean(),
        "distance_a": a**0.5,
        "squared_distance_b": b,
        "distance_gap": abs(a**0.5 - b**0.5),
    }
    assert {name: measured(name, scene, FitCache()) for name in wanted} == approx(wanted)
    assert measured("largest_miss", scene, FitCache()) is None


@pytest.mark.parametrize("gamma", np.geomspace(0.01, 100, 17))
def test_whenever_the_islands_step_is_met_only_b_has_islands(gamma):
    scene = edits.use_text(lesson("centroid").steps[4].scene(), f"rbf(gamma={gamma})", None)
    fitted = FitCache().fit(scene.problem)
    edge = np.array([(x, y) for x in np.linspace(-5, 5, 50) for y in (-4.5, 4.5)])
    assert fitted.wrong.any() or not fitted.predict_at(np.vstack([edge, edge[:, ::-1]])).any()


def test_whenever_the_overlapping_bumps_fit_the_middle_one_hangs_down():
    x, t = lesson("dual").steps[1].scene().points.xy.T
    K = np.exp(-0.7 * np.subtract.outer(x, x) ** 2)
    misses = np.array([*itertools.product((-0.155, 0.155), repeat=3)])
    assert np.linalg.solve(K, (t + misses).T)[1].max() < -0.5

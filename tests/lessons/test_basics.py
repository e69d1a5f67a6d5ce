"""The lessons on lifting and on inner products, done rightly and wrongly."""

from math import comb

import numpy as np
import pytest
from PySide6.QtWidgets import QSlider
from pytest import approx

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.measures import measured
from kernelviz.files.lessons import lesson
from kernelviz.files.lessons.setup import scene_of
from kernelviz.scene.blending import between
from tests.lessons.student import Attempts, chosen, click, take, tip, typed


def lifted(share):
    def slide(app):
        slider = app.control("lesson", QSlider, "Lift")
        slider.setValue(round(share * slider.maximum()))

    return slide


def dragged(start, end):
    """In the coordinates of the cut's plot."""

    def drag(app):
        plot = app.figure("features").cutting.plot
        app.stroke(np.linspace(plot.pixels(start), plot.pixels(end), 4), "features")

    return drag


def threshold(x):
    return dragged((0.6, 0.6), (x, 0.6))


def line(first, second):
    return [dragged((-1.2, 6.5), first), dragged((1.4, 3.8), second)]


def plane_down(distance):
    """By its handle, in units of the rim's radius."""

    def drag(app):
        (handle,) = app.figure("features").cutting.handles()
        dragged(handle, handle - (0, distance))(app)

    return drag


def keys(key, count):
    return lambda app: app.keys(*[key] * count, name="features")


UP = lifted(1)
ATTEMPTS = {
    "why-kernels": [
        Attempts(
            [[threshold(-1.3)], [keys("Left", 26)]],
            [[threshold(1.6)], [threshold(-1.8)], [threshold(-9)]],
        ),
        Attempts(
            [
                [UP, *line((-2, 1.5), (2, 2.5))],
                [UP, dragged((1.4, 3.8), (1.4, 6.5)), dragged((0, 6.5), (0, 2))],
            ],
            [[UP], [UP, *line((-2, 3), (2, 3))], [lifted(0.5), *line((-2, 2), (2, 2))]],
        ),
        Attempts(
            [[UP, plane_down(0.5)], [UP, keys("Down", 38)]],
            [[UP], [UP, plane_down(1.1)], [lifted(0.5), keys("Down", 38)]],
        ),
        Attempts([[tip("y", (2, 2))], [tip("y", (-2.6, -0.6))]], [[tip("y", (1.7, 2))]]),
        Attempts(
            [[tip("y", (0.3, -0.3))], [typed("rbf gamma", 0.04)]],
            [[tip("y", (0.8, 0))], [typed("rbf gamma", 20)]],
        ),
    ],
    "angle": [
        Attempts(
            [[tip("y", (-0.7, 2.1))], [tip("y", (0.5, -1.5))]],
            [[tip("y", (0, 0))], [tip("y", (-0.5, 2))]],
        ),
        Attempts([[tip("y", (-2.1, -0.72))]], [[tip("y", (-2, -1))], [tip("y", (1.5, 0.5))]]),
        Attempts([[tip("y", (-2, 1))]], [[tip("y", (-1, 1))], [tip("y", (2, 0))]]),
    ],
    "inner-products": [
        Attempts([[tip("y", (-1, 0))], [tip("y", (0, 0.7))]], [[tip("y", (0, 1))]]),
        Attempts([[tip("y", (-0.8, 1))]], [[tip("y", (0, 1.5))], [tip("y", (0, 0))]]),
        Attempts([[typed("A12", 0.5)], [typed("A22", 0.5)]], [[typed("A22", 0.7)]]),
        Attempts([[tip("y", (0, -1))]], [[tip("y", (2, 1))], [tip("y", (0.5, 1))]]),
    ],
    "pythagoras": [
        Attempts(
            [[tip("y", (-0.3, 4))], [lambda app: app.keys("Left", name="vectors")]],
            [[tip("y", (1, 2))], [tip("y", (0, 2))]],
        ),
        Attempts([[tip("y", (-1.5, 3))]], [[tip("y", (0, 3))]]),
    ],
    "cauchy-schwarz": [
        Attempts([[tip("y", (1, 0.52))]], [[tip("y", (1, 0.7))], [tip("y", (-2, -1))]]),
        Attempts([[tip("y", (-2, -1))]], [[tip("y", (2, 1))]]),
        Attempts([[tip("y", (-2, -1))]], [[tip("y", (2, 1))], [tip("y", (-1, 2))]]),
    ],
    "kernel-trick": [
        Attempts([[typed("poly degree", 9)]], [[typed("poly degree", 8)]]),
        Attempts([[tip("y", (0, -1))]], [[tip("y", (0.5, 1))]]),
        Attempts([[UP]], [[lifted(0.7)]]),
        Attempts(
            [[chosen("Kernel", "RBF (Gaussian)"), typed("rbf gamma", 8)]],
            [[chosen("Kernel", "RBF (Gaussian)")], [chosen("Kernel", "Polynomial"), click((0, 2))]],
        ),
    ],
}


@pytest.mark.parametrize("name", ATTEMPTS)
def test_only_right_attempts_tick(app, name):
    take(app, name, ATTEMPTS[name])


def test_the_vectors_measures():
    vectors = {"x": [2, 0], "y": [-1, 1], "product": "matrix", "matrix": [[4, 1], [1, 7]]}
    scene = scene_of({"kernel": "poly(degree=3, c=1)", "vectors": vectors})
    expected = {
        "signed_length": -6 / 4,
        "usual_angle": 135,
        "bound": 4 * 3,
        "kernel_value": -1,
        "feature_count": 10,
        "cut_mistakes": None,
    }
    assert {name: measured(name, scene, FitCache()) for name in expected} == approx(expected)


def test_what_the_cards_claim():
    points = lesson("why-kernels").steps[0].scene().points
    x = points.xy[:, 0]
    wrong = [((x > at) != points.labels).sum() for at in np.arange(-3.05, 3.1, 0.1)]
    assert min(*wrong, *(len(x) - np.array(wrong))) == 3
    assert "over four trillion" in lesson("kernel-trick").steps[0].success
    assert 4e12 < comb(100 + 9, 9) < 5e12
    for step in (lesson("why-kernels").steps[-1], lesson("kernel-trick").steps[2]):
        assert measured("train_errors", step.scene(), FitCache()) == 0


def test_show_me_lifts_the_points_before_it_moves_the_cut():
    step = lesson("why-kernels").steps[2]
    halfway = between(step.scene(), step.solved(), 0.5).options
    assert (halfway.lift, halfway.cut_height) == (1, step.scene().options.cut_height)

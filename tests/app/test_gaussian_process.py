"""A Gaussian process in the window: from its prior to its most likely parameters."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QSlider

from kernelviz.maths.methods import METHODS
from kernelviz.panels.model.knob_grid import KnobGrid


def press(app, panel, name):
    app.control(panel, QAbstractButton, name).click()
    app.settle()


def test_a_click_pins_the_prior_down(open_app):
    app = open_app("example:noisy-sine", method="gp(noise=0.01)")
    app.window.resize(1600, 690)  # so that the legend takes as many rows before as after
    app.menu("Clear all points")
    prior, area = app.picture.curve, app.figure().canvas.plot.area
    assert prior.is_prior
    app.click((2, 1))
    posterior = app.picture.curve
    assert app.figure().canvas.plot.area == area
    at_click = [np.interp(2, posterior.x, draw) for draw in posterior.draws]
    np.testing.assert_allclose(at_click, [1] * 4, atol=0.06)
    far = posterior.x < -2
    assert np.abs(np.subtract(posterior.draws, prior.draws)[:, far]).max() < 0.05


def test_draw_again_and_the_count(open_app):
    app = open_app("example:noisy-sine", method="gp")
    first = app.picture.curve.draws
    press(app, "regions", "Draw again")
    assert np.abs(np.subtract(app.picture.curve.draws, first)).max() > 0.2
    app.menu("Undo")
    app.choose("regions", "Sample count", "10")
    assert len(app.picture.curve.draws) == 10
    np.testing.assert_allclose(app.picture.curve.draws[:4], first, atol=1e-6)


def test_maximise_leaves_a_locked_parameter(open_app):
    app = open_app("example:noisy-sine", kernel="rbf(gamma=9)", method="gp(noise=0.5)")
    press(app, "model", "Lock gp noise")
    press(app, "model", "Maximise likelihood")
    assert app.scene.method.noise == 0.5
    assert app.scene.kernel.gamma < 2
    press(app, "model", "Lock gp noise")
    press(app, "model", "Maximise likelihood")
    assert 0.1 < app.scene.method.noise < 0.3


def test_the_method_menu_is_grouped_by_task(open_app):
    app = open_app()
    combo = app.control("model", QComboBox, "Method")
    tasks = {method.title: method.task for method in METHODS.values()}
    groups = []
    for index in range(combo.count()):
        if combo.model().item(index).isEnabled():
            groups[-1].append(tasks.pop(combo.itemText(index)))
        else:
            groups.append([])
    assert [set(group) for group in groups] == [
        {"classification"},
        {"regression"},
        {"unsupervised"},
    ]
    assert not tasks
    app.choose("model", "Method", METHODS["ridge_regression"].title)
    QTest.keyClick(combo, Qt.Key.Key_Up)  # over the heading
    assert app.scene.method.task == "classification"


def test_a_grid_of_chosen_sliders(open_app):
    app = open_app("example:noisy-sine", kernel="2*rbf", method="gp")
    grid = KnobGrid(app.document, only=["gamma", "gp.noise"])
    grid.display(app.scene)
    assert [s.accessibleName() for s in grid.findChildren(QSlider)] == ["rbf gamma", "gp noise"]
    assert not grid.findChildren(QAbstractButton)

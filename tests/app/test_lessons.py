"""Every task of every lesson, done through the interface."""

import re

import numpy as np
import pytest
from PySide6.QtWidgets import QPushButton, QSlider

from kernelviz.analysis.typeset import typeset
from kernelviz.files.lessons import LESSONS, lesson


def tip(name, to):
    return lambda app: app.drag(getattr(app.scene.vectors, name), to, "vectors")


def typed(name, text, panel="model"):
    return lambda app: app.type(panel, name, text)


def clicks(*places):
    return [lambda app, xy=xy: app.click(xy) for xy in places]


def probe(to):
    return lambda app: app.drag(app.scene.probe, to)


def kernel(title):
    return lambda app: app.choose("model", "Kernel", title)


def button(panel, name):
    return lambda app: app.control(panel, QPushButton, name).click()


def lower(app):
    app.control("features", QSlider, "Lift").setValue(0)


SOLUTIONS = {
    "angle": [
        [tip("y", (-0.5, 1.5))],
        [tip("y", (-1.2, -0.4))],
        [tip("x", (1, 0)), tip("y", (0, 1))],
    ],
    "inner-products": [
        [tip("y", (-0.6, 1.56))],
        [typed("A12", 3, "vectors")],
        [tip("y", (2.7, 1.2))],
    ],
    "pythagoras": [[tip("y", (-2, 4))], [tip("y", (-0.75, 3))]],
    "cauchy-schwarz": [[tip("y", (1.8, 0.9))], [tip("y", (-1.8, -0.9))]],
    "gram": [[typed("poly degree", 3)], [typed("rbf gamma", 2)]],
    "centroid": [[probe((-1, -1))], [probe((-4.6, -4.6))], [typed("rbf gamma", 100)]],
    "dual": [
        clicks((0.5, 2), (1.2, 4), (1.7, 1)),
        [typed("ridge_regression lam", 0.001)],
        [kernel("RBF (Gaussian)"), typed("rbf gamma", 10)],
    ],
    "kernel-trick": [[lower], [kernel("Polynomial")]],
    "mercer": [
        [typed("Kernel text", "exp(-norm(x-y))")],
        [typed("Kernel text", "rbf(gamma=0.5) - 0.1*linear")],
    ],
    "svm": [[typed("svm C", 100)], [typed("rbf gamma", 0.5)]],
    "overfitting": [[typed("rbf gamma", 100)], [button("tuning", "Use best")]],
    "gp": [clicks((-0.5, -0.5), (0.5, 0.5)), [button("model", "Maximise likelihood")]],
}


@pytest.mark.parametrize("name", LESSONS)
def test_each_task_can_be_done_and_is_not_done_already(app, name):
    panel, title = app.window.workspace.lesson, f"{LESSONS.index(name) + 1}. {lesson(name).title}"
    app.menu(title)
    for step, moves in zip(lesson(name).steps, SOLUTIONS[name], strict=True):
        seen = {name for name, panel in app.window.panels.items() if panel.is_seen}
        assert seen == {"lesson", *step.panels}
        width, height = map(
            float, re.search(r'viewBox="\S+ \S+ (\S+) (\S+)"', typeset(step.formula)).groups()
        )
        assert width > 1.5 * height
        assert not panel.is_done
        for move in moves:
            move(app)
            app.settle()
        assert panel.is_done, step.task
        assert app.window.size().toTuple() == (1280, 690)
        panel.next.click()
        app.settle()


@pytest.mark.parametrize("leave", ["button", "close"])
def test_a_lesson_gives_back_the_scene_its_history_and_the_layout(app, leave):
    app.click((3, 3))
    mine = app.scene
    app.menu("7. The dual representation")
    app.click((1, 1))
    panel = app.window.workspace.lesson
    if leave == "button":
        panel.leave.click()
    else:
        panel.close()
    app.settle()
    assert app.scene == mine
    assert {n for n, p in app.window.panels.items() if p.is_seen} == {"vectors", "regions", "model"}
    app.menu("Undo")
    np.testing.assert_array_equal(app.scene.points.xy, mine.points.xy[:-1])
    app.menu("7. The dual representation")
    assert (
        app.window.workspace.lesson.width() == app.window.width()
        and app.window.workspace.lesson.height() < 200
    )
    assert not app.window.workspace.lesson.is_done


@pytest.mark.parametrize("command", ["Presentation mode", "Dark"])
def test_a_change_of_look_leaves_the_lessons_strip_room_for_its_text(app, command):
    app.window.workspace.lesson.start("svm")
    app.settle()
    usual = app.figure("lesson").height()
    for _ in range(2):
        app.menu(command)
        figure = app.figure("lesson")
        seen = figure.viewport().visibleRegion().boundingRect()
        assert seen.height() == figure.height() >= usual
        assert app.panel("regions").y() - app.panel("lesson").geometry().bottom() < 10
    assert figure.height() == usual

import sys
import threading
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QComboBox

from kernelviz.analysis.request import Request
from kernelviz.files.sources import Source
from kernelviz.maths.interrupt import checkpoint
from kernelviz.panels.regions.figure import RegionsFigure
from kernelviz.scene import edits
from kernelviz.scene.points import Points
from kernelviz.workbench.scheduler import FileCall, Task
from tests.driver import LEFT, NONE, send_mouse
from tests.scenes import scene_with
from tests.seen.screen import look


@dataclass(frozen=True)
class Held(Request):
    """Gives its number once it is let go."""

    number: int
    started: threading.Event = field(default_factory=threading.Event)
    go: threading.Event = field(default_factory=threading.Event)

    def compute(self, fits):
        self.started.set()
        self.go.wait(10)
        return self.number**2 // self.number  # 0 is the request that fails


@dataclass(frozen=True)
class Endless(Held):
    def stages(self, fits):
        yield "draft"
        self.started.set()
        while True:
            checkpoint()


def test_the_running_request_finishes_and_only_the_newest_follows(app):
    requests, results = [Held(n) for n in (1, 2, 3)], []
    task = Task(app.window.scheduler)
    for request in requests:
        task.submit(request, results.append)
        app.until(requests[0].started.is_set)
    for request in requests:
        request.go.set()
    app.settle()
    assert results == [1, 3]


def test_refinement_is_abandoned(app):
    first, second, results = Endless(1), Held(2), []
    task = Task(app.window.scheduler)
    task.submit(first, results.append)
    app.until(first.started.is_set)
    second.go.set()
    task.submit(second, results.append)
    app.settle()
    assert results == ["draft", 2]


def test_an_unexpected_error_is_shown_and_logged_and_the_scene_survives(app, caplog):
    scene, broken = app.scene, Held(0)
    broken.go.set()
    Task(app.window.scheduler).submit(broken, lambda result: None)
    app.settle()
    assert isinstance(app.errors.pop(), ZeroDivisionError)
    assert "ZeroDivisionError" in app.message and "ZeroDivisionError" in caplog.text
    assert app.scene == scene
    app.click((3, 3))
    assert len(app.picture.fit.model.points) == 41


def test_an_error_in_painting_is_reported_once_and_the_scene_survives(app, monkeypatch, caplog):
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: app.window.report(error))
    with monkeypatch.context() as broken:
        broken.setattr(RegionsFigure, "draw", lambda figure, ink, rect: 1 / 0)
        app.click((3, 3))
        app.click((3, -3))
        assert "Something went wrong" in look(app.figure()).words
    assert "ZeroDivisionError" in app.message
    assert len(caplog.records) == 1
    assert len(app.scene.points) == 42
    assert "Something went wrong" not in look(app.figure()).words


def stalling(open_app):
    X = np.random.RandomState(0).randn(600, 2) * 300
    app = open_app(
        Source(edits.use_text(scene_with(Points.of(X, [0, 1] * 300)), "(dot(x,y) + 1)^2", None))
    )
    method = app.control("model", QComboBox, "Method")
    method.activated.emit(method.findText("Support vector machine"))
    app.until(lambda: app.window.activity.isVisible() and app.figure().waiting)
    return app


def test_a_stalled_solver_can_be_stopped_and_says_so(open_app):
    app = stalling(open_app)
    app.window.activity.stop.click()
    app.settle()
    assert "Stopped" in app.figure().picture.notice
    assert "Stopped" in app.figure("model").summary.notice


def test_a_stalled_solver_does_not_block_a_later_edit(open_app):
    app = stalling(open_app)
    app.menu("Moons")
    assert len(app.picture.fit.model.points) == 120


def test_file_calls_run_in_the_order_they_were_asked_for(app):
    order = []
    tasks = {name: Task(app.window.scheduler) for name in ("write", "open")}
    for names in (["write"], ["write", "open"]):
        for name in names:
            tasks[name].restart(FileCall(lambda name=name: order.append(name)), lambda result: None)
        app.until(lambda: not app.window.scheduler.is_busy())
    assert order == ["write", "write", "open"]


def pressed_until_idle(app, xy):
    send_mouse(app.figure(), QEvent.Type.MouseButtonPress, app.at(xy), LEFT, LEFT)
    app.settle()


def test_a_click_is_worked_out_while_the_button_is_down_and_shown_at_its_release(app):
    pressed_until_idle(app, (3, 3))
    assert len(app.picture.fit.model.points) == len(app.scene.points) == 40
    send_mouse(app.figure(), QEvent.Type.MouseButtonRelease, app.at((3, 3)), LEFT, NONE)
    assert app.picture.is_exact and app.picture.fit.problem == app.scene.problem
    assert len(app.scene.points) == 41


def test_a_press_that_becomes_a_pan_keeps_the_fit(app):
    model = app.picture.fit.model
    pressed_until_idle(app, (3, 3))
    send_mouse(app.figure(), QEvent.Type.MouseMove, app.at((2, 2)), NONE, LEFT)
    app.settle()
    assert app.picture.fit.model is model
    assert app.picture.box == app.figure().canvas.plot.box

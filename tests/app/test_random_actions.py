"""Seeded random use of the real window. `--actions 20000` makes it a long run."""

import gc
import random
import sys
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLineEdit, QPushButton, QSlider

from kernelviz.analysis.fitting import forget_fits
from kernelviz.analysis.request import Notice
from kernelviz.app.layouts import LAYOUTS
from kernelviz.files.scene_file import dumps
from kernelviz.files.sources import Source
from kernelviz.plots.figures import FIGURES
from kernelviz.scene.examples import EXAMPLES
from tests.driver import LEFT, PLAIN, RIGHT, SHIFT, pump

COMMANDS = [
    *["Undo"] * 6,
    *["Redo"] * 3,
    *["Place and move"] * 4,
    *["Brush", "Eraser", "Box select", "Select all", "Delete selection", "Clear all points"],
    *["Relabel selection to current class", "Fit to data", "Pin for comparison", "Copy figure"],
    *["Stop", "Run again", "Go to the next panel", "Dark", "Light"],
    *[example.title for example in EXAMPLES.values()],
    *[f"{name} layout" for name in LAYOUTS],
    *[f"{kind.title} panel" for kind in FIGURES.values()],
    "Points panel",
]
KEYS = [
    "Left",
    "Up",
    "Right",
    "Down",
    "Return",
    "PageDown",
    "Plus",
    "Minus",
    "Escape",
    "X",
    "1",
    "4",
]
TEXTS = ["0", "1", "-2", "1e-9", "1e9", "0,3", "?", "", "rbf + 2*poly", "x1*y2", "log(dot(x,y))"]


class Monkey:
    def __init__(self, app, seed):
        self.app, self.random = app, random.Random(seed)

    def figure_name(self):
        seen = [name for name in FIGURES if self.app.window.panels[name].is_seen]
        return self.random.choice(seen + ["regions"] * 3 * ("regions" in seen) or ["regions"])

    def place(self, name):
        figure, xy = self.app.figure(name), self.app.scene.points.xy
        if name == "regions" and len(xy) and self.random.random() < 0.4:
            return np.clip(self.app.at(xy[self.random.randrange(len(xy))]), -9, 2000)
        if name == "vectors" and self.random.random() < 0.6:
            return np.clip(self.app.at(self.app.scene.vectors.y, name), -9, 2000)
        return self.random.uniform(0, figure.width()), self.random.uniform(0, figure.height())

    def widget(self, kind):
        panels = [panel for panel in self.app.window.panels.values() if panel.is_seen]
        found = [w for p in panels for w in p.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.random.choice(found) if found else None

    def mouse(self):
        name, choice = self.figure_name(), self.random.choice
        path = [self.place(name) for _ in range(choice([1, 1, 2, 4]))]
        self.app.stroke(path, name, choice([LEFT] * 5 + [RIGHT]), choice([PLAIN, SHIFT]))

    def wheel(self):
        name = self.figure_name()
        self.app.wheel(self.place(name), self.random.choice([-30, -2, 1, 3, 30]), name)

    def key(self):
        key = getattr(Qt.Key, f"Key_{self.random.choice(KEYS)}")
        QTest.keyClick(self.app.figure(self.figure_name()), key)

    def command(self):
        self.app.window.menus.actions[self.random.choice(COMMANDS)].trigger()

    def combo(self):
        if (combo := self.widget(QComboBox)) and combo.count():
            combo.activated.emit(self.random.randrange(combo.count()))

    def slider(self):
        if slider := self.widget(QSlider):
            slider.setValue(self.random.randint(0, slider.maximum()))

    def button(self):
        button = self.widget(self.random.choice([QCheckBox, QPushButton]))
        if button and button.accessibleName() != "Pinned models":  # its menu would wait for us
            button.click()

    def text(self):
        if box := self.widget(QLineEdit):
            box.selectAll()
            QTest.keyClicks(box, self.random.choice(TEXTS))
            QTest.keyClick(box, Qt.Key.Key_Return)

    def act(self):
        moves = [self.mouse] * 6 + [self.command] * 4 + [self.combo] * 3
        self.random.choice([*moves, self.wheel, self.key, self.slider, self.button, self.text])()
        pump()


def rest(app):
    """Tuning and a stalled solver may take minutes, so they are stopped as a user would."""
    app.window.panels["tuning"].close()
    app.window.reveal("regions")
    app.window.run_again()

    def is_quiet():
        if (app.window.jobs.waiting() or 0) > 3:
            app.window.jobs.stop()
        return app.window.jobs.waiting() is None

    for _ in range(3):
        pump()
        app.until(is_quiet)


def check_picture(app):
    shown = app.figure().results["picture"]
    if isinstance(shown, Notice) and shown.text.startswith("Stopped"):
        return
    forget_fits()
    fresh = app.figure().requests()["picture"].final()
    if isinstance(fresh, Notice):
        assert shown == fresh
    elif fresh.curve:
        np.testing.assert_array_equal(shown.curve.mean, fresh.curve.mean)
    else:
        np.testing.assert_array_equal(shown.pixels, fresh.pixels)


def test_random_actions(app, request, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: app.errors.append(error))
    monkey = Monkey(app, request.config.getoption("--seed"))
    app.path_to_choose, footprints = tmp_path / "scene.kviz", []
    for _ in range(request.config.getoption("--actions") // 100):
        for _ in range(100):
            monkey.act()
        rest(app)
        check_picture(app)
        if app.errors:
            raise app.errors[0]

        start, reached = app.document.shown.source.scene, app.scene
        while app.document.shown.history.past:
            app.document.undo()
        assert replace(app.scene, view=start.view) == start
        while (
            app.document.shown.history.future and replace(app.scene, view=reached.view) != reached
        ):
            app.document.redo()
        saved, work = dumps(app.scene), app.document.own
        app.window.menus.actions["Save as"].trigger()
        app.window.menus.actions["Open"].trigger()
        app.until(lambda work=work: app.document.own is not work)
        app.document.open(Source(app.scene))  # untitled again, so that examples need no prompt
        assert dumps(app.scene) == saved
        gc.collect()
        footprints.append((len(QApplication.allWidgets()), sys.getallocatedblocks()))
    print("widgets and memory blocks:", footprints[:: max(1, len(footprints) // 10)])
    if len(footprints) >= 100:  # by halfway, every library is imported and every cache is full
        early, late = np.max(footprints[: len(footprints) // 2], axis=0), footprints[-1]
        assert (late < 1.03 * early).all()

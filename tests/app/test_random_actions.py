"""Seeded random use of the real window. `--actions 20000` makes it a long run."""

import gc
import random
import sys
import time
from contextlib import redirect_stdout
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QToolButton,
)
from sklearn.datasets import load_iris

from kernelviz.analysis.request import Lane, Notice
from kernelviz.api.loaded_scene import LoadedScene
from kernelviz.app.dialogs import base as dialogs
from kernelviz.app.dialogs.export import ExportDialog
from kernelviz.app.layouts import LAYOUTS
from kernelviz.drawing.intents import Edit
from kernelviz.files.lessons import LESSONS, lesson, load_lesson
from kernelviz.files.scene_file import dumps, load_scene, save_scene
from kernelviz.files.script import as_python
from kernelviz.files.sources import Source
from kernelviz.maths.methods import METHODS
from kernelviz.panels.registry import FIGURES
from kernelviz.scene import edits
from kernelviz.scene.examples import EXAMPLES
from kernelviz.scene.history import differs
from kernelviz.scene.scene import Scene
from kernelviz.workbench.noting import NoteBox
from kernelviz.workbench.playing import PlayButton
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
    *["Pointer", "Pen", "Arrow note", "Text note", "Clear notes", "Copy as Python"],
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
    "C",
    "1",
    "4",
]
STEERING = {
    *["Plane", "Column across", "Column up", "First class", "Second class"],
    *["Find best", "Through point", "Fixed column", "Fixed value", "Medians"],
}
DRIFT = 1000  # memory blocks a tour; about 200 is usual
TEXTS = ["0", "1", "-2", "1e-9", "1e9", "0,3", "?", "", "rbf + 2*poly", "x1*y2", "log(dot(x,y))"]
TEXTS += ["exp(-norm(x-y)^p / s)", "a*rbf(length=2) + (1-a)*linear", "rbf(length=(1, 3))"]
STAGE_COMMANDS = [
    *["Presentation mode", "Add this view as a step"] * 3,
    *["Edit the lecture", "New lecture", "Glide between steps", "Forget my progress"],
]
CLICKER = ["PageDown", "PageDown", "PageUp", "Right", "Left", "Period", "T", "M", "Tab", "Escape"]
PROSE = ["", "A title", r"$\gamma$ is {gamma}", "{", "$", "<b>&", '"""', "\\", "0.5", "-3"]


class Monkey:
    def __init__(self, app, seed):
        self.app, self.random = app, random.Random(seed)

    def figure_name(self):
        seen = [name for name in FIGURES if self.app.window.panels[name].is_seen]
        return self.random.choice(seen + ["regions"] * 3 * ("regions" in seen) or ["regions"])

    def place(self, name):
        figure, xy = self.app.figure(name), self.app.scene.points.xy
        compass = figure.steerer.compass if name == "regions" else None
        if compass and self.random.random() < 0.3:
            return self.random.choice(compass.tips(self.app.scene))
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

    def work(self, widget):
        if isinstance(widget, QComboBox):
            if widget.count():
                widget.activated.emit(self.random.randrange(widget.count()))
        elif isinstance(widget, QSlider):
            widget.setValue(self.random.randint(0, widget.maximum()))
        elif menu := getattr(widget, "menu", lambda: None)():  # which would wait for us
            menu.aboutToShow.emit()
            if menu.actions():
                self.random.choice(menu.actions()).trigger()
        elif widget:
            widget.click()

    def combo(self):
        self.work(self.widget(QComboBox))

    def slider(self):
        self.work(self.widget(QSlider))

    def button(self):
        self.work(self.widget(self.random.choice([QCheckBox, QPushButton, QToolButton])))

    def text(self):
        if box := self.widget(QLineEdit):
            box.selectAll()
            QTest.keyClicks(box, self.random.choice(TEXTS))
            QTest.keyClick(box, Qt.Key.Key_Return)

    def method(self):
        name = self.random.choice(list(METHODS))
        self.app.document.apply(Edit("Method", lambda scene: edits.use_text(scene, None, name)))

    def wait(self):
        """Long enough for a result to come, and with it the controls that need one."""
        for _ in range(8):
            time.sleep(0.005)
            pump()

    def act(self):
        moves = [self.mouse] * 6 + [self.command] * 4 + [self.combo, self.button] * 3
        rare = [self.wheel, self.key, self.slider, self.text, self.method, self.wait]
        self.random.choice(moves + rare)()
        pump()


def rest(app):
    """Tuning and a stalled solver may take minutes, so they are stopped as a user would."""
    for button in app.window.findChildren(PlayButton):
        button.pause()
    for box in app.window.findChildren(NoteBox):
        box.finish()
    app.window.panels["tuning"].close()
    app.window.workspace.reveal("regions")
    app.window.menus.actions["Run again"].trigger()

    def is_quiet():
        if app.window.scheduler.longest_stoppable_wait() > 3:
            app.window.scheduler.stop()
        return not app.window.scheduler.is_busy() and not app.is_turning

    for _ in range(3):
        pump()
        app.until(is_quiet)


def check_picture(app):
    feed = app.figure().picture
    if feed.notice and feed.notice.startswith("Stopped"):
        return
    if (request := feed.request_for(app.scene)) is None:
        check_grid(app)
        return
    shown = feed.value
    fresh = request.final()
    if isinstance(fresh, Notice):
        assert feed.notice == fresh.text
    elif fresh.curve:
        np.testing.assert_array_equal(shown.curve.mean, fresh.curve.mean)
    else:
        np.testing.assert_array_equal(shown.pixels, fresh.pixels)
    if shown:
        canvas = app.figure().canvas
        assert canvas.picture is shown
        np.testing.assert_array_equal(canvas.points.xy[:, 0], app.scene.points.xy[:, 0])


def check_grid(app):
    """Kernel PCA's tiles stand in for the picture, unless only the points are shown."""
    feed = app.figure().grid.feed
    if (request := feed.request_for(app.scene)) is None:
        assert app.scene.options.points_only
    elif isinstance(fresh := request.final(), Notice):
        assert feed.notice == fresh.text
    else:
        for shown, expected in zip(feed.value.pictures, fresh.pictures, strict=True):
            np.testing.assert_array_equal(shown.pixels, expected.pixels)


def check_script(app):
    """Copy as Python predicts what the window does."""
    scene = app.scene
    if app.figure().picture.value is None or not len(scene.problem.training):
        return
    names = {}
    with redirect_stdout(None):
        exec(as_python(scene, app.document.shown.source), names)
    rows = scene.problem.rows
    expected = LoadedScene(Source(scene)).predict(rows)
    if scene.method.task == "classification":
        assert list(map(str, names["predict"](rows))) == list(map(str, expected))
    else:
        size = np.nanmax(np.abs(expected))
        np.testing.assert_allclose(names["predict"](rows), expected, atol=1e-4 * size)


def test_random_actions(app, request, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: app.errors.append(error))
    monkey = Monkey(app, request.config.getoption("--seed"))
    monkeypatch.setattr(dialogs, "ask", lambda *_: "Discard")
    app.path_to_choose = tmp_path / "scene.kviz"
    for _ in range(request.config.getoption("--actions") // 100):
        for _ in range(100):
            monkey.act()
        rest(app)
        check_picture(app)
        if app.errors:
            raise app.errors[0]
        check_script(app)

        start, reached = app.document.shown.source.scene, app.scene
        while app.document.shown.history.past:
            app.document.undo()
        assert not differs(app.scene, start)
        while app.document.shown.history.future and differs(app.scene, reached):
            app.document.redo()
        saved, work = dumps(app.scene), app.document.own
        app.window.menus.actions["Save as"].trigger()
        app.window.menus.actions["Open"].trigger()
        app.until(lambda work=work: app.document.own is not work)
        app.document.open(Source(app.scene))  # untitled again, so that examples need no prompt
        assert dumps(app.scene) == saved


class Pilot(Monkey):
    """Stays with one table of many columns, and steers more than it does anything else."""

    def command(self):
        titles = {example.title for example in EXAMPLES.values()} | {"Clear all points"}
        commands = [text for text in COMMANDS if text not in titles]
        self.app.window.menus.actions[self.random.choice(commands)].trigger()

    def select(self):
        ids = self.app.scene.points.ids.tolist()
        chosen = self.random.sample(ids, min(len(ids), self.random.choice([1, 3])))
        self.app.document.change_focus(selection=np.array(chosen, int))

    def steer(self):
        name = self.random.choice(["regions", "regions", "compare"])
        self.app.window.workspace.reveal(name)  # with no wait, since tuning may take minutes
        pump()
        panel = self.app.window.panels[name]
        kind = self.random.choice([QComboBox] * 3 + [QPushButton, QSlider])
        widgets = panel.findChildren(kind)
        found = [w for w in widgets if w.isVisible() and w.accessibleName() in STEERING]
        if found:
            self.work(self.random.choice(found))

    def act(self):
        self.random.choice([super().act] * 4 + [self.steer] * 3 + [self.select])()
        pump()


@pytest.mark.parametrize("method", ["svm", "ridge_regression"])
def test_random_steering(open_app, request, tmp_path, monkeypatch, method):
    iris = load_iris()
    rows = [f"{a},{b},{c},{d},k{k}" for (a, b, c, d), k in zip(iris.data, iris.target, strict=True)]
    (tmp_path / "iris.csv").write_text("\n".join(["a,b,c,d,class", *rows]))
    app = open_app(tmp_path / "iris.csv")
    app.document.apply(Edit("Method", lambda scene: edits.use_text(scene, None, method)))
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: app.errors.append(error))
    monkeypatch.setattr(dialogs, "ask", lambda *_: "Discard")
    pilot = Pilot(app, request.config.getoption("--seed"))
    for _ in range(request.config.getoption("--actions") // 100):
        for _ in range(50):
            pilot.act()
        rest(app)
        if app.errors:
            raise app.errors[0]
        check_picture(app)
        check_script(app)
        save_scene(app.scene, tmp_path / "scene.kviz")
        assert load_scene(tmp_path / "scene.kviz").plane == app.scene.plane


class Lecturer(Monkey):
    """Takes lessons, presents and writes a lecture, and fiddles with whatever is on screen."""

    def command(self):
        texts = self.random.choice([COMMANDS, STAGE_COMMANDS])
        self.app.window.menus.actions[self.random.choice(texts)].trigger()

    def lesson(self):
        taken = lesson(self.random.choice(list(LESSONS)))
        self.app.window.stage.start(taken, self.random.randrange(len(taken.steps)))

    def clicker(self):
        self.app.window.activateWindow()
        QTest.keyClick(self.app.window, getattr(Qt.Key, f"Key_{self.random.choice(CLICKER)}"))

    def write(self):
        dialog = self.app.window.lecturing.dialog
        if dialog is None or not dialog.isVisible():
            return
        kinds = [QPushButton] * 3 + [QLineEdit, QPlainTextEdit, QComboBox, QListWidget]
        widgets = dialog.findChildren(self.random.choice(kinds))
        found = [w for w in widgets if w.isVisible() and w.isEnabled()]
        found = [w for w in found if w.accessibleName() != "Export…"]  # a handout takes long
        widget = self.random.choice(found or [None])
        if isinstance(widget, QListWidget):
            widget.setCurrentRow(self.random.randrange(widget.count() or 1))
        elif isinstance(widget, QLineEdit | QPlainTextEdit):
            widget.selectAll()
            QTest.keyClicks(widget, self.random.choice(PROSE))
            QTest.keyClick(widget, Qt.Key.Key_Return)
        else:
            self.work(widget)

    def act(self):
        moves = [super().act] * 8 + [self.write] * 5 + [self.clicker] * 2
        own = self.app.document.own
        before, was_in_lesson = own.history.scene, self.app.document.in_lesson
        self.random.choice([*moves, self.lesson])()
        pump()
        if was_in_lesson and self.app.document.in_lesson:
            assert contents(own.history.scene) == contents(before), "a lesson changed own work"


def test_random_lecturing(app, request, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: app.errors.append(error))
    lecturer = Lecturer(app, request.config.getoption("--seed"))
    monkeypatch.setattr(dialogs, "ask", lambda _, __, *answers: lecturer.random.choice(answers))
    app.path_to_choose = tmp_path / "lecture.toml"
    window = app.window
    for _ in range(request.config.getoption("--actions") // 100):
        for _ in range(50):
            lecturer.act()
        window.stage.leave()
        if window.stage.is_presenting:
            window.stage.toggle_presenting()
        rest(app)
        if app.errors:
            raise app.errors[0]
        assert window.menuBar().isVisible() and window.menus.toolbar.isVisible()
        assert not window.panels["lesson"].is_seen
        check_picture(app)
        draft = window.lecturing.draft
        if draft.lesson.path and not draft.is_modified:
            saved = load_lesson(draft.lesson.path).steps
            assert [dumps(s.scene()) for s in saved] == [
                dumps(s.scene()) for s in draft.lesson.steps
            ]


def contents(scene):
    """All that counts as work. Where the user is looking does not."""
    return dumps(replace(scene, view=Scene().view))


def points(scene):
    return scene.points.xy.tolist(), scene.points.labels.tolist()


class Clerk:
    """Files at random, answers at random, and keeps its own account of what must be where.

    It never reads the window's idea of what is saved: only the screen, the questions and the disk.
    """

    def __init__(self, open_app, folder, monkeypatch, seed):
        self.open_app = open_app
        self.monkeypatch = monkeypatch
        self.random = random.Random(seed)
        self.paths = [folder / "a.kviz", folder / "b.kviz"]
        self.disk = {}  # the scene that each file must hold
        self.answered = []  # questions and their answers, not yet accounted for
        self.launch()

    def launch(self):
        self.app = self.open_app()
        self.monkeypatch.setattr(dialogs, "ask", self.answer)
        self.file = None
        self.clean = self.app.scene  # as last opened or saved, or as an example came

    def answer(self, parent, question, *answers):
        self.answered.append((question, self.random.choice([answers[0], *answers])))
        return self.answered[-1][1]

    def command(self, text):
        """Gives the command, and returns the scene as it was before."""
        before = self.app.scene
        self.app.window.menus.actions[text].trigger()
        scheduler = self.app.window.scheduler
        self.app.until(lambda: not scheduler.is_busy(Lane.OPEN, Lane.FILES, Lane.SAVE))
        pump()
        return before

    def answer_about(self, words):
        is_asked = self.answered and words in self.answered[0][0]
        return self.answered.pop(0)[1] if is_asked else None

    def account_for_save(self, scene, path):
        """Whether the scene got saved. An empty path is a file dialog that was cancelled."""
        if not path:
            return False
        if path == self.file and contents(self.disk[path]) != contents(self.clean):
            answer = self.answer_about("on disk")
            assert answer, "another program's save was overwritten unasked"
            if answer == "Cancel":
                return False
            if answer == "Save as…":
                return self.account_for_save(scene, self.app.path_to_choose)
        self.file = path
        self.disk[path] = self.clean = scene
        return True

    def may_go_on(self, scene, is_at_stake):
        answer = self.answer_about("not saved")
        assert answer or not is_at_stake, "unsaved work was dropped unasked"
        if answer == "Save":
            return self.account_for_save(scene, self.file or self.app.path_to_choose)
        return answer != "Cancel"

    def is_unsaved(self, scene):
        """An example brings settings of its own, so without a file only the points are sure."""
        if self.file:
            return contents(scene) != contents(self.clean)
        return len(scene.points) > 0 and points(scene) != points(self.clean)

    def expect_on_screen(self, scene):
        assert contents(self.app.scene) == contents(scene), "the window shows the wrong scene"

    def edit(self):
        monkey = Monkey(self.app, self.random.random())
        self.random.choice([monkey.slider, monkey.wheel, self.click, self.click, self.click])()

    def click(self):
        figure = self.app.figure()
        at = [self.random.uniform(0.3, 0.7) * side for side in (figure.width(), figure.height())]
        self.app.stroke([at])

    def undo(self):
        if self.file:  # with no file it could bring back an earlier example, which is no work
            self.command(self.random.choice(["Undo", "Redo"]))

    def save(self):
        text = self.random.choice(["Save", "Save as"])
        scene = self.command(text)
        keeps_name = text == "Save" and self.file
        self.account_for_save(scene, self.file if keeps_name else self.app.path_to_choose)
        self.expect_on_screen(scene)

    def open(self):
        path = self.app.path_to_choose
        if path in self.disk:
            scene = self.command("Open")
            if self.may_go_on(scene, self.is_unsaved(scene)):
                self.file = path
                scene = self.clean = self.disk[path]
            self.expect_on_screen(scene)

    def new(self):
        scene = self.command("New")
        if self.may_go_on(scene, self.is_unsaved(scene)):
            self.file = None
            scene = self.clean = Scene()
        self.expect_on_screen(scene)

    def example(self):
        example = EXAMPLES[self.random.choice(["two-blobs", "cloud", "noisy-sine"])]
        scene = self.command(example.title)
        assert self.is_unsaved(scene) or not self.answered, "browsing examples raised a question"
        if self.may_go_on(scene, self.is_unsaved(scene)):
            assert points(self.app.scene) == points(example.scene())
            self.file = None
            self.clean = self.app.scene
        else:
            self.expect_on_screen(scene)

    def close(self):
        scene = self.command("Quit")
        is_closing = self.may_go_on(scene, self.is_unsaved(scene))
        assert self.app.window.isVisible() != is_closing
        if is_closing:
            self.launch()

    def save_from_elsewhere(self):
        path = self.random.choice(self.paths)
        self.disk[path] = EXAMPLES["cloud"].scene(noise=self.random.uniform(0.5, 1))
        save_scene(self.disk[path], path)

    def act(self):
        self.app.path_to_choose = self.random.choice([*self.paths * 3, ""])
        moves = [self.edit] * 12 + [self.open] * 6 + [self.save] * 4 + [self.example] * 3
        self.random.choice([*moves, self.undo, self.new, self.close, self.save_from_elsewhere])()
        assert self.answered == [], "a question had no cause"
        found = {path: contents(load_scene(path)) for path in self.paths if path.exists()}
        assert found == {path: contents(scene) for path, scene in self.disk.items()}
        assert self.app.window.isWindowModified() or not self.is_unsaved(self.app.scene)


def test_random_filing_loses_no_work(open_app, request, tmp_path, monkeypatch):
    clerk = Clerk(open_app, tmp_path, monkeypatch, request.config.getoption("--seed"))
    for _ in range(request.config.getoption("--actions")):
        clerk.act()


def tour(app):
    """Uses every panel, and ends where it began."""
    app.menu("Dark")
    app.choose("model", "Method", "Ridge classifier")
    for kernel in ("Polynomial", "Typed formula"):
        app.choose("model", "Kernel", kernel)
        for name in FIGURES.keys() - {"lesson"}:
            app.figure(name).grab()
        app.drag(app.scene.points.xy[0], (2, 2))
    app.menu("Export figure")
    app.dialog(ExportDialog).reject()
    app.menu("Copy figure")
    app.start_lesson("angle")
    app.settle()
    app.document.leave_lesson()
    app.menu("Light")
    app.menu("Reset layout")
    app.menu("Save as")
    app.document.open(Source(EXAMPLES["cloud"].scene()))
    app.settle()
    gc.collect()
    pump()
    objects = len(QApplication.allWidgets()) + len(app.window.findChildren(QObject))
    return objects, sys.getallocatedblocks()


def test_going_round_the_same_tour_leaks_nothing(app, tmp_path):
    app.path_to_choose = tmp_path / "scene.kviz"
    for _ in range(2):  # to import every library and fill every cache
        early_objects, early_blocks = tour(app)
    for _ in range(2):
        objects, blocks = tour(app)
    assert objects <= early_objects
    assert blocks - early_blocks < 2 * DRIFT

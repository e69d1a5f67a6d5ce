"""Every way of replacing or saving a scene, in the orders that could cost the user's work."""

import os
import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from kernelviz.app import filing
from kernelviz.app.dialogs.table import TableDialog
from kernelviz.drawing.intents import Edit
from kernelviz.files.scene_file import load_scene, save_scene
from kernelviz.maths.interrupt import checkpoint
from kernelviz.panels.export import Batch
from kernelviz.scene import edits
from kernelviz.scene.examples import EXAMPLES
from tests.driver import LEFT, PLAIN, pump


@pytest.fixture
def path(tmp_path):
    """A scene file of 40 points."""
    save_scene(EXAMPLES["two-blobs"].scene(), tmp_path / "a.kviz")
    return tmp_path / "a.kviz"


def count(path):
    return len(load_scene(path).points)


class Gate:
    """Holds a worker up just after each call of a function, until it is opened."""

    def __init__(self, monkeypatch, owner, name):
        self.reached = threading.Event()
        self.opened = threading.Event()
        original = getattr(owner, name)

        def held(*arguments):
            result = original(*arguments)
            self.reached.set()
            while not self.opened.wait(0.01):
                checkpoint()
            return result

        monkeypatch.setattr(owner, name, held)


def trigger(app, text):
    app.window.menus.actions[text].trigger()
    pump()


def by_menu(app, path):
    app.open(path)


def by_recent(app, path):
    app.window.preferences.remember(path)
    app.window.menus.recent.aboutToShow.emit()
    app.window.menus.recent.actions()[0].trigger()


def by_drop(app, path):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(path)])
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, PLAIN))


@pytest.mark.parametrize("reopen", [by_menu, by_recent, by_drop])
def test_reopening_the_edited_file_and_answering_save_shows_what_was_saved(open_app, path, reopen):
    app = open_app(path)
    app.add_point()
    app.answers = ["Save"]
    reopen(app, path)
    app.settle()
    assert len(app.scene.points) == count(path) == 41
    assert len(app.questions) == 1 and not app.window.isWindowModified()


def test_an_edit_made_while_a_file_is_read_is_asked_about(open_app, path, monkeypatch):
    app = open_app(path)
    gate = Gate(monkeypatch, filing, "open_source")
    app.window.filing.open(path)
    app.until(gate.reached.is_set)
    app.add_point()
    app.answers = ["Save"]
    gate.opened.set()
    app.settle()
    assert len(app.scene.points) == count(path) == 41


def test_a_save_made_while_the_same_file_is_read_is_what_opens(open_app, path, monkeypatch):
    app = open_app(path)
    app.add_point()
    gate = Gate(monkeypatch, filing, "open_source")
    app.answers = ["Discard"]
    app.window.filing.open(path)
    app.until(gate.reached.is_set)
    trigger(app, "Save")
    gate.opened.set()
    app.settle()
    assert len(app.scene.points) == count(path) == 41


def test_new_is_not_undone_by_an_earlier_open_that_was_slow(app, path, monkeypatch):
    gate = Gate(monkeypatch, filing, "open_source")
    app.window.filing.open(path)
    app.until(gate.reached.is_set)
    trigger(app, "New")
    gate.opened.set()
    app.settle()
    assert len(app.scene.points) == 0


def test_an_open_never_overtakes_the_saves_before_it(open_app, path, monkeypatch):
    app = open_app(path)
    gate = Gate(monkeypatch, os, "fsync")
    for x in (5, 6):
        app.add_point((x, 7))
        trigger(app, "Save")
        app.window.filing.open(path)
    gate.opened.set()
    app.settle()
    assert len(app.scene.points) == count(path) == 42
    assert app.questions == [] and app.document.own.history.past == []


def test_an_edit_made_during_a_save_is_still_unsaved(open_app, path, monkeypatch):
    app = open_app(path)
    app.add_point()
    gate = Gate(monkeypatch, os, "fsync")
    app.answers = ["Save", "Cancel"]
    app.window.close()
    app.add_point((6, 6))
    gate.opened.set()
    app.settle()
    assert count(path) == 41
    assert app.window.isVisible() and app.window.isWindowModified()


def test_neither_quit_nor_stop_cuts_a_save_short(app, tmp_path, monkeypatch):
    gate = Gate(monkeypatch, os, "fsync")
    app.path_to_choose = tmp_path / "copy.kviz"
    trigger(app, "Save as")
    trigger(app, "Stop")
    app.window.close()
    gate.opened.set()
    app.until(lambda: not app.window.isVisible())
    assert count(tmp_path / "copy.kviz") == 40


def test_an_example_chosen_during_a_first_save_does_not_inherit_the_file(
    app, tmp_path, monkeypatch
):
    gate = Gate(monkeypatch, os, "fsync")
    app.path_to_choose = tmp_path / "mine.kviz"
    trigger(app, "Save")
    trigger(app, "Moons")
    gate.opened.set()
    app.settle()
    assert len(app.scene.points) == 120 and app.document.own.source.path is None


def test_saving_and_opening_do_not_wait_for_an_export(open_app, path, monkeypatch):
    app = open_app(path)
    gate = Gate(monkeypatch, Batch, "compute")
    trigger(app, "Copy figure")
    app.until(gate.reached.is_set)
    app.add_point()
    trigger(app, "Save")
    app.window.filing.open(path)
    app.until(lambda: not app.document.own.history.past, seconds=20)
    assert len(app.scene.points) == count(path) == 41


def test_a_table_takes_the_place_of_work_only_after_the_question(open_app, path, tmp_path):
    (tmp_path / "t.csv").write_text("x,t\n1.5,2\n2.5,3\n3.5,1\n")
    app = open_app(path)
    app.window.filing.open(tmp_path / "t.csv")
    app.add_point()
    app.settle()
    app.answers = ["Save"]
    app.dialog(TableDialog).accept()
    app.settle()
    assert len(app.scene.points) == 3 and count(path) == 41


OWN_WORK = {
    "placed": lambda scene: edits.add(scene, (3, 3), 0),
    "moved": lambda scene: edits.move(scene, [0], (3, 3)),
    "deleted": lambda scene: edits.delete(scene, [0]),
    "relabelled": lambda scene: edits.relabel(scene, [0], 1),
    "renamed": lambda scene: edits.restyle(scene, 0, "cats", "#123456"),
}


@pytest.mark.parametrize("change", OWN_WORK)
def test_an_example_asks_before_it_replaces_the_users_points(app, tmp_path, change):
    app.document.apply(Edit(change, OWN_WORK[change]))
    mine = app.scene
    app.menu("Two blobs")
    assert len(app.questions) == 1 and app.scene is mine
    app.answers = ["Save"]
    app.path_to_choose = tmp_path / "mine.kviz"
    app.menu("Moons")
    saved = load_scene(tmp_path / "mine.kviz")
    assert saved.points.xy.tolist() == mine.points.xy.tolist() and saved.classes == mine.classes
    assert len(app.scene.points) == 120
    assert app.window.close() and len(app.questions) == 2


def test_browsing_examples_asks_nothing(app):
    for title in ("Moons", "Noisy sine", "Circles"):
        app.menu(title)
    assert not app.window.isWindowModified()
    app.choose("model", "Kernel", "Polynomial")
    app.choose("model", "Held out", "20% at random")
    for command in ("XOR", "Undo", "Spirals", "Clear all points", "Cloud"):
        app.menu(command)
    assert app.questions == []
    assert len(app.scene.points) == 20 and app.scene.kernel.name == "poly"


@pytest.fixture
def overtaken(open_app, path):
    """A window with 41 points, whose file another window has since saved with 42."""
    other = open_app(path)
    app = open_app(path)  # the last one opened gets the questions
    other.add_point()
    other.add_point()
    other.menu("Save")
    app.add_point()
    return app


@pytest.mark.parametrize(("answer", "points"), [("Cancel", 42), ("Replace", 41), ("Save as…", 42)])
def test_saving_over_another_windows_save_asks(overtaken, path, answer, points):
    app = overtaken
    app.answers = [answer]
    app.path_to_choose = path.with_name("b.kviz")
    app.menu("Save")
    assert app.questions == ["Another window or program has changed “a.kviz” on disk."]
    assert count(path) == points
    assert app.window.isWindowModified() == (answer == "Cancel")
    assert app.path_to_choose.exists() == (answer == "Save as…")


def test_a_save_that_was_called_off_keeps_the_window_open(overtaken, path):
    overtaken.answers = ["Save", "Cancel"]
    overtaken.window.close()
    overtaken.settle()
    assert overtaken.window.isVisible() and count(path) == 42


def test_only_the_contents_of_a_file_count_as_a_change(open_app, path):
    app = open_app(path)
    for disturb in (path.touch, path.unlink):
        disturb()
        app.add_point()
        app.menu("Save")
    assert app.questions == [] and count(path) == 42
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"7.0", b"8.0"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    app.menu("Save")
    assert len(app.questions) == 1 and load_scene(path).points.xy[-1].tolist() == [8, 8]


@pytest.mark.parametrize("is_changed", [False, True])
def test_recovered_work_knows_whether_its_file_has_changed_since(open_app, path, is_changed):
    crashed = open_app(path)
    crashed.add_point()
    crashed.window.shut_down()
    app = open_app(path)
    if is_changed:
        app.add_point()
        app.add_point()
    app.answers = ["Recover", "Save"] if is_changed else ["Recover"]
    app.menu("Recover unsaved work")
    assert len(app.scene.points) == 41
    app.menu("Save")
    assert count(path) == (42 if is_changed else 41)


def test_a_lesson_saved_over_the_users_file_leaves_their_work_unsaved(open_app, path):
    app = open_app(path)
    app.start_lesson("svm")
    app.save_as(path)
    app.document.leave_lesson()
    assert app.window.isWindowModified()

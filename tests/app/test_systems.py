"""What differs between Windows, macOS and Linux."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QFont, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kernelviz import cli
from kernelviz.app import system
from kernelviz.app.dialogs import base as dialogs
from kernelviz.app.dialogs.shortcuts import as_on_keyboard
from kernelviz.app.preferences import data_folder
from kernelviz.cli import desktop
from kernelviz.errors import InputError
from kernelviz.files.atomic import replacing
from tests.driver import NONE, PLAIN

Phase = Qt.ScrollPhase
CONTROL = Qt.KeyboardModifier.ControlModifier


class Pad:
    """Sends a figure what a system would, and follows the place that began under the pointer."""

    def __init__(self, app, name="regions"):
        self.app = app
        self.figure = app.figure(name)
        self.plot = self.figure.plane if name == "vectors" else self.figure.canvases[0].plot
        self.at = self.plot.area.center() + QPointF(30, 20)
        self.place = self.plot.data(self.at)
        self.width = self.plot.box.width

    def scroll(self, angle, pixels=(0, 0), phase=Phase.NoScrollPhase, modifiers=PLAIN, ms=0):
        at = self.at
        event = QWheelEvent(at, at, QPoint(*pixels), QPoint(*angle), NONE, modifiers, phase, False)
        event.setTimestamp(ms)
        self._send(event)

    def pinch(self, value):
        kind = Qt.NativeGestureType.ZoomNativeGesture
        device = QPointingDevice.primaryPointingDevice()
        at = self.at
        self._send(QNativeGestureEvent(kind, device, 2, at, at, at, value, QPointF()))

    def _send(self, event):
        QApplication.sendEvent(self.figure.viewport(), event)
        self.app.settle()

    @property
    def moved(self):
        return pytest.approx(self.plot.pixels(self.place) - self.at.toTuple(), abs=0.5)

    @property
    def zoom(self):
        return pytest.approx(self.width / self.plot.box.width, rel=0.01)


@pytest.mark.parametrize("name", ["regions", "vectors"])
def test_two_fingers_pan_and_a_pinch_zooms_as_macos_reports_them(app, name):
    pad = Pad(app, name)
    pad.scroll((0, 0), phase=Phase.ScrollBegin)
    pad.scroll((0, 120), (0, 60), Phase.ScrollUpdate)
    pad.scroll((-50, 0), (-25, 0), Phase.ScrollMomentum)
    assert (pad.moved, pad.zoom) == (np.array([-25, 60]), 1)
    pad = Pad(app, name)
    pad.pinch(0.1)
    assert (pad.moved, pad.zoom) == (np.zeros(2), 1.1)


def test_two_fingers_pan_and_a_pinch_zooms_as_windows_reports_them(app):
    pad = Pad(app)
    pad.scroll((0, 4), ms=1000)
    pad.scroll((0, 120), ms=1010)  # a wheel's step, but in the middle of a stroke
    pad.scroll((-30, 0), ms=1020)
    assert (pad.moved, pad.zoom) == (np.array([-15, 62]), 1)
    pad = Pad(app)
    pad.scroll((0, 68), modifiers=CONTROL, ms=1030)
    assert (pad.moved, pad.zoom) == (np.zeros(2), 1.1)


@pytest.mark.parametrize("step", [120, 15])
def test_a_wheel_zooms_once_the_fingers_have_paused(app, step):
    Pad(app).scroll((0, 4), ms=1000)
    pad = Pad(app)
    for _ in range(120 // step):
        pad.scroll((0, step), pixels=(0, 20), ms=2000)
    assert (pad.moved, pad.zoom) == (np.zeros(2), 1.18)


def test_a_mac_has_its_own_keys_and_items(qapp, open_app, monkeypatch):
    from kernelviz.app import menus

    class Mac:
        platform = "darwin"

    monkeypatch.setattr(menus, "sys", Mac)
    monkeypatch.setattr("kernelviz.app.dialogs.shortcuts.sys", Mac)
    actions = open_app().window.menus.actions
    assert {"Copy", "Paste"} <= {action.text() for action in actions.values()}
    shown = [action.shortcut().toString() for action in actions.values()]
    assert not {f"F{number}" for number in range(1, 13)} & {*shown}
    bound = [key.toString() for action in actions.values() for key in action.shortcuts()]
    assert len(bound) == len({*bound})
    assert as_on_keyboard("Ctrl+arrows, PgUp") == "⌘ arrows, fn ↑"


def test_svg_text_has_fonts_to_fall_back_on(qapp, tmp_path):
    assert cli.main(["render", "example:moons", "-o", str(tmp_path / "a.svg")]) == 0
    texts = ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")
    assert {text.get("font-family").split(", ")[-1] for text in texts} == {"sans-serif"}


def test_the_tests_keep_their_settings_apart(tmp_path_factory):
    assert data_folder().is_relative_to(tmp_path_factory.getbasetemp())


@pytest.mark.skipif(sys.platform != "win32", reason="others can replace a file that is open")
def test_saving_over_an_open_file_says_why_not_and_loses_nothing(tmp_path):
    path = tmp_path / "points.csv"
    path.write_text("old")
    refusal = pytest.raises(InputError, match="another program has it open")
    with path.open(), refusal, replacing(path) as scratch:
        scratch.write_text("new")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("points.csv", "old")]


@pytest.mark.parametrize("words", [["absent.csv"], ["--absent"]])
def test_with_no_terminal_a_refusal_is_shown_in_a_box(qapp, monkeypatch, words):
    shown = []
    monkeypatch.setattr(dialogs, "ask", lambda parent, text, *answers: shown.append(text))
    monkeypatch.setattr(sys, "argv", ["kernelviz-gui", *words])
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert desktop.main() == 2
    assert len(shown) == 1 and words[0] in shown[0]


WITHOUT_EGL = """
import sys

class NoEgl:
    def find_spec(self, name, *_):
        if name in ("PySide6.QtGui", "PySide6.QtWidgets"):
            raise ImportError("libEGL.so.1: cannot open shared object file: No such file")

sys.meta_path.insert(0, NoEgl())
from kernelviz.cli import main
sys.exit(main())
"""


@pytest.mark.parametrize("words", [[], ["render", "example:moons", "-o", "a.png"]])
def test_a_library_that_qt_lacks_is_named(words, tmp_path):
    ended = subprocess.run(
        [sys.executable, "-c", WITHOUT_EGL, *words],
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2
    assert "libEGL.so.1" in line and "install libegl1;" in line


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has Qt's xcb plugin")
@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libxcb-cursor.so.0", "libxcb-cursor0"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ("libgthread-2.0.so.0", "libglib2.0-0"),
    ],
)
def test_a_library_that_the_window_lacks_is_named(monkeypatch, library, package):
    def lacking(path):
        raise OSError(f"{library}: cannot open shared object file: No such file or directory")

    monkeypatch.setattr(ctypes, "CDLL", lacking)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", "unused")
    with pytest.raises(InputError, match=f"{library}.*install {package};"):
        system.require_display()


@pytest.mark.parametrize(("first", "given"), [("Save", "Save"), ("Replace", "Cancel")])
def test_enter_gives_an_answer_that_destroys_nothing(qapp, first, given):
    QTimer.singleShot(0, lambda: QTest.keyClick(qapp.activeModalWidget(), Qt.Key.Key_Return))
    assert dialogs.ask(None, "Sure?", first, "Cancel") == given


def test_a_good_save_takes_the_place_of_a_bad_ones_warning(app, tmp_path):
    (tmp_path / "folder.kviz").mkdir()
    app.save_as(tmp_path / "folder.kviz")
    assert app.message.startswith("Cannot write")
    app.save_as(tmp_path / "scene.kviz")
    assert app.message == "Saved scene.kviz."


def test_a_large_font_does_not_push_the_window_past_a_small_screen(qapp, open_app):
    usual = qapp.font()
    qapp.setFont(QFont(usual.family(), 13))
    try:
        assert open_app().window.width() == 1280
    finally:
        qapp.setFont(usual)

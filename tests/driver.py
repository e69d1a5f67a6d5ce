"""Works a real window through mouse and key events."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QLineEdit, QPushButton
from shiboken6 import Shiboken

from kernelviz.app.dialogs import base as dialogs
from kernelviz.app.window import MainWindow
from kernelviz.drawing.intents import Edit
from kernelviz.files.lessons import lesson
from kernelviz.files.sources import OpenOptions, Source, open_source
from kernelviz.scene import edits

LEFT = Qt.MouseButton.LeftButton
RIGHT = Qt.MouseButton.RightButton
NONE = Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier


def send_mouse(figure, kind, at, button, held, modifiers=PLAIN):
    at = QPointF(*map(float, at))
    event = QMouseEvent(kind, at, figure.mapToGlobal(at), button, held, modifiers)
    QApplication.sendEvent(figure.viewport(), event)


def pump():
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class Driver:
    def __init__(self, qtbot, folder, monkeypatch, source="example:two-blobs", **options):
        self.folder = folder
        self.errors = []
        self.answers = []
        self.questions = []
        self.path_to_choose = ""
        monkeypatch.setattr(dialogs, "ask", self._answer)
        for name in ("getSaveFileName", "getOpenFileName"):
            monkeypatch.setattr(QFileDialog, name, self._choose_path)
        if not isinstance(source, Source):
            source = open_source(str(source), OpenOptions(**options))
        self.window = MainWindow(source, folder / "profile")
        self.window.stage.set_motion(False)
        self.window.scheduler.failed.connect(self.errors.append)
        self.document = self.window.document
        self.window.resize(1280, 690)
        self.window.show()
        self.window.activateWindow()
        qtbot.waitExposed(self.window)
        self.settle()

    def _choose_path(self, *_):
        # A system's own dialog lets the dialog that led to it be deleted meanwhile.
        for dialog in self.window.findChildren(dialogs.Dialog):
            if dialog.isHidden():
                for widget in dialog.findChildren(QComboBox):
                    Shiboken.delete(widget)
        return str(self.path_to_choose), ""

    def _answer(self, parent, question, *answers):
        self.questions.append(question)
        return self.answers.pop(0) if self.answers else answers[-1]

    @property
    def scene(self):
        return self.document.scene

    @property
    def message(self):
        return self.window.toast.text()

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "gave up waiting"
            time.sleep(0.001)
            pump()

    def settle(self):
        for _ in range(3):  # a result may cause a paint, which may ask for formulas
            pump()
            self.until(lambda: not self.window.scheduler.is_busy() and not self.is_turning)

    def start_lesson(self, name, step=1):
        self.window.stage.start(lesson(name), step - 1)
        self.settle()

    def press(self, button):
        """One of the lesson card's."""
        self.control("lesson", QPushButton, button).click()
        self.settle()

    @property
    def is_turning(self):
        if self.window.stage.is_busy:
            return True
        panels = (self.window.panels[name] for name in ("regions", "compare"))
        return any(panel.is_built and panel.figure.turn.is_running for panel in panels)

    def panel(self, name):
        if not self.window.panels[name].is_seen:
            self.window.workspace.reveal(name)
            self.settle()
        return self.window.panels[name]

    def figure(self, name="regions"):
        return self.panel(name).figure

    @property
    def picture(self):
        return self.figure().canvas.picture

    def at(self, xy, name="regions"):
        """The pixel of a figure at which these coordinates lie."""
        figure = self.figure(name)
        return (figure.plane if name == "vectors" else figure.canvases[0].plot).pixels(xy)

    def hover(self, at, name="regions"):
        send_mouse(self.figure(name), QEvent.Type.MouseMove, at, NONE, NONE)

    def stroke(self, path, name="regions", button=LEFT, modifiers=PLAIN, between=pump):
        figure = self.figure(name)
        send_mouse(figure, QEvent.Type.MouseButtonPress, path[0], button, button, modifiers)
        for at in path[1:]:
            send_mouse(figure, QEvent.Type.MouseMove, at, NONE, button, modifiers)
            between()
        send_mouse(figure, QEvent.Type.MouseButtonRelease, path[-1], button, NONE, modifiers)

    def click(self, xy, name="regions", **how):
        self.stroke([self.at(xy, name)], name, **how)
        self.settle()

    def drag(self, start, end, name="regions", **how):
        self.stroke(np.linspace(self.at(start, name), self.at(end, name), 6), name, **how)
        self.settle()

    def wheel(self, at, notches, name="regions"):
        at = QPointF(*map(float, at))
        turn = QPoint(0, 120 * notches)
        event = QWheelEvent(
            at, at, QPoint(), turn, NONE, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(self.figure(name).viewport(), event)

    def keys(self, *keys, name="regions", modifiers=PLAIN):
        self.figure(name).setFocus()
        for key in keys:
            QTest.keyClick(self.figure(name), getattr(Qt.Key, f"Key_{key}"), modifiers)
        self.settle()

    def menu(self, text):
        self.window.menus.actions[text].trigger()
        self.settle()

    def control(self, panel, kind, name):
        widgets = self.panel(panel).findChildren(kind)
        (found,) = (w for w in widgets if w.accessibleName() == name and w.isVisible())
        return found

    def choose(self, panel, name, text):
        combo = self.control(panel, QComboBox, name)
        assert combo.findText(text) >= 0
        combo.activated.emit(combo.findText(text))
        self.settle()

    def type(self, panel, name, text, wait=True):
        box = self.control(panel, QLineEdit, name)
        box.selectAll()
        QTest.keyClicks(box, str(text))
        QTest.keyClick(box, Qt.Key.Key_Return)
        if wait:
            self.settle()

    def open(self, path):
        self.path_to_choose = path
        self.menu("Open")

    def save_as(self, path):
        self.path_to_choose = path
        self.menu("Save as")

    def add_point(self, xy=(7, 7)):
        """At once, with no wait for the workers."""
        self.document.apply(Edit("Add", lambda scene: edits.add(scene, xy, 0)))

    def dialog(self, kind):
        (found,) = (d for d in self.window.findChildren(kind) if d.isVisible())
        return found

    def class_shown_at(self, xy):
        """Which class's hue the canvas has at a place, read from the painted pixels."""
        ratio = self.figure().devicePixelRatioF()
        hue = self.figure().grab().toImage().pixelColor(*(self.at(xy) * ratio).astype(int)).hueF()
        gaps = [abs((hue - QColor(c.colour).hueF() + 0.5) % 1 - 0.5) for c in self.scene.classes]
        return int(np.argmin(gaps))

"""A real window, driven by mouse events and watched for stalls."""

import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QMouseEvent

from kernelviz.app.dialogs.export import ExportDialog
from kernelviz.app.launch import sharing_with_workers
from kernelviz.app.window import MainWindow
from kernelviz.drawing.theme import application
from kernelviz.files.sources import Source

LEFT = Qt.MouseButton.LeftButton
NONE = Qt.MouseButton.NoButton
FRAME_MS = 1000 / 60
DRAG_RADIUS = 40  # pixels


class Paint(NamedTuple):
    ended: float
    scene: object  # whose points it drew
    problem: object  # this and the rest are of its picture
    is_exact: bool
    box: object


class Dragged(NamedTuple):
    pictures: float  # new ones in a second
    moves: float  # paints in a second that show a newer scene
    to_exact: float  # milliseconds after the last move
    longest_stall: float


def wait(seconds):
    loop = QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(max(0, round(1000 * seconds)))
    loop.exec()


def each_frame(seconds):
    """The number of each frame as it comes. One that has passed is skipped, as a mouse's is."""
    began = perf_counter()
    frame = 0
    while perf_counter() - began < seconds:
        frame = max(frame + 1, int(1000 * (perf_counter() - began) / FRAME_MS))
        yield frame
        wait(began + frame * FRAME_MS / 1000 - perf_counter())


class Bench:
    def __init__(self, window):
        self.window = window
        self.document = window.document
        self.paints = []
        self.longest_stall = 0.0
        self._beat = perf_counter()
        self._heart = QTimer(interval=4, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._note_beat)

    def _note_beat(self):
        now = perf_counter()
        self.longest_stall = max(self.longest_stall, 1000 * (now - self._beat))
        self._beat = now

    def reset(self):
        """Start watching for stalls."""
        self._heart.start()
        self.paints.clear()
        self.longest_stall = 0.0
        self._beat = perf_counter()

    @property
    def figure(self):
        return self.window.panels["regions"].figure

    def watch_paints(self):
        figure = self.figure
        paint = self.figure.paintEvent

        def paint_and_note(event):
            paint(event)
            if picture := figure.canvas.picture:
                shown = picture.fit.problem, picture.is_exact, picture.box
                self.paints.append(Paint(perf_counter(), figure.drawn, *shown))

        figure.paintEvent = paint_and_note

    def settle(self, most=120):
        deadline = perf_counter() + most
        wait(0.03)
        while self._is_busy() and perf_counter() < deadline:
            wait(0.01)
        wait(0.02)

    def _is_busy(self):
        regions = self.window.panels["regions"]
        is_turning = regions.is_built and regions.figure.turn.is_running
        return is_turning or self.window.scheduler.is_busy()

    @property
    def canvas_size(self):
        return self.figure.pixel_size(self.figure.canvas.plot)

    @property
    def last_point(self):
        return self.figure.canvas.plot.pixels(self.figure.canvas.points.xy[-1])

    def size_canvas(self, width, height):
        """In the screen's own pixels, of which QT_SCALE_FACTOR=2 puts two to each of Qt's."""
        size = QSize(width, height) / self.figure.devicePixelRatioF()
        for _ in range(6):
            if (area := self.figure.canvas.plot.area.size().toSize()) == size:
                break
            self.window.resize(self.window.size() + size - area)
            wait(0.15)
        self.settle()

    def float_panel(self, name):
        """In the screen's far corner, so that the canvas keeps its size."""
        panel = self.window.panels[name]
        panel.setFloating(True)
        panel.show()
        panel.resize(480, 480)
        panel.move(panel.screen().geometry().right() - 500, 40)
        self.settle(most=5)

    def follow(self, move, seconds, release=lambda: None):
        """Call `move` with the number of each frame, and count what is painted meanwhile."""
        self.reset()
        began = perf_counter()
        for frame in each_frame(seconds):
            last = perf_counter()
            move(frame)
        seconds = perf_counter() - began
        pictures = len({(id(paint.problem), paint.box) for paint in self.paints})
        moves = len({id(paint.scene) for paint in self.paints})
        release()
        self.settle(most=20)
        to_exact = self.exact_since(last)
        return Dragged(pictures / seconds, moves / seconds, to_exact, self.longest_stall)

    def drag(self, start, seconds):
        """Round a circle."""

        def move(frame):
            turn = np.array([np.sin(frame / 20), 1 - np.cos(frame / 20)])
            self.mouse(QEvent.Type.MouseMove, start + 5 + DRAG_RADIUS * turn)

        self.mouse(QEvent.Type.MouseButtonPress, start)
        return self.follow(move, seconds, lambda: self.mouse(QEvent.Type.MouseButtonRelease, start))

    def export(self, path):
        """The canvas at 300 dpi. Stalls are watched from when its dialog is accepted."""
        self.window.filing.ask_path = lambda *_: path
        self.window.exporting._used = {("Export figure", path.suffix): 300}
        self.window.exporting.figure("regions")
        self.settle()
        self.reset()
        self.window.findChildren(ExportDialog)[-1].accept()
        self.settle()

    def mouse(self, kind, at):
        at = QPointF(*map(float, at))
        button = NONE if kind == QEvent.Type.MouseMove else LEFT
        held = NONE if kind == QEvent.Type.MouseButtonRelease else LEFT
        event = QMouseEvent(kind, at, at, button, held, Qt.KeyboardModifier.NoModifier)
        application().sendEvent(self.figure.viewport(), event)

    def exact_since(self, start):
        """Milliseconds from `start` to the first paint of the scene's exact picture."""
        scene = self.document.scene
        wanted = scene.problem, True, self.figure.canvas.plot.box
        ends = (
            paint.ended
            for paint in self.paints
            if paint.ended > start and paint[2:] == wanted and paint.problem.plane == scene.plane
        )
        return 1000 * (next(ends, float("nan")) - start)


@contextmanager
def bench(scene, columns=("regions", "model")):
    application()
    with tempfile.TemporaryDirectory() as folder, sharing_with_workers():
        window = MainWindow(Source(scene), Path(folder))
        window.workspace.arrange(columns)
        window.show()
        driver = Bench(window)
        driver.settle()
        driver.watch_paints()
        try:
            yield driver
        finally:
            window.shut_down()
            window.scheduler.close(seconds=600)
            window.hide()
            window.deleteLater()

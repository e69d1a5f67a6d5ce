"""A real window, driven by mouse events and watched for stalls."""

import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QEvent, QEventLoop, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QMouseEvent

from kernelviz.app.launch import sharing_with_workers
from kernelviz.app.window import MainWindow
from kernelviz.drawing.theme import application
from kernelviz.files.sources import Source

LEFT = Qt.MouseButton.LeftButton
NONE = Qt.MouseButton.NoButton


class Bench:
    def __init__(self, window):
        self.window = window
        self.document = window.document
        self.paints = []  # (when it ended, the picture that it showed)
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
            picture = figure.canvas.picture
            self.paints.append(
                (
                    perf_counter(),
                    picture and picture.fit.problem,
                    picture and picture.is_exact,
                    picture and picture.box,
                )
            )

        figure.paintEvent = paint_and_note

    def wait(self, seconds):
        loop = QEventLoop()
        timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(loop.quit)
        timer.start(round(1000 * seconds))
        loop.exec()

    def settle(self, most=120):
        deadline = perf_counter() + most
        self.wait(0.03)
        while self._is_busy() and perf_counter() < deadline:
            self.wait(0.01)
        self.wait(0.02)

    def _is_busy(self):
        regions = self.window.panels["regions"]
        is_turning = regions.is_built and regions.figure.turn.is_running
        return is_turning or self.window.scheduler.is_busy()

    def size_canvas(self, width, height):
        for _ in range(6):
            area = self.figure.canvas.plot.area.size().toSize()
            self.window.resize(self.window.size() + QSize(width, height) - area)
            self.wait(0.15)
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
            when
            for when, *shown in self.paints
            if when > start and tuple(shown) == wanted and shown[0].plane == scene.plane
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

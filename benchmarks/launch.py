"""From starting Python to the first picture, beside a bare pyqtgraph window."""

import os
import subprocess
import sys
import tempfile
from time import time

import numpy as np

BARE = """
import os, time
from PySide6.QtWidgets import QApplication
import pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print(time.time(), flush=True)
        os._exit(0)
app = QApplication([])
plot = Plot()
plot.show()
app.exec()
"""
OURS = """
import os, time
from kernelviz.app import launch
from kernelviz.cli import main
open_window = launch.open_window
def open_and_watch(*arguments):
    window = open_window(*arguments)
    figure = window.panels["regions"].figure
    paint = figure.paintEvent
    def paint_and_note(event):
        paint(event)
        if figure.canvas.picture:
            print(time.time(), flush=True)
            os._exit(0)
    figure.paintEvent = paint_and_note
    return window
launch.open_window = open_and_watch
main([])
"""


def launch():
    """Both sides have their bytecode, as any installed package does: a first run compiles it."""

    def once(code, bytecode):
        with tempfile.TemporaryDirectory() as folder:
            environment = {**os.environ, "KERNELVIZ_HOME": folder, "PYTHONPYCACHEPREFIX": bytecode}
            environment.pop("PYTHONDONTWRITEBYTECODE", None)
            start = time()
            end = float(subprocess.check_output([sys.executable, "-c", code], env=environment))
            return 1000 * (end - start)

    with tempfile.TemporaryDirectory() as bytecode:
        _, *times = [(once(BARE, bytecode), once(OURS, bytecode)) for _ in range(6)]
    peer, ours = np.median(times, axis=0)
    return peer, ours, ""

"""A scene in a real IPython kernel."""

import base64
import os
import sys
import time
from pathlib import Path

import pytest
from jupyter_client import KernelManager
from PySide6.QtGui import QImage

START = """
import os
import kernelviz as kv
from kernelviz.drawing.intents import Edit
from kernelviz.scene import edits

def windows():
    from PySide6.QtWidgets import QApplication
    from kernelviz.app.window import MainWindow
    everything = QApplication.topLevelWidgets()
    return [w for w in everything if isinstance(w, MainWindow) and w.isVisible()]

def add_point(window):
    window.document.apply(Edit("Add", lambda scene: edits.add(scene, (7, 7), 1)))

scene = kv.load([[0, 0], [1, 0], [0, 2], [1, 3]], [10, 10, 20, 20])
"""


class Notebook:
    def __init__(self, client):
        self.client = client
        self.pause = 0

    def outputs(self, request):
        """What the cell displays and prints. An error in it fails the test."""
        while True:
            message = self.client.get_iopub_msg(timeout=60)
            content = message["content"]
            if message["parent_header"].get("msg_id") != request:
                continue
            assert message["msg_type"] != "error", "\n".join(content["traceback"])
            if content.get("execution_state") == "idle":
                return
            if "data" in content or content.get("name") == "stdout":
                yield content.get("data") or {"stdout": content["text"]}

    def run(self, code):
        time.sleep(self.pause)
        return {k: v for data in self.outputs(self.client.execute(code)) for k, v in data.items()}

    def value(self, code):
        return self.run(code)["text/plain"]


@pytest.fixture
def kernel(tmp_path):
    """On Linux it starts with no display. Its connection is through files, not ports."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM") if sys.platform == "linux" else ()
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment |= {
        "IPYTHONDIR": str(tmp_path),
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }
    manager = KernelManager(transport="ipc", ip=str(tmp_path / "k"))
    manager.start_kernel(env=environment, cwd=tmp_path)
    client = manager.client()
    client.start_channels()
    try:
        client.wait_for_ready(timeout=60)
        notebook = Notebook(client)
        notebook.run(START)
        yield manager, notebook
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_a_scene_shows_inline_with_no_display_and_a_window_can_follow(kernel):
    manager, notebook = kernel
    shown = notebook.run("scene")
    image = QImage.fromData(base64.b64decode(shown["image/png"]))
    assert image.width() >= 600 and "4 points of 2 inputs" in shown["text/plain"]
    assert "image/png" not in notebook.run("kv.load([[0, 0], [1, 1]])")
    assert notebook.value("'QT_QPA_PLATFORM' in os.environ") == "False"
    refusal = notebook.run("try: kv.show(scene)\nexcept kv.InputError as error: print(error)")
    assert "no display" in refusal["stdout"]

    notebook.run("os.environ['QT_QPA_PLATFORM'] = 'offscreen'")  # which stands for a display
    cell = notebook.client.execute("""
from kernelviz.app import launch
from PySide6.QtCore import QTimer

def opened(*arguments, open_window=launch.open_window):
    window = open_window(*arguments)
    QTimer.singleShot(0, lambda: (add_point(window), print("edited", flush=True)))
    return window

launch.open_window = opened
left = kv.show(scene)
""")
    outputs = notebook.outputs(cell)
    assert "edited" in next(outputs)["stdout"]
    manager.interrupt_kernel()
    list(outputs)
    assert (
        notebook.value("left.y.tolist(), len(scene.X), windows()")
        == "([10, 10, 20, 20, 20], 4, [])"
    )
    assert "image/png" in notebook.run("left")


@pytest.mark.skipif(os.name != "posix", reason="connects through Unix sockets")
def test_under_the_qt_loop_show_returns_at_once_and_follows_the_window(kernel):
    _, notebook = kernel
    notebook.run("os.environ.update(QT_QPA_PLATFORM='offscreen', QT_API='pyside6')")
    notebook.pause = 0.3  # ipykernel's Qt loop can miss a cell that follows another at once
    notebook.run("%gui qt")
    notebook.run("import gc; live = kv.show(scene); other = kv.show('example:moons')")
    assert notebook.value("len(windows()), live.predict([[7, 7]]).item()") == "(2, 20)"
    notebook.run("first, second = sorted(windows(), key=lambda w: len(w.document.scene.points))")
    notebook.run("add_point(first); first.interrupt()")
    assert notebook.value("len(live.X), len(windows())") == "(5, 1)"
    assert "image/png" in notebook.run("live")
    assert notebook.value("gc.isenabled()") == "False"
    notebook.run("second.close()")
    deadline = time.monotonic() + 30
    while notebook.value("gc.isenabled()") != "True":
        assert time.monotonic() < deadline
    assert notebook.value("len(live.X), len(windows())") == "(5, 0)"

"""`kv.show`, as a script or a notebook meets it."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox

import kernelviz as kv
from kernelviz.errors import InputError
from kernelviz.files.scene_file import load_scene, save_scene
from kernelviz.files.sources import Source
from kernelviz.maths.methods import METHODS
from kernelviz.panels.registry import FIGURES

X = [[0, 0], [1, 0.5], [0.5, 2], [2, 2.5], [3, 1], [2.5, 3]]
Y = [0, 0, 0, 1, 1, 1]


def linear(x, y):
    """Named like a built-in kernel, so its name in a file would open as the wrong one."""
    return (1 + x[0] * y[0]) ** 2


def scene_with_function(method="centroid"):
    return kv.load(X, Y, kernel=linear, method=method).source.scene


def test_a_callable_kernel_works_in_every_panel(open_app):
    app = open_app(Source(scene_with_function()))
    app.choose("vectors", "Inner product", "Kernel k(x, y)")
    assert app.control("model", QComboBox, "Kernel").currentText() == "Python function"
    app.menu("Pin for comparison")
    app.choose("model", "Method", METHODS["ridge"].title)
    for name in FIGURES:
        assert [feed.notice for feed in app.figure(name).feeds if feed.notice] == [], name
        app.figure(name).grab()
    first = app.scene.problem.X[:, 0]
    shown = app.figure("gram").feed.value.matrices[0].values
    assert shown == pytest.approx((1 + np.outer(first, first)) ** 2)
    app.choose("model", "Kernel", "Linear")
    app.choose("model", "Kernel", "Python function")
    assert app.scene.kernel.function is linear


def test_a_callable_kernel_is_not_saved_as_its_name(open_app, tmp_path):
    with pytest.raises(InputError, match="Python function cannot be saved"):
        save_scene(scene_with_function(), tmp_path / "f.kviz")
    app = open_app(Source(scene_with_function()))
    app.menu("Copy as Python")
    assert "cannot be copied" in app.message
    app.menu("Pin for comparison")
    app.until(app.window.filing.recovery.path.exists)
    assert "everything but that kernel" in app.message
    assert load_scene(app.window.filing.recovery.path).points.xy.tolist() == X
    app.save_as(tmp_path / "f.kviz")
    assert "type it as a formula" in app.message
    app.choose("model", "Kernel", "Linear")
    app.save_as(tmp_path / "f.kviz")
    assert "unpin it" in app.message
    assert not (tmp_path / "f.kviz").exists() and app.window.isWindowModified()


INTERRUPTED = """
import os, signal, sys
from pathlib import Path
from PySide6.QtCore import QTimer
import kernelviz as kv
from kernelviz.app import preferences
from kernelviz.app.window import MainWindow
from kernelviz.maths.numerics.child_process import call_in_child_process
from kernelviz.drawing.intents import Edit
from kernelviz.drawing.theme import application
from kernelviz.scene import edits

# A shell starts a background job with this signal ignored, and its children inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
preferences.data_folder = lambda: Path(sys.argv[1])
app = application()

def edit_and_interrupt():
    (window,) = (w for w in app.topLevelWidgets() if isinstance(w, MainWindow))
    window.document.apply(Edit("Add", lambda scene: edits.add(scene, (7, 7), 1)))
    window.panels["model"].setFloating(True)
    QTimer.singleShot(0, lambda: os.killpg(0, signal.SIGINT))  # as a terminal does
    if sys.argv[2] == "in a question":
        window.close()

assert call_in_child_process(pow, 2, 3) == 8
QTimer.singleShot(0, edit_and_interrupt)
kv.show([[0, 0], [1, 1]], [0, 1])
assert not [w for w in app.topLevelWidgets() if w.isVisible()]
assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
print(call_in_child_process(pow, 2, 5))
"""


@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
@pytest.mark.parametrize("when", ["at rest", "in a question"])
def test_ctrl_c_returns_and_keeps_the_unsaved_work(tmp_path, when):
    ended = subprocess.run(
        [sys.executable, "-c", INTERRUPTED, tmp_path, when],
        capture_output=True,
        text=True,
        timeout=60,
        start_new_session=True,
        check=False,
    )
    complaints = [line for line in ended.stderr.splitlines() if "This plugin" not in line]
    assert (ended.returncode, ended.stdout, complaints) == (0, "32\n", [])
    (copy,) = (tmp_path / "recovery").glob("*.kviz")
    assert load_scene(copy).points.xy.tolist() == [[0, 0], [1, 1], [7, 7]]
    assert not [*(tmp_path / "recovery").glob("*.lock")]

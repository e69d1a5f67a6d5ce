"""The manual's examples run, and its lists are the program's."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from kernelviz.cli import main
from kernelviz.files.lessons import LESSONS
from kernelviz.maths.kernels import KERNELS, as_kernel
from kernelviz.maths.methods import METHODS
from kernelviz.scene.examples import EXAMPLES

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
MANUAL = "\n".join(PAGES.values())
CLOSE_THE_WINDOW = """
from PySide6.QtCore import QTimer
from kernelviz.drawing.theme import application
app, closer = application(), QTimer(interval=300)
closer.timeout.connect(app.closeAllWindows)
closer.start()
"""


@pytest.mark.parametrize("command", re.findall(r"^kernelviz (\w+ \w+:.*)$", MANUAL, re.MULTILINE))
def test_commands(qapp, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(command)) == 0


@pytest.mark.parametrize(
    "code", re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL), ids=lambda code: code[:30]
)
def test_python(code, tmp_path):
    script = CLOSE_THE_WINDOW * ("kv.show" in code) + code
    environment = {**os.environ, "XDG_DATA_HOME": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-c", script], env=environment, timeout=60, check=False)
    assert ended.returncode == 0


def test_names_defaults_and_limits():
    for name in (*EXAMPLES, *LESSONS, *(as_kernel(name) for name in KERNELS)):
        assert f"`{name}`" in MANUAL
    for kind in METHODS.values():
        assert re.search(rf"\| `{re.escape(str(kind()))}` \|.*\| {kind.limit:,} \|", MANUAL)


def test_links():
    for path, text in PAGES.items():
        for target in re.findall(r"\]\(([^)#]+)", text):
            assert (path.parent / target).exists(), target

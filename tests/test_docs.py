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
from kernelviz.files.statistics import Figures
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
    script = CLOSE_THE_WINDOW + code if "kv.show(" in code else code
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", script]
    subprocess.run(command, env=environment, cwd=tmp_path, timeout=120, check=True)


def test_names_defaults_and_limits():
    for name in (*EXAMPLES, *LESSONS, *(as_kernel(name) for name in KERNELS)):
        assert f"`{name}`" in MANUAL
    for kind in METHODS.values():
        assert re.search(rf"\| `{re.escape(str(kind()))}` \|.*\| {kind.limit:,} \|", MANUAL)


def test_every_figure_that_fit_prints_is_explained():
    page = PAGES[ROOT / "docs" / "command-line.md"] + PAGES[ROOT / "docs" / "methods.md"]
    assert [name for name in Figures.__annotations__ if f"`{name}`" not in page] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"

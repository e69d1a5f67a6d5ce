import pytest
from PySide6.QtGui import QImage

from kernelviz.cli import main
from tests.seen.page import Page
from tests.seen.svg import Image


@pytest.fixture
def export(tmp_path):
    def exported(scene, panel, name, *flags):
        source = scene.write(tmp_path / "scene.kviz")
        output = tmp_path / name
        assert main(["render", str(source), "--panel", panel, "-o", str(output), *flags]) == 0
        return output

    return exported


@pytest.fixture
def render(export):
    """A panel as `kernelviz render` draws it in SVG."""

    def page(scene, panel="regions", *flags):
        return Page(export(scene, panel, "figure.svg", "--dpi", "96", *flags).read_bytes())

    return page


@pytest.fixture
def render_png(export):
    """The same panel as pixels, which lie where the SVG's do."""

    def image(scene, panel="regions", *flags):
        return Image.of(QImage(str(export(scene, panel, "figure.png", *flags))))

    return image


@pytest.fixture
def show(open_app, tmp_path):
    """A real window on a scene."""
    return lambda scene: open_app(scene.write(tmp_path / "scene.kviz"))

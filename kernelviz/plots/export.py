"""A figure as PNG, SVG or PDF: laid out afresh, and computed at the export's own resolution."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from kernelviz.analysis.request import Notice, Request
from kernelviz.errors import InputError
from kernelviz.files.atomic import replacing
from kernelviz.plots.figure import Figure
from kernelviz.plots.figures import FIGURES
from kernelviz.plots.flatten import Flattener, screen_dpi
from kernelviz.plots.intents import Focus
from kernelviz.plots.theme import LIGHT, Theme
from kernelviz.scene.scene import Scene

FORMATS = (".png", ".svg", ".pdf")
LAYOUT_DPI = 96
SIDES = (160, 8000)
DPIS = (24, 2400)
MAX_PIXELS = 64e6


@dataclass(frozen=True)
class Page:
    size: tuple[int, int]  # the layout, at 96 dpi
    dpi: float = LAYOUT_DPI
    title: str = ""
    caption: bool = True
    transparent: bool = False

    def __post_init__(self) -> None:
        (least, most), (width, height) = SIDES, self.size
        if not (least <= width <= most and least <= height <= most):
            raise InputError(
                f"The size {width}x{height} is refused: each side must be {least} to {most}."
            )
        if not DPIS[0] <= self.dpi <= DPIS[1]:
            raise InputError(f"The dpi must be from {DPIS[0]} to {DPIS[1]}, not {self.dpi:g}.")
        if (count := self.pixels.width() * self.pixels.height()) > MAX_PIXELS:
            raise InputError(
                f"This size and dpi make {count / 1e6:,.0f} megapixels: "
                f"the limit is {MAX_PIXELS / 1e6:g}."
            )

    @property
    def theme(self) -> Theme:
        """Always light, with text large enough for a slide where there is room."""
        return replace(LIGHT, scale=1.15 if min(self.size) >= 450 else 1)

    @property
    def pixels(self) -> QSize:
        return QSize(*(round(side * self.dpi / LAYOUT_DPI) for side in self.size))


def check_format(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"Cannot tell the format of {path.name}: end it in .png, .svg or .pdf.")
    return path.suffix.lower()


@dataclass(frozen=True)
class Batch(Request):
    """All of a figure's requests, each run to its end."""

    lane = "files"

    requests: tuple[tuple[str, Request], ...]

    def compute(self) -> dict[str, Any]:
        return {key: request.final() for key, request in self.requests}


@dataclass(frozen=True)
class Export:
    panel: str
    scene: Scene
    page: Page

    @contextmanager
    def _figure(self) -> Iterator[Figure]:
        figure = FIGURES[self.panel](self.page.theme, still=True)
        try:
            figure.resolution, figure.heading = self.page.dpi / LAYOUT_DPI, self.page.title
            figure.footnote = " " * self.page.caption  # keeps its room; the words need the results
            figure.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            figure.setFixedSize(*self.page.size)
            figure.show()  # a widget never shown has no layout
            figure.present(self.scene, Focus())
            yield figure
        finally:
            figure.hide()
            figure.deleteLater()

    def request(self) -> Batch:
        with self._figure() as figure:
            return Batch(tuple(figure.requests().items()))

    def _paint(self, device: QPaintDevice, results: dict[str, Any], size: QSizeF) -> None:
        page = QRectF(0, 0, *self.page.size)
        with self._figure() as figure, QPainter(device) as target:
            for key, result in results.items():
                figure.accept(key, result)
            figure.footnote = figure.caption() * self.page.caption
            target.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering
            )
            target.scale(size.width() / page.width(), size.height() / page.height())
            if not self.page.transparent:
                target.fillRect(page, QColor("white"))
            flattener = Flattener(target, figure.size())
            with QPainter(flattener) as painter:
                figure.render(painter, page, page.toRect())

    def image(self, results: dict[str, Any]) -> QImage:
        image = QImage(self.page.pixels, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        _set_dpi(image, screen_dpi())
        self._paint(image, results, QSizeF(image.size()))
        _set_dpi(image, self.page.dpi)
        return image

    def content(self, results: dict[str, Any], suffix: str) -> QImage | bytes:
        """A PNG is left as an image, since compressing it can wait for a worker."""
        if suffix == ".png":
            return self.image(results)
        buffer, size = QBuffer(), QSizeF(*self.page.size)
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        device: QSvgGenerator | QPdfWriter
        if suffix == ".svg":
            device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            device.setOutputDevice(buffer)
            device.setSize((size * screen_dpi() / LAYOUT_DPI).toSize())
            device.setViewBox(QRectF(0, 0, *self.page.size))
            device.setDescription(str(self.scene.setting))
        else:
            device = QPdfWriter(buffer)
            points, exact = size * 72 / LAYOUT_DPI, QPageSize.SizeMatchPolicy.ExactMatch
            device.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exact))
            device.setPageMargins(QMarginsF())
            size *= screen_dpi() / LAYOUT_DPI
        device.setResolution(screen_dpi())
        device.setTitle(self.page.title or FIGURES[self.panel].title)
        self._paint(device, results, size)
        return bytes(buffer.data().data())


def _set_dpi(image: QImage, dpi: float) -> None:
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))


def write(content: QImage | bytes, path: Path) -> None:
    if isinstance(content, QImage):
        buffer = QBuffer()
        content.save(buffer, "PNG", 60)  # type: ignore[call-overload]
        content = bytes(buffer.data().data())
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def render(export: Export, path: Path) -> None:
    """The whole export at once, for the command line, where no picture is an error."""
    suffix, results = check_format(path), export.request().compute()
    for result in results.values():
        if isinstance(result, Notice):
            raise InputError(result.text)
    write(export.content(results, suffix), path)

"""A figure as PNG, SVG or PDF: laid out afresh, and computed at the export's own resolution."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QPicture,
)
from PySide6.QtSvg import QSvgGenerator

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Lane, Notice, Request
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.ink import Placed, as_image
from kernelviz.drawing.intents import Focus
from kernelviz.drawing.text import unmarked, wrapped
from kernelviz.drawing.theme import LIGHT, Theme
from kernelviz.errors import InputError
from kernelviz.files.atomic import replacing
from kernelviz.panels.registry import FIGURES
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

    lane = Lane.FILES

    requests: tuple[tuple[str, Request], ...]

    def compute(self, fits: FitCache) -> dict[str, Any]:
        return {key: request.final(fits) for key, request in self.requests}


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
            figure.current = self.scene
            if self.page.caption:  # the figures that end a caption are not known yet
                words = figure.caption() + " · training errors 000 of 000" * (
                    self.panel == "regions"
                )
                lines = wrapped(words, int(0.88 * self.page.size[0]), 0.9 * figure.theme.scale)
                figure.caption_lines = min(3, len(lines))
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

    def drawing(self, results: dict[str, Any]) -> "Drawing":
        with self._figure() as figure:
            for key, result in results.items():
                figure.accept(key, result)
            vectors, images = QPicture(), list[Placed]()
            with QPainter(vectors) as painter:
                figure.paint(painter, images)
            text_dpi = round(QGuiApplication.primaryScreen().logicalDotsPerInch())
            title = self.page.title or figure.title
            return Drawing(self.page, images, vectors, text_dpi, title, unmarked(figure.caption()))


@dataclass(frozen=True)
class Drawing:
    """A recorded figure. It needs no widget, so any thread can turn it into a file."""

    page: Page
    images: list[Placed]  # kept out of the QPicture, which would compress them on the GUI thread
    vectors: QPicture  # these lie over the images
    text_dpi: int  # Qt lays text out for the screen, so each device claims this while it is painted
    title: str
    description: str

    def _play(self, device: QPaintDevice, size: QSizeF) -> None:
        page = QRectF(0, 0, *self.page.size)
        with QPainter(device) as target:
            target.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering
            )
            target.scale(size.width() / page.width(), size.height() / page.height())
            if not self.page.transparent:
                target.fillRect(page, QColor("white"))
            for rect, pixels in self.images:
                target.drawImage(rect, as_image(pixels))
            self.vectors.play(target)

    def image(self) -> QImage:
        image = QImage(self.page.pixels, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        _set_dpi(image, self.text_dpi)
        self._play(image, QSizeF(image.size()))
        _set_dpi(image, self.page.dpi)
        return image

    def write(self, path: Path) -> None:
        buffer, suffix = QBuffer(), check_format(path)
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        {".png": self._as_png, ".svg": self._as_svg, ".pdf": self._as_pdf}[suffix](buffer)
        with replacing(path) as scratch:
            scratch.write_bytes(buffer.data().data())

    def _as_png(self, buffer: QBuffer) -> None:
        self.image().save(buffer, "PNG", 60)  # type: ignore[call-overload]

    def _as_svg(self, buffer: QBuffer) -> None:
        svg, size = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11), QSizeF(*self.page.size)
        svg.setOutputDevice(buffer)
        svg.setResolution(self.text_dpi)
        svg.setSize((size * self.text_dpi / LAYOUT_DPI).toSize())
        svg.setViewBox(QRectF(0, 0, *self.page.size))
        svg.setTitle(self.title)
        svg.setDescription(self.description)
        self._play(svg, size)

    def _as_pdf(self, buffer: QBuffer) -> None:
        pdf, inches = QPdfWriter(buffer), QSizeF(*self.page.size) / LAYOUT_DPI
        pdf.setResolution(self.text_dpi)
        pdf.setPageSize(
            QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
        )
        pdf.setPageMargins(QMarginsF())
        pdf.setTitle(self.title)
        self._play(pdf, inches * self.text_dpi)


def _set_dpi(image: QImage, dpi: float) -> None:
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))


def render(export: Export, path: Path) -> None:
    """The whole export at once, for the command line, where no picture is an error."""
    results = export.request().final()
    for result in results.values():
        if isinstance(result, Notice):
            raise InputError(result.text)
    export.drawing(results).write(path)

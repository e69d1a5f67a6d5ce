"""A painted figure, and how it becomes a PNG, SVG or PDF file."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile

from PySide6.QtCore import QBuffer, QFile, QIODevice, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPicture,
)
from PySide6.QtSvg import QSvgGenerator

from kernelviz.analysis.colouring import Pixels
from kernelviz.drawing.ink import as_image
from kernelviz.drawing.layers import Layers, Placed
from kernelviz.drawing.page import LAYOUT_DPI, Page
from kernelviz.drawing.pdf_images import PdfImages
from kernelviz.files.atomic import replacing

METRES_PER_INCH = 0.0254
PNG_QUALITY = 60  # Qt's word for how little to compress: more would be slow for a small gain
EMBEDDED_PNG = re.compile(rb'(xlink:href="data:image/png;base64,)([^"]*)')
FONT_FAMILY = re.compile(rb'( font-family=")([^"]+)(")')


@dataclass(frozen=True)
class Recording:
    """It needs no widget, so any thread can turn it into a file."""

    page: Page
    images: list[Placed]
    vectors: QPicture | Layers  # these lie over the images
    text_dpi: int  # Qt lays text out for the screen, so each device claims this while it is painted
    title: str
    description: str
    parts: Sequence[tuple[QPointF, "Recording"]] = ()  # figures on top, each with its corner

    def play(self, target: QPainter, size: QSizeF) -> None:
        page = QRectF(0, 0, *self.page.size)
        target.save()
        target.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering
        )
        target.scale(size.width() / page.width(), size.height() / page.height())
        if not self.page.transparent:
            target.fillRect(page, QColor("white"))
        for rect, pixels in self.images:
            target.drawImage(rect, as_image(pixels))
        target.save()  # a picture leaves its last brush behind, and the next expects none
        self.vectors.play(target)
        target.restore()
        for corner, part in self.parts:
            target.translate(corner)
            part.play(target, QSizeF(*part.page.size))
            target.translate(-corner)
        target.restore()

    def image(self) -> QImage:
        image = QImage(self.page.pixels, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        _set_dpi(image, self.text_dpi)
        with QPainter(image) as painter:
            self.play(painter, QSizeF(image.size()))
        _set_dpi(image, self.page.dpi)
        return image

    def write(self, path: Path) -> None:
        suffix = path.suffix.lower()
        with replacing(path) as scratch:
            if suffix == ".pdf":
                write_pages(iter([self]), self.title, scratch)
            else:
                scratch.write_bytes(self._as_svg() if suffix == ".svg" else self._as_png())

    def with_images(self, change: Callable[[Pixels], Pixels]) -> "Recording":
        images = [(rect, change(pixels)) for rect, pixels in self.images]
        parts = [(corner, part.with_images(change)) for corner, part in self.parts]
        return replace(self, images=images, parts=parts)

    def _as_png(self) -> bytes:
        return _png(self.image(), PNG_QUALITY)

    def _as_svg(self) -> bytes:
        buffer = _open_buffer()
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        size = QSizeF(*self.page.size)
        svg.setOutputDevice(buffer)
        svg.setResolution(self.text_dpi)
        svg.setSize((size * self.text_dpi / LAYOUT_DPI).toSize())
        svg.setViewBox(QRectF(0, 0, *self.page.size))
        svg.setTitle(self.title)
        svg.setDescription(self.description)
        # The window would wait while the generator compressed an image. `save` lets it run.
        stand_ins = [(rect, pixels[:1, :1].copy()) for rect, pixels in self.images]
        with QPainter(svg) as painter:
            replace(self, images=stand_ins).play(painter, size)
        text = with_fallback_fonts(bytes(buffer.data().data()))
        return _with_images(text, [b64encode(_png(as_image(each))) for _, each in self.images])


def with_fallback_fonts(svg: bytes) -> bytes:
    """Another computer may lack the font, and no viewer can use the private one of macOS."""
    return FONT_FAMILY.sub(rb"\1'\2', Helvetica, Arial, sans-serif\3", svg)


def _open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _png(image: QImage, quality: int = -1) -> bytes:
    buffer = _open_buffer()
    image.save(buffer, "PNG", quality)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _with_images(svg: bytes, images: list[bytes]) -> bytes:
    """With these in place of its first images."""
    remaining = iter(images)
    return EMBEDDED_PNG.sub(lambda found: found[1] + next(remaining, found[2]), svg)


def write_pages(recordings: Iterator[Recording], title: str, path: Path) -> None:
    """A PDF with a page for each. All are as large as the first."""
    with TemporaryFile() as spool, closing(QFile(path)) as file:
        images = PdfImages(spool)
        if file.open(QIODevice.OpenModeFlag.WriteOnly):
            _paint_pages((each.with_images(images.stand_in) for each in recordings), title, file)
            file.flush()
        if file.error() != QFile.FileError.NoError:
            raise OSError(file.errorString())
        file.close()
        images.put_into(path)


def _paint_pages(recordings: Iterator[Recording], title: str, device: QIODevice) -> None:
    first = next(recordings)
    inches = QSizeF(*first.page.size) / LAYOUT_DPI
    size = inches * first.text_dpi
    pdf = QPdfWriter(device)
    pdf.setResolution(first.text_dpi)
    pdf.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    pdf.setPageMargins(QMarginsF())
    pdf.setTitle(title)
    with QPainter(pdf) as painter:
        first.play(painter, size)
        for recording in recordings:
            pdf.newPage()
            recording.play(painter, size)


def _set_dpi(image: QImage, dpi: float) -> None:
    image.setDotsPerMeterX(round(dpi / METRES_PER_INCH))
    image.setDotsPerMeterY(round(dpi / METRES_PER_INCH))

"""The images of a PDF, compressed here because the window would wait while Qt did it.

Qt is given a tiny stand-in for each. An update at the end of the file then supersedes them.
"""

import re
import zlib
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from PySide6.QtGui import QImage

from kernelviz.analysis.colouring import Pixels
from kernelviz.drawing.ink import as_image
from kernelviz.maths.interrupt import chunks

TINTED = 0x80402010  # translucent and not grey, so that Qt writes both colours and a mask
STAND_IN = re.compile(
    rb"\n(\d+) 0 obj\s*<<[^>]*?/Width (\d+)\s+/Height 1\s[^>]*?/SMask (\d+) 0 R",
)
TRAILER = re.compile(rb"trailer\s*(?P<entries><<.*)>>\s*startxref\s*(?P<start>\d+)", re.DOTALL)
IMAGE = (
    b"%s 0 obj\n<< /Type /XObject /Subtype /Image /Height %d /Width %d /BitsPerComponent 8\n"
    b"/ColorSpace %s /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream\nendobj\n"
)
PIXELS_AT_ONCE = 2**17


class _Stream(NamedTuple):
    """Compressed channels, in the spool."""

    height: int
    width: int
    start: int
    length: int


class PdfImages:
    def __init__(self, spool: IO[bytes]) -> None:
        """They wait in the `spool`, so that memory does not grow with the number of pages."""
        self._spool = spool
        self._images: list[tuple[_Stream, _Stream]] = []  # the colours and the mask of each

    def stand_in(self, pixels: Pixels) -> Pixels:
        """Its width is the image's number."""
        colours, mask = _colours_and_mask(pixels)
        self._images.append((self._spooled(colours), self._spooled(mask)))
        return np.full((1, len(self._images)), TINTED, np.uint32)

    def _spooled(self, channels: np.ndarray) -> _Stream:
        height, width = channels.shape[:2]
        start = self._spool.tell()
        return _Stream(height, width, start, self._spool.write(zlib.compress(channels.data)))

    def put_into(self, path: Path) -> None:
        if not self._images:
            return
        with path.open("rb") as written, mmap(written.fileno(), 0, access=ACCESS_READ) as pdf:
            stand_ins = STAND_IN.findall(pdf)
            trailer = TRAILER.match(pdf[pdf.rfind(b"trailer") :])
        if not (trailer and stand_ins):
            raise RuntimeError("Qt has written a PDF in a form that is not known.")
        with path.open("ab") as file:
            offsets = b"xref\n0 1\n0000000000 65535 f \n"
            for number, width, mask_number in stand_ins:
                colours, mask = self._images[int(width) - 1]
                masked = b"/DeviceRGB /SMask %s 0 R" % mask_number
                offsets += self._append(file, mask_number, b"/DeviceGray", mask)
                offsets += self._append(file, number, masked, colours)
            ending = b"trailer\n%s/Prev %s\n>>\n" % (trailer["entries"], trailer["start"])
            file.write(offsets + ending + b"startxref\n%d\n%%%%EOF\n" % file.tell())

    def _append(self, file: IO[bytes], number: bytes, space: bytes, stream: _Stream) -> bytes:
        """Write the object of this number, and return its entry in the table of offsets."""
        entry = b"%s 1\n%010d 00000 n \n" % (number, file.tell())
        self._spool.seek(stream.start)
        data = self._spool.read(stream.length)
        file.write(IMAGE % (number, stream.height, stream.width, space, len(data), data))
        return entry


def _colours_and_mask(pixels: Pixels) -> tuple[np.ndarray, np.ndarray]:
    channels = np.empty((*pixels.shape, 4), np.uint8)
    for rows in chunks(len(pixels), pixels.shape[1], PIXELS_AT_ONCE):
        band = as_image(pixels[rows]).convertToFormat(QImage.Format.Format_RGBA8888)
        channels[rows].ravel()[:] = np.frombuffer(band.constBits(), np.uint8)
    red, green, blue, alpha = np.moveaxis(channels, -1, 0)
    return np.stack([red, green, blue], axis=-1), alpha.copy()

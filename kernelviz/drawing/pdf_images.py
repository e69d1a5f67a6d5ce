"""The images of a PDF, compressed here because the window would wait while Qt did it.

Qt is given a tiny stand-in for each. An update at the end of the file then supersedes them.
"""

import re
import zlib
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage

from kernelviz.analysis.colouring import Pixels
from kernelviz.drawing.ink import as_image
from kernelviz.maths.interrupt import chunks

TINTED = 0x80402010  # translucent and not grey, so that Qt writes both colours and a mask
STAND_IN = re.compile(
    rb"(?P<colours>\d+) 0 obj\s*<<[^>]*?/Width (?P<width>\d+)\s+/Height 1\s[^>]*?"
    rb"/SMask (?P<mask>\d+) 0 R"
)
TRAILER = re.compile(rb"trailer\s*(?P<entries><<.*)>>\s*startxref\s*(?P<start>\d+)", re.DOTALL)
PIXELS_AT_ONCE = 2**17


class _Compressed(NamedTuple):
    shape: tuple[int, ...]
    colours: bytes
    mask: bytes


class PdfImages:
    def __init__(self) -> None:
        self._images: list[_Compressed] = []

    def stand_in(self, pixels: Pixels) -> Pixels:
        """Its width is the image's number."""
        self._images.append(_compressed(pixels))
        return np.full((1, len(self._images)), TINTED, np.uint32)

    def put_into(self, pdf: bytes) -> bytes:
        if not self._images:
            return pdf
        trailer = TRAILER.match(pdf, pdf.rindex(b"trailer"))
        stand_ins = list(STAND_IN.finditer(pdf))
        if not (trailer and stand_ins):
            raise RuntimeError("Qt has written a PDF in a form that is not known.")
        updated = bytearray(pdf)
        offsets = b"xref\n0 1\n0000000000 65535 f \n"
        for found in stand_ins:
            image = self._images[int(found["width"]) - 1]
            for number, space, data in (
                (found["mask"], b"/DeviceGray", image.mask),
                (found["colours"], b"/DeviceRGB /SMask %s 0 R" % found["mask"], image.colours),
            ):
                offsets += b"%s 1\n%010d 00000 n \n" % (number, len(updated))
                updated += _image_object(number, image.shape, space, data)
        ending = b"trailer\n%s/Prev %s\n>>\n" % (trailer["entries"], trailer["start"])
        return bytes(updated + offsets + ending + b"startxref\n%d\n%%%%EOF\n" % len(updated))


def _compressed(pixels: Pixels) -> _Compressed:
    channels = np.empty((*pixels.shape, 4), np.uint8)
    for rows in chunks(len(pixels), pixels.shape[1], PIXELS_AT_ONCE):
        band = as_image(pixels[rows]).convertToFormat(QImage.Format.Format_RGBA8888)
        channels[rows].ravel()[:] = np.frombuffer(band.constBits(), np.uint8)
    colours = np.stack([channels[..., each] for each in range(3)], axis=-1)
    mask = channels[..., 3].copy()
    return _Compressed(pixels.shape, zlib.compress(colours.data), zlib.compress(mask.data))


def _image_object(number: bytes, shape: tuple[int, ...], space: bytes, data: bytes) -> bytes:
    height, width = shape
    return (
        b"%s 0 obj\n<< /Type /XObject /Subtype /Image /Height %d /Width %d /BitsPerComponent 8\n"
        b"/ColorSpace %s /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream\nendobj\n"
    ) % (number, height, width, space, len(data), data)

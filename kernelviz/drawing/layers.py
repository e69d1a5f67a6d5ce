"""What an export's figure paints, kept for a worker to play.

The window waits while a figure is painted, and while a worker is inside one call to Qt. So what
takes long is kept out of the QPictures: images, which they would compress, and many markers.
"""

from dataclasses import dataclass
from time import sleep
from typing import Self

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPicture, QTransform

from kernelviz.analysis.colouring import Pixels
from kernelviz.maths.arrays import Floats, Ints

Placed = tuple[QRectF, Pixels]

STAMPS_AT_ONCE = 100


@dataclass(frozen=True)
class _Stamps:
    pictures: list[QPicture]
    kinds: Ints  # for each stamp, the index of its picture
    centres: Floats
    clips: list[QRectF]

    def play(self, painter: QPainter) -> None:
        _clip(painter, self.clips)
        page = painter.transform()
        stamps = zip(self.kinds.tolist(), self.centres.tolist(), strict=True)
        for count, (kind, centre) in enumerate(stamps, 1):
            painter.setTransform(QTransform.fromTranslate(*centre) * page)
            self.pictures[kind].play(painter)
            if count % STAMPS_AT_ONCE == 0:
                sleep(1e-4)  # or the window cannot get the interpreter's lock until the last one
        _unclip(painter, self.clips)


class Layers:
    """Its `painter` is at work inside a `with` block."""

    def __init__(self) -> None:
        self.painter = QPainter()
        self.images: list[Placed] = []  # these lie under all else
        self.clips: list[QRectF] = []  # in force, each after a `save` of the painter
        self._vectors: list[QPicture | _Stamps] = []

    def __enter__(self) -> Self:
        self._begin()
        return self

    def __exit__(self, *_: object) -> None:
        self._end()

    def stamp(self, pictures: list[QPicture], kinds: Ints, centres: Floats) -> None:
        """Over all that has been painted so far."""
        self._end()
        self._vectors.append(_Stamps(pictures, kinds, centres, list(self.clips)))
        self._begin()

    def play(self, painter: QPainter) -> None:
        """All but the images."""
        for each in self._vectors:
            painter.save()  # a picture leaves its last brush behind, and the next expects none
            each.play(painter)
            painter.restore()

    def _begin(self) -> None:
        self._vectors.append(picture := QPicture())
        self.painter.begin(picture)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _clip(self.painter, self.clips)

    def _end(self) -> None:
        _unclip(self.painter, self.clips)
        self.painter.end()


def _clip(painter: QPainter, clips: list[QRectF]) -> None:
    for rect in clips:
        painter.save()
        painter.setClipRect(rect)


def _unclip(painter: QPainter, clips: list[QRectF]) -> None:
    for _ in clips:
        painter.restore()

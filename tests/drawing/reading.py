"""A figure as it is on screen, and the text that it paints there."""

from contextlib import contextmanager
from itertools import combinations
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

from kernelviz.drawing.intents import Focus
from kernelviz.drawing.plot import Plot
from kernelviz.drawing.theme import LIGHT
from kernelviz.panels.registry import FIGURES
from kernelviz.scene import edits
from kernelviz.scene.examples import example
from kernelviz.scene.points import Points, categories
from kernelviz.scene.scene import Scene
from tests.scenes import changed


class Text(NamedTuple):
    words: str
    rect: QRectF
    is_clipped: bool


class Reader(QPainter):
    """Notes each label and its clipping. An SVG would join labels that touch, and hide that."""

    def __init__(self, image):
        super().__init__(image)
        self.texts = []

    def drawText(self, start, words):
        metrics = QFontMetricsF(self.font())
        line = QRectF(0, -metrics.ascent(), metrics.horizontalAdvance(words), metrics.height())
        rect = self.transform().mapRect(line.translated(start))
        seen = self.clipBoundingRect() if self.hasClipping() else QRectF(self.device().rect())
        is_clipped = not seen.adjusted(-1, -1, 1, 1).contains(rect)
        self.texts.append(Text(words, rect, is_clipped))


def scene_of(name, method=None, kernel=None, **options):
    return edits.set_options(edits.use_text(example(name).scene(), kernel, method), **options)


def blobs(names, each):
    random = np.random.default_rng(0)
    labels = np.arange(len(names)).repeat(each)
    xy = 3 * random.normal(size=(len(names), 2))[labels] + random.normal(size=(len(labels), 2))
    return edits.fit_view(
        changed(Scene(), points=Points.of(xy, labels), classes=categories(*names))
    )


@contextmanager
def shown(panel, scene, size=(640, 480), theme=LIGHT, given=None):
    """The figure with its results, or with the one that is given."""
    figure = FIGURES[panel](theme)
    try:
        figure.setFixedSize(*size)
        figure.show()
        figure.present(scene, Focus())
        for feed, request in figure.requests().items():
            figure.accept(feed, scene, given or request.final())
        yield figure
    finally:
        figure.hide()
        figure.deleteLater()


def read(figure):
    image = QImage(figure.size(), QImage.Format.Format_RGB32)
    # A recording of the axes would be played past the reader.
    with patch.object(Plot, "draw_axes", Plot._draw_axes), Reader(image) as reader:
        figure.paint(reader)
    return [text for text in reader.texts if text.words]


def words_of(panel, scene, size=(640, 480), given=None):
    with shown(panel, scene, size, given=given) as figure:
        return [text.words for text in read(figure)]


def collisions(texts):
    """The pairs that overlap by more than the blank around their letters."""
    return [
        (a.words, b.words)
        for a, b in combinations(texts, 2)
        if a.rect.adjusted(0, 2, 0, -2).intersects(b.rect)
    ]


def colours(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3].astype(np.float32)


def pixels_of(figure):
    return colours(figure.grab().toImage())

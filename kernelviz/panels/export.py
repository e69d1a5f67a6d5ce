"""A figure as PNG, SVG or PDF: laid out afresh, and computed at the export's own resolution."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QGuiApplication,
    QPainter,
    QPicture,
)

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Lane, Notice, Request
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.ink import Placed
from kernelviz.drawing.intents import Focus
from kernelviz.drawing.page import LAYOUT_DPI, Page
from kernelviz.drawing.recording import Recording
from kernelviz.drawing.text import unmarked, wrapped
from kernelviz.errors import InputError
from kernelviz.panels.registry import FIGURES
from kernelviz.scene.scene import Scene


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

    def recording(self, results: dict[str, Any]) -> Recording:
        with self._figure() as figure:
            for key, result in results.items():
                figure.accept(key, result)
            vectors, images = QPicture(), list[Placed]()
            with QPainter(vectors) as painter:
                figure.paint(painter, images)
            text_dpi = round(QGuiApplication.primaryScreen().logicalDotsPerInch())
            title = self.page.title or figure.title
            return Recording(
                self.page, images, vectors, text_dpi, title, unmarked(figure.caption())
            )


def render(export: Export, path: Path) -> None:
    """The whole export at once, for the command line, where no picture is an error."""
    results = export.request().final()
    for result in results.values():
        if isinstance(result, Notice):
            raise InputError(result.text)
    export.recording(results).write(path)

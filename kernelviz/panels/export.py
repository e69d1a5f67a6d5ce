"""A figure as PNG, SVG or PDF: laid out afresh, and computed at the export's own resolution."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, TypeVar

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QGuiApplication

from kernelviz.analysis.faithfulness import with_plane_found
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Lane, Notice, Request
from kernelviz.analysis.typeset import typeset
from kernelviz.drawing.figure import CAPTION_SIZE, Figure
from kernelviz.drawing.gauge import GAUGE_HEIGHT, Gauge
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.intents import Focus
from kernelviz.drawing.layers import Layers
from kernelviz.drawing.page import LAYOUT_DPI, Page
from kernelviz.drawing.recording import Recording
from kernelviz.drawing.style import AXES
from kernelviz.drawing.text import unmarked, wrapped
from kernelviz.errors import InputError
from kernelviz.files.render_options import RenderOptions
from kernelviz.panels.registry import FIGURES
from kernelviz.scene.scene import Scene

MOST_CAPTION_LINES = 3
CAPTION_SHARE = 0.88  # of the page's width, which leaves the margins and a little to spare

Answers = list[object]  # a result or a notice for each of a figure's requests, in their order
T = TypeVar("T")


class OnGui(Protocol):
    """Calls a function on the GUI thread, where figures are made, and returns its result."""

    def __call__(self, function: Callable[[], T], /) -> T: ...


def directly(function: Callable[[], T], /) -> T:
    """For work that is on the GUI thread already."""
    return function()


@dataclass(frozen=True)
class Batch(Request[Answers]):
    """All of a figure's requests, each run to its end."""

    lane = Lane.FILES

    requests: tuple[Request[object], ...]

    def compute(self, fits: FitCache) -> Answers:
        return [request.final(fits) for request in self.requests]


@dataclass(frozen=True)
class Export:
    panel: str
    scene: Scene
    page: Page
    is_probing: bool = False  # it is shown beside `explain`
    is_frame: bool = False  # one of a film's
    gauge: Gauge | None = None
    # A film's frames have the same, so that the axes hold still as the caption and legend change.
    caption_lines: int = 0
    plot_top: float = 0

    @classmethod
    def of(cls, scene: Scene, options: RenderOptions, suffix: str) -> "Export":
        """What the options ask for, in a file that ends in `suffix`."""
        panel = options.get("panel", "regions")
        figure = figure_type(panel)
        if unmet := (AXES - figure.styled - {"grid"}) & options.keys():
            raise InputError(f"The {panel} figure takes no {' or '.join(sorted(unmet))}.")
        return cls(panel, scene, Page.of(options, figure.export_size, suffix))

    def new_figure(self) -> Figure:
        return FIGURES[self.panel](self.page.theme, still=True, is_frame=self.is_frame)

    def description(self, figure: Figure) -> str:
        return unmarked(figure.caption())

    @property
    def _figure_size(self) -> tuple[int, int]:
        width, height = self.page.size
        return width, height - GAUGE_HEIGHT if self.gauge else height

    @contextmanager
    def _figure(self) -> Iterator[Figure]:
        figure = self.new_figure()
        try:
            figure.resolution = self.page.dpi / LAYOUT_DPI
            figure.heading = self.page.title
            figure.current = self.scene
            figure.caption_lines = self.caption_lines or self._lines_needed(figure)
            figure.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            figure.setFixedSize(*self._figure_size)
            figure.show()  # a widget never shown has no layout
            figure.present(self.scene, Focus(probing=self.is_probing))
            if _plot_top(figure) < self.plot_top:
                figure.headroom = self.plot_top - _plot_top(figure)
                figure.refresh()
            yield figure
        finally:
            _discard(figure)

    def _lines_needed(self, figure: Figure) -> int:
        if not self.page.caption:
            return 0
        room = int(CAPTION_SHARE * self.page.size[0])
        lines = wrapped(figure.longest_caption(), room, CAPTION_SIZE * figure.theme.scale)
        return min(MOST_CAPTION_LINES, len(lines))

    def with_room_for(self, scene: Scene) -> "Export":
        """Laid out so that this scene's caption and legend would fit too."""
        with replace(self, scene=scene, caption_lines=0, plot_top=0)._figure() as figure:
            lines = max(self.caption_lines, figure.caption_lines)
            return replace(
                self, caption_lines=lines, plot_top=max(self.plot_top, _plot_top(figure))
            )

    def request(self) -> Batch:
        with self._figure() as figure:
            return Batch(tuple(figure.requests().values()))

    def recording(self, answers: Answers) -> Recording:
        with self._figure() as figure:
            for feed, answer in zip(figure.requests(), answers, strict=True):
                figure.accept(feed, self.scene, answer)
            with Layers() as layers:
                figure.paint(layers.painter, layers)
                if self.gauge:
                    strip = QRectF(0, figure.height(), figure.width(), GAUGE_HEIGHT)
                    ink = Ink(layers.painter, figure.theme, strip, typeset, layers)
                    self.gauge.draw(ink, strip)
            text_dpi = round(QGuiApplication.primaryScreen().logicalDotsPerInch())
            title = self.page.title or figure.title
            description = self.description(figure)
            return Recording(self.page, layers.images, layers, text_dpi, title, description)

    def drawn(self, fits: FitCache, on_gui: OnGui) -> Recording:
        """From start to end. To have no picture is an error."""
        answers = on_gui(self.request).compute(fits)
        for answer in answers:
            if isinstance(answer, Notice):
                raise InputError(answer.text)
        return on_gui(partial(self.recording, answers))

    def sample(self, fits: FitCache, on_gui: OnGui) -> Recording:
        """On the plane that the scene asks for, which may have to be found first."""
        return replace(self, scene=on_its_plane(self.scene, fits)).drawn(fits, on_gui)


def figure_type(panel: str) -> type[Figure]:
    if panel not in FIGURES:
        raise InputError(f"There is no plot panel {panel!r}: try {', '.join(FIGURES)}.")
    return FIGURES[panel]


def on_its_plane(scene: Scene, fits: FitCache) -> Scene:
    try:
        return with_plane_found(scene, fits)
    except InputError:  # a figure that needs the model will say why there is none
        return scene


def _plot_top(figure: Figure) -> float:
    return figure.main_plots[0].area.top() if figure.main_plots else 0


def _discard(figure: Figure) -> None:
    """At once. Left to the garbage collector and the event loop, a film's frames would pile up."""
    for feed in figure.feeds:
        feed.clear()
    figure.refresh()
    figure.hide()
    figure.deleteLater()
    QGuiApplication.sendPostedEvents(figure, QEvent.Type.DeferredDelete)

"""A lesson as pages: each step's card beside its figures."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QMargins, QPointF, QRect
from PySide6.QtGui import QPainter, QPicture

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.prose import spoken
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.ink import colour
from kernelviz.drawing.page import Page
from kernelviz.drawing.recording import Recording
from kernelviz.errors import InputError
from kernelviz.exports.film import Film, Slide
from kernelviz.files.lessons import Lesson
from kernelviz.files.render_options import RenderOptions
from kernelviz.maths.progress import counting
from kernelviz.panels.export import Export, OnGui, figure_type, on_its_plane
from kernelviz.panels.lesson.figure import Card, LessonFigure

HANDOUT_SIZE = (1280, 720)
LEAST_SIZE = (800, 450)  # in less, there is no room for a card and three figures
CARD_SHARE = 0.32  # of the page's width
MARGINS = QMargins(6, 8, 6, 8)  # around a figure
MAIN_SHARE = 0.55  # of the figures' width, for the first of several
SIDE_FIGURES = ("explain", "vectors")  # narrow ones, which leave that share to what follows


@dataclass(frozen=True, kw_only=True)
class CardExport(Export):
    card: Card

    def new_figure(self) -> Figure:
        figure = LessonFigure(self.page.theme, still=True)
        figure.card = self.card
        return figure

    def description(self, figure: Figure) -> str:
        assert isinstance(figure, LessonFigure)
        step = self.card.step
        texts = [step.text, *step.formulas, step.task]
        if figure.shows_success:
            texts.append(step.success)
        return " ".join([step.title, *(spoken(text, figure.values or {}) for text in texts)])


@dataclass(frozen=True)
class Handout:
    lesson: Lesson
    indexes: range  # of the steps that it holds
    page: Page
    panel: str | None  # in place of each step's own
    has_solutions: bool

    @classmethod
    def of(cls, lesson: Lesson, indexes: range, options: RenderOptions, suffix: str) -> "Handout":
        page = Page.of(options, HANDOUT_SIZE, suffix)
        if any(side < least for side, least in zip(page.size, LEAST_SIZE, strict=True)):
            raise InputError("A lesson's page must be at least {}x{}.".format(*LEAST_SIZE))
        panel = options.get("panel", LessonFigure.name)
        chosen = None if panel == LessonFigure.name else figure_type(panel).name
        titled = replace(lesson, title=page.title or lesson.title)
        return cls(titled, indexes, page, chosen, options.get("solutions", False))

    def sample(self, fits: FitCache, on_gui: OnGui) -> Recording:
        """The first page."""
        return self._slide(self.indexes[0], fits, on_gui).recording

    def film(self, on_gui: OnGui) -> Film:
        indexes = counting(self.indexes, len(self.indexes), "Drawing step")
        slides = map(partial(self._slide, fits=FitCache(), on_gui=on_gui), indexes)
        return Film(self.lesson.title, slides, milliseconds=0)

    def _slide(self, index: int, fits: FitCache, on_gui: OnGui) -> Slide:
        step = self.lesson.steps[index]
        scene = on_its_plane(step.solved() if self.has_solutions else step.scene(), fits)
        panels = (self.panel,) if self.panel else step.panels
        places = _places(self.page.size, panels)
        card_page, *pages = (
            replace(self.page, size=(place.width(), place.height()), title="", transparent=True)
            for place in places
        )
        card = Card(self.lesson, index, scene, was_shown=self.has_solutions)
        exports = [
            CardExport(LessonFigure.name, scene, replace(card_page, caption=False), card=card),
            *(
                Export(panel, scene, page, is_probing="explain" in panels)
                for panel, page in zip(panels, pages, strict=True)
            ),
        ]
        # A step may be about a model that cannot be fitted, so a figure that says so is no error.
        parts = [
            on_gui(partial(export.recording, on_gui(export.request).compute(fits)))
            for export in exports
        ]
        whole = replace(
            parts[0],
            page=self.page,
            images=[],
            vectors=self._backdrop(places[0]),
            title=self.lesson.title,
            parts=[
                (QPointF(place.topLeft()), part) for place, part in zip(places, parts, strict=True)
            ],
        )
        return Slide(whole, f"Step {index + 1} of {len(self.lesson.steps)}")

    def _backdrop(self, card: QRect) -> QPicture:
        picture = QPicture()
        with QPainter(picture) as painter:
            painter.fillRect(card, colour(self.page.theme.chrome))
        return picture


def _places(size: tuple[int, int], panels: tuple[str, ...]) -> list[QRect]:
    """The card, the first figure, and then any others one above the other."""
    width, height = size
    left = round(CARD_SHARE * width)
    others = len(panels) - 1
    share = 1 - MAIN_SHARE if panels[0] in SIDE_FIGURES else MAIN_SHARE
    right = left + round(share * (width - left)) if others else width
    places = [
        QRect(left, 0, right - left, height),
        *(
            QRect(right, n * height // others, width - right, height // others)
            for n in range(others)
        ),
    ]
    return [QRect(0, 0, left, height), *(place - MARGINS for place in places)]

"""Up to six models on the same editable points."""

from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRectF

from kernelviz.analysis.picture import Picture
from kernelviz.analysis.request import Notice
from kernelviz.analysis.summary import headline, plain_headline
from kernelviz.drawing import plane_words
from kernelviz.drawing.canvas import MARKERS_IN_EXPORT, MARKERS_ON_SCREEN, Canvas, aspect
from kernelviz.drawing.editor import Editor
from kernelviz.drawing.feed import Result
from kernelviz.drawing.ink import HATCH_STEP, Ink
from kernelviz.drawing.legend import Legend, canvas_keys
from kernelviz.drawing.text import named
from kernelviz.maths.kernels import KERNELS
from kernelviz.panels.compare.analysis import DARK_HATCH, HATCH, ComparisonRequest, Disagreement
from kernelviz.scene.choices import compared, disagreement_indexes
from kernelviz.scene.scene import Scene

LINE = 16
TEXT_SIZE = 0.92
OTHER_TASK = "A regression and a classifier of many columns cannot share one view."


class Tile(NamedTuple):
    """The words that go with one canvas."""

    canvas: Canvas
    method: str
    kernel: str
    errors: str
    faithfulness: str
    notice: str


class CompareFigure(Editor):
    name = "compare"
    title = "Compare"
    export_size = (1080, 460)

    def build(self) -> None:
        super().build()
        self.comparison = self.new_feed(self._comparison_request)

    def _comparison_request(self, scene: Scene) -> ComparisonRequest:
        first = self.canvases[0]
        size = self.pixel_size(first.plot)
        pictures = tuple(
            first.picture_request(scene, setting, size, slot=index)
            for index, setting in enumerate(compared(scene))
        )
        spacing = round(HATCH_STEP * size[0] / first.plot.area.width())
        return ComparisonRequest(pictures, disagreement_indexes(scene), spacing)

    def arrange(self, rect: QRectF) -> None:
        result = self.comparison.result
        scene = self.drawn = self.scene_to_draw(result.scene if result else None)
        methods = [setting.method for setting in compared(scene)]
        count = len(methods)
        marker_limit = MARKERS_IN_EXPORT if self.may_be_slow else MARKERS_ON_SCREEN // count
        keys = canvas_keys(scene, methods, self.theme, len(scene.points) <= marker_limit)
        self._legend = Legend.of(scene, keys, rect.width(), self.theme, methods)
        self.canvases += [Canvas(self.new_plot()) for _ in range(count - len(self.canvases))]
        for canvas in self.canvases[count:]:
            canvas.plot.hide()
        grid = rect.adjusted(
            0, self._name_height + self._legend.height, 10, -LINE * self.theme.scale
        )
        for canvas, area in zip(self.canvases, self._areas(grid, count), strict=False):
            canvas.plot.place(area, scene.view, None, aspect(scene))
            canvas.marker_limit = marker_limit
        self._tiles = self._fill(count)

    @property
    def _name_height(self) -> float:
        """The room for the plane's name, and on each canvas for its faithfulness."""
        return 0 if self.current.frame.is_whole else LINE * self.theme.scale

    def _areas(self, rect: QRectF, count: int) -> list[QRectF]:
        """A grid with whichever number of columns makes the canvases largest."""
        head = 3.3 * LINE * self.theme.scale + self._name_height
        columns = max(
            range(1, count + 1),
            key=lambda c: min(rect.width() / c, rect.height() / ceil(count / c) - head),
        )
        width = rect.width() / columns
        height = rect.height() / ceil(count / columns)
        areas = []
        for index in range(count):
            row, column = divmod(index, columns)
            cell = QRectF(rect.left() + column * width, rect.top() + row * height, width, height)
            areas.append(cell.adjusted(0, head, -10, -4))
        return areas

    def _fill(self, count: int) -> list[Tile]:
        """Put the pictures on the canvases. One that has none yet shows only the points."""
        tiles = []
        if self.comparison.result:
            comparison, scene = self.comparison.result
            for index, picture in enumerate(comparison.pictures[:count]):
                tiles.append(self._tile(index, scene, picture, comparison.disagreement))
        return tiles + [self._tile(index, self.current) for index in range(len(tiles), count)]

    def _tile(
        self,
        index: int,
        scene: Scene,
        answer: Picture | Notice | None = None,
        disagreement: Disagreement | None = None,
    ) -> Tile:
        """`scene` is the one that `answer` came from, so that the title is that picture's."""
        canvas = self.canvases[index]
        picture = answer if isinstance(answer, Picture) else None
        self.display(canvas, Result(picture, scene) if picture else None)
        if picture and canvas.picture and disagreement and index in disagreement.pair:
            canvas.overlay.display(disagreement.pixels, picture.box)
        else:
            canvas.overlay.clear_pixels()
        setting = compared(scene)[index]
        is_plain = scene.options.plain_headings and setting.method.has_kernel
        method = f"{index + 1}  {setting.method.title if is_plain else setting.method}"
        pinned = self.current.pinned  # to pin a model needs no new picture
        if pinned and setting not in pinned and not self.still:
            method += " (not pinned)"
        errors = ""
        if picture and picture.statistics:
            errors = plain_headline(picture.fit) if is_plain else headline(picture.fit, brief=True)
        notice = answer.text if isinstance(answer, Notice) else ""
        faithfulness = ""
        if picture and canvas.picture and picture.faithfulness:
            share = plane_words.faithful_share(picture, scene)
            faithfulness = f"{plane_words.percent(share)} faithful"
        if not scene.problem_with(setting).frame.has_shadows_of(scene.frame):
            notice = OTHER_TASK
        kernel = setting.kernel.short_text if setting.method.has_kernel else "your model"
        if is_plain and setting.kernel.name in KERNELS:
            kernel = f"{setting.kernel.title} kernel"
        return Tile(canvas, method, kernel, errors, faithfulness, notice)

    def caption(self) -> str:
        x, y = plane_words.axis_titles(self.current)
        if self.current.frame.axes is None:
            return self.with_scaling(f"Across, {x} · Up, {y}")
        return self.with_scaling(f"{named(y)} against {named(x)}")

    def draw(self, ink: Ink, rect: QRectF) -> None:
        if self._name_height:
            name = plane_words.plane_name(self.current)
            ink.text(rect.topLeft().toTuple(), name, anchor=(0, 0), bold=True, room=rect.width())
        for tile in self._tiles:
            self._draw_tile(ink, tile)
        markers = [each for canvas in self.canvases[: len(self._tiles)] for each in canvas.markers]
        self._legend.only_for(markers).draw(ink, rect.left(), rect.top() + self._name_height)
        comparison = self.comparison.value
        if comparison and comparison.disagreement and not self.turn.is_running:
            self._draw_disagreement(ink, rect, comparison.disagreement)
        self.draw_pointer(ink)

    def _draw_tile(self, ink: Ink, tile: Tile) -> None:
        area = tile.canvas.plot.area
        tile.canvas.draw(ink, self.drawn, self.focus)
        lines = [(tile.method, None), (tile.kernel, None), (tile.errors, self.theme.muted)]
        if self._name_height:
            lines.append((tile.faithfulness, self.theme.muted))
        for row, (words, shade) in enumerate(lines):
            at = (area.left(), area.top() - (len(lines) - 0.4 - row) * LINE * self.theme.scale)
            ink.text(at, words, shade, size=TEXT_SIZE, bold=row == 0, room=area.width())
        if tile.notice:
            self.say(ink, area, tile.notice, top=True)

    def _draw_disagreement(self, ink: Ink, rect: QRectF, disagreement: Disagreement) -> None:
        a, b = sorted(index + 1 for index in disagreement.pair)
        words = f"Hatched: {a} and {b} disagree, on {disagreement.share:.1%} of the view."
        shade = DARK_HATCH if self.theme.is_dark else HATCH
        at = rect.bottomLeft().toTuple()
        ink.text(at, words, shade, anchor=(0, 1), size=TEXT_SIZE, room=rect.width())

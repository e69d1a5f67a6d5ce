"""Up to six models on the same editable points."""

from math import ceil

from PySide6.QtCore import QRectF

from kernelviz.analysis.request import Notice, Request
from kernelviz.analysis.summary import headline
from kernelviz.drawing.canvas import MARKERS_IN_EXPORT, MARKERS_ON_SCREEN, Canvas, aspect
from kernelviz.drawing.editor import Editor
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.legend import Legend, canvas_keys
from kernelviz.drawing.text import named
from kernelviz.panels.compare.analysis import HATCH, ComparisonRequest, compared
from kernelviz.scene.limits import MAX_PINNED

LINE = 16


class CompareFigure(Editor):
    name = "compare"
    title = "Compare"
    export_size = (1080, 460)

    def build(self) -> None:
        super().build()
        self.canvases = [Canvas(self.new_plot())]

    def arrange(self, rect: QRectF) -> None:
        scene, scale = self.current, self.theme.scale
        self.settings = compared(scene)
        marker_limit = MARKERS_IN_EXPORT if self.still else MARKERS_ON_SCREEN // len(self.settings)
        methods = [setting.method for setting in self.settings]
        keys = canvas_keys(scene, methods, self.theme, len(scene.points) <= marker_limit)
        self._legend = Legend.of(scene, keys, rect.width(), self.theme)
        rect = rect.adjusted(0, self._legend.height, 10, -LINE * scale)
        count, head = len(self.settings), 3.3 * LINE * scale
        columns = max(
            range(1, count + 1),
            key=lambda c: min(rect.width() / c, rect.height() / ceil(count / c) - head),
        )
        width, height = rect.width() / columns, rect.height() / ceil(count / columns)
        comparison = self.outcome("comparison")
        pictures = [*(comparison.pictures if comparison else []), *[None] * MAX_PINNED]
        self.canvases += [Canvas(self.new_plot()) for _ in range(count - len(self.canvases))]
        for index, canvas in enumerate(self.canvases):
            if index >= count:
                canvas.plot.hide()
                continue
            row, column = divmod(index, columns)
            cell = QRectF(rect.left() + column * width, rect.top() + row * height, width, height)
            canvas.plot.place(cell.adjusted(0, head, -10, -4), scene.view, None, aspect(scene))
            canvas.marker_limit = marker_limit
            canvas.display(pictures[index], self.outcome("dots"), scene)
            differ = comparison and index in scene.options.disagreement and comparison.disagreement
            picture = canvas.picture
            canvas.overlay.display(
                differ.pixels if differ else None, picture.box if picture else scene.view
            )

    def requests(self) -> dict[str, Request]:
        scene, first = self.current, self.canvases[0]
        size = self.pixel_size(first.plot)
        pictures = tuple(
            first.picture_request(scene, setting, size, slot=index)
            for index, setting in enumerate(self.settings)
        )
        spacing = round(7 * size[0] / first.plot.area.width())
        wanted: dict[str, Request] = {
            "comparison": ComparisonRequest(pictures, scene.options.disagreement, spacing)
        }
        if len(scene.points) > first.marker_limit:
            wanted["dots"] = first.dots_request(scene, size)
        return wanted

    def caption(self) -> str:
        x, y, _ = self.current.columns
        return f"{named(y)} against {named(x)}" + " · standardised" * self.current.scaling.standard

    def draw(self, ink: Ink, rect: QRectF) -> None:
        scene, comparison, line = self.current, self.outcome("comparison"), LINE * self.theme.scale
        self._legend.draw(ink, rect.left(), rect.top())
        pictures = comparison.pictures if comparison else []
        for index, (setting, canvas) in enumerate(zip(self.settings, self.canvases, strict=False)):
            area, picture = canvas.plot.area, canvas.picture
            canvas.draw(ink, scene, self.focus)
            is_extra = scene.pinned and setting not in scene.pinned and not ink.still
            errors = headline(picture.fit, brief=True) if picture and picture.figures else ""
            lines = (
                f"{index + 1}  {setting.method}{' (not pinned)' if is_extra else ''}",
                str(setting.kernel),
                errors,
            )
            for row, words in enumerate(lines):
                at, shade = (
                    (area.left(), area.top() - (2.6 - row) * line),
                    self.theme.muted if row == 2 else None,
                )
                ink.text(at, words, shade, size=0.92, bold=row == 0, room=area.width())
            if index < len(pictures) and isinstance(pictures[index], Notice):
                self.say(ink, area, pictures[index].text, top=True)
        if comparison and comparison.disagreement:
            a, b = sorted(index + 1 for index in scene.options.disagreement)
            share = comparison.disagreement.share
            words = f"Hatched: {a} and {b} disagree, on {share:.1%} of the view."
            shade = self.theme.bad if self.theme.is_dark else HATCH
            ink.text(
                rect.bottomLeft().toTuple(),
                words,
                shade,
                anchor=(0, 1),
                size=0.92,
                room=rect.width(),
            )
        if not ink.still:
            self.draw_pointer(ink)

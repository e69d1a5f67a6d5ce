"""The canvas: points, decision regions and boundary, or a regression's curve."""

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.picture import Picture
from kernelviz.analysis.request import Notice, Request
from kernelviz.analysis.summary import MercerRequest, headline
from kernelviz.drawing.canvas import MARKERS_IN_EXPORT, Canvas, aspect
from kernelviz.drawing.editor import Editor
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.labels import Label, Labels
from kernelviz.drawing.legend import Legend, canvas_keys
from kernelviz.drawing.markers import draw_points
from kernelviz.drawing.plot import within
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Projection
from kernelviz.panels.explain.analysis import Explanation, ExplanationRequest

GUTTER = 56


class RegionsFigure(Editor):
    name = "regions"
    title = "Regions"

    def build(self) -> None:
        super().build()
        self.canvas = Canvas(self.new_plot())
        self.canvases = [self.canvas]
        if self.still:
            self.canvas.marker_limit = MARKERS_IN_EXPORT

    @property
    def shows_probe(self) -> bool:
        is_wanted = self.focus.probing or self.current.options.kernel_layer
        return is_wanted and len(self.current.points) > 0

    def arrange(self, rect: QRectF) -> None:
        scene, theme = self.current, self.theme
        has_markers = len(scene.points) <= self.canvas.marker_limit
        keys = canvas_keys(scene, [scene.method], theme, has_markers)
        self._legend = Legend.of(scene, keys, rect.width() - GUTTER * theme.scale, theme)
        below_legend = rect.adjusted(0, self._legend.height, 0, 0)
        self.canvas.plot.place(below_legend, scene.view, scene.columns[:2], aspect(scene))
        self.canvas.display(self.outcome("picture"), self.outcome("dots"), scene)

    def requests(self) -> dict[str, Request]:
        scene, plot = self.current, self.canvas.plot
        size = self.pixel_size(plot)
        wanted: dict[str, Request] = {
            "picture": self.canvas.picture_request(scene, scene.setting, size)
        }
        if len(scene.points) > self.canvas.marker_limit:
            wanted["dots"] = self.canvas.dots_request(scene, size)
        if self.focus.probing:
            wanted["probe"] = ExplanationRequest(
                scene.problem, scene.probe, scene.options.component
            )
        if not scene.kernel.is_mercer and not self.still:
            wanted["mercer"] = MercerRequest(scene.problem)
        return wanted

    def caption(self) -> str:
        picture = self.canvas.picture
        figures = headline(picture.fit) if picture and picture.figures else ""
        return " · ".join(filter(None, [super().caption(), figures]))

    def draw(self, ink: Ink, rect: QRectF) -> None:
        scene, area = self.current, self.canvas.plot.area
        self.canvas.draw(ink, scene, self.focus)
        self._legend.draw(ink, area.left(), rect.top())
        with ink.clipped(area):
            if mercer := self.outcome("mercer"):
                self.canvas.halo(ink, scene, mercer.witnesses, self.theme.third)
            if self.shows_probe:
                self._draw_probe(ink)
        if (picture := self.canvas.picture) and isinstance(picture.fit.model, Projection):
            self._draw_projection(ink, picture, picture.fit.model)
        if isinstance(notice := self.results.get("picture"), Notice):
            self.say(ink, area, notice.text, top=len(scene.points) > 0)
        if not ink.still:
            self.draw_pointer(ink)

    def _draw_probe(self, ink: Ink) -> None:
        scene, plot, shade = self.current, self.canvas.plot, self.theme.third
        at = plot.pixels(scene.probe)
        if scene.problem.is_regression:
            ink.line([(at[0], plot.area.top()), (at[0], plot.area.bottom())], shade, 1, dashed=True)
        if explanation := self.outcome("probe"):
            self._draw_leaders(ink, explanation, at)
        ink.disc(at, 8, self.theme.background, 0.9, shade, 2.2)
        ink.disc(at, 2.6, shade)

    def _draw_leaders(self, ink: Ink, explanation: Explanation, probe: Floats) -> None:
        """The points with the largest terms, numbered where there is room."""
        scene, shade = self.current, self.theme.third
        sizes = np.abs(explanation.weights * explanation.kernel_values)
        known = explanation.leaders < len(scene.points)
        places = self.canvas.plot.pixels(scene.points.xy[explanation.leaders[known]])
        labels = Labels(ink)
        for index, at, size in zip(explanation.leaders[known], places, sizes[known], strict=True):
            if not scene.problem.is_regression:
                ink.line([probe, at], shade, 0.7 + 2 * size / (sizes.max() or 1), 0.55)
                labels.avoid([probe, at])
            ink.disc(at, 9, edge=shade, width=1.2)
            labels.add(Label(str(index + 1), shade, at, at - probe, gap=10, size=0.82, bold=True))
        for at in (probe, *places):
            ink.keep_clear(at, 7)
        labels.draw()

    def _draw_projection(self, ink: Ink, picture: Picture, model: Projection) -> None:
        """The points along the chosen component and the next, in the emptiest corner."""
        scene, area = self.current, self.canvas.plot.area
        if picture.figures is None or len(picture.fit.problem.points) != len(scene.points):
            return
        pair = (scene.options.component + np.arange(2)) % len(model.eigenvalues)
        side, line = 0.34 * min(area.width(), area.height()), 17 * self.theme.scale
        at, lefts = (
            self.canvas.plot.pixels(scene.points.xy),
            (area.right() - side - 8, area.left() + 8),
        )
        tops = (area.top() + 8, area.bottom() - side - line - 8)
        corners = [QRectF(left, top, side, side + line) for top in tops for left in lefts]
        inset = min(corners, key=lambda corner: within(corner, at).sum())
        ink.box(inset, self.theme.background, 0.94, self.theme.rule, corner=4)
        shown = np.arange(len(scene.points))[:: 1 + len(scene.points) // 1000]
        Z = picture.fit.predictions[shown][:, pair]
        at = Z / (np.abs(Z).max() or 1) * (0.44 * side, -0.44 * side)
        draw_points(
            ink, scene, shown, at + np.array([inset.center().x(), inset.top() + side / 2]), 0.55
        )
        words, foot = (
            f"z{pair[0] + 1} across, z{pair[1] + 1} up",
            (inset.center().x(), inset.bottom() - 3),
        )
        ink.text(foot, words, self.theme.muted, anchor=(0.5, 1), size=0.82, room=side)

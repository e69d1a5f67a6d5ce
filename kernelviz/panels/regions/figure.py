"""The canvas: points, decision regions and boundary, or a regression's curve."""

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.explanation import Explanation, ExplanationRequest
from kernelviz.analysis.mercer import MercerRequest
from kernelviz.analysis.picture import Picture, PictureRequest
from kernelviz.analysis.summary import headline
from kernelviz.drawing.canvas import MARKERS_IN_EXPORT, aspect
from kernelviz.drawing.editor import Editor
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.labels import Label, Labels
from kernelviz.drawing.legend import Legend, canvas_keys
from kernelviz.drawing.markers import draw_points
from kernelviz.drawing.plot import within
from kernelviz.maths.capabilities import Projection
from kernelviz.scene.scene import Scene

GUTTER = 56
INSET_SHARE = 0.34  # of the canvas's shorter side
INSET_POINTS = 1000


class RegionsFigure(Editor):
    name = "regions"
    title = "Regions"

    def build(self) -> None:
        super().build()
        self.canvas = self.canvases[0]
        self.picture = self.new_feed(self._picture_request)
        self.explanation = self.new_feed(self._explanation_request)
        self.mercer = self.new_feed(self._mercer_request)
        if self.still:
            self.canvas.marker_limit = MARKERS_IN_EXPORT

    def _picture_request(self, scene: Scene) -> PictureRequest:
        return self.canvas.picture_request(scene, scene.setting, self.pixel_size(self.canvas.plot))

    def _explanation_request(self, scene: Scene) -> ExplanationRequest | None:
        return ExplanationRequest.of(scene) if self.focus.probing else None

    def _mercer_request(self, scene: Scene) -> MercerRequest | None:
        return None if self.still else MercerRequest.if_in_doubt(scene)

    @property
    def shows_probe(self) -> bool:
        is_wanted = self.focus.probing or self.current.options.kernel_layer
        return is_wanted and len(self.current.points) > 0

    def arrange(self, rect: QRectF) -> None:
        scene = self.current
        theme = self.theme
        keys = canvas_keys(scene, [scene.method], theme, self.canvas.has_markers(scene))
        self._legend = Legend.of(scene, keys, rect.width() - GUTTER * theme.scale, theme)
        below_legend = rect.adjusted(0, self._legend.height, 0, 0)
        self.canvas.plot.place(below_legend, scene.view, scene.columns[:2], aspect(scene))
        self.canvas.display(self.picture.result, self.dots.value, scene)

    def caption(self) -> str:
        picture = self.picture.value
        errors = headline(picture.fit) if picture and picture.statistics else ""
        return " · ".join(filter(None, [super().caption(), errors]))

    def longest_caption(self) -> str:
        return f"{super().caption()} · training errors 000 of 000"

    def draw(self, ink: Ink, rect: QRectF) -> None:
        area = self.canvas.plot.area
        self.canvas.draw(ink, self.current, self.focus)
        self._legend.draw(ink, area.left(), rect.top())
        with ink.clipped(area):
            if self.mercer.result:
                mercer, scene = self.mercer.result
                ids = scene.points.ids[mercer.witnesses]
                self.canvas.halo(ink, self.current, ids, self.theme.third)
            if self.shows_probe:
                self._draw_probe(ink)
        if self.picture.result:
            self._draw_components(ink, *self.picture.result)
        elif self.picture.notice:
            self.say(ink, area, self.picture.notice, top=len(self.current.points) > 0)
        self.draw_pointer(ink)

    def _draw_probe(self, ink: Ink) -> None:
        plot = self.canvas.plot
        shade = self.theme.third
        at = plot.pixels(self.current.probe)
        if self.current.problem.is_regression:
            ink.line([(at[0], plot.area.top()), (at[0], plot.area.bottom())], shade, 1, dashed=True)
        if self.explanation.result:
            self._draw_leaders(ink, *self.explanation.result)
        ink.disc(at, 8, self.theme.background, 0.9, shade, 2.2)
        ink.disc(at, 2.6, shade)

    def _draw_leaders(self, ink: Ink, explanation: Explanation, scene: Scene) -> None:
        """The points with the largest terms, where they are now, numbered where there is room."""
        points = self.current.points
        shade = self.theme.third
        ids = scene.points.ids[explanation.leaders]
        indexes = points.indexes_of(ids)
        sizes = np.abs(explanation.terms)
        shares = sizes[np.isin(ids, points.ids[indexes])] / (sizes.max(initial=0) or 1)
        probe = self.canvas.plot.pixels(self.current.probe)
        places = self.canvas.plot.pixels(points.xy[indexes])
        labels = Labels(ink)
        for index, at, share in zip(indexes, places, shares, strict=True):
            if not self.current.problem.is_regression:
                ink.line([probe, at], shade, 0.7 + 2 * share, 0.55)
                labels.avoid([probe, at])
            ink.disc(at, 9, edge=shade, width=1.2)
            labels.add(Label(str(index + 1), shade, at, at - probe, gap=10, size=0.82, bold=True))
        for at in (probe, *places):
            ink.keep_clear(at, 7)
        labels.draw()

    def _draw_components(self, ink: Ink, picture: Picture, scene: Scene) -> None:
        """For a projection, an inset of the points along the chosen component and the next."""
        model = picture.fit.model
        if not isinstance(model, Projection) or picture.statistics is None:
            return
        pair = (scene.options.component + np.arange(2)) % len(model.eigenvalues)
        area = self.canvas.plot.area
        side = INSET_SHARE * min(area.width(), area.height())
        inset = self._emptiest_corner(side, side + 17 * self.theme.scale)
        ink.box(inset, self.theme.background, 0.94, self.theme.rule, corner=4)
        shown = np.arange(len(scene.points))[:: 1 + len(scene.points) // INSET_POINTS]
        Z = picture.fit.predictions[shown][:, pair]
        middle = np.array([inset.center().x(), inset.top() + side / 2])
        offsets = Z / (np.abs(Z).max() or 1) * (0.44 * side, -0.44 * side)
        draw_points(ink, scene, shown, middle + offsets, 0.55)
        words = f"z{pair[0] + 1} across, z{pair[1] + 1} up"
        foot = (inset.center().x(), inset.bottom() - 3)
        ink.text(foot, words, self.theme.muted, anchor=(0.5, 1), size=0.82, room=side)

    def _emptiest_corner(self, width: float, height: float) -> QRectF:
        area = self.canvas.plot.area.adjusted(8, 8, -8, -8)
        places = self.canvas.plot.pixels(self.current.points.xy)
        corners = [
            QRectF(left, top, width, height)
            for top in (area.top(), area.bottom() - height)
            for left in (area.right() - width, area.left())
        ]
        return min(corners, key=lambda corner: within(corner, places).sum())

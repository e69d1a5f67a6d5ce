"""One model's picture with the points on it. `regions` has one of these, and `compare` several."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from kernelviz.analysis.curve import Curve
from kernelviz.analysis.dots import Dots, DotsRequest
from kernelviz.analysis.outcomes import outcomes
from kernelviz.analysis.picture import Picture, PictureRequest
from kernelviz.drawing.ink import Ink, bounded
from kernelviz.drawing.intents import Focus
from kernelviz.drawing.markers import (
    BAND_OPACITY,
    OUTER_BAND_OPACITY,
    Marker,
    draw_points,
    marker_scale,
)
from kernelviz.drawing.plot import Plot, Raster, within
from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.maths.capabilities import Projection
from kernelviz.maths.models import Classifier, expanded
from kernelviz.maths.notation import fixed
from kernelviz.scene.scene import Scene, Setting

MARKERS_ON_SCREEN, MARKERS_IN_EXPORT = 4000, 20_000  # more points than this become an image
MAX_HALOS = 500
CROWD = 200


def aspect(scene: Scene) -> float | None:
    """Equal in the kernel's units, so angles and circles are true; free for a regression."""
    x, y = (scale.spread for scale in scene.axis_scales)
    return None if scene.problem.is_regression else x / y


class Canvas:
    def __init__(self, plot: Plot) -> None:
        self.plot, self.theme = plot, plot.theme
        self.image, self.overlay, self.dots = Raster(), Raster(), Raster()
        for item in (self.image, self.overlay, self.dots):
            plot.view.addItem(item, ignoreBounds=True)
        self.picture: Picture | None = None
        self.marker_limit = MARKERS_ON_SCREEN

    def display(self, picture: Any, dots: Dots | None, scene: Scene) -> None:
        self.picture = picture if isinstance(picture, Picture) else None
        shown = self.picture
        self.image.display(shown.pixels if shown else None, shown.box if shown else self.plot.box)
        dots = dots if len(scene.points) > self.marker_limit else None
        self.dots.display(dots.pixels if dots else None, dots.box if dots else self.plot.box)

    def picture_request(
        self, scene: Scene, setting: Setting, size: tuple[int, int], slot: object = None
    ) -> PictureRequest:
        return PictureRequest.of(
            scene, setting, self.plot.box, size, self.theme.colours(scene), slot
        )

    def dots_request(self, scene: Scene, size: tuple[int, int]) -> DotsRequest:
        colours = tuple(Marker.of(scene, k, self.theme).colour for k in range(len(scene.classes)))
        radius = (1.5 if len(scene.points) < 15_000 else 0.9) * size[0] / self.plot.area.width()
        return DotsRequest(scene.points, colours, self.plot.box, size, radius)

    def point_at(self, scene: Scene, at: QPointF) -> int | None:
        if len(scene.points) == 0:
            return None
        offsets = (scene.points.xy - self.plot.data(at)) / self.plot.unit
        squared = np.einsum("nd,nd->n", offsets, offsets)[::-1]  # the last drawn is on top
        reach = 3 if len(squared) > self.marker_limit else 8 * self.theme.scale * self._size(scene)
        return len(squared) - 1 - int(squared.argmin()) if squared.min() <= reach**2 else None

    def place_text(self, xy: Floats) -> str:
        digits = np.clip(np.ceil(-np.log10(self.plot.unit)), 0, 12).astype(int)
        x, y = (f"{value:.{n}f}".replace("-", "−") for value, n in zip(xy, digits, strict=True))
        return f"({x}, {y})"

    def readout(self, scene: Scene, xy: Floats) -> str:
        """What the model itself says at a place."""
        if self.picture is None:
            return ""
        if (curve := self.picture.curve) and curve.is_prior:
            return f"prior mean {fixed(curve.mean[0])}"
        fitted = self.picture.fit
        predicted = fitted.predict_at(xy[None])[0]
        if isinstance(fitted.model, Projection):
            component = scene.options.component % len(predicted)
            return f"component {component + 1}: {fixed(predicted[component])}"
        if not isinstance(fitted.model, Classifier):
            return f"curve at {fixed(predicted)}"
        names = [outcome.name for outcome in outcomes(fitted.problem.method, scene.classes)]
        return names[int(predicted)] if 0 <= predicted < len(names) else "no class"

    def draw(self, ink: Ink, scene: Scene, focus: Focus) -> None:
        if ink.still:  # on screen, the view paints them
            for raster in (self.image, self.overlay, self.dots):
                if raster.pixels is not None:
                    ink.image(raster.pixels, self.plot.area)
        self.plot.draw_axes(ink)
        with ink.clipped(self.plot.area):
            if picture := self.picture:
                self._lines(ink, picture.contours, self.theme.ink, 0.7, 0.35)
                self._lines(ink, picture.margins, self.theme.ink, 1, 0.7, dashed=True)
                self._lines(
                    ink, picture.boundary, self.theme.ink, 1.5 if len(scene.classes) < 9 else 1
                )
                if picture.curve and not picture.curve.is_prior:
                    self._residuals(ink, picture, scene)
            curve, is_crowded = picture.curve if picture else None, len(scene.points) > CROWD
            if curve and not is_crowded:
                self._curve(ink, curve, width=2.3)
            self._points(ink, scene)
            if curve and is_crowded:
                self._curve(ink, curve, width=1.5)
            if not ink.still:
                self.halo(ink, scene, focus.selection, self.theme.ink)
                self.halo(ink, scene, np.array(focus.marked, dtype=int), self.theme.third)

    def halo(self, ink: Ink, scene: Scene, indexes: Ints, shade: str) -> None:
        at = self.plot.pixels(scene.points.xy[indexes[indexes < len(scene.points)]])
        if len(at) > MAX_HALOS:
            corners = bounded([at.min(axis=0) - 6, at.max(axis=0) + 6])
            ink.box(QRectF(QPointF(*corners[0]), QPointF(*corners[1])), shade, 0.1, shade, 1.5)
            return
        for centre in at:
            ink.disc(centre, 4 + 6.5 * self._size(scene), shade, 0.14, shade, 1.6)

    def _size(self, scene: Scene) -> float:
        area = self.plot.area.width() * self.plot.area.height() / self.theme.scale**2
        crowding = 8 if scene.problem.is_regression else 1  # along a curve, not over the plane
        return marker_scale(max(crowding * len(scene.points), 150), area)

    def _lines(self, ink: Ink, lines: list[Floats], *style: Any, dashed: bool = False) -> None:
        if lines:
            pixels = bounded(self.plot.pixels(np.concatenate(lines)))
            pieces = np.split(pixels, np.cumsum([len(line) for line in lines[:-1]], dtype=int))
            is_stale_zoom = dashed and np.abs(pixels).max() > 2e4  # endless dashes, all unseen
            ink.lines([] if is_stale_zoom else pieces, ink.pen(*style, dashed=dashed))  # type: ignore[misc]

    def _curve(self, ink: Ink, curve: Curve, width: float) -> None:
        box, theme = self.plot.box, self.theme

        def graph(x: Floats, y: Floats) -> Floats:
            return np.column_stack([x, np.clip(y, box.bottom - box.height, box.top + box.height)])

        for index, half in reversed(list(enumerate(curve.bands))):
            low, high = (graph(curve.x, curve.mean + sign * half) for sign in (-1, 1))
            opacity = OUTER_BAND_OPACITY if index else BAND_OPACITY
            ink.area(self.plot.pixels(np.vstack([low, high[::-1]])), theme.first, opacity)
        self._lines(
            ink,
            [graph(curve.sketch_x, y) for y in curve.bumps],
            theme.second,
            1,
            0.6 if len(curve.bumps) < 10 else 0.35,
        )
        self._lines(ink, [graph(curve.sketch_x, y) for y in curve.draws], theme.third, 1, 0.7)
        if curve.layer is not None:
            self._lines(ink, [graph(curve.x, curve.layer)], theme.good, 1.6)
        self._lines(ink, [graph(curve.x, curve.mean)], theme.first, width)

    def _residuals(self, ink: Ink, picture: Picture, scene: Scene) -> None:
        xy = picture.fit.problem.points.xy
        if scene.options.residuals and picture.figures and len(xy) <= 1000:
            feet = np.column_stack([xy[:, 0], picture.fit.predictions])
            self._lines(ink, list(np.stack([xy, feet], axis=1)), self.theme.muted, 1, 0.7)

    def _points(self, ink: Ink, scene: Scene) -> None:
        if len(scene.points) > self.marker_limit:
            return
        at, area = self.plot.pixels(scene.points.xy), self.plot.area.adjusted(-12, -12, 12, 12)
        seen = np.flatnonzero(within(area, at))
        wrong, weight = self._roles(scene)
        draw_points(ink, scene, seen, at[seen], self._size(scene), wrong[seen], weight[seen])

    def _roles(self, scene: Scene) -> tuple[Bools, Floats]:
        """Who is misclassified, and each support vector's weight, as of the picture on show."""
        count, picture = len(scene.points), self.picture
        wrong, weight = np.zeros(count, bool), np.zeros(count)
        if picture is None or (known := len(picture.fit.problem.points)) > count:
            return wrong, weight  # a deletion has renumbered the points
        fitted = picture.fit
        if fitted.classifies and picture.figures:
            wrong[:known] = fitted.wrong
        if fitted.problem.method.has_support_vectors:
            sizes = expanded(fitted.model).expansion.weight_sizes
            weight[fitted.problem.training] = sizes / (sizes.max() or 1)
        return wrong, weight

"""One model's picture with the points on it. `regions` has one of these, and `compare` several."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPen

from kernelviz.analysis.curve import Curve
from kernelviz.analysis.dots import Dots, DotsRequest
from kernelviz.analysis.outcomes import outcomes
from kernelviz.analysis.picture import Picture, PictureRequest
from kernelviz.drawing.feed import Result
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

MARKERS_ON_SCREEN = 4000  # more points than this become an image of dots
MARKERS_IN_EXPORT = 20_000
MANY_DOTS = 15_000  # from this many they are drawn smaller
MAX_HALOS = 500  # more share one box
MAX_RESIDUALS = 1000
MANY_CLASSES = 9  # from this many the boundary is drawn thinner
CROWD = 200  # points that would hide a curve, which is then drawn over them
LONGEST_DASHED = 2e4  # pixels; Qt works out every dash of a line, however far out of sight


def aspect(scene: Scene) -> float | None:
    """Equal in the kernel's units, so angles and circles are true; free for a regression."""
    x, y = (scale.spread for scale in scene.axis_scales)
    return None if scene.problem.is_regression else x / y


class Canvas:
    """It draws the current points at once, over a picture that may be of earlier ones."""

    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        self.theme = plot.theme
        self.image = Raster()
        self.overlay = Raster()
        self.dots = Raster()
        for item in (self.image, self.overlay, self.dots):
            plot.view.addItem(item, ignoreBounds=True)
        self._result: Result[Picture] | None = None
        self.marker_limit = MARKERS_ON_SCREEN

    @property
    def picture(self) -> Picture | None:
        return self._result.value if self._result else None

    def has_markers(self, scene: Scene) -> bool:
        return len(scene.points) <= self.marker_limit

    def display(self, result: Result[Picture] | None, dots: Dots | None, current: Scene) -> None:
        self._result = result
        if result and result.value.pixels is not None:
            self.image.display(result.value.pixels, result.value.box)
        else:
            self.image.clear_pixels()
        if dots and not self.has_markers(current):
            self.dots.display(dots.pixels, dots.box)
        else:
            self.dots.clear_pixels()

    def picture_request(
        self, scene: Scene, setting: Setting, size: tuple[int, int], slot: object = None
    ) -> PictureRequest:
        return PictureRequest.of(
            scene, setting, self.plot.box, size, self.theme.colours(scene), slot
        )

    def dots_request(self, scene: Scene, size: tuple[int, int]) -> DotsRequest:
        colours = tuple(Marker.of(scene, k, self.theme).colour for k in range(len(scene.classes)))
        radius = (1.5 if len(scene.points) < MANY_DOTS else 0.9) * size[0] / self.plot.area.width()
        return DotsRequest(scene.points, colours, self.plot.box, size, radius)

    def point_at(self, scene: Scene, at: QPointF) -> int | None:
        if len(scene.points) == 0:
            return None
        offsets = (scene.points.xy - self.plot.data(at)) / self.plot.unit
        squared = np.einsum("nd,nd->n", offsets, offsets)[::-1]  # the last drawn is on top
        reach = 8 * self.theme.scale * self._size(scene) if self.has_markers(scene) else 3
        return len(squared) - 1 - int(squared.argmin()) if squared.min() <= reach**2 else None

    def place_text(self, xy: Floats) -> str:
        digits = np.clip(np.ceil(-np.log10(self.plot.unit)), 0, 12).astype(int)
        x, y = (f"{value:.{n}f}".replace("-", "−") for value, n in zip(xy, digits, strict=True))
        return f"({x}, {y})"

    def readout(self, xy: Floats) -> str:
        """What the model itself says at a place."""
        if self._result is None:
            return ""
        picture, scene = self._result
        if (curve := picture.curve) and curve.is_prior:
            return f"prior mean {fixed(curve.mean[0])}"
        fitted = picture.fit
        predicted = fitted.predict_at(xy[None])[0]
        if isinstance(fitted.model, Projection):
            component = scene.options.component % len(predicted)
            return f"component {component + 1}: {fixed(predicted[component])}"
        if not isinstance(fitted.model, Classifier):
            return f"curve at {fixed(predicted)}"
        names = [outcome.name for outcome in outcomes(fitted.problem.method, scene.classes)]
        return names[int(predicted)] if predicted >= 0 else "no class"

    def draw(self, ink: Ink, scene: Scene, focus: Focus) -> None:
        if ink.still:  # on screen, the view paints them
            for raster in (self.image, self.overlay, self.dots):
                if raster.pixels is not None:
                    ink.image(raster.pixels, self.plot.area)
        self.plot.draw_axes(ink)
        with ink.clipped(self.plot.area):
            if picture := self.picture:
                shade = self.theme.ink
                width = 1.5 if len(scene.classes) < MANY_CLASSES else 1
                self._lines(ink, picture.contours, ink.pen(shade, 0.7, 0.35))
                self._lines(ink, picture.margins, ink.pen(shade, 1, 0.7, dashed=True))
                self._lines(ink, picture.boundary, ink.pen(shade, width))
                if picture.curve and not picture.curve.is_prior and scene.options.residuals:
                    self._residuals(ink, picture)
            curve = picture.curve if picture else None
            is_crowded = len(scene.points) > CROWD
            if curve and not is_crowded:
                self._curve(ink, curve, width=2.3)
            self._points(ink, scene)
            if curve and is_crowded:
                self._curve(ink, curve, width=1.5)
            if not ink.still:
                self.halo(ink, scene, focus.selection, self.theme.ink)
                self.halo(ink, scene, focus.marked, self.theme.third)

    def halo(self, ink: Ink, scene: Scene, ids: Ints, shade: str) -> None:
        if len(ids) == 0:
            return
        at = self.plot.pixels(scene.points.xy[scene.points.indexes_of(ids)])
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

    def _lines(self, ink: Ink, lines: list[Floats], pen: QPen) -> None:
        if lines:
            pixels = bounded(self.plot.pixels(np.concatenate(lines)))
            pieces = np.split(pixels, np.cumsum([len(line) for line in lines[:-1]], dtype=int))
            if not pen.dashPattern() or np.abs(pixels).max() <= LONGEST_DASHED:
                ink.lines(pieces, pen)

    def _curve(self, ink: Ink, curve: Curve, width: float) -> None:
        box = self.plot.box
        theme = self.theme

        def graph(x: Floats, y: Floats) -> Floats:
            return np.column_stack([x, np.clip(y, box.bottom - box.height, box.top + box.height)])

        for index, half in reversed(list(enumerate(curve.bands))):
            low, high = (graph(curve.x, curve.mean + sign * half) for sign in (-1, 1))
            opacity = OUTER_BAND_OPACITY if index else BAND_OPACITY
            ink.area(self.plot.pixels(np.vstack([low, high[::-1]])), theme.first, opacity)
        bumps = [graph(curve.sketch_x, y) for y in curve.bumps]
        self._lines(ink, bumps, ink.pen(theme.second, 1, 0.6 if len(bumps) < 10 else 0.35))
        draws = [graph(curve.sketch_x, y) for y in curve.draws]
        self._lines(ink, draws, ink.pen(theme.third, 1, 0.7))
        if curve.layer is not None:
            self._lines(ink, [graph(curve.x, curve.layer)], ink.pen(theme.good, 1.6))
        self._lines(ink, [graph(curve.x, curve.mean)], ink.pen(theme.first, width))

    def _residuals(self, ink: Ink, picture: Picture) -> None:
        xy = picture.fit.problem.points.xy
        if picture.statistics and len(xy) <= MAX_RESIDUALS:
            feet = np.column_stack([xy[:, 0], picture.fit.predictions])
            self._lines(ink, list(np.stack([xy, feet], axis=1)), ink.pen(self.theme.muted, 1, 0.7))

    def _points(self, ink: Ink, scene: Scene) -> None:
        if not self.has_markers(scene):
            return
        at = self.plot.pixels(scene.points.xy)
        seen = np.flatnonzero(within(self.plot.area.adjusted(-12, -12, 12, 12), at))
        wrong, weight = self._roles(scene)
        draw_points(ink, scene, seen, at[seen], self._size(scene), wrong[seen], weight[seen])

    def _roles(self, scene: Scene) -> tuple[Bools, Floats]:
        """Which of the scene's points the picture's fit got wrong, and their weights in it."""
        wrong = np.zeros(len(scene.points), bool)
        weight = np.zeros(len(scene.points))
        if (picture := self.picture) is None:
            return wrong, weight
        fitted = picture.fit
        older = fitted.problem.points
        if fitted.classifies and picture.statistics:
            wrong = scene.points.matched(older, fitted.wrong, False)
        if fitted.problem.method.has_support_vectors:
            sizes = expanded(fitted.model).expansion.weight_sizes
            older_weight = np.zeros(len(older))
            older_weight[fitted.problem.training] = sizes / (sizes.max() or 1)
            weight = scene.points.matched(older, older_weight, 0)
        return wrong, weight

"""One model's picture with the points on it. `regions` has one of these, and `compare` several."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from kernelviz.analysis.dots import OPACITY_STEPS, Dots, DotsRequest
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.picture import Picture, PictureRequest
from kernelviz.drawing import anatomy, classifiers, curves, placing, roles
from kernelviz.drawing.feed import Result
from kernelviz.drawing.ink import Ink, bounded
from kernelviz.drawing.intents import Focus
from kernelviz.drawing.markers import (
    Marker,
    draw_points,
    marker_scale,
    outcome_colours,
)
from kernelviz.drawing.plot import Plot, Raster, within
from kernelviz.drawing.readout import machine_readout, place_readout, point_readout
from kernelviz.drawing.true_boundary import draw_true_boundary
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.scene import steering
from kernelviz.scene.box import Box
from kernelviz.scene.points import Points
from kernelviz.scene.scene import Scene, Setting

MARKERS_ON_SCREEN = 5000  # more points than this become an image of dots
MARKERS_IN_EXPORT = 20_000
MANY_DOTS = 15_000  # from this many they are drawn smaller
MAX_HALOS = 500  # more share one box


def aspect(scene: Scene) -> float | None:
    """Equal in the kernel's units, so angles and circles are true; free for a regression."""
    x, y = (scale.spread for scale in scene.axis_scales)
    return None if scene.problem.is_regression else x / y


class Canvas:
    """It draws the current points at once, over a picture that may be of earlier ones.

    A picture of another plane than the points' is withheld.
    """

    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        self.theme = plot.theme
        self.image = Raster(self.theme.background)
        self.overlay = Raster()
        self.dots = Raster()
        for item in (self.image, self.overlay, self.dots):
            plot.view.addItem(item, ignoreBounds=True)
        self.result: Result[Picture] | None = None  # the one that it shows
        self.points = Points.of()  # where they are drawn
        self._latest: Picture | None = None  # even if withheld: its errors hold on any plane
        self._measured: Picture | None = None  # the latest that has the distances from its plane
        self._held: tuple[Points, Floats] | None = None
        self._own_dots: tuple[object, Dots] | None = None
        self.markers: list[Marker] = []  # the kinds that it last drew
        self.marker_limit = MARKERS_ON_SCREEN
        self.covered = QRectF()  # by an inset, which words keep off

    @property
    def picture(self) -> Picture | None:
        return self.result.value if self.result else None

    def has_markers(self, scene: Scene) -> bool:
        return len(scene.points) <= self.marker_limit

    def display(self, result: Result[Picture] | None, scene: Scene) -> None:
        """`scene` is the one whose points are drawn."""
        self._latest = result.value if result else None
        if self._latest is None or self._latest.statistics is not None:
            self._measured = self._latest
        is_same_plane = result and result.value.fit.problem.frame.has_shadows_of(scene.frame)
        self.result = result if is_same_plane else None
        if (picture := self.picture) and picture.pixels is not None and self.theme.style.shading:
            self.image.display(picture.pixels, picture.box)
            self.plot.painted_over = picture.box
        else:
            self.image.clear_pixels()
            self.plot.painted_over = None
        self.points = scene.points
        if (lifts := placing.lifts(picture, scene.points)) is not None:
            if self._held:
                held = scene.points.matched(*self._held, np.nan)
                lifts = np.where(np.isnan(held), lifts, held)
            self.points = placing.lifted(scene.points, lifts)

    def hold(self, scene: Scene, indexes: Ints) -> None:
        """Until `let_go`, a refit does not move these partial residuals from under the mouse."""
        lifts = np.full(len(scene.points), np.nan)
        lifts[indexes] = (self.points.xy - scene.points.xy)[indexes, 1]
        self._held = scene.points, lifts

    def let_go(self) -> None:
        self._held = None

    def display_dots(self, dots: Dots | None, scene: Scene, size: tuple[int, int]) -> None:
        """With many inputs or clusters they go with the picture, so they are made here and now."""
        if self.has_markers(scene):
            dots = None
        elif not scene.frame.is_whole or roles.clusters(self._latest, self.points) is not None:
            colours = self.theme.colours(scene)
            key = scene.points, self.picture, self._measured, self.plot.box, size, colours
            if self._own_dots is None or self._own_dots[0] != key:
                request = self._in_clusters(self.dots_request(scene, size), scene)
                self._own_dots = key, request.compute(FitCache())
            dots = self._own_dots[1]
        if dots:
            self.dots.display(dots.pixels, dots.box)
        else:
            self.dots.clear_pixels()

    def box_for(self, scene: Scene) -> Box:
        """All that it shows of this scene, once any turn has ended."""
        return self.plot.around(scene.view, aspect(scene))

    def picture_request(
        self, scene: Scene, setting: Setting, size: tuple[int, int], slot: object = None
    ) -> PictureRequest:
        colours = outcome_colours(scene, setting.method, self.theme)
        request = PictureRequest.of(scene, setting, self.box_for(scene), size, colours, slot)
        return replace(request, is_dark=self.theme.is_dark)

    def dots_request(self, scene: Scene, size: tuple[int, int]) -> DotsRequest:
        colours = tuple(Marker.of(scene, k, self.theme).colour for k in range(len(scene.classes)))
        radius = (1.5 if len(scene.points) < MANY_DOTS else 0.9) * size[0] / self.plot.area.width()
        radius *= self.theme.style.marker_size
        if scene.frame.is_whole:
            return DotsRequest(scene.points, colours, self.plot.box, size, radius)
        steps = np.rint(OPACITY_STEPS * self._opacities(scene)).astype(np.uint8)
        return DotsRequest(self.points, colours, self.plot.box, size, radius, steps.tobytes())

    def _in_clusters(self, dots: DotsRequest, scene: Scene) -> DotsRequest:
        """The same dots in the colours of their clusters, if there are any."""
        if (clusters := roles.clusters(self._latest, self.points)) is None:
            return dots
        colours = (*self._cluster_colours(scene), self.theme.muted)  # the last for NO_CLUSTER
        return replace(dots, points=replace(dots.points, labels=clusters), colours=colours)

    def point_at(self, scene: Scene, at: QPointF) -> int | None:
        if len(self.points) == 0:
            return None
        offsets = (self.points.xy - self.plot.data(at)) / self.plot.unit
        squared = np.einsum("nd,nd->n", offsets, offsets)[::-1]  # the last drawn is on top
        reach = 8 * self.theme.scale * self._size(scene) if self.has_markers(scene) else 3
        return len(squared) - 1 - int(squared.argmin()) if squared.min() <= reach**2 else None

    def place_text(self, xy: Floats) -> str:
        digits = np.clip(np.ceil(-np.log10(self.plot.unit)), 0, 12).astype(int)
        x, y = (f"{value:.{n}f}".replace("-", "−") for value, n in zip(xy, digits, strict=True))
        return f"({x}, {y})"

    def readout(self, xy: Floats) -> str:
        """What the model itself says at a place."""
        return place_readout(*self.result, xy) if self.result else ""

    def point_readout(self, scene: Scene, at: QPointF) -> str:
        """What it says of the real row of the point there, if that is only a shadow."""
        if scene.frame.is_whole or self.result is None:
            return ""
        index = self.point_at(scene, at)
        return "" if index is None else point_readout(*self.result, scene, index)

    def machine_readout(self, scene: Scene, at: QPointF) -> str:
        """The α and ξ of the point there, if it has any."""
        if not (self.result and self.result.value.anatomy and scene.options.alpha_marks):
            return ""
        index = self.point_at(scene, at)
        return "" if index is None else machine_readout(*self.result, int(scene.points.ids[index]))

    def draw(
        self, ink: Ink, scene: Scene, focus: Focus, inset: Callable[[Ink], None] | None = None
    ) -> None:
        """An `inset` lies under the points, so that it hides none."""
        if ink.still:  # on screen, the view paints them
            for raster in (self.image, self.overlay, self.dots):
                if raster.pixels is not None:
                    ink.image(raster.pixels, self.plot.area)
        self.plot.draw_axes(ink)
        with ink.clipped(self.plot.area):
            markers = self._obstacles(scene)
            if picture := self.picture:
                classifiers.draw_outlines(ink, self.plot, picture, scene, markers, self.covered)
            draw_true_boundary(ink, self.plot, scene)
            if inset:
                inset(ink)
            if picture:
                curves.draw_under_points(ink, self.plot, picture, scene, self.points)
                anatomy.draw_slack(ink, self.plot, picture, scene, self.points)
            self.markers = self._points(ink, scene)
            if picture:
                curves.draw_over_points(ink, self.plot, picture, scene)
                classifiers.draw_latest_step(
                    ink, self.plot, picture, scene, self.points, self._size(scene)
                )
                classifiers.draw_words(ink, self.plot, picture, markers, self.covered)
            if not ink.still:
                self.halo(ink, scene, focus.selection, self.theme.ink)
                self.halo(ink, scene, focus.marked, self.theme.third)

    def halo(self, ink: Ink, scene: Scene, ids: Ints, shade: str) -> None:
        if len(ids) == 0:
            return
        at = self.plot.pixels(self.points.xy[self.points.indexes_of(ids)])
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

    def _points(self, ink: Ink, scene: Scene) -> list[Marker]:
        if not self.has_markers(scene):
            return []
        at = self.plot.pixels(self.points.xy)
        seen = np.flatnonzero(within(self.plot.area.adjusted(-12, -12, 12, 12), at))
        wrong = roles.wrong(self._latest, self.points)
        weight = roles.weights(self._latest, self.points)
        misplaced = roles.misplaced(self.picture, self.points)
        opacity: Floats = np.ones(len(at))
        if not scene.frame.is_whole:
            opacity = self._opacities(scene)
            seen = seen[np.argsort(opacity[seen], kind="stable")]  # the nearest lie on top
            is_counted = steering.in_pair(scene)
            wrong, weight, misplaced = (
                wrong & is_counted,
                weight * is_counted,
                misplaced & is_counted,
            )
        clusters = roles.clusters(self._latest, self.points)
        at_bound = roles.at_bound(self._measured, self.points) & scene.options.alpha_marks
        return draw_points(
            ink,
            scene,
            seen,
            at[seen],
            self._size(scene),
            ringed=wrong[seen],
            weight=weight[seen],
            framed=misplaced[seen],
            opacity=opacity[seen],
            at_bound=at_bound[seen],
            cluster=roles.NO_CLUSTER if clusters is None else clusters[seen],
            cluster_colours=() if clusters is None else self._cluster_colours(scene),
        )

    def _opacities(self, scene: Scene) -> Floats:
        """A partial residual already allows for its distance from the curve's line."""
        return placing.opacities(None if scene.problem.is_regression else self._measured, scene)

    def _cluster_colours(self, scene: Scene) -> tuple[str, ...]:
        return (
            outcome_colours(scene, self._latest.fit.problem.method, self.theme)
            if self._latest
            else ()
        )

    def _obstacles(self, scene: Scene) -> Floats:
        """The pixels of the markers, which labels keep off."""
        return self.plot.pixels(self.points.xy) if self.has_markers(scene) else np.empty((0, 2))

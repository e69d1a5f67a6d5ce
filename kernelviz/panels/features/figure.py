"""The points in feature space, projected by hand from 3-D: it needs no OpenGL and it exports."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from kernelviz.analysis.cuts import Tally, two_classes
from kernelviz.analysis.outcomes import outcomes
from kernelviz.drawing.anatomy import machine_keys
from kernelviz.drawing.figure import ResultFigure
from kernelviz.drawing.gestures import ARROWS, Drag
from kernelviz.drawing.ink import Ink, bounded
from kernelviz.drawing.labels import Label, Labels
from kernelviz.drawing.legend import Legend
from kernelviz.drawing.markers import (
    DASHES,
    LIGHTEST,
    Entry,
    Marker,
    draw_points,
    marker_scale,
    outcome_colours,
)
from kernelviz.drawing.style import POINTS
from kernelviz.drawing.text import named
from kernelviz.drawing.theme import Theme
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.panels.features.analysis import Embedding, EmbeddingRequest, upright_frame
from kernelviz.panels.features.bowl import PlaneCutting
from kernelviz.panels.features.camera import lift_of, rotation, turn_by_drag, turn_by_key
from kernelviz.panels.features.cutting import HEADER_HEIGHT, Cutting
from kernelviz.panels.features.parabola import LineCutting
from kernelviz.panels.features.threshold import ThresholdCutting
from kernelviz.scene.choices import score_index, score_sides
from kernelviz.scene.scene import Scene

GRIP = 10  # pixels
LEAST_ZOOM = 0.4
GREATEST_ZOOM = 8
CUTTINGS = {"threshold": ThresholdCutting, "line": LineCutting, "plane": PlaneCutting}


def _bounding_ball(points: Floats) -> tuple[Floats, float]:
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    return centre, float(np.linalg.norm(points - centre, axis=1).max()) or 1.0


def _shows_centroids(scene: Scene) -> bool:
    """Beside support vectors they would explain nothing, and be mistaken for them."""
    method = scene.method
    has_classes = method.task == "classification"
    return (has_classes or method.is_clustering) and not method.has_support_vectors


def _cluster_colours(scene: Scene, theme: Theme) -> tuple[str, ...]:
    return outcome_colours(scene, scene.method, theme) if scene.method.is_clustering else ()


def _keys(found: Embedding, scene: Scene, theme: Theme) -> list[Entry]:
    clusters = zip(_cluster_colours(scene, theme), scene.method.groups, strict=False)
    keys: list[Entry] = [(Marker(0, colour), group.name) for colour, group in clusters]
    if _shows_centroids(scene):
        keys.append((Marker(0, theme.muted, 6, outlined=True), "centroid"))
    if found.has_margins:
        keys.append((Marker(DASHES, theme.third), "margin"))
    on_canvas = machine_keys(scene, scene.method, theme, Marker(0, theme.muted))
    return keys + [(marker, name) for marker, name in on_canvas if marker and marker.outlined]


def _remark(found: Embedding, scene: Scene) -> str:
    is_sample = len(found.shown) < len(scene.problem.training)
    some = f" A sample of {len(found.shown):,} points." if is_sample else ""
    sides = outcomes(scene.method, scene.classes)
    if found.plane and len(score_sides(scene.problem)) > 1:
        names = [named(sides[side].name) for side in found.sides]
        some = f" The plane parts {names[0]} from {[*names, 'the rest'][1]}.{some}"
    if found.hidden_variance is None:
        return f"The true φ(x) = ({', '.join(map(named, found.axes))}).{some}"
    opening = "Up is along w, so the plane is true. " if found.plane else ""
    return f"{opening}{found.hidden_variance:.0%} of the variance is not shown.{some}"


class FeaturesFigure(ResultFigure[Embedding]):
    """The lift and the rotation are the current scene's, since they need no new result."""

    name = "features"
    title = "Feature space"
    needs_kernel = True
    styled = POINTS

    def build(self) -> None:
        self.feed = self.new_feed(
            lambda scene: None if scene.options.cut in CUTTINGS else self.request_for(scene)
        )
        self._zoom = 1.0
        self._cuttings = {name: kind(self) for name, kind in CUTTINGS.items()}
        self.cutting: Cutting | None = None  # what is shown in place of the model's boundary
        self._refusal = ""  # why these points cannot be cut by hand

    def shown_of(self, scene: Scene) -> object:
        return super().shown_of(scene), scene.points if scene.options.cut in CUTTINGS else None

    def caption(self) -> str:
        kind = CUTTINGS.get(self.current.options.cut)
        return kind.description if kind else super().caption()

    def request_for(self, scene: Scene) -> EmbeddingRequest:
        return EmbeddingRequest(scene.problem, score_index(scene), scene.plane)

    def arrange(self, rect: QRectF) -> None:
        self._choose_cutting()
        if self.cutting:
            self.cutting.arrange(rect.adjusted(0, HEADER_HEIGHT * self.theme.scale, 0, 0))
        if self.feed.result is None:
            return
        found, scene = self.feed.result
        theme = self.theme
        keys = _keys(found, scene, theme)
        self._legend = Legend.of(scene, keys, rect.width(), theme, [scene.method])
        lines = len(self.lines_of(_remark(found, scene), rect))
        self._room = rect.adjusted(0, self._legend.height, 0, -17 * max(2, lines) * theme.scale)

    def _choose_cutting(self) -> None:
        self.cutting = self._cuttings.get(self.current.options.cut)
        self._refusal = ""
        if self.cutting:
            try:
                two_classes(self.current)
            except InputError as error:
                self.cutting = None
                self._refusal = str(error)

    def draw(self, ink: Ink, rect: QRectF) -> None:
        if self._refusal:
            self.say(ink, rect, self._refusal)
        elif self.cutting:
            tally = Tally.of(self.current)
            self.cutting.draw_header(ink, rect, tally)
            self.cutting.draw(ink, tally)
            self.cutting.draw_handles(ink)
        else:
            super().draw(ink, rect)

    def _between(self, found: Embedding, flat: Floats, lifted: Floats) -> Floats:
        """Part of the way up, with each end scaled as a whole to fill the unit ball."""
        t = lift_of(self.current.options)
        low, low_radius = _bounding_ball(found.flat)
        high, high_radius = _bounding_ball(found.lifted)
        return (1 - t) * (flat - low) / low_radius + t * (lifted - high) / high_radius

    def _screen(self, points: Floats) -> Floats:
        room = self._room
        radius = min(0.43 * room.width(), 0.52 * room.height()) * self._zoom
        seen = points @ rotation(self.current.options)[:2].T
        return bounded(seen * (radius, -radius) + room.center().toTuple())

    def draw_result(self, ink: Ink, rect: QRectF, found: Embedding, scene: Scene) -> None:
        theme = self.theme
        points = self._between(found, found.flat, found.lifted)
        size = marker_scale(len(points), rect.width() * rect.height() / 2)
        with ink.clipped(self._room):
            mesh = self._screen(self._between(found, found.flat_mesh, found.lifted_mesh))
            ink.lines(list(mesh), ink.pen(theme.muted, 0.7, 0.3))
            self._draw_in_depth(ink, found, scene, points, size)
            self._draw_centroids(ink, found, scene, points)
            is_selected = np.isin(found.shown, self.focus.selected_in(scene))
            for at in self._screen(points[is_selected]):
                ink.disc(at, 9, theme.ink, 0.14, theme.ink)
            self._draw_axes(ink, found, scene)
        self._legend.draw(ink, rect.left(), rect.top())
        self.say(ink, QRectF(self._room.bottomLeft(), rect.bottomRight()), _remark(found, scene))

    def _draw_in_depth(
        self, ink: Ink, found: Embedding, scene: Scene, points: Floats, size: float
    ) -> None:
        """From the back to the front: the points behind a plane, that plane, and so on."""
        towards_viewer = rotation(self.current.options)[2]
        order = np.argsort(points @ towards_viewer)
        levels: list[float] = []  # of f
        planes_behind = np.zeros(len(points), int)
        if found.plane:
            w, b = found.plane
            facing = 1 if w @ towards_viewer >= 0 else -1
            depths = [-1, 0, 1] if found.has_margins else [0]
            levels = [facing * depth for depth in depths]
            planes_behind = np.searchsorted(depths, facing * (found.lifted @ w + b))
        for count in range(len(levels) + 1):
            layer = order[planes_behind[order] == count]
            weights = found.support[layer]
            # `draw_points` shrinks the plain markers only if it is given a support vector too.
            radius = LIGHTEST * size if found.support.any() and not weights.any() else size
            draw_points(
                ink,
                scene,
                found.shown[layer],
                self._screen(points[layer]),
                radius,
                weight=weights,
                at_bound=found.at_bound[layer],
                cluster=found.clusters[layer],
                cluster_colours=_cluster_colours(scene, self.theme),
            )
            if found.plane and count < len(levels):
                self._draw_plane(ink, found, *found.plane, levels[count])

    def _draw_axes(self, ink: Ink, found: Embedding, scene: Scene) -> None:
        """A small compass in the corner."""
        reach = 30 * self.theme.scale
        origin = np.array([self._room.left() + 2.6 * reach, self._room.bottom() - 1.6 * reach])
        flat = zip(
            scene.columns[: 1 if scene.problem.is_regression else 2], np.eye(3), strict=False
        )
        labels = Labels(ink)
        shade = self.theme.muted
        for name, axis in found.axes.items() if self.current.options.lift > 0.5 else flat:
            direction = rotation(self.current.options)[:2] @ axis * (1, -1)
            tip = origin + reach * direction
            ink.arrow(origin, tip, shade, 1)
            labels.avoid([origin, tip])
            labels.add(Label(named(name), shade, tip, direction, 2, size=0.9, room=2.5 * reach))
        labels.draw()

    def _draw_plane(self, ink: Ink, found: Embedding, w: Floats, b: float, level: float) -> None:
        """Where f = level: the boundary at 0, and a margin at ±1."""
        centre, radius = _bounding_ball(found.lifted)
        foot = -w * (w @ centre + b - level) / (w @ w) / radius
        u, v, _ = upright_frame(w).T
        corners = self._screen(foot + 0.72 * np.array([u + v, u - v, -u - v, v - u, u + v]))
        presence = lift_of(self.current.options) ** 6  # it is true only when fully lifted
        ink.area(corners, self.theme.third, (0.05 if level else 0.16) * presence)
        ink.line(corners, self.theme.third, 1 if level else 1.2, presence, dashed=bool(level))

    def _draw_centroids(self, ink: Ink, found: Embedding, scene: Scene, points: Floats) -> None:
        if not _shows_centroids(scene):
            return
        colours = _cluster_colours(scene, self.theme)
        labels = found.clusters if colours else scene.points.labels[found.shown]
        for label in np.unique(labels[labels >= 0]).tolist():
            marker = Marker(0, colours[label]) if colours else Marker.of(scene, label, self.theme)
            at = self._screen(points[labels == label].mean(axis=0))
            Marker(marker.shape, marker.colour, 8, outlined=True).draw(ink, at)

    def press(self, event: QMouseEvent) -> Drag | None:
        start = event.position()
        if self.cutting:
            return self.cutting.grab(start) or self.cutting.drag_background(start)
        options = self.current.options
        return Drag(lambda to: turn_by_drag(self, options, to - start), self._select_at)

    def hover(self, at: QPointF | None) -> None:
        grabs = at is not None and self.cutting and self.cutting.grab(at)
        shapes = Qt.CursorShape
        self.viewport().setCursor(shapes.OpenHandCursor if grabs else shapes.ArrowCursor)

    def _select_at(self, at: QPointF) -> None:
        if self.feed.result:
            found, scene = self.feed.result
            places = self._screen(self._between(found, found.flat, found.lifted))
            distances = np.hypot(*(places - at.toTuple()).T)
            nearest = distances.argmin(keepdims=True)
            self.select(scene, found.shown[nearest[distances[nearest] < GRIP]])

    def scroll_by(self, at: QPointF, factor: float) -> None:
        self._zoom = min(max(self._zoom / factor, LEAST_ZOOM), GREATEST_ZOOM)
        self.redraw()

    def key(self, event: QKeyEvent) -> bool:
        step = ARROWS.get(Qt.Key(event.key()))
        if step and self.cutting:
            self.cutting.nudge(*step)
        elif step:
            turn_by_key(self, *step)
        return step is not None

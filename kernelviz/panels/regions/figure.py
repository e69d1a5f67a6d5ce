"""The canvas: points, decision regions and boundary, or a regression's curve."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from kernelviz.analysis.centroids import Centroids, centroids_on_canvas
from kernelviz.analysis.explanation import Explanation, ExplanationRequest
from kernelviz.analysis.faithfulness import is_waiting_for_plane
from kernelviz.analysis.mercer import MercerRequest
from kernelviz.analysis.picture import PictureRequest
from kernelviz.analysis.summary import headline
from kernelviz.drawing import placing, plane_words
from kernelviz.drawing.axis import axis_kinds
from kernelviz.drawing.canvas import aspect
from kernelviz.drawing.curves import CROWD
from kernelviz.drawing.editor import Editor
from kernelviz.drawing.gestures import Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.labels import Label, Labels
from kernelviz.drawing.legend import Legend, canvas_keys
from kernelviz.drawing.parts import PartStrips
from kernelviz.drawing.style import AXES, CANVAS
from kernelviz.panels.regions.component_grid import ComponentGrid, shows_grid
from kernelviz.panels.regions.components import draw_direction, draw_inset
from kernelviz.panels.regions.marks import draw_centroids, draw_numbers
from kernelviz.panels.regions.steerer import Steerer
from kernelviz.scene.scene import Scene

GUTTER = 56
LINE = 17
NARROW = 520  # pixels; in less, the sentence on faithfulness takes two lines


class RegionsFigure(Editor):
    name = "regions"
    title = "Regions"
    styled = CANVAS | AXES

    def build(self) -> None:
        super().build()
        self.canvas = self.canvases[0]
        self.steerer = Steerer(self)
        self.parts = PartStrips(self)
        self._view = self.current.view
        self.picture = self.new_feed(self._picture_request)
        self.grid = ComponentGrid(self)
        self.explanation = self.new_feed(self._explanation_request, is_minor=True)
        self.mercer = self.new_feed(self._mercer_request, is_minor=True)

    def _picture_request(self, scene: Scene) -> PictureRequest | None:
        if shows_grid(scene) or scene.options.points_only:
            return None
        return self.canvas.picture_request(scene, scene.setting, self.pixel_size(self.canvas.plot))

    def _explanation_request(self, scene: Scene) -> ExplanationRequest | None:
        selected = self.focus.selected_in(scene)
        return ExplanationRequest.of(scene, selected) if self.focus.probing else None

    def _mercer_request(self, scene: Scene) -> MercerRequest | None:
        is_wanted = not self.still or scene.options.gram_view == "test"
        return MercerRequest.if_in_doubt(scene) if is_wanted else None

    @property
    def centroids(self) -> Centroids | None:
        """Whether or not they are marked."""
        return centroids_on_canvas(self.canvas.picture.fit) if self.canvas.picture else None

    @property
    def shows_probe(self) -> bool:
        options = self.current.options
        is_wanted = self.focus.probing or options.kernel_layer or options.shows_probe
        return is_wanted and len(self.current.points) > 0 and self.current.method.has_kernel

    def arrange(self, rect: QRectF) -> None:
        result = self.picture.result
        latest = result or self.grid.feed.result
        scene = self.drawn = self.scene_to_draw(latest.scene if latest else None)
        theme = self.theme
        methods = [] if scene.options.points_only else [scene.method]
        keys = canvas_keys(scene, methods, theme, self.canvas.has_markers(scene))
        self._legend = Legend.of(scene, keys, rect.width() - GUTTER * theme.scale, theme, methods)
        above = self._plane_lines(rect) * LINE * theme.scale + self._legend.height
        x_title, y_title = plane_words.axis_titles(scene)
        if scene.problem.is_regression and not scene.frame.is_whole and not self.picture.notice:
            y_title += ", as partial residuals"
        titles = x_title, y_title
        self._view = placing.view_of(self.picture.value, scene)
        self.canvas.plot.kinds = axis_kinds(scene)
        below = self.parts.reserve(scene, rect)
        room = rect.adjusted(0, above, 0, -below)
        self.grid.arrange(room, titles)
        if self.grid.is_shown:
            self.steerer.put_away()  # the compass would cover a tile
        else:
            self.canvas.plot.place(room, self._view, titles, aspect(scene))
            self.display(self.canvas, result)
            self.steerer.arrange()
            if self.picture.notice:
                self.steerer.put_away()  # it would lie under the words
        under = rect.adjusted(0, rect.height() - below, 0, 0)
        self.parts.arrange(self.canvas.plot, under, self.canvas.picture)
        self.canvas.covered = self.steerer.compass.box if self.steerer.compass else QRectF()

    def _plane_lines(self, rect: QRectF) -> int:
        """The room for the plane's name and faithfulness. It is the same for every plane."""
        if self.current.frame.is_whole:
            return 0
        return 3 if rect.width() < NARROW * self.theme.scale else 2

    def settle(self) -> None:
        super().settle()
        if self.current.problem.is_regression and self._view != self.current.view:
            self.look(self._view)

    def press(self, event: QMouseEvent) -> Drag | None:
        self.settle()
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and (drag := self.steerer.grab(event.position())):
            self.pointer.at = None
            return drag
        return super().press(event)

    def key(self, event: QKeyEvent) -> bool:
        self.settle()
        return self.steerer.key(event) or super().key(event)

    def cursor_at(self, at: QPointF | None) -> Qt.CursorShape:
        is_on_arrow = self.steerer.column_at(at) is not None
        return Qt.CursorShape.OpenHandCursor if is_on_arrow else super().cursor_at(at)

    def caption(self) -> str:
        if self.current.options.points_only:
            return ""  # no model is shown
        picture = self.picture.value
        errors = headline(picture.fit) if picture and picture.statistics else ""
        return " · ".join(filter(None, [super().caption(), errors]))

    def longest_caption(self) -> str:
        return f"{super().caption()} · training errors 000 of 000"

    def draw(self, ink: Ink, rect: QRectF) -> None:
        area = self.grid.area if self.grid.is_shown else self.canvas.plot.area
        lines = self._plane_lines(rect)
        self.canvas.draw(ink, self.drawn, self.focus, self.steerer.draw)
        if lines:
            self._draw_plane_words(ink, area.left(), rect.top(), area.width(), lines)
        legend = self._legend.only_for(self.canvas.markers)
        legend.draw(ink, area.left(), rect.top() + lines * LINE * self.theme.scale)
        with ink.clipped(self.canvas.plot.area):
            self._draw_marks(ink)
        if self.grid.is_shown:
            self.grid.draw(ink)
        elif self.picture.result:
            if self.canvas.result:
                draw_direction(ink, self.canvas, *self.canvas.result)
            draw_inset(ink, self.canvas, self.steerer.compass, *self.picture.result)
        elif self.picture.notice:
            self.say(ink, area, self.picture.notice, top=len(self.current.points) > 0)
        self.parts.draw(ink)
        self.draw_pointer(ink)

    def _draw_plane_words(self, ink: Ink, left: float, top: float, room: float, lines: int) -> None:
        step = LINE * self.theme.scale
        name = plane_words.plane_name(self.current if self.turn.is_running else self.drawn)
        written = ink.text((left, top), name, anchor=(0, 0), bold=True, room=room)
        if self.canvas.result is None:
            return
        sentence = plane_words.faithfulness_sentence(*self.canvas.result)
        first, *rest = ink.wrapped(sentence, room) if lines > 2 else [sentence]
        for row, words in enumerate((first, " ".join(rest)), 1):
            ink.text((left, top + row * step), words, anchor=(0, 0), room=room)
        if not ink.still:
            advice = plane_words.advice(*self.canvas.result) if self.theme.gives_advice else ""
            if is_waiting_for_plane(self.current):
                advice = plane_words.LOOKING
            start = written.right() + 12
            shade = self.theme.second
            if ink.fitted(advice, left + room - start).is_complete:
                ink.text((start, top), advice, shade, anchor=(0, 0), room=left + room - start)

    def _draw_marks(self, ink: Ink) -> None:
        scene = self.current
        witnesses = np.empty(0, int)
        if self.mercer.result:
            mercer, tested = self.mercer.result
            witnesses = tested.points.ids[mercer.witnesses]
            self.canvas.halo(ink, scene, witnesses, self.theme.third)
        if scene.options.points_only or scene.options.gram_view != "eigenvalues":
            draw_numbers(ink, self.canvas, self.drawn, witnesses)
        probe = np.array(scene.probe) if self.shows_probe and not self.turn.is_running else None
        centroids = self.centroids if scene.options.centroids else None
        if centroids and self.canvas.result:
            draw_centroids(ink, self.canvas, centroids, self.canvas.result.scene, probe)
        if probe is not None:
            self._draw_probe(ink, with_leaders=centroids is None)

    def _draw_probe(self, ink: Ink, with_leaders: bool) -> None:
        plot = self.canvas.plot
        shade = self.theme.third
        at = plot.pixels(self.current.probe)
        if self.current.problem.is_regression:
            ink.line([(at[0], plot.area.top()), (at[0], plot.area.bottom())], shade, 1, dashed=True)
        if self.explanation.result and with_leaders:
            self._draw_leaders(ink, *self.explanation.result)
        ink.disc(at, 8, self.theme.background, 0.9, shade, 2.2)
        ink.disc(at, 2.6, shade)

    def _draw_leaders(self, ink: Ink, explanation: Explanation, scene: Scene) -> None:
        """The points with the largest terms, where they are now, numbered where there is room."""
        points = self.canvas.points
        shade = self.theme.third
        ids = scene.points.ids[explanation.leaders]
        indexes = points.indexes_of(ids)
        sizes = explanation.strengths
        shares = sizes[np.isin(ids, points.ids[indexes])] / (sizes.max(initial=0) or 1)
        explained = self.current.probe if explanation.point is None else explanation.probe
        probe = self.canvas.plot.pixels(explained)
        places = self.canvas.plot.pixels(points.xy[indexes])
        labels = Labels(ink)
        for index, at, share in zip(indexes, places, shares, strict=True):
            if not self.current.problem.is_regression:
                ink.line([probe, at], shade, 0.7 + 2 * share, 0.55)
                labels.avoid([probe, at])
            ink.disc(at, 9, edge=shade, width=1.2)
            number = Label(str(points.ids[index]), shade, at, at - probe, 10, size=0.82, bold=True)
            labels.add(replace(number, is_in_crowd=len(points) > CROWD))
        for at in (probe, *places):
            ink.keep_clear(at, 7)
        labels.draw()

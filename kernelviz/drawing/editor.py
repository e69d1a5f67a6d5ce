"""Editing points on a canvas, by mouse and by keyboard."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from kernelviz.analysis.dots import DotsRequest
from kernelviz.analysis.picture import Picture
from kernelviz.drawing.canvas import Canvas
from kernelviz.drawing.feed import Result
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.gestures import ARROWS, Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.intents import Focus
from kernelviz.drawing.plot import Plot, within
from kernelviz.drawing.pointer import BRUSH_RADIUS, Pointer
from kernelviz.drawing.style import CANVAS
from kernelviz.drawing.turn import Turn
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.scene import edits
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Scene

PROBE_GRIP = 12  # pixels
ARROW_STEP = 10  # pixels; with Shift, one
PAN_STEPS = 4  # arrow steps to one pan by the keyboard
ADD = "Add a point"
KEY_ZOOM = 0.8
Key = Qt.Key
Modifier = Qt.KeyboardModifier


class Editor(Figure):
    """A figure whose canvases all edit the same points and share one view."""

    styled = CANVAS

    def new_plot(self, is_main: bool = True) -> Plot:
        return super().new_plot(is_main)

    def build(self) -> None:
        self.canvases = [Canvas(self.new_plot())]
        self.dots = self.new_feed(self._dots_request, is_minor=True)
        self.pointer = Pointer()
        self.turn = Turn(self, self.refresh)
        self.drawn = self.current  # the same points, though maybe on a plane on the way there
        self._random = np.random.default_rng(0)

    def _dots_request(self, scene: Scene) -> DotsRequest | None:
        canvas = self.canvases[0]
        if canvas.has_markers(scene) or not scene.frame.is_whole:
            return None
        return canvas.dots_request(scene, self.pixel_size(canvas.plot))

    def present(self, scene: Scene, focus: Focus) -> None:
        if not self.still:
            self.turn.follow(self.drawn, self.current, scene)
        super().present(scene, focus)

    def scene_to_draw(self, pictured: Scene | None) -> Scene:
        """`pictured` is the scene of the latest picture. While the user turns the plane, the points
        wait for each picture, so that the two move as one."""
        scene = self.current
        if self.turn.is_running:
            return self.turn.on_the_way_to(scene)
        if pictured is None or scene.frame.axes or pictured.frame.axes:
            return scene
        is_behind = scene.plane.kind == "turned" and pictured.plane != scene.plane
        is_comparable = (pictured.problem, pictured.view) == (scene.problem, scene.view)
        return pictured if is_behind and is_comparable else scene

    def settle(self) -> None:
        """End any turn, so that what the user does next is done to what is drawn."""
        if self.turn.is_running:
            self.turn.stop()
            self.refresh()

    def display(self, canvas: Canvas, result: Result[Picture] | None) -> None:
        canvas.display(result, self.drawn)
        canvas.display_dots(self.dots.value, self.drawn, self.pixel_size(canvas.plot))

    @property
    def shows_probe(self) -> bool:
        return False

    @property
    def _selected(self) -> Ints:
        """Indexes into the current points."""
        return self.focus.selected_in(self.current)

    def shown_of(self, scene: Scene) -> object:
        return scene, self.focus

    def canvas_at(self, at: QPointF | None) -> Canvas | None:
        return next((c for c in self.canvases if at is not None and c.plot.contains(at)), None)

    def draw_pointer(self, ink: Ink) -> None:
        if not ink.still and not self.turn.is_running:
            self.pointer.draw(ink, self.canvas_at(self.pointer.at), self.focus.tool, self.drawn)

    # The mouse.

    def press(self, event: QMouseEvent) -> Drag | None:
        self.settle()
        at = event.position()
        tool = self.focus.tool
        self.pointer.at = at
        self.pointer.is_editing = True
        if (canvas := self.canvas_at(at)) is None:
            return None
        hit = canvas.point_at(self.current, at)
        shifted = bool(event.modifiers() & Modifier.ShiftModifier)
        if event.button() == Qt.MouseButton.RightButton and hit is not None:
            self._delete(np.array([hit]))
            return None
        if event.button() != Qt.MouseButton.LeftButton:
            return self._pan(canvas, at)
        if self._is_on_probe(canvas, at):
            return Drag(lambda to: self._move_probe(canvas.plot.data(canvas.plot.inside(to))))
        if tool in ("brush", "erase"):
            apply = self._spray if tool == "brush" else self._erase
            apply(canvas, at)
            return Drag(lambda to: apply(canvas, to))
        if hit is not None:
            return self._grab(canvas, at, hit, extend=shifted)
        if tool == "select":
            return self._select_box(canvas, at, extend=shifted)
        return self._pan(canvas, at)._replace(click=self._foreseen_click(canvas, at, shifted))

    def _foreseen_click(
        self, canvas: Canvas, at: QPointF, other: bool
    ) -> Callable[[QPointF], None]:
        """One that adds a point. Its scene is made now, so that work on its picture can begin."""
        before = self.current
        add = self._adding(canvas, at, other)
        try:
            after = add(before)
        except InputError:  # which the click itself will report
            return lambda _: self.edit(ADD, add)
        self.foreseen.emit(after)
        return lambda _: self.edit(ADD, lambda scene: after if scene is before else add(scene))

    def hover(self, at: QPointF | None) -> None:
        if at != self.pointer.at:
            self.pointer.is_editing = False
        self.pointer.at = at
        self.pointer.is_keyboard = False
        self.viewport().setCursor(self.cursor_at(at))
        self.redraw()

    def scroll_by(self, at: QPointF, factor: float) -> None:
        self.settle()
        if canvas := self.canvas_at(at):
            self.look(self.current.view.zoomed(factor, *canvas.plot.data(at).tolist()))

    def pan_by(self, at: QPointF, pixels: QPointF) -> None:
        self.settle()
        if canvas := self.canvas_at(at):
            self._pan(canvas, at).move(at + pixels)

    def cursor_at(self, at: QPointF | None) -> Qt.CursorShape:
        canvas = self.canvas_at(at)
        if at is None or canvas is None:
            return Qt.CursorShape.ArrowCursor
        can_grab = self.focus.tool in ("place", "select")
        is_on_point = can_grab and canvas.point_at(self.current, at) is not None
        if is_on_point or self._is_on_probe(canvas, at):
            return Qt.CursorShape.OpenHandCursor
        return Qt.CursorShape.CrossCursor

    def _is_on_probe(self, canvas: Canvas, at: QPointF) -> bool:
        offset = canvas.plot.pixels(self.current.probe) - at.toTuple()
        return self.shows_probe and bool(np.hypot(*offset) <= PROBE_GRIP * self.theme.scale)

    def _pan(self, canvas: Canvas, start: QPointF) -> Drag:
        view = self.current.view
        unit = canvas.plot.unit * (-1, 1)
        return Drag(lambda to: self.look(view.shifted(*(unit * (to - start).toTuple()).tolist())))

    def _grab(self, canvas: Canvas, start: QPointF, hit: int, extend: bool) -> Drag:
        indexes = self._selected
        if hit not in indexes:
            indexes = np.append(indexes, hit) if extend else np.array([hit])
            self.select(self.current, indexes)
        ids = self.current.points.ids[indexes]
        offsets = self.current.points.xy[indexes] - canvas.plot.data(start)
        canvas.hold(self.current, indexes)

        def move(to: QPointF) -> None:
            held = self.current.points.indexes_of(ids)
            if len(held) == len(ids):  # to delete or undo them in mid-drag lets go
                self.pointer.at = canvas.plot.inside(to)
                xy = offsets + canvas.plot.data(self.pointer.at)
                self.edit("Move", lambda scene: edits.move(scene, held, xy))

        def release(_: QPointF) -> None:
            canvas.let_go()
            self.refresh()

        return Drag(move, release=release)

    def _select_box(self, canvas: Canvas, start: QPointF, extend: bool) -> Drag:
        kept_ids = self.focus.selection if extend else np.empty(0, int)

        def move(to: QPointF) -> None:
            points = canvas.points
            box = QRectF(start, canvas.plot.inside(to)).normalized()
            self.pointer.selection_box = box
            is_inside = within(box, canvas.plot.pixels(points.xy))
            is_inside[points.indexes_of(kept_ids)] = True
            self.select(self.current, np.flatnonzero(is_inside))

        def release(_: QPointF) -> None:
            self.pointer.selection_box = None

        return Drag(move, lambda _: self.selected.emit(kept_ids), release)

    def _spray(self, canvas: Canvas, at: QPointF) -> None:
        self.pointer.at = at
        if canvas.plot.contains(at):
            scatter = self._random.normal(0, BRUSH_RADIUS * self.theme.scale / 2, (2, 2))
            xy = canvas.plot.data(at) + scatter * canvas.plot.unit
            self.edit("Brush", lambda scene: edits.add(scene, xy, self._label(other=False)))

    def _erase(self, canvas: Canvas, at: QPointF) -> None:
        self.pointer.at = at
        offsets = canvas.plot.pixels(canvas.points.xy) - at.toTuple()
        self._delete(np.flatnonzero(np.hypot(*offsets.T) <= BRUSH_RADIUS * self.theme.scale))
        self.redraw()

    # The keyboard.

    def key(self, event: QKeyEvent) -> bool:
        self.settle()
        canvas = self.canvases[0]
        key = Key(event.key())
        at = self.pointer.at
        if at is None or not canvas.plot.contains(at):
            at = canvas.plot.area.center()
        shifted = bool(event.modifiers() & Modifier.ShiftModifier)
        if key in ARROWS:
            pixels = np.array(ARROWS[key]) * (1 if shifted else ARROW_STEP)
            self._arrow(canvas, at, pixels, event.modifiers())
        elif key in (Key.Key_Return, Key.Key_Enter, Key.Key_Space):
            self.edit(ADD, self._adding(canvas, at, shifted))
        elif key in (Key.Key_PageDown, Key.Key_PageUp) and len(self.current.points):
            self._select_neighbour(1 if key == Key.Key_PageDown else -1)
        elif key in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus):
            self.scroll_by(at, 1 / KEY_ZOOM if key == Key.Key_Minus else KEY_ZOOM)
        elif key == Key.Key_Escape and len(self._selected):
            self.select(self.current, np.empty(0, int))
        else:
            return False
        return True

    def _arrow(self, canvas: Canvas, at: QPointF, pixels: Floats, modifiers: Modifier) -> None:
        shift = pixels * canvas.plot.unit
        selected = self._selected
        if modifiers & Modifier.ControlModifier:
            self.look(self.current.view.shifted(*(PAN_STEPS * shift).tolist()))
        elif modifiers & Modifier.AltModifier:
            self._move_probe(self.current.probe + shift, gesture="nudge the probe")
        elif len(selected):
            to = self.current.points.xy[selected] + shift
            gesture = ("nudge", self.focus.selection.tobytes())
            self.edit("Move", lambda scene: edits.move(scene, selected, to), gesture)
        else:
            moved = canvas.plot.inside(at + QPointF(*pixels * (1, -1)))
            self.pointer = Pointer(moved, is_keyboard=True)
            self.redraw()

    def _select_neighbour(self, step: int) -> None:
        """With nothing selected, a step forward is to the first point and one back to the last."""
        selected = self._selected
        index = selected[0] + step if len(selected) else min(step, 0)
        self.select(self.current, np.array([index % len(self.current.points)]))

    # The edits that both make.

    def look(self, view: Box) -> None:
        if view.is_drawable:
            self.edit("", lambda scene: replace(scene, view=view))

    def _label(self, other: bool) -> int:
        if self.current.problem.is_regression:
            return 0
        if other:
            return (self.focus.label + 1) % max(2, len(self.current.classes))
        return self.focus.label

    def _adding(self, canvas: Canvas, at: QPointF, other: bool) -> Callable[[Scene], Scene]:
        return lambda scene: edits.add(scene, canvas.plot.data(at), self._label(other))

    def _delete(self, indexes: Ints) -> None:
        self.edit("Delete", lambda scene: edits.delete(scene, indexes))

    def _move_probe(self, to: Floats, gesture: object = None) -> None:
        probe = (float(to[0]), float(to[1]))
        self.edit("Move the probe", lambda scene: replace(scene, probe=probe), gesture)

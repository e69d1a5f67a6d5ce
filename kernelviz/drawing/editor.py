"""Editing points on a canvas, by mouse and by keyboard."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from kernelviz.drawing.canvas import Canvas
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.gestures import ARROWS, Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.plot import within
from kernelviz.drawing.text import named
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.scene import edits
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Scene

BRUSH_RADIUS = 24  # pixels
Key = Qt.Key
Modifier = Qt.KeyboardModifier


class Editor(Figure):
    """A figure whose canvases all edit the same points and share one view."""

    canvases: list[Canvas]

    def build(self) -> None:
        self.pointer: QPointF | None = None  # the mouse, or the keyboard's cross
        self._by_keyboard = self._is_editing = False
        self._band: QRectF | None = None
        self._random = np.random.default_rng(0)

    @property
    def shows_probe(self) -> bool:
        return False

    def shown_of(self, scene: Scene) -> object:
        return scene, self.focus

    def canvas_at(self, at: QPointF | None) -> Canvas | None:
        return next((c for c in self.canvases if at is not None and c.plot.contains(at)), None)

    def press(self, event: QMouseEvent) -> Drag | None:
        at, tool, self._is_editing = event.position(), self.focus.tool, True
        self.pointer = at
        if (canvas := self.canvas_at(at)) is None:
            return None
        hit, shifted = canvas.point_at(self.current, at), event.modifiers() & Modifier.ShiftModifier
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
            return self._grab(canvas, at, hit, extend=bool(shifted))
        if tool == "select":
            return self._select_box(canvas, at, extend=bool(shifted))
        return self._pan(canvas, at)._replace(click=lambda _: self._add(canvas, at, bool(shifted)))

    def hover(self, at: QPointF | None) -> None:
        self._is_editing &= at == self.pointer
        self.pointer, self._by_keyboard, shape = at, False, Qt.CursorShape.ArrowCursor
        if at is not None and (canvas := self.canvas_at(at)):
            grabs = (
                self.focus.tool in ("place", "select")
                and canvas.point_at(self.current, at) is not None
            )
            grabs = grabs or self._is_on_probe(canvas, at)
            shape = Qt.CursorShape.OpenHandCursor if grabs else Qt.CursorShape.CrossCursor
        self.viewport().setCursor(shape)
        self.redraw()

    def scroll_by(self, at: QPointF, factor: float) -> None:
        if canvas := self.canvas_at(at):
            self._look(self.current.view.zoomed(factor, *canvas.plot.data(at).tolist()))

    def key(self, event: QKeyEvent) -> bool:
        canvas, key, selection = self.canvases[0], Key(event.key()), self.focus.selection
        at = (
            self.pointer
            if self.pointer and canvas.plot.contains(self.pointer)
            else canvas.plot.area.center()
        )
        shifted, count = bool(event.modifiers() & Modifier.ShiftModifier), len(self.current.points)
        if key in ARROWS:
            self._arrow(
                canvas, at, np.array(ARROWS[key]) * (1 if shifted else 10), event.modifiers()
            )
        elif key in (Key.Key_Return, Key.Key_Enter, Key.Key_Space):
            self._add(canvas, at, shifted)
        elif key in (Key.Key_PageDown, Key.Key_PageUp) and count:
            step = 1 if key == Key.Key_PageDown else -1
            self._select(
                np.array([(selection[0] + step if len(selection) else min(step, 0)) % count])
            )
        elif key in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus):
            self.scroll_by(at, 1.25 if key == Key.Key_Minus else 0.8)
        elif key == Key.Key_Escape and len(selection):
            self._select(selection[:0])
        else:
            return False
        return True

    def draw_pointer(self, ink: Ink) -> None:
        if self._band:
            ink.box(self._band, self.theme.first, 0.1, self.theme.first)
        canvas = self.canvas_at(self.pointer)
        if canvas is None or self.pointer is None:
            return
        area, at = canvas.plot.area, np.array(self.pointer.toTuple())
        with ink.clipped(area):
            if self._by_keyboard:
                for reach in np.eye(2) * 9 * self.theme.scale:
                    ink.line([at - reach, at + reach], self.theme.ink, 1.5)
            elif self.focus.tool in ("brush", "erase"):
                ink.disc(at, BRUSH_RADIUS, edge=self.theme.muted, width=1)
            words = canvas.place_text(xy := canvas.plot.data(self.pointer))
            # Mid-edit the answer would be out of date as it is drawn.
            if not self._is_editing and (answer := canvas.readout(self.current, xy)):
                words += f"   {named(answer)}"
            is_in_the_way = at[1] > area.bottom() - 50 and at[0] < area.center().x()
            corner = (area.right() - 9 if is_in_the_way else area.left() + 9, area.bottom() - 6)
            ink.text(corner, words, anchor=(is_in_the_way, 1), room=area.width() - 18, chip=True)

    def _arrow(self, canvas: Canvas, at: QPointF, pixels: Floats, modifiers: Modifier) -> None:
        shift, selection = pixels * canvas.plot.unit, self.focus.selection
        if modifiers & Modifier.ControlModifier:
            self._look(self.current.view.shifted(*(4 * shift).tolist()))
        elif modifiers & Modifier.AltModifier:
            self._move_probe(self.current.probe + shift, gesture="nudge the probe")
        elif len(selection):
            to = self.current.points.xy[selection] + shift
            self.edit("Move", lambda s: edits.move(s, selection, to), ("nudge", id(selection)))
        else:
            self.pointer = canvas.plot.inside(at + QPointF(*pixels * (1, -1)))
            self._by_keyboard, self._is_editing = True, False
            self.redraw()

    def _look(self, view: Box) -> None:
        if view.is_drawable:
            self.edit("", lambda scene: replace(scene, view=view))

    def _select(self, indexes: Ints) -> None:
        self.focused.emit({"selection": indexes})

    def _label(self, other: bool) -> int:
        if self.current.problem.is_regression:
            return 0
        return (
            (self.focus.label + 1) % max(2, len(self.current.classes))
            if other
            else self.focus.label
        )

    def _add(self, canvas: Canvas, at: QPointF, other: bool) -> None:
        self.edit("Add a point", lambda s: edits.add(s, canvas.plot.data(at), self._label(other)))

    def _delete(self, indexes: Ints) -> None:
        self.edit("Delete", lambda scene: edits.delete(scene, indexes))

    def _is_on_probe(self, canvas: Canvas, at: QPointF) -> bool:
        offset = canvas.plot.pixels(self.current.probe) - at.toTuple()
        return self.shows_probe and bool(np.hypot(*offset) <= 12 * self.theme.scale)

    def _move_probe(self, to: Floats, gesture: object = None) -> None:
        probe = (float(to[0]), float(to[1]))
        self.edit("Move the probe", lambda scene: replace(scene, probe=probe), gesture)

    def _pan(self, canvas: Canvas, start: QPointF) -> Drag:
        view, unit = self.current.view, canvas.plot.unit * (-1, 1)
        return Drag(lambda to: self._look(view.shifted(*(unit * (to - start).toTuple()).tolist())))

    def _grab(self, canvas: Canvas, start: QPointF, hit: int, extend: bool) -> Drag:
        held = self.focus.selection
        if hit not in held:
            self._select(held := np.append(held, hit) if extend else np.array([hit]))
        offsets = self.current.points.xy[held] - canvas.plot.data(start)

        def move(to: QPointF) -> None:
            if self.focus.selection is held:  # an undo or a deletion in mid-drag lets go
                self.pointer = canvas.plot.inside(to)
                self.edit(
                    "Move",
                    lambda s: edits.move(
                        s, held, offsets + canvas.plot.data(canvas.plot.inside(to))
                    ),
                )

        return Drag(move)

    def _select_box(self, canvas: Canvas, start: QPointF, extend: bool) -> Drag:
        kept = self.focus.selection if extend else self.focus.selection[:0]

        def move(to: QPointF) -> None:
            self._band = band = QRectF(start, canvas.plot.inside(to)).normalized()
            inside = within(band, canvas.plot.pixels(self.current.points.xy))
            inside[kept[kept < len(inside)]] = True
            self._select(np.flatnonzero(inside))

        def release(_: QPointF) -> None:
            self._band = None

        return Drag(move, lambda _: self._select(kept), release)

    def _spray(self, canvas: Canvas, at: QPointF) -> None:
        self.pointer = at
        if canvas.plot.contains(at):
            scatter = self._random.normal(0, BRUSH_RADIUS * self.theme.scale / 2, (2, 2))
            xy = canvas.plot.data(at) + scatter * canvas.plot.unit
            self.edit("Brush", lambda scene: edits.add(scene, xy, self._label(other=False)))

    def _erase(self, canvas: Canvas, at: QPointF) -> None:
        self.pointer = at
        offsets = canvas.plot.pixels(self.current.points.xy) - at.toTuple()
        self._delete(np.flatnonzero(np.hypot(*offsets.T) <= BRUSH_RADIUS * self.theme.scale))
        self.redraw()

"""The compass on a canvas: turning the plane by an arrow, with the mouse or the keyboard."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from kernelviz.drawing.compass import Compass
from kernelviz.drawing.editor import Editor
from kernelviz.drawing.gestures import ARROWS, Drag
from kernelviz.drawing.ink import Ink
from kernelviz.maths.arrays import Floats
from kernelviz.maths.subspace import Subspace
from kernelviz.scene import steering
from kernelviz.scene.plane import Plane
from kernelviz.scene.scene import Scene

KEY_STEP = 4  # pixels; with Shift, one
SAMPLED_POINTS = 5000  # enough to find the emptiest corner by


class Steerer:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.compass: Compass | None = None
        self._held: int | None = None  # the column whose arrow the mouse or the keyboard has
        self._inputs: tuple[str, ...] = ()
        self._plane: Plane | None = None  # that the compass was placed for

    def arrange(self) -> None:
        editor = self._editor
        scene = editor.current
        if scene.frame.axes or scene.frame.inputs != self._inputs:
            self.compass = None
            self._held = None
            self._inputs = scene.frame.inputs
        if scene.plane.kind != "turned" and editor.turn.is_running:
            self._held = None
        if scene.frame.axes is None and self._held is None:
            plot = editor.canvases[0].plot
            xy = scene.points.xy[:: 1 + len(scene.points) // SAMPLED_POINTS]
            pixels = plot.pixels(xy, editor.canvases[0].box_for(scene))
            # A new plane gets its emptiest corner, unless it was this compass that turned it.
            may_stay = scene.plane == self._plane or scene.plane.kind == "turned"
            before = self.compass if may_stay else None
            self.compass = Compass.of(scene, plot.area, pixels, editor.theme, before, editor.still)
            self._plane = scene.plane

    def put_away(self) -> None:
        self.compass = None
        self._held = None

    def draw(self, ink: Ink) -> None:
        editor = self._editor
        if self.compass:
            active = self.column_at(editor.pointer.at) if self._held is None else self._held
            is_turning = editor.turn.is_running and editor.drawn.frame.axes is None
            self.compass.draw(ink, editor.drawn if is_turning else editor.current, active)

    def column_at(self, at: QPointF | None) -> int | None:
        if self.compass is None or at is None:
            return None
        return self.compass.column_at(self._editor.current, at)

    def grab(self, start: QPointF) -> Drag | None:
        """Any press lets go of the arrow that the keyboard had."""
        self._held = self.column_at(start)
        if self._held is None:
            return None
        plane = self._editor.current.frame.subspace
        return Drag(
            lambda to: self._turn(plane, np.multiply((to - start).toTuple(), (1, -1))),
            release=lambda _: self._let_go(),
        )

    def key(self, event: QKeyEvent) -> bool:
        key = Qt.Key(event.key())
        is_shifted = event.modifiers() == Qt.KeyboardModifier.ShiftModifier
        others = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        if self.compass is None or event.modifiers() & others:
            return False
        if key == Qt.Key.Key_C:
            self._hold_next(self.compass.columns.tolist(), -1 if is_shifted else 1)
        elif self._held is not None and key in ARROWS:
            pixels = np.array(ARROWS[key]) * (1 if is_shifted else KEY_STEP)
            self._turn(self._editor.current.frame.subspace, pixels)
        elif self._held is not None and key == Qt.Key.Key_Escape:
            self._let_go()
        else:
            return False
        return True

    def _hold_next(self, columns: list[int], step: int) -> None:
        place = columns.index(self._held) + step if self._held in columns else min(step, 0)
        self._held = columns[place % len(columns)]
        self._editor.redraw()

    def _let_go(self) -> None:
        self._held = None
        self._editor.refresh()

    def _turn(self, start: Subspace, pixels: Floats) -> None:
        """Move the held arrow's tip this far across and up from where it is in `start`."""
        if self.compass is None or self._held is None:
            return
        tip = start.basis[:, self._held] + pixels / self.compass.unit
        column = self._inputs[self._held]

        def turned(scene: Scene) -> Scene:
            return steering.turned(scene, start, column, tip)

        self._editor.edit("", turned)

"""The place on a canvas that the user is pointing at, by mouse or by keyboard."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from kernelviz.drawing.canvas import Canvas
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.intents import Tool
from kernelviz.drawing.text import named
from kernelviz.errors import InputError
from kernelviz.scene.scene import Scene

BRUSH_RADIUS = 24  # pixels
CROSS_RADIUS = 9
READOUT_CLEARANCE = 50  # pixels from the bottom, within which the readout steps aside


@dataclass
class Pointer:
    at: QPointF | None = None
    is_keyboard: bool = False  # it is drawn as a cross, since the mouse is elsewhere
    is_editing: bool = False  # the model's answer would be out of date as it is drawn
    selection_box: QRectF | None = None

    def draw(self, ink: Ink, canvas: Canvas | None, tool: Tool, scene: Scene) -> None:
        """`canvas` is the one that it is on, if any."""
        theme = ink.theme
        if self.selection_box:
            ink.box(self.selection_box, theme.first, 0.1, theme.first)
        if canvas is None or self.at is None:
            return
        centre = np.array(self.at.toTuple())
        with ink.clipped(canvas.plot.area):
            if self.is_keyboard:
                for reach in np.eye(2) * CROSS_RADIUS * theme.scale:
                    ink.line([centre - reach, centre + reach], theme.ink, 1.5)
            elif tool in ("brush", "erase"):
                ink.disc(centre, BRUSH_RADIUS, edge=theme.muted, width=1)
            self._draw_readout(ink, canvas, self.at, scene)

    def _draw_readout(self, ink: Ink, canvas: Canvas, at: QPointF, scene: Scene) -> None:
        area = canvas.plot.area
        xy = canvas.plot.data(at)
        words = canvas.place_text(xy)
        if not self.is_editing:
            with suppress(InputError):  # a user's own model may fail at this very place
                if of_point := canvas.point_readout(scene, at):
                    words = of_point
                elif answer := canvas.readout(xy):
                    words += f"   {named(answer)}"
            if of_machine := canvas.machine_readout(scene, at):
                words += f"   {of_machine}"
        room = area.width() - 18
        bottom = area.bottom() - 6
        if at.y() > area.bottom() - READOUT_CLEARANCE and at.x() < area.center().x():
            ink.text((area.right() - 9, bottom), words, anchor=(1, 1), room=room, chip=True)
        else:
            ink.text((area.left() + 9, bottom), words, anchor=(0, 1), room=room, chip=True)

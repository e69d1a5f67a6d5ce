"""The vectors figure: its parts put together, and its handling."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from kernelviz.analysis import inner_product
from kernelviz.analysis.two_ways import kernel_value
from kernelviz.drawing.axis import tick_text
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.gestures import ARROWS, Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.sheet import draw_sheet
from kernelviz.drawing.style import AXES
from kernelviz.errors import InputError
from kernelviz.panels.vectors import analysis
from kernelviz.panels.vectors.analysis import GlowRequest, is_about_kernel
from kernelviz.panels.vectors.diagram import Diagram
from kernelviz.panels.vectors.glow import Glow
from kernelviz.panels.vectors.layout import lay_out
from kernelviz.panels.vectors.readout import GAP, write_quietly, write_readout
from kernelviz.panels.vectors.wave import Wave
from kernelviz.panels.vectors.ways import draw_ways
from kernelviz.scene import edits
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Position, Scene

GRIP = 16  # pixels
SNAP_DEGREES = 15
SNAP_REACH = 3  # degrees
TINY = 1 / 40  # of the view's width: the view closes in on vectors shorter than this


def _written(pair: Position) -> str:
    return f"({tick_text(pair[0], 4)}, {tick_text(pair[1], 4)})"


class VectorsFigure(Figure):
    name = "vectors"
    title = "Vectors"
    export_size = (900, 520)
    styled = AXES

    def build(self) -> None:
        self.gap_row: QRectF | None = None  # where Pythagoras's red bar was last drawn
        self.plane = self.new_plot(is_main=True)
        self.side = self.new_plot()
        self._view: Box | None = None
        self._framed: object = None  # the vectors that the view was last checked against
        self._framed_kind: object = None  # and the kind of figure that it was for
        self._active = "y"  # the vector that the keys move
        self._refusal = ""  # why there are no numbers
        self._glow_image = self.new_feed(self._glow_request)

    def _glow_request(self, scene: Scene) -> GlowRequest | None:
        if scene.vectors.construction != "glow" or not self.plane.is_shown:
            return None
        size = self.pixel_size(self.plane)
        colours = (self.theme.first, self.theme.bad)
        return GlowRequest(scene.kernel, scene.vectors.x, self.plane.box, size, colours)

    def caption(self) -> str:
        v = self.current.vectors
        product = {
            "dot": "the dot product",
            "matrix": f"A = ({', '.join(map(_written, v.matrix))})",
            "kernel": self.current.kernel.short_text,
        }
        used = product["kernel" if is_about_kernel(self.current) else v.product]
        return f"x = {_written(v.x)}, y = {_written(v.y)} · {used}"

    @property
    def _y_circles(self) -> bool:
        """Whether y keeps its length, and only goes round."""
        return self.current.vectors.construction == "cauchy-schwarz" and not self.diagram.broken

    def shown_of(self, scene: Scene) -> object:
        has_kernel = scene.vectors.product == "kernel" or is_about_kernel(scene)
        return scene.vectors, scene.kernel if has_kernel else None

    def arrange(self, rect: QRectF) -> None:
        scene = self.current
        self.diagram = Diagram.of(scene)
        self.lifted: Diagram | None = None
        self.wave: Wave | None = None
        self._glow: Glow | None = None
        self._refusal = ""
        has_side = self._y_circles or scene.vectors.product == "kernel"
        plane, side, self._sheet = lay_out(rect, scene.vectors, has_side, self.theme.scale)
        if self._view:  # what is in view depends on the plane's new shape
            self._place_plane(plane, self._view)
        self._place_plane(plane, self._framing())
        try:
            self._work_out(scene)
        except InputError as error:
            self._refusal = str(error)
        self._place_side(side)

    def _work_out(self, scene: Scene) -> None:
        if scene.vectors.construction == "glow":
            self._glow = Glow.of(scene, self.plane.box)
        elif scene.vectors.construction == "two-ways":
            kernel_value(scene)
        else:
            inner_product.checked_axioms(scene)
            if self._y_circles:
                self.wave = Wave.of(scene, self.diagram)
            elif scene.vectors.product == "kernel":
                self.lifted = Diagram.in_feature_space(scene)

    def _place_plane(self, rect: QRectF, view: Box) -> None:
        self.plane.place(rect, view, ("", ""), ratio=1, gutter=30, keeps_ratio=True)

    def _framing(self) -> Box:
        """The view holds still until the kind of figure changes or, between drags, leaves it."""
        vectors = self.current.vectors
        kind = (vectors.construction, vectors.product, vectors.quiet)
        extent = self.diagram.extent()
        box = self.plane.box
        if self._view is None or (vectors != self._framed and not self.is_dragging):
            inside = ((extent > (box.left, box.bottom)) & (extent < (box.right, box.top))).all()
            is_glow = vectors.construction == "glow"  # whose points may well meet
            is_tiny = not is_glow and 0 < np.abs(extent).max() < TINY * box.width
            if self._view is None or not inside or is_tiny or self._framed_kind != kind:
                wanted = np.vstack([extent, self.diagram.elbow_room()])
                self._view = Box.around(wanted, margin=0.16)
            self._framed = vectors
            self._framed_kind = kind
        return self._view

    def _place_side(self, rect: QRectF) -> None:
        if self._glow:
            self._glow.place_profile(self.side, rect)
        elif self.wave:
            self.wave.place(self.side, rect)
        elif self.lifted:
            reach = np.hypot(*self.lifted.extent().T).max()  # steady while only the angle changes
            view = Box.around(
                np.vstack([self.lifted.extent(), [(reach, reach), (-0.3 * reach, 0)]]), margin=0.2
            )
            self.side.place(rect, view, ("feature space", ""), ratio=1, gutter=30)
            self.side.set_ticks(None, None)
        else:
            self.side.hide()

    def draw(self, ink: Ink, rect: QRectF) -> None:
        theme = self.theme
        if self._glow:
            self._glow.draw(ink, self.plane, self._glow_image.value)
        else:
            self.diagram.draw(ink, self.plane)
        if not ink.still:
            with ink.clipped(self.plane.area):
                for name, shade in (("x", theme.first), ("y", theme.second)):
                    edge = shade if self.hasFocus() and name == self._active else None
                    tip = self.plane.pixels(getattr(self.current.vectors, name))
                    ink.disc(tip, 11, shade, 0.16, edge, 1)
        if self._refusal:
            room = self.plane.area if self._sheet.isEmpty() else self._sheet
            self.say(ink, room, self._refusal)
            return
        if self._glow:
            self._glow.draw_profile(ink, self.side)
        elif self.lifted:
            self.lifted.draw(ink, self.side)
        elif self.wave:
            self.wave.draw(ink, self.side)
        self.gap_row = None
        if not self._sheet.isEmpty():
            self._draw_numbers(ink, self._sheet, self.current)

    def _draw_numbers(self, ink: Ink, rect: QRectF, scene: Scene) -> None:
        if scene.vectors.construction == "two-ways":
            draw_ways(ink, rect, scene)
            return
        if scene.vectors.quiet:
            drawn = draw_sheet(ink, rect, lambda sheet: write_quietly(sheet, scene), most=1.4)
        else:
            drawn = draw_sheet(ink, rect, lambda sheet: write_readout(sheet, scene), least=275)
        self.gap_row = drawn.bar_rows.get(GAP)

    def _tip_at(self, at: QPointF) -> str | None:
        offsets = self.plane.pixels([self.current.vectors.y, self.current.vectors.x]) - at.toTuple()
        distances = np.hypot(*offsets.T)
        return "yx"[distances.argmin()] if distances.min() <= GRIP * self.theme.scale else None

    def _set(self, name: str, tip: Position, gesture: object = None) -> None:
        self.edit(f"Move {name}", lambda scene: edits.set_vectors(scene, **{name: tip}), gesture)

    def _turn_y(self, degrees: float, snap: bool, gesture: object = None) -> None:
        nearest = round(degrees / SNAP_DEGREES) * SNAP_DEGREES
        degrees = nearest if snap and abs(degrees - nearest) < SNAP_REACH else degrees
        scene = self.diagram.scene
        length = inner_product.geometry(scene).norm_y or 1
        tip = length * analysis.unit_circle(scene, np.radians([degrees]))[0]
        self._set("y", (float(tip[0]), float(tip[1])), gesture)

    def _drag_tip(self, name: str, to: QPointF) -> None:
        tip = self.plane.data(self.plane.inside(to))
        scene = self.diagram.scene
        if name == "y" and self._y_circles:
            towards = edits.set_vectors(scene, y=tuple(tip))
            self._turn_y(float(np.degrees(analysis.signed_angle(towards))), scene.vectors.snap)
        else:
            self._set(name, analysis.snapped(scene, name, tip, float(self.plane.unit[0])))

    def press(self, event: QMouseEvent) -> Drag | None:
        start = event.position()
        if self._y_circles and self.side.contains(start):

            def ride(to: QPointF) -> None:
                if self._y_circles:
                    self._turn_y(
                        float(np.clip(self.side.data(to)[0], -180, 180)), self.current.vectors.snap
                    )

            return Drag(ride, ride)
        if not self.plane.contains(start):
            return None
        if name := self._tip_at(start):
            self._active = name
            return Drag(lambda to: self._drag_tip(name, to), release=lambda _: self._settle())
        view = self.plane.box
        unit = self.plane.unit * (-1, 1)
        return Drag(lambda to: self._look(view.shifted(*(unit * (to - start).toTuple()))))

    def _look(self, view: Box) -> None:
        self._view = view
        self._settle()

    def _settle(self) -> None:
        """The view may have moved, and a glow is computed for the view."""
        self.refresh()
        self.outdated.emit()

    def scroll_by(self, at: QPointF, factor: float) -> None:
        if self.plane.contains(at):
            self._look(self.plane.box.zoomed(factor, *self.plane.data(at)))

    def pan_by(self, at: QPointF, pixels: QPointF) -> None:
        if self.plane.contains(at):
            self._look(self.plane.box.shifted(*(self.plane.unit * (-1, 1) * pixels.toTuple())))

    def hover(self, at: QPointF | None) -> None:
        grabs = at is not None and (
            self._tip_at(at) or (self._y_circles and self.side.contains(at))
        )
        self.viewport().setCursor(
            Qt.CursorShape.OpenHandCursor if grabs else Qt.CursorShape.ArrowCursor
        )

    def key(self, event: QKeyEvent) -> bool:
        key = Qt.Key(event.key())
        name = self._active
        fine = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if key in (Qt.Key.Key_X, Qt.Key.Key_Y):
            self._active = "x" if key == Qt.Key.Key_X else "y"
            self.redraw()
        elif key in ARROWS and name == "y" and self._y_circles:
            step = 1 if fine else 5
            now = np.degrees(analysis.signed_angle(self.diagram.scene))
            self._turn_y((round(now / step) + sum(ARROWS[key])) * step, False, "turn y")
        elif key in ARROWS:
            shift = np.array(ARROWS[key]) * (0.01 if fine else 0.1)
            tip = getattr(self.current.vectors, name) + shift
            self._set(name, (round(float(tip[0]), 12), round(float(tip[1]), 12)), f"nudge {name}")
        else:
            return False
        return True

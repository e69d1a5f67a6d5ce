"""The layout and the handling of the vectors figure."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from kernelviz.drawing.axis import tick_text
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.gestures import ARROWS, Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.sheet import draw_sheet
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.panels.vectors import analysis
from kernelviz.panels.vectors.diagram import FULL_TURN, Diagram
from kernelviz.panels.vectors.readout import write_readout
from kernelviz.scene import edits
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Position, Scene

GRIP = 16  # pixels
SNAP_DEGREES = 15


def _written(pair: Position) -> str:
    return f"({tick_text(pair[0], 4)}, {tick_text(pair[1], 4)})"


class VectorsFigure(Figure):
    name = "vectors"
    title = "Vectors"
    export_size = (900, 520)

    def build(self) -> None:
        self.plane, self.side = self.new_plot(), self.new_plot()
        self._view: Box | None = None
        self._framed: object = None  # the vectors that the view was last checked against
        self._kind: object = None
        self._active, self._trouble = "y", ""

    def caption(self) -> str:
        v = self.current.vectors
        product = {
            "dot": "the dot product",
            "matrix": f"A = ({', '.join(map(_written, v.matrix))})",
            "kernel": str(self.current.kernel),
        }
        return f"x = {_written(v.x)}, y = {_written(v.y)} · {product[v.product]}"

    @property
    def _rides(self) -> bool:
        return self.current.vectors.figure == "cauchy-schwarz" and not self.diagram.broken

    def shown_of(self, scene: Scene) -> object:
        return scene.vectors, scene.vectors.product == "kernel" and scene.kernel

    def arrange(self, rect: QRectF) -> None:
        scene, scale = self.current, self.theme.scale
        self.diagram, self.lifted, self._trouble = Diagram.of(scene), None, ""
        try:
            analysis.checked_axioms(scene)
            if self._rides:
                self._wave = self._products_around()
            elif scene.vectors.product == "kernel":
                self.lifted = Diagram.in_feature_space(scene)
        except InputError as error:
            self._trouble = str(error)
        has_side = self._rides or scene.vectors.product == "kernel"
        is_short = scene.vectors.figure in ("cauchy-schwarz", "pythagoras")
        text = ((135 if is_short else 195) + 60 * (scene.vectors.product != "dot")) * scale
        plane, side, self._sheet = QRectF(rect), QRectF(rect), QRectF(rect)
        if rect.width() > 1.15 * rect.height():
            plane.setRight(rect.right() - (0.44 if has_side else 0.36) * rect.width())
            side.setLeft(plane.right() + 14 * scale)
            side.setBottom(
                max(rect.top() + 0.36 * rect.height(), rect.bottom() - text)
                if has_side
                else rect.center().y() - text / 1.5
            )
            self._sheet.setTopLeft(side.bottomLeft() + QPointF(8, 8))
        else:
            self._sheet.setTop(
                rect.bottom() - min(text, (0.4 if has_side else 0.45) * rect.height())
            )
            plane.setBottom(
                rect.top() + (self._sheet.top() - rect.top()) * (0.54 if has_side else 1) - 4
            )
            side.setTop(plane.bottom() + 6)
            side.setBottom(self._sheet.top() - 4)
        if self._view:  # what is in view depends on the plane's new shape
            self.plane.place(plane, self._view, ("", ""), ratio=1, gutter=30)
        self.plane.place(plane, self._framing(), ("", ""), ratio=1, gutter=30)
        self._place_side(side)

    def _framing(self) -> Box:
        """The view holds still unless the figure changes or, between drags, something leaves it."""
        vectors, extent, box = self.current.vectors, self.diagram.extent(), self.plane.box
        if self._view is None or (vectors != self._framed and not self.is_dragging):
            inside = (extent > (box.left, box.bottom)).all() and (
                extent < (box.right, box.top)
            ).all()
            is_tiny = 0 < np.abs(extent).max() < box.width / 40
            if self._view is None or not inside or is_tiny or self._kind != vectors.figure:
                spare = 0.3 * (np.abs(self.diagram.x).max() or 1) * np.array([[-1, -1], [1, 1]])
                self._view = Box.around(np.vstack([extent, spare]), margin=0.16)
            self._framed, self._kind = vectors, vectors.figure
        return self._view

    def _products_around(self) -> tuple[Floats, Floats]:
        """⟨x, y⟩ and its bound ‖x‖‖y‖ as y goes round."""
        K = analysis.gram(self.current, np.vstack([self.diagram.x, self.diagram.rim()]))
        return K[0, 1:], np.sqrt(np.maximum(K.diagonal()[1:], 0)) * np.sqrt(max(K[0, 0], 0))

    def _place_side(self, rect: QRectF) -> None:
        if self._rides and not self._trouble:
            reach = 1.25 * float(np.abs(self._wave).max()) or 1
            title = "angle from x to y" + " in the plane" * (
                self.current.vectors.product == "kernel"
            )
            self.side.place(rect, Box(-195, 195, -reach, reach), (title, "⟨x, y⟩"), gutter=36)
            self.side.set_ticks(
                [(d, f"{d}°".replace("-", "−")) for d in range(-180, 181, 90)], None
            )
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
        self.diagram.draw(ink, self.plane)
        if not ink.still:
            with ink.clipped(self.plane.area):
                for name, shade in (("x", theme.first), ("y", theme.second)):
                    edge = shade if self.hasFocus() and name == self._active else None
                    ink.disc(
                        self.plane.pixels(getattr(self.current.vectors, name)),
                        11,
                        shade,
                        0.16,
                        edge,
                        1,
                    )
        if self._trouble:
            self.say(ink, self._sheet, self._trouble)
            return
        if self.lifted:
            self.lifted.draw(ink, self.side)
        elif self._rides:
            self._draw_wave(ink)
        draw_sheet(ink, self._sheet, lambda sheet: write_readout(sheet, self.current), least=275)

    def _draw_wave(self, ink: Ink) -> None:
        (products, bound), degrees, plot = self._wave, np.degrees(FULL_TURN), self.side
        plot.draw_axes(ink)
        for sign in (1, -1):
            ink.line(
                plot.pixels(np.column_stack([degrees, sign * bound])),
                self.theme.bad,
                1.2,
                dashed=True,
            )
        ink.line(plot.pixels([(-180, 0), (180, 0)]), self.theme.muted, 1, 0.5)
        ink.line(plot.pixels(np.column_stack([degrees, products])), self.theme.ink, 1.8)
        now = (
            np.degrees(analysis.signed_angle(self.diagram.scene)),
            analysis.geometry(self.current).xy,
        )
        ink.disc(plot.pixels(now), 6, self.theme.second, 1, self.theme.background)

    def _tip_at(self, at: QPointF) -> str | None:
        offsets = self.plane.pixels([self.current.vectors.y, self.current.vectors.x]) - at.toTuple()
        distances = np.hypot(*offsets.T)
        return "yx"[distances.argmin()] if distances.min() <= GRIP * self.theme.scale else None

    def _set(self, name: str, tip: Position, gesture: object = None) -> None:
        self.edit(f"Move {name}", lambda scene: edits.set_vectors(scene, **{name: tip}), gesture)

    def _turn_y(self, degrees: float, snap: bool, gesture: object = None) -> None:
        nearest = round(degrees / SNAP_DEGREES) * SNAP_DEGREES
        degrees = nearest if snap and abs(degrees - nearest) < 3 else degrees
        scene = self.diagram.scene
        tip = (analysis.geometry(scene).norm_y or 1) * analysis.unit_circle(
            scene, np.radians([degrees])
        )[0]
        self._set("y", (float(tip[0]), float(tip[1])), gesture)

    def _drag_tip(self, name: str, to: QPointF) -> None:
        tip, scene = self.plane.data(self.plane.inside(to)), self.diagram.scene
        if name == "y" and self._rides:
            towards = edits.set_vectors(scene, y=tuple(tip))
            self._turn_y(float(np.degrees(analysis.signed_angle(towards))), scene.vectors.snap)
        else:
            self._set(name, analysis.snapped(scene, name, tip, float(self.plane.unit[0])))

    def press(self, event: QMouseEvent) -> Drag | None:
        start = event.position()
        if self._rides and self.side.contains(start):

            def ride(to: QPointF) -> None:
                if self._rides:
                    self._turn_y(
                        float(np.clip(self.side.data(to)[0], -180, 180)), self.current.vectors.snap
                    )

            return Drag(ride, ride)
        if not self.plane.contains(start):
            return None
        if name := self._tip_at(start):
            self._active = name
            return Drag(lambda to: self._drag_tip(name, to), release=lambda _: self.refresh())
        view, unit = self.plane.box, self.plane.unit * (-1, 1)
        return Drag(lambda to: self._look(view.shifted(*(unit * (to - start).toTuple()))))

    def _look(self, view: Box) -> None:
        self._view = view
        self.refresh()

    def scroll_by(self, at: QPointF, factor: float) -> None:
        if self.plane.contains(at):
            self._look(self.plane.box.zoomed(factor, *self.plane.data(at)))

    def hover(self, at: QPointF | None) -> None:
        grabs = at is not None and (self._tip_at(at) or (self._rides and self.side.contains(at)))
        self.viewport().setCursor(
            Qt.CursorShape.OpenHandCursor if grabs else Qt.CursorShape.ArrowCursor
        )

    def key(self, event: QKeyEvent) -> bool:
        key, name = Qt.Key(event.key()), self._active
        fine = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if key in (Qt.Key.Key_X, Qt.Key.Key_Y):
            self._active = "x" if key == Qt.Key.Key_X else "y"
            self.redraw()
        elif key in ARROWS and name == "y" and self._rides:
            step, now = 1 if fine else 5, np.degrees(analysis.signed_angle(self.diagram.scene))
            self._turn_y((round(now / step) + sum(ARROWS[key])) * step, False, "turn y")
        elif key in ARROWS:
            tip = getattr(self.current.vectors, name) + np.array(ARROWS[key]) * (
                0.01 if fine else 0.1
            )
            self._set(name, (round(float(tip[0]), 12), round(float(tip[1]), 12)), f"nudge {name}")
        else:
            return False
        return True

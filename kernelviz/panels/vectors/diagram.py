"""The arrows, and what is drawn around them."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from kernelviz.analysis import inner_product
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.labels import Label, Labels
from kernelviz.drawing.plot import Plot
from kernelviz.maths.arrays import Floats
from kernelviz.maths.geometry import axioms
from kernelviz.maths.notation import fixed
from kernelviz.panels.vectors import analysis
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene

FULL_TURN = np.linspace(-np.pi, np.pi, 181)
ORIGIN = np.zeros(2)
CORNERS = np.array([[-1, -1], [1, 1]])
DOWNWARD = np.array([1, -1])  # turns a direction in the plane into one on the screen
TIP_GAP = 11  # pixels, which clears the handle at a tip
WITNESS_NAMES = {"symmetric": "uv", "positive definite": "z"}
QUIET_SCALE = 1.3
LIFTED_NAMES = ("φ(x)", "φ(y)")


class Diagram:
    """x and y in a plane whose inner product is xᵀAy."""

    def __init__(
        self, scene: Scene, names: tuple[str, str] = ("x", "y"), bare: bool = False
    ) -> None:
        self.scene = scene
        self.names = names
        self.bare = bare
        self.x = np.array(scene.vectors.x)
        self.y = np.array(scene.vectors.y)
        self.A = inner_product.metric(scene)
        self.construction = scene.vectors.construction
        self.geometry = inner_product.geometry(scene)
        self.broken = [axiom for axiom in axioms(self.A) if not axiom.holds]

    @classmethod
    def of(cls, scene: Scene) -> "Diagram":
        """A kernel's angle is not the plane's, so then the plane shows only the arrows."""
        if scene.vectors.product == "kernel" or analysis.is_about_kernel(scene):
            return cls(edits.set_vectors(scene, product="dot"), bare=True)
        return cls(scene)

    @classmethod
    def in_feature_space(cls, scene: Scene) -> "Diagram | None":
        """φ(x) and φ(y) in the plane that they span, at their true lengths and angle."""
        g = inner_product.geometry(scene)
        if g.norm_x is None or g.norm_y is None or g.angle is None:
            return None
        y = (g.norm_y * (g.cosine or 0.0), g.norm_y * math.sin(g.angle))
        return cls(edits.set_vectors(scene, x=(g.norm_x, 0.0), y=y, product="dot"), LIFTED_NAMES)

    def rim(self) -> Floats:
        """The circle that y rides on, at each angle of FULL_TURN from x."""
        if self.broken:
            return np.empty((0, 2))
        return (self.geometry.norm_y or 0) * analysis.unit_circle(self.scene, FULL_TURN)

    def extent(self) -> Floats:
        """The points that must be in view."""
        if self.construction == "glow":
            return np.array([self.x, self.y])
        parts = [np.array([ORIGIN, self.x, self.y])]
        if self.construction == "cauchy-schwarz":
            parts.append(self.rim())
        elif self.construction == "pythagoras" and not self.bare:
            parts += [np.array([self.x + self.y]), *self._squares()]
        elif self.construction == "projection" and not self.bare:
            parts.append(np.array([(self.geometry.projection or 0) * self.x]))
        return np.vstack(parts)

    def elbow_room(self) -> Floats:
        """Further points to have in view at first, so that there is somewhere to drag to."""
        reach = float(np.abs([self.x, self.y]).max()) or 1
        if self.construction == "glow":
            room = self.x + 0.9 * (np.hypot(*self.y - self.x) or 1) * CORNERS
        elif self.construction == "two-ways":
            room = reach * np.array([(-0.3, -0.3), (1.2, 1.2)])
        elif self.scene.vectors.quiet and self.construction in ("angle", "projection"):
            room = 0.75 * reach * CORNERS
        else:
            room = 0.3 * (np.abs(self.x).max() or 1) * CORNERS
        return np.asarray(room)

    def draw(self, ink: Ink, plot: Plot) -> None:
        plot.draw_axes(ink)
        if self.scene.vectors.quiet:  # there is room for larger arrows and names
            ink = replace(ink, theme=replace(ink.theme, scale=QUIET_SCALE * ink.theme.scale))
        theme = ink.theme
        at = plot.pixels
        self._labels = Labels(ink)
        arrows = [*zip((self.x, self.y), self.names, (theme.first, theme.second), strict=True)]
        for v, name, shade in arrows:
            self._name(plot, v, name, shade, size=1.25)
        with ink.clipped(plot.area):
            for direction in np.eye(2):
                self._through_origin(ink, plot, direction, theme.muted, dashed=False)
            if self.construction == "cauchy-schwarz":
                ink.line(at(self.rim()), theme.second, 1.1, 0.7, dashed=True)
            if self.scene.vectors.product == "matrix":
                self._draw_metric(ink, plot)
            if not self.bare and not self.broken:
                if self.construction == "projection":
                    self._draw_projection(ink, plot)
                if self.construction == "pythagoras":
                    self._draw_pythagoras(ink, plot)
                if self.names == LIFTED_NAMES and self.construction == "angle":
                    ink.line(at([self.x, self.y]), theme.muted, 1, dashed=True)  # their distance
                self._draw_angle(ink, plot)
            # The shorter goes on top, so that it still shows when they are parallel.
            for v, _, shade in sorted(arrows, key=lambda arrow: -np.hypot(*arrow[0])):
                ink.arrow(at(ORIGIN), at(v), shade, 2.8)
                ink.keep_clear(at(v), TIP_GAP - 4)
            self._labels.draw()

    def _name(self, plot: Plot, v: Floats, name: str, shade: str, size: float = 1) -> None:
        """Label the arrow to v just beyond its tip, and keep other labels off it."""
        outward = v * DOWNWARD if v.any() else np.array([-1.0, 1])
        self._labels.avoid(plot.pixels([ORIGIN, v]))
        self._labels.add(
            Label(name, shade, plot.pixels(v), outward, TIP_GAP, size, size > 1, italic=True)
        )

    def _through_origin(
        self, ink: Ink, plot: Plot, v: Floats, shade: str, dashed: bool = True
    ) -> None:
        if v.any():
            middle = v * (v @ plot.box.centre) / (v @ v)
            reach = v / np.hypot(*v) * (plot.box.width + plot.box.height)
            ends = plot.pixels([middle - reach, middle + reach])
            ink.line(ends, shade, 1, 0.55, dashed)
            self._labels.avoid(ends)

    def _draw_metric(self, ink: Ink, plot: Plot) -> None:
        theme = ink.theme
        if not self.broken:
            ellipse = plot.pixels(analysis.unit_circle(self.scene, FULL_TURN))
            ink.area(ellipse, theme.good, 0.08)
            ink.line(ellipse, theme.good, 1.3)
        if not self.scene.vectors.quiet:
            self._draw_orthogonal_line(ink, plot)
        for axiom in self.broken:
            for witness, name in zip(axiom.witnesses, WITNESS_NAMES[axiom.name], strict=True):
                ink.arrow(plot.pixels(ORIGIN), plot.pixels(witness), theme.bad, 2)
                self._name(plot, witness, name, theme.bad)

    def _draw_orthogonal_line(self, ink: Ink, plot: Plot) -> None:
        shade = ink.theme.first
        across = analysis.orthogonal_to(self.scene, self.x)
        self._through_origin(ink, plot, across, shade)
        if across.any():
            tip = across / np.hypot(*across) * 0.3 * min(plot.box.width, plot.box.height)
            self._labels.add(Label("⊥ x", shade, plot.pixels(tip), across[::-1], size=0.92))

    def _draw_angle(self, ink: Ink, plot: Plot) -> None:
        if self.geometry.angle is None:
            return
        theme = ink.theme
        turn = analysis.signed_angle(self.scene)
        arc = analysis.unit_circle(self.scene, np.linspace(0, turn, 41))
        shortest = min(np.hypot(*self.x), np.hypot(*self.y))
        arc *= min(46 * theme.scale * plot.unit[0], 0.62 * shortest) / np.hypot(*arc.T).max()
        if self.geometry.cosine == 0:
            self._right_angle(ink, plot, ORIGIN, self.x, self.y)
        else:
            ink.area(plot.pixels([ORIGIN, *arc]), theme.third, 0.14)
            ink.line(plot.pixels(arc), theme.third, 1.5)
        self._labels.avoid(plot.pixels(arc[::10]))
        if self.construction in ("angle", "cauchy-schwarz"):
            words = f"{math.degrees(self.geometry.angle):.1f}°"
            middle = arc[20]
            self._labels.add(Label(words, theme.third, plot.pixels(middle), middle * DOWNWARD, 3))

    def _right_angle(self, ink: Ink, plot: Plot, corner: Floats, u: Floats, v: Floats) -> None:
        if u.any() and v.any():
            a, b = (
                w / np.hypot(*w) * min(13 * ink.theme.scale * plot.unit[0], np.hypot(*w) / 2)
                for w in (u, v)
            )
            ink.line(plot.pixels(corner + np.array([a, a + b, b])), ink.theme.third, 1.5)

    def _draw_projection(self, ink: Ink, plot: Plot) -> None:
        if self.geometry.projection is None:
            return
        theme = ink.theme
        foot = self.geometry.projection * self.x
        self._through_origin(ink, plot, self.x, theme.first)
        ink.line(plot.pixels([ORIGIN, foot]), theme.good, 9, 0.35)
        ink.arrow(plot.pixels(foot), plot.pixels(self.y), theme.muted, 1.6, dashed=True)
        self._right_angle(ink, plot, foot, -foot, self.y - foot)
        self._labels.avoid(plot.pixels([ORIGIN, foot, self.y]))
        residual = self.y - foot
        beside_x = -residual if residual.any() else self.x[::-1] * DOWNWARD
        for name, shade, start, side, away in (
            ("p", theme.good, ORIGIN, foot, beside_x),
            ("r", theme.muted, foot, residual, foot if foot.any() else -self.x),
        ):
            if np.hypot(*side) > plot.unit[0]:  # shorter than a pixel, it is not there to name
                middle = plot.pixels(start + side / 2)
                self._labels.add(Label(name, shade, middle, away * DOWNWARD, 7, 1.15, italic=True))

    def _squares(self) -> list[Floats]:
        """On x, y and x + y, outside their triangle. Under A they look sheared."""
        if self.broken:
            return []
        corners = [ORIGIN, self.x, self.x + self.y, ORIGIN]
        outward = -1 if np.linalg.det([self.x, self.y]) >= 0 else 1
        squares = []
        for start, end in pairwise(corners):
            out = (
                outward
                * analysis.orthogonal_to(self.scene, end - start)
                / np.sqrt(np.linalg.det(self.A))
            )
            squares.append(np.array([start, end, end + out, start + out]))
        return squares

    def _draw_pythagoras(self, ink: Ink, plot: Plot) -> None:
        theme = ink.theme
        g = self.geometry
        total = self.x + self.y
        shades = (theme.first, theme.second, theme.third)
        areas = (g.xx, g.yy, g.squared_sum)
        self._name(plot, total, " + ".join(self.names), theme.third, size=1.1)
        for square, shade, area in zip(self._squares(), shades, areas, strict=True):
            ink.area(plot.pixels(square), shade, 0.13)
            outline = plot.pixels([*square, square[0]])
            ink.line(outline, shade, 0.8, 0.6)
            self._labels.avoid(outline)
            centre = outline[:4].mean(axis=0)
            side = float(np.hypot(*outline[1] - outline[0]))
            words = fixed(area, 2)
            size = 1 if ink.width_of(words) < 0.8 * side else 0.8
            self._labels.add(Label(words, shade, centre, size=size, roam=0.4 * side))
        ink.arrow(plot.pixels(self.x), plot.pixels(total), theme.second, 1.5, dashed=True)
        ink.arrow(plot.pixels(ORIGIN), plot.pixels(total), theme.third)

"""The numbers beside the arrows."""

import math

import numpy as np

from kernelviz.analysis import inner_product
from kernelviz.drawing.sheet import Sheet
from kernelviz.maths.geometry import Axiom, Geometry
from kernelviz.maths.notation import fixed
from kernelviz.scene.scene import Scene

GAP = "gap 2⟨x, y⟩"
PRODUCTS = {
    "dot": r"\langle x,y\rangle = x^\top y",
    "matrix": r"\langle x,y\rangle = x^\top A\,y",
    "kernel": r"\langle \varphi(x),\varphi(y)\rangle = k(x,y)",
}


def write_readout(sheet: Sheet, scene: Scene) -> None:
    g = inner_product.geometry(scene)
    vectors = scene.vectors
    broken = inner_product.broken_axioms(scene)
    if vectors.product == "matrix" and broken:
        sheet.formula(PRODUCTS["matrix"])
        sheet.value("xᵀAy", fixed(g.xy))
        sheet.value("yᵀAx", fixed(g.yx))
        sheet.value("Lengths and angle", "undefined")
    else:
        if vectors.product == "kernel" and vectors.construction != "angle":
            sheet.note("In feature space: read x as φ(x), and y as φ(y).")
        writers = {"angle": _angle, "projection": _projection, "pythagoras": _pythagoras}
        writers.get(vectors.construction, _cauchy_schwarz)(sheet, g, vectors.product)
        sheet.badge(g.relation or "")
    if vectors.product != "dot":
        sheet.rule()
        _axioms(sheet, scene)


def write_quietly(sheet: Sheet, scene: Scene) -> None:
    """Only what a lesson's card cannot show: a broken axiom, or else Pythagoras's bars."""
    if scene.vectors.product == "matrix" and inner_product.broken_axioms(scene):
        _axioms(sheet, scene)
    else:
        _bars(sheet, inner_product.geometry(scene))


def _axioms(sheet: Sheet, scene: Scene) -> None:
    broken = inner_product.broken_axioms(scene)
    marks = (
        f"{'✓' if a.holds else '✗'}\xa0{a.name}".replace(" ", "\xa0")
        for a in inner_product.checked_axioms(scene)
    )
    sheet.text("  ".join(marks), sheet.theme.muted if broken else sheet.theme.good, size=0.9)
    for axiom in broken:
        is_fatal = scene.vectors.product == "matrix" or axiom.name != "linear"
        sheet.text(_objection(scene, axiom), sheet.theme.bad if is_fatal else sheet.theme.muted)


def _objection(scene: Scene, axiom: Axiom) -> str:
    if scene.vectors.product == "kernel":
        if axiom.name == "linear":
            return "k is not linear in x. A kernel need only be linear in φ(x)."
        return f"Not an inner product: k is not {axiom.name} on x, y and x + y."
    K = inner_product.gram(scene, np.array(axiom.witnesses))
    if axiom.name == "symmetric":
        return f"Not symmetric: ⟨u, v⟩ = {fixed(K[0, 1], 2)} but ⟨v, u⟩ = {fixed(K[1, 0], 2)}."
    return f"Not positive definite: z ≠ 0 but ⟨z, z⟩ = {fixed(round(K[0, 0], 12), 2)}."


def _angle(sheet: Sheet, g: Geometry, product: str) -> None:
    x, y = ("φ(x)", "φ(y)") if product == "kernel" else "xy"
    cosine = r"\qquad\cos\theta = \frac{\langle x,y\rangle}{\|x\|\,\|y\|}"
    sheet.formula(PRODUCTS[product] if product == "kernel" else PRODUCTS[product] + cosine)
    sheet.value(f"Inner product ⟨{x}, {y}⟩", fixed(g.xy), bold=True)
    sheet.value(f"Length ‖{x}‖", fixed(g.norm_x), sheet.theme.first)
    sheet.value(f"Length ‖{y}‖", fixed(g.norm_y), sheet.theme.second)
    sheet.value(f"Distance ‖{x} − {y}‖", fixed(g.distance))
    sheet.value("Cosine similarity", fixed(g.cosine))
    _theta(sheet, g)


def _theta(sheet: Sheet, g: Geometry) -> None:
    both = "undefined" if g.angle is None else f"{math.degrees(g.angle):.3f}° = {g.angle:.4f} rad"
    sheet.value("Angle θ", both, sheet.theme.third)


def _projection(sheet: Sheet, g: Geometry, product: str) -> None:
    sheet.formula(r"p = \frac{\langle x,y\rangle}{\langle x,x\rangle}\,x \qquad r = y - p \perp x")
    t = g.projection
    along = None if t is None else abs(t) * math.sqrt(g.xx)
    sheet.value("Inner product ⟨x, y⟩", fixed(g.xy), bold=True)
    sheet.value("Lengths ‖x‖, ‖y‖", f"{fixed(g.norm_x)}, {fixed(g.norm_y)}")
    sheet.value("Projection ‖p‖", fixed(along), sheet.theme.good)
    rest = None if along is None else math.sqrt(max(0, round(g.yy - along**2, 12)))
    sheet.value("Residual ‖r‖", fixed(rest), sheet.theme.muted)
    _theta(sheet, g)


def _pythagoras(sheet: Sheet, g: Geometry, product: str) -> None:
    sheet.formula(r"\|x+y\|^2 = \|x\|^2 + \|y\|^2 + 2\langle x,y\rangle")
    _bars(sheet, g)
    _theta(sheet, g)


def _bars(sheet: Sheet, g: Geometry) -> None:
    theme = sheet.theme
    sides = g.xx + g.yy
    span = (min(sides, g.squared_sum), max(sides, g.squared_sum))
    sheet.bar("‖x + y‖²", [(0, g.squared_sum, theme.third)], span, g.squared_sum)
    sheet.bar("‖x‖² + ‖y‖²", [(0, g.xx, theme.first), (g.xx, sides, theme.second)], span, sides)
    sheet.bar(GAP, [(sides, g.squared_sum, theme.bad)], span, g.xy + g.yx, bold=True)


def _cauchy_schwarz(sheet: Sheet, g: Geometry, product: str) -> None:
    sheet.formula(r"|\langle x,y\rangle| \le \|x\|\,\|y\|")
    sheet.value("Inner product ⟨x, y⟩", fixed(g.xy), bold=True)
    sheet.value("Bound ‖x‖ ‖y‖", fixed(g.bound), sheet.theme.bad)
    _theta(sheet, g)

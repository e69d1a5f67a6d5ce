"""The two arrows, in each figure and under each inner product."""

import numpy as np
import pytest
from pytest import approx

from tests.seen import checks
from tests.seen.page import NEAR, readings
from tests.seen.scenes import PLAIN_TWO
from tests.seen.truth import kernel_values

ORIGIN = np.zeros(2)
MATRICES = {"dot": np.eye(2), "matrix": np.array([[2, 0.5], [0.5, 1]])}
KERNEL = "poly(degree=2, c=1)"
PAIRS = {"acute": ((3, 1), (1, 2)), "obtuse, clockwise": ((2, 1), (-0.5, -1.5))}


class Pair:
    """x and y as they should be drawn, in a plane whose inner product is xᵀAy."""

    def __init__(self, x, y, product):
        self.x, self.y = np.array([x, y], float)
        self.A = MATRICES.get(product, np.eye(2))
        if product == "kernel":  # φ(x) across, and φ(y) above it
            both = np.array([x, y], float)
            self.x, self.y = np.linalg.cholesky(kernel_values(KERNEL, both, both))
        self.product = self.x @ self.A @ self.y
        self.bound = self.length(self.x) * self.length(self.y)
        self.angle = self.angle_between(self.x, self.y)

    def length(self, v):
        return np.sqrt(np.einsum("...i,ij,...j", v, self.A, v))

    def angle_between(self, u, v):
        return np.arccos(np.clip(v @ self.A @ u / (self.length(u) * self.length(v)), -1, 1))

    def circle(self, radius):
        turn = np.linspace(0, 2 * np.pi, 24)
        directions = np.column_stack([np.cos(turn), np.sin(turn)])
        return radius * directions / self.length(directions)[:, None]


@pytest.fixture
def draw(render):
    def page(x, y, **vectors):
        scene = PLAIN_TWO.but(kernel=KERNEL, vectors={"x": x, "y": y, **vectors})
        return render(scene, "vectors")

    return page


def arrow(plot, tail, tip):
    """The colour of the arrow between these places."""
    shafts = plot.through([tail, (tail + tip) / 2])
    heads = [shape for shape in plot.page.shapes if shape.fill and shape.size < 25]
    pointed = [head for head in heads if np.hypot(*(head.points - plot.pixels(tip)).T).min() < NEAR]
    (colour,) = {head.fill for head in pointed} & {shaft.stroke for shaft in shafts}
    return colour


def assert_arrows(plot, x, y, names):
    assert plot.scale[0] == approx(-plot.scale[1], rel=0.01)
    for tip, name in zip((x, y), names, strict=True):
        label = plot.page.text(name, inside=plot.frame)
        assert arrow(plot, ORIGIN, np.array(tip)) == label.colour
        assert np.hypot(*label.box.centre - plot.pixels(tip)) < 60


def assert_right_angle_mark(plot, corner, first, second):
    """A small hook joins the two legs that run from the corner to these places."""
    at = plot.pixels(corner)
    legs = plot.pixels([first, second]) - at
    legs /= np.linalg.norm(legs, axis=1, keepdims=True)
    (hook,) = (s for s in plot.lines if len(s.corners) == 3 and s.box.holds(at, inset=-25))
    along_legs = np.linalg.solve(legs.T, (hook.points - at).T).T
    assert along_legs.min() > -NEAR
    assert (along_legs > 2).sum(axis=1).tolist() == [1, 2, 1]


every_pair = pytest.mark.parametrize(("x", "y"), PAIRS.values(), ids=PAIRS)
every_product = pytest.mark.parametrize("product", ["dot", "matrix", "kernel"])


def test_the_worked_example(draw):
    page = draw((3, 1), (1, 2))
    assert page.row("Inner product.*") == [5]
    assert page.row("Cosine.*") == [0.70711]
    checks.assert_formula(page, r"\cos\theta = \frac{\langle x,y\rangle}{\|x\| \|y\|}")
    assert page.row("Angle θ") == [45, 0.78540]
    assert page.says(r"x = \(#, #\), y = \(#, #\)") == [3, 1, 1, 2]


@every_product
@every_pair
def test_angle(draw, x, y, product):
    page, pair = draw(x, y, product=product), Pair(x, y, product)
    assert page.row("Inner product.*") == [pair.product]
    assert page.row("Length .*x.*") == [pair.length(pair.x)]
    assert page.row("Length .*y.*") == [pair.length(pair.y)]
    assert page.row("Distance.*") == [pair.length(pair.x - pair.y)]
    assert page.row("Cosine.*") == [pair.product / pair.bound]
    assert page.row("Angle θ") == [np.degrees(pair.angle), pair.angle]
    assert_arrows(page.plot, x, y, "xy")

    plot = page.plots[-1]
    if product == "kernel":
        assert_arrows(plot, pair.x, pair.y, [r"φ\(x\)", r"φ\(y\)"])
    label = page.text(".*°", inside=plot.frame)
    assert readings(label.words) == [np.degrees(pair.angle)]
    (arc,) = (line for line in plot.lines if line.stroke == label.colour and len(line.points) > 9)
    swept = plot.values(arc.points)
    from_x, from_y = (pair.angle_between(v, swept) for v in (pair.x, pair.y))
    assert from_x + from_y == approx(pair.angle, abs=0.06)
    assert np.ptp(from_x) == approx(pair.angle, abs=0.06)


def test_a_matrix_shows_its_unit_ellipse_and_what_is_orthogonal_to_x(draw):
    page, pair = draw((3, 1), (1, 2), product="matrix"), Pair((3, 1), (1, 2), "matrix")
    assert page.plot.through(pair.circle(1))
    assert page.plot.through([(-0.25, 0.65), (0.25, -0.65)])  # Ax = (6.5, 2.5)
    assert "✓ symmetric ✓ linear ✓ positive definite" in page.words


@every_product
@every_pair
def test_projection(draw, x, y, product):
    page, pair = draw(x, y, product=product, figure="projection"), Pair(x, y, product)
    foot = pair.product / pair.length(pair.x) ** 2 * pair.x
    checks.assert_formula(page, r"p = \frac{\langle x,y\rangle}{\langle x,x\rangle} x")
    assert page.row("Lengths.*") == [pair.length(pair.x), pair.length(pair.y)]
    assert page.row("Projection.*") == [pair.length(foot)]
    assert page.row("Residual.*") == [pair.length(pair.y - foot)]
    plot = page.plots[-1]
    assert page.text("p").colour in [line.stroke for line in plot.polygon([ORIGIN, foot])]
    assert arrow(plot, foot, pair.y) == page.text("r").colour
    assert_right_angle_mark(plot, foot, ORIGIN, pair.y)


@every_product
@every_pair
def test_pythagoras(draw, x, y, product):
    page, pair = draw(x, y, product=product, figure="pythagoras"), Pair(x, y, product)
    xx, yy, total = pair.length(np.array([pair.x, pair.y, pair.x + pair.y])) ** 2
    checks.assert_formula(page, r"\|x+y\|^2 = \|x\|^2 + \|y\|^2 + 2\langle x,y\rangle")
    rows = [r"‖x \+ y‖²", r"‖x‖² \+ ‖y‖²", "gap.*"]
    assert [page.row(name) for name in rows] == [[total], [xx + yy], [2 * pair.product]]
    bars = [bar for name in rows for bar in page.bars(name)]
    checks.assert_bars(bars, [(0, total), (0, xx), (xx, xx + yy), (xx + yy, total)])

    plot, triangle = page.plots[-1], np.array([ORIGIN, pair.x, pair.x + pair.y])
    arrow(plot, ORIGIN, pair.x + pair.y)
    for turn in range(3):
        start, end, opposite = np.roll(triangle, turn, axis=0)
        side, inward = end - start, opposite - start
        inward -= side * (side @ pair.A @ inward) / pair.length(side) ** 2
        out = -inward * pair.length(side) / pair.length(inward)
        (square,) = (s for s in plot.polygon([start, end, end + out, start + out]) if s.fill)
        numbers = [text for text in page.texts_in(square.box) if text.colour == square.fill]
        assert [pair.length(side) ** 2] in [readings(text.words) for text in numbers]


@every_product
@every_pair
def test_cauchy_schwarz(draw, x, y, product):
    page, pair = draw(x, y, product=product, figure="cauchy-schwarz"), Pair(x, y, product)
    assert page.row("Inner product.*") == [pair.product]
    checks.assert_formula(page, r"|\langle x,y\rangle| \le \|x\| \|y\|")
    assert page.row("Bound.*") == [pair.bound]

    plane, wave = page.plots
    flat = Pair(x, y, "dot") if product == "kernel" else pair
    rim = flat.circle(flat.length(flat.y))
    assert plane.through(rim)

    def degrees_from_x(v):
        anticlockwise = np.sign(x[0] * v[..., 1] - x[1] * v[..., 0])
        return anticlockwise * np.degrees(flat.angle_between(flat.x, v))

    around = [Pair(x, tip, product) for tip in rim]
    degrees = degrees_from_x(rim)
    assert wave.through(np.column_stack([degrees, [each.product for each in around]]))
    for sign in (1, -1):
        assert wave.through(np.column_stack([degrees, [sign * each.bound for each in around]]))
    page.marker_at(wave.pixels((degrees_from_x(flat.y), pair.product)))


@pytest.mark.parametrize(
    ("x", "y", "word"),
    [((3, 0), (0, 4), "orthogonal"), ((0.6, 0.8), (-0.8, 0.6), "orthonormal")],
)
def test_a_right_angle_is_named(draw, x, y, word):
    page = draw(x, y)
    assert page.text("ortho.*").words == word
    assert page.row("Angle θ") == [90, np.pi / 2]
    assert_right_angle_mark(page.plot, ORIGIN, x, y)


@pytest.mark.parametrize(
    ("y", "word", "degrees"), [((6, 2), "parallel", 0), ((-3, -1), "opposite", 180)]
)
def test_dependent_vectors_are_named(draw, y, word, degrees):
    page = draw((3, 1), y)
    assert page.text("parallel|opposite").words == word
    assert page.row("Angle θ") == [degrees, np.radians(degrees)]


def test_a_zero_vector_has_no_angle(draw):
    page = draw((3, 1), (0, 0))
    assert page.beside("Angle θ") == ["undefined"]
    assert "°" not in page.words


def test_a_matrix_that_is_not_symmetric_is_no_inner_product(draw):
    page = draw((3, 1), (1, 2), product="matrix", matrix=[[2, 1], [0, 1]])
    assert page.row("xᵀAy") == [14]
    assert page.row("yᵀAx") == [9]
    assert "✗ symmetric" in page.words
    assert page.says("⟨u, v⟩ = # but ⟨v, u⟩ = #") == [1, 0]
    assert_arrows(page.plot, (1, 0), (0, 1), "uv")
    assert "°" not in page.words


def test_a_matrix_that_is_not_definite_is_shown_a_vector_of_negative_square(draw):
    page = draw((3, 1), (1, 2), product="matrix", matrix=[[1, 2], [2, 1]])
    assert "✓ symmetric ✓ linear ✗ positive definite" in page.words
    assert page.says("⟨z, z⟩ = #") == [-1]
    z = np.array([1, -1]) / np.sqrt(2)
    shafts = page.plot.through([ORIGIN, z / 2]) + page.plot.through([ORIGIN, -z / 2])
    assert page.text("z").colour in [shaft.stroke for shaft in shafts]


def test_a_kernel_is_symmetric_but_not_linear(draw):
    page = draw((3, 1), (1, 2), product="kernel")
    assert "✓ symmetric ✗ linear ✓ positive semidefinite" in page.words

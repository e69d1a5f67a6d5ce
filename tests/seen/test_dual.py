"""Φ, K, a and w."""

import numpy as np
import pytest

from tests.seen import checks
from tests.seen.page import darkness, readings, tint_of
from tests.seen.scenes import COLOURS, PLAIN_TWO, THREE, WAVE, Scene
from tests.seen.svg import Box
from tests.seen.truth import SOLVER_SLACK, fitted

PARABOLA = "poly(degree=2, c=1)"
FEATURES = ["1", "√2 x", "x²"]


def assert_cells(page, image, values):
    """Each cell holds its number, on a colour that deepens with it."""
    cells = [
        Box(*centre - 9, *centre + 9) for centre in image.cell_centres(*values.shape).reshape(-1, 2)
    ]
    shown = [readings(text.words) for cell in cells for text in page.texts_in(cell)]
    assert shown == [[value] for value in values.ravel()]
    checks.assert_darker_with(values, darkness(image.at(image.cell_centres(*values.shape))))


def column(page, title):
    """The room under one of the four titles."""
    design, gram = (page.text(name).box for name in ("Φ", "K [=≈] ΦΦᵀ"))
    left = page.text(title).box.left
    square = page.images[0].box
    return Box(left, square.top, left + gram.left - design.left - 5, square.bottom)


def assert_weights(page, title, weights, slack=0):
    room = column(page, title)
    bars = [bar for bar in page.blocks if room.holds(bar.box.centre)]
    checks.assert_bars(bars, [(0, weight) for weight in weights if weight])
    numbers = [text for text in page.texts_in(room) if text.box.left > room.centre[0]]
    if len(weights) < 12:  # more leave no room for numbers
        assert [readings(text.words, slack) for text in numbers] == [[w] for w in weights]


def test_the_worked_example(render):
    scene = Scene.of([(0, 1), (1, 3), (2, 2)], kernel=PARABOLA, method="ridge_regression(lam=0.5)")
    page = render(scene, "dual")
    design, gram = sorted(page.images, key=lambda image: image.box.left)
    assert_cells(page, design, np.array([[1, np.sqrt(2) * x, x**2] for x in (0, 1, 2)]))
    assert_cells(page, gram, np.array([[1, 1, 1], [1, 4, 9], [1, 9, 25]]))
    assert_weights(page, "a", [-0.174757, 1.818770, -0.556634])
    assert_weights(page, "w = Φᵀa", [1.087379, 0.997730, -0.407767])
    room = column(page, "w = Φᵀa")
    names = [text.words for text in page.texts_in(room) if text.box.left < room.centre[0]]
    assert names == FEATURES
    assert page.row("Cost J", slack=1e-6)[:2] == [1.042071, 1.042071]


@pytest.mark.parametrize("method", ["ridge_regression(lam=0.09)", "gp(noise=0.3)"])
def test_the_primal_and_the_dual_agree(render, method):
    scene = WAVE.but(kernel=PARABOLA, method=method)
    page, model = render(scene, "dual"), fitted(scene)
    x = model.inputs(model.points)[:, 0]
    Phi = np.column_stack([x**0, np.sqrt(2) * x, x**2])
    w = np.linalg.solve(Phi.T @ Phi + 0.09 * np.eye(3), Phi.T @ model.t)
    cost = (np.sum((Phi @ w - model.t) ** 2) + 0.09 * w @ w) / 2
    assert_weights(page, "a", model.a)
    assert_weights(page, "w = Φᵀa", w)
    checks.assert_formula(page, r"w = (\Phi^\top\Phi + \lambda I)^{-1}\Phi^\top t")
    assert page.says("Φ # × #") == [10, 3]
    assert page.beside("primal, w")[0] == "dual, a"
    assert page.row("System")[:4] == [3, 3, 10, 10]
    assert page.row("Cost J")[:2] == [cost, cost]
    for name in (r"J\(w\) − J\(a\)", "Largest.*"):
        assert page.row(name, slack=1e-9)[0] == 0
    heading = page.text("feature").box
    names = page.texts_in(Box(heading.left, heading.bottom, heading.right, heading.bottom + 90))
    assert [name.words for name in names] == FEATURES
    assert [page.row(name) for name in names] == [[weight, weight] for weight in w]


def test_the_nearest_centroid_is_mapped_twice(render):
    scene = PLAIN_TWO.but(kernel="linear")
    page, model = render(scene, "dual"), fitted(scene)
    ash, cedar = (model.points[model.labels == label].mean(axis=0) for label in (0, 2))
    assert "cedar against ash" in page.words
    assert_weights(page, "a", model.a[:, 1] - model.a[:, 0])
    assert_weights(page, "w = Φᵀa", 2 * (cedar - ash))
    assert page.says("pixels, # differ") == [0]
    for image in page.images[2:4]:
        centres = image.cell_centres(40, 40).reshape(-1, 2)
        shown = tint_of(image.at(centres), COLOURS)
        assert set(shown) == {0, 2}
        # The maps have no axes, but the boundary's direction needs none.
        rows = shown.reshape(40, 40)
        assert (np.diff(rows, axis=1) >= 0).all()
        slope = np.polyfit(-np.arange(40), (rows == 0).sum(axis=1), 1)[0]
        assert slope == pytest.approx(-(cedar - ash)[1] / (cedar - ash)[0], abs=0.02)


def test_the_chosen_score_of_three_classes(render):
    scene = THREE.but(method="ridge(lam=0.5)", kernel="sigmoid(gamma=0.1, c=0)")
    scene = scene.showing(score=1)
    page, model = render(scene, "dual"), fitted(scene)
    assert "cedar against the rest" in page.words
    assert "has no φ" in page.words
    (gram,) = page.images
    cells = darkness(gram.at(gram.cell_centres(*model.K.shape)))
    checks.assert_darker_with(model.K[model.K > 0], cells[model.K > 0])
    assert_weights(page, "a", model.a[:, 1])


@pytest.mark.parametrize(
    ("choice", "left_out", "words"), [(1, 2, "elm against ash"), (2, 0, "elm against cedar")]
)
def test_the_chosen_duel_of_an_svm(render, choice, left_out, words):
    scene = THREE.but(method="svm(C=2)", kernel="linear")
    page = render(scene.showing(score=choice), "dual")
    duel = fitted(scene.but(held_out=scene.held_out | (scene.labels == left_out)))
    assert words in page.words
    assert_weights(page, "w = Φᵀa", duel.a @ duel.inputs(duel.points), SOLVER_SLACK)


def test_only_support_vectors_have_weight(render):
    scene = WAVE.but(method="svr(C=3, epsilon=0.25)")
    assert_weights(render(scene, "dual"), "a", fitted(scene).a, SOLVER_SLACK)


def test_a_ridge_classifier_has_a_primal_too(render):
    page = render(PLAIN_TWO.but(kernel="linear", method="ridge(lam=2)"), "dual")
    X = PLAIN_TWO.xy[PLAIN_TWO.training]
    t = np.where(PLAIN_TWO.labels[PLAIN_TWO.training] == 2, 1, -1)
    w = np.linalg.solve(X.T @ X + 2 * np.eye(2), X.T @ t)
    assert "cedar against ash" in page.words
    assert_weights(page, "w = Φᵀa", w)
    assert page.row("Cost J")[:2] == [(np.sum((X @ w - t) ** 2) + 2 * w @ w) / 2] * 2


def test_with_many_points_some_rows_are_shown_but_w_is_from_all(render):
    x = np.linspace(0, 2, 90)
    scene = Scene.of(np.column_stack([x, np.cos(3 * x)]), kernel=PARABOLA, method="gp(noise=1)")
    page = render(scene, "dual")
    assert page.says("Φ # × #, # shown") == [90, 3, 60]
    assert_weights(page, "w = Φᵀa", fitted(scene).a @ np.column_stack([x**0, np.sqrt(2) * x, x**2]))

"""Gram matrices, their colour bars and their eigenvalues."""

import re

import numpy as np
import pytest
from pytest import approx

from tests.seen.page import NEAR, reading, readings, value
from tests.seen.scenes import COLOURS, THREE, WAVE, Scene
from tests.seen.svg import Box
from tests.seen.truth import fitted, kernel_values


def heat_maps(page):
    return [image for image in page.images if image.box.width > 50]


def assert_matrix(page, image, K):
    """Each cell, read against the colour bar."""
    shown = page.colour_bar(image).value_of(image.at(image.cell_centres(*K.shape)))
    assert shown == approx(K, abs=0.025 * np.abs(K).max())


def eigenvalue_bars(plot):
    bars = [bar for bar in plot.page.blocks if plot.frame.holds(bar.box.centre)]
    return sorted(bars, key=lambda bar: bar.box.left)


def assert_spectrum(plot, eigenvalues):
    tops = [(bar.box.centre[0], bar.box.top) for bar in eigenvalue_bars(plot)]
    wanted = np.column_stack([np.arange(len(eigenvalues)) + 1, np.log10(np.abs(eigenvalues))])
    assert np.array(tops) == approx(plot.logarithmic(1).pixels(wanted), abs=2 * NEAR)


def test_the_worked_example_of_three_kernels(render):
    X = np.random.RandomState(42).randn(20, 2)
    scene = Scene.of(X, np.arange(20) % 2, kernel="rbf(gamma=0.5)")
    page = render(scene.showing(gram_trio=True, gram_by_class=False), "gram")
    ranks = {"linear": 2, "poly(degree=2, c=1)": 6, "rbf(gamma=0.5)": 20}
    for (kernel, rank), image, plot in zip(ranks.items(), heat_maps(page), page.plots, strict=True):
        K = kernel_values(kernel, X, X)
        column = Box(image.box.left, 0, image.box.right, plot.frame.top)
        assert kernel in [text.words for text in page.texts_in(column)]
        assert readings(page.text("Eigenvalues.*", inside=column).words) == [rank]
        assert_matrix(page, image, K)
        assert_spectrum(plot, np.linalg.eigvalsh(K)[::-1][:rank])
    assert "in entry order" in page.words


@pytest.mark.parametrize("kernel", ["rbf(gamma=0.7)", "linear"])
def test_sorted_by_class_with_the_mean_of_each_block(render, kernel):
    scene = THREE.but(kernel=kernel)
    page, model = render(scene, "gram"), fitted(scene)
    (image,) = heat_maps(page)
    order = np.argsort(model.labels, kind="stable")
    assert_matrix(page, image, model.K[np.ix_(order, order)])
    assert "sorted by class" in page.words
    assert page.says("# points") == [len(order)]

    centres = image.cell_centres(len(order), len(order))
    for down in model.classes:
        for across in model.classes:
            block = Box.around(
                centres[model.labels[order] == down][:, model.labels[order] == across].reshape(
                    -1, 2
                )
            )
            (text,) = page.texts_in(block)
            mean = model.K[np.ix_(model.labels == down, model.labels == across)].mean()
            assert readings(text.words) == [mean]
        (stripe,) = (bar for bar in page.blocks if bar.fill == COLOURS[down] and bar.box.width < 9)
        assert stripe.box.centre[1] == approx(block.centre[1], abs=NEAR)


def test_a_regression_uses_its_one_input(render):
    page = render(WAVE, "gram")
    assert_matrix(page, heat_maps(page)[0], fitted(WAVE).K)


def test_a_negative_eigenvalue_is_counted_and_points_down(render):
    scene = Scene.of([(1, 0), (2, 0), (3, 0)], [0, 2, 2], kernel="sigmoid(gamma=1, c=0)")
    page = render(scene, "gram")
    eigenvalues = np.linalg.eigvalsh(fitted(scene).K)[::-1]
    assert page.says("rank #, # negative") == [3, (eigenvalues < 0).sum()]
    bars = eigenvalue_bars(page.plot)
    (zero,) = (pixel for pixel, tick in page.plot.ticks[1] if tick == 0)
    for bar, eigenvalue in zip(bars, eigenvalues, strict=True):
        start, end = (bar.box.bottom, bar.box.top)[:: 1 if eigenvalue > 0 else -1]
        ticks = [(np.log10(abs(v)), y) for y, v in page.plot.ticks[1] if v * eigenvalue > 0]
        line = np.polyfit(*np.transpose(ticks), 1)
        assert start == approx(zero, abs=NEAR)
        assert end == approx(np.polyval(line, np.log10(abs(eigenvalue))), abs=3 * NEAR)
        assert (end > zero) == (eigenvalue < 0)
    assert [bar.fill != bars[0].fill for bar in bars] == list(eigenvalues < 0)


def assert_table(page, K, numbers):
    """Each cell's number, and the points' numbers before the rows."""
    (image,) = heat_maps(page)
    assert [reading(text.words) for text in page.texts_in(image.box)] == list(K.flat)
    before = Box(image.box.left - 30, image.box.top, image.box.left, image.box.bottom)
    assert [int(text.words) for text in page.texts_in(before)] == list(numbers)


def test_a_few_points_give_a_table_of_numbers(render):
    X = np.array([(2, 0.5), (1, 2), (-1, 1.5)])
    page = render(Scene.of(X, kernel="linear").showing(gram_view="table"), "gram")
    assert_table(page, X @ X.T, [1, 2, 3])
    assert "Eigenvalues" not in page.words


@pytest.mark.parametrize("kernel", ["sigmoid(gamma=1, c=0)", "exp(-norm(x-y)^4)"])
def test_the_marked_points_have_a_negative_sum_that_can_be_checked(render, kernel):
    X = np.random.RandomState(42).randn(20, 2)
    scene = Scene.of(X, kernel=kernel).showing(gram_view="test", points_only=True)
    page = render(scene, "gram")
    found = re.findall(r"a([₀-₉]+) = (\S+)", page.words)
    numbers = [int(n.translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789"))) for n, _ in found]
    a = np.array([value(weight) for _, weight in found])
    marked = X[np.subtract(numbers, 1)]
    squares = ((marked[:, None] - marked) ** 2).sum(axis=2)
    K = np.tanh(marked @ marked.T) if "sigmoid" in kernel else np.exp(-(squares**2))
    assert len(a) == 3 and a @ K @ a < -0.05
    assert_table(page, K, numbers)
    assert page.row("aᵀKa") == [a @ K @ a]
    alone = render(Scene.of(marked, kernel=kernel).showing(gram_view="test"), "gram")
    weights = np.array([value(weight) for weight in re.findall(r"a[₀-₉]+ = (\S+)", alone.words)])
    assert alone.row("the diagonal") == [weights**2 @ K.diagonal()]

    canvas = render(scene)
    labels = canvas.texts_in(canvas.plot.frame)
    assert [int(label.words) for label in labels] == numbers
    assert np.array([t.box.centre for t in labels]) == approx(canvas.plot.pixels(marked), abs=45)
    assert not canvas.plot.images


def test_a_kernel_that_passes_has_no_marked_points(render):
    X = np.random.RandomState(42).randn(20, 2)
    page = render(Scene.of(X, kernel="exp(-norm(x-y))").showing(gram_view="test"), "gram")
    assert "no proof" in page.words and not heat_maps(page)


def test_a_formula_that_is_not_symmetric_shows_the_pair(render):
    scene = Scene.of([(1, 0), (2, 0)], kernel="x1^2*y1").showing(gram_view="test")
    page = render(scene, "gram")
    assert_table(page, np.array([[1, 2], [4, 8]]), [1, 2])
    assert "Not an inner product" in page.words

"""The figures that sum a fit up."""

import numpy as np
import pytest

from tests.seen import checks
from tests.seen.scenes import COLOURS, NAMES, THREE, WAVE, Scene
from tests.seen.truth import fitted


@pytest.mark.parametrize("method", ["centroid", "ridge(lam=0.5)", "svm(C=2)"])
def test_errors_and_the_confusion_matrix(render, method):
    scene = THREE.but(method=method)
    page, model = render(scene, "model"), fitted(scene)
    training, test = model.errors
    assert page.row("Training errors") == [training, 27, 100 * training / 27]
    assert page.row("Test errors") == [test, 9, 100 * test / 9]

    true, predicted = scene.labels[scene.held_out], model.predict(scene.xy[scene.held_out])
    counts = [
        [np.sum((true == i) & (predicted == j)) for j in model.classes] for i in model.classes
    ]
    assert not np.array_equal(counts, np.transpose(counts))
    assert "true class down, predicted across" in page.words
    names = [NAMES[label] for label in model.classes]
    labels = [text for text in page.texts if text.words in names]
    heading, rows = labels[:3], labels[3:]
    assert [heading[0].words, *page.beside(heading[0])] == names == [row.words for row in rows]
    assert [page.row(row) for row in rows] == counts
    assert [page.key(row).fill for row in rows] == [COLOURS[label] for label in model.classes]


@pytest.mark.parametrize(
    "scene",
    [THREE.but(method="svm(C=2)"), WAVE.but(method="svr(C=3, epsilon=0.25)")],
    ids=lambda scene: scene.method,
)
def test_the_count_of_support_vectors(render, scene):
    counts = [len(fitted(scene).support), len(scene.training)]
    assert render(scene, "model").row("Support vectors") == counts


def test_rmse_and_likelihood(render):
    page, model = render(WAVE, "model"), fitted(WAVE)
    assert page.row("Training RMSE") + page.row("Test RMSE") == model.errors
    assert page.row("Log marginal likelihood") == [model.log_likelihood]


def test_eigenvalues_and_their_share_of_the_variance(render):
    scene = THREE.but(method="pca")
    page, eigenvalues = render(scene, "model"), fitted(scene).eigenvalues
    assert page.beside("component") == ["eigenvalue", "variance"]
    for number, eigenvalue in enumerate(eigenvalues[:6], 1):
        assert page.row(str(number)) == [eigenvalue, 100 * eigenvalue / eigenvalues.sum()]


def test_a_kernel_with_a_negative_eigenvalue_is_no_inner_product(render):
    scene = Scene.of([(1, 0), (2, 0), (3, 0)], [0, 2, 2], kernel="sigmoid(gamma=1, c=0)")
    least = np.linalg.eigvalsh(fitted(scene).K)[0]
    assert render(scene, "model").says("Not an inner product.*? eigenvalue #") == [least]


def test_a_kernel_that_is_not_symmetric_is_no_inner_product(render):
    page = render(Scene.of([(1, 2), (3, 5)], [0, 2], kernel="x1*y2"), "model")
    assert page.says(r"Not an inner product.*? = # but .*? = #") in ([5, 6], [6, 5])


def test_with_many_classes_the_commonest_mistakes_are_listed(render):
    trained = [(10 * k, 0) for k in range(10)]
    tested = [(21, 1), (19, 1), (20, 2), (70, 1), *((10 * k, -1) for k in range(10))]
    labels = [*range(10), 5, 5, 5, 1, *range(10)]
    scene = Scene.of(trained + tested, labels, held_out=range(10, 24), names=tuple("ABCDEFGHIJ"))
    page = render(scene, "model")
    assert page.beside("true") == ["taken for", "times"]
    assert page.beside("F") == ["C", "3"]
    assert page.beside("B") == ["H", "1"]


@pytest.mark.parametrize(
    ("kernel", "method", "formulas"),
    [
        ("rbf(gamma=2)", "centroid", [r"\exp(-\gamma \|x-y\|^2)", r"\|\varphi(x) - c\|^2"]),
        ("poly(degree=3, c=1)", "svm(C=1)", [r"(x^\top y + c)^d", "a_n k(x, x_n) + b"]),
        ("linear", "ridge(lam=1)", [r"k(x, y) = x^\top y", r"(K + \lambda I)^{-1} t"]),
        ("exponential(gamma=1)", "gp(noise=1)", [r"\gamma \|x-y\|)", r"(K + \sigma^2 I)^{-1} t"]),
    ],
)
def test_the_formulas_of_the_kernel_and_the_method(render, kernel, method, formulas):
    page = render(THREE.but(kernel=kernel, method=method), "model")
    for formula in formulas:
        checks.assert_formula(page, formula)


def test_the_terms_of_the_likelihood_add_up_to_it(render):
    page, model = render(WAVE, "model"), fitted(WAVE)
    count = len(WAVE.training)
    simplicity = -np.linalg.slogdet(model.K + 0.09 * np.eye(count))[1] / 2
    constant = -count * np.log(2 * np.pi) / 2
    assert page.row("Simplicity term") == [simplicity]
    assert page.row("Constant term") == [constant]
    assert page.row("Data fit term") == [model.log_likelihood - simplicity - constant]
    assert "standardised units" in page.words


def test_a_linear_machine_of_two_points(render):
    """Their difference is (4, 2), so w is that over 10."""
    scene = Scene.of([(-1, 0), (3, 2)], [0, 2], kernel="linear", method="svm(C=10)")
    page = render(scene, "model")
    assert page.row("w") + page.row("b") == [0.4, 0.2, -0.6]
    assert page.row("Margin width.*") == [np.sqrt(20)]
    assert page.row("Primal objective") + page.row("Dual objective") == [0.1, 0.1]


def test_a_count_of_steps_is_not_out_of_the_points(render):
    page = render(Scene.of([(-1, 0), (3, 2)], [0, 2], method="perceptron"), "model")
    assert page.beside("Mistakes") == ["2"]

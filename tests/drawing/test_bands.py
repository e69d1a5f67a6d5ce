"""A Gaussian process's bands, read from the pixels and set against scikit-learn's."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from kernelviz.drawing.lines import telling_vertices
from kernelviz.scene import edits
from kernelviz.scene.box import Box
from kernelviz.scene.points import Points
from tests.drawing.reading import pixels_of, read, shown, words_of
from tests.scenes import changed, scene_with

pytestmark = pytest.mark.usefixtures("qapp")
NOISE = 0.6
X = np.linspace(10, 50, 30)
Y = 200 + 40 * np.sin(X / 6) + np.random.default_rng(0).normal(0, 15, len(X))
SCENE = edits.rescale(
    edits.use_text(
        scene_with(points=Points.of(np.column_stack([X, Y]))), "rbf(gamma=0.5)", "gp(noise=0.6)"
    ),
    "standard",
)
SCENE = replace(SCENE, view=Box(0, 60, 90, 310))


@pytest.mark.parametrize("samples", ["none", "prior"])
@pytest.mark.parametrize("x", [4.3, 23.1, 54.2])
def test_both_bands_end_where_they_should(samples, x):
    process = GaussianProcessRegressor(RBF(1), alpha=NOISE**2, optimizer=None)
    if samples != "prior":
        process.fit(((X - X.mean()) / X.std())[:, None], (Y - Y.mean()) / Y.std())
    mean, std = (v.item() for v in process.predict([[(x - X.mean()) / X.std()]], return_std=True))
    with shown(
        "regions", edits.set_options(SCENE, samples=samples, bumps=False), (700, 700)
    ) as figure:
        plot, red = figure.canvas.plot, pixels_of(figure)[..., 0]

    def tint_at(value, shift):
        """The palest of three rows, which avoids a line of the grid."""
        column, row = plot.pixels((x, Y.mean() + Y.std() * value)).astype(int)
        return 255 - red[row + shift - 1 : row + shift + 2, column].max()

    for sign in (1, -1):
        inner, outer = (mean + sign * 1.96 * s for s in (std, np.hypot(std, NOISE)))
        assert tint_at(inner, 3 * sign) > 45 > tint_at(inner, -3 * sign) > 15
        assert tint_at(outer, 3 * sign) > 15 > tint_at(outer, -3 * sign)


@pytest.mark.parametrize("panel", ["regions", "compare"])
def test_the_bands_are_named(panel):
    names = ["mean", "95% band of the function", "95% band of a new observation"]
    assert set(names) <= set(words_of(panel, SCENE))
    words = words_of(panel, edits.set_options(SCENE, samples="prior"))
    assert {"prior mean", "prior samples", *names[1:]} <= set(words)
    assert not {"mean", "aₙ k(·, xₙ)"} & set(words)


def test_the_prior_shows_nothing_of_the_posterior():
    """Mirroring the targets about their mean changes only the points and the posterior."""
    pictures = []
    for targets in (Y, 2 * Y.mean() - Y):
        scene = changed(SCENE, points=Points.of(np.column_stack([X, targets])))
        scene = edits.set_options(replace(scene, view=Box(51, 80, 90, 310)), samples="prior")
        with shown("regions", scene) as figure:
            figure.hover(figure.canvas.plot.area.center())
            assert any(f"prior mean {Y.mean():.4f}" in text.words for text in read(figure))
            pictures.append(pixels_of(figure))
    assert np.abs(pictures[0] - pictures[1]).max() < 3


@pytest.mark.parametrize("seed", range(5))
def test_a_line_on_screen_loses_vertices_but_not_its_course(seed):
    random = np.random.default_rng(seed)
    x = np.arange(1000.0)
    kinks = np.abs(x[:, None] - random.uniform(0, 1000, 8)) @ random.normal(0, 0.2, 8)
    y = 100 * np.sin(x / random.uniform(60, 200)) + kinks
    is_kept = telling_vertices(np.column_stack([x, y]))
    across_line = (np.interp(x, x[is_kept], y[is_kept]) - y) / np.hypot(1, np.gradient(y))
    assert is_kept.mean() < 0.25
    assert np.abs(across_line).max() < 0.4

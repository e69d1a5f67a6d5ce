"""A curve as bumps, with heights that are solved for or dragged, and the centroids' marks."""

import numpy as np
import pytest
from pytest import approx

from tests.seen.page import NEAR, reading
from tests.seen.scenes import Scene

X = np.array([-1.5, -0.4, 0.5, 2])
T = np.array([1, 2, -0.5, 0.8])
FOUR = Scene.of(np.column_stack([X, T]), kernel="rbf(gamma=1)", method="ridge_regression(lam=0.2)")
K = np.exp(-(np.subtract.outer(X, X) ** 2))
SOLVED = np.linalg.solve(K + 0.2 * np.eye(4), T)
BY_HAND = {"solved_heights": False, "heights": [[1, 0.5], [3, -1.25], [9, 7]]}


@pytest.mark.parametrize(("options", "a"), [({}, SOLVED), (BY_HAND, np.array([0.5, 0, -1.25, 0]))])
def test_the_bumps_are_in_view_and_add_up_to_the_curve(render, options, a):
    page = render(FOUR.but(view=(-3, 3, 0.5, 1)).showing(dual_view="bumps", **options), "dual")
    x = np.linspace(-2.9, 2.9, 30)
    bumps = a[:, None] * np.exp(-(np.subtract.outer(X, x) ** 2))
    for heights in (*bumps, bumps.sum(axis=0)):
        assert page.plot.through(np.column_stack([x, heights]))
    assert all(map(page.plot.frame.holds, page.plot.pixels(np.column_stack([X, a]))))
    assert [page.says(f"a{n} = #")[0] for n in "₁₂₃₄"] == list(a)
    assert ("by hand" in page.words) == bool(options)


def test_the_equations_multiply_out(render):
    page = render(FOUR.showing(dual_view="equations"), "dual")
    (image,) = page.images
    rows = image.box._replace(right=10_000)
    shown = [reading(text.words) for text in page.texts_in(rows) if text.words not in "×="]
    assert shown == [*K.flat, *SOLVED, *K @ SOLVED, *T]


def test_a_handle_follows_the_mouse_and_the_keys_in_the_files_units(show):
    scene = FOUR.but(kernel="3*rbf(gamma=1)").in_units((100, 50), (10, 4))
    app = show(scene.showing(dual_view="bumps", solved_heights=False))
    plot = app.figure("dual").bumps.plot
    app.stroke(np.linspace(*plot.pixels([(96, 50), (96, 56)]), 5), "dual")
    app.settle()
    assert dict(app.scene.options.heights) == {2: approx(6 / 4 / 3)}
    app.keys("Right", "Down", name="dual")
    assert dict(app.scene.options.heights)[1] < 0
    app.menu("Undo")
    app.menu("Undo")
    assert app.scene.options.heights == ()


def test_dragging_a_point_solves_the_heights_again(show):
    app = show(FOUR.showing(dual_view="bumps"))
    view = app.figure("dual").bumps
    app.stroke(np.linspace(*view.plot.pixels([(2, 0.8), (2, -1)]), 5), "dual")
    app.settle()
    assert view.feed.value.bumps.a == approx(np.linalg.solve(K + 0.2 * np.eye(4), [*T[:3], -1]))


def test_a_classifier_has_no_bumps(show):
    app = show(FOUR.but(method="centroid").showing(dual_view="bumps"))
    assert "Bumps need a regression" in app.figure("dual").bumps.feed.notice


def test_at_a_centroid_the_squared_distance_is_0_and_not_rounding(render):
    xy = [(-2.1, -0.7), (-0.9, -0.5), (-0.6, -1.7), (-1.4, -2.2), (-2, -1.9), (1, 1)]
    scene = Scene.of(xy, [0, 0, 0, 0, 0, 2], kernel="linear", probe=(-1.4, -1.4))
    assert "distance² 0.0000" in render(scene, "explain").words


def test_the_centroids_are_joined_at_the_means_of_the_training_points(render):
    xy = np.array([(0, 2), (2, 2), (2.5, 0.5), (-2, -1), (-1, -2), (3, -2)])
    scene = Scene.of(xy, [0, 0, 0, 2, 2, 2], held_out=[5], kernel="linear").showing(centroids=True)
    page = render(scene)
    means = page.plot.pixels([xy[:3].mean(axis=0), xy[3:5].mean(axis=0)])
    assert page.plot.polygon(page.plot.values(means))
    for name, mean in zip(("ash", "cedar"), means, strict=True):
        assert page.text(f"centroid of {name}").box.centre == approx(mean, abs=70 * NEAR)
    assert "centroid of" not in render(scene.but(kernel="rbf(gamma=1)")).words

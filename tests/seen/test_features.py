"""Feature space. Seen from the side, height is the score, which tells the points apart."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import pdist

from tests.seen.scenes import COLOURS, PLAIN_TWO, TWO, Scene
from tests.seen.truth import fitted

SQUARES = PLAIN_TWO.but(kernel="poly(degree=2, c=0)", method="svm(C=2)")


def points_and_centroids(page):
    """The markers below the legend: the points from the lowest up, and the two large ones."""
    legend = page.text("ash").box
    markers = [marker for marker in page.markers if marker.body.centre[1] > legend.bottom]
    markers.sort(key=lambda marker: marker.body.size)
    count = len(markers) - (2 if "centroid" in [text.words for text in page.texts] else 0)
    return sorted(markers[:count], key=lambda marker: -marker.body.centre[1]), markers[count:]


def places(markers):
    return np.array([marker.body.centre for marker in markers])


def score(model):
    scores = model.scores(model.points)
    return scores if scores.ndim == 1 else scores[:, 1] - scores[:, 0]


@pytest.mark.parametrize(
    "scene", [SQUARES, TWO.but(method="svm(C=0.5)"), TWO], ids=["true φ", "svm", "centroid"]
)
def test_height_is_the_score_and_the_plane_is_at_zero(render, scene):
    page, model = render(scene.showing(tilt=0), "features"), fitted(scene)
    points, centroids = points_and_centroids(page)
    order = np.argsort(score(model))
    heights = places(points)[:, 1]
    line = np.polyfit(score(model)[order], heights, 1)
    assert np.polyval(line, score(model)[order]) == approx(heights, abs=1)
    assert [point.colour for point in points] == [COLOURS[label] for label in model.labels[order]]
    (plane,) = (s for s in page.shapes if s.fill and 0.1 < s.opacity < 1 and s.size > 100)
    assert plane.points[:, 1] == approx(line[1], abs=1)
    for centroid in centroids:
        members = [point for point in points if point.colour == centroid.colour]
        assert centroid.body.centre == approx(places(members).mean(axis=0), abs=0.1)


@pytest.mark.parametrize("scene", [SQUARES, TWO.but(method="svm(C=2)")], ids=["true φ", "rbf"])
def test_the_margins_are_at_one_and_the_support_vectors_are_outlined(render, scene):
    page, model = render(scene.showing(tilt=0), "features"), fitted(scene)
    points, _ = points_and_centroids(page)
    order = np.argsort(score(model))
    line = np.polyfit(score(model)[order], places(points)[:, 1], 1)
    margins = [s for s in page.shapes if s.fill and s.opacity < 0.1 and s.size > 100]
    heights = sorted(margin.points[:, 1].mean() for margin in margins)
    assert heights == approx(np.polyval(line, [1, -1]), abs=1)
    outline = page.key("support vector, 0 < α < C").stroke
    outlined = places([point for point in points if point.body.stroke == outline])[:, 1]
    supports = np.sort(score(model)[model.a != 0])
    assert 0 < len(supports) < len(points)
    assert outlined == approx(np.polyval(line, supports), abs=1)


def test_a_method_without_margins_shows_none(render):
    page = render(TWO.but(method="ridge(lam=1)"), "features")
    assert "margin" not in page.words and "support vector" not in page.words
    assert len([s for s in page.shapes if s.fill and s.opacity < 1 and s.size > 100]) == 1


def test_the_true_feature_map_keeps_every_distance(render):
    scene = SQUARES.but(method="centroid")  # an SVM would put several points at one height
    model = fitted(scene)
    front, side = (
        places(points_and_centroids(render(scene.showing(tilt=0, turn=turn), "features"))[0])
        for turn in (0, np.pi / 2)
    )
    shown = pdist(np.column_stack([front, side[:, 0]]))
    x, y = model.points[np.argsort(score(model))].T
    true = pdist(np.column_stack([x**2, np.sqrt(2) * x * y, y**2]))
    assert shown / shown.max() == approx(true / true.max(), abs=0.005)


def test_before_the_lift_the_points_lie_as_on_the_canvas(render):
    page = render(PLAIN_TWO.showing(lift=0, turn=0, tilt=np.pi / 2), "features")
    points, _ = points_and_centroids(page)
    xy = PLAIN_TWO.xy[PLAIN_TWO.training]

    def normalised(values):
        centred = values - values.mean(axis=0)
        return np.sort_complex((centred @ (1, 1j) / centred.std()).round(3))

    assert normalised(places(points) * (1, -1)) == approx(normalised(xy), abs=0.01)


def test_the_share_of_the_variance_that_three_dimensions_leave_out(render):
    model = fitted(TWO)
    eigenvalues, U = np.linalg.eigh(model.K)
    Phi = U * np.sqrt(eigenvalues)
    w = Phi.T @ (model.a[:, 1] - model.a[:, 0])
    up = w / np.linalg.norm(w)
    Phi -= Phi.mean(axis=0)
    floor = np.linalg.svd(Phi - np.outer(Phi @ up, up), compute_uv=False)
    hidden = np.sum(floor[2:] ** 2) / np.sum(Phi**2)
    assert render(TWO, "features").says("#% of the variance is not shown") == [100 * hidden]


@pytest.mark.parametrize("kernel", ["poly(degree=2, c=0)", "rbf(gamma=0.3)"])
def test_the_mesh_is_the_surface_that_the_points_lie_on(render, kernel):
    on_middle_lines = [(-2, 0), (2, 0), (0, -1), (0, 1), (0.7, 0), (0, 0.4), (-1.1, 0)]
    scene = Scene.of(on_middle_lines, [0, 0, 2, 2, 2, 2, 0], kernel=kernel)
    page = render(scene, "features")
    points, _ = points_and_centroids(page)
    mesh = [shape for shape in page.shapes if not shape.fill and len(shape.points) > 30]
    assert np.min([line.distances(places(points)) for line in mesh], axis=0).max() < 0.7


def test_the_true_feature_map_is_written_out(render):
    assert "φ(x) = (x₁², √2 x₁x₂, x₂²)" in render(SQUARES, "features").words


def test_tilting_looks_down_from_above(render):
    scene = TWO.but(method="ridge(lam=1)")

    def seen(turn, tilt):
        return places(
            points_and_centroids(render(scene.showing(turn=turn, tilt=tilt), "features"))[0]
        )

    across, down = seen(0, 0).T
    nearer = seen(np.pi / 2, 0)[:, 0]
    tilted = down * np.cos(0.6) + nearer * np.sin(0.6)
    shown = seen(0, 0.6)
    shown = shown[np.argsort(shown[:, 0]), 1]
    assert shown - shown.mean() == approx((tilted - tilted.mean())[np.argsort(across)], abs=0.5)


def test_the_compass_points_along_each_feature(render):
    scene = SQUARES.but(method="centroid")
    page, model = render(scene.showing(tilt=0), "features"), fitted(scene)
    x, y = model.points[np.argsort(score(model))].T
    Phi = np.column_stack([x**2, np.sqrt(2) * x * y, y**2, x**0])
    steps = np.linalg.lstsq(Phi, places(points_and_centroids(page)[0]))[0][:3]
    shafts = [shape.points for shape in page.shapes if len(shape.points) == 2]
    for name, step, (tail, tip) in zip(["x₁²", "√2 x₁x₂", "x₂²"], steps, shafts, strict=True):
        assert (tip - tail) / np.hypot(*tip - tail) == approx(step / np.hypot(*step), abs=0.02)
        assert page.text(name).box.centre == approx(tip, abs=55)

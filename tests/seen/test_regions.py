"""The canvas of the classifiers, the one-class machine and kernel PCA."""

import numpy as np
import pytest
from pytest import approx

from tests.seen import checks
from tests.seen.page import darkness, tint_of, value
from tests.seen.scenes import COLOURS, NAMES, ONE_CLASS, PLAIN_TWO, THREE, TWO, Scene
from tests.seen.svg import Box
from tests.seen.truth import fitted

CLASSIFIERS = {
    "centroid": THREE,
    "centroid, plain units": PLAIN_TWO.but(kernel="poly(degree=2, c=1)"),
    "ridge": THREE.but(method="ridge(lam=0.5)"),
    "ridge, rough kernel": THREE.but(method="ridge(lam=3)", kernel="exponential(gamma=1)"),
    "svm": TWO.but(method="svm(C=0.3)"),
    "svm, three classes": THREE.but(method="svm(C=2)"),
}


def solid(plot):
    return [line for line in plot.lines if not line.is_dashed and line.opacity == 1]


@pytest.mark.parametrize("scene", CLASSIFIERS.values(), ids=CLASSIFIERS)
def test_regions_boundary_points_and_caption(render, scene):
    page, model = render(scene), fitted(scene)
    assert model.wrong.any()
    checks.assert_regions(page.plot, page.plot.images[0], model)
    checks.assert_outline(page.plot, solid(page.plot), model.predict)
    checks.assert_points(page.plot, scene, model)
    assert page.says("training errors # of #") == [model.errors[0], len(scene.training)]
    assert page.says("test errors # of #") == [model.errors[1], scene.held_out.sum()]
    assert scene.kernel in page.words
    assert scene.method in page.words
    assert ("standardised" in page.words) == (scene.spread != (1, 1))


def test_the_png_has_the_regions_and_the_points_on_top(render, render_png):
    plot, png, model = render(THREE).plot, render_png(THREE), fitted(THREE)
    pixels, classes = checks.clear_of_boundary(plot, model.predict, plot.lattice())
    is_right = tint_of(png.at(pixels), COLOURS) == classes
    assert is_right.mean() > 0.95  # markers and grid lines cover the rest
    at_points = png.at(plot.pixels(THREE.xy))
    assert list(tint_of(at_points, COLOURS)) == list(np.where(THREE.held_out, -1, THREE.labels))


def test_colour_deepens_with_the_lead_of_the_winner(render):
    plot = render(TWO).plot
    pixels = plot.lattice()
    scores = fitted(TWO).scores(plot.values(pixels))
    lead = scores[:, 0] - scores[:, 1]
    checks.assert_darker_with(lead[lead > 0.01], darkness(plot.images[0].at(pixels[lead > 0.01])))


@pytest.mark.parametrize("kernel", ["rbf(gamma=0.7)", "linear", "exponential(gamma=0.5)"])
def test_margins_and_support_vectors(render, kernel):
    scene = TWO.but(method="svm(C=2)", kernel=kernel)
    plot, model = render(scene).plot, fitted(scene)
    dashed = [line for line in plot.lines if line.is_dashed]
    checks.assert_outline(plot, dashed, lambda xy: np.digitize(model.scores(xy), [-1, 1]))
    checks.assert_support(plot, scene, model)


def test_one_class_tints_the_inside(render):
    scene = ONE_CLASS
    page, model = render(scene), fitted(scene)

    def is_inside(xy):
        return model.scores(xy) > 0

    pixels, inside = checks.clear_of_boundary(page.plot, is_inside, page.plot.lattice())
    np.testing.assert_array_equal(darkness(page.plot.images[0].at(pixels)) > 3, inside)
    checks.assert_outline(page.plot, solid(page.plot), is_inside)
    checks.assert_support(page.plot, scene, model)
    assert page.says("# outside") == [(model.scores(model.points) < -0.01).sum()]


def test_the_legend_names_the_classes_in_use_and_the_roles(render):
    page = render(THREE)
    for label in (0, 2, 3):
        key = page.key(NAMES[label])
        point = page.marker_at(page.plot.pixels(THREE.xy[THREE.labels == label][0]))
        assert key.fill == COLOURS[label]
        assert len(key.corners) == len(point.body.corners)
    assert len({len(page.key(NAMES[label]).corners) for label in (0, 2, 3)}) > 1
    assert "birch" not in page.words
    assert "support vector" not in page.words
    assert page.marker_at(page.key("misclassified").centre).is_ringed
    assert page.marker_at(page.key("held out").centre).is_hollow


def test_the_axes_are_named_and_equal_in_the_kernels_units(render):
    page = render(TWO, "regions", "--title", "Two <b>trees</b>")
    plot = page.plot
    assert page.text("girth").box.top > plot.frame.bottom
    assert page.text("height").box.right < plot.frame.left
    assert page.text("Two <b>trees</b>").box.bottom < plot.frame.top
    across, down = plot.scale * TWO.spread
    assert across == approx(-down, rel=0.01)
    assert across > 0
    view = Box.around(plot.pixels(np.reshape(TWO.view, (2, 2)).T))
    assert view.centre == approx(plot.frame.centre, abs=1.5)
    assert max(view.width / plot.frame.width, view.height / plot.frame.height) == approx(
        1, abs=0.01
    )


def test_far_from_the_origin_the_title_holds_the_digits_that_the_ticks_share(render):
    scene = PLAIN_TWO.in_units(centre=(3e6, -7e6), spread=(2, 2))
    page = render(scene)
    (less,) = page.sentence("girth − #")
    (more,) = page.sentence(r"height \+ #")
    shifted = scene.xy + np.array([-value(less), value(more)])
    assert [page.marker_at(pixel).colour for pixel in page.plot.pixels(shifted)] == scene.colours


def test_in_tiny_or_huge_units_the_title_holds_the_power_of_ten(render):
    scene = PLAIN_TWO.in_units(centre=(0, 0), spread=(2e-8, 3e10))
    page = render(scene)
    units = [value(page.text(f"{name} / .*").words.split()[-1]) for name in ("girth", "height")]
    markers = [page.marker_at(pixel) for pixel in page.plot.pixels(scene.xy / units)]
    assert [marker.colour for marker in markers] == scene.colours


def test_the_kernel_layer_is_the_likeness_to_the_probe(render):
    scene = TWO.showing(kernel_layer=True)
    page = render(scene)
    pixels = page.plot.lattice()
    likeness = fitted(scene).k(page.plot.values(pixels), scene.probe)[:, 0]
    shades = darkness(page.plot.images[0].at(pixels))
    assert shades / shades.max() == approx(likeness, abs=0.03)
    page.marker_at(page.plot.pixels(scene.probe))


@pytest.mark.parametrize("component", [0, 1])
def test_a_principal_component_as_a_field_and_in_the_inset(render, component):
    scene = THREE.but(method="pca").showing(component=component)
    page, model = render(scene), fitted(scene)
    plot = page.plot

    def field(xy):
        return model.scores(xy)[:, component]

    pixels = plot.lattice()
    values, colours = field(plot.values(pixels)), plot.images[0].at(pixels)
    blueness = colours[:, 2] - colours[:, 0]
    sign = np.sign(blueness @ values)
    assert np.corrcoef(blueness, sign * values)[0, 1] > 0.99
    checks.assert_outline(plot, solid(plot), lambda xy: field(xy) > 0)
    for line in set(plot.lines) - set(solid(plot)):
        assert np.ptp(field(plot.values(line.points))) < 0.05 * np.abs(values).max()

    across, up = "₁₂₃₄₅₆₇"[component : component + 2]
    assert f"z{across} across, z{up} up" in page.words
    in_plot = [marker for marker in page.markers if plot.frame.holds(marker.body.centre)]
    inset = in_plot[len(scene.xy) :]
    places = np.array([marker.body.centre for marker in inset])
    assert [marker.colour for marker in inset] == scene.colours
    Z = model.scores(scene.xy)
    assert np.corrcoef(places[:, 0], sign * Z[:, component])[0, 1] > 0.9999
    assert abs(np.corrcoef(places[:, 1], Z[:, component + 1])[0, 1]) > 0.9999


def test_too_many_points_for_markers_become_dots(render):
    clumps = np.array([(-2, 2), (2.5, 1), (0, -1.5)])
    which = np.arange(20_100) % 3
    xy = clumps[which] + np.random.default_rng(0).uniform(-0.2, 0.2, (len(which), 2))
    labels = np.array([0, 2, 3])
    plot = render(Scene.of(xy, labels[which], kernel="linear")).plot
    dots = plot.images[-1]
    assert list(tint_of(dots.at(plot.pixels(clumps)), COLOURS)) == list(labels)
    assert list(tint_of(dots.at(plot.pixels(clumps + 0.3)), COLOURS)) == [-1, -1, -1]

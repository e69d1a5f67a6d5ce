"""The canvas of a regression."""

import numpy as np
import pytest
from pytest import approx

from kernelviz.drawing.page import Page as Paper
from kernelviz.exports.writing import write
from kernelviz.panels.export import Export
from kernelviz.scene import edits
from kernelviz.scene.examples import example
from tests.seen import checks
from tests.seen.options import WithOptions
from tests.seen.page import Page, Plot
from tests.seen.scenes import WAVE, Scene
from tests.seen.truth import fitted

X = np.linspace(WAVE.view[0] + 0.1, WAVE.view[1] - 0.1, 60)
ALONG = np.column_stack([X, X])  # a regression reads only the first column
RIDGE = WAVE.but(method="ridge_regression(lam=0.2)")
SVR = WAVE.but(method="svr(C=3, epsilon=0.25)")


def graph(y):
    return np.column_stack([X, y])


def band(plot, middle, half):
    """The shapes whose outline runs along both edges."""
    return plot.through(np.vstack([graph(middle - half), graph(middle + half)]))


def paint(shape):
    return shape.fill or shape.stroke


def lines_named(page, name):
    return [line for line in page.plot.lines if line.stroke == paint(page.key(name))]


@pytest.mark.parametrize("scene", [RIDGE, SVR, WAVE], ids=lambda scene: scene.method)
def test_curve_points_residuals_and_caption(render, scene):
    page, model = render(scene.showing(residuals=True)), fitted(scene)
    (curve,) = page.plot.through(graph(model.predict(ALONG)))
    assert curve.stroke == paint(page.key(r"prediction f\(x\)|mean"))
    markers = [page.marker_at(pixel) for pixel in page.plot.pixels(scene.xy)]
    assert [marker.is_hollow for marker in markers] == list(scene.held_out)
    assert not any(marker.is_ringed for marker in markers)
    for (x, t), y in zip(scene.xy, model.predict(scene.xy), strict=True):
        assert page.plot.polygon([(x, t), (x, y)])
    assert page.says("training RMSE #, test RMSE #", slack=0.02) == model.errors


def test_with_every_option_off_there_is_only_the_curve(render):
    assert len(render(RIDGE).plot.lines) == 1


@pytest.mark.parametrize("samples", ["none", "prior"])
def test_the_two_bands_of_a_gaussian_process(render, samples):
    page, model = render(WithOptions(WAVE, {"samples": samples, "noise_band": True})), fitted(WAVE)
    if samples == "prior":
        mean, std = np.full(len(X), WAVE.centre[1]), WAVE.spread[1]
    else:
        mean, std = model.predict(ALONG), model.std(ALONG)
    (inner,) = band(page.plot, mean, 1.96 * std)
    (outer,) = band(page.plot, mean, 1.96 * np.hypot(std, 0.3 * WAVE.spread[1]))
    assert 0.03 < outer.opacity <= inner.opacity < 0.6
    inner_key = page.key(".*95% band of the function")
    outer_key = page.key(".*95% band of a new observation")
    assert (inner.fill, outer.fill) == (inner_key.fill, outer_key.fill)
    assert outer_key.opacity < inner_key.opacity


def test_the_tube_and_its_support_vectors(render):
    page, model = render(SVR), fitted(SVR)
    (tube,) = band(page.plot, model.predict(ALONG), 0.25 * SVR.spread[1])
    assert tube.fill == page.key("ε-tube").fill
    checks.assert_support(page.plot, SVR, model)


@pytest.mark.parametrize("scene", [RIDGE, SVR], ids=lambda scene: scene.method)
def test_a_bump_for_each_point_with_weight(render, scene):
    page, model = render(scene.showing(bumps=True)), fitted(scene)
    bumps = lines_named(page, "aₙ k.*")
    terms = (model.k(ALONG) * model.a).T[model.a != 0]
    assert len(bumps) == len(terms)
    for term in terms:
        assert set(page.plot.through(graph(model.as_target(term)))) & set(bumps)


def test_the_kernel_layer_is_the_likeness_to_the_probe(render):
    page, model = render(RIDGE.showing(kernel_layer=True)), fitted(RIDGE)
    likeness = model.as_target(model.k(ALONG, RIDGE.probe)[:, 0])
    assert page.plot.through(graph(likeness)) == lines_named(page, r"k\(probe.*") != []
    assert page.plot.through([(RIDGE.probe[0], height) for height in (130, 200, 280)])


@pytest.mark.parametrize("kind", ["prior", "posterior"])
def test_samples_scatter_as_their_distribution_does(render, kind):
    scene = WAVE.but(method="gp(noise=0.05)", view=(*WAVE.view[:2], 50, 350))
    page, model = render(scene.showing(samples=kind)), fitted(scene)
    lines = lines_named(page, f"{kind} samples?")
    samples = np.array([np.interp(X, *page.plot.values(line.points).T) for line in lines])
    if kind == "prior":
        deviations = (samples - scene.centre[1]) / scene.spread[1]
    else:
        deviations = (samples - model.predict(ALONG)) / model.std(ALONG)
    assert len(samples) > 1
    assert np.abs(deviations).max() < 4.5
    assert np.sqrt(np.mean(deviations**2)) == approx(1, abs=0.4)


def test_with_no_points_there_is_the_prior(render):
    scene = Scene.of(np.empty((0, 2)), kernel="0.64*rbf(gamma=1)", method="gp(noise=0.6)")
    page = render(scene.showing(samples="posterior", sample_count=3))
    x = np.linspace(-2.9, 3.4, 20)
    for height in (0, 1.96 * 0.8, -1.96 * 0.8, 1.96, -1.96):
        assert page.plot.through(np.column_stack([x, np.full(20, height)]))
    assert len(lines_named(page, "prior samples")) == 3


@pytest.mark.parametrize("method", ["gp(noise=0.3)", "ridge_regression(lam=0.09)"])
def test_each_part_is_its_own_kernel_with_the_shared_weights(render, method):
    scene = WAVE.but(kernel="rbf(gamma=2) + 0.5*linear", method=method)
    page = render(scene.showing(parts=True))
    x, t = ((scene.xy[scene.training] - scene.centre) / scene.spread).T
    places = (X[:, None] - scene.centre[0]) / scene.spread[0]
    terms = {
        "part 1: rbf": lambda u: np.exp(-2 * (u - x) ** 2),
        "part 2: linear": lambda u: 0.5 * u * x,
    }
    a = np.linalg.solve(sum(k(x[:, None]) for k in terms.values()) + 0.09 * np.eye(len(x)), t)
    strips = page.frames[1:]
    for (name, k), frame, level in zip(terms.items(), strips, (scene.centre[1], 0), strict=True):
        strip = Plot(page, frame, page.plot.ticks[0], page._ticks(frame, 1))
        assert strip.through(graph(level + scene.spread[1] * k(places) @ a))
        assert 0 <= frame.top - page.text(name).box.bottom < 10


def test_an_example_shows_its_true_function_and_other_data_does_not(qapp, tmp_path):
    def page_of(scene):
        write(Export("regions", scene, Paper((800, 600))), tmp_path / "figure.svg")
        return Page((tmp_path / "figure.svg").read_bytes())

    sine = example("noisy-sine").under(edits.set_options(example("step").scene(), truth=True))
    page = page_of(sine)
    x = np.linspace(-3.9, 3.9, 40)
    assert page.plot.through(np.column_stack([x, np.sin(1.5 * x)]))
    assert "true function" in page.words
    other = edits.with_dataset(sine, sine.dataset, sine.roles, "none")
    assert "true function" not in page_of(other).words


def test_a_weighted_mean_and_its_weights_at_the_probe(render):
    page = render(WAVE.but(method="nadaraya_watson").showing(kernel_layer=True))
    x, t = WAVE.xy[WAVE.training].T

    def weights(at):
        k = np.exp(-0.7 * ((at - x) / WAVE.spread[0]) ** 2)
        return k / k.sum()

    assert page.plot.through(graph([weights(at) @ t for at in X]))
    expected = weights(WAVE.probe[0])
    bars = lines_named(page, "weights at the probe")
    heights = {round(page.plot.values(bar.centre)[0], 1): bar.box.height for bar in bars}
    shown = np.array([heights.get(round(each, 1), 0) for each in x])
    assert shown / shown.sum() == approx(expected, abs=0.005)
    assert f"{expected.max():.0%}" in page.words


def test_a_curve_has_a_gap_where_no_point_reaches(render):
    scene = Scene.of([(-2, 1), (2, -1)], kernel="max(0, 1-abs(x-y))", method="nadaraya_watson")
    page = render(scene)
    ends = [page.plot.values(line.points[[0, -1]]) for line in lines_named(page, "weighted mean")]
    assert np.ravel(ends) == approx([-3, 1, -1, 1, 1, -1, 3, -1], abs=0.03)


def test_the_tube_of_nu_svr_has_the_width_that_it_found(render):
    from sklearn.svm import NuSVR

    x, t = ((WAVE.xy[WAVE.training] - WAVE.centre) / WAVE.spread).T
    peer = NuSVR(nu=0.4, C=3, gamma=0.7, tol=1e-8).fit(x[:, None], t)
    on_edge = peer.support_[np.abs(peer.dual_coef_[0]) < 2.99]
    epsilon = np.abs(peer.predict(x[on_edge, None]) - t[on_edge]).mean()
    middle = peer.predict((X[:, None] - WAVE.centre[0]) / WAVE.spread[0])
    page = render(WAVE.but(method="nu_svr(nu=0.4, C=3)"))
    (tube,) = band(page.plot, WAVE.centre[1] + WAVE.spread[1] * middle, WAVE.spread[1] * epsilon)
    assert tube.fill == page.key("ε-tube").fill

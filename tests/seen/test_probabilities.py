"""Shading by probability, its contours, and the probability under the pointer."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import kernelviz as kv
from kernelviz.analysis.fitting import fit
from kernelviz.analysis.probability import probability_field
from kernelviz.files.scene_file import save_scene
from kernelviz.maths.arrays import grid_points
from kernelviz.scene import edits
from kernelviz.scene.examples import EXAMPLES
from tests.seen import checks
from tests.seen.page import Page, darkness, value
from tests.seen.scenes import NAMES, THREE, TWO
from tests.seen.screen import exported, readout
from tests.seen.truth import Classifier

LAMBDA = 0.1
BINARY = TWO.but(method=f"logistic(lam={LAMBDA})")
SEVERAL = THREE.but(method=f"logistic(lam={LAMBDA})")


class Logistic(Classifier):
    """scikit-learn's, on features Φ for which K = ΦΦᵀ."""

    def fit(self):
        eigenvalues, U = np.linalg.eigh(self.K)
        solver = LogisticRegression(C=1 / LAMBDA, fit_intercept=False, tol=1e-10, max_iter=1000)
        Phi = U * np.sqrt(eigenvalues)
        W = [solver.fit(Phi, self.labels == label).coef_[0] for label in self.classes]
        self.a = U / np.sqrt(eigenvalues) @ np.transpose(W)

    def probabilities(self, xy):
        p = expit(self.scores(xy))
        return p / p.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("scene", [BINARY, SEVERAL], ids=["two classes", "three"])
def test_shade_and_contours_follow_the_probability(render, scene):
    page, model = render(scene), Logistic(scene)
    plot = page.plot
    checks.assert_regions(plot, plot.images[0], model)
    pixels, classes = checks.clear_of_boundary(plot, model.predict, plot.lattice())
    pixels = pixels[classes == 0]
    p = model.probabilities(plot.values(pixels))[:, 0]
    shades = darkness(plot.images[0].at(pixels))
    assert np.polyval(np.polyfit(shades, p, 1), shades) == approx(p, abs=0.015)

    def outlined(pixels):
        p = model.probabilities(plot.values(pixels))
        return p[:, 1] if scene is BINARY else p.max(axis=1)

    page.key(f"probability of {'cedar' if scene is BINARY else 'the likeliest class'}")
    labels = page.texts_in(plot.frame)
    levels = sorted({value(label.words) for label in labels})
    assert len(levels) >= 3
    for label in labels:
        assert outlined([label.box.centre]) == approx(value(label.words), abs=0.015)
        assert not label.box.holds(plot.pixels(scene.xy)).any()
    for line in (line for line in plot.lines if line.opacity < 1):
        assert np.ptp(outlined(line.points)) < 0.03
        assert not any(label.box.holds(line.points).any() for label in labels)


def test_the_switch_takes_the_contours_away(render):
    page = render(BINARY.showing(probabilities=False))
    assert "probability" not in page.words
    assert all(line.opacity == 1 for line in page.plot.lines)


def test_the_pointer_and_the_csv_give_the_probabilities(show):
    app, model = show(SEVERAL), Logistic(SEVERAL)
    place = (100, 18)
    name = NAMES[model.predict(place)[0]]
    (shown,) = readout(app, place, f"{name}, probability #")
    assert value(shown) == approx(model.probabilities(place).max(), abs=0.01)
    table = exported(app, "Export points and predictions")
    written = np.array([table[f"p({NAMES[label]})"] for label in model.classes], float).T
    assert written == approx(model.probabilities(SEVERAL.xy), abs=1e-4)


@pytest.mark.parametrize(
    ("example", "method", "kernel", "tolerance"),
    [
        ("moons", "gp_classifier", "rbf(gamma=2)", 0.005),
        ("several-blobs", "gp_classifier", "rbf(gamma=0.5)", 0.005),
        (
            "moons",
            "logistic(lam=0.1)",
            "exponential(gamma=1)",
            0.015,
        ),  # it has a cusp at each point
        ("two-blobs", "logistic", "rbf(gamma=60)", 0.015),
        ("xor", "logistic", "poly(degree=2, c=1)", 0.005),
    ],
)
def test_the_interpolated_field_is_true_at_every_pixel(example, method, kernel, tolerance):
    scene = edits.use_text(EXAMPLES[example].scene(), kernel, method)
    fitted = fit(scene.problem)
    xs, ys = scene.view.pixel_centres(700, 700)
    certainty = probability_field(fitted, fitted.model, xs, ys).certainty
    p = fitted.model.predict_proba(grid_points(xs[::5], ys[::5]))
    chance = 1 / p.shape[1]
    shown = chance + (1 - chance) * certainty[::5, ::5].ravel()
    assert np.abs(shown - p.max(axis=1)).max() < tolerance


def test_the_true_boundary_is_where_the_examples_classes_are_equally_likely(tmp_path):
    scene = edits.set_options(EXAMPLES["overlap"].scene(), truth=True)
    save_scene(scene, tmp_path / "overlap.kviz")
    kv.load(tmp_path / "overlap.kviz").render(tmp_path / "overlap.svg", dpi=96)
    page = Page((tmp_path / "overlap.svg").read_bytes())
    shade = page.key("best possible boundary").fill
    (line,) = (line for line in page.plot.lines if line.stroke == shade)
    many = EXAMPLES["overlap"].scene(20_000).points
    above = many.xy[:, 1] - np.interp(many.xy[:, 0], *page.plot.values(line.points).T)
    assert many.labels[np.abs(above) < 0.15].mean() == approx(0.5, abs=0.04)
    assert many.labels[above > 1].mean() > 0.95

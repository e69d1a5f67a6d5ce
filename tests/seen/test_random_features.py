"""`dual` with random Fourier features. Only the draws of ω and b are taken from kernelviz."""

import numpy as np
import pytest

from kernelviz.maths.fourier import FourierFeatures
from kernelviz.maths.kernels import as_kernel
from tests.seen.options import WithOptions
from tests.seen.page import tint_of, value
from tests.seen.scenes import COLOURS, TWO, WAVE
from tests.seen.test_dual import assert_weights
from tests.seen.truth import SOLVER_SLACK, fitted

RIDGE = TWO.but(method="ridge(lam=0.5)")
SIDES = (COLOURS[0], COLOURS[2])


def with_features(scene, count):
    return WithOptions(scene, {"fourier_features": count})


def design(model, count):
    X = model.inputs(model.points)
    drawn = FourierFeatures.drawn(as_kernel(model.scene.kernel), X.shape[1])
    return np.sqrt(2 / count) * np.cos(X @ drawn.frequencies[:count].T + drawn.phases[:count])


@pytest.mark.parametrize(("count", "lam"), [(4, 0.09), (4, 0), (32, 0.09)])
def test_ridge_is_solved_again_in_the_features(render, count, lam):
    scene = WAVE.but(method=f"ridge_regression(lam={lam})")
    page, model = render(with_features(scene, count), "dual"), fitted(scene)
    Phi = design(model, count)
    w = np.linalg.solve(Phi.T @ Phi + lam * np.eye(count), Phi.T @ model.t)
    assert page.says("Φ # × #") == [10, count]
    assert_weights(page, "w ≈ Φᵀa", w)
    error = np.linalg.norm(Phi @ Phi.T - model.K) / np.linalg.norm(model.K)
    assert page.row("ΦΦᵀ against K") == [100 * error]


def test_other_methods_take_w_from_the_dual(render):
    scene = TWO.but(method="svm(C=2)")
    page, model = render(with_features(scene, 8), "dual"), fitted(scene)
    assert_weights(page, "w = Φᵀa", model.a @ design(model, 8), SOLVER_SLACK)


@pytest.mark.parametrize("scene", [RIDGE, TWO.but(method="svm(C=2)"), TWO])
def test_the_primal_approaches_the_dual(render, scene):
    errors, agreements = [], []
    for count in (8, 2048):
        page = render(with_features(scene, count), "dual")
        errors.append(value(page.beside("f against the dual's")[0].removesuffix(" off")))
        primal, dual = (
            tint_of(image.at(image.cell_centres(30, 30)), SIDES) for image in page.images[2:]
        )
        agreements.append((primal == dual).mean())
    assert errors[1] < 15 < 40 < errors[0]
    assert agreements[0] < 0.95 < agreements[1]


def test_the_dual_map_has_the_models_sign_under_each_point(render):
    page, model = render(with_features(RIDGE, 8), "dual"), fitted(RIDGE)
    dual = page.images[3]
    places = np.array([m.body.centre for m in page.markers if dual.box.holds(m.body.centre)])
    is_second = model.predict(model.points) == model.classes[1]
    assert tint_of(dual.at(places), SIDES).tolist() == is_second.astype(int).tolist()


@pytest.mark.parametrize(("saved", "shown"), [(-5, 1), (100, 64), (10**9, 2048)])
def test_any_saved_count_gives_one_that_is_on_offer(render, saved, shown):
    assert render(with_features(WAVE, saved), "dual").row("Random features M") == [shown]

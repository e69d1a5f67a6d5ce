"""`dual`, `features` and `gram` for every method, against the model's own scores."""

import numpy as np
import pytest

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Notice
from kernelviz.maths.methods import METHODS
from kernelviz.maths.models import Classifier
from kernelviz.panels.dual.analysis import DualityRequest
from kernelviz.panels.features.analysis import EmbeddingRequest
from kernelviz.panels.gram.analysis import GramRequest
from kernelviz.scene import edits
from kernelviz.scene.examples import example

WITH_WEIGHTS = [name for name, kind in METHODS.items() if kind.has_expansion]


def problem_of(method, kernel):
    is_regression = METHODS[method.partition("(")[0]].task == "regression"
    scene = example("noisy sine" if is_regression else "circles").scene(40)
    return edits.use_text(scene, kernel, method).problem


def own_score(problem, fits):
    model = fits.fit(problem).model
    scores = model.scores(problem.X)
    if not isinstance(model, Classifier) or model.pairwise:
        return scores[:, 0]
    return scores[:, 1] if problem.method.is_against_rest else scores[:, 1] - scores[:, 0]


@pytest.mark.parametrize("kernel", ["poly(degree=2, c=0)", "poly(degree=3, c=1)", "rbf(gamma=1)"])
@pytest.mark.parametrize("method", WITH_WEIGHTS)
def test_the_weights_and_the_plane_give_the_models_scores(method, kernel):
    problem, fits = problem_of(method, kernel), FitCache()
    f = own_score(problem, fits)
    close = {"abs": 1e-6 * max(1, np.abs(f).max())}
    dual = DualityRequest(problem, 0).compute(fits)
    bias = dual.score.expansion.bias.plain()[0]
    assert dual.K @ dual.a + bias == pytest.approx(f, **close)
    if dual.fourier:
        errors = {M: trial.score_error for M, trial in dual.fourier.trials.items()}
        assert errors[2048] < min(0.5, errors[8] / 3)
    else:
        assert dual.Phi @ dual.w + bias == pytest.approx(f, **close)
    space = EmbeddingRequest(problem, 0).compute(fits)
    if isinstance(fits.fit(problem).model, Classifier):
        w, b = space.plane
        assert space.lifted @ w + b == pytest.approx(f, **close)
    if space.has_margins:
        on_margin = (space.support > 0) & ~space.at_bound
        assert on_margin.any()
        assert np.abs(f[on_margin]) == pytest.approx(1, abs=0.03)


def test_a_weighted_average_has_a_gram_matrix_but_no_w():
    problem = problem_of("nadaraya_watson", "rbf(gamma=1)")
    for request in (DualityRequest(problem, 0), EmbeddingRequest(problem, 0)):
        answer = request.final()
        assert isinstance(answer, Notice) and "has no w" in answer.text
    (matrix,) = GramRequest(problem, False, True).final().matrices
    assert matrix.values == pytest.approx(np.exp(-((problem.X - problem.X.T) ** 2)))


def test_a_perceptron_with_no_terms_has_no_plane():
    problem = problem_of("perceptron(step=0)", "rbf(gamma=1)")
    assert EmbeddingRequest(problem, 0).final().plane is None
    assert not DualityRequest(problem, 0).final().fourier.trials[8].w.any()

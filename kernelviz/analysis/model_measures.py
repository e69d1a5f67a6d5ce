"""A lesson's measures of what a model can do: slack, probabilities, components and planes.

Each gives None where the model cannot.
"""

from collections.abc import Callable

import numpy as np

from kernelviz.analysis.curve import has_only_a_prior, prior_fit
from kernelviz.analysis.cuts import threshold_mistakes
from kernelviz.analysis.faithfulness import faithfulness
from kernelviz.analysis.fitting import Fit, FitCache
from kernelviz.analysis.uncertainty import places_along
from kernelviz.analysis.validation import validation_data
from kernelviz.maths.anatomy import Machine, PointKind
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import (
    Bayesian,
    HasLikelihood,
    MaximumMargin,
    Probabilistic,
    Projection,
)
from kernelviz.maths.kernels import Linear
from kernelviz.maths.models import Classifier, expanded
from kernelviz.maths.validation import Validator
from kernelviz.scene.examples import true_probabilities
from kernelviz.scene.scene import Scene

OfFit = Callable[[Scene, Fit], float | None]
PERCENT = 100
BAND_PLACES = 200


def _of_machine(of: Callable[[Machine], float]) -> OfFit:
    """For a model that is one support vector machine."""

    def measure(scene: Scene, fitted: Fit) -> float | None:
        model = fitted.model
        machines = model.machines if isinstance(model, MaximumMargin) else []
        return of(machines[0]) if len(machines) == 1 else None

    return measure


def _statistic(name: str) -> OfFit:
    return lambda scene, fitted: fitted.statistics().get(name)


def _least_signed_score(machine: Machine) -> float:
    return float((machine.signs * machine.f).min())


def _count_at_bound(machine: Machine) -> float:
    return float(np.sum(machine.kinds == PointKind.AT_BOUND))


def _one_score(fitted: Fit, P: Floats) -> Floats | None:
    """Of the second of two classes, the first component, or a regression in the kernel's units."""
    model = fitted.model
    if isinstance(model, Classifier) and len(model.classes) != 2:
        return None
    return model.scores(P)[:, 0 if isinstance(model, Projection) else -1]


def _probe_score(scene: Scene, fitted: Fit) -> float | None:
    scores = _one_score(fitted, scene.problem.scaled_at(np.array([scene.probe])))
    return None if scores is None else float(scores[0])


def _weight(column: int) -> OfFit:
    """With the linear kernel, a step of 1 along a column adds its weight to the score."""

    def measure(scene: Scene, fitted: Fit) -> float | None:
        problem = fitted.problem
        count = len(problem.inputs)
        if not (isinstance(problem.kernel, Linear) and problem.method.has_expansion):
            return None
        places = np.vstack([np.zeros(count), np.eye(1, count, column)])
        scores = _one_score(fitted, places) if column < count else None
        return None if scores is None else float(scores[1] - scores[0])

    return measure


def _support_of(label: int) -> OfFit:
    def measure(scene: Scene, fitted: Fit) -> float | None:
        problem = fitted.problem
        if not (fitted.classifies and problem.method.has_support_vectors):
            return None
        support = problem.training[expanded(fitted.model).support]
        return float(np.sum(problem.records.labels[support] == label))

    return measure


def _second_of_two(fitted: Fit, P: Floats) -> Floats | None:
    model = fitted.model
    if not isinstance(model, Probabilistic) or len(model.classes) != 2:
        return None
    return model.predict_proba(P)[:, 1]


def _probe_probability(scene: Scene, fitted: Fit) -> float | None:
    p = _second_of_two(fitted, scene.problem.scaled_at(np.array([scene.probe])))
    return None if p is None else float(p[0])


def _probe_similarity(scene: Scene, fitted: Fit) -> float:
    problem = scene.problem
    return float(problem.kernel.gram(problem.scaled_at(np.array([scene.probe])), problem.X).max())


def _probability_error(scene: Scene, fitted: Fit) -> float | None:
    p = _second_of_two(fitted, scene.problem.X)
    truth = true_probabilities(scene)
    if p is None or truth is None:
        return None
    return float(np.abs(p - truth[scene.problem.training]).mean())


def _validation_error(scene: Scene, fitted: Fit) -> float | None:
    if not fitted.classifies or not scene.method.has_kernel:
        return None
    return PERCENT * Validator(scene.kernel, *validation_data(scene.problem)).error(scene.method)


def _outside_band(scene: Scene, fitted: Fit) -> float | None:
    model, problem = fitted.model, fitted.problem
    tested = problem.records.held_out
    if not isinstance(model, Bayesian) or not tested.any():
        return None
    reach = model.bands(problem.scaled(problem.rows))[-1] * problem.target_scale.spread
    is_outside = np.abs(fitted.predictions - problem.targets) > reach
    return float(is_outside[tested].sum())


def widest_band(scene: Scene, fits: FitCache) -> float | None:
    """Half the inner band's height, where that is greatest in the view. It needs no points."""
    problem = scene.problem
    model = (prior_fit(problem) if has_only_a_prior(problem) else fits.fit(problem)).model
    if not isinstance(model, Bayesian):
        return None
    x = np.linspace(scene.view.left, scene.view.right, BAND_PLACES)
    return float(model.bands(places_along(problem, x))[0].max() * problem.target_scale.spread)


def _likelihood_term(name: str) -> OfFit:
    def measure(scene: Scene, fitted: Fit) -> float | None:
        return getattr(fitted.model, name) if isinstance(fitted.model, HasLikelihood) else None

    return measure


def _variance_share(count: int | None) -> OfFit:
    """Of the first `count` components, or of all that are kept."""

    def measure(scene: Scene, fitted: Fit) -> float | None:
        model = fitted.model
        if not isinstance(model, Projection) or not model.total_variance:
            return None
        return PERCENT * float(model.eigenvalues[:count].sum()) / model.total_variance

    return measure


def _component_errors(scene: Scene, fitted: Fit) -> float | None:
    """The fewest points on the wrong side of any threshold on the first component."""
    classes, members = np.unique_inverse(fitted.problem.records.labels)
    if not isinstance(fitted.model, Projection) or len(classes) != 2:
        return None
    _, mistakes = threshold_mistakes(fitted.predictions[:, 0], members == 1)
    return float(mistakes.min())


def _faithfulness(scene: Scene, fitted: Fit) -> float:
    if scene.frame.is_whole:
        return PERCENT
    return PERCENT * faithfulness(fitted, scene.options.component).share


def _variance_in_plane(scene: Scene, fitted: Fit) -> float | None:
    X = scene.problem.X
    if scene.frame.is_whole or not (total := X.var(axis=0).sum()):
        return None
    return float(PERCENT * scene.frame.subspace.shadows(X).var(axis=0).sum() / total)


MODEL_MEASURES: dict[str, tuple[str, OfFit]] = {
    "weight_norm": ("Length of w", _statistic("weight_norm")),
    "w1": ("First component of w", _weight(0)),
    "w2": ("Second component of w", _weight(1)),
    "support_a": ("Support vectors of the first class", _support_of(0)),
    "support_b": ("Support vectors of the second class", _support_of(1)),
    "objective": ("What a machine minimises", _statistic("primal_objective")),
    "largest_slack": ("Largest slack", _of_machine(lambda machine: float(machine.slack.max()))),
    "least_signed_score": ("Least t·f(x) of a point", _of_machine(_least_signed_score)),
    "at_bound": ("Points whose α is C", _of_machine(_count_at_bound)),
    "mistakes": ("Mistakes so far", _statistic("mistakes")),
    "probe_score": ("Score at the probe", _probe_score),
    "probe_probability": ("Probability of the second class at the probe", _probe_probability),
    "probe_similarity": ("Largest kernel value at the probe", _probe_similarity),
    "probability_error": ("Mean distance from the true probabilities", _probability_error),
    "validation_error": ("Cross-validated error, in percent", _validation_error),
    "outside_band": ("Held-out points outside the outer band", _outside_band),
    "data_fit": ("Data fit term of the likelihood", _likelihood_term("data_fit")),
    "simplicity": ("Simplicity term of the likelihood", _likelihood_term("simplicity")),
    "first_variance": ("Variance along the first component, in percent", _variance_share(1)),
    "kept_variance": ("Variance along all kept components, in percent", _variance_share(None)),
    "component_errors": ("Fewest errors of a cut across the first component", _component_errors),
    "faithfulness": ("Faithfulness of the plane, in percent", _faithfulness),
    "plane_variance": ("Variance within the plane, in percent", _variance_in_plane),
}

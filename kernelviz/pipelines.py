"""A scene's model as an unfitted scikit-learn pipeline."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from kernelviz.analysis.request import sample
from kernelviz.errors import InputError
from kernelviz.estimator import ESTIMATORS, KernelNearestCentroid
from kernelviz.files.scene_file import has_text_form
from kernelviz.maths.arrays import Floats
from kernelviz.maths.methods import Method, counterpart
from kernelviz.maths.models import Classifier
from kernelviz.maths.numerics.quiet import QUIET
from kernelviz.scene.scaling import UNSCALED, Scale, Scaling
from kernelviz.scene.scene import Problem, Scene

TRIAL_ROWS = 600  # on which scikit-learn's class must agree with ours; it takes a fraction of 1 s
# Two answers are the same within these shares of a usual margin, or of the targets' spread.
SOLVER_TOLERANCE = 0.01  # LIBSVM stops when its conditions hold to 0.001
ROUNDING = 1e-6
SAME_SCALE = 1e-12  # of a spread


def to_sklearn(scene: Scene) -> Pipeline:
    """Fitted to the scene's training rows, in the file's units, it predicts what the scene does."""
    problem = scene.problem
    if not problem.method.has_kernel:
        raise InputError(
            f"The scene shows your own {problem.method}, so there is no other pipeline to make."
        )
    model = _agreeing_counterpart(problem)
    if model is None:
        model = _ours(problem)
    if problem.is_regression:
        model = _with_scaled_target(model, problem)
    scaler = _scaler(problem.scaling, problem.inputs, problem.rows[problem.training])
    steps = [("scale", scaler), ("model", model)]
    return Pipeline([(name, step) for name, step in steps if step is not None])


def _ours(problem: Problem) -> Any:
    kernel = str(problem.kernel) if has_text_form(problem.kernel) else problem.kernel
    if str(problem.method) == KernelNearestCentroid.method:
        return KernelNearestCentroid(kernel)
    return _kind_for(problem.method)(kernel, str(problem.method))


def _kind_for(method: Method) -> Any:
    for kind in ESTIMATORS:
        if kind.suits(method):
            return kind
    raise InputError(f"{method.name} is of no kind that scikit-learn knows.")


def _agreeing_counterpart(problem: Problem) -> Any:
    """scikit-learn's own class, if it has one that gives our answers on a sample of the rows.

    It may not: it works with the plain Gram matrix, which loses the digits that matter for some
    kernels and scales, and it refuses some kernels that are no inner products.
    """
    theirs = counterpart(problem.method, problem.kernel, len(problem.inputs))
    if theirs is None:
        return None
    rows = sample(problem, TRIAL_ROWS)
    X = problem.X[rows]
    y = problem.y[rows]
    P = np.vstack([X, (X + X[::-1]) / 2, 2 * X - X.mean(axis=0)])  # also between and beyond them
    tolerance = SOLVER_TOLERANCE if problem.method.has_support_vectors else ROUNDING
    try:
        ours = problem.method.fit(problem.kernel, X, y)
        expected = ours.predict(P)
        with QUIET, warnings.catch_warnings(record=True) as complaints:
            warnings.simplefilter("always", UserWarning)  # such as that K is singular
            found = _with_iterations_limited(clone(theirs)).fit(X, y).predict(P)
    except (ValueError, np.linalg.LinAlgError):
        return None
    if isinstance(ours, Classifier):
        margin = ours.decide(P).margin
        agrees = (found == expected) | (margin < tolerance * min(1.0, float(np.median(margin))))
    else:
        agrees = np.abs(found - expected) <= tolerance * (y.std() or 1)
    return theirs if agrees.all() and not complaints else None


def _with_iterations_limited(estimator: Any) -> Any:
    """On a problem that is out of its reach, LIBSVM would otherwise never stop."""
    has_limit = "max_iter" in estimator.get_params(deep=False)
    return estimator.set_params(max_iter=TRIAL_ROWS**2) if has_limit else estimator


def _with_scaled_target(model: Any, problem: Problem) -> Any:
    targets = problem.targets[problem.training, None]
    scaler = _scaler(problem.scaling, [problem.roles.target], targets)
    if scaler is None:
        return model
    if isinstance(scaler, StandardScaler) and hasattr(model, "normalize_y"):
        return model.set_params(normalize_y=True)  # which keeps predict(return_std=True) working
    return TransformedTargetRegressor(model, transformer=scaler)


def _scaler(scaling: Scaling, names: Sequence[str], rows: Floats) -> Any:
    """None if these columns are unscaled.

    A scene keeps its scale when points are edited, so it need not be that of the rows any more.
    """
    scales = [scaling.of(name) for name in names]
    if all(scale == UNSCALED for scale in scales):
        return None
    fitted = StandardScaler().fit(rows)
    if all(map(_is_same, scales, map(Scale, fitted.mean_, fitted.scale_))):
        return StandardScaler()
    fixed = {
        "centres": [scale.centre for scale in scales],
        "spreads": [scale.spread for scale in scales],
    }
    return FunctionTransformer(
        scaled, unscaled, validate=True, check_inverse=False, kw_args=fixed, inv_kw_args=fixed
    )


def _is_same(a: Scale, b: Scale) -> bool:
    gap = max(abs(a.centre - b.centre), abs(a.spread - b.spread))
    return gap <= SAME_SCALE * (a.spread + abs(a.centre) / 100)  # a far mean rounds more


def scaled(X: Floats, centres: list[float], spreads: list[float]) -> Floats:
    return (X - centres) / spreads


def unscaled(X: Floats, centres: list[float], spreads: list[float]) -> Floats:
    return X * spreads + centres

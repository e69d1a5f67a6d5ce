"""Cross-validation of a scene's model, on the same points and folds wherever it is shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Lane, Request, sample
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import linger
from kernelviz.maths.validation import Validator, balanced_error, plain_error
from kernelviz.scene.scene import Problem, Scene

MAX_POINTS = 2000
SETTLING_SECONDS = 0.2  # no cross-validation is worth starting in the middle of a drag


def validation_data(problem: Problem) -> tuple[Floats, Floats | Ints]:
    """The training points or a sample of them, with their classes numbered afresh."""
    rows = sample(problem, MAX_POINTS)
    if problem.is_regression:
        if len(rows) < 3:
            raise InputError("Cross-validation needs at least three points.")
        return problem.X[rows], problem.y[rows]
    labels, counts = np.unique(problem.y[rows], return_counts=True)
    rows = rows[np.isin(problem.y[rows], labels[counts > 1])]  # a lone point cannot be tested
    if (counts > 1).sum() < 2:
        raise InputError("Cross-validation needs two classes of two points or more.")
    return problem.X[rows], np.unique_inverse(problem.y[rows]).inverse_indices


class Validation(NamedTuple):
    """An error is a share of the points, or an RMSE in the target's units."""

    error: float
    baseline: float  # the error of always predicting the commonest class, or the mean
    balanced_error: float | None  # the mean of the classes' errors
    points: int  # how many were used


@dataclass(frozen=True)
class ValidationRequest(Request[Validation | str | None]):
    """Gives None at first, and then the figures or the reason why there are none.

    That reason is no Notice, since the rest of the model's figures stand without these.
    """

    lane = Lane.VALIDATION

    problem: Problem

    @classmethod
    def if_it_applies(cls, scene: Scene) -> "ValidationRequest | None":
        applies = scene.is_from_table and scene.method.task != "unsupervised"
        applies = applies and scene.method.has_kernel  # a user's own model is never refitted
        return cls(scene.problem) if applies else None

    def stages(self, fits: FitCache) -> Iterator[Validation | str | None]:
        yield None  # from here on, a newer request ends this one at once
        linger(SETTLING_SECONDS)
        try:
            yield self._validation()
        except InputError as reason:
            yield str(reason)

    def _validation(self) -> Validation:
        problem = self.problem
        X, y = validation_data(problem)
        predicted = Validator(problem.kernel, X, y).predictions(problem.method)
        error = plain_error(problem.method, predicted, y)
        if problem.is_regression:
            unit = problem.target_scale.spread
            return Validation(unit * error, unit * float(y.std()), None, len(y))
        baseline = 1 - np.bincount(y.astype(int)).max() / len(y)
        return Validation(error, float(baseline), balanced_error(predicted, y), len(y))

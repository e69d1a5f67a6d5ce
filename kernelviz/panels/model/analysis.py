"""A fit's figures, and the setting of greatest likelihood."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import Fit, FitCache
from kernelviz.analysis.request import Lane, Request
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.capabilities import Bayesian
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.numerics.precision import OutOfReach
from kernelviz.scene.knobs import knobs
from kernelviz.scene.scene import Problem, Setting

# The climb may go this far below and above a slider's ends.
BELOW_USUAL = 100
ABOVE_USUAL = 1000
NO_LIKELIHOOD = 1e6  # the cost of a setting that has none: large, but finite for the optimiser


class Summary(NamedTuple):
    fit: Fit
    statistics: dict[str, float]
    confusion: Ints | None  # held-out points by true class (rows) and predicted class


@dataclass(frozen=True)
class SummaryRequest(Request[Summary]):
    problem: Problem

    def compute(self, fits: FitCache) -> Summary:
        fitted = fits.fit(self.problem)
        points = self.problem.points
        confusion = None
        if fitted.classifies and points.held_out.any():
            count = int(points.labels.max()) + 1
            confusion = np.zeros((count, count + 1), int)  # the last column is for ties
            predicted = fitted.predictions[points.held_out].astype(int)
            np.add.at(confusion, (points.labels[points.held_out], predicted), 1)
        return Summary(fitted, fitted.statistics(), confusion)


@dataclass(frozen=True)
class LikelihoodRequest(Request[Setting]):
    """Climbs the log marginal likelihood from the current setting to a local maximum."""

    lane = Lane.LIKELIHOOD

    problem: Problem

    def compute(self, fits: FitCache) -> Setting:
        from scipy.optimize import minimize

        start = Setting(self.problem.kernel, self.problem.method)
        X = self.problem.X
        y = self.problem.y
        free = [k for k in knobs(start, X.shape[1]) if k.spec.logarithmic and not k.spec.choices]
        bounds = np.log(
            [(k.spec.usual[0] / BELOW_USUAL, k.spec.usual[1] * ABOVE_USUAL) for k in free]
        )

        def setting_at(logs: Floats, digits: int = 17) -> Setting:
            setting = start
            for knob, value in zip(free, np.exp(logs), strict=True):
                setting = knob.turned(setting, float(f"{value:.{digits}g}"))
            return setting

        def cost(logs: Floats) -> float:
            checkpoint()
            setting = setting_at(logs)
            try:
                model = setting.method.fit(setting.kernel, X, y)
            except OutOfReach:
                return NO_LIKELIHOOD
            assert isinstance(model, Bayesian)
            per_point = model.log_marginal_likelihood / len(X)
            return float(np.nan_to_num(-per_point, nan=NO_LIKELIHOOD))

        logs = np.clip(np.log([k.value(start) + 1e-300 for k in free]), *bounds.T)
        options = {"maxiter": 60, "eps": 1e-5, "ftol": 1e-7}
        found = minimize(cost, logs, method="L-BFGS-B", bounds=bounds, options=options)
        if found.fun >= NO_LIKELIHOOD:
            raise InputError("K + σ²I is not positive definite, so there is no likelihood.")
        return setting_at(found.x, digits=5)

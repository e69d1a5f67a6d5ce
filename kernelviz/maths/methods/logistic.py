"""Kernel logistic regression: the f with the least Σ log(1 + e^(−t·f)) + (λ/2)‖f‖².

There is no intercept. Each class is set against the rest, and p = σ(f) is scaled to sum to 1.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import AgainstRestOdds
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method, encode
from kernelviz.maths.methods.one_against_rest import for_each_class, targets_to_solve
from kernelviz.maths.models import KernelClassifier, Statistic
from kernelviz.maths.numerics.decision import Verdict
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.logistic import solve_logistic
from kernelviz.maths.numerics.logistic_loss import log_sigmoid
from kernelviz.maths.parameters import Parameter, parameter

LAMBDA = Parameter(
    "λ", "A larger λ smooths the fit and draws the probabilities together.", (1e-4, 100)
)
CLOSE = 1e-7  # probabilities nearer than this may be put in the wrong order by rounding


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class LogOddsModel(KernelClassifier, AgainstRestOdds):
    def log_odds(self, P: ArrayLike) -> Floats:
        return self.scores(P)

    def predict_proba(self, P: ArrayLike) -> Floats:
        points = self.as_inputs(P)
        log_p = log_sigmoid(self.log_odds(points))
        p = np.exp(log_p - log_p.max(axis=1, keepdims=True))
        p /= p.sum(axis=1, keepdims=True)
        self.require_defined(p[:, 0])
        runner_up, top = np.sort(p, axis=1)[:, -2:].T
        if (is_close := top - runner_up < CLOSE).any():
            p[is_close] = _with_winner_on_top(p[is_close], self.decide(points[is_close]))
        return np.asarray(p)


def _with_winner_on_top(p: Floats, verdict: Verdict) -> Floats:
    """Far away a lead is too small for a probability to hold, so it is given the last digit."""
    rows = np.flatnonzero(verdict.margin > 0)
    winners, leaders = verdict.winner[rows], p[rows].argmax(axis=1)
    top = p[rows, leaders]
    p[rows, leaders] = p[rows, winners]
    p[rows, winners] = np.nextafter(top, 1)
    return p


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class LogisticModel(LogOddsModel):
    objective: float

    def statistics(self) -> list[Statistic]:
        return [Statistic("objective", "Loss + (λ/2)‖f‖²", self.objective)]


@dataclass(frozen=True)
class Logistic(Method):
    name = "logistic"
    title = "Logistic regression"
    task = "classification"
    formula = r"p(x) = 1 / (1 + e^{-f(x)}),\quad f(x) = \sum_n a_n\, k(x, x_n)"
    has_probabilities = True
    is_against_rest = True

    lam: float = parameter(1, LAMBDA)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> LogisticModel:
        classes, members = encode(y)
        solution = solve_logistic(kernel, X, targets_to_solve(members), self.lam)
        return LogisticModel(
            expansion=for_each_class(Expansion.of(kernel, X, solution.weights)),
            rewritten=for_each_class(solution.scores),
            classes=classes,
            objective=solution.objective,
        )

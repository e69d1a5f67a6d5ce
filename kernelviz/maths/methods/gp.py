"""Gaussian process regression: f ~ GP(0, k), observed with noise of standard deviation σ."""

from dataclasses import dataclass
from math import log, pi
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Bayesian
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method
from kernelviz.maths.models import KernelRegressor, Statistic
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.leave_one_out import Estimates, LeaveOneOut
from kernelviz.maths.numerics.posterior import Posterior
from kernelviz.maths.numerics.ridge import require_precise_std, solve_ridge
from kernelviz.maths.parameters import Parameter, parameter

NOISE = Parameter(
    "σ", "More noise lets the curve pass further from the points.", (0.001, 3), (0, 1e6)
)
Z_95 = 1.959964  # standard deviations either side of the mean that hold 95% of a Gaussian


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Process(Bayesian):
    noise: float

    def bands(self, P: Floats) -> list[Floats]:
        std = self.std(P)
        return [Z_95 * std, Z_95 * np.hypot(std, self.noise)]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class PriorProcess(Process):
    """With no points the mean is 0, and the covariance is the kernel itself."""

    def scores(self, P: ArrayLike) -> Floats:
        return np.zeros((len(self.as_inputs(P)), 1))

    def std(self, P: ArrayLike) -> Floats:
        return np.sqrt(np.maximum(self.kernel.diag(self.as_inputs(P)), 0))

    def covariance(self, P: Floats) -> Floats:
        return self.kernel.gram(P)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ProcessModel(KernelRegressor, Process):
    posterior: Posterior

    def std(self, P: ArrayLike) -> Floats:
        """√(k(x, x) − kᵀ(K + σ²I)⁻¹k)."""
        return np.sqrt(np.maximum(self.posterior.variance(self.as_inputs(P)), 0))

    def covariance(self, P: Floats) -> Floats:
        return self.posterior.covariance(P)

    def statistics(self) -> list[Statistic]:
        value = self.log_marginal_likelihood
        if np.isnan(value):  # K + σ²I is not positive definite
            return []
        return [Statistic("log_marginal_likelihood", "Log marginal likelihood", value)]


@dataclass(frozen=True)
class GaussianProcess(Method):
    name = "gp"
    title = "Gaussian process"
    task = "regression"
    formula = r"f(x) = \sum_n a_n\, k(x, x_n),\quad a = (K + \sigma^2 I)^{-1} t"
    limit = 10_000  # a fitted one keeps its factor
    has_closed_form = True
    is_bayesian = True
    has_likelihood = True
    curve_name = "mean"
    band_names = ("95% band of the function", "95% band of a new observation")

    noise: float = parameter(0.1, NOISE)

    @property
    def ridge_penalty(self) -> float:
        return self.noise**2

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> ProcessModel:
        """log p(t) = −½ tᵀ(K + σ²I)⁻¹t − ½ log|K + σ²I| − (N/2) log 2π."""
        solution = solve_ridge(kernel, X, y[:, None], self.ridge_penalty)
        require_precise_std(solution, kernel, X, y)
        data_fit = -float(solution.misfit[0]) / 2
        simplicity = -float(solution.log_determinant) / 2
        return ProcessModel(
            expansion=Expansion.of(kernel, X, solution.weights),
            rewritten=solution.scores,
            noise=self.noise,
            posterior=solution.posterior,
            log_marginal_likelihood=data_fit + simplicity - len(X) * log(2 * pi) / 2,
            data_fit=data_fit,
            simplicity=simplicity,
        )

    def prior(self, kernel: Kernel, columns: int) -> PriorProcess:
        none = np.empty((0, columns))
        return PriorProcess(kernel=kernel, points=none, noise=self.noise, log_marginal_likelihood=0)

    def leave_one_out(self, work: LeaveOneOut, y: NDArray[Any]) -> Estimates:
        return work.ridge(y[:, None], self.ridge_penalty)

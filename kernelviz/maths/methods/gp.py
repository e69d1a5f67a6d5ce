"""Gaussian process regression: f ~ GP(0, k), observed with noise of standard deviation σ."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method
from kernelviz.maths.models import Regressor
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.leave_one_out import Estimates, LeaveOneOut
from kernelviz.maths.numerics.ridge import Posterior, require_precise_std, solve_ridge
from kernelviz.maths.parameters import Parameter, parameter

NOISE = Parameter(
    "σ", "More noise lets the curve pass further from the points.", (0.001, 3), (0, 1e6)
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ProcessModel(Regressor):
    posterior: Posterior
    log_marginal_likelihood: float  # NaN where K + σ²I is not positive definite

    def std(self, P: ArrayLike) -> Floats:
        """√(k(x, x) − kᵀ(K + σ²I)⁻¹k): the uncertainty of f itself, without the noise."""
        return np.sqrt(np.maximum(self.posterior.variance(self._checked(P)), 0))

    def covariance(self, P: Floats) -> Floats:
        return self.posterior.covariance(P)


@dataclass(frozen=True)
class GaussianProcess(Method):
    name = "gp"
    title = "Gaussian process"
    task = "regression"
    formula = r"m(x) = \sum_n a_n\, k(x, x_n),\quad a = (K + \sigma^2 I)^{-1} t"
    limit = 10_000  # a fitted one keeps its factor
    has_closed_form = True

    noise: float = parameter(0.1, NOISE)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> ProcessModel:
        solution = solve_ridge(kernel, X, y[:, None], self.noise**2)
        require_precise_std(solution, kernel, X, y)
        evidence = -(solution.misfit[0] + solution.log_determinant + len(X) * np.log(2 * np.pi)) / 2
        return ProcessModel(
            expansion=Expansion.of(kernel, X, solution.weights),
            rewritten=solution.scores,
            posterior=solution.posterior,
            log_marginal_likelihood=float(evidence),
        )

    def leave_one_out(self, work: LeaveOneOut, y: NDArray[Any]) -> Estimates:
        return work.ridge(y[:, None], self.noise**2)


def samples(covariance: Floats, count: int) -> Floats:
    """(count, n) draws from N(0, covariance).

    The same white noise goes through the symmetric square root each time. Unlike a Cholesky factor
    or eigenvectors, that root is continuous in the covariance, so the draws deform smoothly.
    """
    eigenvalues, U = np.linalg.eigh((covariance + covariance.T) / 2)
    noise = np.random.default_rng(7).standard_normal((count, len(U)))
    return np.asarray((noise @ U) * np.sqrt(np.maximum(eigenvalues, 0)) @ U.T)

"""Gaussian process regression: f ~ GP(0, k), observed with noise of standard deviation σ."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.expansion import Expansion
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.linear_system import System, regularised
from kernelviz.maths.methods.base import Method
from kernelviz.maths.models import Regressor
from kernelviz.maths.parameters import Parameter, parameter

NOISE = Parameter(
    "σ", "More noise lets the curve pass further from the points.", (0.001, 3), (0, 1e6)
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ProcessModel(Regressor):
    system: System
    log_marginal_likelihood: float  # NaN where K + σ²I is not positive definite

    def std(self, P: ArrayLike) -> Floats:
        """√(k(x, x) − kᵀ(K + σ²I)⁻¹k): the uncertainty of f itself, without the noise."""
        points = self._checked(P)
        variance = self.kernel.diag(points)
        for rows in chunks(len(points), len(self.points), numbers=2**20):
            k = self.kernel.gram(self.points, points[rows])
            variance[rows] -= (k * self.system.solve(k)).sum(axis=0)
        return np.sqrt(np.maximum(variance, 0))

    def covariance(self, P: Floats) -> Floats:
        k = self.kernel.gram(self.points, P)
        return np.asarray(self.kernel.gram(P) - k.T @ self.system.solve(k))


@dataclass(frozen=True)
class GaussianProcess(Method):
    name = "gp"
    title = "Gaussian process"
    task = "regression"
    formula = r"m(x) = \sum_n a_n\, k(x, x_n),\quad a = (K + \sigma^2 I)^{-1} t"
    limit = 10_000  # a fitted one keeps its factor

    noise: float = parameter(0.1, NOISE)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> ProcessModel:
        system = regularised(kernel, X, self.noise**2)
        a = system.solve(y)
        evidence = -(y @ a + system.log_determinant + len(X) * np.log(2 * np.pi)) / 2
        return ProcessModel(
            expansion=Expansion.of(kernel, X, a),
            system=system,
            log_marginal_likelihood=float(evidence),
        )


def samples(covariance: Floats, count: int) -> Floats:
    """(count, n) draws from N(0, covariance).

    The same white noise goes through the symmetric square root each time. Unlike a Cholesky factor
    or eigenvectors, that root is continuous in the covariance, so the draws deform smoothly.
    """
    eigenvalues, U = np.linalg.eigh((covariance + covariance.T) / 2)
    noise = np.random.default_rng(7).standard_normal((count, len(U)))
    return np.asarray((noise @ U) * np.sqrt(np.maximum(eigenvalues, 0)) @ U.T)

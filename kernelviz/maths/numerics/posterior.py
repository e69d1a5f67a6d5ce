"""The uncertainty that is left after a ridge fit, read as a Gaussian process."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.cholesky import Cholesky
from kernelviz.maths.numerics.linear_system import System
from kernelviz.maths.numerics.ridge_primal import PrimalRidge


class Posterior(Protocol):
    """The uncertainty of f, if the targets are f plus noise of variance λ."""

    def variance(self, P: Floats) -> Floats: ...

    def covariance(self, P: Floats) -> Floats: ...

    def variance_error(self, P: Floats) -> Floats:
        """About how much rounding changes `variance`."""


@dataclass(frozen=True, eq=False)
class DualPosterior:
    """k(x, x) − kᵀ(K + λI)⁻¹k."""

    kernel: Kernel
    X: Floats
    system: System

    def variance(self, P: Floats) -> Floats:
        variance = self.kernel.diag(P)
        for rows in chunks(len(P), len(self.X), numbers=2**20):
            k = self.kernel.gram(self.X, P[rows])
            variance[rows] -= np.einsum("np,np->p", *self._halves(k))
        return variance

    def covariance(self, P: Floats) -> Floats:
        left, right = self._halves(self.kernel.gram(self.X, P))
        return np.asarray(self.kernel.gram(P) - left.T @ right)

    def _halves(self, k: Floats) -> tuple[Floats, Floats]:
        """A and B for which AᵀB = kᵀ(K + λI)⁻¹k. A Cholesky factor gives them in half a solve."""
        if isinstance(self.system, Cholesky):
            half = self.system.forward(k)
            return half, half
        return k, self.system.solve(k)

    def variance_error(self, P: Floats) -> Floats:
        influence = self.system.solve(self.kernel.gram(self.X, P))
        size = np.abs(self.kernel.diag(P)) + np.abs(self.kernel.diag(self.X)) @ influence**2
        return np.asarray(self.system.accuracy * size)


@dataclass(frozen=True, eq=False)
class PrimalPosterior:
    """λ φᵀ(ΦᵀΦ + λI)⁻¹φ, a sum of squares in which nothing cancels."""

    kernel: Kernel
    primal: PrimalRidge
    twin: PrimalRidge

    def variance(self, P: Floats) -> Floats:
        return np.asarray((self.primal.uncertainty(self.kernel.design(P)) ** 2).sum(axis=1))

    def covariance(self, P: Floats) -> Floats:
        rows = self.primal.uncertainty(self.kernel.design(P))
        return rows @ rows.T

    def variance_error(self, P: Floats) -> Floats:
        return np.abs(replace(self, primal=self.twin).variance(P) - self.variance(P))

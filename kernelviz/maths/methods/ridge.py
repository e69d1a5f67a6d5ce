"""Ridge in dual form: a = (K + λI)⁻¹t and y(x) = Σ aₙ k(x, xₙ), with no intercept."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.expansion import Expansion
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.linear_system import regularised
from kernelviz.maths.methods.base import Method, encode
from kernelviz.maths.models import Classifier, Regressor
from kernelviz.maths.parameters import Parameter, parameter

LAMBDA = Parameter(
    "λ", "A larger λ smooths the fit; a small one chases every point.", (1e-6, 100), (0, 1e12)
)
FORMULA = r"y(x) = \sum_n a_n\, k(x, x_n),\quad a = (K + \lambda I)^{-1} t"


def one_against_rest(members: Ints, classes: int) -> Floats:
    """Targets (N, classes): +1 for a point's own class and −1 for the others."""
    return np.where(members[:, None] == np.arange(classes), 1.0, -1.0)


@dataclass(frozen=True)
class Ridge(Method):
    name = "ridge"
    title = "Ridge classifier"
    task = "classification"
    formula = FORMULA

    lam: float = parameter(1, LAMBDA)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> Classifier:
        classes, members = encode(y)
        T = one_against_rest(members, len(classes))
        scores = Expansion.of(kernel, X, regularised(kernel, X, self.lam).solve(T))
        return Classifier(expansion=scores, cancelled=self._merged(scores, T), classes=classes)

    def _merged(self, scores: Expansion, T: Floats) -> Expansion | None:
        """A place that is in two classes has weights that cancel to less than their rounding.
        Their sum is taken instead from its own rows of (K + λI)a = t."""
        kernel, X = scores.kernel, scores.centres
        if np.diff(np.sort(X[:, 0])).all():
            return None
        places, group, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
        a, size, t = sums = np.zeros((3, len(places), scores.count))
        for total, values in zip(sums, (scores.weights, np.abs(scores.weights), T), strict=True):
            np.add.at(total, group.ravel(), values)
        lost = (np.abs(a) < 1e-9 * size) & (t == 0)
        a[lost] = 0
        for place in np.flatnonzero(lost.any(axis=1)):
            k, n = kernel.gram(places[place, None], places)[0], counts[place]
            a[place, lost[place]] = -n * (k @ a[:, lost[place]]) / (n * k[place] + self.lam or 1)
        return Expansion.of(kernel, places, a)


@dataclass(frozen=True)
class RidgeRegression(Method):
    name = "ridge_regression"
    title = "Ridge regression"
    task = "regression"
    formula = FORMULA

    lam: float = parameter(0.1, LAMBDA)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> Regressor:
        a = regularised(kernel, X, self.lam).solve(y)
        return Regressor(expansion=Expansion.of(kernel, X, a))


def primal_cost(Phi: Floats, w: Floats, t: Floats, lam: float) -> float:
    """J(w) = ½ Σ (wᵀφ(xₙ) − tₙ)² + (λ/2) wᵀw."""
    return float(((Phi @ w - t) ** 2).sum() / 2 + lam / 2 * w @ w)


def dual_cost(Ka: Floats, a: Floats, t: Floats, lam: float) -> float:
    """J(a) = ½ aᵀKKa − aᵀKt + ½ tᵀt + (λ/2) aᵀKa, from the vector Ka."""
    return float(Ka @ Ka / 2 - Ka @ t + t @ t / 2 + lam / 2 * a @ Ka)


def primal_solution(Phi: Floats, t: Floats, lam: float) -> Floats:
    """w = (ΦᵀΦ + λI)⁻¹Φᵀt, as a least-squares problem so that Φ's condition is not squared."""
    M = Phi.shape[1]
    stacked = np.vstack([Phi, np.sqrt(lam) * np.eye(M)])
    return np.asarray(np.linalg.lstsq(stacked, np.append(t, np.zeros(M)))[0])

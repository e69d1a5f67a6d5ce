"""Ridge in dual form: a = (K + λI)⁻¹t and f(x) = Σ aₙ k(x, xₙ), with no intercept."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method, encode
from kernelviz.maths.methods.one_against_rest import one_against_rest
from kernelviz.maths.models import KernelClassifier, KernelRegressor
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.leave_one_out import Estimates, LeaveOneOut
from kernelviz.maths.numerics.ridge import fit_ridge
from kernelviz.maths.numerics.ridge_contest import contests
from kernelviz.maths.parameters import Parameter, parameter

LAMBDA = Parameter(
    "λ", "A larger λ smooths the fit; a small one chases every point.", (1e-6, 100), (0, 1e12)
)
FORMULA = r"f(x) = \sum_n a_n\, k(x, x_n),\quad a = (K + \lambda I)^{-1} t"


@dataclass(frozen=True)
class Ridge(Method):
    name = "ridge"
    title = "Ridge classifier"
    task = "classification"
    formula = FORMULA
    has_closed_form = True
    is_against_rest = True

    lam: float = parameter(1, LAMBDA)

    @property
    def ridge_penalty(self) -> float:
        return self.lam

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> KernelClassifier:
        classes, members = encode(y)
        T = one_against_rest(members)
        solution = fit_ridge(kernel, X, T, self.lam)
        near, far = contests(solution, kernel, X, T, self.lam)
        return KernelClassifier(
            expansion=Expansion.of(kernel, X, solution.weights),
            rewritten=solution.scores,
            contest=near,
            far_contest=far,
            classes=classes,
        )

    def leave_one_out(self, work: LeaveOneOut, y: NDArray[Any]) -> Estimates:
        return work.ridge_contest(one_against_rest(y), self.lam)


@dataclass(frozen=True)
class RidgeRegression(Method):
    name = "ridge_regression"
    title = "Ridge regression"
    task = "regression"
    formula = FORMULA
    has_closed_form = True

    lam: float = parameter(0.1, LAMBDA)

    @property
    def ridge_penalty(self) -> float:
        return self.lam

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> KernelRegressor:
        solution = fit_ridge(kernel, X, y[:, None], self.lam)
        return KernelRegressor(
            expansion=Expansion.of(kernel, X, solution.weights), rewritten=solution.scores
        )

    def leave_one_out(self, work: LeaveOneOut, y: NDArray[Any]) -> Estimates:
        return work.ridge(y[:, None], self.lam)
